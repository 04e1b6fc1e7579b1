// A user's TypeScript. Each line that expects an error must have one.
import { CaromError, World, ball, box, chain, materials, type Body, type Hit } from "carom/2d";
import * as space from "carom/3d/scenes";

const world = new World({ gravity: [0, -9.81], ignoreEvents: ["contactEnd"] });
const ground = chain({ points: new Float32Array([-9, 0, 9, 0]), materials: ["ice", materials.wood] });
world.createBody({ type: "static", shape: { geometry: ground } });
const crate: Body = world.createBody({ locks: ["rotation"], shape: { geometry: { ...box(1, 1), radius: 0.1 } } });
crate.velocity = [1, 2];
crate.velocity = crate.position;
crate.effects = { ...crate.effects, linearDrag: 1 };
const angle: number = crate.rotation;
const hit: Hit | null = world.castRay([0, 9], { x: 0, y: -10 }, { accept: (shape) => shape.body !== crate });
world.setContactHooks({ preSolve: (collision) => void (collision.friction = collision.materialA.friction) });
const poses: Float32Array = world.movedPoses(0.5).poses;
const { w }: space.Rotation = new space.Scene("{}").world.createBody().rotation;
const isFull = (error: unknown) => error instanceof CaromError && error.status === "outOfMemory";
console.log(angle, hit?.point.x, poses, w, isFull, new Blob([world.save()]));

// @ts-expect-error: no such option
world.createBody({ postion: [0, 1] });
// @ts-expect-error: no such type
world.createBody({ type: "fixed", shape: { geometry: ball(1) } });
// @ts-expect-error: a 3D vector
crate.applyForce([1, 2, 3]);
// @ts-expect-error: it is a copy
crate.velocity.x = 1;
// @ts-expect-error: a ray may miss
console.log(world.castRay([0, 0], [1, 0]).distance);
// @ts-expect-error: a shape is no body
world.createJoint({ bodyA: crate.shapes()[0] });
// @ts-expect-error: a hook cannot change that
world.setContactHooks({ preSolve: (collision) => void (collision.speed = 0) });
