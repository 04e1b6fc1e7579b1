// The hooks of vehicles. Each that is awake is a constraint of the solver, between its chassis and what its wheels
// meet.
#include "features/vehicles/hooks.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/fnv.h"
#include "base/memory.h"
#include "features/vehicles/finish.h"
#include "features/vehicles/join.h"
#include "features/vehicles/records.h"
#include "features/vehicles/save.h"
#include "features/vehicles/solve.h"
#include "features/vehicles/surroundings.h"
#include "world/world.h"

static bool crmd_vehicles_are_used(const crmd_world *world) { return crmd_vehicle_count(world) > 0; }

// With fewer, they are all in one group.
enum { CRMD_PARALLEL_VEHICLES = 64 };

static bool crmd_vehicles_want_threads(const crmd_world *world) {
    return crm_min_int(crmd_vehicle_count(world), world->bodies.stepped_count) >= CRMD_PARALLEL_VEHICLES;
}

static void crmd_release_vehicles(crmd_world *world) {
    crmd_vehicles *vehicles = world->vehicles;
    if (!vehicles) return;
    crmd_release_vehicle_step(&world->memory, vehicles->step);
    CRM_RELEASE(&world->memory, vehicles->records);
    CRM_RELEASE(&world->memory, vehicles->wheels);
    crm_release(&world->memory, vehicles, sizeof *vehicles);
    world->vehicles = NULL;
}

static bool crmd_vehicle_prepare_stage(crmd_step_progress *step) {
    if (crmd_vehicles_are_used(step->world)) crmd_remove_stale_vehicles(step->world);
    return true;
}

static bool crmd_vehicle_join_stage(crmd_step_progress *step) {
    return !crmd_vehicles_are_used(step->world) || crmd_join_vehicles(step);
}

static bool crmd_vehicle_commit_stage(crmd_step_progress *step) {
    if (crmd_vehicles_are_used(step->world)) crmd_commit_vehicles(step->world);
    return true;
}

static bool crmd_vehicle_sleep_stage(crmd_step_progress *step) {
    if (crmd_vehicles_are_used(step->world)) crmd_sleep_vehicles(step->world);
    return true;
}

// Not copied, since a step fills it before it reads it: step.
static void crmd_copy_vehicles(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    if (!crm_copier_provide(copier, &to->vehicles, from->vehicles, sizeof(crmd_vehicles))) return;
    crmd_vehicles none;
    CRM_CLEAR(none);
    const crmd_vehicles *source = from->vehicles ? from->vehicles : &none;
    CRM_COPY_ARRAY(copier, to->vehicles->records, source->records);
    CRM_COPY_ARRAY(copier, to->vehicles->wheels, source->wheels);
}

static uint64_t crmd_hash_vehicles(const crmd_world *world, uint64_t hash) {
    for (int index = 0; index < crmd_vehicle_count(world); index++) {
        const crmd_vehicle *vehicle = &world->vehicles->records.at[index];
        if (!crmd_chassis_of(world, vehicle)) continue;
        const crm_vehicle_controls *controls = &vehicle->controls;
        const crmd_vehicle_motion *motion = &vehicle->motion;
        const float own[] = {controls->throttle, controls->steering,    controls->brake,  controls->handbrake,
                             controls->clutch,   (float)controls->gear, motion->steering, (float)motion->gear,
                             motion->shift_time, motion->engine_speed};
        hash = crm_fnv_floats(hash + (uint64_t)crmd_chassis_slot(vehicle), own, sizeof own);
        for (int i = 0; i < vehicle->def.wheel_count; i++) {
            const crmd_wheel *wheel = &crmd_wheels_of(world, vehicle)[i];
            const float state[] = {wheel->motion.length, wheel->motion.spin, wheel->motion.angle, wheel->motion.load};
            hash = crm_fnv_floats(crm_fnv_floats(hash, state, sizeof state), &wheel->controls, sizeof wheel->controls);
        }
    }
    return hash;
}

#ifdef CAROM_ASSERTIONS
static void crmd_validate_vehicles(const crmd_world *world) {
    int wheel_count = 0;
    for (int index = 0; index < crmd_vehicle_count(world); index++) {
        const crmd_vehicle *vehicle = &world->vehicles->records.at[index];
        const crmd_wheel *wheels = crmd_wheels_of(world, vehicle);
        CRM_ASSERT(!index || crmd_chassis_slot(vehicle - 1) < crmd_chassis_slot(vehicle));
        CRM_ASSERT(vehicle->first_wheel == wheel_count && vehicle->def.wheel_count > 0);
        wheel_count += vehicle->def.wheel_count;
        for (int i = 0; i < vehicle->def.wheel_count; i++) {
            CRM_ASSERT(wheels[wheels[i].partner].partner == i && wheels[wheels[i].rotor].rotor == wheels[i].rotor);
            CRM_ASSERT(wheels[i].motion.length >= 0 && wheels[i].motion.length <= crmd_full_length(&wheels[i]));
            CRM_ASSERT(crm_is_finite(wheels[i].motion.spin) && wheels[i].motion.load >= 0);
        }
    }
    CRM_ASSERT(!world->vehicles || world->vehicles->wheels.count == wheel_count);
}
#endif

void crmd_vehicle_hooks(crmd_feature *hooks) {
    hooks->is_used = crmd_vehicles_are_used;
    hooks->release = crmd_release_vehicles;
    hooks->copy = crmd_copy_vehicles;
    hooks->serialize = crmd_serialize_vehicles;
    hooks->hash = crmd_hash_vehicles;
    hooks->stage[CRMD_STAGE_PREPARE] = crmd_vehicle_prepare_stage;
    hooks->stage[CRMD_STAGE_JOIN] = crmd_vehicle_join_stage;
    hooks->constrain = crmd_constrain_vehicle;
    hooks->stage[CRMD_STAGE_COMMIT] = crmd_vehicle_commit_stage;
    hooks->stage[CRMD_STAGE_SLEEP] = crmd_vehicle_sleep_stage;
    hooks->wants_threads = crmd_vehicles_want_threads;
    hooks->terrain_changed = crmd_wake_vehicles_within;
    CRM_VALIDATE(hooks->validate = crmd_validate_vehicles);
}
