"""The public API is the same in both dimensions, documented, tested, and in the reference as it now is."""

import re
import unittest

import write
from headers import LEVELS, ROOT, TINY, engine_headers, read

ONLY_IN = {
    2: {
        "a line bounds nothing in space": "segment",
        "an outline bounds a solid only in a plane": "simple_polygon",
        "chains and masks are to a plane what meshes and height fields are to space": (
            "chain chain_def mask mask_def shape_paint shape_pixel shape_stamp shape_set_chain_points "
            "shape_set_chain_materials shape_chain_point_count shape_chain_point"
        ),
    },
    3: {
        "in a plane, a ball rolls as a cylinder does": "cylinder cone",
        "a 2D rotation is its angle": "axis_angle",
        "meshes and height fields are to space what chains and masks are to a plane": (
            "mesh mesh_def height_field height_field_def CRM_HOLE field_patch shape_set_heights "
            "shape_set_cell_materials shape_samples shape_height shape_cell_material"
        ),
    },
}
# These have one name, but a component or an argument for each axis.
SIZED_BY_DIMENSION = {"vec", "dvec", "rotation", "spin", "inertia", "cell", "polar", "box"}

QUANTITIES = ("float", "double", "crmd_vec", "crmd_spin", "crmd_inertia", "crmt_length", "crmt_speed")
UNIT = r"(m|metres|kg|s|ms|N|J|Hz|radians|rad|px|1/[sm]|units)\b"
NO_UNIT = r"(unit vector|direction|coefficient|ratio|share|0 to 1|no unit|in the unit of)\b"


def declarations(paths):
    return [found for path in paths for found in read(path) if found.kind != "note"]


def by_name(dimensions):
    """What each name of an engine stands for. The constants of a nameless enum count one by one."""
    table = {}
    for found in declarations(engine_headers(dimensions)):
        members = [(name, member.type) for member in found.members for name in member.names]
        table |= {found.name.removeprefix("crmd_"): (found.code, members)} if found.name else dict(members)
    return table


EVERYTHING = declarations(dict.fromkeys([*engine_headers(2), *engine_headers(3), *LEVELS, *TINY]))
FIELDS = [(f"{found.name}.{m.names[0]}", m) for found in EVERYTHING if found.kind == "struct" for m in found.members]


class Api(unittest.TestCase):
    def test_every_function_of_the_headers_is_read(self):
        for dimensions in 2, 3:
            paths = engine_headers(dimensions)
            marks = sum(len(re.findall(r"^CRM_API |static inline ", path.read_text(), re.MULTILINE)) for path in paths)
            self.assertEqual(sum(found.kind == "function" for found in declarations(paths)), marks)

    def test_2d_and_3d_have_the_same_names(self):
        for dimensions, reasons in ONLY_IN.items():
            own = by_name(dimensions).keys() - by_name(5 - dimensions).keys()
            self.assertEqual(own, set(" ".join(reasons.values()).split()))

    def test_a_name_has_the_same_fields_or_arguments_in_both(self):
        flat, solid = by_name(2), by_name(3)
        self.assertEqual({name for name in flat.keys() & solid.keys() if flat[name] != solid[name]}, SIZED_BY_DIMENSION)

    def test_what_has_no_dimension_has_none_in_its_name(self):
        self.assertEqual([name for name in by_name(2) | by_name(3) if name.startswith("CRMD_")], ["CRMD_DIMENSIONS"])

    def test_a_setter_returns_a_status_and_an_array_has_a_capacity_and_a_count(self):
        for found in EVERYTHING:
            if found.kind == "function" and found.name.startswith("crmd_"):
                if "_set" in found.name:
                    self.assertRegex(found.code, r"^crm_status \w+\(crmd_world \*world")
                if "int capacity" in found.code:
                    self.assertRegex(found.code, r"^int \w+\(const crmd_world \*world.*int capacity\)$")

    def test_every_function_and_type_has_a_comment(self):
        # The presets share the comment above their table.
        bare = [found for found in EVERYTHING if not found.text and not found.code.startswith("const crm_material")]
        self.assertEqual([found.name or found.members[0].names for found in bare], [])

    def test_every_field_has_a_comment(self):
        self.assertEqual([name for name, member in FIELDS if not member.text], [])

    def test_the_comment_of_every_quantity_starts_with_its_unit(self):
        quantities = [(name, member) for name, member in FIELDS if any(type_ in member.type for type_ in QUANTITIES)]
        self.assertGreater(len(quantities), 200)
        unit = re.compile(f"{UNIT}|(?i:{NO_UNIT})")
        self.assertEqual([name for name, m in quantities if "(" not in m.type and not unit.match(m.text)], [])

    def test_every_function_is_called_by_a_test_of_its_behaviour(self):
        folders = ("api", "levels", "tiny")
        text = "".join(path.read_text() for folder in folders for path in (ROOT / "tests" / folder).glob("*.[ch]"))
        code = re.sub(r'//.*|"(\\.|[^"\\\n])*"', "", text)
        called = set(re.findall(r"\b(crm[dt]?_\w+)\(", re.sub(r"\bcrm[23]_", "crmd_", code)))
        self.assertEqual(
            [found.name for found in EVERYTHING if found.kind == "function" and found.name not in called], []
        )

    def test_the_reference_is_current(self):
        self.assertTrue(write.OUTPUT.read_text() == write.reference(), "run `make reference` and commit the result")


if __name__ == "__main__":
    unittest.main()
