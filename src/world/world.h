// The world: its settings, its tables of bodies, shapes, pairs, contacts and joints, and accessors for them.
//
// Each table is a structure of arrays, indexed by the object's slot. Index zero is no object, except that body zero is
// the world itself for a joint. A table's columns are declared once, in a list from which its members, its growth and
// its copying are derived: STATE and LIST columns are copied, and WORK columns are not (see base/table.h).
#pragma once

#include "base/atomic.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/sort.h"
#include "base/table.h"
#include "base/thread_pool.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/place_near.h"
#include "geometry/tree.h"
#include "geometry/tree_build.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/feature.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/rule_records.h"

// clang-format off
#define CRMD_BODY_COLUMNS(STATE, LIST, WORK)                                                                           \
    STATE(crmd_body_record, record)        /* what a step seldom reads */                                              \
    STATE(crmd_body_sweep, sweep)          /* its flags, and bounds on its motion */                                   \
    STATE(crmd_dframe, transform)          /* of its centre of mass */                                                 \
    STATE(crmd_dframe, start_transform)    /* before the latest step */                                                \
    STATE(crmd_velocity, velocity)                                                                                     \
    STATE(crmd_velocity, start_velocity)   /* before the latest step */                                                \
    STATE(crmd_velocity, delta)            /* its displacement since the start of the step */                          \
    STATE(crmd_inverse_mass, inverse_mass) /* and inverse inertia, in world axes */                                    \
    STATE(crmd_principal_inertia, inertia) /* in its own axes */                                                       \
    STATE(crmd_load, load)                 /* applied force and damping */                                             \
    STATE(crmd_vec, local_center)          /* of mass, from its origin; zero unless it is dynamic */                   \
    STATE(float, sleep_speed)              /* as the game gave it: zero means the default */                           \
    STATE(crmd_vec, rest_velocity)         /* its velocity when its sleep_time began */                                \
    STATE(crmd_substep_state, substeps)    /* of its island */                                                         \
    WORK(int, trajectory)                  /* its index in continuous collision during that stage, and else zero */    \
    LIST(int, stepped, stepped_count)      /* the bodies that were awake in the latest step */                         \
    WORK(int, queue)                       /* for searches of the constraint graph */
// clang-format on

// A body that is not awake has no velocity, delta or sweep, and its start_transform is its transform.
typedef struct crmd_body_table {
    crm_table table;
    crm_slots slots;
    crm_bits awake;
    CRM_DECLARE_COLUMNS(CRMD_BODY_COLUMNS)
    crmd_field_force *field_force; // by body; null until the world has forces, whose table holds it (world/effects.h)
} crmd_body_table;

// The broad phase's trees. Planes have their own, since an infinite AABB would spoil any node that it shared.
enum { CRMD_MOVING_TREE, CRMD_STATIC_TREE, CRMD_PLANE_TREE, CRMD_TREES };

typedef struct crmd_terrain crmd_terrain;

// clang-format off
#define CRMD_SHAPE_COLUMNS(STATE, LIST, WORK)                                                                          \
    STATE(crmd_shape_record, record)                                                                                   \
    STATE(crmd_shape_setting, setting) /* what a step seldom reads */                                                  \
    STATE(crmd_leaf, leaf)             /* its fat AABB, now and when pairs were last found */                          \
    STATE(int, proxy)                  /* its place in its tree; zero if it is in none */                              \
    STATE(uint8_t, tree)               /* which tree that is */                                                        \
    STATE(bool, moved)                 /* it is in the move buffer */                                                  \
    WORK(bool, is_partner)             /* of the shape whose new pairs are being made, and else false */               \
    LIST(int, move_buffer, move_count) /* the shapes whose fat AABBs have changed since pairs were last found */
// clang-format on

