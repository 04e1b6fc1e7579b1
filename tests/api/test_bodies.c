// Managing bodies and shapes between steps: moving, retyping, disabling, listing, creating and destroying them.
#include "event_log.h"

TEST(null_definitions_make_a_world_without_gravity_and_a_dynamic_body) {
    crmd_world *world = crmd_world_create(NULL);
    const crmd_body body = crmd_body_create(world, NULL);
    run(world, 0.1);
    assert_int_equal(crmd_body_type(world, body), CRM_DYNAMIC);
    assert_vec_near(crmd_body_position(world, body), xy(0, 0), 0);
    assert_string_equal(crmd_world_error(world), "");
    crmd_world_destroy(world);
}

TEST(teleport_keeps_velocity_and_hits_nothing_on_the_way) {
    crmd_world *world = outer_space();
    add_wall(world, 2, 0.1, NULL);
    const crmd_body body = launch(world, cube(0.5), xy(0, 0), NULL, xy(1, 2), 0);
    event_log logged = {0};
    record(world, 0.1, &logged);
    crmd_body_teleport(world, body, (crmd_pose){xy(5, 0), turned_z(1)});
    record(world, 1, &logged);
    assert_vec_near(crmd_body_position(world, body), xy(6, 2), 1e-4);
    assert_near(angle_between(crmd_body_rotation(world, body), turned_z(1)), 0, 1e-5);
    assert_int_equal(logged.count, 0);
    crmd_world_destroy(world);
}

