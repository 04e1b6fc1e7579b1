"""What `carom import` makes of glTF, GLB and OBJ files."""

import json
import math
import os
import sys
import unittest
from unittest import mock

from models import CUBE, ELL, RAMP, Gltf, ModelTest, collider, obj, physics, turn


def by_name(scene: dict) -> dict:
    return {body["name"]: body for body in scene["bodies"]}


def solids(scene: dict) -> list[str]:
    return [body["name"] for body in scene["bodies"] if "shapes" in body]


class Files(ModelTest):
    def test_every_container_gives_the_same_scene(self) -> None:
        gltf = Gltf(RAMP, images=[{"uri": "absent.png"}], textures=[{"source": 0}])
        gltf.node("ramp", mesh=0)
        expected = self.model(gltf)
        self.assert_heights(expected, {(0.25, 0): 0.25, (0.75, 0.5): 0.75, (1.5, 0): None})
        self.write("my data/é.bin", gltf.data)
        for tree in (gltf.embedded(), gltf.tree(uri="my%20data/%C3%A9.bin"), gltf.tree(uri="my data\\é.bin")):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                self.assertEqual(self.scene_of(json.dumps(tree).encode(encoding), name="a.gltf"), expected)
        self.assertEqual(self.scene_of(obj(RAMP, "o ramp"), name="a.obj"), expected)

    def test_obj_as_people_save_it(self) -> None:
        clean = obj(RAMP).strip()
        expected = self.scene_of(clean, name="a.obj")
        for text in (
            clean.replace("\n", "\r\n").encode("utf-8-sig"),
            clean.replace("\n", "\r"),
            clean.replace("\n", " \n \t"),
            clean.replace(" ", "\t").encode("utf-16"),
            ("# Würfel\nmtllib absent.mtl\n" + clean).encode("latin-1"),
            clean.replace("f 1 2 3", "f -4 -3 -2"),
            clean.replace("f 1 2 3", "f 1 \\\n 2 3"),
            clean.replace("\n", " # 1 note\n"),
            "# From C:\\models\\\n" + clean,
            clean.replace("v 0 0 1", "v .0 0. +.1e1"),
            clean.replace("v 0 0 1", "v 0,0 0,0 1,0"),
            clean.replace("v 1 1 1", "v 1 1 1 0.5"),
            clean.replace("v 0 0 1", "v 0 0 1 255 0 0 255"),
            clean.replace("f 1 2 3", "vn -1.#IND 0 0\nl 1 2\nf 1 2\nf 1/7/1 2//1 3/7#note"),
        ):
            with self.subTest(text):
                self.assertEqual(self.scene_of(text, name="a.obj"), expected)

    def test_a_concave_face_keeps_its_outline(self) -> None:
        corners = "".join(f"v {x} 1 {z}\n" for x, z in [(2, 0), (2, -1), (-1, -1), (-1, 2), (0, 2), (0, 0)])
        scene = self.scene_of(corners + "f 1 2 3 4 5 6\n", name="a.obj")
        self.assert_heights(scene, {(1.5, -0.5): 1, (-0.5, 1.5): 1, (0.3, 0.3): None})

    def test_objects_and_groups_of_an_obj_file_are_nodes(self) -> None:
        parts = obj(CUBE, "o big crate-rigid\ng sides") + obj(RAMP, "o ramp\ng top", 9)
        found = self.scene_of(parts, name="a.obj")["bodies"]
        self.assertEqual([(b["name"], b["type"]) for b in found], [("big crate", "dynamic"), ("ramp", "static")])
        groups = obj(CUBE, "o all\ng crate") + obj(RAMP, "g rampe à", 9)
        self.assertEqual(solids(self.scene_of(groups.encode("latin-1"), name="a.obj")), ["crate", "rampe %E0"])

    def test_units_and_gravity(self) -> None:
        scene = self.scene_of(obj(CUBE), "--units-per-meter", 100, "--gravity", 2, name="a.obj")
        self.assertEqual((scene["units_per_meter"], scene["gravity"]), (100, [0, -200, 0]))
        self.assertIn("0.01 x 0.01 x 0.01 m, 12 triangles", self.report)


