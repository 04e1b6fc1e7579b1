// Tile maps, one-way shapes, and blocks that fit exactly.
#include "event_log.h"
#include "refusal.h"
#include "world/world.h"

static crmd_cell cell_xyz(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell cell;
    memcpy(&cell, parts, sizeof cell);
    return cell;
}

static crmd_world *pixel_world(double gravity) {
    return world_from((crmd_world_def){.gravity = xy(0, -gravity), .units_per_meter = 16});
}

// Tiles of 16 pixels from rows as they look, with the last one just under y = 0 and the map around z = 0: a block (#),
// a one-way tile (-), a sensor (~), a decoration (*) and a bouncy block (b). `apart` makes each a shape of its own.
static crmd_shape add_map(crmd_world *world, const char *const *rows, int height, bool apart) {
    const crmd_tile tiles[] = {
        {.material = NULL}, {.one_way = xy(0, 1)}, {.sensor = true}, {.decorative = true}, {.material = &elastic}};
    const char *const legend = " #-~*b";
    const int width = (int)strlen(rows[0]);
    uint16_t cells[256];
    const crmd_body body = crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC, .position = xyz(0, -16, -8)});
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        cells[i] = (uint16_t)(strchr(legend, rows[height - 1 - y][x]) - legend);
        if (apart && cells[i])
            crmd_shape_create(world, body,
                              &(crmd_shape_def){cube(16), xyz(16 * x + 8, 16 * y + 8, 8), .material = &slick,
                                                .one_way = tiles[cells[i] - 1].one_way});
    }
    const crmd_tile_map_def def = {cell_xyz(width, height, 1), crmd_splat(16), cells, tiles, COUNT(tiles)};
    return apart ? first_shape(world, body)
                 : crmd_shape_create(world, body, &(crmd_shape_def){crmd_tile_map(&def), .material = &slick});
}

static crmd_body add_character(crmd_world *world, crmd_geometry geometry, crmd_vec position, crmd_vec velocity) {
    const crmd_body character = launch(world, geometry, position, &slick, velocity, 1);
    crmd_body_set_locks(world, character, CRM_LOCK_ROTATION);
    return character;
}

static const char *const ledge[] = {"   --   ", "        ", "        ", "########"};

TEST(jump_lands_on_a_one_way_tile_only_if_it_clears_it) {
    for (int trial = 0; trial < 8; trial++) {
        const double speed = trial % 2 ? 340 : 300;
        crmd_world *world = pixel_world(1000);
        add_map(world, ledge, COUNT(ledge), trial / 2 % 2);
        const crmd_body character =
            add_character(world, trial / 4 ? ball(8) : box(12, 16, 12), xy(62, 8), xy(0, speed));
        double peak = 0;
        for (int i = 0; i < 90; i++) {
            step(world);
            peak = fmax(peak, crmd_body_position(world, character).y - 8);
        }
        assert_near(peak, speed * speed / 2000, 0.05);
        assert_vec_near(crmd_body_position(world, character), xy(62, trial % 2 ? 56 : 8), 0.08);
        crmd_world_destroy(world);
    }
}

TEST(one_way_tile_never_blocks_from_the_side) {
    const double feet[] = {20, 33, 40, 45, 47.5}, speeds[] = {30, 200, 3000};
    for (int trial = 0; trial < 2 * COUNT(feet) * COUNT(speeds); trial++) {
        const double y = feet[trial / 2 % COUNT(feet)] + 8, speed = speeds[trial / 2 / COUNT(feet)];
        crmd_world *world = pixel_world(0);
        add_map(world, ledge, COUNT(ledge), trial % 2);
        const crmd_body character = add_character(world, box(12, 16, 12), xy(35, y), xy(speed, 0));
        run(world, 2);
        assert_vec_near(crmd_body_position(world, character), xy(35 + 2 * speed, y), 0.01);
        crmd_world_destroy(world);
    }
}

