"""Compounds, polygons, named geometry and scale in scene files."""

import unittest

from harness import CommandTest, ball, body, scene, vec

RAMP = {
    2: {"type": "chain", "points": [[2, 1], [0, 0]], "one_sided": True},
    3: {
        "type": "mesh",
        "vertices": [[0, 0, -9], [0, 0, 9], [2, 1, 0]],
        "triangles": [[0, 1, 2]],
        "one_sided": True,
    },
}


class Geometry(CommandTest):
    def mass_of(self, dimensions, shape, **more):
        """From the speed that 6 N give it in a second."""
        pushed = body("a", shape, force=vec(dimensions, 6))
        return 6 / self.final(scene(dimensions, pushed, **more), "--seconds", 1)["a"]["vx"]

    def test_a_polygon_has_the_mass_of_its_scaled_area(self):
        ell = {"type": "polygon", "points": [[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0]], "density": 1}
        self.assertAlmostEqual(self.mass_of(2, ell), 3, delta=1e-3)
        self.assertAlmostEqual(self.mass_of(2, {**ell, "scale": 2}), 12, delta=1e-2)
        self.assertAlmostEqual(self.mass_of(2, {**ell, "scale": [-2, 1]}), 6, delta=1e-2)

    def test_a_piece_has_its_own_material_or_that_of_each_use(self):
        for d in 2, 3:
            cube = {"type": "box", "size": vec(d, 1, 1, 1)}
            pair = {"type": "compound", "pieces": [cube, {**cube, "position": vec(d, 2), "density": 5}]}
            self.assertAlmostEqual(self.mass_of(d, {**pair, "density": 1}), 6, delta=1e-2)
            use = {"type": "shared", "geometry": "pair", "density": 2}
            self.assertAlmostEqual(self.mass_of(d, use, named_geometry=[{"name": "pair", **pair}]), 7, delta=1e-2)

    def test_a_mirrored_use_keeps_its_front_and_survives_saving(self):
        for d in 2, 3:
            uses = [{"type": "shared", "geometry": "ramp", "scale": vec(d, x, 2, 1)} for x in (2, -2)]
            balls = [body(str(x), ball(0.1), position=vec(d, x, 3), locks=["x"]) for x in (2, -2)]
            named = [{"name": "ramp", **RAMP[d]}]
            valley = scene(d, body("v", *uses, type="static"), *balls, gravity=vec(d, 0, -10), named_geometry=named)
            self.simulate(valley, "--steps", 10, "--save", "valley.carom")
            self.assertEqual((self.folder / "valley.carom").read_bytes().count(b"VERT"), 1)
            self.assertEqual(self.carom("run", "valley.carom", "--steps", 90, "--trace", "t.csv").returncode, 0)
            for row in self.rows("t.csv")[-2:]:
                self.assertAlmostEqual(float(row["y"]), 1 + 0.1 * 1.25**0.5, delta=0.005)

    def test_mistakes_are_named(self):
        disc = {"name": "disc", **ball()}
        mistakes = [
            ({"type": "shared", "geometry": "dish"}, [disc], 'geometry: must be a name from "named_geometry"'),
            (ball(), [disc, disc], 'named_geometry[1].name: "disc" is already'),
            (ball(), [{**disc, "position": [0, 0]}], "named_geometry[0].position: unknown key"),
            (ball(scale=[1, 0]), [], "scale[1]: must not be zero"),
            (ball(scale=[1, 2]), [], "scale is not uniform"),
            ({"type": "compound", "pieces": [RAMP[2]]}, [], "pieces[0].type: a piece must be convex"),
            ({"type": "polygon", "points": [[0, 0], [1, 1], [1, 0], [0, 1]]}, [], "crosses or touches itself"),
        ]
        for shape, named, message in mistakes:
            self.save(scene(2, body("a", shape), named_geometry=named))
            done = self.carom("run", "scene.json")
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main()
