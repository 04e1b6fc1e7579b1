// The aim line, against what the simulation then does.
#include "refusal.h"
#include "tiled_room.h"

#include <stdlib.h>

enum { MOST = 1000 };
static crmd_aim_point points[MOST];

// Plays the shot, checks that it keeps within 1 mm of its line, and returns how many bounces that has.
static int play(crmd_world *world, crmd_aim aim, double radius) {
    const uint64_t hash = crmd_world_hash(world);
    const int count = crmd_world_aim(world, &aim, points, MOST);
    assert_between(count, 2, MOST);
    assert_true(crmd_world_hash(world) == hash);
    crmd_body_set_velocity(world, aim.body, aim.velocity);
    crmd_body_set_angular_velocity(world, aim.body, aim.angular_velocity);
    if (crmd_length(aim.roll) > 0) crmd_body_set_roll(world, aim.body, aim.roll);
    int bounces = 0;
    for (int i = 1; i < count; i++) {
        assert_at_least(points[i].time, points[i - 1].time - 1e-6);
        if (points[i].shape.id) {
            crmd_hit hit;
            crmd_world_closest_point(world, points[i].position, 1, &(crmd_query_filter){.skip_body = aim.body}, &hit);
            assert_near(hit.distance, radius, 1e-3);
            bounces++;
        } else {
            step(world);
            assert_vec_near(crmd_body_position(world, aim.body), points[i].position, 1e-3);
        }
    }
    crmd_world_destroy(world);
    return bounces;
}

TEST(line_through_a_room_of_obstacles_holds_for_five_bounces) {
    rng random = {1};
    int bounces = 0;
    for (int i = 0; i < 40; i++) {
        crmd_world *world = earth();
        add_room(world, 3, 0.1, &crm_concrete);
        for (int k = 0; k < 12; k++) {
            crmd_body_def def =
                body_of(convex_shape(k, 0.4), on_sphere(&random, 2), k % 5 ? &crm_wood : &(crm_material){.kick = 2});
            def.type = CRM_STATIC;
            def.rotation = any_rotation(&random);
            crmd_body_create(world, &def);
        }
        if (i % 2) crmd_region_create(world, &(crmd_region_def){ball(2), .attraction = 3, .flow = level(4), .drag = 1});
        crmd_world_set_pairing(world, &crm_rubber, &crm_wood, &(crm_pairing){0.3f, .restitution = 0.9f});
        crmd_aim aim = {add_dynamic(world, ball(0.1), crmd_zero(), &crm_rubber), on_sphere(&random, 3 + i),
                        .bounces = 5};
        aim.angular_velocity = any_spin(&random, 30);
        bounces += play(world, aim, 0.1);
    }
    assert_at_least(bounces, 190);
}

TEST(line_follows_a_ball_that_slides_and_rolls_on_a_table) {
    rng random = {2};
    int bounces = 0;
    for (int i = 0; i < 20; i++) {
        // In 3D the table is real, and the ball has come to rest on it.
        crmd_world *world = IS_3D ? earth() : world_from((crmd_world_def){0});
        add_room(world, 1, 0.1, &crm_rubber);
        if (IS_3D) add_floor(world, &crm_cloth);
        crmd_body_def def = body_of(ball(0.03), xy(0.2, 0.03), &crm_billiard_ball);
        if (!IS_3D) def.effects.floor = (crmd_floor){CRM_FLOOR_ROLLING, 0.2f, 0.01f, .spin_friction = 0.01f};
        crmd_aim aim = {crmd_body_create(world, &def), .bounces = 4, .seconds = 8};
        run(world, 1);
        const double heading = uniform(&random, 0, 2 * PI), speed = uniform(&random, 1, 5);
        aim.velocity = xyz(speed * cos(heading), IS_3D ? 0 : speed * sin(heading), speed * sin(heading));
        if (!IS_3D) aim.roll = in_cube(&random, 1);
        aim.angular_velocity = any_spin(&random, 20);
        bounces += play(world, aim, 0.03);
    }
    assert_at_least(bounces, 50);
}

TEST(line_meets_terrain_and_its_materials) {
    rng random = {3};
    int bounces = 0;
    for (int i = 0; i < 10; i++) {
        crmd_world *world = earth();
        const crmd_body body = add_dynamic(world, ball(0.1), xy(0, 1), &crm_wood);
        add_dynamic(world, ball(0.1), xy(99, 0), NULL);
        add_tiled_room(world, &crm_rubber);
        bounces += play(world, (crmd_aim){body, on_sphere(&random, 15), .bounces = 4}, 0.1);
    }
    assert_int_equal(bounces, 40);
}

