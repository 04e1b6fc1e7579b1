// Runs a test for each kind of character at 30, 60 and 144 Hz.
#pragma once

#include "characters.h"

#define MASS 80.0

static const double rates[] = {30, 60, 144};

// Runs its body for each kind of character and each frame rate.
#define FOR_EACH_VARIANT                                                                                               \
    for (int variant = 0, kind = 0; kind = variant % CHARACTER_KINDS, variant < CHARACTER_KINDS * COUNT(rates);        \
         variant++)
#define HERTZ rates[variant / CHARACTER_KINDS]

// Moves it at a level velocity, under the world's gravity.
static inline void steer(const character *who, double speed, double hertz) {
    const crmd_vec velocity = xy(speed, crmd_character_read(who->world, who->body).velocity.y);
    assert_ok(
        crmd_character_move(who->world, who->body, velocity, crmd_world_gravity(who->world), (float)(1 / hertz), NULL));
}

// Returns in how many frames it was off the floor.
static inline int walk_at(character *who, double speed, double seconds, double hertz) {
    int airborne = 0;
    for (long left = lround(seconds * hertz); left > 0; left--) {
        steer(who, speed, hertz);
        finish_frame(who, (float)(1 / hertz));
        airborne += !who->state.on_floor;
    }
    return airborne;
}

// Frames in which it keeps the velocity that it has.
static inline void coast(character *who, double seconds, double hertz) {
    for (long left = lround(seconds * hertz); left > 0; left--) {
        who->state = crmd_character_read(who->world, who->body);
        assert_ok(crmd_character_move(who->world, who->body, who->state.velocity, crmd_world_gravity(who->world),
                                      (float)(1 / hertz), NULL));
        finish_frame(who, (float)(1 / hertz));
    }
}

static inline crmd_vec velocity_of(const character *who) { return crmd_body_velocity(who->world, who->body); }
