// What the tests share: the package as a user has it, in the project that tests/js/run has installed it into.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const { PROJECT } = process.env;
export const tool = createRequire(join(ROOT, "web/package.json"));

export const pathOf = (entry) => createRequire(join(PROJECT, "package.json")).resolve(`carom/${entry}`);
export const load = (entry, copy = "") => import(pathToFileURL(pathOf(entry)) + copy);

// Runs a program of the user's, and gives what it printed.
export function runProgram(name, code, ...flags) {
    writeFileSync(join(PROJECT, name), code);
    return execFileSync(process.execPath, [...flags, name], { cwd: PROJECT, encoding: "utf8" });
}

// The body gets an entry point, with `vec` and `cube` for its dimension, and a world that has a floor at y = 0.
export async function inBothDimensions(title, body, suffix = "") {
    for (const dimensions of [2, 3]) {
        const carom = await load(`${dimensions}d${suffix}`);
        const vec = (...parts) => [...parts, 0, 0].slice(0, dimensions);
        const cube = (size) => carom.box(size, size, size);
        function stage(test, options = {}) {
            const world = new carom.World({ gravity: vec(0, -10), ...options });
            test.after(() => world.free());
            const shape = { geometry: carom.box(100, 1, 100) };
            const floor = world.createBody({ type: "static", position: vec(0, -0.5), shape });
            const drop = (x, y, more = {}, shape = {}) =>
                world.createBody({ position: vec(x, y), shape: { geometry: cube(1), ...shape }, ...more });
            const run = (steps) => Array.from({ length: steps }, () => world.step(1 / 60));
            return { world, floor, drop, run };
        }
        describe(`${title} in ${dimensions}D`, () => body({ carom, dimensions, vec, cube, stage }));
    }
}

export function assertNear(found, wanted, tolerance) {
    assert.ok(Math.abs(found - wanted) <= tolerance, `${found} is not within ${tolerance} of ${wanted}`);
}
