// In each substep the wheels are steered and collided afresh, and their rows are warm started and then iterated twice:
// before the contacts' biased iteration, and before their relax iteration. Springs and tyres are the same in both, and
// only the push out of an overlap is taken back.
#include "features/vehicles/solve.h"

#include "features/vehicles/collide.h"
#include "features/vehicles/drivetrain.h"
#include "features/vehicles/steering.h"
#include "features/vehicles/suspension.h"
#include "features/vehicles/tire.h"
#include "features/vehicles/work.h"
#include "world/rules.h"

// Further iterations while a wheel is at its bump stop or an obstacle. Those are rigid, so with one iteration the first
// wheel would take a whole landing and kick the chassis over.
enum { CRMD_BOTTOMED_ITERATIONS = 4 };

// The factor by which the warm start of a bump stop may grow in a substep. A lasting load is soon reached, but the blow
// of a landing is not given again.
#define CRMD_WARM_LOAD_GROWTH 2.0f

// As a fraction of a wheel's weight times its radius: a torque in the air, such as that of its bearing, with which its
// chassis still flies as a free body does.
#define CRMD_NEGLIGIBLE_TORQUE 0.05f

static void crmd_begin_vehicle_step(crmd_vehicle_work *work) {
    work->other_track = 0;
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel *wheel = &work->wheels[i];
        crmd_rotor *rotor = &work->wheel_work[i].rotor;
        work->wheel_work[i].local_axle = crmd_steered_axle(&work->vehicle->def, work->wheel_work[i].motion.steer_angle);
        if (wheel->rotor != i) continue;
        float inertia = wheel->def.inertia;
        for (int j = i + 1; work->vehicle->def.type == CRM_TRACKED && j < work->wheel_count; j++) {
            const float gearing = wheel->def.radius / work->wheels[j].def.radius;
            if (work->wheels[j].rotor == i) inertia += work->wheels[j].def.inertia * gearing * gearing;
        }
        if (work->vehicle->def.type == CRM_TRACKED) work->other_track = i;
        rotor->spin = work->wheel_work[i].motion.spin;
        rotor->bound = (work->wheel_work[i].motion.torque > 0) - (work->wheel_work[i].motion.torque < 0);
        rotor->radius = wheel->def.radius;
        rotor->inverse_inertia = 1 / inertia;
    }
}

CRM_INLINE void crmd_subtract_velocity(crmd_velocity *velocity, const crmd_velocity *part) {
    if (!velocity) return;
    velocity->linear = crmd_sub(velocity->linear, part->linear);
    velocity->angular = crmd_spin_sub(velocity->angular, part->angular);
}

// The solver warm starts a body by repeating what constraints gave it in the last substep. A vehicle's rows have moved
// since, so it takes its part out again and applies it anew.
static void crmd_retract_vehicle(const crmd_vehicle_work *work, crmd_velocity *chassis) {
    crmd_subtract_velocity(chassis, &work->added);
    for (const crmd_wheel_work *wheel = work->wheel_work; wheel < work->wheel_work + work->wheel_count; wheel++) {
        if (wheel->has_ground_rows) crmd_subtract_velocity(wheel->on_ground.velocity, &wheel->on_ground.added);
        if (wheel->has_barrier) crmd_subtract_velocity(wheel->on_obstacle.velocity, &wheel->on_obstacle.added);
    }
}

static void crmd_place_chassis(const crmd_world *world, crmd_vehicle_work *work, float elapsed) {
    work->frame = crmd_frame_make(crmd_zero(), world->bodies.transform[work->chassis].rot);
    work->inverse_mass = world->bodies.inverse_mass[work->chassis];
    if (elapsed > 0) {
        const crmd_velocity *delta = &world->bodies.delta[work->chassis];
        const crmd_rot turn = crmd_rot_exp(delta->angular);
        work->frame = crmd_frame_make(delta->linear, crmd_rot_mul(turn, work->frame.rot));
        if (!crmd_body_is(world, work->chassis, CRMD_HAS_LOCKS))
            work->inverse_mass.angular = crmd_inertia_rotate(turn, work->inverse_mass.angular);
    }
    work->axes = crmd_rot_axes(work->frame.rot);
}

