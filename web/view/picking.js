// Finds the shape that is drawn under a pixel. It goes by the model and a frame alone, so it works in a replay.
import { add, clamp, distance, dot, invert, normalize, rotate, subtract, toWorld } from "./maths.js";
import { rayBox, rayCapsule, rayPlane, rayTriangles } from "./rays.js";

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Frame, Model, Shape } from "./model.js" */

/** @type {(point: Vec, a: Vec, b: Vec) => number} */
function gapToSegment(point, a, b) {
    const way = subtract(b, a);
    return distance(point, add(a, way, clamp(dot(subtract(point, a), way) / dot(way, way) || 0, 0, 1)));
}

/** Of counter-clockwise triangles or clockwise ones, six numbers each. @type {(point: Vec, numbers: number[]) => boolean} */
function isInTriangles([x, y], numbers) {
    /** @type {(a: number, b: number) => number} */
    const side = (a, b) =>
        Math.sign(
            (numbers[b] - numbers[a]) * (y - numbers[a + 1]) - (numbers[b + 1] - numbers[a + 1]) * (x - numbers[a]),
        );
    for (let i = 0; i < numbers.length; i += 6) {
        if (Math.abs(side(i, i + 2) + side(i + 2, i + 4) + side(i + 4, i)) >= 2) return true;
    }
    return false;
}

/** From a point in a 2D shape's frame to the shape; zero or less inside it. @type {(model: Model, shape: Shape, point: Vec) => number} */
function gapTo(model, shape, point) {
    const { form, radius, size, ends, lines } = shape;
    if (form === "ball") return Math.hypot(...point) - radius;
    if (form === "capsule") return gapToSegment(point, model.vec(ends, 0), model.vec(ends, 2)) - radius;
    if (form === "box") return Math.hypot(...size.map((side, i) => Math.max(Math.abs(point[i]) - side / 2, 0)));
    if (form === "plane") return dot(point, normalize(model.vec(shape.normal, 0)));
    if ([shape.solid, shape.faint, shape.sensing].some((numbers) => isInTriangles(point, numbers))) return 0;
    let gap = Infinity;
    for (let i = 0; i < lines.length; i += 4)
        gap = Math.min(gap, gapToSegment(point, model.vec(lines, i), model.vec(lines, i + 2)));
    return gap;
}

/** How far along a ray in a 3D shape's frame the shape is. @type {(model: Model, shape: Shape, from: Vec, way: Vec) => number} */
function depthOf(model, shape, from, way) {
    const { form } = shape;
    if (form === "box") return rayBox(from, way, model.vec(shape.size, 0)) || Infinity;
    if (form === "plane") return rayPlane(from, way, model.vec(shape.normal, 0));
    if (form === "mesh")
        return Math.min(...[shape.solid, shape.faint, shape.sensing].map((part) => rayTriangles(from, way, part)));
    const [a, b] = model.vecs(form === "ball" ? [0, 0, 0, 0, 0, 0] : shape.ends);
    return rayCapsule(from, way, a, b, shape.radius);
}

/** The first along the ray, or in 2D the last drawn of those within `reach` pixels. @type {(model: Model, frame: Frame, shapes: Shape[], camera: Camera, x: number, y: number, reach: number) => Shape | null} */
function topShape(model, frame, shapes, camera, x, y, reach) {
    const under = camera.unproject(x, y);
    let [found, least] = [/** @type {Shape | null} */ (null), camera.isFlat ? reach / camera.scale : Number.MAX_VALUE];
    for (const shape of shapes) {
        const pose = model.shapePose(frame, shape);
        if (!pose) continue;
        const inverse = invert(pose);
        const away = camera.isFlat
            ? Math.max(gapTo(model, shape, toWorld(inverse, under)), 0)
            : depthOf(
                  model,
                  shape,
                  toWorld(inverse, camera.eye),
                  rotate(inverse.rotation, subtract(under, camera.eye)),
              );
        if (away <= least) [found, least] = [shape, away];
    }
    return found;
}

/**
 * What can be seen through, such as water or the `ghosts` of walls, counts only where nothing solid is behind it. Where
 * nothing is under the pixel, a shape within `reach` pixels is taken, since a wall may be only a line.
 * @type {(model: Model, frame: Frame, camera: Camera, x: number, y: number, reach: number, ghosts?: Set<Shape>) => Shape | null}
 */
export function shapeAt(model, frame, camera, x, y, reach, ghosts) {
    /** @type {(shape: Shape) => boolean} */
    const isClear = (shape) => ["sensor", "fluid", "field"].includes(shape.role) || !!ghosts?.has(shape);
    const shapes = model.shapesIn(frame);
    const [solid, clear] = [shapes.filter((shape) => !isClear(shape)), shapes.filter(isClear)];
    /** @type {(among: Shape[], reach: number, dx?: number, dy?: number) => Shape | null} */
    const top = (among, reach, dx = 0, dy = 0) => topShape(model, frame, among, camera, x + dx, y + dy, reach);
    const exact = top(solid, 2) ?? top(clear, 0);
    if (exact || camera.isFlat) return exact ?? top(solid, reach);
    const step = reach / 2;
    return top(solid, 0, step, 0) ?? top(solid, 0, -step, 0) ?? top(solid, 0, 0, step) ?? top(solid, 0, 0, -step);
}
