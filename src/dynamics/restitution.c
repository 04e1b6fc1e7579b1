// Each bounce is a collision of two bodies alone, by Newton's law, and so keeps momentum and adds no energy. The caller
// repeats them a few times to pass them on. Whatever still closes after that is stopped by the contact solver: so
// bodies that meet too often do not bounce, which prevents inelastic collapse (S. Luding and S. McNamara, "How to
// handle the inelastic collapse of a dissipative hard-sphere gas with the TC model", 1998).
#include "dynamics/restitution.h"

#include "base/lanes.h"
#include "collision/pairs.h"
#include "dynamics/islands.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/records.h"
#include "world/tuning.h"

// A point bounces if it would close in this share of the time until the next pass. The excess allows for acceleration.
#define CRMD_BOUNCE_LOOKAHEAD 1.25f

// A point that carries a load bounces only if it closes faster than that would make it in this many substeps. Anything
// slower may be the solver's own error.
#define CRMD_LOADED_BOUNCE_SUBSTEPS 4.0f

void crmd_prepare_restitution(const crmd_world *world, crmd_contact_batch *batch) {
    float restitution[CRM_LANES], slop[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crmd_pair *pair = &world->pairs.pair[batch->pair[lane]];
        // A joint would drive its body back after every bounce.
        restitution[lane] = crmd_joints_take_bounce(world, batch->pair[lane]) ? 0 : pair->crowd_restitution;
        slop[lane] = pair->slop;
    }
    batch->restitution = crm_lanes_load(restitution);
    batch->bounces = crm_lanes_bits(crm_lanes_positive(batch->restitution)) != 0;
    // As in crmd_restitution_threshold.
    const float scale = 2 * crmd_length(world->gravity) * CRMD_MIN_BOUNCE_SLOPS;
    batch->restitution_threshold = crm_lanes_max(crm_lanes_sqrt(crm_lanes_scale(crm_lanes_load(slop), scale)),
                                                 crm_lanes_splat(CRMD_MIN_REBOUND_SPEED * world->unit));
}

// Coulomb friction for a bounce with that normal impulse, at the centre of friction.
CRM_INLINE void crmd_bounce_friction(const crmd_contact_batch *batch, const crmd_velocity_x8 base[2],
                                     crmd_velocity_x8 rebound[2], crm_lanes normal_impulse) {
    const crmd_velocity_x8 v[2] = {crmd_velocity_x8_sum(&base[0], &rebound[0]),
                                   crmd_velocity_x8_sum(&base[1], &rebound[1])};
    const crmd_vec_x8 impulse = crmd_vec_x8_scale(crmd_contact_slip(batch, v), crm_lanes_neg(batch->tangent_mass));
    const crm_lanes limit = crm_lanes_mul(batch->friction, normal_impulse);
    crmd_apply_friction(batch, rebound,
                        crmd_vec_x8_scale(impulse, crmd_clamp_factor(crmd_vec_x8_length(impulse), limit)),
                        crmd_spin_x8_zero());
}

// One more than the latest iteration in which a body of the batch has bounced, or zero.
CRM_INLINE int crmd_latest_bounce(const crmd_world *world, const crmd_contact_batch *batch) {
    const uint8_t *latest_bounce = world->solver->latest_bounce.at;
    const int *first = batch->body[batch->fixed];
    int latest = 0;
    CRM_UNROLL for (int lane = 0; lane < CRM_LANES; lane++) latest =
        crm_max_int(latest, crm_max_int(latest_bounce[first[lane]], latest_bounce[batch->body[1][lane]]));
    return latest;
}

