// What goes too far or too fast for floats is set aside and reported, and the rest of the world goes on.
#include "event_log.h"

// m: how far a body that stood by may be disturbed.
#define UNHARMED 0.02

// For each body in a step, as docs/impacts.md states it, with room for a few neighbours.
enum { MOST_IMPACTS = 512 + 8 * 8 };

static void record_finite_steps(crmd_world *world, int steps, event_log *logged) {
    for (int i = 0; i < steps; i++) record_step(world, STEP, logged);
}

// Five cubes that touch side by side, with a sixth on the middle one.
enum { HEAP = 6, TOP = 5 };
static crmd_vec heap_place(int index) { return index == TOP ? xy(2, 1.5) : xy(index, 0.5); }
static crmd_world *heap_of_cubes(crmd_body bodies[HEAP], uint32_t ignore_events) {
    crmd_world *world =
        world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .never_sleep = true, .ignore_events = ignore_events});
    add_floor(world, NULL);
    for (int i = 0; i < HEAP; i++) bodies[i] = launch(world, cube(1), heap_place(i), NULL, crmd_zero(), 1);
    run(world, 0.2);
    return world;
}

static void overload(crmd_world *world, crmd_body body, int way) {
    switch (way) {
    case 0: assert_ok(crmd_body_apply_force(world, body, xy(0, -1e15))); break;
    case 1: assert_ok(crmd_body_apply_torque(world, body, spin_z(1e15))); break;
    case 2: assert_ok(crmd_body_set_constant_force(world, body, xy(1e14, -1e14))); break;
    default: assert_ok(crmd_body_apply_force_at(world, body, xy(0, -1e9), xy(9e5, 0))); break;
    }
}

TEST(body_under_an_absurd_load_is_set_aside_and_its_neighbours_stay) {
    for (int way = 0; way < 4; way++) {
        crmd_body bodies[HEAP];
        crmd_world *world = heap_of_cubes(bodies, 0);
        const crmd_vec before = crmd_body_position(world, bodies[TOP]);
        event_log logged = {0};
        overload(world, bodies[TOP], way);
        record_finite_steps(world, 1, &logged);
        assert_int_equal(crmd_world_stats(world).blow_ups, 1);
        record_finite_steps(world, 30, &logged);

        assert_int_equal(logged.totals[CRM_BLOW_UP], 1);
        assert_same(nth_event(&logged, CRM_BLOW_UP, 0).body_a, bodies[TOP]);
        assert_vec_near(nth_event(&logged, CRM_BLOW_UP, 0).point, before, 0);
        assert_false(crmd_body_is_enabled(world, bodies[TOP]));
        assert_vec_near(crmd_body_position(world, bodies[TOP]), before, 0);
        assert_near(speed_of(world, bodies[TOP]), 0, 0);
        for (int i = 0; i < TOP; i++) {
            assert_true(crmd_body_is_enabled(world, bodies[i]));
            assert_vec_near(crmd_body_position(world, bodies[i]), heap_place(i), UNHARMED);
        }
        crmd_world_destroy(world);
    }
}

TEST(body_that_was_set_aside_can_be_enabled_again) {
    crmd_body bodies[HEAP];
    crmd_world *world = heap_of_cubes(bodies, 0);
    event_log logged = {0};
    overload(world, bodies[TOP], 1);
    record_finite_steps(world, 2, &logged);
    assert_ok(crmd_body_set_enabled(world, bodies[TOP], true));
    record_finite_steps(world, 30, &logged);
    assert_int_equal(logged.totals[CRM_BLOW_UP], 1);
    assert_true(crmd_body_is_enabled(world, bodies[TOP]));
    assert_vec_near(crmd_body_position(world, bodies[TOP]), heap_place(TOP), UNHARMED);
    crmd_world_destroy(world);
}

TEST(blow_up_is_counted_when_its_event_is_ignored) {
    crmd_body bodies[HEAP];
    crmd_world *world = heap_of_cubes(bodies, 1u << CRM_BLOW_UP);
    event_log logged = {0};
    overload(world, bodies[TOP], 0);
    record_finite_steps(world, 1, &logged);
    assert_int_equal(crmd_world_stats(world).blow_ups, 1);
    assert_int_equal(logged.totals[CRM_BLOW_UP], 0);
    crmd_world_destroy(world);
}

TEST(chain_keeps_its_other_links_when_one_blows_up) {
    for (int way = 0; way < 4; way++) {
        crmd_world *world = sleepless_earth();
        crmd_body links[4] = {{0}};
        for (int i = 1; i < 4; i++) {
            links[i] = launch(world, cube(0.5), xy(0, -i), NULL, crmd_zero(), 1);
            crmd_joint_create(world, &(crmd_joint_def){CRM_HINGE_JOINT, links[i - 1], links[i], xy(0, 0.5 - i),
                                                       .axis = xyz(0, 0, 1)});
        }
        event_log logged = {0};
        record_finite_steps(world, 5, &logged);
        overload(world, links[3], way);
        record_finite_steps(world, 30, &logged);
        assert_int_equal(logged.totals[CRM_BLOW_UP], 1);
        assert_same(nth_event(&logged, CRM_BLOW_UP, 0).body_a, links[3]);
        for (int i = 1; i < 3; i++) assert_vec_near(crmd_body_position(world, links[i]), xy(0, -i), UNHARMED);
        crmd_world_destroy(world);
    }
}

