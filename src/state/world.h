// A world: its tables, and the working memory that each stage of the step keeps from one step to the next.
#pragma once

#include "core/bits.h"
#include "core/heap.h"
#include "core/report.h"
#include "core/slots.h"
#include "core/table.h"
#include "core/team.h"
#include "space/tree_build.h"
#include "state/joint_records.h"
#include "state/records.h"
#include "state/tuning.h"

// A body that is not awake has no velocity, shift or stride, and its start is its place.
typedef struct crmd_body_table {
    crm_table table;
    crm_slots slots;
    crm_bits awake;
    crmd_rigid *rigid;
    crmd_stride *stride;
    crmd_place *place, *start; // now, and before the latest step
    crmd_motion *velocity, *start_velocity;
    crmd_motion *shift; // since the start of the step
    crmd_response *response;
    crmd_rotor *rotor;
    crmd_load *load;
    crmd_pull *pull;  // null until the world has forces, whose table it is in
    crmd_vec *center; // of mass, from the origin; zero unless the body is dynamic
    int *flight;      // its record in the impact pass, during that
    int *stepped;     // the first stepped_count: the bodies awake in the latest step
    int *queue;       // working memory for walks over bodies
    int stepped_count;
} crmd_body_table;

// Planes have a tree of their own, since a box without end would spoil any node that it shared.
enum { CRMD_MOVING_TREE, CRMD_STATIC_TREE, CRMD_ENDLESS_TREE, CRMD_TREES };

typedef struct crmd_terrain crmd_terrain;

typedef struct crmd_shape_table {
    crm_table table;
    crm_slots slots;
    crmd_solid *solid;
    crmd_leaf *leaf;
    int *seat;
    uint8_t *tree;
    bool *queued;
    int *queue; // the first queue_count: shapes whose boxes have changed
    int queue_count;
    crmd_tree trees[CRMD_TREES];
    crm_slots polytope_slots;
    CRM_ARRAY(crmd_polytope *) polytopes;
    crm_slots terrain_slots;
    CRM_ARRAY(crmd_terrain) terrains;
} crmd_shape_table;

// A pair exists exactly when its shapes may meet and their boxes overlapped when last looked at. So a pair is new
// exactly when its boxes overlap now and did not before, and no set of pairs need be searched.
typedef struct crmd_pair_table {
    crm_table table;
    int count, first_free, used, sensors;
    crm_bits awake;   // has an awake body, or has changed
    crm_bits waiting; // awake, and not yet looked at in this step
    crm_bits noticed;
    uint16_t *flags;
    crmd_ends *ends;
    crmd_pair *pair;
    int *patch_at; // zero for one that has no contact
    bool in_doubt; // a failed step may have left pairs that break the rule above
} crmd_pair_table;

// Most pairs do not touch, so contacts have a table of their own. It has no gaps, and its order means nothing.
typedef struct crmd_patch_table {
    crm_table table;
    crm_atomic count; // after row zero, which stays blank
    crmd_patch *patch;
    int *owner; // its pair
} crmd_patch_table;

typedef CRM_ARRAY(crmd_event) crmd_event_list;

typedef struct crmd_pairing_entry {
    uint64_t key; // the two materials' ids
    crm_pairing pairing;
} crmd_pairing_entry;

typedef struct crmd_label_record {
    uint64_t id;
    crmd_pose pose;
    crmd_vec size;
    int name, text; // where each string starts
} crmd_label_record;

typedef struct crmd_labels {
    CRM_ARRAY(crmd_label_record) records;
    CRM_ARRAY(char) text;
    uint64_t print; // a fingerprint of it all
} crmd_labels;

// Each is defined by the stage that owns it.
typedef struct crmd_solver crmd_solver;
typedef struct crmd_impacts crmd_impacts;
typedef struct crmd_rigs crmd_rigs;
typedef struct crmd_force_table crmd_force_table;
typedef struct crmd_characters crmd_characters;
typedef struct crmd_swarms crmd_swarms;

struct crmd_world {
    crm_team team;
    crm_memory memory;
    crm_report report;
    crm_atomic reporting; // held by a query while it writes the report
    uint32_t tag;

    crmd_vec gravity;
    float unit; // length units in a metre
    float substep_rate, impact_threshold;
    uint32_t ignore_events;
    bool never_sleep;
    bool loaded; // from a file, whose links have been checked but not its numbers: the validator leaves those alone
    CRM_ARRAY(crmd_pairing_entry) pairings; // the game's, in order of key

    crmd_body_table bodies;
    crmd_shape_table shapes;
    crmd_pair_table pairs;
    crmd_patch_table patches;
    crmd_joint_table joints;
    crmd_event_list events; // of the latest step
    crmd_event_list news;   // since then
    crm_stats stats;

