// Stores a manifold in body axes, so that it can be recycled over several steps. Points are matched by distance and
// have no feature ids.
#include "collision/contact.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "math/frame.h"
#include "world/pairings.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <string.h>

// A real contact is a patch. Friction acts on spin about its normal with an arm of this fraction of the body's radius,
// unless a material gives its own.
#define CRMD_PATCH_ARM 0.02f

// In slops. A cap that lies flat has points at four places on its rim, between which it could tip unnoticed. So its
// manifold is recycled for less motion than others.
#define CRMD_CAP_RECYCLE_SLOPS 0.1f

CRM_INLINE bool crmd_touches_on_curve(const crmd_shape_record *shape, crmd_rot rot, crmd_vec normal, float slop) {
    return crmd_is_revolved(shape->type) && crmd_is_on_curve(shape, crmd_sine_to_axis(rot, normal), slop);
}

// The contact of a curved core moves over it as it rolls. An anchor that stayed behind would act as a corner, and tip
// it on. It may do so only by this fraction of the arm of the rolling resistance, which then holds it.
#define CRMD_ANCHOR_LAG 0.05f

CRM_INLINE float crmd_recycle_distance(const crmd_shape_record *a, const crmd_shape_record *b, const bool curved[2],
                                       float slop, float rolling_resistance) {
    if (!crmd_is_revolved(a->type) && !crmd_is_revolved(b->type)) return CRMD_RECYCLE_SLOPS * slop;
    const float on_cap = CRMD_CAP_RECYCLE_SLOPS * slop;
    return curved[0] || curved[1] ? crm_min(on_cap, CRMD_ANCHOR_LAG * rolling_resistance) : on_cap;
}

static void crmd_mix_materials(const crmd_world *world, const crmd_shape_record *a, const crmd_shape_record *b,
                               const bool curved[2], crmd_contact_surface *surface) {
    surface->radius[0] = a->radius;
    surface->radius[1] = b->radius;
    const crm_pairing pairing = crmd_pairing_of(world, &a->material, &b->material);
    surface->friction = pairing.friction;
    surface->static_friction = pairing.static_friction;
    // Rolling and spinning resistance scale with the smaller radius that is not zero.
    const float radius_a = curved[0] ? a->radius + a->half.x : a->radius,
                radius_b = curved[1] ? b->radius + b->half.x : b->radius;
    const float radius = radius_a > 0 && radius_b > 0 ? crm_min(radius_a, radius_b) : radius_a + radius_b;
    surface->rolling_resistance = radius * crm_max(a->material.rolling_resistance, b->material.rolling_resistance);
    const float spin_friction = crm_max(a->material.spin_friction, b->material.spin_friction);
    const float size = radius > 0 ? radius : b->min_extent;
    surface->spin_friction =
        spin_friction > 0 && radius > 0 ? radius * spin_friction : CRMD_PATCH_ARM * size * pairing.friction;
}

// With the axis a at the angle t to the normal, the lowest point of a rim of radius r has the acceleration
// r (w . spoke)^2 cos^2 t / sin t from going around it, and up to |w . a| |w x a| extent from the circling of the axis.
float crmd_rolling_closing_speed(const crmd_world *world, const crmd_pair *pair, const crmd_world_manifold *manifold) {
    float acceleration = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_shape_record *shape = crmd_pair_shape(world, pair, side);
        if (!crmd_solver_follows(world, shape)) continue;
        const crmd_vec axis = crmd_rotate(manifold->shape_rot[side], crmd_unit(1));
        const crmd_spin rate = world->bodies.velocity[shape->body].angular,
                        tangent = crmd_cross(axis, manifold->normal);
        const float sine = crmd_spin_length(tangent);
        if (!crmd_is_on_curve(shape, sine, pair->slop)) continue;
        const crmd_spin swing = crmd_swing_of(rate, manifold->shape_rot[side]);
        const float swing_rate = crmd_spin_length(swing), tipping = crmd_spin_dot(swing, tangent) / sine;
        acceleration += shape->half.x * (swing_rate * swing_rate - tipping * tipping) * (1 - sine * sine) / sine +
                        crmd_spin_length(crmd_spin_sub(rate, swing)) * swing_rate * shape->max_extent;
    }
    return crm_max(acceleration, 0) * world->seconds;
}

