// Semi-implicit Euler for constrained bodies and velocity Verlet for free ones, both with exponential damping. Rotation
// is in math/principal_inertia.h.
#include "dynamics/integrate.h"

#include "dynamics/brakes.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/divergence.h"
#include "world/effects.h"
#include "world/tuning.h"

// Eight crmd_load records, and eight crmd_field_force records.
typedef struct crmd_load_x8 {
    crmd_vec_x8 force;
    crmd_spin_x8 torque;
    crm_lanes linear_damping, angular_damping;
} crmd_load_x8;

typedef struct crmd_field_force_x8 {
    crmd_vec_x8 acceleration;
    crmd_spin_x8 torque;
    crm_lanes linear_damping, angular_damping;
    crmd_vec_x8 drive;
} crmd_field_force_x8;

// Adds the forces and damping that features/forces/ has computed (thrust, drag, wind, buoyancy), and notes which bodies
// have brakes. The field's `drive` is the acceleration with which moving air or water drags a body along.
static void crmd_add_field_forces(const crmd_world *world, crmd_body_batch *batch, crmd_vec_x8 *acceleration,
                                  crmd_load_x8 *load) {
    crmd_field_force_x8 field;
    CRM_GATHER(field, world->bodies.field_force, batch->body);
    *acceleration = crmd_vec_x8_add(crmd_vec_x8_add(*acceleration, field.acceleration), field.drive);
    load->torque = crmd_spin_x8_add(load->torque, field.torque);
    load->linear_damping = crm_lanes_add(load->linear_damping, field.linear_damping);
    load->angular_damping = crm_lanes_add(load->angular_damping, field.angular_damping);
    for (int lane = 0; lane < CRM_LANES && (lane == 0 || batch->body[lane] != batch->body[lane - 1]); lane++)
        batch->braking |= (unsigned)crmd_effects_have_brakes(&world->forces->effects[batch->body[lane]]) << lane;
}

// dv/dt = a - c v, for a constant acceleration a and damping c, has the solution
//
//   v(h) = v + velocity_gain - decay v,  velocity_gain = a t,  decay = c t,  t = (1 - exp(-c h)) / c
void crmd_prepare_bodies(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch) {
    const crmd_body_table *bodies = &world->bodies;
    crmd_rot_x8 rot;
    crmd_inverse_mass_x8 inverse_mass;
    crmd_load_x8 load;
    CRM_GATHER_MEMBER(rot, bodies->transform, rot, batch->body);
    CRM_GATHER(inverse_mass, bodies->inverse_mass, batch->body);
    CRM_GATHER(load, bodies->load, batch->body);
    CRM_GATHER(batch->free_velocity, bodies->velocity, batch->body);
    crmd_vec_x8 acceleration = crmd_vec_x8_splat(world->gravity);
    batch->braking = 0;
    batch->h = context->h;
    if (world->forces) crmd_add_field_forces(world, batch, &acceleration, &load);
    // A locked axis has no inverse mass, and gets no acceleration.
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) acceleration.at[axis] =
        crm_lanes_keep(crm_lanes_positive(inverse_mass.linear.at[axis]), acceleration.at[axis]);
    acceleration = crmd_vec_x8_add(acceleration, crmd_vec_x8_mul(load.force, inverse_mass.linear));

    const crm_lanes linear_time =
        crm_lanes_scale(crmd_damping_factor(crm_lanes_scale(load.linear_damping, context->h)), context->h);
    const crm_lanes angular_time =
        crm_lanes_scale(crmd_damping_factor(crm_lanes_scale(load.angular_damping, context->h)), context->h);
    batch->velocity_gain.linear = crmd_vec_x8_scale(acceleration, linear_time);
    batch->velocity_gain.angular =
        crmd_spin_x8_scale(crmd_inertia_x8_apply(inverse_mass.angular, load.torque), angular_time);
    batch->linear_decay = crm_lanes_min(crm_lanes_mul(load.linear_damping, linear_time), crm_lanes_splat(1));
    batch->angular_decay = crm_lanes_min(crm_lanes_mul(load.angular_damping, angular_time), crm_lanes_splat(1));
    batch->delta.linear = crmd_vec_x8_zero();
    batch->delta.angular = crmd_spin_x8_zero();
    crmd_orientation_x8_begin(&batch->orientation, rot, bodies->inertia, batch->body);
}

