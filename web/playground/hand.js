// Drags a body, or a point of a rope or cloth, after the pointer.
import { clamp, invert, mix, scale, subtract, toWorld } from "../view/maths.js";

/** @import { Camera } from "../view/camera.js" */
/** @import { Drag } from "../view/gestures.js" */
/** @import { Vec } from "../view/maths.js" */
/** @import { Command, Live } from "./live.js" */

/** @typedef {{grab: () => Command, at: Vec, easing: number, mass: number}} Catch */

/** The share of the way to the pointer that a rig's point goes in a step. A pin has no spring to smooth a jerk. */
const POINT_EASING = 0.3;
/** How far a grab's spring may stretch: a body then follows at up to 2,000 pixels a second. */
const LEASH_PIXELS = 128;
/** Metres. However close the view is, the spring lifts five times a body's weight. */
const LEAST_LEASH = 0.05;

export class Hand {
    /** @type {{grab: (() => Command) | null, at: Vec, target: Vec, easing: number, leash: number} | null} */
    #hold = null;

    /**
     * @param {Live} live
     * @param {number} [heaviestLeash] metres, for the heaviest body. A lighter one is pulled with up to the same force
     */
    constructor(live, heaviestLeash = Infinity) {
        const heaviest = live.model.bodies.reduce((most, { mass }) => Math.max(most, mass), 0);
        /** The most that mass times stretch may be, since a grab's spring is as stiff as its body is heavy. */
        this.strength = heaviest ? heaviestLeash * live.model.unit * heaviest : Infinity;
        this.live = live;
    }

    /** An empty hand lets go at every step, since the world may have been wound back into a drag. @type {() => Command[]} */
    commands() {
        const hold = this.#hold;
        if (!hold) return [(session) => session.release()];
        const grabs = hold.grab ? [hold.grab()] : [];
        const at = mix(hold.at, hold.target, hold.easing);
        [hold.grab, hold.at] = [null, at];
        return [...grabs, (session) => session.drag(...at, hold.leash)];
    }

    /** @type {(camera: Camera, x: number, y: number, reach: number) => Drag | null} */
    press(camera, x, y, reach) {
        const found = this.#findBody(camera, x, y, reach) ?? this.#findPoint(camera, x, y, 2 * reach);
        if (!found) return null;
        const pixels = camera.project(found.at)[2];
        const leash = clamp(LEASH_PIXELS / pixels, LEAST_LEASH * this.live.model.unit, this.strength / found.mass);
        const hold = { ...found, target: found.at, leash };
        const depth = found.at;
        this.#hold = hold;
        return {
            move: (toX, toY) => void (hold.target = camera.unproject(toX, toY, depth)),
            end: () => void (this.#hold = null),
        };
    }

    /** @type {(camera: Camera, x: number, y: number, reach: number) => Catch | null} */
    #findBody(camera, x, y, reach) {
        const { live } = this;
        const under = camera.unproject(x, y);
        const origin = camera.isFlat ? under : camera.eye;
        const hit = live.engine.pick(origin, scale(subtract(under, origin), 8), reach / camera.scale);
        const pose = hit && live.model.bodyPose(live.frame, hit.body);
        if (!hit || !pose) return null;
        const local = toWorld(invert(pose), hit.point);
        /** @type {() => Command} */
        const grab = () => {
            const anchor = toWorld(live.model.bodyPose(live.frame, hit.body) ?? pose, local);
            return (session) => session.grabBody(hit.body, ...anchor);
        };
        return { grab, at: hit.point, easing: 1, mass: live.model.bodies[hit.body].mass };
    }

    /** @type {(camera: Camera, x: number, y: number, reach: number) => Catch | null} */
    #findPoint(camera, x, y, reach) {
        const points = this.live.model.vecs(this.live.frame.points);
        let [nearest, least] = [-1, reach];
        points.forEach((point, index) => {
            const [pointX, pointY, size] = camera.project(point);
            const away = Math.hypot(pointX - x, pointY - y);
            if (size > 0 && away < least) [nearest, least] = [index, away];
        });
        if (nearest < 0) return null;
        return {
            grab: () => (session) => session.grabPoint(nearest),
            at: points[nearest],
            easing: POINT_EASING,
            mass: 0,
        };
    }
}
