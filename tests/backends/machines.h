// The joints that make machines: a motor that drives gears and a rack, a pulley, a path and a general joint.
#pragma once

#include "game.h"

static crmd_body add_part(game *g, int x, int y, float mass) {
    return crmd_body_create(g->world,
                            &(crmd_body_def){.position = at(x, y, 0), .shape.geometry = box(40, 30, 20), .mass = mass});
}

static void join(game *g, crmd_joint_def def) { g->joints[def.type] = crmd_joint_create(g->world, &def); }

static void build_gears(game *g) {
    const crmd_body driver = add_part(g, 0, 0, 2), driven = add_part(g, 100, 0, 5), rack = add_part(g, 100, -80, 3);
    const crmd_vec pin = at(0, 0, 1), travel = at(1, 0, 0);
    join(g, (crmd_joint_def){.body_b = driver, .axis = pin, .turn = {.motor_speed = 6, .motor_force = 20}});
    join(g, (crmd_joint_def){.body_b = driven, .anchor = at(100, 0, 0), .axis = pin});
    join(g, (crmd_joint_def){.type = CRM_SLIDER_JOINT, .body_b = rack, .anchor = at(100, -80, 0), .axis = travel});
    join(g, (crmd_joint_def){.type = CRM_GEAR_JOINT, .body_a = driver, .body_b = driven, .axis = pin, .ratio = 3});
    join(g, (crmd_joint_def){
                .type = CRM_RACK_JOINT, .body_a = driven, .body_b = rack, .axis = travel, .axle = pin, .ratio = 1.25f});
}

static void build_machines(game *g) {
    build_gears(g);

    crmd_joint_def def = {.type = CRM_PULLEY_JOINT, .anchor = at(410, 15, 5), .anchor_b = at(600, 15, 0), .ratio = 2};
    def.pulley_a = at(380, 200, 0), def.pulley_b = at(600, 200, 30);
    def.body_a = add_part(g, 400, 0, 5);
    def.body_b = g->loose[0] = add_part(g, 600, 0, 3);
    join(g, def);

    const crmd_vec points[4] = {at(900, 0, 0), at(960, -70, 30), at(1050, -20, 0), at(980, 60, -30)};
    def = (crmd_joint_def){.type = CRM_PATH_JOINT, .anchor = points[0], .locks = CRM_LOCK_ROTATION};
    def.path = (crmd_joint_path){.points = points, .count = COUNT(points), .closed = true};
    def.body_b = add_part(g, 900, 0, 1);
    join(g, def);

    def = (crmd_joint_def){.type = CRM_GENERAL_JOINT, .anchor = at(1270, 0, 10), .axis = at(100, 20, 10)};
    def.slide = (crm_drive){.motor_speed = 0.5f, .motor_force = 100};
    def.slide_y = (crm_drive){.limited = true, .low = -0.1f, .high = 0.1f, .frequency = 1};
    def.turn = (crm_drive){.limited = true, .low = -0.2f, .high = 0.2f};
    if (IS_3D) def.turn_y = def.turn_z = def.slide_y, def.locks = CRM_LOCK_Z;
    def.body_b = add_part(g, 1300, 0, 1);
    join(g, def);
}

static void play_machines(game *g, int step) {
    crmd_world *world = g->world;
    for (int type = CRM_GENERAL_JOINT; type <= CRM_PULLEY_JOINT; type++) {
        const crmd_joint_state state = crmd_joint_read(world, g->joints[type]);
        NOTE(g, state.anchor_a);
        NOTE(g, state.force);
        NOTE(g, state.torque);
        note_float(g, crmd_joint_position(world, g->joints[type], type == CRM_GEAR_JOINT ? CRM_TURN : CRM_SLIDE));
    }
    if (step != 30) return;
    require(g, crmd_joint_speed(world, g->joints[CRM_SLIDER_JOINT], CRM_SLIDE) < -1.5f,
            "the gears do not drive the rack");
    require(g, crmd_body_velocity(world, g->loose[0]).y > 0.5f, "the pulley does not lift");
    require(g, crmd_joint_position(world, g->joints[CRM_PATH_JOINT], CRM_SLIDE) > 0.3f, "nothing runs along the path");
    require(g, crmd_joint_position(world, g->joints[CRM_GENERAL_JOINT], CRM_SLIDE) > 0.2f,
            "the general joint is still");
    crmd_joint_set_ratio(world, g->joints[CRM_GEAR_JOINT], -2);
}
