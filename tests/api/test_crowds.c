// Dense crowds of bouncy bodies, and one large body among many, are right at a cost that follows their size.
#include "stage.h"

enum { MAX_BALLS = 600 };

typedef struct crowd {
    crmd_world *world;
    crmd_body balls[MAX_BALLS];
    int count;
    long impacts;
    double most_work; // in a step
} crowd;

static void advance(crowd *c, double seconds, double hertz) {
    for (long left = lround(seconds * hertz); left > 0; left--) {
        assert_ok(crmd_world_step(c->world, (float)(1 / hertz)));
        const crm_stats stats = crmd_world_stats(c->world);
        c->impacts += stats.impacts;
        c->most_work = fmax(c->most_work, (double)stats.work);
        assert_int_equal(stats.lost_time, 0);
    }
}

static crmd_vec mean_velocity(const crowd *c) {
    crmd_vec sum = crmd_zero();
    for (int i = 0; i < c->count; i++) sum = crmd_add(sum, crmd_body_velocity(c->world, c->balls[i]));
    return crmd_scale(sum, 1 / (float)c->count);
}

// Balls of 10 cm with gaps of a sixth of that, at about 3 m/s.
static crowd dense_gas(float restitution) {
    const int side = IS_3D ? 7 : 18;
    const crm_material material = {.restitution = restitution};
    crowd c = {.world = outer_space()};
    rng random = {7};
    for (; c.count < lattice_size(side); c.count++)
        c.balls[c.count] =
            launch(c.world, ball(0.05), lattice_point(c.count, side, 0.058 * side), &material, in_cube(&random, 3), 1);
    return c;
}

// With steps so short that few impacts fall in each, every one is resolved at its own time.
TEST(dense_gas_cools_as_it_does_with_every_impact_in_time_order) {
    const float restitutions[] = {0.5f, 0.9f};
    for (int i = 0; i < COUNT(restitutions); i++) {
        crowd coarse = dense_gas(restitutions[i]), fine = dense_gas(restitutions[i]);
        const crmd_vec drift = mean_velocity(&coarse);
        for (int n = 0; n < 12; n++) {
            const double before = crmd_world_kinetic_energy(coarse.world);
            advance(&coarse, STEP, 60);
            assert_at_most(crmd_world_kinetic_energy(coarse.world), 1.001 * before);
        }
        advance(&fine, 12 * STEP, 1920);
        assert_relative(crmd_world_kinetic_energy(coarse.world), crmd_world_kinetic_energy(fine.world), 0.15);
        assert_vec_near(mean_velocity(&coarse), drift, 1e-4);
        assert_at_most(coarse.impacts, 0.6 * fine.impacts);
        crmd_world_destroy(coarse.world);
        crmd_world_destroy(fine.world);
    }
}

// All its balls take part in one step's impacts, and yet it is no crowd by the time of the next stroke.
TEST(long_cradle_passes_one_ball_along_again_and_again) {
    const crm_material steel = {.restitution = 0.99f};
    crowd c = {.world = outer_space()};
    for (; c.count < 40; c.count++) c.balls[c.count] = add_dynamic(c.world, ball(0.05), xy(0.1 * c.count, 0), &steel);
    for (int stroke = 0; stroke < 2; stroke++) {
        const int length = c.count - stroke;
        const crmd_vec behind = crmd_add(crmd_body_position(c.world, c.balls[0]), xy(-0.11 - 0.2 * stroke, 0));
        const crmd_body striker = launch(c.world, ball(0.05), behind, &steel, xy(1, 0), 0);
        run(c.world, 0.4);
        // Each ball gives the next (1 + e) / 2 of its speed.
        assert_relative(speed_of(c.world, c.balls[length - 1]), pow((1 + 0.99) / 2, length), 0.02);
        crmd_body_destroy(c.world, striker);
    }
    crmd_world_destroy(c.world);
}

