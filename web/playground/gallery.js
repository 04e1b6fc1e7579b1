// The scenes on offer, with how each is shown and played.
import { cardsAndDice, printFaces } from "./cards.js";
import { fetchOwn } from "./engine.js";
import { billiards, pinball, platformer, shooting } from "./games.js";
import { gearTrain } from "./gears.js";
import { drum2d, pile3d } from "./piles.js";
import { racks, smashing } from "./planks.js";
import { driving, rallyTrack } from "./rally.js";

/** @import { Look } from "../view/look.js" */
/** @import { Rules } from "./games.js" */

/**
 * @typedef {object} Exhibit
 * @property {string} id
 * @property {string} title
 * @property {number} dimensions
 * @property {string | (() => object | Promise<object>)} scene a file in scenes/, or what writes one
 * @property {string} blurb
 * @property {Look} look
 * @property {Rules} [rules]
 * @property {number} [leash] metres that a grab of the heaviest body may stretch, where that calls for a slow hand
 * @property {boolean} [isBusy] it starts with impacts hidden, since they would cover it
 */

/** @type {(name: string) => Promise<{ragdolls: object[]}>} */
const fetchScene = async (name) => (await fetchOwn(`scenes/${name}`)).json();

/** @type {[RegExp, string][]} */
const BALL_COLORS = ["#ffc933", "#2f6df6", "#f0433a", "#8b50d9", "#ff8a2b", "#22b573", "#a8323e", "#15171d"].map(
    (color, i) => [new RegExp(`^ball (${i + 1}|${i + 9})$`), color],
);