TEST(line_ends_at_a_body_that_would_move_or_where_the_ball_rests) {
    crmd_world *world = world_from((crmd_world_def){0});
    const crmd_body cue = add_dynamic(world, ball(0.5), crmd_zero(), NULL);
    const crmd_body object = add_dynamic(world, ball(0.5), xy(4, 0.6), NULL);
    add_sensor(world, cube(1), xy(2, 0));
    int count = crmd_world_aim(world, &(crmd_aim){cue, xy(2, 0), .step = 0.25f}, points, MOST);
    assert_int_equal(count, 8);
    assert_same(points[7].shape, first_shape(world, object));
    assert_vec_near(points[7].position, xy(3.2, 0), 1e-3);
    assert_vec_near(points[7].normal, xy(-0.8, -0.6), 1e-3);
    assert_near(points[7].time, 1.6, 1e-3);
    crmd_body_set_effects(world, cue, &(crmd_effects){.floor = {CRM_FLOOR_SLIDING, 0.2f, .gravity = 10}});
    count = crmd_world_aim(world, &(crmd_aim){cue, .velocity = xy(-2, 0)}, points, MOST);
    assert_between(points[count - 1].time, 1, 1.6);
    assert_vec_near(points[count - 1].position, xy(-1, 0), 1e-4);
    assert_int_equal(crmd_world_aim(world, &(crmd_aim){cue, .velocity = xy(-2, 0)}, NULL, 0), count);
    crmd_world_destroy(world);
}

typedef struct limited_allocator {
    int left;
    size_t held;
} limited_allocator;

static void *allocate(void *user, size_t size) {
    limited_allocator *memory = user;
    if (memory->left-- == 0) return NULL;
    memory->held += size;
    return malloc(size);
}

static void release(void *user, void *block, size_t size) {
    ((limited_allocator *)user)->held -= size;
    free(block);
}

TEST(forces_particles_and_lines_survive_any_failed_allocation) {
    limited_allocator memory = {0};
    for (int allowed = 0; memory.left < 0 || allowed == 0; allowed++) {
        memory.left = -1;
        crmd_world *world =
            crmd_world_create(&(crmd_world_def){xy(0, -GRAVITY), .allocator = {allocate, release, &memory}});
        add_static(world, hexagon(2, 4), xy(0, -3), NULL);
        const crmd_body body = add_dynamic(world, ball(0.5), crmd_zero(), &crm_rubber);
        memory.left = allowed;
        const bool done = crmd_region_create(world, &(crmd_region_def){.drag = 1}).id &&
                          crmd_particles_create(world, &(crmd_particles_def){.emitter.rate = 99, .collide = true}).id &&
                          crmd_world_set_pairing(world, &crm_ice, &crm_rubber, &(crm_pairing){0}) == CRM_OK &&
                          crmd_world_aim(world, &(crmd_aim){body, .bounces = 2}, NULL, 0) > 0;
        assert_true(done ? memory.left >= 0 : mentions(crmd_world_error(world), "out of memory"));
        const int left = memory.left;
        memory.left = -1;
        run(world, 0.1);
        crmd_world_destroy(world);
        assert_int_equal(memory.held, 0);
        memory.left = left;
    }
}

TEST(bad_aims_are_refused) {
    refusal_scene *scene = *state;
    const crmd_body round = add_dynamic(scene->world, ball(1), xy(0, 9), NULL);
    set_baseline(scene);
    assert_refused(scene, !crmd_world_aim(scene->world, &(crmd_aim){.body = scene->body}, NULL, 0), "world_aim ball");
    assert_refused(scene, !crmd_world_aim(scene->world, &(crmd_aim){.body = scene->platform}, NULL, 0), "not dynamic");
    assert_refused(scene, !crmd_world_aim(scene->world, &(crmd_aim){round, .seconds = 1e6f}, NULL, 0), "100000 steps");
    assert_refused(scene, !crmd_world_aim(scene->world, &(crmd_aim){round, .step = NAN}, NULL, 0), "step nan");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_through_a_room_of_obstacles_holds_for_five_bounces),
        cmocka_unit_test(line_follows_a_ball_that_slides_and_rolls_on_a_table),
        cmocka_unit_test(line_meets_terrain_and_its_materials),
        cmocka_unit_test(line_ends_at_a_body_that_would_move_or_where_the_ball_rests),
        cmocka_unit_test(forces_particles_and_lines_survive_any_failed_allocation),
        SCENE_TEST(bad_aims_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
