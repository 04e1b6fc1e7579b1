"""The command line on Windows: its paths, its devices and its replacing of files."""

import json
import unittest

from harness import body, scene
from maps import LevelTest, layer, png, roles, tmx


class Paths(LevelTest):
    def test_files_are_found_from_a_path_with_backslashes_or_a_drive(self) -> None:
        self.write("洞 é/set.tsx", '<tileset tilewidth="16" tileheight="16"/>')
        self.write("洞 é/a.tmx", tmx(layer("Walls", [1, 0]), tileset='<tileset firstgid="1" source="set.tsx"/>'))
        self.write("洞 é/a.png", png(1, [[255]]))
        self.write("洞 é/a.json", scene(2, body("a", {"type": "mask", "image": "a.png"}, type="static")))
        for folder in ("洞 é", "Z:" + str(self.folder / "洞 é").replace("/", "\\")):
            self.assertEqual(roles(self.load(folder + "\\a.tmx"), 2), "#.")
            self.assertEqual(json.loads(self.carom("run", folder + "\\a.json", "--json").stdout)["shapes"], 1)

    def test_every_output_replaces_an_earlier_one_and_leaves_no_draft(self) -> None:
        outputs = {"--trace": "é.csv", "--picture": "é.png", "--replay": "é.html", "--save": "é.carom"}
        for name in outputs.values():
            self.write(name, "earlier")
        falling = scene(3, body("a"), gravity=[0, -10, 0], steps=60)
        self.simulate(falling, *(word for pair in outputs.items() for word in pair))
        self.assertEqual(self.files(), sorted(["scene.json", *outputs.values()]))
        self.assertAlmostEqual(float(self.rows("é.csv")[-1]["y"]), -5, delta=0.03)
        self.assertEqual((self.folder / "é.png").read_bytes()[:8], b"\x89PNG\r\n\x1a\n")
        self.assertIn('"model":{', (self.folder / "é.html").read_text())
        self.assertEqual(json.loads(self.carom("run", "é.carom", "--json", "--threads", 2).stdout)["bodies"], 1)

    def test_an_output_is_not_the_scene_in_other_letters(self) -> None:
        self.save(scene(2, body("a")))
        self.assertEqual(self.carom("run", "scene.json", "--trace", ".\\SCENE.JSON").returncode, 2)
        self.assertEqual(self.carom("run", "scene.json", "--trace", "a.csv", "--events", "A.CSV").returncode, 2)

    def test_a_device_is_written_directly(self) -> None:
        self.simulate(scene(2, body("a")), "--trace", "NUL", "--events", "NUL")
        self.assertEqual(self.files(), ["scene.json"])


if __name__ == "__main__":
    unittest.main()
