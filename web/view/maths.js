// Vectors, quaternions and poses. A 2D world is the plane z = 0.

/** @typedef {[number, number, number]} Vec */
/** @typedef {[number, number, number, number]} Quat x, y, z, w */
/** @typedef {{position: Vec, rotation: Quat}} Pose */

/** @type {Pose} */
export const NO_POSE = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vec, times: number) => Vec} */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const mix = (a, b, share) => add(a, subtract(b, a), share);
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => length(subtract(a, b));
/** @type {(a: Vec) => Vec} */
export const normalize = (a) => (length(a) > 0 ? scale(a, 1 / length(a)) : [0, 1, 0]);
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(q: Quat, v: Vec) => Vec} */
export function rotate(q, v) {
    const axis = /** @type {Vec} */ ([q[0], q[1], q[2]]);
    return add(v, cross(axis, add(cross(axis, v), v, q[3])), 2);
}

/** @type {(a: Quat, b: Quat) => Quat} */
const multiply = ([x, y, z, w], b) => [
    w * b[0] + x * b[3] + y * b[2] - z * b[1],
    w * b[1] + y * b[3] + z * b[0] - x * b[2],
    w * b[2] + z * b[3] + x * b[1] - y * b[0],
    w * b[3] - x * b[0] - y * b[1] - z * b[2],
];

/** All zeros is no turn. @type {(x: number, y: number, z: number, w: number) => Quat} */
export function quaternion(x, y, z, w) {
    const size = Math.sqrt(x * x + y * y + z * z + w * w);
    return size > 0 ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
}

/** The least turn that takes the y axis to a direction. @type {(direction: Vec) => Quat} */
export function turnFromY(direction) {
    const [x, y, z] = normalize(direction);
    return y > -0.999999 ? quaternion(z, 0, -x, 1 + y) : [1, 0, 0, 0];
}

/** @type {(pose: Pose, point: Vec) => Vec} */
export const toWorld = (pose, point) => add(pose.position, rotate(pose.rotation, point));

/** @type {(outer: Pose, inner: Pose) => Pose} */
export const compose = (outer, inner) => ({
    position: toWorld(outer, inner.position),
    rotation: multiply(outer.rotation, inner.rotation),
});

/** @type {(pose: Pose) => Pose} */
export function invert({ position, rotation: [x, y, z, w] }) {
    const rotation = /** @type {Quat} */ ([-x, -y, -z, w]);
    return { position: scale(rotate(rotation, position), -1), rotation };
}