TEST(one_pixel_of_foot_lands_at_any_speed) {
    for (int trial = 0; trial < 6; trial++) {
        crmd_world *world = pixel_world(1000);
        add_map(world, ledge, COUNT(ledge), trial % 2);
        const crmd_body character =
            add_character(world, box(12, 16, 12), xy(43, 70), xy(0, ((double[]){0, -500, -50000})[trial / 2]));
        run(world, 1);
        assert_vec_near(crmd_body_position(world, character), xy(43, 56), 0.08);
        crmd_world_destroy(world);
    }
}

TEST(body_drops_through_one_platform_and_lands_on_the_next) {
    const char *const rows[] = {"----", "    ", "----", "    ", "####"};
    for (int trial = 0; trial < 2 * CONVEX_KINDS; trial++) {
        crmd_world *world = pixel_world(1000);
        add_map(world, rows, COUNT(rows), trial / CONVEX_KINDS);
        const crmd_body character = add_character(world, convex_shape(trial, 6), xy(32, 70), xy(0, 0));
        for (int floor = 64; floor >= -32; floor -= 32) {
            run(world, 1);
            assert_vec_near(crmd_body_position(world, character), xy(32, fmax(floor, 0) + 6), 0.08);
            assert_ok(crmd_body_drop_through(world, character));
        }
        crmd_body_set_velocity(world, character, xy(0, 400));
        run(world, 1);
        assert_near(crmd_body_position(world, character).y, 70, 0.08);
        crmd_world_destroy(world);
    }
}

TEST(stack_slides_from_blocks_over_one_way_tiles) {
    const char *const rows[] = {"###-----##--####"};
    crmd_world *world = pixel_world(1000);
    add_map(world, rows, 1, false);
    crmd_body crates[6];
    for (int i = 0; i < COUNT(crates); i++) crates[i] = add_character(world, cube(10), xy(20, 5 + 10 * i), xy(100, 0));
    run(world, 2);
    assert_vec_near(crmd_body_position(world, crates[0]), xy(220, 5), 0.3);
    crmd_world_destroy(world);
}

TEST(body_that_fits_exactly_turns_into_a_passage) {
    const char *const rows[] = {"# ######", "# ######", "# ######", "#       ", "########"};
    const double speeds[] = {10, 100, 2000};
    for (int trial = 0; trial < 2 * COUNT(speeds); trial++) {
        const double speed = speeds[trial / 2];
        crmd_world *world = pixel_world(0);
        add_map(world, rows, COUNT(rows), trial % 2);
        const crmd_body character = add_character(world, cube(16), xy(24, 40), xy(0, -speed));
        run(world, 4);
        assert_vec_near(crmd_body_position(world, character), xy(24, 8), 0.01);
        crmd_body_set_velocity(world, character, xy(speed, 0));
        for (int i = 1; i <= 60; i++) {
            step(world);
            assert_vec_near(crmd_body_velocity(world, character), xy(speed, 0), 1e-4 * speed);
            assert_vec_near(crmd_body_position(world, character), xy(24 + speed * i / 60, 8), 0.02);
        }
        crmd_world_destroy(world);
    }
}