typedef struct crmd_shape_table {
    crm_table table;
    crm_slots slots;
    CRM_DECLARE_COLUMNS(CRMD_SHAPE_COLUMNS)
    crmd_tree trees[CRMD_TREES];
    crmd_dvec tree_base; // what their AABBs and the fat AABBs are measured from: see collision/recenter.h
    crm_slots polytope_slots;
    CRM_ARRAY(crmd_polytope *) polytopes;              // convex hulls, by slot
    CRM_ARRAY(crmd_shared_geometry *) polytope_owners; // by slot; null for a hull that the world owns
    crm_slots terrain_slots;
    CRM_ARRAY(crmd_terrain) terrains; // by slot
} crmd_shape_table;

// clang-format off
#define CRMD_PAIR_COLUMNS(STATE, LIST, WORK)                                                                           \
    STATE(uint32_t, flags)          /* CRMD_PAIR_ bits */                                                              \
    STATE(uint8_t, point_count)     /* of its manifold. An awake pair with points is in the solver */                  \
    STATE(uint8_t, role)            /* CRMD_PLAIN_PAIR, CRMD_TERRAIN_PAIR or CRMD_SUB_PAIR */                          \
    STATE(crmd_pair_bodies, bodies)                                                                                    \
    STATE(crmd_pair, pair)                                                                                             \
    STATE(crmd_vec, base)           /* of its contact, if it is CRMD_PAIR_FIXED: see collision/world_manifold.h */     \
    STATE(int, ruled)               /* one more than its index in ruled_pairs, or zero */                              \
    STATE(int, contact_index)       /* in the contact table; zero if it has no contact */
// clang-format on

// A pair exists exactly when its shapes may collide and their fat AABBs overlapped when last tested. So a pair is new
// exactly when they overlap now and did not before, and the broad phase needs no hash set of pairs.
typedef struct crmd_pair_table {
    crm_table table;
    int count;        // the highest index so far; some up to it are free
    int first_free;   // the head of the free list, or zero
    int used;         // pairs that exist
    int sensors;      // those of them that have a sensor
    int sub_pairs;    // and those that are sub-pairs
    crm_bits awake;   // pairs that have an awake body, or have changed
    crm_bits pending; // awake, and not yet updated by the narrow phase in this step
    crm_bits serial;  // those whose update the parallel narrow phase has left for the main thread to finish
    CRM_DECLARE_COLUMNS(CRMD_PAIR_COLUMNS)
    bool after_failed_step; // the latest step failed, and may have left pairs that break the rule above

    // The body whose contact anchors have yet to follow its centre of mass, or zero: see world/anchors.h.
    int shifted_body;
    crmd_vec center_shift;

    // The body that last lost a shape since the latest step, or zero; and how many of its pairs edges_by_shape holds,
    // or zero. See collision/shape_pairs.h.
    int stripped_body, indexed_pairs;
} crmd_pair_table;

// An edit visits all the pairs of a body that has no more than this.
enum { CRMD_MANY_PAIRS = 32 };

// clang-format off
#define CRMD_CONTACT_COLUMNS(STATE, LIST, WORK)                                                                        \
    STATE(crmd_contact_record, record)                                                                                 \
    STATE(int, pair)                   /* the pair that it belongs to */
// clang-format on

// Most pairs do not touch, so contacts have a table of their own. It has no gaps, and its order means nothing.
typedef struct crmd_contact_table {
    crm_table table;
    crm_atomic count; // not counting row zero, which stays blank
    CRM_DECLARE_COLUMNS(CRMD_CONTACT_COLUMNS)
} crmd_contact_table;

// clang-format off
#define CRMD_JOINT_COLUMNS(STATE, LIST, WORK)                                                                          \
    STATE(crmd_joint_edge, edge)       /* its bodies, and its links in their lists */                                  \
    STATE(crmd_joint_frames, frames)   /* where it is on each body */                                                  \
    STATE(crmd_joint_bases, bases)     /* what those frames are measured from */                                       \
    STATE(crmd_joint_forces, forces)   /* from the latest step, for the warm start and for the game */                 \
    STATE(crmd_joint_setting, setting) /* what the game has asked for */
// clang-format on

