// The playground on a small screen, upright and on its side, and by touch.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, colored, drawn, dropScene } from "./browser.js";
import { Playground } from "./playground.js";

const SCREENS = [
    [320, 568],
    [740, 340],
    [568, 320],
    [360, 700],
];
const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;

describe("a phone", () => {
    const playground = Playground.forSuite({ width: 360, height: 700, hasTouch: true });
    const touch = (pixel) => playground.page.touchscreen.touchStart(...pixel);
    const boxesOf = (selector) =>
        playground.page.$$eval(selector, (all) =>
            all.map((found) => ({ ...found.getBoundingClientRect().toJSON(), name: found.id || found.textContent })),
        );

    for (const [width, height] of SCREENS) {
        it(`of ${width} by ${height} shows the name, the instructions and the whole table, and has controls that a finger can tap`, async () => {
            await playground.page.setViewport({ width, height, hasTouch: true });
            assert.ok((await colored(playground.page, `phone-${width}`)).count > 50);
            const controls = await boxesOf("#transport button, select, label, #open, #pad button");
            assert.equal(controls.length, 12);
            for (const box of controls) assert.ok(box.width >= 44 && box.height >= 44, `${box.name} is too small`);
            const [[left, top], [right, bottom]] = [
                await playground.pixel([-2.75, 10.7, 0]),
                await playground.pixel([3.25, -0.3, 0]),
            ];
            const all = [
                ...controls,
                ...(await boxesOf("#brand b, #blurb, #timeline")),
                { name: "the table", left, top, right, bottom },
            ];
            for (const [i, box] of all.entries()) {
                assert.ok(box.right > box.left + 40, `${box.name} is hidden`);
                assert.ok(
                    box.left >= 0 && box.right <= width && box.top >= 0 && box.bottom <= height,
                    `${box.name} is off the screen`,
                );
                for (const other of all.slice(i + 1))
                    assert.ok(!overlap(box, other), `${box.name} meets ${other.name}`);
            }
        });
    }

    it("names what is tapped, drags with one finger and zooms with two", async () => {
        await playground.drop(dropScene(2));
        await playground.step(90);
        await (await touch(await playground.pixel([3, -0.5, 0]))).end();
        await drawn(playground.page);
        assert.match(await playground.page.$eval("#label:not([hidden])", (label) => label.textContent), /^floor/);

        const finger = await touch(await playground.pixel([0, 0.5, 0]));
        await finger.move(...(await playground.pixel([2, 3, 0])));
        await drawn(playground.page);
        await playground.step(90);
        const [x, y] = await playground.position("ball");
        assertNear(Math.hypot(x - 2, y - 3), 0, 0.2);
        await finger.end();

        const [left, right] = [await touch([60, 250]), await touch([140, 250])];
        await left.move(20, 250);
        await right.move(180, 250);
        for (const lifted of [left, right]) await lifted.end();
        await drawn(playground.page);
        assertNear(await playground.page.evaluate(() => window.player.show.camera.zoom), 2, 0.01);
    });
});
