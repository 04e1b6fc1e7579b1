// Draws a 3D world's batches with three.js, lit by a sun that casts shadows.
import * as THREE from "three";
import { add } from "../view/maths.js";
import { element, pixelRatio } from "../view/panel.js";
import { remembered } from "../view/remembered.js";

/** @import { Camera } from "../view/camera.js" */
/** @import { Painter } from "../view/stage.js" */
/** @import { Batch, Solids } from "../view/solids.js" */

/** One for all scenes, since a page gets few WebGL contexts. @type {THREE.WebGLRenderer | undefined} */
let shared;

/** @type {() => THREE.WebGLRenderer} */
function makeRenderer() {
    const canvas = Object.assign(document.createElement("canvas"), { id: "solids" });
    const context = canvas.getContext("webgl2", { alpha: true, antialias: true });
    if (!context) throw new Error("a 3D scene needs WebGL 2, which this browser lacks or has turned off");
    const renderer = new THREE.WebGLRenderer({ canvas, context, alpha: true });
    renderer.shadowMap.enabled = true;
    element("stage", HTMLElement).prepend(canvas);
    return renderer;
}

/** These outlast a scene, so that the next need not wait for their shaders. @type {Map<string, THREE.Material>} */
const materials = new Map();

/** @type {(opacity: number, finish: Batch["finish"], polished: boolean) => THREE.Material} */
function materialFor(opacity, finish, polished) {
    const key = [opacity, finish, polished].join();
    const material =
        materials.get(key) ??
        new THREE.MeshPhongMaterial({
            vertexColors: true,
            opacity,
            transparent: opacity < 1,
            depthWrite: opacity === 1,
            side: finish === "sheet" ? THREE.DoubleSide : THREE.FrontSide,
            specular: finish === "solid" ? (polished ? 0x777777 : 0x222222) : 0,
            shininess: polished ? 120 : 40,
        });
    materials.set(key, material);
    return material;
}

/** @type {(batch: Batch, polished: boolean) => THREE.InstancedMesh<THREE.BufferGeometry, THREE.Material>} */
function makeInstances({ mesh, opacity, finish }, polished) {
    const geometry = new THREE.BufferGeometry()
        .setAttribute("position", new THREE.BufferAttribute(mesh.positions, 3))
        .setAttribute("normal", new THREE.BufferAttribute(mesh.normals, 3))
        .setAttribute("color", new THREE.BufferAttribute(mesh.tints, 4))
        .setIndex(new THREE.BufferAttribute(mesh.indices, 1));
    return Object.assign(new THREE.InstancedMesh(geometry, materialFor(opacity, finish, polished), 0), {
        frustumCulled: false,
        castShadow: opacity === 1 && finish !== "speck",
        receiveShadow: true,
        renderOrder: -opacity,
    });
}

/** @type {(instances: THREE.InstancedMesh, batch: Batch) => void} */
function refresh(instances, { matrices, colors, count, finish }) {
    if (instances.instanceMatrix.array !== matrices) {
        instances.dispose();
        instances.instanceMatrix = new THREE.InstancedBufferAttribute(matrices, 16);
        instances.instanceColor = new THREE.InstancedBufferAttribute(colors, 3);
    }
    Object.assign(instances, { count, visible: count > 0 });
    const { attributes, index } = instances.geometry;
    const draped = finish === "sheet" ? [attributes.position, attributes.normal, index] : [];
    for (const changed of [instances.instanceMatrix, instances.instanceColor, ...draped]) {
        if (changed) changed.needsUpdate = true;
    }
}

/** Its shadows cover what the camera is on. @type {(sun: THREE.DirectionalLight, camera: Camera) => void} */
function aimSun(sun, camera) {
    const reach = 0.8 * Math.max(...camera.view.size);
    const [left, bottom, right, top] = [-reach, -reach, reach, reach];
    Object.assign(sun.shadow.camera, {
        left,
        bottom,
        right,
        top,
        near: reach,
        far: 6 * reach,
    }).updateProjectionMatrix();
    sun.shadow.normalBias = reach / 400;
    sun.target.position.set(...camera.target);
    sun.position.set(...add(camera.target, camera.sun(), 3 * reach));
}

/** @type {(solids: Solids) => Painter} */
export function threePainter(solids) {
    const renderer = (shared ??= makeRenderer());
    const sky = new THREE.HemisphereLight(0xdfe9ff, 0x39425e, 1.5);
    const sun = new THREE.DirectionalLight(0xfff2e0, 2.1);
    sun.castShadow = true;
    // A shadow needs no more detail than the screen can show.
    sun.shadow.mapSize.setScalar(Math.max(innerWidth, innerHeight) * pixelRatio() > 1024 ? 2048 : 1024);
    sun.shadow.radius = 2.5;
    const scene = new THREE.Scene().add(sky, sun, sun.target);
    const instancesOf = remembered((/** @type {Batch} */ batch) => {
        const instances = makeInstances(batch, !!solids.look.polished);
        scene.add(instances);
        return instances;
    });
    const eye = new THREE.PerspectiveCamera();
    eye.matrixAutoUpdate = false;

    return {
        draw(frame, camera, dimSleepers) {
            solids.update(frame, camera, dimSleepers);
            for (const batch of solids.batches) refresh(instancesOf(batch), batch);
            const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * pixelRatio()));
            if (renderer.domElement.width !== width || renderer.domElement.height !== height)
                renderer.setSize(width, height, false);
            sky.position.set(...camera.sky);
            aimSun(sun, camera);
            eye.matrix.fromArray(camera.placement());
            eye.updateMatrixWorld(true);
            eye.projectionMatrix.fromArray(camera.projection());
            renderer.render(scene, eye);
        },
        dispose() {
            sun.dispose();
            for (const instances of solids.batches.map(instancesOf)) {
                for (const held of [instances, instances.geometry]) held.dispose();
            }
        },
    };
}
