// Balls hitting balls: exchanges of momentum, Newton's cradle, cut shots and an elastic gas.
#include "event_log.h"

#include <complex.h>

#define RADIUS 0.028575 // m, of a pool ball

TEST(head_on_balls_follow_newtons_law_of_restitution) {
    rng random = {8};
    for (int trial = 0; trial < 40; trial++) {
        const double e = trial % 5 / 4.0, mass = log_uniform(&random, 0.01, 100),
                     speed = log_uniform(&random, 0.5, 500);
        const crm_material material = {.restitution = (float)e};
        crmd_world *world = outer_space();
        const crmd_body cue =
            launch(world, ball(RADIUS), xy(-0.105 * speed - 2 * RADIUS, 0), &material, xy(speed, 0), 1);
        const crmd_body object = launch(world, ball(RADIUS), xy(0, 0), &material, xy(0, 0), mass);
        run(world, 0.2);
        const double given = (1 + e) * speed / (1 + mass);
        assert_vec_near(crmd_body_velocity(world, object), xy(given, 0), 1e-3 * speed);
        assert_vec_near(crmd_body_velocity(world, cue), xy(speed - mass * given, 0), 1e-3 * speed);
        assert_near(crmd_body_position(world, object).x, 0.095 * given, 1e-4 * speed + RESTING_ERROR * (e == 0));
        crmd_world_destroy(world);
    }
}

typedef struct cradle {
    int strikers;
    double gap;
    bool asleep, on_table;
} cradle;

// As many balls leave the far end as struck the near one, and the rest stand still.
static void check_cradle(cradle setup, double speed) {
    enum { BALLS = 6 };
    crmd_world *world = setup.on_table ? earth() : world_from((crmd_world_def){0});
    if (setup.on_table) add_floor(world, &slick);
    crmd_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        const double x = i * (2 * RADIUS + setup.gap) - (i < setup.strikers ? 0.07 : 0);
        balls[i] = add_dynamic(world, ball(RADIUS), xy(x, RADIUS), &elastic);
    }
    if (setup.asleep) {
        run(world, 1);
        assert_int_equal(crmd_world_stats(world).awake_bodies, 0);
    }
    for (int i = 0; i < setup.strikers; i++) crmd_body_set_velocity(world, balls[i], xy(speed, 0));
    run(world, 0.5);
    for (int i = 0; i < BALLS; i++) {
        assert_vec_near(crmd_body_velocity(world, balls[i]), xy(i >= BALLS - setup.strikers ? speed : 0, 0),
                        0.005 * speed);
        assert_near(crmd_body_position(world, balls[i]).y, RADIUS, 1e-3);
    }
    crmd_world_destroy(world);
}

static void check_cradles(cradle setup) {
    const double speeds[] = {0.3, 2, 10};
    for (int i = 0; i < 2 * COUNT(speeds); i++) {
        setup.gap = i % 2 ? 2e-4 : 0;
        check_cradle(setup, speeds[i / 2]);
    }
}

TEST(cradle_passes_one_ball_along) { check_cradles((cradle){.strikers = 1}); }
TEST(cradle_passes_two_balls_along) { check_cradles((cradle){.strikers = 2}); }
TEST(cradle_works_asleep) { check_cradles((cradle){.strikers = 1, .asleep = true}); }
TEST(cradle_works_on_a_table) { check_cradles((cradle){.strikers = 1, .on_table = true}); }
TEST(cradle_works_asleep_on_a_table) { check_cradles((cradle){.strikers = 1, .asleep = true, .on_table = true}); }

// A point of the table: the whole plane in 2D, and a level one in 3D.
static crmd_vec on_table(double along, double across, double height) {
    return IS_3D ? xyz(along, height, across) : xy(along, across);
}

static crmd_world *pool_table(void) {
    if (!IS_3D) return outer_space();
    crmd_world *world = sleepless_earth();
    add_floor(world, &slick);
    return world;
}

