// Boxes along the world's axes.
import { add, distance, mix } from "./maths.js";

/** @import { Vec } from "./maths.js" */

/** @typedef {[Vec, Vec]} Bounds The least corner and the greatest. One around nothing is inside out */
/** @typedef {{center: Vec, radius: number}} Ball */

/** @type {(a: Vec, b: Vec) => Vec} */
export const lesser = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.min(a[2], b[2])];
/** @type {(a: Vec, b: Vec) => Vec} */
export const greater = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.max(a[2], b[2])];

/** @type {(a: Bounds, b: Bounds) => Bounds} */
export const unite = (a, b) => [lesser(a[0], b[0]), greater(a[1], b[1])];
/** @type {(a: Bounds, b: Bounds) => Bounds} */
export const overlap = (a, b) => [greater(a[0], b[0]), lesser(a[1], b[1])];
/** @type {(bounds: Bounds, margin: number) => Bounds} */
export const grow = ([low, high], margin) => [add(low, [1, 1, 1], -margin), add(high, [1, 1, 1], margin)];
/** @type {(bounds: Bounds) => boolean} */
export const isEmpty = ([low, high]) => low[0] > high[0];
/** @type {(bounds: Bounds) => number} */
export const diagonal = (bounds) => (isEmpty(bounds) ? 0 : distance(...bounds));
/** @type {(bounds: Bounds) => Vec} */
export const middleOf = (bounds) => (isEmpty(bounds) ? [0, 0, 0] : mix(...bounds, 0.5));
/** @type {(bounds: Bounds) => Vec[]} */
export const cornersOf = (bounds) =>
    Array.from({ length: 8 }, (_, i) => [bounds[i & 1][0], bounds[(i >> 1) & 1][1], bounds[i >> 2][2]]);

/** @type {(center: Vec) => Ball} */
export const dotAt = (center) => ({ center, radius: 0 });

/** @type {(balls: Ball[]) => Bounds} */
export function enclose(balls) {
    /** @type {Bounds} */
    const [low, high] = [
        [Infinity, Infinity, Infinity],
        [-Infinity, -Infinity, -Infinity],
    ];
    for (const { center, radius } of balls) {
        for (let axis = 0; axis < 3; axis++) {
            low[axis] = Math.min(low[axis], center[axis] - radius);
            high[axis] = Math.max(high[axis], center[axis] + radius);
        }
    }
    return [low, high];
}
