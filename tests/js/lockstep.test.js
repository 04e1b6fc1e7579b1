// JavaScript and native C give the same bits, and each opens the other's saved worlds.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { it } from "node:test";
import { PROJECT, ROOT, inBothDimensions } from "./installed.js";

const { CAROM } = process.env;

// It is linked with the libraries that the command line was built from.
function startServer(test, dimensions) {
    const [built, program] = [dirname(CAROM), join(PROJECT, `server${dimensions}`)];
    const input = readFileSync(join(ROOT, "tests/js/server.c"), "utf8")
        .replace("carom/carom.h", `carom${dimensions}d.h`)
        .replaceAll("crmd_", `crm${dimensions}_`);
    const flags = [`-I${built}/include`, `-L${built}`, `-lcarom${dimensions}d`, "-lm", "-pthread"];
    execFileSync("cc", ["-x", "c", "-", "-o", program, ...flags], { input });
    const server = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
    test.after(() => server.stdin.end());
    const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
    return async (...words) => {
        server.stdin.write(`${words.join(" ")}\n`);
        return BigInt((await answers.next()).value);
    };
}

await inBothDimensions("a game", ({ carom, dimensions, vec }) => {
    // As server.c does.
    function build() {
        const world = new carom.World({ gravity: vec(0, -9.81), tag: 7 });
        world.createBody({ type: "static", shape: { geometry: carom.plane(vec(0, 1)) } });
        const geometry = carom.capsule(vec(-0.3, 0), vec(0.3, 0.1), 0.2);
        const crates = Array.from({ length: 12 }, (_, i) => {
            const shape = { geometry, material: i % 2 ? "rubber" : { density: 300 }, hooks: i % 3 ? [] : ["preSolve"] };
            return world.createBody({ position: vec(0, i + 1), shape });
        });
        world.createJoint({ type: "ball", bodyA: crates[0], bodyB: crates[1], anchor: vec(0, 1) });
        world.createHumanoid({ settings: { position: vec(1, 2) } });
        world.createRope({ from: vec(0, 3), to: vec(2, 3) }).attach(0, crates[2]);
        const hero = world.createCharacter({ geometry: carom.ball(0.5), position: vec(-2, 1) });
        return { world, ids: [crates[3].id, hero.id] };
    }

    it("keeps in step with a native server, through saved worlds both ways", async (t) => {
        const ask = startServer(t, dimensions);
        const file = join(PROJECT, "world.carom");
        let { world, ids } = build();
        const hashes = new Set();
        for (let frame = 0; frame < 300; frame++) {
            const [push, run] = [20 * Math.sin(frame), Math.cos(frame / 30)];
            const [crate, hero] = ids.map((id) => world.findBody(id));
            world.setContactHooks({ preSolve: (collision) => void (collision.friction = 0.125) });
            crate.applyImpulse(vec(push, 0));
            hero.character.drive({ runSpeed: 4 }, { run: vec(run, 0) }, 1 / 60);
            world.step(1 / 60);
            assert.equal(world.hash(), await ask("step", push, run), `frame ${frame}`);
            hashes.add(world.hash());
            if (frame === 100) {
                writeFileSync(file, world.save());
                assert.equal(await ask("load", file), world.hash());
            } else if (frame === 200) {
                await ask("save", file);
                world.free();
                world = carom.World.load(readFileSync(file));
            }
        }
        assert.equal(hashes.size, 300);
        world.free();
    });
});

await inBothDimensions(
    "a scene",
    ({ carom, dimensions }) => {
        const path = join(ROOT, "scenes", dimensions === 2 ? "platformer-2d.json" : "rally-3d.json");

        it("plays as the command line does, and again after a rollback", () => {
            const { hash } = JSON.parse(execFileSync(CAROM, ["run", path, "--steps", "90", "--json"]));
            const scene = new carom.Scene(readFileSync(path));
            while (scene.steps < 20) scene.step();
            const snapshot = scene.world.snapshot();
            for (let pass = 0; pass < 2; pass++) {
                while (scene.steps < 90) scene.step();
                assert.equal(scene.world.hash(), BigInt(`0x${hash}`));
                scene.world.restore(snapshot);
                assert.equal(scene.steps, 20);
            }
            scene.world.free();
            assert.throws(() => scene.step(), /the world has been freed/);
        });

        it("names its bodies, and is refused with its line", () => {
            const text = `{"format": 1, "dimensions": ${dimensions}, // typed
                "bodies": [{"name": "ball", "mass": 3, "shapes": [{"type": "ball", "radius": 1},]},],}`;
            const { world, bodies } = new carom.Scene(text);
            assert.equal(bodies.get("ball").mass.mass, 3);
            assert.throws(() => (bodies.get("ball").linearDamping = -1), /damping is -1/);
            world.free();
            const wrong = text.replace('"mass"', '"linear_dampng"');
            assert.throws(() => new carom.Scene(wrong), /new Scene: line 2, bodies\[0\].linear_dampng: unknown key/);
            assert.throws(() => new carom.Scene(text.replace(`: ${dimensions}`, `: ${5 - dimensions}`)), /D scene/);
        });
    },
    "/scenes",
);
