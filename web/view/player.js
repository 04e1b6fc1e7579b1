// Plays a source of frames, live or recorded: keeps its clock, works its controls, and draws only when something changed.
import { listenForGestures } from "./gestures.js";
import { showHelp } from "./help.js";
import { claimKey } from "./keyboard.js";
import { clamp } from "./maths.js";
import {
    PANEL,
    PAUSE_ICON,
    PLAY_ICON,
    element,
    freshContext,
    messageOf,
    setText,
    showFigures,
    showNotice,
} from "./panel.js";
import { drawEnergy, formatEnergy } from "./plot.js";
import { Stage } from "./stage.js";

/** @import { Camera } from "./camera.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Control } from "./help.js" */
/** @import { Look } from "./look.js" */
/** @import { AimLine, Marks } from "./marks.js" */
/** @import { Frame, Model } from "./model.js" */
/** @import { Solids } from "./solids.js" */
/** @import { Painter } from "./stage.js" */

/**
 * Numbered frames, of which those from `first` to `last` can be gone back to.
 * @typedef {object} Source
 * @property {Model} model
 * @property {Frame} frame the one at `index`
 * @property {Frame} previous the one that led to it
 * @property {number} index
 * @property {number} first
 * @property {number} last
 * @property {number} end of the time slider
 * @property {boolean} [isRecorded] it ends at `last`
 * @property {() => Frame[]} preview some frames of the run, from its start, for the camera to make room for
 * @property {() => void} [branch] forgets the frames after `index`
 * @property {() => boolean} advance false if there is no next frame
 * @property {(index: number) => void} seek
 * @property {(index: number) => number} timeAt
 * @property {(index: number) => {kinetic: number, potential: number}} energyAt
 * @property {() => [string, string][]} figures
 * @property {(wanted: boolean) => void} [findContacts] if it can
 */
/**
 * @typedef {object} Show
 * @property {Source} source
 * @property {string} title
 * @property {string} blurb
 * @property {Look} look
 * @property {() => void} restart
 * @property {(solids: Solids) => Painter} [paintSolids] for a 3D world
 * @property {boolean} [namesBodies] the one under the pointer is labelled
 * @property {(camera: Camera, x: number, y: number, reach: number) => Drag | null} [press]
 * @property {() => AimLine | null} [aimLine]
 * @property {Control[]} [controls] its own, for the help
 * @property {boolean} [takesSpace] for a game, so that only P pauses
 */

/** Milliseconds of stepping in one animation frame. A scene that needs more runs slow, and the page stays alive. */
const STEPPING_BUDGET = 14;
/** @type {Record<string, string | undefined>} */
const ACTION_OF_KEY = {
    r: "restart",
    b: "rewind",
    v: "recenter",
    ",": "back",
    " ": "play",
    p: "play",
    ".": "step",
    "?": "ask",
    h: "ask",
};

export class Player {
    /** 1 while playing, -1 while rewinding, and 0 while paused. */
    direction = 0;
    /** @type {(Show & {stage: Stage, camera: Camera, marks: Marks}) | undefined} */
    show;
    /** How far the picture is from the previous frame to the present one. */
    #share = 1;
    #isDue = false;
    #lastTick = 0;
    /** @type {number | null} */
    #wanted = null;

    /** @param {HTMLElement} root */
    constructor(root) {
        // eslint-disable-next-line no-restricted-properties -- the markup is a constant
        root.innerHTML = PANEL;
        this.canvas = element("marks", HTMLCanvasElement);
        this.slider = element("slider", HTMLInputElement);
        this.speed = element("speed", HTMLSelectElement);
        this.contacts = element("contacts", HTMLInputElement);
        this.impacts = element("impacts", HTMLInputElement);
        this.#listen();
        listenForGestures(this.canvas, {
            camera: () => this.show?.camera,
            press: (x, y, reach) => this.show?.press?.(this.show.camera, x, y, reach) ?? null,
            hold: (isHolding) => {
                if (this.show) this.show.stage.isHeld = isHolding;
                if (isHolding) this.intervene();
            },
            point: (...where) => {
                this.show?.stage.label?.point(...where);
                if (this.show?.stage.label) this.redraw();
            },
            changed: () => this.redraw(),
        });
        new ResizeObserver(() => this.redraw()).observe(this.canvas);
    }

