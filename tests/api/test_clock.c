// The fixed-step clock, and the blended poses that go with it.
#include "stage.h"

TEST(frames_one_step_long_take_one_step_each) {
    crm_clock clock = {0};
    for (int i = 0; i < 1000; i++) assert_int_equal(crm_clock_advance(&clock, 1.0 / 60), 1);
    assert_near(clock.step, STEP, 0);
}

TEST(uneven_frames_lose_no_time) {
    rng random = {6};
    crm_clock clock = {.step = 0.01f};
    double real = 0, stepped = 0;
    for (int i = 0; i < 1000; i++) {
        const double frame = uniform(&random, 0, 0.04);
        real += frame;
        stepped += crm_clock_advance(&clock, frame) * (double)clock.step;
        assert_between(clock.blend, 0, 1);
        assert_near(stepped + clock.blend * clock.step, real, 1e-5);
    }
    assert_near(clock.dropped, 0, 0);
}

TEST(long_frame_is_cut_short_and_leaves_no_backlog) {
    crm_clock clock = {.step = 0.125f, .max_steps = 4};
    assert_int_equal(crm_clock_advance(&clock, 10), 4);
    assert_near(clock.dropped, 9.5, 1e-9);
    assert_int_equal(crm_clock_advance(&clock, 0.125), 1);
}

TEST(impossible_frame_times_count_as_zero) {
    const double frames[] = {-1, NAN, INFINITY};
    crm_clock clock = {.step = 0.5f};
    crm_clock_advance(&clock, 0.125);
    for (int i = 0; i < COUNT(frames); i++) {
        assert_int_equal(crm_clock_advance(&clock, frames[i]), 0);
        assert_near(clock.blend, 0.25, 0);
    }
}

TEST(blended_pose_runs_smoothly_one_step_behind_real_time) {
    crmd_world *world = outer_space();
    const crmd_body body = launch(world, ball(1), xy(0, 0), NULL, xy(3, 0), 0);
    crmd_body_set_angular_velocity(world, body, spin_z(5));
    crm_clock clock = {0};
    for (int frame = 1; frame <= 144; frame++) {
        for (int n = crm_clock_advance(&clock, 1.0 / 144); n > 0; n--) crmd_world_step(world, clock.step);
        const crmd_pose pose = crmd_body_blended_pose(world, body, clock.blend);
        const double shown = fmax(0, frame / 144.0 - clock.step);
        assert_vec_near(pose.position, xy(3 * shown, 0), 1e-4);
        assert_near(angle_between(pose.rotation, turned_z(5 * shown)), 0, 1e-3);
    }
    crmd_world_destroy(world);
}

TEST(teleported_body_is_not_drawn_on_its_way) {
    crmd_world *world = earth();
    const crmd_body body = add_dynamic(world, ball(1), xy(0, 0), NULL);
    step(world);
    crmd_body_teleport(world, body, (crmd_pose){.position = xy(50, 0)});
    assert_vec_near(crmd_body_blended_pose(world, body, 0.5f).position, xy(50, 0), 1e-5);
    crmd_world_destroy(world);
}

TEST(sleeping_body_is_drawn_still) {
    crmd_world *world = earth();
    const crmd_body body = launch(world, ball(1), xy(0, 0), NULL, xy(6, 0), 0);
    step(world);
    crmd_body_set_awake(world, body, false);
    step(world);
    assert_vec_near(crmd_body_blended_pose(world, body, 0).position, crmd_body_position(world, body), 1e-6);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_one_step_long_take_one_step_each),
        cmocka_unit_test(uneven_frames_lose_no_time),
        cmocka_unit_test(long_frame_is_cut_short_and_leaves_no_backlog),
        cmocka_unit_test(impossible_frame_times_count_as_zero),
        cmocka_unit_test(blended_pose_runs_smoothly_one_step_behind_real_time),
        cmocka_unit_test(teleported_body_is_not_drawn_on_its_way),
        cmocka_unit_test(sleeping_body_is_drawn_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
