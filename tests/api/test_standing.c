// What would stand in the world stands, whatever its size and its load, and then sleeps.
#include "stage.h"

// Stacks boxes from the floor up, each off the line by up to `offset`, and returns the top one.
static crmd_body add_column(crmd_world *world, int count, double width, double thickness, double offset) {
    rng random = {3};
    crmd_body top = {0};
    for (int i = 0; i < count; i++) {
        const crmd_vec at =
            xyz(uniform(&random, -offset, offset), (i + 0.5) * thickness, uniform(&random, -offset, offset));
        top = add_dynamic(world, box(width, thickness, width), at, NULL);
    }
    return top;
}

static crmd_body add_with_mass(crmd_world *world, crmd_geometry geometry, crmd_vec position, double mass,
                               const crm_material *material) {
    crmd_body_def def = body_of(geometry, position, material);
    def.mass = (float)mass;
    return crmd_body_create(world, &def);
}

static int awake_bodies(const crmd_world *world) { return crmd_world_stats(world).awake_bodies; }

TEST(columns_of_any_size_stand_without_sleep) {
    static const struct {
        int count;
        double width, thickness;
    } columns[] = {{40, 0.4, 0.1}, {30, 1, 1}, {20, 0.3, 0.012}, {30, 0.024, 0.002}, {12, 0.016, 0.016}};
    for (int i = 0; i < (int)(sizeof columns / sizeof *columns); i++) {
        crmd_world *world = sleepless_earth();
        add_floor(world, NULL);
        const crmd_body top =
            add_column(world, columns[i].count, columns[i].width, columns[i].thickness, columns[i].width / 40);
        const crmd_vec start = crmd_body_position(world, top);
        run(world, 5);
        assert_at_most(crmd_distance(crmd_body_position(world, top), start), 0.02 * start.y);
        crmd_world_destroy(world);
    }
}

TEST(column_stands_at_any_step_and_sleeps) {
    for (int hertz = 30; hertz <= 240; hertz *= 2) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_body top = add_column(world, 30, 0.4, 0.1, 0.01);
        const crmd_vec start = crmd_body_position(world, top);
        run_at(world, 3, hertz);
        assert_at_most(crmd_distance(crmd_body_position(world, top), start), 0.01 * start.y);
        assert_int_equal(awake_bodies(world), 0);
        crmd_world_destroy(world);
    }
}

TEST(column_that_overhangs_too_far_still_falls) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body top = {0};
    for (int i = 0; i < 16; i++) top = add_dynamic(world, box(0.4, 0.1, 0.4), xy(0.027 * i, 0.05 + 0.1 * i), NULL);
    run(world, 5);
    assert_at_most(crmd_body_position(world, top).y, 0.8);
    crmd_world_destroy(world);
}

TEST(only_the_island_that_needs_substeps_takes_them) {
    crmd_world *alone = sleepless_earth(), *beside = sleepless_earth();
    add_floor(alone, NULL);
    add_floor(beside, NULL);
    const crmd_body crate = launch(alone, cube(1), xy(5, 0.6), NULL, xy(2, 0), 1);
    const crmd_body twin = launch(beside, cube(1), xy(5, 0.6), NULL, xy(2, 0), 1);
    add_column(beside, 30, 0.4, 0.1, 0.01);
    run(alone, 2);
    run(beside, 2);
    assert_int_equal(crmd_world_stats(alone).substeps, 4);
    assert_at_least(crmd_world_stats(beside).substeps, 16);
    assert_near(crmd_distance(crmd_body_position(alone, crate), crmd_body_position(beside, twin)), 0, 0);
    crmd_world_destroy(alone);
    crmd_world_destroy(beside);
}

TEST(safe_rests_on_a_crate_whether_set_down_or_dropped) {
    const double masses[] = {10, 100, 1000};
    for (int i = 0; i < 6; i++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        add_with_mass(world, box(1, 0.5, 1), xy(0, 0.25), 1, NULL);
        const crmd_body safe = add_with_mass(world, cube(1), xy(0.1, 1 + 0.3 * (i % 2)), masses[i / 2], NULL);
        run(world, 4);
        assert_near(crmd_body_position(world, safe).y, 1, 0.015);
        assert_int_equal(awake_bodies(world), 0);
        crmd_world_destroy(world);
    }
}

TEST(loaded_plank_takes_the_whole_of_an_impulse) {
    const crm_material slick = {.density = 1};
    crmd_world *world = sleepless_earth();
    add_floor(world, &slick);
    const crmd_body plank = add_with_mass(world, box(4, 0.1, 1), xy(0, 0.05), 1, &slick);
    add_with_mass(world, cube(0.5), xy(0, 0.35), 100, &slick);
    run(world, 1);
    const double before = crmd_body_velocity(world, plank).x;
    crmd_body_apply_impulse(world, plank, xy(0.5, 0));
    step(world);
    assert_near(crmd_body_velocity(world, plank).x - before, 0.5, 0.005);
    crmd_world_destroy(world);
}

