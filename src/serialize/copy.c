// Copies a world in the two passes of base/copier.h. Columns, settings and arrays are copied from their lists in
// world/world.h, and each feature copies its own state.
//
// tests/saved_fields.cmake checks that each member outside those lists is named in this file. These are not copied:
// - What belongs to an instance: pool, memory, report, reporting, hooks, features, and the storage of each table.
// - What a step fills before it reads: aabbs_changed, any_continuous, any_initial_overlap, any_teleported,
//   any_can_roll, any_large_body_bounces, any_thinned, any_in_crowd, later_seconds, parallel_work, new_pair_count,
//   body_summary, any_contact_event, diverged, solver, impacts, and the pairs' pending and serial;
//   any_impulse_limit and rules_lack_memory.
#include "serialize/copy.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/copier.h"
#include "base/memory.h"
#include "base/slots.h"
#include "geometry/convex_types.h"
#include "geometry/polytope.h"
#include "geometry/tree.h"
#include "serialize/geometry.h"
#include "world/feature.h"
#include "world/joint_records.h"
#include "world/shapes.h"
#include "world/shared_geometry.h"
#include "world/terrain.h"

#include <string.h>

static void crmd_copy_bodies(crmd_body_table *to, const crmd_body_table *from) {
    const int old_rows = to->slots.all.count, rows = from->slots.all.count;
    CRM_ASSERT(rows <= to->table.capacity);
    CRM_COPY_COLUMNS(CRMD_BODY_COLUMNS)
    crm_copy_bits(&to->awake, &from->awake);
}

static void crmd_copy_shapes(crmd_shape_table *to, const crmd_shape_table *from) {
    const int old_rows = to->slots.all.count, rows = from->slots.all.count;
    CRM_ASSERT(rows <= to->table.capacity);
    CRM_COPY_COLUMNS(CRMD_SHAPE_COLUMNS)
    to->tree_base = from->tree_base;
}

// For a table whose `count` leaves out row zero. An empty one may have no memory.
CRM_INLINE int crmd_rows_in_use(int count) { return count ? count + 1 : 0; }

static void crmd_copy_pairs(crmd_pair_table *to, const crmd_pair_table *from) {
    const int old_rows = crmd_rows_in_use(to->count), rows = crmd_rows_in_use(from->count);
    CRM_ASSERT(rows <= to->table.capacity);
    CRM_COPY_COLUMNS(CRMD_PAIR_COLUMNS)
    crm_copy_bits(&to->awake, &from->awake);
    to->count = from->count;
    to->first_free = from->first_free;
    to->used = from->used;
    to->sensors = from->sensors;
    to->sub_pairs = from->sub_pairs;
    to->after_failed_step = from->after_failed_step;
    to->shifted_body = from->shifted_body;
    to->center_shift = from->center_shift;
    to->stripped_body = to->indexed_pairs = 0; // edges_by_shape is not copied
}

// A contact is cleared when it is acquired, so the rows beyond those in use need not be zeroed.
static void crmd_copy_contacts(crmd_contact_table *to, const crmd_contact_table *from) {
    const int old_rows = 0, rows = crmd_rows_in_use(crmd_contact_count(from));
    CRM_ASSERT(rows <= to->table.capacity);
    CRM_COPY_COLUMNS(CRMD_CONTACT_COLUMNS)
    crm_atomic_store(&to->count, crmd_contact_count(from));
}

static void crmd_copy_joints(crmd_joint_table *to, const crmd_joint_table *from) {
    const int old_rows = to->slots.all.count, rows = from->slots.all.count;
    CRM_ASSERT(rows <= to->table.capacity);
    CRM_COPY_COLUMNS(CRMD_JOINT_COLUMNS)
    to->breakable = from->breakable;
}

// All of a tree but its nodes.
static void crmd_copy_tree(crm_copier *copier, crmd_tree *to, const crmd_tree *from) {
    if (!copier->writing) return;
    to->root = from->root;
    to->first_free = from->first_free;
    to->leaves = from->leaves;
    to->moves_since_build = from->moves_since_build;
}

