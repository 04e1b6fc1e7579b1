// Draws the frames of one world, with the marks over them, through a camera that keeps to the action.
import { Action } from "./action.js";
import { cornersOf, middleOf, unite } from "./bounds.js";
import { Camera } from "./camera.js";
import { flatPainter } from "./flat.js";
import { Label } from "./label.js";
import { drawFlows, drawNamedPoints } from "./landmarks.js";
import { Marks, drawAimLine } from "./marks.js";
import { mix } from "./maths.js";
import { element, freshContext, pixelRatio } from "./panel.js";
import { Solids } from "./solids.js";

/** @import { Bounds } from "./bounds.js" */
/** @import { View } from "./look.js" */
/** @import { Frame } from "./model.js" */
/** @import { Show } from "./player.js" */

/** @typedef {{draw: (frame: Frame, camera: Camera, dimSleepers: boolean) => void, dispose: () => void}} Painter */

/** Seconds in which the view goes most of the way to a new place. */
const VIEW_EASING = 0.3;

/** @type {(from: Bounds, to: Bounds, share: number) => Bounds} */
const mixBounds = (from, to, share) => [mix(from[0], to[0], share), mix(from[1], to[1], share)];

export class Stage {
    /** While the visitor drags a body, the view must not move under the pointer. */
    isHeld = false;
    /** From 0, as a drag ends, to 1 once the view has caught up. */
    #freedom = 1;
    /** @type {Bounds | null} */
    #shown = null;
    /** @type {{frame: Frame, how: string} | null} */
    #painted = null;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Show} show
     */
    constructor(canvas, { source, look, paintSolids, namesBodies, aimLine }) {
        const { model } = source;
        this.canvas = canvas;
        this.model = model;
        this.look = look;
        this.aimLine = aimLine;
        this.action = look.view ? null : new Action(model, source.preview());
        this.camera = new Camera(model, this.#firstView());
        const solids = model.dimensions === 3 && paintSolids ? new Solids(model, look) : null;
        this.painter = solids && paintSolids ? paintSolids(solids) : flatPainter(freshContext(canvas), model, look);
        this.marks = new Marks(model, look);
        this.label = namesBodies ? new Label(model, solids?.ghosts) : null;
        element("label", HTMLElement).hidden = true;
    }

    /** @type {() => View} */
    #firstView() {
        return this.look.view ?? { center: [0, 0, 0], size: [1, 1] };
    }

    /** Undoes the visitor's moves of the camera. */
    resetCamera() {
        Object.assign(this.camera, new Camera(this.model, this.#firstView()));
    }

    /** The camera keeps clear of the heading, which is above or beside it, and on an upright screen of the game's buttons. */
    #makeRoom() {
        const { camera } = this;
        const [heading, pad] = [element("heading", HTMLElement), element("pad", HTMLElement)];
        [camera.width, camera.height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
        const isBeside = heading.offsetWidth < camera.width / 2;
        camera.inset = {
            top: isBeside ? 0 : Math.min(heading.offsetHeight, camera.height / 3),
            left: isBeside ? heading.offsetWidth : 0,
            bottom: pad.offsetHeight && camera.height > camera.width ? camera.height - pad.offsetTop : 0,
        };
        camera.update();
    }

    /** The view widens at once, so that it loses nothing, and closes in gently. @type {(action: Action, frame: Frame, seconds: number) => void} */
    #keepToAction(action, frame, seconds) {
        const share = 1 - Math.exp(-seconds / VIEW_EASING);
        this.#freedom = this.isHeld ? 0 : this.#freedom + (1 - this.#freedom) * share;
        const wanted = action.boundsFor(frame);
        const shown = this.#shown ?? wanted;
        this.#shown = mixBounds(shown, unite(wanted, mixBounds(shown, wanted, share)), this.#freedom);
        const corners = cornersOf(this.#shown);
        // It is measured from where the camera starts, or orbiting would zoom.
        const view = new Camera(this.model, this.#firstView()).viewOf(
            middleOf(this.#shown),
            this.camera.isFlat ? corners.map(([x, y]) => [x, y, 0]) : corners,
        );
        Object.assign(this.camera, { view, target: view.center }).update();
    }

    /** `seconds` have passed on the screen since the last call; with Infinity it goes straight there. @type {(frame: Frame, seconds: number) => void} */
    aim(frame, seconds) {
        const { model, look, camera, action } = this;
        this.#makeRoom();
        element("recenter", HTMLElement).hidden = !camera.isPlaced;
        if (action && !camera.isPlaced) this.#keepToAction(action, frame, seconds);
        const followed = look.follow && !this.isHeld ? model.bodyPose(frame, model.find(look.follow)) : null;
        if (followed) camera.follow(followed.position);
    }

    /** @type {(frame: Frame, time: number, shown: {contacts: boolean, impacts: boolean}) => void} */
    draw(frame, time, { contacts, impacts }) {
        const { model, camera, marks } = this;
        const context = freshContext(this.canvas);
        // A 3D world has a canvas of its own, which need not be drawn again for the sake of a mark or a label.
        const how = [camera.placement(), camera.projection(), camera.width, pixelRatio(), contacts].join();
        if (camera.isFlat || frame !== this.#painted?.frame || how !== this.#painted.how)
            this.painter.draw(frame, camera, contacts);
        this.#painted = { frame, how };
        drawFlows(context, camera, model);
        drawNamedPoints(context, camera, model);
        marks.drawTrails(context, camera, time);
        if (impacts) marks.drawImpacts(context, camera, time);
        if (contacts) marks.drawContacts(context, camera, frame);
        const line = this.aimLine?.();
        if (line) drawAimLine(context, camera, line);
        this.label?.draw(frame, camera);
    }
}
