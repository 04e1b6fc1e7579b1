// How bodies take part in the rigs' substeps. The step has already moved them, so rigs push a proxy of each: a copy
// that retraces the body's path through the step. At the end the body gets the proxy's change of velocity, and as much
// of its displacement as is proven clear of every other shape.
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

// Whether rigs can push a body.
CRM_INLINE bool crmd_rigs_can_push(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED);
}

// Fills in a proxy for this step.
CRM_INTERNAL void crmd_init_body_proxy(crmd_world *world, int body, crmd_body_proxy *proxy);

// A body's proxy, which is filled in on its first use in a step.
CRM_INLINE crmd_body_proxy *crmd_body_proxy_of(crmd_world *world, int body) {
    crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    if (proxy->step_stamp != world->rigs->step_count) crmd_init_body_proxy(world, body, proxy);
    return proxy;
}

// The frame of the proxy's centre of mass at a time in the step, with its position measured from proxy->start's.
CRM_INTERNAL crmd_frame crmd_body_proxy_frame(const crmd_world *world, const crmd_body_proxy *proxy, float time);

// The inverse effective mass along a unit direction n, at an arm r from the centre: n . M^-1 n + (r x n) . I^-1 (r x
// n).
CRM_INLINE float crmd_inverse_effective_mass_at(const crmd_world *world, int body, crmd_vec arm, crmd_vec direction) {
    const crmd_inverse_mass *inverse_mass = &world->bodies.inverse_mass[body];
    const crmd_spin arm_cross_direction = crmd_cross(arm, direction);
    return crmd_dot(crmd_mul(inverse_mass->linear, direction), direction) +
           crmd_spin_dot(crmd_inertia_apply(inverse_mass->angular, arm_cross_direction), arm_cross_direction);
}

// `push` is an impulse times the substep. It leaves the proxy where it was at the start of the substep.
CRM_INTERNAL void crmd_push_body_proxy(const crmd_rig_substep *substep, int body, crmd_vec arm, crmd_vec push);

// Gives a body what the rigs did to its proxy.
CRM_INTERNAL void crmd_store_body_proxy(crmd_world *world, int body);
