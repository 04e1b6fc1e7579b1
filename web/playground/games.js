// The little that the gallery's games add to their scene files. Each decides from the present frame alone, so that it
// can be wound back, and plays itself until the visitor takes over.
import { add, distance, dot, length, normalize, scale, subtract } from "../view/maths.js";

/** @import { Camera } from "../view/camera.js" */
/** @import { Drag } from "../view/gestures.js" */
/** @import { Control } from "../view/help.js" */
/** @import { AimLine } from "../view/marks.js" */
/** @import { Vec } from "../view/maths.js" */
/** @import { Key, Keys } from "./keys.js" */
/** @import { Command, Live } from "./live.js" */

/**
 * @typedef {object} Game
 * @property {() => Command[]} commands before each step
 * @property {Key[]} [keys]
 * @property {Key} [space] the one of them that the space bar also works
 * @property {Control[]} [controls] for the help
 * @property {(camera: Camera, x: number, y: number, reach: number) => Drag | null} [press] where there is no body to drag
 * @property {boolean} [pressesFirst] or even where there is
 * @property {() => AimLine | null} [aimLine]
 */
/** @typedef {(live: Live, keys: Keys) => Game} Rules */

/** @type {(live: Live, names: RegExp) => number[]} */
const named = ({ model }, names) => [...model.bodies.keys()].filter((body) => names.test(model.bodies[body].name));

/** Of those that are in play. @type {(live: Live, bodies: number[]) => {body: number, at: Vec}[]} */
const placesOf = ({ model, frame }, bodies) =>
    bodies.flatMap((body) => {
        const pose = model.bodyPose(frame, body);
        return pose ? [{ body, at: pose.position }] : [];
    });

/** @type {Rules} */
export function billiards(live) {
    const [RADIUS, POCKET_RADIUS, TOP_SPEED, AIMING_STEPS, TURN_STEPS] = [0.0286, 0.062, 10, 80, 480];
    const { model } = live;
    const [cue, balls] = [model.find("cue"), named(live, /^ball/)];
    const pockets = model.shapes
        .filter(({ body }) => body === model.find("pockets"))
        .map(({ local }) => local.position);
    const spot = model.bodies[cue].start.position;
    const cueAt = () => placesOf(live, [cue])[0].at;
    let playsItself = true;
    /** @type {Vec | null} */
    let pulledTo = null;
    /** @type {Vec | null} */
    let shot = null;

    /** The break, and after it the straightest pot. @type {() => Vec | null} */
    function ownShot() {
        if (!playsItself || live.index % TURN_STEPS > AIMING_STEPS) return null;
        const choices = placesOf(live, balls).flatMap(({ at }) =>
            pockets.map((pocket) => {
                const onward = normalize(subtract(pocket, at));
                const way = normalize(subtract(add(at, onward, -2 * RADIUS), cueAt()));
                return { way, ease: dot(way, onward) - 0.1 * distance(at, pocket) };
            }),
        );
        if (!choices.length) return null;
        if (live.index < TURN_STEPS)
            return scale(normalize(subtract(model.bodies[balls[0]].start.position, spot)), TOP_SPEED);
        return scale(choices.reduce((a, b) => (b.ease > a.ease ? b : a)).way, 2.2);
    }

    /** @type {() => Vec | null} */
    function pulledShot() {
        const pull = pulledTo && subtract(cueAt(), pulledTo);
        return pull && length(pull) > RADIUS ? scale(normalize(pull), Math.min(14 * length(pull), TOP_SPEED)) : null;
    }

    return {
        pressesFirst: true,
        controls: [["Shoot", "Pull back from the cue ball, and let go", "Pull back from the cue ball, and let go"]],
        commands() {
            /** @type {Command[]} */
            const commands = placesOf(live, [cue, ...balls])
                .filter(({ at }) => pockets.some((pocket) => distance(at, pocket) < POCKET_RADIUS))
                .map(
                    ({ body }) =>
                        (session) =>
                            body === cue ? session.place(cue, ...spot) : session.putAway(body),
                );
            // The file has the break under way; here it waits, so that the aim line shows.
            if (live.index === 0) commands.push((session) => session.launch(cue, 0, 0, 0));
            const velocity = shot ?? (live.index % TURN_STEPS === AIMING_STEPS ? ownShot() : null);
            shot = null;
            return velocity ? [...commands, (session) => session.launch(cue, ...velocity)] : commands;
        },
        press(camera, x, y, reach) {
            if (distance(camera.unproject(x, y), cueAt()) > RADIUS + (2 * reach) / camera.scale) return null;
            playsItself = false;
            return {
                move: (toX, toY) => void (pulledTo = camera.unproject(toX, toY)),
                end: (cancelled) => void ([shot, pulledTo] = [cancelled ? null : pulledShot(), null]),
            };
        },
        aimLine() {
            const velocity = pulledShot() ?? ownShot();
            return velocity && { points: live.engine.aim(cue, velocity), radius: RADIUS };
        },
    };
}

