// A running world that can be wound back. It keeps a snapshot every few steps, and what the visitor did at each step:
// the engine is deterministic, so those give every moment between exactly.

/** @import { Engine } from "./engine.js" */
/** @import { Moment, Session } from "./session.js" */

/** @typedef {(session: Session) => void} Command It must do the same each time that it is run */

const HZ = 60;
const STEPS_BETWEEN_SNAPSHOTS = 10;
/** The past is let go when it is over either. */
const MAX_STEPS_KEPT = 30 * HZ;
const MAX_BYTES_KEPT = 192 << 20;
const LEAST_SLIDER_STEPS = 10 * HZ;
/** A preview ends at either. The numbers in its frames are a measure of its work that is the same on every machine. */
const [PREVIEW_STEPS, PREVIEW_NUMBERS] = [10 * HZ, 200_000];
const STEPS_BETWEEN_PREVIEWS = 4;

export class Live {
    index = 0;
    first = 0;
    /** Asked before each new step. @type {() => Command[]} */
    commands = () => [];
    /** The mean of the latest steps. */
    milliseconds = 0;
    /** For each moment from `first` on, with the commands that led to it. @type {{kinetic: number, potential: number, commands: Command[]}[]} */
    #history = [];
    /** @type {{index: number, moment: Moment, bytes: number}[]} */
    #snapshots = [];
    #withContacts = false;
    #timed = { steps: 0, milliseconds: 0 };

    /** @param {Engine} engine */
    constructor(engine) {
        this.engine = engine;
        this.model = engine.model;
        this.previous = this.frame = engine.frame(false);
        this.#remember([]);
    }

    get last() {
        return this.first + this.#history.length - 1;
    }

    get end() {
        return Math.max(this.last, this.first + LEAST_SLIDER_STEPS);
    }

    /** @type {(index: number) => number} */
    timeAt(index) {
        return index / HZ;
    }

    /** @type {(index: number) => {kinetic: number, potential: number}} */
    energyAt(index) {
        return this.#history[index - this.first];
    }

    /** @type {(wanted: boolean) => void} */
    findContacts(wanted) {
        this.#withContacts = wanted;
        this.frame = this.engine.frame(wanted);
    }

    /** @type {() => [string, string][]} */
    figures() {
        return [
            ["Step", this.index ? `${this.milliseconds.toFixed(2)} ms` : "–"],
            ["Bodies", this.model.bodies.length.toLocaleString("en")],
            ["Awake", this.frame.awake.toLocaleString("en")],
        ];
    }

    /** Runs ahead, for as long as that is quick, and comes back. Call it at the start. */
    preview() {
        const frames = [this.frame];
        let numbers = 0;
        try {
            while (this.index < PREVIEW_STEPS && numbers < PREVIEW_NUMBERS && this.#snapshots.length) {
                this.#step([]);
                if (this.index % STEPS_BETWEEN_PREVIEWS) continue;
                const frame = this.engine.frame(false);
                frames.push(frame);
                const sizes = [frame.poses, frame.points, ...frame.particles].map(({ length }) => length);
                numbers += STEPS_BETWEEN_PREVIEWS * sizes.reduce((a, b) => a + b);
            }
        } catch {
            // The step fails again when it is played, and is reported then.
        }
        if (this.#snapshots.length) this.#restore(this.#snapshots[0]);
        return frames;
    }

    branch() {
        this.#history.length = this.index + 1 - this.first;
        while ((this.#snapshots.at(-1)?.index ?? 0) > this.index) this.#forget(-1);
    }

    /** In the past, it does again what was done then. */
    advance() {
        const isNew = this.index === this.last;
        const commands = isNew ? this.commands() : this.#history[this.index + 1 - this.first].commands;
        const start = performance.now();
        this.#step(commands);
        this.#time(performance.now() - start);
        this.previous = this.frame;
        this.frame = this.engine.frame(this.#withContacts);
        if (isNew) this.#remember(commands);
        return true;
    }

    /** @type {(index: number) => void} */
    seek(index) {
        if (index === this.index) return;
        // The step into `index` is taken again if it can be, for the sake of its impacts.
        const from = this.#snapshots.findLast((snapshot) => snapshot.index < index) ?? this.#snapshots[0];
        if (!from) return;
        this.#restore(from);
        const repeat = () => this.#step(this.#history[this.index + 1 - this.first].commands);
        while (this.index < index - 1) repeat();
        this.previous = this.engine.frame(false);
        if (this.index < index) repeat();
        this.frame = this.engine.frame(this.#withContacts);
    }

    /** @type {(snapshot: {index: number, moment: Moment}) => void} */
    #restore({ index, moment }) {
        this.engine.session.restore(moment);
        this.index = index;
    }

    /** @type {(commands: Command[]) => void} */
    #step(commands) {
        for (const command of commands) command(this.engine.session);
        this.engine.scene.step();
        this.index++;
    }

    /** A browser's clock is coarse, so only a mean of many steps is worth showing. @type {(milliseconds: number) => void} */
    #time(milliseconds) {
        const timed = this.#timed;
        timed.milliseconds += milliseconds;
        const isDue = ++timed.steps === HZ / 2;
        if (isDue || this.index < HZ / 2) this.milliseconds = timed.milliseconds / timed.steps;
        if (isDue) this.#timed = { steps: 0, milliseconds: 0 };
    }

    /** @type {(commands: Command[]) => void} */
    #remember(commands) {
        const { session } = this.engine;
        this.#history.push({ kinetic: this.frame.kinetic, potential: this.frame.potential, commands });
        const moment = this.index % STEPS_BETWEEN_SNAPSHOTS === 0 ? session.keep() : null;
        if (moment) this.#snapshots.push({ index: this.index, moment, bytes: moment.snapshot.size });
        const isOver = () =>
            this.index - this.#snapshots[1].index >= MAX_STEPS_KEPT ||
            this.#snapshots.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_BYTES_KEPT;
        while (this.#snapshots.length > 1 && isOver()) this.#forget(0);
        // With no memory for any snapshot, there is no past.
        const first = this.#snapshots[0]?.index ?? this.index;
        this.#history.splice(0, first - this.first);
        this.first = first;
    }

    /** @type {(at: number) => void} */
    #forget(at) {
        this.#snapshots.splice(at, 1)[0].moment.snapshot.free();
    }
}
