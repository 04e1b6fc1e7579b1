// The short ways to make a material, to reach a body's shape and bounds, and to do arithmetic on vectors.
#include "stage.h"

// A crate at v slides v^2 / (2 friction g).
static double slide_with(const crm_material *material) {
    crmd_world *world = earth();
    add_floor(world, material);
    const crmd_body crate = launch(world, box(1, 0.2, 1), xy(0, 0.1), material, xy(3, 0), 0);
    run(world, 3);
    const double distance = crmd_body_position(world, crate).x;
    crmd_world_destroy(world);
    return distance;
}

TEST(a_material_can_start_from_the_default) {
    assert_relative(slide_with(CRM_MATERIAL(.restitution = 0.5f)), 9 / (2 * 0.6 * GRAVITY), 0.02);
    const crm_material changed =
        crm_with_density(crm_with_restitution(crm_with_friction(crm_default_material, 0.2f), 0.25f), 500);
    assert_relative(slide_with(&changed), 9 / (2 * 0.2 * GRAVITY), 0.02);
    assert_true(changed.static_friction == 0.2f && changed.restitution == 0.25f && changed.density == 500);
}

TEST(a_body_gives_its_first_shape_and_the_bounds_of_all) {
    crmd_world *world = outer_space();
    const crmd_body body =
        crmd_body_create(world, &(crmd_body_def){.position = xy(5, 0), .rotation = turned_z(PI / 2)});
    assert_int_equal(crmd_body_shape(world, body).id, 0);
    assert_vec_near(crmd_body_bounds(world, body).max, xy(5, 0), 0);
    const crmd_shape first = crmd_shape_create(world, body, &(crmd_shape_def){.geometry = box(4, 1, 1)});
    crmd_shape_create(world, body, &(crmd_shape_def){.geometry = ball(1), .position = xy(2, 0)});
    assert_same(crmd_body_shape(world, body), first);
    assert_vec_near(crmd_body_bounds(world, body).min, xyz(4, -2, -1), 1e-5);
    assert_vec_near(crmd_body_bounds(world, body).max, xyz(6, 3, 1), 1e-5);
    crmd_world_destroy(world);
}

TEST(vectors_have_their_arithmetic) {
    const crmd_vec a = xy(3, 4), b = xy(-1, 2);
    assert_vec_near(crmd_vec_add(a, b), xy(2, 6), 0);
    assert_vec_near(crmd_vec_sub(a, b), xy(4, 2), 0);
    assert_vec_near(crmd_vec_scale(a, 2), xy(6, 8), 0);
    assert_vec_near(crmd_vec_lerp(a, b, 0.25f), xy(2, 3.5), 0);
    assert_near(crmd_vec_dot(a, b), 5, 0);
    assert_spin_near(crmd_vec_cross(a, b), spin_z(10), 0);
    assert_near(crmd_vec_length(a), 5, 0);
    assert_near(crmd_vec_distance(a, b), sqrt(20), 1e-6);
    assert_vec_near(crmd_vec_normalize(a), xy(0.6, 0.8), 1e-6);
    assert_vec_near(crmd_vec_normalize(crmd_zero()), crmd_zero(), 0);
    assert_vec_near(crmd_vec_rotate(turned_z(PI / 2), a), xy(-4, 3), 1e-5);
    assert_vec_near(crmd_vec_unrotate(turned_z(PI / 2), a), xy(4, -3), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_material_can_start_from_the_default),
        cmocka_unit_test(a_body_gives_its_first_shape_and_the_bounds_of_all),
        cmocka_unit_test(vectors_have_their_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
