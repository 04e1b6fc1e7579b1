// Builds a scene in each engine. A frame is a step, and then each pose that may have changed copied to the game's array.

/** @import { Scene, Shape, Vec } from "./scenes.js" */

/** @typedef {{frame: () => void, free: () => void}} Game */
/** @typedef {(scene: Scene, poses: Float32Array) => Game} Builder `poses` has seven numbers for each body */

const GRAVITY = { x: 0, y: -9.81, z: 0 };
/** Carom's default, which Rapier is given too. */
const FRICTION = 0.6;

/** @type {(dimensions: number) => Promise<Builder>} */
async function carom(dimensions) {
    const api = await import(`../../js/dist/${dimensions}d.js`);
    /** @type {(shape: Shape) => unknown} */
    function geometry(shape) {
        if (shape.form === "box") return api.box(shape.size.x, shape.size.y, shape.size.z);
        if (shape.form === "ball") return api.ball(shape.radius);
        if (shape.form === "hull") return api.hull(shape.points);
        if (shape.form === "capsule") {
            return api.capsule({ x: 0, y: -shape.half, z: 0 }, { x: 0, y: shape.half, z: 0 }, shape.radius);
        }
        const { points, indices } = shape;
        return dimensions === 2 ? api.chain({ points }) : api.mesh({ vertices: points, indices });
    }
    return (scene, out) => {
        const world = new api.World({ gravity: GRAVITY, neverSleep: !scene.sleeps });
        const made = scene.bodies.map(({ position, shape, isStatic }, userData) =>
            world.createBody({
                type: isStatic ? "static" : "dynamic",
                position,
                shape: { geometry: geometry(shape) },
                userData,
            }),
        );
        for (const { a, b, anchor } of scene.pivots ?? []) {
            world.createJoint({ type: "ball", bodyA: made[a], bodyB: made[b], anchor });
        }
        return {
            frame() {
                world.step(1 / 60);
                const { userData, poses, stride } = world.movedPoses();
                for (let i = 0; i < userData.length; i++) {
                    const at = 7 * userData[i];
                    for (let k = 0; k < stride; k++) out[at + k] = poses[i * stride + k];
                }
            },
            free: () => world.free(),
        };
    };
}

/** @type {(dimensions: number) => Promise<Builder>} */
async function rapier(dimensions) {
    const { default: api } = await import(`@dimforge/rapier${dimensions}d-simd-compat`);
    await api.init();
    const { ColliderDesc, JointData, RigidBodyDesc } = api;
    /** @type {(shape: Shape) => any} */
    function collider(shape) {
        if (shape.form === "box") return ColliderDesc.cuboid(shape.size.x / 2, shape.size.y / 2, shape.size.z / 2);
        if (shape.form === "ball") return ColliderDesc.ball(shape.radius);
        if (shape.form === "hull") return ColliderDesc.convexHull(shape.points);
        if (shape.form === "capsule") return ColliderDesc.capsule(shape.half, shape.radius);
        return dimensions === 2
            ? ColliderDesc.polyline(shape.points)
            : ColliderDesc.trimesh(shape.points, shape.indices);
    }
    /** @type {(a: Vec, b: Vec) => Vec} */
    const subtract = (a, b) => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
    return (scene, out) => {
        const world = new api.World(GRAVITY);
        const made = scene.bodies.map(({ position: { x, y, z }, shape, isStatic }, index) => {
            const desc = isStatic ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic();
            const body = world.createRigidBody(
                desc.setTranslation(x, y, z).setCanSleep(scene.sleeps).setUserData(index),
            );
            world.createCollider(collider(shape).setFriction(FRICTION), body);
            return body;
        });
        for (const { a, b, anchor } of scene.pivots ?? []) {
            const anchors = [a, b].map((body) => subtract(anchor, scene.bodies[body].position));
            const data = dimensions === 2 ? JointData.revolute(...anchors) : JointData.spherical(...anchors);
            world.createImpulseJoint(data, made[a], made[b], true).setContactsEnabled(false);
        }
        const [position, rotation] = [{ ...GRAVITY }, { ...GRAVITY, w: 1 }];
        /** @type {(body: any) => void} */
        function copy(body) {
            const [at, { x, y, z }, turn] = [7 * body.userData, body.translation(position), body.rotation(rotation)];
            out[at] = x;
            out[at + 1] = y;
            out[at + 2] = dimensions === 2 ? turn : z;
            if (dimensions === 2) return;
            out[at + 3] = turn.x;
            out[at + 4] = turn.y;
            out[at + 5] = turn.z;
            out[at + 6] = turn.w;
        }
        return {
            frame() {
                world.step();
                world.forEachActiveRigidBody(copy);
            },
            free: () => world.free(),
        };
    };
}

/** @type {Record<string, (dimensions: number) => Promise<Builder>>} */
export const ENGINES = { carom, rapier };
