// The page that `carom run --replay` writes plays from a folder, with nothing beside it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import {
    MARKUP,
    assertNear,
    caromRun,
    colored,
    drawn,
    dropScene,
    folder,
    newPage,
    slideTo,
    textOf,
} from "./browser.js";

describe("a replay", () => {
    let page;
    before(async () => (page = await newPage()));
    afterEach(() => page.assertQuiet());
    after(() => page?.close());

    async function replay(name, content, ...options) {
        const { status, stderr } = caromRun(name, content, "--replay", "replay.html", ...options);
        assert.deepEqual([status, stderr], [0, ""]);
        const address = pathToFileURL(join(folder, "replay.html")).href;
        page.addresses.length = 0;
        await page.goto(address);
        await drawn(page);
        for (const asked of page.addresses) assert.equal(asked, address);
        assert.equal(await textOf(page, "#message"), "");
    }

    for (const dimensions of [2, 3]) {
        it(`shows a fall in ${dimensions}D at the slider's time, with names as text`, async () => {
            await replay(`${MARKUP}.json`, dropScene(dimensions, { name: MARKUP }), "--steps", 60);
            assert.equal(await page.title(), `${MARKUP}.json · Carom replay`);
            const top = await colored(page);
            await slideTo(page, 48);
            const low = await colored(page, `replay-${dimensions}d`);
            assert.ok(low.y > top.y + 60);
            assertNear(low.x, top.x, 3);
            await page.mouse.move(low.x, low.y);
            await drawn(page);
            assert.equal(await textOf(page, "#label"), `${MARKUP}\n0.000, 2.300${dimensions === 3 ? ", 0.000" : ""}`);
            assert.deepEqual([await textOf(page, "#time"), await textOf(page, "#kinetic")], ["0.80 s", "64.0 J"]);
            assert.equal(await page.$("img"), null);
        });
    }

    it("plays to its end and stops", async () => {
        await replay("short.json", dropScene(2), "--steps", 12, "--hz", 120);
        await page.click("#play");
        await page.waitForSelector('#play[aria-label="Play"]');
        await drawn(page);
        assert.equal(await textOf(page, "#time"), "0.100 s");
    });

    it("of no steps shows the start", async () => {
        await replay("still.json", dropScene(2), "--steps", 0);
        assert.ok((await colored(page)).count > 500);
    });

    for (const name of ["pond-2d", "tiles-2d", "rigs-3d", "hills-3d"]) {
        it(`draws ${name}`, async () => {
            const scene = readFileSync(new URL(`../../scenes/${name}.json`, import.meta.url));
            await replay(`${name}.json`, scene, "--steps", 30);
            await slideTo(page, 30);
            assert.ok((await colored(page, `replay-${name}`)).count > 200);
        });
    }
});
