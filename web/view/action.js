// Finds the part of a world that is worth seeing: what moves, and the scenery near it. It leaves out strays, which fell
// off the world or went far from the rest, and would shrink all else to a dot. tools/picture/framing.c has these rules too.
import {
    cornersOf,
    diagonal,
    dotAt,
    enclose,
    greater,
    grow,
    isEmpty,
    lesser,
    middleOf,
    overlap,
    unite,
} from "./bounds.js";
import { add, compose, distance, dot, invert, normalize, rotate, subtract, toWorld } from "./maths.js";

/** @import { Ball, Bounds } from "./bounds.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Frame, Model, Shape } from "./model.js" */

/** @typedef {Ball & {isSteered?: boolean}} Thing A character or a vehicle is steered, and is the action wherever it goes */

/** A body is a dot in a view that is so many times its size, and near what is within so many. */
const [DOT_RATIO, NEAR_RATIO] = [100, 8];
/** The points that stand for all the rigs, for a set of particles, or for a crowd. */
const POINTS_FOLLOWED = 128;
/** The share of the view's diagonal that is left clear on each side. In 3D, the box's empty corners give more. */
const [MARGIN_2D, MARGIN_3D] = [0.05, 0.015];

/** @type {(model: Model, shape: Shape) => Bounds} */
const boundsOf = (model, { bounds }) => [model.vec(bounds, 0), model.vec(bounds, model.dimensions)];

/** @type {(values: number[], share: number) => number} */
const quantile = (values, share) => Float64Array.from(values).sort()[Math.floor(share * values.length)];

/** @type {(model: Model, numbers: Float32Array) => Ball[]} */
function samplePoints(model, numbers) {
    const count = numbers.length / model.dimensions;
    const taken = Math.min(count, POINTS_FOLLOWED);
    const pitch = (count - 1) / Math.max(taken - 1, 1);
    return Array.from({ length: taken }, (_, i) => dotAt(model.vec(numbers, Math.round(i * pitch) * model.dimensions)));
}

/** The least height of anything at the start. Nothing can fall off a plane, even if it slopes. @type {(model: Model, start: Frame) => number} */
export function bottomOf(model, start) {
    const heights = model.shapes.flatMap((shape) => {
        const pose = model.shapePose(start, shape);
        if (!pose) return [];
        if (shape.form !== "plane")
            return (shape.bounds ? cornersOf(boundsOf(model, shape)) : [pose.position]).map((corner) =>
                dot(corner, model.up),
            );
        const facesUp = dot(rotate(pose.rotation, model.vec(shape.normal, 0)), model.up) > 0;
        return [facesUp && shape.role === "solid" ? -Infinity : dot(pose.position, model.up)];
    });
    const points = [...model.vecs(start.points), ...model.lines(start)];
    return heights.concat(points.map((point) => dot(point, model.up))).reduce((a, b) => Math.min(a, b), Infinity);
}

/** Whether anything is not dynamic, or hangs from what is not. @type {(model: Model, start: Frame) => boolean} */
export const hasScenery = (model, start) =>
    model.lines(start).length > 0 ||
    model.shapes.some(({ body }) => body < 0 || ["static", "kinematic"].includes(model.bodies[body].type));

export class Action {
    /** Each body that can move, as a ball in its own frame. @type {(Thing & {body: number})[]} */
    #movers = [];
    /** The places, among those of `#ballsIn`, of what strays in the frames that were given. @type {Set<number>} */
    #strays = new Set();

    /**
     * @param {Model} model
     * @param {Frame[]} frames as much of the run as is known, from its start
     */
    constructor(model, frames) {
        this.model = model;
        this.#listMovers();
        const moments = frames.map((frame) => this.#ballsIn(frame));
        const fixtures = model.lines(frames[0]).map(dotAt);
        this.start = enclose([...moments[0].filter((ball) => ball !== null), ...fixtures]);
        this.size = this.#movers.reduce((most, { radius }) => Math.max(most, 2 * radius), 0);
        this.bottom = bottomOf(model, frames[0]);
        /** What falls below this height has fallen off the world. A pendulum swings below the bottom, but not so far. */
        this.abyss = this.bottom - diagonal(this.start);
        this.#findStrays(moments, hasScenery(model, frames[0]));
        const spray = frames.flatMap(({ particles }) => particles.flatMap((set) => samplePoints(model, set)));
        const seenSpray = spray.filter(({ center }) => dot(center, model.up) >= this.abyss);
        const whole = this.#withScenery(unite(this.#enclosePaths(moments), enclose(this.#crowd(seenSpray))));
        this.margin = (model.dimensions === 2 ? MARGIN_2D : MARGIN_3D) * (diagonal(whole) || 10 * model.unit);
        /** All that is to be seen in the frames that were given. */
        this.whole = grow(isEmpty(whole) ? enclose([dotAt([0, 0, 0])]) : whole, this.margin);
    }

    #listMovers() {
        const { model } = this;
        /** @type {Map<number, Bounds>} */
        const byBody = new Map();
        for (const shape of model.shapes) {
            if (!shape.bounds || shape.form === "plane" || model.bodies[shape.body].slot < 0) continue;
            byBody.set(shape.body, unite(byBody.get(shape.body) ?? enclose([]), boundsOf(model, shape)));
        }
        const steered = new Set(model.shapes.filter(({ slot }) => slot !== undefined).map(({ body }) => body));
        for (const [body, bounds] of byBody) {
            const center = toWorld(invert(model.bodies[body].start), middleOf(bounds));
            const isSteered = steered.has(body);
            this.#movers.push({ body, center, isSteered, radius: Math.max(...subtract(bounds[1], bounds[0])) / 2 });
        }
    }