crmd_rot crmd_spinless_rot(const crmd_world *world, const crmd_shape_record *shape, crmd_rot found) {
    const crmd_rot now = world->bodies.transform[shape->body].rot;
    return crmd_rot_turn(now, crmd_swing_between(now, found, shape->local.rot));
}

// The point that is nearest to an old one on side 1. The ends of a patch (collision/rocking.c) may differ only on side
// 0.
CRM_INLINE int crmd_nearest_anchors(const crmd_contact_anchors *points, int count, const crmd_contact_anchors *old) {
    int nearest = 0;
    float min_squared = CRM_HUGE;
    for (int i = 0; i < count && count > 1; i++) {
        const float squared = crmd_length_squared(crmd_sub(points[i].on[1], old->on[1]));
        if (squared == min_squared &&
            crmd_distance(points[i].on[0], old->on[0]) < crmd_distance(points[nearest].on[0], old->on[0]))
            nearest = i;
        nearest = squared < min_squared ? i : nearest;
        min_squared = crm_min(min_squared, squared);
    }
    return nearest;
}

void crmd_write_contact(crmd_world *world, int index, const crmd_world_manifold *manifold, int old_count) {
    CRM_ASSERT(manifold->count >= 1 && manifold->count <= CRMD_MAX_POINTS && old_count <= CRMD_MAX_POINTS);
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *a = crmd_pair_shape(world, pair, 0), *b = crmd_pair_shape(world, pair, 1);
    crmd_contact_record *contact = crmd_acquire_contact(world, index);
    if (!crmd_body_is(world, a->body, CRMD_IS_DYNAMIC)) world->pairs.base[index] = manifold->base;
    crmd_contact_anchors points[CRMD_MAX_POINTS];
    float forces[CRMD_MAX_POINTS] = {0};
    for (int side = 0; side < 2; side++) {
        const crmd_rot rot = crmd_anchor_rot(world, side ? b : a, manifold->body[side].rot);
        for (int i = 0; i < manifold->count; i++)
            points[i].on[side] = crmd_unrotate(rot, manifold->points[i].arm[side]);
    }
    for (int old = 0; old < old_count; old++)
        forces[crmd_nearest_anchors(points, manifold->count, &contact->points[old])] += contact->forces.normal[old];
    if (!old_count) CRM_CLEAR(contact->forces);
    memcpy(contact->forces.normal, forces, sizeof forces);
    for (int i = 0; i < manifold->count; i++)
        for (int side = 0; side < 2; side++) contact->points[i].on[side] = points[i].on[side];

    const bool curved[2] = {crmd_touches_on_curve(a, manifold->shape_rot[0], manifold->normal, pair->slop),
                            crmd_touches_on_curve(b, manifold->shape_rot[1], manifold->normal, pair->slop)};
    crmd_mix_materials(world, a, b, curved, &contact->surface);
    contact->surface.normal = crmd_unrotate(world->bodies.transform[a->body].rot, manifold->normal);
    contact->surface.touching_distance = CRMD_TOUCHING_SLOPS * pair->slop;
    contact->surface.count = (float)manifold->count;
    contact->surface.surface_velocity =
        crmd_pair_surface_velocity(a, manifold->shape_rot[0], b, manifold->shape_rot[1], manifold->normal);
    contact->cache.recycle_distance =
        crmd_recycle_distance(a, b, curved, pair->slop, contact->surface.rolling_resistance);
    contact->cache.max_extent = world->bodies.sweep[b->body].max_extent;
    contact->cache.slop = pair->slop;
    contact->cache.core_separation = -CRMD_CORE_FRACTION * pair->core_depth;
}