// Where a wheel meets a plane, with its hub at `hub`. Debris is pushed at its centre of mass. A blow on its rim would
// set it spinning, and it would leap up between the ground and the chassis, which would vault over it.
static void crmd_set_wheel_contact(crmd_world *world, const crmd_vehicle_work *work, int index, crmd_vec hub,
                                   const crmd_wheel_plane *plane, float elapsed, crmd_wheel_contact *contact) {
    const crmd_wheel_def *def = &work->wheels[index].def;
    const crmd_shape_record *surface = plane->candidate->surface;
    const int body = surface->body;
    const crmd_vec point =
        plane->candidate->is_debris
            ? crmd_add(crmd_offset_between(world, work->chassis, body),
                       crmd_displacement_at(world, body, elapsed).linear)
            : crmd_add(hub, crmd_wheel_support(work->wheel_work[index].axle, def->radius,
                                               crmd_tire_rounding(def->radius, def->width), plane->normal));
    contact->arm = crmd_sub(point, work->frame.position);
    contact->velocity = NULL;
    contact->other_arm = contact->surface_velocity = crmd_zero();
    if (surface->material.surface_speed != 0) {
        const crmd_rot rot = crmd_shape_frame(world, &world->shapes.record[plane->candidate->shape]).rot;
        const crmd_spin belt = crmd_spin_rotate(rot, crmd_spin_z(-surface->material.surface_speed));
        contact->surface_velocity = crmd_spin_cross(belt, plane->normal);
    }
    if (world->shapes.record[plane->candidate->shape].rules & CRMD_IS_CONVEYOR)
        contact->surface_velocity = crmd_add(
            contact->surface_velocity,
            crmd_conveyor_velocity(world, plane->candidate->shape, world->bodies.transform[body].rot, plane->normal));
    if (!plane->candidate->moves) return;
    contact->other_arm = crmd_sub(crmd_sub(point, crmd_offset_between(world, work->chassis, body)),
                                  crmd_displacement_at(world, body, elapsed).linear);
    CRM_CLEAR(contact->added);
    contact->inverse_mass = &world->bodies.inverse_mass[body];
    if (crmd_body_is(world, body, CRMD_IS_DYNAMIC))
        contact->velocity = &world->bodies.velocity[body];
    else
        contact->surface_velocity =
            crmd_add(contact->surface_velocity, crmd_point_velocity(&world->bodies.velocity[body], contact->other_arm));
}

// The tyre's force along acts on the chassis at the ground, less the torque that turns the wheel.
static void crmd_set_ground_rows(crmd_world *world, const crmd_vehicle_work *work, int index, float elapsed) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_vec normal = wheel->ground.normal;
    const crmd_vec hub = crmd_add_scaled(wheel->hub, wheel->axis, wheel->motion.length - wheel->reach);
    crmd_wheel_contact *contact = &wheel->on_ground;
    crmd_set_wheel_contact(world, work, index, hub, &wheel->ground, elapsed, contact);
    crmd_vehicle_row_along(&wheel->normal, contact, &work->inverse_mass, normal);
    const crmd_vec along = crmd_direction(crmd_spin_cross(wheel->axle, normal), crmd_zero());
    const crmd_rotor *rotor = crmd_rotor_of(work, index);
    crmd_vehicle_row_set(&wheel->along, contact, &work->inverse_mass, along,
                         crmd_spin_add_scaled(crmd_cross(contact->arm, along), rotor->axle, rotor->radius),
                         crmd_cross(contact->other_arm, along));
    wheel->across.impulse = 0;
    if (CRMD_DIMENSIONS > 2)
        crmd_vehicle_row_along(&wheel->across, contact, &work->inverse_mass,
                               crmd_spin_as_vec(crmd_cross(along, normal)));
}

