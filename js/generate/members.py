"""Gives each C function its place in JavaScript, with its code and its TypeScript signature."""

import json
import re
from dataclasses import dataclass, field

import rules
from declarations import Function, Variable
from rules import UnmappedError, bare, camel, pascal
from values import SCALARS, Values


@dataclass
class Member:
    """`owner` is a class, or empty for a plain function. `form` is method, get, set or constructor."""

    function: Function
    owner: str
    name: str
    form: str = "method"
    # Each parameter's name, its default in JavaScript, its type, and whether it may be left out.
    parameters: list[tuple[str, str, str, bool]] = field(default_factory=list)
    result: str = "void"
    body: list[str] = field(default_factory=list)

    def title(self) -> str:
        return f"new {self.owner}" if self.form == "constructor" else f"{self.owner}.{self.name}".lstrip(".")


def is_supplied(parameter: Variable) -> bool:
    """Whether the C side of the binding passes it, and JavaScript does not."""
    return parameter.type in rules.LEFT_OUT


def is_destructor(function: Function) -> bool:
    types = [each.type for each in function.parameters]
    return len(types) == 1 and function.name in (f"{types[0]}_destroy", f"{types[0]}_release")


class Builder:
    """Works out one member. Its `arguments` are those of the C shim, by the name of their parameter."""

    def __init__(self, values: Values, function: Function) -> None:
        self.values, self.api, self.function = values, values.api, function
        self.left = [each for each in function.parameters if not is_supplied(each)]
        self.arguments: dict[str, str] = {}
        self.lines: list[str] = []
        self.world = self.left.pop(0) if self.left and self.left[0].type == "crmd_world" else None
        if self.world:
            self.arguments[self.world.name] = "$state.pointer"
        self.member = self._place()

    def _take_this(self, owner: str) -> None:
        this = self.left.pop(0)
        if this.type in self.api.handles:
            self.arguments[this.name] = "this.id"
        elif this.type in self.api.opaque:
            self.arguments[this.name] = "addressOf(this)"
        else:
            self.values.type_of(this.type, True)
            self.arguments[this.name] = "$this"
            self.lines.append(f'const $this = instance.put(${camel(this.type)}, this, $state, "{camel(owner)}");')

    def _place(self) -> Member:
        name, function = bare(self.function.name), self.function
        first = self.left[0].type if self.left else ""
        if made := re.fullmatch(r"(\w+)_create", name):
            if not self.world:
                return Member(function, pascal(made[1]), "constructor", "constructor")
            if first in self.api.handles:
                self._take_this(first)
            return Member(function, pascal(first if first in self.api.handles else "world"), camel(f"create_{made[1]}"))
        classes = {bare(each): each for each in (*self.api.handles, *self.api.opaque, *rules.VALUE_CLASSES)}
        for owner, this in {**classes, **dict.fromkeys(rules.ROLES, "crmd_body")}.items():
            if name.startswith(f"{owner}_") and first == this:
                self._take_this(owner)
                return Member(function, pascal(owner), camel(name.removeprefix(f"{owner}_")))
        return Member(function, "World" if self.world else "", camel(name.removeprefix("world_" * bool(self.world))))

    def _is_optional(self, parameter: Variable) -> bool:
        text = re.sub(r"Returns [^.]*\.|`(state|hit)` may be null", "", self.function.text)
        mentions_null = re.search(r"\bnull\b", text, re.IGNORECASE)
        is_struct = parameter.is_pointer and parameter.type in self.api.structs
        return is_struct and (parameter.type in rules.ALWAYS_OPTIONAL or bool(mentions_null))

    def _give_array(self, array: Variable, local: str) -> None:
        put = f"{self.values.codec(array.type, array.place)}, {camel(array.name)}, $state"
        key = json.dumps(camel(array.name))
        if count := self.values.count(array, self.function.parameters):
            self.lines.append(f"const {local} = instance.putArray({put}, {key}), $count = instance.length;")
            self.arguments[count[0].name] = "$count"
            return

        def read(found: re.Match[str]) -> str:
            other = next(each for each in self.function.parameters if each.name == found[1])
            self.values.type_of(other.type, False)
            given = self.arguments[other.name]
            return given if other.type in SCALARS else f"{self.values.single(other)}.read({given})"

        length, words = rules.LENGTHS[array.place]
        length = re.sub(r"\$(\w+)", read, length)
        self.lines.append(f"const {local} = instance.putArray({put}, {key}, {length}, {json.dumps(words)});")

    def _give(self, parameter: Variable) -> None:
        values, name, local = self.values, camel(parameter.name), f"${len(self.arguments)}"
        default = rules.DEFAULT_ARGUMENTS.get(parameter.place, "")
        self.arguments[parameter.name] = local
        if values.is_array(parameter):
            self._give_array(parameter, local)
            self.member.parameters.append((name, default, values.array_type(parameter.type, True), False))
            return
        is_optional = self._is_optional(parameter)
        is_struct = self.api.resolved(parameter.type) in self.api.structs and parameter.type not in self.api.handles
        codec = values.codec(parameter.type, parameter.place) if is_struct else values.single(parameter)
        put = f'instance.{"put" if is_struct else "pass"}({codec}, {name}, $state, "{name}")'
        self.lines.append(f"const {local} = {f'isAbsent({name}) ? 0 : ' * is_optional}{put};")
        typed = values.single_type(parameter, True) + " | null" * is_optional
        self.member.parameters.append((name, default, typed, is_optional or bool(default)))

    def _call(self, last: str = "") -> str:
        arguments = [self.arguments[each.name] for each in self.function.parameters if not is_supplied(each)]
        return f"wasm.{bare(self.function.name)}({', '.join(filter(None, [*arguments, last]))})"

    def _reserve(self, variable: Variable) -> str:
        local = f"${len(self.arguments)}"
        self.arguments[variable.name] = local
        self.values.codec(variable.type, variable.place)
        size = self.api.size(variable.type) * self.api.value(variable.length or "1")
        self.lines.append(f"const {local} = instance.reserve({size});")
        return local

    def _fill(self, outputs: list[Variable]) -> None:
        """Arrays that have a capacity."""
        for i, output in enumerate(outputs):
            self.arguments[output.name] = f"$arrays[{i}]"
        self.arguments["capacity"] = "$capacity"
        codecs = ", ".join(self.values.codec(each.type, each.place) for each in outputs)
        self.lines.append(f"const $found = instance.fill([{codecs}], $state, ($arrays, $capacity) => {self._call()});")
        types = {camel(each.name): self.values.array_type(each.type, False) for each in outputs}
        if len(outputs) == 1:
            self.lines.append("return $found[0];")
            (self.member.result,) = types.values()
        else:
            self.lines.append(f"return {{ {', '.join(f'{key}: $found[{i}]' for i, key in enumerate(types))} }};")
            self.member.result = f"{{ {'; '.join(f'{key}: {each}' for key, each in types.items())} }}"

    def _answer(self, output: Variable) -> tuple[str, str]:
        """What goes with an output parameter, as its JavaScript and its type."""
        result, values = self.function.result, self.values
        local = self._reserve(output)
        read, typed = f"{values.codec(output.type, output.place)}.read({local}, $state)", ""
        if result.is_pointer and result.is_const and output.name == "count":
            items = f"instance.readArray({values.codec(result.type, result.place)}, $result, {read}, $state)"
            return items, values.array_type(result.type, False)
        typed = values.type_of(output.type, False)
        if result.type == "crm_verdict":
            values.type_of(result.type, False)
            answers = f"{values.codec(output.type, output.place)}, {local}"
            name = camel(output.name) + "s" * (not output.length)
            found = f'instance.conclude($verdict.read($out), "{name}", {answers})'
            return found, f'Omit<Verdict, "status" | "count"> & {{ {name}: {typed}[] }}'
        if not output.length and result.type in ("bool", "crm_status"):
            return (f"$result ? {read} : null", f"{typed} | null") if result.type == "bool" else (read, typed)
        raise UnmappedError(output.place, "it is written to, and the result does not say how much")

    def _result(self) -> tuple[str, str]:
        result, values, name = self.function.result, self.values, bare(self.function.name)
        role = name.removesuffix("_create")
        if self.member.form == "constructor":
            return f"own(this, instance, $result, wasm.{self._destructor()}, {self._weight()})", ""
        if role in rules.ROLES:
            body = "this.id" if result.type == "crm_status" else "$result"
            return f"$state.find({pascal(role)}, {body})", pascal(role)
        if result.type == "crm_status" or result.spelling() == "void ":
            return "", "void"
        if result.type in self.api.opaque or (result.is_pointer and result.type not in ("char", "void")):
            raise UnmappedError(result.place, "nothing says who owns it")
        typed = values.single_type(result, False)
        if result.type in self.api.handles:
            may_lack = self.world and self.world.is_const and "null" in self.function.text
            return f"$state.find({typed}, $result)", typed + " | null" * bool(may_lack)
        if self.api.resolved(result.type) not in self.api.structs:
            return f"{values.single(result)}.fromResult($result, $state)", typed
        read = f"{values.single(result)}.read($out, $state)"
        return f"new {typed}($state.world, {read})" if result.type in rules.VALUE_CLASSES else read, typed

    def _destructor(self) -> str:
        made = self.function.result.type
        return next(bare(each.name) for each in self.api.functions if is_destructor(each) and made in each.name)

    def _weight(self) -> str:
        measure = f"{self.function.result.type}_size"
        return f"wasm.{bare(measure)}($result)" if measure in self.api.named else "0"

    def _conclude(self, outputs: list[Variable]) -> None:
        result = self.function.result
        if len(outputs) > 1:
            raise UnmappedError(self.function.name, "it has several results")
        read, self.member.result = self._answer(outputs[0]) if outputs else self._result()
        in_memory = self.api.resolved(result.type) in self.api.structs and result.type not in self.api.handles
        if in_memory and not result.is_pointer:
            self.lines += [f"const $out = instance.reserve({self.api.size(result.type)});", f"{self._call('$out')};"]
        else:
            self.lines.append(f"{'const $result = ' * ('$result' in read)}{self._call()};")
        self.lines.append("instance.check($state);")
        for this in self.function.parameters:
            if this.type in rules.VALUE_CLASSES and not this.is_const:
                self.values.type_of(this.type, False)
                self.lines.append(f"Object.assign(this, ${camel(this.type)}.read($this));")
        if read:
            self.lines.append(f"{'return ' * (self.member.form != 'constructor')}{read};")

    def _is_recipe(self) -> bool:
        """Whether the result points to an argument, and so must be made afresh wherever it is used."""
        points = any(each.is_pointer and not self.api.is_vector(each.type) for each in self.function.parameters)
        return self.function.result.type == "crmd_geometry" and not self.world and points

    def build(self) -> Member:
        member = self.member
        outputs = [
            each for each in self.left if (each.is_pointer or each.length) and not each.is_const and each.type != "void"
        ]
        capacity = [each for each in self.left if each.name == "capacity"]
        inputs = [each for each in self.left if each not in outputs + capacity]
        counts = self.values.counts([each for each in self.left if not each.length])
        for parameter in inputs:
            if parameter not in counts:
                self._give(parameter)
        if self._is_recipe():
            member.result = f"{self.values.type_of('crmd_geometry', False)} & {{ terrain: Recipe }}"
            make = " ".join([*self.lines, f"{self._call('$out')};"])
            self.lines = [f"return Recipe.geometry(instance, $geometry, ($out, $state) => {{ {make} }});"]
        elif capacity:
            self._fill(outputs)
        else:
            self._conclude(outputs)
        reads = self.world.is_const if self.world else member.name == "size"
        if reads and not member.parameters and not capacity and not outputs and member.name not in rules.VERBS:
            name = re.sub(r"^is(\w)", lambda found: found[1].lower(), member.name)
            member.form, member.name = "get", {camel(a): camel(b) for a, b in rules.PROPERTIES.items()}.get(name, name)
        member.body = self.lines
        return member


def members(values: Values) -> list[Member]:
    """All but those that are written by hand or left out. A setter that has a getter is that property's."""
    found = [
        Builder(values, function).build()
        for function in values.api.functions
        if function.name not in (*rules.BY_HAND, *rules.LEFT_OUT) and not is_destructor(function)
    ]
    getters = {(each.owner, "set" + each.name[0].upper() + each.name[1:]): each for each in found if each.form == "get"}
    for member in found:
        getter = getters.get((member.owner, member.name))
        if getter and len(member.parameters) == 1 and member.result == "void":
            member.form, member.name = "set", getter.name
    seen = set()
    for member in found:
        if (key := (member.title(), member.form == "set")) in seen:
            raise UnmappedError(member.function.name, f"{member.title()} is taken")
        seen.add(key)
    return found
