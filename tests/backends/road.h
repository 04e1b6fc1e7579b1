// Vehicles and characters on a road that is thousands of kilometres from zero, with an origin that follows the car.
#pragma once

#include "game.h"

static crmd_body add_vehicle(game *g, crm_vehicle_type type, int x, crmd_geometry chassis, float mass) {
    const crmd_body body = crmd_body_create(
        g->world,
        &(crmd_body_def){.position = at(x, 70, 0), .velocity = at(300, 0, 0), .shape.geometry = chassis, .mass = mass});
    crmd_vehicle_create(g->world, body, &(crmd_vehicle_def){.type = type, .engine.top_speed = 15});
    return body;
}

static void build_road(game *g) {
    const double parts[3] = {4000000.1, -70000.3, 2500000.7};
    crmd_dvec origin;
    memcpy(&origin, parts, sizeof origin);
    crmd_world_set_origin(g->world, origin);

    add_static(g, (crmd_shape_def){.geometry = crmd_plane(at(0, 1, 0))});
    add_static(g, (crmd_shape_def){.geometry = box(60, 16, 150), .position = at(260, 0, 80), .material = &crm_ice});
    add_static(g, (crmd_shape_def){.geometry = box(60, 16, 400), .position = at(-650, 0, 0)});
    g->vehicles[CRM_CAR] = add_vehicle(g, CRM_CAR, 0, box(400, 70, 180), 1200);
    g->vehicles[CRM_MOTORCYCLE] = add_vehicle(g, CRM_MOTORCYCLE, 1000, box(200, 60, 40), 200);
    g->vehicles[CRM_TRACKED] = add_vehicle(g, CRM_TRACKED, -1000, box(400, 70, 240), 8000);

    // One character shoves a crate, and a heavy ball knocks the other.
    crmd_character_def person = {.geometry = crmd_capsule(at(0, -50, 0), at(0, 50, 0), 0.3f), .mass = 80};
    person.position = at(2500, 81, 0);
    g->player = crmd_character_create(g->world, &person);
    person.position = at(3000, 81, 0);
    g->other_character = crmd_character_create(g->world, &person);
    g->loose[0] = crmd_body_create(
        g->world, &(crmd_body_def){.position = at(2590, 40, 10), .shape.geometry = box(80, 80, 80), .mass = 20});
    crmd_body_create(g->world, &(crmd_body_def){.position = at(3150, 110, 10),
                                                .velocity = at(-800, 0, 0),
                                                .shape.geometry = crmd_ball(0.3f),
                                                .mass = 60});
}

static void note_vehicle(game *g, crmd_body vehicle) {
    const crm_vehicle_state state = crmd_vehicle_read(g->world, vehicle);
    const float numbers[] = {state.speed, state.engine_speed, state.engine_load, state.stored_energy};
    NOTE(g, numbers);
    note_int(g, state.gear);
    crmd_wheel_state wheels[CRM_MAX_WHEELS];
    const int count = crmd_vehicle_wheels(g->world, vehicle, wheels, COUNT(wheels));
    for (int i = 0; i < count; i++) {
        NOTE(g, wheels[i].pose);
        NOTE(g, wheels[i].point);
        NOTE(g, wheels[i].force);
        NOTE(g, wheels[i].skid);
    }
    const crmd_dvec position = crmd_body_absolute_position(g->world, vehicle);
    NOTE(g, position);
}

static void play_road(game *g, int step) {
    crmd_world *world = g->world;
    if (step % 20 == 10) crmd_world_set_origin(world, crmd_body_absolute_position(world, g->vehicles[CRM_CAR]));
    crm_vehicle_controls controls = {.throttle = 1, .steering = hundredths(step)};
    if (step > 70) controls = (crm_vehicle_controls){.brake = 1, .handbrake = 1, .steering = -1};
    for (int i = 0; i < COUNT(g->vehicles); i++) {
        if (step == 35) require(g, crmd_vehicle_read(world, g->vehicles[i]).speed > 3.5f, "a vehicle gains no speed");
        note_vehicle(g, g->vehicles[i]);
        crmd_vehicle_set_controls(world, g->vehicles[i], &controls);
    }

    crmd_character_state state;
    crmd_character_move(world, g->player, at(200, 0, 0), at(0, -981, 0), 1.0f / 60, &state);
    note_character(g, &state);
    crmd_character_move(world, g->other_character, at(0, 0, 0), at(0, -981, 0), 1.0f / 60, &state);
    note_character(g, &state);
    NOTE(g, state.drift);
    if (step == 15) require(g, state.drift.x < -0.5f, "the ball does not knock the character");
    if (step == 25)
        require(g, crmd_body_velocity(world, g->loose[0]).x > 0.5f, "the character does not push the crate");
    crmd_hit hit;
    require(g, crmd_world_cast_ray(world, at(260, 300, 50), at(10, -900, 0), NULL, &hit), "a ray misses the road");
    note_hit(g, &hit);
}