TEST(touching_corners_stop_only_the_move_into_them) {
    const char *const rows[] = {"  #", "   "};
    const double moves[][2] = {{-3, 3}, {3, -3}, {-3, -3}, {3, 0}, {0, 3}, {3, 3}};
    for (int trial = 0; trial < 4 * COUNT(moves); trial++) {
        const double seconds = trial % 4 / 2 ? 1 : STEP;
        const crmd_vec move = xy(moves[trial / 4][0], moves[trial / 4][1]), start = xy(28, -4);
        crmd_world *world = pixel_world(0);
        add_map(world, rows, COUNT(rows), trial % 2);
        const crmd_body character = add_character(world, cube(8), start, crmd_scale(move, (float)(1 / seconds)));
        run(world, seconds);
        const crmd_vec went = crmd_sub(crmd_body_position(world, character), start);
        // One that is stopped slides on along either face.
        if (move.x > 0 && move.y > 0)
            assert_near(fmin(went.x, went.y), 0, 0.03);
        else
            assert_vec_near(went, move, 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(tiles_sense_bounce_or_do_nothing_as_their_kind_says) {
    const char *const rows[] = {"b * ~   ", "        "};
    crmd_world *world = pixel_world(0);
    const crmd_shape map = add_map(world, rows, COUNT(rows), false);
    const crmd_body character = add_character(world, ball(2), xy(118, 8), xy(-6000, 0));
    add_typed(world, CRM_KINEMATIC, ball(1), xy(70, 2), NULL);
    event_log logged = {0};
    record(world, 0.05, &logged);
    assert_vec_near(crmd_body_velocity(world, character), xy(6000, 0), 0.1);
    assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 3);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 2);
    const crmd_event enter = nth_event(&logged, CRM_SENSOR_ENTER, 1);
    assert_same(enter.shape_a, map);
    assert_int_equal(enter.part, 8 + 4);
    assert_near(enter.time, 36.0 / 6000, 1e-5);
    assert_int_equal(nth_event(&logged, CRM_IMPACT, 0).part, 8);
    assert_ok(crmd_shape_set_tile(world, map, crmd_shape_cell_at(world, map, xy(70, 2)), 0));
    record(world, 0.05, &logged);
    assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 3);
    crmd_world_destroy(world);
}

TEST(editing_a_tile_wakes_only_what_touches_it) {
    const char *const rows[] = {"########", "        ", "########"};
    crmd_world *world = pixel_world(1000);
    const crmd_shape map = add_map(world, rows, COUNT(rows), false);
    const crmd_body crate = add_character(world, cube(10), xy(24, 37), xy(0, 0)),
                    other = add_character(world, cube(10), xy(56, 37), xy(0, 0));
    run(world, 1);
    const uint64_t hash = crmd_world_hash(world);
    crmd_shape_set_tile(world, map, cell_xyz(7, 0, 0), 0);
    assert_int_not_equal(crmd_world_hash(world), hash);
    crmd_shape_set_tile(world, map, cell_xyz(7, 0, 0), 1);
    assert_int_equal(crmd_world_hash(world), hash);
    crmd_shape_set_tile(world, map, cell_xyz(1, 2, 0), 0);
    assert_int_equal(crmd_shape_tile(world, map, cell_xyz(1, 2, 0)), 0);
    assert_false(crmd_body_is_awake(world, other));
    run(world, 0.05);
    crmd_shape_set_tile(world, map, cell_xyz(1, 1, 0), 1);
    run(world, 1);
    assert_vec_near(crmd_body_position(world, crate), xy(24, 21), 0.08);
    crmd_world_destroy(world);
}

// A pair that an edit lost would let a body sink into a tile, and one that it left over would show in the counts.
TEST(pairs_follow_random_edits_and_teleports) {
    enum { SIDE = 24, BODIES = 60 };
    rng random = {9};
    for (int tilted = 0; tilted < 2; tilted++) {
        crmd_world *world = earth();
        crmd_body_def def =
            body_of(crmd_tile_map(&(crmd_tile_map_def){.size = cell_xyz(SIDE, SIDE, 1)}), xyz(0, 0, -0.5), NULL);
        def.type = CRM_STATIC;
        def.rotation = turned_z(0.4 * tilted);
        const crmd_shape map = first_shape(world, crmd_body_create(world, &def));
        crmd_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++) bodies[i] = add_dynamic(world, convex_shape(i, 0.3), xy(i, 30), NULL);
        for (int round = 0; round < 300; round++) {
            for (int i = 0; i < 12; i++) {
                const int cell = below(&random, SIDE * SIDE), body = below(&random, BODIES);
                crmd_shape_set_tile(world, map, cell_xyz(cell % SIDE, cell / SIDE, 0), i % 2);
                if (i == 6)
                    crmd_body_teleport(world, bodies[body], (crmd_pose){.position = xy(cell % SIDE, cell * 0.04)});
            }
            step(world);
            if (round % 20) continue;
            // Setting the filter offers each shape all its neighbours again.
            crmd_world_step(world, 1e-8f);
            crmd_world_step(world, 1e-8f);
            crmd_world *untouched = crmd_world_clone(world, NULL);
            crmd_world_step(untouched, 1e-8f);
            const int pairs = crmd_world_stats(untouched).pairs;
            crmd_world_destroy(untouched);
            crmd_shape_set_filter(world, map, (crm_filter){.ignore = 1});
            crmd_shape_set_filter(world, map, (crm_filter){0});
            crmd_world_step(world, 1e-8f);
            assert_int_equal(crmd_world_stats(world).pairs, pairs);
        }
        crmd_world_destroy(world);
    }
}

