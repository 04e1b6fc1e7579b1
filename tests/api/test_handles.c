// A handle that is null, stale or from another world is an error, and never reaches an object.
#include "refusal.h"

static void check_body_is_unreachable(refusal_scene *scene, crmd_body body) {
    crmd_world *world = scene->world;
    const crmd_vec v = xy(1, 1);
    assert_false(crmd_body_exists(world, body));
    assert_int_equal(scene->messages, 0);
    assert_bad_handle(scene, crmd_body_destroy(world, body), "body_destroy");
    assert_bad_handle(scene, crmd_body_teleport(world, body, (crmd_pose){0}), "body_teleport");
    assert_bad_handle(scene, crmd_body_move_to(world, body, (crmd_pose){0}, 1), "body_move_to");
    assert_bad_handle(scene, crmd_body_set_velocity(world, body, v), "body_set_velocity");
    assert_bad_handle(scene, crmd_body_set_angular_velocity(world, body, spin_z(1)), "body_set_angular_velocity");
    assert_bad_handle(scene, crmd_body_apply_force(world, body, v), "body_apply_force");
    assert_bad_handle(scene, crmd_body_apply_force_at(world, body, v, v), "body_apply_force_at");
    assert_bad_handle(scene, crmd_body_apply_torque(world, body, spin_z(1)), "body_apply_torque");
    assert_bad_handle(scene, crmd_body_apply_impulse(world, body, v), "body_apply_impulse");
    assert_bad_handle(scene, crmd_body_apply_impulse_at(world, body, v, v), "body_apply_impulse_at");
    assert_bad_handle(scene, crmd_body_apply_angular_impulse(world, body, spin_z(1)), "body_apply_angular_impulse");
    assert_bad_handle(scene, crmd_body_set_constant_force(world, body, v), "body_set_constant_force");
    assert_bad_handle(scene, crmd_body_set_mass(world, body, NULL), "body_set_mass");
    assert_bad_handle(scene, crmd_body_set_type(world, body, CRM_STATIC), "body_set_type");
    assert_bad_handle(scene, crmd_body_set_enabled(world, body, false), "body_set_enabled");
    assert_bad_handle(scene, crmd_body_set_awake(world, body, false), "body_set_awake");
    assert_bad_handle(scene, crmd_body_set_never_sleep(world, body, true), "body_set_never_sleep");
    assert_bad_handle(scene, crmd_body_set_sleep_speed(world, body, 1), "body_set_sleep_speed");
    assert_bad_handle(scene, crmd_body_set_locks(world, body, CRM_LOCK_X), "body_set_locks");
    assert_bad_handle(scene, crmd_body_set_linear_damping(world, body, 1), "body_set_linear_damping");
    assert_bad_handle(scene, crmd_body_set_angular_damping(world, body, 1), "body_set_angular_damping");
    assert_bad_handle(scene, crmd_body_set_user_data(world, body, scene), "body_set_user_data");
    assert_refused(scene, !crmd_shape_create(world, body, &(crmd_shape_def){.geometry = ball(1)}).id, "shape_create");
    assert_refused(scene, crmd_length(crmd_body_position(world, body)) == 0, "body_position");
    assert_refused(scene, crmd_length(crmd_body_velocity(world, body)) == 0, "body_velocity");
    assert_refused(scene, crmd_body_mass(world, body).mass == 0, "body_mass");
    assert_refused(scene, crmd_body_shapes(world, body, NULL, 0) == 0, "body_shapes");
    assert_refused(scene, crmd_body_contacts(world, body, NULL, 0) == 0, "body_contacts");
    assert_refused(scene, !crmd_body_is_awake(world, body), "body_is_awake");
    assert_refused(scene, crmd_body_sleep_speed(world, body) == 0, "body_sleep_speed");
    assert_refused(scene, !crmd_body_user_data(world, body), "body_user_data");
}

static void check_shape_is_unreachable(refusal_scene *scene, crmd_shape shape) {
    crmd_world *world = scene->world;
    assert_false(crmd_shape_exists(world, shape));
    assert_int_equal(scene->messages, 0);
    assert_bad_handle(scene, crmd_shape_destroy(world, shape), "shape_destroy");
    assert_bad_handle(scene, crmd_shape_set_material(world, shape, &crm_rubber), "shape_set_material");
    assert_bad_handle(scene, crmd_shape_set_filter(world, shape, (crm_filter){0}), "shape_set_filter");
    assert_bad_handle(scene, crmd_shape_set_user_data(world, shape, scene), "shape_set_user_data");
    assert_refused(scene, !crmd_shape_body(world, shape).id, "shape_body");
    assert_refused(scene, crmd_shape_geometry(world, shape).type == CRM_NO_GEOMETRY, "shape_geometry");
}

