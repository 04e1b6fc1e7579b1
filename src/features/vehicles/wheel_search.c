// Each wheel has an AABB over the length of its suspension and its path.
#include "features/vehicles/wheel_search.h"

#include "collision/pairs.h"
#include "collision/parts.h"
#include "dynamics/body.h"
#include "features/vehicles/tire.h"
#include "world/rules.h"

// As a fraction of a wheel's radius, and of its predicted travel: how far forces may take it off its predicted path.
#define CRMD_WHEEL_MARGIN 0.1f

static crm_filter crmd_wheel_filter(const crmd_world *world, const crmd_vehicle *vehicle, int chassis) {
    crm_filter filter = vehicle->def.filter;
    int shape = world->bodies.record[chassis].first_shape;
    while (shape && world->shapes.record[shape].sensor) shape = world->shapes.record[shape].next;
    if (shape && !filter.layers && !filter.ignore && !filter.group) filter = world->shapes.record[shape].filter;
    if (!filter.layers) filter.layers = 1;
    return filter;
}

// Of a wheel's AABB, as it is steered now. One that the steering swings further in a step still has all that is under
// it.
static crmd_vec crmd_wheel_half_extents(const crmd_vehicle *vehicle, const crmd_wheel *wheel, const crmd_axes *axes) {
    const float rounding = crmd_tire_rounding(wheel->def.radius, wheel->def.width);
    const crmd_vec axle =
        crmd_axes_apply(axes, crmd_spin_as_vec(crmd_steered_axle(&vehicle->def, wheel->motion.steer_angle)));
    crmd_vec half = crmd_splat(rounding);
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float lean = crmd_at(axle, axis);
        half = crmd_add_scaled(half, crmd_unit(axis),
                               (wheel->def.radius - rounding) * crm_sqrt(crm_max(1 - lean * lean, 0)));
    }
    return half;
}

void crmd_begin_wheel_search(crmd_wheel_search *search, const crmd_world *world, const crmd_vehicle *vehicle,
                             float seconds) {
    const int chassis = crmd_chassis_slot(vehicle);
    const crmd_dframe frame = world->bodies.transform[chassis];
    const crmd_axes axes = crmd_rot_axes(frame.rot);
    const crmd_velocity *velocity = &world->bodies.velocity[chassis];
    const float turn = crmd_spin_length(velocity->angular) * seconds;
    const float fall = crmd_length(crmd_free_acceleration(world, chassis)) * seconds * seconds;
    const crmd_wheel *wheels = crmd_wheels_of(world, vehicle);
    search->world = world;
    search->chassis = chassis;
    search->wheel_count = vehicle->def.wheel_count;
    search->filter = crmd_wheel_filter(world, vehicle, chassis);
    search->origin = frame.position;
    search->all = crmd_bounds_empty();
    for (int i = 0; i < search->wheel_count; i++) {
        const crmd_wheel *wheel = &wheels[i];
        const crmd_vec top =
            crmd_axes_apply(&axes, crmd_sub(crmd_hub_at(wheel, 0), world->bodies.local_center[chassis]));
        const crmd_vec down = crmd_scale(crmd_axes_apply(&axes, wheel->def.axis), -crmd_full_length(wheel));
        const crmd_vec path = crmd_scale(crmd_point_velocity(velocity, top), seconds);
        const float swing =
            crm_min(turn, 2) * (crm_min(turn, 2) * crmd_length(top) + crmd_full_length(wheel) + wheel->def.radius);
        const float margin = CRMD_WHEEL_MARGIN * (wheel->def.radius + crmd_length(path)) + fall + swing;
        const crmd_vec half = crmd_add(crmd_wheel_half_extents(vehicle, wheel, &axes), crmd_splat(margin));
        search->bounds[i] = crmd_bounds_sweep(
            crmd_bounds_sweep(crmd_bounds_make(crmd_sub(top, half), crmd_add(top, half)), down), path);
        search->all = crmd_bounds_join(search->all, search->bounds[i]);
    }
}

// Whether a shape has given way to a chassis, which is not yet clear of it.
static bool crmd_chassis_is_passing(const crmd_world *world, int chassis, int shape) {
    if (!crmd_body_has_rule(world, chassis, CRMD_IS_PASSING)) return false;
    for (int i = 0; i < world->passages.count; i++) {
        const crmd_passage *passage = &world->passages.at[i];
        if (crm_slots_find(&world->shapes.slots, world->tag, passage->shape.id) == shape &&
            crm_slots_find(&world->bodies.slots, world->tag, passage->body.id) == chassis)
            return true;
    }
    return false;
}

// A character is left to the chassis: it is moved by the game, and would be a wall to a wheel.
bool crmd_wheels_meet(const crmd_wheel_search *search, int index) {
    const crmd_world *world = search->world;
    const crmd_shape_record *shape = &world->shapes.record[index];
    return shape->body != search->chassis && !shape->sensor && !world->bodies.record[shape->body].character &&
           crmd_filters_collide(search->filter, shape->filter) &&
           !crmd_is_ignored_pair(world, search->chassis, shape->body) &&
           !crmd_chassis_is_passing(world, search->chassis, index) &&
           !(world->joints.slots.used && crmd_joint_disables_collision(world, search->chassis, shape->body));
}

uint32_t crmd_wheels_near(const crmd_wheel_search *search, const crmd_shape_record *shape, crmd_frame frame) {
    const crmd_body_sweep *sweep = &search->world->bodies.sweep[shape->body];
    const crmd_bounds bounds = crmd_bounds_grow(
        crmd_bounds_sweep(crmd_shape_aabb(search->world, shape, frame), sweep->predicted_delta), sweep->predicted_arc);
    uint32_t near = 0;
    for (int i = 0; i < search->wheel_count; i++) near |= (uint32_t)crmd_bounds_overlap(bounds, search->bounds[i]) << i;
    return near;
}
