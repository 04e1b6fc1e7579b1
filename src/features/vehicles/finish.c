// A vehicle supports its island when a wheel has a load on a body that is not dynamic. It keeps the island awake while
// anything in it is driven or still moving, or while its ground moves.
#include "features/vehicles/finish.h"

#include "dynamics/coupling.h"
#include "dynamics/islands.h"
#include "features/vehicles/surroundings.h"
#include "features/vehicles/work.h"
#include "world/sleep.h"

// As a fraction of its greatest speed: how near to idling an engine must be to sleep.
#define CRMD_IDLE_TOLERANCE 0.01f

static int crmd_vehicle_sleep_flags(const crmd_world *world, const crmd_vehicle_work *work) {
    const crmd_vehicle *vehicle = work->vehicle;
    const crm_engine *engine = &vehicle->def.engine;
    const bool has_engine = vehicle->def.type != CRM_TRAILER;
    const bool revs = vehicle->controls.throttle != 0 ||
                      work->motion.engine_speed > engine->idle_speed + CRMD_IDLE_TOLERANCE * engine->max_speed;
    const bool steers =
        work->motion.steering != vehicle->controls.steering || (work->other_track && work->motion.steering != 0);
    int flags = (has_engine && revs) || steers ? CRMD_COUPLING_RESTLESS : 0;
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel_work *wheel = &work->wheel_work[i];
        const float tread_speed = crm_abs(wheel->motion.spin) * crmd_rotor_of(work, i)->radius;
        if (tread_speed > crmd_sleep_speed_of(world, work->chassis) || work->wheels[i].controls.torque != 0)
            flags |= CRMD_COUPLING_RESTLESS;
        if (wheel->motion.load == 0) continue;
        if (!wheel->on_ground.velocity) flags |= CRMD_COUPLING_SUPPORTS;
        if (crmd_length_squared(wheel->on_ground.surface_velocity) > 0) flags |= CRMD_COUPLING_RESTLESS;
    }
    return flags;
}

// False if a number has blown up, as they do along with the chassis. A NaN in any term makes the sum NaN.
static bool crmd_vehicle_work_is_sound(const crmd_vehicle_work *work) {
    const crmd_vehicle_motion *own = &work->motion;
    float sum = crm_abs(own->speed) + crm_abs(own->side_speed) + crm_abs(own->engine_speed) +
                crm_abs(own->engine_load) + crm_abs(own->steering_force);
    for (int i = 0; i < work->wheel_count; i++) {
        const crmd_wheel_motion *motion = &work->wheel_work[i].motion;
        sum += crm_abs(motion->spin) + crm_abs(motion->steer_angle) + crmd_length_squared(motion->normal) +
               motion->load + crm_abs(motion->along) + crm_abs(motion->across) + crm_abs(motion->torque) +
               motion->spare_torque + motion->skid;
    }
    return sum <= FLT_MAX;
}

void crmd_commit_vehicles(crmd_world *world) {
    const crmd_vehicle_step *step = world->vehicles->step;
    for (const crmd_vehicle_work *work = step->vehicles.at; work && work < step->vehicles.at + step->vehicles.count;
         work++) {
        work->vehicle->surroundings = 0;
        if (!crmd_body_is(world, work->chassis, CRMD_IS_AWAKE) || !crmd_vehicle_work_is_sound(work)) continue;
        work->vehicle->motion = work->motion;
        crmd_wheel *wheels = crmd_wheels_of(world, work->vehicle);
        for (int i = 0; i < work->wheel_count; i++) wheels[i].motion = work->wheel_work[i].motion;
        world->solver->islands.at[world->solver->island_of.at[work->chassis]].coupling_flags |=
            crmd_vehicle_sleep_flags(world, work);
    }
}

void crmd_sleep_vehicles(crmd_world *world) {
    const crmd_vehicle_step *step = world->vehicles->step;
    for (int index = 0; index < step->vehicles.count; index++) {
        const crmd_vehicle_work *work = &step->vehicles.at[index];
        crmd_vehicle *vehicle = work->vehicle;
        if (crmd_body_is(world, work->chassis, CRMD_IS_AWAKE | CRMD_IS_DISABLED)) continue;
        vehicle->motion.speed = vehicle->motion.side_speed = 0;
        for (int i = 0; i < work->wheel_count; i++) {
            crmd_wheel_motion *motion = &crmd_wheels_of(world, vehicle)[i].motion;
            motion->spin = motion->slip = motion->side_slip = motion->skid = 0;
        }
        vehicle->surroundings = crmd_vehicle_surroundings(world, vehicle);
    }
}