    uint32_t steps;       // taken so far
    float seconds;        // of the step being taken
    bool islands_changed; // the awake bodies, or the contacts among them, differ from the latest step's
    bool boxes_changed;   // in this step
    bool any_swept;       // in this step, some pair is left to the impact pass
    bool any_thronged;    // in this step, some body may be in a throng
    crm_atomic signal;    // a parallel loop's answer to "did anyone?"
    crm_atomic alarm;     // a body may have blown up in the stage that has just run
    CRM_ARRAY(crm_keyed) sorting, found;
    crmd_solver *solver;
    crmd_impacts *impacts;
    crmd_rigs *rigs;          // null until the first is made
    crmd_force_table *forces; // likewise
    crmd_characters *characters;
    crmd_swarms *swarms; // of particles; likewise
    crmd_labels labels;
};

static bool crmd_reserve_body(crmd_world *world) {
    crmd_body_table *b = &world->bodies;
    const crm_column columns[] = {CRM_COLUMN(b->rigid),   CRM_COLUMN(b->stride),   CRM_COLUMN(b->place),
                                  CRM_COLUMN(b->start),   CRM_COLUMN(b->velocity), CRM_COLUMN(b->start_velocity),
                                  CRM_COLUMN(b->shift),   CRM_COLUMN(b->response), CRM_COLUMN(b->rotor),
                                  CRM_COLUMN(b->load),    CRM_COLUMN(b->center),   CRM_COLUMN(b->flight),
                                  CRM_COLUMN(b->stepped), CRM_COLUMN(b->queue)};
    const int rows = crm_slots_needed(&b->slots);
    return crm_slots_reserve(&world->memory, &b->slots) && crm_bits_reserve(&world->memory, &b->awake, rows) &&
           crm_table_reserve(&world->memory, &b->table, columns, CRM_COUNT(columns), rows);
}

static bool crmd_reserve_shape(crmd_world *world) {
    crmd_shape_table *s = &world->shapes;
    const crm_column columns[] = {CRM_COLUMN(s->solid), CRM_COLUMN(s->leaf),   CRM_COLUMN(s->seat),
                                  CRM_COLUMN(s->tree),  CRM_COLUMN(s->queued), CRM_COLUMN(s->queue)};
    return crm_slots_reserve(&world->memory, &s->slots) &&
           crm_table_reserve(&world->memory, &s->table, columns, CRM_COUNT(columns), crm_slots_needed(&s->slots));
}

static bool crmd_reserve_pairs(crmd_world *world, int more) {
    crmd_pair_table *p = &world->pairs;
    const crm_column columns[] = {CRM_COLUMN(p->flags), CRM_COLUMN(p->ends), CRM_COLUMN(p->pair),
                                  CRM_COLUMN(p->patch_at)};
    const int rows = p->used + more + 1;
    // In this order, no set is shorter than the one that it is filled from, even after a failure.
    return crm_bits_reserve(&world->memory, &p->noticed, rows) && crm_bits_reserve(&world->memory, &p->waiting, rows) &&
           crm_bits_reserve(&world->memory, &p->awake, rows) &&
           crm_table_reserve(&world->memory, &p->table, columns, CRM_COUNT(columns), rows);
}

static bool crmd_reserve_patches(crmd_world *world, int count) {
    crmd_patch_table *p = &world->patches;
    const crm_column columns[] = {CRM_COLUMN(p->patch), CRM_COLUMN(p->owner)};
    return crm_table_reserve(&world->memory, &p->table, columns, CRM_COUNT(columns), count + 1);
}

CRM_INLINE int crmd_patch_count(const crmd_patch_table *patches) { return crm_atomic_load(&patches->count); }

// Only for a pair with points.
CRM_INLINE crmd_patch *crmd_patch_of(const crmd_world *world, int pair) {
    return &world->patches.patch[world->pairs.patch_at[pair]];
}

CRM_INLINE void crmd_prefetch_patch(const crmd_world *world, int pair) {
    const char *patch = (const char *)crmd_patch_of(world, pair);
    CRM_UNROLL for (size_t at = 0; at < sizeof(crmd_patch); at += CRM_ALIGNMENT) CRM_PREFETCH(patch + at);
}

CRM_INLINE crmd_body crmd_body_handle(const crmd_world *world, int body) {
    const crmd_body handle = {crm_slots_handle(&world->bodies.slots, world->tag, body)};
    return handle;
}

CRM_INLINE crmd_shape crmd_shape_handle(const crmd_world *world, int shape) {
    const crmd_shape handle = {crm_slots_handle(&world->shapes.slots, world->tag, shape)};
    return handle;
}

CRM_INLINE bool crmd_body_is(const crmd_world *world, int body, uint32_t flags) {
    return (world->bodies.stride[body].flags & flags) != 0;
}

