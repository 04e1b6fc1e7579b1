// Reads a visitor's own file. If it is a level, a model or a saved world, it says which command takes that.
import { decodeText } from "./excerpt.js";

const MAX_MEBIBYTES = 16;
/** Bytes that tell what kind of file it is. */
const HEAD_BYTES = 1 << 16;

/** Each kind by its extensions, and by what its text has that a scene's has not. @type {[string, RegExp, RegExp][]} */
const IMPORTED_KINDS = [
    [
        "Tiled map",
        /\.tm[xj]$/i,
        /^\s*<\?xml[^]{0,200}<map\b|"(tilewidth|tileheight|tiledversion|compressionlevel)"\s*:/,
    ],
    ["LDtk project", /\.ldtkl?$/i, /"(jsonVersion|layerInstances)"\s*:/],
    ["level's mask", /\.png$/i, /^.PNG\r\n/],
    ["level's grid", /\.[ct]sv$/i, /^\s*-?\d+[,;\t]/],
    ["3D model", /\.(gltf|glb|obj)$/i, /^glTF|"(asset|accessors)"\s*:/],
];

/** For a shell. @type {(name: string) => string} */
const quoted = (name) => (/^\w[\w.-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);

/** The engine decodes the bytes, as the command line does. @type {(file: File) => Promise<Uint8Array>} */
export async function readOwnFile(file) {
    const head = decodeText(new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
    const name = quoted(file.name);
    if (/^.CAROM/.test(head)) {
        throw new Error(
            `it is a saved world, and the page reads only scenes. Watch it with: carom run ${name} --replay replay.html`,
        );
    }
    const kind = IMPORTED_KINDS.find(([, extensions, text]) => extensions.test(file.name) || text.test(head))?.[0];
    if (kind && !/"dimensions"\s*:/.test(head)) {
        throw new Error(
            `the page reads only scenes. Make one of this ${kind}, and open that: carom import ${name} -o imported.json`,
        );
    }
    if (file.size > MAX_MEBIBYTES << 20) {
        throw new Error(`it is over the page's limit of ${MAX_MEBIBYTES} MiB; try it with carom run`);
    }
    return new Uint8Array(await file.arrayBuffer());
}