TEST(cut_shot_sends_the_balls_off_at_right_angles) {
    for (int trial = 0; trial < 14; trial++) {
        const double cut = 0.1 * (trial + 1), speed = trial % 2 ? 1.1 : 7, c = cos(cut), s = sin(cut);
        crmd_world *world = pool_table();
        const crmd_body cue =
            launch(world, ball(RADIUS), on_table(-0.5, 0, RADIUS), &elastic, on_table(speed, 0, 0), 0);
        const crmd_body object =
            add_dynamic(world, ball(RADIUS), on_table(2 * RADIUS * c, 2 * RADIUS * s, RADIUS), &elastic);
        run(world, 0.6);
        const double travel = 2 * RADIUS + c * (0.6 * speed - 0.5);
        assert_vec_near(crmd_body_position(world, object), on_table(travel * c, travel * s, RADIUS), 0.003);
        assert_vec_near(crmd_body_velocity(world, cue), on_table(speed * s * s, -speed * s * c, 0), 0.002 * speed);
        crmd_world_destroy(world);
    }
}

enum { RACK_AND_CUE = 16 };

// A ball on the table as complex numbers: along it, and across it.
typedef struct puck {
    double complex place, velocity;
} puck;

static double time_to_touch(puck a, puck b) {
    const double complex apart = b.place - a.place, closing = a.velocity - b.velocity;
    const double approach = creal(apart * conj(closing)), speed = cabs(closing);
    const double root = pow(approach, 2) - pow(speed, 2) * (pow(cabs(apart), 2) - 4 * RADIUS * RADIUS);
    return approach > 1e-12 && root > 0 ? (approach - sqrt(root)) / (speed * speed) : INFINITY;
}

// Brute force in double precision: moves every ball to the next collision, until there are no more.
static void play_out(puck pucks[RACK_AND_CUE]) {
    for (;;) {
        double soonest = INFINITY;
        puck *first = NULL, *second = NULL;
        for (puck *a = pucks; a < pucks + RACK_AND_CUE; a++)
            for (puck *b = pucks; b < a; b++) {
                const double time = time_to_touch(*a, *b);
                if (time >= soonest) continue;
                soonest = time;
                first = a;
                second = b;
            }
        if (!first) return;
        for (int i = 0; i < RACK_AND_CUE; i++) pucks[i].place += soonest * pucks[i].velocity;
        const double complex normal = (second->place - first->place) / (2 * RADIUS);
        const double complex exchanged = normal * creal((first->velocity - second->velocity) * conj(normal));
        first->velocity -= exchanged;
        second->velocity += exchanged;
    }
}

static crmd_vec lift(double complex point, double height) { return on_table(creal(point), cimag(point), height); }

TEST(break_scatters_the_rack_as_brute_force_does) {
    const double pitch = 2 * RADIUS + 5e-4;
    puck pucks[RACK_AND_CUE] = {{-0.5 + 0.003 * I, 10}};
    for (int row = 0, count = 1; row < 5; row++)
        for (int i = 0; i <= row; i++) pucks[count++].place = pitch * (row * sin(PI / 3) + (i - row / 2.0) * I);
    crmd_world *world = pool_table();
    crmd_body balls[RACK_AND_CUE];
    for (int i = 0; i < RACK_AND_CUE; i++)
        balls[i] = launch(world, ball(RADIUS), lift(pucks[i].place, RADIUS), &elastic, lift(pucks[i].velocity, 0), 1);
    run(world, 2);
    play_out(pucks);
    assert_relative(crmd_world_kinetic_energy(world), 50.0, 0.005);
    for (int i = 0; i < RACK_AND_CUE; i++)
        assert_vec_near(crmd_body_velocity(world, balls[i]), lift(pucks[i].velocity, 0), 0.05);
    crmd_world_destroy(world);
}

