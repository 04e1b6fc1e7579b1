// What the game does to the mixed scene between steps, and what it asks of it.
#pragma once

#include "mixed_scene.h"

static void pose_figures(game *g, bool take_over) {
    crmd_pose earlier[CRM_HUMANOID_BONES], poses[CRM_HUMANOID_BONES];
    float strengths[CRM_HUMANOID_BONES];
    crmd_ragdoll_poses(g->world, &g->dummy, poses, COUNT(poses));
    for (int i = 0; i < COUNT(poses); i++) {
        earlier[i] = crmd_body_blended_pose(g->world, g->dummy.bodies[i], 0.25f);
        strengths[i] = hundredths(random_int(g, 0, 3000));
    }
    if (take_over) crmd_ragdoll_take_over(g->world, &g->dummy, earlier, poses, COUNT(poses), 0.01f);
    crmd_ragdoll_drive(g->world, &g->puppet, poses, strengths, COUNT(poses));
}

// Each change in turn, to a body picked at random.
static void edit_body(game *g, int step) {
    crmd_world *world = g->world;
    const int pick = random_int(g, 0, LOOSE_BODIES - 2);
    const crmd_body body = g->loose[pick], other = g->loose[pick + 1];
    const crmd_vec push = any_vector(g, 200), center = crmd_body_center(world, body);
    const crmd_pose pose = {center, any_rotation(g)};
    const crmd_vec rim = crmd_to_world(pose, at(10, 5, 0));
    const crmd_spin spin = any_spin(g, 900);
    crmd_shape shape;
    crmd_body_shapes(world, body, &shape, 1);
    switch (step % 30) {
    case 0: toss(g, 7 * pick); break;
    case 1: crmd_body_destroy(world, toss(g, pick)); break;
    case 2: crmd_shape_set_tile(world, g->tiles, cell(pick % 12, 1, 1), pick % 5); break;
    case 3: change_ground(g); break;
    case 4: crmd_body_apply_force_at(world, body, any_vector(g, 90000), rim); break;
    case 5: crmd_body_apply_impulse_at(world, body, any_vector(g, 90000), rim); break;
    case 6: crmd_body_apply_angular_impulse(world, body, spin); break;
    case 7: crmd_body_teleport(world, body, (crmd_pose){at(40 * pick - 500, 400, 0), pose.rotation}); break;
    case 8:
        crmd_shape_create(world, body,
                          &(crmd_shape_def){any_convex(g, pick), at(30, 0, 0), pose.rotation, .sensor = false});
        break;
    case 9: crmd_shape_set_material(world, shape, &crm_cork); break;
    case 10: crmd_shape_set_filter(world, shape, (crm_filter){.group = -1}); break;
    case 11:
        crmd_joint_create(world, &(crmd_joint_def){.type = CRM_DISTANCE_JOINT,
                                                   .body_a = body,
                                                   .body_b = other,
                                                   .anchor = rim,
                                                   .anchor_b = crmd_body_center(world, other),
                                                   .break_force = 4000});
        break;
    case 12: crmd_body_move_to(world, g->lift, (crmd_pose){near_to(g, 550, 200, 90, 0), pose.rotation}, 0.7f); break;
    case 13:
        crmd_body_set_effects(world, body,
                              &(crmd_effects){.linear_drag = 9,
                                              .quadratic_drag = 2,
                                              .thrust = at(0, 9000, 0),
                                              .thrust_point = at(5, 0, 0),
                                              .brake = 20,
                                              .brake_torque = 1});
        break;
    case 14:
        crmd_world_explode(world, &(crmd_explosion){.position = rim, .radius = 2, .impulse = 200, .speed = 2});
        break;
    case 15: crmd_rig_cut(world, g->cloth, pick); break;
    case 16: crmd_rig_pin(world, g->cloth, 4, near_to(g, 150, 250, 50, 50)); break;
    case 17: crmd_rig_set_point_velocity(world, g->rope, 4, push); break;
    case 18:
        crmd_particles_emit(world, g->sparks, &(crmd_emitter){.position = rim, .spread = 5, .lifetime = 1}, 9);
        break;
    case 19:
        crmd_region_set(world, g->wind,
                        &(crmd_region_def){.geometry = box(400, 300, 300),
                                           .position = center,
                                           .rotation = pose.rotation,
                                           .gravity = push,
                                           .flow = push,
                                           .drag = 1});
        break;
    case 20: crmd_character_pick_up(world, g->player, body, at(0, 100, 0)); break;
    case 21: crmd_body_set_locks(world, body, CRM_LOCK_X | CRM_LOCK_TURN_Y); break;
    case 22: crmd_body_set_linear_damping(world, body, 0.7f), crmd_body_set_angular_damping(world, other, 2); break;
    case 23: crmd_joint_set_target(world, g->joints[CRM_GRAB_JOINT], near_to(g, -300, 450, 80, 50)); break;
    case 24: crmd_joint_set_target_rotation(world, g->joints[CRM_BALL_JOINT], pose.rotation); break;
    case 25: pose_figures(g, step > 30); break;
    case 26: crmd_body_drop_through(world, step > 30 ? g->player : body); break;
    case 27: crmd_body_set_enabled(world, g->loose[0], step / 30 % 2); break;
    case 28: crmd_body_apply_torque(world, body, spin), crmd_body_set_constant_force(world, other, push); break;
    default: crmd_character_throw(world, g->player, push); break;
    }
}

