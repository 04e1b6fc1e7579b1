// How each kind of C value is checked, written to the module's memory and read back.
import { Refusal, isList, mismatch, within } from "./errors.js";
import { addressOf } from "./resources.js";

/** @import { Kind } from "./handles.js" */
/** @import { Context, Instance } from "./instance.js" */

/**
 * @typedef {object} Codec
 * @property {number} size in bytes
 * @property {(at: number, value: any, world: Context) => void} write throws a refusal for a wrong value
 * @property {(at: number, world: Context) => any} read
 * @property {(value: any, world: Context) => any} [toArgument] for what is passed as one number
 * @property {(number: any, world: Context) => any} [fromResult]
 * @property {any} [Packed] the typed array that holds many
 * @property {Codec} [part] of a vector
 * @property {(at: number, value: any, world: Context) => void} [edit] takes back what a callback has changed
 */
/** @typedef {[key: string, offset: number, codec: Codec, fallback?: () => unknown]} Field */
/**
 * @typedef {object} Layout
 * @property {number} size
 * @property {Codec["read"]} read
 * @property {Field[]} [fields] in the order in which they are written
 * @property {number} [editableFrom] the offset of the first that a callback may change
 * @property {number} [userAt] that of the `user` pointer, if it has callbacks
 * @property {boolean} [lasts] whether the world keeps those
 */

/** @type {(value: unknown) => value is null | undefined} */
export const isAbsent = (value) => value === undefined || value === null;

/** @type {(value: any) => any} */
const same = (value) => value;

/** @type {(value: unknown) => number} */
function number(value) {
    if (typeof value !== "number") throw mismatch("a number", value);
    return value;
}

/** @type {(low: number, high: number) => (value: any) => number} */
const whole = (low, high) => (value) => {
    if (Number.isInteger(value) && value >= low && value <= high) return value;
    throw mismatch(`a whole number from ${low} to ${high}`, value);
};

/** @type {(value: unknown) => number} */
function truth(value) {
    if (typeof value !== "boolean") throw mismatch("true or false", value);
    return Number(value);
}

/** @type {(value: unknown) => bigint} */
function id(value) {
    if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) throw mismatch("a 64-bit bigint", value);
    return value;
}

/** @type {(names: Iterable<string>) => string} */
const quoted = (names) => [...names].map((name) => `"${name}"`).join(", ");

/** Geometry that points to its definition in C. It is written afresh for each call that it is given to. */
export class Recipe {
    #instance;
    #make;

    /**
     * @param {Instance} instance
     * @param {(at: number, world: Context) => void} make
     */
    constructor(instance, make) {
        this.#instance = instance;
        this.#make = make;
    }

    /** @type {(value: any, instance: Instance, at: number, world: Context) => void} */
    static write(value, instance, at, world) {
        if (!(value instanceof Recipe) || value.#instance !== instance) {
            throw mismatch("what a function of this entry point gave", value);
        }
        value.#make(at, world);
    }

    /** @type {(instance: Instance, geometry: Codec, make: (at: number, world: Context) => void) => object} */
    static geometry(instance, geometry, make) {
        const at = instance.reserve(geometry.size);
        make(at, null);
        return { ...geometry.read(at, null), terrain: new Recipe(instance, make) };
    }
}

export class Codecs {
    #instance;

