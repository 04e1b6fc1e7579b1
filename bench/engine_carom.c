// Runs a scene on Carom with its default settings. Compiled once for each dimension.
#include "carom/carom.h"

#include "engine.h"
#include "ground.h"
#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct simulation {
    crmd_world *world;
    crmd_body *bodies;
} simulation;

// Both kinds of vector are plain runs of floats, so a 2D one is the start of a 3D one.
static crmd_vec to_carom(vector v) {
    crmd_vec result;
    memcpy(&result, &v, sizeof result);
    return result;
}

static vector from_carom(crmd_vec v) {
    vector result = {0};
    memcpy(&result, &v, sizeof v);
    return result;
}

// The z axis is the last component of a spin in either dimension.
static crmd_spin spin_about_z(float rate) {
    crmd_spin spin = {0};
    memcpy((char *)&spin + sizeof spin - sizeof rate, &rate, sizeof rate);
    return spin;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    return counted_allocate(size, 1);
}

static void release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    counted_release(memory);
}

// A refused call would leave a different scene, whose timing means nothing.
static void exit_on_error(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "carom_bench: %s\n", message);
    exit(EXIT_FAILURE);
}

static void add_shape(crmd_world *world, crmd_body body, const scene_shape *shape) {
    const crm_material material = {
        .density = shape->density, .friction = shape->friction, .restitution = shape->restitution};
    crmd_shape_def def = {.position = to_carom(shape->offset), .material = &material, .filter.group = shape->group};
    const vector axis = shape->half_axis;
    crmd_vec points[MAX_HULL_POINTS];
    for (int i = 0; i < MAX_HULL_POINTS; i++) points[i] = to_carom(shape->points[i]);
    switch (shape->kind) {
    case SHAPE_BALL: def.geometry = crmd_ball(shape->radius); break;
    case SHAPE_BOX: def.geometry = (crmd_geometry){.type = CRM_BOX, .size = to_carom(shape->size)}; break;
    case SHAPE_HULL: def.geometry = crmd_hull(points, shape->point_count, 0); break;
    case SHAPE_CAPSULE:
        def.geometry = crmd_capsule(to_carom((vector){-axis.x, -axis.y, -axis.z}), to_carom(axis), shape->radius);
        break;
    }
    crmd_shape_create(world, body, &def);
}

static void add_wheels(crmd_world *world, crmd_body chassis) {
    crmd_wheel_def wheels[4];
    for (int i = 0; i < 4; i++)
        wheels[i] = (crmd_wheel_def){
            .position = to_carom((vector){i < 2 ? car_hub.x : -car_hub.x, car_hub.y, i % 2 ? car_hub.z : -car_hub.z})};
    crmd_vehicle_create(world, chassis,
                        &(crmd_vehicle_def){.wheels = wheels,
                                            .wheel_count = 4,
                                            .every_wheel = {.radius = CAR_WHEEL_RADIUS, .width = CAR_WHEEL_WIDTH},
                                            .max_steer_angle = CAR_LOCK});
}

static crmd_body add_body(crmd_world *world, const scene *s, const scene_body *body) {
    static const crm_body_type types[] = {
        [BODY_DYNAMIC] = CRM_DYNAMIC, [BODY_STATIC] = CRM_STATIC, [BODY_KINEMATIC] = CRM_KINEMATIC};
    const crmd_body_def def = {.type = types[body->kind],
                               .position = to_carom(body->position),
                               .velocity = to_carom(body->velocity),
                               .angular_velocity = spin_about_z(body->spin),
                               .locks = body->upright ? CRM_LOCK_ROTATION : 0,
                               .asleep = body->asleep};
    const crmd_body made = crmd_body_create(world, &def);
    for (int i = 0; i < body->shape_count; i++) add_shape(world, made, &s->shapes[body->first_shape + i]);
    if (body->car) add_wheels(world, made);
    return made;
}

static void add_joint(const simulation *run, const scene_joint *joint) {
    const crmd_joint_def def = {.type = joint->hinge ? CRM_HINGE_JOINT : CRM_BALL_JOINT,
                                .body_a = run->bodies[joint->a],
                                .body_b = run->bodies[joint->b],
                                .anchor = to_carom(joint->anchor),
                                .axis = to_carom(joint->hinge ? (vector){0, 0, 1} : joint->axis),
                                .turn = {.limited = joint->turn > 0,
                                         .low = -joint->turn,
                                         .high = joint->turn,
                                         .motor_speed = joint->motor_speed,
                                         .motor_force = joint->motor_torque},
                                .swing = {.limited = joint->cone > 0, .high = joint->cone}};
    crmd_joint_create(run->world, &def);
}

static void *create(const scene *s, int threads) {
    simulation *run = memory_or_exit(malloc(sizeof *run));
    run->world = crmd_world_create(&(crmd_world_def){.gravity.y = s->gravity,
                                                     .never_sleep = s->never_sleep,
                                                     .threads = threads,
                                                     .allocator = {.allocate = allocate, .release = release},
                                                     .log.write = exit_on_error});
    run->bodies = memory_or_exit(calloc((size_t)s->body_count, sizeof *run->bodies));
    crmd_bench_add_ground(run->world, s);
    for (int i = 0; i < s->body_count; i++) run->bodies[i] = add_body(run->world, s, &s->bodies[i]);
    for (int i = 0; i < s->joint_count; i++) add_joint(run, &s->joints[i]);
    return run;
}

static void step(void *run) { crmd_world_step(((simulation *)run)->world, STEP_SECONDS); }
static crm_stats stats(void *run) { return crmd_world_stats(((simulation *)run)->world); }
static double kinetic_energy(void *run) { return crmd_world_kinetic_energy(((simulation *)run)->world); }

static vector point(void *context, int body, vector local) {
    const simulation *run = context;
    return from_carom(crmd_to_world(crmd_body_pose(run->world, run->bodies[body]), to_carom(local)));
}

static vector velocity(void *context, int body) {
    const simulation *run = context;
    return from_carom(crmd_body_velocity(run->world, run->bodies[body]));
}

static void set_velocity(void *context, int body, vector v) {
    const simulation *run = context;
    crmd_body_set_velocity(run->world, run->bodies[body], to_carom(v));
}

static float cast_ray(void *run, vector origin, vector translation) {
    static const crmd_query_filter filter = {.skip_inside = true};
    crmd_hit hit;
    return crmd_world_cast_ray(((simulation *)run)->world, to_carom(origin), to_carom(translation), &filter, &hit)
               ? hit.fraction
               : 1;
}

static void drive(void *context, int body, float throttle, float steering) {
    const simulation *run = context;
    crmd_vehicle_set_controls(run->world, run->bodies[body],
                              &(crm_vehicle_controls){.throttle = throttle, .steering = steering});
}

static void destroy(void *context) {
    simulation *run = context;
    crmd_world_destroy(run->world);
    free(run->bodies);
    free(run);
}

const engine crmd_bench_engine = {"Carom", create,   step,  point,          velocity,       set_velocity,
                                  destroy, cast_ray, stats, kinetic_energy, crmd_simd_name, drive};
