// Edits in place of a height field in 3D, and of a chain in 2D.
#include "hills.h"

// A place on the diagonal of the ground.
static crmd_vec above(double along, double height) { return xyz(along, height, along); }

static double height_of(const crmd_world *world, crmd_body body) { return crmd_body_position(world, body).y; }

TEST(edited_ground_is_the_ground_made_afresh) {
    rng random = {1};
    hills *ground = make_hills(MOST_SIDE, 1);
    const crmd_query_filter surface = {.skip_inside = true};
    crmd_world *edited = outer_space();
    const crmd_shape shape = add_scaled(edited, surface_of(ground), crmd_zero(), crmd_zero());
    for (int round = 0; round < 12; round++) {
        const int first = round ? below(&random, MOST_SIDE) : 0, last = first + below(&random, MOST_SIDE - first);
        assert_ok(level_surface(edited, shape, ground, first, last, uniform(&random, -3 * round, 3 * round)));
        crmd_world *fresh = outer_space();
        add_scaled(fresh, surface_of(ground), crmd_zero(), crmd_zero());
        for (int i = 0; i < 40; i++) {
            const crmd_vec from = crmd_add(above(MOST_SIDE / 2.0, 0), in_cube(&random, MOST_SIDE / 2.0));
            const crmd_vec path = on_sphere(&random, 60);
            crmd_hit hits[2];
            assert_int_equal(crmd_world_cast_ray(edited, from, path, &surface, &hits[0]),
                             crmd_world_cast_ray(fresh, from, path, &surface, &hits[1]));
            assert_int_equal(hits[0].part, hits[1].part);
            assert_near(hits[0].distance, hits[1].distance, 1e-4);
        }
        crmd_world_destroy(fresh);
    }
    crmd_world_destroy(edited);
}

TEST(rising_ground_lifts_all_that_is_on_it_and_wakes_nothing_else) {
    hills *ground = make_hills(20, 0);
    crmd_world *world = earth();
    const crmd_shape shape = add_scaled(world, surface_of(ground), crmd_zero(), crmd_zero());
    crmd_body stack[3], singles[CONVEX_KINDS];
    for (int i = 0; i < 3; i++) stack[i] = add_dynamic(world, cube(0.8), above(3, 0.4 + 0.8 * i), NULL);
    for (int i = 0; i < CONVEX_KINDS; i++)
        singles[i] = add_dynamic(world, convex_shape(i, 0.2), above(4.3 + i, 0.2), NULL);
    const crmd_body far = add_dynamic(world, cube(1), xyz(16, 0.5, 4), NULL);
    const crmd_body hero = crmd_character_create(world, &(crmd_character_def){cube(0.5), .position = above(9, 0.26)});
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){above(10, 0.1), above(11, 0.1), .segments = 4});
    const crmd_particles sand =
        crmd_particles_create(world, &(crmd_particles_def){.capacity = 1, .collide = true, .friction = 1});
    assert_ok(crmd_particles_emit(world, sand, &(crmd_emitter){.position = above(11.6, 0.1)}, 1));
    run(world, 1.5);
    assert_false(crmd_body_is_awake(world, stack[0]) || crmd_body_is_awake(world, far));
    const crmd_body in_cave = add_dynamic(world, ball(0.2), above(5, -0.5), NULL);

    const double heights[] = {1, 1.03, 9, 8.5};
    for (int round = 0; round < COUNT(heights); round++) {
        const double height = heights[round];
        assert_ok(level_surface(world, shape, ground, 1, 13, height));
        assert_true(crmd_body_is_awake(world, stack[2]) && !crmd_body_is_awake(world, far));
        if (!round) assert_near(height_of(world, in_cave), -0.5, 0);
        for (int i = 0; i < 50; i++) {
            assert_ok(crmd_character_move(world, hero, xy(0, -2), crmd_zero(), STEP, NULL));
            step(world);
            if (height != 8.5) assert_at_most(speed_of(world, stack[2]), 0.1); // there it falls and lands
        }
        for (int i = 0; i < 3; i++)
            assert_vec_near(crmd_body_position(world, stack[i]), above(3, height + 0.4 + 0.8 * i), 4 * RESTING_ERROR);
        for (int i = 0; i < CONVEX_KINDS; i++) assert_near(height_of(world, singles[i]), height + 0.2, RESTING_ERROR);
        assert_near(height_of(world, hero), height + 0.25, 0.02);
        assert_between(crmd_rig_point_position(world, rope, 2).y, height, height + 0.1);
        crmd_vec grain;
        assert_int_equal(crmd_particles_read(world, sand, &grain, NULL, NULL, 1), 1);
        assert_between(grain.y, height, height + 0.02);
    }
    crmd_world_destroy(world);
}

