// Characters and queries on terrain, in either dimension. The soak takes its number of steps for each kind of world as
// an argument.
#pragma once

#include "characters.h"
#include "event_log.h"
#include "random_terrain.h"

#include <stdio.h>
#include <stdlib.h>

static long soak_steps = 4000;

// A map of 16 px tiles, one deep, from rows that are given top first. With `up` at -1 it is mirrored, so y is down.
static crmd_world *pixel_world(const char *const *rows, int height, double up, double gravity) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -gravity * up), .units_per_meter = 16});
    const int width = (int)strlen(rows[0]);
    uint16_t cells[256];
    for (int i = 0; i < width * height; i++) {
        const char *const symbols = ".#-H/";
        cells[i] = (uint16_t)(strchr(symbols, rows[up > 0 ? height - 1 - i / width : i / width][i % width]) - symbols);
    }
    add_map(world, cell_of(width, height, 1), 16, up, cells, xyz(0, up > 0 ? -16 : 16 - 16 * height, -8));
    return world;
}

// 12 x 16 px.
static character pixel_character(crmd_world *world, int kind, double x, double feet, double up) {
    const crmd_geometry geometry = kind == BOX_CHARACTER ? box(12, 16, 12) : crmd_capsule(xy(0, -2), xy(0, 2), 6);
    return character_from(world, (crmd_character_def){.geometry = geometry, .position = xy(x, (feet + 8) * up)});
}

// Returns the highest that its feet get.
static double leap(character *who, double run, double speed, double up) {
    double peak = 0;
    move(who, xy(run, speed * up));
    for (int i = 0; i < 120 && !who->state.on_floor; i++) {
        move(who, who->state.velocity);
        assert_true(!who->state.on_wall && !who->state.on_ceiling);
        peak = fmax(peak, center_of(who).y * up - 8);
    }
    return peak;
}

TEST(one_way_tile_pulls_nobody_up_and_holds_by_a_pixel) {
    const char *const rows[] = {"....--....", "..........", "..........", "##########"};
    for (int i = 0; i < 2 * CHARACTER_KINDS; i++) {
        const double up = i % 2 ? -1 : 1;
        crmd_world *world = pixel_world(rows, COUNT(rows), up, 1000);
        for (int x = 59; x <= 101; x += 21) {
            character who = pixel_character(world, i / 2, x, 0, up);
            assert_near(leap(&who, 0, 300, up), 45, 0.01);
            assert_near(center_of(&who).y * up, 8, 0.01);
            leap(&who, 0, 340, up);
            assert_vec_near(center_of(&who), xy(x, 56 * up), 0.01);
            assert_ok(crmd_body_drop_through(world, who.body));
            leap(&who, 0, 0, up);
            assert_near(center_of(&who).y * up, 8, 0.01);
            crmd_body_destroy(world, who.body);
        }
        character who = pixel_character(world, i / 2, 10, 0, up);
        leap(&who, 200, 300, up);
        assert_near(center_of(&who).y * up, 8, 0.01);
        assert_near(who.state.velocity.x, 200, 0);
        crmd_world_destroy(world);
    }
}

TEST(exact_fit_enters_a_passage_at_once_and_at_full_speed) {
    const char *const rows[] = {"#.########", "#.########", "#.########", "#.........", "##########"};
    for (int i = 0; i < 4; i++) {
        const double up = i % 2 ? -1 : 1;
        crmd_world *world = pixel_world(rows, COUNT(rows), up, 0);
        character who = character_from(world, (crmd_character_def){.geometry = i / 2 ? ball(8) : cube(16),
                                                                   .position = xy(24, 56 * up),
                                                                   .top_down = true});
        for (int k = 0; k < 40; k++) move(&who, xy(0, -97 * up));
        assert_vec_near(center_of(&who), xy(24, 8 * up), 1e-4);
        for (int k = 1; k <= 60; k++) {
            // Half of the time it also leans on a wall of the passage.
            move(&who, xy(100, k > 30 ? 70 : 0));
            assert_vec_near(center_of(&who), xy(24 + k * 100.0 / 60, 8 * up), 1e-3);
            assert_vec_near(who.state.velocity, xy(100, 0), 1e-3);
        }
        crmd_world_destroy(world);
    }
}