/** @type {Exhibit[]} */
export const GALLERY = [
    {
        id: "cradle",
        title: "Newton's cradle",
        dimensions: 3,
        scene: "cradle-3d.json",
        blurb: "Impacts are resolved one by one, at their true times, so momentum passes down the row. Pull a ball back and let go.",
        look: {
            view: { center: [0, 1.25, 0], size: [5.4, 3.5], yaw: 0.35, pitch: 0.22 },
            paint: [
                [/^ball/, "#dfe7f7"],
                [/frame/, "#ff7a59"],
            ],
            polished: true,
        },
    },
    {
        id: "cards",
        title: "Cards and dice",
        dimensions: 3,
        scene: cardsAndDice,
        blurb: "Forty cards, 1\u00a0mm thick, and two dozen dice stand by friction alone, with no setting touched. The marble is for the dice; pull out a card yourself.",
        look: {
            view: { center: [0.07, 0.19, 0], size: [0.66, 0.52], yaw: -0.45, pitch: 0.22 },
            paint: [
                [/table/, "#14795c"],
                [/card|die/, "#fbf8ee"],
                [/marble/, "#4fb3ff"],
            ],
            polished: true,
        },
        rules: printFaces,
        isBusy: true,
    },
    {
        id: "planks",
        title: "Through the planks",
        dimensions: 2,
        scene: racks,
        blurb: "Each plank takes 32\u00a0N·s and gives way, and the ball goes on with the rest. These weigh 4, 8 and 16\u00a0kg. Press to throw one down.",
        look: {
            view: { center: [0, 3.1, 0], size: [9.6, 7.2] },
            paint: [
                [/^plank/, "#ffc145"],
                [/^piece/, "#ff7a59"],
                [/^ball/, "#dfe7f7"],
            ],
            trails: /^ball/,
            polished: true,
        },
        rules: smashing,
        isBusy: true,
    },
    {
        id: "rally",
        title: "Rally",
        dimensions: 3,
        scene: rallyTrack,
        blurb: "A car with its default springs, tyres and engine, on a mesh of triangles. It drives itself until you press an arrow.",
        look: {
            view: { center: [-9, 0.5, 6], size: [27, 18], yaw: 0.2, pitch: 0.62 },
            follow: "car",
            paint: [
                [/car/, "#ff5a45"],
                [/crate/, "#ffc145"],
                [/track/, "#6b6a80"],
                [/hill|bank/, "#1b6b55"],
            ],
        },
        rules: driving,
        isBusy: true,
    },
    {
        id: "gears",
        title: "Gears",
        dimensions: 2,
        scene: gearTrain,
        blurb: "One motor turns a planetary set, a crank and a rack. Joints keep the teeth in step, and they never touch. Hold a wheel by its rim, and all of it stalls.",
        look: { view: { center: [4.55, 0, 0], size: [16.4, 7.2], mayTurn: true } },
    },
    {
        id: "billiards",
        title: "Billiard break",
        dimensions: 2,
        scene: "pool-2d.json",
        blurb: "Balls slide, then roll. The dashed line is the engine's own forecast: pull back from the cue ball to aim, and let go to shoot.",
        look: {
            view: { center: [0, 0, 0], size: [3, 1.72], mayTurn: true },
            paint: [
                [/cue/, "#fbf8ee"],
                [/wood/, "#5a3726"],
                [/cloth/, "#14795c"],
                [/cushions/, "#0e5f48"],
                [/pockets/, "#07090f"],
                ...BALL_COLORS,
            ],
            polished: true,
        },
        rules: billiards,
    },
    {
        id: "bullets",
        title: "Bullets and plates",
        dimensions: 2,
        scene: "bullets-2d.json",
        blurb: "At 400 m/s a bullet crosses the room in one step. The walls have no thickness, the plates 4\u00a0mm, and nothing has a bullet flag. Press to fire.",
        look: {
            view: { center: [0, 1.6, 0], size: [6.4, 3.6] },
            paint: [
                [/^bullet/, "#ffd682"],
                [/room|deflectors/, "#9fb0d6"],
            ],
            trails: /^bullet/,
        },
        rules: shooting,
    },
    {
        id: "pinball",
        title: "Pinball",
        dimensions: 2,
        scene: "pinball-2d.json",
        blurb: "Motor-driven flippers, kicking bumpers and three balls, inside walls of no thickness. It plays itself until you press ← or →.",
        look: {
            view: { center: [0.25, 5.2, 0], size: [7.2, 11.6] },
            paint: [
                [/^ball/, "#dfe7f7"],
                [/flipper/, "#ff7a59"],
                [/bumpers/, "#ff6fa5"],
                [/slings|plunger/, "#3ddbb4"],
                [/walls/, "#7f93c4"],
                [/playfield/, "#141c33"],
                [/spinner/, "#ffc145"],
            ],
            trails: /^ball/,
            polished: true,
        },
        rules: pinball,
    },
    {
        id: "wrecking",
        title: "Wrecking ball",
        dimensions: 3,
        scene: "wrecking-3d.json",
        blurb: "Two tonnes on a chain of sixteen links. Joints in a tree are solved exactly, so the chain does not stretch. Grab the ball and swing it.",
        look: {
            view: { center: [-0.5, 4.2, 0], size: [17, 11.5], yaw: -0.35, pitch: 0.22 },
            paint: [
                [/^ball/, "#aab6d1"],
                [/^link/, "#c9d3e8"],
                [/crane/, "#ffc145"],
            ],
        },
        leash: 0.2,
        isBusy: true,
    },
    {
        id: "ragdolls",
        title: "Ragdolls",
        dimensions: 3,
        scene: async () => {
            const scene = await fetchScene("stairs-3d.json");
            return { ...scene, ragdolls: scene.ragdolls.slice(0, 24) };
        },
        blurb: "Two dozen ragdolls take the stairs, with joint limits and self-collision. Pick one up by a foot.",
        look: { view: { center: [-0.5, 1.4, 0], size: [19, 12], yaw: 0.75, pitch: 0.38 } },
        isBusy: true,
    },
    {
        id: "cloth",
        title: "Cloth",
        dimensions: 3,
        scene: "cloth-3d.json",
        blurb: "Points and sticks that drape, carry bodies and tear. Pull at any of them; the curtain rips.",
        look: { view: { center: [0, 1.3, 0], size: [8, 4.4], yaw: 0.2, pitch: 0.35 } },
    },
    {
        id: "platformer",
        title: "Platformer",
        dimensions: 2,
        scene: "course-2d.json",
        blurb: "Slopes, one-way ledges, crates, a plank bridge and floating logs, with no seam to snag on. Run with ← and →, and jump with ↑ or Space.",
        look: { view: { center: [9, 5, 0], size: [14, 15] }, follow: "hero", paint: [[/level/, "#34436b"]] },
        rules: platformer,
    },
    {
        id: "pile",
        title: "Big pile",
        dimensions: 3,
        scene: pile3d,
        blurb: "2,000 bodies on one thread of WebAssembly. The step time is measured as it runs, and falls as they go to sleep.",
        look: { view: { center: [0, 2.6, 0], size: [19, 14], pitch: 0.42 } },
        isBusy: true,
    },
    {
        id: "drum",
        title: "Drum",
        dimensions: 2,
        scene: drum2d,
        blurb: "3,000 bodies that never get to sleep.",
        look: { view: { center: [0, 0, 0], size: [21.5, 21.5] } },
        isBusy: true,
    },
    {
        id: "machines",
        title: "Machines",
        dimensions: 2,
        scene: "joints-2d.json",
        blurb: "A car on springs, a crank and piston, and ragdolls that stand, hang and trip.",
        look: { view: { center: [0, 1.6, 0], size: [8.8, 4.4] } },
    },
    {
        id: "pond",
        title: "Wind and water",
        dimensions: 2,
        scene: "pond-2d.json",
        blurb: "Cork, wood and ice float as deep as their densities say, under a fountain of particles in a crosswind.",
        look: { view: { center: [0, 0.9, 0], size: [13.4, 8.2] } },
    },
];
