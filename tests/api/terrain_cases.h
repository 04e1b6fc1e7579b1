// What holds of all terrain, in either dimension. The file that includes this makes its own kinds of ground.
#pragma once

#include "event_log.h"
#include "refusal.h"

#include <stdlib.h>

// Ground reaches this far each way from the origin, with this many samples in a metre.
enum { GROUND_REACH = 16, GROUND_SAMPLES = 2, GROUND_SIDE = 2 * GROUND_REACH * GROUND_SAMPLES + 1 };

typedef double height_function(double x, double z);

// A chain or a mesh. Parts beyond x = 0 have the second material, if there are two.
static crmd_body add_facets(crmd_world *world, height_function *height, const crm_material *materials, int count,
                            bool one_sided);
// A mask or a height field.
static crmd_body add_field(crmd_world *world, height_function *height, const crm_material *material);

static double flat(CRM_MAYBE_UNUSED double x, CRM_MAYBE_UNUSED double z) { return 0; }
static double ramp(double x, CRM_MAYBE_UNUSED double z) { return x > 2 ? 0.25 * (x - 2) : 0; }
static double hills(double x, double z) { return 0.5 * sin(1.3 * x) * cos(0.9 * z) + 0.012 * (x * x + z * z); }

static crmd_cell cell_xyz(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell cell;
    memcpy(&cell, parts, sizeof cell);
    return cell;
}

static crmd_vec ground_corner(double y) { return xyz(-GROUND_REACH, y, -GROUND_REACH); }

// Blocks of half a metre, from y = -1 up to the relief.
static crmd_body add_blocks(crmd_world *world, height_function *height, const crm_material *material) {
    enum { SIDE = GROUND_SIDE - 1, LAYERS = 16 };
    static uint16_t cells[SIDE * LAYERS * (IS_3D ? SIDE : 1)];
    for (int i = 0; i < COUNT(cells); i++) {
        const double x = (i % SIDE + 0.5) / 2 - GROUND_REACH,
                     z = IS_3D ? (floor((double)i / SIDE / LAYERS) + 0.5) / 2 - GROUND_REACH : 0;
        cells[i] = (i / SIDE % LAYERS + 0.5) / 2 - 1 < height(x, z);
    }
    const crmd_tile_map_def def = {cell_xyz(SIDE, LAYERS, SIDE), crmd_splat(0.5f), .cells = cells};
    return add_static(world, crmd_tile_map(&def), ground_corner(-1), material);
}

enum { FACETS, ONE_SIDED_FACETS, FIELD, BLOCKS, GROUND_KINDS };

static crmd_body add_ground(crmd_world *world, int kind, height_function *height, const crm_material *material) {
    if (kind == FIELD) return add_field(world, height, material);
    if (kind == BLOCKS) return add_blocks(world, height, material);
    return add_facets(world, height, material, material != NULL, kind == ONE_SIDED_FACETS);
}

// Runs the same bodies on flat terrain and on one slab, which is the independent answer.
static void check_crossings(int kind, const crm_material *material, double share) {
    const double speeds[] = {3, -12, 45};
    crmd_world *parts = sleepless_earth(), *whole = sleepless_earth();
    add_ground(parts, kind, flat, material);
    add_floor(whole, material);
    for (int trial = 0; trial < 2 * CONVEX_KINDS * COUNT(speeds); trial++) {
        const double speed = speeds[trial / 2 / CONVEX_KINDS];
        crmd_body_def def = body_of(convex_shape(trial / 2, 0.2), xy(0.1, 0.2), material);
        def.velocity = level(speed);
        // A rough hexagon tumbles, which no two floors would make it do alike.
        def.locks = trial % 2 || (trial / 2 % CONVEX_KINDS == 3 && material->friction > 0) ? CRM_LOCK_ROTATION : 0;
        const crmd_body body = crmd_body_create(parts, &def), twin = crmd_body_create(whole, &def);
        for (int i = 0; i < fmin(60 * 12 / fabs(speed), 90); i++) {
            step(parts);
            step(whole);
            assert_near(crmd_body_position(parts, body).y, 0.2, 1e-3);
            assert_vec_near(crmd_body_velocity(parts, body), crmd_body_velocity(whole, twin),
                            share * fabs(speed) + 0.005);
        }
        crmd_body_destroy(parts, body);
        crmd_body_destroy(whole, twin);
    }
    crmd_world_destroy(parts);
    crmd_world_destroy(whole);
}

