// Converts between contact records, whose anchors are in body axes and whose results are forces, and solver batches,
// which hold world-space Jacobians and impulses. Forces stay valid when the length of a substep changes.
#include "dynamics/contact_setup.h"

#include "base/atomic.h"
#include "base/lanes.h"
#include "dynamics/islands.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"

// The separation of an unused point, in a lane with fewer points than its batch.
#define CRMD_UNUSED_SEPARATION 1e9f

// Bodies that are locked along the normal can only give way by turning. If they have no lever to turn by, their inverse
// effective mass is rounding error, whose inverse would overflow. This makes it zero.
static crm_lanes crmd_without_rounding(const crmd_contact_batch *batch, const crmd_vec_x8 arm[2], crm_lanes radii,
                                       crm_lanes inverse_mass) {
    crm_lanes noise = crm_lanes_zero();
    for (int side = 0; side < 2; side++) {
        const crm_lanes lever = crm_lanes_scale(crm_lanes_add(crmd_vec_x8_length(arm[side]), radii), CRMD_MIN_LEVER);
        noise =
            crm_lanes_add_mul(noise, crm_lanes_mul(lever, lever), crmd_inertia_x8_bound(batch->inverse_inertia[side]));
    }
    const crm_lanes locked = crm_lanes_less(batch->linear_inverse_mass, crm_lanes_splat(CRM_TINY));
    return crm_lanes_keep(crm_lanes_less(crm_lanes_keep(locked, noise), inverse_mass), inverse_mass);
}

// From what each contact's arms on side 0 are measured from, to the centre of side 1.
CRM_INLINE crmd_vec_x8 crmd_contact_offsets(const crmd_world *world, const crmd_contact_batch *batch) {
    crmd_vec_x8 offsets;
    CRM_UNROLL for (int lane = 0; lane < CRM_LANES; lane++) {
        crmd_dvec from = world->bodies.transform[batch->body[0][lane]].position;
        if (batch->fixed) from = crmd_point_at(from, world->pairs.base[batch->pair[lane]]);
        crmd_vec_x8_set_lane(&offsets, lane,
                             crmd_offset_from(from, world->bodies.transform[batch->body[1][lane]].position));
    }
    return offsets;
}

