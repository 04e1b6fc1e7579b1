"""Writes an entry point's JavaScript."""

import json
import re
from collections.abc import Iterator

import rules
from declarations import Api
from headers import INCLUDE
from members import Member
from rules import UnmappedError, bare, camel, pascal
from values import Values

OPENING = """\
// js/generate/ writes this from the public headers.
import code from "./{name}.wasm.js";
import {{ Codecs, Recipe, isAbsent }} from "./runtime/codecs.js";
import {{ CaromError, explain }} from "./runtime/errors.js";
import {{ Handle, InWorld, stateOf }} from "./runtime/handles.js";
import {{ Instance }} from "./runtime/instance.js";
import {{ Resource, addressOf, own }} from "./runtime/resources.js";
import {{ BaseWorld, loadWorld }} from "./runtime/world.js";

const instance = await Instance.start(code);
const {{ wasm }} = instance;
const codecs = new Codecs(instance);

export {{ CaromError }};
"""


def numbers(api: Api) -> dict[str, int]:
    """The constants that are neither of an enum type nor flags."""
    return {
        name: api.value(name)
        for name, (_, enum) in api.constants.items()
        if not enum.name and not name.startswith(tuple(rules.FLAGS.values())) and name not in rules.LEFT_OUT
    }


def presets(api: Api) -> dict[str, str]:
    """The constant of each material, by its name in JavaScript. The other constants and macros are accounted for."""
    found = {}
    for each in api.declarations:
        if each.kind == "constant" and each.code.startswith("const crm_material "):
            found[camel(each.name.removesuffix("_material"))] = each.name
        elif each.kind in ("constant", "macro") and each.name not in (*rules.LEFT_OUT, "CAROM_VERSION"):
            raise UnmappedError(each.name, f"it is a {each.kind}")
    return found


def classes(api: Api) -> dict[str, str]:
    """The C name of each class."""
    return {pascal(name): name for name in (*api.opaque, *api.handles, *rules.ROLES, *rules.VALUE_CLASSES)}


def _code(member: Member) -> str:
    world = next((each for each in member.function.parameters if each.type == "crmd_world"), None)
    enter = "enter" if not world or world.is_const else "enterToChange"
    title = json.dumps(member.title())
    listed = ", ".join(name + f" = {default}" * bool(default) for name, default, _, _ in member.parameters)
    opening = {"get": "get ", "set": "set "}.get(member.form, "" if member.owner else "export function ")
    lines = [
        f"{opening}{member.name}({listed}) {{",
        *(["    super();"] if member.form == "constructor" else []),
        f"    const $state = {'stateOf(this)' if world else 'null'}, $mark = instance.{enter}($state, {title});",
        "    try {",
        *(f"        {line}" for line in member.body),
        f"    }} catch (error) {{ throw explain(error, {title}); }} finally {{ instance.leave($mark); }}",
        "}",
    ]
    return "\n".join("    " * bool(member.owner) + line for line in lines)


def _class_opening(api: Api, name: str) -> Iterator[str]:
    title = pascal(name)
    if name == "crmd_world":
        yield "export class World extends BaseWorld {"
        yield "    constructor(def) { super(binding, def); }"
        yield "    static load(bytes) { return loadWorld(binding, bytes); }"
        for kind in map(pascal, api.handles):
            yield f'    find{kind}(id) {{ return stateOf(this).existing({kind}, id, "World.find{kind}"); }}'
    elif name in api.opaque:
        yield f"export class {title} extends Resource {{"
    elif name in rules.VALUE_CLASSES and name.startswith("crmd_"):
        yield f"export class {title} extends InWorld {{"
        yield "    constructor(world, fields) { super(stateOf(world)); Object.assign(this, fields); }"
    elif name in rules.VALUE_CLASSES:
        yield f"export class {title} {{"
        copy = f'instance.copy(${camel(name)}, options, "new {title}")'
        yield f"    constructor(options = {{}}) {{ Object.assign(this, {copy}); }}"
    else:
        yield f"export class {title} extends Handle {{"
    if name in rules.ROLES:
        yield "    get body() { return stateOf(this).find(Body, this.id); }"
    for role in rules.ROLES if name == "crmd_body" else []:
        yield f'    get {role}() {{ return stateOf(this).existing({pascal(role)}, this.id, "Body.{role}"); }}'


def module(values: Values, members: list[Member], name: str) -> Iterator[str]:
    api = values.api
    yield OPENING.format(name=name)
    version = re.findall(r'#define CAROM_VERSION (".*")', (INCLUDE / "carom/common.h").read_text())[0]
    yield f"export const VERSION = {version};"
    yield from (f"export const {bare(constant)} = {value};" for constant, value in numbers(api).items())
    for title, source in classes(api).items():
        yield from _class_opening(api, source)
        yield from (_code(member) for member in members if member.owner == title)
        yield "}"
    yield from (_code(member) for member in members if not member.owner)
    yield from values.definitions()
    yield "instance.status = $status;"
    yield "export const materials = Object.freeze({"
    yield from (f"    {key}: Object.freeze($material.read(wasm.{each}()))," for key, each in presets(api).items())
    yield "});"
    if set(_leaves(api, "crmd_pose")) != {"float"}:
        raise UnmappedError("crmd_pose", "`World.poses` takes it for floats")
    placement = {camel(field.name): api.offset(field) for field in api.structs["crmd_placement"]}
    placement |= {"size": api.size("crmd_placement"), "stride": api.size("crmd_pose") // api.size("float")}
    parts = f"instance, codecs, World, Body, Snapshot, worldDef: $worldDef, placement: {json.dumps(placement)}"
    yield f"const binding = {{ {parts} }};"
    if name.endswith("scenes"):
        yield 'import { BaseScene } from "./runtime/scene.js";'
        yield "export class Scene extends BaseScene {"
        yield "    constructor(source) { super(binding, $controls, source); }"
        yield "}"


def _leaves(api: Api, name: str) -> list[str]:
    fields = api.structs.get(api.resolved(name))
    return [leaf for field in fields for leaf in _leaves(api, field.type)] if fields else [api.resolved(name)]
