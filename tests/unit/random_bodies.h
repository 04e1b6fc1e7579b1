// Random masses and velocities for tests of the solvers, and the momentum and energy that they should keep.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

#include "random.h"

typedef struct body_mass {
    float mass;
    crmd_inertia inertia; // in world axes
} body_mass;

// The inertia is that of a ball with some point masses, so in 3D its principal axes are not the world's.
CRM_MAYBE_UNUSED static body_mass random_mass(random_source *source, float low, float high) {
    body_mass body = {random_float(source, low, high), crmd_inertia_uniform(0.1f)};
    for (int i = 0; i < 2; i++)
        body.inertia = crmd_inertia_add(body.inertia, crmd_inertia_of_point(random_vec(source, -0.5f, 0.5f)));
    body.inertia = crmd_inertia_scale(body.inertia, body.mass);
    return body;
}

CRM_MAYBE_UNUSED static crmd_inverse_mass inverse_of(body_mass body) {
    const crmd_inverse_mass inverse = {crmd_splat(1 / body.mass), crmd_inertia_invert(body.inertia)};
    return inverse;
}

CRM_MAYBE_UNUSED static crmd_velocity random_velocity(random_source *source, float size) {
    crmd_velocity velocity;
    velocity.linear = random_vec(source, -size, size);
    velocity.angular = random_spin(source, size);
    return velocity;
}

// The part of `v` that is perpendicular to a unit normal.
CRM_INLINE crmd_vec tangential(crmd_vec v, crmd_vec normal) { return crmd_add_scaled(v, normal, -crmd_dot(v, normal)); }

typedef struct totals {
    crmd_vec momentum;
    crmd_spin angular_momentum; // about the origin
    float energy;
} totals;

CRM_MAYBE_UNUSED static void add_to_totals(totals *sum, body_mass body, crmd_vec position, crmd_velocity velocity) {
    const crmd_vec momentum = crmd_scale(velocity.linear, body.mass);
    const crmd_spin own = crmd_inertia_apply(body.inertia, velocity.angular);
    sum->momentum = crmd_add(sum->momentum, momentum);
    sum->angular_momentum = crmd_spin_add(sum->angular_momentum, crmd_spin_add(own, crmd_cross(position, momentum)));
    sum->energy += 0.5f * (crmd_dot(momentum, velocity.linear) + crmd_spin_dot(own, velocity.angular));
}

CRM_INLINE bool same_momentum(totals a, totals b, float tolerance) {
    return crmd_distance(a.momentum, b.momentum) <= tolerance &&
           crmd_spin_length(crmd_spin_sub(a.angular_momentum, b.angular_momentum)) <= tolerance;
}

// The speed along a unit `direction` that a unit impulse along it, at `arm`, gives that point of a body.
CRM_MAYBE_UNUSED static float inverse_mass_at(body_mass body, crmd_vec arm, crmd_vec direction) {
    const crmd_spin spin = crmd_inertia_apply(crmd_inertia_invert(body.inertia), crmd_cross(arm, direction));
    return 1 / body.mass + crmd_dot(crmd_spin_cross(spin, arm), direction);
}
