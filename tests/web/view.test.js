// What the playground shows of a visitor's own scene, and what it says is under the pointer.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, colored, drawn, nameAt } from "./browser.js";
import { Playground } from "./playground.js";

describe("the view", () => {
    const playground = Playground.forSuite({ width: 700, height: 500 });
    const nameOf = async (point) => nameAt(playground.page, ...(await playground.pixel(point)));
    const pixelsInMetre = () => playground.page.evaluate(() => window.player.show.camera.scale);

    for (const dimensions of [2, 3]) {
        const vec = (x, y, z = 0) => [x, y, z].slice(0, dimensions);
        const scene = (bodies, more) => ({ format: 1, dimensions, gravity: vec(0, -9.81), bodies, ...more });
        const box = (width, height, depth = 1) => ({ type: "box", size: vec(width, height, depth) });
        const floor = (size) => ({
            name: "floor",
            type: "static",
            position: vec(0, -0.5),
            shapes: [box(size, 1, size)],
        });
        const ball = (name, x, y, more) => ({
            name,
            position: vec(x, y),
            shapes: [{ type: "ball", radius: 0.25, restitution: 0.8 }],
            ...more,
        });
        const rod = { type: "distance", b: "ball", anchor: vec(0, 3), anchor_b: vec(2, 3) };
        const ropeEnds = () =>
            playground.page.evaluate(() => {
                const { model, frame } = window.player.show.source;
                return [0, -1].map((i) => model.vecs(frame.points).at(i));
            });
        const ballAlone = () => playground.positions(/^ball$/);

        for (const [what, content, action, leastScale] of [
            ["a ball on a huge floor", scene([floor(60), ball("ball", 0, 5, { velocity: vec(1, 0) })]), ballAlone, 15],
            [
                "a pendulum",
                scene([ball("ball", 2, 3)], { joints: [rod] }),
                async () => [[0, 3, 0], ...(await ballAlone())],
                40,
            ],
            [
                "a pinned rope",
                scene([], { rigs: [{ type: "rope", from: vec(0, 3), to: vec(3, 3), pins: [0] }] }),
                ropeEnds,
                25,
            ],
            [
                "one ball as another falls off",
                scene([floor(6), ball("ball", 0, 2), ball("stray", 1, 2, { velocity: vec(9, 0) })]),
                ballAlone,
                20,
            ],
            ["a ball with nothing to land on", scene([ball("ball", 0, 0, { velocity: vec(3, 0) })]), ballAlone, 5],
        ]) {
            it(`holds ${what} in ${dimensions}D`, async () => {
                await playground.drop(content);
                for (const steps of [55, 700]) {
                    await playground.step(steps);
                    assert.ok(await playground.shows(await action()), `lost after ${steps} more steps`);
                    assert.ok((await pixelsInMetre()) > leastScale, `${await pixelsInMetre()} pixels in a metre`);
                }
                assert.deepEqual(await playground.positions(/^stray/), content.bodies.length === 3 ? [null] : []);
            });
        }

        it(`keeps to a car that leaves a crowd behind in ${dimensions}D, and plays on once it is over the edge`, async () => {
            const crowd = Array.from({ length: 9 }, (_, i) => ball(`ball ${i}`, -4 - i / 2, 0.25));
            const car = { name: "car", position: vec(0, 0.8), mass: 900, shapes: [box(3, 0.5, 1.6)] };
            const vehicles = [{ chassis: "car", inputs: [{ throttle: 1 }] }];
            await playground.drop(scene([floor(400), car, ...crowd], { vehicles }));
            await playground.step(400);
            assert.ok((await playground.position("car"))[0] > 40);
            assert.ok(await playground.shows(await playground.positions(/^car/)));
            await playground.step(1400);
            assert.deepEqual([await playground.position("car"), await playground.index()], [null, 1800]);
        });

        it(`starts a character again when it walks off the edge in ${dimensions}D`, async () => {
            const hero = { name: "hero", position: vec(0, 0.5), shape: box(1, 1), platformer: { run_speed: 4 } };
            const inputs = [{ run: vec(1, 0) }, { time: 1 }];
            await playground.drop(scene([floor(4)], { characters: [{ ...hero, inputs }] }));
            await playground.step(70);
            assert.ok((await playground.position("hero"))[1] < 0);
            await playground.step(230);
            assertNear(Math.hypot(...(await playground.position("hero"))), 0.5, 0.05);
        });

        it(`lets a jumper fall the length of a long cord in ${dimensions}D`, async () => {
            const cord = { ...rod, limits: [0, 900] };
            await playground.drop(scene([ball("ball", 2, 3)], { joints: [cord] }));
            await playground.step(900);
            assert.ok((await playground.position("ball"))[1] < -800);
        });

        it(`names the shape under the pointer in ${dimensions}D`, async () => {
            const tilt = dimensions === 2 ? { angle: 0.5 } : { rotation: [0, 0, Math.sin(0.25), Math.cos(0.25)] };
            const wedge = [-0.5, 0.5].flatMap((z) => [vec(0, 0, z), vec(2, 0, z), vec(0, 2, z)]);
            const bodies = [
                floor(10),
                { name: "plank", position: vec(-2, 4), shapes: [box(5, 0.4, 0.4)], ...tilt },
                ball("pea", -0.2, 5.6),
                {
                    name: "pair",
                    position: vec(3, 4),
                    shapes: [
                        { type: "capsule", a: vec(0, 0), b: vec(0, 2), radius: 0.3 },
                        { ...box(1, 1), position: vec(1.5, 0) },
                    ],
                },
                { name: "wedge", type: "static", position: vec(1, 0), shapes: [{ type: "hull", points: wedge }] },
                { name: "spawn", type: "static", position: vec(-4, 2) },
            ];
            const regions = [{ ...box(9, 3), position: vec(0, 6), density: 1 }];
            await playground.drop(scene(bodies, { gravity: vec(0, 0), regions }));
            for (const [point, name] of [
                [[-2 + 2.3 * Math.cos(0.5), 4 + 2.3 * Math.sin(0.5), 0], "plank"],
                [[-0.2, 5.65, 0], "pea"],
                [[3, 5.2, 0], "pair · shapes[0]"],
                [[4.5, 4, 0], "pair · shapes[1]"],
                [[1.5, 0.5, 0], "wedge"],
                [[-3, -0.2, dimensions === 3 ? 3 : 0], "floor"],
                [[-3, 6.5, 0], "regions[0]"],
                [[-4, 2, 0], "spawn"],
                [[-7, 5, 0], null],
            ]) {
                assert.equal(await nameOf(point), name);
            }
        });

        it(`draws wheels, a crouch, a pulley's rope, a path and a named point in ${dimensions}D`, async () => {
            const side = dimensions === 3 ? 1.1 : 0;
            const wheels = [1.3, -1.3].flatMap((x) =>
                [...new Set([-side, side])].map((z) => ({ position: vec(x, -0.35, z) })),
            );
            const bodies = [
                floor(12),
                { name: "car", position: vec(-3, 0.85), mass: 900, shapes: [box(2, 0.3, 1.6)] },
                ...[ball("left", -1, 3), ball("right", 1, 3), ball("bead", 3, 5)],
                { name: "spawn", type: "static", position: vec(-4, 4) },
            ];
            const joints = [
                {
                    type: "pulley",
                    a: "left",
                    b: "right",
                    anchor: vec(-1, 3),
                    anchor_b: vec(1, 3),
                    pulley_a: vec(-1, 5),
                    pulley_b: vec(1, 5),
                },
                { type: "path", b: "bead", anchor: vec(3, 5), points: [vec(3, 5), vec(4, 4), vec(5, 5)] },
            ];
            const shape = { type: "capsule", a: vec(0, -1), b: vec(0, 1), radius: 0.5 };
            const characters = [
                { name: "hero", position: vec(3, 1.5), shape, inputs: [{ time: 0.1, shape: box(1, 1) }] },
            ];
            const vehicles = [{ chassis: "car", every_wheel: { radius: 0.5 }, wheels }];
            await playground.drop(scene(bodies, { joints, characters, vehicles }));
            assert.equal(await nameOf([3, 2, 0]), "hero");
            await playground.step(20);
            await drawn(playground.page);
            assert.notEqual(await nameOf([3, 1.7, 0]), "hero");
            assert.equal(await nameOf([3.45, 0.1, 0]), "hero");
            assert.equal(await nameOf([-1.7, 0.3, side]), `car · wheels[${dimensions - 2}]`);
            const seen = await colored(
                playground.page,
                `machinery-${dimensions}d`,
                "vivid",
                await Promise.all(
                    [
                        [0, 5, 0],
                        [4, 4, 0],
                        [-4, 4, 0],
                        [0, 4, 0],
                    ].map((point) => playground.pixel(point)),
                ),
            );
            assert.deepEqual(
                seen.brightest.map((value) => value > 100),
                [true, true, true, false],
            );
        });
    }
});
