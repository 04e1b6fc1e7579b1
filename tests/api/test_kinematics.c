// Units and the motion solver. Each solver's answers to random problems are checked by moving things in small steps.
#include "refusal.h"

#define KMH (1 / 3.6)
#define KMH2 (1000 / 3600.0 / 3600)

enum { S = CRM_KNOWN_DISTANCE, U = CRM_KNOWN_START_SPEED, V = CRM_KNOWN_END_SPEED };
enum { A = CRM_KNOWN_ACCELERATION, T = CRM_KNOWN_TIME };

static crmd_trajectory simulated(crmd_trajectory mover, double until) {
    const float seconds = (float)((until - mover.time) / 50);
    for (int i = 0; i < 50; i++) mover = crmd_trajectory_step(mover, seconds);
    return mover;
}

static crmd_trajectory any_trajectory(rng *random) {
    crmd_trajectory mover = {.position = in_cube(random, 10)};
    mover.velocity = in_cube(random, 5);
    mover.acceleration = in_cube(random, below(random, 4) ? 2 : 0);
    return mover;
}

static double apart_at(crmd_trajectory a, crmd_trajectory b, double time) {
    return crmd_distance(crmd_trajectory_at(a, time).position, crmd_trajectory_at(b, time).position);
}

TEST(quantities_convert_to_pixels_and_ticks_and_back) {
    const crm_units units = {.pixels_per_meter = 10, .seconds_per_tick = 0.03};
    assert_relative(crm_to_game(units, CRM_ACCELERATION, 9.8), 0.0882, 1e-12);
    const double mass = 2, length = crm_to_game(units, CRM_LENGTH, 6), time = crm_to_game(units, CRM_DURATION, 3);
    assert_relative(length, 60.0, 1e-12);
    assert_relative(time, 100.0, 1e-12);
    assert_relative(crm_to_game(units, CRM_SPEED, 2), length / time, 1e-12);
    assert_relative(crm_to_game(units, CRM_IMPULSE, mass * 2), mass * length / time, 1e-12);
    assert_relative(crm_to_game(units, CRM_FORCE, mass * 6 / 9), mass * length / time / time, 1e-12);
    assert_relative(crm_to_game(units, CRM_ENERGY, mass * 4), mass * pow(length / time, 2), 1e-12);
    assert_relative(crm_to_game(units, CRM_RATE, 1 / 3.0), 1 / time, 1e-12);
    for (int quantity = CRM_LENGTH; quantity <= CRM_RATE; quantity++) {
        assert_relative(crm_to_si(units, quantity, crm_to_game(units, quantity, 7)), 7.0, 1e-12);
        assert_near(crm_to_game((crm_units){0}, quantity, 7), 7, 0);
    }
}

TEST(vectors_convert_to_angles_and_back) {
    assert_near(crm_radians(180), PI, 3e-7);
    assert_near(crm_degrees((float)PI / 4), 45, 1e-5);
    assert_vec_near(crmd_from_polar((crmd_polar){.size = 2, .angle = crm_radians(30)}), xy(sqrt(3), 1), 1e-6);
    assert_near(crmd_to_polar(crmd_zero()).angle, 0, 0);
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        const crmd_vec v = in_cube(&random, 5);
        assert_vec_near(crmd_from_polar(crmd_to_polar(v)), v, 1e-5);
    }
}

TEST(free_fall_covers_half_g_t_squared_in_every_form) {
    const double fallen[] = {4.9, 19.6, 44.1};
    const crm_units units = {10, 0.01};
    const crmd_trajectory start = {.acceleration = xy(0, 9.8), .time = 100};
    crmd_trajectory ticked = {.acceleration = xy(0, crm_to_game(units, CRM_ACCELERATION, 9.8))};
    crmd_world *world = world_from((crmd_world_def){.gravity = xy(0, 9.8)});
    const crmd_body body = add_dynamic(world, ball(1), crmd_zero(), NULL);
    for (int i = 0; i < 3; i++) {
        for (int tick = 0; tick < 100; tick++) ticked = crmd_trajectory_step(ticked, 1);
        run(world, 1);
        assert_relative(crmd_trajectory_at(start, 101 + i).position.y, fallen[i], 1e-6);
        assert_relative(crm_to_si(units, CRM_LENGTH, ticked.position.y), fallen[i], 1e-5);
        assert_relative(crmd_body_position(world, body).y, fallen[i], 1e-5);
    }
    crmd_world_destroy(world);
}