TEST(nothing_falls_through_ground_that_keeps_changing) {
    enum { SIDE = 12, BODIES = 8 };
    rng random = {2};
    for (int turned_over = 0; turned_over < 2; turned_over++) {
        hills *ground = make_hills(SIDE, 0);
        const crmd_vec scale = turned_over ? xyz(-0.5, -2, 1) : crmd_splat(1);
        crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, turned_over ? GRAVITY : -GRAVITY)});
        const crmd_shape shape = add_scaled(world, surface_of(ground), crmd_zero(), scale);
        assert_ok(level_surface(world, shape, ground, 0, SIDE - 1, 30));
        assert_ok(level_surface(world, shape, ground, 1, SIDE - 2, 0));
        crmd_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++)
            bodies[i] = add_dynamic(world, convex_shape(i, 0.15), crmd_mul(scale, above(2 + i, 0.3)), NULL);
        for (int round = 0; round < 40; round++) {
            const int first = 1 + below(&random, SIDE - 3);
            assert_ok(
                level_surface(world, shape, ground, first, first + below(&random, 2), uniform(&random, -1.5, 1.5)));
            run(world, 3 * STEP);
            for (int i = 0; i < BODIES; i++) {
                const crmd_query_filter fixed = {.skip_dynamic = true};
                crmd_hit hit;
                assert_true(crmd_world_cast_ray(world, crmd_body_position(world, bodies[i]), xy(0, -99 * scale.y),
                                                &fixed, &hit));
                assert_at_least(hit.distance, 0.05);
            }
        }
        check_copies_go_on_alike(world, 0.5);
        crmd_world_destroy(world);
    }
}

TEST(an_edit_leaves_the_other_users_of_the_geometry_alone_and_can_be_rolled_back) {
    hills *ground = make_hills(10, 0);
    crmd_shared_geometry *shared = share(surface_of(ground));
    crmd_world *world = earth();
    crmd_shape shapes[2];
    for (int i = 0; i < 2; i++) shapes[i] = add_scaled(world, crmd_shared(shared), xy(20 * i, 0), xyz(1, 2, 1));
    crmd_shared_geometry_release(shared);
    crmd_snapshot *before = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, before));
    const uint64_t hash = crmd_world_hash(world);
    for (int round = 0; round < 2; round++) {
        assert_ok(level_surface(world, shapes[0], ground, 2, 5, 1.5));
        assert_ok(set_surface_material(world, shapes[0], 3, 1));
        assert_int_not_equal(crmd_world_hash(world), hash);
        for (int i = 0; i < 2; i++) {
            const crmd_hit hit = ground_under(world, 20 * i + 3.4, 3.3);
            assert_near(hit.point.y, i ? 0 : 3, 1e-4);
            assert_int_equal(crmd_shape_part_material(world, hit.shape, hit.part).id, two_materials[!i].id);
        }
        check_copies_go_on_alike(world, STEP);
        assert_ok(crmd_world_restore(world, before));
        assert_near(ground_under(world, 3.4, 3.3).point.y, 0, 1e-4);
    }
    crmd_snapshot_destroy(before);
    crmd_world_destroy(world);
}

