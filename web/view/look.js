// Chooses the colours of a scene.
import { mix } from "./maths.js";

/** @import { Vec } from "./maths.js" */
/** @import { Model, Shape } from "./model.js" */

/**
 * What the camera fits on the screen.
 * @typedef {object} View
 * @property {Vec} center
 * @property {[number, number]} size its width and height
 * @property {number} [yaw] radians, in 3D
 * @property {number} [pitch]
 * @property {boolean} [mayTurn] a 2D view that is seen from above lies along the screen's longer side
 */
/**
 * All that is known of how to show a scene. None of it changes the physics.
 * @typedef {object} Look
 * @property {View} [view] if none, the camera keeps to the action
 * @property {[RegExp, string][]} [paint] colours for bodies' names, as #rrggbb
 * @property {RegExp} [trails] the bodies that leave one
 * @property {string} [follow] the body that the camera keeps to
 * @property {boolean} [polished] balls shine, and have no mark to show their turning
 */
/** @typedef {{color: Vec, opacity: number}} Paint sRGB from 0 to 1 */

/** @type {(hex: string) => Vec} */
export function rgb(hex) {
    const value = parseInt(hex.slice(1), 16);
    return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255];
}

/** @type {(color: Vec, opacity?: number) => string} */
export const css = (color, opacity = 1) => `rgb(${color.map((part) => Math.round(part * 255)).join(" ")} / ${opacity})`;

const PALETTE = ["#ff7a59", "#ffc145", "#3ddbb4", "#4fb3ff", "#a58bff", "#ff6fa5"].map(rgb);
const BY_TYPE = { static: rgb("#4a5878"), kinematic: rgb("#8b7fd6"), character: rgb("#f4f7ff"), dynamic: null };
/** @type {Record<Exclude<Shape["role"], "solid">, Paint>} */
export const BY_ROLE = {
    sensor: { color: rgb("#5be39a"), opacity: 0.2 },
    fluid: { color: rgb("#2f8dff"), opacity: 0.3 },
    field: { color: rgb("#ffffff"), opacity: 0.06 },
    print: { color: rgb("#e0342c"), opacity: 1 },
    tyre: { color: rgb("#2b3040"), opacity: 1 },
    spoke: { color: rgb("#c9d3e8"), opacity: 1 },
};
export const TIE_COLOR = rgb("#c9d3e8");

/** For a rig or a set of particles. @type {(index: number) => Vec} */
export const paletteColor = (index) => PALETTE[index % PALETTE.length];

/** Bodies whose names agree up to a dot, such as a ragdoll's, share a hue. @type {(model: Model, look: Look) => (shape: Shape) => Paint} */
export function shapePainter(model, look) {
    /** @type {Map<string, number>} */
    const families = new Map();
    const chosen = model.bodies.map(({ name }) => look.paint?.find(([names]) => names.test(name))?.[1]);
    const colors = model.bodies.map(({ name, type }, index) => {
        const [family, member] = name.split(".");
        const given = chosen[index] ? rgb(chosen[index]) : BY_TYPE[type];
        if (!given && !families.has(family)) families.set(family, families.size);
        const color = given ?? paletteColor(families.get(family) ?? 0);
        // Multiples of the golden ratio never fall into a pattern.
        return member && !look.polished ? mix(color, [1, 1, 1], 0.22 * ((index * 0.618) % 1)) : color;
    });
    return ({ role, body }) =>
        role === "solid" || (role === "sensor" && chosen[body]) ? { color: colors[body], opacity: 1 } : BY_ROLE[role];
}