TEST(null_handles_are_refused) {
    check_body_is_unreachable(*state, (crmd_body){0});
    check_shape_is_unreachable(*state, (crmd_shape){0});
}

// Reported as dimforge/rapier#783.
TEST(stale_handle_does_not_reach_the_body_that_took_its_slot) {
    refusal_scene *scene = *state;
    const crmd_body stale_body = scene->body;
    const crmd_shape stale_shape = scene->shape;
    assert_ok(crmd_body_destroy(scene->world, stale_body));
    scene->body = launch(scene->world, ball(1), xy(3, 4), NULL, xy(5, 6), 0);
    set_baseline(scene);
    check_body_is_unreachable(scene, stale_body);
    check_shape_is_unreachable(scene, stale_shape);
    assert_vec_near(crmd_body_velocity(scene->world, scene->body), xy(5, 6), 0);
}

TEST(handle_stays_stale_however_often_its_slot_is_reused) {
    crmd_world *world = earth();
    const crmd_body first = crmd_body_create(world, NULL);
    crmd_body_destroy(world, first);
    for (int i = 0; i < 70000; i++) {
        const crmd_body next = crmd_body_create(world, NULL);
        assert_false(crmd_body_exists(world, first));
        crmd_body_destroy(world, next);
    }
    crmd_world_destroy(world);
}

TEST(handle_from_another_world_is_refused) {
    crmd_world *other = earth();
    add_floor(other, NULL);
    const crmd_body twin = add_dynamic(other, cube(1), xy(0, 0.5), NULL);
    check_body_is_unreachable(*state, twin);
    check_shape_is_unreachable(*state, first_shape(other, twin));
    crmd_world_destroy(other);
}

TEST(made_up_handles_are_refused) {
    refusal_scene *scene = *state;
    check_body_is_unreachable(scene, (crmd_body){UINT64_MAX});
    check_shape_is_unreachable(scene, (crmd_shape){UINT64_MAX});
}

TEST(worlds_with_one_tag_give_the_same_ids) {
    uint64_t ids[3];
    for (int i = 0; i < 3; i++) {
        crmd_world *world = world_from((crmd_world_def){.tag = i < 2 ? 41 : 42});
        ids[i] = crmd_body_create(world, NULL).id;
        crmd_world_destroy(world);
    }
    assert_int_equal(ids[0], ids[1]);
    assert_int_not_equal(ids[0], ids[2]);
}

TEST(null_world_fails_quietly) {
    const refusal_scene *scene = *state;
    int count = -1;
    crmd_world_destroy(NULL);
    assert_int_not_equal(crmd_world_step(NULL, STEP), CRM_OK);
    assert_int_not_equal(crmd_world_set_gravity(NULL, xy(0, 0)), CRM_OK);
    assert_int_not_equal(crmd_body_destroy(NULL, scene->body), CRM_OK);
    assert_int_not_equal(crmd_shape_destroy(NULL, scene->shape), CRM_OK);
    assert_int_equal(crmd_body_create(NULL, NULL).id, 0);
    assert_false(crmd_body_exists(NULL, scene->body));
    assert_false(crmd_shape_exists(NULL, scene->shape));
    assert_vec_near(crmd_body_position(NULL, scene->body), xy(0, 0), 0);
    assert_vec_near(crmd_world_gravity(NULL), xy(0, 0), 0);
    assert_vec_near(crmd_world_momentum(NULL), xy(0, 0), 0);
    assert_near(crmd_world_kinetic_energy(NULL), 0, 0);
    assert_int_equal(crmd_world_bodies(NULL, NULL, 0), 0);
    assert_int_equal(crmd_world_moved_bodies(NULL, NULL, 0), 0);
    assert_int_equal(crmd_world_stats(NULL).bodies, 0);
    assert_non_null(crmd_world_error(NULL));
    crmd_world_events(NULL, &count);
    assert_int_equal(count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(null_handles_are_refused),
        SCENE_TEST(stale_handle_does_not_reach_the_body_that_took_its_slot),
        cmocka_unit_test(handle_stays_stale_however_often_its_slot_is_reused),
        SCENE_TEST(handle_from_another_world_is_refused),
        SCENE_TEST(made_up_handles_are_refused),
        cmocka_unit_test(worlds_with_one_tag_give_the_same_ids),
        SCENE_TEST(null_world_fails_quietly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
