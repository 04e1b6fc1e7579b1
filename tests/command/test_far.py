"""A scene gives the same motion wherever it is, since its points are read and written as doubles."""

import copy
import unittest

from harness import CommandTest, body, floor, scene, vec

# The keys whose values are points of the world, for each list of a scene.
POINTS = {
    "bodies": ["position"],
    "joints": ["anchor", "anchor_b", "pulley_a", "pulley_b", "target", "points"],
    "rigs": ["from", "to"],
    "characters": ["position"],
    "ragdolls": ["position"],
    "regions": ["position"],
    "explosions": ["position"],
    "particles": ["position"],
}


def moved(original, shift):
    def move(value):
        return [move(item) for item in value] if isinstance(value[0], list) else [a + b for a, b in zip(value, shift)]

    result = copy.deepcopy(original)
    for name, keys in POINTS.items():
        for item in result.get(name, []):
            item.update({key: move(item[key]) for key in keys if key in item})
    return result


def sampler(d):
    def at(x, y):
        return vec(d, x, y)

    def ball(name, x, y):
        return body(name, {"type": "ball", "radius": 0.1}, position=at(x, y))

    hinge = {"type": "hinge", "b": "bob", "anchor": at(0.013, 2), **({"axis": [0, 0, 1]} if d == 3 else {})}
    pulley = {"type": "pulley", "a": "left", "b": "right", "anchor": at(2, 1), "anchor_b": at(3.01, 1)}
    path = {"type": "path", "b": "bead", "anchor": at(4, 2), "points": [at(4, 2), at(4.51, 1.77), at(6, 1.5)]}
    return scene(
        d,
        {"position": at(0, -0.5), **floor(d)},
        *(ball(*place) for place in [("bob", 0.5, 2), ("left", 2, 1), ("right", 3.01, 1), ("bead", 4, 2)]),
        *(ball(*place) for place in [("held", -1, 1), ("hung", -2, 1), ("float", -4, 1.03), ("blown", -6.02, 0.1)]),
        gravity=at(0, -10),
        joints=[
            hinge,
            {**pulley, "pulley_a": at(2, 3), "pulley_b": at(3.01, 3), "ratio": 1.1},
            path,
            {"type": "grab", "b": "held", "anchor": at(-1, 1), "target": at(-1.02, 1.51)},
        ],
        rigs=[
            {
                "type": "rope",
                "from": at(-2.21, 2),
                "to": at(-2, 1.1),
                "pins": [0],
                "attachments": [{"point": 16, "body": "hung"}],
            }
        ],
        characters=[{"name": "hero", "position": at(7.01, 1.2), "shape": {"type": "ball", "radius": 0.3}}],
        regions=[{"type": "ball", "radius": 1, "position": at(-4, 0.02), "density": 3000}],
        explosions=[{"time": 0.1, "position": at(-6.5, 0.11), "radius": 1, "speed": 1}],
        particles=[{"position": at(9.01, 0.5), "count": 1, "collide": True}],
    )


class Far(CommandTest):
    def positions(self, played, shift):
        self.simulate(played, "--steps", 30, "--trace", "trace.csv", "--every", 30, "--particles", "dust.csv")
        rows = self.rows("trace.csv") + self.rows("dust.csv")
        return [float(row[axis]) - by for row in rows for axis, by in zip("xyz", shift)]

    def test_a_scene_that_is_moved_1000_km_moves_alike(self):
        for d in (2, 3):
            shift = [1e6 + 0.03, -7e5, 9e5][:d]
            near, far = self.positions(sampler(d), [0] * d), self.positions(moved(sampler(d), shift), shift)
            self.assertEqual(len(near), 19 * d)
            for a, b in zip(near, far, strict=True):
                self.assertAlmostEqual(a, b, delta=2e-4)

    def test_particles_in_two_distant_places_are_both_written_finely(self):
        for d in (2, 3):
            places = [0.013, 1e6 + 0.013]
            dust = [{"position": vec(d, x, 1), "count": 1} for x in places]
            self.simulate(scene(d, body("ball"), particles=dust), "--steps", 1, "--particles", "dust.csv")
            for row, x in zip(self.rows("dust.csv"), places, strict=True):
                self.assertAlmostEqual(float(row["x"]), x, delta=1e-6)


if __name__ == "__main__":
    unittest.main()
