"""The characters of a scene have the effect that docs/characters.md gives them, in both dimensions."""

import json
import unittest

from harness import ROOT, CommandTest, ball, body, floor, scene, vec


class Characters2D(CommandTest):
    d = 2

    def vec(self, *components):
        return vec(self.d, *components)

    def stage(self, *bodies, **keys):
        hero = {"name": "hero", "shape": {"type": "box", "size": self.vec(1, 2, 1)}, "position": self.vec(0, 1), **keys}
        return scene(self.d, floor(self.d), *bodies, gravity=self.vec(0, -10), characters=[hero])

    def test_inputs_run_and_jump_at_their_times(self):
        content = self.stage(
            platformer={"run_speed": 4, "jump_height": 2, "jump_time": 0.5},
            inputs=[{"time": 0.5, "run": self.vec(1)}, {"time": 1.5, "run": self.vec(-0.5), "jump": True}],
        )
        hero = self.final(content, "--seconds", 2)["hero"]
        for key, expected in (("x", 3), ("y", 3), ("vx", -2)):
            self.assertAlmostEqual(hero[key], expected, delta=0.001)

    def test_it_steps_up_and_is_named_by_a_sensor(self):
        step = body("step", {"type": "box", "size": self.vec(4, 0.6, 4)}, type="static", position=self.vec(3))
        gate = body("gate", ball(sensor=True), type="static", position=self.vec(3, 1))
        content = self.stage(step, gate, step_height=0.3, inputs=[{"run": self.vec(1)}])
        hero = self.final(content, "--seconds", 3, "--events", "events.csv")["hero"]
        self.assertAlmostEqual(hero["y"], 1.3, delta=0.001)
        events = [(row["kind"], row["a"], row["b"]) for row in self.rows("events.csv")]
        self.assertEqual([event for event in events if "gate" in event], [("enter", "gate", "hero")])

    def test_it_takes_a_new_shape_once_there_is_room(self):
        roof = body("roof", {"type": "box", "size": self.vec(1, 1, 4)}, type="static", position=self.vec(1.5, 2))
        low, tall = ({"type": "box", "size": self.vec(1, height, 1)} for height in (1, 2))
        inputs = [{"run": self.vec(1), "shape": low}, {"time": 1, "run": self.vec(1), "shape": tall}]
        for seconds, height in ((2, 0.5), (3, 1)):
            hero = self.final(self.stage(roof, inputs=inputs), "--seconds", seconds)["hero"]
            self.assertAlmostEqual(hero["x"], seconds, delta=0.001)
            self.assertAlmostEqual(hero["y"], height, delta=0.001)

    def test_it_floats_by_its_buoyancy_unless_it_is_immovable(self):
        water = {"type": "plane", "normal": self.vec(0, 1), "position": self.vec(0, 3), "density": 1000}
        for immovable, height in ((False, 3), (True, 1)):
            content = {**self.stage(buoyancy=2, immovable=immovable), "regions": [water]}
            self.assertAlmostEqual(self.final(content, "--seconds", 10)["hero"]["y"], height, delta=0.01)

    def test_it_picks_up_and_throws(self):
        pot = body("pot", ball(0.2), position=self.vec(1, 0.2))
        inputs = [{"pick_up": "pot", "offset": self.vec(0, 2)}, {"time": 1, "throw": self.vec(2, 5)}]
        pot = self.final(self.stage(pot, inputs=inputs), "--seconds", 1.5)["pot"]
        self.assertAlmostEqual(pot["x"], 1, delta=0.01)
        self.assertAlmostEqual(pot["y"], 4.25, delta=0.01)

    def test_mistakes_are_named_with_their_place(self):
        for keys, place in (
            ({"shape": {"type": "hull"}}, "shape.type"),
            ({"name": "floor"}, "name"),
            ({"inputs": [{"time": 2}, {"time": 1}]}, "inputs[1].time"),
            ({"inputs": [{"pick_up": "floor"}]}, "inputs[0].pick_up"),
            ({"platformer": {"least_jump_height": 1}}, "platformer"),
            ({"speed": 1}, "speed"),
        ):
            self.save(self.stage(**keys))
            done = self.carom("run", "scene.json")
            self.assertEqual(done.returncode, 1)
            self.assertIn("characters[0]", done.stderr)
            self.assertIn(place, done.stderr)


class Characters3D(Characters2D):
    d = 3


class Samples(CommandTest):
    def test_sample_hero_climbs_to_the_top_and_pushes_the_crate(self):
        end = self.final(json.loads((ROOT / "scenes/platformer-2d.json").read_text()))
        self.assertAlmostEqual(end["hero"]["y"], 6.65, delta=0.001)
        self.assertGreater(end["crate"]["x"], 24)

    def test_harbour_ends_with_both_afloat(self):
        end = self.final(json.loads((ROOT / "scenes/harbour-3d.json").read_text()))
        for name in ("hero", "docker"):
            self.assertTrue(-1.4 < end[name]["y"] < -0.5, end[name])
        self.assertGreater(end["hero"]["x"], 10)

    def test_manual_shows_the_example_as_it_is(self):
        self.assertIn((ROOT / "examples/platformer.c").read_text(), (ROOT / "docs/characters.md").read_text())


if __name__ == "__main__":
    unittest.main()
