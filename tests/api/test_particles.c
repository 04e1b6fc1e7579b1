// Particles: their flight, their births and deaths, and their bounces.
#include "refusal.h"
#include "tiled_room.h"

enum { MOST = 30000 };
static crmd_vec positions[MOST], velocities[MOST];
static float lives[MOST];

static int read_particles(const crmd_world *world, crmd_particles set) {
    return crmd_particles_read(world, set, positions, velocities, lives, MOST);
}

static crmd_particles burst(crmd_world *world, crmd_particles_def def, crmd_emitter emitter, int count) {
    const crmd_particles set = crmd_particles_create(world, &def);
    assert_ok(crmd_particles_emit(world, set, &emitter, count));
    return set;
}

static crmd_particles one(crmd_world *world, crmd_particles_def def, crmd_vec position, crmd_vec velocity) {
    return burst(world, def, (crmd_emitter){position, .velocity = velocity}, 1);
}

TEST(free_flight_is_exact_whether_or_not_anything_is_near) {
    for (int collide = 0; collide < 2; collide++) {
        crmd_world *world = earth();
        const crmd_emitter emitter = {xy(1, 2), xyz(2, 0, 2), level(3), .spread = 2};
        const crmd_particles set = burst(world, (crmd_particles_def){.collide = collide}, emitter, 301);
        crmd_vec expected[301], mean = crmd_zero();
        assert_int_equal(read_particles(world, set), 301);
        for (int i = 0; i < 301; i++) {
            assert_vec_near(velocities[i], level(3), 2.00001);
            assert_true(positions[i].y == 2 && fabs(positions[i].x - 1) <= 1 && isinf(lives[i]));
            mean = crmd_add_scaled(mean, velocities[i], 1 / 301.0f);
            expected[i] = crmd_add(crmd_add_scaled(positions[i], velocities[i], 2), xy(0, -2 * GRAVITY));
        }
        assert_vec_near(mean, level(3), 0.2);
        run(world, 2);
        read_particles(world, set);
        for (int i = 0; i < 301; i++) assert_vec_near(positions[i], expected[i], 1e-4);
        crmd_world_destroy(world);
    }
}

// The worst error in the energy of an ellipse whose period is 2 pi.
static double orbit_error(double hertz, int turns) {
    crmd_world *world = outer_space();
    crmd_region_create(world, &(crmd_region_def){.attraction = 100, .attraction_radius = 0.1f});
    const crmd_particles set = one(world, (crmd_particles_def){0}, xy(0, 1.4), level(sqrt(0.6 / 1.4)));
    double worst = 0;
    for (int i = 0; i < turns * 2 * PI * hertz; i++) {
        crmd_world_step(world, (float)(1 / hertz));
        read_particles(world, set);
        worst = fmax(worst, fabs(crmd_length_squared(velocities[0]) - 2 / crmd_length(positions[0]) + 1));
    }
    crmd_world_destroy(world);
    return worst;
}

TEST(orbit_keeps_its_energy_for_a_hundred_turns_and_is_second_order) {
    assert_at_most(orbit_error(60, 100), 0.001);
    assert_relative(orbit_error(20, 1) / orbit_error(40, 1), 4.0, 0.05);
}

