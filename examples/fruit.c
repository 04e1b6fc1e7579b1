// Two fruits of one size merge when they touch: one is destroyed, and the other grows in place to the next size,
// pushing its neighbours aside. Click to drop one.
#include "carom2d.h"

#include "carom_raylib.h"

#include <math.h>
#include <stdio.h>

typedef struct fruit {
    crm2_body body; // null in a free slot
    int size;
    float scale;
} fruit;

static fruit fruits[256];

static void drop(crm2_world *world, float x, float y) {
    fruit *f = fruits;
    while (f < fruits + 255 && f->body.id) f++;
    const crm2_shape_def shape = {.geometry = crm2_ball(0.4f), .material = CRM_MATERIAL(.restitution = 0.2f)};
    if (!f->body.id)
        *f = (fruit){crm2_body_create(world, &(crm2_body_def){.position = {x, y}, .shape = shape, .user_data = f}), 0,
                     1};
}

// Grows a fruit towards its size, and merges it with a twin that it touches. Returns whether it did.
static bool ripen(crm2_world *world, fruit *f, float seconds) {
    f->scale = fminf(f->scale + 2 * seconds, powf(1.3f, (float)f->size));
    crm2_shape_set_scale(world, crm2_body_shape(world, f->body), (crm2_vec){f->scale, f->scale});
    crm2_contact contacts[16];
    for (int i = 0, count = crm2_body_contacts(world, f->body, contacts, 16); i < count && i < 16; i++) {
        fruit *twin = crm2_body_user_data(world, contacts[i].other_body);
        if (!twin || twin->size != f->size) continue;
        crm2_body_destroy(world, twin->body);
        *twin = (fruit){.size = 0};
        f->size++;
        return true;
    }
    return false;
}

int main(void) {
    crm2_world *world = crm2_world_create(&(crm2_world_def){.gravity = {0, -9.81f}});
    const crm2_chain_def jar = {.points = (crm2_vec[]){{-4, 10}, {-4, 1}, {0, 0}, {4, 1}, {4, 10}}, .point_count = 5};
    crm2_body_create(world, &(crm2_body_def){.type = CRM_STATIC, .shape.geometry = crm2_chain(&jar)});
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 7; i++) drop(world, (float)i - 3.2f + 0.3f * (float)(row % 2), 1.5f + (float)row);

    InitWindow(800, 450, "Click to drop a fruit");
    SetTargetFPS(60);
    raylib_lens lens = {.center = {0, 5.5f}, .zoom = 36};
    const crm_color colors[] = {{235, 70, 90, 255}, {170, 100, 230, 255}, {255, 160, 50, 255}, {245, 225, 90, 255}};
    crm_clock clock = {0};
    int merges = 0;
    while (!WindowShouldClose()) {
        const float x = fminf(fmaxf(raylib_to_world(&lens, GetMousePosition()).x, -3.5f), 3.5f);
        if (IsMouseButtonPressed(MOUSE_LEFT_BUTTON)) drop(world, x, 10.5f);
        for (int n = crm_clock_advance(&clock, GetFrameTime()); n > 0; n--) {
            crm2_world_step(world, clock.step);
            for (fruit *f = fruits; f < fruits + 256; f++) merges += f->body.id && ripen(world, f, clock.step);
        }

        BeginDrawing();
        ClearBackground((Color){22, 26, 36, 255});
        const crm2_draw draw = raylib_draw_2d(&lens);
        crm2_world_draw(world, &draw);
        for (const fruit *f = fruits; f < fruits + 256; f++)
            if (f->body.id) crm2_body_draw(world, f->body, crm2_body_pose(world, f->body), &draw, colors[f->size % 4]);
        DrawText(TextFormat("Merges: %d", merges), 30, 30, 20, GREEN);
        EndDrawing();
    }
    CloseWindow();
    printf("merges %d\nfruits %d\n", merges, crm2_world_stats(world).bodies - 1);
    crm2_world_destroy(world);
}
