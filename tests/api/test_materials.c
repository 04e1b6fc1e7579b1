// Presets and the pair table.
#include "refusal.h"

// The kinetic friction that a block shows by how far it slides on a floor.
static double sliding_friction(crmd_world *world, const crm_material *block, const crm_material *floor) {
    add_floor(world, floor);
    const crmd_body body = launch(world, box(1, 0.2, 1), xy(0, 0.1), block, level(1.5), 0);
    run(world, 6);
    const crmd_vec end = crmd_body_position(world, body);
    crmd_world_destroy(world);
    return 1.5 * 1.5 / (2 * GRAVITY * hypot(end.x, IS_3D ? crmd_at(end, 2) : 0));
}

TEST(presets_are_listed_by_id_and_are_valid) {
    crmd_world *world = earth();
    assert_at_least(CRM_PRESETS, 13);
    for (int i = 0; i < CRM_PRESETS; i++) {
        const crm_material *preset = crm_presets[i].material;
        assert_int_equal(preset->id, i);
        const crmd_body body = add_dynamic(world, cube(1), xy(2 * i, 0), preset);
        const crm_material kept = crmd_shape_material(world, first_shape(world, body));
        assert_relative(crmd_body_mass(world, body).mass, preset->density, 1e-6);
        assert_true(kept.id == preset->id && kept.static_friction == preset->static_friction);
        assert_true(kept.softness == preset->softness);
    }
    crmd_world_destroy(world);
}

TEST(friction_belongs_to_the_pair) {
    assert_relative(sliding_friction(earth(), &crm_ice, &crm_ice), 0.03, 0.03);
    assert_relative(sliding_friction(earth(), &crm_rubber, &crm_concrete), 0.8, 0.03);
    assert_relative(sliding_friction(earth(), &crm_ice, &crm_steel), 0.03, 0.03);
    assert_relative(sliding_friction(earth(), &crm_stone, &crm_ice), sqrt(0.5 * 0.03), 0.03);
}

TEST(changed_copy_of_a_preset_goes_by_the_mixing_rule) {
    crmd_world *world = earth();
    crm_material wet = crm_rubber;
    wet.density = 500;
    assert_near(crmd_world_pairing(world, &crm_concrete, &wet).friction, 0.8f, 0);
    wet.friction = 0.15f;
    assert_relative(crmd_world_pairing(world, &crm_concrete, &wet).friction, sqrt(0.15 * 0.6), 1e-6);
    crmd_world_destroy(world);
}

TEST(entries_are_set_replaced_and_removed_in_any_order) {
    crmd_world *world = earth();
    rng random = {1};
    float expected[8][8] = {{0}};
    for (int i = 0; i < 400; i++) {
        const int a = below(&random, 8), b = below(&random, 8), c = below(&random, 8);
        const crm_material first = {.id = CRM_FIRST_OWN_MATERIAL + a}, second = {.id = CRM_FIRST_OWN_MATERIAL + b};
        const crm_pairing pairing = {.friction = i % 3 ? (float)i : 0};
        assert_ok(crmd_world_set_pairing(world, &first, &second, i % 3 ? &pairing : NULL));
        expected[a][b] = expected[b][a] = pairing.friction;
        const crm_pairing found = crmd_world_pairing(world, &(crm_material){.id = CRM_FIRST_OWN_MATERIAL + c}, &first);
        assert_true(found.friction == expected[a][c] && found.static_friction == expected[a][c]);
    }
    crmd_world_set_pairing(world, &crm_concrete, &crm_rubber, &(crm_pairing){.friction = 0.25f});
    assert_relative(sliding_friction(world, &crm_rubber, &crm_concrete), 0.25, 0.03);
}

TEST(entry_sets_the_bounce_and_wakes_what_it_changes) {
    const crm_material felt = {.friction = 1, .id = CRM_FIRST_OWN_MATERIAL};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(2, -GRAVITY)});
    add_floor(world, &felt);
    const crmd_body block = add_dynamic(world, cube(1), xy(0, 0.5), &felt);
    run(world, 1);
    assert_false(crmd_body_is_awake(world, block));
    crmd_world_set_pairing(world, &felt, &felt, &(crm_pairing){.restitution = 0.5f});
    run(world, 1);
    assert_relative(crmd_body_velocity(world, block).x, 2.0, 0.02);
    crmd_world_set_gravity(world, crmd_zero());
    const crmd_body shot = launch(world, ball(0.5), xy(-9, 1), &felt, xy(0, -4), 0);
    run(world, 0.5);
    assert_relative(crmd_body_velocity(world, shot).y, 2.0, 1e-4);
    crmd_world_destroy(world);
}

TEST(bad_entries_are_refused) {
    refusal_scene *scene = *state;
    const crm_pairing fine = {0}, wild = {.restitution = 2};
    assert_bad_argument(scene, crmd_world_set_pairing(scene->world, &slick, &crm_ice, &fine), "set_pairing a.id 0");
    assert_bad_argument(scene, crmd_world_set_pairing(scene->world, &crm_ice, NULL, &fine), "b null");
    assert_bad_argument(scene, crmd_world_set_pairing(scene->world, &crm_ice, &crm_ice, &wild), "restitution 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_are_listed_by_id_and_are_valid),
        cmocka_unit_test(friction_belongs_to_the_pair),
        cmocka_unit_test(changed_copy_of_a_preset_goes_by_the_mixing_rule),
        cmocka_unit_test(entries_are_set_replaced_and_removed_in_any_order),
        cmocka_unit_test(entry_sets_the_bounce_and_wakes_what_it_changes),
        SCENE_TEST(bad_entries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
