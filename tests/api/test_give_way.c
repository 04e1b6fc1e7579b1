// Shapes with a max_impulse: what passes, at any speed and frame rate, and in whichever stage meets it.
#include "event_log.h"

static const double rates[] = {30, 60, 144};

static void record_at(crmd_world *world, double seconds, double hertz, event_log *logged) {
    for (long left = lround(seconds * hertz); left > 0; left--) record_step(world, (float)(1 / hertz), logged);
}

// A plank across the x axis. A mass of zero makes it static.
static crmd_body add_plank(crmd_world *world, double x, double max_impulse, double mass) {
    crmd_body_def def = body_of(box(0.1, 2, 2), xy(x, 0), NULL);
    def.type = mass > 0 ? CRM_DYNAMIC : CRM_STATIC;
    def.mass = (float)mass;
    def.shape.max_impulse = (float)max_impulse;
    return crmd_body_create(world, &def);
}

TEST(each_plank_takes_exactly_its_limit_from_what_goes_through) {
    for (int rate = 0; rate < COUNT(rates); rate++) {
        for (double speed = 0.3; speed < 2000; speed *= 3) {
            for (int kind = 0; kind < CONVEX_KINDS; kind++) {
                crmd_world *world = outer_space();
                const double mass = 2, limit = 0.2 * mass * speed;
                crmd_body planks[3];
                for (int i = 0; i < 3; i++) planks[i] = add_plank(world, 0.5 * i, limit, 0);
                crmd_body_def def = body_of(convex_shape(kind, 0.1), xy(-0.33, 0), NULL);
                def.velocity = xy(speed, 0);
                def.mass = (float)mass;
                const crmd_body bird = crmd_body_create(world, &def);
                event_log logged = {0};
                record_at(world, 0.1 + 3.5 / speed, rates[rate], &logged);
                assert_relative(crmd_body_velocity(world, bird).x, 0.4 * speed, 1e-3);
                assert_at_most(crmd_spin_length(crmd_body_angular_velocity(world, bird)), 0.2 * speed);
                assert_int_equal(logged.totals[CRM_GIVE_WAY], 3);
                assert_int_equal(logged.totals[CRM_CONTACT_BEGIN], logged.totals[CRM_CONTACT_END]);
                for (int i = 0; i < 3; i++) {
                    const crmd_event event = nth_event(&logged, CRM_GIVE_WAY, i);
                    assert_same(event.body_a, planks[i]);
                    assert_same(event.body_b, bird);
                    assert_relative(event.impulse, limit, 1e-6);
                    assert_vec_near(event.normal, xy(-1, 0), 1e-3);
                    assert_near(event.point.x, 0.5 * i - 0.05, 0.01);
                }
                crmd_world_destroy(world);
            }
        }
    }
}

TEST(a_plank_holds_just_under_its_limit_and_gives_just_over_it) {
    for (int rate = 0; rate < COUNT(rates); rate++) {
        for (double speed = 0.3; speed < 500; speed *= 10) {
            for (int over = 0; over < 2; over++) {
                crmd_world *world = outer_space();
                add_plank(world, 0, 3 * speed * (over ? 0.99 : 1.01), 0);
                const crmd_body bird = launch(world, ball(0.1), xy(-0.2, 0), NULL, xy(speed, 0), 3);
                event_log logged = {0};
                record_at(world, 0.5, rates[rate], &logged);
                assert_int_equal(logged.totals[CRM_GIVE_WAY], over);
                assert_near(crmd_body_velocity(world, bird).x, over ? 0.01 * speed : 0, 1e-3 * speed);
                crmd_world_destroy(world);
            }
        }
    }
}

TEST(a_free_plank_gets_the_impulse_that_the_bird_loses) {
    for (int rate = 0; rate < COUNT(rates); rate++) {
        for (double speed = 0.3; speed < 500; speed *= 10) {
            crmd_world *world = outer_space();
            const crmd_body plank = add_plank(world, 0, 0.5 * speed, 5);
            const crmd_body bird = launch(world, ball(0.1), xy(-0.2, 0), NULL, xy(speed, 0), 2);
            run_at(world, 2, rates[rate]);
            assert_relative(crmd_body_momentum(world, plank).x, 0.5 * speed, 1e-3);
            assert_relative(crmd_world_momentum(world).x, 2 * speed, 1e-5);
            assert_true(crmd_body_position(world, bird).x > crmd_body_position(world, plank).x);
            crmd_world_destroy(world);
        }
    }
}