typedef struct crmd_joint_table {
    crm_table table;
    crm_slots slots;
    CRM_DECLARE_COLUMNS(CRMD_JOINT_COLUMNS)
    int breakable; // how many have a break_force or a break_torque
} crmd_joint_table;

// The friction and restitution that the game has set for two materials.
typedef struct crmd_pairing_entry {
    uint64_t key; // the two materials' ids
    crm_pairing pairing;
} crmd_pairing_entry;

typedef struct crmd_label_record {
    uint64_t id;
    crmd_dvec origin; // what its pose is measured from
    crmd_pose pose;
    crmd_vec size;
    int name, text; // where each string starts in the labels' text
} crmd_label_record;

// The game's names and notes. They are copied and saved with the world, and the step never reads them.
typedef struct crmd_labels {
    CRM_ARRAY(crmd_label_record) records;
    CRM_ARRAY(char) text;
    uint64_t fingerprint; // a hash of both arrays, by which a copy skips them when they are unchanged
} crmd_labels;

// An event that has yet to be published. Its own point is filled in when the game reads it.
typedef struct crmd_pending_event {
    crmd_event event;
    crmd_dvec point;
} crmd_pending_event;

// Where a body was before the first part of a step: see dynamics/long_step.h.
typedef struct crmd_step_start {
    crmd_dframe frame;
    int body;
} crmd_step_start;

// Each is defined by the module that owns it.
typedef struct crmd_solver crmd_solver;
typedef struct crmd_impacts crmd_impacts;
typedef struct crmd_rigs crmd_rigs;
typedef struct crmd_force_table crmd_force_table;
typedef struct crmd_characters crmd_characters;
typedef struct crmd_particle_sets crmd_particle_sets;
typedef struct crmd_vehicles crmd_vehicles;

// The world's settings, each with how it is saved (base/archive.h). They are declared, copied and saved from this list,
// so a change to it is a new version of the file format.
// clang-format off
#define CRMD_WORLD_SETTINGS(SETTING)                                                                                   \
    SETTING(uint32_t, tag, CRM_AS_WORD)             /* in each of its handles, to tell them from another world's */    \
    SETTING(crmd_vec, gravity, CRM_AS_NUMBER)                                                                          \
    SETTING(float, unit, CRM_AS_NUMBER)             /* length units in a metre */                                      \
    SETTING(float, substep_rate, CRM_AS_NUMBER)     /* Hz */                                                           \
    SETTING(float, impact_threshold, CRM_AS_NUMBER) /* the closing speed under which an impact sends no event */       \
    SETTING(uint32_t, ignore_events, CRM_AS_WORD)   /* a bit for each crm_event_type */                                \
    SETTING(bool, never_sleep, CRM_AS_CHOICE)

// The world's growing arrays, each with the type of its items. They are declared, copied and released from this list.
#define CRMD_WORLD_ARRAYS(STATE, WORK)                                                                                 \
    STATE(crmd_pairing_entry, pairings) /* in order of key */                                                          \
    STATE(crmd_event, events)           /* of the latest step, in time order */                                        \
    STATE(crmd_dvec, event_points)      /* one for each of those */                                                    \
    STATE(crmd_pending_event, pending_events) /* found since then */                                                   \
    STATE(crmd_joint_detail, joint_details) /* of the joints that have one, in no order */                             \
    STATE(crmd_path_knot, path_knots)   /* of all path joints */                                                       \
    STATE(crmd_ignored_pair, ignored_pairs) /* in order of key */                                                      \
    STATE(crmd_passage, passages)                                                                                      \
    STATE(crmd_ruled_pair, ruled_pairs) /* in no order, and with no gaps */                                            \
    WORK(crmd_stop, stops)              /* of this step */                                                             \
    WORK(crmd_step_start, step_starts)  /* of the bodies that have moved in a long step */                             \
    WORK(crmd_velocity, reaction_sums)  /* by joint: its impulse so far in a long step */                              \
    WORK(crm_sort_item, sort_buffer)                                                                                   \
    WORK(crm_sort_item, edges_by_shape) /* of pairs.stripped_body */                                                   \
    WORK(crm_sort_item, new_pairs)      /* found by the broad phase */
