// Geometry that many shapes and worlds share, and the scale of each use.
#include "base/archive.h"
#include "collision/parts.h"
#include "hills.h"

#include <pthread.h>

enum { SCALES = 6 };

static crmd_vec scale_number(int i) {
    static const double scales[SCALES][3] = {{1, 1, 1},  {1.5, 1.5, 1.5},   {2, 0.3, 0.7},
                                             {-1, 1, 1}, {-0.6, -2.5, 1.3}, {0.8, -0.8, -0.8}};
    return xyz(scales[i][0], scales[i][1], scales[i][2]);
}

// Two worlds with the same thing in them: one has a scaled use of shared geometry, and the other was scaled by hand.
typedef struct twins {
    crmd_world *world[2];
    crmd_shape shape[2];
    crmd_pose pose;
    crmd_vec scale;
} twins;

static twins make_twins(const crmd_shared_geometry *shared, crmd_geometry by_hand, crmd_vec scale, rng *random) {
    twins made = {.pose.position = in_cube(random, 3), .scale = scale};
    made.pose.rotation = any_rotation(random);
    for (int i = 0; i < 2; i++) {
        made.world[i] = outer_space();
        const crmd_shape_def def = {i ? by_hand : crmd_shared(shared), made.pose.position, made.pose.rotation,
                                    .scale = i ? crmd_zero() : scale};
        const crmd_body body = crmd_body_create(made.world[i], &(crmd_body_def){CRM_STATIC, .shape = def});
        made.shape[i] = first_shape(made.world[i], body);
    }
    return made;
}

static void destroy_twins(const twins *pair) {
    for (int i = 0; i < 2; i++) crmd_world_destroy(pair->world[i]);
}

// A point of the unscaled geometry, in the world.
static crmd_vec placed(const twins *pair, crmd_vec point) {
    return crmd_to_world(pair->pose, crmd_mul(point, pair->scale));
}

static void check_same_hit(const crmd_hit hits[2]) {
    assert_int_equal(hits[0].shape.id != 0, hits[1].shape.id != 0);
    assert_near(hits[0].distance, hits[1].distance, 1e-3);
    assert_vec_near(hits[0].normal, hits[1].normal, 5e-3);
}

// Returns how many of the queries found something. They start around `center`, in the unscaled geometry.
static int check_same_queries(const twins *pair, crmd_vec center, crmd_vec half, rng *random) {
    int found = 0;
    for (int i = 0; i < 40; i++) {
        const crmd_vec from = placed(pair, crmd_add(center, crmd_mul(half, in_cube(random, 1))));
        const crmd_vec path = on_sphere(random, 5);
        const crmd_collider collider = {convex_shape(i, 0.3), from, any_rotation(random), NULL};
        crmd_hit ray[2], cast[2], nearest[2], overlap[2] = {0};
        int counts[2][2];
        for (int k = 0; k < 2; k++) {
            found += crmd_world_cast_ray(pair->world[k], from, path, NULL, &ray[k]);
            found += crmd_world_cast_shape(pair->world[k], &collider, path, NULL, &cast[k]);
            crmd_world_closest_point(pair->world[k], from, INFINITY, NULL, &nearest[k]);
            counts[k][0] = crmd_world_overlap(pair->world[k], &collider, NULL, &overlap[k], 1);
            counts[k][1] = crmd_world_cast_ray_all(pair->world[k], from, path, NULL, NULL, 0);
        }
        check_same_hit(ray);
        check_same_hit(cast);
        check_same_hit(nearest);
        assert_near(overlap[0].distance, overlap[1].distance, 1e-3);
        assert_memory_equal(counts[0], counts[1], sizeof counts[0]);
    }
    return found;
}

static const crmd_shape_record *record_of(const twins *pair, int i) {
    return &pair->world[i]->shapes.record[pair->shape[i].id % CRM_MAX_SLOTS];
}