TEST(a_new_material_acts_on_what_rests_there) {
    hills *ground = make_hills(10, 0);
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0.45 * GRAVITY, -GRAVITY)});
    const crmd_shape shape = add_scaled(world, surface_of(ground), crmd_zero(), crmd_zero());
    const crmd_body crate = add_dynamic(world, box(0.4, 0.1, 0.4), above(3.3, 0.05), &two_materials[0]);
    run(world, 1.5);
    assert_false(crmd_body_is_awake(world, crate));
    assert_ok(set_surface_material(world, shape, 3, 1));
    run(world, 0.5);
    assert_relative(crmd_body_velocity(world, crate).x, 0.5 * GRAVITY * (0.45 - sqrt(0.6 * 0.2)), 0.05);
    crmd_world_destroy(world);
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    for (int call = 1, failures = 1; failures; call++) {
        hills *ground = make_hills(10, 0);
        failing_allocator memory_use = {0};
        crmd_world *world =
            crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .allocator = {allocate, release, &memory_use}});
        crmd_shared_geometry *shared = share(surface_of(ground));
        const crmd_shape shape = add_scaled(world, crmd_shared(shared), crmd_zero(), crmd_zero());
        crmd_shared_geometry_release(shared);
        const crmd_body crate = add_dynamic(world, cube(0.5), above(3.5, 0.25), NULL);
        run(world, 0.1);
        memory_use.failing_call = memory_use.calls + call;
        failures = 0;
        for (int edit = 0; edit < 2; edit++) {
            const uint64_t hash = crmd_world_hash(world);
            const crm_status status =
                edit ? set_surface_material(world, shape, 3, 1) : level_surface(world, shape, ground, 2, 5, 2);
            if (status == CRM_OK) continue;
            assert_int_equal(status, CRM_OUT_OF_MEMORY);
            assert_int_equal(crmd_world_hash(world), hash);
            failures++;
            edit--;
        }
        memory_use.failing_call = 0;
        run(world, 0.1);
        assert_near(height_of(world, crate), 2.25, RESTING_ERROR);
        crmd_world_destroy(world);
        assert_int_equal(memory_use.bytes, 0);
    }
}

#ifdef HAS_MESHES
TEST(a_hole_drops_what_is_over_it_and_filling_it_lifts_what_it_cuts) {
    crmd_world *world = earth();
    const crmd_shape field = add_scaled(world, surface_of(make_hills(10, 0)), crmd_zero(), crmd_zero());
    const crmd_body crate = add_dynamic(world, cube(0.5), above(3.5, 0.25), NULL);
    run(world, 1);
    for (int deep = 0; deep < 2; deep++) {
        assert_ok(set_surface_material(world, field, 3, CRM_HOLE));
        assert_int_equal(crmd_shape_cell_material(world, field, 3, 3), CRM_HOLE);
        while (height_of(world, crate) > (deep ? -0.3 : -0.05)) step(world);
        assert_ok(set_surface_material(world, field, 3, 0));
        run(world, 1);
        if (deep)
            assert_at_most(height_of(world, crate), -GRAVITY / 2);
        else
            assert_near(height_of(world, crate), 0.25, RESTING_ERROR);
    }
    crmd_world_destroy(world);
}

TEST(a_bad_edit_is_refused_with_the_cause) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_shape field = add_scaled(world, surface_of(make_hills(4, 0)), xy(50, 0), crmd_zero());
    const float heights[] = {1, NAN};
    assert_ok(crmd_shape_set_heights(world, field, (crmd_field_patch){3, 1, 1, 1}, heights));
    assert_near(crmd_shape_height(world, field, 3, 1), 1, 0);
    assert_int_equal(crmd_shape_samples(world, field).rows, 4);
    set_baseline(scene);
    const crmd_field_patch pair = {0, 0, 2, 1};
    assert_bad_argument(scene, crmd_shape_set_heights(world, field, pair, heights), "heights[1] finite");
    assert_bad_argument(scene, crmd_shape_set_heights(world, field, pair, NULL), "heights null");
    assert_bad_argument(scene, crmd_shape_set_heights(world, field, (crmd_field_patch){3, 0, 2, 1}, heights),
                        "columns 2");
    assert_bad_argument(scene, crmd_shape_set_heights(world, scene->shape, pair, heights), "no height field");
    assert_bad_argument(scene, set_surface_material(world, field, 1, 2), "materials[0] 2");
    assert_bad_argument(scene, set_surface_material(world, field, 3, 1), "x 3");
    assert_refused(scene, crmd_shape_height(world, field, 0, -1) == 0, "z -1");
}
#define OWN_TESTS cmocka_unit_test(a_hole_drops_what_is_over_it_and_filling_it_lifts_what_it_cuts)
#else
TEST(a_slope_that_sinks_a_little_leaves_the_ball_above_it_where_it_is) {
    crmd_vec points[] = {xy(1, 0.6), xy(0.25, 0.16), xy(0, 0), xy(-1, 0)};
    for (int i = 0; i < 20; i++) {
        crmd_world *world = earth();
        const crmd_shape chain = first_shape(
            world, add_static(world, crmd_chain(&(crmd_chain_def){points, .point_count = 4}), xy(0, 0), NULL));
        const crmd_vec place = xy(-0.02 - 0.01 * i, 0.37);
        const crmd_body body = add_dynamic(world, ball(0.3), place, NULL);
        assert_ok(crmd_shape_set_chain_points(world, chain, 0, (const crmd_vec[]){xy(1, 0.59), xy(0.25, 0.15)}, 2));
        assert_vec_near(crmd_body_position(world, body), place, 0);
        crmd_world_destroy(world);
    }
}

