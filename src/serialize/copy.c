// Implements copy.h.
//
// tests/saved_fields.cmake checks that each member of what holds arrays is named here. Not copied are what belongs to a
// world itself (team, memory, report, reporting) and what a step fills before it reads: boxes_changed, any_swept,
// any_thronged, signal, alarm, sorting, found, solver, impacts, flight, waiting, noticed, pushed, stepping, frontier
// and growths. Each table of columns is grown by its own function.
#include "serialize/copy.h"

#include "base/bits.h"
#include "base/copier.h"
#include "base/memory.h"
#include "base/slots.h"
#include "base/system.h"
#include "base/table.h"
#include "dynamics/joints/joint_graph.h"
#include "features/characters/records.h"
#include "features/particles/records.h"
#include "features/rigs/records.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"
#include "geometry/tree.h"
#include "serialize/geometry.h"
#include "world/effects.h"
#include "world/joint_records.h"
#include "world/terrain.h"

#include <string.h>

static void crmd_copy_slots(crm_copier *copier, crm_slots *to, const crm_slots *from) {
    CRM_COPY_ARRAY(copier, to->all, from->all);
    if (!copier->writing) return;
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
    CRMD_COPY_COLUMN(record);
    CRMD_COPY_COLUMN(sweep);
    CRMD_COPY_COLUMN(transform);
    CRMD_COPY_COLUMN(start_transform);
    CRMD_COPY_COLUMN(velocity);
    CRMD_COPY_COLUMN(start_velocity);
    CRMD_COPY_COLUMN(delta);
    CRMD_COPY_COLUMN(inverse_mass);
    CRMD_COPY_COLUMN(inertia);
    CRMD_COPY_COLUMN(load);
    CRMD_COPY_COLUMN(local_center);
    if (from->field_force) CRMD_COPY_COLUMN(field_force);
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
    CRMD_COPY_COLUMN(record);
    CRMD_COPY_COLUMN(leaf);
    CRMD_COPY_COLUMN(proxy);
    CRMD_COPY_COLUMN(tree);
    CRMD_COPY_COLUMN(moved);
    crm_copy_items(to->move_buffer, 0, from->move_buffer, to->move_count = from->move_count, sizeof(int));
}

static void crmd_copy_pairs(crmd_pair_table *to, const crmd_pair_table *from) {
    const int old = to->count + (to->count > 0), rows = from->count + (from->count > 0);
    CRMD_COPY_COLUMN(flags);
    CRMD_COPY_COLUMN(point_count);
    CRMD_COPY_COLUMN(bodies);
    CRMD_COPY_COLUMN(pair);
    CRMD_COPY_COLUMN(contact_index);
    crmd_copy_bits(&to->awake, &from->awake);
    to->count = from->count;
    to->first_free = from->first_free;
    to->used = from->used;
    to->sensors = from->sensors;
    to->after_failed_step = from->after_failed_step;
}

static void crmd_copy_contacts(crmd_contact_table *to, const crmd_contact_table *from) {
    const int count = crmd_contact_count(from), old = 0, rows = count + (count > 0);
    CRMD_COPY_COLUMN(record);
    CRMD_COPY_COLUMN(pair);
    crm_atomic_store(&to->count, count);
}

static void crmd_copy_joints(crmd_joint_table *to, const crmd_joint_table *from) {
    const int old = to->slots.all.count, rows = from->slots.all.count;
    CRMD_COPY_COLUMN(edge);
    CRMD_COPY_COLUMN(frames);
    CRMD_COPY_COLUMN(forces);
    CRMD_COPY_COLUMN(setting);
    to->breakable = from->breakable;
}

static void crmd_copy_tree(crm_copier *copier, crmd_tree *to, const crmd_tree *from) {
    if (!copier->writing) return;
    to->root = from->root;
    to->first_free = from->first_free;
    to->leaves = from->leaves;
    to->moves_since_build = from->moves_since_build;
}

// A hull never changes, and is small enough to be compared.
static void crmd_copy_hulls(crm_copier *copier, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->polytope_slots.all.count;
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->polytopes, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->polytope_slots.all.count); i++) {
        const crmd_polytope *source = i < count ? from->polytopes.at[i] : NULL;
        crmd_polytope **target = &to->polytopes.at[i];
        const size_t size = source ? source->size : 0, old_size = *target ? (*target)->size : 0;
        if (size != old_size) crm_copier_replace(copier, target, old_size, size);
        if (copier->writing && source && *target && (size != old_size || memcmp(*target, source, size) != 0))
            memcpy(*target, source, size);
    }
    crmd_copy_slots(copier, &to->polytope_slots, &from->polytope_slots);
}