// The plank alone is too light to take its limit, so the solver meets that with the bodies behind it.
TEST(a_plank_in_a_pile_passes_its_limit_on_to_the_pile) {
    for (int rate = 0; rate < COUNT(rates); rate++) {
        for (double speed = 3; speed < 500; speed *= 10) {
            crmd_world *world = outer_space();
            const crmd_body plank = add_plank(world, 0, 4 * speed, 5);
            for (int side = -1; side < 2; side += 2)
                launch(world, box(0.5, 0.5, 2), xy(0.3, 0.7 * side), NULL, crmd_zero(), 20);
            step(world);
            const crmd_body bird = launch(world, ball(0.1), xy(-0.4, 0), NULL, xy(speed, 0), 10);
            event_log logged = {0};
            record_at(world, 1, rates[rate], &logged);
            assert_int_equal(logged.totals[CRM_GIVE_WAY], 1);
            assert_same(nth_event(&logged, CRM_GIVE_WAY, 0).body_a, plank);
            assert_relative(crmd_body_velocity(world, bird).x, 0.6 * speed, 0.02);
            assert_relative(crmd_world_momentum(world).x, 10 * speed, 1e-4);
            crmd_world_destroy(world);
        }
    }
}

TEST(the_shapes_of_one_body_share_the_limit) {
    for (double speed = 0.3; speed < 500; speed *= 10) {
        crmd_world *world = outer_space();
        add_plank(world, 0, speed, 0);
        const crmd_piece pieces[] = {{ball(0.1), .position = xy(0, 0.3)},
                                     {ball(0.1), .position = xy(0, -0.3)},
                                     {ball(0.1), .position = xy(-0.15, 0)}};
        crmd_body_def def = body_of(crmd_compound(pieces, 3), xy(-0.2, 0), NULL);
        def.velocity = xy(speed, 0);
        def.mass = 4;
        const crmd_body fork = crmd_body_create(world, &def);
        event_log logged = {0};
        record(world, 0.1 + 1 / speed, &logged);
        assert_int_equal(logged.totals[CRM_GIVE_WAY], 1);
        assert_relative(crmd_body_velocity(world, fork).x, 0.75 * speed, 1e-3);
        crmd_world_destroy(world);
    }
}

// A limit of J bears a steady 60 J newtons.
TEST(a_shelf_bears_the_same_weight_at_any_frame_rate) {
    for (int rate = 0; rate < COUNT(rates); rate++) {
        for (int over = 0; over < 2; over++) {
            crmd_world *world = earth();
            const crmd_body shelf = add_static(world, box(2, 0.1, 2), xy(0, -0.05), NULL);
            const crmd_body crate = launch(world, cube(0.5), xy(0, 0.25), NULL, crmd_zero(), 60);
            run_at(world, 2, rates[rate]);
            assert_false(crmd_body_is_awake(world, crate));
            const float limit = (float)(GRAVITY * (over ? 0.97 : 1.03));
            assert_ok(crmd_shape_set_max_impulse(world, first_shape(world, shelf), limit));
            assert_near(crmd_shape_max_impulse(world, first_shape(world, shelf)), limit, 0);
            event_log logged = {0};
            record_at(world, 1, rates[rate], &logged);
            assert_int_equal(logged.totals[CRM_GIVE_WAY], over);
            assert_int_equal(crmd_body_position(world, crate).y < -2, over);
            assert_int_equal(crmd_body_is_awake(world, crate), over);
            crmd_world_destroy(world);
        }
    }
}

TEST(a_rebound_is_cut_to_the_limit_by_a_plank_that_holds) {
    crmd_world *world = outer_space();
    add_plank(world, 0, 15, 0);
    const crmd_body bird = launch(world, ball(0.1), xy(-1, 0), &elastic, xy(10, 0), 1);
    event_log logged = {0};
    record(world, 0.5, &logged);
    assert_int_equal(logged.totals[CRM_GIVE_WAY], 0);
    assert_near(crmd_body_velocity(world, bird).x, -5, 1e-4);
    assert_near(nth_event(&logged, CRM_IMPACT, 0).impulse, 15, 1e-4);
    crmd_world_destroy(world);
}

TEST(a_plank_is_whole_again_once_they_have_parted) {
    crmd_world *world = outer_space();
    add_plank(world, 0, 4, 0);
    add_wall(world, 1, 1, &elastic);
    const crmd_body bird = launch(world, ball(0.1), xy(-1, 0), NULL, xy(10, 0), 1);
    run(world, 1);
    assert_near(crmd_body_velocity(world, bird).x, -2, 1e-4);
    crmd_world_destroy(world);
}