    /** @param {Instance} instance */
    constructor(instance) {
        this.#instance = instance;
        /** @type {Required<Pick<Codec, "toArgument" | "fromResult">> & Codec} */
        this.float32 = {
            size: 4,
            Packed: Float32Array,
            toArgument: number,
            fromResult: same,
            write: (at, value) => instance.view.setFloat32(at, number(value), true),
            read: (at) => instance.view.getFloat32(at, true),
        };
        this.float64 = this.#scalar("Float64", number, same, Float64Array);
        this.int32 = this.#scalar("Int32", whole(-(2 ** 31), 2 ** 31 - 1), same, Int32Array);
        // JavaScript's operators on bits give signed numbers.
        this.uint32 = this.#scalar("Uint32", whole(-(2 ** 31), 2 ** 32 - 1), (value) => value >>> 0, Uint32Array);
        this.uint16 = this.#scalar("Uint16", whole(0, 65535), same, Uint16Array);
        this.uint8 = this.#scalar("Uint8", whole(0, 255), same, Uint8Array);
        this.bool = this.#scalar("Uint8", truth, Boolean);
        const safe = whole(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
        this.int64 = this.#scalar("BigInt64", (value) => BigInt(safe(value)), Number);
        this.uint64 = this.#scalar("BigUint64", id, (value) => BigInt.asUintN(64, value));
        this.string = this.#scalar(
            "Uint32",
            (text) => this.#putString(text),
            (at) => (at ? instance.readString(at) : ""),
        );
        this.characters = { read: (/** @type {number} */ at) => instance.readString(at) };
        this.userData = this.#scalar(
            "Uint32",
            (value, world) => world?.userData.add(value) ?? 0,
            (key, world) => world?.userData.get(key),
        );
    }

    /** @type {(type: string, toArgument: NonNullable<Codec["toArgument"]>, fromResult: NonNullable<Codec["fromResult"]>, Packed?: unknown) => Codec} */
    #scalar(type, toArgument, fromResult, Packed) {
        const instance = this.#instance;
        const [get, set] = ["get", "set"].map((verb) => Reflect.get(DataView.prototype, verb + type));
        return {
            size: Number(type.replace(/\D+/, "")) / 8,
            Packed,
            toArgument,
            fromResult,
            write(at, value, world) {
                const converted = toArgument(value, world);
                set.call(instance.view, at, converted, true);
            },
            read: (at, world) => fromResult(get.call(instance.view, at, true), world),
        };
    }

    /** @type {(text: unknown) => number} */
    #putString(text) {
        if (typeof text !== "string" || text.includes("\0")) throw mismatch("a string with no null character", text);
        return this.#instance.writeArray(this.uint8, new TextEncoder().encode(`${text}\0`), null);
    }

    /** An enum, as a string. @type {(values: Record<string, number>) => Codec} */
    choice(values) {
        const numbers = new Map(Object.entries(values));
        const names = new Map([...numbers].map(([name, value]) => [value, name]));
        /** @type {(name: string) => number} */
        function toNumber(name) {
            const found = numbers.get(name);
            if (found === undefined) throw mismatch(`one of ${quoted(numbers.keys())}`, name);
            return found;
        }
        return this.#scalar("Int32", toNumber, (value) => names.get(value));
    }

    /** Bits, as an array of strings. Only single bits are read. @type {(values: Record<string, number>) => Codec} */
    flags(values) {
        const flag = this.choice(values);
        const single = Object.keys(values).filter((name) => !(values[name] & (values[name] - 1)));
        /** @type {(names: unknown) => number} */
        function toBits(names) {
            if (!Array.isArray(names)) throw mismatch(`an array of any of ${quoted(Object.keys(values))}`, names);
            return names.reduce((bits, name) => bits | flag.toArgument?.(name, null), 0);
        }
        return this.#scalar("Uint32", toBits, (bits) => single.filter((name) => bits & values[name]));
    }

    /** A minifier changes the name of a class. @type {(Kind: Kind, name: string) => Codec} */
    handle(Kind, name) {
        const instance = this.#instance;
        /** @type {(value: unknown) => bigint} */
        function toArgument(value) {
            if (value instanceof Kind) return value.id;
            throw mismatch(`a ${name} of this entry point`, value);
        }
        return {
            size: 8,
            toArgument,
            write: (at, value) => instance.view.setBigUint64(at, value === null ? 0n : toArgument(value), true),
            read: (at, world) => world?.table(Kind).read(instance.view, at) ?? null,
        };
    }

    /** @type {(Kind: new (...parts: any[]) => object, name: string) => Codec} */
    resource(Kind, name) {
        /** @type {(value: unknown) => number} */
        function toAddress(value) {
            if (value instanceof Kind) return addressOf(value);
            throw mismatch(`a ${name} of this entry point`, value);
        }
        const codec = this.#scalar("Uint32", toAddress, same);
        return { ...codec, write: (at, value, world) => void (value === null || codec.write(at, value, world)) };
    }

    /** @type {(index: number) => Codec} */
    callback(index) {
        const address = this.#instance.wasm.callback(index);
        /** @type {(value: unknown) => number} */
        function toAddress(value) {
            if (value === null) return 0;
            if (typeof value !== "function") throw mismatch("a function", value);
            return address;
        }
        return this.#scalar("Uint32", toAddress, same);
    }

    /** An array, or any object with these keys, such as a vector of three.js. @type {(part: Codec, layout: Layout) => Codec} */
    vector(part, { size, read }) {
        const count = size / part.size;
        const keys = [..."xyzw".slice(0, count)];
        /** @type {Codec["write"]} */
        function write(at, value) {
            const inOrder = isList(value);
            if (inOrder ? value.length !== count : typeof value !== "object" || !value) {
                throw mismatch(`{ ${keys.join(", ")} } or an array of ${count}`, value);
            }
            let i = 0;
            try {
                for (; i < count; i++) {
                    const named = inOrder ? value[i] : i < 2 ? (i ? value.y : value.x) : i < 3 ? value.z : value.w;
                    part.write(at + i * part.size, named, null);
                }
            } catch (error) {
                throw within(error, inOrder ? i : keys[i]);
            }
        }
        return { size, part, read, write };
    }

    /** @type {(layout: Layout) => Codec} */
    struct({ size, read, fields = [], editableFrom, userAt, lasts }) {
        const instance = this.#instance;
        const keys = new Set(fields.map(([key]) => key));

        /** @type {(at: number, value: any, world: Context, from: number) => void} */
        function writeFields(at, value, world, from) {
            let key = "";
            try {
                for (key in value) {
                    if (!keys.has(key)) throw new Refusal(`is unknown; the keys here are ${[...keys].join(", ")}`);
                }
                for (const field of fields) {
                    key = field[0];
                    const given = value[key];
                    const part = given === undefined ? field[3]?.() : given;
                    if (part !== undefined && field[1] >= from) field[2].write(at + field[1], part, world);
                }
            } catch (error) {
                throw within(error, key);
            }
        }

        /** @type {Codec["write"]} */
        function write(at, value, world) {
            if (typeof value !== "object" || !value || isList(value)) throw mismatch("an object", value);
            instance.bytes.fill(0, at, at + size);
            writeFields(at, value, world, 0);
            if (userAt === undefined) return;
            const user = lasts && world ? world.pointer : instance.hold(1);
            instance.listeners.set(user, { world, holder: value });
            instance.view.setUint32(at + userAt, user, true);
        }

        if (editableFrom === undefined) return { size, read, write };
        return { size, read, write, edit: (at, value, world) => writeFields(at, value, world, editableFrom) };
    }

    /** A struct that may also be given as the name of a preset. @type {(codec: Codec, presets: () => Record<string, unknown>) => Codec} */
    named(codec, presets) {
        /** @type {Codec["write"]} */
        function write(at, value, world) {
            if (typeof value !== "string") return codec.write(at, value, world);
            if (Object.hasOwn(presets(), value)) return codec.write(at, presets()[value], world);
            throw mismatch(`an object or one of ${quoted(Object.keys(presets()))}`, value);
        }
        return { ...codec, write };
    }

    /** A field that may be null. @type {(put: (at: number, value: any, world: Context) => number, get?: (at: number, target: number, world: Context) => unknown) => Codec} */
    #indirect(put, get) {
        const instance = this.#instance;
        return {
            size: 4,
            write: (at, value, world) => this.uint32.write(at, value === null ? 0 : put(at, value, world), world),
            read(at, world) {
                const target = instance.view.getUint32(at, true);
                return target ? get?.(at, target, world) : null;
            },
        };
    }

    /** @type {(codec: Codec) => Codec} */
    pointer(codec) {
        return this.#indirect(
            (_, value, world) => {
                const target = this.#instance.reserve(codec.size);
                codec.write(target, value, world);
                return target;
            },
            (_, target, world) => codec.read(target, world),
        );
    }

    /** A pointer whose count, of `each` items at a time, is `countAt` bytes on. @type {(item: Codec, countAt: number, each: number) => Codec} */
    countedArray(item, countAt, each) {
        const instance = this.#instance;
        return this.#indirect(
            (at, value, world) => {
                const target = instance.writeArray(item, value, world);
                const { length } = instance;
                if (length % each) throw new Refusal(`has ${length} items, which is no multiple of ${each}`);
                this.int32.write(at + countAt, length / each, world);
                return length && target;
            },
            (at, target, world) => instance.readArray(item, target, each * this.int32.read(at + countAt, world), world),
        );
    }

    /** A pointer to as many items as the other fields call for. @type {(item: Codec, length: (at: number) => number, why: string) => Codec} */
    sizedArray(item, length, why) {
        return this.#indirect((at, value, world) => this.#instance.writeArray(item, value, world, length(at), why));
    }

    /** An array within the struct, perhaps with a count `countAt` bytes on. @type {(item: Codec, capacity: number, countAt?: number) => Codec} */
    fixedArray(item, capacity, countAt) {
        const instance = this.#instance;
        return {
            size: capacity * item.size,
            write: (at, value, world) => {
                if (!isList(value) || value.length > capacity) throw mismatch(`an array of up to ${capacity}`, value);
                instance.writeItems(item, at, value, value.length, world);
                if (countAt) this.int32.write(at + countAt, value.length, world);
            },
            read: (at, world) =>
                instance.readItems(item, at, countAt ? this.int32.read(at + countAt, world) : capacity, world),
        };
    }

    /** The field that holds a recipe, in a geometry that starts `geometryAt` bytes on. @type {(geometryAt: number) => Pick<Codec, "write">} */
    recipe(geometryAt) {
        return { write: (at, value, world) => Recipe.write(value, this.#instance, at + geometryAt, world) };
    }
}
