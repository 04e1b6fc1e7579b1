// The game's own values. The engine holds a key to each in place of a pointer, and copies and restores that as it would
// a pointer. The key of `values[i]` is 2 i + 1: odd, unlike the pointers that the scene reader stores.

const FIRST_LIMIT = 64;

export class UserData {
    /** It is time to sweep. */
    isCrowded = false;
    /** A free place is undefined. @type {unknown[]} */
    #values = [undefined];
    /** A copy has the same array, so it must be copied before it is changed. */
    #isShared = false;
    /** No place before this is free. */
    #next = 0;
    /** How many may be added before the next sweep. */
    #allowance = FIRST_LIMIT;
    /** The values that a sweep has come across. @type {unknown[] | null} */
    #reached = null;

    /** @type {(value: unknown) => number} */
    add(value) {
        if (value === undefined) return 0;
        if (this.#isShared) [this.#values, this.#isShared] = [this.#values.slice(), false];
        while (this.#values[this.#next] !== undefined) this.#next++;
        this.#values[this.#next] = value;
        this.isCrowded = --this.#allowance < 0;
        return 2 * this.#next + 1;
    }

    /** @type {(key: number) => unknown} */
    get(key) {
        const value = key & 1 ? this.#values[key >> 1] : undefined;
        if (this.#reached && value !== undefined) this.#reached[key >> 1] = value;
        return value;
    }

    copy() {
        const copy = new UserData();
        [copy.#values, copy.#next, copy.#allowance] = [this.#values, this.#next, this.#allowance];
        copy.#isShared = this.#isShared = true;
        return copy;
    }

    /** Lets go of the values that nothing in the world has any more. @type {(world: any) => void} */
    sweep(world) {
        const bodies = world.bodies();
        const holders = [...bodies, ...bodies.flatMap((/** @type {any} */ body) => body.shapes()), ...world.joints()];
        const reached = (this.#reached = this.#values.map(() => undefined));
        for (const holder of holders) void holder.userData;
        [this.#values, this.#reached, this.#isShared, this.isCrowded] = [reached, null, false, false];
        [this.#next, this.#allowance] = [0, FIRST_LIMIT + holders.length];
    }
}
