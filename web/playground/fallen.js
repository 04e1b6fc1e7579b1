// Takes out of play the bodies that have fallen off the world, which would otherwise fall for ever.
import { bottomOf, hasScenery } from "../view/action.js";
import { dot } from "../view/maths.js";

/** @import { Vec } from "../view/maths.js" */
/** @import { Command, Live } from "./live.js" */

/** Between looks. */
const STEPS_APART = 10;

/**
 * Call it at the start. A body has fallen off once it is `depth` below everything, and a character then starts again.
 * @type {(live: Live, depth: number) => () => Command[]}
 */
export function catchFallen(live, depth) {
    const { model } = live;
    const level = hasScenery(model, live.frame) ? bottomOf(model, live.frame) - depth : -Infinity;
    /** @type {(point: Vec) => boolean} */
    const isBelow = (point) => dot(point, model.up) < level;

    /** A rope that reaches down so far may have a jumper on it. */
    function isRopeDown() {
        const [ties, points] = [model.lines(live.frame), model.vecs(live.frame.points)];
        return (
            ties.some((end, i) => isBelow(end) !== isBelow(ties[i ^ 1])) ||
            model.sticks.some(({ a, b }, i) => !live.frame.cuts.has(i) && isBelow(points[a]) !== isBelow(points[b]))
        );
    }

    return () => {
        if (level === -Infinity || live.index % STEPS_APART) return [];
        const fallen = [...model.bodies.entries()].filter(([body, { type }]) => {
            const pose = type === "dynamic" || type === "character" ? model.bodyPose(live.frame, body) : null;
            return pose && isBelow(pose.position);
        });
        if (!fallen.length || isRopeDown()) return [];
        return fallen.map(
            ([body, { type, start }]) =>
                (session) =>
                    type === "character" ? session.place(body, ...start.position) : session.putAway(body),
        );
    };
}
