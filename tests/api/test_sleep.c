// Falling asleep, and every reason to wake.
#include "event_log.h"

// Two crates asleep on a shelf whose top is 2 m above the floor, and a third asleep far away.
typedef struct fixture {
    crmd_world *world;
    crmd_body shelf, lower, upper, stranger;
} fixture;

static int fall_asleep(void **state) {
    static fixture room;
    crmd_world *world = room.world = earth();
    add_floor(world, NULL);
    room.shelf = add_static(world, box(3, 0.2, 3), xy(0, 1.9), NULL);
    room.lower = add_dynamic(world, cube(1), xy(0, 2.5), NULL);
    room.upper = add_dynamic(world, cube(1), xy(0, 3.5), NULL);
    room.stranger = add_dynamic(world, cube(1), xy(20, 0.5), NULL);
    run(world, 2);
    *state = &room;
    return crmd_world_stats(world).awake_bodies;
}

static int clear_bedroom(void **state) {
    crmd_world_destroy(((fixture *)*state)->world);
    return 0;
}

static void check_lands_at(const fixture *room, double height) {
    step(room->world);
    assert_true(crmd_body_is_awake(room->world, room->upper));
    assert_false(crmd_body_is_awake(room->world, room->stranger));
    run(room->world, 3);
    assert_near(crmd_body_position(room->world, room->upper).y, height, 2 * RESTING_ERROR);
}

TEST(sleeping_bodies_do_not_move_or_cost_contacts) {
    const fixture *room = *state;
    const uint64_t hash = crmd_world_hash(room->world);
    run(room->world, 1);
    assert_int_equal(crmd_world_hash(room->world), hash);
    assert_int_equal(crmd_world_moved_bodies(room->world, NULL, 0), 0);
    assert_int_equal(crmd_world_stats(room->world).contacts, 0);
    assert_near(speed_of(room->world, room->upper), 0, 0);
}

TEST(destroying_the_support_wakes_the_stack) {
    const fixture *room = *state;
    crmd_body_destroy(room->world, room->shelf);
    check_lands_at(room, 1.5);
}

TEST(destroying_the_supports_shape_wakes_the_stack) {
    const fixture *room = *state;
    crmd_shape_destroy(room->world, first_shape(room->world, room->shelf));
    check_lands_at(room, 1.5);
}

TEST(destroying_a_sleeper_wakes_what_lay_on_it) {
    const fixture *room = *state;
    crmd_body_destroy(room->world, room->lower);
    check_lands_at(room, 2.5);
}

TEST(teleporting_the_support_wakes_the_stack) {
    const fixture *room = *state;
    crmd_body_teleport(room->world, room->shelf, (crmd_pose){.position = xy(0, 0.9)});
    check_lands_at(room, 2.5);
}

TEST(disabling_the_support_wakes_the_stack) {
    const fixture *room = *state;
    crmd_body_set_enabled(room->world, room->shelf, false);
    check_lands_at(room, 1.5);
}

TEST(making_the_support_dynamic_wakes_the_stack) {
    const fixture *room = *state;
    crmd_body_set_type(room->world, room->shelf, CRM_DYNAMIC);
    check_lands_at(room, 1.7);
}

TEST(support_that_creeps_slower_than_the_sleep_speed_carries_the_stack) {
    const fixture *room = *state;
    crmd_body_set_type(room->world, room->shelf, CRM_KINEMATIC);
    run(room->world, 2);
    crmd_body_set_velocity(room->world, room->shelf, xy(0, -0.02));
    check_lands_at(room, 3.44);
}

TEST(new_gravity_wakes_everything_and_the_same_gravity_nothing) {
    const fixture *room = *state;
    crmd_world_set_gravity(room->world, crmd_world_gravity(room->world));
    assert_false(crmd_body_is_awake(room->world, room->stranger));
    crmd_world_set_gravity(room->world, xy(0, 2));
    run(room->world, 1);
    assert_near(crmd_body_position(room->world, room->stranger).y, 1.5, 0.02);
}

TEST(push_wakes_the_whole_stack_and_no_other) {
    const fixture *room = *state;
    crmd_body_apply_impulse(room->world, room->lower, xy(100, 0));
    check_lands_at(room, 3.5);
    assert_false(crmd_body_is_awake(room->world, room->upper));
}

