// The caches are, in order: single values, the bodies' sweeps and masses, the broad phase's trees and move buffer, the
// pairs with their contacts, the joints' forces, and whatever the features add.
#include "serialize/caches.h"

#include "base/bits.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "base/table.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "collision/terrain_pairs.h"
#include "geometry/convex_kinds.h"
#include "geometry/facet_mesh.h"
#include "geometry/tree.h"
#include "math/vector.h"
#include "serialize/geometry.h"
#include "serialize/layouts.h"
#include "serialize/saved_rules.h"
#include "world/feature.h"
#include "world/layouts.h"
#include "world/records.h"
#include "world/saved_slots.h"
#include "world/terrain.h"
#include "world/tuning.h"

// Levels. Far deeper than a tree gets, and shallow enough for any stack.
enum { CRMD_MAX_TREE_DEPTH = 512 };

// A body's flags that the sections of meaning decide, and that the caches must agree with.
enum {
    CRMD_MEANING_FLAGS = CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC | CRMD_IS_DISABLED | CRMD_IS_AWAKE | CRMD_NEVER_SLEEPS |
                         CRMD_HAS_LOCKS | CRMD_HAS_CUSTOM_MASS | CRMD_HAS_SLEEP_SPEED
};

// Single values from all over the world's tables, gathered into one record.
typedef struct crmd_saved_step {
    uint64_t coupled_steps;
    int tree_moves[CRMD_TREES], stepped_count, move_count, first_free_pair, shifted_body;
    crmd_vec center_shift;
    crmd_dvec tree_base;
    bool after_failed_step, stale_field_forces;
} crmd_saved_step;

static const crm_field crmd_saved_step_layout[] = {CRM_CACHED(crmd_saved_step, coupled_steps, CRM_AS_LONG),
                                                   CRM_CACHED(crmd_saved_step, tree_moves, CRM_AS_INDEX),
                                                   CRM_CACHED(crmd_saved_step, stepped_count, CRM_AS_INDEX),
                                                   CRM_CACHED(crmd_saved_step, move_count, CRM_AS_INDEX),
                                                   CRM_CACHED(crmd_saved_step, first_free_pair, CRM_AS_INDEX),
                                                   CRM_CACHED(crmd_saved_step, shifted_body, CRM_AS_INDEX),
                                                   CRM_CACHED(crmd_saved_step, center_shift, CRM_AS_FLOAT),
                                                   CRM_FLAG(crmd_saved_step, after_failed_step, CRM_CACHE),
                                                   CRM_FLAG(crmd_saved_step, stale_field_forces, CRM_CACHE),
                                                   CRM_CACHED(crmd_saved_step, tree_base, CRM_AS_DOUBLE),
                                                   CRM_END(crmd_saved_step, "")};

// One child of a node of a tree. They are saved depth first.
typedef struct crmd_saved_branch {
    int child; // minus the shape, for a leaf; or how many children follow, for a node
    crmd_bounds aabb;
} crmd_saved_branch;

static const crm_field crmd_saved_branch_layout[] = {CRM_CACHED(crmd_saved_branch, child, CRM_AS_WORD),
                                                     CRM_NESTED(crmd_saved_branch, aabb, CRM_CACHE, crmd_bounds_layout),
                                                     CRM_END(crmd_saved_branch, "")};

// What a pair has outside its crmd_pair and its contact.
typedef struct crmd_saved_pair {
    uint32_t flags;
    uint8_t point_count, role;
    bool awake;
} crmd_saved_pair;

static const crm_field crmd_saved_pair_layout[] = {
    CRM_CACHED(crmd_saved_pair, flags, CRM_AS_WORD), CRM_CACHED(crmd_saved_pair, point_count, CRM_AS_BYTE),
    CRM_CACHED(crmd_saved_pair, role, CRM_AS_BYTE), CRM_FLAG(crmd_saved_pair, awake, CRM_CACHE),
    CRM_END(crmd_saved_pair, "")};

// A transform and a velocity as caches.
static const crm_field crmd_cached_transform_layout[] = {CRM_CACHED(crmd_dframe, rot, CRM_AS_UNIT),
                                                         CRM_CACHED(crmd_dframe, position, CRM_AS_DOUBLE),
                                                         CRM_END(crmd_dframe, "")};
