// Crates that fall on a floor, drawn on a 2D canvas at any frame rate.
import { Clock, World, box } from "carom/2d";

const world = new World({ gravity: [0, -9.81] });
world.createBody({ type: "static", position: [0, -0.5], shape: { geometry: box(16, 1) }, userData: [16, 1, "gray"] });
for (let i = 0; i < 40; i++) {
    const userData = [0.8, 0.8, `hsl(${9 * i} 80% 55%)`];
    world.createBody({ position: [3 * Math.sin(i), 1 + i], rotation: i, shape: { geometry: box(0.8, 0.8) }, userData });
}

const canvas = Object.assign(document.body.appendChild(document.createElement("canvas")), { width: 640, height: 400 });
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const clock = new Clock();
let before = performance.now();

requestAnimationFrame(function frame(now) {
    for (let n = clock.advance((now - before) / 1000); n > 0; n--) world.step(clock.step);
    before = now;
    context.reset();
    const { userData, poses, stride } = world.poses(clock.blend);
    userData.forEach(([width, height, color], i) => {
        context.setTransform(40, 0, 0, -40, 320, 360); // 40 pixels to the metre, with y up
        context.translate(poses[i * stride], poses[i * stride + 1]);
        context.rotate(poses[i * stride + 2]);
        context.fillStyle = color;
        context.fillRect(-width / 2, -height / 2, width, height);
    });
    requestAnimationFrame(frame);
});
