// Each kind of value goes to the engine and comes back, and a wrong one is refused with its place.
import assert from "node:assert/strict";
import { it } from "node:test";
import { assertNear, inBothDimensions } from "./installed.js";

await inBothDimensions("values", ({ carom, dimensions, vec, cube, stage }) => {
    const point = (x, y) => (dimensions === 2 ? { x, y } : { x, y, z: 0 });

    it("are vectors as arrays, typed arrays or any object with the keys", (t) => {
        const body = stage(t).drop(0, 5);
        const foreign = Object.create({ x: 5, y: 6, z: 0 }, { isVector3: { value: true, enumerable: true } });
        for (const given of [vec(5, 6), Float32Array.from(vec(5, 6)), point(5, 6), foreign]) {
            body.velocity = vec(0, 0);
            body.velocity = given;
            assert.deepEqual(body.velocity, point(5, 6));
        }
    });

    it("are strings for enums and flags", (t) => {
        const { world, drop, run } = stage(t, { ignoreEvents: ["contactBegin"] });
        const body = drop(0, 1, { locks: ["x", "turnZ"] });
        assert.deepEqual([body.type, body.locks], ["dynamic", ["x", "turnZ"]]);
        const types = new Set();
        for (let i = 0; i < 30; i++) for (const event of run(1) && world.events()) types.add(event.type);
        assert.deepEqual([...types], ["impact"]);
    });

    it("keep their doubles, their top bits and their text", (t) => {
        const { world, drop } = stage(t);
        assert.equal(carom.trajectoryAt({}, 1e9 + 0.125).time, 1e9 + 0.125);
        assertNear(carom.solveJump({ height: 0.1, gravity: 10 }).answers[0].speed, Math.SQRT2, 1e-15);
        assert.equal(drop(0, 1, {}, { filter: { layers: 1 << 31 } }).shape.filter.layers, 2 ** 31);
        world.addLabel({ name: "\ufeffbälle 🎱", id: 2n ** 64n - 1n });
        const { name, id } = world.label(world.findLabel("\ufeffbälle 🎱"));
        assert.deepEqual([name, id], ["\ufeffbälle 🎱", 2n ** 64n - 1n]);
    });

    it("are doubles for the origin and absolute positions, so a body creeps at 1,000 km", (t) => {
        const [x, y] = [1e6 + 0.001, -1e6 - 0.002];
        const { world, drop, run } = stage(t, { gravity: vec(0, 0), neverSleep: true });
        world.origin = vec(x, y);
        assert.deepEqual(world.origin, point(x, y));
        const body = drop(0.25, 0.5, { velocity: vec(0.01, 0) });
        assert.deepEqual(body.absolutePosition, point(x + 0.25, y + 0.5));
        run(60);
        const reached = body.absolutePosition;
        assertNear(reached.x, x + 0.26, 1e-7);
        const { bodies, poses, stride } = world.movedPoses();
        assertNear(poses[bodies.indexOf(body) * stride], 0.26, 1e-7);

        const copy = carom.World.load(world.save());
        t.after(() => copy.free());
        assert.deepEqual([copy.origin, copy.findBody(body.id).absolutePosition], [point(x, y), reached]);

        world.origin = point(0, 0);
        assert.deepEqual([body.absolutePosition, body.position.x], [reached, Math.fround(reached.x)]);
        assert.throws(() => (world.origin = vec(2e9, 0)), { name: "CaromError", message: /^World.origin: / });
    });

    it("give a material the default friction, unless it has its own", (t) => {
        const { drop } = stage(t);
        const frictionOf = (material) => drop(0, 1, {}, { material }).shape.material.friction;
        assert.deepEqual(
            [{ restitution: 0.5 }, { friction: 0 }, "ice"].map(frictionOf),
            [0.6, 0, 0.03].map(Math.fround),
        );
    });

    it("can be given back as they were read", (t) => {
        const { world, drop } = stage(t);
        const corners = [vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)].slice(0, dimensions + 1);
        const first = drop(0, 5, {}, { geometry: carom.hull(corners.flat()) });
        const second = drop(5, 5, {}, { geometry: first.shape.geometry });
        for (const body of [first, second]) assertNear(body.mass.mass, dimensions === 2 ? 500 : 1000 / 6, 0.01);
        const vehicle = drop(9, 1, {}, { geometry: carom.box(4, 1, 2) }).createVehicle({ engine: { gears: [3, 1] } });
        vehicle.definition = { ...vehicle.definition, wheels: vehicle.wheelDefinitions() };
        assert.deepEqual(vehicle.definition.engine.gears.slice(0, 3), [3, 1, 0]);
        assert.equal(vehicle.body.vehicle, vehicle);
        const ragdoll = world.createRagdoll({ bones: world.humanoidBones({}), settings: { position: vec(-9, 0) } });
        assert.deepEqual([ragdoll.poses().length, ragdoll.joints[0]], [carom.HUMANOID_BONES, null]);
    });

    it("make terrain and shared geometry, as often as they are used", (t) => {
        const { world, drop } = stage(t);
        const cells = Uint16Array.of(1, 0, 1);
        const tiles = carom.tileMap({ size: vec(3, 1, 1), cells, tiles: [{ material: "ice" }] });
        const pieces = [0.5, 2.5].map((x) => ({ geometry: cube(1), position: vec(x, 0.5, 0.5), material: "ice" }));
        const shared = carom.shared(new carom.SharedGeometry({ geometry: carom.compound(pieces) }));
        for (const [i, geometry] of [tiles, tiles, shared, shared].entries()) {
            drop(10 * i, 2, { type: "static" }, { geometry });
            const hits = [0.5, 1.5, 2.5].map((x) => world.castRay(vec(10 * i + x, 9, 0.5), vec(0, -10)));
            hits.forEach((hit, k) => assertNear(hit.point.y, k === 1 ? 0 : 3, 1e-4));
            assert.equal(hits[0].shape.partMaterial(hits[0].part).id, carom.materials.ice.id);
        }
    });

    it("come in arrays of any length", (t) => {
        const { world } = stage(t);
        const rope = world.createRope({ from: vec(0, 9), to: vec(5000, 9), segments: 5000 });
        const points = rope.points();
        assert.deepEqual([points.length, ...points.slice(-dimensions)], [5001 * dimensions, ...vec(5000, 9)]);
        const sparks = world.createParticles();
        sparks.emit({ velocity: vec(1, 2), lifetime: 3 }, 2);
        const { velocities, lives } = sparks.read();
        assert.deepEqual([...velocities, ...lives], [...vec(1, 2), ...vec(1, 2), 3, 3]);
    });

    it("turn frames into steps", () => {
        const clock = new carom.Clock({ step: 0.25 });
        assert.deepEqual([clock.advance(0.625), clock.blend, clock.advance(0.125)], [2, 0.5, 1]);
    });

    it("of a wrong type are refused with their place, and change nothing", (t) => {
        const { world, floor, drop } = stage(t);
        const before = world.save();
        for (const [misuse, message] of [
            [() => drop(0, 0, { postion: vec(0, 0) }), /^World.createBody: def.postion is unknown; .* position,/],
            [() => drop(0, 0, { type: "fixed" }), /def.type must be one of "dynamic", .*not "fixed"/],
            [() => drop(0, 0, { mass: "2" }), /def.mass must be a number, not "2"/],
            [() => drop(0, 0, { asleep: 1 }), /def.asleep must be true or false, not 1/],
            [() => drop(0, 0, { locks: "x" }), /def.locks must be an array of any of "x"/],
            [() => drop(0, 0, { velocity: [1, 2, 3, 4] }), /def.velocity must be .*, not an array of 4/],
            [() => drop(0, 0, { velocity: { x: 1 } }), /def.velocity.y must be a number, not undefined/],
            [() => drop(0, 0, {}, { material: "toString" }), /def.shape.material must be an object or one of/],
            [() => drop(0, 0, {}, { filter: { group: 0.5 } }), /def.shape.filter.group must be a whole number/],
            [() => carom.compound([{}, { radius: 1 }]), /^compound: pieces\[1\].radius is unknown/],
            [() => carom.tileMap({ size: vec(2, 2, 1), cells: [1] }), /def.cells has 1 items, but needs 4/],
            [() => carom.tileMap({ size: vec(1, 1, 1), cells: [-1] }), /def.cells\[0\] must be a whole number/],
            [() => carom.hull([1, 2, 3, 4, 5]), /points has 5 numbers/],
            [() => world.createJoint({ bodyA: floor.shape }), /def.bodyA must be a Body.*class Shape/],
            [() => world.addLabel({ name: "a\0b" }), /label.name must be a string with no null/],
            [() => world.step(), /^World.step: seconds must be a number, not undefined/],
            [() => new carom.World({ threads: 2 }), /^new World: def.threads is unknown/],
            [() => carom.World.load("file"), /^World.load: bytes must be a Uint8Array/],
        ]) {
            assert.throws(misuse, { name: "TypeError", message });
        }
        assert.deepEqual(world.save(), before);
    });

    it("that the engine refuses are thrown with its message and status", (t) => {
        const { world, drop } = stage(t);
        const [gone, foreign] = [drop(0, 1), stage(t).floor];
        gone.destroy();
        for (const [misuse, status, message] of [
            [() => drop(0, 0, { linearDamping: -1 }), "badArgument", /^World.createBody: linearDamping is -1, but/],
            [() => drop(NaN, 0), "badArgument", /position.x is .*not finite/],
            [() => gone.position, "badHandle", /^Body.position: body .*destroyed/],
            [() => world.createJoint({ type: "weld", bodyA: foreign }), "badHandle", /another world/],
            [() => new carom.World({ substepRate: -1 }), "badArgument", /^new World: substepRate is -1/],
            [() => new carom.PreparedHull([]), "badArgument", /^new PreparedHull: ./],
            [() => carom.solveJump({ height: 1 }), "badArgument", /^solveJump: ./],
            [() => carom.World.load(world.save().slice(0, 99)), "badArgument", /^World.load: the file is truncated/],
        ]) {
            assert.throws(misuse, { name: "CaromError", status, message });
        }
        assert.equal(gone.exists, false);
    });
});
