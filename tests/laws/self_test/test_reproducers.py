"""The law tests find the faults that faults.c plants, and the C files that they write compile and reproduce those.

LAWS is the program with the faults linked in. COMPILE and LIBRARIES are the two ends of a command that builds a C file.
"""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path


def run(command, fault):
    # A reproducer ends without freeing its worlds.
    environment = {**os.environ, "FAULT": fault, "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, env=environment)


def build(source):
    program = source.with_suffix("")
    command = [*shlex.split(os.environ["COMPILE"]), "-o", program, source, *shlex.split(os.environ["LIBRARIES"])]
    subprocess.run(command, check=True)
    return program


class Reproducers(unittest.TestCase):
    def find(self, fault, options):
        """The files that are written for a fault."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        played = run([os.environ["LAWS"], "--jobs", 1, "--output", folder.name, *options.split()], fault)
        self.assertEqual(played.returncode, 1, played.stdout + played.stderr)
        self.assertNotIn("Could not write", played.stdout)
        return sorted(Path(folder.name).glob("*.c"))

    def assert_found_and_reproduced(self, fault, options, checks):
        sources = self.find(fault, options)
        self.assertLessEqual(set(checks.split()), {source.name.rsplit("_", 2)[0] for source in sources})
        for source in sources:
            with self.subTest(source=source.name):
                self.assertNotEqual(run([build(source)], fault).returncode, 0)
        return sources

    def test_a_written_world_ends_with_the_same_bits_as_the_played_one(self):
        sources = self.find("hash", "--laws 1 --worlds 20 --shrink 20 --trials 0")
        self.assertGreaterEqual(len(sources), 20)
        for source in (source for source in sources if source.name.startswith("calls")):
            with self.subTest(source=source.name):
                self.assertEqual("// " + run([build(source)], "hash").stderr, source.read_text().splitlines(True)[1])

    def test_a_crash_or_refusal_shrinks_to_one_item_and_passes_once_it_is_mended(self):
        for fault in "crash", "refusal":
            (source,) = self.assert_found_and_reproduced(fault, "--laws 1 --worlds 10 --without edits", "calls")
            self.assertEqual(source.read_text().count("\n    // "), 1)
            self.assertEqual(run([source.with_suffix("")], "").returncode, 0)

    def test_an_endless_step_is_a_failure(self):
        (source,) = self.find("hang", "--laws 1 --worlds 1 --cpu-limit 1 --trials 0")
        self.assertIn("hung", source.read_text())

    def test_each_copy_that_differs_is_found_and_passes_once_it_is_mended(self):
        for source in self.assert_found_and_reproduced("copies", "--laws 8 --worlds 2", "snapshot clone save"):
            self.assertEqual(run([source.with_suffix("")], "").returncode, 0)

    def test_a_push_from_nowhere_breaks_the_laws_of_motion(self):
        checks = "momentum floor_momentum angular_momentum energy stands frame_rate"
        self.assert_found_and_reproduced("push", "--laws 2,3,5,7 --worlds 30 --without joints,rigs --trials 10", checks)

    def test_a_body_that_is_moved_out_of_a_room_is_found(self):
        self.assert_found_and_reproduced("drift", "--laws 4 --worlds 12 --trials 10", "walls")


if __name__ == "__main__":
    unittest.main()