// The plane of an edge holds only near it. At speed a wheel passes the whole edge in a substep, and that plane would be
// a ramp that strikes the bump stop. So the wheel is collided again from where the plane would leave it, which tells
// how far the real ground is below, beyond rounding.
static float crmd_ground_slack(const crmd_world *world, const crmd_vehicle_work *work, int index,
                               const crmd_velocity *chassis, float elapsed, float h) {
    const crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_wheel_contact *contact = &wheel->on_ground;
    crmd_vec velocity = crmd_sub(crmd_point_velocity(chassis, contact->arm), contact->surface_velocity);
    if (contact->velocity) velocity = crmd_sub(velocity, crmd_point_velocity(contact->velocity, contact->other_arm));
    const float length = wheel->reach + h * crmd_dot(velocity, wheel->ground.normal) / wheel->cosine;
    if (length >= 0) return 0;
    crmd_wheel_work ahead = *wheel;
    ahead.hub = crmd_add_scaled(crmd_add_scaled(wheel->hub, velocity, h), wheel->axis, wheel->motion.length - length);
    ahead.motion.length = length;
    crmd_collide_wheel(world, work, index, &ahead, elapsed, h, crmd_zero());
    return crm_max(ahead.reach - length - CRMD_TIRE_TOLERANCE * work->wheels[index].def.radius, 0);
}

static void crmd_prepare_wheel(crmd_world *world, const crmd_vehicle_work *work, int index,
                               const crmd_velocity *chassis, float elapsed, float h) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_wheel *record = &work->wheels[index];
    const crmd_vec arm = crmd_axes_apply(
        &work->axes, crmd_sub(crmd_hub_at(record, wheel->motion.length), world->bodies.local_center[work->chassis]));
    wheel->hub = crmd_add(work->frame.position, arm);
    wheel->axis = crmd_axes_apply(&work->axes, record->def.axis);
    wheel->axle = crmd_spin_rotate(work->frame.rot, wheel->local_axle);
    if (record->rotor == index) {
        crmd_rotor *rotor = &wheel->rotor;
        rotor->axle = wheel->axle;
        rotor->response = crmd_inertia_apply(work->inverse_mass.angular, rotor->axle);
        rotor->inertia_with_chassis = 1 / (rotor->inverse_inertia + crmd_spin_dot(rotor->axle, rotor->response));
        rotor->impulse = h * wheel->motion.torque;
    }
    crmd_collide_wheel(world, work, index, wheel, elapsed, h, crmd_scale(crmd_point_velocity(chassis, arm), h));
    wheel->has_ground_rows = wheel->ground.candidate != NULL;
    wheel->has_barrier = wheel->obstacle.candidate != NULL;
    wheel->bottomed = false;
    if (wheel->has_ground_rows) crmd_set_ground_rows(world, work, index, elapsed);
    wheel->slack = wheel->has_ground_rows ? crmd_ground_slack(world, work, index, chassis, elapsed, h) : 0;
    if (!wheel->has_barrier) return;
    crmd_set_wheel_contact(world, work, index, wheel->hub, &wheel->obstacle, elapsed, &wheel->on_obstacle);
    crmd_vehicle_row_along(&wheel->barrier, &wheel->on_obstacle, &work->inverse_mass, wheel->obstacle.normal);
}

// The wheels' spin has an angular momentum L that the chassis must turn along with itself, so its angular velocity w
// precesses. The implicit midpoint rule keeps the energy of that at any speed. With B w = -h I^-1 (w x L) / 2, for
// which B^3 = -s^2 B:
//
//   w' = (1 - B)^-1 (1 + B) w = w + 2 (B w + B^2 w) / (1 + s^2)
static void crmd_apply_wheel_gyroscopics(const crmd_vehicle_work *work, crmd_velocity *chassis, float h) {
    crmd_vec momentum = crmd_zero();
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_rotor *rotor = &work->wheel_work[i].rotor;
        if (work->wheels[i].rotor == i)
            momentum = crmd_add_scaled(momentum, crmd_spin_as_vec(rotor->axle),
                                       -0.5f * h * rotor->spin / rotor->inverse_inertia);
    }
    crmd_spin powers[4];
    powers[0] = chassis->angular;
    CRM_UNROLL for (int i = 1; i < 4; i++) powers[i] =
        crmd_inertia_apply(work->inverse_mass.angular, crmd_vec_as_spin(crmd_spin_cross(powers[i - 1], momentum)));
    const float size = crmd_spin_dot(powers[1], powers[1]);
    if (size < CRM_TINY) return;
    const float scale = 2 * size / (size + crm_abs(crmd_spin_dot(powers[1], powers[3])));
    chassis->angular = crmd_spin_add_scaled(chassis->angular, crmd_spin_add(powers[1], powers[2]), scale);
}

