"""Writes an entry point's TypeScript declarations, with the headers' comments in JavaScript's names."""

import json
import re
import textwrap
from collections.abc import Iterator

import rules
from members import Member, is_destructor
from module import classes, numbers, presets
from rules import bare, camel, pascal
from values import SCALARS, Values, union

OPENING = """\
// js/generate/ writes this from the public headers.
//
// Quantities are in kilograms, seconds, radians and the world's length unit, written "m". An option that is left out is
// zero, which is always a sensible value. What is read is a copy.

/** Terrain, a compound or shared geometry, which is read when a shape is made from it. */
declare class Recipe {
    private constructor();
    private make;
}
export type { Recipe };

/** Bodies with their poses. The world fills the same object afresh in each call, and may give it a longer array. */
export interface Poses {
    readonly bodies: readonly Body[];
    /** That of each body. */
    readonly userData: readonly any[];
    /** The pose of `bodies[i]` starts at `i * stride`: LAYOUT. What follows the last is unused. */
    readonly poses: Float32Array<ArrayBuffer>;
    readonly stride: number;
}
"""

WORLD = """\
    /**
     * The bodies that the latest step could have moved, with their poses. It makes no garbage.
     * @param blend from 0, for the poses before that step, to 1, for those after it
     */
    movedPoses(blend?: number): Poses;
    /** The same for every body. */
    poses(blend?: number): Poses;"""

SCENE = """\
/** A world made from a scene file, with what the file says happens in it. */
export class Scene {
    /** Throws with the line and the cause of the first thing wrong. Bytes may be UTF-8, UTF-16 or UTF-32. */
    constructor(source: string | Uint8Array | ArrayBuffer);
    /** Freeing it frees the scene. */
    readonly world: World;
    /** By name, in the order of the file. */
    readonly bodies: ReadonlyMap<string, Body>;
    /** How many steps have been taken. Restoring one of the world's snapshots puts that back too. */
    readonly steps: number;
    /** Plays the file's inputs and explosions, and steps the world by 1/60 s, as `carom run` does. */
    step(): void;
    /** Gives its first character these controls in place of the inputs that it has left. */
    steer(controls: ControlsOptions): void;
    /** @internal What Carom's own pages draw. Its form changes from release to release. */
    viewModel(): any;
    /** @internal */
    viewFrame(withContacts: boolean): Float32Array<ArrayBuffer>;
}"""


