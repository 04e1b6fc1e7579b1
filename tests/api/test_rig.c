// Points and sticks: how they fly, hang, bend and tear, and what they do to bodies.
#include "stage.h"

static crmd_rig add_point(crmd_world *world, crmd_vec position, crmd_vec velocity, double mass) {
    return crmd_rig_create(world, &(crmd_rig_def){&position, 1, .settings = {(float)mass, .velocity = velocity}});
}

static void pin_in_place(crmd_world *world, crmd_rig rig, int point) {
    assert_ok(crmd_rig_pin(world, rig, point, crmd_rig_point_position(world, rig, point)));
}

static crmd_rig hang(crmd_world *world, crmd_rope_def def) {
    const crmd_rig rope = crmd_rope_create(world, &def);
    pin_in_place(world, rope, 0);
    return rope;
}

static double worst_strain(const crmd_world *world, crmd_rig rig) {
    static crmd_stick sticks[4096];
    double worst = 0;
    for (int i = crmd_rig_sticks(world, rig, sticks, COUNT(sticks)) - 1; i >= 0; i--) {
        const crmd_vec a = crmd_rig_point_position(world, rig, sticks[i].a),
                       b = crmd_rig_point_position(world, rig, sticks[i].b);
        worst = fmax(worst, crmd_distance(a, b) / sticks[i].length - 1);
    }
    return worst;
}

static double turn_at(const crmd_world *world, crmd_rig rig, int a, int b, int c) {
    const crmd_vec middle = crmd_rig_point_position(world, rig, b);
    const crmd_vec u = crmd_sub(middle, crmd_rig_point_position(world, rig, a)),
                   v = crmd_sub(crmd_rig_point_position(world, rig, c), middle);
    return atan2(crmd_spin_length(crmd_cross(u, v)), crmd_dot(u, v));
}

