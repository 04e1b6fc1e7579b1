// Making, changing, copying, drawing and destroying vehicles; bad input; and running out of memory.
#include "refusal.h"
#include "vehicles.h"

#include <stdlib.h>

TEST(a_vehicle_lasts_as_long_as_its_chassis_or_until_it_is_destroyed) {
    crmd_world *world = earth();
    add_road(world, 1);
    crmd_body cars[3];
    for (int i = 0; i < 3; i++) cars[i] = add_vehicle(world, chassis_at(xy(10 * i, 0), 0), NULL);
    run(world, 1);
    assert_ok(crmd_body_destroy(world, cars[0]));
    const crmd_body crate = add_dynamic(world, cube(1), xy(0, 0.5), NULL); // in the same slot
    assert_ok(crmd_vehicle_destroy(world, cars[1]));
    assert_false(crmd_vehicle_exists(world, cars[0]) || crmd_vehicle_exists(world, crate) ||
                 crmd_vehicle_exists(world, cars[1]));
    assert_true(crmd_vehicle_exists(world, cars[2]));
    assert_false(crmd_vehicle_exists(NULL, cars[2]));
    run(world, 1);
    assert_near(crmd_body_position(world, cars[1]).y, CAR_HEIGHT / 2, RESTING_ERROR);
    assert_near(crmd_body_position(world, cars[2]).y, RIDE_HEIGHT, 1e-3);
    assert_ok(crmd_vehicle_create(world, cars[1], NULL));
    run(world, 3);
    assert_near(crmd_body_position(world, cars[1]).y, RIDE_HEIGHT, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(after_a_teleport_its_wheels_roll_as_it_moves) {
    for (int i = 0; i < 8; i++) {
        crmd_world *world = earth();
        add_road(world, 1);
        const crmd_vehicle_def def = coasting();
        const crmd_body car = add_vehicle(world, chassis_at(xy(0, i & 1 ? 5 : 0), 30), &def);
        run(world, 0.1);
        const double speed = i & 2 ? -10 : 0;
        assert_ok(crmd_body_teleport(world, car, (crmd_pose){.position = xy(0, RIDE_HEIGHT + (i & 4 ? 0.3 : 0))}));
        assert_ok(crmd_body_set_velocity(world, car, xy(speed, 0)));
        run(world, 0.6);
        assert_near(crmd_body_velocity(world, car).x, speed, 0.01);
        assert_near(wheel_of(world, car, 0).spin * WHEEL_RADIUS, speed, 0.01);
        crmd_world_destroy(world);
    }
}

TEST(it_brakes_as_well_when_its_pose_is_set_in_every_step) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 20, &(crmd_vehicle_def){.no_abs = true});
    DRIVE(world, car, .brake = 1);
    run(world, 0.5);
    const double speed = crmd_body_velocity(world, car).x;
    for (int n = 0; n < 60; n++) {
        const crmd_pose pose = {crmd_body_position(world, car), crmd_body_rotation(world, car)};
        assert_ok(crmd_body_teleport(world, car, pose));
        step(world);
    }
    assert_relative(speed - crmd_body_velocity(world, car).x, GRAVITY, 0.03);
    crmd_world_destroy(world);
}

TEST(it_can_be_disabled_teleported_and_put_to_sleep) {
    crmd_world *world = earth();
    add_road(world, 1);
    crmd_body_def chassis = chassis_at(xy(0, 0), 0);
    chassis.asleep = true;
    const crmd_body car = add_vehicle(world, chassis, NULL);
    run(world, 0.2);
    assert_false(crmd_body_is_awake(world, car));
    DRIVE(world, car, .throttle = 1);
    assert_near(crmd_vehicle_controls(world, car).throttle, 1, 0);
    run(world, 1);
    const crmd_vec moving = crmd_body_position(world, car);
    assert_at_least(moving.x, 1);
    assert_ok(crmd_body_set_enabled(world, car, false));
    run(world, 0.2);
    assert_int_equal(crmd_vehicle_read(world, car).wheels_on_ground, 0);
    assert_vec_near(crmd_body_position(world, car), moving, 0);
    assert_ok(crmd_body_set_enabled(world, car, true));
    DRIVE(world, car, .brake = 1);
    assert_ok(crmd_body_teleport(world, car, (crmd_pose){.position = xy(50, RIDE_HEIGHT - 0.25)}));
    run(world, 3);
    assert_near(crmd_body_position(world, car).y, RIDE_HEIGHT, RESTING_ERROR);
    assert_false(crmd_body_is_awake(world, car));
    crmd_world_destroy(world);
}

