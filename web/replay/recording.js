// A run that `carom run --replay` wrote into the page, as a source of frames for the player.
import { clamp } from "../view/maths.js";
import { Model, readFrame, readSections } from "../view/model.js";

/** @import { WrittenModel } from "../view/model.js" */

/**
 * @typedef {object} WrittenRecording
 * @property {string} title
 * @property {number} hz
 * @property {number} steps
 * @property {number} stride steps between frames, except that the last frame is the last step
 * @property {WrittenModel} model
 * @property {string} frames little-endian floats, in base 64
 */

/** Numbers of poses that are looked through for the first view. */
const PREVIEW_NUMBERS = 400_000;

/** @type {(base64: string) => Float32Array} */
function decodeFloats(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Float32Array(bytes.buffer);
}

export class Recording {
    index = 0;
    first = 0;
    isRecorded = true;

    /** @param {WrittenRecording} written */
    constructor({ hz, steps, stride, model, frames }) {
        this.hz = hz;
        this.steps = steps;
        this.stride = stride;
        this.model = new Model(model);
        this.frames = readSections(decodeFloats(frames)).map(readFrame);
        this.last = this.end = this.frames.length - 1;
    }

    get frame() {
        return this.frames[this.index];
    }

    get previous() {
        return this.frames[Math.max(this.index - 1, 0)];
    }

    preview() {
        const count = clamp(Math.floor(PREVIEW_NUMBERS / this.frame.poses.length), 8, 256);
        return this.frames.filter((_, i) => i % Math.ceil(this.frames.length / count) === 0 || i === this.last);
    }

    advance() {
        if (this.index === this.last) return false;
        this.index++;
        return true;
    }

    /** @type {(index: number) => void} */
    seek(index) {
        this.index = index;
    }

    /** @type {(index: number) => number} */
    #stepAt(index) {
        return Math.min(index * this.stride, this.steps);
    }

    /** @type {(index: number) => number} */
    timeAt(index) {
        return this.#stepAt(index) / this.hz;
    }

    /** @type {(index: number) => {kinetic: number, potential: number}} */
    energyAt(index) {
        return this.frames[index];
    }

    /** @type {() => [string, string][]} */
    figures() {
        return [
            ["Step", this.#stepAt(this.index).toLocaleString("en")],
            ["Bodies", this.model.bodies.length.toLocaleString("en")],
            ["Awake", this.frame.awake.toLocaleString("en")],
        ];
    }
}