static void crmd_warm_start_wheel(const crmd_vehicle_work *work, int index, crmd_velocity *chassis, float h) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    const crmd_wheel_motion *motion = &wheel->motion;
    if (work->wheels[index].rotor == index) crmd_turn_rotor(&wheel->rotor, chassis, wheel->rotor.impulse);
    if (!wheel->has_ground_rows) return;
    crmd_prepare_spring(work, index, h);
    const float scale = motion->load > 0 ? h * motion->warm_load / motion->load : 0;
    crmd_vehicle_row_apply(&wheel->normal, &wheel->on_ground, chassis, h * motion->warm_load);
    crmd_apply_tire(wheel, crmd_rotor_of(work, index), chassis, scale * motion->along, scale * motion->across);
}

static void crmd_iterate_wheel_spin(const crmd_vehicle_work *work, int index, crmd_velocity *chassis) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    crmd_rotor *rotor = crmd_rotor_of(work, index);

    if (wheel->has_ground_rows && wheel->normal.impulse > 0) {
        crmd_solve_tire(wheel, rotor, chassis);
    } else {
        if (wheel->has_ground_rows) crmd_apply_tire(wheel, rotor, chassis, 0, 0);
        if (work->wheels[index].rotor == index) crmd_solve_rotor(rotor, chassis);
    }
}

// The order of the wheels alternates (symmetric Gauss-Seidel), so that none is favoured and the vehicle runs straight.
// All the loads come before any friction, which would otherwise lock in the lean from the first.
static void crmd_iterate_vehicle(crmd_vehicle_work *work, const crmd_step_context *context, crmd_velocity *chassis,
                                 bool use_bias) {
    bool bottomed = false;
    for (int iteration = 0; iteration == 0 || (bottomed && iteration <= CRMD_BOTTOMED_ITERATIONS); iteration++) {
        const bool forwards = use_bias == (iteration % 2 == 0);
        for (int i = 0; i < work->wheel_count; i++) {
            crmd_wheel_work *wheel = &work->wheel_work[forwards ? i : work->wheel_count - 1 - i];
            if (wheel->has_ground_rows) crmd_solve_suspension(wheel, context, chassis, use_bias);
            if (wheel->has_barrier) crmd_solve_barrier(wheel, context, chassis, use_bias);
            bottomed |= wheel->bottomed;
        }
        crmd_solve_steering_row(work, chassis);
        for (int i = 0; i < work->wheel_count; i++)
            crmd_iterate_wheel_spin(work, forwards ? i : work->wheel_count - 1 - i, chassis);
    }
}

// Moves each hub as the chassis is about to move: it follows its ground, and otherwise hangs.
static void crmd_advance_suspensions(const crmd_vehicle_work *work, const crmd_velocity *chassis, float h) {
    for (int i = 0; i < work->wheel_count; i++) {
        crmd_wheel_work *wheel = &work->wheel_work[i];
        float length = wheel->reach + wheel->slack;
        if (wheel->has_ground_rows)
            length += h * crmd_vehicle_row_speed(&wheel->normal, &wheel->on_ground, chassis) / wheel->cosine;
        wheel->motion.length = crm_clamp(length, 0, crmd_full_length(&work->wheels[i]));
    }
}

// Tells continuous collision that a body has forces which it cannot see, and must keep its acceleration after an
// impact.
static void crmd_mark_pushed_by_wheel(crmd_world *world, const crmd_wheel_plane *plane) {
    const int other = plane->candidate->surface->body;
    if (crmd_body_is(world, other, CRMD_IS_DYNAMIC)) world->bodies.sweep[other].flags |= CRMD_IS_COUPLED;
}

