// One body bouncing off static surfaces: on time, to the right height, and never with energy from nowhere.
#include "event_log.h"

// The height that a ball's underside will reach or has reached, from its energy.
static double apex_of(const crmd_world *world, crmd_body body, double radius) {
    const double rising = crmd_body_velocity(world, body).y;
    return crmd_body_position(world, body).y - radius + rising * rising / (2 * GRAVITY);
}

TEST(each_bounce_comes_at_its_exact_time_at_any_rate) {
    const float steps[] = {0.1f, 1.0f / 30, STEP, 1.0f / 240};
    const double restitution = 0.75, fall = sqrt(2 * 3 / GRAVITY);
    for (int i = 0; i < COUNT(steps); i++) {
        crmd_world *world = earth();
        add_floor(world, &slick);
        add_dynamic(world, ball(0.2), xy(0, 3.2), &(crm_material){.restitution = (float)restitution});
        event_log logged = {0};
        while (logged.now < 4.5) record_step(world, steps[i], &logged);
        double time = fall, speed = GRAVITY * fall;
        for (int bounce = 0; bounce < 5; bounce++) {
            assert_near(nth_event(&logged, CRM_IMPACT, bounce).time, time, 5e-4);
            assert_relative(nth_event(&logged, CRM_IMPACT, bounce).speed, speed, 1e-3);
            speed *= restitution;
            time += 2 * speed / GRAVITY;
        }
        crmd_world_destroy(world);
    }
}

TEST(elastic_ball_keeps_its_height_on_a_slab_or_a_plane) {
    for (int plane = 0; plane < 2; plane++) {
        crmd_world *world = earth();
        add_static(world, plane ? crmd_plane(xy(0, 1)) : cube(2), xy(0, plane ? 0 : -1), &elastic);
        const crmd_body body = add_dynamic(world, ball(0.1), xy(0, 1.1), &elastic);
        for (int i = 0; i < 60 * 40; i++) {
            step(world);
            assert_near(apex_of(world, body, 0.1), 1, 0.002);
            assert_at_least(crmd_body_position(world, body).y, 0.1 - 1e-4);
        }
        crmd_world_destroy(world);
    }
}

// The flights form a geometric series, so there is a time by which the ball has stopped.
TEST(dying_bounce_comes_to_rest_and_sleeps) {
    const float restitutions[] = {0.3f, 0.6f, 0.9f};
    for (int i = 0; i < COUNT(restitutions); i++) {
        const double e = restitutions[i], end = sqrt(2 / GRAVITY) * (1 + e) / (1 - e);
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_body body = add_dynamic(world, ball(0.1), xy(0, 1.1), &(crm_material){.restitution = (float)e});
        event_log logged = {0};
        record(world, end + 1, &logged);
        assert_false(crmd_body_is_awake(world, body));
        assert_near(crmd_body_position(world, body).y, 0.1, 1e-3);
        assert_int_equal(logged.lost_time, 0);
        crmd_world_destroy(world);
    }
}

TEST(slow_ball_rebounds_from_a_cushion_while_resting_on_the_table) {
    const double speeds[] = {0.02, 0.1, 0.5};
    for (int i = 0; i < COUNT(speeds); i++) {
        crmd_world *world = sleepless_earth();
        add_floor(world, &slick);
        add_wall(world, 0.03 + speeds[i], 0.1, &(crm_material){.restitution = 0.7f});
        const crmd_body body = launch(world, ball(0.03), xy(0, 0.03), &slick, xy(speeds[i], 0), 0);
        run(world, 2);
        assert_vec_near(crmd_body_velocity(world, body), xy(-0.7 * speeds[i], 0), 0.01 * speeds[i]);
        assert_near(crmd_body_position(world, body).x, 0.3 * speeds[i], 0.02 * speeds[i]);
        crmd_world_destroy(world);
    }
}

