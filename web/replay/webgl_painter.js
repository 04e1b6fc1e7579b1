// Draws a 3D world's batches with bare WebGL, so that the command line builds without npm and a replay stays small.
import { element, pixelRatio } from "../view/panel.js";
import { remembered } from "../view/remembered.js";

/** @import { Painter } from "../view/stage.js" */
/** @import { Batch, Solids } from "../view/solids.js" */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tint;
layout(location = 3) in vec3 color;
layout(location = 4) in mat4 instance;
uniform mat4 projection, placement;
out vec3 facing;
out vec4 paint;
void main() {
    facing = normalize(mat3(instance) * normal);
    paint = tint * vec4(color, 1);
    vec3 fromEye = (instance * vec4(position, 1)).xyz - placement[3].xyz;
    gl_Position = projection * vec4(fromEye * mat3(placement), 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec3 sun, sky;
uniform float opacity;
in vec3 facing;
in vec4 paint;
out vec4 pixel;
void main() {
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    vec3 light = mix(vec3(0.03, 0.04, 0.07), vec3(0.36, 0.4, 0.48), 0.5 + 0.5 * dot(normal, sky));
    light += vec3(0.67, 0.6, 0.5) * max(dot(normal, sun), 0.0);
    pixel = vec4(pow(paint.rgb * light, vec3(1.0 / 2.2)), 1) * paint.a * opacity;
}`;

/** @type {(gl: WebGL2RenderingContext) => WebGLProgram} */
function makeProgram(gl) {
    const program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
        const shader = /** @type {WebGLShader} */ (gl.createShader(type));
        gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
    return program;
}

/** Returns what draws the batch as it then is. @type {(gl: WebGL2RenderingContext, batch: Batch) => () => void} */
function prepareBatch(gl, batch) {
    const { mesh } = batch;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    // In the order of the shader's inputs. A matrix takes four places.
    const [positions, normals, tints, colors, matrices] = [3, 3, 4, 3, 16].map((floats, location) => {
        const buffer = gl.createBuffer();
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        for (let column = 0; 4 * column < floats; column++) {
            gl.enableVertexAttribArray(location + column);
            gl.vertexAttribPointer(location + column, Math.min(floats, 4), gl.FLOAT, false, 4 * floats, 16 * column);
            gl.vertexAttribDivisor(location + column, location >= 3 ? 1 : 0);
        }
        return buffer;
    });
    /** @type {(buffer: WebGLBuffer, numbers: Float32Array) => void} */
    function upload(buffer, numbers) {
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
    }
    let hasMesh = false;
    return () => {
        gl.bindVertexArray(array);
        if (!hasMesh || batch.finish === "sheet") {
            upload(positions, mesh.positions);
            upload(normals, mesh.normals);
            upload(tints, mesh.tints);
            gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, gl.DYNAMIC_DRAW);
            hasMesh = true;
        }
        upload(colors, batch.colors);
        upload(matrices, batch.matrices);
        gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, batch.count);
    };
}

/** @type {(solids: Solids) => Painter} */
export function webglPainter(solids) {
    const canvas = Object.assign(document.createElement("canvas"), { id: "solids" });
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("a 3D replay needs WebGL 2, which this browser lacks or has turned off");
    element("stage", HTMLElement).prepend(canvas);
    const program = makeProgram(gl);
    const [projection, placement, sun, sky, opacity] = ["projection", "placement", "sun", "sky", "opacity"].map(
        (name) => gl.getUniformLocation(program, name),
    );
    const drawerOf = remembered((/** @type {Batch} */ batch) => prepareBatch(gl, batch));
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

    return {
        draw(frame, camera, dimSleepers) {
            solids.update(frame, camera, dimSleepers);
            const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * pixelRatio()));
            if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
            gl.viewport(0, 0, width, height);
            gl.depthMask(true);
            gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
            gl.uniformMatrix4fv(projection, false, camera.projection());
            gl.uniformMatrix4fv(placement, false, camera.placement());
            gl.uniform3fv(sun, camera.sun());
            gl.uniform3fv(sky, camera.sky);
            for (const batch of solids.batches.filter(({ count }) => count)) {
                gl.uniform1f(opacity, batch.opacity);
                gl.depthMask(batch.opacity === 1);
                if (batch.finish === "sheet") gl.disable(gl.CULL_FACE);
                else gl.enable(gl.CULL_FACE);
                drawerOf(batch)();
            }
        },
        dispose: () => canvas.remove(),
    };
}