TEST(car_misses_the_twenty_minute_record) {
    crm_travel answers[2];
    const crm_travel car = {.distance = 30000, .start_speed = 60 * KMH, .acceleration = 5 * KMH2};
    assert_int_equal(crmd_solve_travel(car, S | U | A, answers).count, 2);
    assert_near(answers[0].time / 60, 29.4, 0.005);
    assert_at_least(answers[0].time / 60, 20);
    assert_at_most(answers[1].time, 0);
}

TEST(any_three_of_a_travel_give_the_other_two) {
    rng random = {2};
    for (int i = 0; i < 300; i++) {
        crm_travel real = {.start_speed = uniform(&random, -20, 20)};
        real.acceleration = uniform(&random, -5, 5);
        real.time = log_uniform(&random, 0.01, 100);
        real.end_speed = real.start_speed + real.acceleration * real.time;
        real.distance = real.start_speed * real.time + real.acceleration * real.time * real.time / 2;
        for (uint32_t known = 0; known < 32; known++) {
            if (__builtin_popcount(known) < 3) continue;
            crm_travel answers[2];
            const crm_verdict verdict = crmd_solve_travel(real, known, answers);
            bool found = false;
            for (int k = 0; k < verdict.count; k++) {
                const crm_travel *it = &answers[k];
                const crmd_trajectory end = simulated(
                    (crmd_trajectory){.velocity = xy(it->start_speed, 0), .acceleration = xy(it->acceleration, 0)},
                    it->time);
                const double speeds = fabs(it->start_speed) + fabs(it->end_speed);
                assert_near(end.position.x, it->distance, 1e-5 * speeds * fabs(it->time));
                assert_near(end.velocity.x, it->end_speed, 1e-5 * speeds);
                found |= fabs(it->time / real.time - 1) + fabs(it->start_speed - real.start_speed) < 1e-6;
            }
            assert_true(found);
        }
    }
}

TEST(travel_keeps_its_digits_and_knows_its_special_cases) {
    crm_travel answers[2];
    crmd_solve_travel((crm_travel){.distance = 1, .start_speed = 1e8, .acceleration = 1e-8}, S | U | A, answers);
    assert_relative(answers[0].time, 1e-8, 1e-15);
    crm_travel thrown = {.distance = 0.3 * 0.3 / 0.2, .start_speed = 0.3, .acceleration = -0.1};
    assert_int_equal(crmd_solve_travel(thrown, S | U | A, answers).count, 1);
    thrown.distance = 0.4;
    assert_int_equal(crmd_solve_travel(thrown, S | U | A, answers).count, 2);
    assert_near(answers[0].time, 2, 1e-12);
    assert_near(answers[1].time, 4, 1e-12);
    thrown.distance = 0.5;
    const crm_verdict short_of_it = crmd_solve_travel(thrown, S | U | A, answers);
    assert_true(short_of_it.status == CRM_OK && !short_of_it.count && mentions(short_of_it.message, "turns back"));
    const crm_travel steady = {.distance = 6, .start_speed = 2, .end_speed = 2};
    assert_true(crmd_solve_travel(steady, U | V | A, answers).endless);
    assert_int_equal(crmd_solve_travel(steady, S | U | V | A, answers).count, 1);
    assert_near(answers[0].time, 3, 0);
}

TEST(asteroid_hits_a_runner_at_one_speed) {
    const crmd_trajectory asteroid = {xy(-200, 0), xy(100, 0), xy(2, 0), 0};
    double times[4];
    assert_int_equal(crmd_solve_meeting(asteroid, (crmd_trajectory){0}, 0, times).count, 1);
    assert_near(times[0], 1.9615, 5e-5);
    crm_interval speeds[2];
    assert_int_equal(crmd_solve_dodge(xy(0, -20), xy(0, 1), asteroid, 0, speeds).count, 1);
    assert_near(speeds[0].low, 10.196, 5e-4);
    assert_near(speeds[0].high, 10.196, 5e-4);
    const crmd_trajectory runner = {.position = xy(0, -20), .velocity = xy(0, speeds[0].low)};
    assert_int_equal(crmd_solve_meeting(asteroid, runner, 0, times).count, 1);
}

