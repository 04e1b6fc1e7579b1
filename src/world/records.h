// What a world stores about each body, shape and pair. Records refer to each other by index, and zero is "none".
#pragma once

#include "base/lanes.h"
#include "carom/carom.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// Records that begin with CRM_QUADS are gathered into lanes, and so hold nothing but floats.

// A velocity, or a displacement.
typedef struct crmd_velocity {
    CRM_QUADS crmd_vec linear;
    crmd_spin angular;
} crmd_velocity;

// Where a body's centre of mass is, and how the body is turned.
typedef struct crmd_transform {
    CRM_QUADS crmd_frame frame;
} crmd_transform;

// How a body answers an impulse, in world axes. Zero along a locked axis, and unless the body is dynamic.
typedef struct crmd_inverse_mass {
    CRM_QUADS crmd_vec linear;
    crmd_inertia angular;
} crmd_inverse_mass;

// What acts on a body in the next step, gravity aside.
typedef struct crmd_load {
    CRM_QUADS crmd_vec force;
    crmd_spin torque;
    float linear_damping, angular_damping;
} crmd_load;

// What a body's effects and regions do to it in a step, on top of gravity and its load.
typedef struct crmd_field_force {
    CRM_QUADS crmd_vec acceleration;
    crmd_spin torque;
    float linear_damping, angular_damping;
    crmd_vec drive; // the linear damping times the velocity of the air or water
} crmd_field_force;

enum {
    CRMD_IS_DYNAMIC = 1 << 0,
    CRMD_IS_KINEMATIC = 1 << 1,
    CRMD_IS_DISABLED = 1 << 2,
    CRMD_IS_AWAKE = 1 << 3,
    CRMD_NEVER_SLEEPS = 1 << 4,
    CRMD_HAS_LOCKS = 1 << 5,
    CRMD_HAS_APPLIED_FORCE = 1 << 6, // its load holds forces that last one step
    CRMD_AABB_CHANGED = 1 << 7,      // in this step
    CRMD_HAS_MOVED = 1 << 8,         // it has been through a step
    CRMD_IN_HEAP = 1 << 13,          // it does not bounce off others that are: see impact/heaps.h
    CRMD_JUST_WOKE = 1 << 10,        // since the start of the step
    CRMD_WAS_TELEPORTED = 1 << 11,   // made or teleported since its last step
    CRMD_IN_OVERLAP_GROUP = 1 << 12, // see world/throngs.h
    CRMD_HAS_CUSTOM_MASS = 1 << 9    // the game has overridden its mass
};

// How far a body moves in a step. A turn is given as the farthest that it carries the core of any shape.
typedef struct crmd_body_sweep {
    crmd_vec last_delta,
        predicted_delta; // what the latest step did, and what the next would do if nothing were in the way
    float last_arc, predicted_arc;
    uint32_t flags;
    float sagitta;        // of `next` from a straight line
    float aabb_clearance; // it can move this far before a shape may leave its box
    float aabb_slack;     // and stray this far from `next`
    float max_extent;     // from its centre to the farthest core point
    float convex_radius;  // the largest radius of its shapes
    float min_extent;     // of its thinnest shape
    float sleep_time;     // s for which it has been slow
} crmd_body_sweep;

// The rest of a body, which a step seldom reads.
typedef struct crmd_body_record {
    int first_edge; // an edge is a pair's index times two, plus the side that this body is on
    int pair_count;
    int sole_fixed_shape;         // the one shape on side 0 of all its anchored pairs; -1 if there may be several
    int first_joint, joint_count; // an edge likewise
    int dynamic_constraints, fixed_constraints; // its contacts and joints with dynamic bodies, and with the others
    int first_shape, last_shape, shape_count;
    uint32_t locks;
    crmd_mass mass;       // in use
    crmd_mass shape_mass; // what its shapes give
    float given_mass;     // kg that the natural mass is scaled to, or zero
    float scaled_mass;    // kg that its load last called for
    float min_inertia;    // of inertia that its joints last saw
    float target_time;    // s until a kinematic body reaches its target and stops, or zero
    crmd_vec constant_force;
    int character, ignored_bodies[2]; // one more than its index among those, and the bodies that it then does not meet
    void *user_data;
} crmd_body_record;