    #listen() {
        /** @type {Record<string, () => void>} */
        const actions = {
            restart: () => this.show?.restart(),
            rewind: () => this.run(this.direction < 0 ? 0 : -1),
            back: () => this.seek((this.#wanted ?? this.show?.source.index ?? 0) - 1),
            play: () => (this.#isOver() ? this.show?.restart() : this.run(this.direction ? 0 : 1)),
            step: () => this.step(1),
            ask: () => this.show && showHelp(this.show),
            recenter: () => {
                this.show?.stage.resetCamera();
                this.redraw();
            },
            dismiss: () => showNotice(""),
        };
        for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).onclick = action;
        addEventListener("keydown", (event) => {
            const action = ACTION_OF_KEY[event.key.toLowerCase()];
            // Only stepping goes on while its key is held.
            if (action && claimKey(event) && (!event.repeat || action === "step" || action === "back"))
                actions[action]();
        });
        const help = element("help", HTMLDialogElement);
        help.addEventListener("click", ({ target }) => target === help && help.close());
        this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
        this.impacts.onchange = () => this.redraw();
        this.contacts.onchange = () => {
            this.show?.source.findContacts?.(this.contacts.checked);
            this.redraw();
        };
    }

    /** Replaces what is playing. If it throws, that plays on. @type {(show: Show) => void} */
    open(show) {
        const { source } = show;
        const { model } = source;
        const stage = new Stage(this.canvas, show);
        this.show?.stage.painter.dispose();
        this.show = { ...show, stage, camera: stage.camera, marks: stage.marks };
        [this.#share, this.#wanted] = [1, null];
        element("stage", HTMLElement).dataset.dimensions = String(model.dimensions);
        this.contacts.disabled = !source.findContacts;
        source.findContacts?.(this.contacts.checked);
        setText("title", show.title);
        setText("blurb", show.blurb);
        showNotice("");
        stage.aim(source.frame, Infinity);
        this.run(matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 1);
    }

    /** @type {(direction: number) => void} */
    run(direction) {
        if (direction !== this.direction) this.#lastTick = performance.now();
        this.direction = direction;
        if (direction <= 0) this.#share = 1;
        const play = element("play", HTMLButtonElement);
        play.ariaLabel = direction ? "Pause" : "Play";
        play.title = `${play.ariaLabel} (${this.show?.takesSpace ? "P" : "space"})`;
        play.querySelector("path")?.setAttribute("d", direction ? PAUSE_ICON : PLAY_ICON);
        element("rewind", HTMLButtonElement).ariaPressed = String(direction < 0);
        this.redraw();
    }

    /** The visitor acts on the world. It plays on from the frame that is shown, into a new future. */
    intervene() {
        this.#settle();
        this.show?.source.branch?.();
        this.run(1);
    }

    /** Pauses, and goes on by some frames. @type {(count: number) => void} */
    step(count) {
        this.#settle();
        for (let i = 0; i < count && this.#advance(); i++);
        this.run(0);
    }

    /** Pauses, and goes to a frame. Of the many that a slider asks for, only the latest is worked out. @type {(index: number) => void} */
    seek(index) {
        this.#wanted = index;
        this.run(0);
    }

    redraw() {
        if (!this.#isDue) requestAnimationFrame(() => this.#tick());
        this.#isDue = true;
    }

    #isOver() {
        const source = this.show?.source;
        return !this.direction && source?.isRecorded && source.index === source.last;
    }

    #settle() {
        if (!this.show || this.#wanted === null) return;
        const { source, marks } = this.show;
        source.seek(clamp(this.#wanted, source.first, source.last));
        this.#wanted = null;
        marks.clear();
        marks.note(source.previous, source.frame, source.timeAt(source.index));
    }

    #advance() {
        if (!this.show) return false;
        const { source, marks } = this.show;
        try {
            if (!source.advance()) return false;
        } catch (error) {
            showNotice(`${this.show.title}: ${messageOf(error)}`);
            return false;
        }
        marks.note(source.previous, source.frame, source.timeAt(source.index));
        return true;
    }

    #tick() {
        this.#isDue = false;
        if (!this.show) return;
        const { source } = this.show;
        const now = performance.now();
        // After a stall, or a spell in a hidden tab, it does not race to catch up.
        const seconds = Math.min(now - this.#lastTick, 100) / 1000;
        const frames = (seconds * Number(this.speed.value)) / (source.timeAt(1) || 1);
        this.#lastTick = now;
        if (this.direction < 0) {
            this.#share -= frames;
            const back = Math.ceil(-this.#share);
            if (back > 0) [this.#wanted, this.#share] = [source.index - back, this.#share + back];
        }
        this.#settle();
        if (this.direction < 0 && source.index === source.first) this.run(0);
        if (this.direction > 0) {
            for (this.#share += frames; this.#share > 1 && performance.now() < now + STEPPING_BUDGET; this.#share--) {
                if (!this.#advance()) this.run(0);
                if (!this.direction) break;
            }
            this.#share = Math.min(this.#share, 1);
        }
        this.#draw(seconds);
        if (this.direction) this.redraw();
    }

    /** @type {(seconds: number) => void} */
    #draw(seconds) {
        if (!this.show) return;
        const { source, camera, stage } = this.show;
        const { model, index } = source;
        const frame = model.blend(source.previous, source.frame, this.#share, camera.view.size[0] / 8);
        const time = source.timeAt(index);
        showFigures(source.figures());
        stage.aim(frame, this.direction ? seconds : Infinity);
        stage.draw(frame, time - (1 - this.#share) * source.timeAt(1), {
            contacts: this.contacts.checked && !this.contacts.disabled,
            impacts: this.impacts.checked,
        });

        const plot = element("plot", HTMLCanvasElement);
        drawEnergy(freshContext(plot), source, plot.clientWidth, plot.clientHeight);
        setText("total", formatEnergy(source.frame.kinetic + source.frame.potential));
        setText("kinetic", formatEnergy(source.frame.kinetic));
        setText("time", `${time.toFixed(clamp(Math.ceil(-Math.log10(source.timeAt(1) || 1)), 2, 6))} s`);
        Object.assign(this.slider, { min: source.first, max: source.end, value: index });
        this.slider.ariaValueText = element("time", HTMLElement).textContent;
    }
}
