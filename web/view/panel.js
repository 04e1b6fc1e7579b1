// The player's markup. It is fixed: whatever comes from a scene is put in afterwards, as text.

/** @type {(name: string, label: string, path: string) => string} */
const iconButton = (name, label, path) =>
    `<button id="${name}" class="icon" title="${label}" aria-label="${label.split(" (")[0]}">
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg></button>`;

export const PLAY_ICON = "M8 5v14l11-7z";
export const PAUSE_ICON = "M7 5h3.6v14H7zm6.4 0H17v14h-3.6z";

export const PANEL = `
<div id="stage">
    <canvas id="marks" role="img" aria-labelledby="title"></canvas>
    <header id="heading">
        <div><h1 id="title"></h1><p id="blurb"></p></div>
        <dl id="figures"></dl>
    </header>
    <div id="pad"></div>
    <button id="recenter" title="Reset the view (V)" hidden>Reset the view</button>
    <div id="label" hidden></div>
    <div id="notice" role="alert" hidden>
        <span id="message"></span><button id="dismiss">Dismiss</button><div id="detail"></div>
    </div>
    <div id="loading" role="status"></div>
</div>
<footer id="transport">
    <div id="timeline">
        <canvas id="plot"></canvas>
        <input id="slider" type="range" aria-label="Time" min="0" max="1" value="0">
    </div>
    <div id="legend">
        <span class="kinetic">Kinetic <b id="kinetic"></b></span>
        <span class="total">With potential <b id="total"></b></span>
        <b id="time"></b>
    </div>
    <div id="buttons">
        ${iconButton("restart", "Restart (R)", "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z")}
        ${iconButton("rewind", "Rewind (B)", "M11.5 6v12L3 12zM20.5 6v12L12 12z")}
        ${iconButton("back", "Step back (,)", "M6 6h2.4v12H6zm12 0v12l-8.6-6z")}
        ${iconButton("play", "Play (space)", PLAY_ICON)}
        ${iconButton("step", "Step (.)", "M15.6 6H18v12h-2.4zM6 6l8.6 6L6 18z")}
        <select id="speed" aria-label="Speed" title="Speed">
            <option value="1">1×</option><option value="0.5">½×</option><option value="0.25">¼×</option>
            <option value="0.1">⅒×</option><option value="0.02">¹⁄₅₀×</option>
        </select>
        <button id="ask" class="icon" title="Controls (?)" aria-label="Controls">?</button>
    </div>
    <div id="switches">
        <label><input id="contacts" type="checkbox">Contacts</label>
        <label><input id="impacts" type="checkbox" checked>Impacts</label>
    </div>
</footer>
<dialog id="help" aria-labelledby="help-title">
    <form method="dialog">
        <header><h2 id="help-title"></h2><button>Close</button></header>
        <p id="help-blurb"></p>
        <table>
            <thead><tr><th>To</th><th>Mouse and keys</th><th>Touch</th></tr></thead>
            <tbody id="controls"></tbody>
        </table>
    </form>
</dialog>`;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`The page has no ${id}`);
    return found;
}

/** @type {(id: string, text: string) => void} */
export function setText(id, text) {
    const target = element(id, HTMLElement);
    if (target.textContent !== text) target.textContent = text;
}

/** No text takes the notice away. @type {(text: string, ...detail: Node[]) => void} */
export function showNotice(text, ...detail) {
    setText("message", text);
    element("detail", HTMLElement).replaceChildren(...detail);
    element("notice", HTMLElement).hidden = !text;
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(figures: [string, string][]) => void} */
export function showFigures(figures) {
    const list = element("figures", HTMLElement);
    if (list.textContent === figures.flat().join("")) return;
    list.replaceChildren(
        ...figures.map(([name, value]) => {
            const row = document.createElement("div");
            row.appendChild(document.createElement("dt")).textContent = name;
            row.appendChild(document.createElement("dd")).textContent = value;
            return row;
        }),
    );
}

/** More pixels than two for each of CSS's cost much and show little. */
export const pixelRatio = () => Math.min(devicePixelRatio, 2);

/** Clears a canvas, sized to its box, for drawing in CSS pixels. @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function freshContext(canvas) {
    const ratio = pixelRatio();
    const [width, height] = [Math.round(canvas.clientWidth * ratio), Math.round(canvas.clientHeight * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.scale(ratio, ratio);
    return context;
}