TEST(slick_bodies_cross_seams) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) check_crossings(kind, &slick, 0.001);
}
TEST(rough_bodies_cross_seams) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) check_crossings(kind, &(crm_material){.friction = 0.1f}, 0.01);
}

TEST(bounce_on_a_seam_is_the_bounce_of_a_flat_floor) {
    const double offsets[] = {0, 1e-4, -0.01, 0.1};
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_world *world = outer_space();
        add_ground(world, kind, flat, &elastic);
        for (int i = 0; i < COUNT(offsets); i++) {
            const crmd_body body = launch(world, ball(0.2), xy(offsets[i] - 0.3, 1.2), &elastic, xy(9, -30), 0);
            run(world, 0.1);
            assert_vec_near(crmd_body_velocity(world, body), xy(9, 30), 0.02);
            crmd_body_destroy(world, body);
        }
        crmd_world_destroy(world);
    }
}

// The foot of the ramp takes the part of the velocity that points into it, and the rest turns into height.
static void check_climbs(crmd_world *world, double slope) {
    for (int kind = 0; kind < CONVEX_KINDS; kind++) {
        const crmd_body body = launch(world, convex_shape(kind, 0.2), xyz(0, 0.2, 0.4), &slick, xy(6, 0), 0);
        crmd_body_set_locks(world, body, CRM_LOCK_ROTATION);
        double highest = 0;
        for (int i = 0; i < 190; i++) {
            step(world);
            highest = fmax(highest, crmd_body_position(world, body).y - 0.2);
        }
        assert_relative(highest, 36 / (1 + slope * slope) / (2 * GRAVITY), 0.02);
        crmd_body_destroy(world, body);
    }
    crmd_world_destroy(world);
}

TEST(body_runs_up_a_ramp_of_facets) {
    for (int kind = FACETS; kind <= (IS_3D ? FIELD : ONE_SIDED_FACETS); kind++) {
        crmd_world *world = sleepless_earth();
        add_ground(world, kind, ramp, &slick);
        check_climbs(world, 0.25);
    }
}

TEST(body_runs_up_a_ramp_of_slope_tiles) {
    const crmd_tile tiles[] = {{.material = NULL},
                               {crmd_plane(xy(-1, 2)), .position = xy(0, -0.125)},
                               {crmd_plane(xy(-1, 2)), .position = xy(0, 0.125)}};
    const crmd_tile_map_def def = {cell_xyz(40, 8, 4), crmd_splat(0.5f), .tiles = tiles, .tile_count = 3};
    crmd_world *world = sleepless_earth();
    const crmd_shape map = first_shape(world, add_static(world, crmd_tile_map(&def), xyz(-12, -0.5, -0.5), &slick));
    for (int i = 0; i < 40 * 8 * (IS_3D ? 4 : 1); i++) {
        const int x = i % 40, y = i / 40 % 8, top = x < 28 ? 0 : (x - 26) / 2;
        crmd_shape_set_tile(world, map, cell_xyz(x, y, i / 320), y > top ? 0 : y < top || !y ? 1 : 2 + x % 2);
    }
    check_climbs(world, 0.5);
}

// Blocks stand up to a quarter of a metre off the relief, and more where it is steep.
static double depth_below(crmd_world *world, crmd_body body, int kind) {
    const crmd_vec at = crmd_body_center(world, body);
    return hills(at.x, IS_3D ? crmd_at(at, 2) : 0) - at.y - (kind == BLOCKS ? 0.5 : 0.05);
}

TEST(no_speed_gets_through) {
    rng random = {5};
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_world *world = sleepless_earth();
        add_ground(world, kind, hills, NULL);
        for (int shot = 0; shot < 60; shot++) {
            const double size = log_uniform(&random, 0.02, 0.5), speed = log_uniform(&random, 5, 300);
            crmd_body_def def = body_of(convex_shape(shot, size), crmd_add(xy(0, 3), in_cube(&random, 1)),
                                        shot % 3 ? NULL : &crm_rubber);
            def.velocity = crmd_scale(crmd_add(xy(0, -1), in_cube(&random, 0.6)), (float)speed);
            def.rotation = any_rotation(&random);
            def.angular_velocity = any_spin(&random, 30);
            const crmd_body body = crmd_body_create(world, &def);
            for (int i = 0; i < 30; i++) {
                step(world);
                if (max_coordinate_of(world, body) > GROUND_REACH - 1) break;
                assert_at_most(depth_below(world, body, kind), 0);
                assert_int_equal(crmd_world_stats(world).lost_time, 0);
            }
            crmd_body_destroy(world, body);
        }
        crmd_world_destroy(world);
    }
}

