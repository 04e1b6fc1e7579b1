"""What `carom import` makes of each format."""

import json
import math
import random
import unittest

from maps import (
    FLIP_DIAGONAL,
    FLIP_HEX,
    FLIP_X,
    FLIP_Y,
    LEVELS,
    TILESET,
    LevelTest,
    encode,
    found_at,
    in_polygon,
    layer,
    objects,
    png,
    polygon,
    properties,
    roles,
    tmx,
)

HOOK = [(0, 0), (4, 0), (4, 10), (12, 10), (12, 16), (0, 16)]
HOOK_TILE = f'<tile id="0"><objectgroup>{polygon(HOOK)}</objectgroup></tile>'


def bodies(scene):
    return {body["name"]: body for body in scene["bodies"]}


def in_ellipse(share):
    """It is a polygon of 28 sides, which falls short of the curve between its corners."""
    return None if math.cos(math.pi / 28) < share < 1 else share < 1


class Tiles(LevelTest):
    def test_every_encoding_gives_the_same_world(self):
        cells = [1, 0, 2 | FLIP_X, 0, 0, 1 | FLIP_Y | FLIP_DIAGONAL, 0, 0, 2, 2, 2, 1 | FLIP_HEX]
        tileset = TILESET.format(HOOK_TILE)
        expected = self.scene_of(tmx(layer("Walls", cells, 4), tileset=tileset))
        self.assertIn("Walls, 4 x 3 cells of 16 x 16 px: 7 solid", self.report)
        forms = [("", "".join(f'<tile gid="{c}"/>' if c else "<tile/>" for c in cells), {"data": cells})]
        for how in ("", "zlib", "gzip", "zstd"):
            forms.append(
                (
                    f'encoding="base64" compression="{how}"',
                    f"\n  {encode(cells, how)}\n ",
                    {"encoding": "base64", "compression": how, "data": encode(cells, how)},
                )
            )
        shape = {"x": 0, "y": 0, "polygon": [{"x": x, "y": y} for x, y in HOOK]}
        self.write(
            "set.tsj", {"tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, "objectgroup": {"objects": [shape]}}]}
        )
        for attributes, text, keys in forms:
            chunk = {"x": 0, "y": 0, "width": 4, "height": 3, "data": keys["data"]}
            for infinite in (False, True):
                with self.subTest(attributes, infinite=infinite):
                    inside = f'<chunk x="0" y="0" width="4" height="3">{text}</chunk>' if infinite else text
                    walls = layer("Walls", cells, 4, data=f"<data {attributes}>{inside}</data>")
                    self.assertEqual(
                        self.scene_of(tmx(walls, tileset=tileset, more=f'infinite="{infinite:d}"')), expected
                    )
                    walls = {"type": "tilelayer", "name": "Walls", "width": 4, "height": 3, **keys}
                    if infinite:
                        walls.update(chunks=[chunk], data=None)
                    tmj = {
                        "type": "map",
                        "tilewidth": 16,
                        "tileheight": 16,
                        "infinite": infinite,
                        "layers": [walls],
                        "tilesets": [{"firstgid": 1, "source": "set.tsj"}],
                    }
                    self.assertEqual(self.scene_of(json.dumps(tmj, indent=1), name="map.tmj"), expected)

    def test_flips_apply_the_diagonal_first(self):
        for bits in range(8):

            def expected(x, y, bits=bits):
                x, y = 16 - x if bits & 4 else x, 16 - y if bits & 2 else y
                return in_polygon(HOOK, *((y, x) if bits & 1 else (x, y)))

            with self.subTest(bits):
                scene = self.scene_of(tmx(layer("Tiles", [1 | bits << 29]), tileset=TILESET.format(HOOK_TILE)))
                self.assert_fills(scene, expected, -2, -2, 18, 18)

    def test_chunks_groups_and_tilesets_add_their_offsets(self):
        chunks = (
            '<chunk x="-3" y="-1" width="1" height="1">1</chunk><chunk x="0" y="1" width="2" height="1">0,9</chunk>'
        )
        walls = f'<layer name="a" offsety="1"><data encoding="csv">{chunks}</data></layer>'
        groups = f'<group name="Collision" offsetx="5"><group offsetx="2" offsety="3">{walls}</group></group>'
        large = '<tileset firstgid="9" tilewidth="24" tileheight="40"><tileoffset x="-4" y="2"/></tileset>'
        scene = self.scene_of(tmx(groups, tileset=TILESET.format("") + large, more='infinite="1"'))
        self.assert_fills(
            scene, lambda x, y: (-41 < x < -25 and -12 < y < 4) or (19 < x < 43 and -2 < y < 38), -45, -20, 50, 45
        )

    def test_a_tileset_can_draw_its_tiles_at_the_size_of_the_grid(self):
        fit = 'tilerendersize="grid" fillmode="preserve-aspect-fit"'
        tileset = f'<tileset firstgid="1" tilewidth="64" tileheight="32" {fit}/>'
        scene = self.scene_of(tmx(layer("Walls", [1]), tileset=tileset))
        self.assert_fills(scene, lambda x, y: 0 < x < 16 and 4 < y < 12, -2, -2, 18, 18)

    def test_hundreds_of_kinds_of_tile_stay_apart(self):
        tiles = "".join(f'<tile id="{i}">{properties(friction=i)}</tile>' for i in range(300))
        scene = self.scene_of(tmx(layer("Walls", range(1, 301)), tileset=TILESET.format(tiles)))
        self.assertEqual([found_at(scene, 16 * i + 8, 8)[0]["friction"] for i in range(300)], list(range(300)))


class Objects(LevelTest):
    def test_figures_turn_clockwise_about_their_corner(self):
        figures = {
            "": lambda x, y: 0 < x < 40 and 0 < y < 20,
            "<ellipse/>": lambda x, y: in_ellipse(math.hypot(x / 20 - 1, y / 10 - 1)),
            "<capsule/>": lambda x, y: math.hypot(x - min(max(x, 10), 30), y - 10) < 10,
        }
        for tag, inside in figures.items():
            with self.subTest(tag):
                scene = self.scene_of(
                    tmx(objects("Solid", f'<object x="50" y="5" width="40" height="20" rotation="90">{tag}</object>'))
                )
                self.assert_fills(scene, lambda x, y, inside=inside: inside(y - 5, 50 - x), 10, 0, 60, 50)

    def test_concave_polygons_are_covered_once(self):
        rng = random.Random(5)
        outlines = [
            [(0, 0), (40, 0), (40, 40), (0, 40), (0, 0), (10, 10), (10, 30), (30, 30), (30, 10), (10, 10)],
            [(0, 0), (10, 0), (20, 0), (20, 0), (20, 20), (10, 20), (10, 10), (0, 10), (0, 0)],
        ]
        for count in (5, 9, 20, 70):
            radii = [rng.uniform(5, 40) if count < 70 else 40 for _ in range(count)]
            star = [
                (round(r * math.cos(i / count * math.tau), 2), round(r * math.sin(i / count * math.tau), 2))
                for i, r in enumerate(radii)
            ]
            outlines.append(star[::-1] if count % 2 else star)
        for points in outlines:
            with self.subTest(len(points)):
                scene = self.scene_of(tmx(objects("Solid", polygon(points, 3, 1))))
                self.assert_fills(scene, lambda x, y, points=points: in_polygon(points, x - 3, y - 1), -40, -40, 45, 45)

    def test_lines_and_crossed_polygons_are_chains(self):
        line = '<object x="1" y="2"><polyline points="0,0 8,4 16,0"/></object>'
        scene = self.scene_of(
            tmx(objects("Solid", line, polygon([(0, 0), (9, 9), (9, 0), (0, 9)]), '<object width="9"/>'))
        )
        self.assertEqual(
            [(s["type"], len(s["points"]), "loop" in s) for body in scene["bodies"] for s in body["shapes"]],
            [("chain", 3, False), ("chain", 4, True), ("chain", 2, False)],
        )
        self.assertIn("crosses itself", self.report)

    def test_tile_objects_are_anchored_stretched_and_flipped(self):
        for alignment, left, top in (("unspecified", 40, 2), ("center", 24, 26), ("topright", 8, 50)):
            with self.subTest(alignment):
                tileset = TILESET.format(HOOK_TILE).replace("<tileset", f'<tileset objectalignment="{alignment}"')
                item = f'<object gid="{1 | FLIP_X}" x="40" y="50" width="32" height="48"/>'
                scene = self.scene_of(tmx(objects("Props", item), tileset=tileset))
                self.assert_fills(
                    scene,
                    lambda x, y, left=left, top=top: in_polygon(HOOK, 16 - (x - left) / 2, (y - top) / 3),
                    0,
                    0,
                    100,
                    100,
                )

    def test_an_instance_overrides_its_template(self):
        found = bodies(self.load(LEVELS / "cave.tmx"))
        self.assertEqual(
            [(found[name]["type"], found[name]["shapes"]) for name in ("crate", "crate#2")],
            [
                ("dynamic", [{"type": "box", "position": [s / 2, -s / 2], "size": [s, s], "density": 300}])
                for s in (12, 10)
            ],
        )
        self.assertEqual(found["Start"], {"name": "Start", "type": "static", "position": [40, 72]})
        self.assertEqual(
            found["marble"]["shapes"], [{"type": "ball", "position": [4, 4], "radius": 4, "friction": 0.3}]
        )

    def test_run_takes_a_level_and_its_bodies_come_to_rest(self):
        done = self.carom(
            "run", LEVELS / "cave.tmx", "--json", "--steps", 300, "--trace", "trace.csv", "--picture", "p.png"
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        heights = {row["body"]: float(row["y"]) for row in self.rows("trace.csv")}
        self.assertAlmostEqual(heights["crate"], 128, delta=0.1)
        self.assertAlmostEqual(heights["crate#2"], 60, delta=0.1)
        self.assertEqual(
            self.simulate(self.load(LEVELS / "cave.tmx"), "--steps", 300)["hash"], json.loads(done.stdout)["hash"]
        )

    def test_run_tells_a_map_from_a_scene_by_its_keys(self):
        walls = {"type": "tilelayer", "name": "a", "width": 1, "height": 1, "data": [1]}
        level = {
            "layers": [walls],
            "tilewidth": 8,
            "tileheight": 8,
            "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8}],
        }
        self.assertEqual(self.simulate(level, "--solid", "a")["shapes"], 1)
        self.save({"format": 1, "dimensions": 2})
        self.assertIn("--solid is for levels", self.carom("run", "scene.json", "--solid", "a").stderr)


class Choosing(LevelTest):
    def row(self, names, *options):
        layers = [layer(name, [int(i == k) for k in range(len(names))]) for i, name in enumerate(names)]
        return roles(self.scene_of(tmx(*layers), *options), len(names))

    def test_names_of_layers(self):
        self.assertEqual(
            self.row(["Collisions 2", "oneWayPlatforms", "WATER", "wall_shadows", "Ground", "Trees", "Wallpaper"]),
            "#-s....",
        )
        self.assertEqual(self.row(["Ground", "Background", "Ladders"]), "#.s")
        self.assertEqual(self.row(["Ground", "Trees"], "--solid", "Trees"), ".#")
        self.assertEqual(self.row(["Ground", "Trees"], "--solid", "Trees:1"), "##")

    def test_flags_overrule_names(self):
        self.assertEqual(
            self.row(
                ["Walls", "Background", "Water", "a", "b"],
                "--skip",
                "walls",
                "--solid",
                "Background",
                "--solid=Water",
                "--one-way",
                "a",
                "--sensor",
                "b",
            ),
            ".##-s",
        )

    def test_properties_pass_from_layer_to_tile(self):
        tiles = (
            f'<tile id="1">{properties(material="Ice", Sensor="false")}</tile>'
            f'<tile id="2">{properties(collides="false")}</tile>'
            f'<tile id="3" class="lava"/><tile id="4">{properties(one_way="true", friction="sticky")}</tile>'
        )
        level = tmx(
            layer("Trees", [1, 2, 3, 4, 5], inside=properties(solid="true", bounce=0.5)), tileset=TILESET.format(tiles)
        )
        scene = self.scene_of(level)
        self.assertEqual(roles(scene, 5), "##.s-")
        self.assertEqual(found_at(scene, 24, 8), [{"material": "ice", "restitution": 0.5}])
        self.assertIn("2 solid, 1 one-way, 1 sensor (1 lava), 1 skipped", self.report)
        self.assertIn('warning: line 3, layer "Trees": the property "friction" is ignored', self.report)
        self.assertEqual(roles(self.scene_of(level, "--skip", "Trees:1", "--solid", "lava"), 5), ".#.#-")

    def test_scale_and_gravity(self):
        scene = self.scene_of(tmx(layer("Walls", [1])))
        self.assertEqual((scene["units_per_meter"], scene["gravity"]), (16, [0, 156.96]))
        scene = self.load("map.tmx", "--units-per-meter", 50, "--gravity", -2)
        self.assertEqual((scene["units_per_meter"], scene["gravity"]), (50, [0, -100]))


class OtherFormats(LevelTest):
    def test_ldtk_values_groups_and_entities(self):
        scene = self.load(LEVELS / "worlds.ldtk")
        self.assertEqual([roles(scene, 4, 8, row) for row in range(3)], ["-...", "s...", "####"])
        self.assertEqual(bodies(scene)["Hero"], {"name": "Hero", "type": "static", "position": [12, 16]})
        self.assertEqual(bodies(scene)["Barrel"]["shapes"], [{"type": "box", "position": [0, -2], "size": [4, 4]}])
        self.assertEqual(
            roles(self.load(LEVELS / "worlds.ldtk", "--solid", "Grid:4", "--sensor", "Vines"), 4, 8), "-s.#"
        )

    def test_ldtk_levels_in_other_worlds_and_files(self):
        for name in ("Night/Yard", "2", "b-1"):
            scene = self.load(LEVELS / "worlds.ldtk", "--level", name)
            self.assert_fills(scene, lambda x, y: 11 < x < 19 and -2 < y < 6, 0, -5, 22, 10)

    def test_csv_as_people_save_it(self):
        clean = "0,1,0\n2,0,1\n"
        expected = self.scene_of(clean, "--tile", 8, name="grid.csv")
        self.assertEqual([roles(expected, 3, 8, row) for row in range(2)], [".#.", "#.#"])
        for text in (
            "\ufeff0,1,0\r\n2,0,1",
            "0;1;0\n2;0;1,0\n;;\n",
            "0,1,0,\n2,0,1\n\n",
            'sep=,\n"", 1 ,\r2,,"1"\r',
            "0\t1\t0\n2\t0\t1\n",
            "-1,0,-1\n-2147483647,-1,0\n",
            clean.encode("utf-16"),
        ):
            with self.subTest(text):
                self.assertEqual(self.scene_of(text, "--tile", 8, name="grid.csv"), expected)
        self.assertEqual(roles(self.scene_of("1,2,3", "--solid", 1, "--sensor", 3, name="grid.csv"), 3), "#.s")

    def test_png_by_brightness_or_alpha(self):
        self.write("grey.png", png(3, [[0, 100, 255]]))
        self.assertEqual(roles(self.load("grey.png"), 3, 1), "..#")
        self.assertEqual(roles(self.load("grey.png", "--threshold", 50, "--invert"), 3, 1), "#..")
        self.assertEqual(roles(self.scene_of(png(3, [[0, 255, 255, 0, 9, 200]], 4), name="alpha.png"), 3, 1), "#.#")
        image = '<imagelayer name="Collision" offsetx="1"><image source="grey.png"/></imagelayer>'
        self.assertEqual(roles(self.scene_of(tmx(image)), 4, 1), "...#")

    def test_files_as_windows_saves_them(self):
        expected = self.load(LEVELS / "cave.tmx")
        for encoding in ("utf-8-sig", "utf-16"):
            for name in ("cave.tmx", "parts/shapes.tsx", "parts/crate.tx"):
                text = (LEVELS / name).read_text().replace("parts/", "..\\ünï 洞\\").replace("\n", "\r\n")
                self.write("ünï 洞/" + name.split("/")[-1], text.encode(encoding))
            self.assertEqual(self.load("ünï 洞/cave.tmx"), expected)
        text = (LEVELS / "worlds.ldtk").read_text().replace("\n", "\r\n")
        self.assertEqual(self.scene_of(text.encode("utf-8-sig"), name="w.ldtk"), self.load(LEVELS / "worlds.ldtk"))


class Refusals(LevelTest):
    def refuses(self, content, message, *options, name="map.tmx", output="out.json", status=1):
        with self.subTest(message):
            self.write(name, content)
            self.write(output, "earlier")
            before = self.files()
            done = self.carom("import", name, "-o", output, *options)
            self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (status, "", 1))
            self.assertIn(message, done.stderr)
            self.assertEqual(((self.folder / output).read_text(), self.files()), ("earlier", before))

    def test_broken_maps(self):
        def packed(how, text):
            return tmx(layer("Art", [1, 1], data=f'<data encoding="base64" compression="{how}">{text}</data>'))

        place = 'carom: map.tmx: line 3, layer "Art": '
        self.refuses(
            tmx(tileset='<tileset firstgid="1" source="gone.tsx"/>'),
            'map.tmx: line 2, tileset 1: cannot read the tileset "gone.tsx"',
        )
        self.refuses(tmx("<layer>"), "map.tmx: line 4, column 3: broken XML: mismatched tag")
        self.refuses(
            tmx(layer("Art", [1, 1], data='<data encoding="csv">1,1,1</data>')),
            place + "it has 3 cells, but 2 x 1 makes 2",
        )
        self.refuses(tmx(layer("Art", [1, 1 << 32])), place + "cell 2 must be a whole number")
        self.refuses(tmx(layer("Art", [1]), tileset=""), place + "tile 1 is in no tileset")
        self.refuses(packed("", "AQ!A"), place + "character 3 of its data is not base64")
        self.refuses(packed("lzma", "AAAA"), place + "compression must be zlib, gzip or zstd")
        for how in ("zlib", "gzip", "zstd"):
            self.refuses(packed(how, encode([1, 1], how)[:-8]), place + f"its {how} data is broken")
            self.refuses(packed(how, encode([1] * 9000, how)), place + "its data unpacks to more than the 2 x 1 cells")
        for orientation in ("isometric", "hexagonal"):
            self.refuses(
                tmx(more=f'orientation="{orientation}"'),
                f'line 1, map: the orientation "{orientation}" is not supported',
            )
        self.write("a.tx", '<template><object template="./b.tx"/></template>')
        self.write("b.tx", '<template>\n<object template="x/../a.tx"/></template>')
        self.refuses(
            tmx(objects("a", '<object template="a.tx"/>')),
            'b.tx: line 2, template: the template "a.tx" refers to itself',
        )
        self.refuses(tmx(objects("a", '<object id="4" x="left"/>')), 'layer "a", object 4: x must be a number')
        self.refuses(
            tmx('<imagelayer name="Solid"><image source="gone.png"/></imagelayer>'), 'cannot read the mask "gone.png"'
        )
        self.refuses('{"layers": [{"data": [1,\n2,\n3]},\n!', "map.tmj: line 4, column 1", name="map.tmj")

    def test_other_broken_files(self):
        project = (LEVELS / "worlds.ldtk").read_text()
        self.refuses(
            project.replace("3,3,3,3", "3,3"),
            'w.ldtk: layer "Grid": it has 10 cells, but 4 x 3 makes 12',
            name="w.ldtk",
        )
        self.refuses(
            project, 'no level "Den"; its levels are "Day/Yard", "Night/Yard"', "--level", "Den", name="w.ldtk"
        )
        self.refuses(project, 'level "Yard": cannot read the level "parts/night.ldtkl"', "--level", 2, name="w.ldtk")
        self.refuses("1,1,1\n1,1\n", "g.csv: line 2 has 2 cells, but line 1 has 3", name="g.csv")
        self.refuses("1,1\n1,x\n", 'g.csv: line 2, cell 2: must be a whole number from -1 up, not "x"', name="g.csv")
        self.refuses(png(3, [[0, 0, 255]])[:-30], "m.png: it is a damaged PNG file", name="m.png")
        self.refuses("", "map.tmx: it is empty")

    def test_limits(self):
        self.refuses(
            tmx('<layer width="60000" height="60000"><data/></layer>'), "60000 x 60000 cells is over the limit"
        )
        self.refuses(tmx("<group>" * 200), "nested over the limit of 128")
        self.refuses("[" * 200, "nested over the limit of 128")
        self.refuses('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "DOCTYPE with declarations")
        self.refuses(png(20000, [[]]), "20000 x 1 pixels is over the limit", name="m.png")
        self.refuses(png(1, [[0] * 90000]), "unpacks to more than an image of its size holds", name="m.png")
        with open(self.folder / "huge.tmx", "wb") as file:
            file.truncate(129 << 20)
        self.assertIn("over the limit of 128 MiB", self.carom("import", "huge.tmx").stderr)

    def test_no_collision_lists_the_layers(self):
        level = tmx(layer("Trees", [1]), objects("Notes"))
        self.refuses(level, 'nothing in it looks like collision; choose with --solid LAYER from "Trees", "Notes"')
        self.refuses(level, 'is called "Tres"; the layers are "Trees", "Notes"', "--solid", "Tres")
        self.scene_of(tmx(layer("Trees", [1]), layer("Water", [1])))
        self.assertIn('nothing to stand on; choose with --solid LAYER from "Trees", "Water"', self.report)

    def test_outputs(self):
        level = tmx(layer("Walls", [1]))
        self.refuses(level, "must end in .json, .carom or .h", output="out.txt", status=2)
        self.refuses(level, "--tiny needs an output that ends in .h", "--tiny", status=2)
        self.refuses(level, "needs square tiles of 2 to 128 pixels", "--tiny", "--tile", 200, output="out.h")
        self.write("set.json", {"tilewidth": 16, "tileheight": 16})
        self.write("map.tmx", tmx(layer("Walls", [1]), tileset='<tileset firstgid="1" source="set.json"/>'))
        done = self.carom("import", "map.tmx", "-o", "set.json")
        self.assertEqual((done.returncode, json.loads((self.folder / "set.json").read_text())["tilewidth"]), (2, 16))


if __name__ == "__main__":
    unittest.main()
