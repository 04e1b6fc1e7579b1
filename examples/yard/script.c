// The player of --demo: it ducks under the pipe for a swim, drives across the yard, fetches a prop for each dummy on a
// pedestal, and then lets the wrecking ball go.
#include "yard.h"

typedef enum action { WATCH, GO, GO_LOW, BOARD, DRIVE, FETCH, THROW_AT, HAUL } action;

enum { UNDER_PIPE, IN_POND, ASHORE, CAR_PARK };
static const crm3_vec places[] = {{-2.3f, 0, 15.5f}, {-11, 0, 13}, {-6, 0, 7.5f}, {1.5f, 0, 6.5f}};

static const struct {
    action action;
    int which;     // place, prop or dummy
    float seconds; // that it lasts at most
} cues[] = {{WATCH, 0, 1},    {GO_LOW, UNDER_PIPE, 3}, {GO, IN_POND, 6}, {GO_LOW, ASHORE, 0.5f},
            {WATCH, 0, 1},    {GO, ASHORE, 6},         {BOARD, 0, 3},    {DRIVE, CAR_PARK, 8},
            {FETCH, 6, 6},    {THROW_AT, 0, 3},        {WATCH, 0, 1.5f}, {FETCH, 7, 6},
            {THROW_AT, 1, 3}, {WATCH, 0, 1.5f},        {HAUL, 0, 3.5f},  {WATCH, 0, ROUND_SECONDS}};

// Turns towards a direction at a human rate. Returns whether it is there.
static bool look(const yard *game, crm3_vec direction, input *input) {
    const crm3_polar goal = crm3_to_polar(direction);
    const float turn = remainderf(goal.heading - game->heading, 2 * PI), tilt = goal.angle - game->pitch;
    input->turn = clamp(turn, -3 * STEP, 3 * STEP);
    input->tilt = clamp(tilt, -STEP, STEP);
    return fabsf(turn) + fabsf(tilt) < 0.005f;
}

// Returns whether it is there.
static bool go_to(const yard *game, crm3_vec place, input *input) {
    crm3_vec way = along3(place, crm3_body_position(game->world, game->hero), -1);
    way.y = 0;
    look(game, way, input);
    const float off = crm3_to_polar(way).heading - game->heading;
    input->forward = cosf(off);
    input->right = -sinf(off);
    return hypotf(way.x, way.z) < 0.2f;
}

static bool fetch(const yard *game, crm3_body prop, input *input) {
    go_to(game, crm3_body_center(game->world, prop), input);
    input->use = prop_in_reach(game).id == prop.id;
    return input->use;
}

static bool board(const yard *game, input *input) {
    go_to(game, crm3_body_position(game->world, game->buggy), input);
    input->use = buggy_in_reach(game);
    return input->use;
}

// Steers for a place, brakes when it is near, and gets out.
static bool drive_to(const yard *game, crm3_vec place, input *input) {
    const crm3_pose pose = crm3_body_pose(game->world, game->buggy);
    const crm3_vec way = crm3_to_local(pose, place);
    const float speed = crm3_vehicle_read(game->world, game->buggy).speed;
    const bool near = way.x < 1.5f;
    look(game, along3(crm3_to_world(pose, (crm3_vec){1, 0, 0}), pose.position, -1), input);
    input->right = near ? 0 : clamp(2 * atan2f(way.z, way.x), -1, 1);
    input->forward = near ? 0 : clamp(4 - speed, -1, 1);
    input->jump = near;
    input->use = near && fabsf(speed) < 0.2f;
    return input->use;
}

static bool throw_at(const yard *game, const crm3_ragdoll *dummy, float seconds, input *input) {
    const crm3_body prop = crm3_character_read(game->world, game->hero).carried;
    const crm3_trajectory chest = {.position = crm3_body_center(game->world, dummy->bodies[CRM_BONE_CHEST])};
    crm3_shot shots[4];
    if (!prop.id || !crm3_solve_shot(crm3_body_center(game->world, prop), THROW_SPEED, GRAVITY, chest, shots).count)
        return false;
    input->use = look(game, shots[0].velocity, input) && seconds > 1;
    return input->use;
}

input scripted_input(const yard *game, script *script) {
    const int which = cues[script->cue].which;
    const float seconds = game->time - script->since;
    input input = {0};
    bool done = seconds > cues[script->cue].seconds;
    switch (cues[script->cue].action) {
    case WATCH: break;
    case GO:
    case GO_LOW:
        input.crouch = cues[script->cue].action == GO_LOW;
        done |= go_to(game, places[which], &input);
        break;
    case BOARD: done |= board(game, &input); break;
    case DRIVE: done |= drive_to(game, places[which], &input); break;
    case FETCH: done |= fetch(game, game->props[which], &input); break;
    case THROW_AT: done |= throw_at(game, &game->dummies[which], seconds, &input); break;
    case HAUL:
        look(game, along3((crm3_vec){-2, 5, 0}, crm3_body_position(game->world, game->hero), -1), &input);
        input.winch = true;
        break;
    }
    if (done && script->cue + 1 < (int)(sizeof cues / sizeof *cues)) {
        script->cue++;
        script->since = game->time;
    }
    return input;
}
