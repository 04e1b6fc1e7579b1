// A seeded scene that uses every feature, and a game that keeps changing it. What the game does next depends only on
// the world and its random numbers, so it can be played on in any copy.
#pragma once

#include "rng.h"

enum { MIXED_SCENE_SIDE = 12, MIXED_SCENE_MAX_BODIES = 256 };

static const crm_material mixed_scene_felt = {.friction = 0.4f, .restitution = 0.3f, .id = CRM_FIRST_OWN_MATERIAL};

static inline void mixed_scene_name(crmd_world *world, const char *name, uint64_t id) {
    crmd_world_add_label(world, &(crmd_label){.name = name, .id = id});
}
static inline uint64_t mixed_scene_id(const crmd_world *world, const char *name) {
    return crmd_world_label(world, crmd_world_find_label(world, name, 0)).id;
}

static inline crmd_cell mixed_scene_cell(int x, int y, int z) {
    const int parts[3] = {x, y, z};
    crmd_cell cell;
    memcpy(&cell, parts, sizeof cell);
    return cell;
}

static inline crmd_shape mixed_scene_terrain(crmd_world *world, crm_body_type type, crmd_geometry geometry,
                                             crmd_vec at) {
    return crmd_shape_create(world, crmd_body_create(world, &(crmd_body_def){.type = type, .position = at}),
                             &(crmd_shape_def){.geometry = geometry});
}

#ifdef HAS_MESHES
static inline crmd_shape mixed_scene_ground(crmd_world *world) {
    const crmd_vec vertices[] = {{0, 1, -2}, {0, 1, 2}, {2, 0, -2}, {2, 0, 2}, {4, 1, -2}, {4, 1, 2}};
    const int indices[] = {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4, 0, 0, 1};
    const crm_material materials[] = {crm_rubber, mixed_scene_felt};
    const uint8_t parts[] = {0, 1, 1, 0, 0}, cells[] = {0, 1, 0, 1, CRM_HOLE, 0, 0, 0, 1};
    mixed_scene_terrain(world, CRM_STATIC,
                        crmd_mesh(&(crmd_mesh_def){vertices, 6, indices, 5, false, materials, 2, parts}), xy(3, 0.1));
    float heights[16];
    for (int i = 0; i < 16; i++) heights[i] = 0.1f * (float)(1 + i * 7 % 5);
    return mixed_scene_terrain(world, CRM_STATIC,
                               crmd_height_field(&(crmd_height_field_def){heights, 4, 4, 1, 1, materials, 2, cells}),
                               xyz(-7, 0, -1.5));
}
static inline void mixed_scene_dig(crmd_world *world, crmd_vec at, bool solid) {
    crmd_shape_set_material(world, (crmd_shape){mixed_scene_id(world, "ground")}, solid ? &crm_rubber : NULL);
    (void)at;
}
#else
static inline crmd_shape mixed_scene_ground(crmd_world *world) {
    const crmd_vec points[] = {{0, 1}, {1, 0.3f}, {1, 0.3f}, {2, 0}, {4, 1}};
    const crm_material materials[] = {crm_rubber, mixed_scene_felt};
    const uint8_t parts[] = {0, 1, 1, 0};
    mixed_scene_terrain(world, CRM_STATIC, crmd_chain(&(crmd_chain_def){points, 5, false, false, materials, 2, parts}),
                        xy(3, 0.1));
    uint8_t pixels[40 * 8];
    for (int i = 0; i < 40 * 8; i++) pixels[i] = i / 40 < 4 + i % 40 / 12;
    return mixed_scene_terrain(world, CRM_STATIC, crmd_mask(&(crmd_mask_def){40, 8, 0.1f, .pixels = pixels}),
                               xy(-7.5, 0));
}
static inline void mixed_scene_dig(crmd_world *world, crmd_vec at, bool solid) {
    crmd_shape_paint(world, (crmd_shape){mixed_scene_id(world, "ground")}, ball(0.3),
                     (crmd_pose){.position = xy(at.x - 5.5, 0.5)}, solid);
}
#endif

