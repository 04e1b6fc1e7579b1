// The parts of a world that are not one C function each: its life, its copies, and its poses in bulk.
import { explain, mismatch, within } from "./errors.js";
import { InWorld, stateOf } from "./handles.js";
import { Poses } from "./poses.js";
import { addressOf, own, weigh } from "./resources.js";
import { WorldState } from "./state.js";

/** @import { Codec, Codecs } from "./codecs.js" */
/** @import { Kind } from "./handles.js" */
/** @import { Instance } from "./instance.js" */
/** @import { UserData } from "./user_data.js" */

/**
 * What is generated for one entry point.
 * @typedef {object} Binding
 * @property {Instance} instance
 * @property {Codecs} codecs
 * @property {new (state: WorldState) => BaseWorld} World
 * @property {Kind} Body
 * @property {new () => object} Snapshot
 * @property {Codec} worldDef
 * @property {{size: number, body: number, userData: number, pose: number, stride: number}} placement its offsets, and a pose's floats
 */

/** What each snapshot keeps in JavaScript. @type {WeakMap<object, {userData: UserData, scene: unknown}>} */
const kept = new WeakMap();

/** @type {(instance: Instance, pointer: number) => WorldState} */
function adopt(instance, pointer) {
    instance.check(null);
    return new WorldState(instance, pointer);
}

/** Part of a call. @type {(binding: Binding, bytes: unknown, name: string) => number} */
export function putBytes({ instance, codecs }, bytes, name) {
    const array = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
    if (!(array instanceof Uint8Array)) throw within(mismatch("a Uint8Array or an ArrayBuffer", bytes), name);
    return instance.putArray(codecs.uint8, array, null, name);
}

/** @type {(binding: Binding, bytes: unknown) => BaseWorld} */
export function loadWorld(binding, bytes) {
    const { instance } = binding;
    return instance.run(null, "World.load", () => {
        const at = putBytes(binding, bytes, "bytes");
        return new binding.World(adopt(instance, instance.wasm.world_load(at, instance.length, 0)));
    });
}

export class BaseWorld extends InWorld {
    #binding;
    #moved;
    #all;

    /**
     * @param {Binding} binding
     * @param {unknown} def its options, or the state of a world that has been made in another way
     */
    constructor(binding, def = {}) {
        const { instance, worldDef } = binding;
        const create = () => adopt(instance, instance.wasm.world_create(instance.put(worldDef, def, null, "def")));
        const state = def instanceof WorldState ? def : instance.run(null, "new World", create);
        super(state);
        state.world = this;
        this.#binding = binding;
        this.#moved = new Poses(binding, state, instance.wasm.world_moved_bodies);
        this.#all = new Poses(binding, state, instance.wasm.world_bodies);
    }

    free() {
        const state = stateOf(this);
        const { instance, pointer } = state;
        if (!pointer) return;
        instance.enterToChange(state, "World.free");
        state.pointer = 0;
        instance.wasm.world_destroy(pointer);
        instance.listeners.delete(pointer);
        for (const dependent of state.dependents) dependent.release();
    }

    /** @type {(blend?: number) => Poses} */
    movedPoses(blend = 1) {
        return this.#refill(this.#moved, blend, "World.movedPoses");
    }

    /** @type {(blend?: number) => Poses} */
    poses(blend = 1) {
        return this.#refill(this.#all, blend, "World.poses");
    }

    /** @type {(poses: Poses, blend: number, call: string) => Poses} */
    #refill(poses, blend, call) {
        const { instance } = this.#binding;
        const mark = instance.enter(stateOf(this), call);
        try {
            if (typeof blend !== "number") throw within(mismatch("a number", blend), "blend");
            return poses.refill(blend);
        } catch (error) {
            throw explain(error, call);
        } finally {
            instance.leave(mark);
        }
    }

    clone() {
        const state = stateOf(this);
        const { instance } = state;
        return instance.run(state, "World.clone", () => {
            const copy = adopt(instance, instance.wasm.world_clone(state.pointer, 0));
            copy.userData = state.userData.copy();
            return new this.#binding.World(copy);
        });
    }

    save() {
        const state = stateOf(this);
        const { instance } = state;
        return instance.run(state, "World.save", () => {
            const size = instance.wasm.world_save(state.pointer, 0, 0) >>> 0;
            instance.check(state);
            const at = instance.reserve(size);
            instance.wasm.world_save(state.pointer, at, size);
            instance.check(state);
            return instance.bytes.slice(at, at + size);
        });
    }

    /** @type {(snapshot: any) => number} */
    #addressOf(snapshot) {
        try {
            if (!(snapshot instanceof this.#binding.Snapshot))
                throw mismatch("a Snapshot of this entry point", snapshot);
            return addressOf(snapshot);
        } catch (error) {
            throw within(error, "snapshot");
        }
    }

    #createSnapshot() {
        const state = stateOf(this);
        const { instance } = state;
        const address = instance.wasm.snapshot_create(state.pointer);
        instance.check(state);
        const snapshot = new this.#binding.Snapshot();
        const allocation = own(snapshot, instance, address, instance.wasm.snapshot_destroy, 0);
        allocation.listedIn = state.dependents.add(allocation);
        return snapshot;
    }

    /** @type {(into?: object) => object} */
    snapshot(into) {
        const state = stateOf(this);
        const { instance } = state;
        return instance.run(state, "World.snapshot", () => {
            const snapshot = into ?? this.#createSnapshot();
            const address = this.#addressOf(snapshot);
            instance.wasm.world_snapshot(state.pointer, address);
            instance.check(state);
            weigh(snapshot, instance.wasm.snapshot_size(address));
            kept.set(snapshot, { userData: state.userData.copy(), scene: state.scene?.keep() });
            return snapshot;
        });
    }

    /** @type {(snapshot: object) => void} */
    restore(snapshot) {
        const state = stateOf(this);
        const { instance } = state;
        instance.enterToChange(state, "World.restore");
        instance.run(state, "World.restore", () => {
            instance.wasm.world_restore(state.pointer, this.#addressOf(snapshot));
            instance.check(state);
            const { userData, scene } = kept.get(snapshot) ?? state;
            state.userData = userData.copy();
            if (scene) state.scene?.restore(scene);
        });
    }
}
