// Rays, shape casts, overlaps and closest points, and the same tests with no world.
#include "point_clouds.h"
#include "refusal.h"

#include <pthread.h>

static crmd_collider at(crmd_geometry geometry, crmd_vec position) {
    return (crmd_collider){.geometry = geometry, .position = position};
}

TEST(ray_from_inside_has_one_rule_for_every_shape) {
    for (int kind = 0; kind < 2 * CONVEX_KINDS; kind++) {
        crmd_world *world = outer_space();
        crmd_geometry geometry = convex_shape(kind, 1);
        if (kind >= CONVEX_KINDS) geometry.radius += 0.1f;
        const crmd_body body = add_static(world, geometry, xy(5, 0), NULL);
        crmd_hit hit;
        for (int way = -1; way <= 1; way++) {
            assert_true(crmd_world_cast_ray(world, xy(5.2, 0.3), xy(4 * way, 0), NULL, &hit));
            assert_true(hit.started_inside);
            assert_true(hit.distance == 0 && hit.fraction == 0);
            assert_same(hit.body, body);
            assert_vec_near(hit.point, xy(5.2, 0.3), 0);
            assert_near(crmd_length(hit.normal), 1, 1e-5);
        }
        assert_false(crmd_world_cast_ray_any(world, xy(5, 0), xy(4, 0), &(crmd_query_filter){.skip_inside = true}));
        assert_true(crmd_world_cast_ray(world, xy(5, 4), xy(0, -8), NULL, &hit));
        assert_false(hit.started_inside);
        assert_near(hit.distance, kind < CONVEX_KINDS ? 3 : 2.9, 1e-5);
        assert_near(hit.fraction, hit.distance / 8, 1e-6);
        assert_vec_near(hit.normal, xy(0, 1), 1e-5);
        crmd_world_destroy(world);
    }
}

TEST(ray_from_a_surface_hits_only_inwards_and_never_slips_through_a_seam) {
    crmd_world *world = outer_space();
    add_static(world, cube(2), xy(-1, -1), NULL);
    add_static(world, cube(2), xy(1, -1), NULL);
    crmd_hit hit;
    assert_false(crmd_world_cast_ray(world, xy(0.5, 0), xy(1, 1), NULL, &hit));
    assert_true(crmd_world_cast_ray(world, xy(0.5, 0), xy(1, -1), NULL, &hit));
    assert_true(hit.distance == 0 && !hit.started_inside);
    assert_true(crmd_world_cast_ray(world, xy(0, 3), xy(0, -9), NULL, &hit));
    assert_near(hit.distance, 3, 0);
    crmd_world_destroy(world);
}

TEST(touching_corners_block_only_the_move_into_the_solid) {
    crmd_world *world = outer_space();
    const crmd_collider mover = at(cube(8), xy(4, 4)), block = at(cube(16), xy(16, 16));
    add_static(world, block.geometry, block.position, NULL);
    const crmd_vec moves[] = {xy(-3, 3), xy(3, -3), xy(-3, -3), xy(3, 0), xy(0, 3), xy(3, 3)};
    for (int i = 0; i < COUNT(moves); i++) {
        crmd_hit hit, alone;
        const bool blocked = i == COUNT(moves) - 1;
        assert_int_equal(crmd_world_cast_shape(world, &mover, moves[i], NULL, &hit), blocked);
        assert_int_equal(crmd_collider_time_of_impact(&mover, &(crmd_displacement){.translation = moves[i]}, &block,
                                                      NULL, &alone, NULL),
                         blocked);
        assert_true(hit.fraction == 0 && alone.fraction == 0 && !hit.started_inside && !alone.started_inside);
    }
    assert_int_equal(crmd_world_overlap(world, &mover, NULL, NULL, 0), 0);
    crmd_world_destroy(world);
}

