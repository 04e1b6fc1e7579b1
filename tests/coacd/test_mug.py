"""A concave prop is split into hulls that keep its hollow."""

import math
import unittest

from harness import ball, body, floor
from models import Gltf, Mesh, ModelTest

SIDES = 12


def mug() -> Mesh:
    """Of radius 1 and height 2, with a wall and a base 0.2 thick."""
    profile = [(1, 0), (1, 2), (0.8, 2), (0.8, 0.2)]
    angles = [math.tau * i / SIDES for i in range(SIDES)]
    vertices = [(r * math.cos(a), y, r * math.sin(a)) for r, y in profile for a in angles] + [(0, 0, 0), (0, 0.2, 0)]
    triangles = []
    for i in range(SIDES):
        after = (i + 1) % SIDES
        triangles += [(4 * SIDES, i, after), (4 * SIDES + 1, 3 * SIDES + after, 3 * SIDES + i)]
        for ring in range(0, 3 * SIDES, SIDES):
            a, b = ring + i, ring + after
            triangles += [(a, a + SIDES, b + SIDES), (a, b + SIDES, b)]
    return vertices, triangles


class Mug(ModelTest):
    def test_a_mug_holds_a_ball(self) -> None:
        gltf = Gltf(mug())
        gltf.node("mug-rigid", mesh=0, translation=[0, 0.3, 0])
        gltf.node("large mug-rigid", mesh=0, translation=[9, 0.3, 0], scale=[2, 2, 2])
        scene = self.model(gltf)
        self.assertEqual([geometry["type"] for geometry in scene["named_geometry"]], ["compound"])
        balls = [body("ball", ball(0.4), position=[0.2, 4, 0]), body("large ball", ball(0.8), position=[9, 7, 0.3])]
        rows = self.final({**scene, "bodies": [*scene["bodies"], floor(3), *balls]}, "--seconds", 5)
        for prefix, size in (("", 1), ("large ", 2)):
            cup, held = rows[prefix + "mug"], rows[prefix + "ball"]
            self.assertAlmostEqual(cup["y"], 0, delta=0.02 * size)
            self.assertAlmostEqual(held["y"], (0.2 + 0.4) * size, delta=0.1 * size)
            self.assertLess(math.hypot(held["x"] - cup["x"], held["z"] - cup["z"]), 0.45 * size)


if __name__ == "__main__":
    unittest.main()