static inline crmd_body mixed_scene_spawn(crmd_world *world, rng *random) {
    const crm_material *const materials[] = {NULL, &crm_rubber, &mixed_scene_felt, NULL};
    crmd_vec points[9];
    for (int i = 0; i < 9; i++) points[i] = on_sphere(random, 0.3);
    const crmd_geometry forms[] = {ball(0.25), cube(0.5), capsule(0.2, 0.15), crmd_hull(points, 9, 0.02f)};
    crmd_body_def def = {.shape.geometry = forms[below(random, 4)]};
    def.shape.material = materials[below(random, 4)];
    def.position = crmd_add(in_cube(random, 0.7), xy(0, 3));
    def.position.x += (float)uniform(random, -6, 6);
    def.angular_velocity = any_spin(random, 4);
    def.velocity = on_sphere(random, below(random, 8) ? 1 : 40);
    return crmd_body_create(world, &def);
}

static inline crmd_rig mixed_scene_rope(crmd_world *world, double x, crmd_body load) {
    const crmd_rig rope = crmd_rope_create(world, &(crmd_rope_def){xy(x, 4), crmd_body_center(world, load), 6,
                                                                   .bend_stiffness = 0.01f, .settings.mass = 5});
    crmd_rig_pin(world, rope, 0, xy(x, 4));
    crmd_rig_attach(world, rope, 6, load);
    return rope;
}

static inline crmd_particles mixed_scene_sparks(crmd_world *world, int capacity, float lifetime) {
    const crmd_emitter emitter = {xy(0, 3), xyz(9, 1, 1), xy(0, -4), 2, lifetime, lifetime, 60, {0}};
    return crmd_particles_create(world, &(crmd_particles_def){capacity, emitter, .collide = true, .restitution = 0.5f});
}