TEST(cast_onto_a_seam_gets_the_normal_of_the_surface) {
    crmd_world *world = outer_space();
    for (int i = -8; i <= 8; i++) add_static(world, cube(1), xy(i + 0.5, -0.5), NULL);
    for (int kind = 0; kind < CONVEX_KINDS; kind++) {
        const crmd_collider resting = at(convex_shape(kind, 0.5), xy(-4.5, 0.5)),
                            above = at(convex_shape(kind, 0.5), xy(-4.5, 1.5));
        assert_false(crmd_world_cast_shape(world, &resting, xy(9, 0), NULL, NULL));
        for (int run = 0; run < 6; run++) {
            crmd_hit hit;
            assert_true(crmd_world_cast_shape(world, &above, xy(2 * run, -2), NULL, &hit));
            assert_near(hit.fraction, 0.5, 1e-4);
            assert_vec_near(hit.normal, xy(0, 1), 1e-3);
        }
    }
    crmd_world_destroy(world);
}

static bool is_not(void *user, crmd_shape shape, CRM_MAYBE_UNUSED int part) {
    return shape.id != ((crmd_shape *)user)->id;
}

TEST(filters_choose_what_is_seen) {
    crmd_world *world = outer_space();
    const crmd_body sensor = add_sensor(world, cube(1), xy(1, 0)), fixed = add_static(world, cube(1), xy(3, 0), NULL);
    const crmd_body driven = add_typed(world, CRM_KINEMATIC, cube(1), xy(5, 0), NULL);
    const crmd_body loose = add_dynamic(world, cube(1), xy(7, 0), NULL);
    crmd_shape shape = first_shape(world, fixed);
    crmd_shape_set_filter(world, shape, (crm_filter){.ignore = 2});
    crmd_shape_set_filter(world, first_shape(world, loose), (crm_filter){.layers = 4});
    const struct {
        crmd_query_filter filter;
        crmd_body first;
    } cases[] = {{{0}, fixed},
                 {{.sensors = true}, sensor},
                 {{.layers = 4}, loose},
                 {{.met_by = &(crm_filter){.layers = 2}}, driven},
                 {{.met_by = &(crm_filter){.ignore = 1}}, loose},
                 {{.skip_body = fixed}, driven},
                 {{.skip_static = true, .skip_kinematic = true}, loose},
                 {{.layers = 4, .skip_dynamic = true}, {0}},
                 {{.accept = is_not, .user = &shape}, driven}};
    const crmd_collider pebble = at(ball(0.1), xy(0, 0));
    for (int i = 0; i < COUNT(cases); i++) {
        crmd_hit hits[3];
        crmd_world_cast_ray(world, xy(0, 0), xy(9, 0), &cases[i].filter, &hits[0]);
        crmd_world_cast_shape(world, &pebble, xy(9, 0), &cases[i].filter, &hits[1]);
        crmd_world_closest_point(world, xy(0, 0), INFINITY, &cases[i].filter, &hits[2]);
        for (int j = 0; j < 3; j++) assert_same(hits[j].body, cases[i].first);
    }
    crmd_body_set_enabled(world, fixed, false);
    assert_int_equal(crmd_world_cast_ray_all(world, xy(0, 0), xy(9, 0), NULL, NULL, 0), 2);
    crmd_world_destroy(world);
}

enum { SHAPES = 60 };

#define SPREAD (IS_3D ? 2.5 : 8)

// Some bodies have been stepped, and others made, moved or destroyed since.
static crmd_world *random_world(rng *random, crmd_shape shapes[SHAPES], point_cloud clouds[SHAPES]) {
    crmd_world *world = outer_space();
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < SHAPES; i += 1 + 2 * round) {
            if (round) crmd_body_destroy(world, crmd_shape_body(world, shapes[i]));
            const crmd_collider collider = any_collider(random, SPREAD);
            crmd_body_def def = body_of(collider.geometry, collider.position, NULL);
            def.type = (crm_body_type)below(random, 3);
            def.rotation = collider.rotation;
            def.shape.position = in_cube(random, 0.3);
            def.velocity = in_cube(random, 9);
            def.angular_velocity = any_spin(random, 9);
            shapes[i] = first_shape(world, crmd_body_create(world, &def));
        }
        if (!round) run(world, 0.1);
    }
    for (int i = 0; i < SHAPES; i++) {
        if (i % 7 == 0)
            crmd_body_teleport(world, crmd_shape_body(world, shapes[i]),
                               (crmd_pose){.position = in_cube(random, SPREAD)});
        clouds[i] = point_cloud_of(crmd_shape_geometry(world, shapes[i]), crmd_shape_pose(world, shapes[i]));
    }
    return world;
}

