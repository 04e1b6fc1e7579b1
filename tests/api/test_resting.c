// Bodies at rest on each other: every pair of shapes, stacks, and the forces that hold them up.
#include "stage.h"

TEST(every_solid_comes_to_rest_on_a_plane_and_on_a_slab) {
    for (int trial = 0; trial < 2 * CONVEX_KINDS; trial++) {
        crmd_world *world = earth();
        if (trial < CONVEX_KINDS)
            add_static(world, crmd_plane(xy(0, 3)), xy(0, 0), NULL);
        else
            add_floor(world, NULL);
        crmd_body_def def = body_of(convex_shape(trial, 0.3), xy(0, 1), NULL);
        def.rotation = turned_z(0.1);
        const crmd_body body = crmd_body_create(world, &def);
        run(world, 4);
        assert_near(crmd_body_position(world, body).y, 0.3, RESTING_ERROR);
        assert_false(crmd_body_is_awake(world, body));
        crmd_world_destroy(world);
    }
}

// The locks keep a round one from rolling off, which it would be right to do.
TEST(every_solid_comes_to_rest_on_every_other) {
    for (int trial = 0; trial < 2 * CONVEX_KINDS * CONVEX_KINDS; trial++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crm_body_type type = trial < CONVEX_KINDS * CONVEX_KINDS ? CRM_STATIC : CRM_DYNAMIC;
        const crmd_body lower = add_typed(world, type, convex_shape(trial / CONVEX_KINDS, 0.4), xy(0, 0.4), NULL);
        const crmd_body upper = add_dynamic(world, convex_shape(trial, 0.3), xy(0, 1.5), NULL);
        crmd_body_set_locks(world, lower, CRM_LOCK_ROTATION);
        crmd_body_set_locks(world, upper, CRM_LOCK_ROTATION);
        run(world, 2);
        assert_vec_near(crmd_body_position(world, upper), xy(0, 1.1), RESTING_ERROR);
        assert_near(speed_of(world, upper), 0, 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(rounded_shapes_rest_on_their_rounding) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_geometry lower = box(2, 0.4, 2), upper = hexagon(0.3, 0.6);
    lower.radius = 0.1f;
    upper.radius = 0.05f;
    add_dynamic(world, lower, xy(0, 0.35), NULL);
    const crmd_body top = add_dynamic(world, upper, xy(0.1, 1.1), NULL);
    run(world, 2);
    assert_vec_near(crmd_body_position(world, top), xy(0.1, 0.95), RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(compound_table_stands_on_its_legs) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body table = add_dynamic(world, box(2, 0.1, 1), xy(0, 1), NULL);
    for (int side = -1; side <= 1; side += 2)
        crmd_shape_create(world, table, &(crmd_shape_def){box(0.1, 0.8, 1), .position = xy(0.9 * side, -0.45)});
    const crmd_body under = add_dynamic(world, ball(0.2), xy(0, 0.2), NULL);
    run(world, 2);
    assert_vec_near(crmd_body_position(world, table), xy(0, 0.85), RESTING_ERROR);
    assert_vec_near(crmd_body_position(world, under), xy(0, 0.2), RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(uneven_tower_stands_without_sleep) {
    rng random = {4};
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    crmd_body top = {0};
    for (int i = 0; i < 10; i++) {
        const crmd_vec offset = in_cube(&random, 0.03);
        top = add_dynamic(world, cube(1), crmd_add(offset, xy(0, i + 0.5 - offset.y)), NULL);
    }
    const crmd_vec start = crmd_body_position(world, top);
    run(world, 20);
    assert_vec_near(crmd_body_position(world, top), start, 0.06);
    assert_near(speed_of(world, top), 0, 0.02);
    crmd_world_destroy(world);
}

TEST(pyramid_settles_without_sleep_and_without_the_impact_pass) {
    enum { ROWS = 15 };
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    crmd_body top = {0};
    for (int row = 0; row < ROWS; row++)
        for (int i = row; i < ROWS; i++) top = add_dynamic(world, cube(1), xy(i - row / 2.0 - 7, row + 0.5), NULL);
    run(world, 5);
    assert_vec_near(crmd_body_position(world, top), xy(0, ROWS - 0.5), 0.03);
    assert_near(speed_of(world, top), 0, 0.005);
    assert_int_equal(crmd_world_stats(world).islands, 1);
    assert_int_equal(crmd_world_stats(world).impacts, 0);
    crmd_world_destroy(world);
}

TEST(plank_tips_only_when_its_centre_is_past_the_edge) {
    for (int side = -1; side <= 1; side += 2) {
        crmd_world *world = earth();
        add_static(world, box(4, 1, 4), xy(-2, -0.5), NULL);
        const crmd_body plank = add_dynamic(world, box(2, 0.1, 1), xy(0.05 * side, 0.05), NULL);
        run(world, 4);
        assert_int_equal(crmd_body_position(world, plank).y<0, side> 0);
        crmd_world_destroy(world);
    }
}

TEST(overlap_is_undone_without_an_explosion) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body crate = add_dynamic(world, cube(1), xy(0, 0.2), NULL);
    for (int i = 0; i < 120; i++) {
        step(world);
        assert_at_most(crmd_body_position(world, crate).y, 0.55);
    }
    assert_near(crmd_body_position(world, crate).y, 0.5, RESTING_ERROR);
    crmd_world_destroy(world);
}

static crmd_contact contact_with(const crmd_world *world, crmd_body body, crmd_body other) {
    crmd_contact contacts[4];
    const int count = crmd_body_contacts(world, body, contacts, COUNT(contacts));
    for (int i = 0; i < count && i < COUNT(contacts); i++)
        if (contacts[i].other_body.id == other.id) return contacts[i];
    fail_msg("none of the body's %d contacts is with the other", count);
    return (crmd_contact){0};
}

TEST(contacts_carry_the_weight_above_them_awake_or_asleep) {
    for (int sleeps = 0; sleeps < 2; sleeps++) {
        crmd_world *world = sleeps ? earth() : sleepless_earth();
        const crmd_body floor = add_floor(world, NULL);
        const crmd_body crate = launch(world, box(2, 1, 2), xy(0, 0.5), NULL, xy(0, 0), 30);
        const crmd_body load = launch(world, cube(0.5), xy(0.6, 1.25), NULL, xy(0, 0), 10);
        run(world, 3);
        assert_int_equal(crmd_body_contacts(world, crate, NULL, 0), 2);
        const crmd_contact under = contact_with(world, crate, floor), over = contact_with(world, crate, load);
        assert_same(under.shape, first_shape(world, crate));
        assert_same(under.other_shape, first_shape(world, floor));
        assert_vec_near(under.normal, xy(0, 1), 1e-3);
        assert_vec_near(under.force, xy(0, 40 * GRAVITY), 2);
        assert_vec_near(under.point, xy(0.6 * 10 / 40, 0), 0.01);
        assert_near(under.separation, 0, RESTING_ERROR);
        assert_vec_near(over.normal, xy(0, -1), 1e-3);
        assert_vec_near(over.force, xy(0, -10 * GRAVITY), 0.5);
        assert_vec_near(contact_with(world, load, crate).force, crmd_neg(over.force), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(contact_force_includes_friction) {
    crmd_world *world = sleepless_earth();
    const crmd_body floor = add_floor(world, NULL);
    const crmd_body crate = launch(world, box(1, 0.3, 1), xy(0, 0.15), NULL, xy(0, 0), 10);
    run(world, 0.5);
    crmd_body_set_constant_force(world, crate, level(30));
    run(world, 1);
    assert_vec_near(contact_with(world, crate, floor).force, crmd_add(level(-30), xy(0, 10 * GRAVITY)), 0.5);
    crmd_world_destroy(world);
}

// Returns, in metres, where the top of a stack ends after it slides to a stop in a world with y down.
static crmd_vec shoved_stack(double scale) {
    crmd_world *world =
        world_from((crmd_world_def){.gravity = xy(0, GRAVITY * scale), .units_per_meter = (float)scale});
    add_static(world, box(40 * scale, scale, 40 * scale), xy(0, scale / 2), NULL);
    crmd_body top = {0};
    for (int i = 0; i < 3; i++)
        top = launch(world, box(2 * scale, 0.3 * scale, 2 * scale), xy(0, -(0.15 + 0.3 * i) * scale), NULL,
                     xy(3 * scale, 0), 0);
    run(world, 3);
    assert_false(crmd_body_is_awake(world, top));
    const crmd_vec end = crmd_scale(crmd_body_position(world, top), (float)(1 / scale));
    crmd_world_destroy(world);
    return end;
}

TEST(choice_of_length_unit_does_not_change_the_motion) {
    const crmd_vec in_metres = shoved_stack(1);
    assert_near(in_metres.y, -0.75, RESTING_ERROR);
    assert_vec_near(shoved_stack(64), in_metres, 1e-3);
    assert_vec_near(shoved_stack(1000), in_metres, 5e-3);
    assert_vec_near(shoved_stack(0.01), in_metres, 5e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solid_comes_to_rest_on_a_plane_and_on_a_slab),
        cmocka_unit_test(every_solid_comes_to_rest_on_every_other),
        cmocka_unit_test(rounded_shapes_rest_on_their_rounding),
        cmocka_unit_test(compound_table_stands_on_its_legs),
        cmocka_unit_test(uneven_tower_stands_without_sleep),
        cmocka_unit_test(pyramid_settles_without_sleep_and_without_the_impact_pass),
        cmocka_unit_test(plank_tips_only_when_its_centre_is_past_the_edge),
        cmocka_unit_test(overlap_is_undone_without_an_explosion),
        cmocka_unit_test(contacts_carry_the_weight_above_them_awake_or_asleep),
        cmocka_unit_test(contact_force_includes_friction),
        cmocka_unit_test(choice_of_length_unit_does_not_change_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
