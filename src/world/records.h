// The records of a world's bodies, shapes, pairs and contacts. world.h arranges them in tables.
//
// A body has a list of shapes. Two shapes whose fat AABBs overlap form a pair, and a pair whose shapes touch or nearly
// do also has a contact, which is what the solver sees. A convex shape is a core (a point, segment, box, hull, cylinder
// or cone) that is rounded by a radius. Records refer to each other by index, and zero is "none".
#pragma once

#include "base/lanes.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// A record that begins with CRM_QUADS is gathered into SIMD lanes four floats at a time, and so holds only floats.

// A velocity, or a displacement.
typedef struct crmd_velocity {
    CRM_QUADS crmd_vec linear;
    crmd_spin angular;
} crmd_velocity;

// A body's rotation in a substep, and its displacement since the start of the step.
typedef struct crmd_transform {
    CRM_QUADS crmd_frame frame;
} crmd_transform;

// Inverse mass along each world axis, and inverse inertia in world axes. Zero for a locked axis, and for a body that
// is not dynamic.
typedef struct crmd_inverse_mass {
    CRM_QUADS crmd_vec linear;
    crmd_inertia angular;
} crmd_inverse_mass;

// The applied force and torque for a body's next step, gravity aside, and its damping.
typedef struct crmd_load {
    CRM_QUADS crmd_vec force;
    crmd_spin torque;
    float linear_damping, angular_damping; // 1/s
} crmd_load;

// What a body's effects and the regions around it do to it in a step, on top of gravity and its load.
typedef struct crmd_field_force {
    CRM_QUADS crmd_vec acceleration;
    crmd_spin torque;
    float linear_damping, angular_damping; // 1/s
    crmd_vec drive;                        // the linear damping times the velocity of the air or water
} crmd_field_force;

// A body's flags. It is static if it is neither dynamic nor kinematic.
enum {
    CRMD_IS_DYNAMIC = 1 << 0,
    CRMD_IS_KINEMATIC = 1 << 1,
    CRMD_IS_DISABLED = 1 << 2,
    CRMD_IS_AWAKE = 1 << 3,
    CRMD_NEVER_SLEEPS = 1 << 4,
    CRMD_HAS_LOCKS = 1 << 5,            // some axis of translation or rotation is locked
    CRMD_HAS_APPLIED_FORCE = 1 << 6,    // its load holds forces that last one step
    CRMD_AABB_CHANGED = 1 << 7,         // one of its fat AABBs has changed in this step
    CRMD_HAS_MOVED = 1 << 8,            // it has been through a step
    CRMD_HAS_CUSTOM_MASS = 1 << 9,      // the game has overridden its mass
    CRMD_JUST_WOKE = 1 << 10,           // since the start of the step
    CRMD_WAS_TELEPORTED = 1 << 11,      // it was created or teleported since its last step
    CRMD_HAS_INITIAL_OVERLAP = 1 << 12, // one of its pairs has an initial_overlap in this step
    CRMD_IN_CROWD = 1 << 13,            // see dynamics/continuous/crowds.h
    CRMD_HAS_SLEEP_SPEED = 1 << 14,     // its sleep_speed is not zero
    CRMD_WAS_PUSHED_OUT = 1 << 15,      // overlap recovery moved it in its latest step
    CRMD_IS_COUPLED = 1 << 16,          // a feature pushed it in the latest solve: see dynamics/coupling.h
    CRMD_MOTOR_CHANGED = 1 << 17,       // its motor is about to swing it, so its velocity says nothing of its next step
    CRMD_IS_AXISYMMETRIC = 1 << 18,     // its shapes are all cylinders and cones on one axis through its centre
    CRMD_CAN_ROLL = 1 << 19,            // one of its shapes is a cylinder or cone whose axis passes through its centre
    CRMD_IS_COMPOUND = 1 << 20,         // it has several shapes, and its core_half is set
    CRMD_HAS_MANY_OVERLAPS = 1 << 21,   // overlap recovery last found it in more than CRMD_MAX_OVERLAPS other bodies
    CRMD_WAS_RESHAPED = 1 << 22,        // one of its shapes has changed since its last step: see api/lift.h
    CRMD_IS_FAST = 1 << 23,             // it moved far enough in its latest step to need continuous collision
    CRMD_HAS_STEP_START = 1 << 24,      // it is in the world's step_starts
    CRMD_HAS_THINNED_PAIRS = 1 << 25,   // its pair_halvings is not zero
    CRMD_IN_PILE_UP = 1 << 26           // see dynamics/continuous/crowds.h
};

