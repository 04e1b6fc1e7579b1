// Each bad argument is refused with a message that names the function, the field and the value.
#include "refusal.h"

#define assert_no_body(scene, words, ...)                                                                              \
    assert_refused(scene, !crmd_body_create((scene)->world, &(crmd_body_def){__VA_ARGS__}).id, "body_create " words)

// A bad shape is refused both on its own and as a body's first.
#define assert_no_shape(scene, words, ...)                                                                             \
    do {                                                                                                               \
        const crmd_shape_def bad = {__VA_ARGS__};                                                                      \
        assert_refused(scene, !crmd_shape_create((scene)->world, (scene)->body, &bad).id, "shape_create " words);      \
        assert_no_body(scene, words, .shape = bad);                                                                    \
    } while (0)

#define assert_no_material(scene, field, value, text)                                                                  \
    do {                                                                                                               \
        const crm_material material = {.field = (value)};                                                              \
        assert_no_shape(scene, #field " " text, .geometry = ball(1), .material = &material);                           \
        assert_bad_argument(scene, crmd_shape_set_material((scene)->world, (scene)->shape, &material),                 \
                            "shape_set_material " #field " " text);                                                    \
    } while (0)

static crmd_rotation rotation_of_nans(void) {
    crmd_rotation rotation;
    memset(&rotation, 0xFF, sizeof rotation);
    return rotation;
}

TEST(body_with_a_value_that_is_not_finite_is_refused) {
    refusal_scene *scene = *state;
    assert_no_body(scene, "position nan", .position.y = NAN);
    assert_no_body(scene, "rotation nan", .rotation = rotation_of_nans());
    assert_no_body(scene, "velocity inf", .velocity.x = INFINITY);
    assert_no_body(scene, "angular_velocity -inf", .angular_velocity = spin_z(-INFINITY));
    assert_no_body(scene, "constant_force nan", .constant_force.x = NAN);
    assert_no_body(scene, "mass inf", .mass = INFINITY);
    assert_no_body(scene, "linear_damping nan", .linear_damping = NAN);
}

TEST(body_with_a_value_out_of_range_is_refused) {
    refusal_scene *scene = *state;
    assert_no_body(scene, "mass -2", .mass = -2);
    assert_no_body(scene, "angular_damping -3", .angular_damping = -3);
    assert_no_body(scene, "type 7", .type = (crm_body_type)7);
}

TEST(shape_without_a_positive_finite_size_is_refused) {
    refusal_scene *scene = *state;
    assert_no_shape(scene, "radius 0", .geometry = ball(0));
    assert_no_shape(scene, "radius -0.5", .geometry = ball(-0.5));
    assert_no_shape(scene, "radius nan", .geometry = ball(NAN));
    assert_no_shape(scene, "radius inf", .geometry = ball(INFINITY));
    assert_no_shape(scene, "radius 0", .geometry = capsule(1, 0));
    assert_no_shape(scene, "nan", .geometry = capsule(NAN, 1));
    assert_no_shape(scene, "size 0", .geometry = box(1, 0, 1));
    assert_no_shape(scene, "size -4", .geometry = box(-4, 1, 1));
    assert_no_shape(scene, "position inf", .geometry = ball(1), .position.x = INFINITY);
    assert_no_shape(scene, "rotation nan", .geometry = ball(1), .rotation = rotation_of_nans());
    assert_no_shape(scene, "type 99", .geometry.type = (crm_geometry_type)99);
}

TEST(empty_or_flat_hull_is_refused) {
    refusal_scene *scene = *state;
    const crmd_vec flat[] = {xyz(0, 0, 0), xyz(1, 1, 0), xyz(2, 2, 1), xyz(3, 3, 5), xyz(-1, -1, 2)};
    const crmd_vec same[] = {xy(1, 2), xy(1, 2), xy(1, 2), xy(1, 2)};
    const crmd_vec with_nan[] = {xyz(0, 0, 0), xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 1), xyz(NAN, 1, 1)};
    assert_no_shape(scene, "point", .geometry = crmd_hull(flat, 0, 0));
    assert_no_shape(scene, "point -1", .geometry = crmd_hull(flat, -1, 0));
    assert_no_shape(scene, "point", .geometry = crmd_hull(NULL, 4, 0));
    assert_no_shape(scene, "point", .geometry = crmd_hull(flat, COUNT(flat), 0));
    assert_no_shape(scene, "point", .geometry = crmd_hull(same, COUNT(same), 0));
    assert_no_shape(scene, "point nan", .geometry = crmd_hull(with_nan, COUNT(with_nan), 0));
    assert_no_shape(scene, "radius -1", .geometry = crmd_hull(with_nan, 4, -1));
}

TEST(plane_needs_a_normal_and_a_body_that_is_not_dynamic) {
    refusal_scene *scene = *state;
    assert_no_body(scene, "normal zero", .type = CRM_STATIC, .shape.geometry = crmd_plane(xy(0, 0)));
    assert_no_shape(scene, "plane", .geometry = crmd_plane(xy(0, 1)));
    const crmd_body ground = add_static(scene->world, crmd_plane(xy(0, 1)), xy(0, -9), NULL);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_body_set_type(scene->world, ground, CRM_DYNAMIC), "body_set_type plane");
}

