// The calls that change nothing, with arguments from the input: reading, queries, drawing, and what needs no world.
#pragma once

#include "game.h"

static inline void read_body(game *g) {
    const crmd_world *world = g->world;
    const crmd_body body = any_body(g);
    crmd_contact contacts[4];
    crmd_joint joints[4];
    crmd_body_contacts(world, body, contacts, 4);
    crmd_body_joints(world, body, joints, 4);
    crmd_body_position(world, body), crmd_body_rotation(world, body), crmd_body_pose(world, body);
    crmd_body_blended_pose(world, body, between(&g->in, 0, 1)), crmd_body_center(world, body);
    crmd_body_velocity(world, body), crmd_body_angular_velocity(world, body);
    crmd_body_velocity_at(world, body, spot(&g->in)), crmd_body_momentum(world, body);
    crmd_body_angular_momentum(world, body), crmd_body_kinetic_energy(world, body);
    crmd_body_constant_force(world, body), crmd_body_mass(world, body), crmd_body_type(world, body);
    crmd_body_is_enabled(world, body), crmd_body_is_awake(world, body), crmd_body_never_sleeps(world, body);
    crmd_body_locks(world, body), crmd_body_linear_damping(world, body), crmd_body_angular_damping(world, body);
    crmd_body_user_data(world, body), crmd_body_effects(world, body), crmd_body_roll(world, body);
    crmd_body_sleep_speed(world, body), crmd_character_read(world, body);
}

static inline void read_shape(game *g) {
    const crmd_world *world = g->world;
    const crmd_shape shape = any_shape(g);
    crmd_shape_exists(world, shape), crmd_shape_body(world, shape), crmd_shape_geometry(world, shape);
    crmd_shape_pose(world, shape), crmd_shape_bounds(world, shape), crmd_shape_is_sensor(world, shape);
    crmd_shape_material(world, shape), crmd_shape_filter(world, shape), crmd_shape_user_data(world, shape);
    crmd_shape_local_pose(world, shape), crmd_shape_one_way(world, shape), crmd_shape_grid_size(world, shape);
    crmd_shape_part_material(world, shape, (int)(shape.id % 7) - 1);
    crmd_shape_tile(world, shape, crmd_shape_cell_at(world, shape, spot(&g->in)));
}

static inline void read_the_rest(game *g) {
    const crmd_world *world = g->world;
    const crmd_joint joint = {take(g, &g->joints)};
    const crmd_rig rig = {take(g, &g->rigs)};
    const crmd_particles particles = {take(g, &g->particle_sets)};
    const int index = whole(&g->in, 3);
    const crm_freedom freedom = (crm_freedom)whole(&g->in, CRM_TURN_Z + 1);
    crmd_vec points[4], velocities[4];
    crmd_stick sticks[4];
    crmd_placement moves[4];
    float lives[4];
    crmd_joint_exists(world, joint), crmd_joint_read(world, joint), crmd_joint_user_data(world, joint);
    crmd_joint_position(world, joint, freedom), crmd_joint_speed(world, joint, freedom);
    crmd_joint_drive(world, joint, freedom);
    crmd_rig_exists(world, rig), crmd_rig_is_awake(world, rig), crmd_rig_points(world, rig, points, 4);
    crmd_rig_sticks(world, rig, sticks, 4), crmd_rig_point_position(world, rig, index),
        crmd_rig_point_velocity(world, rig, index);
    crmd_particles_exists(world, particles), crmd_particles_read(world, particles, points, velocities, lives, 4);
    const crmd_region region = {take(g, &g->regions)};
    crmd_region_exists(world, region), crmd_region_read(world, region),
        crmd_region_contains(world, region, crmd_zero());
    crmd_particles_emitter(world, particles), crmd_rig_point_is_held(world, rig, index);
    crmd_world_joints(world, &(crmd_joint){0}, 1), crmd_world_rigs(world, &(crmd_rig){0}, 1);
    crmd_world_regions(world, &(crmd_region){0}, 1), crmd_world_particles(world, &(crmd_particles){0}, 1);
    crmd_world_moved_bodies(world, moves, 4), crmd_world_bodies(world, moves, 4), crmd_world_gravity(world);
    crmd_world_momentum(world), crmd_world_angular_momentum(world), crmd_world_kinetic_energy(world);
    crmd_world_label(world, index), crmd_world_label_count(world), crmd_world_find_label(world, "a", index);
    crmd_world_pairing(world, material(&g->in), NULL);
}

static inline void look_at_line(void *user, crmd_vec a, crmd_vec b, crm_color color) {
    REQUIRE(!user && color.a && crm_is_finite(a.x + a.y + b.x + b.y));
}