static const crm_field crmd_cached_velocity_layout[] = {CRM_CACHED(crmd_velocity, linear, CRM_AS_FLOAT),
                                                        CRM_CACHED(crmd_velocity, angular, CRM_AS_FLOAT),
                                                        CRM_END(crmd_velocity, "")};

static bool crmd_has_inverse_mass(const crmd_inverse_mass *inverse_mass) {
    float sum = crmd_largest(inverse_mass->linear);
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++)
        sum += crmd_spin_length(crmd_inertia_apply(inverse_mass->angular, crmd_spin_unit(axis)));
    return sum != 0;
}

static bool crmd_serialize_body_caches(crm_archive *archive, crmd_world *world, int stepped) {
    crmd_body_table *b = &world->bodies;
    const crm_record_part parts[] = {CRM_EACH(crmd_body_record_layout, b->record),
                                     CRM_EACH(crmd_body_sweep_layout, b->sweep),
                                     CRM_EACH(crmd_cached_transform_layout, b->start_transform),
                                     CRM_EACH(crmd_cached_velocity_layout, b->delta),
                                     CRM_EACH(crmd_cached_velocity_layout, b->start_velocity),
                                     CRM_EACH(crmd_inverse_mass_layout, b->inverse_mass),
                                     CRM_EACH(crmd_principal_inertia_layout, b->inertia),
                                     CRM_EACH(crmd_vec_layout, b->local_center),
                                     CRM_EACH(crmd_vec_layout, b->rest_velocity),
                                     CRM_EACH(crmd_substep_state_layout, b->substeps),
                                     CRM_EACH(crmd_field_force_layout, b->field_force)};
    const int part_count = CRM_COUNT(parts) - !b->field_force; // the last column may be absent
    if (!crm_serialize_known_section(archive, "body", b->slots.used, parts, part_count)) return false;
    for (int body = crm_slots_next(&b->slots, 0); body; body = crm_slots_next(&b->slots, body)) {
        const uint32_t expected_flags = b->sweep[body].flags;
        const int *ignored = b->record[body].ignored_bodies;
        if (!crm_serialize_record(archive, body) ||
            !crm_expect(archive, !((b->sweep[body].flags ^ expected_flags) & CRMD_MEANING_FLAGS),
                        "the flags are not the body's") ||
            !crm_expect(archive,
                        b->record[body].pair_halvings < 32 &&
                            (b->record[body].pair_halvings > 0) == crmd_body_is(world, body, CRMD_HAS_THINNED_PAIRS),
                        "pair_halvings does not fit the flags") ||
            !crm_expect(archive, crm_max_int(ignored[0], ignored[1]) < b->slots.all.count,
                        "ignored_bodies names no body"))
            return false;
        if (!crm_expect(archive,
                        !archive->in || (expected_flags & CRMD_IS_DYNAMIC) ||
                            !crmd_has_inverse_mass(&b->inverse_mass[body]),
                        "a body that is not dynamic has an inverse mass"))
            return false;
    }
    if (!crm_expect(archive, stepped <= b->slots.all.count, "more bodies were stepped than there are") ||
        !crm_serialize_items(archive, "move", crm_index_layout, b->stepped, stepped))
        return false;
    for (int i = 0; i < stepped; i++)
        if (!crm_expect(archive, b->stepped[i] < b->slots.all.count, "it names no body")) return false;
    if (archive->in) b->stepped_count = stepped;
    return true;
}

// Counts the branches under a node, and saves them too if there is an archive.
static int crmd_save_branches(crm_archive *archive, const crmd_tree *tree, int node, crmd_saved_branch *branch) {
    const crmd_node *at = &tree->nodes.at[node];
    int count = at->count;
    for (int lane = 0; lane < at->count; lane++) {
        const int child = at->children[lane];
        branch->child = child < 0 ? child : tree->nodes.at[child].count;
        branch->aabb = crmd_aabb_x8_get(&at->aabbs, lane);
        if (archive) crm_serialize_record(archive, 0);
        if (child > 0) count += crmd_save_branches(archive, tree, child, branch);
    }
    return count;
}

