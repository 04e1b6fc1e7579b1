// Crates that fall on a floor, as meshes of three.js. It is for a bundler.
import { Clock, World, box } from "carom/3d";
import * as THREE from "three";

const world = new World({ gravity: [0, -9.81, 0] });
const scene = new THREE.Scene();

/** @type {(type: "static" | "dynamic", size: [number, number, number], position: [number, number, number]) => void} */
function addBox(type, size, position) {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshNormalMaterial());
    mesh.position.set(...position);
    scene.add(mesh);
    world.createBody({ type, position: mesh.position, shape: { geometry: box(...size) }, userData: mesh });
}
addBox("static", [12, 1, 12], [0, -0.5, 0]);
for (let i = 0; i < 40; i++) addBox("dynamic", [1, 1, 1], [Math.sin(i), 1 + 1.2 * i, Math.cos(2 * i)]);

const renderer = new THREE.WebGLRenderer();
renderer.setSize(640, 400);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 640 / 400);
camera.position.set(6, 6, 13);
camera.lookAt(0, 2, 0);
const clock = new Clock();
let before = performance.now();

renderer.setAnimationLoop((now) => {
    for (let n = clock.advance((now - before) / 1000); n > 0; n--) world.step(clock.step);
    before = now;
    const { userData: meshes, poses, stride } = world.movedPoses(clock.blend);
    for (let i = 0; i < meshes.length; i++) {
        meshes[i].position.fromArray(poses, i * stride);
        meshes[i].quaternion.fromArray(poses, i * stride + 3);
    }
    renderer.render(scene, camera);
});
