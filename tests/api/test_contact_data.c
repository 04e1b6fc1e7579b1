// Bodies that stop at a hit, pairs that ignore each other, and conveyors whose velocity is a vector.
#include "event_log.h"
#include "refusal.h"

static crmd_body fire(crmd_world *world, crmd_vec position, crmd_vec velocity, const crm_material *material) {
    crmd_body_def def = body_of(ball(0.01), position, material);
    def.velocity = velocity;
    def.mass = 0.02f;
    def.stop_at_hit = true;
    return crmd_body_create(world, &def);
}

// Solid cells of 1 m whose top is y = 0, from -4 to 4 along the other axes.
static crmd_body add_tiles(crmd_world *world, crmd_shape_def shape) {
    static uint16_t cells[64];
    for (int i = 0; i < COUNT(cells); i++) cells[i] = 1;
    crmd_tile_map_def map = {.cells = cells};
    memcpy(&map.size, (const int[]){8, 1, 8}, sizeof map.size);
    shape.geometry = crmd_tile_map(&map);
    return crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC, .position = xyz(-4, -1, -4), .shape = shape});
}

TEST(a_bullet_stops_where_and_when_it_first_hits) {
    static const float steps[] = {1.0f / 30, 1.0f / 144};
    for (int i = 0; i < 2 * COUNT(steps); i++) {
        for (double speed = 0.2; speed < 3000; speed *= 10) {
            crmd_world *world = outer_space();
            const crmd_body ground = i % 2 ? add_tiles(world, (crmd_shape_def){0}) : add_floor(world, NULL);
            const crmd_body bullet = fire(world, xyz(0.2, 0.11, 0.5), xy(speed, -speed), &elastic);
            assert_true(crmd_body_stops_at_hit(world, bullet));
            event_log logged = {0};
            while (logged.now < 0.6) record_step(world, steps[i / 2], &logged);
            assert_int_equal(logged.totals[CRM_STOP], 1);
            assert_int_equal(logged.totals[CRM_CONTACT_BEGIN], 1);
            assert_int_equal(logged.totals[CRM_CONTACT_END], 1);
            const crmd_event hit = nth_event(&logged, CRM_STOP, 0);
            assert_same(hit.body_a, bullet);
            assert_same(hit.body_b, ground);
            assert_relative(hit.time, 0.1 / speed, 2e-3);
            assert_relative(hit.speed, speed, 1e-4);
            assert_relative(hit.impulse, 0.02 * speed, 1e-3);
            assert_vec_near(hit.normal, xy(0, -1), 1e-5);
            assert_vec_near(hit.point, xyz(0.3, 0, 0.5), 1e-3);
            assert_vec_near(crmd_body_position(world, bullet), xyz(0.3, 0.01, 0.5), 1e-3);
            assert_near(speed_of(world, bullet), 0, 0);
            assert_false(crmd_body_is_enabled(world, bullet));
            crmd_world_destroy(world);
        }
    }
}

TEST(what_a_bullet_hits_is_pushed_as_by_an_inelastic_impact) {
    for (int inside = 0; inside < 2; inside++) {
        crmd_world *world = outer_space();
        const crmd_body crate = launch(world, cube(1), crmd_zero(), NULL, crmd_zero(), 2);
        crmd_body_set_awake(world, crate, false);
        const crmd_body bullet = fire(world, xy(inside ? -0.45 : -3, 0), xy(400, 0), &elastic);
        event_log logged = {0};
        record(world, 0.1, &logged);
        assert_int_equal(logged.totals[CRM_STOP], 1);
        assert_near(crmd_body_position(world, bullet).x, inside ? -0.45 : -0.51, 1e-3);
        assert_relative(crmd_body_velocity(world, crate).x, 400 * 0.02 / 2.02, 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(a_bullet_stops_at_a_pile_that_the_solver_holds) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    crmd_body crates[3];
    for (int i = 0; i < 3; i++) crates[i] = launch(world, cube(0.2), xy(0, 0.1 + 0.2 * i), NULL, crmd_zero(), 0.05);
    run(world, 0.5);
    const crmd_body bullet = fire(world, xy(-0.3, 0.3), xy(2, 0.5), NULL);
    event_log logged = {0};
    record(world, 0.5, &logged);
    assert_same(nth_event(&logged, CRM_STOP, 0).body_b, crates[1]);
    assert_near(crmd_body_position(world, bullet).x, -0.11, 1e-3);
    crmd_world_destroy(world);
}

TEST(a_bullet_passes_sensors_its_gun_and_what_gives_way) {
    crmd_world *world = outer_space();
    const crmd_body gun = add_dynamic(world, cube(0.5), crmd_zero(), NULL);
    add_sensor(world, cube(0.2), xy(1, 0));
    crmd_shape_set_max_impulse(world, first_shape(world, add_wall(world, 2, 0.01, NULL)), 2);
    const crmd_body wall = add_wall(world, 3, 0.01, NULL);
    add_sensor(world, cube(0.2), xy(4, 0));
    const crmd_body bullet = fire(world, crmd_zero(), xy(500, 0), NULL);
    assert_ok(crmd_body_set_ignoring(world, bullet, gun, true));
    event_log logged = {0};
    record(world, 0.1, &logged);
    assert_same(nth_event(&logged, CRM_STOP, 0).body_b, wall);
    assert_near(nth_event(&logged, CRM_STOP, 0).speed, 400, 0.01);
    assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 1);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 1);
    assert_near(speed_of(world, gun), 0, 0);
    crmd_world_destroy(world);
}

