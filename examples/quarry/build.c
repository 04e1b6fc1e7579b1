// Loads the level, finds its things by their names in the editor, and adds what Tiled cannot say.
#include "quarry.h"

// Written by: carom import quarry.tmx --gravity 40 -o level.h
#include "level/level.h"

static things find_all(const crm2_world *world, const char *name) {
    things found = {0};
    for (int i = -1; found.count < MOST_THINGS && (i = crm2_world_find_label(world, name, i + 1)) >= 0;)
        found.at[found.count++] = (crm2_body){crm2_world_label(world, i).id};
    return found;
}

static crm2_body find(const crm2_world *world, const char *name) { return find_all(world, name).at[0]; }

crm2_shape shape_of(const quarry *game, crm2_body body) {
    crm2_shape shape = {0};
    crm2_body_shapes(game->world, body, &shape, 1);
    return shape;
}

crm2_bounds bounds_of(const quarry *game, crm2_body body) {
    return crm2_shape_bounds(game->world, shape_of(game, body));
}

crm2_vec middle_of(const quarry *game, crm2_body body) {
    const crm2_bounds bounds = bounds_of(game, body);
    return (crm2_vec){(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
}

// The level marks each region with a sensor of its size.
static void add_region(quarry *game, crm2_body sensor, crm2_region_def def) {
    const crm2_bounds bounds = bounds_of(game, sensor);
    def.geometry = crm2_box(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    def.position = middle_of(game, sensor);
    crm2_region_create(game->world, &def);
}

void build_level(quarry *game) {
    crm2_world_def def = level_world_def();
    def.log.write = arcade_log;
    crm2_world *world = crm2_world_create(&def);
    level_add(world);
    *game = (quarry){.world = world,
                     .ground = find(world, "ground"),
                     .ledges = find(world, "one way"),
                     .spikes = find(world, "spikes"),
                     .rock = find(world, "rock"),
                     .ferry = find(world, "ferry"),
                     .water = find(world, "water"),
                     .plate = find(world, "plate"),
                     .gate = find(world, "gate"),
                     .field = find(world, "field"),
                     .flag = find(world, "flag"),
                     .camps = find_all(world, "camp"),
                     .crates = find_all(world, "crate"),
                     .logs = find_all(world, "log"),
                     .gems = find_all(world, "gem"),
                     .facing = 1};
    game->ferry_ends[0] = crm2_body_position(world, game->ferry);
    game->ferry_ends[1] = crm2_body_position(world, find(world, "ferry end"));
    game->gate_shut = crm2_body_position(world, game->gate);
    game->camera = game->camp = crm2_body_position(world, game->camps.at[0]);

    add_region(game, game->water, (crm2_region_def){.density = 1000, .drag = 1});
    add_region(game, game->field, (crm2_region_def){.gravity = {0, -def.gravity.y}, .replaces_gravity = true});

    game->hero = crm2_character_create(world, &(crm2_character_def){.geometry = crm2_box(HERO_WIDTH, HERO_HEIGHT),
                                                                    .position = game->camp,
                                                                    .step_height = 4,
                                                                    .mass = 150,
                                                                    .filter.layers = HERO_LAYER,
                                                                    .push_force = 400000});
    game->debris = crm2_particles_create(
        world, &(crm2_particles_def){.capacity = DEBRIS, .collide = true, .restitution = 0.4f, .friction = 0.5f});
    game->spray = crm2_particles_create(world, &(crm2_particles_def){.capacity = DEBRIS});
}