// The tree that a shape belongs in, or -1.
static int crmd_expected_tree(const crmd_world *world, int shape) {
    if (!crm_slots_contain(&world->shapes.slots, shape)) return -1;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (crmd_body_is(world, record->body, CRMD_IS_DISABLED)) return -1;
    return crmd_tree_for(record->type, crmd_body_is(world, record->body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC));
}

// Loads one more child of a node.
static bool crmd_load_branch(crm_archive *archive, crmd_world *world, int which, int node, int depth,
                             const crmd_saved_branch *branch) {
    crmd_shape_table *shapes = &world->shapes;
    crmd_tree *tree = &shapes->trees[which];
    if (!crm_serialize_record(archive, 0)) return false;
    const int child = branch->child;
    const bool is_new_leaf = child < 0 && child > -CRM_MAX_SLOTS && crmd_expected_tree(world, -child) == which &&
                             shapes->tree[-child] == which && !shapes->proxy[-child];
    const bool is_node = child >= 2 && child <= CRM_LANES && depth < CRMD_MAX_TREE_DEPTH;
    const bool has_room = tree->nodes.at[node].count < CRM_LANES;
    if (!crm_expect(archive, has_room && (is_new_leaf || is_node), "it is no tree of the world's shapes")) return false;
    const int entry = child < 0 ? child : crmd_node_create(tree);
    crmd_tree_append(tree, shapes->proxy, node, entry, branch->aabb);
    tree->leaves += child < 0;
    for (int i = 0; i < child; i++)
        if (!crmd_load_branch(archive, world, which, entry, depth + 1, branch)) return false;
    return true;
}

// The order in which a tree gives its leaves decides that of a rig's collisions, and of an edit's events.
static bool crmd_serialize_tree(crm_archive *archive, crmd_world *world, int which) {
    crmd_tree *tree = &world->shapes.trees[which];
    crmd_saved_branch branch;
    const crm_record_part parts[] = {CRM_ONE(crmd_saved_branch_layout, branch)};
    const int count =
        CRM_SECTION(archive, "tree", tree->root ? crmd_save_branches(NULL, tree, tree->root, &branch) : 0, parts);
    if (count && !archive->in) crmd_save_branches(archive, tree, tree->root, &branch);
    if (!count || !archive->in) return crm_archive_ok(archive);
    if (!crm_expect_memory(archive, crmd_tree_reserve(&world->memory, tree, count))) return false;
    tree->root = crmd_node_create(tree);
    while (archive->row < count)
        if (!crmd_load_branch(archive, world, which, tree->root, 0, &branch)) return false;
    return crm_expect(archive, tree->nodes.at[tree->root].count > 1 || count == 1, "the root has one branch");
}

// A destroyed shape may still be in the move buffer, so every slot has a record.
static bool crmd_serialize_proxies(crm_archive *archive, crmd_world *world, int move_count) {
    crmd_shape_table *shapes = &world->shapes;
    const int count = shapes->slots.all.count;
    const crm_record_part parts[] = {CRM_EACH(crmd_shape_record_layout, shapes->record),
                                     CRM_EACH(crmd_leaf_layout, shapes->leaf), CRM_EACH(crm_byte_layout, shapes->tree)};
    if (!CRM_KNOWN_SECTION(archive, "leaf", count, parts) || !crm_serialize_records(archive) ||
        !crm_expect(archive, move_count <= count, "more shapes have moved than there are") ||
        !crm_serialize_items(archive, "wait", crm_index_layout, shapes->move_buffer, move_count))
        return false;
    for (int i = 0; archive->in && i < move_count; i++) {
        const int shape = shapes->move_buffer[i];
        if (!crm_expect(archive, shape && shape < count && !shapes->moved[shape] && shapes->tree[shape] < CRMD_TREES,
                        "it names no shape, or one twice"))
            return false;
        crmd_buffer_move(world, shape);
    }
    for (int which = 0; which < CRMD_TREES; which++)
        if (!crmd_serialize_tree(archive, world, which)) return false;
    for (int shape = 1; shape < count; shape++)
        if (!crm_expect(archive, shapes->proxy[shape] || crmd_expected_tree(world, shape) < 0, "a shape is in no tree"))
            return false;
    return true;
}

