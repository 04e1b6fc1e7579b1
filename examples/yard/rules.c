// One step of the game: the hero walks, swims, drives and throws, the winch hauls, and what falls scores.
#include "yard.h"

#define REACH 2.2f

static const crm3_platformer legs = {.run_speed = 6,
                                     .run_up_time = 0.15f,
                                     .jump_height = 1.3f,
                                     .jump_time = 0.4f,
                                     .coyote_time = 0.1f,
                                     .jump_buffer = 0.1f,
                                     .climb_speed = 2.5f};

crm3_vec throw_velocity(const yard *game) {
    return crm3_from_polar((crm3_polar){THROW_SPEED, game->pitch, game->heading});
}

crm3_body prop_in_reach(const yard *game) {
    const crm3_vec at = crm3_body_position(game->world, game->hero);
    crm3_body nearest = {0};
    float reach = REACH;
    for (int i = 0; i < PROPS; i++) {
        const float distance = distance3(at, crm3_body_center(game->world, game->props[i]));
        if (distance > reach) continue;
        reach = distance;
        nearest = game->props[i];
    }
    return nearest;
}

bool buggy_in_reach(const yard *game) {
    return distance3(crm3_body_position(game->world, game->hero), crm3_body_position(game->world, game->buggy)) < REACH;
}

// The hero is out of the world while it drives.
static void set_driving(yard *game, bool driving) {
    game->driving = driving;
    crm3_body_set_enabled(game->world, game->hero, !driving);
}

// It gets out on the right, and keeps the buggy's speed. If a wall is there, its next move takes it out of that.
static void drive_buggy(yard *game, input input) {
    crm3_world *world = game->world;
    const bool leaves = input.use && !game->held.use;
    const crm_vehicle_controls controls = {.throttle = input.forward, .steering = input.right, .handbrake = input.jump};
    crm3_vehicle_set_controls(world, game->buggy, leaves ? &(crm_vehicle_controls){.handbrake = 1} : &controls);
    const crm3_pose pose = crm3_body_pose(world, game->buggy);
    const crm3_vec door = {SEAT.x, SEAT.y, 1.3f};
    crm3_body_teleport(world, game->hero, (crm3_pose){.position = crm3_to_world(pose, leaves ? door : SEAT)});
    if (!leaves) return;
    set_driving(game, false);
    crm3_body_set_velocity(world, game->hero, crm3_body_velocity(world, game->buggy));
}

// It stays low until there is room to stand.
static void crouch(yard *game, bool wanted) {
    bool fits;
    crm3_character_set_geometry(game->world, game->hero, hero_outline(wanted ? CROUCHED_HEIGHT : HERO_HEIGHT), &fits);
    if (fits) game->crouched = wanted;
}

static void move_hero(yard *game, input input) {
    crm3_world *world = game->world;

    const bool swimming = crm3_character_read(world, game->hero).submerged > 0.5f;
    crouch(game, input.crouch && !swimming);
    const float pace = fminf(hypotf(input.forward, input.right), 1) * (game->crouched || swimming ? 0.45f : 1);
    const crm3_controls controls = {
        .run = crm3_from_polar((crm3_polar){pace, 0, game->heading - atan2f(input.right, input.forward)}),
        .climb = input.crouch ? -1 : 0,
        .jump = input.jump};
    const crm3_vec from = crm3_body_position(world, game->hero);
    crm3_character_state state;
    crm3_character_drive(world, game->hero, &legs, &controls, STEP, &state);
    game->walked += distance3(from, crm3_body_position(world, game->hero));

    if (!input.use || game->held.use) return;
    const crm3_body prop = prop_in_reach(game);
    if (state.carried.id) {
        crm3_character_throw(world, game->hero, throw_velocity(game));
        game->tally.throws++;
    } else if (buggy_in_reach(game)) {
        set_driving(game, true);
    } else if (prop.id) {
        crm3_character_pick_up(world, game->hero, prop, (crm3_vec){0, 1.35f, 0});
    }
}

// The cable is a joint that exists while the button is down. Its motor shortens it.
static void work_winch(yard *game, bool hauling) {
    if (hauling == (game->cable.id != 0)) return;
    if (!hauling) {
        crm3_joint_destroy(game->world, game->cable);
        game->cable.id = 0;
        return;
    }
    game->cable = crm3_joint_create(
        game->world,
        &(crm3_joint_def){.type = CRM_DISTANCE_JOINT,
                          .body_b = game->ball,
                          .anchor = WINCH,
                          .anchor_b = crm3_body_position(game->world, game->ball),
                          .slide = {.limited = true, .low = 3, .high = 30, .motor_speed = -3, .motor_force = 40000}});
}

// Returns 1 in the step in which it falls.
static int check_target(yard *game, target *target, int points) {
    if (target->down || crm3_body_center(game->world, target->body).y > target->height - 0.5f) return 0;
    target->down = true;
    game->score += points;
    return 1;
}

static void keep_score(yard *game) {
    for (int i = 0; i < BLOCKS; i++) game->tally.blocks_down += check_target(game, &game->blocks[i], 10);
    for (int i = 0; i < DUMMIES; i++) game->tally.dummies_down += check_target(game, &game->heads[i], 200);
    if (game->cleared > 0 || game->tally.dummies_down < DUMMIES) return;
    game->cleared = game->time;
    game->score += (int)(20 * (ROUND_SECONDS - game->time));
}

// The dust has a few seconds to settle after the last dummy falls.
bool is_over(const yard *game) {
    return game->time >= ROUND_SECONDS || (game->cleared > 0 && game->time > game->cleared + 6);
}

void play_step(yard *game, input input) {
    game->heading += input.turn;
    game->pitch = clamp(game->pitch + input.tilt, -0.3f, 0.9f);
    if (game->driving)
        drive_buggy(game, input);
    else
        move_hero(game, input);
    work_winch(game, input.winch);
    crm3_world_step(game->world, STEP);
    game->time += STEP;
    game->held = input;
    keep_score(game);
}
