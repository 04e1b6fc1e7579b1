// A world: its tables, and the working memory that each stage of the step keeps from one step to the next.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/sort.h"
#include "base/system.h"
#include "base/table.h"
#include "base/thread_pool.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/tree.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/records.h"

// A body that is not awake has no velocity, shift or stride, and its start is its place.
typedef struct crmd_body_table {
    crm_table table;
    crm_slots slots;
    crm_bits awake;
    crmd_body_record *record;
    crmd_body_sweep *sweep;
    crmd_transform *transform, *start_transform; // now, and before the latest step
    crmd_velocity *velocity, *start_velocity;
    crmd_velocity *delta; // since the start of the step
    crmd_inverse_mass *inverse_mass;
    crmd_principal_inertia *inertia;
    crmd_load *load;
    crmd_field_force *field_force; // null until the world has forces, whose table it is in
    crmd_vec *local_center;        // of mass, from the origin; zero unless the body is dynamic
    int *trajectory;               // its record in the impact pass, during that
    int *stepped;                  // the first stepped_count: the bodies awake in the latest step
    int *queue;                    // working memory for walks over bodies
    int stepped_count;
} crmd_body_table;

// Planes have a tree of their own, since a box without end would spoil any node that it shared.
enum { CRMD_MOVING_TREE, CRMD_STATIC_TREE, CRMD_PLANE_TREE, CRMD_TREES };

typedef struct crmd_terrain crmd_terrain;

typedef struct crmd_shape_table {
    crm_table table;
    crm_slots slots;
    crmd_shape_record *record;
    crmd_leaf *leaf;
    int *proxy;
    uint8_t *tree;
    bool *moved;
    int *move_buffer; // the first queue_count: shapes whose boxes have changed
    int move_count;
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
    crm_bits pending; // awake, and not yet looked at in this step
    crm_bits serial;
    uint32_t *flags;
    uint8_t *point_count; // of its contact. An awake pair with points is in the solver
    crmd_pair_bodies *bodies;
    crmd_pair *pair;
    int *contact_index;     // zero for one that has no contact
    bool after_failed_step; // a failed step may have left pairs that break the rule above
} crmd_pair_table;

// Most pairs do not touch, so contacts have a table of their own. It has no gaps, and its order means nothing.
typedef struct crmd_contact_table {
    crm_table table;
    crm_atomic count; // after row zero, which stays blank
    crmd_contact_record *record;
    int *pair; // its pair
} crmd_contact_table;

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
typedef struct crmd_particle_sets crmd_particle_sets;

struct crmd_world {
    crm_thread_pool pool;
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
    crmd_contact_table contacts;
    crmd_joint_table joints;
    crmd_event_list events;         // of the latest step
    crmd_event_list pending_events; // since then
    crm_stats stats;

    uint32_t steps;               // taken so far
    float seconds;                // of the step being taken
    bool islands_changed;         // the awake bodies, or the contacts among them, differ from the latest step's
    bool aabbs_changed;           // in this step
    bool any_continuous;          // in this step, some pair is left to the impact pass
    bool any_overlap_group;       // in this step, some body may be in a throng
    crm_atomic new_pair_count;    // found by the broad phase, even beyond the room in new_pairs
    crm_atomic body_findings;     // CRMD_FOUND_ bits from a parallel loop over bodies
    crm_atomic any_contact_event; // the solver has flagged a pair as CRMD_PAIR_NEEDS_EVENTS
    crm_atomic diverged;          // a body may have blown up in the stage that has just run
    CRM_ARRAY(crm_sort_item) sort_buffer, new_pairs;
    crmd_solver *solver;
    crmd_impacts *impacts;
    crmd_rigs *rigs;          // null until the first is made
    crmd_force_table *forces; // likewise
    crmd_characters *characters;
    crmd_particle_sets *particle_sets; // of particles; likewise
    crmd_labels labels;
};

CRM_INTERNAL bool crmd_reserve_body(crmd_world *world);

CRM_INTERNAL bool crmd_reserve_shape(crmd_world *world);

CRM_INTERNAL bool crmd_reserve_pairs(crmd_world *world, int more);

CRM_INTERNAL bool crmd_reserve_contacts(crmd_world *world, int count);

CRM_INLINE int crmd_contact_count(const crmd_contact_table *contacts) { return crm_atomic_load(&contacts->count); }

// Only for a pair with points.
CRM_INLINE crmd_contact_record *crmd_contact_of(const crmd_world *world, int pair) {
    return &world->contacts.record[world->pairs.contact_index[pair]];
}

