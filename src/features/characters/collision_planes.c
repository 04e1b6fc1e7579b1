// Projects a vector onto the intersection of half-spaces, which is a small quadratic program:
//
//     minimise |v - start|^2   subject to   dot(normal_i, v) >= offset_i
//
// It is solved exactly by adding one plane at a time, as in Seidel, "Small-Dimensional Linear Programming and Convex
// Hulls Made Easy", 1991.
#include "features/characters/collision_planes.h"

#include "base/assert.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// The point nearest `start` that the first `count` planes allow, moving only perpendicular to the `depth` orthonormal
// directions in `fixed`. If a plane rules out the best point so far, the next best lies on that plane, which leaves a
// problem of one dimension fewer. `size` is the scale of the vectors, for rounding.
static bool crmd_solve_planes_in_subspace(const crmd_collision_planes *planes, int count, crmd_vec start,
                                          crmd_vec *fixed, int depth, float size, crmd_vec *point) {
    CRM_ASSERT(count <= planes->count && depth <= CRMD_DIMENSIONS);
    *point = start;
    for (int i = 0; i < count; i++) {
        const crmd_collision_plane plane = planes->at[i];
        const float violation = plane.offset - crmd_dot(plane.normal, *point);
        if (violation <= CRMD_ROUNDING_ERROR * size) continue;
        crmd_vec across = plane.normal;
        for (int k = 0; k < depth; k++) across = crmd_add_scaled(across, fixed[k], -crmd_dot(across, fixed[k]));
        const float sine = crmd_length(across);
        if (depth == CRMD_DIMENSIONS || sine < CRMD_PARALLEL_SINE) {
            if (violation > 2 * CRMD_PARALLEL_SINE * size) return false;
            continue;
        }
        fixed[depth] = crmd_scale(across, 1 / sine);
        const crmd_vec on_plane =
            crmd_add_scaled(start, fixed[depth], (plane.offset - crmd_dot(plane.normal, start)) / sine);
        if (!crmd_solve_planes_in_subspace(planes, i, on_plane, fixed, depth + 1, size, point)) return false;
    }
    return true;
}

bool crmd_solve_planes(const crmd_collision_planes *planes, crmd_vec *vector) {
    float size = crmd_length(*vector);
    for (int i = 0; i < planes->count; i++) size = crm_max(size, planes->at[i].offset);
    crmd_vec fixed[CRMD_DIMENSIONS];
    if (crmd_solve_planes_in_subspace(planes, planes->count, *vector, fixed, 0, size, vector)) return true;
    *vector = crmd_zero();
    return false;
}

// The nearest horizontal motion that walls allow along with a given rise. Those that overhang count only when
// `walking`.
static bool crmd_solve_horizontal(const crmd_mover *mover, const crmd_collision_planes *walls, float rise, bool walking,
                                  crmd_vec *horizontal) {
    crmd_collision_planes upright;
    upright.count = 0;
    for (int i = 0; i < walls->count; i++) {
        const crmd_collision_plane wall = walls->at[i];
        const crmd_vec outwards = crmd_horizontal_part(mover, wall.normal);
        const float normal_out = crmd_length(outwards), normal_up = crmd_up_component(mover, wall.normal);
        if (normal_out > CRMD_PARALLEL_SINE && (walking || normal_up > 0) && !crmd_is_floor(mover, wall.normal))
            crmd_add_collision_plane(&upright, crmd_scale(outwards, 1 / normal_out),
                                     (wall.offset - rise * normal_up) / normal_out);
    }
    return crmd_solve_planes(&upright, horizontal);
}

crmd_vec crmd_clip_to_planes(const crmd_mover *mover, const crmd_collision_planes *planes, crmd_vec wanted,
                             bool walking, bool is_velocity) {
    crmd_collision_planes all;
    all.count = 0;
    bool on_floor = walking;
    for (int i = 0; i < planes->count; i++) {
        const bool floor = crmd_is_floor(mover, planes->at[i].normal);
        on_floor |= floor;
        if (!floor || !is_velocity)
            crmd_add_collision_plane(&all, planes->at[i].normal, is_velocity ? planes->at[i].offset : 0);
    }
    if (!mover->self->top_down) {
        float height = walking ? -CRM_HUGE : crmd_up_component(mover, wanted);
        const float rise = on_floor ? 0 : height;
        const crmd_vec wanted_horizontal = crmd_horizontal_part(mover, wanted);
        crmd_vec horizontal = wanted_horizontal;
        // A fall onto a gentle slope or into a groove would be flung away at that height, and is slowed instead.
        const bool solved = crmd_solve_horizontal(mover, &all, rise, walking, &horizontal);
        const bool gains_speed = rise < 0 && crmd_length(horizontal) > crmd_length(wanted_horizontal) - rise;
        if (!solved || gains_speed) {
            horizontal = wanted_horizontal;
            crmd_solve_horizontal(mover, &all, 0, walking, &horizontal);
        }
        if (walking && is_velocity) return horizontal;
        for (int i = 0; i < planes->count; i++) {
            const crmd_vec normal = planes->at[i].normal;
            if (crmd_is_floor(mover, normal))
                height =
                    crm_max(height, is_velocity ? 0 : -crmd_dot(normal, horizontal) / crmd_up_component(mover, normal));
        }
        wanted = crmd_add_scaled(horizontal, mover->up, height > -CRM_HUGE ? height : 0);
    }
    crmd_solve_planes(&all, &wanted);
    return wanted;
}
