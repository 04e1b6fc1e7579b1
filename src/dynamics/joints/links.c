// Applying the sum of a body's joint impulses conserves momentum whatever the rounding in the factors. It also keeps
// those impulses out of the contacts' warm start, in which they would keep a direction that is out of date.
//
// Geometric stiffness: a link with inertia I, pulled by a force F at an arm r, swings back into line at
// omega = sqrt(F r / I), which can be faster than a substep of length h can follow. Joints therefore see it with at
// least
//
//     min_inertia = h^2 sum(F r) = h tension
//
// which slows that swing to a radian a substep (after Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time
// Constrained Multibody Dynamics", 2017). A body whose own inertia is larger keeps that.
#include "dynamics/joints/links.h"

#include "base/assert.h"
#include "base/memory.h"
#include "math/principal_inertia.h"
#include "math/vector_x8.h"

// A link is still stable with this many times less inertia than its tension calls for.
#define CRMD_GEOMETRIC_STIFFNESS_MARGIN 3.0f

void crmd_update_link_inertia(const crmd_link_table *links, const crmd_body_batch *bodies, crmd_link_batch *batch) {
    const crmd_transform_x8 transform = {crmd_orientation_x8_rotation(&bodies->orientation), bodies->delta.linear};
    batch->inverse_mass.angular = crmd_orientation_x8_stiffened_inverse_inertia(
        &bodies->orientation, transform.rot, batch->start_inverse_inertia, batch->min_inertia);
    crmd_articulated_inverse_inertia_x8 articulated;
    crmd_articulated_x8_make(&batch->inverse_mass, &articulated);
    CRM_SCATTER(transform, links->transform, bodies->body);
    CRM_SCATTER(articulated, links->articulated, bodies->body);
}

void crmd_apply_geometric_stiffness(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                                    crmd_link_batch *batch) {
    CRM_ASSERT(batch->any_jointed);
    const crm_lanes before = batch->min_inertia,
                    max_inverse_inertia = crmd_inertia_x8_bound(batch->start_inverse_inertia);
    batch->min_inertia = batch->next_min_inertia;
    crmd_update_link_inertia(links, bodies, batch);
    const crm_lanes exceeds_own_inertia = crm_lanes_less(
        crm_lanes_splat(1), crm_lanes_mul(max_inverse_inertia, crm_lanes_max(before, batch->min_inertia)));
    if (!crm_lanes_bits(exceeds_own_inertia)) return;
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, bodies->body);
    const crmd_spin_x8 rescaled =
        crmd_orientation_x8_rescale_spin(&bodies->orientation, crmd_orientation_x8_rotation(&bodies->orientation),
                                         batch->start_inverse_inertia, v.angular, before, batch->min_inertia);
    const crmd_spin_x8 lost = crmd_spin_x8_sub(v.angular, rescaled);
    bodies->free_velocity.angular = crmd_spin_x8_sub(bodies->free_velocity.angular, lost);
    v.angular = crmd_spin_x8_sub(v.angular, lost);
    CRM_SCATTER(v, world->bodies.velocity, bodies->body);
}

void crmd_store_links(crmd_world *world, const crmd_body_batch *bodies, const crmd_link_batch *batch) {
    CRM_ASSERT(batch->any_jointed);
    const crmd_inverse_mass_x8 own = {batch->inverse_mass.linear, batch->start_inverse_inertia};
    CRM_SCATTER(own, world->bodies.inverse_mass, bodies->body);
    float min_inertia[CRM_LANES];
    crm_lanes_store(min_inertia, batch->min_inertia);
    // It can overflow without the body diverging, and a saved world holds only finite numbers.
    for (int lane = 0; lane < CRM_LANES; lane++)
        world->bodies.record[bodies->body[lane]].min_inertia = crm_min(min_inertia[lane], CRM_HUGE);
}

