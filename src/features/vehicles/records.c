// Finds, adds and removes vehicles. Their order depends only on their chassis, and not on when they were made.
#include "features/vehicles/records.h"

#include "world/sleep.h"

#include <string.h>

// Where the vehicle of a body is among the records, or would go.
static int crmd_vehicle_lower_bound(const crmd_world *world, int body) {
    int low = 0;
    for (int high = crmd_vehicle_count(world); low < high;) {
        const int middle = (low + high) / 2;
        if (crmd_chassis_slot(&world->vehicles->records.at[middle]) < body)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

crmd_vehicle *crmd_vehicle_of(const crmd_world *world, int body) {
    const int index = crmd_vehicle_lower_bound(world, body);
    if (index == crmd_vehicle_count(world)) return NULL;
    crmd_vehicle *vehicle = &world->vehicles->records.at[index];
    return vehicle->chassis.id == crmd_body_handle(world, body).id ? vehicle : NULL;
}

static bool crmd_reserve_vehicle(crmd_world *world, int wheel_count) {
    if (!world->vehicles) world->vehicles = (crmd_vehicles *)crm_allocate_zeroed(&world->memory, sizeof(crmd_vehicles));
    crmd_vehicles *vehicles = world->vehicles;
    return vehicles && CRM_RESERVE(&world->memory, vehicles->records, vehicles->records.count + 1) &&
           CRM_RESERVE(&world->memory, vehicles->wheels, vehicles->wheels.count + wheel_count);
}

bool crmd_store_vehicle(crmd_world *world, const crmd_vehicle *vehicle, const crmd_wheel *wheels) {
    const int count = vehicle->def.wheel_count;
    if (!crmd_reserve_vehicle(world, count)) return false;
    crmd_vehicles *vehicles = world->vehicles;
    const int index = crmd_vehicle_lower_bound(world, crmd_chassis_slot(vehicle));
    crmd_vehicle *place = &vehicles->records.at[index];
    const bool last = index == vehicles->records.count;
    const int first = last ? vehicles->wheels.count : place->first_wheel;
    int old_count = 0;
    if (!last && crmd_chassis_slot(place) == crmd_chassis_slot(vehicle)) {
        crmd_wake_wheel_contacts(world, place);
        old_count = place->def.wheel_count;
    } else {
        memmove(place + 1, place, (size_t)(vehicles->records.count++ - index) * sizeof *place);
    }
    *place = *vehicle;
    place->first_wheel = first;
    crmd_wheel *own = vehicles->wheels.at + first;
    memmove(own + count, own + old_count, (size_t)(vehicles->wheels.count - first - old_count) * sizeof *own);
    memcpy(own, wheels, (size_t)count * sizeof *own);
    vehicles->wheels.count += count - old_count;
    for (int i = index + 1; i < vehicles->records.count; i++) vehicles->records.at[i].first_wheel += count - old_count;
    return true;
}

static void crmd_release_from_wheel(crmd_world *world, crmd_body handle) {
    const int body = crm_slots_find(&world->bodies.slots, world->tag, handle.id);
    if (!body || !crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return;
    crmd_wake_island(world, body);
    world->bodies.sweep[body].flags &= ~(uint32_t)CRMD_IS_COUPLED;
}

void crmd_wake_wheel_contacts(crmd_world *world, const crmd_vehicle *vehicle) {
    const crmd_wheel *wheels = crmd_wheels_of(world, vehicle);
    for (int i = 0; i < vehicle->def.wheel_count; i++) {
        crmd_release_from_wheel(world, wheels[i].motion.ground_body);
        crmd_release_from_wheel(world, wheels[i].motion.obstacle_body);
    }
}

void crmd_clear_wheel_contacts(crmd_wheel_motion *motion) {
    motion->ground.id = motion->ground_body.id = motion->obstacle_body.id = 0;
    motion->part = 0;
    motion->normal = crmd_zero();
    motion->load = motion->warm_load = motion->along = motion->across = 0;
    motion->slip = motion->side_slip = motion->skid = 0;
}

void crmd_remove_stale_vehicles(crmd_world *world) {
    crmd_vehicles *vehicles = world->vehicles;
    int kept = 0, kept_wheels = 0;
    for (int i = 0; i < vehicles->records.count; i++) {
        crmd_vehicle *vehicle = &vehicles->records.at[i];
        if (!crmd_chassis_of(world, vehicle)) {
            crmd_wake_wheel_contacts(world, vehicle);
            continue;
        }
        if (kept < i) {
            memmove(vehicles->wheels.at + kept_wheels, crmd_wheels_of(world, vehicle),
                    (size_t)vehicle->def.wheel_count * sizeof(crmd_wheel));
            vehicle->first_wheel = kept_wheels;
            vehicles->records.at[kept] = *vehicle;
        }
        kept++;
        kept_wheels += vehicle->def.wheel_count;
    }
    vehicles->records.count = kept;
    vehicles->wheels.count = kept_wheels;
}