TEST(house_of_cards_settles_from_loose_and_sleeps) {
    const crm_material paper = {.density = 1, .friction = 0.7f};
    crmd_world *world = earth();
    add_floor(world, &paper);
    crmd_body top = {0};
    for (int row = 0; row < 5; row++) {
        for (int i = 0; i < 3 * (5 - row) - 1; i++) {
            const int frame = i / 3, part = i % 3; // two cards lean together, and the third lies across
            const double x = 0.175 * row + 0.35 * frame + (part == 2 ? 0.25 : 0.175 * part);
            crmd_body_def def =
                body_of(box(0.002, 0.4, 0.28), xy(x, 0.18 + 0.37 * row + (part == 2 ? 0.185 : 0)), &paper);
            def.rotation = turned_z((part == 2 ? 90 : 50 * part - 25) * PI / 180);
            top = crmd_body_create(world, &def);
        }
    }
    run(world, 4);
    assert_near(crmd_body_position(world, top).y, 1.645, 0.015);
    assert_int_equal(awake_bodies(world), 0);
    crmd_world_destroy(world);
}

TEST(ball_does_not_sleep_at_the_top_of_its_roll) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(-0.1, -GRAVITY)});
    add_floor(world, NULL);
    const crmd_body roller = launch(world, ball(0.5), xy(0, 0.5), NULL, xy(0.3, 0), 1);
    run(world, 8);
    assert_at_most(crmd_body_velocity(world, roller).x, -0.3);
    crmd_world_destroy(world);
}

TEST(spin_on_the_spot_ends) {
    if (!IS_3D) skip();
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body_def def = body_of(ball(0.24), xy(0, 0.24), NULL);
    def.angular_velocity = crmd_spin_scale(crmd_spin_unit(CRMD_SPIN_AXES / 2), 9);
    crmd_body_create(world, &def);
    run(world, 12);
    assert_int_equal(awake_bodies(world), 0);
    crmd_world_destroy(world);
}

TEST(sheet_with_rough_sides_lies_still) {
    enum { POINTS = 200 };
    for (int trial = 0; trial < 8; trial++) {
        rng random = {(uint64_t)trial + 1};
        crmd_vec points[POINTS];
        for (int i = 0; i < POINTS; i++)
            points[i] = xyz(uniform(&random, -0.5, 0.5), (i % 2 - 0.5) * 0.01 * uniform(&random, 0.99, 1.01),
                            uniform(&random, -0.5, 0.5));
        crmd_world *world = earth();
        add_static(world, trial % 2 ? box(9, 1, 9) : crmd_plane(xy(0, 1)), xy(0, trial % 2 ? -0.5 : 0), NULL);
        crmd_body_def def = body_of(crmd_hull(points, POINTS, 0), xy(0, 0.5), NULL);
        def.rotation = turned_z(0.1 * trial);
        const crmd_body sheet = crmd_body_create(world, &def);
        run(world, 3);
        assert_near(crmd_body_center(world, sheet).y, 0.005, 0.001);
        assert_int_equal(awake_bodies(world), 0);
        crmd_world_destroy(world);
    }
}

TEST(body_that_cannot_give_way_does_not_blow_up) {
    crmd_world *world = earth();
    const crmd_body pusher = add_typed(world, CRM_KINEMATIC, box(0.064, 0.225, 0.225), xy(-0.147, 0.114), NULL);
    const crmd_body pivot = add_dynamic(world, ball(0.0324), xy(-0.284, 0.041), NULL);
    crmd_body_set_locks(world, pivot, CRM_LOCK_X | CRM_LOCK_Y | (IS_3D ? CRM_LOCK_Z : 0));
    crmd_body_set_velocity(world, pusher, xy(-0.31, 0));
    crmd_body_set_angular_velocity(world, pusher, spin_xyz(-0.014, 0.053, 2.13));
    for (int i = 0; i < 60; i++, step(world)) assert_int_equal(crmd_world_stats(world).blow_ups, 0);
    assert_true(crmd_body_is_enabled(world, pivot));
    assert_at_most(spin_of(world, pivot), 50);
    crmd_world_destroy(world);
}

TEST(heap_of_ragdolls_sleeps_and_stays_asleep) {
    rng random = {5};
    crmd_world *world = earth();
    add_floor(world, NULL);
    for (int i = 0; i < 12; i++) {
        crmd_humanoid_def def = {0};
        def.settings.position = xyz(uniform(&random, -0.2, 0.2), 0.5 + 2 * i, uniform(&random, -0.2, 0.2));
        crmd_humanoid_create(world, &def);
    }
    for (int i = 0; i < 15 * 60 && (i == 0 || awake_bodies(world)); i++) step(world);
    for (int i = 0; i < 120; i++, step(world)) assert_int_equal(awake_bodies(world), 0);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_of_any_size_stand_without_sleep),
        cmocka_unit_test(column_stands_at_any_step_and_sleeps),
        cmocka_unit_test(column_that_overhangs_too_far_still_falls),
        cmocka_unit_test(only_the_island_that_needs_substeps_takes_them),
        cmocka_unit_test(safe_rests_on_a_crate_whether_set_down_or_dropped),
        cmocka_unit_test(loaded_plank_takes_the_whole_of_an_impulse),
        cmocka_unit_test(house_of_cards_settles_from_loose_and_sleeps),
        cmocka_unit_test(ball_does_not_sleep_at_the_top_of_its_roll),
        cmocka_unit_test(spin_on_the_spot_ends),
        cmocka_unit_test(sheet_with_rough_sides_lies_still),
        cmocka_unit_test(body_that_cannot_give_way_does_not_blow_up),
        cmocka_unit_test(heap_of_ragdolls_sleeps_and_stays_asleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