void crmd_prepare_links(crmd_world *world, const crmd_link_table *links, const crmd_body_batch *bodies,
                        crmd_link_batch *batch) {
    float joint_counts[CRM_LANES], contact_counts[CRM_LANES], min_inertia[CRM_LANES];
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crmd_body_record *record = &world->bodies.record[bodies->body[lane]];
        joint_counts[lane] = (float)record->joint_count;
        contact_counts[lane] = (float)(record->dynamic_constraints + record->fixed_constraints - record->joint_count);
        min_inertia[lane] = record->min_inertia;
    }
    batch->jointed = crm_lanes_positive(crm_lanes_load(joint_counts));
    batch->any_jointed = crm_lanes_bits(batch->jointed) != 0;
    if (!batch->any_jointed) return;
    CRM_GATHER(batch->inverse_mass, world->bodies.inverse_mass, bodies->body);
    batch->start_inverse_inertia = batch->inverse_mass.angular;
    batch->has_contacts = crm_lanes_positive(crm_lanes_load(contact_counts));
    batch->contact_min_inertia = batch->min_inertia = crm_lanes_keep(batch->jointed, crm_lanes_load(min_inertia));
    for (int lane = 0; lane < CRM_LANES; lane++) CRM_CLEAR(links->warm_impulse[bodies->body[lane]]);
    crmd_update_link_inertia(links, bodies, batch);
    CRM_SCATTER(batch->inverse_mass, world->bodies.inverse_mass, bodies->body);
}

// Contacts keep the inertia that a body began the step with. Where joints have raised it since, a torque that the two
// balance would spin the body up, and its tension with it. So the contacts' latest change of spin is scaled down to
// that of the raised inertia. The difference counts as the joints', and so is no part of the contacts' warm start.
static void crmd_rescale_contact_spin(crmd_world *world, crmd_body_batch *bodies, crmd_link_batch *batch) {
    const crmd_spin_x8 total = crmd_spin_x8_sub(batch->saved_velocity.angular, bodies->free_velocity.angular);
    const crmd_spin_x8 latest = crmd_spin_x8_sub(total, batch->contact_spin);
    batch->contact_spin = total;
    const crm_lanes exceeds_own_inertia = crm_lanes_less(
        crm_lanes_splat(1), crm_lanes_mul(crmd_inertia_x8_bound(batch->start_inverse_inertia), batch->min_inertia));
    const crm_lanes raised = crm_lanes_and(crm_lanes_and(batch->has_contacts, exceeds_own_inertia),
                                           crm_lanes_less(batch->contact_min_inertia, batch->min_inertia));
    if (!crm_lanes_bits(raised)) return;
    const crmd_rot_x8 rot = crmd_orientation_x8_rotation(&bodies->orientation);
    crmd_spin_x8 scaled = latest;
    for (int i = 0; i < 2; i++) // each scales by the square root of the ratio
        scaled = crmd_orientation_x8_rescale_spin(&bodies->orientation, rot, batch->start_inverse_inertia, scaled,
                                                  batch->contact_min_inertia, batch->min_inertia);
    const crmd_spin_x8 excess = crmd_spin_x8_select(raised, crmd_spin_x8_sub(latest, scaled), crmd_spin_x8_zero());
    bodies->free_velocity.angular = crmd_spin_x8_sub(bodies->free_velocity.angular, excess);
    batch->saved_velocity.angular = crmd_spin_x8_sub(batch->saved_velocity.angular, excess);
    CRM_SCATTER(batch->saved_velocity, world->bodies.velocity, bodies->body);
}

void crmd_begin_joint_pass(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                           crmd_link_batch *batch) {
    CRM_ASSERT(batch->any_jointed);
    CRM_GATHER(batch->saved_velocity, world->bodies.velocity, bodies->body);
    if (crm_lanes_bits(batch->has_contacts)) crmd_rescale_contact_spin(world, bodies, batch);
    for (int lane = 0; lane < CRM_LANES; lane++) CRM_CLEAR(links->impulse[bodies->body[lane]]);
}

