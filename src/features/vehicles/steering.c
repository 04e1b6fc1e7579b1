// The steering sets the curvature of the path of the vehicle's pivot, and every wheel that steers points across the
// line to the centre of that path (Ackermann's condition). One behind the pivot so turns the other way.
#include "features/vehicles/steering.h"

// Radians that the steering assist allows beyond the angle of the tightest bend that the tyres could hold, for the
// front ones slip more than the rear.
#define CRMD_UNDERSTEER_ALLOWANCE 0.03f

// The opposite lock that the assist adds for each radian of a slide. At 1 the front tyres would keep their force, as
// castors do; with more they lose it as the rear ones do, so the slide is caught.
#define CRMD_OPPOSITE_LOCK 1.5f

// The share of the greatest lateral acceleration that the assist gives a motorcycle.
#define CRMD_CAUTIOUS_SHARE 0.75f

// The rider holds a motorcycle at its lean with a critically damped spring, whose frequency is this many times the rate
// at which it would fall; and with at most this many times the torque of its weight lying flat.
#define CRMD_BALANCE_RATE 3.0f
#define CRMD_MAX_BALANCE_TORQUE 1.5f

// As a fraction of the weight: the most by which steering pushes one track forwards and the other back.
#define CRMD_TRACK_STEERING_FORCE 0.5f

CRM_INLINE float crmd_tangent_of(float angle) {
    const crm_sincos turn = crm_sin_cos(angle);
    return turn.sin / turn.cos;
}

// The lateral acceleration that the tyres could hold, on the ground that each last touched.
static float crmd_cornering_limit(const crmd_vehicle_work *work) {
    const crmd_vehicle *vehicle = work->vehicle;
    float friction = 0;
    for (int i = 0; i < work->wheel_count; i++)
        friction += work->wheel_work[i].motion.friction / (float)work->wheel_count;
    if (vehicle->def.type == CRM_MOTORCYCLE) friction = crm_min(friction, crmd_tangent_of(vehicle->def.max_lean));
    return vehicle->gravity * friction * (vehicle->def.type == CRM_MOTORCYCLE ? CRMD_CAUTIOUS_SHARE : 1);
}

// The tangent of the steering angle. With the assist, full lock is no more than for a bend at the cornering limit:
//
//   curvature = acceleration / speed^2,   tangent = wheelbase curvature
//
// and it steers out of a slide, unless the handbrake shows that one is wanted.
static float crmd_steering_tangent(const crmd_vehicle_work *work) {
    const crmd_vehicle *vehicle = work->vehicle;
    const float lock = crmd_tangent_of(vehicle->def.max_steer_angle), speed = work->motion.speed;
    if (vehicle->def.no_steering_assist || crm_abs(speed) < crmd_crawl_speed(vehicle))
        return work->motion.steering * lock;
    const float opposite_lock = CRMD_OPPOSITE_LOCK * crmd_vehicle_slide(work) * (1 - vehicle->controls.handbrake);
    const float allowance = vehicle->def.type == CRM_CAR ? CRMD_UNDERSTEER_ALLOWANCE : 0.5f * CRMD_UNDERSTEER_ALLOWANCE;
    const float useful = crm_min(lock, vehicle->wheelbase * crmd_cornering_limit(work) / (speed * speed) + allowance);
    return crm_clamp(work->motion.steering * useful + opposite_lock, -lock, lock);
}

void crmd_steer_wheels(crmd_vehicle_work *work, crmd_velocity *chassis, float h) {
    const crmd_vehicle *vehicle = work->vehicle;
    const crmd_vehicle_def *def = &vehicle->def;
    const float most = def->steer_time > 0 ? h / def->steer_time : 2, wanted = vehicle->controls.steering;
    work->motion.steering = crm_clamp(wanted, work->motion.steering - most, work->motion.steering + most);
    if (CRMD_DIMENSIONS == 2 || def->type == CRM_TRACKED) return;
    const bool straight = work->motion.steering == 0 && crmd_vehicle_slide(work) == 0;
    const float curvature = straight ? 0 : crmd_steering_tangent(work) / vehicle->wheelbase;
    crmd_spin lost = crmd_spin_zero();
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel *wheel = &work->wheels[i];
        float angle = wheel->controls.steer_angle;
        if (wheel->def.steers && curvature != 0) {
            const crmd_vec offset = crmd_sub(wheel->def.position, vehicle->pivot);
            angle += crm_atan2(curvature * crmd_dot(offset, def->forward),
                               1 - curvature * crmd_dot(offset, crmd_vehicle_right(def)));
        }
        crmd_wheel_work *own = &work->wheel_work[i];
        if (angle == own->motion.steer_angle) continue;
        const crmd_spin axle = crmd_steered_axle(def, angle);
        lost = crmd_spin_add_scaled(lost, crmd_spin_sub(own->local_axle, axle), wheel->def.inertia * own->motion.spin);
        own->local_axle = axle;
        own->motion.steer_angle = angle;
    }
    const crmd_spin impulse = crmd_spin_rotate(work->frame.rot, lost);
    chassis->angular = crmd_spin_add(chassis->angular, crmd_inertia_apply(work->inverse_mass.angular, impulse));
}

// Gives wheel zero's track a linear impulse at its tread, and the other the opposite.
static void crmd_apply_track_steering(crmd_vehicle_work *work, crmd_velocity *chassis, float impulse) {
    crmd_rotor *first = &work->wheel_work[0].rotor, *second = &work->wheel_work[work->other_track].rotor;
    const float change = impulse - work->steering_impulse;
    work->steering_impulse = impulse;
    crmd_turn_rotor(first, chassis, change * first->radius);
    crmd_turn_rotor(second, chassis, -change * second->radius);
}

