// Compares the npm package with Rapier's SIMD builds. `make bench-js` runs it.
//
//     node main.js [2d | 3d] [SCENE]... [--repeats N]
//
// Each run has a process of its own, the engines take turns, and each frame counts at its quickest. The median
// height of the bodies at the end shows that both did the same job.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { SCENES } from "./scenes.js";

const { values, positionals } = parseArgs({
    options: { repeats: { type: "string", default: "3" } },
    allowPositionals: true,
});
const [SPACES, NAMES] = [["2d", "3d"], Object.keys(SCENES)];
const unknown = positionals.find((word) => ![...SPACES, ...NAMES].includes(word));
if (unknown) throw new Error(`${unknown} is none of ${[...SPACES, ...NAMES].join(", ")}`);

/** @type {(all: string[]) => string[]} */
const chosen = (all) =>
    all.filter((each) => positionals.includes(each) || !all.some((one) => positionals.includes(one)));

/** @type {(...words: string[]) => {times: number[], height: number, garbage?: number}} */
function measure(...words) {
    const script = fileURLToPath(new URL("measure.js", import.meta.url));
    return JSON.parse(execFileSync(process.execPath, [script, ...words], { encoding: "utf8", stdio: "pipe" }));
}

/** @type {(runs: number[][]) => number} */
const meanOfQuickest = (runs) =>
    runs[0].reduce((sum, _, frame) => sum + Math.min(...runs.map((times) => times[frame])), 0) / runs[0].length;

console.log("| Scene | Carom, ms | Rapier, ms | Ratio | Heights, m | Garbage, bytes |\n|---|---|---|---|---|---|");
for (const space of chosen(SPACES)) {
    const ratios = chosen(NAMES).map((name) => {
        const runs = Array.from({ length: Number(values.repeats) }, () =>
            ["carom", "rapier"].map((engine) => measure(engine, space[0], name)),
        );
        const [ours, theirs] = [0, 1].map((engine) => meanOfQuickest(runs.map((run) => run[engine].times)));
        const heights = runs[0].map(({ height }) => height.toFixed(2)).join(", ");
        const garbage = runs[0].flatMap((run) => run.garbage?.toFixed(0) ?? []).join(", ");
        const cells = [ours.toPrecision(3), theirs.toPrecision(3), (ours / theirs).toFixed(2), heights, garbage];
        console.log(`| ${space.toUpperCase()} ${name} | ${cells.join(" | ")} |`);
        return ours / theirs;
    });
    const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
    console.log(`| ${space.toUpperCase()}, geometric mean | | | ${mean.toFixed(2)} | | |`);
}