TEST(drag_wind_and_buoyancy_give_their_terminal_speeds) {
    for (double seconds = 0.02; seconds < 10; seconds *= 15) {
        crmd_world *world = earth();
        const crmd_particles mist = one(world, (crmd_particles_def){.linear_drag = 5}, crmd_zero(), xy(90, 0));
        for (int i = 0; i < 200; i++) crmd_world_step(world, (float)seconds);
        read_particles(world, mist);
        assert_vec_near(velocities[0], xy(0, -GRAVITY / 5), 1e-4);
        crmd_region_create(world, &(crmd_region_def){.ignore = 2, .flow = level(4)});
        crmd_region_create(world, &(crmd_region_def){.ignore = 1, .flow = xy(1, 0), .drag = 4, .density = 1000});
        const crmd_particles rain = one(world, (crmd_particles_def){.quadratic_drag = 1}, crmd_zero(), xy(90, 0));
        const crmd_particles bubble =
            one(world, (crmd_particles_def){.density = 500, .filter.layers = 2}, crmd_zero(), crmd_zero());
        for (int i = 0; i < 300; i++) crmd_world_step(world, (float)seconds);
        read_particles(world, rain);
        assert_vec_near(velocities[0], crmd_add(level(4), xy(0, -sqrt(GRAVITY))), 1e-3);
        read_particles(world, bubble);
        assert_vec_near(velocities[0], xy(1, GRAVITY / 4), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(stream_is_even_at_any_step_and_its_particles_die_on_time) {
    for (double hertz = 1; hertz < 500; hertz *= 7) {
        crmd_world *world = earth();
        const crmd_emitter hose = {.velocity = xy(10, 0), .lifetime = 1.5005f, .rate = 400};
        const crmd_particles set = crmd_particles_create(world, &(crmd_particles_def){.emitter = hose});
        run_at(world, 3, hertz);
        const int count = read_particles(world, set);
        assert_between(count, 600, 601);
        bool seen[602] = {false};
        for (int i = 0; i < count; i++) {
            const double age = hose.lifetime - lives[i];
            assert_vec_near(positions[i], xy(10 * age, -GRAVITY * age * age / 2), 1e-3);
            assert_near(age * 400, round(age * 400), 0.02);
            assert_false(seen[lround(age * 400)]);
            seen[lround(age * 400)] = true;
        }
        crmd_particles_set_emitter(world, set, NULL);
        run_at(world, 2, hertz);
        assert_int_equal(read_particles(world, set), 0);
        crmd_world_destroy(world);
    }
}

TEST(emitter_rides_its_body_and_keeps_to_the_capacity) {
    crmd_world *world = outer_space();
    const crmd_body ship =
        crmd_body_create(world, &(crmd_body_def){.rotation = turned_z(PI / 2), .velocity = xy(6, 0)});
    const crmd_emitter exhaust = {xy(-1, 0), .velocity = xy(-2, 0), .rate = 100, .body = ship};
    const crmd_particles set = crmd_particles_create(world, &(crmd_particles_def){.capacity = 80, .emitter = exhaust});
    run_at(world, 0.5, 4);
    assert_int_equal(read_particles(world, set), 50);
    for (int i = 0; i < 50; i++) assert_vec_near(positions[i], xy(3, -1 - 2 * (0.49 - 0.01 * i)), 1e-4);
    crmd_body_destroy(world, ship);
    run(world, 1);
    assert_int_equal(read_particles(world, set), 50);
    crmd_particles_emit(world, set, &(crmd_emitter){.position = xy(0, 99)}, INT32_MAX);
    crmd_world_explode(world, &(crmd_explosion){xy(0, 98), .radius = 4, .speed = 8});
    assert_int_equal(read_particles(world, set), 80);
    assert_vec_near(velocities[79], xy(0, 6), 1e-6);
    assert_vec_near(velocities[0], xy(6, -2), 1e-5);
    crmd_world_destroy(world);
}

TEST(bounce_reaches_its_height_and_ends_in_rest) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    add_sensor(world, cube(1), xy(0, 1));
    const crmd_particles_def def = {.collide = true, .radius = 0.1f, .restitution = 0.5f};
    const crmd_particles set = one(world, def, xy(0, 2.1), crmd_zero());
    const crmd_particles ghost =
        one(world, (crmd_particles_def){.collide = true, .filter.ignore = 1}, xy(0, 1), crmd_zero());
    double top = 0;
    for (int i = 0; i < 240; i++) {
        step(world);
        read_particles(world, set);
        assert_at_least(positions[0].y, 0.1f);
        if (i > 40) top = fmax(top, positions[0].y);
    }
    assert_near(top, 0.6, 0.002);
    assert_vec_near(positions[0], xy(0, 0.1), 3e-4);
    assert_vec_near(velocities[0], crmd_zero(), 1e-5);
    read_particles(world, ghost);
    assert_at_most(positions[0].y, -70);
    crmd_world_destroy(world);
}

TEST(particle_slides_over_seams_and_holds_on_a_slope) {
    crmd_world *world = earth();
    for (int i = 0; i < 20; i++) add_static(world, box(0.5, 1, 9), xy(0.5 * i, -0.5), NULL);
    const crmd_particles_def def = {.collide = true, .friction = 0.3f};
    const crmd_particles set = one(world, def, xy(0, 2e-4), xy(6, 0));
    run(world, 3);
    read_particles(world, set);
    assert_vec_near(positions[0], xy(36 / (0.6 * GRAVITY), 0), 2e-3);
    crmd_world_set_gravity(world, xy(-2.9, -10));
    const crmd_vec rest = positions[0];
    run(world, 3);
    read_particles(world, set);
    assert_vec_near(positions[0], rest, 1e-5);
    crmd_world_set_gravity(world, xy(-5, -10));
    run(world, 1);
    read_particles(world, set);
    assert_vec_near(velocities[0], xy(-2, 0), 1e-3);
    crmd_world_destroy(world);
}

TEST(particle_runs_along_a_groove_or_rests_in_it) {
    crmd_world *world = world_from((crmd_world_def){.gravity = xyz(0, -10, 2)});
    for (int side = -1; side <= 1; side += 2) add_static(world, crmd_plane(xy(3 * side, 1)), crmd_zero(), NULL);
    const crmd_particles set =
        burst(world, (crmd_particles_def){.collide = true}, (crmd_emitter){xy(0, 1), .size = xy(0.5, 0)}, 20);
    run(world, 2);
    read_particles(world, set);
    for (int i = 0; i < 20; i++) {
        assert_vec_near(positions[i], xyz(0, 0, 4), 2e-3);
        assert_vec_near(velocities[i], xyz(0, 0, 4), 1e-3);
    }
    crmd_world_destroy(world);
}

TEST(moving_shape_hits_a_particle_that_stands_still) {
    crmd_world *world = outer_space();
    const crmd_body bat = add_typed(world, CRM_KINEMATIC, box(0.02, 2, 2), xy(-3.3, 0), NULL);
    crmd_body_set_velocity(world, bat, xy(50, 0));
    const crmd_particles set =
        one(world, (crmd_particles_def){.collide = true, .restitution = 1}, crmd_zero(), crmd_zero());
    run(world, 0.2);
    read_particles(world, set);
    assert_vec_near(velocities[0], xy(100, 0), 0.01);
    assert_near(positions[0].x, 100 * (0.2 - 3.29 / 50), 0.01);
    crmd_world_destroy(world);
}

// Fast particles in a thin room, among shapes that stand, fall and spin. Returns the hash.
static uint64_t hash_of_fast_particles(int threads, int obstacles, int count, int steps) {
    rng random = {7};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads});
    add_room(world, 2, 0.01, NULL);
    for (int i = 0; i < obstacles; i++) {
        crmd_body_def def = body_of(convex_shape(i, 0.15), lattice_point(i * 3 % lattice_size(7), 7, 1.9), &crm_rubber);
        def.type = i % 3 ? CRM_STATIC : CRM_DYNAMIC;
        def.angular_velocity = any_spin(&random, 9);
        crmd_body_create(world, &def);
    }
    crmd_particles_def def = {.capacity = MOST, .collide = true, .restitution = 0.7f, .friction = 0.1f};
    def.emitter = (crmd_emitter){.size = xyz(3.5, 3.5, 3.5), .spread = 200, .lifetime_spread = 9, .rate = 300};
    const crmd_particles set = burst(world, def, def.emitter, count);
    for (int n = 0; n < steps; n++) step(world);
    const int left = read_particles(world, set);
    assert_at_least(left, 0.5 * count);
    int buried = 0;
    for (int i = 0; i < left; i++) {
        assert_at_most(crmd_largest(crmd_abs(positions[i])), 2);
        assert_at_most(crmd_length(velocities[i]), 220);
        buried += crmd_world_overlap_point(world, positions[i], &(crmd_query_filter){.skip_dynamic = true}, NULL, 0);
    }
    assert_int_equal(buried, 0);
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(none_escapes_a_thin_room) {
    hash_of_fast_particles(1, 8, 500, 180);
    hash_of_fast_particles(1, 45, 500, 120);
}

TEST(particles_rise_through_a_one_way_shelf_and_settle_on_it) {
    crmd_world *world = earth();
    add_tiled_room(world, NULL);
    const crmd_particles_def def = {.collide = true, .restitution = 0.3f, .friction = 0.05f};
    const crmd_particles set = burst(world, def, (crmd_emitter){xy(0, -2.5), .velocity = xy(0, 40), .spread = 30}, 200);
    run(world, 4);
    assert_int_equal(read_particles(world, set), 200);
    for (int i = 0; i < 200; i++) {
        assert_near(positions[i].y, -1, 3e-4);
        assert_at_most(crmd_largest(crmd_abs(positions[i])), 3);
    }
    crmd_world_destroy(world);
}

TEST(threads_change_nothing) {
    assert_true(hash_of_fast_particles(1, 8, 25000, 2) == hash_of_fast_particles(3, 8, 25000, 2));
}

TEST(bad_particles_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    assert_refused(scene, !crmd_particles_create(world, &(crmd_particles_def){.capacity = 1 << 25}).id,
                   "capacity 16777216");
    assert_refused(scene, !crmd_particles_create(world, &(crmd_particles_def){.restitution = 2}).id, "restitution 2");
    const crmd_particles set = crmd_particles_create(world, NULL);
    set_baseline(scene);
    assert_bad_argument(scene, crmd_particles_emit(world, set, &(crmd_emitter){0}, -1), "emit count -1");
    assert_bad_argument(scene, crmd_particles_set_emitter(world, set, &(crmd_emitter){.rate = NAN}),
                        "emitter.rate nan");
    assert_bad_handle(scene, crmd_particles_emit(world, set, &(crmd_emitter){.body = {5}}, 1), "emitter.body");
    assert_ok(crmd_particles_destroy(world, set));
    set_baseline(scene);
    assert_false(crmd_particles_exists(world, set));
    assert_refused(scene, read_particles(world, set) == 0, "particles_read stale");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_is_exact_whether_or_not_anything_is_near),
        cmocka_unit_test(orbit_keeps_its_energy_for_a_hundred_turns_and_is_second_order),
        cmocka_unit_test(drag_wind_and_buoyancy_give_their_terminal_speeds),
        cmocka_unit_test(stream_is_even_at_any_step_and_its_particles_die_on_time),
        cmocka_unit_test(emitter_rides_its_body_and_keeps_to_the_capacity),
        cmocka_unit_test(bounce_reaches_its_height_and_ends_in_rest),
        cmocka_unit_test(particle_slides_over_seams_and_holds_on_a_slope),
        cmocka_unit_test(particle_runs_along_a_groove_or_rests_in_it),
        cmocka_unit_test(moving_shape_hits_a_particle_that_stands_still),
        cmocka_unit_test(none_escapes_a_thin_room),
        cmocka_unit_test(particles_rise_through_a_one_way_shelf_and_settle_on_it),
        cmocka_unit_test(threads_change_nothing),
        SCENE_TEST(bad_particles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