// Each facet has the same corners, front and neighbours in both, whatever their order.
static void check_same_facets(const twins *pair, int count, bool one_sided) {
    const bool reversed = !IS_3D && pair->scale.x * pair->scale.y < 0;
    for (int index = 0; index < count; index++) {
        crmd_part parts[2];
        for (int i = 0; i < 2; i++)
            crmd_load_part(pair->world[i], record_of(pair, i), i && reversed ? count - 1 - index : index, &parts[i]);
        const float facing = crmd_dot(parts[0].normal, parts[1].normal);
        assert_near(one_sided ? facing : fabsf(facing), 1, 1e-5);
        int matched = 0;
        for (int k = 0; k < CRMD_DIMENSIONS * CRMD_DIMENSIONS; k++) {
            const int corner[2] = {k % CRMD_DIMENSIONS, k / CRMD_DIMENSIONS};
            if (crmd_distance(parts[0].facet.corners[corner[0]], parts[1].facet.corners[corner[1]]) > 1e-5) continue;
            float rises[2];
            for (int i = 0; i < 2; i++)
                rises[i] = crmd_facet_edge_rise(pair->world[i], crmd_terrain_of(pair->world[i], record_of(pair, i)),
                                                &parts[i], corner[i]);
            assert_near(rises[0], rises[1] == CRMD_NO_NEIGHBOR ? rises[1] : facing * rises[1], 1e-4);
            matched++;
        }
        assert_int_equal(matched, CRMD_DIMENSIONS);
    }
}

// A body is thrown at the front, slowly or fast enough to need a sweep.
static void check_same_throws(const twins *pair, rng *random) {
    for (int i = 0; i < CONVEX_KINDS; i++) {
        const crmd_vec target = placed(pair, crmd_add(xyz(3.5, 0, 3.5), crmd_mul(xyz(1, 0, 1), in_cube(random, 1))));
        const crmd_vec up = crmd_direction(crmd_sub(placed(pair, xy(0, 1)), placed(pair, xy(0, 0))), crmd_zero());
        const crmd_vec start = crmd_add_scaled(target, up, 0.5f * fabsf(pair->scale.y) + 0.4f);
        const crmd_vec velocity = crmd_scale(up, i % 2 ? -150 : -8);
        crmd_vec ends[2];
        for (int k = 0; k < 2; k++) {
            const crmd_body body = launch(pair->world[k], convex_shape(i, 0.2), start, NULL, velocity, 0);
            run(pair->world[k], i % 2 ? STEP : 14 * STEP);
            assert_at_least(crmd_distance(crmd_body_velocity(pair->world[k], body), velocity), 3);
            ends[k] = crmd_body_position(pair->world[k], body);
            crmd_body_destroy(pair->world[k], body);
        }
        assert_vec_near(ends[0], ends[1], RESTING_ERROR);
    }
}

TEST(a_scaled_mesh_is_the_mesh_scaled_by_hand) {
    rng random = {1};
    hills *ground = make_hills(8, 0.5);
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        crmd_shared_geometry *shared = share(facets_of(ground, crmd_splat(1), one_sided));
        for (int i = 0; i < SCALES; i++) {
            const crmd_vec scale = scale_number(i);
            const twins pair = make_twins(shared, facets_of(ground, scale, one_sided), scale, &random);
            const crmd_bounds bounds = crmd_shape_bounds(pair.world[1], pair.shape[1]);
            assert_vec_near(crmd_shape_bounds(pair.world[0], pair.shape[0]).min, bounds.min, 1e-5);
            assert_vec_near(crmd_shape_bounds(pair.world[0], pair.shape[0]).max, bounds.max, 1e-5);
            check_same_facets(&pair, ground->part_count, one_sided);
            assert_at_least(check_same_queries(&pair, xyz(3.5, 0.5, 3.5), xyz(4, 1.5, 4), &random), 20);
            check_same_throws(&pair, &random);
            destroy_twins(&pair);
        }
        crmd_shared_geometry_release(shared);
    }
}

TEST(a_scaled_height_field_or_edited_chain_has_the_facets_scaled_by_hand) {
    rng random = {2};
    for (int i = 0; i < SCALES; i++) {
        hills *ground = make_hills(8, 0.5);
        crmd_shared_geometry *shared = share(surface_of(ground));
        ground->points[0].y = ground->heights[0] = 0.25f;
        const crmd_vec scale = scale_number(i);
        const twins pair = make_twins(shared, facets_of(ground, scale, true), scale, &random);
        crmd_shared_geometry_release(shared);
        assert_ok(update_surface(pair.world[0], pair.shape[0], ground, 0, 0));
        check_same_facets(&pair, ground->part_count, true);
        check_same_throws(&pair, &random);
        for (int side = -1; IS_3D && side <= 1; side += 2) {
            const crmd_vec point = crmd_add(ground->points[4 * 8 + 2], xyz(0.001, 0.02 * side, 0.002));
            assert_int_equal(crmd_world_overlap_point(pair.world[0], placed(&pair, point), NULL, NULL, 0), side < 0);
        }
        destroy_twins(&pair);
    }
}

