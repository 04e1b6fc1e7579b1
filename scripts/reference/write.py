"""Writes docs/reference.md from the public headers. `make reference` runs it."""

import re
from collections.abc import Iterator
from pathlib import Path

from headers import INCLUDE, LEVELS, ROOT, TINY, Declaration, Member, engine_headers, read

OUTPUT = ROOT / "docs/reference.md"

# Each chapter with its headers. A name with a star is in both 2d/ and 3d/.
CHAPTERS = {
    "Common types": ["common.h"],
    "Handles and geometry": ["types.h", "*/space.h", "*/extras.h", "vectors.h"],
    "Worlds": ["world.h", "clock.h"],
    "Bodies": ["body.h"],
    "Shapes": ["shape.h", "shared.h"],
    "Materials": ["materials.h", "pairing.h"],
    "Contacts": ["contacts.h"],
    "Terrain": ["terrain.h", "*/ground.h"],
    "Joints": ["joint.h"],
    "Ragdolls": ["ragdoll.h"],
    "Rigs": ["rig.h"],
    "Forces": ["forces.h"],
    "Particles": ["particles.h"],
    "Queries": ["query.h", "collider.h"],
    "Characters": ["character.h"],
    "Vehicles": ["vehicle.h", "driving.h"],
    "Drawing": ["draw.h"],
    "Units": ["units.h", "*/polar.h"],
    "Motion problems": ["kinematics.h", "problems.h", "aim.h"],
    "Copies and labels": ["save.h"],
}

# The heading of each header that is not the first of its chapter.
HEADINGS = {
    "aim": "The aim line",
    "api": "Its functions",
    "clock": "The clock",
    "collider": "Colliders",
    "driving": "Engines and controls",
    "extras": "Geometry",
    "ground": "Terrain",
    "pairing": "The pair table",
    "polar": "Angles",
    "problems": "Problems and verdicts",
    "shared": "Compounds and shared geometry",
    "space": "Vectors",
    "vectors": "Vector arithmetic",
    "carom_level": "Levels",
    "carom_model": "Models",
}

OPENING = """\
# API reference

<!-- `make reference` writes this page from the headers. Edit those. -->

Names are the 2D ones. 3D has the same with `crm3_`, except under the headings that name a dimension. Names that start
with `crm_` or `CRM_` have no dimension, and are in both headers.
"""


def chapters() -> dict[str, list[Path]]:
    found = {
        title: [path for pattern in patterns for path in sorted((INCLUDE / "carom").glob(pattern))]
        for title, patterns in CHAPTERS.items()
    }
    homeless = {*engine_headers(2), *engine_headers(3)} - {path for paths in found.values() for path in paths}
    if homeless:
        raise ValueError(f"give {', '.join(sorted(path.name for path in homeless))} a chapter in {__file__}")
    return {**found, "The level and model loaders": LEVELS, "Tiny": TINY}


def prose(text: str) -> str:
    """Sets the names in a comment as code, and keeps Markdown from reading the rest."""
    if "\n\n" in text:
        return "\n\n".join(prose(paragraph) for paragraph in text.split("\n\n"))
    if text.startswith("    "):
        return text
    parts = text.split("`")
    for i in range(0, len(parts), 2):
        escaped = re.sub(r"([*<|\[])", r"\\\1", parts[i])
        parts[i] = re.sub(r"\b((?:crm[dt]?|CRM[DT]?)_\w*)", r"`\1`", escaped)
    return "`".join(parts)


def names(member: Member) -> str:
    return ", ".join(f"`{name}`" for name in member.names)


def table(declaration: Declaration) -> str:
    members = declaration.members
    if declaration.kind == "struct":
        rows = [f"| {names(member)} | `{member.type}` | {prose(member.text)} |" for member in members]
        return "\n".join(["| Field | Type | Unit and meaning |", "|---|---|---|", *rows])
    if not any(member.text for member in members):
        return ", ".join(names(member) for member in members)
    rows = [f"| {names(member)} | {prose(member.text)} |" for member in members]
    return "\n".join(["| Constant | Meaning |", "|---|---|", *rows])


def paragraphs(declaration: Declaration) -> Iterator[str]:
    text = prose(declaration.text)
    if declaration.kind == "note":
        yield text
    elif declaration.members:
        yield f"**`{declaration.name}`**: {text}" if declaration.name else text
        yield table(declaration)
    elif declaration.kind == "type":
        yield f"**`{declaration.name}`** ({f'`{declaration.code}`' if declaration.code else 'opaque'}): {text}"
    else:
        yield f"- `{declaration.code}`" + (f"\\\n  {text}" if text else "")


def section(path: Path, titled: bool) -> str:
    dimensions = path.parent.name[0] if path.parent.name in ("2d", "3d") else ""
    heading = [f"### {HEADINGS[path.stem]}{f' in {dimensions}D' if dimensions else ''}"] if titled else []
    text = "\n\n".join([*heading, *(part for declaration in read(path) for part in paragraphs(declaration))])
    text = re.sub(r"^((?:- `|  \S).*)\n\n(?=- `)", r"\1\n", text, flags=re.MULTILINE)
    return text.replace("crmd_", f"crm{dimensions or 2}_").replace("CRMD_", f"CRM{dimensions or 2}_")


def reference() -> str:
    found = chapters()
    parts = [OPENING + "\n" + "\n".join(f"- [{title}](#{title.lower().replace(' ', '-')})" for title in found)]
    for title, paths in found.items():
        parts += [f"## {title}", *(section(path, titled=i > 0) for i, path in enumerate(paths))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    OUTPUT.write_text(reference())
