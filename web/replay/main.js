// A replay's page: plays the recording that is written into it.
import { isCrowd } from "../view/marks.js";
import { element, messageOf, showNotice } from "../view/panel.js";
import { Player } from "../view/player.js";
import { Recording } from "./recording.js";
import { webglPainter } from "./webgl_painter.js";

/** @type {(player: Player, written: import("./recording.js").WrittenRecording) => void} */
function playRecording(player, written) {
    const { title, steps, hz, stride } = written;
    const source = new Recording(written);
    const kept = stride > 1 ? `, of which one in ${stride} is kept` : "";
    document.title = `${title} · Carom replay`;
    player.impacts.checked = !isCrowd(source.model);
    player.open({
        source,
        title,
        blurb: `A replay of ${steps.toLocaleString("en")} steps at ${hz} Hz${kept}. Point at anything for its name.`,
        look: {},
        namesBodies: true,
        paintSolids: webglPainter,
        restart() {
            player.seek(0);
            player.run(1);
        },
    });
}

const replayPlayer = new Player(/** @type {HTMLElement} */ (document.querySelector("main")));
try {
    playRecording(replayPlayer, JSON.parse(element("recording", HTMLScriptElement).text));
} catch (error) {
    showNotice(messageOf(error));
}
