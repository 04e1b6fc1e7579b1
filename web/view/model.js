// Reads the models and frames that tools/view writes.
import { NO_POSE, compose, invert, length, normalize, quaternion, scale, toWorld } from "./maths.js";
import { wheelShapes } from "./wheels.js";

/** @import { Pose, Vec } from "./maths.js" */

/**
 * Vectors are flat, with as many numbers as the world has dimensions. A form has only its own keys.
 * @typedef {object} WrittenShape
 * @property {"solid" | "sensor" | "fluid" | "field" | "tyre" | "spoke" | "print"} role
 * @property {"ball" | "capsule" | "box" | "plane" | "mesh"} form
 * @property {number[]} pose in the world, at the start
 * @property {number[]} bounds
 * @property {number} radius
 * @property {number[]} ends
 * @property {number[]} size
 * @property {number[]} normal
 * @property {number[]} solid a mesh's triangles
 * @property {number[]} faint those of one-way and decorative parts
 * @property {number[]} sensing those of sensor tiles
 * @property {number[]} lines its outline, in 2D
 * @property {string} [name] of a region, or of a part of a body
 * @property {number[]} [flow] a region's wind or current
 */
/** @typedef {"static" | "dynamic" | "kinematic" | "character"} BodyType */
/**
 * @typedef {object} WrittenBody
 * @property {string} name
 * @property {BodyType} type
 * @property {number[]} pose
 * @property {number} [mass] kg
 * @property {WrittenShape[]} shapes
 * @property {{radius: number, width: number}[]} [wheels]
 * @property {number[]} up of a vehicle, in its own axes
 * @property {number[]} forward
 */
/**
 * @typedef {object} WrittenModel
 * @property {number} dimensions
 * @property {number} unit how many of the world's lengths make a metre
 * @property {boolean} isLevel
 * @property {boolean} isYDown a 2D world is in screen coordinates
 * @property {number[]} gravity
 * @property {WrittenBody[]} bodies
 * @property {WrittenShape[]} regions
 * @property {{points: number, sticks: number[]}[]} rigs
 * @property {{body: number, lines: number[]}[]} tracks of joints, in the world at the start; -1 is the world itself
 * @property {{name: string, position: number[]}[]} points
 */

/** @typedef {{name: string, type: BodyType, mass: number, start: Pose, slot: number}} Body `slot` is its place in a frame, or -1 */
/**
 * A region's `body` is -1. `local` is from the pose at `slot` in a frame if it has one, as wheels and characters'
 * shapes do, and otherwise from its body.
 * @typedef {WrittenShape & {body: number, local: Pose, slot?: number}} Shape
 */
/** @typedef {{a: number, b: number, rig: number}} Stick Points are numbered through all the rigs */

/**
 * @typedef {object} Frame
 * @property {number} kinetic J
 * @property {number} potential J
 * @property {number} awake bodies
 * @property {number} resolved impacts in the step
 * @property {Float32Array} poses
 * @property {Float32Array} points of rigs
 * @property {Set<number>} cuts
 * @property {Float32Array[]} particles
 * @property {Float32Array} ties
 * @property {Float32Array} impacts
 * @property {Float32Array} contacts
 * @property {Float32Array} characters the forms of their shapes
 */

const DISABLED = 0;
const ASLEEP = 1;

/** Splits numbers at the lengths that head their sections. @type {(numbers: Float32Array) => Float32Array[]} */
export function readSections(numbers) {
    const sections = [];
    for (let at = 0; at < numbers.length; at += 1 + numbers[at]) {
        sections.push(numbers.subarray(at + 1, at + 1 + numbers[at]));
    }
    return sections;
}

/** @type {(numbers: Float32Array) => Frame} */
export function readFrame(numbers) {
    const [totals, poses, points, cuts, sets, ties, impacts, contacts, characters] = readSections(numbers);
    const [kinetic, potential, awake, resolved] = totals;
    const particles = readSections(sets);
    return {
        kinetic,
        potential,
        awake,
        resolved,
        poses,
        points,
        cuts: new Set(cuts),
        particles,
        ties,
        impacts,
        contacts,
        characters,
    };
}