// What is done only once, near the end.
static void destroy_objects(game *g, int step) {
    crmd_world *world = g->world;
    crmd_pose poses[CRM_HUMANOID_BONES];
    crmd_mass mass = crmd_body_mass(world, g->loose[5]);
    mass.center = at(5, -3, 2);
    switch (step) {
    case 84: crmd_body_set_mass(world, g->loose[5], &mass); break;
    case 85: crmd_body_set_type(world, g->press, CRM_DYNAMIC); break;
    case 86: crmd_body_set_awake(world, g->loose[6], false); break;
    case 87: crmd_joint_set_drive(world, g->joints[CRM_HINGE_JOINT], CRM_TURN, &(crm_drive){.frequency = 3}); break;
    case 88: crmd_character_set_up_direction(world, g->player, at(20, 100, 0)); break;
    case 89: crmd_rig_release(world, g->rope, 0); break;
    case 104: crmd_world_set_gravity(world, at(100, -700, 50)); break;
    case 105: crmd_particles_set_emitter(world, g->sparks, &(crmd_emitter){.spread = 3, .rate = 200}); break;
    case 106:
        crmd_ragdoll_poses(world, &g->dummy, poses, COUNT(poses));
        for (int i = 0; i < COUNT(poses); i++) poses[i].position.y += 2;
        crmd_ragdoll_set_poses(world, &g->dummy, poses, COUNT(poses));
        break;
    case 116: crmd_ragdoll_destroy(world, &g->puppet), crmd_rig_destroy(world, g->cloth); break;
    case 117: crmd_region_destroy(world, g->wind), crmd_particles_destroy(world, g->sparks); break;
    case 118: crmd_shape_destroy(world, g->tiles), crmd_joint_destroy(world, g->joints[CRM_BALL_JOINT]); break;
    default: break;
    }
}

static void steer(game *g, int step) {
    const crmd_platformer handling = {.run_speed = 4,
                                      .run_up_time = 0.1f,
                                      .jump_height = 1,
                                      .least_jump_height = 0.3f,
                                      .coyote_time = 0.1f,
                                      .jump_buffer = 0.1f,
                                      .corner_correction = 0.1f,
                                      .climb_speed = 2,
                                      .ladder_tile = 3};
    crmd_controls controls = {.run = near_to(g, step / 40 % 2 ? 70 : -70, 0, 30, 30), .jump = step % 45 > 35};
    controls.climb = (float)(step % 20 > 15);
    crmd_character_state state = crmd_character_read(g->world, g->other_character);
    state.velocity.x = 3;
    crmd_character_move(g->world, g->other_character, state.velocity, at(0, -981, 0), 1.0f / 60, &state);
    note_character(g, &state);
    crmd_character_drive(g->world, g->player, &handling, &controls, 1.0f / 60, &state);
    note_character(g, &state);
}

static void note_hits(game *g, const crmd_hit *hits, int count, int capacity) {
    note_int(g, count);
    for (int i = 0; i < count && i < capacity; i++) note_hit(g, &hits[i]);
}

