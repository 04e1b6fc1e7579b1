// The platformer layer: running, jumping, its forgiveness, and ladders.
#include "characters.h"

#include <stdlib.h>

static const crmd_platformer nimble = {.run_speed = 8,
                                       .run_up_time = 0.25f,
                                       .stop_time = 0.1f,
                                       .jump_height = 2,
                                       .jump_time = 0.37f,
                                       .least_jump_height = 0.8f,
                                       .fall_gravity = 1.5f,
                                       .max_fall_speed = 15,
                                       .coyote_time = 0.1f,
                                       .jump_buffer = 0.1f,
                                       .corner_correction = 0.2f,
                                       .climb_speed = 3,
                                       .ladder_layers = 2};

TEST(jump_is_as_high_at_30_60_and_144_hz_in_metres_or_pixels) {
    const double rates[] = {30, 60, 144};
    for (int i = 0; i < 3 * 2 * 2 * 5; i++) {
        const double hertz = rates[i % 3], scale = i / 3 % 2 ? -16 : 1;
        const bool tapped = i / 6 % 2;
        crmd_world *world =
            world_from((crmd_world_def){.gravity = xy(0, -scale), .units_per_meter = (float)fabs(scale)});
        add_static(world, crmd_plane(xy(0, scale)), xy(0, 0), NULL);
        character who =
            character_from(world, (crmd_character_def){.geometry = cube(fabs(scale)), .position = xy(0, scale / 2)});
        const crmd_platformer feel = {.jump_height = 2 * (float)fabs(scale),
                                      .jump_time = 0.21f + 0.047f * floorf((float)i / 12),
                                      .least_jump_height = (float)fabs(scale)};
        double peak = 0;
        int frames = 0;
        do {
            const crmd_controls controls = {.jump = !tapped || frames == 0};
            assert_ok(crmd_character_drive(world, who.body, &feel, &controls, (float)(1 / hertz), &who.state));
            peak = fmax(peak, center_of(&who).y / scale - 0.5);
        } while (++frames < 1000 && !who.state.on_floor);
        assert_relative(peak, tapped ? 1.0 : 2.0, 1e-4);
        if (!tapped) assert_between(frames / hertz, 2 * feel.jump_time - 0.001, 2 * feel.jump_time + 1 / hertz);
        crmd_world_destroy(world);
    }
}

TEST(platformer_speeds_up_stops_and_falls_as_it_is_told) {
    crmd_world *world = earth();
    add_block(world, -9, -1, 9, 0);
    character who = add_character(world, BOX_CHARACTER, 0, 0, 0);
    drive(&who, &nimble, (crmd_controls){.run = xy(5, 0)}, 30);
    assert_near(feet_of(&who).x, 8 * 0.25 / 2 + 8 * 0.25, FIT);
    drive(&who, &nimble, (crmd_controls){0}, 30);
    assert_near(feet_of(&who).x, 3 + 8 * 0.1 / 2, FIT);
    drive(&who, &nimble, (crmd_controls){.run = xy(1, 0)}, 120);
    assert_vec_near(who.state.velocity, xy(8, -15), 1e-4);
    assert_ok(crmd_character_set_velocity(world, who.body, xy(8, 20)));
    drive(&who, &nimble, (crmd_controls){.run = xy(1, 0)}, 6);
    assert_near(who.state.velocity.y, 20 - 0.1 * 4 / (0.37 * 0.37), 1e-3);
    crmd_world_destroy(world);
}

TEST(jump_counts_just_after_a_ledge_and_just_before_a_landing) {
    for (int frames = 4; frames <= 8; frames += 4) {
        crmd_world *world = ground();
        add_block(world, -9, 0, 0, 9);
        character who = add_character(world, BOX_CHARACTER, -1, 9, 0);
        do drive(&who, &nimble, (crmd_controls){.run = xy(1, 0)}, 1);
        while (who.state.on_floor);
        drive(&who, &nimble, (crmd_controls){0}, frames);
        drive(&who, &nimble, (crmd_controls){.jump = true}, 1);
        assert_int_equal(who.state.velocity.y > 0, frames == 4);
        do drive(&who, &nimble, (crmd_controls){0}, 1);
        while (feet_of(&who).y > frames * 15 * STEP);
        drive(&who, &nimble, (crmd_controls){.jump = true}, 12);
        assert_int_equal(who.state.on_floor, frames == 8);
        crmd_world_destroy(world);
    }
}

