// Turns a 3D world into batches of instances, which three.js or a replay's own WebGL then draws.
import { drapeSheet, findSheets } from "./cloth.js";
import { BY_ROLE, TIE_COLOR, paletteColor, shapePainter } from "./look.js";
import { NO_POSE, compose, distance, invert, mix, rotate, scale, subtract, toWorld, turnFromY } from "./maths.js";
import { capsuleMesh, cubeMesh, facetMesh, groundMesh } from "./meshes.js";
import { rayBox } from "./rays.js";
import { remembered } from "./remembered.js";

/** @import { Camera } from "./camera.js" */
/** @import { Look, Paint } from "./look.js" */
/** @import { Pose, Vec } from "./maths.js" */
/** @import { Mesh } from "./meshes.js" */
/** @import { Frame, Model, Shape } from "./model.js" */

/** @typedef {"solid" | "ground" | "sheet" | "speck"} Finish A sheet's mesh changes in every frame, and has two sides */
/**
 * @typedef {object} Part
 * @property {Shape} shape
 * @property {Batch} batch
 * @property {Batch} [ghost] for a wall, while it hides the action
 * @property {Pose} offset of the mesh in the shape
 * @property {Vec} size
 * @property {Vec} color linear
 */

const GROUND_TILES = 20;
const SIGHT_LINES = 24;

/** @type {(color: Vec) => Vec} */
const linear = ([r, g, b]) => [r ** 2.2, g ** 2.2, b ** 2.2];

export class Batch {
    count = 0;
    /** By columns, 16 numbers each. These two are replaced when they fill up. */
    matrices = new Float32Array(16);
    colors = new Float32Array(3);

    /**
     * @param {Mesh} mesh
     * @param {number} opacity
     * @param {Finish} finish
     */
    constructor(mesh, opacity, finish) {
        this.mesh = mesh;
        this.opacity = opacity;
        this.finish = finish;
    }

    /** @type {(pose: Pose, size: Vec, color: Vec) => void} */
    put({ position, rotation }, size, color) {
        if (3 * this.count === this.colors.length) {
            const { matrices, colors } = this;
            (this.matrices = new Float32Array(2 * matrices.length)).set(matrices);
            (this.colors = new Float32Array(2 * colors.length)).set(colors);
        }
        const at = 16 * this.count;
        this.matrices.set(rotate(rotation, [size[0], 0, 0]), at);
        this.matrices.set(rotate(rotation, [0, size[1], 0]), at + 4);
        this.matrices.set(rotate(rotation, [0, 0, size[2]]), at + 8);
        this.matrices.set(position, at + 12);
        this.matrices[at + 15] = 1;
        this.colors.set(color, 3 * this.count++);
    }
}

export class Solids {
    /** @type {Map<string, Batch>} */
    #batches = new Map();
    /** The walls that the latest update made see-through. @type {Set<Shape>} */
    ghosts = new Set();