// A hull and a turned box. By hand, the box is the hull of its corners.
static crmd_geometry two_pieces(crmd_vec scale, bool by_hand) {
    static crmd_vec points[2][12];
    static crmd_piece pieces[2];
    const crmd_geometry hull = hexagon(0.5, 1), brick = box(1, 0.4, 0.6);
    const crmd_pose poses[2] = {{xy(-1, 0.2), turned_z(0.3)}, {xyz(1, 0.5, 0.3), turned(spin_xyz(0.4, -0.7, 0.9))}};
    const int counts[2] = {hull.point_count, 1 << CRMD_DIMENSIONS};
    memcpy(points[0], hull.points, (size_t)hull.point_count * sizeof *hull.points);
    crmd_box_corners(crmd_scale(brick.size, 0.5f), points[1]);
    for (int i = 0; i < 2; i++) {
        for (int k = 0; by_hand && k < counts[i]; k++)
            points[i][k] = crmd_mul(crmd_to_world(poses[i], points[i][k]), scale);
        pieces[i] = (crmd_piece){.geometry = crmd_hull(points[i], counts[i], 0)};
        if (!by_hand)
            pieces[i] = (crmd_piece){i ? brick : pieces[i].geometry, poses[i].position, poses[i].rotation, NULL};
    }
    return crmd_compound(pieces, 2);
}

TEST(a_scaled_compound_is_the_compound_scaled_by_hand) {
    rng random = {3};
    crmd_shared_geometry *shared = share(two_pieces(crmd_splat(1), false));
    for (int i = 0; i < SCALES; i++) {
        const twins pair = make_twins(shared, two_pieces(scale_number(i), true), scale_number(i), &random);
        assert_at_least(check_same_queries(&pair, crmd_zero(), xyz(2, 1, 1), &random), 10);
        crmd_mass masses[2];
        for (int k = 0; k < 2; k++) {
            const crmd_body body = crmd_shape_body(pair.world[k], pair.shape[k]);
            assert_ok(crmd_body_set_type(pair.world[k], body, CRM_DYNAMIC));
            masses[k] = crmd_body_mass(pair.world[k], body);
        }
        assert_relative(masses[0].mass, masses[1].mass, 1e-4);
        assert_vec_near(masses[0].center, masses[1].center, 1e-4);
        assert_relative(moment_about_z(masses[0].inertia), moment_about_z(masses[1].inertia), 1e-4);
        destroy_twins(&pair);
    }
    crmd_shared_geometry_release(shared);
}

TEST(a_scaled_primitive_keeps_its_kind) {
    crmd_world *world = outer_space();
    crmd_geometry made = crmd_shape_geometry(world, add_scaled(world, box(1, 2, 3), crmd_zero(), xyz(-2, 0, 0.5)));
    assert_int_equal(made.type, CRM_BOX);
    assert_vec_near(made.size, xyz(2, 2, 1.5), 0);
    const crmd_shape rod = add_scaled(world, crmd_capsule(xy(1, 0), xy(2, 1), 0.25f), crmd_zero(), xyz(-2, 2, 2));
    made = crmd_shape_geometry(world, rod);
    assert_near(made.radius, 0.5, 0);
    assert_vec_near(crmd_to_world(crmd_shape_pose(world, rod), made.b), xy(-4, 2), 0);
    made = crmd_shape_geometry(world, add_scaled(world, crmd_plane(xy(1, 1)), crmd_zero(), xyz(-4, 3, 1)));
    assert_vec_near(made.normal, xy(-0.6, 0.8), 1e-6);
    crmd_world_destroy(world);
}