// A layer of balls that falls on a free deck of the same total mass.
static crowd balls_on_deck(int side, const crm_material *material, crmd_body *deck) {
    crowd c = {.world = outer_space()};
    const int count = side * (IS_3D ? side : 1);
    *deck = launch(c.world, box(0.2 * side, 0.5, 0.2 * side), xy(0, -0.25), material, crmd_zero(), count);
    for (; c.count < count; c.count++) {
        const int column = c.count % side, row = c.count / side;
        const crmd_vec at = xyz(0.2 * (column - (side - 1) / 2.0), 0.15, 0.2 * (row - (side - 1) / 2.0));
        c.balls[c.count] = launch(c.world, ball(0.05), at, material, xy(0, -2), 1);
    }
    return c;
}

TEST(hundreds_that_bounce_off_one_deck_keep_momentum_at_a_cost_in_proportion) {
    const crm_material rubber = {.restitution = 0.8f};
    double work_per_ball[2];
    for (int i = 0; i < 2; i++) {
        crmd_body deck;
        crowd c = balls_on_deck(IS_3D ? 8 + 16 * i : 60 + 540 * i, &rubber, &deck);
        const double energy = crmd_world_kinetic_energy(c.world);
        advance(&c, 0.3, 60);
        const double deck_speed = crmd_body_velocity(c.world, deck).y, ball_speed = mean_velocity(&c).y;
        assert_near(deck_speed + ball_speed, -2, 1e-3);
        // They would part at 1.6 m/s if they hit as one, and at 2 (1 - 2 exp(-1.8)) = 1.34 if in a random order.
        assert_between(ball_speed - deck_speed, 1.3, 1.7);
        assert_at_most(crmd_world_kinetic_energy(c.world), energy);
        work_per_ball[i] = c.most_work / c.count;
        crmd_world_destroy(c.world);
    }
    assert_at_most(work_per_ball[1], 1.5 * work_per_ball[0]);
}

TEST(beam_that_lands_on_a_hundred_jointed_balls_keeps_them_above_the_floor) {
    crowd c = {.world = earth()};
    add_floor(c.world, NULL);
    const crmd_body beam = add_dynamic(c.world, box(30, 1, 1), xy(0, 3), NULL);
    for (; c.count < 100; c.count++) {
        const double x = 0.3 * (c.count - 49.5);
        c.balls[c.count] = add_dynamic(c.world, ball(0.1), xy(x, 2), NULL);
        crmd_joint_create(
            c.world, &(crmd_joint_def){
                         .type = CRM_BALL_JOINT, .body_a = beam, .body_b = c.balls[c.count], .anchor = xy(x, 2.5)});
    }
    for (int n = 0; n < 90; n++) {
        advance(&c, STEP, 60);
        for (int i = 0; i < c.count; i++) assert_at_least(crmd_body_position(c.world, c.balls[i]).y, 0);
    }
    assert_at_most(c.most_work / c.count, 5000);
    assert_between(crmd_body_position(c.world, beam).y, 0.5 - RESTING_ERROR, 1.1 + RESTING_ERROR);
    crmd_world_destroy(c.world);
}

// The half bricks at its ends touch only above and below, and yet are no column. In 3D it could still buckle
// across its thickness, and needs more.
TEST(bonded_wall_stands_at_the_rate_that_its_width_calls_for) {
    crmd_world *world = sleepless_earth();
    add_floor(world, NULL);
    crmd_body top = {0};
    for (int course = 0; course < 20; course++) {
        for (int start = -(course % 2); start < 12; start += 2) {
            const double left = 0.4 * fmax(start, 0), right = 0.4 * fmin(start + 2, 12);
            top =
                add_dynamic(world, box(right - left - 0.01, 0.4, 3), xy((left + right) / 2, 0.4 * course + 0.2), NULL);
        }
    }
    const crmd_vec built_at = crmd_body_position(world, top);
    run(world, 1.5);
    assert_vec_near(crmd_body_position(world, top), built_at, 0.01 * built_at.y);
    if (!IS_3D) assert_at_most(crmd_world_stats(world).substeps, 16);
    crmd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_gas_cools_as_it_does_with_every_impact_in_time_order),
        cmocka_unit_test(long_cradle_passes_one_ball_along_again_and_again),
        cmocka_unit_test(hundreds_that_bounce_off_one_deck_keep_momentum_at_a_cost_in_proportion),
        cmocka_unit_test(beam_that_lands_on_a_hundred_jointed_balls_keeps_them_above_the_floor),
        cmocka_unit_test(bonded_wall_stands_at_the_rate_that_its_width_calls_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
