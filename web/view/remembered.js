// Keeps what a function has made of each object.

/**
 * @template {object} Key
 * @template Value
 * @param {(key: Key) => Value} make
 * @returns {(key: Key) => Value}
 */
export function remembered(make) {
    /** @type {WeakMap<Key, Value>} */
    const made = new WeakMap();
    return (key) => {
        if (!made.has(key)) made.set(key, make(key));
        return /** @type {Value} */ (made.get(key));
    };
}
