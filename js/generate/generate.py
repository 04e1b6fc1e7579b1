"""Writes one dimension's binding from the public headers. js/Makefile runs it.

PYTHONPATH=scripts/reference python3 js/generate/generate.py DIMENSIONS SHIMS.c FOLDER COMPILER [FLAG]..."""

import sys
from pathlib import Path

from declarations import Api
from members import members
from module import module
from rules import UnmappedError
from shims import shims
from typescript import Writer
from values import Values


def generate(dimensions: int, shims_path: Path, folder: Path, compiler: list[str]) -> None:
    values = Values(Api(dimensions, compiler))
    found = members(values)
    values.type_of("crmd_world_def", True)
    files = {shims_path: list(shims(values))}
    for name in (f"{dimensions}d", f"{dimensions}d-scenes"):
        files[folder / f"{name}.js"] = list(module(values, found, name))
        files[folder / f"{name}.d.ts"] = list(Writer(values, found).declarations(name.endswith("scenes")))
    for path, lines in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    try:
        generate(int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
    except UnmappedError as error:
        sys.exit(str(error))
