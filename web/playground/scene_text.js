// Reads a visitor's scene file. The engine decodes its bytes, as the command line does.

const MAX_MEBIBYTES = 16;

/** @type {(file: Blob) => Promise<Uint8Array>} */
export async function readSceneText(file) {
    if (file.size > MAX_MEBIBYTES << 20) {
        throw new Error(`it is over the page's limit of ${MAX_MEBIBYTES} MiB; try it with carom run`);
    }
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (String.fromCharCode(...bytes.subarray(0, 6)) === "\x89CAROM") {
        throw new Error("it is a saved world, and the page reads only scenes; watch it with carom run --replay");
    }
    return bytes;
}
