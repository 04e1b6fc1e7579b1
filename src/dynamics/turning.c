// An impulse keeps angular momentum if it acts through the arms of its own moment. But one body keeps its place on the
// other only if it goes along the chord, with the velocity of the substep's middle, as in the leapfrog method. The
// difference is given to the solver as a velocity of the surface.
#include "dynamics/turning.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"
#include "world/tuning.h"

// Radians in a step. A contact that turns less is left as it is.
#define CRMD_MIN_TURN 1e-3f

// Radians in a substep. So is one that turns more, for which a chord is too far from its arc.
#define CRMD_MAX_CONTACT_TURN 0.3f

// In slops a second. So is one that would creep more slowly.
#define CRMD_MIN_CREEP_SLOPS 0.04f

CRM_INLINE crm_lanes crmd_spin_x8_squared(crmd_spin_x8 w) { return crmd_spin_x8_dot(w, w); }

// The spin of two bodies that turn as one, or zero. It is their mean, but with the true rate of the line between their
// centres: arms that led or lagged behind that would drive the pair round under one load or another.
CRM_INLINE crmd_spin_x8 crmd_common_spin(const crmd_velocity_x8 v[2], crmd_vec_x8 between, float h) {
    const crmd_spin_x8 mean = crmd_spin_x8_scale(crmd_spin_x8_add(v[0].angular, v[1].angular), crm_lanes_splat(0.5f));
    const crmd_vec_x8 stray =
        crmd_vec_x8_sub(crmd_vec_x8_sub(v[1].linear, v[0].linear), crmd_spin_x8_cross(mean, between));
    const crm_lanes squared = crmd_spin_x8_squared(mean),
                    inverse_distance_squared = crm_lanes_inverse(crmd_vec_x8_dot(between, between));
    const crm_lanes relative = crm_lanes_add_mul(crmd_spin_x8_squared(crmd_spin_x8_sub(v[1].angular, v[0].angular)),
                                                 crmd_vec_x8_dot(stray, stray), inverse_distance_squared);
    const crm_lanes alike = crm_lanes_less(relative,
                                           crm_lanes_scale(squared, CRMD_MAX_RELATIVE_TURN * CRMD_MAX_RELATIVE_TURN)),
                    slow = crm_lanes_less(crm_lanes_scale(squared, h * h),
                                          crm_lanes_splat(CRMD_MAX_CONTACT_TURN * CRMD_MAX_CONTACT_TURN));
    return crmd_spin_x8_select(
        crm_lanes_and(alike, slow),
        crmd_spin_x8_add_scaled(mean, crmd_vec_x8_cross(between, stray), inverse_distance_squared),
        crmd_spin_x8_zero());
}

CRM_INLINE crmd_vec_x8 crmd_along_contact(const crmd_contact_batch *batch, crmd_vec_x8 v) {
    return crmd_vec_x8_sub_scaled(v, batch->normal, crmd_vec_x8_dot(v, batch->normal));
}

CRM_INLINE crm_lanes crmd_lanes_in_contact(const crmd_contact_batch *batch) {
    crm_lanes impulse = batch->point[0].impulse, separation = batch->point[0].separation;
    for (int i = 1; i < batch->points; i++) {
        impulse = crm_lanes_add(impulse, batch->point[i].impulse);
        separation = crm_lanes_min(separation, batch->point[i].separation);
    }
    return crm_lanes_or(crm_lanes_positive(impulse), crm_lanes_less(separation, batch->touching_distance));
}

// Leaves out the lanes whose bodies are alike and inside a pile. Those shift on each other anyway, and turning their
// contacts would add up to a quarter to the cost of a pile.
static unsigned crmd_lanes_outside_piles(const crmd_world *world, const crmd_contact_batch *batch, unsigned lanes) {
    for (unsigned rest = batch->fixed ? 0 : lanes; rest; rest &= rest - 1) {
        const int lane = crm_lowest_bit(rest);
        const crmd_body_record *a = &world->bodies.record[batch->body[0][lane]],
                               *b = &world->bodies.record[batch->body[1][lane]];
        if (crm_min_int(a->dynamic_constraints, b->dynamic_constraints) > 2 &&
            crm_max(a->mass.mass, b->mass.mass) < CRMD_HIGH_MASS_RATIO * crm_min(a->mass.mass, b->mass.mass))
            lanes &= ~(1u << lane);
    }
    return lanes;
}

