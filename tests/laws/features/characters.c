// Characters, and their edits.
#include "catalog.h"

static crmd_controls random_controls(scene *s) {
    crmd_controls controls = {.jump = chance(&s->rng, 0.3)};
    if (chance(&s->rng, 0.7)) controls.run = to_vec(random_in_ball(&s->rng));
    if (chance(&s->rng, 0.2)) controls.climb = (float)uniform(&s->rng, -1, 1);
    controls.drop = chance(&s->rng, 0.1);
    return controls;
}

static crmd_geometry random_outline(scene *s, double height) {
    const double radius = height * uniform(&s->rng, 0.15, 0.3);
    switch (below(&s->rng, 3)) {
    case 0: return crmd_ball((float)(height / 2));
    case 1: return box(xyz(2 * radius, height, 2 * radius));
    default: return crmd_capsule(to_vec(xy(0, radius - height / 2)), to_vec(xy(0, height / 2 - radius)), (float)radius);
    }
}

static scene_character *add_character(scene *s, const crmd_character_def *def, double height) {
    scene_character *c = &s->characters[s->character_count++];
    *c = (scene_character){.handle = CREATE(s, body, crmd_character_create, def), .key = new_key(s), .height = height};
    add_body(s, c->handle, 0.7 * height);
    crmd_body_shapes(s->world, c->handle, &c->shape, 1);
    return c;
}

void character(scene *s) {
    rng *r = &s->rng;
    const double height = s->size * uniform(r, 0.25, 0.6);
    crmd_character_def def = {.geometry = random_outline(s, height)};
    def.position = to_vec(add(s->center, xy(0, 0.51 * height - 0.5 * s->size)));
    def.top_down = chance(r, 0.1);
    if (chance(r, 0.6)) def.step_height = (float)(height * uniform(r, 0.05, 0.3));
    if (chance(r, 0.3)) def.max_slope = (float)uniform(r, 0.3, 1.3);
    def.mass = (float)random_mass(s);
    def.immovable = chance(r, 0.25);
    if (chance(r, 0.3)) def.buoyancy = (float)uniform(r, 0.5, 3);

    scene_character *c = add_character(s, &def, height);
    c->is_platformer = chance(r, 0.6) && !def.top_down;
    c->platformer = (crmd_platformer){.jump_height = (float)height,
                                      .jump_time = 0.35F,
                                      .coyote_time = 0.1F,
                                      .climb_speed = (float)height,
                                      .ladder_layers = 1};
    c->platformer.run_speed = (float)(height * log_uniform(r, 0.5, 6));
    c->platformer.run_up_time = (float)(0.2 * below(r, 2));
    c->controls = random_controls(s);
}

// One that walks on a loose raft, and has no control in the air. So momentum holds until it steps on something fixed.
void passenger(scene *s) {
    rng *r = &s->rng;
    const double height = s->size * uniform(r, 0.25, 0.5), deck = 0.1 * s->size;
    const vec3 bottom = add(s->center, xy(0, -0.49 * s->size));
    crmd_body_def raft = {.position = to_vec(add(bottom, xy(0, deck / 2))),
                          .shape.geometry = box(xyz(0.9 * s->size, deck, 0.9 * s->size))};
    raft.mass = (float)random_mass(s);
    raft.velocity = to_vec(random_vector(r, 0.3 * s->scenario->speed));
    const crmd_body body = CREATE(s, body, crmd_body_create, &raft);
    add_body(s, body, 0.7 * s->size);

    crmd_character_def def = {.geometry = random_outline(s, height), .up = to_vec(xy(0, 1))};
    def.position = to_vec(add(bottom, xy(0, deck + height * uniform(r, 0.5, 0.8))));
    if (chance(r, 0.6)) def.step_height = (float)(height * uniform(r, 0.05, 0.3));
    def.mass = (float)(crmd_body_mass(s->world, body).mass * log_uniform(r, 0.05, 5));
    scene_character *c = add_character(s, &def, height);
    c->coasts = true;
    c->platformer.run_speed = (float)(height * log_uniform(r, 0.2, 3));
    c->controls = random_controls(s);
    CALL(s, crmd_body_set_velocity, c->handle, to_vec(add(from_vec(raft.velocity), xy(0, -0.1 * s->scenario->speed))));
}

// Edits.

void steer_character(scene *s) {
    scene_character *c = choose_character(s);
    if (!c) return;
    c->controls = random_controls(s);
    if (chance(&s->rng, 0.3) && permit(s, ANY_FORCE))
        CALL(s, crmd_character_set_velocity, c->handle, to_vec(random_vector(&s->rng, s->scenario->speed)));
}

void turn_character(scene *s) {
    const scene_character *c = choose_character(s);
    if (c) CALL(s, crmd_character_set_up_direction, c->handle, to_vec(random_direction(&s->rng)));
}

void reshape_character(scene *s) {
    const scene_character *c = choose_character(s);
    if (!c) return;
    const double height = c->height * uniform(&s->rng, 0.4, 1);
    const crmd_geometry outline = random_outline(s, height);
    CALL(s, crmd_character_set_geometry, c->handle, outline, NULL);
}

void carry_or_throw(scene *s) {
    const scene_character *c = choose_character(s);
    const scene_body *body = choose_body(s, DYNAMIC);
    if (!c) return;
    if (crmd_character_read(s->world, c->handle).carried.id && chance(&s->rng, 0.7))
        CALL(s, crmd_character_throw, c->handle, to_vec(random_vector(&s->rng, s->scenario->speed)));
    else if (body && crmd_body_is_enabled(s->world, body->handle) && !crmd_character_exists(s->world, body->handle))
        CALL(s, crmd_character_pick_up, c->handle, body->handle,
             to_vec(scale(random_direction(&s->rng), 0.5 * s->size)));
}