static int index_of(const crmd_hit *hits, int count, crmd_shape shape) {
    for (int i = 0; i < count; i++)
        if (hits[i].shape.id == shape.id) return i;
    return -1;
}

// A shape that is `gap` away is listed if that is surely negative, and not if it is surely positive.
static void check_listed(double gap, bool listed) {
    if (listed) assert_at_most(gap, ERROR);
    if (!listed) assert_at_least(gap, -ERROR);
}

static int struck_shape(const crmd_shape *shapes, const crmd_hit *hit) {
    for (int i = 0; i < SHAPES; i++)
        if (shapes[i].id == hit->shape.id) return i;
    return -1;
}

TEST(queries_agree_with_brute_force_on_random_worlds) {
    int ray_hits = 0, cast_hits = 0, overlaps = 0;
    for (int seed = 1; seed <= 20; seed++) {
        rng random = {(uint64_t)seed};
        crmd_shape shapes[SHAPES];
        point_cloud clouds[SHAPES];
        crmd_world *world = random_world(&random, shapes, clouds);
        const uint64_t hash = crmd_world_hash(world);
        for (int trial = 0; trial < 20; trial++) {
            const crmd_collider collider = any_collider(&random, SPREAD);
            const crmd_vec translation = in_cube(&random, SPREAD), origin = collider.position;
            const point_cloud mover = point_cloud_at(&collider), point = {1, {origin}, 0};
            crmd_hit hit, along[SHAPES], few[2], around[SHAPES], holding[SHAPES];

            bool found = crmd_world_cast_shape(world, &collider, translation, NULL, &hit);
            check_cast(&mover, translation, &hit, struck_shape(shapes, &hit), clouds, SHAPES);
            cast_hits += found && !hit.started_inside;
            const int overlapping = crmd_world_overlap(world, &collider, NULL, around, SHAPES);
            assert_int_equal(hit.started_inside, overlapping > 0);
            overlaps += overlapping;

            found = crmd_world_cast_ray(world, origin, translation, NULL, &hit);
            check_cast(&point, translation, &hit, struck_shape(shapes, &hit), clouds, SHAPES);
            ray_hits += found;
            assert_int_equal(crmd_world_cast_ray_any(world, origin, translation, NULL), found);
            const int count = crmd_world_cast_ray_all(world, origin, translation, NULL, along, SHAPES);
            assert_int_equal(crmd_world_cast_ray_all(world, origin, translation, NULL, few, 2), count);
            if (found) assert_same(along[0].shape, hit.shape);
            for (int i = 1; i < count; i++) assert_at_least(along[i].distance, along[i - 1].distance);
            for (int i = 0; i < count && i < 2; i++) assert_same(few[i].shape, along[i].shape);

            const int held = crmd_world_overlap_point(world, origin, NULL, holding, SHAPES);
            double least = INFINITY;
            for (int i = 0; i < SHAPES; i++) {
                const double to_point = gap_between(&point, xy(0, 0), &clouds[i]);
                const double to_ray = gap_between(&point, translation, &clouds[i]);
                const double to_mover = gap_between(&mover, xy(0, 0), &clouds[i]);
                least = fmin(least, fmax(to_point, 0));
                check_listed(to_point - (fabs(to_point) < 1e-5), index_of(holding, held, shapes[i]) >= 0);
                check_listed(to_ray - (fabs(to_ray) < 1e-5), index_of(along, count, shapes[i]) >= 0);
                check_listed(to_mover - (fabs(to_mover) < 1e-5), index_of(around, overlapping, shapes[i]) >= 0);
            }
            assert_true(crmd_world_closest_point(world, origin, INFINITY, NULL, &hit));
            assert_near(hit.distance, least, 1e-4);
            assert_near(crmd_distance(hit.point, origin), least, 1e-4);
            if (least > 0.01) assert_false(crmd_world_closest_point(world, origin, (float)least - 0.01f, NULL, NULL));
        }
        assert_true(crmd_world_hash(world) == hash);
        crmd_world_destroy(world);
    }
    assert_at_least(ray_hits, 20);
    assert_at_least(cast_hits, 10);
    assert_at_least(overlaps, 20);
}

