// Short ways to set a scene and run it. Any call that the engine refuses fails the test.
#pragma once

#include "rng.h"

#define GRAVITY 9.81
#define STEP (1.0f / 60)

// m: how far a resting body may sit from its ideal height. It is the solver's slop.
#define RESTING_ERROR 0.005

CRM_MAYBE_UNUSED static const crm_material slick = {.friction = 0};
CRM_MAYBE_UNUSED static const crm_material elastic = {.restitution = 1};

static inline void fail_on_message(CRM_MAYBE_UNUSED void *user, const char *message) { fail_msg("%s", message); }

static inline crmd_world *world_from(crmd_world_def def) {
    def.log.write = fail_on_message;
    return crmd_world_create(&def);
}
static inline crmd_world *earth(void) { return world_from((crmd_world_def){.gravity = xy(0, -GRAVITY)}); }
static inline crmd_world *sleepless_earth(void) {
    return world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .never_sleep = true});
}

// No gravity and no sleep.
static inline crmd_world *outer_space(void) { return world_from((crmd_world_def){.never_sleep = true}); }

static inline crmd_body_def body_of(crmd_geometry geometry, crmd_vec position, const crm_material *material) {
    return (crmd_body_def){.position = position, .shape = {.geometry = geometry, .material = material}};
}

static inline crmd_body add_typed(crmd_world *world, crm_body_type type, crmd_geometry geometry, crmd_vec position,
                                  const crm_material *material) {
    crmd_body_def def = body_of(geometry, position, material);
    def.type = type;
    return crmd_body_create(world, &def);
}
static inline crmd_body add_dynamic(crmd_world *world, crmd_geometry geometry, crmd_vec position,
                                    const crm_material *material) {
    return add_typed(world, CRM_DYNAMIC, geometry, position, material);
}
static inline crmd_body add_static(crmd_world *world, crmd_geometry geometry, crmd_vec position,
                                   const crm_material *material) {
    return add_typed(world, CRM_STATIC, geometry, position, material);
}

// A dynamic body with a velocity and a mass; zero takes the mass from the material.
static inline crmd_body launch(crmd_world *world, crmd_geometry geometry, crmd_vec position,
                               const crm_material *material, crmd_vec velocity, double mass) {
    crmd_body_def def = body_of(geometry, position, material);
    def.velocity = velocity;
    def.mass = (float)mass;
    return crmd_body_create(world, &def);
}

static inline crmd_body add_sensor(crmd_world *world, crmd_geometry geometry, crmd_vec position) {
    return crmd_body_create(
        world, &(crmd_body_def){.type = CRM_STATIC, .position = position, .shape = {geometry, .sensor = true}});
}

// A slab whose top is y = 0.
static inline crmd_body add_floor(crmd_world *world, const crm_material *material) {
    return add_static(world, box(100, 1, 100), xy(0, -0.5), material);
}

// A static wall whose near face is at `x`, facing back along the x axis.
static inline crmd_body add_wall(crmd_world *world, double x, double thickness, const crm_material *material) {
    return add_static(world, box(thickness, 10, 10), xy(x + thickness / 2, 0), material);
}

// A closed static cube around the origin, whose inner faces are `half_width` from it.
static inline crmd_body add_room(crmd_world *world, double half_width, double thickness, const crm_material *material) {
    const crmd_body room = crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC});
    for (int wall = 0; wall < 2 * CRMD_DIMENSIONS; wall++) {
        const int axis = wall / 2;
        const double outside = 2 * (half_width + thickness), offset = half_width + thickness / 2;
        const crmd_shape_def def = {
            box(axis == 0 ? thickness : outside, axis == 1 ? thickness : outside, axis == 2 ? thickness : outside),
            crmd_scale(crmd_unit(axis), (float)(wall % 2 ? offset : -offset)), .material = material};
        crmd_shape_create(world, room, &def);
    }
    return room;
}

// The centre of one of side^dimensions cells that fill a cube around the origin.
static inline crmd_vec lattice_point(int index, int side, double half_width) {
    const int x = index % side, y = index / side % side, z = index / side / side;
    const double pitch = 2 * half_width / side, first = pitch / 2 - half_width;
    return xyz(first + x * pitch, first + y * pitch, first + z * pitch);
}
static inline int lattice_size(int side) { return side * side * (IS_3D ? side : 1); }

// The kinds of convex shape that a dynamic body can be. Each lies `radius` above and below its centre.
enum { CONVEX_KINDS = 4 };
static inline crmd_geometry convex_shape(int kind, double radius) {
    switch (kind % CONVEX_KINDS) {
    case 0: return ball(radius);
    case 1: return cube(2 * radius);
    case 2: return capsule(radius / 2, radius);
    default: return hexagon(radius, 2 * radius);
    }
}

static inline crmd_shape first_shape(const crmd_world *world, crmd_body body) {
    crmd_shape shape = {0};
    crmd_body_shapes(world, body, &shape, 1);
    return shape;
}

static inline double speed_of(const crmd_world *world, crmd_body body) {
    return crmd_length(crmd_body_velocity(world, body));
}
static inline double spin_of(const crmd_world *world, crmd_body body) {
    return about_z(crmd_body_angular_velocity(world, body));
}

// Along the axis on which it is farthest.
static inline double max_coordinate_of(const crmd_world *world, crmd_body body) {
    return crmd_largest(crmd_abs(crmd_body_center(world, body)));
}

static inline void step(crmd_world *world) { assert_ok(crmd_world_step(world, STEP)); }

static inline void run_at(crmd_world *world, double seconds, double hertz) {
    for (long left = lround(seconds * hertz); left > 0; left--) assert_ok(crmd_world_step(world, (float)(1 / hertz)));
}
static inline void run(crmd_world *world, double seconds) { run_at(world, seconds, 60); }
