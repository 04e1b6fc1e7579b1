// Implements integrate.h.
#include "dynamics/integrate.h"

#include "dynamics/brakes.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/divergence.h"
#include "world/effects.h"
#include "world/tuning.h"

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

// Adds what effects and regions do, and notes which bodies have friction of their own.
static void crmd_add_field_forces(const crmd_world *world, crmd_body_batch *batch, crmd_vec_x8 *acceleration,
                                  crmd_load_x8 *load) {
    crmd_field_force_x8 pull;
    CRM_GATHER(pull, world->bodies.field_force, batch->body);
    *acceleration = crmd_vec_x8_add(crmd_vec_x8_add(*acceleration, pull.acceleration), pull.drive);
    load->torque = crmd_spin_x8_add(load->torque, pull.torque);
    load->linear_damping = crm_lanes_add(load->linear_damping, pull.linear_damping);
    load->angular_damping = crm_lanes_add(load->angular_damping, pull.angular_damping);
    for (int lane = 0; lane < CRM_LANES && (lane == 0 || batch->body[lane] != batch->body[lane - 1]); lane++)
        batch->braking |= (unsigned)crmd_effects_have_brakes(&world->forces->effects[batch->body[lane]]) << lane;
}

void crmd_prepare_bodies(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch) {
    const crmd_body_table *bodies = &world->bodies;
    crmd_transform_x8 frame;
    crmd_inverse_mass_x8 inverse_mass;
    crmd_load_x8 load;
    CRM_GATHER(frame, bodies->transform, batch->body);
    CRM_GATHER(inverse_mass, bodies->inverse_mass, batch->body);
    CRM_GATHER(load, bodies->load, batch->body);
    CRM_GATHER(batch->free_velocity, bodies->velocity, batch->body);
    crmd_vec_x8 acceleration = crmd_vec_x8_splat(world->gravity);
    batch->braking = 0;
    batch->h = context->h;
    if (world->forces) crmd_add_field_forces(world, batch, &acceleration, &load);
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) acceleration.at[axis] =
        crm_lanes_keep(crm_lanes_positive(inverse_mass.linear.at[axis]), acceleration.at[axis]);
    acceleration = crmd_vec_x8_add(acceleration, crmd_vec_x8_mul(load.force, inverse_mass.linear));

    const crm_lanes linear =
        crm_lanes_scale(crmd_damped_share(crm_lanes_scale(load.linear_damping, context->h)), context->h);
    const crm_lanes angular =
        crm_lanes_scale(crmd_damped_share(crm_lanes_scale(load.angular_damping, context->h)), context->h);
    batch->velocity_gain.linear = crmd_vec_x8_scale(acceleration, linear);
    batch->velocity_gain.angular =
        crmd_spin_x8_scale(crmd_inertia_x8_apply(inverse_mass.angular, load.torque), angular);
    batch->linear_decay = crm_lanes_min(crm_lanes_mul(load.linear_damping, linear), crm_lanes_splat(1));
    batch->angular_decay = crm_lanes_min(crm_lanes_mul(load.angular_damping, angular), crm_lanes_splat(1));
    batch->delta.linear = crmd_vec_x8_zero();
    batch->delta.angular = crmd_spin_x8_zero();
    crmd_orientation_x8_begin(&batch->orientation, frame.rot, bodies->inertia, batch->body);
}

// Applies brakes and floors to the velocities `kicked`, of which constraints gave `pushed`. Coming last, they can
// cancel every other force exactly. What they take counts as a force, and not as a constraint's push.
static void crmd_brake_bodies(crmd_world *world, crmd_body_batch *batch, const crmd_velocity_x8 *kicked,
                              const crmd_velocity_x8 *pushed, bool first) {
    const crmd_body_table *bodies = &world->bodies;
    for (unsigned rest = batch->braking; rest; rest &= rest - 1) {
        const int body = batch->body[crm_lowest_bit(rest)];
        crmd_rot rot = bodies->transform[body].frame.rot;
        if (!first && world->forces->effects[body].floor.footing == CRM_FLOOR_DRIVING)
            rot = crmd_rot_turn(rot, bodies->delta[body].angular);
        crmd_apply_brakes(world, body, rot, batch->h, &bodies->velocity[body], &crmd_rolling_of(world, body)->end);
    }
    crmd_velocity_x8 v;
    CRM_GATHER(v, bodies->velocity, batch->body);
    const crmd_velocity_x8 taken = {crmd_vec_x8_sub(kicked->linear, v.linear),
                                    crmd_spin_x8_sub(kicked->angular, v.angular)};
    const crm_lanes half = crm_lanes_splat(0.5f),
                    rubbed = crm_lanes_positive(crm_lanes_add(crmd_vec_x8_dot(taken.linear, taken.linear),
                                                              crmd_spin_x8_dot(taken.angular, taken.angular)));
    batch->verlet_term.linear = crmd_vec_x8_add_scaled(batch->verlet_term.linear, taken.linear, half);
    batch->verlet_term.angular = crmd_spin_x8_add_scaled(batch->verlet_term.angular, taken.angular, half);
    batch->free_velocity.linear =
        crmd_vec_x8_select(rubbed, crmd_vec_x8_sub(v.linear, pushed->linear), batch->free_velocity.linear);
    batch->free_velocity.angular =
        crmd_spin_x8_select(rubbed, crmd_spin_x8_sub(v.angular, pushed->angular), batch->free_velocity.angular);
}

