// The working memory of the vehicles that are awake in a step. It has its own copy of all that the step changes, which
// replaces the records' only when the step has succeeded.
//
// Positions are offsets from where the chassis's centre of mass began the step, in world axes.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "features/vehicles/records.h"
#include "features/vehicles/rows.h"
#include "geometry/crease.h"
#include "geometry/shape_cast.h"
#include "world/records.h"

// A convex shape or a part of terrain that a wheel may meet in the step, where it is at the start.
typedef struct crmd_wheel_candidate {
    const crmd_shape_record *surface; // for its body, its material and its one-way direction
    int shape, part;
    bool moves;      // its body is awake
    bool is_debris;  // it is loose, and too light to carry the wheel at this speed
    float max_force; // with which the wheel pushes it, as an obstacle
    bool is_facet;
    bool one_sided;   // a facet that a hub behind it passes through
    crmd_vec normal;  // of a facet
    crmd_vec one_way; // or zero
    float miss;       // in this substep: how far the wheel is from touching it with a face; zero once it is settled
    crmd_facet facet;
    bool has_sides;
    crmd_vec sides[CRMD_DIMENSIONS]; // of a facet, once they are needed: the unit vector out across each edge
    int missed_side;                 // the edge that `miss` is measured from
    crmd_placed_convex placed;       // unless it is a facet
} crmd_wheel_candidate;

// A plane between a wheel and a candidate.
typedef struct crmd_wheel_plane {
    const crmd_wheel_candidate *candidate; // null if there is none
    crmd_vec normal;                       // towards the wheel
    float gap;                             // along that, from the wheel as it was when the plane was found
} crmd_wheel_plane;

// A wheel's spin, or a track's, and the one torque from its drive and its brakes: that which brings its spin against
// the chassis to `target`, within bounds.
typedef struct crmd_rotor {
    crmd_spin axle, response; // the second is the chassis's change of angular velocity for a unit impulse about it
    float spin, radius;
    float inverse_inertia;
    float inertia_with_chassis; // the effective one, for a torque between the two
    float impulse, low, high, target;
    int bound;       // that its impulse was last at: -1 for the low, 1 for the high, or 0
    float own_drive; // the impulse of its own share of the engine, less what resists that
} crmd_rotor;

typedef struct crmd_wheel_work {
    crmd_wheel_motion motion;
    int first_candidate, candidate_count;
    float candidate_speed; // the greatest among them, where the wheel is
    int first_tried;       // among those
    crmd_rotor rotor;      // if it is its own
    crmd_spin local_axle;  // as it is steered, in the chassis's frame

    // In this substep.
    crmd_vec hub, axis; // the axis points up the suspension
    crmd_spin axle;
    crmd_wheel_plane ground, obstacle;
    float cosine; // between the ground's normal and the axis
    float reach;  // the length at which it would touch the ground, which may be past either end of the suspension
    float slack;  // by which the ground falls away from its plane in the substep, if that plane would bottom it out
    crmd_wheel_contact on_ground, on_obstacle;
    crmd_vehicle_row normal, along, across, barrier; // the last is against the obstacle
    bool has_ground_rows, has_barrier, bottomed;
    float spring_speed, spring_softness, max_spring_impulse; // see features/vehicles/suspension.c
    float friction[2], slip_speed[2];                        // along and across: see features/vehicles/tire.c
    float ground_speed;                                      // of its hub, along
    float torque_coupling; // the change of its slip along for a unit impulse on its rotor

    const crmd_shape_record *surface; // that it last stood on, for which the next two hold
    crm_pairing pairing;
    float rolling_resistance;
} crmd_wheel_work;

typedef struct crmd_vehicle_work {
    crmd_vehicle *vehicle;
    const crmd_wheel *wheels;
    crmd_wheel_work *wheel_work;
    int first_wheel_work, wheel_count;
    int chassis;
    crmd_vehicle_motion motion;
    bool left_ground; // it has been teleported from the ground, and its wheels have yet to be matched to its motion

    // In this substep.
    crmd_frame frame; // of the chassis's centre of mass
    crmd_axes axes;
    crmd_inverse_mass inverse_mass;
    crmd_velocity added;                                            // to the chassis's velocity
    crmd_vehicle_row balance;                                       // of a motorcycle
    crmd_wheel_contact *footing;                                    // against which that acts, or null
    float steering_target, steering_softness, max_steering_impulse; // of that row, or of the one between two tracks
    float steering_impulse;                                         // of either
    int other_track;                                                // the rotor that is not wheel zero's, or zero
} crmd_vehicle_work;

struct crmd_vehicle_step {
    CRM_ARRAY(crmd_vehicle_work) vehicles;
    CRM_ARRAY(crmd_wheel_work) wheels;
    CRM_ARRAY(crmd_wheel_candidate) candidates;
    CRM_ARRAY(crm_sort_item) shapes; // near the vehicle whose candidates are being found
};

CRM_INLINE crmd_rotor *crmd_rotor_of(const crmd_vehicle_work *work, int wheel) {
    return &work->wheel_work[work->wheels[wheel].rotor].rotor;
}

// Whether a wheel has ground within the length of its suspension.
CRM_INLINE bool crmd_wheel_touches(const crmd_vehicle_work *work, int wheel) {
    return work->wheel_work[wheel].has_ground_rows &&
           work->wheel_work[wheel].reach < crmd_full_length(&work->wheels[wheel]);
}

// A rotor's spin against its chassis.
CRM_INLINE float crmd_rotor_speed(const crmd_rotor *rotor, const crmd_velocity *chassis) {
    return rotor->spin - crmd_spin_dot(rotor->axle, chassis->angular);
}

// Gives a rotor an angular impulse, and its chassis the opposite.
CRM_INLINE void crmd_turn_rotor(crmd_rotor *rotor, crmd_velocity *chassis, float impulse) {
    rotor->spin += impulse * rotor->inverse_inertia;
    chassis->angular = crmd_spin_add_scaled(chassis->angular, rotor->response, -impulse);
}

// As a fraction of a vehicle's speed scale: a crawl. Slip is measured against at least this speed.
#define CRMD_CRAWL_SPEED 0.1f

CRM_INLINE float crmd_crawl_speed(const crmd_vehicle *vehicle) { return CRMD_CRAWL_SPEED * vehicle->speed_scale; }

// The tangent of a slip angle at the pivot past which a vehicle is sliding, and its aids catch it.
#define CRMD_SLIDE_TANGENT 0.05f

// By how much it slides past that, to the right; zero when it reverses, and fading out at low speeds.
CRM_INLINE float crmd_vehicle_slide(const crmd_vehicle_work *work) {
    if (work->motion.speed <= 0) return 0;
    const float speed = crm_max(work->motion.speed, work->vehicle->speed_scale);
    const float tangent = work->motion.side_speed * work->motion.speed / (speed * speed);
    return tangent - crm_clamp(tangent, -CRMD_SLIDE_TANGENT, CRMD_SLIDE_TANGENT);
}

// The vehicle's own up, or forward, in world axes.
CRM_INLINE crmd_vec crmd_work_up(const crmd_vehicle_work *work) {
    return crmd_axes_apply(&work->axes, work->vehicle->def.up);
}
CRM_INLINE crmd_vec crmd_work_forward(const crmd_vehicle_work *work) {
    return crmd_axes_apply(&work->axes, work->vehicle->def.forward);
}