// A hull never changes. One that is shared is only pointed to, and any other is small enough to be compared.
static void crmd_copy_hull(crm_copier *copier, crmd_shape_table *to, int slot, crmd_polytope *source,
                           crmd_shared_geometry *owner) {
    crmd_polytope **target = &to->polytopes.at[slot];
    crmd_shared_geometry **old_owner = &to->polytope_owners.at[slot];
    if (owner && *target == source) return;
    const size_t size = source ? source->size : 0, old_size = *target && !*old_owner ? (*target)->size : 0;
    if (copier->writing && (owner || *old_owner)) {
        crmd_clear_polytope(copier->memory, to, slot);
        *old_owner = crmd_hold_shared(owner);
        if (owner) *target = source;
    }
    if (owner) return;
    if (size != old_size) crm_copier_replace(copier, target, old_size, size);
    if (copier->writing && source && *target && (size != old_size || memcmp(*target, source, size) != 0))
        memcpy(*target, source, size);
}

static void crmd_copy_hulls(crm_copier *copier, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->polytope_slots.all.count;
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->polytopes, count) &&
                                 CRM_RESERVE(copier->memory, to->polytope_owners, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->polytope_slots.all.count); i++)
        crmd_copy_hull(copier, to, i, i < count ? from->polytopes.at[i] : NULL,
                       i < count ? from->polytope_owners.at[i] : NULL);
    crm_copy_slots(copier, &to->polytope_slots, &from->polytope_slots);
}

// The arrays, which may be large, are skipped when the hashes show that the destination already has them.
static void crmd_copy_terrain_parts(crm_copier *copier, crmd_terrain_parts *to, const crmd_terrain_parts *from) {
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
    to->bounds = from->bounds;
    to->edit_hash = from->edit_hash;
    to->build_hash = from->build_hash;
    to->lattice = from->lattice;
    to->mesh.editable = from->mesh.editable;
}

// Gives a terrain the parts of another: a copy of them if the other owns them, and else the same ones, or none.
static void crmd_assign_terrain_parts(crm_copier *copier, crmd_terrain *to, const crmd_terrain *from) {
    const bool owns = to->parts && !to->shared, will_own = from->parts && !from->shared;
    if (copier->writing && owns && !will_own) crmd_release_terrain_parts(copier->memory, to->parts);
    if (copier->writing && to->shared != from->shared) {
        crmd_drop_shared(to->shared);
        to->shared = crmd_hold_shared(from->shared);
    }
    if (!will_own) {
        if (copier->writing) to->parts = from->parts;
        return;
    }
    // The first pass has no new record yet, and so asks for the arrays of a blank one.
    crmd_terrain_parts blank, *parts = owns ? to->parts : NULL;
    CRM_CLEAR(blank);
    if (!owns) crm_copier_replace(copier, &parts, 0, sizeof *parts);
    if (!owns && parts) *(to->parts = parts) = blank;
    crmd_copy_terrain_parts(copier, parts ? parts : &blank, from->parts);
}

bool crmd_unshare_terrain(crm_memory *memory, crmd_terrain *terrain) {
    if (!terrain->shared) return true;
    crmd_terrain owner = *terrain, copy;
    owner.shared = NULL;
    CRM_CLEAR(copy);
    crm_copier copier = {memory, NULL, NULL, false, false};
    crmd_assign_terrain_parts(&copier, &copy, &owner);
    if (copier.failed) {
        crm_copier_abandon(&copier);
        return false;
    }
    copier.writing = true;
    crmd_assign_terrain_parts(&copier, &copy, &owner);
    crmd_drop_shared(terrain->shared);
    terrain->shared = NULL;
    terrain->parts = copy.parts;
    return true;
}

static void crmd_copy_terrain(crm_copier *copier, crmd_terrain *to, const crmd_terrain *from) {
    CRM_COPY_OWNED(copier, to->kinds, from->kinds);
    crmd_assign_terrain_parts(copier, to, from);
    if (!copier->writing) return;
    to->type = from->type;
    to->one_sided = from->one_sided;
    to->has_sensor = from->has_sensor;
    to->scaled = from->scaled;
    to->flipped = from->flipped;
    to->has_stored_rises = from->has_stored_rises;
    to->scale = from->scale;
    to->bounds = from->bounds;
}

static void crmd_copy_terrains(crm_copier *copier, crmd_shape_table *to, const crmd_shape_table *from) {
    const int count = from->terrain_slots.all.count;
    crmd_terrain none;
    CRM_CLEAR(none);
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->terrains, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->terrain_slots.all.count); i++)
        crmd_copy_terrain(copier, &to->terrains.at[i], i < count ? &from->terrains.at[i] : &none);
    crm_copy_slots(copier, &to->terrain_slots, &from->terrain_slots);
}

