// The objects that stand for bodies, shapes and the like. Each id has one, so that they can be compared with ===.

/** @import { WorldState } from "./state.js" */

/** @typedef {new (state: WorldState, id: bigint) => Handle} Kind */

/** No two things of a kind that exist at once agree in these bits of their ids (src/base/slots.h). */
const SLOT_BITS = 0xffffff;

/** @type {(object: InWorld) => WorldState} */
export let stateOf;

/** A world, or something in one. */
export class InWorld {
    #state;

    /** @param {WorldState} state */
    constructor(state) {
        this.#state = state;
    }

    get world() {
        return this.#state.world;
    }

    static {
        stateOf = (object) => object.#state;
    }
}

export class Handle extends InWorld {
    /**
     * @param {WorldState} state
     * @param {bigint} id
     */
    constructor(state, id) {
        super(state);
        this.id = id;
    }
}

/** A world's handles of one kind. */
export class HandleTable {
    /** By slot: the one seen last, and the halves of its id. @type {({handle: Handle, low: number, high: number} | undefined)[]} */
    #latest = [];
    /** Those that have lost their slot, and that an event may name or a snapshot bring back. @type {Map<bigint, WeakRef<Handle>>} */
    #former = new Map();
    #formerLimit = 1024;
    #make;

    /** @param {(id: bigint) => Handle} make */
    constructor(make) {
        this.#make = make;
    }

    /** The handle whose id is in memory. For a known one this makes no garbage. @type {(view: DataView, at: number) => Handle | null} */
    read(view, at) {
        const low = view.getInt32(at, true);
        const entry = this.#latest[low & SLOT_BITS];
        if (entry && entry.low === low && entry.high === view.getInt32(at + 4, true)) return entry.handle;
        return this.find(view.getBigUint64(at, true));
    }

    /** @type {(id: bigint) => Handle | null} */
    find(id) {
        if (!id) return null;
        const low = Number(BigInt.asIntN(32, id));
        const displaced = this.#latest[low & SLOT_BITS]?.handle;
        if (displaced?.id === id) return displaced;
        const handle = this.#former.get(id)?.deref() ?? this.#make(id);
        this.#latest[low & SLOT_BITS] = { handle, low, high: Number(BigInt.asIntN(32, id >> 32n)) };
        if (displaced) this.#former.set(displaced.id, new WeakRef(displaced));
        if (this.#former.size > this.#formerLimit) {
            for (const [key, reference] of this.#former) if (!reference.deref()) this.#former.delete(key);
            this.#formerLimit = 1024 + 2 * this.#former.size;
        }
        return handle;
    }
}
