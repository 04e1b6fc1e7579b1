// Makes one world equal to another, all or nothing: for snapshots, restores and clones. See core/mirror.h.
//
// tests/saved_fields.cmake checks that each member of what holds arrays is named here. Not copied are what belongs to a
// world itself (team, memory, report, reporting) and what a step fills before it reads: boxes_changed, any_swept,
// any_thronged, signal, alarm, sorting, found, solver, impacts, flight, waiting, noticed, pushed, stepping, frontier
// and growths. Each table of columns is grown by its own function.
#pragma once

#include "save/features.h"

static void crmd_mirror_slots(crm_mirror *mirror, crm_slots *to, const crm_slots *from) {
    CRM_MIRROR_ARRAY(mirror, to->all, from->all);
    if (!mirror->writing) return;
    to->first_free = from->first_free;
    to->used = from->used;
}

// Has `reserve` make room as if the slots were as many as `rows`.
static bool crmd_reserve_rows(crmd_world *world, crm_slots *slots, int rows, bool (*reserve)(crmd_world *world)) {
    const int count = slots->all.count;
    slots->all.count = rows;
    const bool reserved = !rows || reserve(world);
    slots->all.count = count;
    return reserved;
}

// A set may have more words than its members need.
static void crmd_copy_bits(crm_bits *to, const crm_bits *from) {
    crm_copy_items(to->at, to->count, from->at, crm_min_int(to->count, from->count), sizeof *to->at);
}

// Needs `to`, `from`, and the `old` and new counts of `rows`.
#define CRMD_COPY_COLUMN(column) crm_copy_items(to->column, old, from->column, rows, sizeof *to->column)

static void crmd_copy_bodies(crmd_body_table *to, const crmd_body_table *from) {
    const int old = to->slots.all.count, rows = from->slots.all.count;
    CRMD_COPY_COLUMN(rigid);
    CRMD_COPY_COLUMN(stride);
    CRMD_COPY_COLUMN(place);
    CRMD_COPY_COLUMN(start);
    CRMD_COPY_COLUMN(velocity);
    CRMD_COPY_COLUMN(start_velocity);
    CRMD_COPY_COLUMN(shift);
    CRMD_COPY_COLUMN(response);
    CRMD_COPY_COLUMN(rotor);
    CRMD_COPY_COLUMN(load);
    CRMD_COPY_COLUMN(center);
    if (from->pull) CRMD_COPY_COLUMN(pull);
    crm_copy_items(to->stepped, 0, from->stepped, to->stepped_count = from->stepped_count, sizeof(int));
    crmd_copy_bits(&to->awake, &from->awake);
}

static void crmd_copy_effects(crmd_force_table *to, const crmd_force_table *from, int old, int rows) {
    CRMD_COPY_COLUMN(effects);
    CRMD_COPY_COLUMN(roll);
    CRMD_COPY_COLUMN(rolling); // which is known by its step's number, and that is about to come again
    to->stale = from->stale;
}

static void crmd_copy_shapes(crmd_shape_table *to, const crmd_shape_table *from) {
    const int old = to->slots.all.count, rows = from->slots.all.count;
    CRMD_COPY_COLUMN(solid);
    CRMD_COPY_COLUMN(leaf);
    CRMD_COPY_COLUMN(seat);
    CRMD_COPY_COLUMN(tree);
    CRMD_COPY_COLUMN(queued);
    crm_copy_items(to->queue, 0, from->queue, to->queue_count = from->queue_count, sizeof(int));
}

static void crmd_copy_pairs(crmd_pair_table *to, const crmd_pair_table *from) {
    const int old = to->count + (to->count > 0), rows = from->count + (from->count > 0);
    CRMD_COPY_COLUMN(flags);
    CRMD_COPY_COLUMN(ends);
    CRMD_COPY_COLUMN(pair);
    CRMD_COPY_COLUMN(patch_at);
    crmd_copy_bits(&to->awake, &from->awake);
    to->count = from->count;
    to->first_free = from->first_free;
    to->used = from->used;
    to->sensors = from->sensors;
    to->in_doubt = from->in_doubt;
}

static void crmd_copy_patches(crmd_patch_table *to, const crmd_patch_table *from) {
    const int count = crmd_patch_count(from), old = 0, rows = count + (count > 0);
    CRMD_COPY_COLUMN(patch);
    CRMD_COPY_COLUMN(owner);
    crm_atomic_store(&to->count, count);
}

static void crmd_copy_joints(crmd_joint_table *to, const crmd_joint_table *from) {
    const int old = to->slots.all.count, rows = from->slots.all.count;
    CRMD_COPY_COLUMN(coupling);
    CRMD_COPY_COLUMN(fitting);
    CRMD_COPY_COLUMN(forces);
    CRMD_COPY_COLUMN(setting);
    to->breakable = from->breakable;
}