/** @type {(from: Float32Array, to: Float32Array, share: number) => Float32Array} */
function blendNumbers(from, to, share) {
    return from.length === to.length ? to.map((value, i) => from[i] + (value - from[i]) * share) : to;
}

export class Model {
    /** @type {Body[]} */
    bodies = [];
    /** As they are at the start. @type {Shape[]} */
    shapes = [];
    /** The places of the characters' shapes among those. @type {number[]} */
    #characters = [];
    /** Each form that one has been seen to take. @type {Map<string, Shape>} */
    #forms = new Map();
    #slots = 0;

    /** @param {WrittenModel} written */
    constructor(written) {
        this.dimensions = written.dimensions;
        this.unit = written.unit;
        this.isLevel = written.isLevel;
        this.isYDown = written.isYDown;
        const gravity = this.vec(written.gravity, 0);
        /** Against gravity, or zero if there is none. */
        this.up = length(gravity) > 0 ? normalize(scale(gravity, -1)) : gravity;
        this.poseStride = this.dimensions === 2 ? 4 : 8;
        for (const body of written.bodies) this.#addBody(body);
        for (const region of written.regions)
            this.shapes.push({ ...region, body: -1, local: this.#pose(region.pose, 0) });
        this.tracks = written.tracks.map(({ body, lines }) => {
            const inverse = body < 0 ? NO_POSE : invert(this.bodies[body].start);
            return { body, ends: this.vecs(lines).map((end) => toWorld(inverse, end)) };
        });
        this.points = written.points.map(({ name, position }) => ({ name, position: this.vec(position, 0) }));
        /** @type {Stick[]} */
        this.sticks = [];
        let first = 0;
        written.rigs.forEach(({ points, sticks }, rig) => {
            for (let i = 0; i < sticks.length; i += 2) {
                this.sticks.push({ a: first + sticks[i], b: first + sticks[i + 1], rig });
            }
            first += points;
        });
    }

    /** @type {(written: WrittenBody) => void} */
    #addBody({ name, type, pose, mass = 0, shapes, wheels, up, forward }) {
        const [body, start] = [this.bodies.length, this.#pose(pose, 0)];
        this.bodies.push({ name, type, mass, start, slot: type === "static" ? -1 : this.#slots++ });
        shapes.forEach((shape, i) => {
            const name = shapes.length > 1 ? `shapes[${i}]` : undefined;
            const isCharacter = type === "character" && i === 0;
            if (isCharacter) this.#characters.push(this.shapes.length);
            const local = isCharacter ? NO_POSE : compose(invert(start), this.#pose(shape.pose, 0));
            this.shapes.push({ ...shape, name, body, local, slot: isCharacter ? this.#slots++ : undefined });
        });
        wheels?.forEach((wheel, i) => {
            const [name, slot] = [`wheels[${i}]`, this.#slots++];
            const parts = wheelShapes(this.dimensions, wheel, this.vec(up, 0), this.vec(forward, 0));
            this.shapes.push(...parts.map((part) => /** @type {Shape} */ ({ ...part, name, body, slot })));
        });
    }

    /** The vector that starts at a number. @type {(numbers: ArrayLike<number>, at: number) => Vec} */
    vec(numbers, at) {
        return [numbers[at], numbers[at + 1], this.dimensions === 3 ? numbers[at + 2] : 0];
    }

    /** @type {(numbers: ArrayLike<number>) => Vec[]} */
    vecs(numbers) {
        const count = numbers.length / this.dimensions;
        return Array.from({ length: count }, (_, i) => this.vec(numbers, i * this.dimensions));
    }

    /** @type {(numbers: ArrayLike<number>, at: number) => Pose} */
    #pose(numbers, at) {
        const rotation =
            this.dimensions === 2
                ? quaternion(0, 0, Math.sin(numbers[at + 2] / 2), Math.cos(numbers[at + 2] / 2))
                : quaternion(numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6]);
        return { position: this.vec(numbers, at), rotation };
    }

    /** @type {(frame: Frame, body: number) => number | undefined} */
    #state(frame, body) {
        const slot = this.bodies[body]?.slot ?? -1;
        return slot < 0 ? undefined : frame.poses[(slot + 1) * this.poseStride - 1];
    }

    /** @type {(name: string) => number} */
    find(name) {
        return this.bodies.findIndex((body) => body.name === name);
    }

    /** Null while it is disabled. @type {(frame: Frame, body: number) => Pose | null} */
    bodyPose(frame, body) {
        const { slot, start } = this.bodies[body];
        if (slot < 0) return start;
        return this.#state(frame, body) === DISABLED ? null : this.#pose(frame.poses, slot * this.poseStride);
    }

    /** @type {(frame: Frame, shape: Shape) => Pose | null} */
    shapePose(frame, { body, local, slot }) {
        if (body < 0) return local;
        const pose = this.bodyPose(frame, body);
        return pose && compose(slot === undefined ? pose : this.#pose(frame.poses, slot * this.poseStride), local);
    }

    /** A character that has changed its shape has another here, which is the same object whenever it recurs. @type {(frame: Frame) => Shape[]} */
    shapesIn({ characters }) {
        const shapes = this.#characters.length ? this.shapes.slice() : this.shapes;
        const stride = 2 + 3 * this.dimensions;
        this.#characters.forEach((at, i) => {
            const [isBox, radius, ...numbers] = characters.subarray(i * stride, (i + 1) * stride);
            const key = [at, isBox, radius, numbers].join();
            const ends = numbers.slice(0, 2 * this.dimensions);
            const size = numbers.slice(2 * this.dimensions).map((side) => side + 2 * radius);
            shapes[at] = this.#forms.get(key) ?? { ...shapes[at], form: isBox ? "box" : "capsule", radius, ends, size };
            this.#forms.set(key, shapes[at]);
        });
        return shapes;
    }

    /** The two ends of each rod, rope and track. @type {(frame: Frame) => Vec[]} */
    lines(frame) {
        const tracks = this.tracks.flatMap(({ body, ends }) => {
            const pose = body < 0 ? NO_POSE : this.bodyPose(frame, body);
            return pose ? ends.map((end) => toWorld(pose, end)) : [];
        });
        return this.vecs(frame.ties).concat(tracks);
    }

    /** @type {(frame: Frame, body: number) => boolean} */
    isAsleep(frame, body) {
        return this.#state(frame, body) === ASLEEP;
    }

    /** @type {(frame: Frame) => {point: Vec, speed: number, bodies: number[]}[]} */
    impacts({ impacts }) {
        const stride = this.dimensions + 3;
        return Array.from({ length: impacts.length / stride }, (_, i) => {
            const [speed, ...bodies] = impacts.subarray(i * stride + this.dimensions, (i + 1) * stride);
            return { point: this.vec(impacts, i * stride), speed, bodies };
        });
    }

    /**
     * A frame part of the way between two. A body that moved further than `leap` is shown where it ended, since a
     * straight line would take it through what it bounced off.
     * @type {(from: Frame, to: Frame, share: number, leap: number) => Frame}
     */
    blend(from, to, share, leap) {
        if (share >= 1 || from === to) return to;
        const { dimensions, poseStride } = this;
        const a = from.poses;
        const poses = to.poses.slice();
        for (let at = 0; at < poses.length; at += poseStride) {
            const state = at + poseStride - 1;
            let moved = 0;
            let alike = 0;
            for (let i = at; i < at + dimensions; i++) moved += Math.abs(poses[i] - a[i]);
            if (moved > leap || a[state] === DISABLED) continue;
            // The turn goes the short way round.
            if (dimensions === 2)
                poses[at + 2] -= 2 * Math.PI * Math.round((poses[at + 2] - a[at + 2]) / (2 * Math.PI));
            else for (let i = at + 3; i < state; i++) alike += poses[i] * a[i];
            for (let i = at; i < state; i++) {
                poses[i] = a[i] + ((alike < 0 && i >= at + 3 ? -poses[i] : poses[i]) - a[i]) * share;
            }
        }
        const points = blendNumbers(from.points, to.points, share);
        return { ...to, poses, points, ties: blendNumbers(from.ties, to.ties, share) };
    }
}