TEST(a_use_that_cannot_be_is_refused_with_the_cause) {
    refusal_scene *scene = *state;
    crmd_shared_geometry *ground = share(surface_of(make_hills(4, 1)));
    crmd_shared_geometry *in_pixels =
        crmd_shared_geometry_create(&(crmd_shared_geometry_def){cube(50), .units_per_meter = 100});
    crmd_tile_map_def one_cell = {0};
    memcpy(&one_cell.size, (const int[]){1, 1, 1}, sizeof one_cell.size);
    const struct {
        crmd_geometry geometry;
        crmd_vec scale;
        const char *words;
    } faults[] = {{ball(1), xy(1, 2), "scale uniform radius"},
                  {cube(1), xy(1, NAN), "scale.y nan"},
                  {cube(1), xy(1e-6, 1), "scale.x between"},
                  {cube(1e4), xy(1e3, 1), "size.x"},
                  {crmd_tile_map(&one_cell), xy(2, 2), "tile map scale cell_size"},
                  {crmd_shared(NULL), xy(0, 0), "shared null"},
                  {crmd_shared(in_pixels), xy(0, 0), "units_per_meter 100"}};
    for (int i = 0; i < COUNT(faults); i++) {
        const crmd_shape_def def = {faults[i].geometry, .scale = faults[i].scale};
        assert_refused(scene, !crmd_shape_create(scene->world, scene->platform, &def).id, faults[i].words);
    }
    const crmd_shape_def def = {.geometry = crmd_shared(ground)};
    assert_refused(scene, !crmd_shape_create(scene->world, scene->body, &def).id, "terrain dynamic");
    const crmd_collider collider = {.geometry = crmd_shared(in_pixels)};
    assert_refused(scene, !crmd_world_overlap(scene->world, &collider, NULL, NULL, 0), "shared convex");
    assert_null(crmd_shared_geometry_create(
        &(crmd_shared_geometry_def){crmd_tile_map(&one_cell), .log = {record_message, scene}}));
    assert_true(mentions(scene->message, "shared_geometry_create tile map"));
    assert_null(crmd_shared_geometry_create(NULL));
    crmd_shared_geometry_release(ground);
    crmd_shared_geometry_release(in_pixels);
    crmd_shared_geometry_release(NULL);
}

typedef struct memory_costs {
    double world, clone, snapshot, file, loaded;
} memory_costs;

static memory_costs costs_of_uses(crmd_geometry geometry, int uses, bool scaled) {
    crmd_world *world = outer_space();
    const crmd_body level = crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC});
    for (int i = 0; i < uses; i++)
        crmd_shape_create(world, level,
                          &(crmd_shape_def){geometry, xy(0, 3 * i), .scale = scale_number(scaled ? i % SCALES : 0)});
    failing_allocator memory_use = {0};
    crmd_world *clone = crmd_world_clone(world, NULL),
               *loaded = reloaded(world, (crm_allocator){allocate, release, &memory_use});
    crmd_snapshot *snapshot = crmd_snapshot_create(world);
    assert_ok(crmd_world_snapshot(world, snapshot));
    const memory_costs costs = {(double)crmd_world_stats(world).bytes, (double)crmd_world_stats(clone).bytes,
                                (double)crmd_snapshot_size(snapshot), (double)crmd_world_save(world, NULL, 0),
                                (double)memory_use.bytes};
    crmd_snapshot_destroy(snapshot);
    crmd_world_destroy(clone);
    crmd_world_destroy(loaded);
    crmd_world_destroy(world);
    assert_int_equal(memory_use.bytes, 0);
    return costs;
}

static void check_cost_of_a_use(crmd_geometry geometry, bool scaled) {
    enum { USES = 500 };
    crmd_shared_geometry *shared = share(geometry);
    assert_at_least(crmd_shared_geometry_size(shared), 1500);
    const memory_costs one = costs_of_uses(crmd_shared(shared), 1, scaled),
                       many = costs_of_uses(crmd_shared(shared), 1 + USES, scaled);
    const double each[] = {(many.world - one.world) / USES, (many.clone - one.clone) / USES,
                           (many.snapshot - one.snapshot) / USES, (many.file - one.file) / USES,
                           (many.loaded - one.loaded) / USES};
    for (int i = 0; i < COUNT(each); i++) assert_between(each[i], 100, 1000);
    crmd_shared_geometry_release(shared);
}

TEST(a_further_use_costs_under_a_kilobyte_in_every_copy) {
    hills *ground = make_hills(MOST_SIDE, 1);
    ground->material_count = 1;
    check_cost_of_a_use(facets_of(ground, crmd_splat(1), true), true);
    rng random = {4};
    crmd_vec points[60];
    for (int i = 0; i < COUNT(points); i++) points[i] = on_sphere(&random, 1);
    check_cost_of_a_use(crmd_hull(points, COUNT(points), 0), false);
}

