"""`carom run` writes saved worlds with --save, and runs them."""

import itertools
import json
import struct
import unittest
import zlib

from harness import ROOT, CommandTest, body, floor, scene, vec


def meaning(data):
    """The name and records of each section that is not a cache."""
    sections, at = [], 24
    while at < len(data) - 4:
        name, count, size = struct.unpack_from("<4sII", data, at)
        at += 12
        if name.isupper():
            sections.append((name, [data[at + i * size : at + (i + 1) * size] for i in range(count)]))
        at += count * size
    return sections


def widened(row, at, count):
    """A record in which `count` floats from a byte on have become doubles."""
    return row[:at] + struct.pack(f"<{count}d", *struct.unpack_from(f"<{count}f", row, at)) + row[at + 4 * count :]


def in_version_4(name, row, dimensions):
    """A record of version 3, with its positions in doubles and its base points added."""
    vector, rotation = 4 * dimensions, 8 * (dimensions - 1)
    if name == b"WRLD":
        return row[:-8] + bytes(2 * vector) + row[-8:]
    if name == b"BODY":
        arrival = len(row) - (2 * vector + 4 * (2 * dimensions - 3) + 16)
        return widened(widened(row, arrival, 1), 5 + rotation, dimensions)
    if name == b"TIES":
        return widened(row, 12, dimensions)
    if name == b"REGN":
        return widened(row, 13, dimensions)
    if name in (b"EVTS", b"NEWS"):
        return row + widened(row[53 : 53 + vector], 0, dimensions)
    if name == b"CHAR":
        end = len(row) - (3 * vector + 28)
        for frame in range(3):
            row = widened(row, end - frame * (rotation + vector) - vector, dimensions)
    added = {b"JOIN": 2, b"RIGS": 1, b"PSET": 2, b"CHAR": 2, b"LABL": 2}
    return row + bytes(added.get(name, 0) * vector)


def upgraded(sections, version, dimensions):
    """What the sections of a version are in the newest, by docs/save-format.md."""
    if version < 2:
        sections = [(name, [row + bytes(4) for row in rows] if name == b"BODY" else rows) for name, rows in sections]
    if version >= 4:
        return sections
    result, columns = [], 0
    for name, rows in sections:
        result.append((name, [in_version_4(name, row, dimensions) for row in rows]))
        columns = columns + 1 if name == b"PCOL" else 0
        if columns == 2 * dimensions + 1:
            result += [(name, [bytes(4)] * len(rows))] * dimensions
    return result


class SavedWorlds(CommandTest):
    def resume(self, path, *options):
        done = self.carom("run", path, "--json", *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout)

    def test_a_run_in_two_halves_ends_as_the_whole_does(self):
        for name in ("joints-2d", "pixels-2d", "rigs-3d"):
            with self.subTest(name):
                path = ROOT / "scenes" / f"{name}.json"
                whole = self.resume(path, "--steps", 40, "--trace", "whole.csv", "--every", 40)
                self.resume(path, "--steps", 25, "--save", "half.carom")
                rest = self.resume("half.carom", "--steps", 15, "--trace", "rest.csv", "--every", 15, "--threads", 2)
                self.assertEqual(rest["hash"], whole["hash"])
                ends = [
                    [list(row.values())[2:] for row in self.rows(table) if row["step"] != "0"]
                    for table in ("whole.csv", "rest.csv")
                ]
                self.assertEqual(ends[0], ends[1])

    def test_names_reach_the_events_and_survive_a_second_save(self):
        drop = scene(3, floor(3), body("Kügel, rot", position=vec(3, 0, 1)), gravity=vec(3, 0, -10))
        self.simulate(drop, "--steps", 0, "--save", "a.carom")
        self.resume("a.carom", "--steps", 0, "--save", "b.carom")
        self.assertEqual((self.folder / "a.carom").read_bytes(), (self.folder / "b.carom").read_bytes())
        self.resume("b.carom", "--steps", 30, "--events", "events.csv", "--picture", "end.png")
        first = self.rows("events.csv")[0]
        self.assertEqual({first["a"], first["b"]}, {"floor", "Kügel, rot"})

    def test_a_damaged_file_is_refused_and_replaces_nothing(self):
        self.simulate(scene(2, body("ball")), "--steps", 1, "--save", "good.carom")
        good = (self.folder / "good.carom").read_bytes()
        self.assertEqual(struct.unpack("<I", good[-4:])[0], zlib.crc32(good[:-4]))
        damaged = {
            "truncated": good[:-9],
            "checksum": good[:50] + bytes([good[50] ^ 1]) + good[51:],
            "newer": good[:8] + b"\x05" + good[9:],
            "copied as text": good.replace(b"\r\n", b"\n"),
        }
        for cause, data in damaged.items():
            (self.folder / "bad.carom").write_bytes(data)
            done = self.carom("run", "bad.carom", "--save", "good.carom")
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)
            self.assertEqual((self.folder / "good.carom").read_bytes(), good)
        self.assertEqual(self.files(), ["bad.carom", "good.carom", "scene.json"])

    def test_files_of_every_version_run_and_keep_their_meaning(self):
        self.simulate(scene(2, body("ball")), "--steps", 0, "--save", "newest.carom")
        (newest,) = struct.unpack_from("<I", (self.folder / "newest.carom").read_bytes(), 8)
        for version, dimensions in itertools.product(range(1, newest + 1), (2, 3)):
            fixture = ROOT / "tests" / "fuzz" / "saved" / f"version{version}-{dimensions}d.carom"
            self.resume(fixture, "--steps", 0, "--save", "again.carom")
            old, new = fixture.read_bytes(), (self.folder / "again.carom").read_bytes()
            self.assertEqual(struct.unpack_from("<II", old, 8), (version, dimensions))
            self.assertEqual(meaning(new), upgraded(meaning(old), version, dimensions))
            self.resume(fixture, "--steps", 30, "--trace", "trace.csv", "--particles", "sparks.csv")
            heroes = [row for row in self.rows("trace.csv") if row["body"] == "hero"]
            self.assertEqual(len(heroes), 31)
            self.assertTrue(self.rows("sparks.csv"))

    def test_files_of_each_feature_run_and_keep_their_meaning(self):
        fixtures = sorted((ROOT / "tests" / "fuzz" / "saved").glob("version*d-*.carom"))
        self.assertTrue(fixtures)
        for fixture in fixtures:
            self.resume(fixture, "--steps", 0, "--save", "again.carom")
            old, new = fixture.read_bytes(), (self.folder / "again.carom").read_bytes()
            self.assertEqual(meaning(new), upgraded(meaning(old), *struct.unpack_from("<II", old, 8)))
            self.resume(fixture, "--steps", 30)


if __name__ == "__main__":
    unittest.main()