static int count_pairs_with_cell(const crmd_world *world, crmd_body level, int cell) {
    int count = 0;
    for (int edge = world->bodies.record[level.id % CRM_MAX_SLOTS].first_edge; edge; edge = crmd_next_edge(world, edge))
        count += world->pairs.pair[edge / 2].part == cell;
    return count;
}

// The tiles are sensors, so that each has a pair with every body whose fat AABB reaches it.
TEST(an_edit_of_a_turned_or_moving_map_finds_its_pairs_and_looks_at_few_shapes) {
    enum { SIDE = 40, BODIES = 100 };
    static uint16_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = 1;
    rng random = {3};
    for (int moves = 0; moves < 2; moves++) {
        crmd_world *world = outer_space();
        const crmd_tile_map_def map = {cell_xyz(SIDE, SIDE, 1), .cells = cells, &(crmd_tile){.sensor = true}, 1};
        const crmd_body_def def = {moves ? CRM_KINEMATIC : CRM_STATIC, .rotation = turned_z(0.8),
                                   .shape = {crmd_tile_map(&map), xyz(-SIDE / 2.0, -SIDE / 2.0, -0.5)}};
        const crmd_body level = crmd_body_create(world, &def);
        for (int i = 0; i < BODIES; i++) {
            const int column = i % 10, row = i / 10;
            add_dynamic(world, i % 7 ? ball(0.3) : box(2.5, 0.2, 0.2), xy(3 * column - 14, 3 * row - 14), NULL);
        }
        int broken = 0;
        for (int round = 0; round < 60; round++) {
            step(world);
            const int change = moves ? round % 6 : 0;
            if (change == 1 || change == 3) {
                crmd_body_set_velocity(world, level, xy(round % 12 < 6 ? 40 : -40, 0));
                crmd_body_set_angular_velocity(world, level, spin_z(uniform(&random, -6, 6)));
            }
            if (change == 2) crmd_body_set_angular_velocity(world, level, spin_z(0));
            if (change == 4) crmd_body_set_awake(world, level, false);
            for (int i = 0; i < 20; i++) {
                const int cell = below(&random, SIDE * SIDE), pairs = count_pairs_with_cell(world, level, cell);
                const crmd_cell at = cell_xyz(cell % SIDE, cell / SIDE, 0);
                const int tile = !crmd_shape_tile(world, first_shape(world, level), at),
                          moved = world->shapes.move_count;
                assert_ok(crmd_shape_set_tile(world, first_shape(world, level), at, tile));
                assert_int_equal(count_pairs_with_cell(world, level, cell), 0);
                assert_at_most(world->shapes.move_count - moved, BODIES / 4.0);
                assert_true(change == 4 || !world->shapes.moved[first_shape(world, level).id % CRM_MAX_SLOTS]);
                broken += pairs;
            }
        }
        assert_at_least(broken, 100);
        crmd_world_destroy(world);
    }
}