TEST(platformer_runs_over_tile_slopes_and_takes_a_ladder_through_a_ledge) {
    const char *const rows[] = {".........-#", ".........H#", "....../##H#", "...../###H#", "###########"};
    const crmd_platformer feel = {.run_speed = 90, .climb_speed = 60, .ladder_tile = LADDER};
    for (int i = 0; i < 2 * CHARACTER_KINDS; i++) {
        const double up = i % 2 ? -1 : 1;
        crmd_world *world = pixel_world(rows, COUNT(rows), up, 1000);
        character who = pixel_character(world, i / 2, 20, 0, up);
        for (int k = 0; k < 80; k++) {
            drive(&who, &feel, (crmd_controls){.run = xy(1, 0)}, 1);
            assert_true(who.state.on_floor);
        }
        assert_vec_near(center_of(&who), xy(140, 40 * up), 0.01);
        assert_int_equal(who.state.floor.part % 11, 8);
        drive(&who, &feel, (crmd_controls){.run = xy(0.2, 0), .climb = 1}, 60);
        assert_true(who.state.on_floor);
        assert_near(center_of(&who).y * up, 72, 0.01);
        crmd_body_teleport(world, who.body, (crmd_pose){.position = xy(152, 72 * up)});
        drive(&who, &feel, (crmd_controls){.climb = -1}, 30);
        assert_true(who.state.climbing);
        assert_near(center_of(&who).y * up, 42, 0.5);
        crmd_world_destroy(world);
    }
}

TEST(sensor_tiles_see_it_alike_at_any_speed) {
    const char *const rows[] = {"..HHH.H..#", "##########"};
    for (double speed = 100; speed < 1e5; speed *= 3) {
        crmd_world *world = pixel_world(rows, COUNT(rows), 1, 1000);
        const character who = pixel_character(world, CAPSULE_CHARACTER, 8, 0, 1);
        event_log logged = {0};
        for (int i = 0; i < 90; i++) {
            assert_ok(crmd_character_move(world, who.body, xy(speed, 0), xy(0, -1000), STEP, NULL));
            record_step(world, STEP, &logged);
        }
        assert_int_equal(logged.totals[CRM_SENSOR_ENTER], 4);
        assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 4);
        crmd_world_destroy(world);
    }
}

TEST(queries_on_terrain_agree_with_brute_force) {
    rng random = {3};
    for (int kind = 0; kind < WORLD_KINDS; kind++) {
        const test_terrain *terrain = make_land(kind, &random, true);
        static point_cloud parts[COUNT(terrain->parts)];
        static int numbers[COUNT(terrain->parts)];
        int count = 0, hits = 0;
        for (int i = 0; i < terrain->part_count; i++)
            if (terrain->parts[i].count) parts[numbers[i] = count++] = terrain->parts[i];
        for (int trial = 0; count && trial < 60; trial++) {
            crmd_collider collider = any_collider(&random, 0);
            collider.position = anywhere(&random);
            collider.position.y = kind == TILES ? collider.position.y : (float)uniform(&random, 4, 6);
            // It stays over the field, whose underside it would pass through.
            const crmd_vec goal = crmd_mul(anywhere(&random), xyz(1, 0.3, 1)),
                           translation = crmd_sub(goal, collider.position);
            const point_cloud mover = point_cloud_at(&collider), point = {1, {collider.position}, 0};
            crmd_hit hit;
            bool found = crmd_world_cast_shape(terrain->world, &collider, translation, NULL, &hit);
            check_cast(&mover, translation, &hit, found ? numbers[hit.part] : -1, parts, count);
            found = crmd_world_cast_ray(terrain->world, collider.position, translation, NULL, &hit);
            check_cast(&point, translation, &hit, found ? numbers[hit.part] : -1, parts, count);
            hits += found;
            int surely = 0, perhaps = 0;
            double least = INFINITY;
            for (int i = 0; i < count; i++) {
                const double gap = gap_between(&mover, xy(0, 0), &parts[i]);
                surely += gap < -ERROR;
                perhaps += gap < ERROR;
                least = fmin(least, fmax(gap_between(&point, xy(0, 0), &parts[i]), 0));
            }
            assert_between(crmd_world_overlap(terrain->world, &collider, NULL, NULL, 0), surely, perhaps);
            assert_true(crmd_world_closest_point(terrain->world, collider.position, INFINITY, NULL, &hit));
            assert_near(hit.distance, least, 1e-4);
        }
        if (count) assert_at_least(hits, 15);
        crmd_world_destroy(terrain->world);
    }
}

