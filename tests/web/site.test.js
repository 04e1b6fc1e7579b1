// The front page and the manual, served from under a path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { GALLERY } from "../../web/playground/gallery.js";
import { serve } from "../../web/serve.js";
import { drawn, newPage, textOf } from "./browser.js";

const { SITE } = process.env;
const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

describe("the site's files", () => {
    const names = readdirSync(SITE, { recursive: true }).filter((name) => name.endsWith(".html"));
    const pages = new Map(names.map((name) => [join(SITE, name), readFileSync(join(SITE, name), "utf8")]));

    it("has a page for each of the manual's, in the table of contents", () => {
        const contents = /<nav class="md-nav md-nav--primary[^]*?md-sidebar--secondary/.exec(
            pages.get(join(SITE, "index.html")),
        )[0];
        for (const name of readdirSync(new URL("../../docs", import.meta.url)).filter((name) => name.endsWith(".md")))
            assert.ok(contents.includes(`href="manual/${name.replace(/md$/, "html")}"`), name);
    });

    it("links only to files and anchors that it has, by relative paths, and loads nothing from elsewhere", () => {
        const broken = [];
        let count = 0;
        for (const [path, html] of pages) {
            for (const [, tag, link] of html.matchAll(/<(\w+)\b[^>]*\s(?:href|src)="([^"]*)"/g)) {
                if (tag === "a" && /^https?:/.test(link)) continue;
                const url = new URL(link, pathToFileURL(path));
                const target = url.protocol === "file:" ? fileURLToPath(url).replace(/\/$/, "/index.html") : "";
                const anchor = decodeURIComponent(url.hash.slice(1));
                const hasAnchor = target.includes("/playground/")
                    ? GALLERY.some(({ id }) => id === anchor)
                    : pages.get(target)?.includes(`id="${anchor}"`);
                if (!target.startsWith(SITE) || !existsSync(target) || (anchor && !hasAnchor))
                    broken.push(`${path}: ${link}`);
                count++;
            }
        }
        assert.deepEqual(broken, []);
        assert.ok(count > 1000);
    });

    it("leaves no Markdown unread", () => {
        for (const [path, html] of pages) {
            const prose = html.replace(/<(code|script|svg)\b[^]*?<\/\1>/g, "");
            assert.equal(/.*(\|---|^ *(-|\d+\.) \S|\]\(|\*\*|```|\\$|{{).*/m.exec(prose)?.[0], undefined, path);
        }
    });

    it("has the notices of the other projects' code that it serves", () => {
        assert.match(pages.get(join(SITE, "index.html")), /href="NOTICES.txt"/);
        const notices = readFileSync(join(SITE, "NOTICES.txt"), "utf8");
        for (const words of ["Rich Felker", "Milo Yip", "three.js authors", "Martin Donath", "Apache License"])
            assert.ok(notices.includes(words), words);
    });

    it("shows the source files that the manual links to", () => {
        assert.match(pages.get(join(SITE, "manual/examples.html")), /href="source\/examples\/pinball.html"/);
        assert.match(pages.get(join(SITE, "manual/source/examples/pinball/build.c.html")), /crm2_joint_create/);
    });
});

describe("the front page", () => {
    let server, page, home;
    before(async () => {
        [server, page] = [await serve(dirname(SITE), 0), await newPage({ width: 1280, height: 720 })];
        home = `${server.url}${basename(SITE)}/`;
        page.on("response", (response) => response.status() >= 400 && page.addresses.push(`failed ${response.url()}`));
        await page.goto(home);
        await page.waitForSelector("#pause:not([hidden])");
    });
    afterEach(() => {
        page.assertQuiet();
        for (const address of page.addresses) assert.ok(address.startsWith(home), address);
    });
    after(async () => {
        await page?.close();
        server?.close();
    });

    const textsOf = (selector) => page.$$eval(selector, (all) => all.map((found) => found.textContent.trim()));

    // The height of the highest thing that is drawn at a place across the scene, both as shares of the canvas.
    async function heightAt(across) {
        await drawn(page);
        return page.$eval(
            "#live",
            (canvas, across) => {
                const { data } = canvas.getContext("2d").getImageData(across * canvas.width, 0, 1, canvas.height);
                const top = data.findIndex((value, i) => i % 4 === 3 && value > 0);
                return top < 0 ? 0 : 1 - top / data.length;
            },
            across,
        );
    }

    it("says what Carom is, with the README's comparison and both hellos", async () => {
        assert.match(await textOf(page, ".pitch"), /2D and 3D physics engine for games/);
        const [, table] = /^## Beside [^]*?^((?:\|.*\n)+)/m.exec(source("README.md"));
        const rows = table.trim().split("\n").slice(2);
        const cells = rows.flatMap((row) => row.split("|").slice(1, -1));
        const shown = await textsOf(".comparison td");
        assert.ok(cells.length >= 30);
        cells.forEach((cell, i) => assert.equal(shown[i], cell.replace(/[*`]/g, "").trim()));
        const [inC, inJavaScript] = await textsOf(".front .highlight code");
        assert.ok(inC.includes("int main") && source("examples/hello.c").includes(inC));
        assert.equal(inJavaScript, source("js/examples/hello.js").trim());
    });

    it("offers the headers and the package", async () => {
        const links = await page.$$eval(".downloads a[download]", (all) => all.map(({ href }) => href));
        const files = new Map();
        for (const link of links) files.set(basename(link), Buffer.from(await (await fetch(link)).arrayBuffer()));
        for (const name of ["carom2d.h", "carom3d.h", "carom_tiny.h"])
            assert.ok(files.get(name).toString() === source(`dist/${name}`), name);
        const [, name] = /npm install \.\/(\S+\.tgz)/.exec(await textOf(page, ".front"));
        const listing = execFileSync("tar", ["-tz"], { input: files.get(name), encoding: "utf8" }).split("\n");
        for (const entry of Object.values(JSON.parse(source("js/package.json")).exports))
            assert.ok(listing.includes(join("package", entry.default ?? entry)), entry);
    });

    it("has a live scene, whose tower falls to a ball that the visitor throws", async () => {
        const TOWER = 0.465;
        assert.ok((await heightAt(TOWER)) > 0.8);
        assert.equal(await textOf(page, "#pause"), "Play");
        const { x, y, width, height } = await (await page.$("#live")).boundingBox();
        await page.mouse.click(x + TOWER * width, y + 0.3 * height);
        assert.equal(await textOf(page, "#pause"), "Pause");
        for (let frames = 0; (await heightAt(TOWER)) > 0.72; frames += 2) assert.ok(frames < 300, "it still stands");
        await page.click("#pause");
        const picture = () => drawn(page).then(() => page.$eval("#live", (canvas) => canvas.toDataURL()));
        assert.ok((await picture()) === (await picture()));
    });

    it("shows a picture of each scene that it names", async () => {
        const widths = await page.$$eval(".scenes img", (all) =>
            Promise.all(
                all.map(async (image) => {
                    await Object.assign(image, { loading: "eager" }).decode();
                    return image.naturalWidth;
                }),
            ),
        );
        assert.ok(widths.length > 0 && widths.every((width) => width > 0));
    });

    // The search's index takes seconds to make on each page, so the phone's tests go by way of it.
    const overflow = () =>
        page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

    it("fits a phone", async () => {
        await page.setViewport({ width: 360, height: 640 });
        await drawn(page);
        assert.equal(await overflow(), 0);
        const parts =
            ".brand, .part:not(.spare), .md-header__button, .button, #live, .scenes a, .downloads a, .comparison tbody tr";
        const boxes = await page.$$eval(parts, (all) => all.map((found) => found.getBoundingClientRect().toJSON()));
        assert.ok(boxes.length >= 15);
        for (const { left, right, height } of boxes) assert.ok(left >= 0 && right <= 360 && height >= 36);
    });

    it("finds the manual's pages by a word or by a function's name, and they fit a phone too", async () => {
        const result = (path) => page.locator(`.md-search-result__link[href*="${path}"]`).setVisibility("visible");
        // Each key's release starts a search whose results replace the last, so only the last letter is typed.
        async function search(word) {
            await page.focus(".md-search__input");
            await page.$eval(".md-search__input", (input, start) => (input.value = start), word.slice(0, -1));
            await page.keyboard.type(word.slice(-1));
        }
        await page.click('.md-header__button[for="__search"]');
        await search("crm2_world_explode");
        await result("manual/reference.html").wait();
        await page.click('.md-search__options [type="reset"]');
        await search("Ackermann");
        await Promise.all([page.waitForNavigation(), result("manual/vehicles.html").click()]);
        assert.match(await textOf(page, "h1"), /^Vehicles/);
        assert.equal(await overflow(), 0);
    });
});