// Ground and a compound, each used twice and once not shared, in an order that depends on `first`.
static bool furnish(crmd_world *world, crmd_shared_geometry *const shared[2], int first) {
    const crmd_geometry geometry[2][2] = {{crmd_shared(shared[0]), surface_of(make_hills(6, 0.3))},
                                          {crmd_shared(shared[1]), two_pieces(crmd_splat(1), false)}};
    for (int i = 0; i < 6; i++) {
        const int place = (first + i / 2) % 3;
        const crmd_body_def def = {i % 2 ? CRM_DYNAMIC : CRM_STATIC,
                                   i % 2 ? xyz(20 * place + 2.5, 1.3, 2.5) : xy(20 * place, 0),
                                   .shape = {geometry[i % 2][place == 2], .scale = xyz(1, place == 1 ? 0.8 : 1, 1)}};
        const crm_stats before = crmd_world_stats(world);
        if (crmd_body_create(world, &def).id) continue;
        assert_int_equal(crmd_world_stats(world).shapes, before.shapes);
        assert_int_equal(crmd_world_stats(world).bodies, before.bodies);
        return false;
    }
    return true;
}

static void share_furniture(crmd_shared_geometry *shared[2], crm_allocator allocator) {
    shared[0] = crmd_shared_geometry_create(
        &(crmd_shared_geometry_def){surface_of(make_hills(6, 0.3)), .allocator = allocator});
    shared[1] = crmd_shared_geometry_create(
        &(crmd_shared_geometry_def){two_pieces(crmd_splat(1), false), .allocator = allocator});
}

TEST(it_lasts_until_its_last_user_is_gone) {
    failing_allocator memory_use = {0};
    crmd_shared_geometry *shared[2];
    share_furniture(shared, (crm_allocator){allocate, release, &memory_use});
    const size_t size = crmd_shared_geometry_size(shared[0]) + crmd_shared_geometry_size(shared[1]);
    assert_int_equal(memory_use.bytes, size);
    crmd_world *worlds[3];
    for (int i = 0; i < 3; i++) {
        worlds[i] = world_from((crmd_world_def){xy(0, -GRAVITY), .tag = 9});
        assert_true(furnish(worlds[i], shared, i));
    }
    for (int i = 0; i < 2; i++) crmd_shared_geometry_release(shared[i]);
    check_copies_go_on_alike(worlds[0], 0.5);
    // Each slot of the others changes between shared geometry and its own.
    crmd_snapshot *snapshot = crmd_snapshot_create(worlds[0]);
    assert_ok(crmd_world_snapshot(worlds[0], snapshot));
    run(worlds[0], 0.3);
    const uint64_t hash = crmd_world_hash(worlds[0]);
    crmd_world_destroy(worlds[0]);
    for (int i = 1; i < 3; i++) {
        assert_ok(crmd_world_restore(worlds[i], snapshot));
        run(worlds[i], 0.3);
        assert_int_equal(crmd_world_hash(worlds[i]), hash);
        crmd_world_destroy(worlds[i]);
    }
    assert_int_equal(memory_use.bytes, size);
    crmd_snapshot_destroy(snapshot);
    assert_int_equal(memory_use.bytes, 0);
}

