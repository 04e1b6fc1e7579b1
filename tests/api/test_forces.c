// A body's effects, regions, fluids and explosions, against their formulas.
#include "refusal.h"

static crmd_body with_effects(crmd_world *world, crmd_geometry geometry, crmd_vec velocity, crmd_effects effects) {
    return crmd_body_create(
        world, &(crmd_body_def){.shape.geometry = geometry, .velocity = velocity, .mass = 2, .effects = effects});
}

static crmd_region add_region(crmd_world *world, crmd_region_def def) { return crmd_region_create(world, &def); }

// Below y = 0.
static crmd_region_def water(double drag) {
    return (crmd_region_def){box(100, 20, 100), xy(0, -10), .density = 1000, .drag = (float)drag};
}

// The floor's second direction, and a turn in it.
static crmd_vec on_floor(double x, double left) { return IS_3D ? xyz(x, 0, -left) : xy(x, left); }
static crmd_spin yaw(double rate) { return IS_3D ? spin_xyz(0, rate, 0) : spin_z(rate); }

static const crmd_floor cloth = {CRM_FLOOR_ROLLING, .friction = 0.2f, .rolling_resistance = 0.01f,
                                 .spin_friction = 0.01f};

TEST(body_falls_and_rests_by_its_own_gravity) {
    crmd_world *world = earth();
    add_static(world, box(20, 1, 20), xy(0, 6), NULL);
    const crmd_body balloon = with_effects(world, cube(1), crmd_zero(), (crmd_effects){true, .gravity = xy(0, 2)});
    crmd_body_def def = body_of(ball(0.1), xy(3, 0), NULL);
    def.effects.own_gravity = def.asleep = true;
    def.shape.material = &elastic;
    const crmd_body weightless = crmd_body_create(world, &def);
    def =
        (crmd_body_def){.position = xy(4, 0), .velocity = xy(-1.1, 0), .shape = def.shape, .effects.own_gravity = true};
    crmd_body_create(world, &def);
    run(world, 1);
    assert_near(crmd_body_position(world, balloon).y, 1, 1e-5);
    assert_vec_near(crmd_body_velocity(world, weightless), xy(-1.1, 0), 1e-6);
    run(world, 3);
    assert_near(crmd_body_position(world, balloon).y, 5, RESTING_ERROR);
    assert_false(crmd_body_is_awake(world, balloon));
    const crmd_effects same = crmd_body_effects(world, balloon);
    crmd_body_set_effects(world, balloon, &same);
    assert_false(crmd_body_is_awake(world, balloon));
    crmd_body_set_effects(world, balloon, NULL);
    run(world, 0.5);
    assert_relative(crmd_body_velocity(world, balloon).y, -GRAVITY / 2, 0.01);
    crmd_world_destroy(world);
}

TEST(regions_replace_or_add_gravity_for_what_is_in_them) {
    crmd_world *world = earth();
    const crmd_region older =
        add_region(world, (crmd_region_def){ball(5), .gravity = xy(1, 0), .replaces_gravity = true});
    const crmd_region newer = add_region(world, (crmd_region_def){box(9, 2, 2), .rotation = turned_z(PI / 2),
                                                                  .gravity = xy(2, 0), .replaces_gravity = true});
    add_region(world, (crmd_region_def){crmd_plane(xy(0, -1)), .ignore = 2, .gravity = xy(0, 4)});
    const struct {
        crmd_vec position;
        uint32_t layers;
        crmd_vec expected;
    } cases[] = {{xy(3, -1), 1, xy(1, 0)},
                 {xy(0, -3), 1, xy(2, 0)},
                 {xy(0, 3), 1, xy(2, 4)},
                 {xy(0, 2), 2, xy(2, 0)},
                 {xy(6, 1), 1, xy(0, 4 - GRAVITY)}};
    crmd_body bodies[COUNT(cases)];
    for (int i = 0; i < COUNT(cases); i++)
        bodies[i] = crmd_body_create(world, &(crmd_body_def){.position = cases[i].position,
                                                             .shape = {ball(0.1), .filter.layers = cases[i].layers}});
    run(world, 0.1);
    for (int i = 0; i < COUNT(cases); i++)
        assert_vec_near(crmd_body_velocity(world, bodies[i]), crmd_scale(cases[i].expected, 0.1f), 1e-5);
    crmd_region_destroy(world, newer);
    crmd_region_set(world, older, &(crmd_region_def){.gravity = xy(-2, 0), .replaces_gravity = true});
    run(world, 0.1);
    assert_vec_near(crmd_body_velocity(world, bodies[1]), crmd_zero(), 1e-5);
    assert_true(crmd_region_exists(world, older) && !crmd_region_exists(world, newer));
    crmd_world_destroy(world);
}