TEST(rays_find_no_crack_in_terrain_and_know_when_they_start_under_it) {
    rng random = {4};
    for (int kind = FIELD; kind < WORLD_KINDS; kind++) {
        const test_terrain *terrain = make_land(kind, &random, true);
        int buried = 0;
        for (int trial = 0; trial < 3000; trial++) {
            crmd_vec from = anywhere(&random);
            crmd_hit hit;
            if (kind == FIELD && (IS_3D || pixels_around(terrain, from) % 9 == 0)) {
                assert_int_equal(crmd_world_cast_ray(terrain->world, from, xy(0, 0), NULL, &hit),
                                 is_solid(terrain, from));
                assert_int_equal(crmd_world_overlap_point(terrain->world, from, NULL, NULL, 0), hit.started_inside);
                buried += hit.started_inside;
            }
            if (terrain->part_count) {
                // Aimed at a corner or an edge from above, it ends under the ground.
                const point_cloud *plate = &terrain->parts[below(&random, IS_3D ? 2 * SIDE * SIDE : SIDE)];
                const crmd_vec aim = crmd_lerp(plate->corners[0], plate->corners[1], 0.5f * (float)below(&random, 3));
                from = crmd_add(aim, crmd_add(xy(0, 9), in_cube(&random, below(&random, 2))));
                if (crmd_smallest(aim) > 0 && crmd_largest(aim) < SIDE)
                    assert_true(
                        crmd_world_cast_ray_any(terrain->world, from, crmd_scale(crmd_sub(aim, from), 1.01f), NULL));
            } else if (crmd_world_cast_ray(terrain->world, from, in_cube(&random, 9), NULL, &hit) &&
                       !hit.started_inside) {
                assert_between(pixels_around(terrain, hit.point), 1, 8);
                for (int i = 0; i < 50; i++) assert_false(is_solid(terrain, crmd_lerp(from, hit.point, (float)i / 50)));
            }
        }
        if (kind == FIELD) assert_at_least(buried, 100);
        crmd_world_destroy(terrain->world);
    }
}

TEST(it_keeps_its_speed_and_its_feet_on_rolling_ground) {
    for (int kind = FIELD; kind < WORLD_KINDS; kind++) {
        const test_terrain *terrain = make_land(kind, NULL, true);
        for (int i = 0; i < 4 * CHARACTER_KINDS * 3; i++) {
            const double speed = 0.5 * pow(4, i / 2 % 4), seconds = (SIDE == 10 ? 8 : 16) / speed;
            const crmd_vec start = xyz(1, 0, 1 + floor(i / 8.0)),
                           velocity = xyz(speed, 0, 0.5 * speed * (floor(i / 8.0)) / 2);
            character who = character_from(
                terrain->world, (crmd_character_def){character_shape(i % 2), .position = crmd_add(start, xy(0, 3))});
            walk(&who, xy(0, 0), 0.3);
            assert_int_equal(walk(&who, velocity, seconds), 0);
            assert_vec_near(crmd_mul(center_of(&who), xyz(1, 0, 1)), crmd_add_scaled(start, velocity, (float)seconds),
                            0.005);
            crmd_body_destroy(terrain->world, who.body);
        }
        // Buried, it comes up.
        character who = character_from(terrain->world, (crmd_character_def){ball(0.1), .position = xyz(1.5, 1.8, 1.5)});
        step(terrain->world);
        if (kind == FIELD) assert_vec_near(center_of(&who), xyz(1.5, 2.1, 1.5), 0.01);
        crmd_world_destroy(terrain->world);
    }
}

