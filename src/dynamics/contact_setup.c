// Implements contact_setup.h.
#include "dynamics/contact_setup.h"

#include "base/lanes.h"
#include "base/system.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"

// A separation that no point in use has.
#define CRMD_FAR 1e9f

// Sets up each point, and finds the centre of friction: the mean of the points, with less say for those further apart.
CRM_INLINE void crmd_prepare_points(const crmd_world *world, crmd_contact_batch *batch,
                                    const crmd_transform_x8 frame[2], const crmd_contact_surface_x8 *surface) {
    const crmd_vec_x8 normal = batch->normal, between = crmd_vec_x8_sub(frame[1].position, frame[0].position);
    const crm_lanes radii = crm_lanes_add(surface->radius[0], surface->radius[1]);
    crmd_vec_x8 arms[CRMD_MAX_POINTS][2];
    crm_lanes nearest = crm_lanes_splat(CRMD_FAR);
    int points = 0;
    for (; points < CRMD_MAX_POINTS; points++) {
        const crm_lanes in_use = crm_lanes_less(crm_lanes_splat((float)points), surface->count);
        if (!crm_lanes_bits(in_use)) break;
        crmd_contact_point_x8 *point = &batch->point[points];
        crmd_vec_x8 *arm = arms[points];
        CRM_GATHER_MEMBER(arms[points], world->contacts.record, points[points], batch->contact);
        crm_lanes give = batch->linear_inverse_mass;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            arm[side] = crmd_vec_x8_rotate(frame[side].rot, arm[side]);
            point->arm_cross_normal[side] = crmd_vec_x8_cross(arm[side], normal);
            point->angular_response[side] =
                crmd_inertia_x8_apply(batch->inverse_inertia[side], point->arm_cross_normal[side]);
            give = crm_lanes_add(give, crmd_spin_x8_dot(point->arm_cross_normal[side], point->angular_response[side]));
        }
        const crm_lanes separation =
            crm_lanes_sub(crmd_vec_x8_dot(crmd_vec_x8_add(between, crmd_vec_x8_sub(arm[1], arm[0])), normal), radii);
        point->effective_mass = crm_lanes_keep(in_use, crm_lanes_inverse(give));
        point->separation = point->base_separation = crm_lanes_select(in_use, separation, crm_lanes_splat(CRMD_FAR));
        nearest = crm_lanes_min(nearest, point->separation);
    }
    batch->points = points;

    crmd_vec_x8 center[2] = {crmd_vec_x8_zero(), crmd_vec_x8_zero()};
    crm_lanes weights = crm_lanes_zero();
    for (int i = 0; i < points; i++) {
        const crm_lanes behind = crm_lanes_scale(crm_lanes_sub(batch->point[i].separation, nearest),
                                                 -1 / (CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit));
        const crm_lanes weight = crm_lanes_max(crm_lanes_offset(behind, 1), crm_lanes_zero());
        CRM_UNROLL for (int side = 0; side < 2; side++) center[side] =
            crmd_vec_x8_add_scaled(center[side], arms[i][side], weight);
        weights = crm_lanes_add(weights, weight);
    }
    weights = crm_lanes_inverse(weights);
    CRM_UNROLL for (int side = 0; side < 2; side++) center[side] = crmd_vec_x8_scale(center[side], weights);
    batch->arm[0] = crmd_vec_x8_add_scaled(center[0], normal, surface->radius[0]);
    batch->arm[1] = crmd_vec_x8_sub_scaled(center[1], normal, surface->radius[1]);
    for (int i = 0; i < points && CRMD_SPIN_AXES > 1; i++)
        batch->point[i].twist_arm = crmd_vec_x8_length(crmd_vec_x8_sub(arms[i][1], center[1]));
}

// Friction has one mass for all directions, the least: with more than one, it would not oppose the slip.
CRM_INLINE crm_lanes crmd_tangent_mass(const crmd_contact_batch *batch) {
    crmd_vec_x8 tangents[CRMD_DIMENSIONS - 1];
    crmd_vec_x8_tangents(batch->normal, tangents);
    const crmd_vec_x8 inverse_mass = crmd_vec_x8_add(batch->inverse_mass[0], batch->inverse_mass[1]);
    crmd_spin_x8 turn[2] = {crmd_spin_x8_zero(), crmd_spin_x8_zero()};
    crm_lanes most = crm_lanes_zero(), joint_edge = crm_lanes_zero();
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS - 1; i++) {
        const crmd_vec_x8 moved = crmd_vec_x8_mul(tangents[i], inverse_mass);
        crm_lanes give = crmd_vec_x8_dot(tangents[i], moved);
        joint_edge = i > 0 ? crmd_vec_x8_dot(tangents[0], moved) : joint_edge;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            const crmd_spin_x8 lever = crmd_vec_x8_cross(batch->arm[side], tangents[i]);
            if (i > 0) joint_edge = crm_lanes_add(joint_edge, crmd_spin_x8_dot(lever, turn[side]));
            turn[side] = crmd_inertia_x8_apply(batch->inverse_inertia[side], lever);
            give = crm_lanes_add(give, crmd_spin_x8_dot(lever, turn[side]));
        }
        most = crm_lanes_max(most, give);
    }
    return crm_lanes_inverse(crm_lanes_add(most, crm_lanes_abs(joint_edge)));
}