TEST(its_definition_reads_back_and_can_be_replaced_as_it_drives) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_body car = add_car(world, 10, NULL), other = add_vehicle(world, chassis_at(xy(-20, 0), 0), NULL);
    DRIVE(world, car, .throttle = 0.5f);
    run(world, 1);
    crmd_world *twin = crmd_world_clone(world, NULL);
    crmd_wheel_def wheels[CAR_WHEELS + AXLE_WHEELS];
    crmd_vehicle_def def = crmd_vehicle_definition(world, car);
    assert_int_equal(crmd_vehicle_wheel_definitions(world, car, NULL, 0), def.wheel_count);
    assert_int_equal(crmd_vehicle_wheel_definitions(world, car, wheels, COUNT(wheels)), CAR_WHEELS);
    assert_relative(wheels[0].radius, WHEEL_RADIUS, 1e-6);
    assert_relative(wheels[0].frequency, 1.5, 0.01);
    assert_true(wheels[FRONT_WHEEL].steers == IS_3D && !wheels[REAR_WHEEL].steers);
    def.wheels = wheels;
    assert_ok(crmd_vehicle_set_definition(world, car, &def));
    run(world, 1);
    run(twin, 1);
    assert_vec_near(crmd_body_position(world, car), crmd_body_position(twin, car), 1e-3);

    for (int i = 0; i < AXLE_WHEELS; i++) {
        wheels[CAR_WHEELS + i] = wheels[REAR_WHEEL + i];
        wheels[CAR_WHEELS + i].position.x = 0;
    }
    def.wheel_count = COUNT(wheels);
    assert_ok(crmd_vehicle_set_definition(world, car, &def));
    DRIVE(world, car, .brake = 1);
    run(world, 4);
    assert_relative(wheel_of(world, car, CAR_WHEELS).load, CAR_MASS * GRAVITY / COUNT(wheels), 0.03);
    assert_vec_near(wheel_of(world, other, FRONT_WHEEL).local_pose.position, wheels[FRONT_WHEEL].position, 1e-3);
    crmd_world_destroy(twin);
    crmd_world_destroy(world);
}

TEST(it_can_face_along_any_axis) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_vec forward = IS_3D ? xyz(0, 0, -1) : xy(-1, 0);
    const crmd_geometry shape = IS_3D ? box(CAR_WIDTH, CAR_HEIGHT, CAR_LENGTH) : box(CAR_LENGTH, CAR_HEIGHT, 0);
    const crmd_body car = launch(world, shape, xy(0, RIDE_HEIGHT), NULL, xy(0, 0), CAR_MASS);
    assert_ok(crmd_vehicle_create(world, car, &(crmd_vehicle_def){.forward = forward}));
    DRIVE(world, car, .throttle = 1, .steering = 0.2f);
    run(world, 2);
    assert_at_least(crmd_dot(crmd_body_position(world, car), forward), 8);
    if (IS_3D) assert_at_least(crmd_body_position(world, car).x, 1);
    crmd_world_destroy(world);
}

TEST(the_pose_of_a_wheel_rolls_and_steers_with_it) {
    crmd_world *world = earth();
    add_road(world, 1);
    const crmd_vehicle_def def = coasting();
    const crmd_body car = add_car(world, 0.5, &def);
    run(world, 1);
    crmd_wheel_state wheel = wheel_of(world, car, FRONT_WHEEL);
    assert_relative(wheel.angle, 0.5 / WHEEL_RADIUS, 0.001);
    assert_near(angle_between(wheel.pose.rotation, turned_z(-0.5 / WHEEL_RADIUS)), 0, 0.002);
    DRIVE(world, car, .steering = 1);
    run(world, 0.5);
    wheel = wheel_of(world, car, FRONT_WHEEL);
    const crmd_rot steered =
        crmd_rot_mul(crmd_rot_exp(spin_xyz(0, -wheel.steer_angle, 0)), crmd_rot_exp(spin_z(-wheel.angle)));
    assert_near(angle_between(wheel.local_pose.rotation, crmd_rot_export(steered)), 0, 1e-3);
    assert_vec_near(wheel.pose.position, crmd_to_world(crmd_body_pose(world, car), wheel.local_pose.position), 1e-5);
    crmd_world_destroy(world);
}

