"""Gives each C type its codec in js/runtime/codecs.js, and its TypeScript types."""

import json
import re
from collections.abc import Iterator

import rules
from declarations import Api, Variable
from rules import UnmappedError, camel, pascal

# The codec and the TypeScript type of each scalar, and the typed array that holds many.
SCALARS = {
    "bool": ("bool", "boolean", ""),
    "float": ("float32", "number", "Float32Array"),
    "double": ("float64", "number", "Float64Array"),
    "int": ("int32", "number", "Int32Array"),
    "int32_t": ("int32", "number", "Int32Array"),
    "uint8_t": ("uint8", "number", "Uint8Array"),
    "uint16_t": ("uint16", "number", "Uint16Array"),
    "uint32_t": ("uint32", "number", "Uint32Array"),
    "size_t": ("uint32", "number", "Uint32Array"),
    "int64_t": ("int64", "number", ""),
    "uint64_t": ("uint64", "bigint", ""),
}


def union(names: Iterator[str]) -> str:
    return " | ".join(json.dumps(name) for name in names)


class Values:
    """Remembers which structs were asked for, to be given and to be read, so that only those are written out."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.given: set[str] = set()
        self.read: set[str] = set()

    def choices(self, source: str) -> dict[str, str]:
        """The constants of an enum, or those that have a prefix, by their names in JavaScript."""
        if source in self.api.enums:
            names = [member.names[0] for member in self.api.enums[source].members]
            return {camel(name.replace(rules.ENUM_AFFIXES.get(source, ""), "")): name for name in names}
        return {camel(name.removeprefix(source)): name for name in self.api.constants if name.startswith(source)}

    def flags(self, variable: Variable) -> str:
        """The name of the flags that it holds, if it does. A result goes by the name of its function."""
        name = variable.place.removesuffix(".result")
        found = [each for each in rules.FLAGS if re.search(rf"[._]{each}$", name) and variable.type == "uint32_t"]
        if not found and re.search(r"CRMD?_\w+_ bits", variable.text):
            raise UnmappedError(variable.place, "it holds flags that are not in FLAGS")
        return found[0] if found else ""

    def flag_type(self, name: str) -> str:
        source = rules.FLAGS[name]
        return pascal(source) if source in self.api.enums else f"{pascal(source.rstrip('_'))}Flag"

    def is_array(self, variable: Variable) -> bool:
        """Whether a pointer is to many. Vectors and poses are passed singly by value, and a plural says so too."""
        by_value = variable.type in (*SCALARS, *self.api.handles, "crmd_pose") or self.api.is_vector(variable.type)
        plural = variable.name.endswith("s") and not variable.type.endswith(variable.name)
        return variable.is_pointer and variable.parameters is None and (by_value or plural)

    def count(self, array: Variable, beside: list[Variable]) -> tuple[Variable, int] | None:
        """The variable that an array's length goes in, with the items to each of its units."""
        if array.place in rules.COUNTS:
            name, each = rules.COUNTS[array.place]
            return next(other for other in beside if other.name == name), each
        if array.place in rules.LENGTHS:
            return None
        # A fixed array of numbers is always full.
        shared = beside if array.type in self.api.structs else []
        candidates = shared if array.length else beside[beside.index(array) + 1 :][:1]
        counts = [other for other in candidates if other.type == "int" and re.fullmatch(r"(\w+_)?count", other.name)]
        if not array.length and not counts:
            raise UnmappedError(array.place, "nothing says how long the array is")
        return (counts[0], 1) if len(counts) == 1 else None

    def counts(self, variables: list[Variable]) -> list[Variable]:
        arrays = [each for each in variables if (each.is_const and self.is_array(each)) or each.length]
        return [found[0] for each in arrays if (found := self.count(each, variables))]

    def codec(self, name: str, place: str) -> str:
        name = self.api.resolved(name)
        if name in SCALARS:
            return f"codecs.{SCALARS[name][0]}"
        if name in rules.LEFT_OUT or name not in (*self.api.structs, *self.api.enums, *self.api.opaque):
            raise UnmappedError(place, f"it has the type {name}")
        return f"${camel(name)}"

    def single(self, variable: Variable) -> str:
        """The codec of a variable that is no array."""
        if flags := self.flags(variable):
            return f"${camel(flags)}Flags"
        if not variable.is_pointer or variable.type in self.api.opaque:
            return self.codec(variable.type, variable.place)
        if variable.type == "char" and variable.is_const:
            return "codecs.string"
        if variable.type == "void" and self._is_user_data(variable):
            return "codecs.userData"
        if variable.type in self.api.structs and variable.is_const:
            return f"codecs.pointer({self.codec(variable.type, variable.place)})"
        raise UnmappedError(variable.place, f"it is a {variable.spelling()}")

    def _is_user_data(self, variable: Variable) -> bool:
        return variable.place.removesuffix(".result").endswith("user_data")

    def type_of(self, name: str, is_given: bool) -> str:
        """The TypeScript type of a value that the game gives, or reads."""
        api = self.api
        if name in SCALARS:
            return SCALARS[name][1]
        if name in api.aliases:
            return pascal(name) + "Like" * (is_given and api.aliases[name] not in SCALARS)
        if name in (*api.enums, *api.opaque, *api.handles):
            return pascal(name)
        self.codec(name, "a declaration")
        if name not in (seen := self.given if is_given else self.read):
            seen.add(name)
            for field in self.fields(name, is_given):
                self.field_type(field, is_given)
        if name in rules.READ_AS:
            return self.type_of(api.field(name, rules.READ_AS[name]).type, is_given)
        if not is_given or name in rules.VALUE_CLASSES:
            return pascal(name)
        if name == "crm_material":
            return "MaterialOptions | MaterialName"
        return pascal(name.removesuffix("_def")) + ("Like" if api.is_vector(name) else "Options")

    def array_type(self, name: str, is_given: bool, is_packed: bool = True) -> str:
        item = self.type_of(name, is_given)
        part = self.api.structs[name][0].type if self.api.is_vector(name) else name
        typed = SCALARS[part][2] if part in SCALARS else ""
        if not is_given:
            return f"{typed}<ArrayBuffer>" if typed and is_packed else f"Array<{item}>"
        items = f"ReadonlyArray<{item}>"
        return "ArrayLike<number>" if name in SCALARS else f"{items} | ArrayLike<number>" if typed else items

    def single_type(self, variable: Variable, is_given: bool) -> str:
        if flags := self.flags(variable):
            return f"{'readonly ' * is_given}{self.flag_type(flags)}[]"
        if variable.type in ("char", "void"):
            return "string" if variable.type == "char" else "any"
        self.codec(variable.type, variable.place)
        return self.type_of(variable.type, is_given)

    def callback_parameters(self, field: Variable) -> list[Variable]:
        return [each for each in field.parameters or [] if each.name != "user" and each.type != "crmd_world"]

    def field_type(self, field: Variable, is_given: bool) -> str:
        if field.parameters is not None:
            parameters = self.callback_parameters(field)
            listed = ", ".join(f"{camel(each.name)}: {self.type_of(each.type, False)}" for each in parameters)
            edits = any(each.is_pointer for each in parameters)
            return f"({listed}) => {'void' if field.type == 'void' else 'boolean | void' if edits else 'boolean'}"
        if field.place == "crmd_geometry.terrain":
            return "Recipe"
        if field.length and field.type != "char":
            nullable = field.type in self.api.handles and field.name != "bodies"
            items = f"Array<{pascal(field.type)} | null>" if nullable else self.array_type(field.type, is_given, False)
            return items
        is_array = self.is_array(field)
        found = self.array_type(field.type, is_given) if is_array else self.single_type(field, is_given)
        always = re.search("valid during", field.text) or field.type in ("char", "void")
        return f"{found} | null" if field.type in self.api.handles or (field.is_pointer and not always) else found

    def fields(self, struct: str, is_given: bool) -> list[Variable]:
        """Those that JavaScript sees."""
        fields = self.api.structs[struct]
        hidden = [field.name for field in self.counts(fields)] + ["user"] + ([] if is_given else ["terrain"])
        return [
            field
            for field in fields
            if field.name not in hidden and field.type not in rules.LEFT_OUT and field.place not in rules.LEFT_OUT
        ]

    def callbacks(self) -> list[Variable]:
        return [field for fields in self.api.structs.values() for field in fields if field.parameters is not None]

    def _field_codec(self, field: Variable) -> str:
        api = self.api
        struct = field.place.split(".")[0]
        if field.parameters is not None:
            return f"codecs.callback({self.callbacks().index(field)})"
        if field.place == "crmd_geometry.terrain":
            return f"codecs.recipe({-api.offset(field)})"
        if field.length and field.type == "char":
            return "codecs.characters"
        if not field.length and not self.is_array(field):
            return self.single(field)
        item = self.codec(field.type, field.place)
        count = self.count(field, api.structs[struct])
        if field.length:
            counted = f", {api.offset(count[0]) - api.offset(field)}" if count else ""
            return f"codecs.fixedArray({item}, {api.value(field.length)}{counted})"
        if count:
            return f"codecs.countedArray({item}, {api.offset(count[0]) - api.offset(field)}, {count[1]})"

        def read(found: re.Match[str]) -> str:
            other = api.field(struct, found[1])
            self.type_of(other.type, False)
            return f"{self.single(other)}.read(at + {api.offset(other) - api.offset(field)})"

        length, words = rules.LENGTHS[field.place]
        length = re.sub(r"\$(\w+)", read, length)
        return f"codecs.sizedArray({item}, (at) => {length}, {json.dumps(words)})"

    def _struct(self, name: str) -> Iterator[str]:
        api, variable = self.api, self.codec(name, name)
        fields = self.fields(name, True)
        codecs = {field.name: self._field_codec(field) for field in fields}
        for key, codec in codecs.items():
            if "(" in codec:
                codecs[key] = f"{variable}_{camel(key)}"
                yield f"const {codecs[key]} = {codec};"
        reads = {each.name: f"{codecs[each.name]}.read(at + {api.offset(each)}, world)" for each in fields}
        made = f"({{ {', '.join(f'{camel(each.name)}: {reads[each.name]}' for each in self.fields(name, False))} }})"
        made = reads[rules.READ_AS[name]] if name in rules.READ_AS else made
        parts = [f"size: {api.size(name)}"]
        if name in self.read:
            parts.append(f"read: (at, world) => {made}")
        if api.is_vector(name):
            yield f"const {variable} = codecs.vector({codecs['x']}, {{ {', '.join(parts)} }});"
            return
        if name in rules.EDITABLE_FROM:
            first = api.offset(api.field(name, rules.EDITABLE_FROM[name]))
            parts.append(f"editableFrom: {first}")
        if any(field.parameters is not None for field in fields):
            parts += [f"userAt: {api.offset(api.field(name, 'user'))}", f"lasts: {json.dumps(name in rules.LASTING)}"]
        if name in self.given or name in rules.EDITABLE_FROM:
            # A recipe fills in the whole geometry, after its type and points. Some lengths need the other fields.
            def turn(field: Variable) -> int:
                return 2 if field.place in rules.LENGTHS else int(not field.is_pointer and field.name != "type")

            rows = [
                [json.dumps(camel(field.name)), str(api.offset(field)), codecs[field.name]]
                + [value for place, value in rules.DEFAULT_FIELDS.items() if place == field.place]
                for field in (sorted(fields, key=turn) if any(map(self.is_array, fields)) else fields)
            ]
            parts.append(f"fields: [{', '.join('[' + ', '.join(row) + ']' for row in rows)}]")
        made = f"codecs.struct({{ {', '.join(parts)} }})"
        yield f"const {variable} = {f'codecs.named({made}, () => materials)' if name == 'crm_material' else made};"

    def definitions(self) -> Iterator[str]:
        """The JavaScript that makes the codecs, once all the types have been asked for."""
        api = self.api
        for name in api.enums:
            values = {key: api.value(constant) for key, constant in self.choices(name).items()}
            if api.size(name) != api.size("int"):
                raise UnmappedError(name, "it is not the size of an int")
            yield f"const {self.codec(name, name)} = codecs.choice({json.dumps(values)});"
        for name, source in rules.FLAGS.items():
            values = {key: api.value(constant) for key, constant in self.choices(source).items()}
            bits = {key: 1 << value for key, value in values.items()} if source in api.enums else values
            yield f"const ${camel(name)}Flags = codecs.flags({json.dumps(bits)});"
        for name in [*api.handles, *rules.ROLES]:
            yield f"const ${camel(name)} = codecs.handle({pascal(name)}, {json.dumps(pascal(name))});"
        for name in api.opaque:
            if name != "crmd_world":
                yield f"const ${camel(name)} = codecs.resource({pascal(name)}, {json.dumps(pascal(name))});"
        for name in api.structs:
            if name in self.given | self.read:
                yield from self._struct(name)
            elif name not in (*api.handles, *rules.LEFT_OUT):
                raise UnmappedError(name, "no function uses it")
        for field in self.callbacks():
            parameters = self.callback_parameters(field)
            if field.type not in ("void", "bool") or any(
                each.is_pointer and each.type not in rules.EDITABLE_FROM for each in parameters
            ):
                raise UnmappedError(field.place, "a callback takes values, and gives a bool or nothing")
            codecs = ", ".join(self.codec(each.type, each.place) for each in parameters)
            yield f"instance.callbacks.push({{ key: {json.dumps(camel(field.name))}, parameters: [{codecs}] }});"
