// A push is an impulse times the substep, and moves a point by that times its inverse mass.
#include "features/rigs/point_contacts.h"

#include "features/rigs/body_proxies.h"
#include "math/frame.h"

// The fraction of its slip that friction takes from a point on a dynamic body in one substep. Taking all of it sets a
// light body chattering between its points; this leaves a creep of millimetres a second, which sleep ends.
#define CRMD_RIG_FRICTION_RELAXATION 0.9f

// The inverse effective mass of a point along a unit direction, if it cannot move along `held`: a unit vector, or zero.
CRM_INLINE float crmd_point_inverse_mass_along(float inverse_mass, crmd_vec direction, crmd_vec held) {
    return inverse_mass * crm_max(1 - crmd_dot(direction, held) * crmd_dot(direction, held), 0);
}

// The push on a point from a dynamic body. With w the two inverse effective masses,
//
//     normal push = depth / (w_point + w_body),   friction push <= friction normal push
static crmd_vec crmd_point_contact_push(const crmd_rig_substep *substep, int body, const crmd_point_hit *hit,
                                        float inverse_mass, crmd_vec held) {
    const crmd_vec tangent = crmd_direction(hit->slip, crmd_zero());
    const float along_normal = crmd_point_inverse_mass_along(inverse_mass, hit->normal, held) +
                               crmd_inverse_effective_mass_at(substep, body, hit->arm, hit->normal);
    const float along_tangent = crmd_point_inverse_mass_along(inverse_mass, tangent, held) +
                                crmd_inverse_effective_mass_at(substep, body, hit->arm, tangent);
    const float normal_push = along_normal > CRM_TINY ? hit->depth / along_normal : 0;
    const float sticking_push = along_tangent > CRM_TINY ? crmd_length(hit->slip) / along_tangent : 0;
    return crmd_add_scaled(crmd_scale(hit->normal, normal_push), tangent,
                           -crm_min(CRMD_RIG_FRICTION_RELAXATION * sticking_push, hit->friction * normal_push));
}

// What is left of a push on a point once its support has taken all that it can.
static crmd_vec crmd_unsupported_push(const crmd_point_support *support, crmd_vec push) {
    const float load = crm_max(-crmd_dot(push, support->normal), 0);
    const crmd_vec shear = crmd_add_scaled(push, support->normal, load);
    const float size = crmd_length(shear);
    return size > support->friction * load ? crmd_scale(shear, 1 - support->friction * load / size) : crmd_zero();
}

// A point that the body presses against a `support` stays still if friction can hold it, and otherwise slides along
// that.
void crmd_solve_point_contact(const crmd_rig_substep *substep, crmd_point_delta *delta, int body,
                              const crmd_point_hit *hit, const crmd_point_support *support) {
    const bool pressed = support && crmd_dot(hit->normal, support->normal) < 0;
    crmd_vec push = crmd_point_contact_push(substep, body, hit, pressed ? 0 : delta->inverse_mass, crmd_zero());
    if (pressed && crmd_length_squared(crmd_unsupported_push(support, push)) > 0)
        push = crmd_point_contact_push(substep, body, hit, delta->inverse_mass, support->normal);
    delta->delta =
        crmd_add_scaled(delta->delta, pressed ? crmd_unsupported_push(support, push) : push, delta->inverse_mass);
    crmd_push_body_proxy(substep, body, hit->arm, crmd_neg(push));
    if (substep->rig->anchored && !pressed)
        crmd_damp_body_proxy(substep, body, hit->arm, hit->normal, crmd_dot(push, hit->normal));
}

void crmd_stop_point(crmd_point_delta *delta, const crmd_point_hit *hit) {
    const float slip = crmd_length(hit->slip), max_friction = hit->friction * hit->depth;
    delta->delta = crmd_add_scaled(crmd_add_scaled(delta->delta, hit->normal, hit->depth), hit->slip,
                                   slip > max_friction ? -max_friction / slip : -1);
}
