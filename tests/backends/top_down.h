// A game seen from above, in pixels: billiard balls, a puck and a car on a floor that is not drawn.
#pragma once

#include "game.h"

enum { PIXELS_PER_METER = 64 };

// In 3D the floor is level, and y is up.
static crmd_vec on_table(int x, int y) { return IS_3D ? at(100 * x, 0, 100 * y) : at(100 * x, 100 * y, 0); }

static void build_top_down(game *g) {
    const int rails[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 4; i++)
        add_static(g, (crmd_shape_def){.geometry = crmd_plane(on_table(rails[i][0], rails[i][1])),
                                       .material = &crm_rubber,
                                       .position = on_table(-90 * rails[i][0], -45 * rails[i][1])});
    crmd_body_def def = {.position = on_table(-50, 1), .velocity = on_table(400, 0)};
    def.shape = (crmd_shape_def){.geometry = crmd_ball(2), .material = &crm_billiard_ball};
    def.effects.floor = (crmd_floor){
        .footing = CRM_FLOOR_ROLLING, .friction = 0.2f, .rolling_resistance = 0.01f, .spin_friction = 0.02f};
    g->loose[0] = crmd_body_create(g->world, &def);
    crmd_body_set_roll(g->world, g->loose[0], on_table(-100, 30));
    def.velocity = on_table(0, 0);
    for (int row = 0; row < 4; row++)
        for (int place = -row; place <= row; place += 2) {
            def.position = on_table(30 + 4 * row, 2 * place);
            crmd_body_create(g->world, &def);
        }

    def = (crmd_body_def){
        .position = on_table(-60, 25), .velocity = on_table(150, 40), .angular_velocity = any_spin(g, 300)};
    def.shape.geometry = box(1200, 600, 600);
    def.effects.floor = (crmd_floor){.footing = CRM_FLOOR_SLIDING, .friction = 0.1f};
    crmd_body_create(g->world, &def);
    def.position = on_table(-60, -25);
    def.effects.floor = (crmd_floor){.footing = CRM_FLOOR_DRIVING, .friction = 0.9f, .wheelbase = 8, .steering = 0.3f};
    crmd_body_create(g->world, &def);
    g->player = crmd_character_create(
        g->world, &(crmd_character_def){.geometry = crmd_ball(4), .position = on_table(70, -30), .top_down = true});
}

static void play_top_down(game *g, int step) {
    crmd_character_state state;
    crmd_character_move(g->world, g->player, on_table(step < 30 ? 60 : -90, 50), on_table(0, 0), 1.0f / 60, &state);
    note_character(g, &state);
    if (step % 25) return;
    const int side = random_int(g, -200, 200);
    const crmd_aim aim = {.body = g->loose[0], .velocity = on_table(-300, side), .bounces = 3, .seconds = 0.5f};
    crmd_aim_point points[64];
    const int count = crmd_world_aim(g->world, &aim, points, COUNT(points));
    for (int i = 0; i < count && i < COUNT(points); i++) {
        NOTE(g, points[i].position);
        NOTE(g, points[i].time);
    }
}
