// A force that varies is sampled where the body will be halfway through the step, and held for the whole of it. That is
// the leapfrog method: second order, and an orbit's energy does not drift.
#include "features/forces/step.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/thread_pool.h"
#include "features/forces/buoyancy.h"
#include "features/forces/field_sample.h"
#include "geometry/submerged.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/effects.h"
#include "world/tuning.h"

// Words of 64 bodies.
enum { CRMD_FIELD_FORCE_GRAIN = 2 };

// A floating body makes waves, which carry its bobbing off. This is their damping ratio.
#define CRMD_WAVE_DAMPING 0.1f

// The square of the radians by which a floating body bobs in a step, past which its buoyancy is found implicitly.
#define CRMD_STIFF_BUOYANCY 0.25f

// The drag coefficients of a body, divided by its mass. Each `_flow` is the sum of the coefficients of that kind times
// the velocities of the air or fluid that they pull towards.
typedef struct crmd_drag_sum {
    float linear, quadratic, angular;
    crmd_vec linear_flow, quadratic_flow;
} crmd_drag_sum;

CRM_INLINE void crmd_add_drag(crmd_drag_sum *drag_sum, float linear, float quadratic, crmd_vec flow) {
    drag_sum->linear += linear;
    drag_sum->quadratic += quadratic;
    drag_sum->linear_flow = crmd_add_scaled(drag_sum->linear_flow, flow, linear);
    drag_sum->quadratic_flow = crmd_add_scaled(drag_sum->quadratic_flow, flow, quadratic);
}

// Adds the buoyancy and drag of one fluid. With V the submerged volume and A the cross-section of a ball of that
// volume,
//
//     acceleration = -gravity density V / mass                (Archimedes)
//     stiffness    = |gravity| density waterplane / mass      (the square of the angular frequency of bobbing)
//     linear       = drag V / total_volume + 2 CRMD_WAVE_DAMPING sqrt(stiffness)
//     quadratic    = drag_coefficient density A / (2 mass)
static void crmd_add_fluid_forces(const crmd_world *world, int body, crmd_dframe frame, const crmd_region_record *fluid,
                                  crmd_vec gravity, crmd_field_force *field_force, crmd_drag_sum *drag_sum) {
    const float seconds = world->seconds, density_per_mass = fluid->density / world->bodies.record[body].mass.mass;
    crmd_displaced_fluid displaced = crmd_displace_fluid(world, body, frame, fluid);
    const bool stiff =
        crmd_length(gravity) * density_per_mass * displaced.max_waterplane * seconds * seconds > CRMD_STIFF_BUOYANCY;
    if (stiff) displaced = crmd_displace_fluid_implicitly(world, body, frame, fluid, gravity);
    if (displaced.volume <= 0) return;
    // Afloat, it must be still all the while before it sleeps, and not only at the top of a slow bob.
    const float speed = crmd_length(world->bodies.velocity[body].linear);
    if (!world->bodies.record[body].fixed_constraints && speed > CRMD_FREE_SLEEP_SPEED * world->unit)
        world->bodies.sweep[body].sleep_time = 0;
    field_force->acceleration =
        crmd_add_scaled(field_force->acceleration, gravity, -density_per_mass * displaced.volume);
    field_force->torque = crmd_spin_add_scaled(field_force->torque, crmd_cross(gravity, displaced.center),
                                               fluid->density * displaced.volume);
    const float stiffness = crmd_length(gravity) * density_per_mass * displaced.waterplane;
    const float linear =
        fluid->drag * displaced.volume / displaced.total_volume + 2 * CRMD_WAVE_DAMPING * crm_sqrt(stiffness);
    const float quadratic = 0.5f * fluid->drag_coefficient * density_per_mass * crmd_cross_section(displaced.volume);
    crmd_add_drag(drag_sum, linear, quadratic, fluid->flow);
    // The last term is what a backward Euler step would add, and keeps a light body's rocking stable.
    const float rim_speed =
        world->bodies.sweep[body].max_extent * crmd_spin_length(world->bodies.velocity[body].angular);
    drag_sum->angular += linear + quadratic * rim_speed + 4 * stiffness * seconds;
}

// Turns all of a body's drag into one linear damping, which the integrator applies stably.
static void crmd_linearize_drag(const crmd_world *world, int body, crmd_drag_sum drag_sum,
                                crmd_field_force *field_force) {
    const crmd_body_table *bodies = &world->bodies;
    if (drag_sum.quadratic > CRM_TINY) {
        const crmd_vec flow = crmd_scale(drag_sum.quadratic_flow, 1 / drag_sum.quadratic);
        const float linear = drag_sum.linear + bodies->load[body].linear_damping;
        const crmd_vec acceleration = crmd_vec_unlocked(
            crmd_add(crmd_free_acceleration(world, body), crmd_add_scaled(drag_sum.linear_flow, flow, -linear)),
            bodies->record[body].locks);
        const crm_lanes rate = crmd_drag_rate(crmd_vec_x8_splat(crmd_sub(bodies->velocity[body].linear, flow)),
                                              crmd_vec_x8_splat(acceleration), crm_lanes_splat(linear),
                                              crm_lanes_splat(drag_sum.quadratic), crm_lanes_splat(world->seconds));
        crmd_add_drag(&drag_sum, crmd_first_lane(rate), 0, flow);
    }
    field_force->linear_damping = drag_sum.linear;
    field_force->angular_damping = drag_sum.angular;
    field_force->drive = drag_sum.linear_flow;
}

