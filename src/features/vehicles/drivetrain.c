// All that acts on a rotor becomes one torque, which tries for a target speed within bounds. Brakes aim at rest, or
// with ABS at the slip of the best grip. The drive aims at the least of the rev limiter, the differential's limit and,
// with traction control, that slip. So each aid is implicit, and none chatters.
#include "features/vehicles/drivetrain.h"

#include "features/vehicles/engine.h"

// As a fraction of its weight at rest: the least load for which a wheel has rolling resistance. This stands for its
// bearing, and stops it in the end when it spins in the air.
#define CRMD_BEARING_LOAD 0.25f

// In crawl speeds: auto hold brakes a vehicle whose wheels are slower than the first, unless it slides faster than the
// second, as when the game has thrown it.
#define CRMD_HOLD_WHEEL_SPEED 0.4f
#define CRMD_HOLD_SLIDE_SPEED 4.0f

// The share of its peak slip that the aids allow a wheel that does not steer, which still gives 98% of its grip.
#define CRMD_REAR_SLIP_SHARE 0.85f

// How that share falls as a tyre nears its peak slip angle, and the least that it falls to. A vehicle spins when its
// rear tyres have no grip left for the bend, and soonest under braking, which takes their load away.
typedef struct crmd_slip_rule {
    float cost, least;
} crmd_slip_rule;

static const crmd_slip_rule crmd_slip_rules[2][2] = {{{1.1f, 0.05f}, {1.5f, 0}}, // a fixed wheel: driven, braked
                                                     {{1, 0.2f}, {0, 1}}};       // one that steers

// The tangent of a slide over which ABS lets the brakes off, down to a share of them. That gives the rear its load
// back.
#define CRMD_SLIDE_RELEASE 0.1f
#define CRMD_LEAST_BRAKE_IN_SLIDE 0.4f

// The driven wheels as a whole.
typedef struct crmd_drive_shaft {
    float spin;         // their mean, by their shares of the torque
    float rolling_spin; // the same without slip
    float slowest;      // m/s of tread, among those that the handbrake leaves free
    float spare;        // N m that some could not use in the latest substep
    float wanting;      // the sum of the shares of the others
    bool grounded;
    bool at_rest; // no wheel at all is turning or driven by the game
} crmd_drive_shaft;

// Whether a rotor took all the torque that it was offered.
CRM_INLINE bool crmd_rotor_wants_more(const crmd_wheel_motion *motion) { return motion->spare_torque == 0; }

static crmd_drive_shaft crmd_measure_drive_shaft(const crmd_vehicle_work *work, const crmd_velocity *chassis) {
    crmd_drive_shaft shaft = {0, 0, CRM_HUGE, 0, 0, false, true};
    const float crawl = crmd_crawl_speed(work->vehicle);
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel_work *wheel = &work->wheel_work[i];
        const crmd_rotor *rotor = crmd_rotor_of(work, i);
        const float spin = wheel->motion.spin - crmd_spin_dot(rotor->axle, chassis->angular);
        const float share = work->wheels[i].def.drive;
        shaft.at_rest &=
            crm_abs(spin) * rotor->radius < CRMD_HOLD_WHEEL_SPEED * crawl && work->wheels[i].controls.torque == 0;
        if (share == 0) continue;
        shaft.spin += share * spin;
        shaft.rolling_spin += share * work->motion.speed / rotor->radius;
        if (work->vehicle->controls.handbrake * work->wheels[i].def.handbrake_torque == 0)
            shaft.slowest = crm_min(shaft.slowest, crm_abs(spin) * rotor->radius);
        shaft.grounded |= crmd_wheel_touches(work, i);
        shaft.spare += wheel->motion.spare_torque;
        if (crmd_rotor_wants_more(&wheel->motion)) shaft.wanting += share;
    }
    return shaft;
}