TEST(meetings_and_approaches_match_a_search_in_small_steps) {
    rng random = {3};
    int met = 0;
    for (int i = 0; i < 300; i++) {
        crmd_trajectory a = any_trajectory(&random), b = any_trajectory(&random);
        a.time = uniform(&random, -1, 0);
        const float reach = (float)uniform(&random, 1, 12);
        double times[4], least = INFINITY;
        crmd_flyby nearest;
        const int count = crmd_solve_meeting(a, b, reach, times).count;
        assert_int_equal(crmd_solve_approach(a, b, &nearest).count, 1);
        for (int k = 0; k < count; k++)
            assert_near(crmd_distance(simulated(a, times[k]).position, simulated(b, times[k]).position), reach, 0.01);
        for (int k = 0, passed = 0; k < 1000; k++) {
            const double apart = apart_at(a, b, k * 0.01);
            while (passed < count && times[passed] < k * 0.01) passed++;
            assert_int_equal(apart < reach, (apart_at(a, b, 0) < reach) != (passed % 2));
            least = fmin(least, apart);
        }
        assert_at_most(nearest.distance, least + 1e-4);
        assert_near(crmd_distance(nearest.a, simulated(b, nearest.time).position), nearest.distance, 0.01);
        met += count > 0;
    }
    assert_at_least(met, 50);
    const crmd_trajectory one = any_trajectory(&random);
    double times[4];
    assert_true(crmd_solve_meeting(one, one, 0, times).endless);
}

TEST(runner_is_hit_at_just_the_speeds_given) {
    rng random = {4};
    int hits = 0;
    for (int i = 0; i < 800; i++) {
        crmd_trajectory hazard = any_trajectory(&random);
        const crmd_vec from = in_cube(&random, 10), way = i % 5 ? on_sphere(&random, 1) : xy(1, 0);
        if (i % 5 == 0) hazard = (crmd_trajectory){hazard.position, xy(hazard.velocity.x, 0), xy(i % 3 - 1, 0), 0};
        const float reach = (float)uniform(&random, 0.5, 8);
        crm_interval ranges[2] = {{0, 0}, {0, 0}};
        const int count = crmd_solve_dodge(from, crmd_scale(way, 3), hazard, reach, ranges).count;
        for (int k = 0; k < 24; k++) {
            const double end = k % 4 < 2 ? ranges[k / 4 % 2].low : ranges[k / 4 % 2].high;
            const double speed =
                k < 8 && isfinite(end) ? end + (k % 2 ? 0.003 : -0.003) * (1 + fabs(end)) : uniform(&random, -20, 20);
            bool inside = false;
            for (int r = 0; r < count; r++) inside |= speed >= ranges[r].low && speed <= ranges[r].high;
            const crmd_trajectory runner = {.position = from, .velocity = crmd_scale(way, (float)speed)};
            crmd_flyby nearest;
            crmd_solve_approach(runner, hazard, &nearest);
            assert_int_equal(nearest.distance <= reach, inside);
            hits += inside;
        }
    }
    assert_at_least(hits, 1000);
}

TEST(low_and_high_arcs_match_the_range_formula) {
    crmd_shot shots[4];
    const crmd_vec gravity = xy(0, -10);
    assert_int_equal(crmd_solve_shot(crmd_zero(), 20, gravity, (crmd_trajectory){.position = level(20)}, shots).count,
                     2);
    assert_near(crm_degrees(shots[0].angle), 15, 1e-4);
    assert_near(crm_degrees(shots[1].angle), 75, 1e-4);
    assert_int_equal(crmd_solve_shot(crmd_zero(), 20, gravity, (crmd_trajectory){.position = level(40)}, shots).count,
                     1);
    assert_near(crm_degrees(shots[0].angle), 45, 1e-4);
    const crm_verdict far = crmd_solve_shot(crmd_zero(), 20, gravity, (crmd_trajectory){.position = level(41)}, shots);
    assert_true(far.status == CRM_OK && !far.count && mentions(far.message, "out of reach"));
}

TEST(shots_fired_in_a_world_hit_moving_targets) {
    rng random = {5};
    int fired = 0;
    for (int i = 0; i < 150; i++) {
        const crmd_trajectory target = any_trajectory(&random);
        const crmd_vec from = in_cube(&random, 10), gravity = on_sphere(&random, i % 4 ? 10 : 0);
        const float speed = (float)uniform(&random, 5, 25);
        crmd_shot shots[4];
        for (int k = crmd_solve_shot(from, speed, gravity, target, shots).count - 1; k >= 0; k--, fired++) {
            assert_relative(crmd_length(shots[k].velocity), speed, 1e-6);
            crmd_world *world = world_from((crmd_world_def){.gravity = gravity});
            const crmd_body shot = launch(world, ball(0.1), from, NULL, shots[k].velocity, 0);
            for (int n = 0; n < 4; n++) crmd_world_step(world, (float)shots[k].time / 4);
            const double tolerance = 1e-4 * (1 + speed * shots[k].time);
            assert_vec_near(crmd_body_position(world, shot), simulated(target, shots[k].time).position, tolerance);
            assert_vec_near(crmd_body_position(world, shot), shots[k].point, tolerance);
            crmd_world_destroy(world);
        }
    }
    assert_at_least(fired, 150);
}