// clang-format on

#define CRMD_DECLARE_SETTING(type, name, storage) type name;
#define CRMD_DECLARE_ARRAY(type, name) CRM_ARRAY(type) name; // NOLINT(bugprone-macro-parentheses)

struct crmd_world {
    // What belongs to this instance, and is never copied to another.
    crm_thread_pool pool;
    crm_memory memory;
    crm_report report;    // the latest error
    crm_atomic reporting; // a lock, which a reader holds while it writes the report or the events' points
    crmd_hook_state hooks;

    // The state of the simulation.
    CRMD_WORLD_SETTINGS(CRMD_DECLARE_SETTING)
    crmd_dvec origin;        // what the game's positions are measured from. No step depends on it
    bool event_points_stale; // the events' own points have yet to be filled in, or measured from there
    crmd_body_table bodies;
    crmd_shape_table shapes;
    crmd_pair_table pairs;
    crmd_contact_table contacts;
    crmd_joint_table joints;
    CRMD_WORLD_ARRAYS(CRMD_DECLARE_ARRAY, CRMD_DECLARE_ARRAY)
    crmd_labels labels;
    crm_stats stats; // of the latest step
    uint32_t steps;  // taken so far
    float seconds;   // the length of the step or the part of one that is being taken, or else of the latest step
    bool loaded;     // from a file, whose links have been checked but not its numbers: the validator leaves those alone

    // The awake bodies, or the contacts and joints among them, have changed since the solver last built its islands.
    // The islands and bodies.stepped are then out of date. Only the solver clears it.
    bool awake_graph_changed;

    // What one stage of a step tells a later one.
    bool aabbs_changed;           // some fat AABB has changed
    bool any_continuous;          // some pair is left to continuous collision
    bool any_initial_overlap;     // some awake pair may have an initial_overlap
    bool any_can_roll;            // some awake body is flagged as CRMD_CAN_ROLL
    bool any_in_crowd;            // some awake body is flagged as CRMD_IN_CROWD
    bool any_thinned;             // some awake body may be flagged as CRMD_HAS_THINNED_PAIRS
    bool any_large_body_bounces;  // see crmd_large_body_that_bounces
    bool any_teleported;          // some awake body is flagged as CRMD_WAS_TELEPORTED
    bool any_impulse_limit;       // some contact in the solver has a max_impulse
    bool rules_lack_memory;       // it ran out where a contact rule could not say so
    float later_seconds;          // in the parts of a long step after this one
    crm_atomic parallel_work;     // see world/work.h
    crm_atomic new_pair_count;    // found by the broad phase, even beyond the capacity of new_pairs
    crm_atomic body_summary;      // CRMD_ANY_ bits from a parallel loop over bodies
    crm_atomic any_contact_event; // the solver has flagged a pair as CRMD_PAIR_NEEDS_EVENTS
    crm_atomic diverged;          // a body may have blown up in the stage that has just run

    // The working memory of the solver and of continuous collision. Null in a snapshot, which is never stepped.
    crmd_solver *solver;
    crmd_impacts *impacts;

    // The state of each feature, which is null until it is first used, and the hooks through which it is reached.
    crmd_force_table *forces;
    crmd_rigs *rigs;
    crmd_particle_sets *particle_sets;
    crmd_characters *characters;
    crmd_vehicles *vehicles;
    crmd_features features;
};

// Takes and releases the lock of a world that others may be reading. The first returns it for writing what that guards.
CRM_INTERNAL crmd_world *crmd_lock_world(const crmd_world *world);
CRM_INLINE void crmd_unlock_world(crmd_world *world) { crm_atomic_store(&world->reporting, 0); }

// Each of these that reserves returns false when memory runs out, and leaves the world as it was.

// Make room for one more object.
CRM_INTERNAL bool crmd_reserve_body(crmd_world *world);
CRM_INTERNAL bool crmd_reserve_shape(crmd_world *world);
CRM_INTERNAL bool crmd_reserve_joint(crmd_world *world);