// Starts from the forces of the last step, and applies them.
CRM_INLINE void crmd_warm_start(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch) {
    crmd_contact_forces_x8 forces;
    CRM_GATHER_MEMBER(forces, world->contacts.record, forces, batch->contact);
    const crm_lanes seconds = crm_lanes_splat(context->h);
    const crmd_vec_x8 slide = crmd_vec_x8_scale(forces.friction, seconds);
    batch->tangent_impulse = crmd_vec_x8_sub_scaled(slide, batch->normal, crmd_vec_x8_dot(slide, batch->normal));
    const crmd_spin_x8 torque = crmd_spin_x8_scale(forces.torque, seconds), axis = crmd_spin_x8_about(batch->normal);
    const crm_lanes twist = crmd_spin_x8_dot(torque, axis);
    const crm_lanes twists =
        crm_lanes_either(crm_lanes_positive(batch->spin_friction),
                         crm_lanes_less(batch->point[batch->points > 1].separation,
                                        crm_lanes_splat(batch->points > 1 ? CRMD_FAR : -CRMD_FAR)));
    batch->twists = crm_lanes_bits(twists) != 0;
    batch->twist_impulse = crm_lanes_keep(twists, twist);
    batch->twist_mass = crm_lanes_keep(twists, batch->twist_mass);
    crmd_spin_x8 applied = crmd_spin_x8_scale(axis, batch->twist_impulse);
    if (batch->rolls) {
        batch->rolling_impulse = crmd_spin_x8_select(crm_lanes_positive(batch->rolling_resistance),
                                                     crmd_spin_x8_sub_scaled(torque, axis, twist), crmd_spin_x8_zero());
        applied = crmd_spin_x8_add(applied, batch->rolling_impulse);
    }

    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    crm_lanes push = crm_lanes_zero();
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        point->impulse = crm_lanes_mul(forces.normal[i], seconds);
        v[0].angular = crmd_spin_x8_sub_scaled(v[0].angular, point->angular_response[0], point->impulse);
        v[1].angular = crmd_spin_x8_add_scaled(v[1].angular, point->angular_response[1], point->impulse);
        push = crm_lanes_add(push, point->impulse);
    }
    crmd_apply_normal_impulse(batch, v, push);
    crmd_apply_friction(batch, v, batch->tangent_impulse, applied);
    crmd_scatter_velocities(world, batch, v);
}

// The stiffest spring is not for a body with joints, through which far more than its own mass may bear on the contact.
CRM_INLINE void crmd_choose_softness(const crmd_world *world, const crmd_step_context *context,
                                     crmd_contact_batch *batch) {
    batch->bias_rate = crm_lanes_splat(context->contact_softness[batch->fixed].bias_rate);
    batch->mass_scale = crm_lanes_splat(context->contact_softness[batch->fixed].mass_scale);
    if (!batch->fixed || !world->joints.slots.used) return;
    float joints[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++)
        joints[lane] = (float)world->bodies.record[batch->body[1][lane]].joint_count;
    const crm_lanes jointed = crm_lanes_positive(crm_lanes_load(joints));
    batch->bias_rate =
        crm_lanes_select(jointed, crm_lanes_splat(context->contact_softness[2].bias_rate), batch->bias_rate);
    batch->mass_scale =
        crm_lanes_select(jointed, crm_lanes_splat(context->contact_softness[2].mass_scale), batch->mass_scale);
}

void crmd_prepare_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch) {
    crmd_transform_x8 frame[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        crmd_inverse_mass_x8 inverse_mass;
        CRM_GATHER(frame[side], world->bodies.transform, batch->body[side]);
        CRM_GATHER(inverse_mass, world->bodies.inverse_mass, batch->body[side]);
        batch->inverse_mass[side] = inverse_mass.linear;
        batch->inverse_inertia[side] = inverse_mass.angular;
    }
    crmd_contact_surface_x8 surface;
    CRM_GATHER_MEMBER(surface, world->contacts.record, surface, batch->contact);
    const crmd_vec_x8 normal = batch->normal = crmd_vec_x8_rotate(frame[0].rot, surface.normal);
    batch->linear_inverse_mass = crmd_vec_x8_dot(
        normal, crmd_vec_x8_mul(normal, crmd_vec_x8_add(batch->inverse_mass[0], batch->inverse_mass[1])));
    crmd_choose_softness(world, context, batch);
    batch->touching_distance = surface.touching_distance;
    batch->surface_velocity = surface.surface_velocity;
    batch->friction = surface.friction;
    batch->static_friction = surface.static_friction;
    batch->spin_friction = surface.spinning;
    batch->total_normal_impulse = crm_lanes_zero();
    crmd_prepare_points(world, batch, frame, &surface);
    batch->tangent_mass = crmd_tangent_mass(batch);

    const crmd_spin_x8 axis = crmd_spin_x8_about(normal);
    const crmd_spin_x8 twisted = crmd_spin_x8_add(crmd_inertia_x8_apply(batch->inverse_inertia[0], axis),
                                                  crmd_inertia_x8_apply(batch->inverse_inertia[1], axis));
    batch->twist_mass = CRMD_SPIN_AXES > 1 ? crm_lanes_inverse(crmd_spin_x8_dot(axis, twisted)) : crm_lanes_zero();
    batch->rolls = crm_lanes_bits(crm_lanes_positive(surface.rolling)) != 0;
    if (batch->rolls) {
        batch->rolling_resistance = surface.rolling;
        batch->rolling_mass = crm_lanes_inverse(crm_lanes_add(crmd_inertia_x8_bound(batch->inverse_inertia[0]),
                                                              crmd_inertia_x8_bound(batch->inverse_inertia[1])));
        // What rolls on something fixed turns about the point of contact.
        const crm_lanes carried =
            crm_lanes_ratio(crm_lanes_mul(surface.radius[1], surface.radius[1]), batch->linear_inverse_mass);
        batch->no_slip_rolling_mass =
            crm_lanes_add(batch->rolling_mass, crm_lanes_scale(carried, batch->fixed ? 1.0f : 0));
    }
    crmd_warm_start(world, context, batch);
}

