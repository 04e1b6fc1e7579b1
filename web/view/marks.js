// Draws over the world: contacts, the rings of impacts, trails and aim lines.
import { add, clamp } from "./maths.js";

/** @import { Camera } from "./camera.js" */
/** @import { Look } from "./look.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Frame, Model } from "./model.js" */

/** Simulated seconds for which a mark shows. */
const MARK_LIFE = 0.45;
const MAX_RINGS = 300;

/** @type {(context: CanvasRenderingContext2D, camera: Camera, points: Vec[]) => void} */
function strokeThrough(context, camera, points) {
    context.beginPath();
    for (const [x, y, size] of points.map((point) => camera.project(point))) if (size > 0) context.lineTo(x, y);
    context.stroke();
}

/** In a crowd, the rings of impacts would hide the bodies. @type {(model: Model) => boolean} */
export const isCrowd = (model) => model.bodies.length > 100;

export class Marks {
    /** @type {{point: Vec, radius: number, time: number}[]} */
    rings = [];
    /** @type {{points: Vec[], time: number}[]} */
    trails = [];

    /**
     * @param {Model} model
     * @param {Look} look
     */
    constructor(model, look) {
        this.model = model;
        this.trailing = [...model.bodies.keys()].filter((body) => look.trails?.test(model.bodies[body].name));
    }

    clear() {
        this.rings = [];
        this.trails = [];
    }

    /** Takes in the step that led from one frame to the next. @type {(from: Frame, to: Frame, time: number) => void} */
    note(from, to, time) {
        const { model } = this;
        const impacts = model.impacts(to);
        const rings = impacts.map(({ point, speed }) => ({
            point,
            radius: clamp(11 * Math.log1p(speed / model.unit), 3, 30),
            time,
        }));
        this.rings = [...this.rings, ...rings].filter((ring) => ring.time > time - MARK_LIFE).slice(-MAX_RINGS);
        this.trails = this.trails.filter((trail) => trail.time > time - MARK_LIFE);
        for (const body of this.trailing) {
            const [start, end] = [model.bodyPose(from, body), model.bodyPose(to, body)];
            const bounces = impacts.filter(({ bodies }) => bodies.includes(body)).map(({ point }) => point);
            if (start && end) this.trails.push({ points: [start.position, ...bounces, end.position], time });
        }
    }

    /** @type {(context: CanvasRenderingContext2D, camera: Camera, time: number) => void} */
    drawTrails(context, camera, time) {
        context.lineWidth = 1.5;
        context.lineCap = "butt";
        for (const trail of this.trails) {
            context.strokeStyle = `rgb(255 214 130 / ${0.9 * (1 - Math.max(time - trail.time, 0) / MARK_LIFE) ** 2})`;
            strokeThrough(context, camera, trail.points);
        }
    }

    /** @type {(context: CanvasRenderingContext2D, camera: Camera, time: number) => void} */
    drawImpacts(context, camera, time) {
        for (const ring of this.rings) {
            const age = clamp((time - ring.time) / MARK_LIFE, 0, 1);
            const [x, y, size] = camera.project(ring.point);
            if (size <= 0) continue;
            context.strokeStyle = `rgb(255 236 170 / ${0.9 * (1 - age) ** 2})`;
            context.lineWidth = 2 - age;
            context.beginPath();
            context.arc(x, y, ring.radius * (0.3 + 0.7 * Math.sqrt(age)), 0, 2 * Math.PI);
            context.stroke();
        }
    }

    /** @type {(context: CanvasRenderingContext2D, camera: Camera, frame: Frame) => void} */
    drawContacts(context, camera, frame) {
        const vectors = this.model.vecs(frame.contacts);
        const reach = vectors.length > 1000 ? 3 : 9;
        context.fillStyle = "#ff3b6b";
        context.strokeStyle = "rgb(255 255 255 / 0.85)";
        context.lineWidth = 1;
        const [dots, normals] = [new Path2D(), new Path2D()];
        for (let i = 0; i < vectors.length; i += 2) {
            const [x, y, size] = camera.project(vectors[i]);
            if (size <= 0) continue;
            const [tipX, tipY] = camera.project(add(vectors[i], vectors[i + 1], reach / size));
            normals.moveTo(2 * x - tipX, 2 * y - tipY);
            normals.lineTo(tipX, tipY);
            dots.rect(x - reach / 4 - 0.5, y - reach / 4 - 0.5, reach / 2 + 1, reach / 2 + 1);
        }
        context.stroke(normals);
        context.fill(dots);
    }
}

/** @typedef {{points: Vec[], radius: number}} AimLine The path of a ball's centre */

/** @type {(context: CanvasRenderingContext2D, camera: Camera, line: AimLine) => void} */
export function drawAimLine(context, camera, { points, radius }) {
    if (!points.length) return;
    context.strokeStyle = "rgb(255 255 255 / 0.9)";
    context.lineWidth = 1.5;
    context.setLineDash([5, 5]);
    strokeThrough(context, camera, points);
    context.setLineDash([]);
    const [x, y, size] = camera.project(points[points.length - 1]);
    context.beginPath();
    context.arc(x, y, Math.max(radius * size, 0), 0, 2 * Math.PI);
    context.stroke();
}
