// The playground's page: opens a scene from the gallery or from the visitor's own file, and hands it to the player.
import { element, messageOf, setText, showNotice } from "../view/panel.js";
import { Player } from "../view/player.js";
import { Engine, fetchOwn } from "./engine.js";
import { excerptFor } from "./excerpt.js";
import { GALLERY } from "./gallery.js";
import { Keys } from "./keys.js";
import { Live } from "./live.js";
import { readOwnFile } from "./own_file.js";
import { playLive } from "./show.js";

/** @import { Billing } from "./show.js" */

export const player = new Player(/** @type {HTMLElement} */ (document.querySelector("main")));
const keys = new Keys(() => player.intervene());
const links = GALLERY.map(({ id, title, dimensions }) => {
    const link = Object.assign(document.createElement("a"), { href: `#${id}`, textContent: title });
    // Choosing what the address already names makes no "hashchange".
    link.onclick = () => void (link.hash === location.hash && openFromAddress());
    link.dataset.dimensions = String(dimensions);
    return link;
});
let requests = 0;
/** @type {{engine: Engine, id: string} | null} */
let shown = null;
/** A browser remembers a module that it could not fetch for as long as the page lives. */
let lacksModule = false;

/** @type {(id: string) => void} */
function setAddress(id) {
    history.replaceState(null, "", location.pathname + location.search + (id && `#${id}`));
}

/** @type {(billing: Billing) => void} */
function markInGallery({ id, title }) {
    for (const link of links) link.ariaCurrent = link.hash === `#${id}` ? "page" : null;
    links.find((link) => link.ariaCurrent)?.scrollIntoView({ block: "nearest", inline: "center" });
    document.title = `${title} · Carom playground`;
    if (!id || location.hash) setAddress(id);
}

/** @type {(title: string) => void} */
function showLoading(title) {
    document.body.ariaBusy = String(!!title);
    setText("loading", title && `Loading ${title}…`);
}

/** @type {(title: string, error: unknown, text: string | Uint8Array) => void} */
function showFailure(title, error, text) {
    const excerpt = typeof text === "string" ? null : excerptFor(text, messageOf(error));
    showNotice(`${title}: ${messageOf(error)}`, ...(excerpt ? [excerpt] : []));
    const mark = excerpt?.querySelector("mark");
    if (excerpt && mark) excerpt.scrollTop = mark.offsetTop - (excerpt.clientHeight - mark.offsetHeight) / 2;
    if (shown) setAddress(shown.id);
    // That is what an import throws when it cannot fetch.
    lacksModule ||= error instanceof Error && error.cause instanceof TypeError;
}

/** @type {() => Promise<typeof import("./three_painter.js")>} */
const importPainter = () =>
    import("./three_painter.js").catch((cause) => Promise.reject(new Error("cannot load three.js", { cause })));

/** A scene that cannot be opened leaves the one before it as it was. @type {(billing: Billing, read: () => Promise<string | Uint8Array>) => Promise<void>} */
async function open(billing, read) {
    const request = ++requests;
    showLoading(billing.title);
    /** @type {string | Uint8Array} */
    let text = "";
    /** Whichever engine is not being shown in the end. @type {Engine | undefined} */
    let spare;
    try {
        text = await read();
        const engine = (spare = await Engine.load(text));
        const three = engine.model.dimensions === 3 ? await importPainter() : null;
        if (request !== requests) return;
        playLive(player, keys, new Live(engine), billing, {
            restart: () => void open({ ...billing, isBusy: !player.impacts.checked }, async () => text),
            paintSolids: three?.threePainter,
        });
        [spare, shown] = [shown?.engine, { engine, id: billing.id }];
        markInGallery(billing);
    } catch (error) {
        if (request === requests) showFailure(billing.title, error, text);
    } finally {
        spare?.free();
        if (request === requests) showLoading("");
    }
}

async function openFromAddress() {
    if (lacksModule) return location.reload();
    const asked = location.hash;
    const exhibit = GALLERY.find(({ id }) => `#${id}` === asked) ?? GALLERY[0];
    const { id, scene } = exhibit;
    await open(exhibit, async () =>
        typeof scene === "string" ? (await fetchOwn(`scenes/${scene}`)).text() : JSON.stringify(await scene()),
    );
    if (asked && asked !== `#${id}` && shown?.id === id) showNotice(`The gallery has no scene ${asked.slice(0, 80)}`);
}

/** @type {(file: File | undefined) => void} */
function openFile(file) {
    const blurb = "Your scene runs in this page, and is sent nowhere. Point at anything for its name.";
    if (file) open({ id: "", title: file.name, blurb, look: {} }, () => readOwnFile(file));
}

const chooser = element("file", HTMLInputElement);
element("open", HTMLButtonElement).onclick = () => chooser.click();
chooser.onchange = () => {
    openFile(chooser.files?.[0]);
    // Or choosing the same file again, after an edit, would do nothing.
    chooser.value = "";
};
addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", !!event.dataTransfer?.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    openFile(event.dataTransfer?.files[0]);
});

element("gallery", HTMLElement).append(...links);
addEventListener("hashchange", openFromAddress);
openFromAddress();
