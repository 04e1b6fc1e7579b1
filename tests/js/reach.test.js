// Every public function can be called from JavaScript, by the member whose declaration names it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { PROJECT, ROOT, load, pathOf } from "./installed.js";

const LEFT_OUT = ["block_allocator", "world_error"];

function publicFunctions(dimensions) {
    const folder = join(ROOT, "include/carom");
    return readdirSync(folder, { recursive: true })
        .filter((name) => name.endsWith(".h") && !name.startsWith(`${5 - dimensions}d`))
        .flatMap((name) => [
            ...readFileSync(join(folder, name), "utf8").matchAll(/^(?:CRM_API|.*static inline) [^(]*crmd?_(\w+)\(/gm),
        ])
        .map((found) => found[1]);
}

// A copy of the entry point that notes each function of the module that it calls.
async function loadWatched(dimensions, called) {
    const { instantiate } = WebAssembly;
    const watch = ([name, value]) => [
        name,
        typeof value === "function" ? (...parts) => called.add(name) && value(...parts) : value,
    ];
    WebAssembly.instantiate = async (...parts) => {
        const instance = await instantiate(...parts);
        const isCarom = instance.exports?.world_create;
        return isCarom ? { exports: Object.fromEntries(Object.entries(instance.exports).map(watch)) } : instance;
    };
    return load(`${dimensions}d`, "?watched").finally(() => (WebAssembly.instantiate = instantiate));
}

// One object of each class.
function furnish(carom) {
    const vec = (...parts) => parts.slice(0, carom.DIMENSIONS);
    const geometry = carom.box(2, 1, 1);
    const World = new carom.World({ gravity: vec(0, -10, 0) });
    const Body = World.createBody({ shape: { geometry } });
    const corners = [vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)];
    return {
        ...{ World, Body, Shape: Body.shape, Vehicle: Body.createVehicle(), Snapshot: World.snapshot() },
        Joint: World.createJoint({ type: "ball", bodyB: Body }),
        Rig: World.createRope({ to: vec(1, 0, 0) }),
        Region: World.createRegion({}),
        Particles: World.createParticles(),
        Character: World.createCharacter({ geometry }),
        Ragdoll: World.createHumanoid(),
        Clock: new carom.Clock(),
        SharedGeometry: new carom.SharedGeometry({ geometry }),
        PreparedHull: new carom.PreparedHull(corners),
    };
}

// Any value of a declared type.
function sample(type, declarations, objects) {
    const first = type.split(" | ")[0];
    const plain = { number: 1, boolean: true, string: "name", any: "mine", Uint8Array: new Uint8Array(1), ...objects };
    if (first in plain) return plain[first];
    if (first.startsWith('"')) return JSON.parse(first);
    if (/Array|\[\]/.test(first)) return [];
    if (first.endsWith("Options")) return {};
    const alias = new RegExp(`^export type ${first} = (.*);`, "m").exec(declarations)[1];
    const tuple = /readonly \[(.*)\]/.exec(alias);
    return tuple ? tuple[1].split(",").map(() => 1) : sample(alias, declarations, objects);
}

function use(carom, objects, owner, line, declarations) {
    const [, form, name, parameters] = /^\s*(?:export )?(\w+ )?(\w+)\((.*?)\)/.exec(line);
    const types = parameters.split(/(?:^|, )\w+\??: /).slice(1);
    const values = types.map((type) => sample(type, declarations, objects));
    const target = form === "function " ? carom : form === "static " ? carom[owner] : objects[owner];
    if (name === "constructor") return new carom[owner](...values);
    if (form === "get ") return target[name];
    return form === "set " ? (target[name] = values[0]) : target[name](...values);
}

describe("the binding", () => {
    for (const dimensions of [2, 3]) {
        it(`reaches every public function in ${dimensions}D`, async () => {
            const called = new Set();
            const carom = await loadWatched(dimensions, called);
            const declarations = readFileSync(pathOf(`${dimensions}d`).replace(/js$/, "d.ts"), "utf8");
            const reached = new Set();
            for (const found of declarations.matchAll(/@see crm\d?_(\w+)\s+\*\/\n(.*)/g)) {
                const [, name, line] = found;
                const owner = /export class (\w+)(?![^]*export class)/.exec(declarations.slice(0, found.index))[1];
                const objects = furnish(carom);
                called.clear();
                try {
                    if (line.includes("readonly status")) objects.World.step(-1);
                    else if (line.includes("private constructor")) objects.World.snapshot();
                    else use(carom, objects, owner, line, declarations);
                } catch (error) {
                    // The engine may refuse these arguments, but the binding may not.
                    if (!(error instanceof carom.CaromError)) throw error;
                }
                if (called.has(name)) reached.add(name);
                objects.World.free();
            }
            const wanted = publicFunctions(dimensions);
            assert.ok(wanted.length > 250);
            assert.deepEqual(wanted.filter((name) => !reached.has(name)).sort(), LEFT_OUT);
        });
    }

    it("is not generated from a declaration that it cannot map", () => {
        const copy = join(PROJECT, "checkout");
        for (const folder of ["scripts/reference", "js/generate"]) {
            cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
        }
        for (const [declaration, cause] of [
            ["CRM_API int crmd_world_sum(const crmd_world *world, const float *terms);", /sum\.terms.*how long/],
            ["CRM_API long crmd_world_age(const crmd_world *world);", /age\.result.*the type long/],
            ["CRM_API crmd_pose *crmd_world_lend(crmd_world *world);", /lend\.result.*who owns it/],
        ]) {
            cpSync(join(ROOT, "include"), join(copy, "include"), { recursive: true });
            appendFileSync(join(copy, "include/carom/world.h"), `${declaration}\n`);
            const compiler = ["clang", "--target=wasm32-wasi", "-Iinclude", "-Iinclude/carom/2d"];
            const options = { cwd: copy, env: { ...process.env, PYTHONPATH: "scripts/reference" }, encoding: "utf8" };
            const done = spawnSync("python3", ["js/generate/generate.py", "2", "shims.c", "out", ...compiler], options);
            assert.equal(done.status, 1);
            assert.match(done.stderr, new RegExp(`^cannot map crmd_world_${cause.source}`));
        }
    });
});
