"""A scene file is read however an editor saved it, and a wrong one is refused with its place and cause."""

import json
import re
import unittest

from harness import ROOT, CommandTest, ball, body, scene


class Reading(CommandTest):
    def refused(self, content, *phrases):
        self.save(content)
        done = self.carom("run", "scene.json")
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (1, "", 1), done.stderr)
        for phrase in ("carom: scene.json: ", *phrases):
            self.assertIn(phrase, done.stderr)

    def test_encodings_and_line_endings_make_no_difference(self):
        name = "bille é 球 🎱"
        text = json.dumps(scene(2, body(name, velocity=[1, 2])), indent=1, ensure_ascii=False)
        expected = self.final(text.encode())
        self.assertEqual(list(expected), [name])
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            for mark in ("", "\ufeff"):
                self.assertEqual(self.final((mark + text.replace("\n", "\r\n")).encode(encoding)), expected)

    def test_comments_trailing_commas_and_a_schema_make_no_difference(self):
        typed = b"""// A ball.
        {"$schema": "scene.schema.json", "format": 1, "dimensions": 2, /* in metres */
         "bodies": [{"name": "a//b", "velocity": [1, 2,], "shapes": [{"type": "ball", "radius": 0.5,},]},],
        } // That is all."""
        self.assertEqual(self.final(typed), self.final(scene(2, body("a//b", velocity=[1, 2]))))

    def test_an_error_gives_its_line(self):
        lines = [
            '{"format": 1, /* "radius": [',
            '*/ "dimensions": 2, "bodies": [',
            '{"name": "a", "shapes": [{"type": "ball", "radius": 1}]},',
            '{"name": "b",',
            '"position": [0,',
            "1],",
            '"shapes": [{"type": "ball",',
            '"radius": 2}]}]}',
        ]
        for end in ("\n", "\r\n", "\r"):
            for good, bad, message in [
                ('"radius": 2', '"radius": -2', "line 8, bodies[1].shapes[0].radius: must be positive"),
                ('"radius": 2', '"raduis": 2', "line 8, bodies[1].shapes[0].raduis: unknown key"),
                ('"radius": 2', '"density": 2', "line 7, bodies[1].shapes[0].radius: is missing"),
                ("1],", '"up"],', "line 6, bodies[1].position[1]: must be a number"),
                ('"b",', '"b"', "line 5, column 1: Missing a comma"),
            ]:
                self.refused(end.join(lines).replace(good, bad).encode(), message)

    def test_a_scene_can_come_through_a_pipe(self):
        done = self.carom("run", "/dev/stdin", "--json", input=json.dumps(scene(3, steps=7)))
        self.assertEqual(json.loads(done.stdout)["steps"], 7)

    def test_the_example_in_the_manual_runs(self):
        example = re.search(r"```json\n(.*?)```", (ROOT / "docs/scenes.md").read_text(), re.DOTALL)[1]
        self.assertEqual(self.simulate(example.encode())["bodies"], 2)

    def test_broken_text(self):
        self.refused(b"", "empty")
        self.refused(b'{"format": 1,\n "dimensions": 2,,}', "line 2, column 18")
        self.refused(b'{"format": 1, "dimensions": 2, "gravity": [0, NaN]}', "line 1", "NaN")
        self.refused(b'{"format": 1, "format": 1}', "line 1", "duplicate", "format")
        self.refused('{"name": "é"}'.encode("latin-1"), "line 1", "UTF-8")
        self.refused("{}".encode("utf-16")[:-1], "UTF-16")
        self.refused(b"[" * 100000, "depth")
        self.refused(b'{"format": 1}\0{}', "byte 14 is zero")
        self.refused(b'{"format": "\\u0000"}', "null character")
        self.refused([1], "top level: must be an object")

    def test_files_that_cannot_be_read(self):
        with open(self.folder / "huge.json", "wb") as file:
            file.truncate(129 << 20)
        for path, cause in [("absent.json", "cannot open"), (".", "cannot read"), ("huge.json", "128 MiB")]:
            done = self.carom("run", path)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"carom: {path}: .*{cause}")

    def test_wrong_worlds(self):
        self.refused({"dimensions": 2}, "format: is missing")
        self.refused(scene(2, format=2), "format: ", "only format 1")
        self.refused(scene(4), "dimensions: ", "not 4")
        self.refused(scene(2, gravty=[0, 1]), "gravty: unknown key", "gravity")
        self.refused(scene(2, gravity=[0, 1, 2]), "gravity: must be an array of 2 numbers, not an array of 3")
        self.refused(scene(2, gravity=[0, 1e39]), "gravity[1]: ", "float", "1e+39")
        self.refused(scene(2, steps=1.5), "steps: must be a whole number")
        self.refused(scene(2, sleep="no"), 'sleep: must be true or false, not "no"')
        self.refused(scene(2, substep_rate=0), "substep_rate: must be positive")
        self.refused(scene(2, bodies={}), "bodies: must be an array")
        self.refused(scene(2, joints={}), "joints: must be an array")

    def test_wrong_bodies(self):
        self.refused(scene(2, body("a"), body("a")), 'bodies[1].name: "a" is already the name of bodies[0]')
        self.refused(scene(2, body("")), "bodies[0].name: is empty")
        self.refused(scene(2, 7), "bodies[0]: must be an object")
        self.refused(scene(2, body("a", type="fixed")), "bodies[0].type: must be one of dynamic, static, kinematic")
        self.refused(scene(3, body("a", angle=1)), "bodies[0].angle: unknown key")
        self.refused(scene(3, body("a", rotation=[0, 0, 0, 0])), "bodies[0].rotation: is all zeros")
        self.refused(scene(2, body("a", mass=0)), "bodies[0].mass: must be positive")
        self.refused(scene(2, body("a", locks=["x", "z"])), "bodies[0].locks[1]: ")
        self.refused(scene(2, {"name": "a"}), "bodies[0].shapes: only a static body")

    def test_wrong_shapes(self):
        for dimensions, shape, message in [
            (2, ball(-1), ".radius: must be positive, not -1"),
            (2, ball(1e-60), ".radius: must be positive as a 32-bit float"),
            (2, {"type": "ball"}, ".radius: is missing"),
            (2, {"type": "ball", "raduis": 1}, ".raduis: unknown key"),
            (2, {"radius": 1}, ".type: is missing"),
            (2, ball(size=[1, 1]), ".size: unknown key"),
            (2, ball(restitution=1.5), ".restitution: must be from 0 to 1"),
            (2, ball(friction=None), ".friction: must be a number, not null"),
            (2, ball(softness=-1), ".softness: must be positive"),
            (2, ball(material="jelly"), ".material: must be one of default, rubber"),
            (2, ball(layers=[32]), ".layers[0]: "),
            (3, {"type": "box", "size": [1, 0, 1]}, ".size[1]: must be positive"),
            (3, {"type": "hull", "points": []}, ".points: a hull needs at least 4 points"),
            (3, {"type": "segment"}, ".type: must be one of"),
            (3, {"type": "chain", "points": []}, ".type: must be one of"),
            (2, {"type": "mesh", "vertices": []}, ".type: must be one of"),
        ]:
            self.refused(scene(dimensions, body("a"), body("b", ball(), shape)), "bodies[1].shapes[1]" + message)

    def test_what_the_engine_refuses_has_its_place_too(self):
        flat = {"type": "hull", "points": [[0, 0], [1, 1], [2, 2]]}
        self.refused(scene(2, body("a", flat)), "bodies[0].shapes[0]: crm2_shape_create: ")
        self.refused(scene(3, body("a", velocity=[1e30, 0, 0])), "bodies[0]: crm3_body_create: ", "velocity")
        self.refused(scene(3, body("a", position=[1e30, 0, 0])), "bodies[0].position: ", "1e9 metres")
        self.refused(scene(3, gravity=[1e30, 0, 0]), "top level: crm3_world_create: ", "gravity")

    def test_a_message_carries_no_control_characters_from_the_file(self):
        self.refused(scene(2, **{"a\n\x1b[2J": 1}), "a??[2J: unknown key")


if __name__ == "__main__":
    unittest.main()
