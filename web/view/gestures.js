// Turns a mouse or fingers into drags of the world and moves of the camera.

/** @import { Camera } from "./camera.js" */

/**
 * @typedef {object} Drag
 * @property {(x: number, y: number) => void} move
 * @property {(cancelled: boolean) => void} end
 * @property {boolean} [isTrigger] the press itself acts on the world; otherwise only moving does
 */
/**
 * @typedef {object} GestureHost
 * @property {() => Camera | undefined} camera
 * @property {(x: number, y: number, reach: number) => Drag | null} press null leaves the drag to the camera
 * @property {(isHolding: boolean) => void} hold told when a drag starts to act on the world, and when it ends
 * @property {(x: number, y: number, reach: number, isTap: boolean) => void} point
 * @property {() => void} changed
 */

/** Pixels by which a press may miss. */
const REACH_OF = { mouse: 8, finger: 22 };
/** Pixels that a pointer may move in a click or a tap. */
const CLICK_SLACK = 4;

/** @type {(event: PointerEvent) => number} */
const reachOf = ({ pointerType }) => (pointerType === "mouse" ? REACH_OF.mouse : REACH_OF.finger);

/** @type {(surface: HTMLElement, host: GestureHost) => void} */
export function listenForGestures(surface, host) {
    /** @type {Map<number, {x: number, y: number}>} */
    const pointers = new Map();
    /** @type {Drag | null} */
    let drag = null;
    /** Where a press is, for as long as it may be only a click. @type {{x: number, y: number} | null} */
    let click = null;

    /** @type {(event: MouseEvent) => {x: number, y: number}} */
    function place(event) {
        const { left, top } = surface.getBoundingClientRect();
        return { x: event.clientX - left, y: event.clientY - top };
    }

    /** @type {(cancelled: boolean) => void} */
    function endDrag(cancelled) {
        drag?.end(cancelled);
        drag = null;
        surface.classList.remove("holding");
        host.hold(false);
        host.changed();
    }

    surface.addEventListener("pointerdown", (event) => {
        const { x, y } = place(event);
        surface.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, { x, y });
        endDrag(true);
        click = pointers.size === 1 ? { x, y } : null;
        host.point(x, y, reachOf(event), event.pointerType !== "mouse");
        if (pointers.size > 1 || event.button !== 0 || event.shiftKey) return;
        drag = host.press(x, y, reachOf(event));
        if (drag?.isTrigger) host.hold(true);
        surface.classList.toggle("holding", drag !== null);
    });

    surface.addEventListener("pointermove", (event) => {
        const [from, to, camera] = [pointers.get(event.pointerId), place(event), host.camera()];
        if (!from || !camera) return host.point(to.x, to.y, reachOf(event), false);
        if (click && Math.hypot(to.x - click.x, to.y - click.y) <= CLICK_SLACK) return;
        if (click && drag) host.hold(true);
        click = null;
        // A label would only be in the way of a drag.
        host.point(NaN, NaN, 0, false);
        pointers.set(event.pointerId, to);
        const [dx, dy] = [to.x - from.x, to.y - from.y];
        const other = [...pointers.values()].find((pointer) => pointer !== to);
        if (drag) {
            drag.move(to.x, to.y);
        } else if (other) {
            const [before, after] = [from, to].map(({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1));
            camera.isPlaced = true;
            camera.pan(dx / 2, dy / 2);
            camera.magnify(after / before, (to.x + other.x) / 2, (to.y + other.y) / 2);
        } else if (camera.isFlat || event.shiftKey || event.buttons > 1) {
            camera.isPlaced = true;
            camera.pan(dx, dy);
        } else {
            camera.orbit(dx, dy);
        }
        host.changed();
    });

    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
        surface.addEventListener(type, (event) => {
            pointers.delete(event.pointerId);
            endDrag(type === "pointercancel");
        });
    }

    surface.addEventListener("pointerleave", ({ pointerType }) => {
        if (pointerType === "mouse") host.point(NaN, NaN, 0, false);
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener(
        "wheel",
        (event) => {
            event.preventDefault();
            const [{ x, y }, camera] = [place(event), host.camera()];
            if (!camera) return;
            camera.isPlaced = true;
            camera.magnify(Math.exp(-event.deltaY / (event.deltaMode ? 20 : 600)), x, y);
            host.changed();
        },
        { passive: false },
    );
}