void crmd_integrate_velocities(crmd_world *world, crmd_body_batch *batch, bool first) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const crmd_velocity_x8 pushed = {crmd_vec_x8_sub(v.linear, batch->free_velocity.linear),
                                     crmd_spin_x8_sub(v.angular, batch->free_velocity.angular)};
    if (first) v = batch->free_velocity;
    const crmd_vec_x8 faster = crmd_vec_x8_sub_scaled(batch->velocity_gain.linear, v.linear, batch->linear_decay);
    const crmd_spin_x8 quicker = crmd_spin_x8_sub_scaled(batch->velocity_gain.angular, v.angular, batch->angular_decay);
    batch->verlet_term.linear = crmd_vec_x8_scale(faster, crm_lanes_splat(-0.5f));
    batch->verlet_term.angular = crmd_spin_x8_scale(quicker, crm_lanes_splat(-0.5f));
    batch->free_velocity.linear = crmd_vec_x8_add(v.linear, faster);
    batch->free_velocity.angular = crmd_spin_x8_add(v.angular, quicker);
    v.linear = crmd_vec_x8_add(batch->free_velocity.linear, pushed.linear);
    v.angular = crmd_spin_x8_add(batch->free_velocity.angular, pushed.angular);
    CRM_SCATTER(v, world->bodies.velocity, batch->body);
    if (!batch->braking) return;
    // Copies, so that the others can stay in registers.
    const crmd_velocity_x8 kicked = v, given = pushed;
    crmd_brake_bodies(world, batch, &kicked, &given, first);
}

void crmd_integrate_positions(crmd_world *world, const crmd_step_context *context, crmd_body_batch *batch) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const crmd_velocity_x8 pushed = {crmd_vec_x8_sub(v.linear, batch->free_velocity.linear),
                                     crmd_spin_x8_sub(v.angular, batch->free_velocity.angular)};
    const crm_lanes held = crm_lanes_positive(
        crm_lanes_add(crmd_vec_x8_dot(pushed.linear, pushed.linear), crmd_spin_x8_dot(pushed.angular, pushed.angular)));
    const crm_lanes seconds = crm_lanes_splat(context->h);
    const crmd_spin_x8 rate =
        crmd_spin_x8_add(v.angular, crmd_spin_x8_select(held, crmd_spin_x8_zero(), batch->verlet_term.angular));
    batch->delta.linear = crmd_vec_x8_add_scaled(
        batch->delta.linear,
        crmd_vec_x8_add(v.linear, crmd_vec_x8_select(held, crmd_vec_x8_zero(), batch->verlet_term.linear)), seconds);
    batch->delta.angular = crmd_spin_x8_add_scaled(batch->delta.angular, rate, seconds);
    CRM_SCATTER(batch->delta, world->bodies.delta, batch->body);

    const crmd_spin_x8 wobble = crmd_spin_x8_sub(crmd_orientation_x8_advance(&batch->orientation, rate, seconds), rate);
    if (CRMD_SPIN_AXES == 1) return;
    batch->free_velocity.angular = crmd_spin_x8_add(batch->free_velocity.angular, wobble);
    v.angular = crmd_spin_x8_add(v.angular, wobble);
    CRM_SCATTER(v, world->bodies.velocity, batch->body);
}

// Raises the alarm if any of eight bodies is near to blowing up. The sum is no number if any of its terms is none.
CRM_INLINE void crmd_check_bodies(crmd_world *world, const crmd_body_batch *batch, crmd_vec_x8 position) {
    crmd_velocity_x8 v;
    CRM_GATHER(v, world->bodies.velocity, batch->body);
    const float least = crm_min(CRMD_BLOW_UP_DISTANCE, CRMD_BLOW_UP_SPEED) * crm_min(world->unit, 1);
    const crm_lanes linear = crm_lanes_add(crmd_vec_x8_dot(position, position), crmd_vec_x8_dot(v.linear, v.linear));
    const crm_lanes size = crm_lanes_add(linear, crmd_spin_x8_dot(v.angular, v.angular));
    if (crm_lanes_bits(crm_lanes_less(size, crm_lanes_splat(0.5f * least * least))) != 0xFF)
        crmd_flag_divergence(world);
}

void crmd_store_bodies(crmd_world *world, const crmd_body_batch *batch) {
    crmd_body_table *bodies = &world->bodies;
    crmd_transform_x8 frame;
    CRM_GATHER(frame, bodies->transform, batch->body);
    frame.position = crmd_vec_x8_add(frame.position, batch->delta.linear);
    frame.rot = crmd_orientation_x8_rotation(&batch->orientation);
    CRM_SCATTER(frame, bodies->transform, batch->body);
    crmd_check_bodies(world, batch, frame.position);
    if (CRMD_SPIN_AXES == 1) return;
    crmd_inverse_mass_x8 inverse_mass;
    CRM_GATHER(inverse_mass, bodies->inverse_mass, batch->body);
    crmd_orientation_x8_inverse_inertia(&batch->orientation, frame.rot, &inverse_mass.angular);
    CRM_SCATTER(inverse_mass, bodies->inverse_mass, batch->body);
}
