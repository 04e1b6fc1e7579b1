// Samples the regions' gravity, flow and drag at eight points, and makes quadratic drag stable. Bodies, rigs and
// particles share this.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/effects.h"
#include "world/world.h"

// At velocity v, the regions' acceleration is gravity + added_gravity + drag_flow - drag v.
typedef struct crmd_field_sample {
    crmd_vec_x8 gravity;       // the world's or the object's own, unless a region replaces it
    crmd_vec_x8 added_gravity; // of the other regions, with their attraction
    crmd_vec_x8 flow;          // the velocity of the air or fluid
    crm_lanes drag;            // 1/s
    crmd_vec_x8 drag_flow;     // the sum of each region's drag times its own flow
    crm_lanes density;         // of fluids
} crmd_field_sample;

// For a sample of one point, which is in every lane.
CRM_INLINE float crmd_first_lane(crm_lanes lanes) {
    float all[CRM_LANES];
    crm_lanes_store(all, lanes);
    return all[0];
}

CRM_INLINE crmd_vec crmd_first_vec(crmd_vec_x8 v_x8) { return crmd_vec_x8_lane(&v_x8, 0); }

// A sample with no region in it.
CRM_INLINE crmd_field_sample crmd_field_sample_make(crmd_vec gravity) {
    const crmd_field_sample sample = {crmd_vec_x8_splat(gravity), crmd_vec_x8_zero(), crmd_vec_x8_zero(),
                                      crm_lanes_zero(),           crmd_vec_x8_zero(), crm_lanes_zero()};
    return sample;
}

// A lane mask of the offsets, from the region's position, that are in it.
CRM_INLINE crm_lanes crmd_region_contains_x8(const crmd_region_record *region, crmd_vec_x8 offset) {
    if (region->type == CRM_BALL)
        return crm_lanes_less(crmd_vec_x8_dot(offset, offset), crm_lanes_splat(region->half.x * region->half.x));
    if (region->type == CRM_PLANE)
        return crm_lanes_less(crmd_vec_x8_dot(offset, crmd_vec_x8_splat(region->axes[0])), crm_lanes_zero());
    crm_lanes inside = crm_lanes_positive(crm_lanes_splat(1));
    for (int axis = 0; region->type == CRM_BOX && axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes along = crm_lanes_abs(crmd_vec_x8_dot(offset, crmd_vec_x8_splat(region->axes[axis])));
        inside = crm_lanes_and(inside, crm_lanes_less(along, crm_lanes_splat(crmd_at(region->half, axis))));
    }
    return inside;
}

// A floor for the distance to an attractor, which is divided by. Its square is still a normal float.
#define CRMD_MIN_ATTRACTOR_DISTANCE 1e-15f

// Adds one region to a sample, for points at `offset` from its position. Its attraction has a constant size if its
// radius is zero. Otherwise that falls off as (radius / distance)^2 outside the radius, and linearly to zero at the
// centre inside it. A fluid's drag and density are left out unless `point_like`: for a body they depend on how much of
// it is submerged.
CRM_INLINE void crmd_field_sample_add_region(crmd_field_sample *sample, const crmd_region_record *region,
                                             crmd_vec_x8 offset, bool own_gravity, bool point_like) {
    const crm_lanes inside = crmd_region_contains_x8(region, offset);
    if (!crm_lanes_bits(inside)) return;
    const crm_lanes one = crm_lanes_keep(inside, crm_lanes_splat(1));
    const crmd_vec_x8 gravity = crmd_vec_x8_splat(region->gravity), flow = crmd_vec_x8_splat(region->flow);
    if (!region->replaces_gravity)
        sample->added_gravity = crmd_vec_x8_add_scaled(sample->added_gravity, gravity, one);
    else if (!own_gravity)
        sample->gravity = crmd_vec_x8_select(inside, gravity, sample->gravity);
    if (region->attraction != 0) {
        const float radius = region->attraction_radius;
        const crm_lanes distance =
            crm_lanes_max(crmd_vec_x8_length(offset), crm_lanes_splat(crm_max(radius, CRMD_MIN_ATTRACTOR_DISTANCE)));
        const crm_lanes inverse = crm_lanes_div(one, distance),
                        falloff = radius > 0 ? crm_lanes_scale(inverse, radius) : one;
        const crm_lanes strength =
            crm_lanes_mul(crm_lanes_scale(crm_lanes_mul(falloff, falloff), region->attraction), inverse);
        sample->added_gravity = crmd_vec_x8_sub_scaled(sample->added_gravity, offset, strength);
    }
    sample->flow = crmd_vec_x8_add_scaled(sample->flow, flow, one);
    if (region->density > 0 && !point_like) return;
    const crm_lanes drag = crm_lanes_scale(one, region->drag);
    sample->drag = crm_lanes_add(sample->drag, drag);
    sample->drag_flow = crmd_vec_x8_add_scaled(sample->drag_flow, flow, drag);
    sample->density = crm_lanes_add(sample->density, crm_lanes_scale(one, region->density));
}

CRM_INLINE bool crmd_has_regions(const crmd_world *world) { return world->forces && world->forces->regions.count; }

// Samples every region that does not ignore `layers`, for points that have no size, each measured from its base.
CRM_INLINE crmd_field_sample crmd_field_sample_at(const crmd_world *world, crmd_vec_x8 bases, crmd_vec_x8 points,
                                                  uint32_t layers, bool own_gravity, crmd_vec gravity) {
    crmd_field_sample sample = crmd_field_sample_make(gravity);
    for (int i = 0; world->forces && i < world->forces->regions.count; i++) {
        const crmd_region_record *region = &world->forces->regions.at[i];
        if (region->ignore & layers) continue;
        const crmd_vec_x8 offset =
            crmd_vec_x8_add(crmd_vec_x8_sub(bases, crmd_vec_x8_splat(crmd_dvec_round(region->position))),
                            crmd_vec_x8_sub(points, crmd_vec_x8_splat(crmd_dvec_residual(region->position))));
        crmd_field_sample_add_region(&sample, region, offset, own_gravity, true);
    }
    return sample;
}

// The linear damping, quadratic * speed, that stands for quadratic drag over some time, given the motion through the
// air and any `linear` drag beside it. A backward Euler step ends with the speed that solves
//
//     end_speed (1 + linear seconds + quadratic seconds end_speed) = |velocity + acceleration seconds|
//
// The speed used is between that and the one at the start: halfway, which is second order, and nearer the end as the
// drag gets stiff. The terminal speed is exact either way.
CRM_INLINE crm_lanes crmd_drag_rate(crmd_vec_x8 velocity, crmd_vec_x8 acceleration, crm_lanes linear,
                                    crm_lanes quadratic, crm_lanes seconds) {
    const crm_lanes free_speed = crmd_vec_x8_length(crmd_vec_x8_add_scaled(velocity, acceleration, seconds));
    const crm_lanes half = crm_lanes_offset(crm_lanes_scale(crm_lanes_mul(linear, seconds), 0.5f), 0.5f);
    const crm_lanes quadratic_time = crm_lanes_mul(quadratic, seconds);
    const crm_lanes root = crm_lanes_sqrt(crm_lanes_add_mul(crm_lanes_mul(half, half), quadratic_time, free_speed));
    const crm_lanes end_speed = crm_lanes_div(free_speed, crm_lanes_add(half, root));
    const crm_lanes correction = crm_lanes_div(crm_lanes_sub(crmd_vec_x8_length(velocity), end_speed),
                                               crm_lanes_scale(crm_lanes_add(half, root), 2));
    return crm_lanes_mul(quadratic, crm_lanes_add(end_speed, correction));
}
