// The player's controls, on a ball whose fall is known in closed form.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, colored, drawn, dropScene } from "./browser.js";
import { Playground } from "./playground.js";

const heightAfter = (steps) => 5.5 - 5 * (steps / 60) ** 2;

describe("the controls", () => {
    const playground = Playground.forSuite();
    const height = async () => (await playground.position("ball"))[1];

    it("step on and back by button and by key", async () => {
        const { page } = playground;
        await playground.drop(dropScene(2));
        await playground.step(30);
        for (const [act, index] of [
            [() => playground.click("#step"), 31],
            [() => page.keyboard.press("."), 32],
            [() => playground.click("#back"), 31],
            [() => page.keyboard.press(","), 30],
        ]) {
            await act();
            await drawn(page);
            assertNear(await height(), heightAfter(index), 1e-3);
            assert.equal(await playground.text("time"), `${(index / 60).toFixed(2)} s`);
        }
    });

    it("play, pause and rewind to the very start", async () => {
        const { page } = playground;
        await playground.drop(dropScene(2));
        const start = await playground.hash();
        await page.keyboard.press(" ");
        await page.waitForFunction(() => window.player.show.source.index > 15);
        await playground.click("#play");
        const paused = await playground.index();
        await drawn(page);
        assert.equal(await playground.index(), paused);
        await playground.click("#rewind");
        await page.waitForFunction(() => window.player.direction === 0);
        assert.deepEqual([await playground.index(), await playground.hash()], [0, start]);
    });

    it("slow the clock by the chosen factor", async () => {
        for (const speed of [1, 0.25]) {
            await playground.drop(dropScene(2));
            await playground.page.select("#speed", String(speed));
            // The page's clock is replaced by one that gains 50 ms in each of 20 frames.
            await playground.page.evaluate(async () => {
                let now = 0;
                performance.now = () => now;
                window.player.run(1);
                for (let frame = 0; frame < 20; frame++) {
                    now += 50;
                    await new Promise(requestAnimationFrame);
                }
                window.player.run(0);
                delete performance.now;
            });
            assertNear(await playground.index(), 60 * speed, 1);
        }
        await playground.page.select("#speed", "1");
    });

    for (const dimensions of [2, 3]) {
        it(`drag a body in ${dimensions}D, and wind back through the drag exactly`, async () => {
            await playground.drop(dropScene(dimensions));
            await playground.step(90);
            const [x, y] = await playground.pixel(await playground.position("ball"));
            await playground.pull([x, y], [x + 80, y - 120]);
            await playground.step(83);
            const held = [await playground.index(), await playground.hash()];
            const seen = await colored(playground.page);
            // It hangs from the point that was pressed, which in 3D is on its surface.
            const radius = Math.sqrt(seen.count / Math.PI);
            assertNear(Math.hypot(seen.x - x - 80, seen.y - y + 120), 0, dimensions === 3 ? 1.5 * radius : 5);
            await playground.page.mouse.up();
            await playground.step(60);
            assertNear(await height(), 0.5, 0.02);
            const dropped = [await playground.index(), await playground.hash()];
            await drawn(playground.page);
            for (const [index, hash] of [held, dropped]) {
                await playground.slideTo(index);
                assert.equal(await playground.hash(), hash);
            }
            // A new future from the middle of a drag lets go.
            await playground.slideTo(held[0] - 20);
            await playground.page.evaluate(() => (window.player.intervene(), window.player.step(60)));
            assertNear(await height(), 0.5, 0.02);
        });
    }

    it("replay the recorded future by stepping and playing, and keep it through a click", async () => {
        const { page } = playground;
        await playground.drop(dropScene(2));
        await playground.step(90);
        const [x, y] = await playground.pixel(await playground.position("ball"));
        await playground.pull([x, y], [x + 80, y - 120]);
        await playground.step(20);
        await page.mouse.up();
        await playground.step(10);
        const [end, thrown] = [await playground.index(), await playground.hash()];
        const last = () => page.evaluate(() => window.player.show.source.last);

        await playground.slideTo(85);
        await playground.click("#step");
        await page.mouse.move(x, y);
        await page.mouse.down();
        await page.mouse.move(x + 2, y);
        await page.mouse.up();
        await drawn(page);
        assert.deepEqual([await playground.index(), await last()], [86, end]);
        await playground.step(end - 86);
        assert.equal(await playground.hash(), thrown);

        await playground.slideTo(end - 14);
        await playground.click("#play");
        await page.waitForFunction((end) => window.player.show.source.index > end, {}, end);
        await playground.slideTo(end);
        assert.equal(await playground.hash(), thrown);

        await playground.slideTo(85);
        await playground.pull([x, y], [x - 80, y]);
        assert.equal(await last(), 85);
    });

    it("keep the latest half minute", async () => {
        await playground.drop(dropScene(2));
        await playground.step(2500);
        await drawn(playground.page);
        assertNear(Number(await playground.page.$eval("#slider", ({ min }) => min)), 2500 - 30 * 60, 10);
    });

    it("pan, zoom and reset the view", async () => {
        const { mouse } = playground.page;
        await playground.drop(dropScene(2));
        const before = await colored(playground.page);
        await playground.pull([300, 300], [340, 360]);
        await mouse.up();
        await playground.slideTo(0);
        const panned = await colored(playground.page);
        assertNear(Math.hypot(panned.x - before.x - 40, panned.y - before.y - 60), 0, 2);
        await mouse.move(panned.x, panned.y);
        await mouse.wheel({ deltaY: -Math.round(600 * Math.log(2)) });
        await playground.page.waitForFunction(() => window.player.show.camera.zoom > 1);
        await mouse.move(0, 0);
        assertNear((await colored(playground.page)).count / panned.count, 4, 0.4);
        await playground.click("#recenter");
        await drawn(playground.page);
        const [x, y] = await playground.pixel([0, 5.5, 0]);
        assertNear(Math.hypot(x - before.x, y - before.y), 0, 2);
    });

    it("mark an impact and a contact where the ball meets the floor", async () => {
        const { page } = playground;
        await playground.drop(dropScene(2, { restitution: 0.3 }));
        const [x, y] = await playground.pixel([0, 0, 0]);
        await playground.step(63);
        const ring = await colored(page, "impact", "ring");
        assertNear(Math.hypot(ring.x - x, ring.y - y), 0, 6);
        await playground.click("#impacts");
        assert.equal((await colored(page, null, "ring")).count, 0);

        await playground.step(70);
        assert.equal((await colored(page, null, "contact")).count, 0);
        await playground.click("#contacts");
        const contact = await colored(page, "contact", "contact");
        assertNear(Math.hypot(contact.x - x, contact.y - y), 0, 2);
        await playground.click("#contacts");
    });

    it("plot a fall's energy, whose total is level", async () => {
        await playground.drop(dropScene(2));
        await playground.step(54);
        await drawn(playground.page);
        assert.deepEqual([await playground.text("kinetic"), await playground.text("total")], ["81.0 J", "110 J"]);
        // How high each curve is, as a share of the plot's scale, at steps 20 and 40 of the 600 across.
        const [early, late] = await playground.page.evaluate(() => {
            const plot = document.getElementById("plot");
            return [20, 40].map((step) => {
                const { data } = plot.getContext("2d").getImageData((plot.width * step) / 600, 0, 1, plot.height);
                const rows = [...Array(plot.height).keys()].filter((row) => data[4 * row + 3] > 128);
                const share = (row) => (plot.height - 1.5 - row) / (plot.height - 8);
                return { total: share(rows[0]), kinetic: share(rows.at(-1)) };
            });
        });
        for (const { total } of [early, late]) assertNear(total, 1, 0.05);
        assertNear(early.kinetic, (20 / 54) ** 2, 0.07);
        assertNear(late.kinetic, (40 / 54) ** 2, 0.07);
    });
});
