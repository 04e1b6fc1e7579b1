// A Jacobian row between a chassis and what one of its wheels touches. Each impulse acts on both at one point, so
// momentum is kept. The chassis's velocity is passed in, so that it can stay in registers.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

// Where a wheel touches.
typedef struct crmd_wheel_contact {
    crmd_velocity *velocity; // of the other body, if that is dynamic; or else null
    const crmd_inverse_mass *inverse_mass;
    crmd_vec arm, other_arm;   // from the centre of mass of the chassis, and of the other body
    crmd_vec surface_velocity; // what no impulse changes: that of a kinematic body, and of a conveyor
    crmd_velocity added;       // to the other body's velocity, in this substep
} crmd_wheel_contact;

//   speed = linear . (v - v_other - surface_velocity) + angular . w - other_angular . w_other
typedef struct crmd_vehicle_row {
    crmd_vec linear, linear_response;
    crmd_spin angular, angular_response;
    float surface_speed;
    float inverse_mass; // the change of speed for a unit impulse
    float impulse;      // on the chassis, in this substep so far
    crmd_spin other_angular, other_response;
} crmd_vehicle_row;

CRM_INLINE void crmd_vehicle_row_set(crmd_vehicle_row *row, const crmd_wheel_contact *contact,
                                     const crmd_inverse_mass *chassis, crmd_vec linear, crmd_spin angular,
                                     crmd_spin other_angular) {
    row->linear = linear;
    row->linear_response = crmd_mul(linear, chassis->linear);
    row->angular = angular;
    row->angular_response = crmd_inertia_apply(chassis->angular, angular);
    row->surface_speed = crmd_dot(linear, contact->surface_velocity);
    row->inverse_mass = crmd_dot(linear, row->linear_response) + crmd_spin_dot(angular, row->angular_response);
    row->impulse = 0;
    if (!contact->velocity) return;
    row->other_angular = other_angular;
    row->other_response = crmd_inertia_apply(contact->inverse_mass->angular, other_angular);
    row->inverse_mass += crmd_dot(linear, crmd_mul(linear, contact->inverse_mass->linear)) +
                         crmd_spin_dot(other_angular, row->other_response);
}

// The row of a force along a direction, at the contact's point.
CRM_INLINE void crmd_vehicle_row_along(crmd_vehicle_row *row, const crmd_wheel_contact *contact,
                                       const crmd_inverse_mass *chassis, crmd_vec direction) {
    crmd_vehicle_row_set(row, contact, chassis, direction, crmd_cross(contact->arm, direction),
                         crmd_cross(contact->other_arm, direction));
}

CRM_INLINE float crmd_vehicle_row_speed(const crmd_vehicle_row *row, const crmd_wheel_contact *contact,
                                        const crmd_velocity *chassis) {
    const float speed =
        crmd_dot(row->linear, chassis->linear) + crmd_spin_dot(row->angular, chassis->angular) - row->surface_speed;
    if (!contact->velocity) return speed;
    return speed - crmd_dot(row->linear, contact->velocity->linear) -
           crmd_spin_dot(row->other_angular, contact->velocity->angular);
}

// Moves the point at which a row acts on a dynamic other body.
CRM_INLINE void crmd_vehicle_row_shift(crmd_vehicle_row *row, const crmd_wheel_contact *contact, crmd_vec shift) {
    row->inverse_mass -= crmd_spin_dot(row->other_angular, row->other_response);
    row->other_angular = crmd_spin_add(row->other_angular, crmd_cross(shift, row->linear));
    row->other_response = crmd_inertia_apply(contact->inverse_mass->angular, row->other_angular);
    row->inverse_mass = crm_max(row->inverse_mass, 0) + crmd_spin_dot(row->other_angular, row->other_response);
}

// Gives a dynamic other body its side of an impulse.
CRM_INLINE void crmd_vehicle_row_react(const crmd_vehicle_row *row, crmd_wheel_contact *contact, float impulse) {
    const crmd_vec linear = crmd_scale(crmd_mul(row->linear, contact->inverse_mass->linear), -impulse);
    const crmd_spin angular = crmd_spin_scale(row->other_response, -impulse);
    contact->velocity->linear = crmd_add(contact->velocity->linear, linear);
    contact->velocity->angular = crmd_spin_add(contact->velocity->angular, angular);
    contact->added.linear = crmd_add(contact->added.linear, linear);
    contact->added.angular = crmd_spin_add(contact->added.angular, angular);
}

// Brings the row's accumulated impulse to `impulse`.
CRM_INLINE void crmd_vehicle_row_apply(crmd_vehicle_row *row, crmd_wheel_contact *contact, crmd_velocity *chassis,
                                       float impulse) {
    const float change = impulse - row->impulse;
    row->impulse = impulse;
    chassis->linear = crmd_add_scaled(chassis->linear, row->linear_response, change);
    chassis->angular = crmd_spin_add_scaled(chassis->angular, row->angular_response, change);
    if (contact->velocity) crmd_vehicle_row_react(row, contact, change);
}

// How far a body has moved, `elapsed` seconds into the step. The solver integrates only those that are dynamic.
CRM_INLINE crmd_velocity crmd_displacement_at(const crmd_world *world, int body, float elapsed) {
    if (elapsed > 0 && crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return world->bodies.delta[body];
    const crmd_velocity *velocity = &world->bodies.velocity[body];
    const crmd_velocity delta = {crmd_scale(velocity->linear, elapsed), crmd_spin_scale(velocity->angular, elapsed)};
    return delta;
}
