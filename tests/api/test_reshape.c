// Shapes that change in place: what they become, what they keep, and how they push what is in their way.
#include "event_log.h"
#include "refusal.h"

static void assert_same_form(const crmd_world *world, crmd_body body, crmd_body expected) {
    const crmd_bounds a = crmd_body_bounds(world, body), b = crmd_body_bounds(world, expected);
    assert_vec_near(a.min, b.min, 1e-4);
    assert_vec_near(a.max, b.max, 1e-4);
    assert_vec_near(crmd_body_center(world, body), crmd_body_center(world, expected), 1e-4);
    assert_relative(crmd_body_mass(world, body).mass, crmd_body_mass(world, expected).mass, 1e-4);
    assert_relative(moment_about_z(crmd_body_mass(world, body).inertia),
                    moment_about_z(crmd_body_mass(world, expected).inertia), 1e-4);
}

// Kinds that are not centred on their origin come last. A hull's points last until the next call.
enum { FORMS = CONVEX_KINDS + 2 + IS_3D };
static crmd_geometry form(int kind) {
    static crmd_vec storage[6];
    if (kind < CONVEX_KINDS) return convex_shape(kind, 0.3);
    if (kind == CONVEX_KINDS) return crmd_capsule(xy(0.2, 0), xy(1, 0.5), 0.1f);
    if (kind == CONVEX_KINDS + 1) return prism((const crmd_vec[]){xy(0, 0), xy(1, 0), xy(0.2, 0.7)}, 3, 0.5, storage);
    return (crmd_geometry){.type = CRM_CONE, .size = xyz(0.4, 1, 0.4)};
}

static crmd_body add_placed(crmd_world *world, crmd_geometry geometry, crmd_vec scale) {
    return crmd_body_create(
        world, &(crmd_body_def){.disabled = true, .shape = {geometry, xy(1, 2), turned_z(0.5), .scale = scale}});
}

TEST(a_changed_shape_is_what_its_definition_would_have_made) {
    crmd_world *world = outer_space();
    const crmd_vec scales[] = {crmd_splat(1), xyz(2, -2, 2), crmd_splat(0.25f)};
    for (int from = 0; from < FORMS; from++) {
        for (int to = 0; to < FORMS; to++) {
            const crmd_vec first = scales[(from + to) % 3], second = scales[to % 3];
            const crmd_body body = add_placed(world, form(from), first);
            const crmd_shape shape = crmd_body_shape(world, body);
            assert_ok(crmd_shape_set_geometry(world, shape, form(to)));
            assert_same_form(world, body, add_placed(world, form(to), first));
            assert_ok(crmd_shape_set_scale(world, shape, second));
            assert_vec_near(crmd_shape_scale(world, shape), second, 0);
            assert_same_form(world, body, add_placed(world, form(to), second));
            assert_ok(crmd_shape_set_geometry(world, shape, form(from)));
            assert_same_form(world, body, add_placed(world, form(from), second));
        }
    }
    crmd_world_destroy(world);
}

TEST(a_scale_does_not_drift_and_survives_saving) {
    crmd_world *world = outer_space();
    const crmd_body body = add_placed(world, form(CONVEX_KINDS + 1), crmd_zero());
    const crmd_shape shape = crmd_body_shape(world, body);
    for (int i = 0; i < 500; i++) crmd_shape_set_scale(world, shape, xyz(1.5 + sin(i), 1.5 + cos(0.3 * i), 1));
    static char bytes[1 << 14];
    crmd_world *loaded = crmd_world_load(bytes, crmd_world_save(world, bytes, sizeof bytes), NULL);
    assert_ok(crmd_shape_set_scale(loaded, shape, crmd_zero()));
    assert_same_form(loaded, body, add_placed(loaded, form(CONVEX_KINDS + 1), crmd_zero()));
    crmd_world_destroy(loaded);
    crmd_world_destroy(world);
}