class Writer:
    def __init__(self, values: Values, members: list[Member]) -> None:
        self.values, self.api, self.members = values, values.api, members
        self.names = {each.function.name: f"`{each.title()}`" for each in members}
        self.names |= {name: f"`{bare(name)}`" for name in numbers(self.api)}
        self.names |= {name: f"`materials.{key}`" for key, name in presets(self.api).items()}
        for source in (*self.api.enums, *rules.FLAGS.values()):
            self.names |= {name: json.dumps(key) for key, name in values.choices(source).items()}

    def comment(self, text: str, indent: int = 0, function: str = "") -> Iterator[str]:
        for pattern, replacement in rules.REWORDED:
            text = re.sub(pattern, replacement, text)

        def rename(found: re.Match[str]) -> str:
            word = found[0]
            if word.startswith(("crm", "CRM")):
                plain = bare(word) if word.isupper() else pascal(re.sub("_def$", "_options", word))
                return self.names.get(word, f"`{plain}`")
            return camel(word)

        lines = textwrap.wrap(re.sub(r"\b(CRMD?_\w*|[a-z]+(_[a-z]+)+)\b", rename, text), 110)
        lines += [f"@see {function.replace('crmd_', f'crm{self.api.dimensions}_')}"] if function else []
        block = [f"/** {lines[0]} */"] if len(lines) == 1 else ["/**", *(f" * {line}" for line in lines), " */"]
        yield from (" " * indent + line for line in block if lines)

    def _choices(self, title: str, source: str, text: str) -> Iterator[str]:
        choices = self.values.choices(source)
        notes = [f"{name}: {note}." for name in choices.values() if (note := self.api.constants[name][0])]
        yield from self.comment(" ".join([text, *notes]))
        yield f"export type {title} = {union(iter(choices))};"

    def _fields(self, struct: str, is_given: bool, prefix: str = "") -> Iterator[str]:
        first = rules.EDITABLE_FROM.get(struct)
        for field in self.values.fields(struct, is_given):
            first = None if field.name == first else first
            yield from self.comment(field.text, 4)
            typed = self.values.field_type(field, is_given)
            optional = f"?: ({typed}) | null | undefined" if "=>" in typed else f"?: {typed} | undefined"
            yield f"    {'readonly ' if first else prefix}{camel(field.name)}{optional if is_given else f': {typed}'};"

    def _struct(self, name: str) -> Iterator[str]:
        api, values, text = self.api, self.values, self.api.named[name].text
        is_vector = api.is_vector(name)
        if (name in values.read or is_vector) and name not in (*rules.VALUE_CLASSES, *rules.READ_AS):
            yield from [*self.comment(text), f"export interface {pascal(name)} {{", *self._fields(name, False), "}"]
        if is_vector:
            parts = ", ".join(f"{field.name}: number" for field in api.structs[name])
            yield from self.comment(f"{text} It is given as an object or an array.")
            yield f"export type {pascal(name)}Like = Readonly<{pascal(name)}> | readonly [{parts}];"
        elif name in values.given:
            title = "RagdollFields" if name == "crmd_ragdoll" else f"{pascal(name.removesuffix('_def'))}Options"
            yield from [*self.comment(text), f"export interface {title} {{", *self._fields(name, True), "}"]

    def _member(self, member: Member) -> Iterator[str]:
        yield from self.comment(member.function.text, 4 * bool(member.owner), member.function.name)
        optional = [member.form != "set" and each[3] for each in member.parameters]
        listed = ", ".join(
            f"{name}{'?' * all(optional[i:])}: {typed}" for i, (name, _, typed, _) in enumerate(member.parameters)
        )
        is_copy = member.form == "get" and any(member.result == pascal(name) for name in self.values.read)
        result = f"Readonly<{member.result}>" if is_copy else member.result
        opening = {"get": "    get ", "set": "    set "}.get(
            member.form, "    " if member.owner else "export function "
        )
        yield f"{opening}{member.name}({listed}){f': {result}' * (member.form in ('get', 'method'))};"

    def _extras(self, name: str) -> Iterator[str]:
        """The members that are not one function's."""
        api = self.api
        if name == "crmd_world":
            yield WORLD
            for kind in map(pascal, api.handles):
                yield "    /** What has this id in this world, if anything does. */"
                yield f"    find{kind}(id: bigint): {kind} | null;"
        elif name in api.opaque:
            destructor = next(each.name for each in api.functions if is_destructor(each) and name in each.name)
            yield from self.comment("Frees it now. Otherwise the garbage collector does.", 4, destructor)
            yield f"    free(): void;\n    private {camel(name)};"
        elif name == "crmd_ragdoll":
            yield "    /** The same ragdoll in a clone of its world. */"
            yield "    constructor(world: World, fields: RagdollFields);\n    readonly world: World;"
            yield from self._fields(name, False, "readonly ")
        elif name in rules.VALUE_CLASSES:
            yield from [f"    constructor(options?: {pascal(name)}Options);", *self._fields(name, False)]
        else:
            yield "    private constructor();\n    readonly world: World;"
            yield "    /** For storing and sending. It is the same in a clone or a saved world. */"
            yield "    readonly id: bigint;"
        if name in rules.ROLES:
            yield "    /** The body that it is. */\n    readonly body: Body;"
        for role in rules.ROLES if name == "crmd_body" else []:
            yield f"    /** The {role} that it is, if it is one. */\n    readonly {role}: {pascal(role)} | null;"

    def _class(self, title: str, name: str) -> Iterator[str]:
        text = self.api.named[name].text if name in self.api.named else f"A body that is a {name}."
        yield from self.comment(text if name else "What a call throws when the engine refuses it. Nothing has changed.")
        yield f"export class {title}{' extends Error' * (not name)} {{"
        yield from self._extras(name) if name else []
        for function, (owner, signature, text) in rules.BY_HAND.items():
            if owner == title:
                yield from [*self.comment(text, 4, function), f"    {signature};"]
        for member in self.members:
            if member.owner == title:
                yield from self._member(member)
        yield "}"

    def declarations(self, has_scenes: bool) -> Iterator[str]:
        api, values = self.api, self.values
        yield OPENING.replace(
            "LAYOUT", "x, y, angle" if api.dimensions == 2 else "x, y, z, and a quaternion's x, y, z, w"
        )
        yield "/** The release. */\nexport const VERSION: string;"
        for name, value in numbers(api).items():
            note, enum = api.constants[name]
            yield from [*self.comment(note or enum.text), f"export const {bare(name)}: {value};"]
        yield f"export type MaterialName = {union(iter(presets(api)))};"
        yield "/** Ready-made materials. */"
        yield "export const materials: Readonly<Record<MaterialName, Readonly<Material>>>;"
        for name, enum in api.enums.items():
            yield from self._choices(pascal(name), name, enum.text)
        for name, source in rules.FLAGS.items():
            if source not in api.enums:
                enum = api.constants[next(iter(values.choices(source).values()))][1]
                yield from self._choices(values.flag_type(name), source, enum.text)
        for name, target in api.aliases.items():
            yield from self.comment(api.named[name].text)
            yield f"export type {pascal(name)} = {values.type_of(target, False)};"
            if target not in SCALARS:
                yield f"export type {pascal(name)}Like = {values.type_of(target, True)};"
        for name in api.structs:
            yield from self._struct(name)
        for title, name in {**classes(api), "CaromError": ""}.items():
            yield from self._class(title, name)
        for member in self.members:
            if not member.owner:
                yield from self._member(member)
        if has_scenes:
            yield SCENE