TEST(thrown_figure_follows_a_parabola_at_any_frame_rate) {
    for (double hertz = 30; hertz < 200; hertz *= 2.5) {
        crmd_world *world = earth();
        const crmd_rig figure =
            crmd_stick_figure_create(world, &(crmd_stick_figure_def){.settings.velocity = xyz(3, 8, 1)});
        run_at(world, 2, hertz);
        assert_vec_near(crmd_rig_point_position(world, figure, CRM_FIGURE_HEAD), xyz(6, 1.7 + 16 - 2 * GRAVITY, 2),
                        1e-3);
        assert_vec_near(crmd_rig_point_velocity(world, figure, CRM_FIGURE_HEAD), xyz(3, 8 - 2 * GRAVITY, 1), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(pendulum_has_its_period_with_a_point_or_a_body_as_the_bob) {
    for (int with_body = 0; with_body < 2; with_body++) {
        crmd_world *world = sleepless_earth();
        const double angle = 0.2, length = 2;
        const crmd_vec start = xy(length * sin(angle), -length * cos(angle));
        const int last = with_body ? 10 : 1;
        const crmd_rig rope = hang(world, (crmd_rope_def){.to = start, .segments = last, .settings.mass = 0.1f});
        if (with_body)
            assert_ok(crmd_rig_attach(world, rope, last, launch(world, ball(0.05), start, NULL, xy(0, 0), 50)));
        double time = 0, x = start.x, widest = 0;
        for (int crossings = 0, i = 0; crossings < 5; i++) {
            assert_at_most(i, 600);
            step(world);
            const double next = crmd_rig_point_position(world, rope, last).x;
            if (x * next < 0) time = (i + x / (x - next)) * STEP, crossings++;
            if (crossings == 4) widest = fmax(widest, next);
            x = next;
        }
        assert_relative(time / 2.25, 2 * PI * sqrt(length / GRAVITY) * (1 + angle * angle / 16), 0.003);
        // The method damps a swing at half its angular frequency squared, times the substep.
        assert_relative(widest, start.x * exp(-GRAVITY / length / 480 * time * 2 / 2.25), 0.01);
        crmd_world_destroy(world);
    }
}

TEST(long_rope_and_hanging_cloth_keep_their_length_and_fall_asleep) {
    crmd_world *world = earth();
    const crmd_rig rope = hang(world, (crmd_rope_def){.to = xy(10, 0), .segments = 200, .settings.damping = 2});
    const crmd_rig cloth =
        crmd_cloth_create(world, &(crmd_cloth_def){.across = xy(1, 0), .down = xy(0, -1), .columns = 8, .rows = 40});
    for (int i = 0; i < 8; i++) pin_in_place(world, cloth, i);
    run(world, 12);
    assert_relative(crmd_rig_point_position(world, rope, 200).y, -10.0, 0.002);
    assert_relative(crmd_rig_point_position(world, cloth, 319).y, -1.0, 0.002);
    assert_at_most(fmax(worst_strain(world, rope), worst_strain(world, cloth)), 0.01);
    assert_false(crmd_rig_is_awake(world, rope) || crmd_rig_is_awake(world, cloth));
    assert_int_equal(crmd_world_stats(world).awake_points, 0);
    crmd_world_destroy(world);
}

TEST(slack_rope_hangs_in_a_catenary) {
    // y = a cosh(x / a) with a = 1, from x = -1 to 1.
    crmd_world *world = earth();
    const crmd_rig rope = hang(world, (crmd_rope_def){xy(-1, 0), xy(1, 0), 40, (float)(2 * sinh(1)),
                                                      .settings = {.damping = 3, .tolerance = 0.005f}});
    assert_at_most(worst_strain(world, rope), 1e-3);
    pin_in_place(world, rope, 40);
    run(world, 5);
    for (int i = 0; i <= 40; i++) {
        const crmd_vec point = crmd_rig_point_position(world, rope, i);
        assert_near(point.y, cosh(point.x) - cosh(1), 0.01);
    }
    crmd_world_destroy(world);
}

TEST(crate_of_any_mass_hangs_at_rest_until_its_rope_is_cut) {
    for (double mass = 0.01; mass < 2000; mass *= 10) {
        crmd_world *world = earth();
        const crmd_rig rope = hang(world, (crmd_rope_def){.to = xy(0, -2), .segments = 20});
        const crmd_body crate = launch(world, cube(0.5), xy(0, -2.25), NULL, xy(0, -3), mass);
        assert_ok(crmd_rig_attach(world, rope, 20, crate));
        run(world, 0.4);
        assert_at_most(speed_of(world, crate), 0.005);
        run(world, 2);
        assert_vec_near(crmd_body_position(world, crate), xy(0, -2.25), 0.002);
        assert_false(crmd_body_is_awake(world, crate) || crmd_rig_is_awake(world, rope));
        assert_ok(crmd_rig_cut(world, rope, 10));
        run(world, 1);
        assert_near(crmd_body_position(world, crate).y, -2.25 - GRAVITY / 2, 0.05);
        crmd_world_destroy(world);
    }
}

TEST(elastic_rope_stretches_by_hookes_law_at_any_frame_rate) {
    for (double hertz = 30; hertz < 200; hertz *= 2) {
        crmd_world *world = sleepless_earth();
        const crmd_rig rope = hang(world, (crmd_rope_def){.to = xy(0, -1), .segments = 4, .compliance = 0.01f});
        const crmd_body weight = launch(world, ball(0.05), xy(0, -1), NULL, xy(0, 0), 5);
        crmd_body_set_linear_damping(world, weight, 8);
        assert_ok(crmd_rig_attach(world, rope, 4, weight));
        run_at(world, 4, hertz);
        assert_relative(-1 - crmd_body_position(world, weight).y, 0.01 * GRAVITY * (5 + 0.5), 0.04);
        crmd_world_destroy(world);
    }
}

TEST(crate_of_any_mass_comes_to_rest_in_a_hammock) {
    for (double mass = 0.05; mass < 100; mass *= 10) {
        crmd_world *world = earth();
        const crmd_rig_settings settings = {.mass = 2, .radius = 0.04f, .damping = 1};
        const crmd_rig hammock =
            IS_3D ? crmd_cloth_create(
                        world, &(crmd_cloth_def){xyz(-1, 0, -1), xy(2, 0), xyz(0, 0, 2), 17, 17, .settings = settings})
                  : crmd_rope_create(world, &(crmd_rope_def){xy(-1, 0), xy(1, 0), 16, .settings = settings});
        // The sides are drawn in, so that it has slack.
        for (int i = 0; i < crmd_rig_points(world, hammock, NULL, 0); i++) {
            const crmd_vec point = crmd_rig_point_position(world, hammock, i);
            if (i % 17 % 16 == 0) assert_ok(crmd_rig_pin(world, hammock, i, crmd_mul(point, xyz(0.9, 1, 1))));
        }
        run(world, 1);
        const crmd_body crate = launch(world, cube(0.5), xy(0, 0.5), NULL, xy(0, 0), mass);
        run(world, 12);
        // The bottom is between the trapezium that the crate makes of it, and a V.
        const double bottom = crmd_body_position(world, crate).y - 0.25 - 0.04;
        assert_between(bottom, -sqrt(1.03 * 1.03 - 0.9 * 0.9), -sqrt(0.75 * 0.75 - 0.65 * 0.65) + 0.03);
        assert_false(crmd_body_is_awake(world, crate));
        assert_ok(crmd_rig_destroy(world, hammock));
        run(world, 1);
        assert_at_most(crmd_body_position(world, crate).y, -4);
        crmd_world_destroy(world);
    }
}

TEST(bend_keeps_its_angle_or_stops_at_its_limit) {
    for (int limited = 0; limited < 2; limited++) {
        crmd_world *world = earth();
        const crmd_vec points[] = {xy(-1, 0), xy(0, 0), xy(cos(0.3), -sin(0.3))};
        const crmd_bend bend = {0, 1, 2, .limited = limited, .max_angle = 0.8f};
        const crmd_rig arm =
            crmd_rig_create(world, &(crmd_rig_def){points, 3, .sticks = &(crmd_stick){.a = 1, .b = 2}, 1, &bend, 1});
        pin_in_place(world, arm, 0);
        pin_in_place(world, arm, 1);
        run(world, 2);
        assert_near(turn_at(world, arm, 0, 1, 2), limited ? 0.8 : 0.3, 0.002);
        crmd_world_destroy(world);
    }
}

TEST(fallen_figure_lies_on_the_floor_within_its_limits) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_rig figure = crmd_stick_figure_create(
        world, &(crmd_stick_figure_def){xy(0, 1), turned(spin_xyz(0.3, 0, 0.5)), .settings.mass = 70});
    run(world, 10);
    for (int i = 0; i < CRM_FIGURE_POINTS; i++)
        assert_between(crmd_rig_point_position(world, figure, i).y, 0.0199, 0.9);
    assert_false(crmd_rig_is_awake(world, figure));
    assert_at_most(turn_at(world, figure, CRM_FIGURE_HEAD, CRM_FIGURE_NECK, CRM_FIGURE_HIPS), 0.72);
    assert_at_most(worst_strain(world, figure), 0.02);
    crmd_world_destroy(world);
}

TEST(sliding_point_stops_where_friction_says) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_rig point = add_point(world, xy(0, 0.02), level(4), 1);
    run(world, 2);
    assert_vec_near(crmd_rig_point_position(world, point, 0), crmd_add(xy(0, 0.02), level(16 / (2 * 0.6 * GRAVITY))),
                    0.02);
    crmd_world_destroy(world);
}

TEST(stick_tears_at_its_strain_and_says_so) {
    crmd_world *world = outer_space();
    const crmd_rig rope = hang(world, (crmd_rope_def){.to = xy(1, 0), .segments = 1, .tear_strain = 0.255f});
    for (int i = 1; i <= 30; i++) {
        assert_ok(crmd_rig_pin(world, rope, 1, xy(1 + 0.01 * i, 0)));
        step(world);
        int count;
        const crmd_event *event = crmd_world_events(world, &count);
        crmd_stick stick;
        crmd_rig_sticks(world, rope, &stick, 1);
        assert_int_equal(stick.cut, i >= 26);
        assert_int_equal(count, i == 26);
        if (!count) continue;
        assert_int_equal(event->type, CRM_TEAR);
        assert_same(event->rig, rope);
        assert_int_equal(event->stick, 0);
        assert_vec_near(event->point, xy(1.255 / 2, 0), 0.002);
    }
    crmd_world_destroy(world);
}

TEST(point_at_1000_metres_a_second_stops_at_any_shape) {
    for (int kind = 0; kind <= CONVEX_KINDS; kind++) {
        crmd_world *world = outer_space();
        add_static(world, kind < CONVEX_KINDS ? convex_shape(kind, 0.1) : box(9, 0.001, 9), xy(0, 0), NULL);
        const crmd_rig point = add_point(world, xy(0, 7), xy(0, -1000), 1);
        run(world, 0.1);
        assert_vec_near(crmd_rig_point_position(world, point, 0), xy(0, 0.02 + (kind < CONVEX_KINDS ? 0.1 : 0.0005)),
                        1e-3);
        crmd_world_destroy(world);
    }
}

TEST(no_pull_drags_a_rope_out_of_a_thin_room) {
    crmd_world *world = earth();
    add_room(world, 1, 0.001, NULL);
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){xy(-0.8, 0), xy(0.8, 0), .segments = 40});
    for (int i = 0; i < 120; i++) {
        assert_ok(crmd_rig_pin(world, rope, 0,
                               xyz(30 * sin(floor(i / 7.0)), 30 * cos(floor(i / 5.0)), 30 * sin(floor(i / 3.0)))));
        step(world);
        for (int point = 1; point <= 40; point++)
            assert_at_most(crmd_largest(crmd_abs(crmd_rig_point_position(world, rope, point))), 0.981);
    }
    crmd_world_destroy(world);
}