// The bodies have moved since the rows were found. What the relax iteration adds must still act on both at one point,
// or angular momentum would not be kept.
static void crmd_follow_dynamic_contacts(const crmd_vehicle_work *work, const crmd_velocity *chassis, float h) {
    for (crmd_wheel_work *wheel = work->wheel_work; wheel < work->wheel_work + work->wheel_count; wheel++) {
        if (wheel->has_barrier && wheel->on_obstacle.velocity)
            crmd_vehicle_row_shift(&wheel->barrier, &wheel->on_obstacle,
                                   crmd_scale(crmd_sub(chassis->linear, wheel->on_obstacle.velocity->linear), h));
        if (!wheel->has_ground_rows || !wheel->on_ground.velocity) continue;
        const crmd_vec shift = crmd_scale(crmd_sub(chassis->linear, wheel->on_ground.velocity->linear), h);
        crmd_vehicle_row_shift(&wheel->normal, &wheel->on_ground, shift);
        crmd_vehicle_row_shift(&wheel->along, &wheel->on_ground, shift);
        if (CRMD_DIMENSIONS > 2) crmd_vehicle_row_shift(&wheel->across, &wheel->on_ground, shift);
    }
}

static void crmd_end_wheel_substep(crmd_world *world, const crmd_vehicle_work *work, int index,
                                   const crmd_step_context *context, const crmd_velocity *chassis) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    crmd_wheel_motion *motion = &wheel->motion;
    const crmd_rotor *rotor = crmd_rotor_of(work, index);
    const float angle =
        motion->angle + context->h * crmd_rotor_speed(rotor, chassis) * rotor->radius / work->wheels[index].def.radius;
    motion->angle = crm_clamp(angle - 2 * CRM_PI * crm_round(angle * (0.5f / CRM_PI)), -CRM_PI, CRM_PI);
    motion->spin = rotor->spin;
    motion->torque = rotor->impulse * context->inv_h;
    const float unused = rotor->own_drive < 0 ? rotor->impulse - rotor->own_drive : rotor->own_drive - rotor->impulse;
    motion->spare_torque = crm_clamp(unused, 0, crm_abs(rotor->own_drive)) * context->inv_h;
    if (crmd_wheel_touches(work, index) || (wheel->has_ground_rows && wheel->normal.impulse > 0)) {
        const crmd_wheel_candidate *ground = wheel->ground.candidate;
        const float most =
            crm_max(CRMD_WARM_LOAD_GROWTH * motion->warm_load, wheel->max_spring_impulse * context->inv_h);
        motion->ground = crmd_shape_handle(world, ground->shape);
        motion->ground_body = crmd_body_handle(world, ground->surface->body);
        motion->part = ground->part;
        motion->normal = wheel->ground.normal;
        motion->load = wheel->normal.impulse * context->inv_h;
        motion->warm_load = crm_min(motion->load, most);
        motion->along = wheel->along.impulse * context->inv_h;
        motion->across = wheel->across.impulse * context->inv_h;
        crmd_measure_slip(work, index, chassis);
        crmd_mark_pushed_by_wheel(world, &wheel->ground);
    } else {
        crmd_clear_wheel_contacts(motion);
    }
    const bool pushed = wheel->has_barrier && wheel->barrier.impulse > 0;
    if (pushed) crmd_mark_pushed_by_wheel(world, &wheel->obstacle);
    const float weight_torque = work->wheels[index].sprung_mass * work->vehicle->gravity * rotor->radius;
    if (pushed || motion->ground.id || crm_abs(motion->torque) > CRMD_NEGLIGIBLE_TORQUE * weight_torque)
        world->bodies.sweep[work->chassis].flags |= CRMD_IS_COUPLED;
    motion->obstacle_body.id = pushed ? crmd_body_handle(world, wheel->obstacle.candidate->surface->body).id : 0;
}

// The pivot's velocity against the mean of the ground under the wheels, or in the air against the world, where
// nothing slides.
static void crmd_measure_vehicle_speed(const crmd_world *world, crmd_vehicle_work *work, const crmd_velocity *chassis) {
    const crmd_vehicle *vehicle = work->vehicle;
    const crmd_vec arm =
        crmd_axes_apply(&work->axes, crmd_sub(vehicle->pivot, world->bodies.local_center[work->chassis]));
    crmd_vec ground = crmd_zero();
    int count = 0;
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel_contact *contact = &work->wheel_work[i].on_ground;
        if (!crmd_wheel_touches(work, i)) continue;
        count++;
        ground = crmd_add(ground, contact->surface_velocity);
        if (contact->velocity) ground = crmd_add(ground, crmd_point_velocity(contact->velocity, contact->other_arm));
    }
    const crmd_vec velocity =
        crmd_add_scaled(crmd_point_velocity(chassis, arm), ground, -crm_inverse_or_zero((float)count));
    const crmd_vec local = crmd_axes_apply_inverse(&work->axes, velocity);
    work->motion.speed = crmd_dot(local, vehicle->def.forward);
    work->motion.side_speed = count ? crmd_dot(local, crmd_vehicle_right(&vehicle->def)) : 0;
}