TEST(a_vase_reports_its_fall_once_and_stays_on_the_floor) {
    for (double height = 0.004; height < 10; height *= 20) {
        crmd_world *world = earth();
        const crmd_body floor = add_floor(world, NULL);
        crmd_body_def def = body_of(cube(0.2), xy(0, 0.1 + height), NULL);
        def.mass = 1;
        def.shape.max_impulse = 0.1f;
        const crmd_body vase = crmd_body_create(world, &def);
        event_log logged = {0};
        record(world, 2, &logged);
        assert_int_equal(logged.totals[CRM_GIVE_WAY], 1);
        assert_same(nth_event(&logged, CRM_GIVE_WAY, 0).body_a, vase);
        assert_same(nth_event(&logged, CRM_GIVE_WAY, 0).body_b, floor);
        assert_near(crmd_body_position(world, vase).y, 0.1, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(a_hinged_door_takes_its_limit_and_adds_no_energy) {
    crmd_world *world = outer_space();
    const crmd_body door = add_plank(world, 0, 10, 12);
    crmd_joint_create(
        world, &(crmd_joint_def){.type = CRM_HINGE_JOINT, .body_b = door, .axis = xyz(0, 0, 1), .anchor = xy(0, 1)});
    const crmd_body bird = launch(world, ball(0.05), xy(-1, -0.5), &elastic, xy(50, 0), 1);
    run(world, 0.05);
    assert_near(crmd_body_velocity(world, bird).x, 40, 1e-3);
    assert_relative(spin_of(world, door), 10 * 1.5 / (12 * (4.01 / 12 + 1)), 0.01);
    crmd_world_destroy(world);
}

TEST(copies_made_inside_a_plank_go_on_through_it) {
    crmd_world *world = outer_space();
    add_plank(world, 0, 0.5, 0);
    const crmd_body bird = launch(world, ball(0.1), xy(-0.2, 0), NULL, xy(1, 0), 1);
    run(world, 0.2);
    assert_between(crmd_body_position(world, bird).x, -0.1, 0);
    static char bytes[1 << 14];
    const size_t size = crmd_world_save(world, bytes, sizeof bytes);
    crmd_world *worlds[] = {world, crmd_world_clone(world, NULL), crmd_world_load(bytes, size, NULL)};
    for (int i = 0; i < COUNT(worlds); i++) {
        assert_non_null(worlds[i]);
        run(worlds[i], 1);
        assert_near(crmd_body_velocity(worlds[i], bird).x, 0.5, 1e-4);
        assert_int_equal(crmd_world_hash(worlds[i]), crmd_world_hash(world));
    }
    for (int i = 0; i < COUNT(worlds); i++) crmd_world_destroy(worlds[i]);
}

// Bodies in a crowd bounce in the solver, which must not let a plank throw them back.
TEST(a_crowd_of_bouncy_balls_loses_the_limit_for_each_that_goes_through) {
    static const crm_material bouncy = {.restitution = 0.9f, .density = 1000};
    crmd_world *world = outer_space();
    const int count = 36;
    const double limit = 0.05;
    crmd_body_def pane = body_of(box(0.02, 100, 100), xy(0.3, 0), &bouncy);
    pane.type = CRM_STATIC;
    pane.shape.max_impulse = (float)limit;
    crmd_body_create(world, &pane);
    for (int i = 0; i < count; i++)
        launch(world, ball(0.1), xy(0, 0.202 * i), &bouncy, xy(5, 0.2 * (0.5 * count - i) + i % 2), 1);
    event_log logged = {0};
    record(world, 0.3, &logged);
    assert_int_equal(logged.totals[CRM_GIVE_WAY], count);
    assert_near(crmd_world_momentum(world).x, count * (5 - limit), 0.02 * count * limit);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plank_takes_exactly_its_limit_from_what_goes_through),
        cmocka_unit_test(a_plank_holds_just_under_its_limit_and_gives_just_over_it),
        cmocka_unit_test(a_free_plank_gets_the_impulse_that_the_bird_loses),
        cmocka_unit_test(a_plank_in_a_pile_passes_its_limit_on_to_the_pile),
        cmocka_unit_test(the_shapes_of_one_body_share_the_limit),
        cmocka_unit_test(a_shelf_bears_the_same_weight_at_any_frame_rate),
        cmocka_unit_test(a_rebound_is_cut_to_the_limit_by_a_plank_that_holds),
        cmocka_unit_test(a_plank_is_whole_again_once_they_have_parted),
        cmocka_unit_test(a_vase_reports_its_fall_once_and_stays_on_the_floor),
        cmocka_unit_test(a_hinged_door_takes_its_limit_and_adds_no_energy),
        cmocka_unit_test(copies_made_inside_a_plank_go_on_through_it),
        cmocka_unit_test(a_crowd_of_bouncy_balls_loses_the_limit_for_each_that_goes_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
