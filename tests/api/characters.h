// A character for tests, and short ways to move it.
#pragma once

#include "stage.h"

#define HALF_WIDTH 0.3
#define HALF_HEIGHT 0.9

// m: how far a character may be from where it should be. It is a few times the overlap that counts as touching.
#define FIT 0.001

enum { CAPSULE_CHARACTER, BOX_CHARACTER, CHARACTER_KINDS };

typedef struct character {
    crmd_world *world;
    crmd_body body;
    crmd_character_state state;
} character;

static inline crmd_geometry character_shape(int kind) {
    if (kind == BOX_CHARACTER) return box(2 * HALF_WIDTH, 2 * HALF_HEIGHT, 2 * HALF_WIDTH);
    return crmd_capsule(xy(0, HALF_WIDTH - HALF_HEIGHT), xy(0, HALF_HEIGHT - HALF_WIDTH), (float)HALF_WIDTH);
}

static inline character character_from(crmd_world *world, crmd_character_def def) {
    return (character){.world = world, .body = crmd_character_create(world, &def)};
}

// With its feet at (x, y).
static inline character add_character(crmd_world *world, int kind, double x, double y, double step_height) {
    return character_from(world, (crmd_character_def){.geometry = character_shape(kind),
                                                      .position = xy(x, y + HALF_HEIGHT),
                                                      .step_height = (float)step_height,
                                                      .mass = 80});
}

static inline crmd_vec center_of(const character *who) { return crmd_body_position(who->world, who->body); }
static inline crmd_vec feet_of(const character *who) { return crmd_sub(center_of(who), xy(0, HALF_HEIGHT)); }

static inline void finish_frame(character *who, float seconds) {
    assert_ok(crmd_world_step(who->world, seconds));
    who->state = crmd_character_read(who->world, who->body);
}

// One frame under the world's gravity.
static inline void move(character *who, crmd_vec velocity) {
    assert_ok(crmd_character_move(who->world, who->body, velocity, crmd_world_gravity(who->world), STEP, NULL));
    finish_frame(who, STEP);
}

// Frames at a level velocity. Returns in how many it was off the floor.
static inline int walk(character *who, crmd_vec level_velocity, double seconds) {
    int airborne = 0;
    for (long left = lround(seconds * 60); left > 0; left--) {
        level_velocity.y = who->state.velocity.y;
        move(who, level_velocity);
        airborne += !who->state.on_floor;
    }
    return airborne;
}

static inline void drive(character *who, const crmd_platformer *feel, crmd_controls controls, int frames) {
    for (int i = 0; i < frames; i++) {
        assert_ok(crmd_character_drive(who->world, who->body, feel, &controls, STEP, NULL));
        finish_frame(who, STEP);
    }
}

static inline crmd_world *ground(void) {
    crmd_world *world = earth();
    add_floor(world, NULL);
    return world;
}

// A static box between two corners, 10 deep in 3D.
static inline crmd_body add_block(crmd_world *world, double left, double bottom, double right, double top) {
    return add_static(world, box(right - left, top - bottom, 10), xy((left + right) / 2, (bottom + top) / 2), NULL);
}
