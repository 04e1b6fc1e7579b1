// A room with some of everything that a world can hold.
#pragma once

#include "own_terrain.h"

static const crm_material felt = {.friction = 0.4f, .restitution = 0.3f, .id = CRM_FIRST_OWN_MATERIAL};

static void build_room(game *g) {
    const int walls[][3] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < (IS_3D ? 5 : 3); i++) {
        const int *n = walls[i];
        add_static(g, (crmd_shape_def){.geometry = crmd_plane(at(n[0], n[1], n[2])),
                                       .position = at(-1400 * n[0], 0, -140 * n[2])});
    }
    const crm_material belt = {.friction = 0.8f, .surface_speed = 1}, bumper = {.restitution = 0.5f, .kick = 2};
    add_static(g, (crmd_shape_def){.geometry = box(900, 50, 200), .position = at(0, 200, 0), .sensor = true});
    add_static(g,
               (crmd_shape_def){.geometry = box(200, 10, 200), .position = at(-300, 150, 0), .one_way = at(0, 1, 0)});
    add_static(g, (crmd_shape_def){.geometry = box(150, 20, 200), .position = at(-600, 180, 0), .material = &belt});
    add_static(g, (crmd_shape_def){.geometry = crmd_ball(0.4f), .position = at(400, 180, 0), .material = &bumper});

    const crmd_tile kinds[4] = {{.decorative = false},
                                {.geometry = crmd_plane(at(-30, 50, 0)), .material = &felt},
                                {.sensor = true},
                                {.geometry = box(50, 10, 100), .one_way = at(0, 1, 0)}};
    uint16_t cells[12 * 2 * 3];
    for (int i = 0; i < COUNT(cells); i++) cells[i] = (uint16_t)(i / 12 % 2 ? random_int(g, 0, 4) : 1);
    const crmd_tile_map_def map = {cell(12, 2, 3), at(50, 30, 100), cells, kinds, COUNT(kinds)};
    g->tiles = add_static(g, (crmd_shape_def){.geometry = crmd_tile_map(&map), .position = at(-300, 0, -150)});
    build_ground(g);

    crmd_body_def mover = {.type = CRM_KINEMATIC, .position = at(550, 200, 0), .shape.geometry = box(100, 20, 100)};
    g->lift = crmd_body_create(g->world, &mover);
    mover.position = at(1320, 70, 0);
    g->press = crmd_body_create(g->world, &mover);
    crmd_body_move_to(g->world, g->press, (crmd_pose){.position = at(1320, 15, 0)}, 0.5f);
    crmd_body_create(g->world, &(crmd_body_def){.position = at(1320, 25, 0), .shape.geometry = crmd_ball(0.25f)});
}

static crmd_body toss(game *g, int kind) {
    const crm_material *const materials[] = {NULL, &crm_rubber, &felt, &crm_wood, &crm_steel};
    crmd_body_def def = {.shape = {.geometry = any_convex(g, kind), .material = materials[kind % 5]}};
    def.position = near_to(g, random_int(g, -650, 650), 300, 70, 70);
    def.rotation = any_rotation(g);
    def.angular_velocity = any_spin(g, 500);
    def.velocity = any_vector(g, kind % 7 ? 100 : 5000);
    return crmd_body_create(g->world, &def);
}

static crmd_body add_block(game *g, int x, int y, float mass) {
    return crmd_body_create(g->world,
                            &(crmd_body_def){.position = at(x, y, 0), .shape.geometry = box(30, 30, 30), .mass = mass});
}

static void build_joints(game *g) {
    crmd_body previous = {0};
    for (int type = 0; type <= CRM_GRAB_JOINT; type++) {
        const int x = 50 * type - 600;
        crmd_joint_def def = {.type = (crm_joint_type)type, .body_a = previous, .body_b = add_block(g, x, 500, 0)};
        def.anchor = at(x - 20, 500, 0), def.anchor_b = at(x, 500, 0);
        def.axis = at(0, 100, 20), def.axle = at(100, 0, 0);
        if (type == CRM_HINGE_JOINT) def.turn = (crm_drive){.motor_speed = 1, .motor_force = 50};
        if (type == CRM_BALL_JOINT) def.turn = (crm_drive){.limited = true, .low = -0.3f, .high = 0.4f};
        if (IS_3D && (type == CRM_BALL_JOINT || type == CRM_WHEEL_JOINT))
            def.swing = (crm_drive){.limited = true, .high = 0.6f, .frequency = 1};
        if (type == CRM_SLIDER_JOINT || type == CRM_WHEEL_JOINT)
            def.slide = (crm_drive){.limited = true, .low = -0.2f, .high = 0.2f, .frequency = 2};
        if (type == CRM_GRAB_JOINT) def.body_a.id = 0;
        g->joints[type] = crmd_joint_create(g->world, &def);
        previous = def.body_b;
    }

    // A bridge, which is tied to the world twice, and a whip with a heavy end that tears off.
    for (int whip = 0; whip < 2; whip++) {
        previous.id = 0;
        for (int link = 0; link < 7; link++) {
            const int x = 40 * link + (whip ? 150 : -1300), y = whip ? 450 : 250;
            const bool last = link == 6;
            crmd_joint_def def = {.body_a = previous, .anchor = at(x - 20, y, 0), .axis = at(0, 0, 1)};
            if (whip || !last) def.body_b = add_block(g, x, y, last ? 200 : 1);
            if (whip && last) def.break_force = 3000;
            crmd_joint_create(g->world, &def);
            previous = def.body_b;
        }
    }
    crmd_body_create(g->world, &(crmd_body_def){.position = at(-1200, 500, 0),
                                                .velocity = at(0, -3000, 0),
                                                .shape = {.geometry = crmd_ball(0.1f), .material = &crm_rubber}});
}

