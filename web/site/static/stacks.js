// Builds the world of the front page's live scene, and throws balls into it.
import { World, ball, box, plane } from "carom/2d";

/** @typedef {{color: string, width: number, height: number, isRound?: boolean}} Figure How a body is drawn */

/** Metres of the world that are shown, from its origin. */
export const [WIDTH, HEIGHT] = [10, 7];
const GRAVITY = 9.81;

/** @type {(world: World, figure: Figure, x: number, y: number, rotation?: number) => void} */
function addBlock(world, figure, x, y, rotation = 0) {
    const shape = { geometry: box(figure.width, figure.height), material: /** @type {const} */ ("wood") };
    world.createBody({ position: [x, y], rotation, shape, userData: figure });
}

/** @type {(world: World, x: number, storeys: number) => void} */
function addHouseOfCards(world, x, storeys) {
    const [LEAN, card] = [0.33, { color: "#e9eefb", width: 0.03, height: 0.72 }];
    const across = card.height * Math.sin(LEAN) + card.width * Math.cos(LEAN);
    const height = card.height * Math.cos(LEAN) + card.width * Math.sin(LEAN);
    const pitch = 2 * across + 0.03;
    for (let pairs = storeys, floor = 0; pairs > 0; pairs--, floor += height + card.width) {
        for (let pair = 0; pair < pairs; pair++) {
            const middle = x + (pair - (pairs - 1) / 2) * pitch;
            for (const side of [-1, 1])
                addBlock(world, card, middle + (side * across) / 2, floor + height / 2, side * LEAN);
            const roof = { color: "#ff6fa5", width: pitch - 0.002, height: card.width };
            if (pair > 0) addBlock(world, roof, middle - pitch / 2, floor + height + card.width / 2);
        }
    }
}

export function buildStacks() {
    const world = new World({ gravity: [0, -GRAVITY] });
    world.createBody({ type: "static", shape: { geometry: plane([0, 1]), material: "wood" } });
    addHouseOfCards(world, 2.2, 6);
    for (let i = 0; i < 32; i++) {
        const brick = { color: `hsl(${42 - i} 100% 65%)`, width: 0.42, height: 0.19 };
        addBlock(world, brick, 4.65 + 0.04 * Math.sin(2.4 * i), (i + 0.5) * brick.height);
    }
    for (let row = 0, count = 14; count > 0; row++, count--) {
        const crate = {
            color: `hsl(${212 - 3.6 * row} ${100 - 2.4 * row}% ${64 - 0.7 * row}%)`,
            width: 0.27,
            height: 0.27,
        };
        for (let i = 0; i < count; i++) addBlock(world, crate, 7.55 + (i - (count - 1) / 2) * 0.29, (row + 0.5) * 0.27);
    }
    return world;
}

/** Throws a ball from the nearer side, so that it would pass through a point. @type {(world: World, x: number, y: number) => void} */
export function throwBall(world, x, y) {
    const [RADIUS, SECONDS] = [0.26, 0.3];
    const [fromX, fromY] = [x > WIDTH / 2 ? WIDTH + 0.5 : -0.5, y + 0.5];
    world.createBody({
        position: [fromX, fromY],
        velocity: [(x - fromX) / SECONDS, (y - fromY) / SECONDS + (GRAVITY * SECONDS) / 2],
        mass: 400,
        shape: { geometry: ball(RADIUS), material: "rubber" },
        userData: { color: "#ff7a59", width: 2 * RADIUS, height: 2 * RADIUS, isRound: true },
    });
}