TEST(setting_one_body_awake_or_asleep_sets_all_that_touch_it) {
    const fixture *room = *state;
    crmd_body_set_awake(room->world, room->lower, true);
    assert_true(crmd_body_is_awake(room->world, room->upper));
    step(room->world);
    crmd_body_set_awake(room->world, room->upper, false);
    assert_false(crmd_body_is_awake(room->world, room->lower));
}

TEST(one_sleepless_body_keeps_its_stack_awake) {
    const fixture *room = *state;
    crmd_body_set_never_sleep(room->world, room->lower, true);
    run(room->world, 2);
    assert_true(crmd_body_never_sleeps(room->world, room->lower));
    assert_true(crmd_body_is_awake(room->world, room->upper));
}

TEST(falling_ball_wakes_the_stack_that_it_lands_on) {
    const fixture *room = *state;
    const crmd_body body = launch(room->world, ball(0.2), xy(0, 4.5), NULL, xy(0, -3), 0);
    run(room->world, 0.2);
    assert_true(crmd_body_is_awake(room->world, room->lower));
    check_lands_at(room, 3.5);
    assert_near(crmd_body_position(room->world, body).y, 4.2, 2 * RESTING_ERROR);
}

TEST(body_made_asleep_hangs_in_the_air_until_it_is_touched) {
    crmd_world *world = earth();
    const crmd_body body = crmd_body_create(world, &(crmd_body_def){.shape.geometry = cube(1), .asleep = true});
    run(world, 1);
    assert_vec_near(crmd_body_position(world, body), xy(0, 0), 0);
    add_dynamic(world, ball(0.1), xy(0, 0.7), NULL);
    run(world, 1);
    assert_at_most(crmd_body_position(world, body).y, -3);
    crmd_world_destroy(world);
}

TEST(ball_does_not_fall_asleep_at_the_top_of_a_slow_arc) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -0.5)});
    const crmd_body body = launch(world, ball(0.1), xy(0, 0), NULL, xy(0, 1), 0);
    run(world, 4);
    assert_near(crmd_body_position(world, body).y, 0, 1e-3);
    crmd_world_destroy(world);
}

// Reported as jrouwe/JoltPhysics#277.
TEST(sleep_changes_neither_sensors_nor_conveyors) {
    crm_material belt = {.friction = 0.5f};
    crmd_world *world = earth();
    const crmd_shape conveyor = first_shape(world, add_floor(world, &belt));
    add_sensor(world, box(20, 1, 4), xy(0, 0.6));
    const crmd_body crate = add_dynamic(world, box(1, 0.5, 1), xy(0, 0.25), &belt);
    event_log notes = {0};
    record(world, 2, &notes);
    assert_false(crmd_body_is_awake(world, crate));

    belt.surface_speed = 2;
    crmd_shape_set_material(world, conveyor, &belt);
    assert_true(crmd_body_is_awake(world, crate));
    record(world, 2, &notes);
    assert_near(crmd_body_position(world, crate).x, 3.592, 0.01);
    assert_int_equal(notes.totals[CRM_SENSOR_EXIT], 0);

    crmd_body_destroy(world, crate);
    record(world, 0.1, &notes);
    assert_int_equal(notes.totals[CRM_SENSOR_ENTER], 1);
    assert_int_equal(notes.totals[CRM_SENSOR_EXIT], 1);
    crmd_world_destroy(world);
}

// Crates asleep in a row on a kinematic platform that stands still, while a ball falls far away.
enum { RIDERS = 12 };
typedef struct lift {
    crmd_world *world;
    crmd_body platform, riders[RIDERS];
} lift;

static lift stopped_lift(void) {
    lift made = {.world = earth()};
    made.platform = add_typed(made.world, CRM_KINEMATIC, box(100, 1, 4), xy(0, -0.5), NULL);
    for (int i = 0; i < RIDERS; i++) made.riders[i] = add_dynamic(made.world, cube(0.5), xy(2 * i, 0.25), NULL);
    add_dynamic(made.world, ball(1), xy(-80, 0), NULL);
    run(made.world, 1);
    assert_int_equal(crmd_world_stats(made.world).awake_bodies, 1);
    return made;
}

TEST(removing_one_rider_of_a_still_platform_wakes_no_other) {
    const lift made = stopped_lift();
    assert_ok(crmd_body_destroy(made.world, made.riders[0]));
    assert_ok(crmd_shape_destroy(made.world, first_shape(made.world, made.riders[1])));
    assert_ok(crmd_body_set_enabled(made.world, made.riders[2], false));
    step(made.world);
    assert_int_equal(crmd_world_stats(made.world).contacts, 0);
    for (int i = 3; i < RIDERS; i++) assert_false(crmd_body_is_awake(made.world, made.riders[i]));
    crmd_world_destroy(made.world);
}