TEST(distance_with_no_world_agrees_with_brute_force) {
    rng random = {5};
    for (int trial = 0; trial < 6000; trial++) {
        const crmd_collider a = any_collider(&random, 1);
        crmd_collider b = any_collider(&random, trial % 2 ? 1 : 8);
        crmd_proximity near;
        assert_ok(crmd_collider_distance(&a, &b, &near, NULL));
        const crmd_point_pair pair = near.points[0];
        assert_vec_near(crmd_add_scaled(pair.on_a, near.normal, pair.separation), pair.on_b, ERROR);
        // Pulled out of an overlap and a little further, it is that little way off.
        if (pair.separation < 0) b.position = crmd_add_scaled(b.position, near.normal, 0.05f - pair.separation);
        const point_cloud of_a = point_cloud_at(&a), of_b = point_cloud_at(&b), on_a = {1, {pair.on_a}, 0};
        assert_near(gap_between(&of_a, xy(0, 0), &of_b), pair.separation < 0 ? 0.05 : pair.separation, 2e-4);
        assert_at_most(gap_between(&on_a, xy(0, 0), &of_a), ERROR);
    }
}

TEST(manifold_and_ray_need_no_world) {
    const crmd_geometry hexagonal = hexagon(1, 2);
    crmd_prepared_hull *hull = crmd_prepared_hull_create(hexagonal.points, hexagonal.point_count, NULL, NULL);
    const crmd_collider ground = at(crmd_plane(xy(0, 1)), xy(0, 0)), nut = {.hull = hull, .position = xy(3, 1.25)};
    crmd_proximity contact;
    assert_ok(crmd_collider_manifold(&ground, &nut, 0.2f, &contact, NULL));
    assert_int_equal(contact.point_count, 0);
    assert_ok(crmd_collider_manifold(&ground, &nut, 0.3f, &contact, NULL));
    assert_int_equal(contact.point_count, IS_3D ? 4 : 2);
    for (int i = 0; i < contact.point_count; i++) {
        assert_near(contact.points[i].separation, 0.25, 1e-5);
        assert_near(fabs(contact.points[i].on_a.x - 3), tan(PI / 6), 1e-5);
    }
    crmd_hit hit;
    assert_true(crmd_collider_cast_ray(&nut, xy(3, 5), xy(0, -9), &hit, NULL));
    assert_vec_near(hit.point, xy(3, 2.25), 1e-5);
    assert_true(crmd_collider_cast_ray(&ground, xy(0, 3), xy(8, -6), &hit, NULL));
    assert_near(hit.distance, 5, 1e-5);
    crmd_prepared_hull_destroy(hull);
}

TEST(time_of_impact_follows_both_movers_and_their_turning) {
    const crmd_collider left = at(ball(1), xy(-6, 0)), right = at(cube(2), xy(6, 0));
    crmd_hit hit;
    assert_true(crmd_collider_time_of_impact(&left, &(crmd_displacement){.translation = xy(30, 0)}, &right,
                                             &(crmd_displacement){.translation = xy(-10, 0)}, &hit, NULL));
    assert_near(hit.fraction, 0.25, 1e-5);
    assert_vec_near(hit.point, xy(2.5, 0), 1e-4);
    assert_vec_near(hit.normal, xy(-1, 0), 1e-5);

    // A bat swings about its handle at a ball straight above that.
    const crmd_collider bat = at(crmd_capsule(xy(0, 0), xy(4, 0), 0.1f), xy(0, 0)), target = at(ball(0.2), xy(0, 3));
    const double angle = PI / 2 - asin(0.3 / 3);
    assert_true(
        crmd_collider_time_of_impact(&bat, &(crmd_displacement){.turn = spin_z(20)}, &target, NULL, &hit, NULL));
    assert_near(hit.fraction * 20, angle, 1e-4);
    assert_false(crmd_collider_time_of_impact(&bat, &(crmd_displacement){.turn = spin_z(angle - 0.01)}, &target, NULL,
                                              &hit, NULL));
}

typedef struct query_job {
    const crmd_world *world;
    double sum;
} query_job;

