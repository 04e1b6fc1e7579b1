// A first- and third-person controller. A robot holds the controls: it ducks under a beam, and swims across a pool.
#define CAROM_IMPLEMENTATION
#include "carom3d.h"

#include <math.h>
#include <stdio.h>

#define STEP (1.0f / 60)
#define RADIUS 0.3f

typedef struct input {
    float forward, right; // -1 to 1
    float heading, pitch; // radians, from the mouse
    bool jump, crouch;
} input;

typedef struct player {
    crm3_body body;
    float height; // m, of its capsule
    float eye;    // m above its feet. It follows the height smoothly
} player;

static const crm3_platformer legs = {.run_speed = 5,
                                     .run_up_time = 0.1f,
                                     .air_control = 0.4f,
                                     .jump_height = 1.1f,
                                     .coyote_time = 0.1f,
                                     .jump_buffer = 0.1f,
                                     .climb_speed = 2};

// The body's origin is at its feet.
static crm3_geometry outline(float height) {
    return crm3_capsule((crm3_vec){0, RADIUS, 0}, (crm3_vec){0, height - RADIUS, 0}, RADIUS);
}

// Once before each step.
static void control(crm3_world *world, player *hero, input keys) {
    const bool swimming = crm3_character_read(world, hero->body).submerged > 0.5f;
    const float height = keys.crouch && !swimming ? 1.0f : 1.8f;
    bool fits;
    crm3_character_set_geometry(world, hero->body, outline(height), &fits);
    if (fits) hero->height = height;
    hero->eye += (hero->height - 0.15f - hero->eye) * 15 * STEP;

    const float pace = fminf(hypotf(keys.forward, keys.right), 1) * (swimming || hero->height < 1.8f ? 0.5f : 1);
    const float heading = keys.heading - atan2f(keys.right, keys.forward);
    const crm3_controls controls = {
        .run = crm3_from_polar((crm3_polar){pace, 0, heading}), .climb = keys.crouch ? -1 : 0, .jump = keys.jump};
    crm3_character_drive(world, hero->body, &legs, &controls, STEP, NULL);
}

// Once for each picture. The camera looks along the heading and pitch, from `distance` behind the eyes: zero is first
// person. It is a small ball, which stops at walls.
static crm3_vec camera(const crm3_world *world, const player *hero, input keys, float distance, float blend) {
    crm3_vec eye = crm3_body_blended_pose(world, hero->body, blend).position;
    eye.y += hero->eye;
    const crm3_vec back = crm3_from_polar((crm3_polar){distance, -keys.pitch, keys.heading + 3.14159265f});
    const crm3_collider lens = {.geometry = crm3_ball(0.1f), .position = eye};
    const crm3_query_filter walls = {.skip_body = hero->body, .skip_dynamic = true};
    crm3_hit hit;
    const float share = distance > 0 && crm3_world_cast_shape(world, &lens, back, &walls, &hit) ? hit.fraction : 1;
    return (crm3_vec){eye.x + back.x * share, eye.y + back.y * share, eye.z + back.z * share};
}

static void add_block(crm3_world *world, float left, float right, float bottom, float top) {
    crm3_body_create(world, &(crm3_body_def){.type = CRM_STATIC,
                                             .position = {(left + right) / 2, (bottom + top) / 2, 0},
                                             .shape.geometry = crm3_box(right - left, top - bottom, 10)});
}

int main(void) {
    crm3_world *world = crm3_world_create(&(crm3_world_def){.gravity = {0, -9.81f, 0}});
    add_block(world, -2, -1, 0, 4);   // a wall behind the start
    add_block(world, -2, 8, -4, 0);   // the near bank
    add_block(world, 3, 4, 1.2f, 2);  // the beam
    add_block(world, 8, 16, -4, -3);  // the bottom of the pool
    add_block(world, 16, 30, -4, -1); // the shallows
    crm3_region_create(
        world, &(crm3_region_def){.geometry = crm3_box(22, 4, 10), .position = {19, -2.2f, 0}, .density = 1000});
    const crm3_character_def def = {.geometry = outline(1.8f), .step_height = 0.35f, .mass = 80};
    player hero = {crm3_character_create(world, &def), 1.8f, 1.65f};

    input keys = {.forward = 1};
    printf("the wall holds the camera at x = %.1f\n", camera(world, &hero, keys, 4, 1).x);
    bool across = false;
    for (int frame = 0; frame < 900 && !across; frame++) {
        // A game reads its keys here. The robot crouches until it is under the beam, and jumps at a wall in the water.
        const crm3_character_state state = crm3_character_read(world, hero.body);
        const crm3_vec feet = crm3_body_position(world, hero.body);
        keys.crouch = feet.x > 2 && feet.x < 3;
        keys.jump = state.on_wall && state.submerged > 0 && !keys.jump;

        control(world, &hero, keys);
        crm3_world_step(world, STEP);
        across = feet.x > 18 && state.on_floor;
    }
    puts(across ? "across the pool" : "out of time");
    crm3_world_destroy(world);
    return !across;
}
