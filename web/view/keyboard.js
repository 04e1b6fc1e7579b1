// Decides whether a key is for the page or for the control that has the focus. A control keeps its own keys only if
// the keyboard led to it: after a click it has the focus too, but the visitor has not asked for that.

/** The controls that each key works. @type {[RegExp, string][]} */
const OWN_KEYS = [
    [/^Space$/, "button, select, [type=checkbox]"],
    [/^Arrow/, "select, [type=range], #excerpt"],
];

let isFocusByPointer = false;
addEventListener("pointerdown", () => (isFocusByPointer = true), true);
addEventListener("keydown", ({ key }) => key === "Tab" && (isFocusByPointer = false), true);

/** Takes a key for the page, unless something else has a better claim to it. @type {(event: KeyboardEvent) => boolean} */
export function claimKey(event) {
    const focused = document.activeElement;
    const isOwn = OWN_KEYS.some(([codes, controls]) => codes.test(event.code) && focused?.matches(controls));
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (event.defaultPrevented || isChord || document.querySelector("dialog[open]") || (isOwn && !isFocusByPointer))
        return false;
    // Or the control would act on the key too, when it comes up.
    if (isFocusByPointer && focused instanceof HTMLElement) focused.blur();
    event.preventDefault();
    return true;
}