// Applies brakes and floor friction to the velocities `unbraked`, of which `warm_start` came from constraints. Coming
// last, they can cancel every other force exactly. What they remove counts as an external force, and so is not part of
// the next warm start.
static void crmd_brake_bodies(crmd_world *world, crmd_body_batch *batch, const crmd_velocity_x8 *unbraked,
                              const crmd_velocity_x8 *warm_start, bool first) {
    const crmd_body_table *bodies = &world->bodies;
    for (unsigned remaining = batch->braking; remaining; remaining &= remaining - 1) {
        const int body = batch->body[crm_lowest_bit(remaining)];
        crmd_rot rot = bodies->transform[body].rot;
        if (!first && world->forces->effects[body].floor.footing == CRM_FLOOR_DRIVING)
            rot = crmd_rot_turn(rot, bodies->delta[body].angular);
        crmd_apply_brakes(world, body, rot, batch->h, &bodies->velocity[body], &crmd_rolling_of(world, body)->end);
    }
    crmd_velocity_x8 v;
    CRM_GATHER(v, bodies->velocity, batch->body);
    const crmd_velocity_x8 removed = {crmd_vec_x8_sub(unbraked->linear, v.linear),
                                      crmd_spin_x8_sub(unbraked->angular, v.angular)};
    const crm_lanes half = crm_lanes_splat(0.5f),
                    braked = crm_lanes_positive(crm_lanes_add(crmd_vec_x8_dot(removed.linear, removed.linear),
                                                              crmd_spin_x8_dot(removed.angular, removed.angular)));
    batch->verlet_term.linear = crmd_vec_x8_add_scaled(batch->verlet_term.linear, removed.linear, half);
    batch->verlet_term.angular = crmd_spin_x8_add_scaled(batch->verlet_term.angular, removed.angular, half);
    batch->free_velocity.linear =
        crmd_vec_x8_select(braked, crmd_vec_x8_sub(v.linear, warm_start->linear), batch->free_velocity.linear);
    batch->free_velocity.angular =
        crmd_spin_x8_select(braked, crmd_spin_x8_sub(v.angular, warm_start->angular), batch->free_velocity.angular);
}

//   warm_start    = v - free_velocity            (what constraints added in the last substep)
//   free_velocity = v + velocity_gain - decay v
//   v             = free_velocity + warm_start
//
// When the contacts have just been `warm_started`, v in the second line is the velocity from before that.
void crmd_integrate_velocities(crmd_world *world, crmd_body_batch *batch, bool first, bool warm_started) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const crmd_velocity_x8 warm_start = {crmd_vec_x8_sub(v.linear, batch->free_velocity.linear),
                                         crmd_spin_x8_sub(v.angular, batch->free_velocity.angular)};
    if (warm_started) v = batch->free_velocity;
    const crmd_vec_x8 linear_change =
        crmd_vec_x8_sub_scaled(batch->velocity_gain.linear, v.linear, batch->linear_decay);
    const crmd_spin_x8 angular_change =
        crmd_spin_x8_sub_scaled(batch->velocity_gain.angular, v.angular, batch->angular_decay);
    batch->verlet_term.linear = crmd_vec_x8_scale(linear_change, crm_lanes_splat(-0.5f));
    batch->verlet_term.angular = crmd_spin_x8_scale(angular_change, crm_lanes_splat(-0.5f));
    batch->free_velocity.linear = crmd_vec_x8_add(v.linear, linear_change);
    batch->free_velocity.angular = crmd_spin_x8_add(v.angular, angular_change);
    v.linear = crmd_vec_x8_add(batch->free_velocity.linear, warm_start.linear);
    v.angular = crmd_spin_x8_add(batch->free_velocity.angular, warm_start.angular);
    CRM_SCATTER(v, world->bodies.velocity, batch->body);
    if (!batch->braking) return;
    // The call is not inlined, so it gets copies and the originals can stay in registers.
    const crmd_velocity_x8 unbraked = v, warm_start_copy = warm_start;
    crmd_brake_bodies(world, batch, &unbraked, &warm_start_copy, first);
}

// Of the Verlet term. Bodies that only touch as they fall push each other by less.
#define CRMD_NEGLIGIBLE_PUSH 0.1f