// The engine's own measure of overlap, and then points just inside the character against what the test knows.
static const char *find_fault(const test_terrain *terrain, const character *who) {
    const crmd_shape shape = first_shape(who->world, who->body);
    const crmd_pose pose = crmd_shape_pose(who->world, shape);
    const crmd_geometry geometry = crmd_shape_geometry(who->world, shape);
    const crmd_collider collider = {geometry, pose.position, pose.rotation, NULL};
    crmd_hit hits[64];
    const int count = crmd_world_overlap(
        who->world, &collider, &(crmd_query_filter){.skip_kinematic = true, .skip_dynamic = true}, hits, COUNT(hits));
    for (int i = 0; i < count && i < COUNT(hits); i++)
        if (terrain->kind != TILES || hits[i].shape.id != terrain->shape.id || terrain->cells[hits[i].part] != LEDGE)
            if (hits[i].distance / terrain->scale > 0.002) return "overlaps a wall";
    const point_cloud core = point_cloud_of(geometry, (crmd_pose){.rotation = pose.rotation});
    for (int i = 0; i < core.count; i++) {
        const crmd_vec tip =
            crmd_add_scaled(core.corners[i], crmd_direction(core.corners[i], xy(0, -1)), (float)core.radius);
        if (is_solid(terrain, crmd_scale(crmd_add_scaled(crmd_sub(pose.position, terrain->origin), tip, 0.98f),
                                         (float)(1 / terrain->scale))))
            return "is in a solid";
    }
    return NULL;
}

static character any_character(const test_terrain *terrain, rng *random) {
    const double size = terrain->scale * (below(random, 3) ? uniform(random, 0.3, 0.95) : 1),
                 tall = below(random, 2) ? 1 : 1.7;
    crmd_character_def def = {.geometry = box(size, size * tall, size)};
    if (below(random, 2))
        def.geometry = crmd_capsule(xy(0, size * (1 - tall) / 2), xy(0, size * (tall - 1) / 2), (float)size / 2);
    crmd_vec start = anywhere(random);
    // What is under a chain or a mesh is as empty as what is over it.
    if (terrain->kind == FACETS) start.y = fmaxf(start.y, 5);
    def.position = in_world(terrain, start);
    def.step_height = (float)(terrain->scale * 0.3 * below(random, 3));
    def.max_slope = below(random, 2) ? 0 : (float)uniform(random, 0.3, 1.3);
    return character_from(terrain->world, def);
}