static void *ask_many(void *argument) {
    query_job *job = argument;
    rng random = {9};
    crmd_vec points[7];
    for (int i = 0; i < 300; i++) {
        for (int k = 0; k < 7; k++) points[k] = on_sphere(&random, 0.3);
        const crmd_collider collider = at(crmd_hull(points, 7, 0), in_cube(&random, SPREAD));
        const crmd_vec translation = in_cube(&random, SPREAD);
        crmd_hit hits[3];
        crmd_world_cast_ray(job->world, collider.position, translation, NULL, &hits[0]);
        crmd_world_cast_shape(job->world, &collider, translation, NULL, &hits[1]);
        crmd_world_closest_point(job->world, collider.position, 5, NULL, &hits[2]);
        job->sum += hits[0].distance + hits[1].distance + hits[2].distance;
    }
    return NULL;
}

TEST(threads_get_the_answers_that_one_does) {
    crmd_shape shapes[SHAPES];
    point_cloud clouds[SHAPES];
    crmd_world *world = random_world(&(rng){7}, shapes, clouds);
    query_job alone = {world, 0}, jobs[3] = {alone, alone, alone};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) assert_int_equal(pthread_create(&threads[i], NULL, ask_many, &jobs[i]), 0);
    ask_many(&alone);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 3; i++) assert_true(jobs[i].sum == alone.sum && alone.sum > 0);
    crmd_world_destroy(world);
}

static void bad_queries_are_refused_by_name(void **state) {
    refusal_scene *scene = *state;
    const crmd_world *world = scene->world;
    const crmd_vec here = xy(0, 0), line[] = {xy(0, 0), xy(1, 0), xy(2, 0), xy(3, 0)};
    const crmd_collider plane = at(crmd_plane(xy(0, 1)), here), flat = at(crmd_hull(line, 4, 0), here);
    crmd_hit hit;
    assert_refused(scene, !crmd_world_cast_ray(world, xy(NAN, 0), here, NULL, &hit), "cast_ray origin.x");
    assert_refused(scene, !crmd_world_cast_ray_any(world, here, xy(0, INFINITY), NULL), "translation.y finite");
    assert_refused(scene, !crmd_world_cast_ray_all(world, here, here, NULL, NULL, 2), "array null");
    assert_refused(scene, !crmd_world_cast_shape(world, NULL, here, NULL, &hit), "collider null");
    assert_refused(scene, !crmd_world_cast_shape(world, &plane, here, NULL, &hit), "plane");
    assert_refused(scene, !crmd_world_overlap(world, &flat, NULL, &hit, 1), "overlap hull flat");
    assert_refused(scene, !crmd_world_overlap_point(world, here, NULL, &hit, -1), "capacity -1");
    assert_refused(scene, !crmd_world_closest_point(world, here, NAN, NULL, &hit), "max_distance");
    assert_false(crmd_world_cast_ray(NULL, here, here, NULL, &hit));

    const crm_log log = {record_message, scene};
    crmd_proximity near;
    assert_int_equal(crmd_collider_distance(&plane, &plane, &near, &log), CRM_BAD_ARGUMENT);
    assert_true(mentions(scene->message, "collider_distance planes"));
    assert_null(crmd_prepared_hull_create(line, 4, NULL, &log));
    assert_true(mentions(scene->message, "prepared_hull_create flat"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ray_from_inside_has_one_rule_for_every_shape),
        cmocka_unit_test(ray_from_a_surface_hits_only_inwards_and_never_slips_through_a_seam),
        cmocka_unit_test(touching_corners_block_only_the_move_into_the_solid),
        cmocka_unit_test(cast_onto_a_seam_gets_the_normal_of_the_surface),
        cmocka_unit_test(filters_choose_what_is_seen),
        cmocka_unit_test(queries_agree_with_brute_force_on_random_worlds),
        cmocka_unit_test(distance_with_no_world_agrees_with_brute_force),
        cmocka_unit_test(manifold_and_ray_need_no_world),
        cmocka_unit_test(time_of_impact_follows_both_movers_and_their_turning),
        cmocka_unit_test(threads_get_the_answers_that_one_does),
        SCENE_TEST(bad_queries_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