TEST(waking_a_still_platform_wakes_its_riders_which_stay_put_and_sleep_again) {
    for (int never_sleep = 0; never_sleep < 2; never_sleep++) {
        const lift made = stopped_lift();
        assert_ok((never_sleep ? crmd_body_set_never_sleep : crmd_body_set_awake)(made.world, made.platform, true));
        step(made.world);
        assert_int_equal(crmd_world_stats(made.world).contacts, RIDERS);
        assert_true(crmd_body_is_awake(made.world, made.riders[RIDERS - 1]));
        run(made.world, 1);
        for (int i = 0; i < RIDERS; i++) {
            assert_false(crmd_body_is_awake(made.world, made.riders[i]));
            assert_vec_near(crmd_body_position(made.world, made.riders[i]), xy(2 * i, 0.25), 0.001);
        }
        crmd_world_destroy(made.world);
    }
}

TEST(stack_put_to_sleep_on_a_rising_platform_wakes_and_rides_on) {
    const lift made = stopped_lift();
    const crmd_body upper = add_dynamic(made.world, cube(0.5), xy(0, 0.75), NULL);
    assert_ok(crmd_body_set_velocity(made.world, made.platform, xy(0, 0.1)));
    run(made.world, 1);
    assert_ok(crmd_body_set_awake(made.world, upper, false));
    run(made.world, 1);
    assert_near(crmd_body_position(made.world, upper).y, 0.75 + 2 * 0.1, RESTING_ERROR);
    crmd_world_destroy(made.world);
}

#define BEDROOM_TEST(name) cmocka_unit_test_setup_teardown(name, fall_asleep, clear_bedroom)

TEST(body_in_a_loop_of_joints_can_be_disabled_in_its_sleep) {
    crmd_world *world = world_from((crmd_world_def){0});
    crmd_body ring[3];
    for (int i = 0; i < 3; i++) ring[i] = add_dynamic(world, ball(0.1), xy(i, i % 2), NULL);
    for (int i = 0; i < 3; i++)
        crmd_joint_create(world,
                          &(crmd_joint_def){.type = CRM_WELD_JOINT, .body_a = ring[i], .body_b = ring[(i + 1) % 3]});
    run(world, 1);
    assert_false(crmd_body_is_awake(world, ring[0]));
    crmd_body_set_enabled(world, ring[0], false);
    assert_false(crmd_body_is_awake(world, ring[0]));
    step(world);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 2);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_in_a_loop_of_joints_can_be_disabled_in_its_sleep),
        BEDROOM_TEST(sleeping_bodies_do_not_move_or_cost_contacts),
        BEDROOM_TEST(destroying_the_support_wakes_the_stack),
        BEDROOM_TEST(destroying_the_supports_shape_wakes_the_stack),
        BEDROOM_TEST(destroying_a_sleeper_wakes_what_lay_on_it),
        BEDROOM_TEST(teleporting_the_support_wakes_the_stack),
        BEDROOM_TEST(disabling_the_support_wakes_the_stack),
        BEDROOM_TEST(making_the_support_dynamic_wakes_the_stack),
        BEDROOM_TEST(support_that_creeps_slower_than_the_sleep_speed_carries_the_stack),
        BEDROOM_TEST(new_gravity_wakes_everything_and_the_same_gravity_nothing),
        BEDROOM_TEST(push_wakes_the_whole_stack_and_no_other),
        BEDROOM_TEST(setting_one_body_awake_or_asleep_sets_all_that_touch_it),
        BEDROOM_TEST(one_sleepless_body_keeps_its_stack_awake),
        BEDROOM_TEST(falling_ball_wakes_the_stack_that_it_lands_on),
        cmocka_unit_test(body_made_asleep_hangs_in_the_air_until_it_is_touched),
        cmocka_unit_test(ball_does_not_fall_asleep_at_the_top_of_a_slow_arc),
        cmocka_unit_test(sleep_changes_neither_sensors_nor_conveyors),
        cmocka_unit_test(removing_one_rider_of_a_still_platform_wakes_no_other),
        cmocka_unit_test(waking_a_still_platform_wakes_its_riders_which_stay_put_and_sleep_again),
        cmocka_unit_test(stack_put_to_sleep_on_a_rising_platform_wakes_and_rides_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
