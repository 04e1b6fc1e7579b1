// Writes the gallery's racks of planks, and swaps each plank that gives way for its pieces.

/** @import { Rules } from "./games.js" */
/** @import { Command } from "./live.js" */

const [PLANKS, SPAN, THICK, GAP] = [9, 2, 0.12, 0.5];
/** N·s that a plank takes before it gives way. */
const STRENGTH = 32;
/** Kilograms. */
const MASSES = [4, 8, 16];
/** Pieces are on a layer that balls pass through, so that only whole planks slow a ball. */
const PIECES = 1;

/** @type {(x: number, rack: number) => object[]} */
function rackAt(x, rack) {
    const heights = Array.from({ length: PLANKS }, (_, i) => 0.9 + (PLANKS - 1 - i) * GAP);
    const posts = [-1, 1].map((side) => ({
        type: "box",
        size: [0.14, heights[0] + 0.3],
        position: [x + side * (SPAN / 2 + 0.08), (heights[0] + 0.3) / 2],
    }));
    const planks = heights.flatMap((y, i) => [
        {
            name: `plank ${rack}.${i + 1}`,
            type: "kinematic",
            position: [x, y],
            shapes: [{ type: "box", size: [SPAN, THICK], max_impulse: STRENGTH }],
        },
        ...[-1, 1].map((side) => ({
            name: `piece ${rack}.${i + 1}.${side < 0 ? "left" : "right"}`,
            position: [x + (side * SPAN) / 4, y],
            disabled: true,
            shapes: [{ type: "box", size: [0.44 * SPAN, THICK], density: 5, layers: [PIECES] }],
        })),
    ]);
    const mass = MASSES[rack];
    const ball = {
        name: `ball of ${mass} kg`,
        position: [x, 18],
        mass,
        shapes: [{ type: "ball", radius: 0.11 * Math.cbrt(mass), ignore: [PIECES] }],
    };
    return [{ name: `rack ${rack}`, type: "static", shapes: posts }, ...planks, ball];
}

export function racks() {
    const ground = { name: "ground", type: "static", shapes: [{ type: "plane", normal: [0, 1] }] };
    return { format: 1, dimensions: 2, gravity: [0, -9.81], bodies: [ground, ...[-3.2, 0, 3.2].flatMap(rackAt)] };
}

/** @type {Rules} */
export function smashing(live) {
    const { model } = live;
    const balls = MASSES.map((mass) => model.find(`ball of ${mass} kg`));
    let throws = 0;
    /** @type {number | null} */
    let throwAt = null;

    /** The pieces follow their plank in the scene. They fold down in the middle. @type {(plank: number) => Command} */
    const snap = (plank) => (session) => {
        session.putAway(plank);
        [-1, 1].forEach((side, i) => {
            const spin = side * (4 + (((plank + i) * 1.7) % 4));
            const velocity = { x: 0.15 * spin, y: -1.5 };
            Object.assign(session.bodies[plank + 1 + i], { enabled: true, velocity, angularVelocity: spin });
        });
    };

    /** @type {(ball: number, x: number) => Command} */
    const hurl = (ball, x) => (session) => {
        session.place(ball, x, 8, 0);
        session.launch(ball, 0, -15, 0);
    };

    return {
        controls: [["Throw a ball down", "Press on the background", "Press on the background"]],
        commands() {
            const { world, session } = live.engine;
            const broken = world.events().flatMap(({ type, bodyA }) => (type === "giveWay" && bodyA ? [bodyA] : []));
            const thrown = throwAt === null ? [] : [hurl(balls[throws++ % balls.length], throwAt)];
            throwAt = null;
            return [...broken.map((body) => snap(session.bodies.indexOf(body))), ...thrown];
        },
        press(camera, x, y) {
            throwAt = camera.unproject(x, y)[0];
            return { isTrigger: true, move() {}, end() {} };
        },
    };
}
