// A game that is handed a world, as after loading one, can find all that is in it and read back how it was made.
#include "refusal.h"

static crmd_world *reloaded(crmd_world *world) {
    const size_t size = crmd_world_save(world, NULL, 0);
    void *bytes = test_malloc(size);
    crmd_world_save(world, bytes, size);
    crmd_world_destroy(world);
    world = crmd_world_load(bytes, size, &(crmd_world_def){.log.write = fail_on_message});
    test_free(bytes);
    return world;
}

// Of three objects the second has been destroyed.
#define assert_lists_the_outer_two(list, world, made, type)                                                            \
    do {                                                                                                               \
        type found[3] = {{0}};                                                                                         \
        assert_int_equal(list(world, NULL, 0), 2);                                                                     \
        assert_int_equal(list(world, found, 1), 2);                                                                    \
        assert_int_equal(found[1].id, 0);                                                                              \
        assert_int_equal(list(world, found, 3), 2);                                                                    \
        assert_same(found[0], (made)[0]);                                                                              \
        assert_same(found[1], (made)[2]);                                                                              \
        assert_int_equal(found[2].id, 0);                                                                              \
    } while (0)

TEST(a_loaded_world_lists_what_it_holds) {
    crmd_world *world = world_from((crmd_world_def){.units_per_meter = 32});
    assert_int_equal(crmd_world_joints(world, NULL, 0) + crmd_world_rigs(world, NULL, 0), 0);
    assert_int_equal(crmd_world_regions(world, NULL, 0) + crmd_world_particles(world, NULL, 0), 0);
    const crmd_body body = add_dynamic(world, ball(8), xy(0, 0), NULL);
    crmd_joint joints[3];
    crmd_rig rigs[3];
    crmd_region regions[3];
    crmd_particles sets[3];
    for (int i = 0; i < 3; i++) {
        joints[i] = crmd_joint_create(world, &(crmd_joint_def){.type = CRM_WELD_JOINT, .body_b = body, .collide = i});
        rigs[i] = crmd_rope_create(world, &(crmd_rope_def){.to = xy(64, i)});
        regions[i] = crmd_region_create(world, &(crmd_region_def){.drag = 1});
        sets[i] = crmd_particles_create(world, &(crmd_particles_def){.capacity = 8, .emitter.rate = (float)i});
    }
    crmd_joint_destroy(world, joints[1]);
    crmd_rig_destroy(world, rigs[1]);
    crmd_region_destroy(world, regions[1]);
    crmd_particles_destroy(world, sets[1]);

    world = reloaded(world);
    assert_near(crmd_world_units_per_meter(world), 32, 0);
    assert_lists_the_outer_two(crmd_world_joints, world, joints, crmd_joint);
    assert_lists_the_outer_two(crmd_world_rigs, world, rigs, crmd_rig);
    assert_lists_the_outer_two(crmd_world_regions, world, regions, crmd_region);
    assert_lists_the_outer_two(crmd_world_particles, world, sets, crmd_particles);
    assert_false(crmd_joint_read(world, joints[0]).collide);
    assert_true(crmd_joint_read(world, joints[2]).collide);
    assert_near(crmd_particles_emitter(world, sets[2]).rate, 2, 0);
    crmd_world_destroy(world);
}

TEST(a_shape_tells_where_it_is_on_its_body) {
    crmd_world *world = outer_space();
    const crmd_body body = crmd_body_create(
        world, &(crmd_body_def){.position = xy(5, 1), .rotation = turned_z(1), .shape.geometry = ball(1)});
    const crmd_shape ledge =
        crmd_shape_create(world, body, &(crmd_shape_def){cube(1), xy(3, 0), turned_z(0.5), .one_way = xy(0, 7)});
    const crmd_pose local = crmd_shape_local_pose(world, ledge);
    assert_vec_near(local.position, xy(3, 0), 1e-6);
    assert_near(angle_between(local.rotation, turned_z(0.5)), 0, 1e-5);
    assert_vec_near(crmd_to_world(crmd_body_pose(world, body), local.position), crmd_shape_pose(world, ledge).position,
                    1e-5);
    assert_vec_near(crmd_shape_one_way(world, ledge), xy(0, 1), 1e-6);
    assert_vec_near(crmd_shape_one_way(world, first_shape(world, body)), xy(0, 0), 0);
    crmd_world_destroy(world);
}

TEST(a_tile_map_tells_its_size_and_a_contact_its_cell) {
    crmd_world *world = earth();
    crmd_tile_map_def def = {.cells = (const uint16_t[]){1, 1, 1, 0, 0, 0}};
    memcpy(&def.size, (const int[]){3, 2, 1}, sizeof def.size);
    const crmd_shape map = first_shape(world, add_static(world, crmd_tile_map(&def), xy(0, 0), NULL));
    const crmd_cell size = crmd_shape_grid_size(world, map);
    assert_memory_equal(&size, &def.size, sizeof size);

    const crmd_body crate = add_dynamic(world, cube(0.4), xyz(2.5, 1.2, 0.5), NULL);
    run(world, 0.2);
    crmd_contact contact;
    assert_int_equal(crmd_body_contacts(world, crate, &contact, 1), 1);
    assert_int_equal(contact.part, 2);
    crmd_world_destroy(world);
}

