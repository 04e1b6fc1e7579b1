// The player of --demo: a list of buttons to hold, each until something happens.
#include "quarry.h"

typedef enum until { SECONDS, PAST_TILE, FERRY_LEFT_OF, FERRY_RIGHT_OF, GATE_OPENS } until;

typedef struct cue {
    input input;
    until until;
    float value; // seconds or tiles
    bool hop;    // it taps the jump button
} cue;

static const cue cues[] = {
    {{.run = 1}, PAST_TILE, 20.8f, false}, // over the hill
    {{0}, SECONDS, 2, true},               // up through the ledges
    {{.run = 1}, PAST_TILE, 23.5f, true},  // onto the cliff
    {{.run = 1}, PAST_TILE, 27, false},
    {{0}, FERRY_RIGHT_OF, 29, false}, // wait for the ferry to arrive afresh
    {{0}, FERRY_LEFT_OF, 28.1f, false},
    {{.run = 1}, PAST_TILE, 29.3f, false}, // board it
    {{0}, FERRY_RIGHT_OF, 36.9f, false},
    {{.run = 1}, PAST_TILE, 55.8f, false},  // down the slope and into the pool
    {{0}, SECONDS, 0.6f, false},            // tread water
    {{.down = true}, SECONDS, 0.8f, false}, // dive

    {{.run = 1, .down = true}, PAST_TILE, 59.5f, false}, // under the pillar
    {{.run = 1}, PAST_TILE, 63.3f, true},                // swim up and leap out
    {{.run = 1}, PAST_TILE, 65.6f, false},
    {{0}, SECONDS, 0.4f, false},
    {{.carry = true}, SECONDS, 0.3f, false}, // lift the crate
    {{.run = 1}, PAST_TILE, 71.9f, false},
    {{0}, SECONDS, 0.3f, false},
    {{.carry = true}, GATE_OPENS, 0, false}, // toss it on the plate
    {{.run = 1}, PAST_TILE, 76, true},
    {{.run = 1}, PAST_TILE, 87.8f, false},               // fall up to the ceiling
    {{.run = 1, .jump = true}, PAST_TILE, 91.5f, false}, // over its spike
    {{.run = 1}, PAST_TILE, 102, false},                 // and down again
    {{.bomb = true}, SECONDS, 1.5f, false},
    {{.run = 1, .bomb = true}, PAST_TILE, 116, true}, // blast a tunnel
    {{.run = 1}, PAST_TILE, LEVEL_WIDTH, false},
};

static bool is_done(const quarry *game, const cue *cue, float seconds) {
    const float ferry = crm2_body_position(game->world, game->ferry).x / TILE;
    switch (cue->until) {
    case SECONDS: return seconds > cue->value;
    case PAST_TILE: return crm2_body_position(game->world, game->hero).x / TILE > cue->value;
    case FERRY_LEFT_OF: return ferry < cue->value;
    case FERRY_RIGHT_OF: return ferry > cue->value;
    case GATE_OPENS: return game->plate_down;
    }
    return true;
}

input scripted_input(const quarry *game, script *script) {
    while (is_done(game, &cues[script->cue], game->time - script->since)) {
        script->cue++;
        script->since = game->time;
    }
    input input = cues[script->cue].input;
    if (cues[script->cue].hop) input.jump = fmodf(game->time - script->since, 0.55f) < 0.4f;
    return input;
}