static uint64_t check_rain(int kind, int threads) {
    rng random = {7};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads});
    add_ground(world, kind, hills, NULL);
    crmd_body bodies[24];
    for (int i = 0; i < COUNT(bodies); i++) {
        crmd_body_def def = body_of(convex_shape(i, uniform(&random, 0.1, 0.4)),
                                    xyz(i % 8 * 1.3 - 4, 2.5 + floor(i / 8.0) * 1.3, i % 3 - 1), &crm_default_material);
        def.rotation = any_rotation(&random);
        def.angular_damping = 2;
        def.mass = 1;
        bodies[i] = crmd_body_create(world, &def);
    }
    double least = INFINITY;
    for (int i = 0; i < 1200; i++) {
        step(world);
        double energy = crmd_world_kinetic_energy(world);
        for (int k = 0; k < COUNT(bodies); k++) {
            energy += GRAVITY * crmd_body_center(world, bodies[k]).y;
            assert_at_most(depth_below(world, bodies[k], kind), 0);
        }
        // Being pushed out of the ground by a slop is all that a body may gain.
        assert_at_most(energy, least + 4 * GRAVITY * RESTING_ERROR);
        least = fmin(least, energy);
    }
    assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(bodies_come_to_rest_on_hills_and_gain_no_energy) {
    for (int kind = FACETS; kind <= FIELD; kind++) check_rain(kind, 1);
    assert_int_equal(check_rain(BLOCKS, 1), check_rain(BLOCKS, 2));
}

TEST(one_sided_facets_let_bodies_up_and_two_sided_do_not) {
    for (int kind = FACETS; kind <= ONE_SIDED_FACETS; kind++) {
        crmd_world *world = earth();
        add_ground(world, kind, flat, NULL);
        for (int i = 0; i < CONVEX_KINDS; i++) {
            const crmd_body body = launch(world, convex_shape(i, 0.2), xy(2 * i, -1), NULL, xy(0, 7), 0);
            run(world, 2);
            const double height = crmd_body_position(world, body).y;
            if (kind == FACETS) assert_at_most(height, -5);
            if (kind != FACETS) assert_near(height, 0.2, RESTING_ERROR);
        }
        crmd_world_destroy(world);
    }
}

TEST(each_facet_has_its_material) {
    const crm_material materials[] = {{.friction = 0}, {.friction = 0.25f}};
    crmd_world *world = earth();
    add_facets(world, flat, materials, 2, false);
    const crmd_body crate =
        launch(world, box(0.1, 0.04, 0.1), xy(-6, 0.02), &(crm_material){.friction = 1}, xy(8, 0), 0);
    run(world, 3);
    assert_relative(crmd_body_position(world, crate).x, 64 / (2 * 0.5 * GRAVITY), 0.02);
    crmd_world_destroy(world);
}

TEST(moving_terrain_carries_a_crate_and_sweeps_up_another) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_world *world = earth();
        const crmd_body ground = add_ground(world, kind, flat, NULL);
        crmd_body_set_type(world, ground, CRM_KINEMATIC);
        crmd_body_set_velocity(world, ground, xy(2, 1));
        const crmd_body crate = launch(world, cube(0.4), xy(0, 0.2), NULL, xy(2, 1), 0);
        const crmd_body sleeper = add_dynamic(world, cube(0.4), xy(3, 1), NULL);
        crmd_body_set_awake(world, sleeper, false);
        run(world, 3);
        assert_vec_near(crmd_body_position(world, crate), xy(6, 3.2), 0.01);
        assert_near(crmd_body_position(world, sleeper).y, 3.2, RESTING_ERROR);
        crmd_world_destroy(world);
    }
}

TEST(sensor_on_a_body_feels_terrain) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_world *world = earth();
        const crmd_body ground = add_ground(world, kind, flat, NULL),
                        body = add_dynamic(world, cube(0.4), xyz(0.1, 2, 0.2), NULL);
        crmd_shape_create(world, body, &(crmd_shape_def){ball(0.05), xy(0, -0.2), .sensor = true});
        event_log logged = {0};
        record(world, 1, &logged);
        const crmd_event enter = nth_event(&logged, CRM_SENSOR_ENTER, 0);
        assert_same(enter.body_b, ground);
        assert_near(enter.time, sqrt(2 * 1.75 / GRAVITY), 1e-3);
        assert_int_equal(logged.totals[CRM_SENSOR_EXIT], 0);
        crmd_world_destroy(world);
    }
}

