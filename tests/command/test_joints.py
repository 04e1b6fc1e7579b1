"""The joints of a scene have the effect that docs/scenes.md gives them, in both dimensions."""

import math
import unittest
from typing import ClassVar

from harness import CommandTest, ball, body, scene, vec

G = 10


class Joints2D(CommandTest):
    d = 2
    pin: ClassVar = {}

    def vec(self, *components):
        return vec(self.d, *components)

    def holding(self, joint, at=(0, -1), **more):
        """A 2 kg weight on a joint to a static hook. The anchor is the origin unless the joint gives one."""
        weight = body("weight", ball(0.1), position=self.vec(*at), mass=2, **more)
        return scene(
            self.d,
            {"name": "hook", "type": "static"},
            weight,
            gravity=self.vec(0, -G),
            sleep=False,
            joints=[{"a": "hook", "b": "weight", "anchor": self.vec(), **joint}],
        )

    def after(self, seconds, joint, at=(0, -1), **more):
        return self.final(self.holding(joint, at, **more), "--seconds", seconds)["weight"]

    def spin(self, row):
        return row["w" if self.d == 2 else "wz"]

    def test_frames_bring_a_body_to_its_place(self):
        made = self.holding({"type": "weld", "frame_a": {"position": self.vec(2, 3)}, "frame_b": {}})
        del made["joints"][0]["anchor"]
        end = self.final(made, "--seconds", 1)["weight"]
        self.assertAlmostEqual(math.hypot(end["x"] - 2, end["y"] - 3), 0, delta=0.001)

    def test_soft_weld_and_general_joint_sag_by_their_springs(self):
        spring = {"frequency": 1, "damping_ratio": 1}
        for joint in {"type": "weld", "slide": spring}, {"type": "general", "locks": ["x"], "slide_y": spring}:
            end = self.after(3, {**joint, "anchor": self.vec(0, -1)})
            self.assertAlmostEqual(end["y"], -1 - G / (2 * math.pi) ** 2, delta=0.002)

    def test_weight_runs_to_the_end_of_its_path(self):
        end = self.after(2, {"type": "path", "points": [self.vec(), self.vec(3, -4)]}, at=(0, 0))
        self.assertAlmostEqual(math.hypot(end["x"] - 3, end["y"] + 4), 0, delta=0.002)

    def test_pulley_lets_out_its_length_by_its_ratio(self):
        ends = {"anchor_b": self.vec(0, -1), "pulley_a": self.vec(0, 1), "pulley_b": self.vec(0, 2)}
        end = self.after(2, {"type": "pulley", "ratio": 2, "length": 9, **ends})
        self.assertAlmostEqual(end["y"], 2 - (9 - 1) / 2, delta=0.002)

    def test_gears_and_a_rack_pass_on_a_motor_by_their_ratios(self):
        wheels = [body(name, ball(0.1), position=self.vec(x, 0)) for x, name in enumerate("abc")]
        axle = {"axle": [0, 0, 1]} if self.d == 3 else {}
        motor = {"motor_speed": 6, "motor_force": 1e4}
        joints = [
            {"type": "hinge", "b": "a", "anchor": self.vec(), **self.pin, "turn": motor},
            {"type": "hinge", "b": "b", "anchor": self.vec(1, 0), **self.pin},
            {"type": "slider", "b": "c", "anchor": self.vec(2, 0), "axis": self.vec(0, 1)},
            {"type": "gear", "a": "a", "b": "b", "ratio": 3, **self.pin},
            {"type": "rack", "a": "b", "b": "c", "ratio": 4, "axis": self.vec(0, 1), **axle},
        ]
        end = self.final(scene(self.d, *wheels, joints=joints), "--seconds", 1)
        self.assertAlmostEqual(self.spin(end["b"]), -2, delta=0.001)
        self.assertAlmostEqual(end["c"]["vy"], -0.5, delta=0.001)

    def test_hinge_stops_at_its_limit_however_that_is_written(self):
        for keys in {"limits": [-0.5, 0.1]}, {"turn": {"limits": [-0.5, 0.1]}}:
            end = self.after(2, {"type": "hinge", **self.pin, **keys}, at=(1, 0))
            self.assertAlmostEqual(end["y"], -math.sin(0.5), delta=0.005)

    def test_hinge_motor_reaches_its_speed(self):
        end = self.after(1, {"type": "hinge", **self.pin, "turn": {"motor_speed": 3, "motor_force": 100}})
        self.assertAlmostEqual(self.spin(end), 3, delta=0.01)

    def test_slider_spring_sags_from_its_target(self):
        spring = {"frequency": 1, "damping_ratio": 1, "target": 0.5}
        end = self.after(4, {"type": "slider", "axis": self.vec(0, 7), "slide": spring})
        self.assertAlmostEqual(end["y"], -0.5 - G / math.tau**2, delta=0.003)

    def test_weak_spring_lets_the_weight_fall(self):
        spring = {"frequency": 20, "damping_ratio": 1, "spring_force": G}
        self.assertAlmostEqual(
            self.after(1, {"type": "slider", "axis": self.vec(0, 1), "slide": spring})["vy"], -G / 2, delta=0.1
        )

    def test_distance_is_a_rod_or_a_rope(self):
        rod = {"type": "distance", "anchor_b": self.vec(0, -1)}
        self.assertAlmostEqual(self.after(1, rod)["y"], -1, delta=0.002)
        self.assertAlmostEqual(self.after(2, {**rod, "limits": [0, 1.5]})["y"], -1.5, delta=0.002)

    def test_weld_to_the_world_holds_an_arm_level(self):
        content = self.holding({"type": "weld"}, at=(1, 0))
        del content["joints"][0]["a"]
        self.assertAlmostEqual(self.final(content, "--seconds", 1)["weight"]["y"], 0, delta=0.005)

    def wheel(self, **more):
        axle = {"axle": [0, 0, 1]} if self.d == 3 else {}
        return {
            "type": "wheel",
            "anchor": self.vec(0, -1),
            "axis": self.vec(0, 1),
            "limits": [-0.2, 0.2],
            **axle,
            **more,
        }

    def test_wheel_drops_to_its_stop_and_spins(self):
        end = self.after(1, self.wheel(turn={"motor_speed": -5, "motor_force": 10}))
        self.assertAlmostEqual(end["y"], -1.2, delta=0.002)
        self.assertAlmostEqual(self.spin(end), -5, delta=0.01)

    def test_grab_pulls_to_its_target(self):
        end = self.after(
            3,
            {
                "type": "grab",
                "anchor": self.vec(0, -1),
                "target": self.vec(2, 1),
                "slide": {"frequency": 2, "damping_ratio": 1},
            },
        )
        self.assertAlmostEqual(end["x"], 2, delta=0.002)
        self.assertAlmostEqual(end["y"], 1 - G / (2 * math.tau) ** 2, delta=0.002)

    def test_joined_bodies_collide_only_when_asked(self):
        for collide, height in (False, -3), (True, 0.6):
            content = self.holding(
                {"type": "slider", "axis": self.vec(0, 1), "limits": [-4, 0], "collide": collide}, (0, 1)
            )
            content["bodies"][0]["shapes"] = [ball(0.5)]
            self.assertAlmostEqual(self.final(content, "--seconds", 2)["weight"]["y"], height, delta=0.01)

    def test_break_is_listed_among_the_events(self):
        for keys, broken in [
            ({"break_force": 15}, True),
            ({"break_torque": 15}, True),
            ({"break_force": 50, "break_torque": 50}, False),
        ]:
            content = self.holding({"type": "weld", **keys}, at=(1, 0))
            self.simulate(content, "--steps", 30, "--events", "e.csv")
            self.assertEqual(
                [(row["kind"], row["a"], row["b"]) for row in self.rows("e.csv")],
                [("break", "hook", "weight")] * broken,
            )

    def test_break_from_the_world_has_no_first_name(self):
        content = self.holding({"type": "weld", "break_force": 1})
        del content["joints"][0]["a"]
        self.simulate(content, "--steps", 5, "--events", "e.csv")
        self.assertEqual([(row["a"], row["b"]) for row in self.rows("e.csv")], [("", "weight")])

    def test_faults_are_named_by_their_place(self):
        hinge = {"type": "hinge", **self.pin}
        for joint, message in [
            ({"type": "glue"}, "joints[0].type: must be one of hinge, ball"),
            ({**hinge, "a": "nobody"}, 'joints[0].a: no body is named "nobody"'),
            ({**hinge, "a": "weight"}, "joints[0].b: is the same body as a"),
            ({**hinge, "limits": [1, -1]}, "joints[0].limits: is reversed"),
            ({**hinge, "limits": [0, 1], "turn": {"limits": [0, 1]}}, "joints[0].limits: is given again in turn"),
            ({**hinge, "slide": {}}, "joints[0].slide: unknown key"),
            ({**hinge, "turn": {"speed": 1}}, "joints[0].turn.speed: unknown key"),
            ({**hinge, "turn": {"frequency": -1}}, "joints[0].turn.frequency: must be zero or more"),
            ({"type": "slider"}, "joints[0].axis: is missing"),
            ({"type": "slider", "axis": self.vec()}, "axis"),
            ({"type": "distance"}, "joints[0].anchor_b: is missing"),
            ({"type": "weld", "frame_a": {}}, "joints[0].anchor: unknown key"),
            ({"type": "path", "points": [self.vec()]}, "joints[0].points: a path needs at least 2 points"),
            ({"type": "gear", "ratio": 0, **self.pin}, "joints[0].ratio: is zero"),
            ({"type": "weld", "break_force": 0}, "joints[0].break_force: must be positive"),
        ]:
            self.save(self.holding(joint))
            result = self.carom("run", "scene.json")
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)


class Joints3D(Joints2D):
    d = 3
    pin: ClassVar = {"axis": [0, 0, 2]}

    def test_ball_joint_stops_at_its_cone(self):
        end = self.after(2, {"type": "ball", "axis": [1, 0, 0], "cone": 0.4, "limits": [-0.1, 0.1]}, at=(1, 0))
        self.assertAlmostEqual(end["y"], -math.sin(0.4), delta=0.005)

    def test_wheel_steers_to_its_target(self):
        end = self.after(2, self.wheel(swing={"frequency": 5, "damping_ratio": 1, "target": 0.4}))
        self.assertAlmostEqual(2 * math.atan2(end["qy"], end["qw"]), 0.4, delta=0.005)


if __name__ == "__main__":
    unittest.main()
