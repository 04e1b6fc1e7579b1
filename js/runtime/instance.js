// An instance of the WebAssembly module: its memory, the arguments of the calls under way, their failures and callbacks.
//
// The memory moves when it grows, so views of it never leave this package, and are renewed after each call.
import { CaromError, Refusal, explain, isList, mismatch, reword, within } from "./errors.js";

/** @import { Codec } from "./codecs.js" */
/** @import { WorldState } from "./state.js" */

/** @typedef {WorldState | null} Context The world that a call is about, if it has one */

/** Bytes set aside for arguments and results. What does not fit is allocated. */
const SCRATCH = 1 << 16;
/** Bytes that an array is first given to fill. If it needs more, the call is made again. */
const FIRST_FILL = 1 << 13;
/** Callbacks within callbacks. Far more would overrun the module's stack. */
const MAX_DEPTH = 16;
/** WASI's ENOSYS. */
const NOT_SUPPORTED = 52;

export class Instance {
    /** The shims that js/generate/ writes, and js/native/. @type {Record<string, (...parts: any[]) => any>} */
    wasm = {};
    bytes = new Uint8Array();
    view = new DataView(this.bytes.buffer);
    /** Of the array that was put last. */
    length = 0;
    /** @type {Codec | null} */
    status = null;
    /** Each kind of callback, by the number that C knows it by. @type {{key: string, parameters: Codec[]}[]} */
    callbacks = [];
    /** The objects that hold the game's callbacks, by their `user` pointer. @type {Map<number, {world: Context, holder: any}>} */
    listeners = new Map();
    /** How many callbacks are running. */
    depth = 0;

    #memory = new WebAssembly.Memory({ initial: 0 });
    #scratch = 0;
    /** Bytes of the scratch that are in use. It counts on past the end, so that it also marks what was allocated. */
    #used = 0;
    /** What was allocated for calls, as pairs of that mark and an address. @type {number[]} */
    #held = [];
    #heldCount = 0;
    /** @type {string | null} */
    #failure = null;
    /** @type {{error: unknown} | null} */
    #thrown = null;

    /** @type {(code: string) => Promise<Instance>} `code` is the module, through gzip and base 64 */
    static async start(code) {
        const text = atob(code);
        const packed = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
        const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
        const module = await WebAssembly.compile(await new Response(stream).arrayBuffer());
        const instance = new Instance();
        await instance.#link(module);
        return instance;
    }