TEST(a_piece_changes_about_its_own_position) {
    crmd_world *world = outer_space();
    crmd_piece pieces[] = {{cube(1), .position = xy(-2, 0)}, {form(CONVEX_KINDS + 1), .position = xy(2, 0)}};
    const crmd_body body = add_placed(world, crmd_compound(pieces, 2), crmd_splat(2));
    crmd_shape shapes[2];
    crmd_body_shapes(world, body, shapes, 2);
    assert_ok(crmd_shape_set_geometry(world, shapes[1], pieces[1].geometry = ball(0.4)));
    assert_same_form(world, body, add_placed(world, crmd_compound(pieces, 2), crmd_splat(2)));
    crmd_world_destroy(world);
}

TEST(a_shape_that_is_moved_takes_its_mass_along_and_keeps_touching) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body body = add_dynamic(world, cube(1), xy(0, 0.5), NULL);
    const crmd_shape shape = crmd_body_shape(world, body);
    run(world, 1);
    event_log logged = {0};
    for (int i = 1; i <= 30; i++) {
        assert_ok(crmd_shape_set_local_pose(world, shape, (crmd_pose){.position = level(0.1 * i)}));
        record_step(world, STEP, &logged);
    }
    assert_int_equal(logged.count, 0);
    assert_vec_near(crmd_shape_local_pose(world, shape).position, level(3), 0);
    assert_vec_near(crmd_body_center(world, body), crmd_add(level(3), xy(0, 0.5)), RESTING_ERROR);
    assert_vec_near(crmd_body_position(world, body), xy(0, 0.5), RESTING_ERROR);
    crmd_world_destroy(world);
}

// A floor whose top is y = 0: a thin slab, or tiles.
static void add_ground(crmd_world *world, bool tiled) {
    static uint16_t cells[64];
    for (int i = 0; i < COUNT(cells); i++) cells[i] = 1;
    crmd_tile_map_def map = {.cells = cells};
    memcpy(&map.size, (const int[]){8, 1, 8}, sizeof map.size);
    if (tiled)
        add_static(world, crmd_tile_map(&map), xyz(-4, -1, -4), NULL);
    else
        add_static(world, box(20, 0.02, 20), xy(0, -0.01), NULL);
}

TEST(a_shape_that_grows_rises_from_the_floor_with_no_event_and_no_jump) {
    static const int frames[] = {1, 5, 30, 120};
    for (int way = 0; way < 4 * CONVEX_KINDS * COUNT(frames); way++) {
        crmd_world *world = earth();
        const int count = frames[way / (4 * CONVEX_KINDS)];
        add_ground(world, way & 1);
        const crmd_body fruit =
            add_dynamic(world, convex_shape(way / 4, 0.1), xy(0, 0.1), way & 2 ? &crm_rubber : NULL);
        run(world, 0.7);
        event_log logged = {0};
        for (int i = 1; i <= count + 60; i++) {
            const float scale = 1 + 4 * fminf((float)i / (float)count, 1);
            assert_ok(crmd_shape_set_scale(world, crmd_body_shape(world, fruit), crmd_splat(scale)));
            record_step(world, STEP, &logged);
            assert_between(crmd_body_position(world, fruit).y, 0.095, 0.1 * scale + 0.001);
        }
        assert_int_equal(logged.count + logged.lost_time, 0);
        assert_vec_near(crmd_body_position(world, fruit), xy(0, 0.5), 2 * RESTING_ERROR);
        assert_false(crmd_body_is_awake(world, fruit));
        crmd_world_destroy(world);
    }
}