// The edge after this one in its body's list.
CRM_INLINE int crmd_next_edge(const crmd_world *world, int edge) { return world->pairs.pair[edge / 2].next[edge % 2]; }

// The body at the far end of an edge.
CRM_INLINE int crmd_edge_other(const crmd_world *world, int edge) {
    return world->pairs.ends[edge / 2].body[1 - edge % 2];
}

// The same two for the edges of joints.
CRM_INLINE int crmd_next_joint(const crmd_world *world, int edge) {
    return world->joints.coupling[edge / 2].next[edge % 2];
}
CRM_INLINE int crmd_joint_other(const crmd_world *world, int edge) {
    return world->joints.coupling[edge / 2].body[1 - edge % 2];
}

CRM_INLINE crmd_duty crmd_edge_duty(const crmd_world *world, int edge) {
    return (crmd_duty)world->joints.coupling[edge / 2].duty;
}

// Whether a joint between two bodies keeps their shapes from meeting.
static bool crmd_joint_hides(const crmd_world *world, int a, int b) {
    const crmd_rigid *rigid = world->bodies.rigid;
    const int fewer = rigid[a].joint_count < rigid[b].joint_count ? a : b;
    for (int edge = rigid[fewer].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (crmd_joint_other(world, edge) == a + b - fewer && !world->joints.coupling[edge / 2].collide) return true;
    return false;
}

CRM_INLINE void crmd_pair_set(crmd_world *world, int pair, unsigned flags) {
    world->pairs.flags[pair] |= (uint16_t)flags;
}
CRM_INLINE void crmd_pair_unset(crmd_world *world, int pair, unsigned flags) {
    world->pairs.flags[pair] &= (uint16_t)~flags;
}

CRM_INLINE crmd_convex crmd_solid_convex(const crmd_world *world, const crmd_solid *solid) {
    const crmd_convex convex = {solid->type, solid->radius, solid->half,
                                solid->polytope ? world->shapes.polytopes.at[solid->polytope] : NULL};
    return convex;
}

// A shape's frame, from its body's centre of mass.
CRM_INLINE crmd_frame crmd_solid_local(const crmd_world *world, const crmd_solid *solid) {
    return crmd_frame_make(crmd_sub(solid->local.position, world->bodies.center[solid->body]), solid->local.rot);
}

CRM_INLINE crmd_frame crmd_solid_frame(const crmd_world *world, const crmd_solid *solid) {
    return crmd_frame_mul(world->bodies.place[solid->body].frame, crmd_solid_local(world, solid));
}

// The frame of a body's origin, given that of its centre of mass.
CRM_INLINE crmd_frame crmd_origin_frame(const crmd_world *world, int body, crmd_frame centered) {
    return crmd_frame_make(crmd_frame_point(centered, crmd_neg(world->bodies.center[body])), centered.rot);
}

CRM_INLINE crmd_vec crmd_motion_at(const crmd_motion *motion, crmd_vec arm) {
    return crmd_add(motion->linear, crmd_spin_cross(motion->angular, arm));
}

CRM_INLINE bool crmd_motion_is_zero(const crmd_motion *motion) {
    return crmd_length_squared(motion->linear) == 0 && crmd_spin_dot(motion->angular, motion->angular) == 0;
}

// The same along every axis that is not locked.
CRM_INLINE float crmd_inverse_mass(const crmd_world *world, int body) {
    return crmd_largest(world->bodies.response[body].inverse_mass);
}

CRM_INLINE crmd_vec crmd_vec_unlocked(crmd_vec v, uint32_t locks) {
    crmd_vec loose = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (!(locks & (uint32_t)CRM_LOCK_X << axis)) loose = crmd_add(loose, crmd_unit(axis));
    return crmd_mul(v, loose);
}

// What gravity and the game's forces do to a body that touches nothing.
CRM_INLINE crmd_vec crmd_free_acceleration(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const uint32_t flags = bodies->stride[body].flags;
    if (!(flags & CRMD_IS_DYNAMIC)) return crmd_zero();
    crmd_vec gravity = bodies->pull ? crmd_add(world->gravity, bodies->pull[body].acceleration) : world->gravity;
    if (flags & CRMD_HAS_LOCKS) gravity = crmd_vec_unlocked(gravity, bodies->rigid[body].locks);
    return crmd_add(gravity, crmd_mul(bodies->load[body].force, bodies->response[body].inverse_mass));
}

// Brings a dynamic body's inverse inertia up to date with its rotation.
static void crmd_refresh_response(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    bodies->response[body].inverse_inertia =
        crmd_rotor_response(&bodies->rotor[body], bodies->place[body].frame.rot, bodies->rigid[body].locks);
}