static inline void mixed_scene_build(crmd_world *world, rng *random, int bodies) {
    const crmd_body room =
        crmd_body_create(world, &(crmd_body_def){CRM_STATIC, .shape.geometry = crmd_plane(xy(0, 1))});
    for (int wall = 0; wall < 2 * CRMD_DIMENSIONS - 2; wall++) {
        const crmd_vec inward = crmd_scale(crmd_unit(wall / 2 * 2), wall % 2 ? 1 : -1);
        crmd_shape_create(world, room,
                          &(crmd_shape_def){crmd_plane(inward), .position = crmd_scale(inward, wall < 2 ? -8 : -1.4f)});
    }
    crmd_shape_create(world, room, &(crmd_shape_def){box(9, 0.5, 2), xy(0, 2), .sensor = true});
    crmd_shape_create(world, room, &(crmd_shape_def){box(2, 0.1, 2), xy(-3, 1.5), .one_way = xy(0, 1)});

    const crmd_tile tiles[] = {
        {.decorative = false}, {.geometry = crmd_plane(xy(1, 1)), .material = &mixed_scene_felt}, {.sensor = true}};
    uint16_t cells[MIXED_SCENE_SIDE * 2 * 3];
    for (int i = 0; i < MIXED_SCENE_SIDE * 2 * 3; i++)
        cells[i] = (uint16_t)(i / MIXED_SCENE_SIDE % 2 ? below(random, 4) : 1);
    const crmd_tile_map_def map = {mixed_scene_cell(MIXED_SCENE_SIDE, 2, 3), xyz(0.5, 0.3, 1), cells, tiles, 3};
    mixed_scene_name(world, "tiles", mixed_scene_terrain(world, CRM_STATIC, crmd_tile_map(&map), xyz(-3, 0, -1.5)).id);
    mixed_scene_name(world, "ground", mixed_scene_ground(world).id);
    crmd_world_add_label(world, &(crmd_label){"start", "player", 0, {.position = xy(1, 2)}, xy(0.5, 1)});

    crmd_world_set_pairing(world, &mixed_scene_felt, &crm_rubber, &(crm_pairing){0.1f, 0.2f, 0.6f});
    mixed_scene_name(
        world, "lift",
        crmd_body_create(world, &(crmd_body_def){CRM_KINEMATIC, xy(5, 2), .shape.geometry = box(1, 0.2, 1)}).id);
    crmd_body previous = {0};
    for (int type = CRM_HINGE_JOINT; type <= CRM_GRAB_JOINT; type++) {
        const crmd_body body =
            crmd_body_create(world, &(crmd_body_def){.position = xy(0.5 * type - 6, 5), .shape.geometry = cube(0.3)});
        crmd_joint_def def = {
            (crm_joint_type)type, previous,        body, xy(0.5 * type - 6.2, 5), xy(0.5 * type - 6, 5),
            xyz(0, 1, 0.2),       .axle = xy(1, 0)};
        if (type == CRM_HINGE_JOINT) def.turn = (crm_drive){.motor_speed = 1, .motor_force = 50};
        if (type == CRM_SLIDER_JOINT || type == CRM_WHEEL_JOINT)
            def.slide = (crm_drive){true, -0.2f, 0.2f, .frequency = 2};
        crmd_joint_create(world, &def);
        previous = body;
    }
    for (int i = 0; i < bodies; i++) previous = mixed_scene_spawn(world, random);
    mixed_scene_name(world, "rope", mixed_scene_rope(world, 2, previous).id);
    const crmd_rig cloth = crmd_cloth_create(
        world, &(crmd_cloth_def){xy(-1, 2.5), xy(1.5, 0), xyz(0, -1, 0.5), 4, 3, .tear_strain = 0.5f});
    crmd_rig_pin(world, cloth, 0, xy(-1, 2.5));
    mixed_scene_name(world, "cloth", cloth.id);
    mixed_scene_name(world, "pool",
                     crmd_region_create(world, &(crmd_region_def){box(3, 3, 3), xy(5, 0), .density = 1200}).id);
    mixed_scene_name(world, "sparks", mixed_scene_sparks(world, 20, 0.5f).id);
    mixed_scene_name(
        world, "character",
        crmd_character_create(world, &(crmd_character_def){box(0.4, 0.8, 0.4), xy(0, 1.2), .step_height = 0.3f}).id);
}

// Any body that the scene does not stand on, or none.
static inline crmd_body mixed_scene_pick(const crmd_world *world, rng *random) {
    crmd_placement all[MIXED_SCENE_MAX_BODIES];
    const int count = crmd_world_bodies(world, all, MIXED_SCENE_MAX_BODIES), fixed = 5;
    const int index = fixed + below(random, (count < MIXED_SCENE_MAX_BODIES ? count : MIXED_SCENE_MAX_BODIES) - fixed);
    return index >= fixed && index < count && all[index].body.id != mixed_scene_id(world, "character") ? all[index].body
                                                                                                       : (crmd_body){0};
}

