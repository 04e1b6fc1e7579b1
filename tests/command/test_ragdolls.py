"""The ragdolls of a scene have the effect that docs/scenes.md gives them, in both dimensions."""

import math
import unittest

from harness import CommandTest, body, floor, scene, vec


class Ragdolls2D(CommandTest):
    d = 2

    def vec(self, *components):
        return vec(self.d, *components)

    def arm(self, **more):
        """A level bone of 2 kg, listed before the root that a weld holds."""
        bones = [
            {"name": "tip", "parent": "root", "head": self.vec(), "tail": self.vec(1), "mass": 2, **more},
            {"name": "root", "head": self.vec(-1), "tail": self.vec()},
        ]
        return {"name": "arm", "bones": bones}

    def held(self, arm):
        return scene(
            self.d,
            gravity=self.vec(0, -10),
            ragdolls=[arm],
            joints=[{"type": "weld", "b": "arm.root", "anchor": self.vec(-0.5)}],
        )

    def droop(self, arm):
        row = self.final(self.held(arm), "--seconds", 3)["arm.tip"]
        return -row["angle"] if self.d == 2 else -2 * math.asin(row["qz"])

    def test_sleep_speed_stops_a_swinging_arm(self):
        def awake(**more):
            return self.simulate(self.held({**self.arm(), **more}), "--seconds", 1)["awake_bodies"]

        self.assertEqual([awake(), awake(sleep_speed=100)], [2, 0])

    def test_humanoid_is_placed_and_thrown_under_its_bones_names(self):
        doll = {"name": "doll", "height": 2, "position": self.vec(1, 2), "velocity": self.vec(3)}
        end = self.final(scene(self.d, body("ball", position=self.vec(-9)), ragdolls=[doll, {}]), "--seconds", 1)
        self.assertEqual(len(end), 33)
        self.assertAlmostEqual(end["doll.left_shin"]["x"], 4 - 0.052 * 2, places=3)
        self.assertAlmostEqual(end["doll.left_shin"]["y"], 2 + 0.285 * 2, places=3)
        self.assertIn("ragdolls[1].right_foot", end)

    def test_fallen_humanoid_hits_the_floor_and_sleeps(self):
        doll = {"name": "doll", "position": self.vec(0, 1), "velocity": self.vec(2)}
        content = scene(self.d, floor(self.d), gravity=self.vec(0, -10), ragdolls=[doll])
        self.assertEqual(self.simulate(content, "--seconds", 8, "--events", "e.csv")["awake_bodies"], 0)
        self.assertIn({"floor", "doll.left_foot"}, [{row["a"], row["b"]} for row in self.rows("e.csv")])

    def test_bone_stops_at_its_limit(self):
        limit = {"limits": [-0.5, 0]} if self.d == 2 else {"cone": 0.5}
        self.assertAlmostEqual(self.droop(self.arm(**limit)), 0.5, delta=0.01)

    def test_strength_holds_the_starting_pose(self):
        for strength in 20, {"tip": 20}:
            self.assertAlmostEqual(self.droop({**self.arm(), "strength": strength}), 0.1 * 10 / 20, delta=0.005)

    def test_pull_points_a_bone_at_its_target(self):
        pulls = [{"bone": "tip", "target": self.vec(math.cos(0.6), math.sin(0.6)), "force": 500}]
        self.assertAlmostEqual(self.droop({**self.arm(), "pulls": pulls}), -0.6, delta=0.01)

    def test_faults_are_named_by_their_place(self):
        for arm, message in [
            (self.arm(parent="elbow"), 'ragdolls[0].bones[0].parent: no bone is named "elbow"'),
            (self.arm(parent="tip"), "cycle"),
            (self.arm(name="root"), "cycle"),
            (self.arm(joint="wheel"), "ragdolls[0].bones[0].joint: must be one of ball, hinge, weld"),
            (self.arm(limits=[1, 0]), "ragdolls[0].bones[0].limits: is reversed"),
            ({**self.arm(), "height": 2}, "ragdolls[0].height: unknown key"),
            ({**self.arm(), "strength": {"head": 1}}, 'ragdolls[0].strength.head: no bone is named "head"'),
            ({**self.arm(), "pulls": [{"bone": "tip"}]}, "ragdolls[0].pulls[0].target: is missing"),
            ({"bones": []}, "ragdolls[0].bones: must have 1 to 128 bones, not 0"),
            ({"height": 0}, "ragdolls[0].height: must be positive"),
            ({"sleep_speed": -1}, "ragdolls[0].sleep_speed: must be positive"),
            (7, "ragdolls[0]: must be an object"),
        ]:
            self.refused(self.held(arm), message)
        self.refused(scene(self.d, ragdolls=[{"name": "a"}] * 2), 'ragdolls[1]: "a.pelvis" is already the name')
        self.refused(scene(self.d, ragdolls=[{}] * 70000), "over the limit")

    def refused(self, content, message):
        self.save(content)
        result = self.carom("run", "scene.json")
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stderr)


class Ragdolls3D(Ragdolls2D):
    d = 3


if __name__ == "__main__":
    unittest.main()
