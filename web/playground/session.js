// What a visitor and the games can do to a scene's world, and its snapshots. A body is its place in the scene, and 2D
// ignores every z.
import { add, length, subtract } from "../view/maths.js";

/** @import { Body, Joint, Rig, Scene, Snapshot } from "../../js/dist/3d-scenes.js" */
/** @import { Vec } from "../view/maths.js" */

/** @typedef {{grab?: Joint, rig?: Rig, point?: number}} Hold */
/** @typedef {{snapshot: Snapshot, hold: Hold}} Moment */

/** From one step to the next. Without this friction, a body whirls about the point that it is held by. */
const SPIN_KEPT_IN_HAND = 0.8;
const ZERO = { x: 0, y: 0, z: 0 };

/** @type {(vector: {x: number, y: number, z?: number}) => Vec} */
export const toVec = ({ x, y, z = 0 }) => [x, y, z];
/** Either dimension takes this. @type {(vector: Vec) => {x: number, y: number, z: number}} */
export const fromVec = ([x, y, z]) => ({ x, y, z });

/** An angular velocity is a number in 2D. @type {(body: Body, times: number) => void} */
function scaleSpin(body, times) {
    const spin = /** @type {any} */ (body.angularVelocity);
    body.angularVelocity =
        typeof spin === "number" ? times * spin : /** @type {any} */ (add([0, 0, 0], toVec(spin), times));
}

export class Session {
    /** @type {Hold} */
    #hold = {};

    /**
     * @param {Scene} scene
     * @param {number} dimensions
     */
    constructor(scene, dimensions) {
        this.scene = scene;
        this.world = scene.world;
        this.bodies = [...scene.bodies.values()];
        this.dimensions = dimensions;
    }

    /** Null when memory runs out. @type {() => Moment | null} */
    keep() {
        try {
            return { snapshot: this.world.snapshot(), hold: this.#hold };
        } catch (error) {
            if (/** @type {{status?: string}} */ (error).status === "outOfMemory") return null;
            throw error;
        }
    }

    /** @type {(moment: Moment) => void} */
    restore({ snapshot, hold }) {
        this.world.restore(snapshot);
        this.#hold = hold;
    }

    release() {
        const { grab, rig, point = 0 } = this.#hold;
        if (grab?.exists) grab.destroy();
        rig?.release(point);
        this.#hold = {};
    }

    /** @type {(body: number, ...anchor: Vec) => void} */
    grabBody(body, ...anchor) {
        this.release();
        this.#hold = {
            grab: this.world.createJoint({ type: "grab", bodyB: this.bodies[body], anchor: fromVec(anchor) }),
        };
    }

    /** Points are numbered through all the rigs. @type {(point: number) => void} */
    grabPoint(point) {
        this.release();
        for (const rig of this.world.rigs()) {
            const count = rig.points().length / this.dimensions;
            if (point >= 0 && point < count) this.#hold = { rig, point };
            point -= count;
        }
    }

    /**
     * Call it once a step. A grab is a spring, so a leash on its stretch bounds its force and the speed of a throw.
     * @type {(...targetAndLeash: [...Vec, number]) => void}
     */
    drag(x, y, z, leash) {
        const { grab, rig, point = 0 } = this.#hold;
        rig?.pin(point, { x, y, z });
        if (!grab?.exists) return;
        const { anchorB, bodyB } = grab.read();
        const stretch = subtract([x, y, z], toVec(anchorB));
        grab.setTarget(fromVec(add(toVec(anchorB), stretch, leash / Math.max(length(stretch), leash))));
        if (bodyB) scaleSpin(bodyB, SPIN_KEPT_IN_HAND);
    }

    /** @type {(...controls: [...Vec, number, boolean, boolean]) => void} */
    steer(x, y, z, climb, jump, drop) {
        this.scene.steer({ run: { x, y, z }, climb, jump, drop });
    }

    /** Sets the motor of each hinge that the body has. @type {(body: number, speed: number) => void} */
    turn(body, speed) {
        for (const joint of this.bodies[body].joints()) {
            if (joint.read().type === "hinge") joint.setMotorSpeed("turn", speed);
        }
    }

    /** @type {(body: number, ...velocity: Vec) => void} */
    launch(body, ...velocity) {
        this.bodies[body].velocity = fromVec(velocity);
    }

    /** @type {(body: number) => void} */
    putAway(body) {
        this.bodies[body].enabled = false;
    }

    /** Brings a body into play, at rest. @type {(index: number, ...position: Vec) => void} */
    place(index, ...position) {
        const body = this.bodies[index];
        body.teleport({ position: fromVec(position) });
        body.enabled = true;
        body.velocity = ZERO;
        scaleSpin(body, 0);
        if (body.effects.floor.footing === "rolling") body.roll = ZERO;
    }
}
