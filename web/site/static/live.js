// Runs the front page's live scene: it stands, is knocked down, and is wound back to start again.
import { Clock } from "carom/2d";
import { HEIGHT, WIDTH, buildStacks, throwBall } from "./stacks.js";

/** @import { Figure } from "./stacks.js" */
/** @typedef {{figures: Figure[], poses: Float32Array}} Picture */

/** Where balls are thrown, by the step, unless the visitor throws first. @type {Record<number, [number, number]>} */
const THROWS = { 90: [8.2, 3.2], 230: [1.8, 1.6], 350: [6.5, 1.4] };
/** After the last throw. */
const STEPS_TO_SETTLE = 240;
const REWIND_SPEED = 8;
const MOST_STEPS = 3600;

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("live"));
const pause = /** @type {HTMLButtonElement} */ (document.getElementById("pause"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const clock = new Clock();
const world = buildStacks();
const start = world.snapshot();
/** @type {Picture[]} */
const past = [];
let [lastThrow, playsItself, isRewinding] = [0, true, false];
let [isPaused, isVisible, isDue, lastTime] = [false, false, false, 0];

/** @type {(blend: number) => Picture} */
function picture(blend) {
    const { bodies, poses } = world.poses(blend);
    return { figures: bodies.map((body) => body.userData), poses: poses.slice(0, 3 * bodies.length) };
}

function reset() {
    world.restore(start);
    [past.length, lastThrow, playsItself, isRewinding] = [0, 0, true, false];
}

/** @type {(x: number, y: number) => void} */
function throwAt(x, y) {
    throwBall(world, x, y);
    lastThrow = past.length;
}

function step() {
    if (isRewinding) {
        past.splice(-REWIND_SPEED);
        if (!past.length) reset();
        return;
    }
    if (playsItself && THROWS[past.length]) throwAt(...THROWS[past.length]);
    world.step(clock.step);
    past.push(picture(1));
    isRewinding = past.length > Math.min(lastThrow + STEPS_TO_SETTLE, MOST_STEPS);
}

function draw() {
    const width = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2));
    const scale = width / WIDTH;
    if (canvas.width !== width) Object.assign(canvas, { width, height: Math.round(scale * HEIGHT) });
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.strokeStyle = "rgb(11 15 26 / 0.6)";
    context.lineWidth = 0.016;
    const { figures, poses } = isRewinding ? past[past.length - 1] : picture(clock.blend);
    figures.forEach((figure, i) => {
        if (!figure) return;
        const { color, width, height, isRound } = figure;
        context.setTransform(scale, 0, 0, -scale, scale * poses[3 * i], canvas.height - scale * poses[3 * i + 1]);
        context.rotate(poses[3 * i + 2]);
        context.beginPath();
        context.roundRect(-width / 2, -height / 2, width, height, isRound ? width / 2 : 0.025);
        context.fillStyle = color;
        context.fill();
        if (Math.min(width, height) > 0.1) context.stroke();
    });
}

/** @type {(time: number) => void} */
function tick(time) {
    const isRunning = isVisible && !isPaused;
    // After a pause or a stall, it does not race to catch up.
    const seconds = Math.min((time - lastTime) / 1000, 0.05);
    [isDue, lastTime] = [false, time];
    for (let steps = isRunning ? clock.advance(seconds) : 0; steps > 0; steps--) step();
    draw();
    if (isRunning) redraw();
}

function redraw() {
    if (!isDue) requestAnimationFrame(tick);
    isDue = true;
}

/** @type {(paused: boolean) => void} */
function setPaused(paused) {
    isPaused = paused;
    Object.assign(pause, { hidden: false, textContent: paused ? "Play" : "Pause" });
    redraw();
}

pause.onclick = () => setPaused(!isPaused);
canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (isRewinding) reset();
    const metres = WIDTH / canvas.clientWidth;
    playsItself = false;
    throwAt(offsetX * metres, HEIGHT - offsetY * metres);
    setPaused(false);
});
new ResizeObserver(redraw).observe(canvas);
new IntersectionObserver((entries) => {
    isVisible = entries[entries.length - 1].isIntersecting;
    redraw();
}).observe(canvas);
setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