// Prepares each point. With x a centre of mass, r the arm to the anchor on the shape's core and n the normal:
//
//   separation     = n . (x1 + r1 - x0 - r0) - radius0 - radius1
//   effective_mass = 1 / (linear_inverse_mass + sum over sides of (r x n) . I^-1 (r x n))
//
// Also finds the centre of friction.
CRM_INLINE void crmd_prepare_points(const crmd_world *world, crmd_contact_batch *batch, const crmd_rot_x8 rot[2],
                                    const crmd_vec_x8 *between, const crmd_contact_surface_x8 *surface) {
    const crmd_vec_x8 normal = batch->normal;
    const crm_lanes radii = crm_lanes_add(surface->radius[0], surface->radius[1]);
    crmd_vec_x8 arms[CRMD_MAX_POINTS][2];
    crm_lanes min_separation = crm_lanes_splat(CRMD_UNUSED_SEPARATION);
    const bool any_locked = crm_lanes_bits(crm_lanes_less(batch->linear_inverse_mass, crm_lanes_splat(CRM_TINY))) != 0;
    int points = 0;
    for (; points < CRMD_MAX_POINTS; points++) {
        const crm_lanes in_use = crm_lanes_less(crm_lanes_splat((float)points), surface->count);
        if (!crm_lanes_bits(in_use)) break;
        crmd_contact_point_x8 *point = &batch->point[points];
        crmd_vec_x8 *arm = arms[points];
        CRM_GATHER_MEMBER(arms[points], world->contacts.record, points[points], batch->contact);
        crm_lanes inverse_mass = batch->linear_inverse_mass;
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            arm[side] = crmd_vec_x8_rotate(rot[side], arm[side]);
            point->arm_cross_normal[side] = crmd_vec_x8_cross(arm[side], normal);
            point->angular_response[side] =
                crmd_inertia_x8_apply(batch->inverse_inertia[side], point->arm_cross_normal[side]);
            inverse_mass = crm_lanes_add(
                inverse_mass, crmd_spin_x8_dot(point->arm_cross_normal[side], point->angular_response[side]));
        }
        const crm_lanes separation =
            crm_lanes_sub(crmd_vec_x8_dot(crmd_vec_x8_add(*between, crmd_vec_x8_sub(arm[1], arm[0])), normal), radii);
        if (any_locked) inverse_mass = crmd_without_rounding(batch, arm, radii, inverse_mass);
        point->effective_mass = crm_lanes_keep(in_use, crm_lanes_inverse(inverse_mass));
        point->separation = point->base_separation =
            crm_lanes_select(in_use, separation, crm_lanes_splat(CRMD_UNUSED_SEPARATION));
        min_separation = crm_lanes_min(min_separation, point->separation);
    }
    batch->points = points;

    crmd_vec_x8 center[2] = {crmd_vec_x8_zero(), crmd_vec_x8_zero()};
    crm_lanes weights = crm_lanes_zero();
    for (int i = 0; i < points; i++) {
        const crm_lanes weight = crmd_friction_weight(world, &batch->point[i], min_separation);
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

// Has each point take the overlap that its pair began with for touching. See dynamics/overlap_recovery.h.
static void crmd_allow_initial_overlap(const crmd_world *world, crmd_contact_batch *batch) {
    float overlaps[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) overlaps[lane] = world->pairs.pair[batch->pair[lane]].initial_overlap;
    for (int i = 0; i < batch->points; i++) {
        crmd_contact_point_x8 *point = &batch->point[i];
        const crm_lanes allowed =
            crm_lanes_clamp(crm_lanes_neg(point->separation), crm_lanes_zero(), crm_lanes_load(overlaps));
        point->separation = point->base_separation = crm_lanes_add(point->separation, allowed);
    }
}

void crmd_prepare_points_again(const crmd_world *world, crmd_contact_batch *batch, const crmd_rot_x8 rot[2]) {
    const crmd_vec_x8 between = crmd_contact_offsets(world, batch);
    crmd_contact_surface_x8 surface;
    CRM_GATHER_MEMBER(surface, world->contacts.record, surface, batch->contact);
    crmd_prepare_points(world, batch, rot, &between, &surface);
    if (world->any_initial_overlap && !batch->fixed) crmd_allow_initial_overlap(world, batch);
}

// Sets each accumulated impulse to the last step's force times h.
CRM_INLINE void crmd_load_contact_impulses(const crmd_world *world, const crmd_step_context *context,
                                           crmd_contact_batch *batch) {
    crmd_contact_forces_x8 forces;
    CRM_GATHER_MEMBER(forces, world->contacts.record, forces, batch->contact);
    const crm_lanes h = crm_lanes_splat(context->h);
    const crmd_vec_x8 friction = crmd_vec_x8_scale(forces.friction, h);
    batch->tangent_impulse = crmd_vec_x8_sub_scaled(friction, batch->normal, crmd_vec_x8_dot(friction, batch->normal));
    const crmd_spin_x8 torque = crmd_spin_x8_scale(forces.torque, h), axis = crmd_spin_x8_about(batch->normal);
    const crm_lanes twist = crmd_spin_x8_dot(torque, axis);
    // A single point has no arm with which to resist twist.
    const crm_lanes has_two_points =
        batch->points > 1 ? crm_lanes_less(batch->point[1].separation, crm_lanes_splat(CRMD_UNUSED_SEPARATION))
                          : crm_lanes_zero();
    const crm_lanes twists = crm_lanes_or(crm_lanes_positive(batch->spin_friction), has_two_points);
    batch->twists = crm_lanes_bits(twists) != 0;
    batch->twist_impulse = crm_lanes_keep(twists, twist);
    batch->twist_mass = crm_lanes_keep(twists, batch->twist_mass);
    if (batch->rolls)
        batch->rolling_impulse = crmd_spin_x8_select(crm_lanes_positive(batch->rolling_resistance),
                                                     crmd_spin_x8_sub_scaled(torque, axis, twist), crmd_spin_x8_zero());
    for (int i = 0; i < batch->points; i++) batch->point[i].impulse = crm_lanes_mul(forces.normal[i], h);
}

void crmd_warm_start_contacts(crmd_world *world, const crmd_contact_batch *batch) {
    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    crmd_apply_contact_impulses(batch, v);
    crmd_scatter_velocities(world, batch, v);
}

// Whether the joints of a fixed contact's body tie it to one that comes or goes fast along the normal. The iterations
// then have far more than the body's own mass to stop, and unless the contact leaks they overshoot and throw it back.
static bool crmd_is_driven_by_joints(const crmd_world *world, int pair) {
    const crmd_body_table *bodies = &world->bodies;
    const int fixed = world->pairs.bodies[pair].body[0], body = world->pairs.bodies[pair].body[1];
    if (!bodies->record[body].joint_count || bodies->record[body].joint_count > CRMD_LIMB_JOINTS) return false;
    const crmd_vec normal = crmd_rotate(bodies->transform[fixed].rot, crmd_contact_of(world, pair)->surface.normal);
    const crmd_body_sweep *wall = &bodies->sweep[fixed];
    for (int edge = bodies->record[body].first_joint; edge; edge = crmd_next_joint(world, edge)) {
        if (crmd_edge_dynamic_sides(world, edge) != CRMD_BOTH_DYNAMIC) continue;
        const crmd_body_sweep *other = &bodies->sweep[crmd_joint_other(world, edge)];
        const float last = crmd_dot(crmd_sub(other->last_delta, wall->last_delta), normal),
                    next = crmd_dot(crmd_sub(other->predicted_delta, wall->predicted_delta), normal);
        if (2 * crm_max(-last, crm_abs(next)) > bodies->sweep[body].min_extent) return true;
    }
    return false;
}

// Contacts with static and kinematic bodies are stiffer, unless the dynamic body has joints: those can load the contact
// with far more than the body's own mass, and the stiffer spring would then be unstable.
CRM_INLINE void crmd_choose_softness(const crmd_world *world, const crmd_step_context *context,
                                     crmd_contact_batch *batch) {
    const crmd_softness *softness =
        &context->contact_softness[batch->fixed ? CRMD_SOFTNESS_FIXED : CRMD_SOFTNESS_DYNAMIC];
    batch->bias_rate = crm_lanes_splat(softness->bias_rate);
    batch->mass_scale = crm_lanes_splat(softness->mass_scale);
    if (!batch->fixed || !world->joints.slots.used) return;
    float joints[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++)
        joints[lane] = (float)world->bodies.record[batch->body[1][lane]].joint_count;
    const crm_lanes jointed = crm_lanes_positive(crm_lanes_load(joints));
    softness = &context->contact_softness[CRMD_SOFTNESS_FIXED_JOINTED];
    batch->bias_rate = crm_lanes_select(jointed, crm_lanes_splat(softness->bias_rate), batch->bias_rate);
    batch->mass_scale = crm_lanes_select(jointed, crm_lanes_splat(softness->mass_scale), batch->mass_scale);
    float most[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++)
        most[lane] = crmd_is_driven_by_joints(world, batch->pair[lane]) ? context->driven_mass_scale : 1;
    batch->mass_scale = crm_lanes_min(batch->mass_scale, crm_lanes_load(most));
}

void crmd_prepare_contacts(crmd_world *world, const crmd_step_context *context, crmd_contact_batch *batch) {
    const crmd_vec_x8 between = crmd_contact_offsets(world, batch);
    crmd_rot_x8 rot[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        crmd_inverse_mass_x8 inverse_mass;
        CRM_GATHER_MEMBER(rot[side], world->bodies.transform, rot, batch->body[side]);
        CRM_GATHER(inverse_mass, world->bodies.inverse_mass, batch->body[side]);
        batch->inverse_mass[side] = inverse_mass.linear;
        batch->inverse_inertia[side] = inverse_mass.angular;
    }
    crmd_contact_surface_x8 surface;
    CRM_GATHER_MEMBER(surface, world->contacts.record, surface, batch->contact);
    const crmd_vec_x8 normal = batch->normal = crmd_vec_x8_rotate(rot[0], surface.normal);
    batch->linear_inverse_mass = crmd_linear_inverse_mass(batch, normal);
    crmd_choose_softness(world, context, batch);
    batch->touching_distance = surface.touching_distance;
    batch->surface_velocity = surface.surface_velocity;
    batch->friction = surface.friction;
    batch->static_friction = surface.static_friction;
    batch->spin_friction = surface.spin_friction;
    batch->total_normal_impulse = crm_lanes_zero();
    batch->bounces = false;
    batch->turns = batch->follows[0] = batch->follows[1] = batch->on_curve[0] = batch->on_curve[1] = 0;
    crmd_prepare_points(world, batch, rot, &between, &surface);
    if (world->any_initial_overlap && !batch->fixed) crmd_allow_initial_overlap(world, batch);
    batch->tangent_mass = crmd_tangent_mass(batch);

    const crmd_spin_x8 axis = crmd_spin_x8_about(normal);
    const crmd_spin_x8 twist_response = crmd_spin_x8_add(crmd_inertia_x8_apply(batch->inverse_inertia[0], axis),
                                                         crmd_inertia_x8_apply(batch->inverse_inertia[1], axis));
    batch->twist_mass =
        CRMD_SPIN_AXES > 1 ? crm_lanes_inverse(crmd_spin_x8_dot(axis, twist_response)) : crm_lanes_zero();
    batch->rolls = crm_lanes_bits(crm_lanes_positive(surface.rolling_resistance)) != 0;
    if (batch->rolls) {
        batch->rolling_resistance = surface.rolling_resistance;
        batch->rolling_mass = crm_lanes_inverse(crm_lanes_add(crmd_inertia_x8_bound(batch->inverse_inertia[0]),
                                                              crmd_inertia_x8_bound(batch->inverse_inertia[1])));
        // A body that rolls on a static or kinematic one turns about the point of contact, which adds m radius^2.
        const crm_lanes parallel_axis_term =
            crm_lanes_ratio(crm_lanes_mul(surface.radius[1], surface.radius[1]), batch->linear_inverse_mass);
        batch->no_slip_rolling_mass =
            crm_lanes_add(batch->rolling_mass, crm_lanes_scale(parallel_axis_term, batch->fixed ? 1.0f : 0));
    }
    crmd_load_contact_impulses(world, context, batch);
    crmd_warm_start_contacts(world, batch);
}

// Flags the pairs that need an event or a new manifold. Each mask has a bit for each lane.
CRM_INLINE void crmd_flag_solved_pairs(crmd_world *world, const crmd_contact_batch *batch,
                                       const crmd_manifold_cache_x8 *cache, crm_lanes min_separation) {
    const unsigned loaded = crm_lanes_bits(crm_lanes_positive(batch->total_normal_impulse));
    const unsigned touching =
        loaded | ~crm_lanes_bits(crm_lanes_less(crm_lanes_scale(cache->slop, CRMD_TOUCHING_SLOPS), min_separation));
    const unsigned apart = ~loaded & crm_lanes_bits(crm_lanes_less(cache->slop, min_separation));
    const unsigned deep = crm_lanes_bits(crm_lanes_less(min_separation, cache->core_separation));
    const unsigned expired = deep | ~crm_lanes_bits(crm_lanes_positive(cache->recycle_distance));
    unsigned any = 0;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const unsigned before = world->pairs.flags[batch->pair[lane]];
        const unsigned hit = (before & CRMD_PAIR_WILL_HIT) ? ~0u : 0;
        const unsigned needs_events = ((before & CRMD_PAIR_TOUCHING) ? apart | hit : touching) | deep;
        // A recycled manifold must not decide a bounce, so a bouncy pair keeps its own only while it carries a load.
        const unsigned stale = expired | ((before & CRMD_PAIR_BOUNCY) ? ~loaded : 0) | hit;
        const unsigned added = (needs_events >> lane & 1) * CRMD_PAIR_NEEDS_EVENTS |
                               (deep >> lane & 1) * CRMD_PAIR_DEEP | (stale >> lane & 1) * CRMD_PAIR_STALE;
        world->pairs.flags[batch->pair[lane]] = before | added;
        any |= added | (before & (CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD));
    }
    if (!batch->fixed && (any & (CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD)) &&
        !crm_atomic_load(&world->solver->any_bouncy_contact))
        crm_atomic_store(&world->solver->any_bouncy_contact, 1);
    if ((any & CRMD_PAIR_NEEDS_EVENTS) && !crm_atomic_load(&world->any_contact_event))
        crm_atomic_store(&world->any_contact_event, 1);
}

