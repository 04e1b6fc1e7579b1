"""The vehicles of a scene have the effect that docs/vehicles.md gives them, in both dimensions."""

import json
import math
import unittest

from harness import ROOT, CommandTest, body, floor, scene, vec


class Vehicles2D(CommandTest):
    d = 2

    def vec(self, *components):
        return vec(self.d, *components)

    def stage(self, speed=0, **keys):
        box = {"type": "box", "size": self.vec(4, 0.6, 1.8)}
        chassis = body("car", box, position=self.vec(0, 0.588), velocity=self.vec(speed), mass=1000)
        return scene(self.d, floor(self.d), chassis, gravity=self.vec(0, -10), vehicles=[{"chassis": "car", **keys}])

    def refusal(self, content):
        self.save(content)
        done = self.carom("run", "scene.json")
        self.assertEqual(done.returncode, 1)
        return done.stderr

    def test_it_brakes_from_the_time_of_its_input(self):
        content = self.stage(
            20,
            every_wheel={"friction": 0.6, "rolling_resistance": 0},
            engine={"manual": True},
            inputs=[{"time": 1, "brake": 1}],
            abs=False,
        )
        car = self.final(content, "--seconds", 6)["car"]
        self.assertAlmostEqual(car["x"], 20 + 20**2 / (2 * 0.6 * 10), delta=0.5)

    def test_its_own_wheels_and_gears_set_its_height_and_top_speed(self):
        sides = [-0.9, 0.9] if self.d == 3 else [0]
        wheels = [{"position": self.vec(x, -0.188, z), "drive": int(x < 0)} for x in (1.4, -1.4) for z in sides]
        content = self.stage(
            wheels=wheels,
            every_wheel={"radius": 0.4},
            engine={"max_speed": 500, "gears": [8, 5], "final_drive": 4},
            inputs=[{"throttle": 1}],
        )
        car = self.final(content, "--seconds", 6)["car"]
        self.assertAlmostEqual(car["vx"], 500 / (5 * 4) * 0.4, delta=0.05)
        self.assertAlmostEqual(car["y"], 0.588, delta=0.002)

    def test_it_steers_to_the_right_and_only_in_3d(self):
        content = self.stage(1, engine={"manual": True}, every_wheel={"rolling_resistance": 0}, max_steer_angle=0.3)
        content["vehicles"][0]["inputs"] = [{"steering": 1}]
        car = self.final(content, "--seconds", 3)["car"]
        turning = -car.get("wy", 0) / math.hypot(car["vx"], car.get("vz", 0))
        self.assertAlmostEqual(turning, math.tan(0.3) / (0.68 * 4) if self.d == 3 else 0, delta=0.003)

    def test_a_mistake_is_named_with_its_place(self):
        for keys, words in (
            ({"chassis": "floor"}, ("vehicles[0]", "dynamic")),
            ({"chassis": "bus"}, ("vehicles[0].chassis", "bus")),
            ({"type": "boat"}, ("vehicles[0].type", "tracked")),
            ({"wheels": [{"radius": 1}]}, ("vehicles[0].wheels[0]", "position")),
            ({"engine": {"gears": [1, 2]}}, ("vehicles[0]", "gears[1]")),
            ({"inputs": [{"throttle": 3}]}, ("vehicles[0].inputs[0]", "throttle")),
            ({"inputs": [{"time": 2}, {"time": 1}]}, ("vehicles[0].inputs[1].time", "before")),
        ):
            message = self.refusal(self.stage(**keys))
            for word in words:
                self.assertIn(word, message)

    def test_the_sample_drives_its_course_and_parks(self):
        content = json.loads((ROOT / f"scenes/rally-{self.d}d.json").read_text())
        car = self.final(content, "--picture", "rally.png")["car"]
        self.assertGreater(car["x"], 15)
        self.assertEqual((car["vx"], car["vy"]), (0, 0))


class Vehicles3D(Vehicles2D):
    d = 3


if __name__ == "__main__":
    unittest.main()
