// The errors that calls throw, and how they come by the name of the call and of the option.

/** What a call throws when the engine refuses it. */
export class CaromError extends Error {
    name = "CaromError";

    /**
     * @param {string} message
     * @param {string} status
     */
    constructor(message, status) {
        super(message);
        this.status = status;
    }
}

/** Travels from where a fault is found up to the call, which throws a proper error in its place. */
export class Refusal {
    /** The argument and the options within it, as in `def.shape.position.x`. */
    place = "";

    /**
     * @param {string} cause
     * @param {string} [status] the engine's; without one it is a wrong type
     */
    constructor(cause, status) {
        this.cause = cause;
        this.status = status;
    }
}

/** @type {(value: unknown) => string} */
export function describe(value) {
    if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return "a function";
    if (typeof value !== "object" || !value) return String(value);
    if (isList(value)) return `an array of ${value.length}`;
    const kind = value.constructor?.name;
    return kind && kind !== "Object" ? `an object of class ${kind}` : "an object";
}

/** @type {(value: unknown) => value is ArrayLike<any>} */
export const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** @type {(wanted: string, value: unknown) => Refusal} */
export const mismatch = (wanted, value) => new Refusal(`must be ${wanted}, not ${describe(value)}`);

/** Adds a step to the front of a refusal's place. @type {(error: unknown, key: string | number) => unknown} */
export function within(error, key) {
    if (error instanceof Refusal) {
        const step = typeof key === "number" ? `[${key}]` : key;
        error.place = step + (error.place && !error.place.startsWith("[") ? "." : "") + error.place;
    }
    return error;
}

/** What a call should throw. A callback's own exception stays as it is. @type {(error: unknown, call: string) => unknown} */
export function explain(error, call) {
    if (!(error instanceof Refusal)) return error;
    const message = `${call}: ${error.place}${error.place && " "}${error.cause}`;
    return error.status ? new CaromError(message, error.status) : new TypeError(message);
}

/** Drops the C function's name from a message, and spells fields as JavaScript does. @type {(message: string) => string} */
export const reword = (message) =>
    message
        .replace(/^crmd?_\w+: /, "")
        .replace(/\b(?!crm)[a-z]+(_[a-z]+)+\b/g, (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