TEST(fast_plate_sweeps_up_a_sleeping_point_but_not_through_a_wall) {
    crmd_world *world = world_from((crmd_world_def){0});
    add_wall(world, 20, 0.001, NULL);
    const crmd_rig point = add_point(world, xy(0, 0), xy(0, 0), 1);
    const crmd_body plate = add_typed(world, CRM_KINEMATIC, box(0.002, 2, 2), xy(-3, 0), NULL);
    run(world, 1);
    assert_false(crmd_rig_is_awake(world, point));
    crmd_body_set_velocity(world, plate, xy(600, 0));
    step(world);
    assert_near(crmd_rig_point_position(world, point, 0).x, 7.021, 1e-3);
    run(world, 0.1);
    assert_near(crmd_rig_point_position(world, point, 0).x, 19.98, 1e-3);
    crmd_world_destroy(world);
}

TEST(point_shares_its_momentum_with_the_sleeping_body_it_hits) {
    for (double speed = 1; speed < 2000; speed *= 10) {
        crmd_world *world = world_from((crmd_world_def){0});
        const crmd_body target = launch(world, box(0.01, 1, 1), xy(0, 0), NULL, xy(0, 0), 3);
        crmd_body_set_awake(world, target, false);
        const crmd_rig point = add_point(world, xy(-0.3, 0), xy(speed, 0), 1);
        run(world, 0.4);
        assert_vec_near(crmd_body_velocity(world, target), xy(speed / 4, 0), 0.005 * speed);
        assert_relative(crmd_world_momentum(world).x + crmd_rig_point_velocity(world, point, 0).x, speed, 0.002);
        assert_at_most(crmd_rig_point_position(world, point, 0).x, crmd_body_position(world, target).x);
        crmd_world_destroy(world);
    }
}