TEST(ball_in_a_corridor_misses_no_bounce) {
    const double speeds[] = {7.3, 95, 811};
    for (int i = 0; i < COUNT(speeds); i++) {
        crmd_world *world = outer_space();
        add_room(world, 0.8, 0.01, &elastic);
        const crmd_body body = launch(world, ball(0.05), xy(0, 0), &elastic, xy(speeds[i], 0), 0);
        event_log logged = {0};
        record(world, 0.5, &logged);
        // Unfolded by its mirrors, the path is straight, and crosses one every 1.5 m.
        const double travel = speeds[i] * logged.now;
        const int bounces = (int)lround(travel / 1.5);
        assert_int_equal(logged.totals[CRM_IMPACT], bounces);
        assert_near(crmd_body_position(world, body).x, (travel - 1.5 * bounces) * (bounces % 2 ? -1 : 1), 0.005);
        assert_int_equal(logged.lost_time, 0);
        crmd_world_destroy(world);
    }
}

TEST(ball_shot_into_a_corner_comes_straight_back) {
    crmd_world *world = outer_space();
    add_room(world, 1.1, 0.01, &elastic);
    const crmd_body body = launch(world, ball(0.1), xy(0, 0), &elastic, xyz(20, 20, 20), 0);
    run(world, 0.1);
    assert_vec_near(crmd_body_velocity(world, body), xyz(-20, -20, -20), 0.05);
    assert_vec_near(crmd_body_position(world, body), xy(0, 0), 0.005);
    crmd_world_destroy(world);
}

TEST(every_convex_shape_that_lands_flat_rebounds_without_turning) {
    for (int kind = 0; kind < CONVEX_KINDS; kind++) {
        crmd_world *world = earth();
        add_floor(world, NULL);
        const crmd_body body = add_dynamic(world, convex_shape(kind, 0.3), xy(0, 2.3),
                                           &(crm_material){.friction = 0.5f, .restitution = 0.8f});
        run(world, 1);
        assert_relative(apex_of(world, body, 0.3), 2 * 0.64, 0.01);
        assert_spin_near(crmd_body_angular_velocity(world, body), spin_z(0), 0.02);
        crmd_world_destroy(world);
    }
}

TEST(rod_that_lands_on_one_end_turns_as_the_impulse_says) {
    const double tilt = 0.5, arm = 0.5 * cos(tilt), speed = 10;
    crmd_world *world = outer_space();
    add_floor(world, &slick);
    crmd_body_def def =
        body_of(capsule(0.5, 0.05), xy(0, 0.5 * sin(tilt) + 0.05 + 0.15), &(crm_material){.restitution = 0.5f});
    def.rotation = turned_z(tilt);
    def.velocity = xy(0, -speed);
    def.mass = 1;
    const crmd_body rod = crmd_body_create(world, &def);
    const double moment = moment_about_z(crmd_body_mass(world, rod).inertia);
    const double impulse = 1.5 * speed / (1 + arm * arm / moment);
    step(world);
    assert_vec_near(crmd_body_velocity(world, rod), xy(0, impulse - speed), 0.02);
    assert_relative(spin_of(world, rod), -impulse * arm / moment, 0.005);
    crmd_world_destroy(world);
}

typedef struct rebound {
    crmd_vec velocity;
    double rim_speed; // counter-clockwise
} rebound;

static rebound bounce_with_friction(float friction, crmd_vec velocity, double rim_speed) {
    const crm_material material = {.friction = friction, .restitution = 0.6f};
    crmd_world *world = outer_space();
    add_floor(world, &material);
    const crmd_body body = launch(world, ball(0.1), xy(0, 0.5), &material, velocity, 0);
    crmd_body_set_angular_velocity(world, body, spin_z(rim_speed / 0.1));
    run(world, 0.2);
    const rebound result = {crmd_body_velocity(world, body), 0.1 * spin_of(world, body)};
    crmd_world_destroy(world);
    return result;
}

TEST(skidding_bounce_loses_friction_times_the_normal_impulse) {
    const rebound after = bounce_with_friction(0.1f, xy(12, -5), 0);
    const double lost = 0.1 * 1.6 * 5;
    assert_vec_near(after.velocity, xy(12 - lost, 3), 0.02);
    assert_near(after.rim_speed, -lost / BALL_INERTIA, 0.04);
}

