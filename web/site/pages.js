// Gives each file of the checkout that the manual links to a place on the site, and points the links there.
import { readFileSync, readdirSync, statSync } from "node:fs";
import { posix } from "node:path";

const ROOT = new URL("../../", import.meta.url);
const PICTURE = /\.(png|jpg|svg)$/;
/** Code, which is left alone; a comment, which is for the manual's tests; or a link within the checkout. */
const MARKUP = /^```[^]*?^```|`[^`]*`|(<!--[^]*?-->\n?)|(?<=\]\(|<img src="(?=docs\/))(?![a-z]+:)([^)"#\s]+)/gm;

/** @type {(path: string) => string} */
export const read = (path) => readFileSync(new URL(path, ROOT), "utf8");

/** @type {(path: string) => string} */
export function placeOf(path) {
    if (path === "README.md") return "manual/index.md";
    if (path.startsWith("docs/")) return path.replace("docs/", "manual/");
    if (/^[A-Z]+(\.md)?$/.test(path)) return `manual/${posix.parse(path).name.toLowerCase()}.md`;
    return `manual/source/${path}${PICTURE.test(path) || path.endsWith(".md") ? "" : ".md"}`;
}

export class Pages {
    /** By their places. @type {Map<string, string | Buffer>} */
    files = new Map();

    /** Adds a file or folder, and all that it links to. Gives its place. @type {(path: string) => string} */
    add(path) {
        const place = placeOf(path);
        if (this.files.has(place)) return place;
        const [url, { dir, base, ext }] = [new URL(path, ROOT), posix.parse(path)];
        if (statSync(url).isDirectory()) {
            const names = readdirSync(url).filter((name) => !name.startsWith("."));
            const links = names.map((name) => `- [\`${name}\`](${base}/${name})`);
            this.addMarkdown(place, `# ${path}\n\n${links.join("\n")}\n`, dir);
        } else if (ext === ".md") this.addMarkdown(place, read(path), dir);
        else if (PICTURE.test(path)) this.files.set(place, readFileSync(url));
        else this.files.set(place, `# ${path}\n\n\`\`\`\`${ext.slice(1)}\n${read(path)}\`\`\`\`\n`);
        return place;
    }

    /** Its links start from `folder` in the checkout. @type {(place: string, text: string, folder: string) => void} */
    addMarkdown(place, text, folder) {
        // Pages link to each other in circles.
        this.files.set(place, "");
        const relinked = text.replace(MARKUP, (all, comment, link) => {
            if (!link) return comment ? "" : all;
            return posix.relative(posix.dirname(place), this.add(posix.join(folder, link)));
        });
        this.files.set(place, relinked);
    }
}
