// Implements collision_planes.h.
#include "features/characters/collision_planes.h"

#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/vector.h"

// The point nearest `start` that the first `count` fences allow, moving only square to the `depth` directions in
// `fixed`. If a fence rules out the best point so far, the next best lies on that fence (Seidel, 1991).
static bool crmd_fit_within(const crmd_collision_planes *planes, int count, crmd_vec start, crmd_vec *fixed, int depth,
                            float size, crmd_vec *point) {
    *point = start;
    for (int i = 0; i < count; i++) {
        const crmd_collision_plane plane = planes->at[i];
        const float lack = plane.offset - crmd_dot(plane.normal, *point);
        if (lack <= CRMD_ROUNDING * size) continue;
        crmd_vec across = plane.normal;
        for (int k = 0; k < depth; k++) across = crmd_add_scaled(across, fixed[k], -crmd_dot(across, fixed[k]));
        const float sine = crmd_length(across);
        if (depth == CRMD_DIMENSIONS || sine < CRMD_PARALLEL) {
            if (lack > 2 * CRMD_PARALLEL * size) return false;
            continue;
        }
        fixed[depth] = crmd_scale(across, 1 / sine);
        const crmd_vec on = crmd_add_scaled(start, fixed[depth], (plane.offset - crmd_dot(plane.normal, start)) / sine);
        if (!crmd_fit_within(planes, i, on, fixed, depth + 1, size, point)) return false;
    }
    return true;
}

bool crmd_fit(const crmd_collision_planes *planes, crmd_vec *vector) {
    float size = crmd_length(*vector);
    for (int i = 0; i < planes->count; i++) size = crm_max(size, planes->at[i].offset);
    crmd_vec fixed[CRMD_DIMENSIONS];
    if (crmd_fit_within(planes, planes->count, *vector, fixed, 0, size, vector)) return true;
    *vector = crmd_zero();
    return false;
}

// The nearest level motion that walls allow along with a given rise. Those that overhang count only when `walking`.
static bool crmd_fit_level(const crmd_mover *mover, const crmd_collision_planes *walls, float rise, bool walking,
                           crmd_vec *level) {
    crmd_collision_planes upright;
    upright.count = 0;
    for (int i = 0; i < walls->count; i++) {
        const crmd_collision_plane wall = walls->at[i];
        const crmd_vec outwards = crmd_level_of(mover, wall.normal);
        const float side = crmd_length(outwards), lean = crmd_height_of(mover, wall.normal);
        if (side > CRMD_PARALLEL && (walking || lean > 0) && !crmd_is_floor(mover, wall.normal))
            crmd_add_collision_plane(&upright, crmd_scale(outwards, 1 / side), (wall.offset - rise * lean) / side);
    }
    return crmd_fit(&upright, level);
}

crmd_vec crmd_constrain(const crmd_mover *mover, const crmd_collision_planes *met, crmd_vec wanted, bool walking,
                        bool is_velocity) {
    crmd_collision_planes all;
    all.count = 0;
    bool floored = walking;
    for (int i = 0; i < met->count; i++) {
        const bool floor = crmd_is_floor(mover, met->at[i].normal);
        floored |= floor;
        if (!floor || !is_velocity)
            crmd_add_collision_plane(&all, met->at[i].normal, is_velocity ? met->at[i].offset : 0);
    }
    if (!mover->self->top_down) {
        float height = walking ? -CRM_HUGE : crmd_height_of(mover, wanted);
        const float rise = floored ? 0 : height;
        const crmd_vec wanted_level = crmd_level_of(mover, wanted);
        crmd_vec level = wanted_level;
        // A fall onto a gentle slope or into a groove would be flung away at that height, and is slowed instead.
        if (!crmd_fit_level(mover, &all, rise, walking, &level) ||
            (rise < 0 && crmd_length(level) > crmd_length(wanted_level) - rise)) {
            level = wanted_level;
            crmd_fit_level(mover, &all, 0, walking, &level);
        }
        if (walking && is_velocity) return level;
        for (int i = 0; i < met->count; i++) {
            const crmd_vec normal = met->at[i].normal;
            if (crmd_is_floor(mover, normal))
                height = crm_max(height, is_velocity ? 0 : -crmd_dot(normal, level) / crmd_height_of(mover, normal));
        }
        wanted = crmd_add_scaled(level, mover->up, height > -CRM_HUGE ? height : 0);
    }
    crmd_fit(&all, &wanted);
    return wanted;
}