// One change. The world refuses some, such as those to what has been destroyed.
static inline void mixed_scene_edit(crmd_world *world, rng *random) {
    const crmd_body body = mixed_scene_pick(world, random), other = mixed_scene_pick(world, random);
    const crmd_body character = {mixed_scene_id(world, "character")};
    const crmd_vec at = in_cube(random, 2), center = crmd_body_center(world, body);
    const int number = below(random, 1000);
    crmd_shape shape = {0};
    crmd_body_shapes(world, body, &shape, 1);
    switch (below(random, 40)) {
    case 0:
    case 1:
    case 2: mixed_scene_spawn(world, random); break;
    case 3:
    case 4: crmd_body_destroy(world, body); break;
    case 5:
    case 6:
        crmd_shape_set_tile(world, (crmd_shape){mixed_scene_id(world, "tiles")},
                            mixed_scene_cell(number % MIXED_SCENE_SIDE, number / 500, 1), number / 7 % 4);
        break;
    case 7: mixed_scene_dig(world, at, number % 3 == 0); break;
    case 8: crmd_body_apply_force_at(world, body, crmd_scale(at, 900), crmd_add(center, xy(0.1, 0))); break;
    case 9: crmd_body_teleport(world, body, (crmd_pose){.position = xy(at.x, 3)}); break;
    case 10: {
        const int other_types = crmd_body_joints(world, body, NULL, 0) ? 1 : 2;
        crmd_body_set_type(world, body, (crm_body_type)(number % 4 ? CRM_DYNAMIC : 1 + number / 4 % other_types));
        break;
    }
    case 11: crmd_body_set_enabled(world, body, number % 3); break;
    case 12: crmd_body_set_awake(world, body, false); break;
    case 13: crmd_shape_create(world, body, &(crmd_shape_def){ball(0.15), xy(0.3, 0), .sensor = number % 2}); break;
    case 14: crmd_shape_destroy(world, shape); break;
    case 15: crmd_shape_set_material(world, shape, &mixed_scene_felt); break;
    case 16: crmd_shape_set_filter(world, shape, (crm_filter){.group = -(number % 2)}); break;
    case 17:
        crmd_joint_create(world, &(crmd_joint_def){CRM_DISTANCE_JOINT, body, other, center,
                                                   crmd_body_center(world, other), .break_force = 2000});
        break;
    case 18:
        crmd_body_move_to(world, (crmd_body){mixed_scene_id(world, "lift")}, (crmd_pose){.position = xy(5 + at.x, 2)},
                          0.7f);
        break;
    case 19:
        crmd_body_set_effects(world, body,
                              &(crmd_effects){.linear_drag = 9, .floor = {CRM_FLOOR_ROLLING, .friction = 0.1f}});
        break;
    case 20: crmd_world_explode(world, &(crmd_explosion){at, 2, .speed = 2}); break;
    case 21: crmd_rig_cut(world, (crmd_rig){mixed_scene_id(world, "cloth")}, number % 17); break;
    case 22:
        number % 4 ? (void)crmd_rig_destroy(world, mixed_scene_rope(world, at.x, body))
                   : (void)mixed_scene_rope(world, center.x + 0.1, body);
        break;
    case 23:
        number % 3 ? (void)crmd_particles_destroy(world, mixed_scene_sparks(world, 9, 1))
                   : (void)mixed_scene_sparks(world, 1 + number % 70, 0);
        break;
    case 24:
        crmd_region_set(world, (crmd_region){mixed_scene_id(world, "pool")},
                        &(crmd_region_def){ball(2), at, .flow = at, .drag = 1});
        break;
    case 25: crmd_character_pick_up(world, character, body, xy(0, 1)); break;
    case 26: crmd_character_throw(world, character, at); break;
    case 27:
        if (!crmd_body_joints(world, body, NULL, 0)) crmd_body_set_locks(world, body, (uint32_t)number % 64);
        break;
    case 28: crmd_body_set_mass(world, body, &(crmd_mass){30, xy(0.05, 0), crmd_inertia_uniform(1)}); break;
    case 29: mixed_scene_name(world, "note", body.id); break;
    case 30: {
        const crmd_tile_map_def map = {mixed_scene_cell(1 + number % 3, 1, 1), xyz(0.4, 0.2, 1),
                                       .cells = (const uint16_t[]){1, 1, 1}};
        mixed_scene_terrain(world, number % 2 ? CRM_STATIC : CRM_KINEMATIC, crmd_tile_map(&map), xy(3 * at.x, 1.4));
        break;
    }
    default: break;
    }
}

// The game's turn before a step.
static inline void mixed_scene_play(crmd_world *world, rng *random) {
    mixed_scene_edit(world, random);
    crmd_controls controls = {.run = xy(uniform(random, -1, 1), 0)};
    controls.jump = below(random, 9) == 0;
    crmd_character_drive(world, (crmd_body){mixed_scene_id(world, "character")},
                         &(crmd_platformer){4, 0.1f, .jump_height = 1, .coyote_time = 0.1f, .jump_buffer = 0.1f},
                         &controls, 1.0f / 60, NULL);
}