// What rolls or slides by v over a kinematic body of spin w comes to ever other parts of it, whose velocities differ at
// the rate w x v.
void crmd_find_turning_contacts(const crmd_world *world, float h, crmd_contact_batch *batch) {
    const float min_spin = CRMD_MIN_TURN / world->seconds,
                min_acceleration = 2 * CRMD_MIN_CREEP_SLOPS * CRMD_SLOP * world->unit / world->seconds;
    crmd_velocity_x8 v[2];
    CRM_GATHER(v[0], batch->fixed ? world->bodies.velocity : world->bodies.start_velocity, batch->body[0]);
    const crm_lanes spins =
        crm_lanes_and(crmd_lanes_in_contact(batch),
                      crm_lanes_less(crm_lanes_splat(min_spin * min_spin), crmd_spin_x8_squared(v[0].angular)));
    if (!crm_lanes_bits(spins)) return;
    CRM_GATHER(v[1], world->bodies.start_velocity, batch->body[1]);
    const crmd_vec_x8 between = crmd_vec_x8_sub(batch->arm[0], batch->arm[1]);
    const crmd_spin_x8 spin = crmd_common_spin(v, between, h);
    const crmd_vec_x8 carried = crmd_spin_x8_cross(spin, between), centripetal = crmd_spin_x8_cross(spin, carried);
    crmd_vec_x8 rate = crmd_vec_x8_zero();
    if (batch->fixed && CRMD_DIMENSIONS > 2) {
        const crmd_vec_x8 travel = crmd_vec_x8_sub(crmd_vec_x8_sub(v[1].linear, v[0].linear), carried);
        rate = crmd_along_contact(batch, crmd_spin_x8_cross(v[0].angular, crmd_along_contact(batch, travel)));
    }
    const crm_lanes squared = crm_lanes_add(crmd_vec_x8_dot(centripetal, centripetal), crmd_vec_x8_dot(rate, rate));
    const crm_lanes turns =
        crm_lanes_and(spins, crm_lanes_less(crm_lanes_splat(min_acceleration * min_acceleration), squared));
    batch->turns = (uint8_t)crmd_lanes_outside_piles(world, batch, crm_lanes_bits(turns));
    if (!batch->turns) return;
    crmd_contact_turning *turning = &batch->turning;
    CRM_CLEAR(*turning);
    turning->mask = crmd_mask_of_bits(batch->turns);
    turning->spin = spin;
    turning->start_normal = batch->normal;
    turning->conveyor_velocity = batch->surface_velocity;
    turning->surface_rate = rate;
}

void crmd_turn_contacts(crmd_contact_batch *batch, float elapsed, crmd_rot_x8 rot[2]) {
    crmd_contact_turning *turning = &batch->turning;
    const crmd_rot_x8 whole = crmd_rot_x8_exp(crmd_spin_x8_scale(turning->spin, crm_lanes_splat(elapsed))),
                      latest = crmd_rot_x8_exp(
                          crmd_spin_x8_scale(turning->spin, crm_lanes_splat(elapsed - turning->elapsed)));
    turning->elapsed = elapsed;
    const crmd_vec_x8 normal = batch->normal =
        crmd_vec_x8_select(turning->mask, crmd_vec_x8_rotate(whole, turning->start_normal), batch->normal);
    batch->linear_inverse_mass = crmd_linear_inverse_mass(batch, normal);
    batch->tangent_impulse =
        crmd_vec_x8_select(turning->mask, crmd_vec_x8_rotate(latest, batch->tangent_impulse), batch->tangent_impulse);
    for (int side = 0; side < 2; side++) {
        const crmd_rot_x8 turned = crmd_rot_x8_mul(whole, rot[side]);
        crmd_copy_lanes(turning->mask, &rot[side], &turned, sizeof turned);
    }
}

