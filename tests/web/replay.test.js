// The page that `carom run --replay` writes plays from a folder, with nothing beside it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import {
    MARKUP,
    assertNear,
    carom,
    caromRun,
    colored,
    drawn,
    dropScene,
    folder,
    nameAt,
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

    for (const dimensions of [2, 3]) {
        it(`holds the action in ${dimensions}D though one of two bodies falls off the world, and names the floor`, async () => {
            const scene = dropScene(dimensions);
            scene.bodies.push({
                ...scene.bodies[1],
                name: "stray",
                position: [2, 3, 0].slice(0, dimensions),
                velocity: [9, 0, 0].slice(0, dimensions),
            });
            await replay("stray.json", scene);
            await slideTo(page, 600);
            const ball = await colored(page, `replay-stray-${dimensions}d`);
            assert.ok(ball.count > 300, `the ball has ${ball.count} pixels`);
            const radius = Math.sqrt(ball.count / Math.PI);
            assert.equal(await nameAt(page, ball.x + 0.7 * radius, ball.y), "ball");
            assert.equal(await nameAt(page, ball.x + 2 * radius, ball.y + 1.5 * radius), "floor");
        });
    }

    it("shows a saved world's water and wind where the scene's are", async () => {
        const regions = [
            { type: "box", size: [4, 2], position: [-2, 1], density: 1000 },
            { type: "box", size: [4, 2], position: [-2, 3], flow: [3, 0] },
        ];
        await replay("wet.json", { ...dropScene(2), regions }, "--steps", 0, "--save", "wet.carom");
        const water = await colored(page, null, "water");
        await replay("wet.carom", readFileSync(join(folder, "wet.carom")), "--steps", 0);
        assert.ok(water.count > 5000);
        assert.deepEqual(await colored(page, "replay-saved", "water"), water);
        assert.equal(await nameAt(page, water.x, water.y - Math.sqrt(water.count / 2)), "regions[1]");
    });

    for (const form of ["csv", "json", "carom"]) {
        it(`draws a level with no gravity the right way up, from its .${form}`, async () => {
            writeFileSync(join(folder, "room.csv"), "1,1,1\n1,0,0\n1,0,0\n");
            const options = ["--gravity", 0, "--all-cells"];
            if (form !== "csv") assert.equal(carom("import", "room.csv", ...options, "-o", `room.${form}`).status, 0);
            const content = readFileSync(join(folder, `room.${form}`));
            await replay(`room.${form}`, content, "--json", "--steps", 0, ...(form === "csv" ? options : []));
            assert.deepEqual([await nameAt(page, 560, 160), await nameAt(page, 560, 440)], ["room", null]);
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