TEST(rope_tows_one_body_behind_another) {
    crmd_world *world = outer_space();
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){.to = xy(2, 0)});
    const crmd_body tug = launch(world, cube(1), xy(2.5, 0), NULL, xy(5, 0), 300),
                    barge = launch(world, cube(1), xy(-0.5, 0), NULL, xy(0, 0), 199);
    assert_ok(crmd_rig_attach(world, rope, 0, barge));
    assert_ok(crmd_rig_attach(world, rope, 16, tug));
    run(world, 1);
    assert_near(crmd_body_velocity(world, tug).x, 3, 0.03);
    assert_near(crmd_body_velocity(world, barge).x, 3, 0.03);
    crmd_world_destroy(world);
}

TEST(rope_drags_a_crate_along_the_floor_but_not_through_a_wall) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    add_wall(world, 3, 0.01, NULL);
    const crmd_body crate = launch(world, cube(0.5), xy(0, 0.25), NULL, xy(0, 0), 20);
    const crmd_rig rope =
        crmd_rope_create(world, &(crmd_rope_def){xy(1.25, 0.2), xy(0.25, 0.2), .settings.filter.ignore = 1});
    assert_ok(crmd_rig_attach(world, rope, 16, crate));
    for (int i = 1; i <= 240; i++) {
        assert_ok(crmd_rig_pin(world, rope, 0, xy(1.25 + i / 60.0, 0.2)));
        step(world);
        if (i == 120) assert_vec_near(crmd_body_position(world, crate), xy(2, 0.25), 0.02);
        assert_at_most(crmd_body_position(world, crate).x, 2.8);
    }
    crmd_world_destroy(world);
}

TEST(points_pass_through_sensors_and_ignored_layers) {
    crmd_world *world = outer_space();
    add_sensor(world, cube(1), xy(1, 0));
    crmd_body_create(world, &(crmd_body_def){CRM_STATIC, xy(3, 0), .shape = {cube(1), .filter.layers = 2}});
    const crmd_vec start = xy(0, 0);
    const crmd_rig point =
        crmd_rig_create(world, &(crmd_rig_def){&start, 1, .settings = {.velocity = xy(5, 0), .filter.ignore = 2}});
    run(world, 1);
    assert_vec_near(crmd_rig_point_position(world, point, 0), xy(5, 0), 1e-4);
    crmd_world_destroy(world);
}

