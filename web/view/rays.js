// Where a ray enters a form at the origin: the t of the point `from + t × way`, or Infinity if it does not.
import { add, clamp, dot, scale, subtract } from "./maths.js";

/** @import { Vec } from "./maths.js" */

/** @type {(t: number) => number} */
const ahead = (t) => (t >= 0 ? t : Infinity);

/** It is zero from inside. @type {(from: Vec, way: Vec, size: Vec) => number} */
export function rayBox(from, way, size) {
    let [enter, leave] = [0, Infinity];
    for (let axis = 0; axis < 3; axis++) {
        const [a, b] = [(-size[axis] / 2 - from[axis]) / way[axis], (size[axis] / 2 - from[axis]) / way[axis]];
        [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
    }
    return enter < leave ? enter : Infinity;
}

/** @type {(from: Vec, way: Vec, normal: Vec) => number} */
export const rayPlane = (from, way, normal) =>
    dot(way, normal) < 0 ? ahead(-dot(from, normal) / dot(way, normal)) : Infinity;

/** The lesser root of |from + t way|² = radius², or NaN. @type {(from: Vec, way: Vec, radius: number) => number} */
function enterBall(from, way, radius) {
    const [a, b] = [dot(way, way), dot(from, way)];
    return (-b - Math.sqrt(b * b - a * (dot(from, from) - radius * radius))) / a;
}

/** A capsule is a ball at each end, and a cylinder, which is a ball when seen along its axis. @type {(from: Vec, way: Vec, a: Vec, b: Vec, radius: number) => number} */
export function rayCapsule(from, way, a, b, radius) {
    const [axis, start] = [subtract(b, a), subtract(from, a)];
    /** @type {(vector: Vec) => number} */
    const share = (vector) => dot(vector, axis) / dot(axis, axis);
    const side = enterBall(add(start, axis, -share(start)), add(way, axis, -share(way)), radius);
    const along = share(add(start, scale(way, side)));
    const ends = [a, b].map((end) => ahead(enterBall(subtract(from, end), way, radius)));
    return Math.min(...ends, along === clamp(along, 0, 1) ? ahead(side) : Infinity);
}

/**
 * Of the fronts of triangles, nine numbers each, by Möller and Trumbore's method (1997). It is written out, since
 * terrain has hundreds of thousands.
 * @type {(from: Vec, way: Vec, numbers: number[]) => number}
 */
export function rayTriangles([x, y, z], [dx, dy, dz], numbers) {
    let nearest = Infinity;
    for (let i = 0; i < numbers.length; i += 9) {
        const ux = numbers[i + 3] - numbers[i],
            uy = numbers[i + 4] - numbers[i + 1],
            uz = numbers[i + 5] - numbers[i + 2];
        const vx = numbers[i + 6] - numbers[i],
            vy = numbers[i + 7] - numbers[i + 1],
            vz = numbers[i + 8] - numbers[i + 2];
        const px = dy * vz - dz * vy,
            py = dz * vx - dx * vz,
            pz = dx * vy - dy * vx;
        const sx = x - numbers[i],
            sy = y - numbers[i + 1],
            sz = z - numbers[i + 2];
        const area = ux * px + uy * py + uz * pz,
            first = sx * px + sy * py + sz * pz;
        if (area <= 0 || first < 0 || first > area) continue;
        const qx = sy * uz - sz * uy,
            qy = sz * ux - sx * uz,
            qz = sx * uy - sy * ux;
        const second = dx * qx + dy * qy + dz * qz;
        if (second >= 0 && first + second <= area)
            nearest = Math.min(nearest, ahead((vx * qx + vy * qy + vz * qz) / area));
    }
    return nearest;
}