// Make room in the columns for the indices below `rows`, and leave the slots alone.
CRM_INTERNAL bool crmd_reserve_body_rows(crmd_world *world, int rows);
CRM_INTERNAL bool crmd_reserve_shape_rows(crmd_world *world, int rows);
CRM_INTERNAL bool crmd_reserve_joint_rows(crmd_world *world, int rows);

// Makes room for `more` pairs than there are.
CRM_INTERNAL bool crmd_reserve_pairs(crmd_world *world, int more);

// Makes room for `count` contacts in all.
CRM_INTERNAL bool crmd_reserve_contacts(crmd_world *world, int count);

// Frees the tables, arrays and labels, as part of destroying the world.
CRM_INTERNAL void crmd_release_tables(crmd_world *world);

CRM_INLINE int crmd_contact_count(const crmd_contact_table *contacts) { return crm_atomic_load(&contacts->count); }

// The contact of a pair that has points.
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

// Whether a body has any of the flags.
CRM_INLINE bool crmd_body_is(const crmd_world *world, int body, uint32_t flags) {
    return (world->bodies.sweep[body].flags & flags) != 0;
}

// The edge after this one in its body's list, or zero. An edge is a pair's index times two, plus the body's side.
CRM_INLINE int crmd_next_edge(const crmd_world *world, int edge) { return world->pairs.pair[edge / 2].next[edge % 2]; }

// The body at the far end of an edge.
CRM_INLINE int crmd_edge_other(const crmd_world *world, int edge) {
    return world->pairs.bodies[edge / 2].body[1 - edge % 2];
}

// The first sub-pair of a terrain pair, or the next after a sub-pair; or zero.
CRM_INLINE int crmd_next_sub_pair(const crmd_world *world, int pair) {
    const int before = world->pairs.pair[pair].previous[1] / 2;
    return before && world->pairs.role[before] == CRMD_SUB_PAIR ? before : 0;
}

// The terrain pair that a sub-pair belongs to. Any other pair is its own.
CRM_INLINE int crmd_parent_pair(const crmd_world *world, int pair) {
    while (world->pairs.role[pair] == CRMD_SUB_PAIR) pair = world->pairs.pair[pair].next[1] / 2;
    return pair;
}

// The edge after a joint's edge in its body's list, and the body at its far end.
CRM_INLINE int crmd_next_joint(const crmd_world *world, int edge) {
    return world->joints.edge[edge / 2].next[edge % 2];
}
CRM_INLINE int crmd_joint_other(const crmd_world *world, int edge) {
    return world->joints.edge[edge / 2].body[1 - edge % 2];
}

// Whether any joint of a body is `braced`.
CRM_INLINE bool crmd_is_braced(const crmd_world *world, int body) {
    for (int edge = world->bodies.record[body].first_joint; edge; edge = crmd_next_joint(world, edge))
        if (world->joints.edge[edge / 2].braced) return true;
    return false;
}

CRM_INLINE crmd_dynamic_sides crmd_edge_dynamic_sides(const crmd_world *world, int edge) {
    return (crmd_dynamic_sides)world->joints.edge[edge / 2].dynamic_sides;
}

// Whether a joint between two bodies keeps their shapes from colliding.
CRM_INTERNAL bool crmd_joint_disables_collision(const crmd_world *world, int a, int b);

// Set and clear CRMD_PAIR_ flags.
CRM_INLINE void crmd_pair_set(crmd_world *world, int pair, unsigned flags) { world->pairs.flags[pair] |= flags; }
CRM_INLINE void crmd_pair_unset(crmd_world *world, int pair, unsigned flags) { world->pairs.flags[pair] &= ~flags; }

// A shape's geometry, in its own frame.
CRM_INLINE crmd_convex crmd_shape_convex(const crmd_world *world, const crmd_shape_record *shape) {
    const crmd_convex convex = {shape->type, shape->radius, shape->half,
                                shape->polytope ? world->shapes.polytopes.at[shape->polytope] : NULL};
    return convex;
}