// Whether a pair's part, and its place in its dynamic body's list, are what its role calls for.
static bool crmd_pair_fits_role(const crmd_world *world, int index, const crmd_terrain *terrain) {
    const crmd_pair_table *pairs = &world->pairs;
    const crmd_pair *pair = &pairs->pair[index];
    const int role = pairs->role[index], next = pair->next[1] / 2;
    const bool has_part = terrain && pair->part >= 0 && crmd_part_exists(terrain, pair->part);
    if (role == CRMD_PLAIN_PAIR) return terrain ? has_part : pair->part == 0;
    const crmd_shape_record *a = &world->shapes.record[pair->shape[0]], *b = &world->shapes.record[pair->shape[1]];
    const bool blank = pair->part == CRMD_NO_PART && !pairs->point_count[index];
    if (!a->terrain || !terrain || !crmd_needs_terrain_pair(world, a, b)) return false;
    if (role == CRMD_TERRAIN_PAIR) return blank && !(pairs->flags[index] & CRMD_PAIR_LINKED);
    const bool in_use = has_part && crmd_is_plain_solid(&terrain->kinds.at[crmd_part_kind(terrain, pair->part)].shape);
    const bool spare = blank && !(pairs->flags[index] & CRMD_PAIR_TOUCHING);
    return role == CRMD_SUB_PAIR && (in_use || spare) && next && pairs->role[next] != CRMD_PLAIN_PAIR &&
           crm_same_bytes(pairs->pair[next].shape, pair->shape, sizeof pair->shape);
}

// Whether each terrain pair comes after its sub-pairs in the terrain's list too. `toi_pair` marks those passed.
static bool crmd_sub_pairs_come_first(crmd_world *world, int body) {
    crmd_pair_table *pairs = &world->pairs;
    bool in_order = true;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int role = edge % 2 ? (int)CRMD_PLAIN_PAIR : pairs->role[edge / 2];
        if (role == CRMD_SUB_PAIR) pairs->pair[edge / 2].toi_pair = 1;
        if (role != CRMD_TERRAIN_PAIR) continue;
        for (int sub = crmd_next_sub_pair(world, edge / 2); sub; sub = crmd_next_sub_pair(world, sub)) {
            in_order &= pairs->pair[sub].toi_pair != 0;
            pairs->pair[sub].toi_pair = 0;
        }
    }
    return in_order;
}

// Checks that two shapes can be a pair, and brings its flags into line with them and with its bodies' sleep.
static bool crmd_finish_loading_pair(crmd_world *world, int index) {
    crmd_pair_table *pairs = &world->pairs;
    crmd_pair *pair = &pairs->pair[index];
    const crmd_shape_record *a = &world->shapes.record[pair->shape[0]], *b = &world->shapes.record[pair->shape[1]];
    const crmd_shape_record *with_parts = a->terrain ? a : b;
    const crmd_terrain *terrain = with_parts->terrain ? crmd_terrain_of(world, with_parts) : NULL;
    const bool neither_is_convex = !crmd_may_be_dynamic(a->type) && !crmd_may_be_dynamic(b->type);
    if (a->body == b->body || neither_is_convex || !crmd_pair_fits_role(world, index, terrain)) return false;
    pair->kind = (uint16_t)(terrain && pair->part >= 0 ? crmd_part_kind(terrain, pair->part) : 0);
    const unsigned flags = pairs->flags[index], points = pairs->point_count[index], traits = pair->traits;
    const unsigned derived_traits = CRMD_ON_TERRAIN | CRMD_SHARP_BOXES | CRMD_ONE_WAY;
    pairs->flags[index] = pair->traits = 0;
    crmd_update_pair_properties(world, index);
    const unsigned differences = flags ^ pairs->flags[index];
    const bool valid_as_sensor = !points && !(flags & CRMD_PAIR_LINKED);
    const bool valid_as_contact =
        crmd_body_is(world, b->body, CRMD_IS_DYNAMIC) && !(differences & CRMD_PAIR_FIXED) && points <= CRMD_MAX_POINTS;
    const bool valid = flags & CRMD_PAIR_SENSOR ? valid_as_sensor : valid_as_contact;
    if (!valid || (differences & CRMD_PAIR_SENSOR) || crmd_pair_shape(world, pair, 1)->sensor) return false;
    pair->traits = (uint8_t)((pair->traits & derived_traits) | (traits & ~derived_traits));
    pairs->flags[index] = flags & ~(unsigned)CRMD_PAIR_LINKED;
    crmd_link_contact(world, index, (flags & CRMD_PAIR_LINKED) != 0);
    pairs->sensors += (flags & CRMD_PAIR_SENSOR) != 0;
    pairs->sub_pairs += pairs->role[index] == CRMD_SUB_PAIR;

    if (crmd_body_is(world, a->body, CRMD_IS_AWAKE) || crmd_body_is(world, b->body, CRMD_IS_AWAKE))
        crm_bits_add(&pairs->awake, index);
    // The solver does not check a contact that is reused, so one that disagrees with its pair is computed afresh.
    if (points && (!(flags & CRMD_PAIR_LINKED) || crmd_contact_of(world, index)->surface.count != (float)points))
        crmd_pair_set(world, index, CRMD_PAIR_STALE);
    return true;
}

