"""Includes make no circle, even within a layer of tests/imports.cmake, and each file states its job."""

import graphlib
import re
import unittest

from pages import ROOT

SOURCES = [path for top in ("include", "src", "tools") for path in sorted((ROOT / top).rglob("*.[ch]"))]


class Sources(unittest.TestCase):
    def test_no_file_includes_itself_by_way_of_others(self):
        for own, other in ("2d", "3d"), ("3d", "2d"):
            roots = ["include", f"include/carom/{own}", "src", f"src/{own}", "tools/import/include"]
            folders = [*(ROOT / root for root in roots), *sorted(ROOT.glob("tools/*/"))]
            graph = {}
            for path in (path for path in SOURCES if other not in path.parts):
                names = re.findall(r'(?m)^# *include "(.+)"', path.read_text())
                places = [[folder / name for folder in (*folders[2:4], path.parent, *folders)] for name in names]
                graph[path] = [
                    next(filter(lambda place: place.exists(), tried), tried[0]).resolve() for tried in places
                ]
            order = list(graphlib.TopologicalSorter(graph).static_order())  # raises CycleError
            self.assertLess(order.index(ROOT / f"src/{own}/math/vector.h"), order.index(ROOT / "src/dynamics/step.c"))

    def test_every_file_opens_with_a_comment(self):
        self.assertEqual([path for path in SOURCES if not path.read_text().startswith("// ")], [])


if __name__ == "__main__":
    unittest.main()
