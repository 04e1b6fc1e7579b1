// Opens a scene with the npm package, and reads its world for the page. Both dimensions go by the 3D types.
import { Model, readFrame } from "../view/model.js";
import { Session, fromVec, toVec } from "./session.js";

/** @import { Vec } from "../view/maths.js" */
/** @import { Frame } from "../view/model.js" */

/** @typedef {typeof import("../../js/dist/3d-scenes.js")} Carom */

/** @type {(path: string) => Promise<Response>} */
export async function fetchOwn(path) {
    const response = await fetch(new URL(`../${path}`, import.meta.url));
    if (!response.ok) throw new Error(`cannot load ${path}: HTTP status ${response.status}`);
    return response;
}

/** The package's messages start with the name of the call, which is nothing to a visitor. @type {(cause: unknown) => unknown} */
const plainly = (cause) =>
    cause instanceof Error && cause.name === "CaromError"
        ? new Error(cause.message.replace(/^[\w. ]+: /, ""), { cause })
        : cause;

/** @type {(dimensions: number) => Promise<Carom>} */
const importCarom = (dimensions) =>
    import(`../carom/${dimensions}d-scenes.js`).catch((cause) =>
        Promise.reject(new Error(`cannot load the ${dimensions}D engine`, { cause })),
    );

export class Engine {
    /** Throws with the place and cause of the first thing wrong. @type {(source: string | Uint8Array) => Promise<Engine>} */
    static async load(source) {
        // A guess saves loading both engines. The reader says if it is wrong.
        const text = typeof source === "string" ? source : new TextDecoder().decode(source);
        const guess = /"dimensions"\s*:\s*3/.test(text) ? 3 : 2;
        try {
            return new Engine(await importCarom(guess), source);
        } catch (error) {
            const dimensions = error instanceof Error && /^it is a (\d)D scene/.exec(error.message)?.[1];
            if (!dimensions) throw error;
            return new Engine(await importCarom(Number(dimensions)), source);
        }
    }

    /**
     * @param {Carom} carom
     * @param {string | Uint8Array} source
     */
    constructor(carom, source) {
        this.carom = carom;
        this.simd = carom.simdName();
        let scene;
        try {
            this.scene = scene = new carom.Scene(source);
            this.model = new Model(scene.viewModel());
        } catch (error) {
            scene?.world.free();
            throw plainly(error);
        }
        this.world = scene.world;
        this.session = new Session(scene, carom.DIMENSIONS);
    }

    free() {
        this.world.free();
    }

    /** @type {(withContacts: boolean) => Frame} */
    frame(withContacts) {
        return readFrame(this.scene.viewFrame(withContacts));
    }

    /** As `carom run` prints it. */
    hash() {
        return this.world.hash().toString(16).padStart(16, "0");
    }

    /**
     * The first dynamic body along a ray, or the nearest within `reach`. In 2D the ray has no length.
     * @type {(origin: Vec, ray: Vec, reach: number) => {body: number, point: Vec} | null}
     */
    pick(origin, ray, reach) {
        const { world } = this;
        const [position, translation] = [fromVec(origin), fromVec(ray)];
        const filter = { skipStatic: true, skipKinematic: true };
        const hit =
            this.model.dimensions === 2
                ? world.closestPoint(position, reach, filter)
                : (world.castRay(position, translation, filter) ??
                  world.castShape({ geometry: this.carom.ball(reach), position }, translation, filter));
        return hit?.body ? { body: this.session.bodies.indexOf(hit.body), point: toVec(hit.point) } : null;
    }

    /** The positions that a ball would pass through if it were launched now. @type {(index: number, velocity: Vec) => Vec[]} */
    aim(index, velocity) {
        const body = this.session.bodies[index];
        const { angularVelocity, roll } = body;
        return this.world
            .aim({ body, velocity: fromVec(velocity), angularVelocity, roll, bounces: 4, seconds: 4 })
            .map(({ position }) => toVec(position));
    }
}