    /** @type {(module: WebAssembly.Module) => Promise<void>} */
    async #link(module) {
        const clock = performance;
        const host = {
            report: (/** @type {number} */ at) => {
                this.renew();
                this.#failure = this.readString(at);
            },
            readClock: (/** @type {number} */ at) => {
                this.renew();
                this.view.setFloat64(at, clock.now(), true);
            },
            callBack: this.#callBack.bind(this),
        };
        // The C library's formatting of text brings in files, which nothing uses.
        const system = WebAssembly.Module.imports(module).map(({ name }) => [name, () => NOT_SUPPORTED]);
        const imports = { host, wasi_snapshot_preview1: Object.fromEntries(system) };
        const { exports } = await WebAssembly.instantiate(module, imports);
        this.wasm = /** @type {any} */ (exports);
        this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
        this.wasm._initialize();
        this.#scratch = this.wasm.allocate(SCRATCH);
        this.renew();
    }

    renew() {
        if (this.bytes.length) return;
        this.bytes = new Uint8Array(this.#memory.buffer);
        this.view = new DataView(this.#memory.buffer);
    }

    /** Starts a call, and gives the mark that `leave` takes. @type {(world: Context, call: string) => number} */
    enter(world, call) {
        if (world && !world.pointer) throw new CaromError(`${call}: the world has been freed`, "badHandle");
        return this.#used;
    }

    /** @type {(world: WorldState, call: string) => number} */
    enterToChange(world, call) {
        const mark = this.enter(world, call);
        if (world.callbacks) {
            const cause = "a callback may only read the world: do this after the call that it came from";
            throw new CaromError(`${call}: ${cause}`, "badArgument");
        }
        if (world.userData.isCrowded) world.userData.sweep(world.world);
        return mark;
    }

    /** @type {(mark: number) => void} */
    leave(mark) {
        this.#used = mark;
        while (this.#heldCount && this.#held[this.#heldCount - 2] >= mark) {
            const at = this.#held[this.#heldCount - 1];
            this.#heldCount -= 2;
            this.wasm.release(at);
            this.listeners.delete(at);
        }
    }

    /** A whole call, for those that are not made in every frame. @type {<T>(world: Context, call: string, body: () => T) => T} */
    run(world, call, body) {
        const mark = this.enter(world, call);
        try {
            return body();
        } catch (error) {
            throw explain(error, call);
        } finally {
            this.leave(mark);
        }
    }

    /** Comes after each call into the module, and throws what went wrong in it. @type {(world: Context) => void} */
    check(world) {
        this.renew();
        if (this.#failure === null && this.#thrown === null) return;
        const [failure, thrown] = [this.takeFailure(), this.#thrown];
        this.#thrown = null;
        if (thrown) throw thrown.error;
        const status = world && this.status?.fromResult?.(this.wasm.world_error_status(world.pointer), world);
        throw new Refusal(reword(failure), status ?? (/out of memory/.test(failure) ? "outOfMemory" : "badArgument"));
    }

    /** The engine's latest message, which will then not be thrown. */
    takeFailure() {
        const failure = this.#failure ?? "";
        this.#failure = null;
        return failure;
    }

    /** Memory that lasts until the call is left. It is not cleared. @type {(size: number) => number} */
    reserve(size) {
        if (this.#used + size > SCRATCH) return this.hold(size);
        const at = this.#scratch + this.#used;
        this.#used += (size + 7) & ~7;
        return at;
    }

    /** The same from the heap, so that its address is unlike any world's. @type {(size: number) => number} */
    hold(size) {
        const at = size < 2 ** 31 ? this.wasm.allocate(size) : 0;
        this.renew();
        if (!at) throw new Refusal(`needs ${size} bytes, and the module is out of memory`, "outOfMemory");
        this.#held[this.#heldCount++] = this.#used;
        this.#held[this.#heldCount++] = at;
        this.#used += 8;
        return at;
    }

    /** An argument that goes by address. @type {(codec: Codec, value: unknown, world: Context, name: string) => number} */
    put(codec, value, world, name) {
        try {
            const at = this.reserve(codec.size);
            codec.write(at, value, world);
            return at;
        } catch (error) {
            throw within(error, name);
        }
    }

    /** An argument that goes as a number. @type {(codec: Required<Codec>, value: unknown, world: Context, name: string) => unknown} */
    pass(codec, value, world, name) {
        try {
            return codec.toArgument(value, world);
        } catch (error) {
            throw within(error, name);
        }
    }

    /**
     * An argument that is an array. It must have `length` items if that is given, for the reason in `why`.
     * @type {(item: Codec, value: unknown, world: Context, name: string, length?: number, why?: string) => number}
     */
    putArray(item, value, world, name, length, why) {
        try {
            return this.writeArray(item, value, world, length, why);
        } catch (error) {
            throw within(error, name);
        }
    }

    /** Vectors may also come as one run of numbers. @type {(item: Codec, value: unknown, world: Context, length?: number, why?: string) => number} */
    writeArray(item, value, world, length, why) {
        if (!isList(value)) throw mismatch("an array", value);
        const given = value.length;
        const part = item.part && typeof value[0] === "number" ? item.part : item;
        const count = (given * part.size) / item.size;
        if (count % 1) throw new Refusal(`has ${given} numbers, but each vector needs ${item.size / part.size}`);
        if (count !== (length ?? count)) throw new Refusal(`has ${count} items, but needs ${length}: ${why}`);
        const at = this.reserve(count * item.size);
        if (part.Packed && value instanceof part.Packed) new part.Packed(this.bytes.buffer, at, given).set(value);
        else this.writeItems(part, at, value, given, world);
        this.length = count;
        return at;
    }

    /** @type {(item: Codec, at: number, value: ArrayLike<unknown>, count: number, world: Context) => void} */
    writeItems(item, at, value, count, world) {
        let i = 0;
        try {
            for (; i < count; i++) item.write(at + i * item.size, value[i], world);
        } catch (error) {
            throw within(error, i);
        }
    }

    /** Numbers and vectors come in a typed array. @type {(item: Codec, at: number, count: number, world: Context) => unknown} */
    readArray(item, at, count, world) {
        const { Packed } = item.part ?? item;
        if (Packed) return new Packed(this.bytes.buffer.slice(at, at + count * item.size));
        return this.readItems(item, at, count, world);
    }

    /** @type {(item: Codec, at: number, count: number, world: Context) => unknown[]} */
    readItems(item, at, count, world) {
        const items = [];
        for (let i = 0; i < count; i++) items.push(item.read(at + i * item.size, world));
        return items;
    }

    /** @type {(at: number) => string} */
    readString(at) {
        return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
    }

    /**
     * Calls a function that fills arrays and says how many items there are in all.
     * @type {(items: Codec[], world: Context, call: (arrays: number[], capacity: number) => number) => unknown[]}
     */
    fill(items, world, call) {
        for (let capacity = Math.ceil(FIRST_FILL / items[0].size); ;) {
            const arrays = items.map(({ size }) => this.reserve(capacity * size));
            arrays.forEach((at, i) => this.bytes.fill(0, at, at + capacity * items[i].size));
            const count = call(arrays, capacity);
            this.check(world);
            if (count <= capacity) return arrays.map((at, i) => this.readArray(items[i], at, count, world));
            capacity = count;
        }
    }

    /** A solver's verdict with its answers. @type {(verdict: any, key: string, item: Codec, at: number) => object} */
    conclude({ status, count, ...rest }, key, item, at) {
        if (status !== "ok") throw new Refusal(reword(rest.message), status);
        return { ...rest, [key]: this.readItems(item, at, count, null) };
    }

    /** Options with all their fields filled in. @type {(codec: Codec, options: unknown, call: string) => unknown} */
    copy(codec, options, call) {
        return this.run(null, call, () => codec.read(this.put(codec, options, null, "options"), null));
    }

    /**
     * An exception must not pass through the engine, which would be left in the middle of its work. So it waits until
     * the call returns, and the rest of that call runs as if there were no callbacks.
     * @type {(index: number, user: number, addresses: number) => boolean}
     */
    #callBack(index, user, addresses) {
        const listener = this.listeners.get(user);
        if (this.#thrown || !listener) return true;
        this.renew();
        const { world, holder } = listener;
        const { key, parameters } = this.callbacks[index];
        const failure = this.#failure;
        this.#failure = null;
        this.depth++;
        if (world) world.callbacks++;
        try {
            if (this.depth > MAX_DEPTH) throw new Refusal(`callbacks are nested over ${MAX_DEPTH} deep`, "overLimit");
            const address = (/** @type {number} */ i) => this.view.getUint32(addresses + 4 * i, true);
            const values = parameters.map((codec, i) => codec.read(address(i), world));
            const result = holder[key](...values);
            const [first] = parameters;
            first.edit?.(address(0), values[0], world);
            return first.edit ? result !== false : Boolean(result);
        } catch (error) {
            this.#thrown = { error: explain(error, key) };
            return true;
        } finally {
            if (world) world.callbacks--;
            this.depth--;
            this.#failure = failure;
        }
    }
}