static void query(game *g, int step) {
    const crmd_world *world = g->world;
    const crmd_query_filter *filter = step % 2 ? NULL : &(const crmd_query_filter){.sensors = true};
    crmd_collider probe = {.geometry = any_convex(g, step)};
    probe.position = near_to(g, random_int(g, -700, 700), 100, 100, 100);
    probe.rotation = any_rotation(g);
    const crmd_vec from = probe.position, along = near_to(g, 0, -200, 300, 100);
    crmd_hit hits[4];
    note_hits(g, hits, crmd_world_cast_ray(world, from, along, filter, hits), 1);
    note_int(g, crmd_world_cast_ray_any(world, from, along, filter));
    note_hits(g, hits, crmd_world_cast_ray_all(world, from, along, filter, hits, 4), 4);
    note_hits(g, hits, crmd_world_cast_shape(world, &probe, along, filter, hits), 1);
    note_hits(g, hits, crmd_world_overlap(world, &probe, filter, hits, 4), 4);
    note_hits(g, hits, crmd_world_overlap_point(world, from, filter, hits, 4), 4);
    note_hits(g, hits, crmd_world_closest_point(world, from, 2, filter, hits), 1);
}

static void measure(game *g, int step) {
    const crmd_world *world = g->world;
    const crmd_body body = g->loose[step % LOOSE_BODIES];
    const crmd_mass mass = crmd_body_mass(world, body);
    NOTE(g, mass);
    note_vec(g, crmd_to_local(crmd_body_pose(world, body), crmd_body_velocity_at(world, body, at(10, 20, 30))));
    note_pose(g, crmd_body_blended_pose(world, body, 0.3f));
    note_vec(g, crmd_world_momentum(world));
    note_spin(g, crmd_world_angular_momentum(world));
    note_float(g, crmd_world_kinetic_energy(world));

    crmd_contact contacts[4];
    const int count = crmd_body_contacts(world, body, contacts, COUNT(contacts));
    for (int i = 0; i < count && i < COUNT(contacts); i++) {
        NOTE(g, contacts[i].point);
        NOTE(g, contacts[i].force);
        NOTE(g, contacts[i].separation);
    }
    const crmd_joint_state state = crmd_joint_read(world, g->joints[step % (CRM_GRAB_JOINT + 1)]);
    NOTE(g, state.force);
    NOTE(g, state.torque);
    note_float(g, crmd_joint_position(world, g->joints[CRM_HINGE_JOINT], CRM_TURN));
    note_float(g, crmd_joint_speed(world, g->joints[CRM_WHEEL_JOINT], CRM_SLIDE));
}

static void note_line(void *g, crmd_vec from, crmd_vec to, crm_color color) {
    note_vec((game *)g, from);
    note_vec((game *)g, to);
    note((game *)g, color.r);
}

static void note_triangle(void *g, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    note_line(g, a, b, color);
    note_vec((game *)g, c);
}

// Plays a step ahead in a clone, and another that it rolls back.
static void look_ahead(game *g) {
    crmd_world *clone = crmd_world_clone(g->world, NULL);
    crmd_world_step(clone, 0.03f);
    note(g, crmd_world_hash(clone));
    crmd_world_destroy(clone);

    crmd_snapshot *snapshot = crmd_snapshot_create(g->world);
    crmd_world_snapshot(g->world, snapshot);
    crmd_body_destroy(g->world, g->loose[3]);
    crmd_world_step(g->world, 0.004f);
    note_step(g);
    crmd_world_restore(g->world, snapshot);
    crmd_snapshot_destroy(snapshot);
}

static void play_mixed_scene(game *g, int step) {
    measure(g, step);
    if (step % 50 == 49) {
        const uint32_t show =
            CRM_DRAW_SHAPES | CRM_DRAW_CONTACTS | CRM_DRAW_BOUNDS | CRM_DRAW_CENTERS | CRM_DRAW_JOINTS;
        crmd_world_draw(g->world, &(crmd_draw){.line = note_line, .triangle = note_triangle, .user = g, .show = show});
        look_ahead(g);
    }
    edit_body(g, step);
    destroy_objects(g, step);
    steer(g, step);
    query(g, step);
}
