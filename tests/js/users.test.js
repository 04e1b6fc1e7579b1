// The package works as its documents say: in Node, with TypeScript, and in a browser with a bundler or with none.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { serve } from "../../web/serve.js";
import { newPage } from "../web/browser.js";
import { PROJECT, ROOT, assertNear, load, pathOf, runProgram, tool } from "./installed.js";

const PACKAGE = join(PROJECT, "node_modules/carom");
const blocksOf = (page) => [...readFileSync(page, "utf8").matchAll(/^```js\n([^]*?)^```/gm)].map((found) => found[1]);

describe("the package", () => {
    it("has the engine's version, and its licence", async () => {
        assert.equal(JSON.parse(readFileSync(join(PACKAGE, "package.json"))).version, (await load("2d")).VERSION);
        assert.match(readFileSync(join(PACKAGE, "LICENSE"), "utf8"), /MIT/);
    });

    it("has the notices of the libraries that its WebAssembly holds", () => {
        const notices = readFileSync(join(PACKAGE, "dist/NOTICES.txt"), "utf8");
        assert.ok(notices.includes(readFileSync(join(ROOT, "LICENSE"), "utf8")));
        for (const holder of ["Rich Felker", "Nuxi", "Milo Yip", "THL A29"])
            assert.ok(notices.includes(holder), holder);
    });

    it("runs its README's first example, in which a ball bounces", () => {
        const [hello] = blocksOf(join(PACKAGE, "README.md"));
        assert.ok(readFileSync(join(PACKAGE, "examples/hello.js"), "utf8").endsWith(hello));
        const [fall, restitution] = [Math.sqrt((2 * 4.25) / 9.81), 0.8];
        const height = 0.75 + 9.81 * (2 - fall) * (restitution * fall - (2 - fall) / 2);
        assertNear(Number(runProgram("hello.mjs", hello)), height, 0.01);
    });

    it("runs the manual's examples, which print what their comments say", () => {
        const code = blocksOf(join(ROOT, "docs/javascript.md")).join("");
        const said = [...code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g)].map((found) => found[1]);
        assert.ok(said.length > 3);
        assert.equal(runProgram("manual.mjs", code), said.join(""));
    });

    it("has types that check a user's program, and carry the comments and units", () => {
        copyFileSync(join(ROOT, "tests/js/user.ts"), join(PROJECT, "user.mts"));
        const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "user.mts"];
        const done = spawnSync(process.execPath, [tool.resolve("typescript/bin/tsc"), ...flags], { cwd: PROJECT });
        assert.deepEqual([done.status, String(done.stdout)], [0, ""]);
        const declarations = readFileSync(pathOf("3d").replace(/js$/, "d.ts"), "utf8");
        assert.match(declarations, /\/\*\* m\/s, of the centre of mass \*\/\n +velocity\?: VecLike/);
    });

    // Runs in the page. A WebGL canvas reads as blank once its frame is on the screen, so it is read straight after the
    // page has drawn. A loop of the test's own would come first in every frame if the page were slow to start.
    function collectPictures() {
        const request = window.requestAnimationFrame;
        window.pictures = new Set();
        window.requestAnimationFrame = (draw) =>
            request((now) => {
                draw(now);
                const context = new OffscreenCanvas(64, 40).getContext("2d");
                context.drawImage(document.querySelector("canvas"), 0, 0, 64, 40);
                const { data } = context.getImageData(0, 0, 64, 40);
                if (data.some((value, i) => i % 4 < 3 && value)) window.pictures.add(data.join());
            });
    }

    // The canvas shows one picture after another.
    async function assertCratesFall(test, path) {
        const [server, page] = await Promise.all([serve(PROJECT, 0), newPage()]);
        test.after(() => page.close().then(server.close));
        await page.evaluateOnNewDocument(collectPictures);
        await page.goto(server.url + path);
        await page.waitForFunction(() => window.pictures.size > 3, { polling: 50 });
        if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${test.name}.png`) });
        page.assertQuiet();
    }

    it("draws on a canvas with no bundler", (t) => assertCratesFall(t, "node_modules/carom/examples/canvas.html"));

    it("moves the meshes of three.js in a bundled page", async (t) => {
        tool("esbuild").buildSync({
            entryPoints: [join(PACKAGE, "examples/three_meshes.js")],
            nodePaths: [join(ROOT, "web/node_modules")],
            ...{ outfile: join(PROJECT, "bundle.js"), bundle: true, minify: true, format: "esm" },
        });
        const page = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="bundle.js"></script>';
        writeFileSync(join(PROJECT, "index.html"), page);
        await assertCratesFall(t, "");
    });
});