static void build_characters_and_ragdolls(game *g) {
    crmd_humanoid_def person = {.settings = {.position = at(-100, 300, 0), .velocity = at(200, -1500, 50)}};
    person.settings.angular_velocity = any_spin(g, 300);
    g->dummy = crmd_humanoid_create(g->world, &person);

    crmd_bone bones[CRM_HUMANOID_BONES];
    crmd_humanoid_bones(g->world, &(crmd_humanoid_def){.height = 1.2f, .profile = !IS_3D}, bones, COUNT(bones));
    g->puppet = crmd_ragdoll_create(g->world, &(crmd_ragdoll_def){bones, COUNT(bones), {.position = at(600, 260, 0)}});
    crmd_ragdoll_pull(g->world, &g->puppet, CRM_BONE_LEFT_HAND, at(520, 350, 20), 200);

    g->player = crmd_character_create(
        g->world, &(crmd_character_def){.geometry = box(40, 80, 40), .position = at(0, 120, 0), .step_height = 0.3f});
    g->other_character = crmd_character_create(
        g->world, &(crmd_character_def){.geometry = crmd_capsule(at(0, -20, 0), at(0, 20, 0), 0.2f),
                                        .position = at(-880, 50, 0),
                                        .step_height = 0.45f});
}

static void build_rigs(game *g) {
    g->rope = crmd_rope_create(g->world, &(crmd_rope_def){.from = at(900, 400, 0),
                                                          .to = at(1100, 400, 0),
                                                          .segments = 8,
                                                          .length = 2.2f,
                                                          .bend_stiffness = 0.01f,
                                                          .settings.mass = 5});
    crmd_rig_pin(g->world, g->rope, 0, at(900, 400, 0));
    crmd_rig_attach(g->world, g->rope, 8, add_block(g, 1100, 400, 8));
    g->cloth = crmd_cloth_create(g->world, &(crmd_cloth_def){.corner = at(-100, 250, 0),
                                                             .across = at(150, 0, 0),
                                                             .down = at(0, -100, 50),
                                                             .columns = 5,
                                                             .rows = 4,
                                                             .compliance = 0.02f,
                                                             .tear_strain = 0.3f,
                                                             .braced = true});
    crmd_rig_pin(g->world, g->cloth, 0, at(-100, 250, 0));
    crmd_stick_figure_create(g->world,
                             &(crmd_stick_figure_def){.position = at(-450, 150, 0), .rotation = any_rotation(g)});

    const crmd_vec points[3] = {at(450, 300, 0), at(480, 300, 10), at(490, 330, 0)};
    const crmd_stick sticks[] = {{.a = 0, .b = 1}, {.a = 1, .b = 2, .slack = true}};
    const crmd_bend bend = {.a = 0, .b = 1, .c = 2, .limited = true, .min_angle = 1.3f, .max_angle = 2};
    crmd_rig_create(g->world, &(crmd_rig_def){.points = points,
                                              .point_count = 3,
                                              .sticks = sticks,
                                              .stick_count = 2,
                                              .bends = &bend,
                                              .bend_count = 1,
                                              .settings.damping = 0.5f});
}

static void build_regions(game *g) {
    crmd_region_create(g->world, &(crmd_region_def){.geometry = box(300, 300, 300),
                                                    .position = at(550, 0, 0),
                                                    .flow = at(-50, 0, 0),
                                                    .density = 1200});
    crmd_region_create(
        g->world,
        &(crmd_region_def){.geometry = crmd_plane(at(100, 20, 0)), .position = at(-640, 0, 0), .density = 300});
    crmd_region_create(g->world, &(crmd_region_def){.geometry = crmd_ball(1.5f),
                                                    .position = at(200, 300, 0),
                                                    .replaces_gravity = true,
                                                    .attraction = 6,
                                                    .attraction_radius = 0.5f});
    g->wind =
        crmd_region_create(g->world, &(crmd_region_def){.geometry = crmd_ball(2), .flow = at(300, 0, 0), .drag = 1});

    crmd_particles_def def = {.capacity = 60,
                              .seed = 3,
                              .quadratic_drag = 0.1f,
                              .density = 500,
                              .collide = true,
                              .radius = 0.02f,
                              .restitution = 0.5f,
                              .friction = 0.2f};
    def.emitter = (crmd_emitter){.position = at(0, 250, 0),
                                 .size = at(1400, 100, 100),
                                 .velocity = at(0, -400, 0),
                                 .spread = 2,
                                 .lifetime = 0.6f,
                                 .lifetime_spread = 0.3f,
                                 .rate = 70};
    g->sparks = crmd_particles_create(g->world, &def);
    crmd_particles_create(g->world, &(crmd_particles_def){.capacity = 20,
                                                          .linear_drag = 2,
                                                          .emitter = {.spread = 1, .rate = 15, .body = g->loose[1]}});
}

static void build_mixed_scene(game *g) {
    crmd_world_set_pairing(g->world, &felt, &crm_rubber, &(crm_pairing){0.1f, 0.2f, 0.6f});
    crmd_world_add_label(g->world, &(crmd_label){.name = "start", .pose = {at(100, 200, 0), any_rotation(g)}});
    build_room(g);
    for (int i = 0; i < LOOSE_BODIES; i++) g->loose[i] = toss(g, i);
    // Light under heavy, which the solver lends ballast to, and which falls asleep.
    for (int level = 0; level < 3; level++) add_block(g, 1200, 15 + 30 * level, level == 2 ? 300 : 1);
    build_joints(g);
    build_characters_and_ragdolls(g);
    build_rigs(g);
    build_regions(g);
}