// Runs, jumps, climbs, drops, dashes at up to 2000 units a second and tilts, among crates and a platform. Returns how
// many steps it ended on a floor.
static int random_walk(test_terrain *terrain, rng *random, int steps, long seed) {
    const float scale = (float)terrain->scale;
    const crmd_platformer feel = {.run_speed = 9 * scale,
                                  .run_up_time = 0.1f,
                                  .jump_height = 3 * scale,
                                  .least_jump_height = scale,
                                  .coyote_time = 0.1f,
                                  .corner_correction = 0.25f * scale,
                                  .climb_speed = 4 * scale,
                                  .ladder_tile = LADDER};
    character who = any_character(terrain, random);
    const bool busy = below(random, 2);
    crmd_body platform = {0};
    if (busy)
        platform = add_typed(who.world, CRM_KINEMATIC, box(3 * scale, 0.3 * scale, 3 * scale), terrain->origin, NULL);
    if (busy) add_dynamic(who.world, cube(0.5 * scale), in_world(terrain, anywhere(random)), NULL);
    crmd_controls controls = {0};
    int floored = 0;
    for (int i = 0; i < steps; i++) {
        if (below(random, 12) == 0) {
            controls.run = below(random, 2) ? in_cube(random, 1) : xy(below(random, 3) - 1, 0);
            controls.climb = (float)(below(random, 3) - 1);
            controls.jump = below(random, 2);
            controls.drop = below(random, 8) == 0;
        }
        if (busy && i % 100 == 0) {
            const crmd_vec target = in_world(terrain, crmd_add(anywhere(random), xy(0, -1)));
            crmd_body_move_to(who.world, platform, (crmd_pose){target, turned(any_spin(random, 0.6))}, 1.5f);
        }
        const bool reshaped = i > 0 && terrain->kind == FIELD && below(random, 200) == 0;
        if (reshaped) reshape_field(terrain, random);
        if (busy && below(random, 300) == 0)
            assert_ok(crmd_character_set_up_direction(who.world, who.body,
                                                      crmd_add(xy(0, terrain->up), in_cube(random, 0.3))));
        const crmd_vec before = center_of(&who);
        crmd_vec velocity = who.state.velocity;
        if (below(random, 100) == 0) {
            velocity = on_sphere(random, scale * log_uniform(random, 10, 2000));
            assert_ok(crmd_character_move(who.world, who.body, velocity, xy(0, 0), STEP, NULL));
            assert_ok(crmd_character_set_velocity(who.world, who.body, xy(0, 0)));
            finish_frame(&who, STEP);
        } else {
            drive(&who, &feel, controls, 1);
        }
        const char *fault = find_fault(terrain, &who);
        floored += who.state.on_floor;
        // It never had to be dug out: that would be a leap of more than any step or slope explains.
        if (!fault && i > 0 && !busy && !reshaped &&
            crmd_distance(center_of(&who), before) > 5 * STEP * crmd_length(velocity) + 0.9 * scale)
            fault = "leapt";
        if (fault) fail_msg("in step %d of seed %ld the character %s", i, seed, fault);
    }
    return floored;
}

TEST(character_under_random_input_never_ends_a_step_in_a_wall) {
    enum { STEPS_PER_WORLD = 500 };
    for (int kind = 0; kind < WORLD_KINDS; kind++) {
        long floored = 0;
        for (long seed = 0; seed * STEPS_PER_WORLD < soak_steps; seed++) {
            rng random = {(uint64_t)(seed * WORLD_KINDS + kind)};
            test_terrain *terrain = make_land(kind, &random, false);
            floored += random_walk(terrain, &random, STEPS_PER_WORLD, seed * WORLD_KINDS + kind);
            crmd_world_destroy(terrain->world);
        }
        assert_between(floored / (double)soak_steps, 0.1, 0.9);
    }
}

int main(int count, char **arguments) {
    if (count > 1) soak_steps = strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_way_tile_pulls_nobody_up_and_holds_by_a_pixel),
        cmocka_unit_test(exact_fit_enters_a_passage_at_once_and_at_full_speed),
        cmocka_unit_test(platformer_runs_over_tile_slopes_and_takes_a_ladder_through_a_ledge),
        cmocka_unit_test(sensor_tiles_see_it_alike_at_any_speed),
        cmocka_unit_test(it_keeps_its_speed_and_its_feet_on_rolling_ground),
        cmocka_unit_test(queries_on_terrain_agree_with_brute_force),
        cmocka_unit_test(rays_find_no_crack_in_terrain_and_know_when_they_start_under_it),
        cmocka_unit_test(character_under_random_input_never_ends_a_step_in_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
