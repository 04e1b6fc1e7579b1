// Law 8: a restored snapshot, a clone and a loaded world go on with the same bits as the original, through the same
// edits. There is no tolerance.
#include "copies.h"

#include <stdio.h>
#include <stdlib.h>

// Seconds for which a copy is played on: twice the time to sleep, so that a difference in that timer shows.
static const double COMPARED_TIME = 1;

static const char helpers[] =
    "static uint64_t digest;\n"
    "\n"
    "static void mix(const void *bytes, size_t size) {\n"
    "    while (size--) digest = digest * 1099511628211u + ((const unsigned char *)bytes)[size];\n"
    "}\n"
    "\n"
    "// Adds the world's hash, its events and which bodies are awake to the digest.\n"
    "#define AFTER_STEP add_to_digest\n"
    "static void add_to_digest(const crmd_world *world) {\n"
    "    const uint64_t hash = crmd_world_hash(world);\n"
    "    mix(&hash, sizeof hash);\n"
    "    int count;\n"
    "    for (const crmd_event *e = crmd_world_events(world, &count); count--; e++) {\n"
    "        const uint64_t ids[] = {e->type, e->shape_a.id, e->shape_b.id, e->body_a.id, e->body_b.id, e->joint.id,\n"
    "                                e->rig.id, (uint64_t)e->stick, (uint64_t)e->part};\n"
    "        const float values[] = {e->time, e->speed, e->impulse, e->energy, e->force};\n"
    "        mix(ids, sizeof ids), mix(values, sizeof values);\n"
    "        mix(&e->point, sizeof e->point), mix(&e->normal, sizeof e->normal);\n"
    "    }\n"
    "    crmd_placement all[256];\n"
    "    for (int i = crmd_world_bodies(world, all, 256) - 1; i >= 0; i--)\n"
    "        if (crmd_body_is_awake(world, all[i].body)) digest += all[i].body.id;\n"
    "}\n";

static uint64_t hash_floats(uint64_t hash, const void *values, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)values + offset, sizeof bits);
        hash = hash_pair(hash, bits);
    }
    return hash;
}

static uint64_t hash_event(uint64_t hash, const crmd_event *e) {
    const uint64_t ids[] = {e->type,     e->shape_a.id, e->shape_b.id,      e->body_a.id,     e->body_b.id,
                            e->joint.id, e->rig.id,     (uint64_t)e->stick, (uint64_t)e->part};
    const float values[] = {e->time, e->speed, e->impulse, e->energy, e->force};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) hash = hash_pair(hash, ids[i]);
    hash = hash_floats(hash, values, sizeof values);
    return hash_floats(hash_floats(hash, &e->point, sizeof e->point), &e->normal, sizeof e->normal);
}

digest take_digest(const scene *s) {
    digest d = {.world = crmd_world_hash(s->world)};
    int count;
    const crmd_event *events = crmd_world_events(s->world, &count);
    for (int i = 0; i < count; i++) d.events = hash_event(d.events, &events[i]);
    for (int i = 0; i < s->body_count; i++) {
        const crmd_body body = s->bodies[i].handle;
        if (crmd_body_exists(s->world, body) && crmd_body_is_awake(s->world, body))
            d.sleep = hash_pair(d.sleep, body.id);
    }
    return d;
}

static void write_ending(failure *f, check c) {
    if (c == CHECK_SNAPSHOT) {
        end_with(f, "crmd_snapshot *snapshot = crmd_snapshot_create(world);");
        end_with(f, "crmd_world_snapshot(world, snapshot);");
    } else if (c == CHECK_CLONE) {
        end_with(f, "crmd_world *copy = crmd_world_clone(world, &def);");
    } else {
        end_with(f, "const size_t size = crmd_world_save(world, NULL, 0);");
        end_with(f, "void *bytes = malloc(size);");
        end_with(f, "crmd_world_save(world, bytes, size);");
        end_with(f, "crmd_world *copy = crmd_world_load(bytes, size, &def);");
    }
    end_with(f, "digest = crmd_world_hash(world);");
    end_with(f, "second_part(world);");
    end_with(f, "const uint64_t original = digest;");
    const char *copy = c == CHECK_SNAPSHOT ? "world" : "copy";
    if (c == CHECK_SNAPSHOT) end_with(f, "crmd_world_restore(world, snapshot);");
    end_with(f, "digest = crmd_world_hash(%s);", copy);
    end_with(f, "second_part(%s);", copy);
    end_with(f, "puts(digest == original ? \"the copy went on alike\" : \"the copy went on differently\");");
    end_with(f, "return digest != original;");
}

static crmd_world *save_and_load(const crmd_world *world, const crmd_world_def *def) {
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = malloc(size);
    crmd_world_save(world, bytes, size);
    crmd_world *loaded = crmd_world_load(bytes, size, def);
    free(bytes);
    return loaded;
}

void take_copy(copies *c, const scene *s, outcome *out) {
    const char *name = s->scenario->entries[s->next_entry - 1].feature->name;
    check kind = CHECK_SNAPSHOT;
    while (strcmp(check_table[kind].name, name) != 0) kind++;

    // The failure is made ready now, in case taking the copy or playing it crashes.
    failure *f = &out->failures[kind];
    *f = (failure){.step = s->step, .split_step = -1, .split_entry = s->next_entry - 1, .helpers = helpers};
    write_ending(f, kind);
    out->tried[kind] = true;
    out->running = kind;

    world_copy *copy = &c->kinds[kind - CHECK_SNAPSHOT];
    const crmd_world_def def = {.log = refusal_log(out)};
    copy->taken = true;
    copy->scene = *s;
    copy->scene.transcript = NULL;
    if (kind == CHECK_SNAPSHOT) {
        copy->snapshot = crmd_snapshot_create(s->world);
        crmd_world_snapshot(s->world, copy->snapshot);
    } else {
        copy->scene.world = kind == CHECK_CLONE ? crmd_world_clone(s->world, &def) : save_and_load(s->world, &def);
    }
    if (crmd_world_hash(copy->scene.world) != crmd_world_hash(s->world)) {
        f->found = true;
        snprintf(f->message, sizeof f->message, "the copy's hash differs at once");
    }
    out->running = CHECK_VALID_CALLS;
}

static const char *difference(digest a, digest b) {
    if (a.world != b.world) return "hash differs";
    if (a.events != b.events) return "events differ";
    return a.sleep != b.sleep ? "sleep differs" : NULL;
}

static void play_on(scene *s, const digest *original, int original_steps, failure *f) {
    const int first_step = s->step, end = (int)fmin(original_steps, first_step + COMPARED_TIME * s->scenario->rate);
    while (s->step < end && !f->found) {
        f->step = s->step;
        while (scene_apply_next(s)) continue;
        scene_step(s, step_seconds(s->scenario));
        const char *what = difference(take_digest(s), original[f->step]);
        f->found = what != NULL;
        if (what) snprintf(f->message, sizeof f->message, "the copy's %s after %d steps", what, s->step - first_step);
    }
}

void check_copies(copies *c, const scene *s, outcome *out) {
    for (int i = 0; i < COPY_KINDS; i++) {
        world_copy *copy = &c->kinds[i];
        if (!copy->taken) continue;
        out->running = (check)(CHECK_SNAPSHOT + i);
        if (copy->snapshot) crmd_world_restore(s->world, copy->snapshot);
        play_on(&copy->scene, c->original, s->step, &out->failures[out->running]);
        if (!copy->snapshot) crmd_world_destroy(copy->scene.world);
        crmd_snapshot_destroy(copy->snapshot);
    }
    out->running = CHECK_VALID_CALLS;
}
