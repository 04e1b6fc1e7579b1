// Names what the visitor points at.
import { clamp } from "./maths.js";
import { element, setText } from "./panel.js";
import { shapeAt } from "./picking.js";

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Frame, Model, Shape } from "./model.js" */

/** @typedef {{name: string, place: (frame: Frame) => Vec | undefined}} Named */

/** Pixels from the pointer to the label, and within which a named point is under it. */
const [LABEL_GAP, POINT_REACH] = [14, 6];

export class Label {
    /** @type {{x: number, y: number, reach: number, isTap: boolean} | null} */
    #pointer = null;
    /** A finger leaves the screen, so what it tapped stays named. @type {Named | null} */
    #tapped = null;

    /**
     * @param {Model} model
     * @param {Set<Shape>} [ghosts] the walls that are being drawn see-through
     */
    constructor(model, ghosts) {
        this.model = model;
        this.ghosts = ghosts;
    }

    /** NaN points at nothing. @type {(x: number, y: number, reach: number, isTap: boolean) => void} */
    point(x, y, reach, isTap) {
        [this.#pointer, this.#tapped] = [Number.isNaN(x) ? null : { x, y, reach, isTap }, null];
    }

    /** @type {(frame: Frame, camera: Camera, x: number, y: number, reach: number) => Named | null} */
    #find(frame, camera, x, y, reach) {
        const { model } = this;
        const point = model.points.find(({ position }) => {
            const [pointX, pointY, size] = camera.project(position);
            return size > 0 && Math.hypot(pointX - x, pointY - y) <= POINT_REACH;
        });
        if (point) return { name: point.name, place: () => point.position };
        const shape = shapeAt(model, frame, camera, x, y, reach, this.ghosts);
        if (!shape) return null;
        if (shape.body < 0) return { name: shape.name ?? "", place: () => shape.local.position };
        const name = model.bodies[shape.body].name.slice(0, 80) + (shape.name ? ` · ${shape.name}` : "");
        return { name, place: (now) => model.bodyPose(now, shape.body)?.position };
    }

    /** @type {(frame: Frame, camera: Camera) => void} */
    draw(frame, camera) {
        const [label, pointer] = [element("label", HTMLElement), this.#pointer];
        const named = this.#tapped ?? (pointer && this.#find(frame, camera, pointer.x, pointer.y, pointer.reach));
        if (pointer?.isTap) [this.#tapped, this.#pointer] = [named, named && pointer];
        const place = named?.place(frame);
        label.hidden = !place;
        if (!pointer || !named || !place) return;
        // A number that rounds to zero loses its sign.
        const numbers = place.slice(0, this.model.dimensions).map((value) => Number(value.toFixed(3)).toFixed(3));
        setText("label", `${named.name}\n${numbers.join(", ")}`);
        const top = pointer.isTap ? pointer.y - 2 * LABEL_GAP - label.offsetHeight : pointer.y + LABEL_GAP;
        const x = clamp(pointer.x + LABEL_GAP, 0, camera.width - label.offsetWidth);
        label.style.translate = `${x}px ${clamp(top, 0, camera.height - label.offsetHeight)}px`;
    }
}
