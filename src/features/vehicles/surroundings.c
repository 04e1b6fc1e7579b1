// What is near the wheels is hashed as the vehicle falls asleep, and again in each step.
#include "features/vehicles/surroundings.h"

#include "base/fnv.h"
#include "collision/parts.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "features/vehicles/tire.h"
#include "features/vehicles/wheel_search.h"
#include "world/sleep.h"

// What is near the wheels of a sleeping vehicle.
typedef struct crmd_wheel_surroundings {
    crmd_wheel_search search;
    uint64_t hash; // a sum, so that the order of the trees does not matter
    bool has_moving_body;
} crmd_wheel_surroundings;

static void crmd_add_to_wheel_surroundings(void *context, int index) {
    crmd_wheel_surroundings *surroundings = (crmd_wheel_surroundings *)context;
    const crmd_world *world = surroundings->search.world;
    const crmd_shape_record *shape = &world->shapes.record[index];
    if (!crmd_wheels_meet(&surroundings->search, index)) return;
    const crmd_frame frame = crmd_shape_frame_near(surroundings->search.world, shape, surroundings->search.origin);
    if (!crmd_wheels_near(&surroundings->search, shape, frame)) return;
    const bool dynamic = crmd_body_is(world, shape->body, CRMD_IS_DYNAMIC);
    const uint64_t name = crmd_shape_handle(world, index).id & ((UINT64_C(1) << 44) - 1); // without the world's tag
    const crmd_shape_setting *setting = &world->shapes.setting[index];
    const crmd_vec form[4] = {shape->half, setting->surface_velocity,
                              shape->terrain ? crmd_terrain_of(world, shape)->scale : setting->scale, setting->center};
    const float size[3] = {shape->radius, shape->terrain ? 0 : shape->min_extent,
                           shape->terrain ? 0 : shape->max_extent};
    const uint64_t placed = crm_fnv_floats(2 * name + dynamic, &frame, sizeof frame);
    surroundings->hash += crm_fnv_floats(crm_fnv_floats(placed, form, sizeof form), size, sizeof size);
    surroundings->has_moving_body |= crmd_body_is(world, shape->body, CRMD_IS_AWAKE) &&
                                     (dynamic || !crmd_velocity_is_zero(&world->bodies.velocity[shape->body]));
}

// Continues a hash with how a wheel's ground grips it, which the game may change.
static uint64_t crmd_hash_wheel_grip(const crmd_world *world, const crmd_wheel *wheel, uint64_t hash) {
    const int index = crm_slots_find(&world->shapes.slots, world->tag, wheel->motion.ground.id);
    if (!index) return hash;
    const crmd_shape_record *shape = &world->shapes.record[index];
    if (shape->terrain) {
        const crmd_terrain *terrain = crmd_terrain_of(world, shape);
        if (!crmd_part_exists(terrain, wheel->motion.part)) return hash;
        shape = &terrain->kinds.at[crmd_part_kind(terrain, wheel->motion.part)].shape;
    }
    const float grip[2] = {crmd_tire_pairing(world, &wheel->def, &shape->material).static_friction,
                           shape->material.surface_speed};
    return crm_fnv_floats(hash, grip, sizeof grip);
}

static uint64_t crmd_look_around_wheels(const crmd_world *world, const crmd_vehicle *vehicle, bool *has_moving_body) {
    crmd_wheel_surroundings surroundings;
    crmd_begin_wheel_search(&surroundings.search, world, vehicle, 0);
    surroundings.hash = 0;
    surroundings.has_moving_body = false;
    crmd_query_shapes(world, crmd_aabb_in_trees(world, surroundings.search.origin, surroundings.search.all),
                      crmd_add_to_wheel_surroundings, &surroundings);
    for (int i = 0; i < vehicle->def.wheel_count; i++)
        surroundings.hash = crmd_hash_wheel_grip(world, &crmd_wheels_of(world, vehicle)[i], surroundings.hash);
    *has_moving_body = surroundings.has_moving_body;
    return surroundings.hash | 1;
}

uint64_t crmd_vehicle_surroundings(const crmd_world *world, const crmd_vehicle *vehicle) {
    bool has_moving_body;
    return crmd_look_around_wheels(world, vehicle, &has_moving_body);
}

// One that the game has put to sleep has no hash yet, and can only tell whether its ground still exists.
bool crmd_vehicle_is_disturbed(const crmd_world *world, crmd_vehicle *vehicle) {
    bool disturbed;
    const uint64_t now = crmd_look_around_wheels(world, vehicle, &disturbed);
    if (vehicle->surroundings) return disturbed || now != vehicle->surroundings;
    for (int i = 0; i < vehicle->def.wheel_count; i++) {
        crmd_wheel_motion *motion = &crmd_wheels_of(world, vehicle)[i].motion;
        disturbed |= motion->ground.id && !crm_slots_find(&world->shapes.slots, world->tag, motion->ground.id);
        motion->spin = 0;
    }
    vehicle->motion.speed = vehicle->motion.side_speed = 0;
    if (!disturbed) vehicle->surroundings = now;
    return disturbed;
}

void crmd_wake_vehicles_within(crmd_world *world, crmd_bounds bounds) {
    for (int i = 0; i < crmd_vehicle_count(world); i++) {
        const crmd_vehicle *vehicle = &world->vehicles->records.at[i];
        const int chassis = crmd_chassis_of(world, vehicle);
        if (!chassis || !crmd_is_enabled_dynamic(world, chassis)) continue;
        crmd_wheel_search search;
        crmd_begin_wheel_search(&search, world, vehicle, 0);
        if (crmd_bounds_overlap(crmd_aabb_in_trees(world, search.origin, search.all), bounds))
            crmd_wake_body(world, chassis);
    }
}
