// One step of the game: the hero, what it carries and throws, and the level's machines.
#include "quarry.h"

#define FERRY_PERIOD 6.0f // s
#define FUSE 1.4f         // s

static const crm2_platformer legs = {.run_speed = 115,
                                     .run_up_time = 0.1f,
                                     .jump_height = 42,
                                     .jump_time = 0.33f,
                                     .least_jump_height = 14,
                                     .fall_gravity = 1.3f,
                                     .max_fall_speed = 380,
                                     .coyote_time = 0.1f,
                                     .jump_buffer = 0.12f,
                                     .corner_correction = 4,
                                     .climb_speed = 70};

static bool is_inside(const quarry *game, crm2_vec point, crm2_body sensor) {
    const crm2_bounds box = bounds_of(game, sensor);
    return point.x > box.min.x && point.x < box.max.x && point.y > box.min.y && point.y < box.max.y;
}

static bool is_among(const things *things, crm2_body body) {
    for (int i = 0; i < things->count; i++)
        if (things->at[i].id == body.id) return true;
    return false;
}

static void burst(quarry *game, crm2_particles set, crm2_vec at, float speed, int count) {
    const crm2_emitter emitter = {.position = at,
                                  .size = {8, 4},
                                  .velocity = {0, -speed / 2},
                                  .spread = speed,
                                  .lifetime = speed / 400,
                                  .lifetime_spread = speed / 200};
    crm2_particles_emit(game->world, set, &emitter, count);
}

static void move_hero(quarry *game, input input) {
    crm2_world *world = game->world;
    const crm2_vec at = crm2_body_position(world, game->hero);
    const bool swimming = crm2_character_read(world, game->hero).submerged > 0.5f,
               flipped = is_inside(game, at, game->field);
    if (flipped != game->flipped) {
        crm2_character_set_up_direction(world, game->hero, (crm2_vec){0, flipped ? 1 : -1});
        game->tally.flips++;
    }
    if (swimming != game->swimming) burst(game, game->spray, at, 90, 30);
    game->swimming = swimming;
    game->flipped = flipped;
    if (input.run != 0) game->facing = input.run > 0 ? 1 : -1;

    const crm2_controls controls = {
        .run = {input.run, 0}, .climb = input.down ? -1 : 0, .jump = input.jump, .drop = input.down};
    crm2_character_drive(world, game->hero, &legs, &controls, STEP, NULL);
}

// A crate is held over the hero's head, whichever way that is.
static void use_hands(quarry *game, input input) {
    crm2_world *world = game->world;
    const crm2_character_state state = crm2_character_read(world, game->hero);
    const crm2_vec overhead = {0, state.up.y * (HERO_HEIGHT + 1)}, at = crm2_body_position(world, game->hero);
    const bool pressed = input.carry && !game->held.carry;
    if (state.carried.id) {
        if (pressed)
            crm2_character_throw(world, game->hero, (crm2_vec){game->facing * 70, state.up.y * 100});
        else
            crm2_character_pick_up(world, game->hero, state.carried, overhead);
        return;
    }
    crm2_body nearest = {0};
    float reach = 22;
    for (int i = 0; pressed && i < game->crates.count; i++) {
        const float distance = distance2(at, crm2_body_center(world, game->crates.at[i]));
        if (distance > reach) continue;
        reach = distance;
        nearest = game->crates.at[i];
    }
    if (nearest.id && crm2_character_pick_up(world, game->hero, nearest, overhead) == CRM_OK) game->tally.pick_ups++;
}

static void throw_bomb(quarry *game) {
    const crm2_character_state state = crm2_character_read(game->world, game->hero);
    bomb *oldest = NULL;
    for (bomb *bomb = game->bombs; bomb < game->bombs + BOMBS; bomb++)
        if (!bomb->body.id && (!oldest || bomb->age > oldest->age)) oldest = bomb;
    if (!oldest) return;
    // It starts inside the hero, which is never inside a wall, and the two pass through each other.
    oldest->age = 0;
    oldest->position = crm2_body_position(game->world, game->hero);
    oldest->body = crm2_body_create(
        game->world,
        &(crm2_body_def){.position = oldest->position,
                         .velocity = {state.velocity.x / 2 + game->facing * 170, state.up.y * 130},
                         .shape = {.geometry = crm2_ball(3), .material = &crm_cork, .filter.ignore = HERO_LAYER}});
    game->reload = 0.6f;
}

