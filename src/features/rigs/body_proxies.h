// How bodies take part in the rigs' substeps. The step has already moved them, so rigs push a copy of each. At the end
// the body gets the copy's velocity, and as much of its displacement as is proven clear of every other shape.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

CRM_INLINE crmd_velocity crmd_velocity_add_scaled(crmd_velocity a, const crmd_velocity *b, float s) {
    a.linear = crmd_add_scaled(a.linear, b->linear, s);
    a.angular = crmd_spin_add_scaled(a.angular, b->angular, s);
    return a;
}

CRM_INLINE bool crmd_yields_to_rigs(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED);
}

CRM_INTERNAL void crmd_admit_body_proxy(crmd_world *world, int body, crmd_body_proxy *proxy);

CRM_INLINE crmd_body_proxy *crmd_body_proxy_of(crmd_world *world, int body) {
    crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    if (proxy->visit != world->rigs->visit) crmd_admit_body_proxy(world, body, proxy);
    return proxy;
}

// The frame of the copy's centre, with its position measured from guest->start's.
CRM_INTERNAL crmd_frame crmd_body_proxy_frame(const crmd_world *world, const crmd_body_proxy *proxy, float time);

// The inverse of the mass that a push along a unit direction meets, at `arm` from the body's centre.
CRM_INLINE float crmd_body_proxy_weight(const crmd_world *world, int body, crmd_vec arm, crmd_vec direction) {
    const crmd_inverse_mass *inverse_mass = &world->bodies.inverse_mass[body];
    const crmd_spin lever = crmd_cross(arm, direction);
    return crmd_dot(crmd_mul(inverse_mass->linear, direction), direction) +
           crmd_spin_dot(crmd_inertia_apply(inverse_mass->angular, lever), lever);
}

// `push` is an impulse times the substep. It leaves the copy where it was at the start of the substep.
CRM_INTERNAL void crmd_push_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec push);

// Gives a body what the rigs did to its copy.
CRM_INTERNAL void crmd_dismiss_body_proxy(crmd_world *world, int body);