TEST(the_wall_of_a_loop_pushes_what_it_sweeps_over) {
    crmd_world *world = outer_space();
    const crmd_vec room[] = {{0, 0}, {0, 4}, {0, 4}, {8, 4}, {8, 0}};
    const crmd_chain_def def = {room, COUNT(room), .loop = true};
    const crmd_shape walls = add_scaled(world, crmd_chain(&def), crmd_zero(), crmd_zero());
    const crmd_body inside = add_dynamic(world, ball(0.3), xy(1, 2), NULL),
                    outside = add_dynamic(world, ball(0.3), xy(-0.4, 2), NULL);
    step(world);
    assert_ok(crmd_shape_set_chain_points(world, walls, 0, (const crmd_vec[]){{3, -1}, {3, 5}}, 2));
    check_copies_go_on_alike(world, 0.2);
    assert_near(crmd_body_position(world, inside).x, 3.3, RESTING_ERROR);
    assert_vec_near(crmd_body_position(world, outside), xy(-0.4, 2), 0);
    // The segment that closes the loop has moved, and the one that had no length is there now.
    crmd_hit hit;
    assert_true(crmd_world_cast_ray(world, xy(5.5, -3), xy(0, 3), NULL, &hit) && hit.part == 4);
    assert_near(hit.point.y, -0.5, 1e-5);
    assert_true(crmd_world_cast_ray(world, xy(1.5, 9), xy(0, -9), NULL, &hit) && hit.part == 1);
    crmd_world_destroy(world);
}

TEST(a_bad_edit_is_refused_with_the_cause) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_shape chain = add_scaled(world, surface_of(make_hills(4, 0)), xy(50, 0), crmd_zero());
    const crmd_vec points[] = {{0, 1}, {NAN, 0}};
    assert_ok(crmd_shape_set_chain_points(world, chain, 3, points, 1));
    assert_vec_near(crmd_shape_chain_point(world, chain, 3), points[0], 0);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_shape_set_chain_points(world, chain, 0, points, 2), "points[1] finite");
    assert_bad_argument(scene, crmd_shape_set_chain_points(world, chain, 0, NULL, 2), "points null");
    assert_bad_argument(scene, crmd_shape_set_chain_points(world, chain, 3, points, 2), "count 2");
    assert_bad_argument(scene, crmd_shape_set_chain_points(world, scene->shape, 0, points, 1), "no chain");
    assert_bad_argument(scene, set_surface_material(world, chain, 1, 2), "materials[0] 2");
    assert_bad_argument(scene, set_surface_material(world, chain, -1, 1), "first 3");
    assert_refused(scene, crmd_shape_chain_point(world, chain, 4).x == 0, "index 4");
}
#define OWN_TESTS                                                                                                      \
    cmocka_unit_test(a_slope_that_sinks_a_little_leaves_the_ball_above_it_where_it_is),                                \
        cmocka_unit_test(the_wall_of_a_loop_pushes_what_it_sweeps_over)
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_ground_is_the_ground_made_afresh),
        cmocka_unit_test(rising_ground_lifts_all_that_is_on_it_and_wakes_nothing_else),
        cmocka_unit_test(nothing_falls_through_ground_that_keeps_changing),
        cmocka_unit_test(an_edit_leaves_the_other_users_of_the_geometry_alone_and_can_be_rolled_back),
        cmocka_unit_test(a_new_material_acts_on_what_rests_there),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
        SCENE_TEST(a_bad_edit_is_refused_with_the_cause),
        OWN_TESTS};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