CRM_INLINE void crmd_prefetch_contact(const crmd_world *world, int pair) {
    const char *contact = (const char *)crmd_contact_of(world, pair);
    CRM_UNROLL for (size_t at = 0; at < sizeof(crmd_contact_record); at += CRM_ALIGNMENT) CRM_PREFETCH(contact + at);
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
    return (world->bodies.sweep[body].flags & flags) != 0;
}

// The edge after this one in its body's list.
CRM_INLINE int crmd_next_edge(const crmd_world *world, int edge) { return world->pairs.pair[edge / 2].next[edge % 2]; }

// The body at the far end of an edge.
CRM_INLINE int crmd_edge_other(const crmd_world *world, int edge) {
    return world->pairs.bodies[edge / 2].body[1 - edge % 2];
}

// The same two for the edges of joints.
CRM_INLINE int crmd_next_joint(const crmd_world *world, int edge) {
    return world->joints.edge[edge / 2].next[edge % 2];
}
CRM_INLINE int crmd_joint_other(const crmd_world *world, int edge) {
    return world->joints.edge[edge / 2].body[1 - edge % 2];
}

CRM_INLINE crmd_dynamic_sides crmd_edge_dynamic_sides(const crmd_world *world, int edge) {
    return (crmd_dynamic_sides)world->joints.edge[edge / 2].dynamic_sides;
}

// Whether a joint between two bodies keeps their shapes from meeting.
CRM_INTERNAL bool crmd_joint_disables_collision(const crmd_world *world, int a, int b);

CRM_INLINE void crmd_pair_set(crmd_world *world, int pair, unsigned flags) { world->pairs.flags[pair] |= flags; }
CRM_INLINE void crmd_pair_unset(crmd_world *world, int pair, unsigned flags) { world->pairs.flags[pair] &= ~flags; }

CRM_INLINE crmd_convex crmd_shape_convex(const crmd_world *world, const crmd_shape_record *shape) {
    const crmd_convex convex = {shape->type, shape->radius, shape->half,
                                shape->polytope ? world->shapes.polytopes.at[shape->polytope] : NULL};
    return convex;
}

// A shape's frame, from its body's centre of mass.
CRM_INLINE crmd_frame crmd_shape_local_frame(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_frame_make(crmd_sub(shape->local.position, world->bodies.local_center[shape->body]), shape->local.rot);
}

CRM_INLINE crmd_frame crmd_shape_frame(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_frame_mul(world->bodies.transform[shape->body].frame, crmd_shape_local_frame(world, shape));
}

// The frame of a body's origin, given that of its centre of mass.
CRM_INLINE crmd_frame crmd_origin_frame(const crmd_world *world, int body, crmd_frame centered) {
    return crmd_frame_make(crmd_frame_point(centered, crmd_neg(world->bodies.local_center[body])), centered.rot);
}

CRM_INLINE crmd_vec crmd_point_velocity(const crmd_velocity *motion, crmd_vec arm) {
    return crmd_add(motion->linear, crmd_spin_cross(motion->angular, arm));
}

CRM_INLINE bool crmd_velocity_is_zero(const crmd_velocity *motion) {
    return crmd_length_squared(motion->linear) == 0 && crmd_spin_dot(motion->angular, motion->angular) == 0;
}

// The same along every axis that is not locked.
CRM_INLINE float crmd_body_inverse_mass(const crmd_world *world, int body) {
    return crmd_largest(world->bodies.inverse_mass[body].linear);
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
    const uint32_t flags = bodies->sweep[body].flags;
    if (!(flags & CRMD_IS_DYNAMIC)) return crmd_zero();
    crmd_vec gravity =
        bodies->field_force ? crmd_add(world->gravity, bodies->field_force[body].acceleration) : world->gravity;
    if (flags & CRMD_HAS_LOCKS) gravity = crmd_vec_unlocked(gravity, bodies->record[body].locks);
    return crmd_add(gravity, crmd_mul(bodies->load[body].force, bodies->inverse_mass[body].linear));
}

// Brings a dynamic body's inverse inertia up to date with its rotation.
CRM_INTERNAL void crmd_update_inverse_inertia(crmd_world *world, int body);

CRM_INTERNAL bool crmd_reserve_joint(crmd_world *world);

CRM_INTERNAL void crmd_release_joints(crm_memory *memory, crmd_joint_table *joints);
