// Makes a running scene into what the player shows: with the visitor's hand, and the rules of its game.
import { isCrowd } from "../view/marks.js";
import { catchFallen } from "./fallen.js";
import { Hand } from "./hand.js";

/** @import { Player, Show } from "../view/player.js" */
/** @import { Exhibit } from "./gallery.js" */
/** @import { Keys } from "./keys.js" */
/** @import { Live } from "./live.js" */

/** @typedef {Omit<Exhibit, "scene" | "dimensions">} Billing An own file's `id` is empty */

/** If it throws, what was playing plays on. @type {(player: Player, keys: Keys, live: Live, billing: Billing, extras: Pick<Show, "restart" | "paintSolids">) => void} */
export function playLive(player, keys, live, billing, extras) {
    const hand = new Hand(live, billing.leash);
    const game = billing.rules?.(live, keys);
    player.open({
        ...billing,
        ...extras,
        source: live,
        namesBodies: !billing.id,
        press(...where) {
            const [first, second] = game?.pressesFirst ? [game, hand] : [hand, game];
            return first.press?.(...where) ?? second?.press?.(...where) ?? null;
        },
        aimLine: game?.aimLine,
        controls: game?.controls,
        takesSpace: !!game?.space,
    });
    const fallen = catchFallen(live, Math.max(...(player.show?.camera.view.size ?? [Infinity])));
    live.commands = () => [...hand.commands(), ...(game?.commands() ?? []), ...fallen()];
    player.impacts.checked = !(billing.isBusy ?? isCrowd(live.model));
    keys.offer(game?.keys ?? [], game?.space);
}
