// Writes the gallery's rally, a car on a banked track of triangles with a jump and crates in its way, and drives it.
import { clamp, dot, normalize, rotate, subtract } from "../view/maths.js";

/** @import { Pose } from "../view/maths.js" */
/** @import { Rules } from "./games.js" */

/** Metres from the middle to the track's centre line, along x and z. */
const [LONG, WIDE] = [19, 12];
/** The mesh is rings of this many vertices. Each ring is a multiple of the centre line, and has a height. */
const SPOKES = 44;
const RINGS = [
    [0, 2.6],
    [0.2, 2.3],
    [0.38, 1.3],
    [0.55, 0.3],
    [0.72, 0],
    [0.86, 0],
    [1, 0.1],
    [1.14, 0.4],
    [1.28, 0.9],
    [1.38, 1.7],
    [1.46, 2.8],
    [1.56, 2.6],
    [1.62, -1.5],
];
/** The rings between which the track lies. */
const [INNER, OUTER] = [4, 8];

/** Evenly spread from -1 to 1. @type {(index: number) => number} */
const scatter = (index) => ((index * index * 0.6180339887) % 1) * 2 - 1;

/** @type {(ring: number, spoke: number) => number[]} */
function vertex(ring, spoke) {
    const [share, height] = RINGS[ring];
    const angle = (2 * Math.PI * spoke) / SPOKES;
    const [x, z] = [LONG * share * Math.cos(angle), WIDE * share * Math.sin(angle)];
    const isTrack = ring >= INNER && ring <= OUTER;
    const roughness = (isTrack ? 0.09 : 0.3 * Math.min(share, 1)) * scatter(ring * SPOKES + spoke);
    const jump = isTrack && z > 0 ? 0.9 * Math.exp(-(((x + 2) / 3) ** 2)) : 0;
    return [x, height + roughness + jump, z].map((part) => Number(part.toFixed(3)));
}

/** @type {(name: string, first: number, last: number) => object} */
function band(name, first, last) {
    const vertices = Array.from({ length: (last - first + 1) * SPOKES }, (_, i) =>
        vertex(first + Math.floor(i / SPOKES), i % SPOKES),
    );
    const triangles = Array.from({ length: (last - first) * SPOKES }, (_, i) => {
        const next = i - (i % SPOKES) + ((i + 1) % SPOKES);
        return [
            [i, next, next + SPOKES],
            [i, next + SPOKES, i + SPOKES],
        ];
    }).flat();
    return { name, type: "static", shapes: [{ type: "mesh", vertices, triangles }] };
}

export function rallyTrack() {
    const crates = [4, 3, 2, 1].flatMap((count, row) =>
        Array.from({ length: count }, (_, i) => ({
            name: `crate.${row + 1}.${i + 1}`,
            position: [0, 0.65 + 0.91 * row, 1 - WIDE + 0.95 * (i - (count - 1) / 2)],
            mass: 12,
            shapes: [{ type: "box", size: [0.9, 0.9, 0.9] }],
        })),
    );
    const car = {
        name: "car",
        position: [-14, 1, 8],
        rotation: [0, -0.3, 0, 1],
        mass: 1100,
        shapes: [
            { type: "box", size: [3.8, 0.55, 1.6] },
            { type: "box", size: [1.8, 0.5, 1.4], position: [-0.35, 0.52, 0], density: 100 },
        ],
    };
    const land = [band("hill", 0, INNER), band("track", INNER, OUTER), band("bank", OUTER, RINGS.length - 1)];
    const bodies = [...land, car, ...crates];
    return { format: 1, dimensions: 3, gravity: [0, -9.81, 0], bodies, vehicles: [{ chassis: "car" }] };
}

/** Steers for a point further along the centre line. @type {(pose: Pose, speed: number) => {throttle: number, steering: number}} */
function followTrack({ position, rotation }, speed) {
    const [CRUISING_SPEED, RADIANS_AHEAD] = [10, 0.45];
    const angle = Math.atan2(position[2] / WIDE, position[0] / LONG) - RADIANS_AHEAD;
    const way = normalize(subtract([LONG * Math.cos(angle), position[1], WIDE * Math.sin(angle)], position));
    const steering = clamp(2.5 * dot(way, rotate(rotation, [0, 0, 1])), -1, 1);
    return { throttle: clamp(CRUISING_SPEED - speed, 0, 1), steering };
}

/** @type {Rules} */
export function driving(live, keys) {
    const STEPS_BETWEEN_RESCUES = 120;
    const car = live.model.find("car");
    const { start } = live.model.bodies[car];
    return {
        keys: ["left", "right", "down", "up"],
        controls: [
            ["Steer", "← and →, or A and D", "The ← and → buttons"],
            ["Drive; brake and reverse", "↑ and ↓, or W and S", "The ↑ and ↓ buttons"],
        ],
        commands() {
            const down = keys.take();
            const pose = live.model.bodyPose(live.frame, car) ?? start;
            const speed = live.engine.session.bodies[car].vehicle?.read().speed ?? 0;
            const throttle = Number(down.has("up")) - Number(down.has("down"));
            const steering = Number(down.has("right")) - Number(down.has("left"));
            const controls = keys.used ? { throttle, steering } : followTrack(pose, speed);
            const isStuck = Math.abs(speed) < 0.1 && (!keys.used || rotate(pose.rotation, [0, 1, 0])[1] < 0.5);
            const isLost = pose.position[1] < -5 || (isStuck && (live.index + 1) % STEPS_BETWEEN_RESCUES === 0);
            return [
                (session) => {
                    const body = session.bodies[car];
                    if (body.vehicle) body.vehicle.controls = controls;
                    if (!isLost) return;
                    session.place(car, ...start.position);
                    body.teleport(start);
                },
            ];
        },
    };
}