static inline void look_at_triangle(void *user, crmd_vec a, crmd_vec b, crmd_vec c, crm_color color) {
    look_at_line(user, crmd_add(a, b), c, color);
}

static inline void query(game *g) {
    const crmd_world *world = g->world;
    fuzz_input *in = &g->in;
    const int bits = byte_of(in);
    const crmd_query_filter query_filter = {.skip_body = {bits & 1 ? any_body(g).id : 0},
                                            .skip_static = bits & 2,
                                            .skip_inside = bits & 4,
                                            .sensors = bits & 8};
    const crmd_vec from = spot(in), along = vec(in, 9);
    const crmd_collider probe = collider(in);
    const crmd_draw pen = {look_at_line, look_at_triangle, NULL, (uint32_t)bits, {from, bits & 16 ? along : from}};
    crmd_hit hits[2] = {0};
    crmd_aim_point line[4];
    switch (below(in, 10)) {
    case 0: crmd_world_cast_ray(world, from, along, &query_filter, hits); break;
    case 1: crmd_world_cast_ray_any(world, from, along, &query_filter); break;
    case 2: crmd_world_cast_ray_all(world, from, along, &query_filter, hits, 2); break;
    case 3: crmd_world_cast_shape(world, &probe, along, &query_filter, hits); break;
    case 4: crmd_world_overlap(world, &probe, &query_filter, hits, 2); break;
    case 5: crmd_world_overlap_point(world, from, &query_filter, hits, 2); break;
    case 6: crmd_world_closest_point(world, from, along.x, &query_filter, hits); break;
    case 7: crmd_world_draw(world, &pen); break;
    case 8: crmd_shape_draw(world, any_shape(g), &pen, (crm_color){1, 2, 3, 255}); break;
    default: crmd_world_aim(world, &(crmd_aim){any_body(g), along, spin(in, 9), from, bits % 4, 0.1f, 0.03f}, line, 4);
    }
    REQUIRE(hits->distance >= 0 && crm_is_finite(crmd_dot(hits->point, hits->normal)));
}

static inline void collide(game *g) {
    fuzz_input *in = &g->in;
    crmd_collider a = collider(in);
    crmd_prepared_hull *hull = a.geometry.points ? crmd_prepared_hull_create(a.geometry.points, a.geometry.point_count,
                                                                             &g->def.allocator, NULL)
                                                 : NULL;
    a.hull = hull;
    const crmd_collider b = collider(in);
    const crmd_displacement move = {vec(in, 9), spin(in, 9)};
    crmd_proximity near = {0};
    crmd_hit hit = {0};
    switch (below(in, 4)) {
    case 0: crmd_collider_distance(&a, &b, &near, NULL); break;
    case 1: crmd_collider_manifold(&a, &b, maybe(in, 1), &near, NULL); break;
    case 2: crmd_collider_cast_ray(&a, b.position, move.translation, &hit, NULL); break;
    default: crmd_collider_time_of_impact(&a, &move, &b, flag(in) ? &move : NULL, &hit, NULL); break;
    }
    REQUIRE(crm_is_finite(near.points[0].separation + near.normal.x + hit.fraction + hit.normal.x));
    crmd_prepared_hull_destroy(hull);
}

static inline void solve(game *g) {
    fuzz_input *in = &g->in;
    const crmd_trajectory a = {vec(in, 9), vec(in, 9), maybe_vec(in, 9), maybe(in, 2)};
    const crmd_trajectory b = {vec(in, 9), vec(in, 9), maybe_vec(in, 9), maybe(in, 2)};
    const float size = between(in, 0, 20);
    const crm_travel travel = {a.position.x, a.velocity.x, b.velocity.x, a.acceleration.x, size};
    crm_verdict verdict;
    switch (below(in, 7)) {
    case 0: verdict = crmd_solve_travel(travel, (uint32_t)whole(in, 32), (crm_travel[2]){{0}}); break;
    case 1: verdict = crmd_solve_jump((crm_jump){size, a.time, b.time, maybe(in, 9)}, &(crm_jump){0}); break;
    case 2: verdict = crmd_solve_stop(size, a.position.x, a.time, &(crm_stop){0}); break;
    case 3: verdict = crmd_solve_meeting(crmd_trajectory_at(a, b.time), b, size, (double[4]){0}); break;
    case 4: verdict = crmd_solve_approach(crmd_trajectory_step(a, size), b, &(crmd_flyby){0}); break;
    case 5: verdict = crmd_solve_dodge(a.position, a.velocity, b, size, (crm_interval[2]){{0}}); break;
    default:
        verdict =
            crmd_solve_shot(crmd_from_polar(crmd_to_polar(a.position)), size, a.acceleration, b, (crmd_shot[4]){0});
    }
    REQUIRE(verdict.count <= 4 && (verdict.status == CRM_OK || verdict.message[0]));
}