TEST(body_keeps_its_orbit_and_rests_on_a_planet) {
    crmd_world *world = world_from((crmd_world_def){0});
    add_region(world, (crmd_region_def){.attraction = 40, .attraction_radius = 1});
    add_static(world, ball(1), crmd_zero(), NULL);
    const crmd_body moon = launch(world, ball(0.1), xy(0, 3), NULL, level(4), 0);
    const crmd_body crate = add_dynamic(world, cube(0.2), xy(-1.5, 0), NULL);
    for (int i = 0; i < 100; i++) {
        run(world, 0.7);
        const double energy = pow(speed_of(world, moon), 2) / 2 - 40 / crmd_length(crmd_body_position(world, moon));
        assert_relative(energy, 8 - 40 / 3.0, 1e-3);
    }
    assert_vec_near(crmd_body_position(world, crate), xy(-1.1, 0), RESTING_ERROR);
    assert_false(crmd_body_is_awake(world, crate));
    crmd_world_destroy(world);
}

TEST(drag_gives_the_terminal_speed_at_any_step_and_never_reverses) {
    const double steps[] = {1 / 60.0, 0.5, 30};
    for (int i = 0; i < 3 * COUNT(steps); i++) {
        const double linear = i % 3 == 1 ? 0 : 3, quadratic = i % 3 == 0 ? 0 : 0.8, weight = 2 * GRAVITY;
        const double terminal = 2 * weight / (linear + sqrt(linear * linear + 4 * quadratic * weight));
        crmd_effects drag = {.linear_drag = (float)linear, .quadratic_drag = (float)quadratic};
        crmd_world *world = sleepless_earth();
        const crmd_body falling = with_effects(world, (crmd_geometry){0}, crmd_zero(), drag);
        drag.own_gravity = true;
        const crmd_body bullet = with_effects(world, (crmd_geometry){0}, xy(900, 0), drag);
        for (int n = 0; n < 20 + 8 / steps[i / 3]; n++) {
            const double before = crmd_body_velocity(world, bullet).x;
            crmd_world_step(world, (float)steps[i / 3]);
            assert_between(crmd_body_velocity(world, bullet).x, 0, before);
            assert_at_most(speed_of(world, falling), 1.1 * terminal);
        }
        assert_relative(speed_of(world, falling), terminal, 1e-4);
        crmd_world_destroy(world);
    }
}

TEST(quadratic_drag_follows_its_closed_form_in_a_wind) {
    crmd_world *world = outer_space();
    add_region(world, (crmd_region_def){.flow = level(10)});
    const crmd_body leaf = with_effects(world, ball(1), crmd_zero(), (crmd_effects){.quadratic_drag = 0.4f});
    const crmd_body anvil = add_dynamic(world, ball(1), xy(0, 9), NULL);
    run(world, 2);
    assert_vec_near(crmd_body_velocity(world, leaf), level(10 - 10 / 5.0), 2e-3);
    assert_vec_near(crmd_body_position(world, leaf), level(20 - log(5) / 0.2), 5e-3);
    assert_near(speed_of(world, anvil), 0, 0);
    add_region(world, (crmd_region_def){.flow = xy(0, 3), .drag = 2});
    run(world, 1);
    assert_vec_near(crmd_body_velocity(world, anvil), xy(0, 3 * (1 - exp(-2))), 1e-4);
    crmd_world_destroy(world);
}

TEST(wind_wakes_a_rope_and_holds_it_out_at_its_angle) {
    crmd_world *world = earth();
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){.to = xy(0, -1), .segments = 10});
    crmd_rig_pin(world, rope, 0, crmd_zero());
    run(world, 2);
    assert_false(crmd_rig_is_awake(world, rope));
    add_region(world, (crmd_region_def){ball(5), .flow = xy(GRAVITY / 3, 0), .drag = 3});
    add_region(world, (crmd_region_def){ball(5), xy(20, 0), .replaces_gravity = true});
    const crmd_rig adrift = crmd_rope_create(world, &(crmd_rope_def){xy(20, 0), .to = xy(21, 0)});
    run(world, 6);
    assert_vec_near(crmd_rig_point_position(world, rope, 10), xy(sqrt(0.5), -sqrt(0.5)), 0.02);
    assert_vec_near(crmd_rig_point_position(world, adrift, 0), xy(20, 0), 1e-4);
    crmd_world_destroy(world);
}