TEST(sleeping_points_fall_when_what_held_them_is_gone) {
    crmd_world *world = earth();
    const crmd_body shelf = add_static(world, cube(1), xy(0, -0.52), NULL),
                    hook = add_static(world, cube(1), xy(5, 5), NULL);
    const crmd_rig points[] = {add_point(world, xy(0, 0), xy(0, 0), 1), add_point(world, xy(5, 0), xy(0, 0), 1),
                               add_point(world, xy(9, 0), xy(0, 0), 1)};
    assert_ok(crmd_rig_attach(world, points[1], 0, hook));
    pin_in_place(world, points[2], 0);
    run(world, 1);
    assert_int_equal(crmd_world_stats(world).awake_points, 0);
    crmd_body_destroy(world, shelf);
    crmd_body_destroy(world, hook);
    assert_ok(crmd_rig_release(world, points[2], 0));
    run(world, 1);
    for (int i = 0; i < COUNT(points); i++)
        assert_near(crmd_rig_point_position(world, points[i], 0).y, -GRAVITY / 2, 0.03);
    crmd_world_destroy(world);
}

static void count_line(void *user, CRM_MAYBE_UNUSED crmd_vec from, CRM_MAYBE_UNUSED crmd_vec to,
                       CRM_MAYBE_UNUSED crm_color color) {
    ++*(int *)user;
}

TEST(cut_stick_leaves_the_drawing_and_changes_the_hash) {
    crmd_world *world = earth();
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){.to = xy(1, 0)});
    const uint64_t hash = crmd_world_hash(world);
    assert_ok(crmd_rig_cut(world, rope, 3));
    assert_int_not_equal(crmd_world_hash(world), hash);
    int lines = 0;
    assert_ok(crmd_world_draw(world, &(crmd_draw){.line = count_line, .user = &lines}));
    assert_int_equal(lines, 15);
    crmd_world_destroy(world);
}

static uint64_t hash_of_cloth_over_a_pile(int threads) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads});
    add_floor(world, NULL);
    for (int i = 0; i < 800; i++)
        add_dynamic(world, convex_shape(i, 0.1), xy(0.31 * (i % 100), 0.1 + 0.21 * floor(i / 100.0)), NULL);
    crmd_cloth_create(world, &(crmd_cloth_def){xyz(1, 1.7, -0.5), xy(3, 0), xyz(0, 0.5, 1), 12, 12, .braced = true});
    run(world, 0.6);
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(threads_do_not_change_the_result) { assert_int_equal(hash_of_cloth_over_a_pile(1), hash_of_cloth_over_a_pile(3)); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thrown_figure_follows_a_parabola_at_any_frame_rate),
        cmocka_unit_test(pendulum_has_its_period_with_a_point_or_a_body_as_the_bob),
        cmocka_unit_test(long_rope_and_hanging_cloth_keep_their_length_and_fall_asleep),
        cmocka_unit_test(slack_rope_hangs_in_a_catenary),
        cmocka_unit_test(crate_of_any_mass_hangs_at_rest_until_its_rope_is_cut),
        cmocka_unit_test(elastic_rope_stretches_by_hookes_law_at_any_frame_rate),
        cmocka_unit_test(crate_of_any_mass_comes_to_rest_in_a_hammock),
        cmocka_unit_test(bend_keeps_its_angle_or_stops_at_its_limit),
        cmocka_unit_test(fallen_figure_lies_on_the_floor_within_its_limits),
        cmocka_unit_test(sliding_point_stops_where_friction_says),
        cmocka_unit_test(stick_tears_at_its_strain_and_says_so),
        cmocka_unit_test(point_at_1000_metres_a_second_stops_at_any_shape),
        cmocka_unit_test(no_pull_drags_a_rope_out_of_a_thin_room),
        cmocka_unit_test(fast_plate_sweeps_up_a_sleeping_point_but_not_through_a_wall),
        cmocka_unit_test(point_shares_its_momentum_with_the_sleeping_body_it_hits),
        cmocka_unit_test(rope_tows_one_body_behind_another),
        cmocka_unit_test(rope_drags_a_crate_along_the_floor_but_not_through_a_wall),
        cmocka_unit_test(points_pass_through_sensors_and_ignored_layers),
        cmocka_unit_test(sleeping_points_fall_when_what_held_them_is_gone),
        cmocka_unit_test(cut_stick_leaves_the_drawing_and_changes_the_hash),
        cmocka_unit_test(threads_do_not_change_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