TEST(teleported_static_body_is_met_at_its_new_place) {
    crmd_world *world = earth();
    const crmd_body shelf = add_static(world, box(2, 0.2, 2), xy(50, 0), NULL);
    const crmd_body body = add_dynamic(world, ball(0.2), xy(0, 2), NULL);
    step(world);
    crmd_body_teleport(world, shelf, (crmd_pose){.position = xy(0, 0)});
    run(world, 2);
    assert_near(crmd_body_position(world, body).y, 0.3, RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(move_to_arrives_on_time_and_stops_there) {
    const float durations[] = {STEP, 0.5f, 0.5083f};
    const crmd_pose target = {xyz(3, -1, 2), turned(spin_xyz(0.3, -0.2, 1.2))};
    for (int i = 0; i < COUNT(durations); i++) {
        crmd_world *world = earth();
        const crmd_body body = add_typed(world, CRM_KINEMATIC, cube(1), xy(0, 0), NULL);
        crmd_body_move_to(world, body, target, durations[i]);
        step(world);
        assert_vec_near(crmd_body_position(world, body), crmd_scale(target.position, STEP / durations[i]), 1e-4);
        run(world, 1);
        assert_vec_near(crmd_body_position(world, body), target.position, 1e-4);
        assert_near(angle_between(crmd_body_rotation(world, body), target.rotation), 0, 1e-4);
        assert_near(speed_of(world, body), 0, 0);
        crmd_world_destroy(world);
    }
}

TEST(kinematic_platform_carries_its_load_and_is_not_pushed_back) {
    crmd_world *world = earth();
    const crmd_body platform = add_typed(world, CRM_KINEMATIC, box(6, 0.2, 6), xy(0, -0.1), NULL);
    const crmd_body load = launch(world, box(1, 0.4, 1), xy(0, 0.2), NULL, xy(1, 0.5), 1e4);
    crmd_body_set_velocity(world, platform, xy(1, 0.5));
    run(world, 4);
    assert_vec_near(crmd_body_position(world, platform), xy(4, 1.9), 1e-3);
    assert_vec_near(crmd_body_position(world, load), xy(4, 2.2), RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(change_of_type_freezes_and_frees_a_body) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body lower = add_dynamic(world, cube(1), xy(0, 3), NULL);
    const crmd_body upper = add_dynamic(world, cube(1), xy(0, 4), NULL);
    crmd_body_set_type(world, lower, CRM_STATIC);
    run(world, 2);
    assert_near(crmd_body_position(world, lower).y, 3, 0);
    assert_near(crmd_body_position(world, upper).y, 4, RESTING_ERROR);
    assert_relative(crmd_body_mass(world, lower).mass, 1000.0, 1e-5);

    crmd_body_set_type(world, lower, CRM_KINEMATIC);
    crmd_body_set_velocity(world, lower, xy(0, 0.5));
    run(world, 2);
    assert_near(crmd_body_position(world, upper).y, 5, RESTING_ERROR);

    crmd_body_set_type(world, lower, CRM_DYNAMIC);
    run(world, 3);
    assert_int_equal(crmd_body_type(world, lower), CRM_DYNAMIC);
    assert_near(crmd_body_position(world, upper).y, 1.5, 2 * RESTING_ERROR);
    crmd_world_destroy(world);
}

TEST(disabled_body_keeps_its_state_and_meets_nothing) {
    crmd_world *world = outer_space();
    const crmd_body ghost = launch(world, cube(1), xy(0, 0), NULL, xy(0, 2), 0);
    const crmd_body shot = launch(world, ball(0.1), xy(-2, 0), NULL, xy(5, 0), 0);
    crmd_body_set_enabled(world, ghost, false);
    run(world, 1);
    assert_false(crmd_body_is_enabled(world, ghost));
    assert_vec_near(crmd_body_position(world, ghost), xy(0, 0), 0);
    assert_vec_near(crmd_body_position(world, shot), xy(3, 0), 1e-4);

    crmd_body_set_enabled(world, ghost, true);
    run(world, 1);
    assert_vec_near(crmd_body_position(world, ghost), xy(0, 2), 1e-4);
    crmd_world_destroy(world);
}

TEST(user_data_comes_back_from_bodies_shapes_and_moves) {
    int first, second;
    crmd_world *world = earth();
    const crmd_body body =
        crmd_body_create(world, &(crmd_body_def){.shape = {ball(1), .user_data = &second}, .user_data = &first});
    const crmd_shape shape = first_shape(world, body);
    assert_ptr_equal(crmd_body_user_data(world, body), &first);
    assert_ptr_equal(crmd_shape_user_data(world, shape), &second);
    crmd_body_set_user_data(world, body, &second);
    crmd_shape_set_user_data(world, shape, &first);
    step(world);
    crmd_placement move;
    assert_int_equal(crmd_world_moved_bodies(world, &move, 1), 1);
    assert_ptr_equal(move.user_data, &second);
    assert_ptr_equal(crmd_shape_user_data(world, shape), &first);
    crmd_world_destroy(world);
}

TEST(lists_report_their_length_and_respect_the_capacity) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crmd_body_set_awake(world, add_dynamic(world, cube(1), xy(-5, 0.5), NULL), false);
    for (int i = 0; i < 3; i++) add_dynamic(world, ball(0.5), xy(2 * i, 5), NULL);
    step(world);
    crmd_placement moves[3] = {0};
    assert_int_equal(crmd_world_bodies(world, NULL, 0), 5);
    assert_int_equal(crmd_world_moved_bodies(world, moves, 2), 3);
    assert_vec_near(moves[1].pose.position, crmd_body_position(world, moves[1].body), 0);
    assert_int_equal(moves[2].body.id, 0);
    const crm_stats stats = crmd_world_stats(world);
    assert_int_equal(stats.bodies, 5);
    assert_int_equal(stats.shapes, 5);
    assert_int_equal(stats.awake_bodies, 3);
    crmd_world_destroy(world);
}

TEST(shape_reports_its_body_geometry_pose_and_bounds) {
    crmd_world *world = outer_space();
    const crmd_body body = crmd_body_create(
        world, &(crmd_body_def){.position = xy(5, 0), .rotation = turned_z(PI / 2), .shape.geometry = ball(1)});
    const crmd_shape arm = crmd_shape_create(world, body, &(crmd_shape_def){box(4, 1, 2), .position = xy(3, 0)});
    crmd_shape shapes[2];
    assert_int_equal(crmd_body_shapes(world, body, shapes, 2), 2);
    assert_same(shapes[1], arm);
    assert_same(crmd_shape_body(world, arm), body);
    assert_false(crmd_shape_is_sensor(world, arm));
    assert_vec_near(crmd_shape_geometry(world, arm).size, xyz(4, 1, 2), 0);
    assert_vec_near(crmd_to_world(crmd_shape_pose(world, arm), xy(2, 0)), xy(5, 5), 1e-5);
    assert_vec_near(crmd_to_local(crmd_shape_pose(world, arm), xy(5, 5)), xy(2, 0), 1e-5);
    assert_vec_near(crmd_shape_bounds(world, arm).min, xyz(4.5, 1, -1), 1e-4);
    assert_vec_near(crmd_shape_bounds(world, arm).max, xyz(5.5, 5, 1), 1e-4);
    crmd_world_destroy(world);
}

TEST(shape_keeps_its_own_copy_of_material_and_points) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    crm_material material = {.friction = 0.3f};
    const crmd_body body = add_dynamic(world, hexagon(0.5, 1), xy(0, 0.6), &material);
    material.restitution = 1;
    hexagon(2, 2);
    run(world, 1);
    assert_near(crmd_shape_material(world, first_shape(world, body)).restitution, 0, 0);
    assert_int_equal(crmd_shape_geometry(world, first_shape(world, body)).point_count, IS_3D ? 12 : 6);
    assert_near(crmd_body_position(world, body).y, 0.5, RESTING_ERROR);
    crmd_world_destroy(world);
}

static void edit_at_random(crmd_world *world, crmd_body body, crmd_vec home, rng *random) {
    switch (below(random, 6)) {
    case 0: crmd_body_destroy(world, body); break;
    case 1: crmd_body_set_enabled(world, body, !crmd_body_is_enabled(world, body)); break;
    case 2: crmd_body_teleport(world, body, (crmd_pose){home, any_rotation(random)}); break;
    case 3: crmd_body_set_type(world, body, below(random, 4) ? CRM_DYNAMIC : CRM_STATIC); break;
    case 4: crmd_body_set_awake(world, body, below(random, 2)); break;
    default:
        crmd_shape_create(world, body, &(crmd_shape_def){.geometry = convex_shape(below(random, CONVEX_KINDS), 0.25)});
        crmd_shape_destroy(world, first_shape(world, body));
    }
}

TEST(churn_keeps_the_counts_right_and_the_bodies_in_their_room) {
    enum { SLOTS = IS_3D ? 64 : 49, SIDE = IS_3D ? 4 : 7 };
    rng random = {3};
    crmd_world *world = earth();
    add_room(world, 3, 1, NULL);
    crmd_body bodies[SLOTS] = {0};
    event_log logged = {0};
    for (int n = 0; n < 900; n++) {
        const int slot = below(&random, SLOTS);
        const crmd_vec home = lattice_point(slot, SIDE, 2.8);
        if (crmd_body_exists(world, bodies[slot]))
            edit_at_random(world, bodies[slot], home, &random);
        else
            bodies[slot] = add_dynamic(world, convex_shape(n, 0.25), home, NULL);
        record_step(world, STEP, &logged);

        int alive = 0;
        for (int i = 0; i < SLOTS; i++) {
            if (!crmd_body_exists(world, bodies[i])) continue;
            alive++;
            assert_at_most(max_coordinate_of(world, bodies[i]), 3);
        }
        assert_int_equal(crmd_world_stats(world).bodies, alive + 1);
        assert_int_equal(crmd_world_stats(world).shapes, alive + 2 * CRMD_DIMENSIONS);
    }
    for (int i = 0; i < SLOTS; i++)
        if (crmd_body_exists(world, bodies[i])) crmd_body_destroy(world, bodies[i]);
    record_step(world, STEP, &logged);
    assert_int_equal(crmd_world_stats(world).pairs, 0);
    assert_at_least(logged.totals[CRM_CONTACT_BEGIN], 100);
    assert_int_equal(logged.totals[CRM_CONTACT_END], logged.totals[CRM_CONTACT_BEGIN]);
    crmd_world_destroy(world);
}

TEST(body_made_after_the_first_step_meets_a_tilted_plane) {
    crmd_world *world = earth();
    add_static(world, crmd_plane(xy(0.6, 0.8)), crmd_zero(), NULL);
    step(world);
    const crmd_body late = add_dynamic(world, ball(0.5), xy(0, 1), NULL);
    run(world, 1);
    assert_near(crmd_dot(crmd_body_position(world, late), xy(0.6, 0.8)), 0.5, RESTING_ERROR);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_definitions_make_a_world_without_gravity_and_a_dynamic_body),
        cmocka_unit_test(teleport_keeps_velocity_and_hits_nothing_on_the_way),
        cmocka_unit_test(teleported_static_body_is_met_at_its_new_place),
        cmocka_unit_test(move_to_arrives_on_time_and_stops_there),
        cmocka_unit_test(kinematic_platform_carries_its_load_and_is_not_pushed_back),
        cmocka_unit_test(change_of_type_freezes_and_frees_a_body),
        cmocka_unit_test(disabled_body_keeps_its_state_and_meets_nothing),
        cmocka_unit_test(user_data_comes_back_from_bodies_shapes_and_moves),
        cmocka_unit_test(lists_report_their_length_and_respect_the_capacity),
        cmocka_unit_test(shape_reports_its_body_geometry_pose_and_bounds),
        cmocka_unit_test(shape_keeps_its_own_copy_of_material_and_points),
        cmocka_unit_test(body_made_after_the_first_step_meets_a_tilted_plane),
        cmocka_unit_test(churn_keeps_the_counts_right_and_the_bodies_in_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
