// Cylinders, cones and shared geometry that are reshaped on a conveyor, and the game's rules and hooks for contacts.
#pragma once

#include "own_shapes.h"

enum { DRUMS = 4, SHARERS = 2, TRAMPOLINE_BALL = DRUMS + SHARERS, FILTERED_BALL, IGNORED_BALL };

static bool filter_contact(void *user, const crmd_world *world, crmd_shape a, crmd_shape b) {
    game *g = (game *)user;
    note(g, a.id);
    note(g, b.id);
    const uint64_t ghost = g->loose[FILTERED_BALL].id;
    return crmd_shape_body(world, a).id != ghost && crmd_shape_body(world, b).id != ghost;
}

static bool pre_solve_contact(void *user, const crmd_world *world, crmd_collision *collision) {
    game *g = (game *)user;
    const float numbers[] = {collision->time, collision->speed, collision->separation, collision->friction};
    NOTE(g, numbers);
    NOTE(g, collision->point);
    NOTE(g, collision->normal);
    note_vec(g, crmd_body_velocity(world, collision->body_b));
    collision->restitution = 0.9f;
    collision->friction = 0.2f;
    return true;
}

static crmd_body throw_ball(game *g, int x, int y, crmd_vec velocity) {
    return crmd_body_create(
        g->world,
        &(crmd_body_def){.position = at(x, y, 0), .velocity = velocity, .shape.geometry = crmd_ball(0.1f), .mass = 1});
}

static void build_pile(game *g) {
    add_static(g, (crmd_shape_def){
                      .geometry = box(600, 20, 400), .position = at(0, -10, 0), .surface_velocity = at(100, 0, 20)});
    const crmd_piece pieces[2] = {{.geometry = box(50, 15, 30)},
                                  {.geometry = drum_or_cone(0), .position = at(30, 0, 0)}};
    crmd_shared_geometry *shared =
        crmd_shared_geometry_create(&(crmd_shared_geometry_def){.geometry = crmd_compound(pieces, COUNT(pieces))});
    for (int i = 0; i < DRUMS + SHARERS; i++) {
        crmd_body_def def = {.position = at(i / 2 * 120 - 150 + i % 2 * 8, 45 + i % 2 * 75, 0)};
        def.shape.geometry = i < DRUMS ? drum_or_cone(i) : crmd_shared(shared);
        def.rotation = any_rotation(g);
        def.velocity = at(0, -200, 0);
        g->loose[i] = crmd_body_create(g->world, &def);
    }
    crmd_shared_geometry_release(shared);
}

static void build_yard(game *g) {
    build_pile(g);

    // Three balls fall on a trampoline, and only the first meets it.
    const crmd_shape trampoline = add_static(g, (crmd_shape_def){.geometry = box(300, 20, 200),
                                                                 .position = at(600, -10, 0),
                                                                 .hooks = CRM_HOOK_FILTER | CRM_HOOK_PRE_SOLVE});
    for (int i = 0; i < 3; i++) g->loose[TRAMPOLINE_BALL + i] = throw_ball(g, 550 + 50 * i, 50, at(30, -500, 10));
    crmd_body_set_ignoring(g->world, g->loose[IGNORED_BALL], crmd_shape_body(g->world, trampoline), true);

    // One shot goes through a pane, and another stops at it.
    add_static(g, (crmd_shape_def){.geometry = box(5, 300, 200), .position = at(1200, 0, 0), .max_impulse = 5});
    throw_ball(g, 1000, 0, at(2000, 100, 50));
    crmd_body_set_stop_at_hit(g->world, throw_ball(g, 1150, 100, at(300, 0, 0)), true);
}

static void reshape(game *g, int step) {
    crmd_world *world = g->world;
    const crmd_shape shape = crmd_body_shape(world, g->loose[step / 4 % (DRUMS + SHARERS)]);
    const int size = random_int(g, 80, 120);
    crmd_pose pose = {.position = any_vector(g, 5)};
    pose.rotation = any_rotation(g);
    switch (step / 4 % 3) {
    case 0: crmd_shape_set_scale(world, shape, at(size, size, size)); break;
    case 1: crmd_shape_set_geometry(world, shape, drum_or_cone(size)); break;
    default: crmd_shape_set_local_pose(world, shape, pose); break;
    }
}

static void play_yard(game *g, int step) {
    crmd_world *world = g->world;
    // A loaded world has no hooks.
    crmd_world_set_contact_hooks(world, &(crmd_contact_hooks){filter_contact, pre_solve_contact, g});
    if (step > 15 && step % 4 == 0) reshape(g, step);
    if (step == 27) crmd_body_set_velocity(world, g->loose[TRAMPOLINE_BALL], at(0, -1500, 0));
    if (step != 15) return;
    require(g, crmd_body_velocity(world, g->loose[TRAMPOLINE_BALL]).y > 3, "the hook makes no trampoline");
    require(g, crmd_body_position(world, g->loose[FILTERED_BALL]).y < -0.5f, "the filter lets nothing through");
    require(g, crmd_body_position(world, g->loose[IGNORED_BALL]).y < -0.5f, "an ignored pair meets");
    require(g, crmd_world_momentum(world).x > 100, "the conveyor carries nothing");
}
