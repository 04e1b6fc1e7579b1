// Shows the place in a scene file that an error is about.

/** Lines on each side of it, and characters of a line. */
const [LINES_AROUND, LINE_WIDTH] = [100, 160];

/** JSON starts with an ASCII character, so UTF-16 shows even without a byte order mark. @type {(bytes: Uint8Array) => string} */
function encodingOf([first, second]) {
    if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "UTF-16LE";
    if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "UTF-16BE";
    return "UTF-8";
}

/** @type {(bytes: Uint8Array) => string} */
export const decodeText = (bytes) => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** The numbered lines around the one that a message names, which is marked; or null if it names none. @type {(bytes: Uint8Array, message: string) => HTMLElement | null} */
export function excerptFor(bytes, message) {
    const place = /^line (\d+)(?:, column (\d+))?/.exec(message);
    if (!place) return null;
    const [line, column] = [Number(place[1]), Number(place[2] ?? 0)];
    const first = Math.max(line - LINES_AROUND, 1);
    const lines = decodeText(bytes)
        .split(/\r\n|\r|\n/, line + LINES_AROUND)
        .slice(first - 1);
    const from = column > LINE_WIDTH ? column - LINE_WIDTH / 2 : 0;
    const excerpt = Object.assign(document.createElement("pre"), { id: "excerpt", tabIndex: 0 });
    lines.forEach((text, i) => {
        const row = excerpt.appendChild(document.createElement(first + i === line ? "mark" : "span"));
        row.dataset.line = String(first + i);
        row.textContent = `${from ? "…" : ""}${text.slice(from, from + LINE_WIDTH)}${text.length > from + LINE_WIDTH ? "…" : ""}`;
    });
    return excerpt;
}