TEST(a_region_holds_the_points_of_its_geometry_and_reads_back_alike) {
    crmd_world *world = world_from((crmd_world_def){.units_per_meter = 4});
    const crmd_geometry forms[] = {ball(2), box(6, 2, 3), crmd_plane(xy(0, 1)), {0}};
    const crmd_pose pose = {xy(1, -1), turned(spin_xyz(0.4, -2, 2.2))};
    for (int form = 0; form < COUNT(forms); form++) {
        const crmd_region made = crmd_region_create(
            world, &(crmd_region_def){forms[form], pose.position, pose.rotation, .ignore = 6, .gravity = xy(1, 2),
                                      .replaces_gravity = true, .attraction = 3, .attraction_radius = 4,
                                      .flow = xy(5, 6), .drag = 7, .density = 800});
        const crmd_region_def def = crmd_region_read(world, made);
        assert_true(def.ignore == 6 && def.replaces_gravity && def.attraction == 3 && def.attraction_radius == 4);
        assert_true(def.gravity.y == 2 && def.flow.y == 6 && def.drag == 7 && def.drag_coefficient == 0.5f);
        assert_relative(def.density, 800.0, 1e-6);
        const crmd_region again = crmd_region_create(world, &def);
        for (int i = 0; i < lattice_size(10); i++) {
            const crmd_vec local = lattice_point(i, 10, 3.5), point = crmd_to_world(pose, local);
            const bool inside[] = {crmd_length(local) < 2, crmd_smallest(crmd_sub(xyz(3, 1, 1.5), crmd_abs(local))) > 0,
                                   local.y < 0, true};
            assert_int_equal(crmd_region_contains(world, made, point), inside[form]);
            assert_int_equal(crmd_region_contains(world, again, point), inside[form]);
        }
    }
    crmd_world_destroy(world);
}

TEST(a_point_is_held_while_its_pin_or_body_lasts) {
    crmd_world *world = earth();
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){.to = xy(2, 0), .segments = 2});
    const crmd_body weight = add_dynamic(world, ball(0.1), xy(2, 0), NULL);
    crmd_rig_pin(world, rope, 0, xy(0, 0));
    crmd_rig_attach(world, rope, 2, weight);
    for (int point = 0; point < 3; point++) assert_int_equal(crmd_rig_point_is_held(world, rope, point), point != 1);
    crmd_rig_release(world, rope, 0);
    crmd_body_destroy(world, weight);
    for (int point = 0; point < 3; point++) assert_false(crmd_rig_point_is_held(world, rope, point));
    crmd_world_destroy(world);
}

TEST(only_a_living_character_is_one) {
    crmd_world *world = earth();
    const crmd_body character = crmd_character_create(world, &(crmd_character_def){.geometry = cube(1)});
    assert_true(crmd_character_exists(world, character));
    crmd_body_destroy(world, character);
    assert_false(crmd_character_exists(world, character));
    assert_false(crmd_character_exists(world, add_typed(world, CRM_KINEMATIC, cube(1), xy(0, 0), NULL)));
    crmd_world_destroy(world);
}

TEST(the_status_of_a_call_that_returns_a_handle_is_kept) {
    refusal_scene *scene = *state;
    assert_ok(crmd_world_error_status(scene->world));
    assert_refused(scene, !crmd_body_create(scene->world, &(crmd_body_def){.mass = -1}).id, "mass");
    assert_int_equal(crmd_world_error_status(scene->world), CRM_BAD_ARGUMENT);
    assert_refused(scene, !crmd_shape_body(scene->world, (crmd_shape){0}).id, "null");
    assert_int_equal(crmd_world_error_status(scene->world), CRM_BAD_HANDLE);
}

TEST(bad_readings_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_refused(scene, crmd_world_joints(world, NULL, 1) == 0, "world_joints null");
    assert_refused(scene, crmd_world_rigs(world, NULL, -1) == 0, "world_rigs capacity");
    assert_refused(scene, crmd_shape_grid_size(world, scene->shape).x == 0, "shape_grid_size tile");
    assert_refused(scene, crmd_region_read(world, (crmd_region){0}).drag == 0, "region_read null");
    assert_refused(scene, !crmd_region_contains(world, (crmd_region){0}, xy(0, 0)), "region_contains null");
    assert_refused(scene, crmd_particles_emitter(world, (crmd_particles){0}).rate == 0, "particles_emitter null");
    assert_refused(scene, !crmd_rig_point_is_held(world, (crmd_rig){0}, 0), "rig_point_is_held null");
}

TEST(the_back_end_is_the_one_that_the_flags_ask_for) {
#if defined(CAROM_NO_SIMD)
    assert_string_equal(crmd_simd_name(), "plain C");
#elif defined(CAROM_NO_AVX2) || (defined(__MINGW64__) && !defined(__clang__))
    assert_string_not_equal(crmd_simd_name(), "AVX2");
#elif defined(__AVX2__)
    assert_string_equal(crmd_simd_name(), "AVX2");
#elif defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(_WIN32)
    assert_string_equal(crmd_simd_name(), __builtin_cpu_supports("avx2") ? "AVX2" : "SSE2");
#elif defined(__SSE2__)
    assert_string_equal(crmd_simd_name(), "SSE2");
#else
    assert_non_null(strstr("NEON, WASM SIMD, plain C", crmd_simd_name()));
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_lists_what_it_holds),
        cmocka_unit_test(a_shape_tells_where_it_is_on_its_body),
        cmocka_unit_test(a_tile_map_tells_its_size_and_a_contact_its_cell),
        cmocka_unit_test(a_region_holds_the_points_of_its_geometry_and_reads_back_alike),
        cmocka_unit_test(a_point_is_held_while_its_pin_or_body_lasts),
        cmocka_unit_test(only_a_living_character_is_one),
        SCENE_TEST(the_status_of_a_call_that_returns_a_handle_is_kept),
        SCENE_TEST(bad_readings_are_refused),
        cmocka_unit_test(the_back_end_is_the_one_that_the_flags_ask_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
