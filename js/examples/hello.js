// A ball that bounces on a floor.
import { World, ball, box } from "carom/2d";
const world = new World({ gravity: [0, -9.81] });
world.createBody({ type: "static", shape: { geometry: box(20, 1) } });
const body = world.createBody({ position: [0, 5], shape: { geometry: ball(0.25), material: "rubber" } });
for (let i = 0; i < 120; i++) world.step(1 / 60);
console.log(body.position.y);