static void lower_to_line(void *user, crmd_vec from, crmd_vec to, CRM_MAYBE_UNUSED crm_color color) {
    crmd_bounds *bounds = user;
    *bounds = crmd_bounds_join(*bounds, crmd_bounds_make(crmd_min(from, to), crmd_max(from, to)));
}

TEST(its_wheels_are_drawn_with_the_world_and_with_its_body) {
    crmd_world *world = earth();
    const crmd_body car = add_car(world, 0, NULL);
    crmd_bounds bounds = crmd_bounds_empty();
    const crmd_draw draw = {.line = lower_to_line, .user = &bounds};
    assert_ok(crmd_world_draw(world, &draw));
    assert_near(bounds.min.y, 0, 0.01);
    bounds = crmd_bounds_empty();
    assert_ok(crmd_vehicle_draw(world, car, &draw, (crm_color){0}));
    assert_near(bounds.max.y, 2 * WHEEL_RADIUS, 0.01);
    assert_ok(crmd_body_draw(world, car, (crmd_pose){.position = xy(0, -3)}, &draw, (crm_color){0}));
    assert_near(bounds.min.y, -3 - RIDE_HEIGHT, 0.01);
    add_road(world, 1);
    run(world, 1);
    bounds = crmd_bounds_empty();
    assert_ok(crmd_world_draw(world, &(crmd_draw){.line = lower_to_line, .user = &bounds, .show = CRM_DRAW_CONTACTS}));
    assert_near(bounds.max.y, 2 * WHEEL_RADIUS, 0.01);
    crmd_world_destroy(world);
}

enum { FLEET = 4 };

// One of each kind, of which the car drives over a plank and the trailer falls asleep.
static bool add_fleet(crmd_world *world, crmd_body fleet[FLEET], double y) {
    bool made = add_static(world, box(400, 1, 400), xy(0, y - 0.5), NULL).id &&
                launch(world, box(3, 0.08, 4), xy(4, y + 0.04), NULL, xy(0, 0), 60).id;
    for (int i = 0; i < FLEET && made; i++) {
        const crmd_body_def chassis = chassis_at(xy(-20 * i, y + 0.1), 0);
        fleet[i] = crmd_body_create(world, &chassis);
        made = fleet[i].id &&
               crmd_vehicle_create(world, fleet[i], &(crmd_vehicle_def){.type = (crm_vehicle_type)i}) == CRM_OK;
    }
    return made;
}

static void drive_fleet(crmd_world *world, const crmd_body fleet[FLEET], int first_step, int steps) {
    for (int n = first_step; n < first_step + steps; n++) {
        for (int i = 0; i < CRM_TRAILER && n % 20 == 0; i++)
            DRIVE(world, fleet[i], .throttle = n % 160 < 120, .steering = (float)(0.2 * sin(n + i)),
                  .handbrake = n % 160 == 140);
        step(world);
    }
}

TEST(snapshots_clones_and_saved_worlds_go_on_alike) {
    crmd_world *world = earth();
    crmd_body fleet[FLEET];
    assert_true(add_fleet(world, fleet, 0));
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    for (int n = 0; n < 200; n += 50) {
        if (n == 100) assert_ok(crmd_body_destroy(world, fleet[CRM_TRAILER]));
        assert_ok(crmd_world_snapshot(world, snapshot));
        const size_t size = crmd_world_save(world, NULL, 0);
        void *bytes = malloc(size);
        assert_int_equal(crmd_world_save(world, bytes, size), size);
        const crmd_world_def def = {.log.write = fail_on_message};
        crmd_world *copies[] = {world, crmd_world_clone(world, &def), crmd_world_load(bytes, size, &def)};
        free(bytes);
        drive_fleet(world, fleet, n, 50);
        const uint64_t hash = crmd_world_hash(world);
        assert_ok(crmd_vehicle_destroy(world, fleet[1]));
        assert_ok(crmd_world_restore(world, snapshot));
        for (int i = 0; i < COUNT(copies); i++) {
            drive_fleet(copies[i], fleet, n, 50);
            assert_int_equal(crmd_world_hash(copies[i]), hash);
            if (i) crmd_world_destroy(copies[i]);
        }
    }
    const uint64_t before = crmd_world_hash(world);
    DRIVE(world, fleet[0], .brake = 0.5f);
    assert_int_not_equal(crmd_world_hash(world), before);
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(world);
}