TEST(head_that_clips_a_corner_is_nudged_past_it) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++)
        for (int wide = 0; wide < 2; wide++) {
            crmd_world *world = ground();
            const double edge = HALF_WIDTH - (wide ? 0.5 : 0.15);
            add_block(world, edge, 2.5, 9, 9);
            character who = add_character(world, kind, 0, 0, 0);
            drive(&who, &nimble, (crmd_controls){.jump = true}, 23);
            if (wide) assert_at_most(feet_of(&who).y, 0.7);
            if (!wide) assert_vec_near(feet_of(&who), xy(-0.15, 2), 0.005);
            crmd_world_destroy(world);
        }
}

TEST(ladder_is_climbed_stood_on_and_jumped_from) {
    for (int kind = 0; kind < CHARACTER_KINDS; kind++) {
        crmd_world *world = ground();
        for (int i = 0; i < 5; i++)
            crmd_shape_set_filter(world, first_shape(world, add_sensor(world, cube(1), xy(2, i + 0.5))),
                                  (crm_filter){.layers = 2});
        character who = add_character(world, kind, 0, 0, 0);
        drive(&who, &nimble, (crmd_controls){.climb = 1}, 10);
        assert_false(who.state.climbing);
        crmd_body_teleport(world, who.body, (crmd_pose){.position = xy(2, HALF_HEIGHT)});
        drive(&who, &nimble, (crmd_controls){.climb = 1}, 30);
        drive(&who, &nimble, (crmd_controls){0}, 30);
        assert_true(who.state.climbing);
        assert_near(feet_of(&who).y, 1.5, FIT);
        drive(&who, &nimble, (crmd_controls){.climb = 1}, 120);
        assert_true(who.state.on_floor && !who.state.climbing);
        assert_near(feet_of(&who).y, 5, FIT);
        drive(&who, &nimble, (crmd_controls){.climb = -1}, 60);
        assert_true(who.state.climbing);
        assert_near(feet_of(&who).y, 2, 0.02);
        drive(&who, &nimble, (crmd_controls){.jump = true}, 23);
        assert_near(feet_of(&who).y, 4, 0.02);
        drive(&who, &nimble, (crmd_controls){0}, 60);
        assert_near(feet_of(&who).y, 0, FIT);
        crmd_world_destroy(world);
    }
}

typedef struct failing_allocator {
    int calls, failing_call;
    size_t bytes;
} failing_allocator;

static void *allocate(void *user, size_t size) {
    failing_allocator *memory_use = user;
    if (++memory_use->calls == memory_use->failing_call) return NULL;
    memory_use->bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    ((failing_allocator *)user)->bytes -= size;
    free(memory);
}

// Tries each call again if memory fails it.
static uint64_t play_on(failing_allocator *memory_use) {
    const crmd_world_def def = {.gravity = xy(0, -GRAVITY), .allocator = {allocate, release, memory_use}, .tag = 1};
    crmd_world *world = NULL;
    while (!world) world = crmd_world_create(&def);
    character who = {.world = world};
    while (!add_floor(world, NULL).id) continue;
    while (!add_sensor(world, cube(1), xy(0.5, 1)).id) continue;
    while (!who.body.id) who = add_character(world, CAPSULE_CHARACTER, 0, 0, 0.2);
    for (int i = 0, calls = 0; i < 240; i++) {
        const crmd_controls controls = {.run = xy(i / 30 % 2 ? -1 : 1, 0), .jump = i % 60 < 20};
        while (crmd_character_drive(world, who.body, &nimble, &controls, STEP, NULL) != CRM_OK) continue;
        while (crmd_world_step(world, STEP) != CRM_OK) continue;
        if (i == 120) calls = memory_use->calls;
        if (i > 120) assert_int_equal(memory_use->calls, calls);
    }
    const uint64_t hash = crmd_world_hash(world);
    assert_ok(crmd_character_set_velocity(world, who.body, xy(1, 2)));
    assert_true(crmd_world_hash(world) != hash);
    crmd_world_destroy(world);
    assert_int_equal(memory_use->bytes, 0);
    return hash;
}

TEST(any_allocation_may_fail_and_a_steady_game_makes_none) {
    failing_allocator plenty = {0};
    const uint64_t hash = play_on(&plenty);
    for (int i = 1; i <= plenty.calls; i++) assert_true(play_on(&(failing_allocator){.failing_call = i}) == hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jump_is_as_high_at_30_60_and_144_hz_in_metres_or_pixels),
        cmocka_unit_test(platformer_speeds_up_stops_and_falls_as_it_is_told),
        cmocka_unit_test(jump_counts_just_after_a_ledge_and_just_before_a_landing),
        cmocka_unit_test(head_that_clips_a_corner_is_nudged_past_it),
        cmocka_unit_test(ladder_is_climbed_stood_on_and_jumped_from),
        cmocka_unit_test(any_allocation_may_fail_and_a_steady_game_makes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
