// The functions that need no world: geometry tests and the motion solver.
#pragma once

#include "game.h"

static crmd_collider any_collider(game *g, int kind) {
    crmd_collider collider = {.geometry = any_convex(g, kind)};
    collider.position = any_vector(g, 35);
    collider.rotation = any_rotation(g);
    return collider;
}

static void note_proximity(game *g, const crmd_proximity *found) {
    if (found->point_count) NOTE(g, found->normal);
    for (int i = 0; i < found->point_count; i++) NOTE(g, found->points[i]);
}

static void collide(game *g, int step) {
    crmd_vec points[20];
    for (int i = 0; i < COUNT(points); i++) points[i] = any_vector(g, 30);
    crmd_prepared_hull *hull = crmd_prepared_hull_create(points, COUNT(points), NULL, NULL);
    crmd_collider a = any_collider(g, step), b = any_collider(g, step / 7);
    if (step % 7 == 3) a.hull = hull;
    if (step % 7 == 5) b.geometry = crmd_plane(at(10, 100, 20));

    crmd_proximity found;
    if (crmd_collider_distance(&a, &b, &found, NULL) == CRM_OK) note_proximity(g, &found);
    if (crmd_collider_manifold(&a, &b, 0.1f, &found, NULL) == CRM_OK) note_proximity(g, &found);
    crmd_hit hit;
    if (crmd_collider_cast_ray(&a, at(-200, 0, 0), near_to(g, 400, 0, 30, 30), &hit, NULL)) note_hit(g, &hit);
    a.position = at(0, 300, 0);
    const crmd_displacement fall = {at(0, -500, 0), any_spin(g, 300)}, stay = {at(0, 0, 0), any_spin(g, 50)};
    if (crmd_collider_time_of_impact(&a, &fall, &b, step % 7 == 5 ? NULL : &stay, &hit, NULL)) note_hit(g, &hit);
    crmd_prepared_hull_destroy(hull);
}

static crmd_trajectory any_trajectory(game *g, bool accelerates) {
    crmd_trajectory path = {.position = any_vector(g, 500)};
    path.velocity = any_vector(g, 300);
    if (accelerates) path.acceleration = any_vector(g, 200);
    return path;
}

// Notes the answers, each of `size` bytes.
static void note_answers(game *g, crm_verdict verdict, const void *answers, size_t size) {
    note_int(g, 8 * verdict.count + (int)verdict.status);
    note_bits(g, answers, (size_t)verdict.count * size);
}

static void solve(game *g, int step) {
    double n[5];
    for (int i = 0; i < COUNT(n); i++) n[i] = hundredths(random_int(g, 1, 900));
    const uint32_t threes[] = {7, 11, 13, 14, 19, 21, 22, 25, 26, 28}, twos[] = {3, 5, 6, 9, 10, 12};
    crm_travel travels[2];
    note_answers(g, crmd_solve_travel((crm_travel){n[0], n[1], n[2], -n[3], n[4]}, threes[step % 10], travels), travels,
                 sizeof *travels);
    crm_stop stop;
    note_answers(g, crmd_solve_stop(n[0], n[1], n[2], &stop), &stop, sizeof stop);
    for (int i = 0; i < 4; i++)
        if (!(twos[step % 6] >> i & 1)) n[i] = 0;
    crm_jump jump;
    note_answers(g, crmd_solve_jump((crm_jump){n[0], n[1], n[2], n[3]}, &jump), &jump, sizeof jump);

    const crmd_trajectory a = any_trajectory(g, step % 2), b = any_trajectory(g, step % 3);
    note_vec(g, crmd_trajectory_at(a, n[4]).position);
    note_vec(g, crmd_trajectory_step(b, 0.3f).position);
    double times[4];
    note_answers(g, crmd_solve_meeting(a, b, 5, times), times, sizeof *times);
    crmd_flyby flyby;
    note_answers(g, crmd_solve_approach(a, b, &flyby), &flyby, sizeof flyby);
    crm_interval speeds[2];
    note_answers(g, crmd_solve_dodge(a.position, a.velocity, b, 2, speeds), speeds, sizeof *speeds);
    crmd_shot shots[4];
    for (int count = crmd_solve_shot(a.position, 20, at(0, -981, 0), b, shots).count; count-- > 0;) {
        NOTE(g, shots[count].velocity);
        NOTE(g, shots[count].time);
        NOTE(g, shots[count].angle);
    }
    const crmd_polar polar = crmd_to_polar(a.velocity);
    NOTE(g, polar);
    note_vec(g, crmd_from_polar(polar));
}

static void play_no_world(game *g, int step) {
    collide(g, step);
    solve(g, step);
}