TEST(rope_lands_on_terrain_and_slides_over_its_seams) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        crmd_world *world = earth();
        add_ground(world, kind, flat, &slick);
        const crmd_rig_settings def = {.radius = 0.02f, .velocity = xy(3, -20)};
        const crmd_rig rope =
            crmd_rope_create(world, &(crmd_rope_def){.settings = def, .from = xy(0, 1), .to = xy(2, 1)});
        run(world, 1);
        assert_vec_near(crmd_rig_point_position(world, rope, 0), xy(3, 0.02), 0.005);
        crmd_world_destroy(world);
    }
}

TEST(half_buried_body_comes_out_on_top) {
    for (int kind = FIELD; kind <= BLOCKS; kind++) {
        crmd_world *world = earth();
        add_ground(world, kind, flat, NULL);
        for (int i = 0; i < CONVEX_KINDS; i++) {
            const crmd_body body = add_dynamic(world, convex_shape(i, 0.2), xyz(2 * i + 0.1, -0.1, 0.2), NULL);
            run(world, 1.5);
            assert_between(crmd_body_position(world, body).y, 0.2 - RESTING_ERROR, 0.31);
        }
        crmd_world_destroy(world);
    }
}

// An allocator that refuses once it has given `left` blocks.
typedef struct limited_allocator {
    int left;
    long held;
} limited_allocator;

static void *limited_allocate(void *user, size_t size) {
    limited_allocator *store = user;
    if (store->left-- <= 0) return NULL;
    store->held++;
    return malloc(size);
}

static void limited_release(void *user, void *memory, CRM_MAYBE_UNUSED size_t size) {
    ((limited_allocator *)user)->held--;
    free(memory);
}

static crmd_world *limited_earth(limited_allocator *store) {
    *store = (limited_allocator){INT32_MAX, 0};
    return crmd_world_create(
        &(crmd_world_def){.gravity = xy(0, -GRAVITY), .allocator = {limited_allocate, limited_release, store}});
}

TEST(terrain_survives_running_out_of_memory) {
    for (int kind = 0; kind < GROUND_KINDS; kind++) {
        limited_allocator store;
        crmd_world *world = limited_earth(&store);
        for (int blocks = 0; store.left = blocks, !add_ground(world, kind, flat, NULL).id; blocks++) {
            assert_true(mentions(crmd_world_error(world), "memory"));
            assert_int_equal(crmd_world_stats(world).shapes, 0);
        }
        store.left = INT32_MAX;
        const crmd_body plank = add_dynamic(world, box(12, 0.4, 2), xy(0, 0.5), NULL);
        for (int steps = 0; steps < 40;) {
            store.left = 1;
            steps += crmd_world_step(world, STEP) == CRM_OK;
            store.left = steps % 2 ? 0 : INT32_MAX;
            steps += crmd_world_step(world, STEP) == CRM_OK;
        }
        assert_near(crmd_body_position(world, plank).y, 0.2, RESTING_ERROR);
        crmd_world_destroy(world);
        assert_int_equal(store.held, 0);
    }
}

#define TERRAIN_CASES                                                                                                  \
    cmocka_unit_test(slick_bodies_cross_seams), cmocka_unit_test(rough_bodies_cross_seams),                            \
        cmocka_unit_test(bounce_on_a_seam_is_the_bounce_of_a_flat_floor),                                              \
        cmocka_unit_test(body_runs_up_a_ramp_of_facets), cmocka_unit_test(body_runs_up_a_ramp_of_slope_tiles),         \
        cmocka_unit_test(no_speed_gets_through), cmocka_unit_test(bodies_come_to_rest_on_hills_and_gain_no_energy),    \
        cmocka_unit_test(one_sided_facets_let_bodies_up_and_two_sided_do_not),                                         \
        cmocka_unit_test(each_facet_has_its_material),                                                                 \
        cmocka_unit_test(moving_terrain_carries_a_crate_and_sweeps_up_another),                                        \
        cmocka_unit_test(sensor_on_a_body_feels_terrain),                                                              \
        cmocka_unit_test(rope_lands_on_terrain_and_slides_over_its_seams),                                             \
        cmocka_unit_test(half_buried_body_comes_out_on_top), cmocka_unit_test(terrain_survives_running_out_of_memory)

static bool refuses(refusal_scene *scene, crmd_geometry geometry) {
    return !add_static(scene->world, geometry, xy(0, 50), NULL).id;
}
