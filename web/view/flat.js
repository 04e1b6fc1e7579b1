// Draws a 2D world on a canvas.
import { BY_ROLE, TIE_COLOR, css, paletteColor, shapePainter } from "./look.js";
import { dot, mix, normalize, rotate, subtract } from "./maths.js";
import { remembered } from "./remembered.js";

/** @import { Camera } from "./camera.js" */
/** @import { Look } from "./look.js" */
/** @import { Vec } from "./maths.js" */
/** @import { Frame, Model, Shape } from "./model.js" */
/** @import { Painter } from "./stage.js" */

/** @type {(numbers: ArrayLike<number>, corners: number) => Path2D} */
function polygons(numbers, corners) {
    const path = new Path2D();
    for (let i = 0; i < numbers.length; i += 2) {
        if (i % (2 * corners) === 0) path.moveTo(numbers[i], numbers[i + 1]);
        else path.lineTo(numbers[i], numbers[i + 1]);
    }
    return path;
}

/** Of anything but a mesh or a plane. @type {(shape: Shape) => Path2D} */
function outline({ form, radius, ends, size }) {
    const path = new Path2D();
    if (form === "box") path.rect(-size[0] / 2, -size[1] / 2, size[0], size[1]);
    if (form === "ball") path.arc(0, 0, radius, 0, 2 * Math.PI);
    if (form === "capsule") {
        const side = Math.atan2(ends[3] - ends[1], ends[2] - ends[0]) + Math.PI / 2;
        path.arc(ends[0], ends[1], radius, side, side + Math.PI);
        path.arc(ends[2], ends[3], radius, side + Math.PI, side + 2 * Math.PI);
    }
    path.closePath();
    return path;
}

/** The part of a plane's solid that could be on the screen. @type {(normal: Vec, near: Vec, reach: number) => Path2D} */
function halfPlane(normal, near, reach) {
    const [x, y] = normal;
    const along = near[1] * x - near[0] * y;
    const depth = Math.min(dot(near, normal), 0) - reach;
    const corners = [
        [-reach, 0],
        [reach, 0],
        [reach, depth],
        [-reach, depth],
    ];
    return polygons(
        corners.flatMap(([s, d]) => [x * d - y * (along + s), y * d + x * (along + s)]),
        4,
    );
}

