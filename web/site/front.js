// Fills in the front page from the README and the examples, where its figures and programs stand.
import { statSync } from "node:fs";
import { join } from "node:path";
import { read } from "./pages.js";

/** @type {(path: string, pattern: RegExp) => string} */
function quote(path, pattern) {
    const found = pattern.exec(read(path));
    if (!found) throw new Error(`The front page quotes ${pattern} from ${path}, where it is not`);
    return found[1].trim();
}

/** Sets in bold each column that is headed Carom. @type {(text: string) => string} */
const markOwnColumns = (text) =>
    text.replace(/(^\|.*\n)+/gm, (table) => {
        const rows = table.split("\n").map((row) => row.split("|"));
        /** @type {(cell: string, column: number) => string} */
        const marked = (cell, column) =>
            /^ Carom/.test(rows[0][column]) && /^ [^*]+$/.test(cell) ? ` **${cell.trim()}** ` : cell;
        return rows.map((row) => row.map(marked).join("|")).join("\n");
    });

/** @type {(folder: string, name: string, what: string) => string} */
function download(folder, name, what) {
    const { size } = statSync(join(folder, name));
    const amount = size > 1e6 ? `${(size / 1e6).toFixed(1)} MB` : `${Math.round(size / 1e3)} kB`;
    return `<a href="download/${name}" download><b>${name}</b>${what}<small>${amount}</small></a>`;
}

/** Gives Markdown whose links start from the top of the checkout. @type {(downloads: string) => string} */
export function frontPage(downloads) {
    const version = quote("include/carom/common.h", /#define CAROM_VERSION "(.*)"/);
    /** @type {Record<string, string>} */
    const parts = {
        version,
        summary: quote("README.md", /^# Carom\n\n([^]*?)\n\n/),
        helloInC: quote("README.md", /^```c\n([^]*?)^```/m),
        helloInJavaScript: read("js/examples/hello.js").trim(),
        comparison: markOwnColumns(quote("README.md", /^(## Beside [^]*?)^## /m)).replaceAll("](#", "](README.md#"),
        downloads: [
            download(downloads, "carom2d.h", "The whole 2D engine"),
            download(downloads, "carom3d.h", "The whole 3D engine"),
            download(downloads, `carom-${version}.tgz`, "Both, as an npm package"),
            download(downloads, "carom_tiny.h", "Integers, for 8-bit machines"),
        ].join("\n"),
    };
    return read("web/site/front.md").replace(/{{(\w+)}}/g, (_, name) => parts[name]);
}
