// A bird smashes through planks. Each takes at most its max_impulse from it, and the game turns those that gave way
// into splinters. Click to throw a bird at the mouse.
#include "carom2d.h"

#include "carom_raylib.h"

#include <stdio.h>

static void add_plank(crm2_world *world, crm2_vec position, float angle) {
    const crm2_shape_def plank = {
        .geometry = crm2_box(0.2f, 2), .material = CRM_MATERIAL(.density = 50), .max_impulse = 120};
    crm2_body_create(world, &(crm2_body_def){.position = position, .rotation = angle, .shape = plank});
}

// The splinters have the plank's mass and motion. They are on a layer that birds pass through.
static void splinter(crm2_world *world, crm2_body plank) {
    const crm2_pose pose = crm2_body_pose(world, plank);
    for (int i = 0; i < 4; i++) {
        const crm2_vec at = crm2_to_world(pose, (crm2_vec){0, 0.5f * (float)i - 0.75f});
        crm2_body_create(world, &(crm2_body_def){.position = at,
                                                 .rotation = pose.rotation,
                                                 .velocity = crm2_body_velocity_at(world, plank, at),
                                                 .mass = crm2_body_mass(world, plank).mass / 4,
                                                 .shape = {.geometry = crm2_box(0.2f, 0.5f), .filter.layers = 2}});
    }
    crm2_body_destroy(world, plank);
}

int main(void) {
    crm2_world *world = crm2_world_create(&(crm2_world_def){.gravity = {0, -9.81f}});
    crm2_body_create(world, &(crm2_body_def){.type = CRM_STATIC, .shape.geometry = crm2_plane((crm2_vec){0, 1})});
    for (int storey = 0; storey < 3; storey++) {
        const float y = 2.2f * (float)storey;
        for (int i = storey; i < 5; i++) add_plank(world, (crm2_vec){(float)(2 * i - storey), y + 1}, 0);
        for (int i = storey; i < 4; i++) add_plank(world, (crm2_vec){(float)(2 * i - storey + 1), y + 2.1f}, 1.5708f);
    }

    InitWindow(800, 450, "Click to throw a bird");
    SetTargetFPS(60);
    raylib_lens lens = {.center = {1, 5.5f}, .zoom = 34};
    crm_clock clock = {0};
    int smashed = 0, count;
    while (!WindowShouldClose()) {
        const crm2_vec sling = {-8, 1}, aim = crm2_vec_sub(raylib_to_world(&lens, GetMousePosition()), sling);
        if (IsMouseButtonPressed(MOUSE_LEFT_BUTTON))
            crm2_body_create(world, &(crm2_body_def){.position = sling,
                                                     .velocity = crm2_vec_scale(crm2_vec_normalize(aim), 30),
                                                     .mass = 30,
                                                     .shape = {.geometry = crm2_ball(0.35f), .filter.ignore = 2}});
        for (int n = crm_clock_advance(&clock, GetFrameTime()); n > 0; n--) {
            crm2_world_step(world, clock.step);
            const crm2_event *events = crm2_world_events(world, &count);
            for (int i = 0; i < count; i++) {
                if (events[i].type != CRM_GIVE_WAY || !crm2_body_exists(world, events[i].body_a)) continue;
                splinter(world, events[i].body_a);
                smashed++;
            }
        }

        BeginDrawing();
        ClearBackground((Color){22, 26, 36, 255});
        const crm2_draw draw = raylib_draw_2d(&lens);
        crm2_world_draw(world, &draw);
        DrawText(TextFormat("Smashed: %d", smashed), 30, 30, 20, GREEN);
        EndDrawing();
    }
    CloseWindow();
    printf("smashed %d\n", smashed);
    crm2_world_destroy(world);
}
