// Draws the yard from behind the hero. Every body is drawn twice: as itself, and flattened on the ground as a shadow.
#include "yard.h"

#include "paint.h"

static const crm_color haze = {206, 224, 236, 255};

static crm_color ground_color(float x, float z) {
    const crm_color sand = {226, 200, 150, 255}, grass = {122, 180, 92, 255};
    const float out = hypotf(x, z);
    return arcade_mix(arcade_mix(sand, grass, (out - 8.5f + sinf(x) * cosf(0.8f * z)) / 2.5f), haze, (out - 18) / 50);
}

static void ground_triangle(void *user, crm3_vec a, crm3_vec b, crm3_vec c, crm_color color) {
    const float x = (a.x + b.x + c.x) / 3, z = (a.z + b.z + c.z) / 3, mottle = sinf(12.9f * x + 78.2f * z * z);
    raylib_triangle_3d(user, a, b, c, arcade_mix(ground_color(x, z), color, 0.03f + 0.03f * mottle));
}

static crm3_vec shadow_of(crm3_vec point) {
    for (int i = 0; i < 2; i++)
        point = along3(point, raylib_sun, (ground_height(point.x, point.z) - point.y) / raylib_sun.y);
    return (crm3_vec){point.x, ground_height(point.x, point.z) + 0.04f, point.z};
}

// A long triangle is halved until it can follow the hills.
static void shadow_triangle(void *user, crm3_vec a, crm3_vec b, crm3_vec c, crm_color color) {
    if (raylib_sunlight(a, b, c) <= 0) return;
    const float sides[] = {distance3(a, b), distance3(b, c), distance3(c, a)};
    if (sides[0] < sides[1] || sides[0] < sides[2]) {
        shadow_triangle(user, b, c, a, color);
    } else if (sides[0] > 1.5f) {
        const crm3_vec middle = along3(a, along3(b, a, -1), 0.5f);
        shadow_triangle(user, a, middle, c, color);
        shadow_triangle(user, middle, b, c, color);
    } else {
        a = shadow_of(a);
        raylib_make_room();
        DrawTriangle3D(raylib_vector(a), raylib_vector(shadow_of(b)), raylib_vector(shadow_of(c)),
                       raylib_color(ground_color(a.x, a.z), 0.62f));
    }
}

static crm3_vec hero_position(const yard *game) {
    return game->driving ? crm3_to_world(pose3(game->world, game->buggy), SEAT)
                         : pose3(game->world, game->hero).position;
}

static void draw_buggy(const yard *game, const crm3_draw *draw) {
    crm3_wheel_state wheels[4];
    const int count = crm3_vehicle_wheels(game->world, game->buggy, wheels, 4);
    paint3(game->world, game->buggy, draw, (crm_color){220, 60, 60, 255});
    for (int i = 0; i < count && i < 4; i++) {
        const crm3_pose hub = {crm3_to_world(pose3(game->world, game->buggy), wheels[i].local_pose.position),
                               wheels[i].pose.rotation};
        crm3_body_draw(game->world, game->costume[WHEEL], hub, draw, (crm_color){40, 42, 50, 255});
    }
}

// Legs and arms swing with the distance walked, and the arms go up to carry.
static void draw_hero(const yard *game, const crm3_draw *draw) {
    static const crm_color colors[COSTUME] = {
        {255, 125, 40, 255}, {250, 205, 165, 255}, {255, 225, 60, 255}, {235, 240, 245, 255}, {50, 85, 170, 255}};
    const crm3_world *world = game->world;
    const crm3_character_state state = crm3_character_read(world, game->hero);
    const crm3_vec across = crm3_from_polar((crm3_polar){1, 0, game->heading - PI / 2});
    const crm3_pose pose = {hero_position(game), crm3_axis_angle((crm3_vec){0, 1, 0}, game->heading)};
    // Crouched, it bends forwards and folds its legs under it.
    const float bend = game->crouched ? 1.1f : 0;
    for (int part = VEST; part <= HELMET; part++) {
        const crm3_pose trunk = {pose.position, game->crouched ? crm3_axis_angle(across, -bend) : pose.rotation};
        crm3_body_draw(world, game->costume[part], trunk, draw, colors[part]);
    }
    if (game->driving) return;
    const float stride = 0.13f * hypotf(state.velocity.x, state.velocity.z) * sinf(2.2f * game->walked);
    for (int i = 0; i < 2; i++) {
        const float side = i ? 1 : -1;
        const crm3_pose arm = {crm3_to_world(pose, (crm3_vec){0.25f * bend, 0.3f - 0.15f * bend, 0.3f * side}),
                               crm3_axis_angle(across, state.carried.id ? PI : -side * stride)};
        const crm3_pose leg = {crm3_to_world(pose, (crm3_vec){0, -0.24f + 0.1f * bend, 0.12f * side}),
                               crm3_axis_angle(across, side * stride - bend)};
        crm3_body_draw(world, game->costume[ARM], arm, draw, colors[ARM]);
        crm3_body_draw(world, game->costume[LEG], leg, draw, colors[LEG]);
    }
}