static void put_word(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

// Shape 1 is shared ground, and 2 and 3 are shared pieces. Shape 4 is that ground again, scaled.
TEST(a_file_whose_uses_are_wrong_is_refused_with_the_cause) {
    crmd_shared_geometry *shared[2];
    share_furniture(shared, (crm_allocator){0});
    crmd_world *world = earth();
    furnish(world, shared, 0);
    static uint8_t good[1 << 15], bad[sizeof good];
    const size_t size = crmd_world_save(world, good, sizeof good), record = 8 + sizeof(crmd_vec);
    size_t uses = 12;
    while (memcmp(good + uses - 12, "USES", 4) != 0) uses++;
    const struct {
        size_t at;
        uint32_t word;
        const char *words;
    } faults[] = {{uses, 99, "use no shape"},
                  {uses + record, 1, "use out of order"},
                  {uses + 4, 4, "source no earlier shape"},
                  {uses + 4, 0, "source not shared"},
                  {uses + record + 4, 1, "source its type"},
                  {uses + 8, 0, "scale.x 0"},
                  {uses + record + 8, 0x40000000, "convex has a scale"},
                  {8, 2, "wrld wrong size"}};
    for (int i = 0; i < COUNT(faults); i++) {
        memcpy(bad, good, size);
        put_word(bad + faults[i].at, faults[i].word);
        put_word(bad + size - 4, crm_crc(bad, size - 4));
        refusal_scene heard = {0};
        assert_null(crmd_world_load(bad, size, &(crmd_world_def){.log = {record_message, &heard}}));
        if (!mentions(heard.message, faults[i].words)) fail_msg("%s", heard.message);
    }
    for (int i = 0; i < 2; i++) crmd_shared_geometry_release(shared[i]);
    crmd_world_destroy(world);
}

// Returns how many allocations were asked for.
static int use_with_failure(int failing_call) {
    failing_allocator memory_use = {.failing_call = failing_call};
    const crmd_world_def def = {.allocator = {allocate, release, &memory_use}, .tag = 9};
    crmd_shared_geometry *shared[2];
    share_furniture(shared, def.allocator);
    crmd_world *world = crmd_world_create(&def), *other = crmd_world_create(&def);
    if (world && other && shared[0] && shared[1] && furnish(world, shared, 0) && furnish(other, shared, 1)) {
        static uint8_t bytes[1 << 15];
        const size_t size = crmd_world_save(world, bytes, sizeof bytes);
        assert_true(size <= sizeof bytes);
        crmd_world_destroy(crmd_world_load(bytes, size, &def));
        crmd_snapshot *snapshot = crmd_snapshot_create(world);
        const uint64_t hash = crmd_world_hash(other);
        const bool restored =
            crmd_world_snapshot(world, snapshot) == CRM_OK && crmd_world_restore(other, snapshot) == CRM_OK;
        assert_int_equal(crmd_world_hash(other), restored ? crmd_world_hash(world) : hash);
        assert_true(ground_under(other, 42.2, 2.3).shape.id);
        crmd_snapshot_destroy(snapshot);
    }
    for (int i = 0; i < 2; i++) crmd_shared_geometry_release(shared[i]);
    crmd_world_destroy(world);
    crmd_world_destroy(other);
    assert_int_equal(memory_use.bytes, 0);
    return memory_use.calls;
}

TEST(any_allocation_may_fail_and_lose_nothing) {
    for (int call = use_with_failure(0); call > 0; call--) use_with_failure(call);
}

static void *clone_step_destroy(void *argument) {
    crmd_world *world = argument;
    for (int i = 0; i < 10; i++) {
        crmd_world *clone = crmd_world_clone(world, NULL);
        crmd_world_destroy(world);
        world = clone;
        crmd_world_step(world, 3 * STEP);
    }
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return memcpy(malloc(sizeof hash), &hash, sizeof hash);
}

TEST(worlds_on_different_threads_share_it) {
    enum { THREADS = 4 };
    failing_allocator memory_use = {0};
    crmd_shared_geometry *shared[2];
    share_furniture(shared, (crm_allocator){allocate, release, &memory_use});
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        crmd_world *world = world_from((crmd_world_def){xy(0, -GRAVITY), .tag = 9});
        furnish(world, shared, 0);
        assert_int_equal(pthread_create(&threads[i], NULL, clone_step_destroy, world), 0);
    }
    for (int i = 0; i < 2; i++) crmd_shared_geometry_release(shared[i]);
    void *hashes[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], &hashes[i]);
    for (int i = 1; i < THREADS; i++) assert_memory_equal(hashes[i], hashes[0], sizeof(uint64_t));
    for (int i = 0; i < THREADS; i++) free(hashes[i]);
    assert_int_equal(memory_use.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scaled_mesh_is_the_mesh_scaled_by_hand),
        cmocka_unit_test(a_scaled_height_field_or_edited_chain_has_the_facets_scaled_by_hand),
        cmocka_unit_test(a_scaled_compound_is_the_compound_scaled_by_hand),
        cmocka_unit_test(a_scaled_primitive_keeps_its_kind),
        SCENE_TEST(a_use_that_cannot_be_is_refused_with_the_cause),
        cmocka_unit_test(a_further_use_costs_under_a_kilobyte_in_every_copy),
        cmocka_unit_test(it_lasts_until_its_last_user_is_gone),
        cmocka_unit_test(a_file_whose_uses_are_wrong_is_refused_with_the_cause),
        cmocka_unit_test(any_allocation_may_fail_and_lose_nothing),
        cmocka_unit_test(worlds_on_different_threads_share_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