void crmd_store_contacts(crmd_world *world, const crmd_step_context *context, const crmd_contact_batch *batch) {
    const crm_lanes rate = crm_lanes_splat(context->inv_h);
    crmd_contact_forces_x8 forces;
    crmd_spin_x8 torque = crmd_spin_x8_scale(crmd_spin_x8_about(batch->normal), batch->twist_impulse);
    if (batch->rolls) torque = crmd_spin_x8_add(torque, batch->rolling_impulse);
    forces.friction = crmd_vec_x8_scale(batch->tangent_impulse, rate);
    forces.torque = crmd_spin_x8_scale(torque, rate);
    forces.total_normal_impulse = batch->total_normal_impulse;
    crm_lanes nearest = crm_lanes_splat(CRMD_FAR);
    CRM_UNROLL for (int i = 0; i < CRMD_MAX_POINTS; i++) {
        forces.normal[i] = i < batch->points ? crm_lanes_mul(batch->point[i].impulse, rate) : crm_lanes_zero();
        if (i < batch->points) nearest = crm_lanes_min(nearest, batch->point[i].separation);
    }
    CRM_SCATTER_MEMBER(forces, world->contacts.record, forces, batch->contact);

    // How far side 1's core has moved as side 0 sees it.
    crmd_velocity_x8 shift[2];
    crmd_manifold_cache_x8 wear;
    crmd_gather_deltas(world, batch, world->seconds, shift);
    CRM_GATHER_MEMBER(wear, world->contacts.record, cache, batch->contact);
    const crmd_vec_x8 carried = crmd_vec_x8_add(
        shift[0].linear, crmd_spin_x8_cross(shift[0].angular, crmd_vec_x8_sub(batch->arm[0], batch->arm[1])));
    const crm_lanes turned = crmd_spin_x8_length(crmd_spin_x8_sub(shift[1].angular, shift[0].angular));
    wear.recycle_distance = crm_lanes_sub(
        wear.recycle_distance,
        crm_lanes_add_mul(crmd_vec_x8_length(crmd_vec_x8_sub(shift[1].linear, carried)), turned, wear.max_extent));
    CRM_SCATTER_MEMBER(wear, world->contacts.record, cache, batch->contact);

    const unsigned pushed = crm_lanes_bits(crm_lanes_positive(batch->total_normal_impulse));
    const unsigned touching =
        pushed | ~crm_lanes_bits(crm_lanes_less(crm_lanes_scale(wear.slop, CRMD_TOUCHING_SLOPS), nearest));
    const unsigned apart = ~pushed & crm_lanes_bits(crm_lanes_less(wear.slop, nearest));
    const unsigned sunk = crm_lanes_bits(crm_lanes_less(nearest, wear.core_separation));
    const unsigned stale = sunk | ~crm_lanes_bits(crm_lanes_positive(wear.recycle_distance));
    unsigned any = 0;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const unsigned before = world->pairs.flags[batch->pair[lane]];
        const unsigned noticed =
            ((before & CRMD_PAIR_TOUCHING) ? apart | ((before & CRMD_PAIR_WILL_HIT) ? 255 : 0) : touching) | sunk;
        const unsigned loose =
            stale | ((before & CRMD_PAIR_BOUNCY) ? ~pushed : 0) | ((before & CRMD_PAIR_WILL_HIT) ? 255 : 0);
        const unsigned added = (noticed >> lane & 1) * CRMD_PAIR_NEEDS_EVENTS | (sunk >> lane & 1) * CRMD_PAIR_DEEP |
                               (loose >> lane & 1) * CRMD_PAIR_STALE;
        world->pairs.flags[batch->pair[lane]] = before | added;
        any |= added;
    }
    if ((any & CRMD_PAIR_NEEDS_EVENTS) && !crm_atomic_load(&world->any_contact_event))
        crm_atomic_store(&world->any_contact_event, 1);
}