TEST(gripping_bounce_turns_backspin_into_a_return) {
    const rebound after = bounce_with_friction(1, xy(1, -10), 6);
    const double rolling = (1 - BALL_INERTIA * 6) / (1 + BALL_INERTIA);
    assert_vec_near(after.velocity, xy(rolling, 6), 0.02);
    assert_near(after.rim_speed, -rolling, 0.04);
}

TEST(slowest_roll_does_not_creep_through_a_wall) {
    const crm_material material = {.friction = 0.3f, .restitution = 0.7f};
    for (int i = 1; i <= 12; i++) {
        crmd_world *world = outer_space();
        add_wall(world, 0, 0.01, &material);
        const crmd_body body = launch(world, ball(0.03), xy(-0.0305, 0), &material, xy(0.001 * i, 0), 1);
        run(world, 4);
        assert_at_most(crmd_body_position(world, body).x, -0.029);
        crmd_world_destroy(world);
    }
}

TEST(rough_elastic_corners_never_add_energy) {
    const crm_material material = {.friction = 0.7f, .restitution = 1};
    rng random = {7};
    event_log logged = {0};
    for (int trial = 0; trial < 300; trial++) {
        crmd_world *world = outer_space();
        add_room(world, 0.6, 0.05, &material);
        crmd_body_def def = body_of(trial % 3 ? box(0.4, 0.06, 0.15) : capsule(0.2, 0.02), xy(0, 0), &material);
        def.rotation = any_rotation(&random);
        def.velocity = on_sphere(&random, 8);
        def.angular_velocity = any_spin(&random, 30);
        crmd_body_create(world, &def);
        for (int i = 0; i < 120; i++) {
            const double before = crmd_world_kinetic_energy(world);
            record_step(world, STEP, &logged);
            assert_at_most(crmd_world_kinetic_energy(world), 1.005 * before);
        }
        crmd_world_destroy(world);
    }
    assert_at_least(logged.totals[CRM_IMPACT], 100);
}

TEST(bounce_in_pixels_is_the_bounce_in_metres) {
    const double scale = 100, fall = sqrt(2 * 2 / GRAVITY), flight = 1 - fall;
    crmd_world *world =
        world_from((crmd_world_def){.gravity = xy(0, GRAVITY * scale), .units_per_meter = (float)scale});
    add_static(world, cube(400), xy(0, 200), &slick);
    const crmd_body body = add_dynamic(world, ball(10), xy(0, -210), &(crm_material){.restitution = 0.6f});
    run(world, 1);
    assert_near(crmd_body_position(world, body).y, -10 - scale * GRAVITY * flight * (0.6 * fall - flight / 2), 0.1);
    run(world, 4);
    assert_near(crmd_body_position(world, body).y, -10, RESTING_ERROR * scale);
    assert_false(crmd_body_is_awake(world, body));
    crmd_world_destroy(world);
}

TEST(ball_pit_settles_and_its_balls_bounce_again_alone) {
    enum { BALLS = 100 };
    crmd_world *world = earth();
    add_room(world, 1.5, 0.1, NULL);
    add_static(world, box(2, 1, 2), xy(10, -0.5), NULL);
    rng random = {2};
    crmd_body balls[BALLS];
    const int side = IS_3D ? 5 : 10;
    const double radius = 1.25 / side;
    for (int i = 0; i < BALLS; i++)
        balls[i] = add_dynamic(world, ball(radius), crmd_add(lattice_point(i, side, 1.5), in_cube(&random, 0.01)),
                               &crm_rubber);
    int impacts = 0;
    for (int i = 0; i < 240; i++) {
        step(world);
        impacts += crmd_world_stats(world).impacts;
    }
    assert_at_most(impacts, 100 * BALLS);

    crmd_body_teleport(world, balls[0], (crmd_pose){.position = xy(10, 1 + radius)});
    crmd_body_set_velocity(world, balls[0], crmd_zero());
    run(world, 0.5);
    assert_at_least(crmd_body_velocity(world, balls[0]).y, 2);
    crmd_world_destroy(world);
}