TEST(absurd_gravity_sets_every_body_aside_without_an_impact) {
    crmd_body bodies[HEAP];
    crmd_world *world = heap_of_cubes(bodies, 0);
    add_dynamic(world, ball(0.5), xy(-3, 3), &crm_rubber);
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){xy(-9, -5), xy(-6, -5), .segments = 6});
    assert_ok(crmd_world_set_gravity(world, xy(0, -1e14)));
    event_log logged = {0};
    record_finite_steps(world, 1, &logged);
    assert_int_equal(crmd_world_stats(world).impacts, 0);
    assert_int_equal(logged.totals[CRM_BLOW_UP], HEAP + 2);
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    assert_false(crmd_rig_is_awake(world, rope));
    assert_vec_near(crmd_rig_point_position(world, rope, 0), xy(-9, -5), 0);
    crmd_world_destroy(world);
}

TEST(gravity_of_any_size_leaves_a_sound_world_and_a_bounded_count_of_impacts) {
    for (int power = 3; power <= 15; power++) {
        crmd_body bodies[HEAP];
        crmd_world *world = heap_of_cubes(bodies, 0);
        add_dynamic(world, ball(0.5), xy(2, 5), &crm_rubber);
        assert_ok(crmd_world_set_gravity(world, xy(0, -pow(10, power))));
        for (int i = 0; i < 4; i++) {
            step(world);
            assert_at_most(crmd_world_stats(world).impacts, (HEAP + 1) * MOST_IMPACTS);
        }
        crmd_world_destroy(world);
    }
}

TEST(body_that_flies_out_of_range_is_set_aside_where_it_last_was) {
    for (int type = CRM_DYNAMIC; type <= CRM_KINEMATIC; type += CRM_KINEMATIC) {
        crmd_world *world = outer_space();
        const crmd_body body = add_typed(world, (crm_body_type)type, ball(1), crmd_zero(), NULL);
        assert_ok(crmd_body_set_velocity(world, body, xy(9e6, 0)));
        event_log logged = {0};
        for (int i = 0; i < 4500; i++) record_step(world, 0.05f, &logged);
        assert_int_equal(logged.totals[CRM_BLOW_UP], 1);
        assert_relative(crmd_body_position(world, body).x, 4444 * 0.05 * 9e6, 1e-5);
        crmd_world_destroy(world);
    }
}

// Random joints between a few bodies and the world, with strong motors, and a kinematic body that drags them apart.
static void add_impossible_mechanism(crmd_world *world, rng *random) {
    crmd_body parts[6] = {{0}, add_typed(world, CRM_KINEMATIC, cube(0.3), xy(0, 2), NULL)};
    assert_ok(crmd_body_set_velocity(world, parts[1], on_sphere(random, log_uniform(random, 1, 1e4))));
    for (int i = 2; i < COUNT(parts); i++) {
        const double mass = log_uniform(random, 1e-3, 1e5);
        parts[i] = launch(world, convex_shape(i, 0.2), in_cube(random, 1), NULL, crmd_zero(), mass);
    }
    for (int i = 0; i < 8; i++) {
        const int b = 2 + below(random, 4), a = below(random, b);
        crmd_joint_def def = {(crm_joint_type)below(random, CRM_GRAB_JOINT), parts[a], .body_b = parts[b]};
        def.anchor = in_cube(random, 2);
        def.anchor_b = in_cube(random, 2);
        def.axis = on_sphere(random, 1);
        def.axle = on_sphere(random, 1);
        if (def.type == CRM_HINGE_JOINT) def.turn = (crm_drive){.motor_speed = 1000, .motor_force = 1e12f};
        crmd_joint_create(world, &def);
    }
}

TEST(impossible_mechanism_stays_finite_and_spares_what_it_does_not_touch) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        rng random = {seed};
        crmd_world *world = sleepless_earth();
        add_impossible_mechanism(world, &random);
        crmd_body_def def = body_of(ball(0.5), xy(5, 5), NULL);
        def.shape.filter.ignore = UINT32_MAX;
        const crmd_body bystander = crmd_body_create(world, &def);
        for (int i = 0; i < 30; i++) {
            step(world);
            assert_at_most(crmd_world_stats(world).impacts, 4 * MOST_IMPACTS);
        }
        assert_vec_near(crmd_body_position(world, bystander), xy(5, 5 - GRAVITY / 8), 1e-4);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_under_an_absurd_load_is_set_aside_and_its_neighbours_stay),
        cmocka_unit_test(body_that_was_set_aside_can_be_enabled_again),
        cmocka_unit_test(blow_up_is_counted_when_its_event_is_ignored),
        cmocka_unit_test(chain_keeps_its_other_links_when_one_blows_up),
        cmocka_unit_test(absurd_gravity_sets_every_body_aside_without_an_impact),
        cmocka_unit_test(gravity_of_any_size_leaves_a_sound_world_and_a_bounded_count_of_impacts),
        cmocka_unit_test(body_that_flies_out_of_range_is_set_aside_where_it_last_was),
        cmocka_unit_test(impossible_mechanism_stays_finite_and_spares_what_it_does_not_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