TEST(a_stopped_bullet_is_listed_as_moved_and_can_be_fired_again) {
    crmd_world *world = outer_space();
    add_wall(world, 1, 1, NULL);
    const crmd_body bullet = fire(world, crmd_zero(), xy(100, 0), &elastic);
    for (int shot = 0; shot < 3; shot++) {
        assert_ok(crmd_body_set_stop_at_hit(world, bullet, shot < 2));
        step(world);
        crmd_placement moved;
        assert_int_equal(crmd_world_moved_bodies(world, &moved, 1), 1);
        assert_near(moved.pose.position.x, shot < 2 ? 0.99 : 1.98 - 100 * STEP, 1e-3);
        crmd_body_teleport(world, bullet, (crmd_pose){0});
        crmd_body_set_enabled(world, bullet, true);
        crmd_body_set_velocity(world, bullet, xy(100, 0));
    }
    crmd_world_destroy(world);
}

TEST(two_bodies_ignore_each_other_and_nothing_else) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    const crmd_body table = add_dynamic(world, box(4, 1, 4), xy(0, 0.5), NULL);
    const crmd_body ghost = add_dynamic(world, cube(0.4), xy(-1, 1.2), NULL);
    const crmd_body other = add_dynamic(world, cube(0.4), xy(1, 1.2), NULL);
    event_log logged = {0};
    record(world, 1, &logged);
    assert_ok(crmd_body_set_ignoring(world, ghost, table, true));
    assert_true(crmd_body_is_ignoring(world, table, ghost));
    assert_false(crmd_body_is_ignoring(world, table, other));
    record(world, 2, &logged);
    assert_near(crmd_body_position(world, ghost).y, 0.2, RESTING_ERROR);
    assert_near(crmd_body_position(world, other).y, 1.2, RESTING_ERROR);
    assert_true(is_between(nth_event(&logged, CRM_CONTACT_END, 0), ghost, table));

    crmd_body_teleport(world, ghost, (crmd_pose){.position = xy(-1, 1.2)});
    step(world);
    assert_ok(crmd_body_set_ignoring(world, table, ghost, false));
    run(world, 1);
    assert_near(crmd_body_position(world, ghost).y, 1.2, RESTING_ERROR);

    // A body that takes the slot of one that was destroyed does not inherit its pairs.
    crmd_body_set_ignoring(world, ghost, table, true);
    crmd_body_destroy(world, ghost);
    assert_false(crmd_body_is_ignoring(world, add_dynamic(world, cube(0.4), xy(-1, 1.2), NULL), table));
    crmd_world_destroy(world);
}

// It slips, and gains speed at friction times gravity, until it has the belt's velocity.
TEST(a_conveyor_carries_a_crate_along_its_vector) {
    for (int tiled = 0; tiled < 2; tiled++) {
        crmd_world *world = earth();
        const crmd_shape belt =
            first_shape(world, tiled ? add_tiles(world, (crmd_shape_def){0}) : add_floor(world, NULL));
        const crmd_body crate = add_dynamic(world, box(0.5, 0.2, 0.5), xy(0, 0.1), NULL);
        run(world, 1);
        const crmd_vec velocity = crmd_add(level(2), xy(0, 5)); // what is along the normal does nothing
        assert_ok(crmd_shape_set_surface_velocity(world, belt, velocity));
        assert_vec_near(crmd_shape_surface_velocity(world, belt), velocity, 0);
        run(world, 0.2);
        assert_vec_near(crmd_body_velocity(world, crate), level(0.6 * GRAVITY * 0.2), 0.02);
        run(world, 1);
        assert_vec_near(crmd_body_velocity(world, crate), level(2), 1e-3);
        crmd_shape_set_surface_velocity(world, belt, level(0.02));
        run(world, 2);
        assert_vec_near(crmd_body_velocity(world, crate), level(0.02), 1e-3);
        crmd_shape_set_surface_velocity(world, belt, crmd_zero());
        run(world, 1);
        assert_false(crmd_body_is_awake(world, crate));
        crmd_world_destroy(world);
    }
}

TEST(a_conveyor_turns_with_its_shape_and_acts_in_an_impact) {
    crmd_world *world = outer_space();
    crmd_body_def def = {.type = CRM_STATIC, .shape = {box(1, 10, 10), .rotation = turned_z(PI / 2)}};
    def.shape.surface_velocity = xy(0, -1);
    crmd_body_create(world, &def);
    const crmd_body thrown = launch(world, ball(0.1), xy(0, 1), NULL, xy(0, -50), 1);
    run(world, 0.1);
    assert_near(crmd_body_velocity(world, thrown).x, BALL_INERTIA / (1 + BALL_INERTIA), 1e-3);
    crmd_world_destroy(world);
}