void crmd_compute_field_force(const crmd_world *world, int body) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_force_table *forces = world->forces;
    CRM_ASSERT(forces && crmd_body_is(world, body, CRMD_IS_DYNAMIC));
    const crmd_effects *effects = &forces->effects[body];
    const float half_step = 0.5f * world->seconds, inverse_mass = 1 / bodies->record[body].mass.mass;
    crmd_dframe frame =
        crmd_dframe_moved(bodies->transform[body], crmd_scale(bodies->velocity[body].linear, half_step));
    const float margin = half_step * (crmd_largest(crmd_abs(bodies->velocity[body].linear)) +
                                      4 * half_step * crmd_largest(crmd_abs(world->gravity)));
    const crmd_bounds aabb = crmd_body_sphere_aabb(world, body, frame.position, margin);
    const uint32_t layers = forces->regions.count ? crmd_body_layers(world, body) : 0;

    crmd_field_sample sample = crmd_field_sample_make(effects->own_gravity ? effects->gravity : world->gravity);
    int first_fluid = forces->regions.count;
    for (int i = 0; i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        if ((region->ignore & layers) || !crmd_bounds_overlap(region->bounds, aabb)) continue;
        crmd_field_sample_add_region(&sample, region,
                                     crmd_vec_x8_splat(crmd_offset_from(region->position, frame.position)),
                                     effects->own_gravity, false);
        if (region->density > 0) first_fluid = crm_min_int(first_fluid, i);
    }
    const crmd_vec gravity = crmd_first_vec(crmd_vec_x8_add(sample.gravity, sample.added_gravity));
    const float drag = crmd_first_lane(sample.drag);
    crmd_drag_sum drag_sum = {drag, 0, drag, crmd_first_vec(sample.drag_flow), crmd_zero()};
    crmd_add_drag(&drag_sum, effects->linear_drag * inverse_mass, effects->quadratic_drag * inverse_mass,
                  crmd_first_vec(sample.flow));
    crmd_field_force *field_force = &bodies->field_force[body];
    field_force->acceleration = crmd_sub(gravity, world->gravity);
    field_force->torque = crmd_spin_zero();

    const bool thrusts = crmd_length_squared(effects->thrust) > 0;
    if (thrusts || first_fluid < forces->regions.count)
        frame.rot = crmd_rot_turn(frame.rot, crmd_spin_scale(bodies->velocity[body].angular, half_step));
    if (thrusts) {
        field_force->acceleration =
            crmd_add_scaled(field_force->acceleration, crmd_rotate(frame.rot, effects->thrust), inverse_mass);
        field_force->torque = crmd_spin_rotate(frame.rot, crmd_cross(effects->thrust_point, effects->thrust));
    }
    for (int i = first_fluid; i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        if (region->density > 0 && !(region->ignore & layers) && crmd_bounds_overlap(region->bounds, aabb))
            crmd_add_fluid_forces(world, body, frame, region, gravity, field_force, &drag_sum);
    }
    crmd_linearize_drag(world, body, drag_sum, field_force);
}

// Items are words of the set of awake bodies.
static void crmd_field_force_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_world *world = (const crmd_world *)context;
    for (int word = begin; word < end; word++) {
        for (uint64_t rest = world->bodies.awake.at[word]; rest; rest &= rest - 1) {
            const int body = word * 64 + crm_lowest_bit(rest);
            if (crmd_body_is(world, body, CRMD_IS_DYNAMIC)) crmd_compute_field_force(world, body);
        }
    }
}

void crmd_compute_field_forces(crmd_world *world) {
    if (!world->forces) return;
    for (int body = 1; world->forces->stale && body < world->bodies.slots.all.count; body++)
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_AWAKE))
            crmd_compute_field_force(world, body);
    world->forces->stale = false;
    crm_parallel_for(&world->pool, crmd_field_force_task, world, world->bodies.awake.count, CRMD_FIELD_FORCE_GRAIN);
}

void crmd_finish_forces(crmd_world *world) {
    const crmd_force_table *forces = world->forces;
    for (int i = 0; forces && i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        if (forces->rolling[body].step == world->steps + 1) forces->roll[body] = forces->rolling[body].end;
    }
}