static void draw_bodies(const yard *game, const crm3_draw *draw) {
    static const crm_color props[] = {{165, 168, 180, 255}, {60, 150, 250, 255}, {170, 115, 70, 255}};
    const crm3_world *world = game->world;
    const crm_color iron = {78, 82, 98, 255}, white = {250, 246, 236, 255};
    paint3(world, game->crane, draw, (crm_color){255, 196, 40, 255});
    paint3(world, game->pipe, draw, (crm_color){70, 170, 160, 255});
    paint3(world, game->ball, draw, iron);
    for (int i = 0; i < LINKS; i++) paint3(world, game->links[i], draw, iron);
    for (int i = 0; i < BLOCKS; i++)
        paint3(world, game->blocks[i].body, draw, i % 5 == 4 ? white : (crm_color){232, 92, 70, 255});
    for (int i = 0; i < DUMMIES - 1; i++) paint3(world, game->pedestals[i], draw, white);
    for (int i = 0; i < DUMMIES; i++)
        for (int bone = 0; bone < BONES; bone++)
            paint3(world, game->dummies[i].bodies[bone], draw,
                   bone < CRM_BONE_HEAD ? (crm_color){150, 80, 220, 255} : (crm_color){255, 170, 50, 255});
    const crm3_body near = crm3_character_read(world, game->hero).carried.id ? (crm3_body){0} : prop_in_reach(game);
    for (int i = 0; i < PROPS; i++)
        paint3(world, game->props[i], draw, arcade_mix(props[i % 3], white, game->props[i].id == near.id ? 0.6f : 0));
    draw_buggy(game, draw);
    draw_hero(game, draw);
}

static void draw_extras(const yard *game) {
    const crm3_world *world = game->world;
    if (game->cable.id) DrawLine3D(raylib_vector(WINCH), raylib_vector(pose3(world, game->ball).position), BLACK);

    // Where a throw would go, as far as the first thing in its way.
    const crm3_character_state state = crm3_character_read(world, game->hero);
    if (!state.carried.id) return;
    crm3_trajectory path = {crm3_body_center(world, state.carried), along3(throw_velocity(game), state.velocity, 1),
                            GRAVITY, 0};
    for (int i = 0; i < 50; i++) {
        const crm3_trajectory next = crm3_trajectory_step(path, 0.05f);
        crm3_hit hit;
        if (crm3_world_cast_ray(world, path.position, along3(next.position, path.position, -1),
                                &(crm3_query_filter){.skip_body = state.carried}, &hit)) {
            DrawSphereEx(raylib_vector(hit.point), 0.16f, 6, 8, RED);
            break;
        }
        DrawSphereEx(raylib_vector(next.position), 0.05f, 3, 5, WHITE);
        path = next;
    }
}

static Camera3D follow(const yard *game) {
    const float heading = game->heading + (arcade_blend() - 1) * game->held.turn;
    const crm3_vec ahead = crm3_from_polar((crm3_polar){1, 0.55f * game->pitch - 0.17f, heading});
    const crm3_vec right = crm3_from_polar((crm3_polar){1, 0, heading - PI / 2});
    crm3_vec eye = along3(along3(hero_position(game), right, 1.3f), ahead, -6.5f);
    eye.y = fmaxf(eye.y + 2.0f + (game->crouched ? (HERO_HEIGHT - CROUCHED_HEIGHT) / 2 : 0),
                  ground_height(eye.x, eye.z) + 0.6f);
    return (Camera3D){
        .position = raylib_vector(eye), .target = raylib_vector(along3(eye, ahead, 1)), .up = {0, 1, 0}, .fovy = 55};
}

void draw_game(const yard *game) {
    ClearBackground(raylib_color(haze, 1));
    DrawRectangleGradientV(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT / 2, (Color){96, 160, 230, 255}, raylib_color(haze, 1));
    BeginMode3D(follow(game));
    paint3(game->world, game->ground, &(crm3_draw){.triangle = ground_triangle}, (crm_color){0, 0, 0, 255});
    draw_bodies(game, &(crm3_draw){.triangle = shadow_triangle});
    draw_bodies(game, &(crm3_draw){.triangle = raylib_triangle_3d});
    draw_extras(game);
    DrawPlane(raylib_vector(POND), (Vector2){2 * POND_RADIUS, 2 * POND_RADIUS}, (Color){50, 130, 210, 170});
    EndMode3D();
    x_ray3(game->world, follow(game));

    arcade_text(TextFormat("%d", game->score), 24, 20, 50, 0, WHITE);
    arcade_text(TextFormat("Dummies down: %d / %d", game->tally.dummies_down, DUMMIES), 24, 76, 20, 0, WHITE);
    arcade_text(TextFormat("%.0f", fmaxf(ROUND_SECONDS - game->time, 0)), WINDOW_WIDTH - 24, 20, 50, 1, WHITE);
    DrawRectangle(0, WINDOW_HEIGHT - 36, WINDOW_WIDTH, 36, (Color){10, 12, 24, 130});
    arcade_text("WASD move   Arrows look   Space jump   C crouch, dive   E lift, throw, drive   F haul the ball",
                WINDOW_WIDTH / 2.0f, WINDOW_HEIGHT - 28, 20, 0.5f, WHITE);
    if (is_over(game)) arcade_banner(TextFormat("%d points", game->score), "Press R to play again");
}
