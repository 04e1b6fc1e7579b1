// The four keys that the gallery's games use, from a keyboard or from buttons on the screen.
import { claimKey } from "../view/keyboard.js";
import { element } from "../view/panel.js";

/** @typedef {"left" | "right" | "up" | "down"} Key */

/** @type {Record<string, Key | undefined>} */
const BY_CODE = {
    ArrowLeft: "left",
    KeyA: "left",
    ArrowRight: "right",
    KeyD: "right",
    ArrowUp: "up",
    KeyW: "up",
    ArrowDown: "down",
    KeyS: "down",
};
const SIGNS = { left: "←", right: "→", up: "↑", down: "↓" };

export class Keys {
    /** Whether any has been pressed since the scene began. Until then a game plays itself. */
    used = false;
    /** @type {Key[]} */
    #offered = [];
    /** @type {Key | undefined} */
    #space;
    /** By what holds each down: a key's code, or a finger. @type {Map<string | number, Key>} */
    #down = new Map();
    /** @type {Set<Key>} */
    #tapped = new Set();

    /** @param {() => void} pressed */
    constructor(pressed) {
        this.pressed = pressed;
        /** @type {(event: KeyboardEvent) => void} */
        const take = (event) => {
            const key = event.code === "Space" ? this.#space : BY_CODE[event.code];
            if (key && this.#offered.includes(key) && claimKey(event) && !this.#down.has(event.code))
                this.#press(event.code, key);
        };
        // A game has its keys before the player does.
        addEventListener("keydown", take, true);
        addEventListener("keyup", ({ code }) => this.#down.delete(code));
        addEventListener("blur", () => this.#down.clear());
    }

    /** @type {(holder: string | number, key: Key) => void} */
    #press(holder, key) {
        this.used = true;
        this.#down.set(holder, key);
        this.#tapped.add(key);
        this.pressed();
    }

    /** The keys that are down, and those that went down and up again since the last call. */
    take() {
        const keys = new Set([...this.#down.values(), ...this.#tapped]);
        this.#tapped.clear();
        return keys;
    }

    /** The space bar may stand for one of them. @type {(keys: Key[], space?: Key) => void} */
    offer(keys, space) {
        [this.#offered, this.#space, this.used] = [keys, space, false];
        this.#down.clear();
        this.#tapped.clear();
        const buttons = keys.map((key) => {
            const button = Object.assign(document.createElement("button"), { textContent: SIGNS[key], ariaLabel: key });
            button.tabIndex = -1;
            button.onpointerdown = ({ pointerId }) => {
                button.setPointerCapture(pointerId);
                this.#press(pointerId, key);
            };
            button.onlostpointercapture = ({ pointerId }) => this.#down.delete(pointerId);
            button.oncontextmenu = (event) => event.preventDefault();
            return button;
        });
        element("pad", HTMLElement).replaceChildren(...buttons);
    }
}