static void crmd_mirror_tree(crm_mirror *mirror, crmd_tree *to, const crmd_tree *from) {
    if (!mirror->writing) return;
    to->root = from->root;
    to->first_free = from->first_free;
    to->leaves = from->leaves;
    to->wear = from->wear;
}

// A hull never changes, and is small enough to be compared.
static void crmd_mirror_hulls(crm_mirror *mirror, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->polytope_slots.all.count;
    crm_mirror_needs(mirror, CRM_RESERVE(mirror->memory, to->polytopes, count));
    for (int i = 1; !mirror->failed && i < crm_max_int(count, to->polytope_slots.all.count); i++) {
        const crmd_polytope *source = i < count ? from->polytopes.at[i] : NULL;
        crmd_polytope **target = &to->polytopes.at[i];
        const size_t size = source ? source->size : 0, old_size = *target ? (*target)->size : 0;
        if (size != old_size) crm_mirror_replace(mirror, target, old_size, size);
        if (mirror->writing && source && *target && (size != old_size || memcmp(*target, source, size) != 0))
            memcpy(*target, source, size);
    }
    crmd_mirror_slots(mirror, &to->polytope_slots, &from->polytope_slots);
}

static void crmd_mirror_terrain(crm_mirror *mirror, crmd_terrain *to, const crmd_terrain *from) {
    CRM_MIRROR_OWNED(mirror, to->kinds, from->kinds);
    if (to->origin != from->origin || to->digest != from->digest) {
        CRM_MIRROR_OWNED(mirror, to->cells, from->cells);
        CRM_MIRROR_OWNED(mirror, to->shell.vertices, from->shell.vertices);
        CRM_MIRROR_OWNED(mirror, to->shell.corners, from->shell.corners);
        CRM_MIRROR_OWNED(mirror, to->shell.first_fan, from->shell.first_fan);
        CRM_MIRROR_OWNED(mirror, to->shell.fans, from->shell.fans);
        CRM_MIRROR_OWNED(mirror, to->shell.pavings, from->shell.pavings);
        CRM_MIRROR_OWNED(mirror, to->shell.tree.nodes, from->shell.tree.nodes);
        crmd_mirror_tree(mirror, &to->shell.tree, &from->shell.tree);
        crmd_mirror_field(mirror, &to->field, &from->field);
    }
    if (!mirror->writing) return;
    to->type = from->type;
    to->bounds = from->bounds;
    to->one_sided = from->one_sided;
    to->senses = from->senses;
    to->digest = from->digest;
    to->origin = from->origin;
    to->lattice = from->lattice;
}

static void crmd_mirror_terrains(crm_mirror *mirror, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->terrain_slots.all.count;
    crmd_terrain none;
    CRM_CLEAR(none);
    crm_mirror_needs(mirror, CRM_RESERVE(mirror->memory, to->terrains, count));
    for (int i = 1; !mirror->failed && i < crm_max_int(count, to->terrain_slots.all.count); i++)
        crmd_mirror_terrain(mirror, &to->terrains.at[i], i < count ? &from->terrains.at[i] : &none);
    crmd_mirror_slots(mirror, &to->terrain_slots, &from->terrain_slots);
}

// Where a column is in the copy of its table.
static void *crmd_moved_column(const void *column, const crm_table *from, const crm_table *to) {
    return column ? to->block + ((const uint8_t *)column - from->block) : NULL;
}

static void crmd_mirror_rig(crm_mirror *mirror, crmd_rig_record *to, const crmd_rig_record *from) {
    crmd_rig_record rig = *from;
    crm_table *const tables[] = {&rig.point_table, &rig.stick_table, &rig.bend_table, &rig.batch_table,
                                 &rig.bunch_table};
    const crm_table old[5] = {to->point_table, to->stick_table, to->bend_table, to->batch_table, to->bunch_table};
    for (int i = 0; i < CRM_COUNT(tables); i++) {
        uint8_t *block = old[i].block;
        if (old[i].size != tables[i]->size) crm_mirror_replace(mirror, &block, old[i].size, tables[i]->size);
        if (mirror->writing && block) memcpy(block, tables[i]->block, tables[i]->size);
        tables[i]->block = block;
    }
    rig.ties = to->ties;
    CRM_MIRROR_OWNED(mirror, rig.ties, from->ties);
    if (!mirror->writing) return;
    rig.points = (crmd_point *)crmd_moved_column(from->points, &from->point_table, &rig.point_table);
    rig.beads = (crmd_bead *)crmd_moved_column(from->beads, &from->point_table, &rig.point_table);
    rig.first_end = (int *)crmd_moved_column(from->first_end, &from->point_table, &rig.point_table);
    rig.sticks = (crmd_stick *)crmd_moved_column(from->sticks, &from->stick_table, &rig.stick_table);
    rig.links = (crmd_stick_links *)crmd_moved_column(from->links, &from->stick_table, &rig.stick_table);
    rig.bends = (crmd_bend *)crmd_moved_column(from->bends, &from->bend_table, &rig.bend_table);
    rig.batches = (crmd_stick_batch *)crmd_moved_column(from->batches, &from->batch_table, &rig.batch_table);
    rig.bunches = (crmd_bunch *)crmd_moved_column(from->bunches, &from->bunch_table, &rig.bunch_table);
    *to = rig;
}

