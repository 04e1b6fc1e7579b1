// Draws what a world has that takes no room: its named points, and arrows for its winds and currents.
import { add, length, normalize, toWorld } from "./maths.js";

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Model } from "./model.js" */

/** Of points, in one picture. */
const MAX_NAMES = 100;
/** Shares of a box's longest side, from its middle. */
const ARROW_PLACES = [-0.375, -0.125, 0.125, 0.375];

/** A name is left out where it would run into another. @type {(context: CanvasRenderingContext2D, camera: Camera, model: Model) => void} */
export function drawNamedPoints(context, camera, model) {
    /** @type {{x: number, y: number, width: number}[]} */
    const written = [];
    const crosses = new Path2D();
    context.fillStyle = context.strokeStyle = "#ffd94d";
    context.font = "11px system-ui, sans-serif";
    for (const { name, position } of model.points) {
        const [x, y, size] = camera.project(position);
        if (size <= 0 || x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
        for (const rise of [-4, 4]) {
            crosses.moveTo(x - 4, y - rise);
            crosses.lineTo(x + 4, y + rise);
        }
        if (written.length === MAX_NAMES) continue;
        const text = name.slice(0, 40);
        const width = context.measureText(text).width + 8;
        if (written.some((other) => Math.abs(other.y - y) < 12 && x < other.x + other.width && other.x < x + width))
            continue;
        written.push({ x, y, width });
        context.fillText(text, x + 7, y - 5);
    }
    context.lineWidth = 2;
    context.stroke(crosses);
}

/** @type {(context: CanvasRenderingContext2D, camera: Camera, model: Model) => void} */
export function drawFlows(context, camera, model) {
    const arrows = new Path2D();
    for (const { flow, size = [0], local } of model.shapes.filter(({ flow }) => flow)) {
        const way = model.vec(flow ?? [], 0);
        const longest = size.indexOf(Math.max(...size));
        for (const share of length(way) > 0 ? ARROW_PLACES : []) {
            const offset = /** @type {Vec} */ ([0, 1, 2].map((axis) => (axis === longest ? share * size[axis] : 0)));
            const [x, y, scale] = camera.project(toWorld(local, offset));
            if (scale <= 0) continue;
            const [tipX, tipY] = camera.project(add(toWorld(local, offset), normalize(way), 16 / scale));
            const [dx, dy] = [tipX - x, tipY - y];
            arrows.moveTo(x - dx, y - dy);
            arrows.lineTo(tipX, tipY);
            arrows.moveTo(x + (dx - 0.7 * dy) / 2, y + (dy + 0.7 * dx) / 2);
            arrows.lineTo(tipX, tipY);
            arrows.lineTo(x + (dx + 0.7 * dy) / 2, y + (dy - 0.7 * dx) / 2);
        }
    }
    context.strokeStyle = "rgb(255 255 255 / 0.35)";
    context.lineWidth = 1.5;
    context.stroke(arrows);
}