TEST(rules_are_saved_and_rolled_back) {
    crmd_world *world = earth();
    const crmd_body belt = add_floor(world, NULL), bullet = fire(world, xy(5, 3), crmd_zero(), NULL);
    const crmd_body crate = add_dynamic(world, cube(1), xy(0, 0.5), NULL);
    const crmd_shape shape = first_shape(world, belt);
    crmd_snapshot *plain = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, plain));
    const uint64_t hash = crmd_world_hash(world);
    crmd_body_set_ignoring(world, crate, bullet, true);
    assert_int_not_equal(crmd_world_hash(world), hash);
    crmd_shape_set_surface_velocity(world, shape, level(1));
    crmd_shape_set_max_impulse(world, shape, 1000);
    crmd_shape_set_hooks(world, shape, CRM_HOOK_FILTER);
    run(world, 0.1);
    static char bytes[1 << 14];
    crmd_world *loaded = crmd_world_load(bytes, crmd_world_save(world, bytes, sizeof bytes), NULL);
    assert_true(crmd_body_is_ignoring(loaded, crate, bullet) && crmd_body_stops_at_hit(loaded, bullet));
    assert_vec_near(crmd_shape_surface_velocity(loaded, shape), level(1), 0);
    assert_near(crmd_shape_max_impulse(loaded, shape), 1000, 0);
    assert_int_equal(crmd_shape_hooks(loaded, shape), CRM_HOOK_FILTER);
    run(world, 1);
    run(loaded, 1);
    assert_int_equal(crmd_world_hash(loaded), crmd_world_hash(world));
    assert_ok(crmd_world_restore(world, plain));
    assert_int_equal(crmd_world_hash(world), hash);
    assert_true(crmd_body_is_enabled(world, bullet) && !crmd_body_is_ignoring(world, crate, bullet));
    assert_near(crmd_shape_max_impulse(world, shape), 0, 0);
    crmd_snapshot_destroy(plain);
    crmd_world_destroy(loaded);
    crmd_world_destroy(world);
}

TEST(bad_rules_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_bad_argument(scene, crmd_shape_set_max_impulse(world, scene->shape, -1), "max_impulse negative");
    assert_bad_argument(scene, crmd_shape_set_surface_velocity(world, scene->shape, xy(NAN, 0)), "velocity.x");
    assert_bad_argument(scene, crmd_shape_set_hooks(world, scene->shape, 4), "hooks 4");
    assert_bad_argument(scene, crmd_body_set_ignoring(world, scene->body, scene->body, true), "same");
    assert_bad_handle(scene, crmd_body_set_ignoring(world, scene->body, (crmd_body){0}, true), "other");
    assert_refused(scene, !add_tiles(world, (crmd_shape_def){.max_impulse = 1}).id, "max_impulse terrain");
}

TEST(a_long_step_reports_what_gives_way_and_what_stops_at_their_times) {
    crmd_world *world = outer_space();
    const crmd_body pane = add_static(world, box(0.2, 2, 2), xy(2.2, 0), NULL);
    assert_ok(crmd_shape_set_max_impulse(world, crmd_body_shape(world, pane), 5));
    add_static(world, box(0.2, 2, 2), xy(4.2, 0), NULL);
    crmd_body_def def = body_of(ball(0.1), crmd_zero(), NULL);
    def.velocity = xy(10, 0);
    def.mass = 1;
    def.stop_at_hit = true;
    const crmd_body shot = crmd_body_create(world, &def);
    event_log logged = {0};
    record_step(world, 1, &logged);
    assert_near(nth_event(&logged, CRM_GIVE_WAY, 0).time, 0.2, 1e-3);
    assert_near(nth_event(&logged, CRM_STOP, 0).time, 0.6, 1e-3);
    assert_near(crmd_body_position(world, shot).x, 4, 1e-3);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bullet_stops_where_and_when_it_first_hits),
        cmocka_unit_test(what_a_bullet_hits_is_pushed_as_by_an_inelastic_impact),
        cmocka_unit_test(a_bullet_stops_at_a_pile_that_the_solver_holds),
        cmocka_unit_test(a_bullet_passes_sensors_its_gun_and_what_gives_way),
        cmocka_unit_test(a_stopped_bullet_is_listed_as_moved_and_can_be_fired_again),
        cmocka_unit_test(two_bodies_ignore_each_other_and_nothing_else),
        cmocka_unit_test(a_conveyor_carries_a_crate_along_its_vector),
        cmocka_unit_test(a_conveyor_turns_with_its_shape_and_acts_in_an_impact),
        cmocka_unit_test(rules_are_saved_and_rolled_back),
        SCENE_TEST(bad_rules_are_refused),
        cmocka_unit_test(a_long_step_reports_what_gives_way_and_what_stops_at_their_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
