"""Reads the declarations of the public headers, with their comments. It knows only the plain C that those use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
TINY = [ROOT / "src/tiny/types.h", ROOT / "src/tiny/api.h"]
LEVELS = [ROOT / "tools/import/include/carom_level.h", ROOT / "tools/import/include/carom_model.h"]

# Macros that the headers need for themselves.
PLUMBING = {"CRM_API", "CRM_MAYBE_UNUSED", "CRM_PRESET", "CRMT_PLAIN_READ", "CAROM_TINY_TILE", "CAROM_TINY_READ"}


@dataclass
class Member:
    """One line of a struct, or one constant of an enum."""

    names: list[str]
    type: str
    text: str


@dataclass
class Declaration:
    """`kind` is function, struct, enum, type, constant, macro, or note for a comment that stands alone."""

    kind: str
    name: str
    code: str
    text: str
    members: list[Member] = field(default_factory=list)


def engine_headers(dimensions: int) -> list[Path]:
    """The headers of one engine, each after those that it includes."""
    found: list[Path] = []

    def visit(path: Path) -> None:
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            included = INCLUDE / name if "/" in name else INCLUDE / f"carom/{dimensions}d" / name
            if included not in found:
                visit(included)
                found.append(included)

    visit(INCLUDE / "carom/carom.h")
    return found


def _joined(comment: list[str]) -> str:
    """A comment as paragraphs. Lines that are indented in it stay as they are."""
    lines = [line.strip()[2:].removeprefix(" ") for line in comment]
    paragraphs = "\n".join(lines).split("\n\n")
    return "\n\n".join(text if text.startswith("    ") else " ".join(text.split()) for text in paragraphs)


def _struct_member(code: str, text: str) -> Member:
    if callback := re.fullmatch(r"(.*?)\(\*(\w+)\)(\(.*\))", code):
        return Member([callback[2]], f"{callback[1]}(*){callback[3]}", text)
    found = re.fullmatch(r"((?:const )?\w+) (.+)", code)
    if not found:
        raise ValueError(f"cannot read the field `{code}`")
    names = re.findall(r"(?:^|, )\*?(\w+)", found[2])
    length = re.search(r"\[\w+\]", found[2])
    return Member(names, found[1] + (" *" if "*" in found[2] else "") + (length[0] if length else ""), text)


def _members(kind: str, lines: list[str]) -> Iterator[Member]:
    above: list[str] = []
    for line in lines:
        code, _, beside = (part.strip() for part in line.partition("//"))
        if line.startswith("     ") and not code:
            raise ValueError(f"put the comment that ends `{beside}` above its field")
        if beside == "Private.":
            above = ["// private"]
        elif not code:
            above = [*above, line] if beside else []
        elif above != ["// private"]:
            text = beside or _joined(above)
            above = []
            if kind == "struct":
                yield _struct_member(code.removesuffix(";"), text)
            else:
                yield from (Member([name], "", text) for name in re.findall(r"(?:^|, )(\w+)", code))


def _declaration(lines: list[str], text: str) -> Declaration:
    code = " ".join(" ".join(line.partition("//")[0] for line in lines).split())
    if braced := re.match(r"(?:typedef )?(struct|enum) (\w*) ?\{(.*)\}", code):
        body = lines[1:-1] if len(lines) > 1 else [braced[3]]
        return Declaration(braced[1], braced[2], "", text, list(_members(braced[1], body)))
    if alias := re.fullmatch(r"typedef (.+) (\w+);", code):
        return Declaration("type", alias[2], "" if alias[1].startswith("struct") else alias[1], text)
    code = re.sub(r"^(CRM_API |CRM_MAYBE_UNUSED |static |inline )+", "", code)
    if constant := re.match(r"((?:CRM_PRESET|const \w+) (\w+)(?:\[\w+\])?) =", code):
        return Declaration("constant", constant[2], constant[1].replace("CRM_PRESET ", "const crm_material "), text)
    if function := re.match(r"([\w *]*?(\w+)\([^{;]*\))(;| \{)", code):
        return Declaration("function", function[2], function[1], text)
    raise ValueError(f"cannot read `{code}`")


def read(path: Path) -> list[Declaration]:
    """A header's declarations in order, after a note that is its opening comment."""
    source = re.sub(r"#ifdef CAROM_TINY_32\n.*?#else\n", "", path.read_text(), flags=re.DOTALL)
    source = re.sub(r'#ifdef __cplusplus\n(extern "C" \{|\})\n#endif\n', "\n", source)
    found: list[Declaration] = []
    comment: list[str] = []
    code: list[str] = []
    for line in source.splitlines():
        macro = re.match(r"#define ((\w+)(?:\(\w+\))?)", line)
        if code or (line and not line.startswith(("//", "#"))):
            code.append(line)
            bare = "".join(part.partition("//")[0] for part in code).rstrip()
            if bare.count("{") == bare.count("}") and bare.endswith((";", "}")):
                found.append(_declaration(code, _joined(comment)))
                comment, code = [], []
        elif line.startswith("//"):
            comment.append(line)
        elif macro and macro[2] not in PLUMBING:
            found.append(Declaration("macro", macro[2], macro[1], _joined(comment)))
            comment = []
        elif comment:
            found.append(Declaration("note", "", "", _joined(comment)))
            comment = []
    return found