static void crmd_copy_terrain(crm_copier *copier, crmd_terrain *to, const crmd_terrain *from) {
    CRM_COPY_OWNED(copier, to->kinds, from->kinds);
    if (to->build_hash != from->build_hash || to->edit_hash != from->edit_hash) {
        CRM_COPY_OWNED(copier, to->cells, from->cells);
        CRM_COPY_OWNED(copier, to->mesh.vertices, from->mesh.vertices);
        CRM_COPY_OWNED(copier, to->mesh.corners, from->mesh.corners);
        CRM_COPY_OWNED(copier, to->mesh.first_fan, from->mesh.first_fan);
        CRM_COPY_OWNED(copier, to->mesh.fans, from->mesh.fans);
        CRM_COPY_OWNED(copier, to->mesh.facets, from->mesh.facets);
        CRM_COPY_OWNED(copier, to->mesh.tree.nodes, from->mesh.tree.nodes);
        crmd_copy_tree(copier, &to->mesh.tree, &from->mesh.tree);
        crmd_copy_field(copier, &to->field, &from->field);
    }
    if (!copier->writing) return;
    to->type = from->type;
    to->bounds = from->bounds;
    to->one_sided = from->one_sided;
    to->has_sensor = from->has_sensor;
    to->edit_hash = from->edit_hash;
    to->build_hash = from->build_hash;
    to->lattice = from->lattice;
}

static void crmd_copy_terrains(crm_copier *copier, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->terrain_slots.all.count;
    crmd_terrain none;
    CRM_CLEAR(none);
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->terrains, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->terrain_slots.all.count); i++)
        crmd_copy_terrain(copier, &to->terrains.at[i], i < count ? &from->terrains.at[i] : &none);
    crmd_copy_slots(copier, &to->terrain_slots, &from->terrain_slots);
}

// Where a column is in the copy of its table.
static void *crmd_moved_column(const void *column, const crm_table *from, const crm_table *to) {
    return column ? to->block + ((const uint8_t *)column - from->block) : NULL;
}

static void crmd_copy_rig(crm_copier *copier, crmd_rig_record *to, const crmd_rig_record *from) {
    crmd_rig_record rig = *from;
    crm_table *const tables[] = {&rig.point_table, &rig.stick_table, &rig.bend_table, &rig.batch_table,
                                 &rig.group_table};
    const crm_table old[5] = {to->point_table, to->stick_table, to->bend_table, to->batch_table, to->group_table};
    for (int i = 0; i < CRM_COUNT(tables); i++) {
        uint8_t *block = old[i].block;
        if (old[i].size != tables[i]->size) crm_copier_replace(copier, &block, old[i].size, tables[i]->size);
        if (copier->writing && block) memcpy(block, tables[i]->block, tables[i]->size);
        tables[i]->block = block;
    }
    rig.ties = to->ties;
    CRM_COPY_OWNED(copier, rig.ties, from->ties);
    if (!copier->writing) return;
    rig.points = (crmd_point *)crmd_moved_column(from->points, &from->point_table, &rig.point_table);
    rig.deltas = (crmd_point_delta *)crmd_moved_column(from->deltas, &from->point_table, &rig.point_table);
    rig.first_end = (int *)crmd_moved_column(from->first_end, &from->point_table, &rig.point_table);
    rig.sticks = (crmd_stick *)crmd_moved_column(from->sticks, &from->stick_table, &rig.stick_table);
    rig.links = (crmd_stick_links *)crmd_moved_column(from->links, &from->stick_table, &rig.stick_table);
    rig.bends = (crmd_bend *)crmd_moved_column(from->bends, &from->bend_table, &rig.bend_table);
    rig.batches = (crmd_stick_batch *)crmd_moved_column(from->batches, &from->batch_table, &rig.batch_table);
    rig.groups = (crmd_point_group *)crmd_moved_column(from->groups, &from->group_table, &rig.group_table);
    *to = rig;
}

// `old` and `bodies` count the slots of each world's bodies.
static void crmd_copy_rigs(crm_copier *copier, crmd_rigs *to, const crmd_rigs *from, int old, int bodies) {
    const int count = from->slots.all.count, guests = crm_min_int(from->proxies.capacity, bodies);
    crmd_rig_record none;
    CRM_CLEAR(none);
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->records, count) &&
                                 CRM_RESERVE(copier->memory, to->proxies, guests));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->slots.all.count); i++)
        crmd_copy_rig(copier, &to->records.at[i], i < count ? &from->records.at[i] : &none);
    crmd_copy_slots(copier, &to->slots, &from->slots);
    if (!copier->writing) return;
    crm_copy_items(to->proxies.at, crm_min_int(to->proxies.capacity, old), from->proxies.at, guests,
                   sizeof(crmd_body_proxy));
    to->visit = from->visit;
}

// Only the particles that live are copied.
static void crmd_copy_particle_sets(crm_copier *copier, crmd_particle_sets *to, const crmd_particle_sets *from) {
    const int count = from->slots.all.count;
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->all, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->slots.all.count); i++) {
        crmd_particle_set *target = &to->all.at[i], set;
        CRM_CLEAR(set);
        if (i < count && from->all.at[i].columns) set = from->all.at[i];
        const size_t size = crmd_particle_set_size(set.stride),
                     old_size = target->columns ? crmd_particle_set_size(target->stride) : 0;
        if (size != old_size) crm_copier_replace(copier, &target->columns, old_size, size);
        if (!copier->writing) continue;
        const int old = size != old_size ? set.stride : target->count;
        target->stride = set.stride;
        for (int column = 0; size && column < CRMD_PARTICLE_COLUMNS; column++)
            crm_copy_items(crmd_column(target, column), old, crmd_column(&set, column), set.count, sizeof(float));
        set.columns = target->columns;
        *target = set;
    }
    crmd_copy_slots(copier, &to->slots, &from->slots);
}