TEST(shapes_of_half_the_density_float_half_under) {
    const crm_material light = {.density = 500};
    crmd_geometry shapes[] = {box(2, 0.5, 2), ball(0.5), capsule(0.5, 0.3), hexagon(0.3, 2), box(2, 0.4, 2)};
    shapes[4].radius = 0.1f;
    crmd_world *world = earth();
    add_region(world, water(1));
    crmd_body bodies[COUNT(shapes)];
    for (int i = 0; i < COUNT(shapes); i++) {
        crmd_body_def def = body_of(shapes[i], xy(8 * i - 20, i - 2), &light);
        def.rotation = turned_z(0.3);
        bodies[i] = crmd_body_create(world, &def);
    }
    run(world, 25);
    for (int i = 0; i < COUNT(shapes); i++) assert_near(crmd_body_position(world, bodies[i]).y, 0, 2e-3);
    assert_near(angle_between(crmd_body_rotation(world, bodies[0]), turned_z(0)), 0, 0.01);
    assert_false(crmd_body_is_awake(world, bodies[0]));
    crmd_world_destroy(world);
}

TEST(buoyancy_is_the_weight_of_what_is_displaced) {
    rng random = {1};
    for (int i = 0; i < 24; i++) {
        crmd_world *world = earth();
        crmd_body_def def = body_of(convex_shape(i, 0.5), xy(0, uniform(&random, -0.45, 0.45)), NULL);
        def.rotation = any_rotation(&random);
        const crmd_body body = crmd_body_create(world, &def);
        add_region(world, i % 3 ? water(0) : (crmd_region_def){crmd_plane(xy(0, 1)), .density = 1000});
        int inside = 0, wet = 0;
        double lever = 0;
        for (int k = 0; k < (IS_3D ? 30000 : 12000); k++) {
            const crmd_vec point = crmd_add(def.position, in_cube(&random, 0.88));
            if (!crmd_world_overlap_point(world, point, NULL, NULL, 0)) continue;
            inside++;
            wet += point.y < 0;
            lever += point.y < 0 ? point.x : 0;
        }
        const double weight = crmd_body_mass(world, body).mass * GRAVITY;
        crmd_world_step(world, 1e-4f);
        assert_near(1 + crmd_body_velocity(world, body).y / 1e-4 / GRAVITY, (double)wet / inside, 0.025);
        assert_near(about_z(crmd_body_angular_momentum(world, body)) / 1e-4 / weight, lever / inside, 0.025);
        crmd_world_destroy(world);
    }
}

