"""What the headers' declarations do not say, and the binding needs. A declaration that follows their conventions needs
no entry here."""

import re


class UnmappedError(Exception):
    """A declaration that the binding has no form for."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"cannot map {place} to JavaScript: {cause}. See js/generate/rules.py")


def bare(name: str) -> str:
    return re.sub(r"^(crmd?|CRMD?|CAROM)_", "", name)


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), bare(name).lower())


def pascal(name: str) -> str:
    return camel(name)[0].upper() + camel(name)[1:]


# Declarations and fields that have no form in JavaScript, with the reason.
LEFT_OUT = {
    "crmd_block_allocator": "the module has its own heap",
    "crm_allocator": "the module has its own heap",
    "crm_jobs": "it has one thread",
    "crmd_world_def.threads": "it has one thread",
    "crm_log": "messages are thrown",
    "crmd_world_error": "messages are thrown",
    "crm_preset": "`materials` is that table",
    "crm_presets": "`materials` is that table",
    "CRM_PRESETS": "`materials` is that table",
    "CRM_MATERIAL": "a material's friction has that default",
}

# Functions that js/runtime/ calls itself: the class, the member's type, and its comment.
BY_HAND = {
    "crmd_world_create": ("World", "constructor(def?: WorldOptions)", "Makes a world. Free it when it is done with."),
    "crmd_world_destroy": (
        "World",
        "free(): void",
        "Frees the world with all that is in it, and its snapshots. Freeing it again does nothing.",
    ),
    "crmd_world_clone": ("World", "clone(): World", "An independent copy, in which the same ids work."),
    "crmd_world_save": ("World", "save(): Uint8Array<ArrayBuffer>", "The saved world, which C and `carom run` open."),
    "crmd_world_load": (
        "World",
        "static load(bytes: Uint8Array | ArrayBuffer): World",
        "Opens a saved world. Its ids are as they were, and it has no user data.",
    ),
    "crmd_world_snapshot": (
        "World",
        "snapshot(into?: Snapshot): Snapshot",
        "The world as it is now, with its user data. Taking it into an earlier snapshot reuses that one's memory.",
    ),
    "crmd_snapshot_create": ("Snapshot", "private constructor()", "`World.snapshot` makes one."),
    "crmd_world_restore": (
        "World",
        "restore(snapshot: Snapshot): void",
        "Puts back a snapshot of this world or of a clone. Bodies, shapes and joints mean what they meant then.",
    ),
    "crmd_world_error_status": ("CaromError", "readonly status: Status", "Why the call failed."),
}

# Kinds of body that have functions of their own, and so a class.
ROLES = ["character", "vehicle"]
# Structs that the game keeps and calls functions on.
VALUE_CLASSES = ["crmd_ragdoll", "crm_clock"]

# Functions that read with no argument, and are methods all the same.
VERBS = ["read", "hash"]
# The property that a function reads, where its setter has another name.
PROPERTIES = {"never_sleeps": "never_sleep", "stops_at_hit": "stop_at_hit"}
DEFAULT_ARGUMENTS = {"crmd_hull.radius": "0", "crmd_world_find_label.from": "0"}
# A field that is left out is zero, except for these.
DEFAULT_FIELDS = {"crm_material.friction": "() => materials.default.friction"}
# Pointers that may be null wherever they are passed.
ALWAYS_OPTIONAL = ["crmd_query_filter"]

# What is dropped from the names of an enum's constants.
ENUM_AFFIXES = {"crm_joint_type": "_JOINT", "crm_footing": "FLOOR_"}
# Each uint32_t of this name holds the constants that have a prefix, or a bit for each constant of an enum.
FLAGS = {
    "locks": "CRM_LOCK_",
    "hooks": "CRM_HOOK_",
    "show": "CRM_DRAW_",
    "known": "CRM_KNOWN_",
    "ignore_events": "crm_event_type",
}

# A struct that is read as one of its fields.
READ_AS = {"crmd_placement": "body"}
# The first field that a callback may change.
EDITABLE_FROM = {"crmd_collision": "friction"}
# Callbacks that the world keeps after the call that gives them.
LASTING = ["crmd_contact_hooks"]

# An array's count is the `count` or `..._count` that follows it. These have another, with so many items to each.
COUNTS = {"crmd_mesh_def.indices": ("triangle_count", 3), "crmd_ragdoll_drive.poses": ("count", 1)}
COUNTS["crmd_ragdoll_take_over.earlier"] = ("count", 1)

# Arrays whose length follows from other fields or arguments: JavaScript in which $name is one of those, and the same in
# words.
LENGTHS = {
    "crmd_chain_def.part_materials": ("$point_count - ($loop ? 0 : 1)", "one for each segment"),
    "crmd_mask_def.pixels": (
        "($stride || ($packed ? Math.ceil($width / 8) : $width)) * $height",
        "the bytes of a row times the height",
    ),
    "crmd_mesh_def.part_materials": ("$triangle_count", "one for each triangle"),
    "crmd_height_field_def.heights": ("$columns * $rows", "columns times rows"),
    "crmd_height_field_def.cell_materials": ("($columns - 1) * ($rows - 1)", "one for each cell"),
    "crmd_tile_map_def.cells": ("$size.x * $size.y * ($size.z ?? 1)", "one for each cell of the size"),
    "crmd_joint_path.ups": ("$count", "one for each point"),
    "crmd_rig_def.shares": ("$point_count", "one for each point"),
    "crmd_shape_set_heights.heights": ("$samples.columns * $samples.rows", "columns times rows"),
    "crmd_shape_set_cell_materials.materials": ("$cells.columns * $cells.rows", "columns times rows"),
    "crmd_ragdoll_drive.strengths": ("$count", "one for each pose"),
    "crmd_ragdoll_take_over.poses": ("$count", "as many as are earlier"),
}

# What a comment says only for C, with what it becomes.
REWORDED = [
    (r" ?(Returns (a null handle|null|zero|one with no bones)|Null on)[^.]*(failure|runs out)\.", ""),
    (r" ?(`(state|hit|def)`|Both hooks) may be null\.| ?Null is allowed\.| ?Sets \*count\.", ""),
    (r" It points to `(\w+)`, which must last until (the shapes? \w+ made)", r" `\1` is read when \2"),
    (r" If the array is too short it keeps the \w+\.|, valid until the next step|; valid during the call", ""),
    (r", whose strings are valid until [^.]*| The world is not changed, but its allocator is used\.", ""),
    (r"Sets \*fits, which may be null: if there is no room, that is", "If there is no room, the result is"),
    (r"Writes at most `capacity` items[^.]*\.", "Its particles as they are now."),
    (r"^Whether (a ray hits|a runs into)", r"Null, or where \1"),
    (r"user_data pointers as they are", "the user data too"),
    (r" It never changes, so threads can share it\.|, on the thread that called the step, and[^.]*", ""),
    (r"game's pointer", "game's own value"),
    (r", with (its pose|their poses)\.", "."),
    (r"CRM_\w+_ bits|bit \(1 << type\) for each crm_event_type", "flags"),
    (r"the handle names", "this is"),
    (r"The handle of (a|an) ", r"A "),
    (r"[Aa] null handle", "null"),
    (r"All zeros", "With nothing given, it"),
    (r"INFINITY", "Infinity"),
]
