// What a world stores about its rigs, and about the bodies that they collide with. A rig is a rope, cloth or soft body:
// point masses with distance constraints (sticks), angle constraints (bends), and ties to the world or to bodies.
#pragma once

#include "base/heap.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/table.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/world.h"

// Consecutive points share their queries of the broad phase, in groups.
enum {
    CRMD_POINT_GROUP_POINTS = 32, // one bit each in a mask
    CRMD_POINT_GROUP_SHAPES = 14  // with more shapes near, a group queries the trees in every substep
};

// The most that a rig may multiply the substep rate by. Each doubling makes a stick four times as stiff.
enum { CRMD_MAX_SUBSTEP_MULTIPLIER = 16 };

// 1/s. What has just been stiffened tolerates the error that it had, so that it does not jerk. That fades at this rate:
// too slowly to throw a load, and gone before it is noticed.
#define CRMD_TOLERATED_ERROR_DECAY 4.0f

// What the constraints read and write of a point. Within a step its position is a displacement from where it started,
// which keeps its precision far from the origin.
typedef struct crmd_point_delta {
    CRM_QUADS crmd_vec delta;
    float inverse_mass; // zero while the point is tied to something that is not dynamic
} crmd_point_delta;

// The rest of a point. Its tether is a long-range attachment: it may go no farther from a tied point than the sticks
// between them are long.
typedef struct crmd_point {
    CRM_QUADS crmd_vec position; // at the start of the step
    crmd_vec previous_delta;     // at the start of the substep
    crmd_vec velocity;
    float inverse_mass;
    int tie;         // one more than the index of its tie, or zero
    int tether_root; // the tied point that its tether leads to, or -1
    float tether_length;
} crmd_point;

// Holds a point: to the world (a pin), or to a body (an attachment).
typedef struct crmd_tie {
    uint64_t handle; // of the body, or zero
    int point, body;
    crmd_dvec target; // in the world, or in the frame of the body's origin
    bool dynamic;     // whether the body is
} crmd_tie;

typedef struct crmd_stick_links {
    int next_end[2]; // after each of its ends, in the list of ends at that point; or -1
    int lane;        // its batch's index times eight, plus its lane there
} crmd_stick_links;

// Eight sticks that share no point, and so can be solved at once. An unused lane joins the rig's dummy point to itself.
typedef struct crmd_stick_batch {
    crmd_vec_x8 span;            // from a to b at the start of the step
    crm_lanes tolerated_stretch; // added to the rest length, and fading, so that a stick which has just been stiffened
                                 // does not jerk
    int a[CRM_LANES], b[CRM_LANES], stick[CRM_LANES];
    float length[CRM_LANES], inverse_length[CRM_LANES], compliance[CRM_LANES];
    float min_error[CRM_LANES]; // zero for a slack stick, which never pushes; or else -CRM_HUGE
    float tear_length[CRM_LANES];
    float spring_stretch[CRM_LANES]; // compliance times tension, in the latest substep
    unsigned taut;                   // a bit for each compliant stick whose strand pulled in that substep
} crmd_stick_batch;

// The shapes near a group of consecutive points.
typedef struct crmd_point_group {
    crmd_bounds bounds; // around its points, at the start of the step
    crmd_bounds aabb;   // that the trees were queried with
    int count;          // of shapes found, which may be more than the list holds
    int shapes[CRMD_POINT_GROUP_SHAPES];
} crmd_point_group;

// A rig has a table for each kind of its parts. They are sized when it is built, and never grow.
typedef enum crmd_rig_table {
    CRMD_POINT_TABLE, // has a dummy point after the last, for the unused lanes of batches
    CRMD_STICK_TABLE,
    CRMD_BEND_TABLE,
    CRMD_BATCH_TABLE,
    CRMD_GROUP_TABLE,
    CRMD_RIG_TABLES
} crmd_rig_table;

// Their columns, all of which are state. The members, their allocation and their copying are derived from this list.
// An end of a stick is the stick's index times two, plus 0 for a or 1 for b.
// clang-format off
#define CRMD_RIG_COLUMNS(STATE)                                                                                        \
    STATE(crmd_point, points, CRMD_POINT_TABLE)                                                                        \
    STATE(crmd_point_delta, deltas, CRMD_POINT_TABLE)                                                                  \
    STATE(crmd_vec, start_velocities, CRMD_POINT_TABLE)  /* to undo a step */                                          \
    STATE(int, first_end, CRMD_POINT_TABLE)              /* the head of the list of ends at each point, or -1 */       \
    STATE(crmd_stick, sticks, CRMD_STICK_TABLE)                                                                        \
    STATE(crmd_stick_links, links, CRMD_STICK_TABLE)                                                                   \
    STATE(crmd_bend, bends, CRMD_BEND_TABLE)                                                                           \
    STATE(float, tolerated_angles, CRMD_BEND_TABLE)      /* like a stick's tolerated stretch */                        \
    STATE(crmd_stick_batch, batches, CRMD_BATCH_TABLE)                                                                 \
    STATE(crmd_point_group, groups, CRMD_GROUP_TABLE)
// clang-format on

#define CRMD_DECLARE_RIG_COLUMN(type, name, table) type *name;

