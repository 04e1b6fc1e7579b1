// Writes the gallery's gears. The teeth are only for show: shapes here never collide, and joints tie the turns together.

/** @typedef {[number, number]} Point */
/** @typedef {{name: string, at: Point, teeth: number, angle: number}} Wheel Its first tooth points along `angle` */

/** Metres of pitch diameter for each tooth, and from one tooth to the next. */
const MODULE = 0.1;
const PITCH = Math.PI * MODULE;

/** @type {(teeth: number) => number} */
const radiusOf = (teeth) => (MODULE * teeth) / 2;
/** @type {(from: Point, angle: number, distance: number) => Point} */
const towards = ([x, y], angle, distance) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];

/** A tooth along x, with its middle at the origin. */
const TOOTH = {
    type: "hull",
    points: [-1, 1].flatMap((side) => [
        [-1.2 * MODULE, side * 0.33 * PITCH],
        [0.85 * MODULE, side * 0.12 * PITCH],
    ]),
};

/** @type {(teeth: number, point: "out" | "in") => object[]} */
const teethOf = (teeth, point) =>
    Array.from({ length: teeth }, (_, i) => {
        const angle = (2 * Math.PI * i) / teeth;
        const position = towards([0, 0], angle, radiusOf(teeth));
        return { ...TOOTH, position, angle: point === "out" ? angle : angle + Math.PI };
    });

/** @type {(inner: number, outer: number, sides: number) => object[]} */
const rim = (inner, outer, sides) =>
    Array.from({ length: sides }, (_, i) => ({
        type: "hull",
        points: [i, i + 1].flatMap((side) =>
            [inner, outer].map((radius) => towards([0, 0], (2 * Math.PI * side) / sides, radius)),
        ),
    }));

/** @type {(name: string, position: Point, angle: number, shapes: object[]) => object} */
const part = (name, position, angle, shapes) => ({
    name,
    position,
    angle,
    shapes: shapes.map((shape) => ({ ...shape, density: 10, group: -1 })),
});

/** @type {(wheel: Wheel) => object} */
const spur = ({ name, at, teeth, angle }) =>
    part(name, at, angle, [...teethOf(teeth, "out"), { type: "ball", radius: radiusOf(teeth) - 1.1 * MODULE }]);

/**
 * The wheel that meshes with another in a direction from it, with a gap where that has a tooth. A ring with its teeth
 * inside counts them as negative.
 * @type {(other: Wheel, direction: number, name: string, teeth: number) => Wheel}
 */
function meshing(other, direction, name, teeth) {
    const apart = radiusOf(other.teeth + teeth);
    const facing = other.teeth > 0 ? direction + Math.PI : direction;
    const angle = facing + ((direction - other.angle) * other.teeth - Math.PI) / teeth;
    return { name, at: towards(other.at, direction, Math.abs(apart)), teeth, angle };
}

/** @type {(b: string, anchor: Point, a?: string) => object} */
const hinge = (b, anchor, a) => ({ type: "hinge", a, b, anchor });
/** @type {(a: Wheel, b: Wheel) => object} */
const mesh = (a, b) => ({ type: "gear", a: a.name, b: b.name, anchor: a.at, anchor_b: b.at, ratio: b.teeth / a.teeth });

/** Three planets between a fixed sun and a ring, which also has teeth outside. @type {(outside: Wheel) => {bodies: object[], joints: object[]}} */
function planetary(outside) {
    const { name, at, angle } = outside;
    const [ring, PLANET] = [{ ...outside, teeth: -48 }, 15];
    const planets = [0, 1, 2].map((i) => meshing(ring, (2 * Math.PI * i) / 3, `planet.${i + 1}`, PLANET));
    const sun = meshing(planets[0], Math.PI, "sun", -ring.teeth - 2 * PLANET);
    const arms = planets.map((planet) => ({ type: "capsule", a: at, b: planet.at, radius: 0.13 }));
    const band = rim(radiusOf(-ring.teeth) + 1.1 * MODULE, radiusOf(outside.teeth) - 1.1 * MODULE, 30);
    return {
        bodies: [
            part(name, at, angle, [...teethOf(outside.teeth, "out"), ...teethOf(-ring.teeth, "in"), ...band]),
            { ...spur(sun), type: "static" },
            ...planets.map(spur),
            part("carrier", [0, 0], 0, arms),
        ],
        joints: [
            hinge(name, at),
            hinge("carrier", at),
            ...planets.flatMap((planet) => [hinge(planet.name, planet.at, "carrier"), mesh(planet, ring)]),
            mesh(planets[0], sun),
        ],
    };
}

/** A pin on a wheel works a rod, which pushes a rack to and fro under a pinion. @type {(crank: Wheel) => {bodies: object[], joints: object[]}} */
function rackAndPinion(crank) {
    const [TEETH, ROD] = [13, 3];
    const pin = towards(crank.at, Math.PI / 2, 0.7);
    const end = towards(crank.at, 0, Math.sqrt(ROD ** 2 - 0.7 ** 2));
    const middle = towards(end, 0, (PITCH * TEETH) / 2 - 0.2);
    const teeth = Array.from({ length: TEETH }, (_, i) => ({
        ...TOOTH,
        position: [(i - (TEETH - 1) / 2) * PITCH, 0.28],
        angle: Math.PI / 2,
    }));
    const at = towards(middle, Math.PI / 2, 0.28 + radiusOf(22));
    const pinion = { name: "pinion", at, teeth: 22, angle: -Math.PI / 2 + Math.PI / 22 };
    return {
        bodies: [
            part("rack", middle, 0, [...teeth, { type: "box", size: [PITCH * TEETH, 0.36] }]),
            spur(pinion),
            part("rod", [0, 0], 0, [{ type: "capsule", a: pin, b: end, radius: 0.1 }]),
        ],
        joints: [
            hinge("rod", pin, crank.name),
            hinge("rod", end, "rack"),
            { type: "slider", b: "rack", anchor: middle, axis: [1, 0] },
            hinge("pinion", at),
            { type: "rack", a: "pinion", b: "rack", axis: [1, 0], ratio: 1 / radiusOf(pinion.teeth) },
        ],
    };
}

export function gearTrain() {
    /** @type {Wheel} */
    const ring = { name: "ring", at: [0, 0], teeth: 60, angle: 0 };
    const motor = meshing(ring, 0.25, "motor", 12);
    const crank = meshing(motor, -0.85, "crank", 30);
    const idler = meshing(motor, 0.95, "idler", 20);
    const fast = meshing(idler, 0.3, "fast", 10);
    const [left, right] = [planetary(ring), rackAndPinion(crank)];
    return {
        format: 1,
        dimensions: 2,
        bodies: [...left.bodies, ...[motor, crank, idler, fast].map(spur), ...right.bodies],
        joints: [
            { ...hinge("motor", motor.at), turn: { motor_speed: 2.5, motor_force: 400 } },
            ...[crank, idler, fast].map(({ name, at }) => hinge(name, at)),
            ...left.joints,
            ...right.joints,
            ...[ring, crank, idler].map((wheel) => mesh(motor, wheel)),
            mesh(idler, fast),
        ],
    };
}