class Transforms(ModelTest):
    def test_instances_share_their_geometry_however_they_are_placed(self) -> None:
        gltf = Gltf(RAMP)
        gltf.node("plain", mesh=0)
        gltf.node("stretched", mesh=0, translation=[0, 1, 5], scale=[2, 4, 1])
        gltf.node("mirrored", mesh=0, translation=[0, 0, 10], scale=[-1, 1, 1])
        gltf.node("matrix", mesh=0, matrix=[0, 0, 1, 0, 0, 2, 0, 0, -1, 0, 0, 0, 20, 0, 0, 1])
        child = gltf.node("child", mesh=0, translation=[1, 0, 0])
        gltf.node("parent", children=[child], translation=[30, 0, 0], rotation=turn(1, math.pi / 2), scale=[3, 3, 3])
        scene = self.model(gltf)
        self.assertEqual(len(scene["named_geometry"]), 1)
        self.assert_heights(
            scene,
            {(0.5, 0): 0.5, (1.5, 5): 4, (-0.25, 10): 0.25, (0.25, 10): None, (20, 0.25): 0.5, (30, -5): 2},
        )

    def test_a_turn_under_an_uneven_scale_shears(self) -> None:
        gltf = Gltf(CUBE)
        gltf.node("stretch", children=[gltf.node("diamond", mesh=0, rotation=turn(2, math.pi / 4))], scale=[4, 1, 1])
        tip = math.sqrt(0.5)
        self.assert_heights(self.model(gltf), {(1, 0): tip - 0.25, (-2, 0): tip - 0.5, (3, 0): None})

    def test_a_scale_of_zero_flattens_or_hides(self) -> None:
        gltf = Gltf(CUBE)
        gltf.node("floor", mesh=0, scale=[4, 0, 4], translation=[0, 1, 0])
        gltf.node("hidden", mesh=0, scale=[0, 0, 0])
        scene = self.model(gltf)
        self.assertEqual(solids(scene), ["floor"])
        self.assert_heights(scene, {(1.5, -1.2): 1})

    def test_morphs_and_skins_are_in_the_pose_that_the_file_gives(self) -> None:
        gltf = Gltf(RAMP, RAMP)
        morphed, skinned = (mesh["primitives"][0] for mesh in gltf.json["meshes"])
        morphed["targets"] = [{"POSITION": gltf.accessor([(0, 4, 0)] * 4, "VEC3")}]
        gltf.json["meshes"][0]["weights"] = [0.5]
        gltf.node("by its mesh", mesh=0)
        gltf.node("by itself", mesh=0, weights=[1], translation=[0, 0, 5])
        skinned["attributes"]["JOINTS_0"] = gltf.accessor([(0, 1, 0, 0)] * 4, "VEC4", "H")
        skinned["attributes"]["WEIGHTS_0"] = gltf.accessor([(0.75, 0.25, 0, 0)] * 4, "VEC4")
        bones = [gltf.node("hip", translation=[0, 0, 10]), gltf.node("knee", translation=[0, 5, 10])]
        binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1) for y in (0, 1)]
        gltf.json["skins"] = [{"joints": bones, "inverseBindMatrices": gltf.accessor(binds, "MAT4")}]
        gltf.node("skinned", mesh=1, skin=0, translation=[50, 0, 0])
        self.assert_heights(self.model(gltf), {(0.5, 0): 2.5, (0.5, 5): 4.5, (0.5, 10): 1.5})

    def test_only_the_default_scene_is_read(self) -> None:
        gltf = Gltf(CUBE, scenes=[{"nodes": [0]}, {"nodes": [1]}], scene=1)
        for name in ("first", "second", "loose"):
            gltf.node(name, mesh=0)
        self.assertEqual(solids(self.model(gltf)), ["second"])