// A motor between the tracks sets the difference of their speeds, as in a double differential: what it takes from the
// inner track it gives to the outer. With no steering it locks them together, which keeps the vehicle straight.
static void crmd_prepare_track_steering(crmd_vehicle_work *work, crmd_velocity *chassis, float h) {
    const crmd_vehicle *vehicle = work->vehicle;
    const crmd_vec across = crmd_sub(work->wheels[work->other_track].def.position, work->wheels[0].def.position);
    const float speed = crm_max(crm_abs(work->motion.speed), crmd_crawl_speed(vehicle));
    float rate = vehicle->def.turn_rate, weight = 0;
    if (!vehicle->def.no_steering_assist) rate = crm_min(rate, crmd_cornering_limit(work) / speed);
    for (int i = 0; i < work->wheel_count; i++) weight += work->wheels[i].sprung_mass * vehicle->gravity;
    work->steering_target = work->motion.steering * rate * crmd_dot(across, crmd_vehicle_right(&vehicle->def));
    work->max_steering_impulse = h * CRMD_TRACK_STEERING_FORCE * weight;
    crmd_apply_track_steering(work, chassis, h * work->motion.steering_force);
}

static void crmd_solve_track_steering(crmd_vehicle_work *work, crmd_velocity *chassis) {
    const crmd_rotor *first = &work->wheel_work[0].rotor, *second = &work->wheel_work[work->other_track].rotor;
    const float difference =
        first->radius * crmd_rotor_speed(first, chassis) - second->radius * crmd_rotor_speed(second, chassis);
    const float inverse_mass = first->radius * first->radius / first->inertia_with_chassis +
                               second->radius * second->radius / second->inertia_with_chassis;
    const float impulse = work->steering_impulse + (work->steering_target - difference) / inverse_mass;
    crmd_apply_track_steering(work, chassis,
                              crm_clamp(impulse, -work->max_steering_impulse, work->max_steering_impulse));
}

// The lean at which weight balances a bend is atan(speed yaw_rate / gravity). The torque that holds it there acts
// against the ground, as a rider's foot does, and all but vanishes in a steady bend. By implicit Euler, for a spring of
// frequency omega on the inertia I about the line of the tyres:
//
//   roll rate + impulse / (h I omega (2 + h omega)) = omega error / (2 + h omega)
static void crmd_prepare_balance(const crmd_world *world, crmd_vehicle_work *work, crmd_velocity *chassis, float h) {
    const crmd_vehicle *vehicle = work->vehicle;
    int wheel = 0;
    while (wheel < work->wheel_count && !crmd_wheel_touches(work, wheel)) wheel++;
    if (wheel == work->wheel_count) return;
    const crmd_vec up =
        crmd_direction(crmd_neg(crmd_free_acceleration(world, work->chassis)), work->wheel_work[wheel].ground.normal);
    const crmd_vec right = crmd_direction(crmd_spin_as_vec(crmd_cross(crmd_work_forward(work), up)), crmd_zero());
    const crmd_spin roll = crmd_cross(up, right);
    work->footing = &work->wheel_work[wheel].on_ground;
    crmd_vehicle_row_set(&work->balance, work->footing, &work->inverse_mass, crmd_zero(), roll, roll);

    const float lean = crm_atan2(crmd_dot(crmd_work_up(work), right), crmd_dot(crmd_work_up(work), up));
    const float acceleration = -work->motion.speed * crmd_spin_dot(chassis->angular, crmd_vec_as_spin(up));
    const float wanted =
        crm_clamp(crm_atan2(acceleration, vehicle->gravity), -vehicle->def.max_lean, vehicle->def.max_lean);
    const crmd_mass *mass = &world->bodies.record[work->chassis].mass;
    const crmd_spin own_roll = crmd_vec_as_spin(vehicle->def.forward);
    const float inertia = mass->mass * vehicle->height * vehicle->height +
                          crmd_spin_dot(own_roll, crmd_inertia_apply(mass->inertia, own_roll));
    const float toppling = mass->mass * vehicle->gravity * vehicle->height;
    const float omega = CRMD_BALANCE_RATE * crm_sqrt(toppling / inertia);
    work->steering_target = omega * (wanted - lean) / (2 + h * omega);
    work->steering_softness = 1 / (h * inertia * omega * (2 + h * omega));
    work->max_steering_impulse = h * CRMD_MAX_BALANCE_TORQUE * toppling;
    crmd_vehicle_row_apply(&work->balance, work->footing, chassis, h * work->motion.steering_force);
}

void crmd_prepare_steering_row(const crmd_world *world, crmd_vehicle_work *work, crmd_velocity *chassis, float h) {
    work->footing = NULL;
    work->steering_impulse = 0;
    if (work->other_track) crmd_prepare_track_steering(work, chassis, h);
    if (CRMD_DIMENSIONS > 2 && work->vehicle->def.type == CRM_MOTORCYCLE) crmd_prepare_balance(world, work, chassis, h);
}

void crmd_solve_steering_row(crmd_vehicle_work *work, crmd_velocity *chassis) {
    if (work->other_track) crmd_solve_track_steering(work, chassis);
    if (!work->footing) return;
    crmd_vehicle_row *row = &work->balance;
    const float free = crmd_vehicle_row_speed(row, work->footing, chassis) - row->inverse_mass * row->impulse;
    const float impulse = (work->steering_target - free) / (row->inverse_mass + work->steering_softness);
    work->steering_impulse = crm_clamp(impulse, -work->max_steering_impulse, work->max_steering_impulse);
    crmd_vehicle_row_apply(row, work->footing, chassis, work->steering_impulse);
}
