// Who frees what, what stays the same object, and what happens when the module's memory grows.
import assert from "node:assert/strict";
import { it } from "node:test";
import { inBothDimensions, runProgram } from "./installed.js";

await inBothDimensions("a world", ({ carom, vec, stage }) => {
    it("says so when it is used after it is freed", (t) => {
        const { world, floor } = stage(t);
        const [snapshot, clone] = [world.snapshot(), world.clone()];
        world.free();
        for (const misuse of [
            () => world.step(1),
            () => floor.position,
            () => world.movedPoses(),
            () => world.save(),
        ]) {
            assert.throws(misuse, { name: "CaromError", message: /^\w+\.\w+: the world has been freed$/ });
        }
        assert.throws(() => clone.restore(snapshot), /snapshot has been freed/);
        assert.equal(clone.findBody(floor.id).type, "static");
        clone.free();
    });

    it("gives the poses of what moved in one array, which it keeps", (t) => {
        const { world, floor, drop, run } = stage(t);
        const crates = [1, 2, 3].map((i) => drop(3 * i, 9, { userData: i, velocity: vec(i, 0) }));
        run(2);
        const { poses } = world.movedPoses();
        for (const blend of [undefined, 0.25]) {
            run(1);
            const moved = world.movedPoses(blend);
            assert.ok(moved.poses === poses && moved.bodies.every((body, i) => body === crates[i]));
            assert.deepEqual(moved.userData, [1, 2, 3]);
            const wanted = crates.flatMap((crate) => {
                const { position, rotation } = blend ? crate.blendedPose(blend) : crate.pose;
                return [...Object.values(position), ...(rotation.w ? Object.values(rotation) : [rotation])];
            });
            assert.deepEqual([...poses.subarray(0, 3 * moved.stride)], wanted);
        }
        assert.deepEqual(world.poses().bodies, [floor, ...crates]);
        run(300);
        assert.deepEqual(world.movedPoses().bodies, []);
    });

    it("hands out nothing that the growth of its memory spoils, even within a callback", (t) => {
        const { world, floor } = stage(t);
        const arrays = [world.poses().poses, world.createRope({ to: vec(1, 0) }).points(), world.save()];
        const copies = arrays.map((array) => array.slice());
        const other = stage(t).world;
        const accept = () => other.createParticles({ capacity: 1 << 21 }).exists;
        assert.equal(world.castRay(vec(9, 1), vec(0, -2), { accept }).body, floor);
        assert.ok(other.stats.bytes > 32 << 20);
        assert.deepEqual(arrays, copies);
    });

    it("brings back the same objects and user data in a rollback", (t) => {
        const { world, drop, run } = stage(t);
        const crate = drop(0, 0.5, { userData: "first" });
        run(2);
        const snapshot = world.snapshot();
        crate.userData = "second";
        crate.destroy();
        const successor = drop(9, 9);
        run(1);
        const [{ bodyA, bodyB }] = world.events();
        assert.ok(bodyA === crate || bodyB === crate);
        for (let i = 0; i < 500; i++) successor.userData = i;
        world.restore(snapshot);
        assert.ok(world.bodies()[1] === crate && !successor.exists);
        assert.equal(crate.userData, "first");
    });

    it("keeps the user data of all that it has, in a clone too", (t) => {
        const { world, floor, drop } = stage(t);
        const crate = drop(0, 5, { userData: 0, disabled: true }, { userData: null });
        const joint = world.createJoint({ type: "weld", bodyB: crate, userData: "joint" });
        const hero = world.createCharacter({ geometry: carom.ball(1), userData: "hero" });
        const clone = world.clone();
        t.after(() => clone.free());
        for (let i = 0; i < 500; i++) floor.userData = i;
        const holders = [floor, crate, crate.shape, joint, hero.body.shape, clone.findBody(hero.id)];
        assert.deepEqual(
            holders.map(({ userData }) => userData),
            [499, 0, null, "joint", "hero", "hero"],
        );
        assert.equal(clone.findBody(floor.id).userData, undefined);
    });
});

it("snapshots and user data that the game drops are freed", () => {
    // The snapshots come to more than the module's memory can hold.
    const program = `
        import { World } from "carom/2d";
        const world = new World();
        const bullet = world.createBody({ userData: {} });
        const data = new WeakRef(bullet.userData);
        bullet.destroy();
        for (let i = 0; i < 500; i++) world.createBody({ userData: i }).destroy();
        world.createParticles({ capacity: 1 << 18 }).emit({}, 1 << 18);
        for (let bytes = 0; bytes < 2.5 * 2 ** 30; await new Promise(setImmediate)) bytes += world.snapshot().size;
        gc();
        console.log(data.deref());`;
    assert.equal(runProgram("drops.mjs", program, "--expose-gc"), "undefined\n");
});
