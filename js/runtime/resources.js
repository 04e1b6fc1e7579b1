// Snapshots, shared geometry and prepared hulls: memory of the module that the garbage collector frees.
import { CaromError, Refusal } from "./errors.js";

/** @import { Instance } from "./instance.js" */

/** Holds the address apart from its object, which it must outlive. */
class Allocation {
    /** The set of a world that frees it too. @type {Set<{release: () => void}> | null} */
    listedIn = null;

    /**
     * @param {Instance} instance
     * @param {number} address
     * @param {(address: number) => void} destroy
     */
    constructor(instance, address, destroy) {
        this.instance = instance;
        this.address = address;
        this.destroy = destroy;
    }

    release() {
        if (this.address) this.destroy(this.address);
        this.address = 0;
        this.listedIn?.delete(this);
    }
}

const collector = new FinalizationRegistry((/** @type {Allocation} */ allocation) => allocation.release());

/**
 * The collector cannot see the module's memory, and would let small objects hold all of it. So each has a ballast: a
 * buffer of its true size that is never touched.
 * @type {WeakMap<object, {allocation: Allocation, ballast: ArrayBuffer | null}>}
 */
const owned = new WeakMap();

export class Resource {
    free() {
        const entry = owned.get(this);
        if (entry?.allocation.instance.depth) {
            throw new CaromError("free: do this outside any callback", "badArgument");
        }
        entry?.allocation.release();
        owned.delete(this);
    }
}

/** @type {(resource: object, instance: Instance, address: number, destroy: (address: number) => void, size: number) => Allocation} */
export function own(resource, instance, address, destroy, size) {
    const allocation = new Allocation(instance, address, destroy);
    owned.set(resource, { allocation, ballast: null });
    collector.register(resource, allocation);
    weigh(resource, size);
    return allocation;
}

/** @type {(resource: object, size: number) => void} */
export function weigh(resource, size) {
    const entry = owned.get(resource);
    if (entry && size > 2 * (entry.ballast?.byteLength ?? 0)) entry.ballast = new ArrayBuffer(size);
}

/** @type {(resource: object) => number} */
export function addressOf(resource) {
    const address = owned.get(resource)?.allocation.address;
    if (!address) throw new Refusal("has been freed, by itself or with its world", "badHandle");
    return address;
}
