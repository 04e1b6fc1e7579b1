// Bodies that are made at one point part calmly.
#include "stage.h"

// m/s: the most at which overlap is pushed out.
#define PUSH_OUT 3.0

enum { MAX_BODIES = 1000 };

typedef struct cluster {
    crmd_world *world;
    crmd_body bodies[MAX_BODIES];
    int count;
    double radius, top_speed;
    int max_contacts, max_pairs;
} cluster;

static void spawn(cluster *crowd, int kind, crmd_vec at, const crm_material *material) {
    crowd->bodies[crowd->count++] = add_dynamic(crowd->world, convex_shape(kind, crowd->radius), at, material);
}

static void watch(cluster *crowd, int steps) {
    for (int n = 0; n < steps; n++) {
        step(crowd->world);
        crowd->max_contacts = crm_max_int(crowd->max_contacts, crmd_world_stats(crowd->world).contacts);
        crowd->max_pairs = crm_max_int(crowd->max_pairs, crmd_world_stats(crowd->world).pairs);
        for (int i = 0; i < crowd->count; i++)
            crowd->top_speed = fmax(crowd->top_speed, speed_of(crowd->world, crowd->bodies[i]));
    }
}

static double min_distance(const cluster *crowd) {
    crmd_vec centers[MAX_BODIES];
    double least = INFINITY;
    for (int i = 0; i < crowd->count; i++) {
        centers[i] = crmd_body_center(crowd->world, crowd->bodies[i]);
        for (int j = 0; j < i; j++) least = fmin(least, crmd_distance(centers[i], centers[j]));
    }
    return least;
}

// Bodies that have left the cluster hit each other as any do, which can leave one a little faster.
TEST(thousand_balls_at_one_point_part_at_walking_pace) {
    cluster crowd = {outer_space(), .radius = 0.03};
    while (crowd.count < MAX_BODIES) spawn(&crowd, 0, crmd_zero(), NULL);
    watch(&crowd, 60);
    assert_at_most(crowd.top_speed, 1.5 * PUSH_OUT);
    assert_at_least(min_distance(&crowd), 1.9 * crowd.radius);
    assert_at_most(crowd.max_contacts, 100 * MAX_BODIES);
    assert_at_most(crowd.max_pairs, 150 * MAX_BODIES);
    crmd_world_destroy(crowd.world);
}

TEST(mixed_solids_at_one_point_spread_over_the_floor_and_sleep) {
    cluster crowd = {earth(), .radius = 0.1};
    add_room(crowd.world, 1.5, 0.1, NULL);
    while (crowd.count < 60) spawn(&crowd, 1 + 2 * crowd.count, xy(0, -1.3), NULL);
    watch(&crowd, 240);
    assert_at_most(crowd.top_speed, 2 * PUSH_OUT);
    assert_at_least(min_distance(&crowd), 1.9 * crowd.radius);
    for (int i = 0; i < crowd.count; i++) assert_at_most(max_coordinate_of(crowd.world, crowd.bodies[i]), 1.5);
    assert_int_equal(crmd_world_stats(crowd.world).awake_bodies, 0);
    crmd_world_destroy(crowd.world);
}

TEST(bouncy_bodies_that_keep_coming_part_calmly) {
    cluster crowd = {outer_space(), .radius = 0.1};
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; i < 10; i++) spawn(&crowd, 0, crmd_zero(), &crm_rubber);
        watch(&crowd, 1);
    }
    watch(&crowd, 90);
    assert_at_most(crowd.top_speed, 1.5 * PUSH_OUT);
    assert_at_least(min_distance(&crowd), 1.9 * crowd.radius);
    crmd_world_destroy(crowd.world);
}

TEST(bodies_teleported_to_one_point_part_calmly_along_their_free_axes) {
    cluster crowd = {outer_space(), .radius = 0.1};
    while (crowd.count < 40) spawn(&crowd, 0, xy(crowd.count, 0), NULL);
    watch(&crowd, 1);
    for (int i = 0; i < crowd.count; i++) {
        crmd_body_set_locks(crowd.world, crowd.bodies[i], i % 8 ? 0 : CRM_LOCK_X);
        crmd_body_teleport(crowd.world, crowd.bodies[i], (crmd_pose){0});
    }
    watch(&crowd, 90);
    assert_at_most(crowd.top_speed, 1.5 * PUSH_OUT);
    assert_at_least(min_distance(&crowd), 1.9 * crowd.radius);
    for (int i = 0; i < crowd.count; i += 8) assert_near(crmd_body_position(crowd.world, crowd.bodies[i]).x, 0, 0);
    crmd_world_destroy(crowd.world);
}

TEST(cluster_keeps_the_speed_that_it_was_given) {
    cluster crowd = {outer_space(), .radius = 0.1};
    while (crowd.count < 40) spawn(&crowd, 0, crmd_zero(), NULL);
    for (int i = 0; i < crowd.count; i++) crmd_body_set_velocity(crowd.world, crowd.bodies[i], xy(50, 0));
    watch(&crowd, 30);
    for (int i = 0; i < crowd.count; i++)
        assert_near(crmd_body_velocity(crowd.world, crowd.bodies[i]).x, 50, 2 * PUSH_OUT);
    crmd_world_destroy(crowd.world);
}

TEST(bodies_at_rest_part_without_momentum_or_speed) {
    rng random = {2};
    cluster crowd = {outer_space(), .radius = 0.1};
    while (crowd.count < 100) spawn(&crowd, crowd.count, in_cube(&random, 0.2), NULL);
    watch(&crowd, 120);
    assert_at_most(crowd.top_speed, 0.1 * PUSH_OUT);
    crmd_vec momentum = crmd_zero();
    double mass = 0;
    for (int i = 0; i < crowd.count; i++) {
        const float own = crmd_body_mass(crowd.world, crowd.bodies[i]).mass;
        momentum = crmd_add_scaled(momentum, crmd_body_velocity(crowd.world, crowd.bodies[i]), own);
        mass += own;
    }
    assert_at_most(crmd_length(momentum) / mass, 1e-5);
    crmd_world_destroy(crowd.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousand_balls_at_one_point_part_at_walking_pace),
        cmocka_unit_test(mixed_solids_at_one_point_spread_over_the_floor_and_sleep),
        cmocka_unit_test(bouncy_bodies_that_keep_coming_part_calmly),
        cmocka_unit_test(bodies_teleported_to_one_point_part_calmly_along_their_free_axes),
        cmocka_unit_test(bodies_at_rest_part_without_momentum_or_speed),
        cmocka_unit_test(cluster_keeps_the_speed_that_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
