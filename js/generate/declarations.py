"""One engine's public declarations, with the sizes, offsets and constants that the compiler gives them."""

import re
import subprocess
from dataclasses import dataclass

from headers import Declaration, engine_headers, read
from rules import LEFT_OUT, UnmappedError

SCALARS = ["bool", "float", "double", "int", "int32_t", "uint8_t", "uint16_t", "uint32_t", "int64_t", "uint64_t"]
SCALARS += ["size_t", "char"]


@dataclass
class Variable:
    """A field, a parameter or a result. `place` names it in rules and messages."""

    place: str
    name: str
    type: str
    is_const: bool = False
    is_pointer: bool = False
    length: str = ""
    text: str = ""
    # If it is a pointer to a function, whose result the rest describes.
    parameters: "list[Variable] | None" = None

    def spelling(self) -> str:
        return f"{'const ' * self.is_const}{self.type} {'*' * (self.is_pointer or bool(self.length))}"


@dataclass
class Function:
    name: str
    result: Variable
    parameters: list[Variable]
    text: str


def _variable(owner: str, code: str, name: str = "") -> Variable:
    found = re.fullmatch(r"(const )?(\w+) ?(\*)?(\w+)?(?:\[(\w+)\])?", code.strip())
    if not found or not (name or found[4]):
        raise UnmappedError(owner, f"`{code}` is not a plain type")
    name = name or found[4]
    return Variable(f"{owner}.{name}", name, found[2], bool(found[1]), bool(found[3]), found[5] or "")


def _parameters(owner: str, code: str) -> list[Variable]:
    return [] if code == "void" else [_variable(owner, part) for part in re.split(r",(?![^(]*\))", code)]


def _fields(struct: Declaration) -> list[Variable]:
    fields = []
    for member in struct.members:
        result, is_callback, parameters = member.type.partition("(*)")
        for name in member.names:
            field = _variable(struct.name, result, name)
            field.text = member.text
            if is_callback and struct.name not in LEFT_OUT:
                field.parameters = _parameters(field.place, parameters[1:-1])
            fields.append(field)
    return fields


def _function(declaration: Declaration) -> Function:
    name = declaration.name
    result, _, parameters = declaration.code.partition(f"{name}(")
    return Function(name, _variable(name, result, "result"), _parameters(name, parameters[:-1]), declaration.text)


class Api:
    """`compiler` is the command that compiles this dimension for WebAssembly."""

    def __init__(self, dimensions: int, compiler: list[str]) -> None:
        self.dimensions = dimensions
        found = [each for path in engine_headers(dimensions) for each in read(path) if each.kind != "note"]
        self.declarations = found
        self.named = {each.name: each for each in found if each.name}
        self.structs = {each.name: _fields(each) for each in found if each.kind == "struct"}
        self.functions = [_function(each) for each in found if each.kind == "function"]
        self.aliases = {each.name: each.code for each in found if each.kind == "type" and each.code}
        self.opaque = [each.name for each in found if each.kind == "type" and not each.code]
        self.enums = {each.name: each for each in found if each.kind == "enum" and each.name}
        self.constants = {
            member.names[0]: (member.text, each) for each in found if each.kind == "enum" for member in each.members
        }
        self.handles = [
            name
            for name, fields in self.structs.items()
            if [(field.name, field.type) for field in fields] == [("id", "uint64_t")]
        ]
        self._numbers = self._measure(compiler)

    def _measure(self, compiler: list[str]) -> dict[str, int]:
        types = [*SCALARS, *self.structs, *self.aliases, *self.enums]
        questions = [f"sizeof({name})" for name in types] + list(self.constants)
        questions += [f"offsetof({name}, {field.name})" for name, fields in self.structs.items() for field in fields]
        lines = [f"const int answer_{i} = {question};" for i, question in enumerate(questions)]
        source = "\n".join(['#include "carom/carom.h"', *lines])
        command = [*compiler, "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"]
        code = subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE, check=True).stdout
        answers = dict(re.findall(r"^@answer_(\d+) = .*constant i32 (-?\d+)", code, re.MULTILINE))
        return {question: int(answers[str(i)]) for i, question in enumerate(questions)}

    def size(self, name: str) -> int:
        return self._numbers[f"sizeof({name})"]

    def offset(self, field: Variable) -> int:
        return self._numbers[f"offsetof({field.place.replace('.', ', ')})"]

    def value(self, constant: str) -> int:
        return int(constant) if constant.isdigit() else self._numbers[constant]

    def resolved(self, name: str) -> str:
        return self.aliases.get(name, name)

    def field(self, struct: str, name: str) -> Variable:
        return next(field for field in self.structs[struct] if field.name == name)

    def is_vector(self, name: str) -> bool:
        """Whether it is x, y and perhaps z and w, of one type and side by side."""
        fields = self.structs.get(self.resolved(name), [])
        return "".join(field.name for field in fields) in ("xy", "xyz", "xyzw") and all(
            field.type == fields[0].type and self.offset(field) == i * self.size(field.type)
            for i, field in enumerate(fields)
        )
