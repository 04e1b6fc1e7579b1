// Maps between the world and CSS pixels: flat for 2D, and orbiting a target for 3D.
import { add, clamp, cross, dot, length, normalize, scale, subtract } from "./maths.js";

/** @import { Vec } from "./maths.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./look.js" */

/** How far the eye is from the target, against the longer side of the view. */
const RANGE_IN_VIEWS = 1.9;

export class Camera {
    width = 1;
    height = 1;
    /** Pixels at the edges that the heading and the game's buttons cover. */
    inset = { top: 0, left: 0, bottom: 0 };
    /** The visitor has panned or zoomed it, so it no longer keeps to the action. */
    isPlaced = false;
    zoom = 1;
    /** @type {Vec} */ right = [1, 0, 0];
    /** @type {Vec} */ up = [0, 1, 0];
    /** @type {Vec} */ forward = [0, 0, -1];
    /** @type {Vec} */ eye = [0, 0, 0];
    /** Pixels for a unit of length at the target. */
    scale = 1;
    /** Pixels. */
    focalLength = 1;

    /**
     * @param {Model} model
     * @param {View} view
     */
    constructor(model, view) {
        this.isFlat = model.dimensions === 2;
        this.isYDown = model.isYDown;
        this.view = view;
        this.target = view.center;
        this.yaw = view.yaw ?? 0.5;
        this.pitch = view.pitch ?? 0.4;
        this.sky = normalize(model.up);
    }

    /** Call it after changing any field. */
    update() {
        const { top, left, bottom } = this.inset;
        const [width, height] = [Math.max(this.width - left, 1), Math.max(this.height - top - bottom, 1)];
        const turned = this.view.mayTurn && height > width;
        const [across, down] = turned ? [this.view.size[1], this.view.size[0]] : this.view.size;
        this.scale = this.zoom * Math.min(width / across, height / down);
        if (this.isFlat) {
            this.right = turned ? [0, -1, 0] : [1, 0, 0];
            this.up = turned ? [1, 0, 0] : [0, this.isYDown ? -1 : 1, 0];
            return;
        }
        const axis = /** @type {Vec} */ (Math.abs(this.sky[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]);
        const side = normalize(add(axis, this.sky, -dot(axis, this.sky)));
        const level = add(scale(cross(side, this.sky), Math.cos(this.yaw)), side, Math.sin(this.yaw));
        this.forward = add(scale(level, -Math.cos(this.pitch)), this.sky, -Math.sin(this.pitch));
        this.right = normalize(cross(this.forward, this.sky));
        this.up = cross(this.right, this.forward);
        this.focalLength = (RANGE_IN_VIEWS * Math.max(across, down) * this.scale) / this.zoom;
        this.eye = add(this.target, this.forward, -this.range);
    }

    /** From the eye to the target. */
    get range() {
        return this.focalLength / this.scale;
    }

    /** The pixel that the target is on. */
    get middle() {
        const { top, left, bottom } = this.inset;
        return [(this.width + left) / 2, (this.height + top - bottom) / 2];
    }

    /** A view that just holds some points, when they are seen from this direction. @type {(center: Vec, points: Vec[]) => View} */
    viewOf(center, points) {
        this.update();
        const offsets = points.map((point) => subtract(point, center));
        const radius = Math.max(...offsets.map(length));
        // In perspective, what is nearer looks larger. The eye will be about this far away.
        const range = this.isFlat ? Infinity : RANGE_IN_VIEWS * 2 * radius;
        /** @type {(axis: Vec) => number} */
        const extent = (axis) =>
            2 *
            Math.max(...offsets.map((offset) => Math.abs(dot(offset, axis)) / (1 + dot(offset, this.forward) / range)));
        const least = this.isFlat ? 0 : 2 * radius;
        return { center, size: [Math.max(extent(this.right), least), extent(this.up)] };
    }

    /** Gives x, y and the pixels for a unit of length there, which are negative behind the eye. @type {(point: Vec) => Vec} */
    project(point) {
        const offset = subtract(point, this.target);
        const size = this.isFlat ? this.scale : this.focalLength / (dot(offset, this.forward) + this.range);
        const [x, y] = this.middle;
        return [x + size * dot(offset, this.right), y - size * dot(offset, this.up), size];
    }

    /** The point under a pixel that is as far away as `like`. @type {(x: number, y: number, like?: Vec) => Vec} */
    unproject(x, y, like = this.target) {
        const [likeX, likeY, size] = this.project(like);
        return add(add(like, this.right, (x - likeX) / size), this.up, (likeY - y) / size);
    }

    /** @type {(dx: number, dy: number) => void} */
    pan(dx, dy) {
        this.target = this.unproject(this.middle[0] - dx, this.middle[1] - dy);
        this.update();
    }

    /** @type {(dx: number, dy: number) => void} */
    orbit(dx, dy) {
        this.yaw -= dx / 180;
        this.pitch = clamp(this.pitch + dy / 180, -0.2, 1.5);
        this.update();
    }

    /** Moves only as far as keeps a point near the middle: sideways, and in 3D also over the ground. @type {(point: Vec) => void} */
    follow(point) {
        const slack = (0.15 * (this.width - this.inset.left)) / this.scale;
        for (const axis of this.isFlat ? [this.right] : [this.right, cross(this.sky, this.right)]) {
            const offset = dot(subtract(point, this.target), axis);
            this.target = add(this.target, axis, offset - clamp(offset, -slack, slack));
        }
        this.update();
    }

    /** Keeps what is under a pixel there. @type {(factor: number, x: number, y: number) => void} */
    magnify(factor, x, y) {
        const pivot = this.unproject(x, y);
        this.zoom = clamp(this.zoom * factor, 0.02, 200);
        this.update();
        const [nowX, nowY] = this.project(pivot);
        this.pan(x - nowX, y - nowY);
    }

    /** From the camera's axes to OpenGL's clip space, by columns. @type {() => number[]} */
    projection() {
        const [near, far] = [this.range / 50, this.range * 50 + 20 * this.view.size[0]];
        const [x, y] = [(2 * this.focalLength) / this.width, (2 * this.focalLength) / this.height];
        const depth = (far + near) / (near - far);
        const shift = [1 - (2 * this.middle[0]) / this.width, (2 * this.middle[1]) / this.height - 1];
        return [x, 0, 0, 0, 0, y, 0, 0, ...shift, depth, -1, 0, 0, near * (depth - 1), 0];
    }

    /** From the camera's axes to the world's, by columns. @type {() => number[]} */
    placement() {
        return [...this.right, 0, ...this.up, 0, ...scale(this.forward, -1), 0, ...this.eye, 1];
    }

    /** Towards the sun, which stays put as the camera orbits. @type {() => Vec} */
    sun() {
        return normalize(add(scale(this.sky, 1.6), [-0.55, 0.1, 0.8]));
    }
}
