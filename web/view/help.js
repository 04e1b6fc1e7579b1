// Lists the controls of what is playing, in a dialog.
import { element, setText } from "./panel.js";

/** @import { Show } from "./player.js" */

/** @typedef {[string, string, string]} Control What it does, how with a mouse and keys, and how by touch */

/** @type {(show: Show) => Control[]} */
function controlsOf({ source, controls = [], press, namesBodies, takesSpace }) {
    const isFlat = source.model.dimensions === 2;
    /** @type {(Control | false | undefined)[]} */
    const all = [
        ...controls,
        press && ["Move a body, rope or cloth", "Drag it", "Drag it"],
        namesBodies && ["Name a shape", "Point at it", "Tap it"],
        !isFlat && ["Orbit", "Drag the background", "Drag the background"],
        isFlat
            ? ["Pan", "Drag the background", "Drag the background"]
            : ["Pan", "Drag with Shift, or the right button", "Two fingers"],
        ["Zoom", "Wheel", "Pinch"],
        ["Reset the view", "V", "The button that appears"],
        ["Play or pause", takesSpace ? "P" : "Space or P", "The round button"],
        ["Step back, step on", "Comma, full stop", "The buttons beside it"],
        ["Rewind, restart", "B, R", "The first two buttons"],
        ["Go to a time", "Drag on the energy plot", "Drag on the energy plot"],
    ];
    return all.filter((control) => !!control);
}

/** @type {(show: Show) => void} */
export function showHelp(show) {
    setText("help-title", show.title);
    setText("help-blurb", show.blurb);
    const table = element("controls", HTMLTableSectionElement);
    table.replaceChildren();
    for (const control of controlsOf(show)) {
        const row = table.insertRow();
        for (const text of control) row.insertCell().textContent = text;
    }
    element("help", HTMLDialogElement).showModal();
}