// The crates may be asleep, and may be a little bouncy themselves.
TEST(ball_rebounds_from_a_stack_as_from_the_ground) {
    for (int trial = 0; trial < 16; trial++) {
        const crm_material rubber = {.restitution = 0.8f},
                           wood = {.friction = 0.5f, .restitution = 0.2f * (float)(trial % 2)};
        const int crates = 1 << trial / 4;
        crmd_world *world = trial / 2 % 2 ? earth() : sleepless_earth();
        add_floor(world, &wood);
        for (int i = 0; i < crates; i++) launch(world, box(1, 0.5, 1), xy(0, 0.25 + 0.5 * i), &wood, crmd_zero(), 1);
        const crmd_body dropped = launch(world, ball(0.25), xy(0, 0.5 * crates + 5.25), &rubber, crmd_zero(), 1);
        run(world, sqrt(10 / GRAVITY) * 1.8);
        assert_relative(crmd_body_position(world, dropped).y - 0.5 * crates - 0.25, 5 * 0.64, 0.03);
        crmd_world_destroy(world);
    }
}

// Each corner that it lands on turns its velocity by at most the angle between two sides.
TEST(rolling_polygon_hops_no_higher_than_its_corners_throw_it) {
    enum { SIDES = 32 };
    crmd_vec corners[SIDES], points[2 * SIDES];
    for (int i = 0; i < SIDES; i++) corners[i] = xy(0.3 * cos(2 * PI * i / SIDES), 0.3 * sin(2 * PI * i / SIDES));
    for (int trial = 0; trial < 6; trial++) {
        const double speed = trial % 2 ? 10 : 20, hertz = 30 << trial / 2;
        crmd_world *world = earth();
        add_static(world, box(400, 1, 400), xy(0, -0.5), NULL);
        const crmd_body barrel = launch(world, prism(corners, SIDES, 0.9, points), xy(0, 0.3), NULL, xy(speed, 0), 30);
        crmd_body_set_angular_velocity(world, barrel, spin_z(-speed / 0.3));
        for (int i = 0; i < 3 * hertz; i++) {
            run_at(world, 1 / hertz, hertz);
            assert_at_most(crmd_body_position(world, barrel).y - 0.3, pow(speed * 2 * PI / SIDES, 2) / (2 * GRAVITY));
        }
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bounce_comes_at_its_exact_time_at_any_rate),
        cmocka_unit_test(elastic_ball_keeps_its_height_on_a_slab_or_a_plane),
        cmocka_unit_test(dying_bounce_comes_to_rest_and_sleeps),
        cmocka_unit_test(slow_ball_rebounds_from_a_cushion_while_resting_on_the_table),
        cmocka_unit_test(ball_in_a_corridor_misses_no_bounce),
        cmocka_unit_test(ball_shot_into_a_corner_comes_straight_back),
        cmocka_unit_test(every_convex_shape_that_lands_flat_rebounds_without_turning),
        cmocka_unit_test(rod_that_lands_on_one_end_turns_as_the_impulse_says),
        cmocka_unit_test(skidding_bounce_loses_friction_times_the_normal_impulse),
        cmocka_unit_test(gripping_bounce_turns_backspin_into_a_return),
        cmocka_unit_test(slowest_roll_does_not_creep_through_a_wall),
        cmocka_unit_test(rough_elastic_corners_never_add_energy),
        cmocka_unit_test(bounce_in_pixels_is_the_bounce_in_metres),
        cmocka_unit_test(ball_pit_settles_and_its_balls_bounce_again_alone),
        cmocka_unit_test(ball_rebounds_from_a_stack_as_from_the_ground),
        cmocka_unit_test(rolling_polygon_hops_no_higher_than_its_corners_throw_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