static bool crmd_auto_hold_is_on(const crmd_vehicle_work *work, const crmd_drive_shaft *shaft) {
    const crmd_vehicle *vehicle = work->vehicle;
    const bool has_it = !vehicle->def.no_auto_hold && !vehicle->def.engine.manual && vehicle->def.type != CRM_TRAILER;
    const bool pivots = work->other_track && vehicle->controls.steering != 0;
    return has_it && shaft->at_rest && vehicle->controls.throttle == 0 && vehicle->controls.clutch == 0 && !pivots &&
           crm_abs(work->motion.speed) < CRMD_HOLD_SLIDE_SPEED * crmd_crawl_speed(vehicle);
}

// The speed by which the aids let a touching wheel's tread differ from the ground's.
static float crmd_allowed_slip_speed(const crmd_vehicle_work *work, int index, bool braking) {
    const crmd_wheel_def *def = &work->wheels[index].def;
    const crmd_wheel_work *wheel = &work->wheel_work[index];
    const float sideways = crm_abs(wheel->motion.side_slip) / def->peak_slip_angle;
    const crmd_slip_rule *rule = &crmd_slip_rules[def->steers][braking];
    const float share = (def->steers || CRMD_DIMENSIONS == 2 ? 1 : CRMD_REAR_SLIP_SHARE) *
                        crm_max(1 - rule->cost * sideways, rule->least);
    const float speed = crm_abs(wheel->ground_speed), crawl = crmd_crawl_speed(work->vehicle);
    return crm_max(share * def->peak_slip * speed, crawl - def->peak_slip * speed);
}

// The torques on one rotor, none of which is negative but the drive.
typedef struct crmd_rotor_torques {
    float drive;
    float brake;   // which ABS may release
    float holding; // the handbrake, and the game's own
    float drag;    // of the engine, and of rolling
} crmd_rotor_torques;

// The engine's torque on one wheel. A limited-slip differential passes on what others could not use.
static float crmd_engine_torque_on(const crmd_vehicle_work *work, int index, const crmd_drive_shaft *shaft,
                                   const crmd_drive_demand *demand) {
    const float share = work->wheels[index].def.drive;
    const bool gains = work->vehicle->def.engine.limited_slip > 0 && shaft->wanting > 0 &&
                       crmd_rotor_wants_more(&work->wheel_work[index].motion);
    if (!gains) return share * demand->torque;
    return share * crm_min(demand->torque + shaft->spare / shaft->wanting, demand->torque / shaft->wanting);
}

static crmd_rotor_torques crmd_sum_rotor_torques(const crmd_vehicle_work *work, int rotor,
                                                 const crmd_drive_shaft *shaft, const crmd_drive_demand *demand,
                                                 bool held) {
    crmd_rotor_torques sum = {0, 0, 0, 0};
    const int last = work->vehicle->def.type == CRM_TRACKED ? work->wheel_count - 1 : rotor;
    for (int i = rotor; i <= last; i++) {
        const crmd_wheel *wheel = &work->wheels[i];
        const crmd_wheel_work *own = &work->wheel_work[i];
        if (wheel->rotor != rotor) continue;
        const float brake = crm_max(wheel->def.brake_torque, 0);
        const float resistance =
            crm_max(own->has_ground_rows ? own->rolling_resistance : wheel->def.rolling_resistance, 0);
        const float load =
            crm_max(own->motion.warm_load, CRMD_BEARING_LOAD * wheel->sprung_mass * work->vehicle->gravity);
        sum.drive += demand->direction * crmd_engine_torque_on(work, i, shaft, demand) + wheel->controls.torque;
        sum.brake += demand->brake * brake;
        sum.holding += work->vehicle->controls.handbrake * wheel->def.handbrake_torque + wheel->controls.brake_torque +
                       (held ? brake : 0);
        sum.drag += wheel->def.drive * demand->drag + resistance * load * wheel->def.radius;
    }
    return sum;
}

