"""What `--picture` shows. Bodies are the only strongly coloured things in it, which is how these tests find them."""

import re
import struct
import unittest
import zlib

from harness import ROOT, CommandTest, ball, body, floor, scene, vec

WIDTH, HEIGHT = 1280, 800

# The Sub filter stores each pixel's difference from the one on its left.
RUN_OF_ONE_COLOR = re.compile(rb"(...)(?:\0\0\0)*", re.DOTALL)


class Picture(CommandTest):
    def colored(self, content, *options):
        """The (x, y) of each strongly coloured pixel."""
        self.simulate(content, "--picture", "out.png", *options)
        return self.read_colored()

    def colored_from(self, name, *options):
        self.assertEqual(self.carom("run", name, "--picture", "out.png", "--steps", 0, *options).returncode, 0)
        return self.read_colored()

    def read_colored(self):
        data, chunks = (self.folder / "out.png").read_bytes(), {}
        self.assertEqual(data[:8], b"\x89PNG\r\n\x1a\n")
        at = 8
        while at < len(data):
            end = at + 8 + struct.unpack_from(">I", data, at)[0]
            self.assertEqual(struct.unpack_from(">I", data, end)[0], zlib.crc32(data[at + 4 : end]))
            chunks[data[at + 4 : at + 8]], at = data[at + 8 : end], end + 4
        self.assertEqual(list(chunks), [b"IHDR", b"IDAT", b"IEND"])
        self.assertEqual(struct.unpack(">IIBB3x", chunks[b"IHDR"]), (WIDTH, HEIGHT, 8, 2))

        rows, stride, found = zlib.decompress(chunks[b"IDAT"]), 1 + 3 * WIDTH, []
        self.assertEqual(rows[::stride], b"\1" * HEIGHT, "each row uses the Sub filter")
        for y in range(HEIGHT):
            red = green = blue = 0
            for run in RUN_OF_ONE_COLOR.finditer(rows[y * stride + 1 : (y + 1) * stride]):
                step = run[1]
                red, green, blue = (red + step[0]) % 256, (green + step[1]) % 256, (blue + step[2]) % 256
                if max(red, green, blue) - min(red, green, blue) > 70:
                    found += [(x, y) for x in range(run.start() // 3, run.end() // 3)]
        return found

    def test_the_frame_is_on_the_action_and_not_on_a_huge_floor(self):
        for d in (2, 3):
            pixels = self.colored(scene(d, floor(d), body("a", position=vec(d, 30, 0.5))), "--steps", 1)
            self.assertGreater(len(pixels), WIDTH * HEIGHT / 20)
            self.assertAlmostEqual(sum(x for x, _ in pixels) / len(pixels), WIDTH / 2, delta=20)

    def test_a_body_falls_down_the_picture_and_leaves_a_trail_wherever_gravity_points(self):
        for gravity in ([0, -10], [0, 10], [0, -10, 0], [0, 0, -10]):
            pixels = self.colored(scene(len(gravity), body("a"), gravity=gravity), "--seconds", 1)
            heights = sorted(y for _, y in pixels)
            self.assertGreater(heights[len(heights) // 2], 0.7 * HEIGHT, gravity)
            self.assertLess(heights[0], 0.5 * HEIGHT, gravity)

    def test_a_stray_does_not_shrink_the_rest(self):
        crowd = [body(str(i), position=[i % 4, i // 4]) for i in range(12)]
        pixels = self.colored(scene(2, *crowd, body("stray", position=[5, 0], velocity=[1000, 0])), "--seconds", 1)
        self.assertGreater(len(pixels), WIDTH * HEIGHT / 10)

    def test_one_of_two_bodies_that_falls_off_the_world_does_not_shrink_the_other(self):
        for d in (2, 3):
            ledge = body("ledge", {"type": "box", "size": vec(d, 4, 1, 4)}, type="static")
            stray = body("stray", position=vec(d, 1.5, 1), velocity=vec(d, 8))
            content = scene(d, ledge, body("a", position=vec(d, 0, 1)), stray, gravity=vec(d, 0, -10))
            self.assertGreater(len(self.colored(content, "--steps", 600)), WIDTH * HEIGHT / 200)

    def test_a_ball_that_rolls_down_an_endless_slope_has_not_fallen_off(self):
        slope = body("slope", {"type": "plane", "normal": [1, 2]}, type="static")
        pixels = self.colored(scene(2, slope, body("a", position=[0, 0.6]), gravity=[0, -10]), "--seconds", 3)
        self.assertGreater(sum(x > 0.7 * WIDTH and y > 0.7 * HEIGHT for x, y in pixels), 1000)

    def test_a_level_with_no_gravity_is_the_right_way_up_and_has_its_named_points_in_every_form(self):
        objects = '<object id="1" name="start" x="80" y="20"><point/></object>'
        objects += '<object id="2" x="0" y="0" width="10" height="100"/>'
        objects += '<object id="3" x="90" y="0" width="10" height="100"/>'
        level = '<map orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10">'
        (self.folder / "a.tmx").write_text(f'{level}<objectgroup name="collision">{objects}</objectgroup></map>')
        cross = self.colored_from("a.tmx", "--gravity", 0)
        self.assertTrue(cross and all(y < HEIGHT / 3 for _, y in cross))
        for name in ("a.json", "a.carom"):
            self.assertEqual(self.carom("import", "a.tmx", "--gravity", 0, "-o", name).returncode, 0)
            self.assertEqual(self.colored_from(name, "--save", f"{name}.again"), cross, name)
            self.assertEqual(self.colored_from(f"{name}.again"), cross, name)

    def test_a_saved_world_has_its_water(self):
        for d in (2, 3):
            pool = {"type": "box", "size": vec(d, 3, 1, 3), "position": vec(d, 0, -0.5), "density": 1000}
            wet = self.colored(scene(d, body("a"), regions=[pool]), "--steps", 0, "--save", "wet.carom")
            self.assertNotEqual(wet, self.colored(scene(d, body("a")), "--steps", 0))
            self.assertEqual(self.colored_from("wet.carom"), wet)

    def test_a_closed_room_does_not_hide_what_is_in_it(self):
        walls = [
            {
                "type": "box",
                "size": [0.1 if i == axis else 4 for i in range(3)],
                "position": [side if i == axis else 0 for i in range(3)],
            }
            for axis in range(3)
            for side in (-2, 2)
        ]
        pixels = self.colored(scene(3, body("a", ball(1)), body("room", *walls, type="static")), "--steps", 1)
        self.assertGreater(len(pixels), WIDTH * HEIGHT / 50)

    def test_an_empty_world_gives_an_empty_picture(self):
        for d in (2, 3):
            self.assertEqual(self.colored(scene(d), "--steps", 0), [])

    def test_every_sample_runs_and_shows_its_bodies(self):
        samples = sorted((ROOT / "scenes").glob("*.json"))
        self.assertGreater(len(samples), 1)
        for sample in samples:
            steps = ("--steps", 30) if "3d" in sample.name else ()
            self.assertGreater(len(self.colored(sample.read_bytes(), *steps)), 3000, sample)


if __name__ == "__main__":
    unittest.main()