TEST(jumps_and_stops_end_where_they_should) {
    rng random = {6};
    for (int i = 0; i < 60; i++) {
        crm_jump wanted = {.height = uniform(&random, 0.5, 50)}, jump, again;
        wanted.time = uniform(&random, 0.1, 2);
        assert_int_equal(crmd_solve_jump(wanted, &jump).count, 1);
        const crmd_trajectory top = simulated(
            (crmd_trajectory){.velocity = xy(0, jump.speed), .acceleration = xy(0, -jump.gravity)}, wanted.time);
        assert_relative(top.position.y, wanted.height, 1e-5);
        assert_near(top.velocity.y, 0, 1e-5 * jump.speed);
        const int known = (int[]){3, 5, 6, 9, 10, 12}[i % 6];
        crmd_solve_jump((crm_jump){known & 1 ? jump.height : 0, known & 2 ? jump.time : 0, known & 4 ? jump.speed : 0,
                                   known & 8 ? jump.gravity : 0},
                        &again);
        assert_relative(again.height * again.gravity / again.time, jump.height * jump.gravity / jump.time, 1e-12);

        crm_stop stop;
        assert_int_equal(crmd_solve_stop(jump.speed, jump.gravity, 0.7, &stop).count, 1);
        crmd_trajectory car = simulated((crmd_trajectory){.velocity = xy(jump.speed, 0)}, 0.7);
        car.acceleration.x = (float)-jump.gravity;
        car = simulated(car, stop.time);
        assert_relative(car.position.x, stop.distance, 1e-5);
        assert_near(car.velocity.x, 0, 1e-5 * jump.speed);
    }
    assert_true(mentions(crmd_solve_stop(1, 0, 0, &(crm_stop){0}).message, "never stops"));
}

static void assert_bad(crm_verdict verdict, const char *words) {
    if (verdict.status != CRM_BAD_ARGUMENT || verdict.count || !mentions(verdict.message, words))
        fail_msg("wanted \"%s\", got \"%s\"", words, verdict.message);
}

TEST(bad_problems_say_what_is_wrong) {
    crm_travel travels[2];
    crmd_shot shots[4];
    crm_interval speeds[2];
    double times[4];
    const crmd_trajectory still = {0}, wild = {.velocity = xy(0, NAN)};
    assert_bad(crmd_solve_travel((crm_travel){0}, S | T, travels), "solve_travel too few 2");
    assert_bad(crmd_solve_travel((crm_travel){10, 1, 1, 0, 3}, S | U | V | T, travels), "contradict time 3 10");
    assert_bad(crmd_solve_travel((crm_travel){.time = NAN}, S | U | T, travels), "time nan");
    assert_bad(crmd_solve_travel((crm_travel){0}, S | U | T, NULL), "answers null");
    assert_bad(crmd_solve_jump((crm_jump){.height = 1}, &(crm_jump){0}), "too few");
    assert_bad(crmd_solve_jump((crm_jump){1, 1, 0, 9}, &(crm_jump){0}), "contradict gravity 9 2");
    assert_bad(crmd_solve_stop(1, -1, 0, &(crm_stop){0}), "deceleration negative");
    assert_bad(crmd_solve_meeting(still, wild, 0, times), "b.velocity.y nan");
    assert_bad(crmd_solve_approach((crmd_trajectory){.time = INFINITY}, still, &(crmd_flyby){0}), "a.time inf");
    assert_bad(crmd_solve_dodge(crmd_zero(), crmd_zero(), still, 1, speeds), "direction zero");
    assert_bad(crmd_solve_shot(crmd_zero(), 0, crmd_zero(), still, shots), "speed positive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_convert_to_pixels_and_ticks_and_back),
        cmocka_unit_test(vectors_convert_to_angles_and_back),
        cmocka_unit_test(free_fall_covers_half_g_t_squared_in_every_form),
        cmocka_unit_test(car_misses_the_twenty_minute_record),
        cmocka_unit_test(any_three_of_a_travel_give_the_other_two),
        cmocka_unit_test(travel_keeps_its_digits_and_knows_its_special_cases),
        cmocka_unit_test(asteroid_hits_a_runner_at_one_speed),
        cmocka_unit_test(meetings_and_approaches_match_a_search_in_small_steps),
        cmocka_unit_test(runner_is_hit_at_just_the_speeds_given),
        cmocka_unit_test(low_and_high_arcs_match_the_range_formula),
        cmocka_unit_test(shots_fired_in_a_world_hit_moving_targets),
        cmocka_unit_test(jumps_and_stops_end_where_they_should),
        cmocka_unit_test(bad_problems_say_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