//   delta += h v                  for a body that a constraint acted on (semi-implicit Euler)
//   delta += h (v + verlet_term)  for any other (velocity Verlet, which is exact under a constant force)
//
// The Verlet term would add energy to a constrained body. One that was only turned, as a car in the air is by its
// wheels, still has it for its centre. In 3D, advancing the orientation also gives the change of angular velocity from
// the gyroscopic torque.
void crmd_integrate_positions(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const crmd_velocity_x8 from_constraints = {crmd_vec_x8_sub(v.linear, batch->free_velocity.linear),
                                               crmd_spin_x8_sub(v.angular, batch->free_velocity.angular)};
    const crm_lanes push = crmd_vec_x8_dot(from_constraints.linear, from_constraints.linear);
    const crm_lanes pushed =
        crm_lanes_less(crm_lanes_scale(crmd_vec_x8_dot(batch->verlet_term.linear, batch->verlet_term.linear),
                                       CRMD_NEGLIGIBLE_PUSH * CRMD_NEGLIGIBLE_PUSH),
                       push);
    const crm_lanes constrained =
        crm_lanes_positive(crm_lanes_add(push, crmd_spin_x8_dot(from_constraints.angular, from_constraints.angular)));
    const crm_lanes h = crm_lanes_splat(context->h);
    const crmd_spin_x8 mean_spin =
        crmd_spin_x8_add(v.angular, crmd_spin_x8_select(constrained, crmd_spin_x8_zero(), batch->verlet_term.angular));
    batch->delta.linear = crmd_vec_x8_add_scaled(
        batch->delta.linear,
        crmd_vec_x8_add(v.linear, crmd_vec_x8_select(pushed, crmd_vec_x8_zero(), batch->verlet_term.linear)), h);
    batch->delta.angular = crmd_spin_x8_add_scaled(batch->delta.angular, mean_spin, h);
    CRM_SCATTER(batch->delta, world->bodies.delta, batch->body);

    const crmd_spin_x8 gyroscopic =
        crmd_spin_x8_sub(crmd_orientation_x8_advance(&batch->orientation, mean_spin, h), mean_spin);
    if (CRMD_SPIN_AXES == 1) return;
    batch->free_velocity.angular = crmd_spin_x8_add(batch->free_velocity.angular, gyroscopic);
    v.angular = crmd_spin_x8_add(v.angular, gyroscopic);
    CRM_SCATTER(v, world->bodies.velocity, batch->body);
}

// Flags the world if any of eight bodies is near to diverging. A NaN in any term makes the sum NaN, which fails the
// test.
CRM_INLINE void crmd_check_bodies(crmd_world *world, const crmd_body_batch *batch) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const float limit = CRMD_BLOW_UP_SPEED * crm_min(world->unit, 1);
    const crm_lanes size = crm_lanes_add(crmd_vec_x8_dot(v.linear, v.linear), crmd_spin_x8_dot(v.angular, v.angular));
    if (crm_lanes_bits(crm_lanes_less(size, crm_lanes_splat(0.5f * limit * limit))) != 0xFF)
        crmd_flag_divergence(world);
}

void crmd_store_bodies(crmd_world *world, const crmd_body_batch *batch) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_transform_x8 transform = {crmd_orientation_x8_rotation(&batch->orientation), batch->delta.linear};
    crmd_transform moves[CRM_LANES];
    CRM_SCATTER(transform, moves, crmd_lanes_in_order);
    // The last body of a batch may repeat.
    for (int lane = 0; lane < CRM_LANES && (lane == 0 || batch->body[lane] != batch->body[lane - 1]); lane++) {
        crmd_dframe *frame = &bodies->transform[batch->body[lane]];
        *frame = crmd_dframe_at(frame->position, moves[lane].frame);
        if (!crmd_point_is_in_range(world, frame->position)) crmd_flag_divergence(world);
    }
    crmd_check_bodies(world, batch);
    if (CRMD_SPIN_AXES == 1) return;
    crmd_inverse_mass_x8 inverse_mass;
    CRM_GATHER(inverse_mass, bodies->inverse_mass, batch->body);
    crmd_orientation_x8_inverse_inertia(&batch->orientation, transform.rot, &inverse_mass.angular);
    CRM_SCATTER(inverse_mass, bodies->inverse_mass, batch->body);
}
