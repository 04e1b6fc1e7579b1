// Copies bodies' poses out of the module in bulk, into arrays that are kept from frame to frame.

/** @import { Handle } from "./handles.js" */
/** @import { WorldState } from "./state.js" */
/** @import { Binding } from "./world.js" */

export class Poses {
    /** @type {(Handle | null)[]} */
    bodies = [];
    /** @type {unknown[]} */
    userData = [];
    /** JavaScript's own, so that it stays valid when the module's memory grows. */
    poses = new Float32Array();
    #binding;
    #state;
    #list;

    /**
     * @param {Binding} binding
     * @param {WorldState} state
     * @param {(world: number, placements: number, capacity: number) => number} list the function that finds the bodies
     */
    constructor(binding, state, list) {
        this.stride = binding.placement.stride;
        this.#binding = binding;
        this.#state = state;
        this.#list = list;
    }

    /** Part of a call. @type {(blend: number) => Poses} */
    refill(blend) {
        const { instance, placement, Body } = this.#binding;
        const { bodies, userData, stride } = this;
        const state = this.#state;
        let at, count;
        for (;;) {
            const capacity = this.poses.length / stride;
            at = instance.reserve(capacity * placement.size);
            count = this.#list(state.pointer, at, capacity);
            instance.check(state);
            if (count <= capacity) break;
            this.poses = new Float32Array(2 * count * stride);
        }
        const { poses } = this;
        const { view } = instance;
        const table = state.table(Body);
        for (let i = 0; i < count; i++, at += placement.size) {
            const body = (bodies[i] = table.read(view, at + placement.body));
            userData[i] = state.userData.get(view.getInt32(at + placement.userData, true));
            const pose = at + placement.pose;
            if (blend !== 1) instance.wasm.body_blended_pose(state.pointer, body?.id, blend, pose);
            for (let k = 0; k < stride; k++) poses[i * stride + k] = view.getFloat32(pose + 4 * k, true);
        }
        if (bodies.length !== count) bodies.length = userData.length = count;
        instance.check(state);
        return this;
    }
}
