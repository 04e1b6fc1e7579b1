// What JavaScript keeps beside each world.
import { mismatch, within } from "./errors.js";
import { HandleTable } from "./handles.js";
import { UserData } from "./user_data.js";

/** @import { Handle, Kind } from "./handles.js" */
/** @import { Instance } from "./instance.js" */

export class WorldState {
    /** The object that the game holds. @type {any} */
    world = null;
    /** How many of its callbacks are running. */
    callbacks = 0;
    userData = new UserData();
    /** What is freed with it. @type {Set<{release: () => void}>} */
    dependents = new Set();
    /** What a snapshot keeps for the scene that it was made from. @type {{keep: () => unknown, restore: (kept: any) => void} | null} */
    scene = null;
    /** @type {Map<Kind, HandleTable>} */
    #tables = new Map();

    /**
     * @param {Instance} instance
     * @param {number} pointer zero once it has been freed
     */
    constructor(instance, pointer) {
        this.instance = instance;
        this.pointer = pointer;
    }

    /** @type {(Kind: Kind) => HandleTable} */
    table(Kind) {
        return this.#tables.get(Kind) ?? this.#addTable(Kind);
    }

    /** @type {(Kind: Kind) => HandleTable} */
    #addTable(Kind) {
        const table = new HandleTable((id) => new Kind(this, id));
        this.#tables.set(Kind, table);
        return table;
    }

    /** WebAssembly gives an id with a sign. @type {(Kind: Kind, id: bigint) => Handle | null} */
    find(Kind, id) {
        return this.table(Kind).find(BigInt.asUintN(64, id));
    }

    /** @type {(Kind: Kind, id: unknown, call: string) => Handle | null} */
    existing(Kind, id, call) {
        return this.instance.run(this, call, () => {
            if (typeof id !== "bigint") throw within(mismatch("a bigint", id), "id");
            return Reflect.get(new Kind(this, id), "exists") ? this.find(Kind, id) : null;
        });
    }
}