TEST(current_carries_a_cork_and_a_stone_sinks_at_its_terminal_speed) {
    for (double hertz = 15; hertz <= 60; hertz *= 4) {
        crmd_world *world = earth();
        add_region(world, (crmd_region_def){crmd_plane(xy(0, 1)), .flow = level(1), .density = 1000});
        const crmd_body cork = add_dynamic(world, box(0.2, 0.05, 0.2), xy(0, -1), &(crm_material){.density = 20});
        const crmd_body stone = launch(world, ball(0.05), xy(5, -1), &crm_stone, level(1), 0);
        run_at(world, 10, hertz);
        assert_vec_near(crmd_body_velocity(world, cork), level(1), 0.01);
        assert_near(crmd_body_position(world, cork).y, 0.024, 0.002);
        const double volume_over_area = (IS_3D ? 4 / 3.0 : PI / 2) * 0.05;
        assert_relative(-crmd_body_velocity(world, stone).y, sqrt(2 * 1.7 * GRAVITY * volume_over_area / 0.5), 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(thrust_turns_with_its_body) {
    crmd_world *world = outer_space();
    const crmd_body ship = with_effects(world, ball(1), crmd_zero(), (crmd_effects){.thrust = xy(6, 0)});
    crmd_body_set_angular_velocity(world, ship, spin_z(PI));
    run(world, 1);
    assert_vec_near(crmd_body_velocity(world, ship), xy(0, 3 * 2 / PI), 1e-3);
    crmd_body_set_effects(world, ship, &(crmd_effects){.thrust = xy(0, 1), .thrust_point = xy(0.5, 0)});
    run(world, 1);
    assert_relative(spin_of(world, ship), PI + 0.5 / (2 * BALL_INERTIA), 1e-4);
    crmd_world_destroy(world);
}

TEST(brake_stops_exactly_and_holds) {
    for (double hertz = 3; hertz < 200; hertz *= 4.3) {
        crmd_world *world = outer_space();
        const crmd_body ship = with_effects(world, ball(1), level(7), (crmd_effects){.brake = 9, .brake_torque = 2});
        crmd_body_set_angular_velocity(world, ship, spin_z(3));
        for (int i = 0; i < 2 * hertz; i++) {
            crmd_world_step(world, (float)(1 / hertz));
            assert_at_least(crmd_body_velocity(world, ship).x, 0);
            assert_at_least(spin_of(world, ship), 0);
        }
        const crmd_vec stopped = crmd_body_position(world, ship);
        assert_vec_near(stopped, level(49 / 9.0), 1e-4);
        crmd_world_set_gravity(world, xy(0, -4));
        run_at(world, 1, hertz);
        assert_near(speed_of(world, ship) + spin_of(world, ship), 0, 0);
        assert_vec_near(crmd_body_position(world, ship), stopped, 0);
        crmd_world_destroy(world);
    }
}

TEST(puck_slides_its_distance_and_stops_spinning_as_it_stops) {
    crmd_world *world = outer_space();
    const crmd_effects ice = {.floor = {CRM_FLOOR_SLIDING, .friction = 0.1f}};
    const crmd_body puck = with_effects(world, ball(0.5), on_floor(3, 0), ice);
    run(world, 4);
    assert_vec_near(crmd_body_position(world, puck), on_floor(9 / (0.2 * GRAVITY), 0), 1e-4);
    crmd_body_set_velocity(world, puck, on_floor(0, 1));
    crmd_body_set_angular_velocity(world, puck, yaw(5));
    for (int i = 0; i < 200; i++, step(world))
        assert_int_equal(speed_of(world, puck) == 0, crmd_spin_length(crmd_body_angular_velocity(world, puck)) == 0);
    assert_near(speed_of(world, puck), 0, 0);
    crmd_world_destroy(world);
}

TEST(ball_slides_until_it_rolls_at_five_sevenths) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body cue = with_effects(world, ball(0.03), on_floor(1.4, 0), (crmd_effects){.floor = cloth});
    crmd_body_set_angular_velocity(world, cue, yaw(20));
    const double sliding = 2 * 1.4 / (7 * 0.2 * GRAVITY);
    run(world, 1);
    assert_relative(speed_of(world, cue), 1 - 0.01 * GRAVITY * (1 - sliding), 1e-4);
    assert_vec_near(crmd_body_roll(world, cue), crmd_body_velocity(world, cue), 1e-6);
    assert_spin_near(crmd_body_angular_velocity(world, cue), yaw(20 - 0.01 * GRAVITY / 0.03 / BALL_INERTIA), 0.01);
    run(world, 11);
    assert_near(crmd_body_position(world, cue).x, 1.2 * sliding + 1 / (0.02 * GRAVITY), 1e-3);
    assert_false(crmd_body_is_awake(world, cue));
    crmd_world_destroy(world);
}

TEST(cue_ball_follows_or_draws_by_its_roll) {
    for (int roll = -3; roll <= 1; roll += 4) {
        crmd_world *world = world_from((crmd_world_def){0});
        crmd_body_def def = body_of(ball(0.03), crmd_zero(), &elastic);
        def.effects.floor = (crmd_floor){CRM_FLOOR_ROLLING, .friction = 0.2f};
        const crmd_body cue = crmd_body_create(world, &def);
        def.position.x = 0.16f;
        def.asleep = true;
        const crmd_body object = crmd_body_create(world, &def);
        crmd_body_set_velocity(world, cue, xy(1, 0));
        crmd_body_set_roll(world, cue, xy(roll, 0));
        run(world, 2);
        const double hit = roll > 0 ? 1 : sqrt(1 - 2 * 0.2 * GRAVITY * 0.1);
        assert_near(crmd_body_velocity(world, object).x, 5 * hit / 7, 1e-3);
        assert_near(crmd_body_velocity(world, cue).x, 2 * (roll + 2.5 * (1 - hit)) / 7, 1e-3);
        crmd_world_destroy(world);
    }
}

TEST(tire_rolls_freely_and_grips_sideways) {
    crmd_world *world = outer_space();
    const crmd_effects rubber = {.floor = {CRM_FLOOR_DRIVING, .friction = 0.5f, .rolling_resistance = 0.02f}};
    const crmd_body tire = with_effects(world, ball(0.3), on_floor(5, 2), rubber);
    run(world, 1);
    assert_vec_near(crmd_body_velocity(world, tire), on_floor(5 - 0.02 * GRAVITY, 0), 1e-4);
    assert_vec_near(crmd_body_position(world, tire), on_floor(5 - 0.01 * GRAVITY, 4 / GRAVITY), 1e-4);
    crmd_world_destroy(world);
}

TEST(car_follows_its_steering_until_its_grip_runs_out) {
    const double steering = 0.2, radius = hypot(2.5 / tan(steering), 1.25);
    for (double speed = 6; speed < 20; speed *= 3) {
        crmd_world *world = outer_space();
        const crmd_effects tires = {
            .floor = {CRM_FLOOR_DRIVING, .friction = 1, .wheelbase = 2.5f, .steering = (float)steering}};
        const crmd_body car = with_effects(world, box(4, 1.8, 1.8), on_floor(speed, 0), tires);
        run(world, 1);
        const crmd_vec before = crmd_body_velocity(world, car);
        step(world);
        const double cornering = crmd_distance(before, crmd_body_velocity(world, car)) / STEP;
        assert_at_most(speed_of(world, car), speed);
        if (speed * speed / radius < GRAVITY) {
            assert_relative(speed_of(world, car), speed, 0.02);
            assert_relative(cornering, pow(speed_of(world, car), 2) / radius, 0.01);
            assert_spin_near(crmd_body_angular_velocity(world, car), yaw(speed_of(world, car) / radius), 0.005);
        } else {
            assert_between(cornering, 0.9 * GRAVITY, 1.001 * GRAVITY);
        }
        crmd_world_destroy(world);
    }
}

TEST(explosion_fades_with_distance_and_spins_what_it_hits_off_center) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body near = launch(world, ball(0.5), level(1.5), NULL, crmd_zero(), 2);
    const crmd_body far = add_dynamic(world, ball(0.5), xy(0, 4.6), NULL);
    const crmd_body plank = add_dynamic(world, box(2, 0.2, 0.2), xy(0.8, -2), NULL);
    run(world, 1);
    assert_ok(crmd_world_explode(world, &(crmd_explosion){.radius = 4, .impulse = 8, .speed = 2}));
    assert_vec_near(crmd_body_velocity(world, near), level(0.75 * (8 * (IS_3D ? PI / 4 : 1) / 2 + 2)), 1e-5);
    assert_false(crmd_body_is_awake(world, far));
    assert_at_least(spin_of(world, plank), 1e-3);
    assert_near(about_z(crmd_world_angular_momentum(world)), 0, 1e-3);
    crmd_world_destroy(world);
}

// A rocket with drag dives through a wind and an attractor into a river, and bounces off its bed.
static crmd_vec splash(double pixels) {
    const crm_units units = {.pixels_per_meter = pixels};
    const float m = (float)crm_to_game(units, CRM_LENGTH, 1);
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY * m), .units_per_meter = m});
    add_static(world, box(99 * m, m, 99 * m), xy(0, -1.5 * m), &crm_concrete);
    add_region(world, (crmd_region_def){crmd_plane(xy(0, 1)), .flow = level(m), .density = 1000});
    add_region(world, (crmd_region_def){ball(9 * m), xy(4 * m, 4 * m), .attraction = m, .attraction_radius = 2 * m,
                                        .flow = xy(-m, 0)});
    crmd_body_def def = body_of(ball(0.3 * m), xy(0, 3 * m), &crm_rubber);
    def.effects = (crmd_effects){.quadratic_drag = 2 / m,
                                 .thrust = xy((float)crm_to_game(units, CRM_FORCE, 50), 0),
                                 .floor = {CRM_FLOOR_SLIDING, .friction = 0.01f}};
    const crmd_body body = crmd_body_create(world, &def);
    crmd_world_explode(world, &(crmd_explosion){xy(0, 4 * m), 3 * m, .impulse = IS_3D ? 900 / m : 900});
    run(world, 2);
    const crmd_vec end = crmd_scale(crmd_body_position(world, body), 1 / m);
    crmd_world_destroy(world);
    return end;
}