static void set_off(quarry *game, bomb *bomb) {
    crm2_world *world = game->world;
    const crm2_vec at = bomb->position;
    crm2_body_destroy(world, bomb->body);
    bomb->body.id = 0;
    bomb->age = 0;
    crm2_shape_paint(world, shape_of(game, game->rock), crm2_ball(BLAST_RADIUS), (crm2_pose){.position = at}, false);
    crm2_world_explode(
        world, &(crm2_explosion){.position = at, .radius = 2.5f * BLAST_RADIUS, .speed = 380, .ignore = HERO_LAYER});
    burst(game, game->debris, at, 240, 90);
    game->shake = 1;
    game->tally.blasts++;
}

// A bomb goes off when it hits the rock, or when its fuse runs out.
static void tend_bombs(quarry *game) {
    int count;
    const crm2_event *events = crm2_world_events(game->world, &count);
    for (bomb *bomb = game->bombs; bomb < game->bombs + BOMBS; bomb++) {
        bomb->age += STEP;
        if (!bomb->body.id) continue;
        bomb->position = crm2_body_position(game->world, bomb->body);
        bool due = bomb->age > FUSE;
        for (const crm2_event *event = events; event < events + count; event++) {
            const uint64_t a = event->body_a.id, b = event->body_b.id, own = bomb->body.id, rock = game->rock.id;
            due |= event->type == CRM_IMPACT && ((a == own && b == rock) || (a == rock && b == own));
        }
        if (due) set_off(game, bomb);
    }
}

static void run_machines(quarry *game) {
    crm2_world *world = game->world;
    const float share = clamp(0.5f - 0.56f * cosf(2 * PI * (game->time + STEP) / FERRY_PERIOD), 0, 1);
    const crm2_vec route = along2(game->ferry_ends[1], game->ferry_ends[0], -1);
    crm2_body_move_to(world, game->ferry, (crm2_pose){.position = along2(game->ferry_ends[0], route, share)}, STEP);

    // The gate is up while a loose thing lies on the plate.
    const crm2_collider plate = {.geometry = crm2_shape_geometry(world, shape_of(game, game->plate)),
                                 .position = middle_of(game, game->plate)};
    game->plate_down =
        crm2_world_overlap(world, &plate,
                           &(crm2_query_filter){.skip_static = true, .skip_kinematic = true, .skip_body = game->hero},
                           NULL, 0) > 0;
    crm2_vec gate = crm2_body_position(world, game->gate);
    gate.y = clamp(gate.y + (game->plate_down ? -60 : 120) * STEP, game->gate_shut.y - 44, game->gate_shut.y);
    crm2_body_move_to(world, game->gate, (crm2_pose){.position = gate}, STEP);
}

static void read_events(quarry *game) {
    crm2_world *world = game->world;
    const crm2_vec at = crm2_body_position(world, game->hero);
    bool fell = crm2_character_read(world, game->hero).crushed;
    int count;
    const crm2_event *events = crm2_world_events(world, &count);
    for (const crm2_event *event = events; event < events + count; event++) {
        if (event->type != CRM_SENSOR_ENTER || event->body_b.id != game->hero.id) continue;
        fell |= event->body_a.id == game->spikes.id;
        game->won |= event->body_a.id == game->flag.id;
        if (!is_among(&game->gems, event->body_a)) continue;
        crm2_body_set_enabled(world, event->body_a, false);
        burst(game, game->spray, at, 70, 12);
        game->tally.gems++;
    }
    for (int i = 0; i < game->camps.count; i++) {
        const crm2_vec camp = crm2_body_position(world, game->camps.at[i]);
        if (fabsf(camp.x - at.x) < TILE) game->camp = camp;
    }
    if (!fell) return;
    burst(game, game->debris, at, 150, 40);
    crm2_character_throw(world, game->hero, (crm2_vec){0, 0});
    crm2_body_teleport(world, game->hero, (crm2_pose){.position = game->camp});
    crm2_character_set_velocity(world, game->hero, (crm2_vec){0, 0});
    game->tally.falls++;
}

void play_step(quarry *game, input input) {
    run_machines(game);
    move_hero(game, input);
    use_hands(game, input);
    game->reload -= STEP;
    if (input.bomb && game->reload <= 0) throw_bomb(game);
    crm2_world_step(game->world, STEP);
    read_events(game);
    tend_bombs(game);

    const crm2_vec ahead = along2(crm2_body_position(game->world, game->hero), (crm2_vec){game->facing, 0}, 24);
    game->camera_velocity = (crm2_vec){4 * (ahead.x - game->camera.x), 4 * (ahead.y - game->camera.y)};
    game->camera = along2(game->camera, game->camera_velocity, STEP);
    game->shake *= 0.85f;
    game->held = input;
    game->time += STEP;
}