TEST(threads_make_no_difference) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = 1 + 2 * i});
        for (int level = 0; level < 40; level++) {
            crmd_body fleet[FLEET];
            assert_true(add_fleet(world, fleet, 5 * level));
            DRIVE(world, fleet[level % FLEET], .throttle = 1, .steering = 0.5f);
        }
        run(world, 0.25);
        hashes[i] = crmd_world_hash(world);
        crmd_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

typedef struct failing_allocator {
    int calls, failing_call; // counted from one
    size_t bytes;
} failing_allocator;

static void *allocate(void *user, size_t size) {
    failing_allocator *memory = user;
    if (++memory->calls == memory->failing_call) return NULL;
    memory->bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *block, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free(block);
}

TEST(any_allocation_may_fail_and_a_failed_step_moves_nothing) {
    int failed_steps = 0;
    for (int call = 1, calls = 1; call <= calls; call++) {
        failing_allocator memory = {.failing_call = call};
        crmd_world *world =
            crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .allocator = {allocate, release, &memory}});
        crmd_body fleet[FLEET];
        const bool made = world && add_fleet(world, fleet, 0);
        if (world && !made) assert_int_equal(crmd_world_error_status(world), CRM_OUT_OF_MEMORY);
        if (made) DRIVE(world, fleet[0], .throttle = 1);
        for (int n = 0; n < 3 && made; n++) {
            const uint64_t hash = crmd_world_hash(world);
            if (crmd_world_step(world, STEP) == CRM_OK) continue;
            assert_int_equal(crmd_world_hash(world), hash);
            failed_steps++;
        }
        calls = memory.calls + 1 > calls && memory.calls >= call ? memory.calls + 1 : calls;
        crmd_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
    }
    assert_at_least(failed_steps, 5);
}

#define REFUSE_DEF(words, ...)                                                                                         \
    assert_bad_argument(scene, crmd_vehicle_create(world, scene->body, &(crmd_vehicle_def){__VA_ARGS__}), words)
#define REFUSE_WHEEL(words, ...)                                                                                       \
    REFUSE_DEF(words, .wheels = (crmd_wheel_def[]){{.radius = 1}, {__VA_ARGS__}}, .wheel_count = 2)

TEST(a_bad_definition_is_refused_by_name) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_bad_handle(scene, crmd_vehicle_create(world, (crmd_body){0}, NULL), "chassis");
    assert_bad_argument(scene, crmd_vehicle_create(world, scene->platform, NULL), "dynamic");
    REFUSE_DEF("type 9", .type = (crm_vehicle_type)9);
    REFUSE_DEF("wheels null", .wheel_count = 2);
    REFUSE_DEF("wheel_count", .wheels = &(crmd_wheel_def){.radius = 1});
    assert_refused(scene,
                   crmd_vehicle_create(world, scene->body, &(crmd_vehicle_def){.wheel_count = CRM_MAX_WHEELS + 1}) !=
                       CRM_OK,
                   "wheel_count 33");
    REFUSE_DEF("forward up", .up = xy(0, 1), .forward = xy(0.1, 1));
    REFUSE_DEF("max_steer_angle 35", .max_steer_angle = 35);
    REFUSE_DEF("gears[1]", .engine.gears = {1, 2});
    REFUSE_DEF("gears[2]", .engine.gears = {2, 0, 1});
    REFUSE_DEF("curve 300", .engine.curve = {300});
    REFUSE_DEF("idle_speed 900 max_speed", .engine.idle_speed = 900);
    REFUSE_DEF("limited_slip", .engine.limited_slip = 0.5f);
    REFUSE_DEF("every_wheel friction", .every_wheel.friction = NAN);
    REFUSE_WHEEL("wheels[1] radius", .radius = -1);
    REFUSE_WHEEL("wheels[1] position", .position = xy(NAN, 0));
    REFUSE_WHEEL("wheels[1] width diameter", .radius = 0.3f, .width = 0.7f);
    REFUSE_WHEEL("wheels[1] axis up", .axis = xy(0, -1));
    REFUSE_WHEEL("wheels[1] frequency", .frequency = -1);
    const crmd_body bare = crmd_body_create(world, NULL);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_vehicle_create(world, bare, NULL), "no shape");
    assert_false(crmd_vehicle_exists(world, scene->body) || crmd_vehicle_exists(world, bare));
    assert_int_equal(crmd_vehicle_create(NULL, scene->body, NULL), CRM_BAD_ARGUMENT);
}

