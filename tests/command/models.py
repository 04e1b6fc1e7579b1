"""Writes small glTF files, and finds out what an imported model does by running it."""

import base64
import json
import math
import struct

from harness import ball, body
from maps import LevelTest

Mesh = tuple[list[tuple[float, float, float]], list[tuple[int, int, int]]]
PHYSICS = "KHR_physics_rigid_bodies"


def prism(outline: list[tuple[float, float]], bottom: float = -0.5, top: float = 0.5) -> Mesh:
    """An upright prism on an outline in x and z, all of which can be seen from its first corner."""
    count = len(outline)
    triangles = [(0, i + 1, i) for i in range(1, count - 1)]
    triangles += [(count, count + i, count + i + 1) for i in range(1, count - 1)]
    for i in range(count):
        after = (i + 1) % count
        triangles += [(i, after, count + after), (i, count + after, count + i)]
    return [(x, y, z) for y in (bottom, top) for x, z in outline], triangles


CUBE = prism([(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)])
ELL = prism([(0, 0), (2, 0), (2, -1), (-1, -1), (-1, 2), (0, 2)])
# Its top rises from y = 0 at x = 0 to y = 1 at x = 1.
RAMP: Mesh = [(0, 0, -1), (0, 0, 1), (1, 1, 1), (1, 1, -1)], [(0, 1, 2), (0, 2, 3)]


def turn(axis: int, angle: float) -> list[float]:
    return [math.sin(angle / 2) * (axis == i) for i in range(3)] + [math.cos(angle / 2)]


def physics(**members: object) -> dict:
    return {"extensions": {PHYSICS: members}}


def collider(shape: int = 0, **more: object) -> dict:
    return {"geometry": {"shape": shape}, **more}


class Gltf:
    """The scene has each node that no other has as a child."""

    def __init__(self, *meshes: Mesh, **members: object) -> None:
        self.data = b""
        self.json: dict = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [], **members}
        self.json["meshes"] = [{"primitives": [self.primitive(mesh)]} for mesh in meshes]

    def accessor(self, items: list, kind: str, code: str = "f") -> int:
        packed = b"".join(struct.pack(f"<{len(item)}{code}", *item) for item in items)
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        component = {"f": 5126, "H": 5123}[code]
        self.json["accessors"].append(
            {"bufferView": len(views) - 1, "componentType": component, "count": len(items), "type": kind}
        )
        return len(views) - 1

    def primitive(self, mesh: Mesh, **more: object) -> dict:
        corners = self.accessor([[index] for triangle in mesh[1] for index in triangle], "SCALAR", "H")
        return {"attributes": {"POSITION": self.accessor(mesh[0], "VEC3")}, "indices": corners, **more}

    def node(self, name: str, **members: object) -> int:
        self.json["nodes"].append({"name": name, **members})
        return len(self.json["nodes"]) - 1

    def extend(self, *shapes: tuple[str, dict], **lists: list) -> "Gltf":
        implicit = {"shapes": [{"type": kind, kind: keys} for kind, keys in shapes]}
        self.json["extensions"] = {"KHR_implicit_shapes": implicit, PHYSICS: lists}
        return self

    def tree(self, **buffer: str) -> dict:
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        scenes = [{"nodes": [i for i in range(len(self.json["nodes"])) if i not in children]}]
        buffers = [{"byteLength": len(self.data), **buffer}] if self.data else []
        return {"scenes": scenes, "buffers": buffers, **self.json}

    def embedded(self) -> dict:
        return self.tree(uri="data:application/octet-stream;base64," + base64.b64encode(self.data).decode())

    def binary(self) -> bytes:
        text = json.dumps(self.tree()).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def obj(mesh: Mesh, heading: str = "", first: int = 1) -> str:
    lines = [heading, *("v {:g} {:g} {:g}".format(*vertex) for vertex in mesh[0])]
    return "\n".join(lines + ["f " + " ".join(str(first + i) for i in triangle) for triangle in mesh[1]]) + "\n"


class ModelTest(LevelTest):
    def model(self, gltf: Gltf, *options: object) -> dict:
        return self.scene_of(gltf.binary(), *options, name="a.glb")

    def after(self, gltf: Gltf, seconds: float, *options: object) -> dict:
        """Where its bodies are after running it as it is."""
        done = self.carom("run", self.write("a.glb", gltf.binary()), "--seconds", seconds, "--trace", "t.csv", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return {row["body"]: {k: float(v) for k, v in row.items() if k != "body"} for row in self.rows("t.csv")}

    def assert_heights(self, scene: dict, expected: dict[tuple[float, float], float | None]) -> None:
        """The top of what is solid at each x and z, as a bead that falls down a wire finds it."""
        beads = [
            body(f"bead {i}", ball(0.001, group=-1), position=[x, 12, z], locks=["x", "z"], fixed_rotation=True)
            for i, (x, z) in enumerate(expected)
        ]
        rows = self.final({**scene, "bodies": scene["bodies"] + beads}, "--seconds", 3)
        for i, (place, height) in enumerate(expected.items()):
            found = rows[f"bead {i}"]["y"]
            self.assertAlmostEqual(max(found, -20), -20 if height is None else height, delta=0.02, msg=place)

    def refusal(self, name: str, content: object, *options: object, status: int = 1) -> str:
        done = self.carom("import", self.write(name, content), *options)
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (status, "", 1), done.stderr)
        return done.stderr
