// Wrecking Yard's keys and loop.
#include "yard.h"

static float axis(int more, int less) { return (float)(IsKeyDown(more) - IsKeyDown(less)); }

static input read_keys(void) {
    return (input){.forward = axis(KEY_W, KEY_S),
                   .right = axis(KEY_D, KEY_A),
                   .turn = 1.7f * STEP * axis(KEY_LEFT, KEY_RIGHT),
                   .tilt = 0.7f * STEP * axis(KEY_UP, KEY_DOWN),
                   .jump = IsKeyDown(KEY_SPACE),
                   .crouch = IsKeyDown(KEY_C),
                   .use = IsKeyDown(KEY_E),
                   .winch = IsKeyDown(KEY_F)};
}

int main(int argc, char **argv) {
    const bool demo = arcade_open(argc, argv, "Wrecking Yard");
    yard game;
    script script = {0};
    build_yard(&game);
    while (!WindowShouldClose() && !(demo && is_over(&game))) {
        if (IsKeyPressed(KEY_R) && !demo) {
            crm3_world_destroy(game.world);
            build_yard(&game);
        }
        for (int n = arcade_steps(is_over(&game)); n > 0 && !is_over(&game); n--) {
            play_step(&game, demo ? scripted_input(&game, &script) : read_keys());
            keep_tally(&game);
        }
        BeginDrawing();
        draw_game(&game);
        EndDrawing();
    }
    CloseWindow();
    print_report(&game);
    crm3_world_destroy(game.world);
}