TEST(impossible_material_is_refused) {
    refusal_scene *scene = *state;
    assert_no_material(scene, density, -5, "-5");
    assert_no_material(scene, friction, -1, "-1");
    assert_no_material(scene, static_friction, NAN, "nan");
    assert_no_material(scene, restitution, 1.5f, "1.5");
    assert_no_material(scene, rolling_resistance, -1, "-1");
    assert_no_material(scene, spin_friction, INFINITY, "inf");
    assert_no_material(scene, softness, -1, "-1");
    assert_no_material(scene, kick, NAN, "nan");
    assert_no_material(scene, surface_speed, INFINITY, "inf");
}

TEST(push_that_is_not_finite_is_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_body body = scene->body;
    const crmd_vec good = xy(1, 1), bad = xy(1, NAN);
    assert_bad_argument(scene, crmd_body_apply_force(world, body, bad), "body_apply_force force nan");
    assert_bad_argument(scene, crmd_body_apply_force_at(world, body, good, bad), "body_apply_force_at point nan");
    assert_bad_argument(scene, crmd_body_apply_torque(world, body, spin_z(INFINITY)), "body_apply_torque inf");
    assert_bad_argument(scene, crmd_body_apply_impulse(world, body, bad), "body_apply_impulse nan");
    assert_bad_argument(scene, crmd_body_apply_impulse_at(world, body, good, bad), "body_apply_impulse_at point nan");
    assert_bad_argument(scene, crmd_body_apply_angular_impulse(world, body, spin_z(NAN)), "apply_angular_impulse nan");
    assert_bad_argument(scene, crmd_body_set_constant_force(world, body, bad), "body_set_constant_force nan");
    step(world);
    assert_between(speed_of(world, body), 0, 3);
}

TEST(bad_setting_is_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_body body = scene->body;
    const crmd_pose nowhere = {.position.x = NAN}, origin = {0};
    assert_bad_argument(scene, crmd_body_set_velocity(world, body, xy(INFINITY, 0)), "body_set_velocity inf");
    assert_bad_argument(scene, crmd_body_set_angular_velocity(world, body, spin_z(NAN)), "set_angular_velocity nan");
    assert_bad_argument(scene, crmd_body_teleport(world, body, nowhere), "body_teleport position nan");
    assert_bad_argument(scene, crmd_body_move_to(world, scene->platform, nowhere, 1), "body_move_to position nan");
    assert_bad_argument(scene, crmd_body_move_to(world, scene->platform, origin, -1), "body_move_to seconds -1");
    assert_bad_argument(scene, crmd_body_move_to(world, body, origin, 1), "body_move_to kinematic");
    assert_bad_argument(scene, crmd_body_set_type(world, body, (crm_body_type)7), "body_set_type 7");
    assert_bad_argument(scene, crmd_body_set_linear_damping(world, body, -1), "body_set_linear_damping damping -1");
    assert_bad_argument(scene, crmd_body_set_angular_damping(world, body, -2), "body_set_angular_damping damping -2");
    assert_near(crmd_body_linear_damping(world, body), 0, 0);
    assert_bad_argument(scene, crmd_world_set_gravity(world, xy(0, NAN)), "world_set_gravity nan");
    assert_vec_near(crmd_world_gravity(world), xy(0, -GRAVITY), 0);
}

