// Times one scene in one engine, and prints the result as JSON.
//
//     node measure.js ENGINE DIMENSIONS SCENE
import { setTimeout } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { ENGINES } from "./engines.js";
import { SCENES } from "./scenes.js";

/** A JavaScript engine optimises what has been running for a while, in the background. */
const WARM_UP = { steps: 60, milliseconds: 300 };

const [engine, dimensions, name] = process.argv.slice(2);
const build = await ENGINES[engine](Number(dimensions));
const scene = SCENES[name](Number(dimensions));
const poses = new Float32Array(7 * scene.bodies.length);

/** The milliseconds of each frame. @type {(steps: number) => number[]} */
function play(steps) {
    const game = build(scene, poses);
    const times = Array.from({ length: steps }, () => {
        const start = performance.now();
        game.frame();
        return performance.now() - start;
    });
    game.free();
    return times;
}

/** Bytes that JavaScript allocates in a frame. */
function garbage() {
    const game = build(scene, poses);
    for (let i = 0; i < scene.steps; i++) game.frame();
    const profiler = new GCProfiler();
    profiler.start();
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < scene.steps; i++) game.frame();
    const grown = getHeapStatistics().used_heap_size - before;
    const collected = profiler
        .stop()
        .statistics.map(
            ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
        );
    game.free();
    return collected.reduce((sum, bytes) => sum + bytes, grown) / scene.steps;
}

play(WARM_UP.steps);
await setTimeout(WARM_UP.milliseconds);
const times = play(scene.steps);
const heights = scene.bodies.flatMap(({ isStatic }, i) => (isStatic ? [] : [poses[7 * i + 1]])).sort((a, b) => a - b);
const height = heights[heights.length >> 1];
console.log(JSON.stringify({ times, height, garbage: name === "small" ? garbage() : undefined }));