// The points that hit share one impulse in proportion to their closing speeds, so a flat landing makes no spin. With J
// the Jacobian of that mean point:
//
//   impulse = (1 + restitution) closing_speed / (J M^-1 J^T)
bool crmd_apply_restitution(crmd_world *world, crmd_contact_batch *batch, const crmd_bounce_pass *pass) {
    const int latest = crmd_latest_bounce(world, batch);
    if (latest < pass->iteration) return false;
    // In the first substep the contacts' warm start is already in the velocities.
    const crmd_velocity *velocities = pass->first_substep ? world->bodies.start_velocity : world->bodies.velocity;
    crmd_velocity *rebounds = world->solver->rebounds.at;
    crmd_velocity_x8 base[2], rebound[2], v[2];
    CRM_GATHER(base[0], batch->fixed ? world->bodies.velocity : velocities, batch->body[0]);
    CRM_GATHER(base[1], velocities, batch->body[1]);
    rebound[0].linear = rebound[1].linear = crmd_vec_x8_zero();
    rebound[0].angular = rebound[1].angular = crmd_spin_x8_zero();
    if (latest && !batch->fixed) CRM_GATHER(rebound[0], rebounds, batch->body[0]);
    if (latest) CRM_GATHER(rebound[1], rebounds, batch->body[1]);
    CRM_UNROLL for (int side = 0; side < 2; side++) v[side] = crmd_velocity_x8_sum(&base[side], &rebound[side]);

    const crm_lanes linear = crmd_vec_x8_dot(crmd_vec_x8_sub(v[0].linear, v[1].linear), batch->normal);
    crm_lanes weights = crm_lanes_zero(), closing = weights;
    crmd_spin_x8 lever[2] = {crmd_spin_x8_zero(), crmd_spin_x8_zero()}, response[2] = {lever[0], lever[0]};
    for (int i = 0; i < batch->points; i++) {
        const crmd_contact_point_x8 *point = &batch->point[i];
        const crm_lanes speed =
            crm_lanes_add(linear, crm_lanes_sub(crmd_spin_x8_dot(v[0].angular, point->arm_cross_normal[0]),
                                                crmd_spin_x8_dot(v[1].angular, point->arm_cross_normal[1])));
        const crm_lanes hits =
            crm_lanes_less(point->separation, crm_lanes_scale(speed, CRMD_BOUNCE_LOOKAHEAD * pass->seconds));
        const crm_lanes seen = crm_lanes_less(batch->restitution_threshold, crm_lanes_mul(batch->restitution, speed));
        const crm_lanes unloads = crm_lanes_less(crm_lanes_scale(point->impulse, CRMD_LOADED_BOUNCE_SUBSTEPS),
                                                 crm_lanes_mul(point->effective_mass, speed));
        const crm_lanes weight = crm_lanes_keep(crm_lanes_and(crm_lanes_and(hits, seen), unloads), speed);
        weights = crm_lanes_add(weights, weight);
        closing = crm_lanes_add_mul(closing, weight, speed);
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            lever[side] = crmd_spin_x8_add_scaled(lever[side], point->arm_cross_normal[side], weight);
            response[side] = crmd_spin_x8_add_scaled(response[side], point->angular_response[side], weight);
        }
    }
    const unsigned bouncing = crm_lanes_bits(crm_lanes_positive(weights));
    if (!bouncing) return false;
    for (unsigned rest = bouncing; rest; rest &= rest - 1)
        for (int side = batch->fixed; side < 2; side++)
            world->solver->latest_bounce.at[batch->body[side][crm_lowest_bit(rest)]] = (uint8_t)(pass->iteration + 1);

    const crm_lanes share = crm_lanes_inverse(weights);
    const crm_lanes angular =
        crm_lanes_add(crmd_spin_x8_dot(lever[0], response[0]), crmd_spin_x8_dot(lever[1], response[1]));
    const crm_lanes inverse_mass = crm_lanes_add_mul(batch->linear_inverse_mass, angular, crm_lanes_mul(share, share));
    const crm_lanes impulse = crm_lanes_ratio(
        crm_lanes_mul(crm_lanes_offset(batch->restitution, 1), crm_lanes_mul(closing, share)), inverse_mass);
    rebound[0].angular = crmd_spin_x8_sub_scaled(rebound[0].angular, response[0], crm_lanes_mul(impulse, share));
    rebound[1].angular = crmd_spin_x8_add_scaled(rebound[1].angular, response[1], crm_lanes_mul(impulse, share));
    crmd_apply_normal_impulse(batch, rebound, impulse);
    crmd_bounce_friction(batch, base, rebound, impulse);
    batch->total_normal_impulse = crm_lanes_add(batch->total_normal_impulse, impulse);
    if (!batch->fixed) CRM_SCATTER(rebound[0], rebounds, batch->body[0]);
    CRM_SCATTER(rebound[1], rebounds, batch->body[1]);
    return true;
}

void crmd_clear_rebounds(crmd_world *world, const crmd_body_batch *batch) {
    for (int lane = 0; lane < CRM_LANES; lane++) {
        CRM_CLEAR(world->solver->rebounds.at[batch->body[lane]]);
        world->solver->latest_bounce.at[batch->body[lane]] = 0;
    }
}

void crmd_add_rebounds(crmd_world *world, crmd_body_batch *batch) {
    int any = 0;
    CRM_UNROLL for (int lane = 0; lane < CRM_LANES; lane++) any |= world->solver->latest_bounce.at[batch->body[lane]];
    if (!any) return;
    crmd_velocity_x8 v, rebound;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    CRM_GATHER(rebound, world->solver->rebounds.at, batch->body);
    v = crmd_velocity_x8_sum(&v, &rebound);
    batch->free_velocity = crmd_velocity_x8_sum(&batch->free_velocity, &rebound);
    CRM_SCATTER(v, world->bodies.velocity, batch->body);
    crmd_clear_rebounds(world, batch);
}