void crmd_set_chord_velocity(crmd_contact_batch *batch, float middle) {
    crmd_contact_turning *turning = &batch->turning;
    const crmd_vec_x8 carried = crmd_spin_x8_cross(turning->spin, crmd_vec_x8_sub(batch->arm[0], batch->arm[1]));
    const crmd_vec_x8 chord =
        crmd_vec_x8_scale(crmd_spin_x8_cross(turning->spin, carried), crm_lanes_splat(middle - turning->elapsed));
    turning->closing_speed = crm_lanes_keep(turning->mask, crmd_vec_x8_dot(chord, batch->normal));
    const crmd_vec_x8 change = crmd_vec_x8_add_scaled(chord, turning->surface_rate, crm_lanes_splat(middle));
    batch->surface_velocity =
        crmd_vec_x8_select(turning->mask, crmd_vec_x8_sub(turning->conveyor_velocity, change), batch->surface_velocity);
}

void crmd_lengthen_arm(crmd_contact_batch *batch, crm_lanes length) {
    batch->arm[0] = crmd_vec_x8_select(batch->turning.mask,
                                       crmd_vec_x8_add_scaled(batch->arm[0], batch->normal, length), batch->arm[0]);
}

void crmd_defer_turned_impulses(crmd_contact_batch *batch, crmd_velocity_x8 excess[2]) {
    const crmd_velocity_x8 none = {crmd_vec_x8_zero(), crmd_spin_x8_zero()};
    for (int side = 0; side < 2; side++) {
        crmd_velocity_x8 *deferred = &batch->turning.excess[side];
        const crmd_velocity_x8 sum = crmd_velocity_x8_sum(deferred, &excess[side]);
        crmd_copy_lanes(batch->turning.mask, deferred, &sum, sizeof sum);
        crmd_copy_lanes(batch->turning.mask, &excess[side], &none, sizeof none);
    }
}

static crm_lanes crmd_separation_at_friction(const crmd_world *world, const crmd_contact_batch *batch) {
    crm_lanes least = batch->point[0].separation, sum = crm_lanes_zero(), weights = sum;
    for (int i = 1; i < batch->points; i++) least = crm_lanes_min(least, batch->point[i].separation);
    for (int i = 0; i < batch->points; i++) {
        const crm_lanes weight = crmd_friction_weight(world, &batch->point[i], least);
        sum = crm_lanes_add_mul(sum, weight, batch->point[i].separation);
        weights = crm_lanes_add(weights, weight);
    }
    return crm_lanes_ratio(sum, weights);
}

// The arms to the centre of friction end on two surfaces that overlap. Unless they are made to meet, the load creeps,
// and friction is a couple that spins the pair up.
void crmd_begin_turning_substep(crmd_world *world, crmd_contact_batch *batch, bool repeated) {
    crmd_contact_turning *turning = &batch->turning;
    const crmd_vec_x8 old_arm = batch->arm[0];
    const crm_lanes separation = crmd_separation_at_friction(world, batch);
    crmd_lengthen_arm(batch, crm_lanes_sub(separation, turning->separation));
    turning->separation = separation;
    batch->tangent_mass = crm_lanes_select(turning->mask, crmd_tangent_mass(batch), batch->tangent_mass);
    if (!repeated) CRM_CLEAR(turning->excess);
    const crmd_spin_x8 torque = crmd_vec_x8_cross(crmd_vec_x8_sub(batch->arm[0], old_arm), batch->tangent_impulse);
    turning->excess[0].angular =
        crmd_spin_x8_add(turning->excess[0].angular, crmd_inertia_x8_apply(batch->inverse_inertia[0], torque));
    crmd_velocity_x8 v[2];
    crmd_gather_velocities(world, batch, v);
    for (int side = 0; side < 2; side++) v[side] = crmd_velocity_x8_difference(&v[side], &turning->excess[side]);
    crmd_scatter_velocities(world, batch, v);
    CRM_CLEAR(turning->excess);
}