#define REFUSE_CONTROLS(words, ...)                                                                                    \
    assert_bad_argument(scene, crmd_vehicle_set_controls(world, scene->body, &(crm_vehicle_controls){__VA_ARGS__}),    \
                        words)

TEST(bad_controls_are_refused_by_name) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    REFUSE_CONTROLS("not a vehicle", .throttle = 1);
    assert_refused(scene, crmd_vehicle_read(world, scene->body).wheel_count == 0, "not a vehicle");
    assert_bad_argument(scene, crmd_vehicle_destroy(world, scene->body), "not a vehicle");
    assert_ok(crmd_vehicle_create(world, scene->body, NULL));
    set_baseline(scene);
    assert_bad_argument(scene, crmd_vehicle_create(world, scene->body, NULL), "already");
    REFUSE_CONTROLS("throttle 2", .throttle = 2);
    REFUSE_CONTROLS("steering", .steering = NAN);
    REFUSE_CONTROLS("brake -1", .brake = -1);
    REFUSE_CONTROLS("gear automatic", .gear = 2);
    assert_bad_argument(scene, crmd_vehicle_set_controls(world, scene->body, NULL), "controls null");
    assert_bad_argument(scene, crmd_vehicle_set_wheel_controls(world, scene->body, 7, &(crm_wheel_controls){0}),
                        "wheel 7");
    assert_bad_argument(
        scene, crmd_vehicle_set_wheel_controls(world, scene->body, 0, &(crm_wheel_controls){.brake_torque = -1}),
        "brake_torque");
    assert_bad_argument(scene, crmd_vehicle_set_definition(world, scene->body, &(crmd_vehicle_def){.max_lean = 45}),
                        "max_lean");
    assert_refused(scene, crmd_vehicle_wheels(world, scene->body, NULL, 4) == 0, "null");
    assert_ok(crmd_vehicle_set_definition(world, scene->body, &(crmd_vehicle_def){.engine.manual = true}));
    set_baseline(scene);
    REFUSE_CONTROLS("gear 6 5", .gear = 6);
    REFUSE_CONTROLS("throttle -1", .throttle = -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vehicle_lasts_as_long_as_its_chassis_or_until_it_is_destroyed),
        cmocka_unit_test(after_a_teleport_its_wheels_roll_as_it_moves),
        cmocka_unit_test(it_brakes_as_well_when_its_pose_is_set_in_every_step),
        cmocka_unit_test(it_can_be_disabled_teleported_and_put_to_sleep),
        cmocka_unit_test(its_definition_reads_back_and_can_be_replaced_as_it_drives),
        cmocka_unit_test(it_can_face_along_any_axis),
        cmocka_unit_test(the_pose_of_a_wheel_rolls_and_steers_with_it),
        cmocka_unit_test(its_wheels_are_drawn_with_the_world_and_with_its_body),
        cmocka_unit_test(snapshots_clones_and_saved_worlds_go_on_alike),
        cmocka_unit_test(threads_make_no_difference),
        cmocka_unit_test(any_allocation_may_fail_and_a_failed_step_moves_nothing),
        SCENE_TEST(a_bad_definition_is_refused_by_name),
        SCENE_TEST(bad_controls_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
