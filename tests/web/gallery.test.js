// Each scene of the gallery is drawn, and does what its caption says.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { GALLERY } from "../../web/playground/gallery.js";
import { assertNear, colored, drawn } from "./browser.js";
import { Playground } from "./playground.js";

const apart = (a, b) => Math.hypot(...a.map((part, i) => part - b[i]));

describe("the gallery", () => {
    const playground = Playground.forSuite();

    // What must hold of a scene, from its start.
    const captions = {
        async cradle() {
            const rest = await playground.positions(/^ball/);
            // Half the period of a pendulum of 1.8 m, from 46 degrees.
            await playground.step(84);
            const balls = await playground.positions(/^ball/);
            assertNear(balls[4][1], rest[0][1], 0.05);
            for (const ball of balls.slice(0, 4)) assertNear(ball[1], 0.7, 0.005);
        },
        async cards() {
            const built = await playground.positions(/card|die/);
            const moved = async () => (await playground.positions(/card|die/)).map((at, i) => apart(at, built[i]));
            await playground.step(120);
            assert.equal(built.length, 40 + 24);
            assert.ok(Math.max(...(await moved())) < 0.004);
            await playground.step(90);
            assert.ok((await playground.position("die 24"))[1] < 0.1);
        },
        async planks() {
            // The balls meet the first plank at 16 m/s, with 64, 128 and 256 N·s, and gravity adds a little.
            await playground.step(200);
            for (const [rack, count] of [2, 4, 9].entries()) {
                const planks = await playground.positions(new RegExp(`^plank ${rack}`));
                assert.equal(planks.filter((plank) => !plank).length, count);
                assert.equal(
                    (await playground.positions(new RegExp(`^piece ${rack}`))).filter(Boolean).length,
                    2 * count,
                );
            }
        },
        async rally() {
            const crate = await playground.position("crate.4.1");
            await playground.step(360);
            assert.ok((await playground.position("car"))[0] > 10);
            await playground.step(240);
            assert.ok((await playground.position("car"))[0] < -10);
            assert.ok((await playground.position("crate.4.1"))[1] < crate[1] - 1);
        },
        async gears() {
            await playground.step(120);
            const [motor, ring, carrier] = await playground.page.evaluate(() => {
                const { bodies } = window.player.show.source.engine.scene;
                return ["motor", "ring", "carrier"].map((name) => bodies.get(name).angularVelocity);
            });
            assertNear(motor, 2.5, 0.01);
            assertNear(ring, (-motor * 12) / 60, 0.005);
            // Willis's equation, for a fixed sun of 18 teeth in a ring of 48.
            assertNear(carrier, (ring * 48) / (48 + 18), 0.005);
        },
        async billiards() {
            const racked = await playground.positions(/^ball/);
            await playground.step(200);
            const balls = await playground.positions(/^ball/);
            assert.ok(balls.filter((ball, i) => !ball || apart(ball, racked[i]) > 0.05).length >= 10);
        },
        async bullets() {
            for (let round = 0; round < 8; round++) {
                await playground.step(31);
                const bullets = (await playground.positions(/^bullet/)).filter(Boolean);
                assert.ok(bullets.length > round);
                for (const [x, y] of bullets) assert.ok(Math.abs(x) < 3 && y > 0 && y < 3.2, `out at ${x}, ${y}`);
            }
        },
        async pinball() {
            await playground.step(600);
            for (const [x, y] of await playground.positions(/^ball/)) {
                assert.ok(x > -2.75 && x < 3.25 && y > -0.3 && y < 10.7, `out at ${x}, ${y}`);
            }
        },
        async wrecking() {
            const reach = async () => apart(await playground.position("ball"), [0, 9, 0]);
            const taut = await reach();
            await playground.step(75);
            assert.ok((await playground.position("ball"))[1] < 4);
            assertNear(await reach(), taut, 0.01 * taut);
            // The tower falls on the chain, whose links are 0.4 m long.
            for (let round = 0; round < 8; round++) {
                await playground.step(15);
                const links = await playground.positions(/^link/);
                links.slice(1).forEach((link, i) => assert.ok(apart(link, links[i]) < 0.41, `link ${i + 2} is loose`));
            }
        },
        async platformer() {
            await playground.step(540);
            assert.ok((await playground.position("hero"))[0] > 45);
        },
        async machines() {
            for (let round = 0; round < 12; round++) {
                await playground.step(round < 6 ? 10 : 100);
                assert.ok(await playground.shows(await playground.positions(/./)), `off the stage in round ${round}`);
            }
        },
        async pile() {
            await playground.step(10);
            await drawn(playground.page);
            const [, milliseconds] = /^Step([\d.]+) msBodies2,001Awake2,000$/.exec(await playground.text("figures"));
            assert.ok(Number(milliseconds) > 0);
        },
    };

    for (const { id, title, dimensions } of GALLERY) {
        it(`runs and draws ${title}`, async () => {
            await playground.show(id);
            assert.equal(await playground.text("title"), title);
            assert.equal(
                await playground.page.$eval("#stage", ({ dataset }) => dataset.dimensions),
                String(dimensions),
            );
            const start = await playground.hash();
            await (captions[id]?.() ?? playground.step(10));
            assert.notEqual(await playground.hash(), start);
            assert.ok((await colored(playground.page, id)).count > 500);
            assert.equal(await playground.text("message"), "");
        });
    }

    it("shoots the cue ball along its aim line", async () => {
        await playground.show("billiards");
        await playground.step(1);
        const cue = await playground.position("cue");
        await playground.pull(await playground.pixel(cue), await playground.pixel([cue[0] + 0.05, cue[1] - 0.07, 0]));
        const line = await playground.page.evaluate(() => window.player.show.aimLine().points);
        await playground.page.mouse.up();
        await playground.step(240);
        assert.ok(apart(line.at(-1), cue) > 0.2);
        assertNear(apart(await playground.position("cue"), line.at(-1)), 0, 0.005);
    });

    it("keeps the chain whole when the wrecking ball is yanked", async () => {
        await playground.show("wrecking");
        const start = await playground.position("ball");
        await playground.pull(await playground.pixel(start), [1, 450]);
        await playground.step(40);
        await playground.page.mouse.up();
        const links = await playground.positions(/^link/);
        assert.ok((await playground.position("ball"))[0] < -5.8);
        links.slice(1).forEach((link, i) => assertNear(apart(link, links[i]), 0.4, 0.01));
    });

    it("has a brick of the wrecking ball's tower keep up with the pointer", async () => {
        await playground.show("wrecking");
        const brick = "band 0.13-11";
        const [x, y] = await playground.pixel(await playground.position(brick));
        await playground.pull([x, y], [x + 200, y - 60]);
        await playground.step(20);
        const bricks = await playground.positions(/^band 0.13/);
        const [foundX, foundY] = await playground.pixel(bricks.reduce((a, b) => (b[0] > a[0] ? b : a)));
        assertNear(Math.hypot(foundX - x - 200, foundY - y + 60), 0, 20);
    });

    it("takes a body that is thrown off the edge out of play", async () => {
        await playground.show("pond");
        await playground.pull(await playground.pixel(await playground.position("anchor")), [899, 200]);
        await playground.step(30);
        await playground.page.mouse.up();
        await playground.step(130);
        assert.equal(await playground.position("anchor"), null);
        assert.ok(await playground.position("cork"));
    });

    it("drives the car by a key, and by a button on the screen", async () => {
        const speed = () =>
            playground.page.evaluate(
                () => window.player.show.source.engine.scene.bodies.get("car").vehicle.read().speed,
            );
        await playground.show("rally");
        await playground.hold("ArrowDown");
        await playground.step(60);
        await playground.page.keyboard.up("ArrowDown");
        assert.ok((await speed()) < -1);
        await playground.page.hover('#pad [aria-label="up"]');
        await playground.pausing("pointerdown", () => playground.page.mouse.down());
        await playground.step(120);
        assert.ok((await speed()) > 2);
    });

    it("throws a ball at the planks where the visitor presses, and winds back through what it breaks", async () => {
        await playground.show("planks");
        await playground.page.mouse.move(...(await playground.pixel([0, 5.6, 0])));
        await playground.pausing("pointerdown", () => playground.page.mouse.down());
        await playground.step(35);
        assert.deepEqual(
            [await playground.position("plank 1.1"), await playground.position("plank 1.2")],
            [null, null],
        );
        const broken = await playground.hash();
        await drawn(playground.page);
        await playground.slideTo(5);
        assert.ok(await playground.position("plank 1.1"));
        await playground.slideTo(35);
        assert.equal(await playground.hash(), broken);
    });

    it("stalls the gears when one is held", async () => {
        await playground.show("gears");
        await playground.step(30);
        const [x, y] = await playground.position("fast");
        const tooth = await playground.pixel([x + 0.3, y, 0]);
        await playground.pull(tooth, tooth);
        await playground.step(90);
        const planet = await playground.position("planet.1");
        await playground.step(30);
        assertNear(apart(await playground.position("planet.1"), planet), 0, 0.01);
    });

    it("fires where the visitor presses", async () => {
        await playground.show("bullets");
        const target = await playground.pixel([-2.45, 3, 0]);
        await playground.page.mouse.move(...target);
        await playground.pausing("pointerdown", () => playground.page.mouse.down());
        await playground.step(1);
        await playground.page.mouse.up();
        const hits = await playground.page.evaluate(() => window.player.show.marks.rings.map(({ point }) => point));
        assert.ok(hits.some((point) => apart(point, [-2.45, 3.2, 0]) < 0.03));
    });

    it("raises a flipper while its key is down", async () => {
        await playground.show("pinball");
        const angles = () =>
            playground.page.evaluate(() => {
                const { model, frame } = window.player.show.source;
                const turn = (name) => model.bodyPose(frame, model.find(name)).rotation;
                return ["left flipper", "right flipper"].map((name) => 2 * Math.asin(turn(name)[2]));
            });
        await playground.hold("ArrowLeft");
        await playground.step(15);
        for (const angle of await angles()) assertNear(angle, 0.5, 0.05);
        await playground.page.keyboard.up("ArrowLeft");
        await playground.step(15);
        assertNear((await angles())[0], -0.5, 0.05);
    });

    it("hands the hero to the keys, and winds back through that", async () => {
        await playground.show("platformer");
        await playground.step(35);
        const scripted = await playground.hash();
        await playground.hold("ArrowLeft");
        await playground.step(60);
        await playground.page.keyboard.up("ArrowLeft");
        assertNear((await playground.position("hero"))[0], 1.35, 0.05);
        const [end, steered] = [await playground.index(), await playground.hash()];
        await drawn(playground.page);
        await playground.slideTo(35);
        assert.equal(await playground.hash(), scripted);
        await playground.slideTo(end);
        assert.equal(await playground.hash(), steered);
    });

    it("tears the curtain when it is pulled", async () => {
        await playground.show("cloth");
        const cuts = () => playground.page.evaluate(() => window.player.show.source.frame.cuts.size);
        const [x, y] = await playground.pixel([2.2, 2.28, -2]);
        assert.equal(await cuts(), 0);
        await playground.pull([x, y], [x - 350, y + 200]);
        await playground.step(20);
        await playground.page.mouse.up();
        assert.ok((await cuts()) > 0);
    });

    it("asks for nothing but its own files", () => {
        assert.ok(playground.page.addresses.some((address) => address.endsWith("3d-scenes.wasm.js")));
        for (const address of playground.page.addresses) assert.ok(address.startsWith(playground.url), address);
    });
});