// The fastest that a rotor may be driven in a direction, in rad/s.
static float crmd_max_driven_spin(const crmd_vehicle_work *work, int index, const crmd_drive_shaft *shaft,
                                  const crmd_drive_demand *demand, const crmd_velocity *chassis, float direction) {
    const crmd_vehicle_def *def = &work->vehicle->def;
    const crmd_wheel_work *wheel = &work->wheel_work[index];
    const float inverse_radius = 1 / wheel->rotor.radius,
                chassis_spin = crmd_spin_dot(wheel->rotor.axle, chassis->angular);
    const bool by_engine =
        demand->torque > 0 && demand->direction == direction && work->wheels[index].controls.torque == 0;
    float limit = def->engine.top_speed * inverse_radius;
    if (by_engine) limit = direction * (wheel->motion.spin - chassis_spin - shaft->spin) + demand->max_spin;
    if (def->type == CRM_TRACKED) return crm_max(limit, 0);
    if (by_engine && def->engine.limited_slip > 0)
        limit = crm_min(limit,
                        (def->engine.limited_slip * shaft->slowest + crmd_crawl_speed(work->vehicle)) * inverse_radius);
    if (!def->no_traction_control && crmd_wheel_touches(work, index)) {
        const float tread = direction * wheel->ground_speed + crmd_allowed_slip_speed(work, index, false);
        limit = crm_min(limit, tread * inverse_radius - direction * chassis_spin);
    }
    return crm_max(limit, 0);
}

// ABS brakes a wheel down to a target in the direction of travel, and never pushes it up to that.
static void crmd_release_locking_brake(const crmd_vehicle_work *work, int index, const crmd_velocity *chassis) {
    crmd_wheel_work *wheel = &work->wheel_work[index];
    crmd_rotor *rotor = &wheel->rotor;
    const float direction = wheel->ground_speed < 0 ? -1.0f : 1.0f;
    const float chassis_spin = direction * crmd_spin_dot(rotor->axle, chassis->angular);
    const float target =
        (crm_abs(wheel->ground_speed) - crmd_allowed_slip_speed(work, index, true)) / rotor->radius - chassis_spin;
    if (target <= 0 || direction * wheel->motion.spin - chassis_spin < -target) return;
    rotor->target = direction * target;
    if (direction > 0)
        rotor->high = 0;
    else
        rotor->low = 0;
}

void crmd_prepare_drivetrain(crmd_vehicle_work *work, const crmd_velocity *chassis, float h) {
    const crmd_vehicle_def *def = &work->vehicle->def;
    const crmd_drive_shaft shaft = crmd_measure_drive_shaft(work, chassis);
    crmd_drive_demand demand =
        crmd_run_engine(work->vehicle, &work->motion, shaft.spin, shaft.rolling_spin, shaft.grounded, h);
    if (!def->no_abs && def->type != CRM_TRACKED)
        demand.brake = crm_min(demand.brake, crm_max(1 - crm_abs(crmd_vehicle_slide(work)) / CRMD_SLIDE_RELEASE,
                                                     CRMD_LEAST_BRAKE_IN_SLIDE));
    const bool held = crmd_auto_hold_is_on(work, &shaft);
    for (int i = 0; i < work->wheel_count; i++) {
        if (work->wheels[i].rotor != i) continue;
        crmd_rotor *rotor = &work->wheel_work[i].rotor;
        const crmd_rotor_torques torques = crmd_sum_rotor_torques(work, i, &shaft, &demand, held);
        const float resisting = torques.brake + torques.holding + torques.drag;
        rotor->low = h * (torques.drive - resisting);
        rotor->high = h * (torques.drive + resisting);
        rotor->target = rotor->own_drive = 0;
        if (crm_abs(torques.drive) > resisting) {
            const float direction = torques.drive < 0 ? -1.0f : 1.0f, net = torques.drive - direction * resisting;
            rotor->target = direction * crmd_max_driven_spin(work, i, &shaft, &demand, chassis, direction);
            rotor->low = h * crm_min(net, -direction * resisting);
            rotor->high = h * crm_max(net, -direction * resisting);
            if (def->type != CRM_TRACKED)
                rotor->own_drive = direction * h * crm_max(work->wheels[i].def.drive * demand.torque - resisting, 0);
        } else if (!def->no_abs && def->type != CRM_TRACKED && torques.holding == 0 &&
                   torques.brake + demand.drag > 0 && crmd_wheel_touches(work, i)) {
            crmd_release_locking_brake(work, i, chassis);
        }
    }
}