class Choosing(ModelTest):
    def named(self, *names: str) -> Gltf:
        gltf = Gltf(ELL, CUBE)
        for i, name in enumerate(names):
            gltf.node(name, mesh=int("rigid" in name), translation=[10 * i, 0, 0])
        return gltf

    def test_suffixes_are_godots(self) -> None:
        names = ["a-col", "b_COLONLY.001", "c-convcol", "d$convcolonly e", "f-rigid", "g-noimp", "h", "protocol"]
        scene = self.model(self.named(*names))
        self.assertEqual(solids(scene), ["a", "b.001", "c", "d e", "f"])
        self.assertEqual([name for name, body in by_name(scene).items() if body["type"] == "dynamic"], ["f"])
        self.assertEqual(list(by_name(scene))[-2:], ["h", "protocol"])
        self.assert_heights(
            scene, {(0.3, 0.3): None, (10.3, 0.3): None, (20.3, 0.3): 0.5, (30.3, 0.3): 0.5, (11, -0.5): 0.5}
        )

    def test_every_mesh_collides_where_none_is_marked(self) -> None:
        self.assertEqual(solids(self.model(self.named("a", "b-rigid", "c-navmesh"))), ["a", "b"])

    def test_marked_children_are_the_shapes_of_a_rigid_body(self) -> None:
        gltf = Gltf(ELL, CUBE)
        parts = [gltf.node("part-convcolonly", mesh=1, translation=[x, 0, 0]) for x in (1, 3)]
        gltf.node("stool-rigid", mesh=0, children=parts, extras={"mass": 7})
        gltf.node("floor", mesh=1)
        stool, floor = self.model(gltf)["bodies"]
        self.assertEqual(([s["position"] for s in stool["shapes"]], stool["mass"]), ([[1, 0, 0], [3, 0, 0]], 7))
        self.assertIn("shapes", floor)

    def test_flags_overrule_the_file(self) -> None:
        gltf = self.named("a-col", "b", "c", "d-col", "e")
        flags = ["--skip", "a", "--solid", "B", "--sensor", "c", "--convex", "d-col", "--dynamic", "e", "--convex", "e"]
        scene = self.model(gltf, *flags)
        found = [(b["name"], b["type"], "sensor" in b["shapes"][0]) for b in scene["bodies"]]
        self.assertEqual(
            found, [("b", "static", False), ("c", "static", True), ("d", "static", False), ("e", "dynamic", False)]
        )
        self.assert_heights(scene, {(10.3, 0.3): None, (30.3, 0.3): 0.5})
        whole = self.model(self.named("b", "c"), "--dynamic", "a", "--convex", "a")["bodies"]
        self.assertEqual([(b["name"], b["type"], len(b["shapes"])) for b in whole], [("a", "dynamic", 2)])

    def test_properties_are_those_of_levels(self) -> None:
        gltf = Gltf(CUBE)
        gltf.node("plants", children=[gltf.node("fern", mesh=0)], extras={"solid": False})
        gltf.node("lift", mesh=0, extras={"bodyType": "kinematic", "friction": 0.25})
        gltf.node("door", mesh=0, extras={"sensor": 1, "leads to": "cellar"})
        scene = self.model(gltf)
        self.assertEqual(solids(scene), ["lift", "door"])
        self.assertEqual((by_name(scene)["lift"]["type"], scene["named_materials"][0]["friction"]), ("kinematic", 0.25))
        self.assertTrue(by_name(scene)["door"]["shapes"][0]["sensor"])

    def test_each_triangle_keeps_its_material(self) -> None:
        gltf = Gltf(materials=[{"name": "Thin_Ice.001"}, {"name": "Moss", "extras": {"friction": 0.9}}])
        halves = [gltf.primitive((RAMP[0], [RAMP[1][i]]), material=i) for i in (1, 0)]
        gltf.json["meshes"] = [{"primitives": halves}]
        gltf.node("slope", mesh=0)
        scene = self.model(gltf)
        mesh, frictions = scene["named_geometry"][0], {m["name"]: m["friction"] for m in scene["named_materials"]}
        names = [mesh["materials"][i]["material"] for i in mesh["part_materials"]]
        self.assertEqual([(name, frictions[name]) for name in names], [("Moss", 0.9), ("Thin_Ice.001", 0.03)])
        self.assertIn([0, 0, 1], [mesh["vertices"][i] for i in mesh["triangles"][1]])

    def test_a_concave_prop_says_what_it_needs(self) -> None:
        self.write("bare", f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
        (self.folder / "bare").chmod(0o755)
        for python in ("./absent", "./bare"):
            with mock.patch.dict(os.environ, CAROM_PYTHON=python):
                cause = self.refusal("a.obj", obj(ELL, "o boot-rigid"))
                self.assertRegex(cause, 'node "boot-rigid": .* needs CoACD.*--convex "boot"')


class Physics(ModelTest):
    def test_shapes_have_their_sizes_under_any_scale(self) -> None:
        gltf = Gltf().extend(
            ("box", {"size": [1, 2, 3]}),
            ("sphere", {}),
            ("capsule", {"height": 2, "radiusTop": 1, "radiusBottom": 1}),
            ("capsule", {"height": 2, "radiusTop": 0.5, "radiusBottom": 1}),
            ("cylinder", {"height": 2, "radiusTop": 1, "radiusBottom": 1}),
            ("cylinder", {"height": 2, "radiusTop": 0, "radiusBottom": 2}),
            ("cylinder", {"height": 2, "radiusTop": 2, "radiusBottom": 0}),
            ("cylinder", {"height": 2, "radiusTop": 1, "radiusBottom": 3}),
            ("plane", {"sizeX": 2, "sizeZ": 4}),
        )
        for i in range(9):
            gltf.node(f"even {i}", translation=[10 * i, 0, 0], **physics(collider=collider(i)))
            gltf.node(f"odd {i}", translation=[10 * i, 0, 10], scale=[2, -3, 1], **physics(collider=collider(i)))
        scene = self.model(gltf)
        even = {0.4: 1, 10.3: 0.4, 20.6: 1.8, 30: 1.5, 40.9: 1, 51: 0, 61: 1, 72: 0, 80.9: 0, 81.1: None}
        odd = {0.9: 3, 10: 1.5, 20: 6, 30: 6, 41.8: 3, 42.2: None, 52: 3, 62: 0, 74: 3}
        self.assert_heights(scene, {**{(x, 0): y for x, y in even.items()}, **{(x, 10): y for x, y in odd.items()}})
        kinds = [by_name(scene)[f"even {i}"]["shapes"][0]["type"] for i in (0, 1, 2, 4, 5)]
        self.assertEqual(kinds, ["box", "ball", "capsule", "cylinder", "cone"])

    def test_a_collider_takes_the_meshes_under_a_node_outside_the_scene(self) -> None:
        gltf = Gltf(CUBE, scenes=[{"nodes": [2, 3, 4, 5]}])
        source = gltf.node("source", mesh=0, children=[gltf.node("more", mesh=0, translation=[4, 0, 0])], scale=[9] * 3)
        gltf.node("apart", **physics(collider={"geometry": {"node": source}}))
        gltf.node("hull", translation=[0, 0, 5], **physics(collider={"geometry": {"node": source, "convexHull": True}}))
        gltf.node("by mesh", translation=[0, 1, 10], **physics(collider={"geometry": {"mesh": 0}}))
        gltf.node("for show", mesh=0, translation=[0, 0, 15])
        expected = {(0, 0): 0.5, (2, 0): None, (4, 0): 0.5, (2, 5): 0.5, (0, 10): 1.5, (0, 15): None}
        self.assert_heights(self.model(gltf), expected)

    def test_motion(self) -> None:
        gltf = Gltf().extend(("sphere", {}))
        motions = {
            "thrown": {"linearVelocity": [2, 0, 0], "gravityFactor": 0.5},
            "lift": {"isKinematic": True, "linearVelocity": [0, 3, 0]},
            "pinned": {"mass": 0},
            "offset": {"gravityFactor": 0, "centerOfMass": [1, 0, 0], "angularVelocity": [0, math.pi, 0]},
        }
        for i, (name, motion) in enumerate(motions.items()):
            pose = {"translation": [10 * i, 0, 0], "rotation": turn(1, math.pi / 2)}
            gltf.node(name, **pose, **physics(motion=motion, collider=collider()))
        found = self.after(gltf, 1)
        for name, place in {
            "thrown": (0, -9.81 / 4, -2),
            "lift": (10, 3, 0),
            "pinned": (20, 0, 0),
            "offset": (30, 0, -2),
        }.items():
            self.assertLess(math.dist([found[name][axis] for axis in "xyz"], place), 0.02, name)
        self.assertIn("own centre of mass", self.refusal("a.glb", gltf.binary(), "-o", "out.json"))

    def test_materials_combine_as_they_say(self) -> None:
        floor = {"staticFriction": 0.8, "dynamicFriction": 0.8}
        for how, friction in {"average": 0.5, "minimum": 0.2, "maximum": 0.8, "multiply": 0.16}.items():
            puck = {"staticFriction": 0.2, "dynamicFriction": 0.2, "frictionCombine": how}
            gltf = Gltf().extend(("plane", {}), ("box", {"size": [2, 0.2, 2]}), physicsMaterials=[floor, puck])
            gltf.node("floor", **physics(collider=collider(0, physicsMaterial=0)))
            sliding = physics(collider=collider(1, physicsMaterial=1), motion={"linearVelocity": [4, 0, 0]})
            gltf.node("puck", translation=[0, 0.1, 0], **sliding)
            self.assertAlmostEqual(self.after(gltf, 4)["puck"]["x"] / (16 / (2 * friction * 9.81)), 1, delta=0.03)

    def test_filters_and_triggers(self) -> None:
        filters = [
            {"collisionSystems": ["land"]},
            {"collisionSystems": ["ghost"], "notCollideWithSystems": ["land"]},
            {"collisionSystems": ["fish"], "collideWithSystems": ["fish"]},
            {"collisionSystems": ["rock"], "collideWithSystems": ["land"]},
        ]
        gltf = Gltf().extend(("plane", {}), ("sphere", {}), collisionFilters=filters)
        gltf.node("land", **physics(collider=collider(0, collisionFilter=0)))
        for i, name in enumerate(["ghost", "fish", "rock"], 1):
            gltf.node(name, translation=[3 * i, 3, 0], **physics(motion={}, collider=collider(1, collisionFilter=i)))
        parts = [gltf.node("part", translation=[x, 1.5, 0], **physics(trigger=collider(1))) for x in (0, 9)]
        gltf.node("gate", children=parts, **physics(trigger={"nodes": parts}))
        self.assertEqual([round(max(row["y"], -1), 1) for row in self.after(gltf, 2).values()], [-1, -1, 0.5])
        self.assertEqual([shape["sensor"] for shape in by_name(self.model(gltf))["gate"]["shapes"]], [True, True])

    def jointed(self, linear: dict, angular: dict, *drives: dict, swapped: bool = False, start: float = 0) -> Gltf:
        """A ball a metre along x from the joint. The limits are ranges by their axes."""
        limits = [{"linearAxes": list(k), "min": v[0], "max": v[1]} for k, v in linear.items()]
        limits += [{"angularAxes": list(k), "min": v[0], "max": v[1]} for k, v in angular.items()]
        gltf = Gltf().extend(("sphere", {"radius": 0.1}), physicsJoints=[{"limits": limits, "drives": list(drives)}])
        fixed, carried = gltf.node("fixed"), gltf.node("carried", translation=[-1, 0, 0])
        pose = {"translation": [math.cos(start), math.sin(start), 0], "rotation": turn(2, start)}
        gltf.node("bob", children=[carried], **pose, **physics(motion={"mass": 2}, collider=collider()))
        holder, other = (carried, fixed) if swapped else (fixed, carried)
        gltf.json["nodes"][holder].update(physics(joint={"joint": 0, "connectedNode": other}))
        return gltf

    def test_joints_keep_their_freedoms_and_limits(self) -> None:
        pinned, square, flat = {(0, 1, 2): (0, 0)}, {(0, 1, 2): (0, 0)}, {(0, 1): (0, 0)}
        spring = {"type": "linear", "mode": "force", "axis": 1, "positionTarget": 2, "stiffness": 200, "damping": 40}
        for gltf, x, y in [
            (self.jointed(pinned, square), 1, 0),
            (self.jointed(pinned, {**flat, (2,): (-0.5, 0.2)}), math.cos(0.5), -math.sin(0.5)),
            (self.jointed(pinned, {**flat, (2,): (-0.5, 0.2)}, start=0.1), math.cos(0.5), -math.sin(0.5)),
            (self.jointed(pinned, {**flat, (2,): (-0.5, 0.2)}, swapped=True), math.cos(0.2), -math.sin(0.2)),
            (self.jointed(pinned, {(1, 2): (0, 0.3)}), math.cos(0.3), -math.sin(0.3)),
            (self.jointed({(0, 2): (0, 0), (1,): (-0.7, 1)}, square), 1, -0.7),
            (self.jointed({(0, 2): (0, 0)}, square, spring), 1, 2 - 2 * 9.81 / 200),
        ]:
            bob = self.after(gltf, 3)["bob"]
            self.assertLess(math.dist((bob["x"], bob["y"]), (x, y)), 0.01, (bob, x, y))
            self.assertEqual(self.final(self.model(gltf), "--seconds", 3)["bob"], bob)
        self.assertEqual(self.model(self.jointed({(0, 1, 2): (0, 2)}, {}))["joints"][0]["slide"]["limits"], [0, 2])
        self.assertIn(
            'leave it out with --skip "fixed"', self.refusal("a.glb", self.jointed({(1,): (0, 0)}, {}).binary())
        )


class Refusals(ModelTest):
    def test_broken_and_unsupported_files(self) -> None:
        def changed(old: str, new: str) -> str:
            self.assertIn(old, text)
            return text.replace(old, new, 1)

        gltf = Gltf(RAMP)
        gltf.node("ramp", mesh=0, children=[])
        text = json.dumps(gltf.embedded())
        for name, content, cause in [
            ("a.glb", gltf.binary()[:-9], "it is cut short"),
            ("a.gltf", "", "it is empty"),
            ("a.gltf", "{}", "it is not glTF"),
            ("a.gltf", changed('"2.0"', '"1.0"'), "only version 2"),
            ("a.gltf", gltf.tree(uri="gone.bin"), 'buffer 0: cannot read the buffer "gone.bin"'),
            ("a.gltf", changed('"mesh": 0', '"mesh": 3'), 'node 0 "ramp": mesh must be a whole number from 0 to 0'),
            ("a.gltf", changed('"children": []', '"children": [0]'), "is under itself"),
            ("a.gltf", changed('"children": []', '"scale": [1, 2]'), "scale must be an array of 3 numbers"),
            ("a.gltf", changed('"children": []', '"translation": [1e30, 0, 0]'), 'node "ramp": crm3_body_create'),
            ("a.gltf", changed("5126", "5122"), "quantized"),
            ("a.gltf", changed('"count": 4', '"count": 3'), "vertices are missing"),
            ("a.gltf", changed('"count": 4', '"count": 20000000'), "over the limit of 16777216 vertices"),
            ("a.gltf", changed("{", '{"extensionsRequired": ["EXT_meshopt_compression"], '), "requires EXT_meshopt"),
            ("a.gltf", changed('"children": []', '"extensions": {"EXT_mesh_gpu_instancing": {}}'), "GPU instances"),
            ("a.gltf", changed('"ramp"', '"ramp-rigid"'), "it is flat, so it cannot be on a dynamic body"),
            ("a.glb", "version https://git-lfs.github.com/spec/v1\nsize 4\n", "only a Git LFS pointer"),
            ("a.gltf", '{"asset": /* open', "A comment must start with //, or be between /* and */"),
            ("a.obj", "v 0 0 0\n", "it has no faces"),
            ("a.obj", "v 0 0 0\r\nf 1 2 3\r\n", "line 2: a face has vertex 3, but there are only 1"),
            ("a.obj", "v 1 2" + obj(RAMP), "line 1: a vertex needs x, y and z"),
            ("a.obj", "v 0 -1.#IND 0" + obj(RAMP), 'line 1: "-1.#IND" is not a number'),
            ("a.obj", obj(RAMP) + "f 0 1 2\n", 'line 8: "0" is not a vertex'),
            ("a.obj", obj(RAMP) + "f 1 2 -5\n", 'line 8: "-5" is not a vertex'),
            ("a.obj", obj(RAMP) + "f 1 2", "line 8: it is cut short"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(name, content))

    def test_options_that_do_not_suit(self) -> None:
        self.assertIn(
            'no node is called "rump"; there are "a", "ramp"',
            self.refusal("a.obj", obj(RAMP, "o ramp"), "--skip", "rump"),
        )
        self.assertIn("--tile is only for 2D levels", self.refusal("a.obj", obj(RAMP), "--tile", 8, status=2))
        self.assertIn("--dynamic is only for 3D models", self.refusal("a.csv", "1,1", "--dynamic", "a", status=2))


if __name__ == "__main__":
    unittest.main()