// After a teleport the wheels roll as the chassis now moves over its ground. If it is still on the ground at the speed
// that it had, the game has only corrected its pose, perhaps in every step, and the tyres keep the slip that drives or
// brakes it.
static void crmd_match_wheels_to_motion(const crmd_world *world, crmd_vehicle_work *work,
                                        const crmd_velocity *chassis) {
    const float before = work->motion.speed;
    crmd_measure_vehicle_speed(world, work, chassis);
    work->left_ground = false;
    const bool same_speed = crm_abs(work->motion.speed - before) < crmd_crawl_speed(work->vehicle);
    for (int i = 0; i < work->wheel_count; i++)
        if (same_speed && crmd_wheel_touches(work, i)) return;
    for (int i = 0; i < work->wheel_count; i++) {
        crmd_rotor *rotor = crmd_rotor_of(work, i);
        rotor->spin = work->wheel_work[i].motion.spin = work->motion.speed / rotor->radius;
    }
}

static void crmd_run_vehicle_pass(crmd_world *world, const crmd_constraint_turn *turn, crmd_vehicle_work *work,
                                  crmd_velocity *chassis) {
    const crmd_step_context *context = turn->context;
    const float h = context->h, elapsed = h * (float)turn->substep;
    switch (turn->pass) {
    case CRMD_CONSTRAINTS_PREPARE:
        crmd_place_chassis(world, work, elapsed);
        crmd_steer_wheels(work, chassis, h);
        for (int i = 0; i < work->wheel_count; i++) crmd_prepare_wheel(world, work, i, chassis, elapsed, h);
        if (work->left_ground) crmd_match_wheels_to_motion(world, work, chassis);
        for (int i = 0; i < work->wheel_count; i++) crmd_warm_start_wheel(work, i, chassis, h);
        crmd_prepare_steering_row(world, work, chassis, h);
        if (CRMD_DIMENSIONS > 2) crmd_apply_wheel_gyroscopics(work, chassis, h);
        break;
    case CRMD_CONSTRAINTS_SOLVE:
        for (int i = 0; i < work->wheel_count; i++)
            if (work->wheel_work[i].has_ground_rows) crmd_prepare_tire(world, work, i, chassis);
        crmd_prepare_drivetrain(work, chassis, h);
        crmd_iterate_vehicle(work, context, chassis, true);
        break;
    default:
        crmd_advance_suspensions(work, chassis, h);
        crmd_follow_dynamic_contacts(work, chassis, h);
        crmd_iterate_vehicle(work, context, chassis, false);
        for (int i = 0; i < work->wheel_count; i++) crmd_end_wheel_substep(world, work, i, context, chassis);
        crmd_measure_vehicle_speed(world, work, chassis);
        work->motion.steering_force = work->steering_impulse * context->inv_h;
        break;
    }
}

void crmd_constrain_vehicle(crmd_world *world, const crmd_constraint_turn *turn, int object) {
    crmd_vehicle_work *work = &world->vehicles->step->vehicles.at[object];
    crmd_velocity *stored = &world->bodies.velocity[work->chassis];
    if (turn->pass == CRMD_CONSTRAINTS_PREPARE) {
        if (turn->substep == 0) crmd_begin_vehicle_step(work);
        if (turn->repeats_impulses) crmd_retract_vehicle(work, stored);
        CRM_CLEAR(work->added);
    }
    crmd_velocity chassis = *stored;
    crmd_run_vehicle_pass(world, turn, work, &chassis);
    work->added.linear = crmd_add(work->added.linear, crmd_sub(chassis.linear, stored->linear));
    work->added.angular = crmd_spin_add(work->added.angular, crmd_spin_sub(chassis.angular, stored->angular));
    *stored = chassis;
}