// A body's flags, and bounds on its motion in a step: all that the broad and narrow phases read of most bodies. An arc
// is a rotation, given as the farthest that it carries any point of the body's cores. The spin of an
// axisymmetric body about its axis does not count.
typedef struct crmd_body_sweep {
    crmd_vec last_delta;      // its translation in the latest step
    crmd_vec predicted_delta; // and in the next, if nothing were in the way
    float last_arc, predicted_arc;
    uint32_t flags;
    float sagitta;        // a bound on how far its predicted path bends from a straight line
    float aabb_clearance; // it can move this far before a shape may leave its fat AABB
    float aabb_slack;     // or deviate this far from predicted_delta
    float max_extent;     // from its centre of mass to the farthest point of a core
    float convex_radius;  // the largest radius of its shapes
    float min_extent;     // of its thinnest shape
    float sleep_time;     // s for which it has been slow
    float crowd_time;     // s for which it stays CRMD_IN_CROWD or CRMD_IN_PILE_UP
} crmd_body_sweep;

// What an island keeps from step to step, in each of its bodies. See dynamics/substeps.h.
typedef struct crmd_substep_state {
    int level;
    float spare_time; // s for which a lower level would have done
} crmd_substep_state;

// Dynamic bodies that are connected by contacts and joints. See dynamics/islands.h.
typedef struct crmd_island crmd_island;

// The rest of a body, which a step seldom reads.
typedef struct crmd_body_record {
    int first_edge; // of its list of pairs. An edge is a pair's index times two, plus the side that this body is on
    int pair_count;
    int sole_fixed_shape; // the one shape on side 0 of all its CRMD_PAIR_FIXED pairs; -1 if there may be several
    int first_joint, joint_count; // its list of joints, whose edges are numbered likewise
    int dynamic_constraints;      // how many contacts and joints it has with dynamic bodies
    int fixed_constraints;        // and with static and kinematic ones
    int first_shape, last_shape, shape_count;
    uint32_t locks;          // CRM_LOCK_ bits
    uint32_t rules;          // see world/rule_records.h
    crmd_mass mass;          // in use
    crmd_mass shape_mass;    // what its shapes' densities give
    float removed_share;     // of its shapes, mass or inertia, subtracted from shape_mass since that was summed
    float given_mass;        // kg that shape_mass is scaled to, or zero
    float min_inertia;       // what the tension in its joints last called for, to keep it stable
    float recovery_time;     // s for which it has been flagged as CRMD_WAS_PUSHED_OUT
    uint8_t pair_halvings;   // see collision/pair_thinning.h
    crmd_vec core_half;      // the half extents of a box around its cores, about its centre of mass and in its axes
    crmd_vec constant_force; // applied in every step
    int character;           // one more than its index among the characters, or zero
    int ignored_bodies[2];   // of a character: what it carries and its dynamic floor, with which it does not collide
    double target_time;      // s until a kinematic body reaches its target and stops, or zero
    void *user_data;
} crmd_body_record;

// A convex shape, centred on its own frame, or a piece of terrain.
typedef struct crmd_shape_record {
    crmd_frame local; // in the frame of the body's origin
    int body;
    crm_geometry_type type;
    float radius;     // by which its core is rounded
    crmd_vec half;    // half extents, half the axis of a capsule or segment, or a plane's normal
    int polytope;     // the slot of its hull, if it has one
    int terrain;      // the slot of its terrain, if it is made of parts and is no convex itself
    crmd_vec one_way; // the unit direction of a one-way shape, in its own axes; or zero
    float max_extent; // from its centre to the farthest point of its core
    float min_extent; // from its centre to the nearest point of its surface
    crm_material material;
    crm_filter filter;
    bool sensor;
    uint8_t rules;       // see world/rule_records.h
    bool may_have_pairs; // the broad phase takes its AABB as new, but must check for pairs that it already has
    int next, previous;  // in its body's list
    void *user_data;
} crmd_shape_record;

// A pair's flags.
enum {
    CRMD_PAIR_STALE = 1 << 0,           // its separation and manifold must be computed afresh
    CRMD_PAIR_SENSOR = 1 << 1,          // side 0 is a sensor
    CRMD_PAIR_FIXED = 1 << 2,           // side 0 is static or kinematic
    CRMD_PAIR_BOUNCY = 1 << 3,          // it has restitution, or one side is a bumper
    CRMD_PAIR_CONTINUOUS = 1 << 4,      // the solver leaves it to continuous collision in this step
    CRMD_PAIR_DEEP = 1 << 5,            // the solver left it overlapping by more than its cores allow
    CRMD_PAIR_TOUCHING = 1 << 6,        // a begin or enter event has been sent, and no end
    CRMD_PAIR_WILL_HIT = 1 << 7,        // a speculative point of its contact will close in this step
    CRMD_PAIR_MOVING_SURFACE = 1 << 8,  // a moving kinematic body or a conveyor keeps it awake
    CRMD_PAIR_LINKED = 1 << 9,          // it counts among its bodies' constraints, and so joins their islands
    CRMD_PAIR_DISJOINT = 1 << 10,       // its fat AABBs no longer overlap
    CRMD_PAIR_NEEDS_EVENTS = 1 << 11,   // the solver found that it began or ceased to touch, hit, or sank deep
    CRMD_PAIR_CRUSH_REPORTED = 1 << 12, // in this step
    CRMD_PAIR_HEAVY_IMPACT = 1 << 13,   // in this step, one body hits a much lighter one that cannot move away
    CRMD_PAIR_RULED = 1 << 14,          // the game may have a say in its contact: see collision/contact_rules.h
    CRMD_PAIR_IN_CROWD = 1 << 15        // it bounces in the solver, and is not CRMD_PAIR_BOUNCY
};