    /**
     * @param {Model} model
     * @param {Look} look
     */
    constructor(model, look) {
        this.model = model;
        this.look = look;
        const round = model.shapes.filter(({ form }) => form === "ball" || form === "capsule").length;
        this.sides = round > 1000 ? 10 : round > 100 ? 16 : 40;
        const paintOf = shapePainter(model, look);
        this.partsOf = remembered((/** @type {Shape} */ shape) => this.#makeParts(shape, paintOf(shape)));
        this.sheets = findSheets(model).map((sheet) => ({
            sheet,
            batch: this.#batch(`sheet ${sheet.rig}`, () => sheet.mesh, 1, "sheet"),
        }));
        this.isSheet = new Set(this.sheets.map(({ sheet }) => sheet.rig));
        this.rods = this.#batch("rod", () => capsuleMesh(100, 6, 1), 1, "solid");
        this.specks = this.#batch("speck", cubeMesh, 1, "speck");
        const movers = model.bodies.filter(({ slot }) => slot >= 0);
        this.sights = movers
            .filter((_, i) => i % Math.ceil(movers.length / SIGHT_LINES) === 0)
            .map(({ start }) => start.position);
    }

    /** In the order to draw them. An update may add to them. */
    get batches() {
        return [...this.#batches.values()].sort((a, b) => b.opacity - a.opacity);
    }

    /** @type {(name: string, make: () => Mesh, opacity: number, finish?: Finish) => Batch} */
    #batch(name, make, opacity, finish = "solid") {
        const key = `${opacity} ${name}`;
        const batch = this.#batches.get(key) ?? new Batch(make(), opacity, finish);
        this.#batches.set(key, batch);
        return batch;
    }

    /** @type {(shape: Shape, paint: Paint) => Part[]} */
    #makeParts(shape, { color, opacity }) {
        const { model, sides } = this;
        const { form, radius } = shape;
        const type = model.bodies[shape.body]?.type;
        const common = { shape, offset: NO_POSE, size: /** @type {Vec} */ ([1, 1, 1]), color: linear(color) };
        if (form === "box") {
            const ghost = type === "static" && opacity === 1 ? this.#batch("cube", cubeMesh, 0.1) : undefined;
            return [
                { ...common, batch: this.#batch("cube", cubeMesh, opacity), ghost, size: model.vec(shape.size, 0) },
            ];
        }
        if (form === "plane")
            return [
                { ...common, batch: this.#batch("ground", () => groundMesh(GROUND_TILES), 0.999 * opacity, "ground") },
            ];
        if (form === "mesh") {
            return [
                { ...common, numbers: shape.solid, opacity },
                { ...common, numbers: shape.faint, opacity: opacity / 2 },
                {
                    ...common,
                    numbers: shape.sensing,
                    opacity: BY_ROLE.sensor.opacity,
                    color: linear(BY_ROLE.sensor.color),
                },
            ]
                .filter(({ numbers }) => numbers.length)
                .map((layer) => {
                    // Like hulls share a mesh, though their corners differ by the rounding of their poses.
                    const name = layer.numbers.map((value) => Math.round((2000 * value) / model.unit)).join();
                    return {
                        ...layer,
                        batch: this.#batch(name, () => facetMesh(model.vecs(layer.numbers)), layer.opacity),
                    };
                });
        }
        const [a, b] = model.vecs(form === "ball" ? [0, 0, 0, 0, 0, 0] : shape.ends);
        const reach = distance(a, b) / 2 + radius;
        // So do capsules whose proportions are within a few per cent, and it is stretched to fit.
        const slenderness = 1.05 ** Math.round(Math.log(reach / radius) / Math.log(1.05));
        const shade = form === "ball" && type === "dynamic" && !this.look.polished ? 0.6 : 1;
        const batch = this.#batch(
            `round ${slenderness} ${shade}`,
            () => capsuleMesh(slenderness - 1, sides, shade),
            opacity,
        );
        const offset = { position: mix(a, b, 0.5), rotation: turnFromY(subtract(b, a)) };
        return [{ ...common, batch, offset, size: [radius, reach / slenderness, radius] }];
    }

    /** A patch of a plane under the view, in tiles of a power of two metres. @type {(shape: Shape, pose: Pose, camera: Camera) => Pick<Part, "offset" | "size">} */
    #ground(shape, pose, { view, target }) {
        const { model } = this;
        const rotation = turnFromY(model.vec(shape.normal, 0));
        const [x, , z] = toWorld(invert(compose(pose, { ...NO_POSE, rotation })), target);
        const tile = model.unit * 2 ** Math.round(Math.log2((1.8 * view.size[0]) / GROUND_TILES / model.unit));
        // It moves by whole pairs of tiles, so that they seem to stay put.
        const [across, along] = [x, z].map((place) => 2 * tile * Math.round(place / (2 * tile)));
        return { offset: { position: rotate(rotation, [across, 0, along]), rotation }, size: [tile, tile, tile] };
    }

    /** @type {(pose: Pose, size: Vec, eye: Vec) => boolean} */
    #hidesAction(pose, size, eye) {
        const inverse = invert(pose);
        const from = toWorld(inverse, eye);
        return (
            5 * this.sights.filter((sight) => rayBox(from, subtract(toWorld(inverse, sight), from), size) < 1).length >
            this.sights.length
        );
    }

    /** @type {(a: Vec, b: Vec, radius: number, color: Vec) => void} */
    #putRod(a, b, radius, color) {
        const pose = { position: mix(a, b, 0.5), rotation: turnFromY(subtract(b, a)) };
        this.rods.put(pose, [radius, distance(a, b) / 200 || radius / 200, radius], linear(color));
    }

    /** @type {(shape: Shape, pose: Pose, camera: Camera, isDim: boolean) => void} */
    #putShape(shape, pose, camera, isDim) {
        for (const part of this.partsOf(shape)) {
            const { offset, size } = shape.form === "plane" ? this.#ground(shape, pose, camera) : part;
            const ghost = part.ghost && this.#hidesAction(pose, size, camera.eye) ? part.ghost : null;
            if (ghost) this.ghosts.add(shape);
            const color = isDim ? scale(part.color, 0.3) : part.color;
            (ghost ?? part.batch).put(offset === NO_POSE ? pose : compose(pose, offset), size, color);
        }
    }

    /** Refills the batches. @type {(frame: Frame, camera: Camera, dimSleepers: boolean) => void} */
    update(frame, camera, dimSleepers) {
        const { model } = this;
        for (const batch of this.batches) batch.count = 0;
        this.ghosts.clear();
        for (const shape of model.shapesIn(frame)) {
            const pose = model.shapePose(frame, shape);
            if (pose) this.#putShape(shape, pose, camera, dimSleepers && model.isAsleep(frame, shape.body));
        }
        const points = model.vecs(frame.points);
        for (const { sheet, batch } of this.sheets) {
            drapeSheet(sheet, frame, points);
            batch.put(NO_POSE, [1, 1, 1], linear(paletteColor(3 * sheet.rig)));
        }
        const hair = camera.view.size[1] / 700;
        model.sticks.forEach(({ a, b, rig }, i) => {
            if (!this.isSheet.has(rig) && !frame.cuts.has(i))
                this.#putRod(points[a], points[b], 3 * hair, paletteColor(1));
        });
        const ties = model.lines(frame);
        for (let i = 0; i < ties.length; i += 2) this.#putRod(ties[i], ties[i + 1], hair, TIE_COLOR);
        frame.particles.forEach((set, index) => {
            const color = linear(paletteColor(2 * index + 1));
            for (const position of model.vecs(set))
                this.specks.put({ ...NO_POSE, position }, scale([3, 3, 3], hair), color);
        });
    }
}