// Follows each body's list and the free list, which must between them reach both sides of every pair once.
static bool crmd_link_pairs(crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    const crmd_shape_table *shapes = &world->shapes;
    for (int body = 1; body < world->bodies.slots.all.count; body++) {
        crmd_body_record *record = &world->bodies.record[body];
        for (int edge = record->first_edge, before = 0; edge; before = edge, edge = crmd_next_edge(world, edge)) {
            if (edge < 2 || edge / 2 > pairs->count || pairs->bodies[edge / 2].body[edge % 2]) return false;
            const int shape = pairs->pair[edge / 2].shape[edge % 2];
            if (shape >= shapes->slots.all.count || !shapes->proxy[shape] || shapes->record[shape].body != body)
                return false;
            pairs->bodies[edge / 2].body[edge % 2] = body;
            pairs->pair[edge / 2].previous[edge % 2] = before;
            record->pair_count++;
        }
    }
    for (int index = 1; index <= pairs->count; index++) {
        const int *body = pairs->bodies[index].body;
        pairs->used += body[0] != 0;
        if (body[0]) {
            if (!body[1] || !crmd_finish_loading_pair(world, index)) return false;
        } else if (body[1] || pairs->flags[index] || pairs->point_count[index] || pairs->role[index] ||
                   crm_bits_has(&pairs->awake, index)) {
            return false; // a free pair must be blank
        }
    }
    for (int body = 1; body < world->bodies.slots.all.count; body++)
        if (!crmd_sub_pairs_come_first(world, body)) return false;
    int at = pairs->first_free, free_count = pairs->count - pairs->used;
    for (; free_count && at && at <= pairs->count && !pairs->bodies[at].body[0]; free_count--)
        at = pairs->pair[at].next_free;
    return !free_count && !at;
}

static bool crmd_serialize_pairs(crm_archive *archive, crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    crmd_saved_pair saved;
    crmd_contact_record contact;
    const crm_record_part parts[] = {CRM_ONE(crmd_saved_pair_layout, saved), CRM_EACH(crmd_pair_layout, pairs->pair),
                                     CRM_ONE(crmd_contact_layout, contact), CRM_EACH(crmd_vec_layout, pairs->base)};
    const int count = CRM_SECTION(archive, "pair", pairs->count, parts);
    if (!crm_expect_memory(archive, !archive->in || crmd_reserve_pairs(world, count))) return false;
    for (int index = 1; index <= count; index++) {
        saved.flags = pairs->flags[index];
        saved.point_count = pairs->point_count[index];
        saved.role = pairs->role[index];
        saved.awake = crm_bits_has(&pairs->awake, index);
        CRM_CLEAR(contact);
        if (saved.point_count) contact = *crmd_contact_of(world, index);
        if (!crm_serialize_record(archive, index)) return false;
        if (!archive->in) continue;
        pairs->count = index;
        pairs->flags[index] = saved.flags;
        pairs->point_count[index] = saved.point_count;
        pairs->role[index] = saved.role;
        if (saved.awake) crm_bits_add(&pairs->awake, index);
        if (!saved.point_count) continue;
        if (!crm_expect_memory(archive, crmd_reserve_contacts(world, crmd_contact_count(&world->contacts) + 1)))
            return false;
        *crmd_acquire_contact(world, index) = contact;
    }
    return !archive->in || crm_expect(archive, crmd_link_pairs(world), "the pairs do not fit the world's shapes");
}