// What a pair is for. See collision/terrain_pairs.h.
enum {
    CRMD_PLAIN_PAIR,   // two convex shapes, or one and a part of terrain that is a sensor or one-way
    CRMD_TERRAIN_PAIR, // a dynamic shape on side 1, and all the other parts of a terrain
    CRMD_SUB_PAIR      // one of that pair's manifolds. These come just before it in the dynamic body's list
};

enum { CRMD_NO_PART = -1 }; // the part of a terrain pair, and of a sub-pair that is not in use

// The body on each side of a pair.
typedef struct crmd_pair_bodies {
    int body[2];
} crmd_pair_bodies;

// Two shapes whose fat AABBs overlap. Side 0 is the sensor, or else the one that is not dynamic, or else the flatter.
typedef struct crmd_pair {
    float separation;      // a lower bound on the distance between the shapes
    float skip_separation; // a pair without points needs no manifold until its separation has fallen to this
    float slop;            // the linear slop, which is less for small shapes
    float initial_overlap; // the part of its overlap that the game made: see dynamics/overlap_recovery.h
    float core_depth;      // at which a centre would pass the other shape's centre, or its surface if that is fixed
    int shape[2];
    uint16_t kind;             // its part's kind of tile, or its material
    uint8_t traits;            // what its manifold needs beyond that of two convex shapes: see collision/pairs.h
    uint8_t missing_sub_pairs; // that a terrain pair's manifolds need, during the narrow phase
    crmd_axis_cache cache;     // the latest separating axis
    union {
        int next[2];   // for each side, the next edge in its body's list
        int next_free; // instead, while the pair is in the free list
    };
    int previous[2];
    int toi_pair;            // its index in continuous collision during that stage, and else zero
    float crowd_restitution; // zero unless it is CRMD_PAIR_IN_CROWD
    float event_time;        // the time of its latest begin or end event
    uint32_t event_step;     // and the step
    int part;                // the tile, segment or triangle, if one of the shapes is terrain
    int event_part;          // the part that a terrain pair's latest begin event named
    int toi_part;            // the part that its latest sweep found
    bool core_sweep;         // a pair's latest sweep was a core sweep: see dynamics/continuous/sweep.h
    double first_toi;        // the time of impact that its first sweep of the step found
} crmd_pair;

// A contact's normal and material. Its manifold is fixed to the two bodies, so it stays valid while they barely move.
typedef struct crmd_contact_surface {
    CRM_QUADS crmd_vec normal; // from side 0 to side 1, in side 0's axes
    float radius[2];           // of each shape
    float friction, static_friction;
    float rolling_resistance,
        spin_friction;         // lever arms: the maximum torque against each is this times the normal force
    float count;               // of its points
    float touching_distance;   // the separation under which a point touches, and is no longer speculative
    crmd_vec surface_velocity; // how fast conveyors make side 1's surface slip over side 0's
} crmd_contact_surface;

// The forces on side 1 at the end of the latest step, which warm start the next.
typedef struct crmd_contact_forces {
    CRM_QUADS crmd_vec friction;
    crmd_spin torque;
    float normal[CRMD_MAX_POINTS]; // at each point
    float total_normal_impulse;    // over the whole step
} crmd_contact_forces;

// What the solver needs to tell when a manifold is out of date, or has sunk too deep.
typedef struct crmd_manifold_cache {
    CRM_QUADS float recycle_distance; // how much further the pair may move before its manifold is stale
    float max_extent;                 // of side 1's core, from its body's centre
    float slop;                       // the pair's
    float core_separation;            // under which the pair is CRMD_PAIR_DEEP
} crmd_manifold_cache;

// One point of a manifold: a point on each shape's core, from its body's centre of mass and in its body's axes. That
// on side 0 is from the pair's base.
typedef struct crmd_contact_anchors {
    CRM_QUADS crmd_vec on[2];
} crmd_contact_anchors;

// A persistent manifold, with all that the solver reads and writes for it.
typedef struct crmd_contact_record {
    crmd_contact_surface surface;
    crmd_contact_forces forces;
    crmd_manifold_cache cache;
    crmd_contact_anchors points[CRMD_MAX_POINTS];
} crmd_contact_record;