TEST(tile_takes_one_byte_or_two) {
    static crmd_tile tiles[300];
    for (int kinds = 255; kinds <= 300; kinds += 45) {
        crmd_world *world = earth();
        const crmd_tile_map_def def = {IS_3D ? cell_xyz(256, 256, 256) : cell_xyz(4096, 4096, 0), .tiles = tiles,
                                       kinds};
        const crmd_shape map = first_shape(world, add_static(world, crmd_tile_map(&def), xy(0, 0), NULL));
        assert_near((double)crmd_world_stats(world).bytes / (1 << 24), kinds > 255 ? 2 : 1, 0.01);
        crmd_shape_set_tile(world, map, cell_xyz(255, 255, 255), kinds);
        assert_int_equal(crmd_shape_tile(world, map, cell_xyz(255, 255, 255)), kinds);
        assert_int_equal(crmd_shape_tile(world, map, cell_xyz(-1, 0, 0)), 0);
        crmd_world_destroy(world);
    }
}

static bool refuses(refusal_scene *scene, crmd_tile_map_def def) {
    return !add_static(scene->world, crmd_tile_map(&def), xy(0, 50), NULL).id;
}

TEST(bad_tile_maps_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_cell one = cell_xyz(1, 1, 1);
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){.size = cell_xyz(0, 1, 1)}), "size.x 0");
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){.size = cell_xyz(1, 65537, 1)}), "size.y limit 65536");
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){.size = cell_xyz(65536, 65536, 65536)}), "cells limit");
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){one, .cell_size = xy(NAN, 1)}), "cell_size.x finite");
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){one, .cells = (uint16_t[]){2}}), "cells[0] 2");
    assert_refused(scene, refuses(scene, (crmd_tile_map_def){one, .tiles = &(crmd_tile){.geometry = ball(0.6)}, 1}),
                   "tiles[0] cell");
    assert_refused(
        scene,
        refuses(scene, (crmd_tile_map_def){one, .tiles = &(crmd_tile){crmd_plane(xy(0, 1)), .position = xy(0, -2)}, 1}),
        "tiles[0] plane");
    assert_refused(scene,
                   refuses(scene, (crmd_tile_map_def){one, .tiles = &(crmd_tile){.geometry = crmd_tile_map(NULL)}, 1}),
                   "tiles[0] type");
    assert_refused(scene, !add_dynamic(world, crmd_tile_map(&(crmd_tile_map_def){.size = one}), xy(0, 0), NULL).id,
                   "terrain dynamic");
    assert_refused(scene, !crmd_shape_create(world, scene->body, &(crmd_shape_def){ball(1), .one_way = xy(NAN, 0)}).id,
                   "one_way");
    assert_bad_argument(scene, crmd_shape_set_tile(world, scene->shape, one, 0), "no tile map");

    const crmd_body body = add_static(world, crmd_tile_map(&(crmd_tile_map_def){.size = one}), xy(0, 50), NULL);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_shape_set_tile(world, first_shape(world, body), one, 0), "cell.x 1");
    assert_bad_argument(scene, crmd_shape_set_tile(world, first_shape(world, body), cell_xyz(0, 0, 0), 2), "tile 2");
    assert_bad_argument(scene, crmd_body_set_type(world, body, CRM_DYNAMIC), "dynamic terrain");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_lands_on_a_one_way_tile_only_if_it_clears_it),
        cmocka_unit_test(one_way_tile_never_blocks_from_the_side),
        cmocka_unit_test(one_pixel_of_foot_lands_at_any_speed),
        cmocka_unit_test(body_drops_through_one_platform_and_lands_on_the_next),
        cmocka_unit_test(stack_slides_from_blocks_over_one_way_tiles),
        cmocka_unit_test(body_that_fits_exactly_turns_into_a_passage),
        cmocka_unit_test(touching_corners_stop_only_the_move_into_them),
        cmocka_unit_test(tiles_sense_bounce_or_do_nothing_as_their_kind_says),
        cmocka_unit_test(editing_a_tile_wakes_only_what_touches_it),
        cmocka_unit_test(pairs_follow_random_edits_and_teleports),
        cmocka_unit_test(an_edit_of_a_turned_or_moving_map_finds_its_pairs_and_looks_at_few_shapes),
        cmocka_unit_test(tile_takes_one_byte_or_two),
        SCENE_TEST(bad_tile_maps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
