"""What a level states is what collides: by its tiles, templates, custom types and tags, and in every version."""

import json
import unittest

from maps import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TILESET,
    LevelTest,
    found_at,
    layer,
    objects,
    png,
    properties,
    roles,
    tmx,
)


def tiles(*insides: str) -> str:
    return TILESET.format("".join(f'<tile id="{i}">{inside}</tile>' for i, inside in enumerate(insides)))


def tmj(*layers: dict, **tileset: object) -> dict:
    sets = [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, **tileset}]
    return {"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "layers": list(layers), "tilesets": sets}


def json_layer(name: str, cells: list[int]) -> dict:
    return {"type": "tilelayer", "name": name, "width": len(cells), "height": 1, "data": cells}


class MeaningTest(LevelTest):
    def refusal(self, name: str, content: object, *options: object) -> str:
        done = self.carom("import", self.write(name, content), *options)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        return done.stderr

    def source(self, name: str, content: object, *options: object) -> str:
        """A level as C, which has its labels."""
        done = self.carom("import", self.write(name, content), "-o", "out.h", *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return (self.folder / "out.h").read_text()


class Guesses(MeaningTest):
    def test_tiles_that_say_they_collide_overrule_a_guess_from_the_layer(self) -> None:
        ground = layer("Ground", [1, 2, 1, 1] * 3, 4)
        for tileset in (tiles("", properties(collides="true")), TILESET.format('<tile id="1" type="wall"/>')):
            self.assertEqual(roles(self.scene_of(tmx(ground, tileset=tileset)), 4), ".#..")

    def test_tiles_that_say_something_else_leave_the_guess(self) -> None:
        tileset = tiles("", properties(collides="false"), properties(oneWay="true"), properties(sensor="true"))
        self.assertEqual(roles(self.scene_of(tmx(layer("Ground", [1, 2, 3, 4]), tileset=tileset)), 4), "#.-s")

    def test_a_guess_that_fills_the_map_is_refused_with_the_flag(self) -> None:
        chunk = '<chunk x="0" y="0" width="3" height="2">1,1,0,1,1,0</chunk>'
        for name, level in [
            ("Ground", tmx(layer("Ground", [1] * 11 + [0], 4))),
            ("Floor", tmx(layer("Floor", [1] * 8 + [0] * 4, 4), layer("Dirt", [0] * 8 + [1] * 4, 4))),
            ("Land", tmx(f'<layer name="Land"><data encoding="csv">{chunk}</data></layer>', more='infinite="1"')),
            ("bounds", tmx(objects("Camera", '<object name="bounds" width="64" height="48"/>'))),
        ]:
            self.assertIn(f'give --solid "{name}"', self.refusal("map.tmx", level))
            self.assertEqual(roles(self.scene_of(level, "--solid", name), 2), "##")

    def test_ground_under_a_sky_is_no_such_guess(self) -> None:
        self.assertEqual(roles(self.scene_of(tmx(layer("Ground", [0] * 4 + [1] * 8, 4))), 4, row=1), "####")
        deep = objects("Ground", '<object x="-500" y="32" width="2000" height="2000"/>')
        self.assertEqual(roles(self.scene_of(tmx(deep)), 4, row=2), "####")


class TileShapes(MeaningTest):
    def test_a_shape_can_come_from_a_template_beside_its_tileset(self) -> None:
        slope = f'<object>{properties(friction=0.25)}<polygon points="0,8 8,0 8,8"/></object>'
        self.write("art/slope.tx", f"<template>{slope}</template>")
        self.write("art/set.tsx", tiles('<objectgroup><object template="slope.tx" x="8" y="8"/></objectgroup>'))
        scene = self.scene_of(tmx(layer("Walls", [1]), tileset='<tileset firstgid="1" source="art/set.tsx"/>'))
        self.assert_fills(scene, lambda x, y: x + y > 24 and x < 16 and y < 16, -2, -2, 18, 18)
        self.assertEqual(found_at(scene, 15, 15)[0]["friction"], 0.25)

    def test_a_marker_is_no_shape(self) -> None:
        self.write("mark.tx", "<template><object><point/></object></template>")
        markers = ['<object x="8"><point/></object>', '<object x="8"/>', '<object template="mark.tx"/>']
        tileset = tiles(*(f"<objectgroup>{marker}</objectgroup>" for marker in markers))
        for name in ("Walls", "Ground"):
            self.assertEqual(roles(self.scene_of(tmx(layer(name, [1, 2, 3, 4]), tileset=tileset)), 4), "####")

    def test_json_from_before_version_1_2(self) -> None:
        half = {"objectgroup": {"objects": [{"x": 0, "y": 8, "width": 16, "height": 8}]}}
        walls = {**json_layer("Art", [1, 2, 3]), "properties": {"solid": "true"}}
        scene = self.scene_of(tmj(walls, tiles={"1": half}, tileproperties={"2": {"oneWay": True}}), name="a.json")
        self.assert_fills(scene, lambda x, y: 0 < x < 48 and (8 if 16 < x < 32 else 0) < y < 16, -2, -2, 50, 18)
        self.assertEqual(roles(scene, 3)[2], "-")
        self.assertEqual(roles(self.scene_of(tmj(walls, tileproperties={"0": {"sensor": 1}}), name="a.json"), 3), "s##")


class Labels(MeaningTest):
    def test_unnamed_objects_go_by_their_layer(self) -> None:
        coins = objects("Coins", '<object id="1" x="3" width="9" height="9"/>', '<object id="2" gid="7" x="5"/>')
        level = tmx(layer("Walls", [1]), coins)
        found = [(body["name"], body["position"], "shapes" in body) for body in self.scene_of(level)["bodies"]]
        self.assertEqual(found[1:], [("Coins:1", [3, 0], False), ("Coins:2", [5, 0], False)])
        self.assertIn('"Coins:2", "corner=0,-16\\ngid=7\\n"', self.source("map.tmx", level))
        self.assertEqual(len(self.scene_of(level, "--skip", "Coins")["bodies"]), 1)

    def test_lists_read_alike_in_xml_and_json(self) -> None:
        xml = """<object name="door"><properties>
            <property name="keys" type="list"> <item value="red"/> <item>a,b</item> <item type="int" value="3"/>
            </property><property name="none" type="list"/><property name="path" type="list">
            <item type="list"><item type="bool" value="true"/></item>
            <item type="class"><properties><property name="x" type="int" value="4"/></properties></item>
            </property></properties></object>"""
        lists = {
            "keys": [{"value": "red"}, {"value": "a,b"}, {"type": "int", "value": 3}],
            "none": [],
            "path": [{"type": "list", "value": [{"value": True}]}, {"type": "class", "value": {"x": 4}}],
        }
        door = {"name": "door", "properties": [{"name": k, "type": "list", "value": v} for k, v in lists.items()]}
        for name, level in [
            ("a.tmx", tmx(layer("Walls", [1]), objects("Things", xml))),
            ("a.tmj", tmj(json_layer("Walls", [1]), {"type": "objectgroup", "objects": [door]})),
        ]:
            self.assertIn(r'"keys=red,a\\,b,3\nnone=\npath.0=true\npath.1.x=4\n"', self.source(name, level))


def custom_class(name: str, uses: list[str], *members: dict, **defaults: object) -> dict:
    listed = [{"name": key, "value": value} for key, value in defaults.items()]
    return {"name": name, "type": "class", "useAs": uses, "members": [*members, *listed]}


CLASSES = [
    custom_class("Fixture", ["property"], friction=0.125, density=50),
    custom_class(
        "Crate",
        ["object"],
        {"name": "fixture", "type": "class", "propertyType": "Fixture", "value": {"density": 70}},
        bodyType="dynamic",
    ),
    custom_class("Hedge", ["tile"], collides=True),
    custom_class("Ledges", ["layer"], oneWay=True),
]


class CustomTypes(MeaningTest):
    LEVEL = tmx(
        layer("Art", [1, 2, 3, 0]),
        layer("More", [0, 0, 0, 4]).replace("<layer", '<layer class="Ledges"'),
        objects(
            "Things",
            '<object type="Crate" y="20" width="9" height="9"/>',
            '<object type="Crate" y="30" width="9" height="9"><properties>'
            f'<property name="fixture" type="class" propertytype="Fixture">{properties(friction=2)}</property>'
            "</properties></object>",
        ),
        tileset=TILESET.format(
            f'<tile id="0" type="Hedge"/><tile id="1" type="Hedge">{properties(collides="false")}</tile>'
            '<tile id="2" type="Ledges"/>'
        ),
    )

    def check(self, scene: dict) -> None:
        self.assertEqual(roles(scene, 4), "#..-")
        crates = [(b["type"], b["shapes"][0]["friction"], b["shapes"][0]["density"]) for b in scene["bodies"][2:]]
        self.assertEqual(crates, [("dynamic", 0.125, 70), ("dynamic", 2, 70)])

    def test_defaults_come_from_the_project_above_the_map(self) -> None:
        self.write("game.tiled-project", {"propertyTypes": CLASSES})
        self.check(self.scene_of(self.LEVEL, name="maps/a.tmx"))
        self.assertIn("Custom types are from game.tiled-project", self.report)
        self.write("other.tiled-project", {})
        self.assertIn("2 Tiled projects; choose with --project", self.refusal("maps/a.tmx", self.LEVEL))

    def test_exported_types_can_be_named(self) -> None:
        self.check(self.scene_of(self.LEVEL, "--project", self.write("types.json", CLASSES)))

    def test_object_types_from_before_version_1_9(self) -> None:
        hedge = '<objecttype name="Hedge"><property name="solid" type="bool" default="true"/></objecttype>'
        self.write("types.xml", f"<objecttypes>{hedge}</objecttypes>")
        self.write("game.tiled-project", {"objectTypesFile": "types.xml"})
        self.assertEqual(roles(self.scene_of(self.LEVEL), 4), "#...")
        self.assertIn('the defaults of the class "Fixture" are unknown', self.report)

    def test_a_class_that_contains_itself_is_refused(self) -> None:
        inner = {"name": "again", "type": "class", "propertyType": "Hedge", "value": {}}
        self.write("game.tiled-project", {"propertyTypes": [custom_class("Hedge", ["tile"], inner)]})
        self.assertIn("a custom type contains itself", self.refusal("a.tmx", self.LEVEL))


class ImageLayers(MeaningTest):
    def test_a_color_can_be_transparent(self) -> None:
        self.write("a.png", png(3, [[255, 0, 255, 20, 10, 0, 255, 255, 255]], 2))
        xml = tmx('<imagelayer name="Solid"><image source="a.png" trans="ff00ff"/></imagelayer>')
        keys = tmj({"type": "imagelayer", "name": "Solid", "image": "a.png", "transparentcolor": "#ff00ff"})
        for name, level in (("a.tmx", xml), ("a.tmj", keys)):
            self.assertEqual(roles(self.scene_of(level, name=name), 3, 1), ".##")

    def test_position_and_repeats(self) -> None:
        self.write("a.png", png(3, [[255, 0, 0], [0, 0, 0]]))
        image = '<imagelayer name="Solid" {}><image source="a.png"/></imagelayer>'
        for attributes, row, expected in [
            ('x="2" y="1"', 1, "..#"),
            ('x="2" offsetx="1"', 0, ".#"),
            ('offsetx="4" repeatx="1"', 0, ".#." * 21 + "."),
            ('offsetx="-1" offsety="1" repeatx="1" repeaty="1"', 47, "..#" * 21 + "."),
            ('repeaty="1"', 46, "#"),
        ]:
            self.assertEqual(roles(self.scene_of(tmx(image.format(attributes))), 70, 1, row), expected.ljust(70, "."))
        self.assertIn(
            "repeats without end", self.refusal("a.tmx", tmx(image.format('repeatx="1"'), more='infinite="1"'))
        )

    def test_an_embedded_mask_is_refused(self) -> None:
        image = '<imagelayer name="Solid"><image format="png"><data encoding="base64">AAAA</data></image></imagelayer>'
        self.assertIn("its image is embedded", self.refusal("a.tmx", tmx(layer("Walls", [1]), image)))


def ldtk_layer(name: str, kind: str, *stacks: list[int], **more: object) -> dict:
    placed = [{"px": [16 * x, 0], "t": t} for x, stack in enumerate(stacks) for t in stack]
    size = {"__cWid": 5, "__cHei": 1, "__gridSize": 16, "layerDefUid": 1, "__tilesetDefUid": 2}
    key = "gridTiles" if kind == "Tiles" else "autoLayerTiles"
    return {"__identifier": name, "__type": kind, key: placed, **size, **more}


def ldtk(*layers: dict) -> dict:
    tags = {"Solid": [0], "Ladder": [1], "Decoration": [2], "One_way": [3], "Grass": [4]}
    values = [
        {"value": 1, "identifier": "wall"},
        {"value": 2, "identifier": "water"},
        {"value": 3, "identifier": "floor"},
    ]
    return {
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [{"uid": 1, "intGridValues": values}],
            "tilesets": [{"uid": 2, "enumTags": [{"enumValueId": k, "tileIds": v} for k, v in tags.items()]}],
        },
        "levels": [{"identifier": "L", "pxWid": 80, "pxHei": 16, "layerInstances": list(layers)}],
    }


class Ldtk(MeaningTest):
    def row(self, *layers: dict, options: tuple = ()) -> str:
        return roles(self.scene_of(ldtk(*layers), *options, name="a.ldtk"), 5)

    def test_enum_tags_say_what_a_tile_is(self) -> None:
        each = [0], [1], [2], [3], [4]
        self.assertEqual(self.row(ldtk_layer("Terrain", "Tiles", *each)), "#s.-.")
        self.assertEqual(self.row(ldtk_layer("Walls", "Tiles", *each)), "#s.-#")
        self.assertEqual(self.row(ldtk_layer("Background", "Tiles", *each), ldtk_layer("a", "Tiles", [0])), "#....")
        self.assertEqual(self.row(ldtk_layer("Art", "Tiles", *each), options=("--sensor", "Grass")), "#s.-s")

    def test_a_stack_of_tiles_keeps_what_collides(self) -> None:
        scene = self.scene_of(ldtk(ldtk_layer("Art", "Tiles", [0, 2], [0, 3], [1, 0])), name="a.ldtk")
        self.assertEqual(roles(scene, 2), "##")
        self.assertEqual(len(found_at(scene, 40, 8)), 2)

    def test_tags_count_on_tiles_that_rules_place_unless_an_int_grid_is_the_collision(self) -> None:
        self.assertEqual(self.row(ldtk_layer("Art", "AutoLayer", [0], [1], [4])), "#s...")
        self.assertEqual(self.row(ldtk_layer("Grid", "IntGrid", [0], [1], intGridCsv=[9, 9, 0, 0, 0])), "#s...")
        self.assertEqual(self.row(ldtk_layer("Solid", "IntGrid", [0], [0], [1], intGridCsv=[9, 0, 0, 0, 0])), "#.s..")

    def test_a_floor_between_walls_is_refused(self) -> None:
        room = ldtk(ldtk_layer("Grid", "IntGrid", intGridCsv=[1, 3, 3, 3, 1]))
        self.assertIn('give --skip "floor"', self.refusal("a.ldtk", room))

    def test_a_level_file_is_read_with_its_project(self) -> None:
        project = ldtk(ldtk_layer("Collisions", "IntGrid", intGridCsv=[1, 2, 2, 1, 0]))
        self.assertRegex(self.refusal("game/L.ldtkl", project["levels"][0]), r"the level's project \".*game\.ldtk\"")
        self.write("game.ldtk", {**project, "levels": []})
        self.assertEqual(roles(self.load("game/L.ldtkl"), 5), "#ss#.")


class Text(MeaningTest):
    def test_grids_as_programs_and_people_write_them(self) -> None:
        rows = [[1, 0, 0, 2], [0, 0, 1, 1], [1, 1, 1, 0]]
        expected = self.scene_of("".join(",".join(map(str, row)) + "\n" for row in rows), name="g.csv")
        self.assertEqual([roles(expected, 4, row=row) for row in range(3)], ["#..#", "..##", "###."])
        for head, start, cell, between in [
            ("", "", "{}", ""),
            ("", "", "{}", " "),
            ("", "", "{:3}", " "),
            ("", "", "{}.", " "),
            ("", "", "{}.0", ","),
            ("", "", "{},0", "\t"),
            ("", "", "{}", ",\t"),
            ("# a level, saved by NumPy\n", "", "{:.18e}", " "),
            (",0,1,2,3\n", "{0},", "{}", ","),
            (";1;2;3;4\n", "{1};", "{}", ";"),
        ]:
            lines = [start.format(i, i + 1) + between.join(map(cell.format, row)) for i, row in enumerate(rows)]
            with self.subTest(lines[0]):
                self.assertEqual(self.scene_of(head + "\r\n".join(lines), name="g.csv"), expected)

    def test_grids_that_are_not_clear_are_refused(self) -> None:
        for text, cause in [
            ("0,1,2\n1,0,1\n", "its first line counts up"),
            (",0,1\n7,1,1\n9,0,1\n", "its first line counts up"),
            ("0,1,1\n1,0,1\n2,1,1\n", "its first column counts up"),
            ("101\n11\n", "line 2 has 2 cells, but line 1 has 3"),
            ("1,2.5\n", 'line 1, cell 2: must be a whole number from -1 up, not "2.5"'),
            ("[[1 0]\n [0 1]]", 'line 1, cell 1: must be a whole number from -1 up, not "[[1"'),
            ("1,-2\n", 'not "-2"'),
        ]:
            self.assertIn(cause, self.refusal("g.csv", text))
        self.assertEqual(roles(self.scene_of("0,1,2\n1,0,1\n", "--all-cells", name="g.csv"), 3), ".##")

    def test_a_flipped_tile_in_a_grid_is_the_same_tile(self) -> None:
        cells = [-1, 5, (5 | FLIP_X) - (1 << 32), 5 | FLIP_Y, 5 | FLIP_DIAGONAL, 5 | FLIP_X, 6]
        self.assertEqual(roles(self.scene_of(",".join(map(str, cells)), "--solid", 5, name="g.csv"), 7), ".#####.")

    def test_xml_is_read_in_the_encoding_that_it_declares(self) -> None:
        for encoding, name in [("windows-1252", "é€"), ("ISO-8859-1", "é"), ("ISO-8859-2", "Ł"), ("KOI8-R", "Ж")]:
            text = f'<?xml version="1.0" encoding="{encoding}"?>' + tmx(layer(f"Walls {name}", [1]))
            self.assertEqual(self.scene_of(text.encode(encoding))["bodies"][0]["name"], f"Walls {name}")
        self.assertIn("save the file as UTF-8", self.refusal("a.tmx", tmx(layer("Walls é", [1])).encode("latin-1")))

    def test_a_map_in_json_may_have_comments(self) -> None:
        text = "// A map.\n" + json.dumps(tmj(json_layer("Walls", [1, 0]))).replace("[1, 0]", "[1, /* gap */ 0,]")
        self.assertEqual(roles(self.scene_of(text.encode("utf-16"), name="a.tmj"), 2), "#.")


if __name__ == "__main__":
    unittest.main()
