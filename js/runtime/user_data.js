// The game's own values. The engine holds a key to each in place of a pointer, and copies and restores that as it would
// a pointer.

/** Keys are odd, unlike the pointers that the scene reader stores, and small enough not to be boxed. */
const KEY_BITS = 0x3fffffff;
const FIRST_LIMIT = 64;

export class UserData {
    /** It is time to sweep. */
    isCrowded = false;
    /** @type {Map<number, unknown>} */
    #values = new Map();
    /** A copy has the same map, so it must be copied before it is changed. */
    #isShared = false;
    #key = 1;
    #limit = FIRST_LIMIT;
    /** The values that a sweep has come across. @type {Map<number, unknown> | null} */
    #reached = null;

    /** @type {(value: unknown) => number} */
    add(value) {
        if (value === undefined) return 0;
        if (this.#isShared) [this.#values, this.#isShared] = [new Map(this.#values), false];
        while (this.#values.has(this.#key)) this.#key = (this.#key + 2) & KEY_BITS;
        this.#values.set(this.#key, value);
        this.isCrowded = this.#values.size > this.#limit;
        return this.#key;
    }

    /** @type {(key: number) => unknown} */
    get(key) {
        const value = this.#values.get(key);
        if (value !== undefined) this.#reached?.set(key, value);
        return value;
    }

    copy() {
        const copy = new UserData();
        [copy.#values, copy.#key, copy.#limit] = [this.#values, this.#key, this.#limit];
        copy.#isShared = this.#isShared = true;
        return copy;
    }

    /** Lets go of the values that nothing in the world has any more. @type {(world: any) => void} */
    sweep(world) {
        const bodies = world.bodies();
        const holders = [...bodies, ...bodies.flatMap((/** @type {any} */ body) => body.shapes()), ...world.joints()];
        const reached = (this.#reached = new Map());
        for (const holder of holders) void holder.userData;
        [this.#values, this.#reached, this.#isShared, this.isCrowded] = [reached, null, false, false];
        this.#limit = FIRST_LIMIT + reached.size + holders.length;
    }
}
