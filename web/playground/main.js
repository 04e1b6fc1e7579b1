// The playground's page: opens a scene from the gallery or from the visitor's own file, and hands it to the player.
import { element, messageOf, showNotice } from "../view/panel.js";
import { Player } from "../view/player.js";
import { Engine, fetchOwn } from "./engine.js";
import { GALLERY } from "./gallery.js";
import { Hand } from "./hand.js";
import { Keys } from "./keys.js";
import { Live } from "./live.js";
import { readSceneText } from "./scene_text.js";

/** @import { Exhibit } from "./gallery.js" */

/** @typedef {Pick<Exhibit, "id" | "title" | "blurb" | "look" | "rules" | "leash" | "isBusy">} Billing An own file's `id` is empty */

export const player = new Player(/** @type {HTMLElement} */ (document.querySelector("main")));
const keys = new Keys(() => player.run(1));
const links = GALLERY.map(({ id, title, dimensions }) => {
    const link = Object.assign(document.createElement("a"), { href: `#${id}`, textContent: title });
    link.dataset.dimensions = String(dimensions);
    return link;
});
let requests = 0;
/** @type {Engine | null} */
let shown = null;

/** @type {(billing: Billing) => void} */
function markInGallery({ id, title }) {
    for (const link of links) link.ariaCurrent = link.hash === `#${id}` ? "page" : null;
    links.find((link) => link.ariaCurrent)?.scrollIntoView({ block: "nearest", inline: "center" });
    document.title = `${title} · Carom playground`;
    if (!id) history.replaceState(null, "", location.pathname + location.search);
}

/** A scene that cannot be opened leaves the one before it as it was. @type {(billing: Billing, read: () => Promise<string | Uint8Array>) => Promise<void>} */
async function open(billing, read) {
    const request = ++requests;
    document.body.ariaBusy = "true";
    try {
        const text = await read();
        const live = new Live(await Engine.load(text));
        const three = live.model.dimensions === 3 ? await import("./three_painter.js") : null;
        if (request !== requests) return live.engine.free();
        const hand = new Hand(live, billing.leash);
        const game = billing.rules?.(live, keys);
        live.commands = () => [...hand.commands(), ...(game?.commands() ?? [])];
        player.open({
            ...billing,
            source: live,
            namesBodies: !billing.id,
            restart: () => void open({ ...billing, isBusy: !player.impacts.checked }, async () => text),
            paintSolids: three?.threePainter,
            press(...where) {
                const [first, second] = game?.pressesFirst ? [game, hand] : [hand, game];
                return first.press?.(...where) ?? second?.press?.(...where) ?? null;
            },
            aimLine: game?.aimLine,
        });
        shown?.free();
        shown = live.engine;
        player.impacts.checked = !billing.isBusy;
        keys.offer(game?.keys ?? []);
        markInGallery(billing);
    } catch (error) {
        if (request === requests) showNotice(`${billing.title}: ${messageOf(error)}`);
    } finally {
        if (request === requests) document.body.ariaBusy = "false";
    }
}

function openFromAddress() {
    const exhibit = GALLERY.find(({ id }) => `#${id}` === location.hash) ?? GALLERY[0];
    const { scene } = exhibit;
    open(exhibit, async () =>
        typeof scene === "string" ? (await fetchOwn(`scenes/${scene}`)).text() : JSON.stringify(await scene()),
    );
}

/** @type {(file: File | undefined) => void} */
function openFile(file) {
    const blurb = "Your scene runs in this page, and is sent nowhere.";
    if (file) open({ id: "", title: file.name, blurb, look: {} }, () => readSceneText(file));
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