    /** One for each mover and for some points of the rigs, or null while that is out of play. @type {(frame: Frame) => (Thing | null)[]} */
    #ballsIn(frame) {
        const bodies = this.#movers.map(({ body, center, radius, isSteered }) => {
            const pose = this.model.bodyPose(frame, body);
            return pose && { center: toWorld(pose, center), radius, isSteered };
        });
        const balls = [...bodies, ...samplePoints(this.model, frame.points)];
        return balls.map((ball) => (ball?.center.every(Number.isFinite) ? ball : null));
    }

    /** Leaves out the few that are far from the rest, and those that went much further than most. @type {(balls: Thing[]) => Thing[]} */
    #crowd(balls) {
        const pitch = Math.ceil(balls.length / POINTS_FOLLOWED);
        const sample = balls.filter((_, i) => i % pitch === 0);
        /** @type {(measure: (ball: Ball) => number, share: number) => number} */
        const ranked = (measure, share) => quantile(sample.map(measure), share);
        const middle = /** @type {Vec} */ ([0, 1, 2].map((axis) => ranked(({ center }) => center[axis], 0.5)));
        const spread = 3 * ranked(({ center, radius }) => distance(center, middle) + radius, 0.85);
        const origin = isEmpty(this.start) ? middle : middleOf(this.start);
        const travel = ranked(({ center }) => distance(center, origin), 0.499);
        const reach = Math.max(DOT_RATIO * this.size, 3 * diagonal(this.start), 4 * travel);
        return balls.filter(
            ({ center, isSteered }) =>
                isSteered || (distance(center, middle) <= spread && distance(center, origin) <= reach),
        );
    }

    /** @type {(moments: (Ball | null)[][], hasGround: boolean) => void} */
    #findStrays(moments, hasGround) {
        const [before, last] = [moments.at(-2) ?? moments[0], moments[moments.length - 1]];
        /** @type {(ball: Ball | null) => number} */
        const heightOf = (ball) => (ball ? dot(ball.center, this.model.up) : NaN);
        const sinks = last.map((ball, i) => heightOf(ball) < this.bottom && heightOf(ball) < heightOf(before[i]));
        // Where all is falling and there is nothing to fall off, the fall is the action.
        if (!hasGround && last.every((ball, i) => !ball || sinks[i])) this.abyss = -Infinity;
        const stayers = last
            .filter((ball, i) => !sinks[i] || heightOf(ball) >= this.abyss)
            .filter((ball) => ball !== null);
        const kept = new Set(this.#crowd(stayers));
        last.forEach((ball, i) => ball && !kept.has(ball) && this.#strays.add(i));
        // What went deeper and did not fall off, such as a jumper on a long cord, shows that the world goes on there.
        const paths = moments.flatMap((balls) => balls.filter((ball, i) => ball && !this.#strays.has(i)));
        this.abyss = paths.reduce((least, ball) => Math.min(least, heightOf(ball) - this.size), this.abyss);
    }

    /** Of a stray's path, only the part that is near the others and above the bottom counts. @type {(moments: (Ball | null)[][]) => Bounds} */
    #enclosePaths(moments) {
        /** @type {(ofStrays: boolean) => Ball[]} */
        const paths = (ofStrays) =>
            moments
                .flatMap((balls) => balls.filter((_, i) => this.#strays.has(i) === ofStrays))
                .filter((ball) => ball !== null);
        const stayed = enclose(paths(false));
        const reach = isEmpty(stayed) ? Infinity : Math.max(diagonal(stayed) / 2, NEAR_RATIO * this.size);
        const strayed = paths(true).filter(
            ({ center }) => dot(center, this.model.up) >= this.bottom && distance(center, middleOf(stayed)) <= reach,
        );
        return unite(unite(this.start, stayed), enclose(strayed));
    }

    /** Scenery is held whole if it is near and of like size. Of a huge floor, only the nearest point is. @type {(action: Bounds) => Bounds} */
    #withScenery(action) {
        const { model } = this;
        const center = middleOf(action);
        const reach =
            isEmpty(action) || model.isLevel ? Infinity : Math.max(1.5 * diagonal(action), (DOT_RATIO / 4) * this.size);
        const points = model.shapes.flatMap((shape) => {
            if (shape.body < 0 || model.bodies[shape.body].slot >= 0) return [];
            if (shape.form === "plane") {
                const { position, rotation } = compose(model.bodies[shape.body].start, shape.local);
                const normal = normalize(rotate(rotation, model.vec(shape.normal, 0)));
                return [add(center, normal, -dot(subtract(center, position), normal))];
            }
            const bounds = boundsOf(model, shape);
            const corners = cornersOf(bounds);
            const isNear = corners.every((corner) => distance(corner, center) <= reach);
            return isNear ? bounds : [lesser(greater(center, bounds[0]), bounds[1])];
        });
        const named = model.points.map(({ position }) => position);
        return unite(
            action,
            enclose([...points, ...named].filter((point) => distance(point, center) <= reach).map(dotAt)),
        );
    }

    /**
     * What to show of a frame. That is the whole, and what has since left it. Where the bodies would be dots in so
     * much, it is only the part around them.
     * @type {(frame: Frame) => Bounds}
     */
    boundsFor(frame) {
        const balls = this.#ballsIn(frame)
            .filter((_, i) => !this.#strays.has(i))
            .filter((ball) => ball !== null);
        const now = enclose(this.#crowd(balls.filter(({ center }) => dot(center, this.model.up) >= this.abyss)));
        if (isEmpty(now)) return this.whole;
        const all = unite(this.whole, grow(now, this.margin / 2));
        const widest = Math.max(DOT_RATIO * this.size, 3 * diagonal(this.start), 30 * this.model.unit);
        return this.model.isLevel || diagonal(all) <= widest ? all : overlap(all, grow(now, widest / 6));
    }
}