TEST(impossible_mass_is_refused) {
    refusal_scene *scene = *state;
    const crmd_mass masses[] = {
        {.mass = 0}, {.mass = -3}, {.mass = 1, .center.x = NAN}, {.mass = 1, .inertia = crmd_inertia_uniform(-1)}};
    const char *const words[] = {"body_set_mass 0", "body_set_mass -3", "body_set_mass center nan",
                                 "body_set_mass inertia"};
    for (int i = 0; i < COUNT(masses); i++)
        assert_bad_argument(scene, crmd_body_set_mass(scene->world, scene->body, &masses[i]), words[i]);
}

TEST(negative_or_endless_step_is_refused) {
    refusal_scene *scene = *state;
    assert_bad_argument(scene, crmd_world_step(scene->world, -0.25f), "world_step seconds -0.25");
    assert_bad_argument(scene, crmd_world_step(scene->world, NAN), "world_step seconds nan");
    assert_bad_argument(scene, crmd_world_step(scene->world, INFINITY), "world_step seconds inf");
}

TEST(zero_step_does_nothing_and_keeps_pending_forces) {
    refusal_scene *scene = *state;
    assert_ok(crmd_world_step(scene->world, 0));
    assert_int_equal(crmd_world_hash(scene->world), scene->hash);
    assert_int_equal(scene->messages, 0);

    const crmd_body speck = crmd_body_create(scene->world, &(crmd_body_def){.position = xy(0, 50)});
    crmd_body_apply_force(scene->world, speck, xy(60, 0));
    assert_ok(crmd_world_step(scene->world, 0));
    step(scene->world);
    assert_near(crmd_body_velocity(scene->world, speck).x, 1, 1e-5);
}

TEST(bad_world_is_refused_through_its_log) {
    const struct {
        crmd_world_def def;
        const char *words;
    } cases[] = {{{.gravity.y = NAN}, "gravity nan"},
                 {{.units_per_meter = -1}, "units_per_meter -1"},
                 {{.substep_rate = INFINITY}, "substep_rate inf"},
                 {{.impact_threshold = NAN}, "impact_threshold nan"},
                 {{.threads = -2}, "threads -2"},
                 {{.tag = 1u << 20}, "tag"}};
    for (int i = 0; i < COUNT(cases); i++) {
        refusal_scene listener = {0};
        crmd_world_def def = cases[i].def;
        assert_null(crmd_world_create(&def));
        def.log = (crm_log){record_message, &listener};
        assert_null(crmd_world_create(&def));
        assert_int_equal(listener.messages, 1);
        if (!mentions(listener.message, "world_create") || !mentions(listener.message, cases[i].words))
            fail_msg("wanted \"%s\" in \"%s\"", cases[i].words, listener.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(body_with_a_value_that_is_not_finite_is_refused),
        SCENE_TEST(body_with_a_value_out_of_range_is_refused),
        SCENE_TEST(shape_without_a_positive_finite_size_is_refused),
        SCENE_TEST(empty_or_flat_hull_is_refused),
        SCENE_TEST(plane_needs_a_normal_and_a_body_that_is_not_dynamic),
        SCENE_TEST(impossible_material_is_refused),
        SCENE_TEST(push_that_is_not_finite_is_refused),
        SCENE_TEST(bad_setting_is_refused),
        SCENE_TEST(impossible_mass_is_refused),
        SCENE_TEST(negative_or_endless_step_is_refused),
        SCENE_TEST(zero_step_does_nothing_and_keeps_pending_forces),
        cmocka_unit_test(bad_world_is_refused_through_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