// `old` and `bodies` count the slots of each world's bodies.
static void crmd_mirror_rigs(crm_mirror *mirror, crmd_rigs *to, const crmd_rigs *from, int old, int bodies) {
    const int count = from->slots.all.count, guests = crm_min_int(from->guests.capacity, bodies);
    crmd_rig_record none;
    CRM_CLEAR(none);
    crm_mirror_needs(mirror, CRM_RESERVE(mirror->memory, to->records, count) &&
                                 CRM_RESERVE(mirror->memory, to->guests, guests));
    for (int i = 1; !mirror->failed && i < crm_max_int(count, to->slots.all.count); i++)
        crmd_mirror_rig(mirror, &to->records.at[i], i < count ? &from->records.at[i] : &none);
    crmd_mirror_slots(mirror, &to->slots, &from->slots);
    if (!mirror->writing) return;
    crm_copy_items(to->guests.at, crm_min_int(to->guests.capacity, old), from->guests.at, guests, sizeof(crmd_guest));
    to->visit = from->visit;
}

// Only the particles that live are copied.
static void crmd_mirror_swarms(crm_mirror *mirror, crmd_swarms *to, const crmd_swarms *from) {
    const int count = from->slots.all.count;
    crm_mirror_needs(mirror, CRM_RESERVE(mirror->memory, to->all, count));
    for (int i = 1; !mirror->failed && i < crm_max_int(count, to->slots.all.count); i++) {
        crmd_swarm *target = &to->all.at[i], swarm;
        CRM_CLEAR(swarm);
        if (i < count && from->all.at[i].columns) swarm = from->all.at[i];
        const size_t size = crmd_swarm_size(swarm.stride),
                     old_size = target->columns ? crmd_swarm_size(target->stride) : 0;
        if (size != old_size) crm_mirror_replace(mirror, &target->columns, old_size, size);
        if (!mirror->writing) continue;
        const int old = size != old_size ? swarm.stride : target->count;
        target->stride = swarm.stride;
        for (int column = 0; size && column < CRMD_PARTICLE_COLUMNS; column++)
            crm_copy_items(crmd_column(target, column), old, crmd_column(&swarm, column), swarm.count, sizeof(float));
        swarm.columns = target->columns;
        *target = swarm;
    }
    crmd_mirror_slots(mirror, &to->slots, &from->slots);
}

// Gives `to` an optional part, if `from` has it. Returns what to copy: a blank one if only `to` has it, or else null.
static const void *crmd_mirror_part(crm_mirror *mirror, void *pointer, const void *from, void *blank, size_t size) {
    void *part;
    memcpy(&part, pointer, sizeof part);
    if (from && !part) {
        part = crmd_allocate_zeroed(mirror->memory, size);
        memcpy(pointer, &part, sizeof part);
        crm_mirror_needs(mirror, part != NULL);
    }
    return !part ? NULL : from ? from : memset(blank, 0, size);
}

static void crmd_mirror_features(crm_mirror *mirror, crmd_world *to, const crmd_world *from) {
    union {
        crmd_rigs rigs;
        crmd_swarms swarms;
        crmd_characters characters;
    } blank;
    const void *source = crmd_mirror_part(mirror, &to->rigs, from->rigs, &blank, sizeof blank.rigs);
    if (source)
        crmd_mirror_rigs(mirror, to->rigs, (const crmd_rigs *)source, to->bodies.slots.all.count,
                         from->bodies.slots.all.count);
    source = crmd_mirror_part(mirror, &to->swarms, from->swarms, &blank, sizeof blank.swarms);
    if (source) crmd_mirror_swarms(mirror, to->swarms, (const crmd_swarms *)source);
    source = crmd_mirror_part(mirror, &to->characters, from->characters, &blank, sizeof blank.characters);
    if (source) CRM_MIRROR_ARRAY(mirror, to->characters->records, ((const crmd_characters *)source)->records);
    if (to->forces && from->forces) {
        crmd_mirror_slots(mirror, &to->forces->region_slots, &from->forces->region_slots);
        CRM_MIRROR_ARRAY(mirror, to->forces->regions, from->forces->regions);
    }
    if (to->labels.print == from->labels.print) return;
    CRM_MIRROR_ARRAY(mirror, to->labels.records, from->labels.records);
    CRM_MIRROR_ARRAY(mirror, to->labels.text, from->labels.text);
    if (mirror->writing) to->labels.print = from->labels.print;
}

