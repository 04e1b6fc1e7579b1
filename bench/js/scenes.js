// The benchmark's scenes, as data that each engine builds. 2D ignores every z.

/** @typedef {{x: number, y: number, z: number}} Vec */
/**
 * A size is a box's extents. A capsule lies along y, and a hull's or a surface's points have a number for each axis.
 * @typedef {{form: "box", size: Vec} | {form: "ball", radius: number} | {form: "capsule", radius: number, half: number}
 *     | {form: "hull", points: Float32Array} | {form: "surface", points: Float32Array, indices: Uint32Array}} Shape
 */
/** @typedef {{position: Vec, shape: Shape, isStatic?: boolean}} Body */
/** @typedef {{a: number, b: number, anchor: Vec}} Pivot The two bodies turn freely about a point of the world */
/** @typedef {{steps: number, sleeps: boolean, bodies: Body[], pivots?: Pivot[]}} Scene */

/** @type {(x: number, y?: number, z?: number) => Vec} */
const vec = (x, y = x, z = x) => ({ x, y, z });
/** @type {(position: Vec, size: Vec) => Body} */
const slab = (position, size) => ({ position, shape: { form: "box", size }, isStatic: true });
/** @type {(count: number) => number[]} */
const upTo = (count) => [...Array(count).keys()];
/** From -1 to 1, with no order that a pile would feel. @type {(i: number) => number} */
const noise = (i) => Math.sin(12.9898 * i * i);

/** @type {(dimensions: number, i: number) => Shape} */
function mixedShape(dimensions, i) {
    const size = 0.25 + 0.04 * noise(i);
    if (i % 4 === 0) return { form: "ball", radius: size };
    if (i % 4 === 1) return { form: "box", size: vec(2 * size) };
    if (i % 4 === 2) return { form: "capsule", radius: 0.6 * size, half: 0.6 * size };
    const count = dimensions === 2 ? 6 : 12;
    const corners = upTo(count).flatMap((k) => {
        const height = dimensions === 2 ? 0 : (2 * k + 1) / count - 1;
        const [angle, ring] = [dimensions === 2 ? (2 * Math.PI * k) / count : 2.4 * k, Math.sqrt(1 - height ** 2)];
        return [ring * Math.cos(angle), ring * Math.sin(angle), height].slice(0, dimensions);
    });
    return { form: "hull", points: Float32Array.from(corners, (part) => 1.2 * size * part) };
}

/** Layers of `side` bodies each way. @type {(dimensions: number, count: number, side: number, pitch: number, bottom: number) => Body[]} */
const rain = (dimensions, count, side, pitch, bottom) =>
    upTo(count).map((i) => {
        const [column, row] = [i % side, Math.floor(i / side) % side].map(
            (cell, axis) => pitch * (cell - (side - 1) / 2) + 0.05 * noise(i + axis + 7),
        );
        const layer = Math.floor(i / side ** (dimensions - 1));
        const position = vec(column, bottom + pitch * layer, dimensions === 2 ? 0 : row);
        return { position, shape: mixedShape(dimensions, i + Math.floor(i / side)) };
    });

/** @type {(dimensions: number, count: number, side: number) => Body[]} */
function filledBin(dimensions, count, side) {
    const half = 0.4 * side + 1;
    const walls = [-half, half].flatMap((at) => [
        slab(vec(at, 20, 0), vec(1, 40, 2 * half)),
        ...(dimensions === 3 ? [slab(vec(0, 20, at), vec(2 * half, 40, 1))] : []),
    ]);
    return [slab(vec(0, -0.5, 0), vec(2 * half, 1, 2 * half)), ...walls, ...rain(dimensions, count, side, 0.8, 0.5)];
}

/** @type {(rows: number) => Body[]} */
const pyramid = (rows) =>
    upTo(rows).flatMap((row) =>
        upTo(rows - row).map((i) => ({
            position: vec(i + (row - rows) / 2, row + 0.5, 0),
            shape: { form: "box", size: vec(1) },
        })),
    );

/** A sheet of balls, which hangs from every fifth of its top row. @type {(side: number) => Pick<Scene, "bodies" | "pivots">} */
function net(side) {
    const cells = upTo(side * side).map((i) => ({ i, x: Math.floor(i / side), y: -(i % side) }));
    return {
        bodies: cells.map(({ x, y }) => ({
            position: vec(x, y, 0),
            shape: { form: "ball", radius: 0.4 },
            isStatic: !y && x % 5 === 0,
        })),
        pivots: cells.flatMap(({ i, x, y }) => [
            ...(y ? [{ a: i - 1, b: i, anchor: vec(x, y + 0.5, 0) }] : []),
            ...(x ? [{ a: i - side, b: i, anchor: vec(x - 0.5, y, 0) }] : []),
        ]),
    };
}

/** Chains that start level, swing down from a post each, and drag on a floor. @type {(count: number, links: number) => Pick<Scene, "bodies" | "pivots">} */
function chains(count, links) {
    const cells = upTo(count * links).map((i) => ({ i, x: 0.5 * (i % links) + links * Math.floor(i / links) }));
    const floor = slab(vec((count * links) / 2, -0.4 * links, 0), vec(2 * count * links, 1, 20));
    /** @type {Body[]} */
    const bodies = cells.map(({ i, x }) => ({
        position: vec(x, 0, 0),
        shape: { form: "box", size: vec(0.4, 0.15, 0.15) },
        isStatic: i % links === 0,
    }));
    const pivots = cells
        .filter(({ i }) => i % links)
        .map(({ i, x }) => ({ a: i - 1, b: i, anchor: vec(x - 0.25, 0, 0) }));
    return { bodies: [...bodies, floor], pivots };
}

/** A line of 2,000 segments, or a mesh of 20,000 triangles. @type {(dimensions: number) => Body} */
function hills(dimensions) {
    const [side, pitch] = dimensions === 2 ? [2001, 0.25] : [101, 0.6];
    const points = upTo(side ** (dimensions - 1)).flatMap((i) => {
        const [x, z] = [i % side, Math.floor(i / side)].map((cell) => pitch * (cell - (side - 1) / 2));
        return dimensions === 2 ? [x, Math.sin(0.4 * x)] : [x, Math.sin(0.4 * x) * Math.cos(0.3 * z), z];
    });
    const corners = upTo(dimensions === 2 ? 0 : side * (side - 1)).filter((i) => (i + 1) % side);
    const indices = Uint32Array.from(corners.flatMap((i) => [i, i + side, i + 1, i + 1, i + side, i + side + 1]));
    return { position: vec(0), shape: { form: "surface", points: Float32Array.from(points), indices }, isStatic: true };
}

/** @type {Record<string, (dimensions: number) => Scene>} */
export const SCENES = {
    pile: (dimensions) => ({
        steps: 240,
        sleeps: true,
        bodies: filledBin(dimensions, 2000, dimensions === 2 ? 70 : 13),
    }),
    pyramid: () => ({ steps: 120, sleeps: false, bodies: [slab(vec(0, -0.5, 0), vec(200, 1, 200)), ...pyramid(50)] }),
    small: (dimensions) => ({
        steps: 1500,
        sleeps: false,
        bodies: filledBin(dimensions, 150, dimensions === 2 ? 15 : 6),
    }),
    net: () => ({ steps: 120, sleeps: false, ...net(41) }),
    chains: () => ({ steps: 300, sleeps: false, ...chains(50, 20) }),
    mesh: (dimensions) => ({
        steps: 240,
        sleeps: true,
        bodies: [hills(dimensions), ...rain(dimensions, 1000, dimensions === 2 ? 250 : 20, 1.2, 2)],
    }),
};