typedef struct crmd_rig_record {
    crm_table tables[CRMD_RIG_TABLES];
    int point_count, stick_count, bend_count, batch_count, group_count;
    CRMD_RIG_COLUMNS(CRMD_DECLARE_RIG_COLUMN)
    CRM_ARRAY(crmd_tie) ties;

    crmd_vec base; // what its points, pins and AABBs are measured from. It follows the first point
    float radius, friction, damping;
    float mean_stick_length;
    float tolerance; // the strain above which it takes shorter substeps
    crm_filter filter;
    bool never_sleep;
    bool elastic; // it was built with a stick that has compliance
    int tearable; // sticks that may yet tear

    bool awake;
    bool tethers_stale;         // they must be found afresh
    bool anchored;              // one of its points is tied to something that is not dynamic
    bool touched;               // a shape pushed a point in the latest substep
    bool grounded;              // one that is not dynamic did
    bool pushes;                // it has pushed a body in this step
    int body;                   // one that it is coupled to in this step, or zero
    float reach;                // how far it and the bodies near it can move towards each other in this step
    float max_proxy_offset;     // of the bodies near it, at the start of the step
    int substep_multiplier;     // of the world's substep rate: a power of two
    float rate;                 // substeps a second that it asks for in this step
    float min_rate;             // that the speed of its bodies calls for
    int tears_left;             // that there is room to report in this step
    float strain;               // the largest correction of a stick in this substep, over the stick's length
    float low_strain_time;      // s for which a smaller substep_multiplier would have done
    float sleep_time;           // s for which it has been slow
    crmd_vec anchor_velocity;   // the mean velocity of its anchored points
    crmd_bounds aabb;           // around its points
    uint64_t surroundings_hash; // while it sleeps: a hash of all that could disturb it
} crmd_rig_record;

// A dynamic body as the rigs see it. See body_proxies.h.
typedef struct crmd_body_proxy {
    uint64_t handle;                        // of the body
    uint64_t step_stamp;                    // the rigs' step_count when it was last near a rig
    bool asleep;                            // it fell asleep in that step
    crmd_velocity lag, jump, tolerated_lag; // their sum is the offset from the body to the proxy, between steps
    float lag_substep;                      // s: the length of the substep that left the lag

    // Within a step. Positions are those of the centre of mass, measured from where the body began the step.
    crmd_frame body_frame;          // at the start of the solver's substep
    crmd_velocity body_velocity;    // then
    crmd_frame before, now;         // of the proxy, at the start and end of the rigs' substep
    crmd_velocity offset;           // from body_frame to now
    crmd_velocity push;             // the velocity that rigs have added in the solver's substep
    crmd_inverse_mass inverse_mass; // at body_frame
} crmd_body_proxy;

struct crmd_rigs {
    crm_slots slots;
    CRM_ARRAY(crmd_rig_record) records; // by slot
    CRM_ARRAY(crmd_body_proxy) proxies; // by body, up to its capacity; its count is not used
    crm_ints awake;                     // the rigs that are awake in this step
    crm_heap tether_queue;              // working memory for the shortest paths that give tethers their lengths
    uint64_t step_count;                // steps in which the world has had a rig
};

// One substep of one rig. Each of the solver's substeps is cut into one or more of these parts.
typedef struct crmd_rig_substep {
    crmd_world *world;
    crmd_rig_record *rig;
    int island;                // that the rig is solved with, or -1
    int part, parts;           // counted from one
    float time;                // s from the start of the step to the end of the substep
    float h;                   // its length
    float excess_rate_squared; // (1 / h)^2 over that of the rate which the rig asks for; at least one
} crmd_rig_substep;

// The index of the next rig after `rig`, or zero.
CRM_INLINE int crmd_next_rig(const crmd_world *world, int rig) {
    const crmd_rigs *rigs = world->rigs;
    for (rig++; rigs && rig < rigs->slots.all.count; rig++)
        if (crm_slots_in_use(&rigs->slots, rig)) return rig;
    return 0;
}

CRM_INLINE crmd_rig crmd_rig_handle(const crmd_world *world, int rig) {
    const crmd_rig handle = {crm_slots_handle(&world->rigs->slots, world->tag, rig)};
    return handle;
}

// A position that is measured from a rig's base, in the world; and the reverse.
CRM_INLINE crmd_dvec crmd_rig_point(const crmd_rig_record *rig, crmd_vec position) {
    return crmd_point_at(crmd_dvec_of(rig->base), position);
}
CRM_INLINE crmd_vec crmd_offset_in_rig(const crmd_rig_record *rig, crmd_dvec point) {
    return crmd_offset_from(crmd_dvec_of(rig->base), point);
}

// The same between its AABBs and those of the broad phase.
CRM_INLINE crmd_bounds crmd_rig_aabb_in_trees(const crmd_world *world, const crmd_rig_record *rig, crmd_bounds aabb) {
    return crmd_aabb_in_trees(world, crmd_dvec_of(rig->base), aabb);
}
CRM_INLINE crmd_bounds crmd_fat_aabb_in_rig(const crmd_world *world, const crmd_rig_record *rig, int shape) {
    return crmd_aabb_from_trees(world, crmd_dvec_of(rig->base), world->shapes.leaf[shape].aabb);
}

// From point a to point b, as they now are.
CRM_INLINE crmd_vec crmd_rig_span(const crmd_rig_record *rig, int a, int b) {
    return crmd_add(crmd_sub(rig->points[b].position, rig->points[a].position),
                    crmd_sub(rig->deltas[b].delta, rig->deltas[a].delta));
}

// Makes room for `rows` in one of a rig's tables. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_rig_table(crm_memory *memory, crmd_rig_record *rig, crmd_rig_table table, int rows);

// Fits the AABBs of a rig and of its groups to its points.
CRM_INTERNAL void crmd_bound_rig(const crmd_world *world, crmd_rig_record *rig);

// Frees what a rig holds, and zeroes its record.
CRM_INTERNAL void crmd_release_rig(crm_memory *memory, crmd_rig_record *rig);

// Leaves the world as one that has never had a rig.
CRM_INTERNAL void crmd_release_rigs(crmd_world *world);