// All that is not a column. The slots come last, since what goes before needs their old counts.
static void crmd_mirror_world(crm_mirror *mirror, crmd_world *to, const crmd_world *from) {
    crmd_mirror_features(mirror, to, from);
    crmd_mirror_hulls(mirror, &to->shapes, &from->shapes);
    crmd_mirror_terrains(mirror, &to->shapes, &from->shapes);
    for (int i = 0; i < CRMD_TREES; i++) {
        CRM_MIRROR_ARRAY(mirror, to->shapes.trees[i].nodes, from->shapes.trees[i].nodes);
        crmd_mirror_tree(mirror, &to->shapes.trees[i], &from->shapes.trees[i]);
    }
    CRM_MIRROR_ARRAY(mirror, to->pairings, from->pairings);
    CRM_MIRROR_ARRAY(mirror, to->events, from->events);
    CRM_MIRROR_ARRAY(mirror, to->news, from->news);
    crmd_mirror_slots(mirror, &to->bodies.slots, &from->bodies.slots);
    crmd_mirror_slots(mirror, &to->shapes.slots, &from->shapes.slots);
    crmd_mirror_slots(mirror, &to->joints.slots, &from->joints.slots);
}

// A world that will be stepped, unlike a snapshot, needs room for its trees to change their shape.
static bool crmd_reserve_columns(crmd_world *to, const crmd_world *from) {
    const int bodies = from->bodies.slots.all.count;
    for (int i = 0; to->solver && i < CRMD_TREES; i++) {
        const int leaves = from->shapes.trees[i].leaves;
        if (leaves && !crmd_tree_reserve(&to->memory, &to->shapes.trees[i], leaves - to->shapes.trees[i].leaves))
            return false;
    }
    return (!from->forces || crmd_open_forces(to)) &&
           crmd_reserve_rows(to, &to->bodies.slots, bodies, crmd_reserve_body) &&
           crmd_reserve_rows(to, &to->bodies.slots, bodies, crmd_reserve_effects) &&
           crmd_reserve_rows(to, &to->shapes.slots, from->shapes.slots.all.count, crmd_reserve_shape) &&
           crmd_reserve_rows(to, &to->joints.slots, from->joints.slots.all.count, crmd_reserve_joint) &&
           (!crmd_patch_count(&from->patches) || crmd_reserve_patches(to, crmd_patch_count(&from->patches))) &&
           (!from->pairs.count || crmd_reserve_pairs(to, from->pairs.count - to->pairs.used));
}

// A world with forces takes other paths through the step than one without, even if none acts.
static void crmd_close_forces(crmd_world *world) {
    crmd_release_forces(&world->memory, world->forces);
    world->forces = NULL;
    world->bodies.pull = NULL;
}

// False, with `to` as it was, when memory runs out.
static bool crmd_copy_world(crmd_world *to, const crmd_world *from) {
    const bool had_forces = to->forces != NULL;
    crm_mirror mirror = {&to->memory, NULL, NULL, false, !crmd_reserve_columns(to, from)};
    if (!mirror.failed) crmd_mirror_world(&mirror, to, from);
    if (mirror.failed ? !had_forces : !from->forces) crmd_close_forces(to);
    if (mirror.failed) {
        crm_mirror_abandon(&mirror);
        return false;
    }
    if (to->forces && from->forces)
        crmd_copy_effects(to->forces, from->forces, to->bodies.slots.all.count, from->bodies.slots.all.count);
    crmd_copy_bodies(&to->bodies, &from->bodies);
    crmd_copy_shapes(&to->shapes, &from->shapes);
    crmd_copy_pairs(&to->pairs, &from->pairs);
    crmd_copy_patches(&to->patches, &from->patches);
    crmd_copy_joints(&to->joints, &from->joints);
    mirror.writing = true;
    crmd_mirror_world(&mirror, to, from);
    to->tag = from->tag;
    to->gravity = from->gravity;
    to->unit = from->unit;
    to->substep_rate = from->substep_rate;
    to->impact_threshold = from->impact_threshold;
    to->ignore_events = from->ignore_events;
    to->never_sleep = from->never_sleep;
    to->loaded = from->loaded;
    to->stats = from->stats;
    to->steps = from->steps;
    to->seconds = from->seconds;
    to->islands_changed = true;
    return true;
}