// Galperin, "Playing pool with pi" (2003): a mass 100^n times another, and a wall, collide pi 10^n times.
TEST(colliding_blocks_count_out_pi) {
    crmd_world *world = world_from((crmd_world_def){.never_sleep = true, .impact_threshold = 1e-3f});
    add_wall(world, 0, 0.1, &elastic);
    launch(world, ball(0.1), xy(-1, 0), &elastic, xy(0, 0), 1);
    launch(world, ball(0.1), xy(-2, 0), &elastic, xy(1, 0), 100);
    event_log logged = {0};
    record(world, 12, &logged);
    assert_int_equal(logged.totals[CRM_IMPACT], 31);
    crmd_world_destroy(world);
}

TEST(elastic_gas_keeps_its_energy_and_no_balls_overlap) {
    enum { SIDE = IS_3D ? 5 : 11, BALLS = IS_3D ? 125 : 121 };
    const double radius = IS_3D ? 0.17 : 0.06;
    rng random = {9};
    crmd_world *world = outer_space();
    add_room(world, 1.5, 0.01, &elastic);
    crmd_body balls[BALLS];
    for (int i = 0; i < BALLS; i++)
        balls[i] =
            launch(world, ball(radius), lattice_point(i, SIDE, 1.5), &elastic, on_sphere(&random, 10), 1 + i % 3);
    const double energy = crmd_world_kinetic_energy(world);
    event_log logged = {0};
    for (int look = 0; look < 50; look++) {
        record(world, 0.1, &logged);
        for (int i = 0; i < BALLS; i++) {
            const crmd_vec at = crmd_body_position(world, balls[i]);
            assert_at_most(max_coordinate_of(world, balls[i]), 1.5 - radius + 1e-3);
            for (int j = 0; j < i; j++)
                assert_at_least(crmd_distance(at, crmd_body_position(world, balls[j])), 2 * radius - 1e-3);
        }
    }
    assert_relative(crmd_world_kinetic_energy(world), energy, 0.002);
    assert_at_least(logged.totals[CRM_IMPACT], 5000);
    assert_int_equal(logged.lost_time, 0);
    crmd_world_destroy(world);
}

TEST(dead_centre_break_is_symmetric) {
    for (int trial = 0; trial < 12; trial++) {
        const crm_material resin = {.friction = 0.05f * (float)(trial % 2), .restitution = trial % 2 ? 0.95f : 1};
        const double pitch = 2 * RADIUS + 1e-4 * (trial / 2 % 3);
        crmd_world *world = pool_table();
        crmd_body rack[5][5];
        launch(world, ball(RADIUS), on_table(-0.5, 0, RADIUS), &resin, on_table(trial / 6 ? 10 : 2, 0, 0), 0.17);
        for (int row = 0; row < 5; row++)
            for (int i = 0; i <= row; i++)
                rack[row][i] =
                    launch(world, ball(RADIUS), on_table(pitch * row * sin(PI / 3), pitch * (i - row / 2.0), RADIUS),
                           &resin, crmd_zero(), 0.17);
        run(world, 0.4);
        for (int row = 1; row < 5; row++)
            for (int i = 0; i < row / 2 + 1; i++)
                assert_near(speed_of(world, rack[row][i]), speed_of(world, rack[row][row - i]), 0.02);
        if (resin.restitution == 1)
            assert_relative(crmd_world_kinetic_energy(world), 0.085 * (trial / 6 ? 100 : 4), 0.005);
        crmd_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(head_on_balls_follow_newtons_law_of_restitution),
        cmocka_unit_test(cradle_passes_one_ball_along),
        cmocka_unit_test(cradle_passes_two_balls_along),
        cmocka_unit_test(cradle_works_asleep),
        cmocka_unit_test(cradle_works_on_a_table),
        cmocka_unit_test(cradle_works_asleep_on_a_table),
        cmocka_unit_test(cut_shot_sends_the_balls_off_at_right_angles),
        cmocka_unit_test(break_scatters_the_rack_as_brute_force_does),
        cmocka_unit_test(colliding_blocks_count_out_pi),
        cmocka_unit_test(elastic_gas_keeps_its_energy_and_no_balls_overlap),
        cmocka_unit_test(dead_centre_break_is_symmetric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