static void crmd_exchange_feature_counters(crmd_world *world, crmd_feature_counters *counters, bool loading) {
    for (int i = 0; i < CRMD_FEATURES; i++) {
        const crmd_feature *feature = &world->features.at[i];
        if (feature->exchange_counters && feature->is_used(world)) feature->exchange_counters(world, counters, loading);
    }
}

// The first record of the caches. The sections after it need the counts that it leaves in *step.
static bool crmd_serialize_step(crm_archive *archive, crmd_world *world, crmd_saved_step *step) {
    crmd_feature_counters counters = {0, false};
    crmd_exchange_feature_counters(world, &counters, false);
    step->coupled_steps = counters.coupled_steps;
    step->stale_field_forces = counters.stale_field_forces;
    for (int i = 0; i < CRMD_TREES; i++) step->tree_moves[i] = world->shapes.trees[i].moves_since_build;
    step->stepped_count = world->bodies.stepped_count;
    step->move_count = world->shapes.move_count;
    step->first_free_pair = world->pairs.first_free;
    step->shifted_body = world->pairs.shifted_body;
    step->center_shift = world->pairs.center_shift;
    step->tree_base = world->shapes.tree_base;
    step->after_failed_step = world->pairs.after_failed_step;

    const crm_record_part parts[] = {CRM_ONE(crmd_world_layout, *world), CRM_ONE(crmd_saved_step_layout, *step)};
    if (!CRM_KNOWN_SECTION(archive, "step", 1, parts) || !crm_serialize_records(archive) ||
        !crm_check_range(archive->call, "seconds", world->seconds, 0, CRMD_MAX_STEP))
        return false;
    if (!archive->in) return true;

    counters.coupled_steps = step->coupled_steps;
    counters.stale_field_forces = step->stale_field_forces;
    crmd_exchange_feature_counters(world, &counters, true);
    for (int i = 0; i < CRMD_TREES; i++)
        world->shapes.trees[i].moves_since_build = crm_min_int(step->tree_moves[i], CRMD_MAX_TREE_MOVES);
    world->pairs.first_free = step->first_free_pair;
    world->pairs.after_failed_step = step->after_failed_step;
    world->pairs.shifted_body = step->shifted_body;
    world->pairs.center_shift = step->center_shift;
    world->shapes.tree_base = step->tree_base;
    return crm_expect(archive, !step->shifted_body || step->shifted_body < world->bodies.slots.all.count,
                      "the contacts' anchors wait for a body that the world does not have");
}

static bool crmd_serialize_feature_caches(crm_archive *archive, crmd_world *world) {
    for (int i = 0; i < CRMD_FEATURES; i++) {
        const crmd_feature *feature = &world->features.at[i];
        const bool has_caches = feature->serialize_caches && feature->is_used(world);
        if (has_caches && !feature->serialize_caches(archive, world)) return false;
    }
    return true;
}

bool crmd_serialize_caches(crm_archive *archive, crmd_world *world) {
    crmd_saved_step step;
    const crm_record_part joint[] = {CRM_EACH(crmd_joint_edge_layout, world->joints.edge),
                                     CRM_EACH(crmd_joint_forces_layout, world->joints.forces)};
    return crmd_serialize_step(archive, world, &step) &&
           crmd_serialize_body_caches(archive, world, step.stepped_count) &&
           crmd_serialize_proxies(archive, world, step.move_count) && crmd_serialize_pairs(archive, world) &&
           crmd_serialize_ruled_pairs(archive, world) &&
           crmd_serialize_used_rows(archive, "join", &world->joints.slots, joint, CRM_COUNT(joint)) &&
           crmd_serialize_feature_caches(archive, world);
}

bool crmd_start_cold(crm_archive *archive, crmd_world *world) {
    for (int shape = 1; shape < world->shapes.slots.all.count; shape++) {
        const int which = crmd_expected_tree(world, shape);
        if (which < 0) continue;
        if (!crm_expect_memory(archive, crmd_tree_reserve(&world->memory, &world->shapes.trees[which], 1)))
            return false;
        crmd_create_proxy(world, shape);
    }
    return true;
}