/** @type {(context: CanvasRenderingContext2D, model: Model, look: Look) => Painter} */
export function flatPainter(context, model, look) {
    const paintOf = shapePainter(model, look);
    const figureOf = remembered((/** @type {Shape} */ shape) => {
        const { color, opacity } = paintOf(shape);
        const body = shape.form === "mesh" ? polygons(shape.solid, 3) : outline(shape);
        const fills = [{ path: body, style: css(color, opacity) }];
        if (shape.faint?.length) fills.push({ path: polygons(shape.faint, 3), style: css(color, opacity / 2) });
        if (shape.sensing?.length) {
            fills.push({ path: polygons(shape.sensing, 3), style: css(BY_ROLE.sensor.color, BY_ROLE.sensor.opacity) });
        }
        if (shape.form === "ball" && shape.role === "solid" && model.bodies[shape.body]?.type === "dynamic") {
            const mark = new Path2D();
            if (!look.polished) mark.arc(0.55 * shape.radius, 0, 0.2 * shape.radius, 0, 2 * Math.PI);
            fills.push({ path: mark, style: "rgb(0 0 0 / 0.3)" });
        }
        const edge = shape.form === "mesh" ? polygons(shape.lines, 2) : body;
        const shine = look.polished && shape.form === "ball" && shape.role === "solid";
        return { shape, fills, edge, shine, edgeStyle: css(mix(color, [1, 1, 1], 0.3), opacity) };
    });
    const isCrowded = model.shapes.length > 1000;

    /** @type {(frame: Frame, camera: Camera, dimSleepers: boolean) => void} */
    function drawShapes(frame, camera, dimSleepers) {
        const ratio = context.getTransform().a;
        const size = camera.scale * ratio;
        context.save();
        context.lineJoin = context.lineCap = "round";
        for (const shape of model.shapesIn(frame)) {
            const { fills, edge, shine, edgeStyle } = figureOf(shape);
            const pose = model.shapePose(frame, shape);
            if (!pose) continue;
            const [x, y] = camera.project(pose.position);
            const [xAxis, yAxis] = [rotate(pose.rotation, [size, 0, 0]), rotate(pose.rotation, [0, size, 0])];
            const { right, up } = camera;
            context.setTransform(
                dot(xAxis, right),
                -dot(xAxis, up),
                dot(yAxis, right),
                -dot(yAxis, up),
                x * ratio,
                y * ratio,
            );
            context.globalAlpha = dimSleepers && model.isAsleep(frame, shape.body) ? 0.45 : 1;
            let ground = null;
            if (shape.form === "plane") {
                const offset = subtract(camera.target, pose.position);
                const near = /** @type {Vec} */ ([dot(offset, xAxis) / size, dot(offset, yAxis) / size, 0]);
                const reach = (camera.width + camera.height) / camera.scale;
                ground = halfPlane(normalize(model.vec(shape.normal, 0)), near, reach);
            }
            for (const { path, style } of fills) {
                context.fillStyle = style;
                context.fill(ground ?? path);
            }
            // Scenery always has its edge, which is all that shows of a thin wall.
            if (!isCrowded || model.bodies[shape.body]?.type !== "dynamic") {
                context.lineWidth = 1.25 / camera.scale;
                context.strokeStyle = edgeStyle;
                context.stroke(ground ?? edge);
            }
            if (shine) drawShine(x * ratio, y * ratio, shape.radius * size);
        }
        context.restore();
    }

    /** @type {(x: number, y: number, radius: number) => void} */
    function drawShine(x, y, radius) {
        context.setTransform(radius, 0, 0, radius, x, y);
        const light = context.createRadialGradient(-0.35, -0.4, 0.05, 0, 0, 1);
        light.addColorStop(0, "rgb(255 255 255 / 0.75)");
        light.addColorStop(0.4, "rgb(255 255 255 / 0.05)");
        light.addColorStop(1, "rgb(0 0 0 / 0.3)");
        context.fillStyle = light;
        context.beginPath();
        context.arc(0, 0, 1, 0, 2 * Math.PI);
        context.fill();
    }

    /** @type {(pixels: Vec[], color: Vec, width: number) => void} */
    function drawSegments(pixels, color, width) {
        context.strokeStyle = css(color);
        context.lineWidth = width;
        context.lineCap = "round";
        context.stroke(
            polygons(
                pixels.flatMap(([x, y]) => [x, y]),
                2,
            ),
        );
    }

    return {
        draw(frame, camera, dimSleepers) {
            /** @type {(numbers: Float32Array) => Vec[]} */
            const pixels = (numbers) => model.vecs(numbers).map((point) => camera.project(point));
            drawSegments(
                model.lines(frame).map((end) => camera.project(end)),
                TIE_COLOR,
                1.25,
            );
            drawShapes(frame, camera, dimSleepers);
            const points = pixels(frame.points);
            /** @type {Vec[][]} */
            const rigs = [];
            model.sticks.forEach(
                ({ a, b, rig }, i) => frame.cuts.has(i) || (rigs[rig] ??= []).push(points[a], points[b]),
            );
            rigs.forEach((ends, rig) => drawSegments(ends, paletteColor(rig + 1), ends.length > 200 ? 1.25 : 2.5));
            frame.particles.forEach((set, index) => {
                context.fillStyle = css(paletteColor(2 * index + 1), 0.8);
                for (const [x, y] of pixels(set)) context.fillRect(x - 1, y - 1, 2, 2);
            });
        },
        dispose() {},
    };
}