// A shape, as a convex centred on its own frame.
typedef struct crmd_shape_record {
    crmd_frame local; // in the frame of the body's origin
    int body;
    crm_geometry_type type;
    float radius;
    crmd_vec half;
    int polytope;
    int terrain;                  // if it is made of parts, and no convex itself
    crmd_vec one_way;             // unit, in its own axes, or zero
    float max_extent, min_extent; // of the convex
    crm_material material;
    crm_filter filter;
    bool sensor;
    bool may_have_pairs; // although its box is marked as new
    int next, previous;  // in its body
    void *user_data;
} crmd_shape_record;

// A pair's flags.
enum {
    CRMD_PAIR_STALE = 1 << 0,          // its separation and manifold must be found afresh
    CRMD_PAIR_SENSOR = 1 << 1,         // side 0 is a sensor
    CRMD_PAIR_FIXED = 1 << 2,          // side 0 is static or kinematic
    CRMD_PAIR_BOUNCY = 1 << 3,         // it has restitution, or one side is a bumper
    CRMD_PAIR_CONTINUOUS = 1 << 4,     // the solver leaves it to the impact pass in this step
    CRMD_PAIR_DEEP = 1 << 5,           // the solver left it overlapping by more than its cores allow
    CRMD_PAIR_TOUCHING = 1 << 6,       // a begin or enter event has been sent, and no end
    CRMD_PAIR_WILL_HIT = 1 << 7,       // a speculative point of its contact will close in this step
    CRMD_PAIR_MOVING_SURFACE = 1 << 8, // a moving kinematic body or a conveyor keeps it awake
    CRMD_PAIR_LINKED = 1 << 9,         // it counts among its bodies' constraints, and so joins their islands
    CRMD_PAIR_DISJOINT = 1 << 10,      // its fat AABBs no longer overlap
    CRMD_PAIR_NEEDS_EVENTS = 1 << 11,  // the solver found that it began, ended, hit or sank
    CRMD_PAIR_CRUSH_REPORTED = 1 << 12 // in this step
};

typedef struct crmd_pair_bodies {
    int body[2];
} crmd_pair_bodies;

// Two shapes whose boxes overlap. Side 0 is the sensor, or else the one that cannot be pushed, or else the flatter.
typedef struct crmd_pair {
    float separation;      // no more than the distance between the shapes
    float skip_separation; // with no points: it need not be looked at until `gap` has fallen to this
    float slop;
    float
        core_depth; // the depth at which a centre would pass the other shape's centre, or its surface if that is fixed
    crmd_axis_cache cache;
    int shape[2];
    union {
        int next[2];   // for each side, the next edge in its body's list
        int next_free; // instead, while the pair is in the free list
    };
    int previous[2];
    int toi_pair;        // its record in the impact pass, during that
    float event_time;    // the time of its latest begin or end event
    uint32_t event_step; // and the step
    int part;            // of the shape that is terrain, if one is
    uint16_t kind;       // of that part
    uint8_t traits;      // see state/pairs.h
    double first_toi;    // when its first sweep of the step has it hit
} crmd_pair;

// A contact as the solver sees it. Its manifold is fixed to the two bodies, so it stays good while they barely move.
typedef struct crmd_contact_surface {
    CRM_QUADS crmd_vec normal; // from side 0 to side 1, in side 0's axes
    float radius[2];
    float friction, static_friction;
    float rolling, spinning;        // lever arms of the resistance to those
    float count, touching_distance; // of its points, and the separation under which one touches
    crmd_vec surface_velocity;      // how fast conveyors make side 1's surface slip over side 0's
} crmd_contact_surface;

// On side 1, at the end of the latest step.
typedef struct crmd_contact_forces {
    CRM_QUADS crmd_vec friction;
    crmd_spin torque;
    float normal[CRMD_MAX_POINTS];
    float total_normal_impulse; // along the normal, over the whole step
} crmd_contact_forces;

typedef struct crmd_manifold_cache {
    CRM_QUADS float recycle_distance; // how much further the pair may move before its manifold is stale
    float max_extent;                 // of side 1's core, from its body's centre
    float slop, core_separation;
} crmd_manifold_cache;

// A point of each core, from its body's centre and in its body's axes.
typedef struct crmd_contact_anchors {
    CRM_QUADS crmd_vec on[2];
} crmd_contact_anchors;

typedef struct crmd_contact_record {
    crmd_contact_surface surface;
    crmd_contact_forces forces;
    crmd_manifold_cache cache;
    crmd_contact_anchors points[CRMD_MAX_POINTS];
} crmd_contact_record;