TEST(a_shape_that_grows_lifts_a_stack_with_no_event) {
    static const int frames[] = {1, 10, 30, 120};
    for (int way = 0; way < COUNT(frames); way++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        crmd_body crates[4];
        for (int i = 0; i < 4; i++) crates[i] = add_dynamic(world, cube(0.4), xy(0, 0.2 + 0.4 * i), NULL);
        run(world, 1);
        event_log logged = {0};
        for (int i = 1; i <= frames[way] + 90; i++) {
            const double side = 0.4 + 0.4 * fmin((double)i / frames[way], 1);
            assert_ok(crmd_shape_set_geometry(world, crmd_body_shape(world, crates[1]), cube(side)));
            record_step(world, STEP, &logged);
            assert_at_most(crmd_body_position(world, crates[3]).y, 1 + side + RESTING_ERROR);
        }
        assert_int_equal(logged.count, 0);
        assert_vec_near(crmd_body_position(world, crates[3]), xy(0, 1.8), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(growth_in_space_parts_bodies_and_gives_them_no_speed) {
    crmd_world *world = outer_space();
    const crmd_body fruit = launch(world, ball(0.1), crmd_zero(), &elastic, crmd_zero(), 1);
    const crmd_body other = launch(world, ball(0.1), xy(0.2, 0), &elastic, crmd_zero(), 3);
    event_log logged = {0};
    for (int i = 0; i <= 60; i++) {
        crmd_shape_set_geometry(world, crmd_body_shape(world, fruit), ball(0.1 + 0.4 * fmin(i / 30.0, 1)));
        record_step(world, STEP, &logged);
    }
    assert_int_equal(logged.totals[CRM_CONTACT_BEGIN], 1);
    assert_int_equal(logged.count, 1);
    assert_near(crmd_body_position(world, fruit).x, -0.3, RESTING_ERROR);
    assert_near(crmd_body_position(world, other).x, 0.3, RESTING_ERROR);
    assert_at_most(speed_of(world, fruit), 0.01);
    crmd_world_destroy(world);
}

TEST(a_static_shape_that_changes_wakes_what_rests_on_it) {
    crmd_world *world = earth();
    const crmd_shape pillar = crmd_body_shape(world, add_static(world, cube(2), xy(0, -1), NULL));
    const crmd_body crate = add_dynamic(world, cube(0.5), xy(0, 0.25), NULL);
    for (int i = 0; i < 3; i++) {
        static const float heights[] = {1.1f, 0.5f, 0.51f};
        run(world, 1);
        assert_false(crmd_body_is_awake(world, crate));
        assert_ok(crmd_shape_set_scale(world, pillar, xy(1, heights[i])));
        run(world, 1);
        assert_near(crmd_body_position(world, crate).y, heights[i] - 0.75, RESTING_ERROR);
    }
    crmd_world_destroy(world);
}

TEST(a_sensor_that_changes_sends_only_true_events) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_shape blast = crmd_body_shape(world, add_sensor(world, ball(0.05), xy(0, 0.5)));
    const crmd_body crate = add_dynamic(world, cube(1), xy(2.5, 0.5), NULL);
    run(world, 1);
    event_log logged = {0};
    for (int i = 0; i < 60; i++) {
        crmd_shape_set_geometry(world, blast, ball(3.05 - 0.1 * abs(i - 30)));
        record_step(world, STEP, &logged);
        assert_int_equal(logged.totals[CRM_SENSOR_ENTER], i >= 20);
        assert_int_equal(logged.totals[CRM_SENSOR_EXIT], i > 40);
    }
    assert_false(crmd_body_is_awake(world, crate));
    crmd_world_destroy(world);
}

// The pair was made with the larger box first, and a normal that turned with the ball would be a slope.
TEST(a_box_that_becomes_a_ball_rolls_on_a_dynamic_body) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    launch(world, box(1.2, 0.2, 1.2), xy(0, 0.1), NULL, crmd_zero(), 1000);
    const crmd_body body = launch(world, box(2, 0.2, 2), xy(0, 0.3), NULL, crmd_zero(), 100);
    run(world, 0.5);
    crmd_shape_set_geometry(world, crmd_body_shape(world, body), ball(0.1));
    crmd_body_set_velocity(world, body, xy(0.2, 0));
    crmd_body_set_angular_velocity(world, body, spin_z(-2));
    event_log logged = {0};
    record(world, 2, &logged);
    assert_int_equal(logged.count, 0);
    assert_relative(crmd_body_velocity(world, body).x, 0.2, 0.01);
    crmd_world_destroy(world);
}

TEST(terrain_is_replaced_and_moved_under_what_rests_on_it) {
    crmd_world *world = earth();
    add_ground(world, true);
    crmd_placement ground;
    crmd_world_bodies(world, &ground, 1);
    const crmd_shape shape = crmd_body_shape(world, ground.body);
    const crmd_body crate = add_dynamic(world, cube(0.5), xy(0, 0.25), NULL);
    run(world, 1);
    event_log logged = {0};
    crmd_tile_map_def map = {.cell_size = xyz(8, 1.05, 8), .cells = (const uint16_t[]){1}};
    memcpy(&map.size, (const int[]){1, 1, 1}, sizeof map.size);
    assert_ok(crmd_shape_set_geometry(world, shape, crmd_tile_map(&map)));
    record(world, 1, &logged);
    assert_near(crmd_body_position(world, crate).y, 0.3, RESTING_ERROR);
    assert_ok(crmd_shape_set_local_pose(world, shape, (crmd_pose){.position = xy(1, 0.05)}));
    record(world, 1, &logged);
    assert_near(crmd_body_position(world, crate).y, 0.35, RESTING_ERROR);
    assert_int_equal(logged.count, 0);
    crmd_world_destroy(world);
}

TEST(a_change_that_cannot_be_made_is_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_piece pieces[] = {{.geometry = cube(1)}, {.geometry = ball(1)}};
    const crmd_tile_map_def map = {0};
    assert_bad_argument(scene, crmd_shape_set_geometry(world, scene->shape, ball(-1)), "radius");
    assert_bad_argument(scene, crmd_shape_set_geometry(world, scene->shape, crmd_plane(xy(0, 1))), "plane");
    assert_bad_argument(scene, crmd_shape_set_geometry(world, scene->shape, crmd_tile_map(&map)), "terrain");
    assert_bad_argument(scene, crmd_shape_set_geometry(world, scene->shape, crmd_compound(pieces, 2)), "pieces");
    assert_bad_argument(scene, crmd_shape_set_scale(world, scene->shape, xy(1e9, 1)), "scale.x");
    assert_bad_argument(scene, crmd_shape_set_local_pose(world, scene->shape, (crmd_pose){.position = xy(0, NAN)}),
                        "position.y");
    crmd_shape_set_scale(world, scene->shape, xy(2, 1));
    set_baseline(scene);
    assert_bad_argument(scene, crmd_shape_set_geometry(world, scene->shape, ball(1)), "scale uniform");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_shape_is_what_its_definition_would_have_made),
        cmocka_unit_test(a_scale_does_not_drift_and_survives_saving),
        cmocka_unit_test(a_piece_changes_about_its_own_position),
        cmocka_unit_test(a_shape_that_is_moved_takes_its_mass_along_and_keeps_touching),
        cmocka_unit_test(a_shape_that_grows_rises_from_the_floor_with_no_event_and_no_jump),
        cmocka_unit_test(a_shape_that_grows_lifts_a_stack_with_no_event),
        cmocka_unit_test(growth_in_space_parts_bodies_and_gives_them_no_speed),
        cmocka_unit_test(a_static_shape_that_changes_wakes_what_rests_on_it),
        cmocka_unit_test(a_sensor_that_changes_sends_only_true_events),
        cmocka_unit_test(a_box_that_becomes_a_ball_rolls_on_a_dynamic_body),
        cmocka_unit_test(terrain_is_replaced_and_moved_under_what_rests_on_it),
        SCENE_TEST(a_change_that_cannot_be_made_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