static void crmd_copy_labels(crm_copier *copier, crmd_labels *to, const crmd_labels *from) {
    if (to->fingerprint == from->fingerprint) return;
    CRM_COPY_ARRAY(copier, to->records, from->records);
    CRM_COPY_ARRAY(copier, to->text, from->text);
    if (copier->writing) to->fingerprint = from->fingerprint;
}

#define CRMD_COPY_WORLD_ARRAY(type, name) CRM_COPY_ARRAY(copier, to->name, from->name);

// All that is not a column of the world's tables. The slots come last, since what goes before needs their old counts.
static void crmd_copy_arrays(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    for (int i = 0; i < CRMD_FEATURES; i++) to->features.at[i].copy(copier, to, from);
    crmd_copy_labels(copier, &to->labels, &from->labels);
    crmd_copy_hulls(copier, &to->shapes, &from->shapes);
    crmd_copy_terrains(copier, &to->shapes, &from->shapes);
    for (int i = 0; i < CRMD_TREES; i++) {
        CRM_COPY_ARRAY(copier, to->shapes.trees[i].nodes, from->shapes.trees[i].nodes);
        crmd_copy_tree(copier, &to->shapes.trees[i], &from->shapes.trees[i]);
    }
    CRMD_WORLD_ARRAYS(CRMD_COPY_WORLD_ARRAY, CRM_SKIP)
    crm_copy_slots(copier, &to->bodies.slots, &from->bodies.slots);
    crm_copy_slots(copier, &to->shapes.slots, &from->shapes.slots);
    crm_copy_slots(copier, &to->joints.slots, &from->joints.slots);
}

// A world that will be stepped, unlike a snapshot, needs room for its trees to be rebuilt.
static bool crmd_reserve_tree_nodes(crmd_world *to, const crmd_world *from) {
    for (int i = 0; to->solver && i < CRMD_TREES; i++) {
        crmd_tree *tree = &to->shapes.trees[i];
        const int leaves = from->shapes.trees[i].leaves;
        if (leaves && !crmd_tree_reserve(&to->memory, tree, leaves - tree->leaves)) return false;
    }
    return true;
}

static bool crmd_reserve_columns(crmd_world *to, const crmd_world *from) {
    const int contacts = crmd_contact_count(&from->contacts), pairs = from->pairs.count;
    return crmd_reserve_body_rows(to, from->bodies.slots.all.count) &&
           crmd_reserve_shape_rows(to, from->shapes.slots.all.count) &&
           crmd_reserve_joint_rows(to, from->joints.slots.all.count) &&
           (!contacts || crmd_reserve_contacts(to, contacts)) &&
           (!pairs || crmd_reserve_pairs(to, pairs - to->pairs.used));
}

// The first pass. On failure, a feature that `to` did not use is taken away again, since merely having one can change
// how a world steps.
static bool crmd_reserve_copy(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    if (!crmd_reserve_tree_nodes(to, from) || !crmd_reserve_columns(to, from)) return false;
    const crmd_feature *features = to->features.at;
    bool was_used[CRMD_FEATURES];
    for (int i = 0; i < CRMD_FEATURES; i++) was_used[i] = features[i].is_used(to);
    crmd_copy_arrays(copier, to, from);
    if (!copier->failed) return true;
    crm_copier_abandon(copier);
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (!was_used[i]) features[i].release(to);
    return false;
}

#define CRMD_COPY_SETTING(type, name, storage) to->name = from->name;

bool crmd_copy_world(crmd_world *to, const crmd_world *from) {
    crm_copier copier = {&to->memory, NULL, NULL, false, false};
    if (!crmd_reserve_copy(&copier, to, from)) return false;
    copier.writing = true;
    crmd_copy_bodies(&to->bodies, &from->bodies);
    crmd_copy_shapes(&to->shapes, &from->shapes);
    crmd_copy_pairs(&to->pairs, &from->pairs);
    crmd_copy_contacts(&to->contacts, &from->contacts);
    crmd_copy_joints(&to->joints, &from->joints);
    crmd_copy_arrays(&copier, to, from);
    CRM_ASSERT(!copier.failed && !copier.first);
    CRMD_WORLD_SETTINGS(CRMD_COPY_SETTING)
    to->loaded = from->loaded;
    to->stats = from->stats;
    to->origin = from->origin;
    to->event_points_stale = true;
    to->steps = from->steps;
    to->seconds = from->seconds;
    to->awake_graph_changed = true; // the solver's islands are not copied
    return true;
}