// Gives `to` an optional part, if `from` has it. Returns what to copy: a blank one if only `to` has it, or else null.
static const void *crmd_copy_optional(crm_copier *copier, void *pointer, const void *from, void *blank, size_t size) {
    void *part;
    memcpy(&part, pointer, sizeof part);
    if (from && !part) {
        part = crm_allocate_zeroed(copier->memory, size);
        memcpy(pointer, &part, sizeof part);
        crm_copier_needs(copier, part != NULL);
    }
    return !part ? NULL : from ? from : memset(blank, 0, size);
}

static void crmd_copy_features(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    union {
        crmd_rigs rigs;
        crmd_particle_sets swarms;
        crmd_characters characters;
    } blank;
    const void *source = crmd_copy_optional(copier, &to->rigs, from->rigs, &blank, sizeof blank.rigs);
    if (source)
        crmd_copy_rigs(copier, to->rigs, (const crmd_rigs *)source, to->bodies.slots.all.count,
                       from->bodies.slots.all.count);
    source = crmd_copy_optional(copier, &to->particle_sets, from->particle_sets, &blank, sizeof blank.swarms);
    if (source) crmd_copy_particle_sets(copier, to->particle_sets, (const crmd_particle_sets *)source);
    source = crmd_copy_optional(copier, &to->characters, from->characters, &blank, sizeof blank.characters);
    if (source) CRM_COPY_ARRAY(copier, to->characters->records, ((const crmd_characters *)source)->records);
    if (to->forces && from->forces) {
        crmd_copy_slots(copier, &to->forces->region_slots, &from->forces->region_slots);
        CRM_COPY_ARRAY(copier, to->forces->regions, from->forces->regions);
    }
    if (to->labels.print == from->labels.print) return;
    CRM_COPY_ARRAY(copier, to->labels.records, from->labels.records);
    CRM_COPY_ARRAY(copier, to->labels.text, from->labels.text);
    if (copier->writing) to->labels.print = from->labels.print;
}

// All that is not a column. The slots come last, since what goes before needs their old counts.
static void crmd_copy_arrays(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    crmd_copy_features(copier, to, from);
    crmd_copy_hulls(copier, &to->shapes, &from->shapes);
    crmd_copy_terrains(copier, &to->shapes, &from->shapes);
    for (int i = 0; i < CRMD_TREES; i++) {
        CRM_COPY_ARRAY(copier, to->shapes.trees[i].nodes, from->shapes.trees[i].nodes);
        crmd_copy_tree(copier, &to->shapes.trees[i], &from->shapes.trees[i]);
    }
    CRM_COPY_ARRAY(copier, to->pairings, from->pairings);
    CRM_COPY_ARRAY(copier, to->events, from->events);
    CRM_COPY_ARRAY(copier, to->pending_events, from->pending_events);
    crmd_copy_slots(copier, &to->bodies.slots, &from->bodies.slots);
    crmd_copy_slots(copier, &to->shapes.slots, &from->shapes.slots);
    crmd_copy_slots(copier, &to->joints.slots, &from->joints.slots);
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
           (!crmd_contact_count(&from->contacts) || crmd_reserve_contacts(to, crmd_contact_count(&from->contacts))) &&
           (!from->pairs.count || crmd_reserve_pairs(to, from->pairs.count - to->pairs.used));
}

// A world with forces takes other paths through the step than one without, even if none acts.
static void crmd_close_forces(crmd_world *world) {
    crmd_release_forces(&world->memory, world->forces);
    world->forces = NULL;
    world->bodies.field_force = NULL;
}

bool crmd_copy_world(crmd_world *to, const crmd_world *from) {
    const bool had_forces = to->forces != NULL;
    crm_copier copier = {&to->memory, NULL, NULL, false, !crmd_reserve_columns(to, from)};
    if (!copier.failed) crmd_copy_arrays(&copier, to, from);
    if (copier.failed ? !had_forces : !from->forces) crmd_close_forces(to);
    if (copier.failed) {
        crm_copier_abandon(&copier);
        return false;
    }
    if (to->forces && from->forces)
        crmd_copy_effects(to->forces, from->forces, to->bodies.slots.all.count, from->bodies.slots.all.count);
    crmd_copy_bodies(&to->bodies, &from->bodies);
    crmd_copy_shapes(&to->shapes, &from->shapes);
    crmd_copy_pairs(&to->pairs, &from->pairs);
    crmd_copy_contacts(&to->contacts, &from->contacts);
    crmd_copy_joints(&to->joints, &from->joints);
    copier.writing = true;
    crmd_copy_arrays(&copier, to, from);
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