// M^-1 impulse.
CRM_INLINE crmd_velocity_x8 crmd_link_impulse_response(const crmd_link_batch *batch, crmd_velocity_x8 impulse) {
    const crmd_velocity_x8 change = {crmd_vec_x8_mul(impulse.linear, batch->inverse_mass.linear),
                                     crmd_inertia_x8_apply(batch->inverse_mass.angular, impulse.angular)};
    return change;
}

static void crmd_apply_link_impulses(crmd_world *world, crmd_body_batch *bodies, const crmd_link_batch *batch,
                                     const crmd_velocity_x8 *impulse) {
    const crmd_velocity_x8 change = crmd_link_impulse_response(batch, *impulse),
                           v = crmd_velocity_x8_add(batch->saved_velocity, change);
    bodies->free_velocity = crmd_velocity_x8_add(bodies->free_velocity, change);
    CRM_SCATTER(v, world->bodies.velocity, bodies->body);
}

void crmd_end_joint_pass(crmd_world *world, const crmd_link_table *links, crmd_body_batch *bodies,
                         const crmd_link_batch *batch) {
    CRM_ASSERT(batch->any_jointed);
    crmd_velocity_x8 impulse;
    CRM_GATHER(impulse, links->impulse, bodies->body);
    crmd_apply_link_impulses(world, bodies, batch, &impulse);
}

void crmd_move_links_by_bias(const crmd_world *world, crmd_body_batch *bodies, const crmd_link_batch *batch, float h) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, bodies->body);
    const crm_lanes seconds = crm_lanes_splat(h);
    const crmd_velocity_x8 move = {
        crmd_vec_x8_scale(crmd_vec_x8_sub(batch->saved_velocity.linear, v.linear), seconds),
        crmd_spin_x8_scale(crmd_spin_x8_sub(batch->saved_velocity.angular, v.angular), seconds)};
    bodies->delta = crmd_velocity_x8_add(bodies->delta, move);
    const crmd_rot_x8 rot =
        crmd_rot_x8_mul(crmd_rot_x8_exp(move.angular), crmd_orientation_x8_rotation(&bodies->orientation));
    crmd_orientation_x8_begin(&bodies->orientation, rot, world->bodies.inertia, bodies->body);
}

void crmd_warm_start_links(crmd_world *world, const crmd_link_table *links, const crmd_step_context *context,
                           crmd_body_batch *bodies, crmd_link_batch *batch, bool last) {
    CRM_ASSERT(batch->any_jointed);
    crmd_warm_impulse_x8 warm_impulse;
    CRM_GATHER(warm_impulse, links->warm_impulse, bodies->body);
    CRM_GATHER(batch->saved_velocity, world->bodies.velocity, bodies->body);
    for (int lane = 0; lane < CRM_LANES; lane++) CRM_CLEAR(links->warm_impulse[bodies->body[lane]]);
    batch->contact_spin = crmd_spin_x8_zero();
    const crm_lanes needed = crm_lanes_scale(warm_impulse.tension, context->h);
    const crm_lanes stable =
        crm_lanes_max(batch->min_inertia, crm_lanes_scale(needed, 1 / CRMD_GEOMETRIC_STIFFNESS_MARGIN));
    batch->next_min_inertia = last ? needed : crm_lanes_select(batch->has_contacts, stable, needed);
    crmd_apply_link_impulses(world, bodies, batch, &warm_impulse.impulse);
    // The Verlet term is exact only for a free body, and would add energy to a jointed one.
    bodies->verlet_term.linear = crmd_vec_x8_select(batch->jointed, crmd_vec_x8_zero(), bodies->verlet_term.linear);
    bodies->verlet_term.angular = crmd_spin_x8_select(batch->jointed, crmd_spin_x8_zero(), bodies->verlet_term.angular);
}
