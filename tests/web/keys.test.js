// Which keys go to a game, which to the player, and which to the control that has the focus.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { drawn } from "./browser.js";
import { Playground } from "./playground.js";

describe("the keys", () => {
    const playground = Playground.forSuite();
    const valueOf = (id) =>
        playground.page.$eval(id, ({ type, value, checked }) => (type === "checkbox" ? checked : value));
    const direction = () => playground.page.evaluate(() => window.player.direction);

    // How far the hero goes while a key is down for a fifth of a second.
    async function moveBy(key) {
        const from = await playground.position("hero");
        await playground.hold(key);
        await playground.step(12);
        await playground.page.keyboard.up(key);
        return (await playground.position("hero")).map((part, i) => part - from[i]);
    }

    for (const id of ["#contacts", "#impacts", "#slider", "#speed", "#step"]) {
        it(`work the game after a click on ${id}, and leave that as it was`, async () => {
            await playground.show("platformer");
            // A menu's own list is out of a test's reach, so the click that opens it is only told to the page.
            if (id === "#speed")
                await playground.page.$eval(
                    id,
                    (menu) => (menu.dispatchEvent(new PointerEvent("pointerdown")), menu.focus()),
                );
            else await playground.click(id);
            const before = await valueOf(id);
            assert.ok((await moveBy("ArrowRight"))[0] > 0.5);
            assert.ok((await moveBy(" "))[1] > 1);
            if (id !== "#slider") assert.equal(await valueOf(id), before);
        });
    }

    it("pause a game with P, since Space jumps, and other scenes with either", async () => {
        const { keyboard } = playground.page;
        await playground.show("platformer");
        for (const [key, wanted] of [
            [" ", 1],
            [" ", 1],
            ["p", 0],
            ["p", 1],
        ]) {
            await keyboard.press(key);
            assert.equal(await direction(), wanted);
        }
        await playground.show("pinball");
        await playground.click("#impacts");
        const checked = await valueOf("#impacts");
        await keyboard.press(" ");
        assert.deepEqual([await direction(), await valueOf("#impacts")], [1, checked]);
    });

    it("work a control that the keyboard led to", async () => {
        const { page } = playground;
        await playground.show("platformer");
        await page.focus("#contacts");
        await page.keyboard.press("Tab");
        const checked = await valueOf("#impacts");
        await page.keyboard.press(" ");
        assert.deepEqual([await valueOf("#impacts"), await direction()], [!checked, 0]);
        await playground.step(5);
        await drawn(page);
        await page.focus("#slider");
        await page.keyboard.press("ArrowLeft");
        await drawn(page);
        assert.deepEqual([await playground.index(), await direction()], [4, 0]);
    });

    it("are listed in the help, with the game's own, and rest while it is open", async () => {
        const { page } = playground;
        await playground.show("platformer");
        await playground.click("#ask");
        assert.match(await playground.text("controls"), /JumpSpace, ↑ or W.*Play or pausePThe/);
        await page.keyboard.press("ArrowRight");
        assert.equal(await direction(), 0);
        await playground.click("#help button");
        await playground.show("pinball");
        await page.keyboard.press("?");
        assert.ok(await page.$("#help[open]"));
        assert.match(await playground.text("controls"), /^Work the flippers.*Space or P/);
        await page.keyboard.press("Escape");
        await page.waitForSelector("#help:not([open])");
    });
});
