// The vehicles of a world, in order of their chassis's index, and their wheels in the same order.
//
// A vehicle's axes are forward, up and, in 3D, right. Its axle is up x forward, which points left, so that a positive
// spin rolls a wheel forwards. A suspension's length is from its bump stop down to the hub.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "features/vehicles/axle.h"
#include "math/frame.h"
#include "world/world.h"

// What a step changes in a wheel. The forces are those of the latest substep, and warm start the next.
typedef struct crmd_wheel_motion {
    float length;      // of its suspension
    float spin;        // rad/s about its axle, against the world. The wheels of a track have the same
    float angle;       // that it has rolled, against the chassis
    float steer_angle; // to the right
    crmd_shape ground; // or null
    crmd_body ground_body, obstacle_body;
    int part;
    crmd_vec normal;
    float friction;              // the peak coefficient across, on its latest ground
    float load, warm_load;       // N along the normal; and that without the blow of a hard landing
    float along, across;         // N of friction, forwards and to the right
    float torque;                // N m from the drive and the brakes
    float spare_torque;          // N m of its share of the engine that it could not use
    float slip, side_slip, skid; // as in crmd_wheel_state, with the tangent of the slip angle
} crmd_wheel_motion;

typedef struct crmd_wheel {
    crmd_wheel_def def; // with the defaults filled in, and the shares of the drive summing to one
    float sprung_mass;  // the part of the chassis's that it carries at rest
    float sag;          // by which that compresses its spring, and so how far it can hang below where it rests
    int partner;        // the other wheel of its axle, among the vehicle's; or itself
    int rotor;          // the first wheel of its track; or itself
    crm_wheel_controls controls;
    crmd_wheel_motion motion;
} crmd_wheel;

// What a step changes in a vehicle.
typedef struct crmd_vehicle_motion {
    float speed, side_speed; // of the middle of its pivot axle over the ground, forwards and to the right
    float steering;          // follows that of the controls
    int gear;
    float shift_time; // s left of a change of gear
    float engine_speed, engine_load;
    float steering_force; // N between its tracks, or N m with which a motorcycle is held up
} crmd_vehicle_motion;

typedef struct crmd_vehicle {
    crmd_body chassis;    // stale from when the body is destroyed until the next step
    crmd_vehicle_def def; // with the defaults filled in, and no wheels
    int first_wheel;
    float gravity;     // that it was fitted to
    float speed_scale; // sqrt(gravity length): slow and fast are measured by this, so a model drives as its original
    crmd_vec pivot;    // the middle of the wheels that do not steer, in the chassis's frame
    float wheelbase;   // from there to the farthest wheel that steers
    float height;      // of its centre of mass over the ground
    crm_vehicle_controls controls;
    crmd_vehicle_motion motion;
    uint64_t surroundings; // a hash of what is near its wheels while it sleeps; zero until that has been taken
} crmd_vehicle;

typedef struct crmd_vehicle_step crmd_vehicle_step; // see features/vehicles/work.h

struct crmd_vehicles {
    CRM_ARRAY(crmd_vehicle) records;
    CRM_ARRAY(crmd_wheel) wheels;
    crmd_vehicle_step *step; // working memory; null until it is first needed
};

CRM_INLINE int crmd_vehicle_count(const crmd_world *world) {
    return world->vehicles ? world->vehicles->records.count : 0;
}

CRM_INLINE crmd_wheel *crmd_wheels_of(const crmd_world *world, const crmd_vehicle *vehicle) {
    return world->vehicles->wheels.at + vehicle->first_wheel;
}

// The index of its chassis, or zero if that has been destroyed.
CRM_INLINE int crmd_chassis_of(const crmd_world *world, const crmd_vehicle *vehicle) {
    return crm_slots_find(&world->bodies.slots, world->tag, vehicle->chassis.id);
}

// The index that its chassis has or had.
CRM_INLINE int crmd_chassis_slot(const crmd_vehicle *vehicle) { return (int)(vehicle->chassis.id % CRM_MAX_SLOTS); }

// In the chassis's frame. `right` is zero in 2D.
CRM_INLINE crmd_spin crmd_vehicle_axle(const crmd_vehicle_def *def) { return crmd_cross(def->up, def->forward); }
CRM_INLINE crmd_vec crmd_vehicle_right(const crmd_vehicle_def *def) {
    return crmd_spin_as_vec(crmd_cross(def->forward, def->up));
}

CRM_INLINE float crmd_full_length(const crmd_wheel *wheel) { return wheel->def.travel + wheel->sag; }

CRM_INLINE float crmd_spring_stiffness(const crmd_wheel *wheel) {
    const float omega = 2 * CRM_PI * wheel->def.frequency;
    return wheel->sprung_mass * omega * omega;
}

// Of the anti-roll bar between two wheels, against the difference of their compressions.
CRM_INLINE float crmd_bar_stiffness(const crmd_wheel *a, const crmd_wheel *b) {
    return (crm_max(a->def.anti_roll, 0) * crmd_spring_stiffness(a) +
            crm_max(b->def.anti_roll, 0) * crmd_spring_stiffness(b)) /
           2;
}

// Its hub in the chassis's frame, at a length of its suspension.
CRM_INLINE crmd_vec crmd_hub_at(const crmd_wheel *wheel, float length) {
    return crmd_add_scaled(wheel->def.position, wheel->def.axis, wheel->def.travel - length);
}

// Its axle in the chassis's frame, at an angle to the right.
CRM_INLINE crmd_spin crmd_steered_axle(const crmd_vehicle_def *def, float steer_angle) {
    if (steer_angle == 0) return crmd_vehicle_axle(def);
    const crm_sincos turn = crm_sin_cos(steer_angle);
    return crmd_spin_add_scaled(crmd_spin_scale(crmd_vehicle_axle(def), turn.cos), crmd_vec_as_spin(def->forward),
                                turn.sin);
}

// From a wheel's hub to where it touches a plane with this normal.
CRM_INLINE crmd_vec crmd_wheel_support(crmd_spin axle, float radius, float rounding, crmd_vec normal) {
    const crmd_vec side = crmd_spin_as_vec(axle);
    const crmd_vec spoke = crmd_direction(crmd_add_scaled(normal, side, -crmd_dot(normal, side)), crmd_zero());
    return crmd_add_scaled(crmd_scale(spoke, rounding - radius), normal, -rounding);
}

// The vehicle of a body that exists, or null.
CRM_INTERNAL crmd_vehicle *crmd_vehicle_of(const crmd_world *world, int body);

// Adds a vehicle, in place of any whose chassis has the same index. False when memory runs out, with nothing changed.
CRM_INTERNAL bool crmd_store_vehicle(crmd_world *world, const crmd_vehicle *vehicle, const crmd_wheel *wheels);

// Wakes what a vehicle's wheels touch, which counts as free of them until they push it again.
CRM_INTERNAL void crmd_wake_wheel_contacts(crmd_world *world, const crmd_vehicle *vehicle);

// Takes a wheel off its ground and its obstacle.
CRM_INTERNAL void crmd_clear_wheel_contacts(crmd_wheel_motion *motion);

// Removes the vehicles that have no chassis, and wakes what they stood on.
CRM_INTERNAL void crmd_remove_stale_vehicles(crmd_world *world);
