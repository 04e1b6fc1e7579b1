// Gathers the site's Markdown into a folder, and writes the configuration with which MkDocs builds it.
//
//     node web/site/gather.js FOLDER DOWNLOADS     the pages go to FOLDER/pages, and MkDocs writes to FOLDER/built
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { frontPage } from "./front.js";
import { Pages, placeOf, read } from "./pages.js";

/** The README's table gives the manual's pages in order. Each of these starts a group. @type {Record<string, string>} */
const GROUPS = {
    "README.md": "Getting started",
    "docs/stacking.md": "Simulating",
    "docs/rollback.md": "Saving and tools",
    "docs/determinism.md": "What holds, and why",
};

/** Pages that the table lacks come last. @type {(paths: string[]) => object[]} */
function contents(paths) {
    const table = read("README.md").split("\n## Manual\n")[1];
    const listed = [...table.matchAll(/^\|.*/gm)].flatMap(([row]) => [...row.matchAll(/\]\(([^)#]+\.md)\)/g)]);
    /** @type {Record<string, unknown[]>[]} */
    const groups = [];
    /** @type {unknown[]} */
    let group = [];
    for (const path of new Set(["README.md", ...listed.map((link) => link[1]), ...paths])) {
        if (GROUPS[path]) groups.push({ [GROUPS[path]]: (group = []) });
        group.push(path === "README.md" ? { Overview: placeOf(path) } : placeOf(path));
    }
    return groups;
}

const here = dirname(fileURLToPath(import.meta.url));
const [folder, downloads] = argv.slice(2).map((path) => resolve(path));
const gathered = join(folder, "pages");
rmSync(gathered, { recursive: true, force: true });

const manual = readdirSync(join(here, "../../docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const pages = new Pages();
pages.addMarkdown("index.md", frontPage(downloads), ".");
for (const path of manual) pages.add(path);
for (const [place, content] of pages.files) {
    mkdirSync(dirname(join(gathered, place)), { recursive: true });
    writeFileSync(join(gathered, place), content);
}
cpSync(join(here, "static"), join(gathered, "static"), { recursive: true });
cpSync(join(here, "../playground/logo.svg"), join(gathered, "static/logo.svg"));

const configuration = {
    INHERIT: join(here, "mkdocs.yml"),
    docs_dir: gathered,
    site_dir: join(folder, "built"),
    theme: { custom_dir: join(here, "theme") },
    nav: ["index.md", ...contents(manual)],
};
writeFileSync(join(folder, "mkdocs.yml"), JSON.stringify(configuration));