TEST(world_in_pixels_behaves_like_the_world_in_meters) {
    assert_vec_near(splash(10), splash(1), 1e-4);
    assert_vec_near(splash(64), splash(1), 1e-4);
}

static uint64_t crowded_pond(int threads) {
    rng random = {2};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, -GRAVITY), .threads = threads});
    add_region(world, water(1));
    const int side = IS_3D ? 10 : 32;
    for (int i = 0; i < lattice_size(side); i++) {
        crmd_body_def def = body_of(convex_shape(i, 0.2), lattice_point(i, side, 0.35 * side), &crm_cork);
        def.velocity = in_cube(&random, 4);
        def.effects = (crmd_effects){.quadratic_drag = 1, .floor = {CRM_FLOOR_SLIDING + i % 3, .friction = 0.2f}};
        crmd_body_create(world, &def);
    }
    run(world, 0.15);
    const uint64_t hash = crmd_world_hash(world);
    crmd_world_destroy(world);
    return hash;
}

TEST(threads_change_nothing) { assert_true(crowded_pond(1) == crowded_pond(3)); }

TEST(bad_forces_are_refused) {
    refusal_scene *scene = *state;
    crmd_world *world = scene->world;
    const crmd_body body = scene->body;
    assert_bad_argument(scene, crmd_body_set_effects(world, body, &(crmd_effects){.brake = -1}),
                        "set_effects brake -1");
    assert_bad_argument(scene, crmd_body_set_effects(world, body, &(crmd_effects){.gravity = xy(0, 1)}), "own_gravity");
    assert_bad_argument(scene, crmd_body_set_effects(world, body, &(crmd_effects){.floor.friction = 1}), "footing");
    assert_refused(scene, !crmd_body_create(world, &(crmd_body_def){.effects.linear_drag = NAN}).id, "linear_drag nan");
    assert_bad_argument(scene, crmd_body_set_roll(world, body, xy(1, 0)), "not crm_floor_rolling");
    assert_refused(scene, !add_region(world, (crmd_region_def){.geometry = capsule(1, 1)}).id, "ball box plane");
    assert_refused(scene, !add_region(world, (crmd_region_def){.density = -1}).id, "density negative");
    assert_bad_handle(scene, crmd_region_destroy(world, (crmd_region){0}), "region_destroy null");
    assert_bad_argument(scene, crmd_world_explode(world, &(crmd_explosion){.speed = 1}), "explode radius positive");
    for (int i = 0; i < 256; i++) assert_true(add_region(world, (crmd_region_def){.drag = 1}).id);
    set_baseline(scene);
    assert_refused(scene, !add_region(world, (crmd_region_def){0}).id, "at most 256");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_falls_and_rests_by_its_own_gravity),
        cmocka_unit_test(regions_replace_or_add_gravity_for_what_is_in_them),
        cmocka_unit_test(body_keeps_its_orbit_and_rests_on_a_planet),
        cmocka_unit_test(drag_gives_the_terminal_speed_at_any_step_and_never_reverses),
        cmocka_unit_test(quadratic_drag_follows_its_closed_form_in_a_wind),
        cmocka_unit_test(wind_wakes_a_rope_and_holds_it_out_at_its_angle),
        cmocka_unit_test(shapes_of_half_the_density_float_half_under),
        cmocka_unit_test(buoyancy_is_the_weight_of_what_is_displaced),
        cmocka_unit_test(current_carries_a_cork_and_a_stone_sinks_at_its_terminal_speed),
        cmocka_unit_test(thrust_turns_with_its_body),
        cmocka_unit_test(brake_stops_exactly_and_holds),
        cmocka_unit_test(puck_slides_its_distance_and_stops_spinning_as_it_stops),
        cmocka_unit_test(ball_slides_until_it_rolls_at_five_sevenths),
        cmocka_unit_test(cue_ball_follows_or_draws_by_its_roll),
        cmocka_unit_test(tire_rolls_freely_and_grips_sideways),
        cmocka_unit_test(car_follows_its_steering_until_its_grip_runs_out),
        cmocka_unit_test(explosion_fades_with_distance_and_spins_what_it_hits_off_center),
        cmocka_unit_test(world_in_pixels_behaves_like_the_world_in_meters),
        cmocka_unit_test(threads_change_nothing),
        SCENE_TEST(bad_forces_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
