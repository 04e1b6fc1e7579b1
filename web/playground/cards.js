// Writes the gallery's house of cards and tower of dice, at their true sizes, with a marble that ends the tower.
import { add, scale } from "../view/maths.js";

/** @import { Vec } from "../view/maths.js" */
/** @import { Rules } from "./games.js" */

/** Metres. */
const [LONG, WIDE, THICK, DIE] = [0.088, 0.063, 0.001, 0.016];
/** Radians from upright. */
const LEAN = 0.36;
const STOREYS = 5;
const DICE = 24;

/** @type {(name: string, x: number, y: number, angle: number) => object} */
const card = (name, x, y, angle) => ({
    name,
    position: [x, y, 0],
    rotation: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)].map((part) => Number(part.toFixed(7))),
    shapes: [{ type: "box", size: [THICK, LONG, WIDE], density: 700 }],
});

/** Pairs lean together, and cards lie across their tops, overlapping like tiles. */
function house() {
    const [sin, cos] = [Math.sin(LEAN), Math.cos(LEAN)];
    const [across, height] = [LONG * sin + THICK * cos, LONG * cos + THICK * sin];
    const pitch = 2 * across + 0.004;
    return Array.from({ length: STOREYS }, (_, storey) => {
        const [pairs, floor] = [STOREYS - storey, storey * (height + 2 * THICK)];
        return Array.from({ length: pairs }, (_, pair) => {
            const [x, place] = [(pair - (pairs - 1) / 2) * pitch, `${storey + 1}.${pair + 1}`];
            const roof = floor + height + THICK * (0.5 + (pair % 2));
            return [
                card(`left card ${place}`, x - across / 2, floor + height / 2, -LEAN),
                card(`right card ${place}`, x + across / 2, floor + height / 2, LEAN),
                ...(pair < pairs - 1 ? [card(`flat card ${place}`, x + pitch / 2, roof, Math.PI / 2)] : []),
            ];
        });
    }).flat(2);
}

/** Each die is turned a little from the one under it. @type {(x: number, z: number) => object[]} */
const tower = (x, z) =>
    Array.from({ length: DICE }, (_, i) => ({
        name: `die ${i + 1}`,
        position: [x, (i + 0.5) * DIE, z],
        rotation: [0, (((i * 0.618) % 1) - 0.5) * 0.9, 0, 1],
        shapes: [{ type: "box", size: [DIE, DIE, DIE], density: 1200, friction: 0.4 }],
    }));

export function cardsAndDice() {
    const table = { name: "table", type: "static", shapes: [{ type: "plane", normal: [0, 1, 0], friction: 0.8 }] };
    const marble = {
        name: "marble",
        position: [0.28 + 2.4, 0.015, 0.06 - 0.8],
        velocity: [-1.5, 0, 0.5],
        shapes: [{ type: "ball", radius: 0.015, density: 7800, rolling_resistance: 0.015 }],
    };
    const bodies = [table, ...house(), ...tower(0.28, 0.06), marble];
    return { format: 1, dimensions: 3, gravity: [0, -9.81, 0], bodies };
}

/** Where the pips of each number are, in quarters of a face. Opposite faces add up to seven. */
const PIPS = ["00", "++ --", "++ 00 --", "++ +- -+ --", "++ +- 00 -+ --", "++ +0 +- -+ -0 --"].map((face) =>
    face.split(" ").map((pip) => [...pip].map((sign) => "-0+".indexOf(sign) - 1)),
);

/** The triangles of a regular polygon that is stretched along two axes. @type {(middle: Vec, u: Vec, v: Vec, sides: number) => number[]} */
function spot(middle, u, v, sides) {
    /** @type {(i: number) => Vec} */
    const corner = (i) =>
        add(add(middle, u, Math.cos((2 * Math.PI * i) / sides)), v, Math.sin((2 * Math.PI * i) / sides));
    return Array.from({ length: sides - 2 }, (_, i) => [corner(0), corner(i + 1), corner(i + 2)]).flat(2);
}

/** A face's normal, and two axes in it that turn about that. @type {(axis: number, side: number) => Vec[]} */
const axesOf = (axis, side) =>
    [0, 1, 2].map((i) => /** @type {Vec} */ ([0, 0, 0].with((axis + i) % 3, i === 2 ? 1 : side)));

/** Prints diamonds on the cards and pips on the dice, which the engine knows nothing of. @type {Rules} */
export function printFaces({ model }) {
    const INK = 0.0001;
    const diamonds = [-1, 1].flatMap((side) => {
        const [normal, u, v] = axesOf(0, side);
        return spot(scale(normal, THICK / 2 + INK), scale(u, 0.24 * LONG), scale(v, 0.24 * WIDE), 4);
    });
    const pips = PIPS.flatMap((face, i) => {
        const [normal, u, v] = i < 3 ? axesOf(i, 1) : axesOf(5 - i, -1);
        return face.flatMap(([along, across]) => {
            const middle = add(add(scale(normal, DIE / 2 + INK), u, (along * DIE) / 4), v, (across * DIE) / 4);
            return spot(middle, scale(u, DIE / 10), scale(v, DIE / 10), 8);
        });
    });
    for (const shape of model.shapes.filter(({ form }) => form === "box")) {
        const solid = model.bodies[shape.body].name.startsWith("die") ? pips : diamonds;
        model.shapes.push({ ...shape, role: "print", form: "mesh", solid, faint: [], sensing: [] });
    }
    return { commands: () => [] };
}
