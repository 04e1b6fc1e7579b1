// The game's functions are called from within the engine, and cannot harm it.
import assert from "node:assert/strict";
import { it } from "node:test";
import { assertNear, inBothDimensions } from "./installed.js";

await inBothDimensions("a callback", ({ vec, stage }) => {
    const HOOKED = { hooks: ["filter", "preSolve"] };

    it("lets shapes pass, or changes their contact", (t) => {
        const { world, drop, run } = stage(t);
        const [ghost, belted] = [drop(-5, 0.5, {}, HOOKED), drop(5, 0.5, {}, HOOKED)];
        world.setContactHooks({
            filter: (a, b) => a.body !== ghost && b.body !== ghost,
            preSolve: (collision) => void (collision.surfaceVelocity = vec(-1, 0)),
        });
        run(60);
        assertNear(ghost.position.y, 0.5 - 5, 0.01);
        assertNear(belted.velocity.x, 1, 0.01);
        world.setContactHooks({ filter: null, preSolve: () => false });
        run(60);
        assert.ok(belted.position.y < -3);
    });

    it("has the last word in a query, and may make queries itself", (t) => {
        const { world, floor, drop } = stage(t);
        const crate = drop(0, 3);
        const accept = (shape) => world.castRay(vec(0, 9), vec(0, -10), { accept: () => true }).shape !== shape;
        assert.equal(world.castRay(vec(0, 9), vec(0, -10)).body, crate);
        assert.equal(world.castRay(vec(0, 9), vec(0, -10), { accept }).body, floor);
        const endless = () => world.castRay(vec(0, 9), vec(0, -10), { accept: endless });
        assert.throws(endless, { status: "overLimit" });
    });

    it("draws", (t) => {
        const heights = new Set();
        const color = { r: 1, g: 2, b: 3, a: 255 };
        function line(from, to, given) {
            heights.add(from.y).add(to.y);
            assert.deepEqual(given, color);
        }
        stage(t).drop(0, 3).shape.draw({ line }, color);
        assert.deepEqual([...heights].sort(), [2.5, 3.5]);
    });

    it("that throws leaves the step as it would be with none", (t) => {
        const { world, drop } = stage(t);
        for (let i = 0; i < 5; i++) drop(0.1 * i, 0.5 + i, {}, HOOKED);
        const plain = world.clone();
        t.after(() => plain.free());
        const mine = { reason: "mine" };
        const fail = () => {
            throw mine;
        };
        for (const [hooks, error] of [
            [{ filter: fail }, (thrown) => thrown === mine],
            [{ preSolve: fail }, (thrown) => thrown === mine],
            [{ preSolve: (collision) => void (collision.fricton = 0) }, /^TypeError: preSolve: fricton is unknown/],
            [{ preSolve: ({ bodyA }) => bodyA.destroy() }, /Body.destroy: a callback may only read the world/],
            [{ filter: () => world.free() }, /World.free: a callback may only read the world/],
        ]) {
            world.setContactHooks(hooks);
            assert.throws(() => world.step(1 / 60), error);
            plain.step(1 / 60);
            assert.equal(world.hash(), plain.hash());
        }
    });

    it("of a query or a drawing cannot change the world either", (t) => {
        const { world, floor } = stage(t);
        assert.throws(() => world.overlapPoint(vec(0, -0.1), { accept: () => floor.destroy() }), /only read/);
        assert.throws(() => world.draw({ line: () => world.step(1) }), /only read/);
        floor.destroy();
        assert.deepEqual(world.bodies(), []);
    });
});