// A shape's frame, from its body's centre of mass.
CRM_INLINE crmd_frame crmd_shape_local_frame(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_frame_make(crmd_sub(shape->local.position, world->bodies.local_center[shape->body]), shape->local.rot);
}

// A shape's frame in the world.
CRM_INLINE crmd_dframe crmd_shape_frame(const crmd_world *world, const crmd_shape_record *shape) {
    return crmd_dframe_mul(world->bodies.transform[shape->body], crmd_shape_local_frame(world, shape));
}

// The same from a base point. A plane's position is the point of it that is nearest to that.
CRM_INLINE crmd_frame crmd_shape_frame_near(const crmd_world *world, const crmd_shape_record *shape, crmd_dvec base) {
    const crmd_dframe frame = crmd_shape_frame(world, shape);
    return shape->type == CRM_PLANE ? crmd_plane_near(shape->half, frame, base) : crmd_frame_from(base, frame);
}

// The frame of a body's origin, given that of its centre of mass.
CRM_INLINE crmd_dframe crmd_origin_frame(const crmd_world *world, int body, crmd_dframe centered) {
    return crmd_dframe_make(crmd_dframe_point(centered, crmd_neg(world->bodies.local_center[body])), centered.rot);
}

// From one body's centre of mass to another's.
CRM_INLINE crmd_vec crmd_offset_between(const crmd_world *world, int from, int to) {
    return crmd_offset_from(world->bodies.transform[from].position, world->bodies.transform[to].position);
}

CRM_INLINE bool crmd_body_is_static(const crmd_world *world, int body) {
    return !crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC);
}

// Between the game's positions and the world's.
CRM_INLINE crmd_dvec crmd_import_point(const crmd_world *world, crmd_vec point) {
    return crmd_point_at(world->origin, point);
}
CRM_INLINE crmd_vec crmd_export_point(const crmd_world *world, crmd_dvec point) {
    return crmd_offset_from(world->origin, point);
}
CRM_INLINE crmd_dframe crmd_import_pose(const crmd_world *world, crmd_pose pose) {
    return crmd_dframe_at(world->origin, crmd_frame_import(pose));
}
CRM_INLINE crmd_pose crmd_export_pose(const crmd_world *world, crmd_dframe frame) {
    return crmd_frame_export(crmd_frame_from(world->origin, frame));
}

// An AABB that is measured from a base point, as the broad phase has it; and the reverse.
CRM_INLINE crmd_bounds crmd_aabb_in_trees(const crmd_world *world, crmd_dvec base, crmd_bounds aabb) {
    return crmd_bounds_rebase(aabb, base, world->shapes.tree_base);
}
CRM_INLINE crmd_bounds crmd_aabb_from_trees(const crmd_world *world, crmd_dvec base, crmd_bounds aabb) {
    return crmd_bounds_rebase(aabb, world->shapes.tree_base, base);
}

// v + w x r, for the point at `arm` from the centre of mass.
CRM_INLINE crmd_vec crmd_point_velocity(const crmd_velocity *velocity, crmd_vec arm) {
    return crmd_add(velocity->linear, crmd_spin_cross(velocity->angular, arm));
}

CRM_INLINE bool crmd_velocity_is_zero(const crmd_velocity *velocity) {
    return crmd_length_squared(velocity->linear) == 0 && crmd_spin_dot(velocity->angular, velocity->angular) == 0;
}

// The same along every axis that is not locked.
CRM_INLINE float crmd_body_inverse_mass(const crmd_world *world, int body) {
    return crmd_largest(world->bodies.inverse_mass[body].linear);
}

// Zeroes the components along which `locks` forbids translation.
CRM_INLINE crmd_vec crmd_vec_unlocked(crmd_vec v, uint32_t locks) {
    crmd_vec free_axes = crmd_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
        if (!(locks & (uint32_t)CRM_LOCK_X << axis)) free_axes = crmd_add(free_axes, crmd_unit(axis));
    return crmd_mul(v, free_axes);
}

// The acceleration that gravity, fields and applied forces give a body that touches nothing.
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