/** @type {Rules} */
export function shooting(live) {
    const [SPEED, OWN_PAUSE, HELD_PAUSE] = [400, 30, 6];
    const bullets = named(live, /^bullet/);
    const muzzle = add(live.model.bodies[live.model.find("gun")].start.position, [0.2, 0, 0]);
    let [playsItself, fired] = [true, 0];
    /** @type {{target: Vec, since: number, isHeld: boolean} | null} */
    let trigger = null;

    /** @type {(round: number, target: Vec) => Command} */
    const fire = (round, target) => (session) => {
        session.place(bullets[round % bullets.length], ...muzzle);
        session.launch(bullets[round % bullets.length], ...scale(normalize(subtract(target, muzzle)), SPEED));
    };

    return {
        controls: [["Fire", "Press on the background", "Press on the background"]],
        commands() {
            const round = live.index / OWN_PAUSE;
            if (playsItself && round > 0 && Number.isInteger(round)) {
                return [fire(round, add(muzzle, [1, 0.42 * Math.sin(2.4 * round), 0]))];
            }
            const commands =
                trigger && (live.index - trigger.since) % HELD_PAUSE === 0 ? [fire(fired++, trigger.target)] : [];
            if (!trigger?.isHeld) trigger = null;
            return commands;
        },
        press(camera, x, y) {
            const held = { target: camera.unproject(x, y), since: live.index, isHeld: true };
            [playsItself, trigger] = [false, held];
            return {
                isTrigger: true,
                move: (toX, toY) => void (held.target = camera.unproject(toX, toY)),
                end: () => void (held.isHeld = false),
            };
        },
    };
}

/** @type {Rules} */
export function pinball(live, keys) {
    const balls = named(live, /^ball/);
    return {
        keys: ["left", "right"],
        controls: [["Work the flippers", "← and →, or A and D", "The ← and → buttons"]],
        commands() {
            const down = keys.take();
            return /** @type {Key[]} */ (["left", "right"]).map((key) => {
                const flipper = live.model.find(`${key} flipper`);
                const inward = key === "left" ? 1 : -1;
                const sweetSpot = add(live.model.bodies[flipper].start.position, [0.65 * inward, -0.05, 0]);
                const isUp = keys.used
                    ? down.has(key)
                    : placesOf(live, balls).some(({ at }) => distance(at, sweetSpot) < 0.45);
                return (session) => session.turn(flipper, inward * (isUp ? 20 : -10));
            });
        },
    };
}

/** @type {Rules} */
export function platformer(_live, keys) {
    return {
        keys: ["left", "right", "down", "up"],
        space: "up",
        controls: [
            ["Run", "← and →, or A and D", "The ← and → buttons"],
            ["Jump", "Space, ↑ or W", "The ↑ button"],
            ["Drop through a ledge", "↓ or S", "The ↓ button"],
        ],
        commands() {
            const down = keys.take();
            const run = Number(down.has("right")) - Number(down.has("left"));
            return keys.used ? [(session) => session.steer(run, 0, 0, 0, down.has("up"), down.has("down"))] : [];
        },
    };
}