void crmd_store_contacts(crmd_world *world, const crmd_step_context *context, const crmd_contact_batch *batch) {
    const crm_lanes inv_h = crm_lanes_splat(context->inv_h);
    crmd_contact_forces_x8 forces;
    crmd_spin_x8 torque = crmd_spin_x8_scale(crmd_spin_x8_about(batch->normal), batch->twist_impulse);
    if (batch->rolls) torque = crmd_spin_x8_add(torque, batch->rolling_impulse);
    forces.friction = crmd_vec_x8_scale(batch->tangent_impulse, inv_h);
    forces.torque = crmd_spin_x8_scale(torque, inv_h);
    forces.total_normal_impulse = batch->total_normal_impulse;
    crm_lanes min_separation = crm_lanes_splat(CRMD_UNUSED_SEPARATION);
    CRM_UNROLL for (int i = 0; i < CRMD_MAX_POINTS; i++) {
        forces.normal[i] = i < batch->points ? crm_lanes_mul(batch->point[i].impulse, inv_h) : crm_lanes_zero();
        if (i < batch->points) min_separation = crm_lanes_min(min_separation, batch->point[i].separation);
    }
    CRM_SCATTER_MEMBER(forces, world->contacts.record, forces, batch->contact);

    // The manifold may be recycled for that much less motion from now on.
    crmd_velocity_x8 delta[2];
    crmd_manifold_cache_x8 cache;
    crmd_gather_deltas(world, batch, world->seconds, delta);
    CRM_GATHER_MEMBER(cache, world->contacts.record, cache, batch->contact);
    cache.recycle_distance =
        crm_lanes_sub(cache.recycle_distance, crmd_relative_motion(batch, delta, cache.max_extent));
    CRM_SCATTER_MEMBER(cache, world->contacts.record, cache, batch->contact);

    crmd_flag_solved_pairs(world, batch, &cache, min_separation);
}
