// A world that is made from a scene file, by the command line's own reader.
import { Refusal } from "./errors.js";
import { WorldState } from "./state.js";
import { putBytes } from "./world.js";

/** @import { Codec } from "./codecs.js" */
/** @import { Binding } from "./world.js" */

/** Part of a call. @type {(binding: Binding, source: unknown) => {scene: number, pointer: number}} */
function build(binding, source) {
    const { instance } = binding;
    const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
    const at = putBytes(binding, bytes, "source");
    const scene = instance.wasm.scene_create();
    const pointer = scene && instance.wasm.scene_build(scene, at, instance.length);
    instance.renew();
    if (pointer) return { scene, pointer };
    if (scene) instance.wasm.scene_destroy(scene);
    // The message is about the file, and keeps its spelling.
    const message = instance.takeFailure() || "out of memory";
    throw new Refusal(message, /out of memory/.test(message) ? "outOfMemory" : "badArgument");
}

export class BaseScene {
    bodies = new Map();
    #steps = 0;
    #controls;
    #scene;
    #state;

    /**
     * @param {Binding} binding
     * @param {Codec} controls
     * @param {unknown} source
     */
    constructor(binding, controls, source) {
        const { instance } = binding;
        const { wasm } = instance;
        const { scene, pointer } = instance.run(null, "new Scene", () => build(binding, source));
        const state = new WorldState(instance, pointer);
        this.#controls = controls;
        this.#scene = scene;
        this.#state = state;
        this.world = new binding.World(state);
        state.dependents.add({ release: () => wasm.scene_destroy(scene) });
        state.scene = {
            keep: () => ({ steps: this.#steps, exploded: wasm.scene_exploded(scene) }),
            restore: ({ steps, exploded }) => wasm.scene_seek(scene, (this.#steps = steps), exploded),
        };
        for (let i = 0, count = wasm.scene_body_count(scene); i < count; i++) {
            const body = state.find(binding.Body, wasm.scene_body_id(scene, i));
            this.bodies.set(instance.readString(wasm.scene_body_name(scene, i)), body);
        }
    }

    get steps() {
        return this.#steps;
    }

    step() {
        const state = this.#state;
        const { instance } = state;
        instance.enterToChange(state, "Scene.step");
        instance.run(state, "Scene.step", () => {
            this.#steps += instance.wasm.scene_step(this.#scene, state.pointer, this.#steps);
            instance.check(state);
        });
    }

    /** @type {(controls: unknown) => void} */
    steer(controls) {
        const state = this.#state;
        const { instance } = state;
        instance.run(state, "Scene.steer", () => {
            instance.wasm.scene_steer(this.#scene, instance.put(this.#controls, controls, state, "controls"));
        });
    }

    /** The view passes over what has been destroyed, which is no failure. @type {(call: string, view: () => number) => number} */
    #view(call, view) {
        const { instance } = this.#state;
        return instance.run(this.#state, call, () => {
            const at = view();
            instance.renew();
            const message = instance.takeFailure();
            if (!at) throw new Refusal(message, "overLimit");
            return at;
        });
    }

    viewModel() {
        const { instance, pointer } = this.#state;
        const at = this.#view("Scene.viewModel", () => instance.wasm.scene_model(this.#scene, pointer));
        const text = instance.readString(at);
        instance.wasm.release(at);
        return JSON.parse(text);
    }

    /** @type {(withContacts: boolean) => Float32Array} */
    viewFrame(withContacts) {
        const { instance, pointer } = this.#state;
        const at = this.#view("Scene.viewFrame", () => instance.wasm.scene_frame(this.#scene, pointer, withContacts));
        return new Float32Array(instance.bytes.buffer, at + 4, instance.view.getFloat32(at, true)).slice();
    }
}
