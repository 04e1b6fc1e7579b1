// Serves a folder to this machine alone.
//
//     node web/serve.js FOLDER [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".webp": "image/webp",
};

/** Port zero takes any that is free. @type {(folder: string, port: number) => Promise<{url: string, close: () => void}>} */
export function serve(folder, port) {
    const server = createServer(async (request, response) => {
        // Normalising an absolute path leaves no way up out of the folder.
        const path = posix
            .normalize(`/${request.url?.split("?")[0].replaceAll("\\", "/")}`)
            .replace(/\/$/, "/index.html");
        const content = await readFile(join(folder, path)).catch(() => null);
        response.writeHead(content ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain" });
        response.end(content ?? "Not found");
    });
    return new Promise((resolve, reject) => {
        server.on("error", reject).listen(port, "127.0.0.1", () => {
            const address = /** @type {import("node:net").AddressInfo} */ (server.address());
            resolve({ url: `http://127.0.0.1:${address.port}/`, close: () => server.close() });
        });
    });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
    const [folder = ".", port = "8000"] = process.argv.slice(2);
    await serve(folder, Number(port)).then(
        ({ url }) => console.log(`Serving ${folder} at ${url}`),
        (error) => {
            console.error(`Cannot serve at port ${port}: ${error.message}`);
            process.exitCode = 1;
        },
    );
}
