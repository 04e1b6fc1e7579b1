// Makes the shapes that a vehicle's wheel is drawn with: a tyre, and a bar across it that shows it turning.
import { NO_POSE, add, cross, scale, turnFromY } from "./maths.js";

/** @import { Vec } from "./maths.js" */
/** @import { Shape } from "./model.js" */

const TYRE_SIDES = 24;

/** The triangles of a prism about `axle`, whose outline runs counter-clockwise about it. @type {(outline: Vec[], axle: Vec) => number[]} */
function prism(outline, axle) {
    return outline.flatMap((corner, i) => {
        const next = outline[(i + 1) % outline.length];
        const [a, b, c, d] = [add(corner, axle, -1), add(next, axle, -1), add(next, axle), add(corner, axle)];
        return [a, b, c, a, c, d, axle, d, c, scale(axle, -1), b, a].flat();
    });
}

/**
 * In the hub's frame, which has the chassis's axes until the wheel steers or rolls.
 * @type {(dimensions: number, wheel: {radius: number, width: number}, up: Vec, forward: Vec) => Partial<Shape>[]}
 */
export function wheelShapes(dimensions, { radius, width }, up, forward) {
    if (dimensions === 2) {
        const local = { ...NO_POSE, rotation: turnFromY(up) };
        return [
            { role: "tyre", form: "ball", radius, local },
            { role: "spoke", form: "box", size: [1.3 * radius, 0.25 * radius], local },
        ];
    }
    /** @type {(along: number, above: number) => Vec} */
    const onWheel = (along, above) => add(scale(forward, along * radius), up, above * radius);
    const angles = Array.from({ length: TYRE_SIDES }, (_, i) => (2 * Math.PI * i) / TYRE_SIDES);
    const rim = angles.map((angle) => onWheel(Math.cos(angle), Math.sin(angle)));
    const bar = [onWheel(0.65, -0.13), onWheel(0.65, 0.13), onWheel(-0.65, 0.13), onWheel(-0.65, -0.13)];
    const axle = scale(cross(forward, up), width / 2);
    /** @type {Partial<Shape>} */
    const mesh = { form: "mesh", faint: [], sensing: [], local: NO_POSE };
    return [
        { ...mesh, role: "tyre", solid: prism(rim, axle) },
        { ...mesh, role: "spoke", solid: prism(bar, scale(axle, 1.1)) },
    ];
}
