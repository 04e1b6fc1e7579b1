// A shallow overlap is undone by the smallest displacement that satisfies its collision planes. A deep one, whose
// normals cannot be trusted, takes a search for the nearest clear place.
#include "features/characters/depenetrate.h"

#include "base/assert.h"
#include "base/memory.h"
#include "carom/carom.h"
#include "features/characters/collision_planes.h"
#include "features/characters/footing.h"
#include "features/characters/records.h"
#include "features/characters/slide.h"
#include "features/queries/sub_shapes.h"
#include "geometry/probe.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

#include <string.h>

// The lattice directions lead from a cell of a grid to its neighbours; the count includes the cell itself.
enum { CRMD_DEPENETRATION_ITERATIONS = 6, CRMD_LATTICE_DIRECTIONS = CRMD_DIMENSIONS == 2 ? 9 : 27 };

// Times the deepest overlap: the farthest that a wedge may squeeze a character along. A narrower one traps it.
#define CRMD_MAX_WEDGE_RATIO 8

// What a mover overlaps at some place. Dynamic bodies get out of its way by themselves, and are left out.
typedef struct crmd_overlaps {
    crmd_scan scan;
    const crmd_mover *mover;
    crmd_placed_convex placed;
    crmd_collision_planes planes; // on a displacement from that place, one for each overlap while there is room
    float deepest;
    crmd_mover_hit pusher; // the kinematic sub-shape that it is deepest in, by stop.distance
} crmd_overlaps;

static void crmd_overlaps_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_overlaps *found = (crmd_overlaps *)scan;
    const crmd_mover *mover = found->mover;
    if (crmd_sub_shape_is_one_way(sub_shape) || !crmd_mover_should_collide(mover, sub_shape) ||
        crmd_sub_shape_faces_away(sub_shape, found->placed.frame.position))
        return;
    crmd_vec normal;
    const float depth = -crmd_separation_from_sub_shape(&found->placed, sub_shape, mover->tolerance, &normal);
    if (depth <= crmd_tolerance_against(&sub_shape->placed.convex, mover->tolerance) / 4) return;
    found->deepest = crm_max(found->deepest, depth);
    crmd_add_collision_plane(&found->planes, normal, depth);
    if (!crmd_body_is(scan->world, sub_shape->record->body, CRMD_IS_KINEMATIC) || depth <= found->pusher.stop.distance)
        return;
    const crmd_mover_hit pusher = {true,
                                   {depth, 0, -depth, normal},
                                   sub_shape->shape,
                                   sub_shape->part,
                                   sub_shape->record,
                                   crmd_touch_point(&found->placed, &sub_shape->placed, mover->tolerance),
                                   false,
                                   0};
    found->pusher = pusher;
}

// If `buried` is given, it is set in place of an overlap with ground that holds the centre.
static void crmd_scan_overlaps(const crmd_mover *mover, crmd_vec center, bool *buried, crmd_overlaps *found) {
    crmd_query_filter filter = mover->filter;
    filter.skip_dynamic = true;
    found->mover = mover;
    found->placed = mover->placed;
    found->placed.frame.position = center;
    found->planes.count = 0;
    found->deepest = 0;
    CRM_CLEAR(found->pusher);
    found->scan = crmd_scan_at(mover->world, mover->self->base, &filter, crmd_overlaps_visit, &found->placed);
    found->scan.buried = buried;
    crmd_scan_world(&found->scan);
}

CRM_INLINE void crmd_find_overlaps(const crmd_mover *mover, crmd_vec center, crmd_overlaps *found) {
    crmd_scan_overlaps(mover, center, NULL, found);
}

// Takes the smallest displacement that undoes every overlap, and those that the displacement itself would make. False,
// with the mover unmoved, if they trap it.
static bool crmd_push_out(crmd_mover *mover, const crmd_overlaps *first) {
    const crmd_vec start = crmd_mover_center(mover);
    CRM_ASSERT(first->planes.count > 0);
    crmd_collision_planes planes = first->planes;
    for (int iteration = 0; iteration < CRMD_DEPENETRATION_ITERATIONS; iteration++) {
        crmd_vec delta = crmd_zero();
        if (!crmd_solve_planes(&planes, &delta) || crmd_length(delta) > CRMD_MAX_WEDGE_RATIO * first->deepest)
            return false;
        crmd_overlaps there;
        crmd_find_overlaps(mover, crmd_add(start, delta), &there);
        for (int i = 0; i < there.planes.count; i++)
            crmd_add_collision_plane(&planes, there.planes.at[i].normal,
                                     there.planes.at[i].offset + crmd_dot(there.planes.at[i].normal, delta));
        if (there.planes.count) continue;
        // A long way out must not lead through a thin wall.
        crmd_vec reached = start;
        if (crmd_length(delta) > mover->min_extent / 2) {
            crmd_mover strict = *mover;
            strict.ignores_one_way = strict.filter.skip_dynamic = strict.filter.skip_kinematic = true;
            if (crmd_mover_cast_and_advance(&strict, &reached, delta).stop.distance <
                crmd_length(delta) - mover->min_extent / 2)
                return false;
        }
        crmd_mover_set_center(mover, crmd_add(start, delta));
        return true;
    }
    return false;
}

// From a clear place, slides as near to `goal` as it can get.
static crmd_vec crmd_slide_towards(const crmd_mover *mover, crmd_vec from, crmd_vec goal) {
    crmd_mover trial = *mover;
    trial.ignores_one_way = trial.filter.skip_dynamic = true;
    crmd_collision_planes planes;
    planes.count = 0;
    for (int iteration = 0; iteration < CRMD_DEPENETRATION_ITERATIONS; iteration++) {
        crmd_vec delta = crmd_sub(goal, from);
        crmd_solve_planes(&planes, &delta);
        const crmd_mover_hit hit = crmd_mover_cast_and_advance(&trial, &from, delta);
        if (!hit.found) break;
        crmd_add_collision_plane(&planes, hit.stop.normal, 0);
    }
    return from;
}

// The normal of each sub-shape says little in a wall of many. So this looks ever farther for a clear place, along those
// normals, `up` and the lattice directions, slides back from each, and takes the nearest. False if all the world is
// solid.
static bool crmd_search_for_exit(crmd_mover *mover, const crmd_overlaps *first) {
    crmd_vec directions[1 + CRMD_LATTICE_DIRECTIONS + CRMD_MAX_COLLISION_PLANES];
    int count = 0;
    directions[count++] = mover->up;
    for (int i = 0; i < CRMD_LATTICE_DIRECTIONS; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (i != CRMD_LATTICE_DIRECTIONS / 2)
            directions[count++] = crmd_direction(crmd_vec_of_ints(steps), crmd_zero());
    }
    for (int i = 0; i < first->planes.count; i++) {
        bool known = false;
        for (int k = 0; k < count; k++)
            known |= crmd_dot(directions[k], first->planes.at[i].normal) > 1 - CRMD_PARALLEL_SINE;
        if (!known) directions[count++] = first->planes.at[i].normal;
    }
    const crmd_vec start = crmd_mover_center(mover);
    crmd_vec best = start;
    float best_distance = CRM_HUGE;
    // The nearest lattice direction is within 35 degrees of the best, and so is clear by half as far again.
    for (float radius = 0; count && radius < 1.5f * best_distance && radius < CRMD_MAX_LENGTH * mover->world->unit;) {
        radius += crm_max(mover->min_extent / 2, radius / 8);
        for (int i = 0; i < count; i++) {
            crmd_overlaps there;
            bool buried = false;
            crmd_scan_overlaps(mover, crmd_add_scaled(start, directions[i], radius), &buried, &there);
            if (buried) continue;
            // A gap of its own size is too narrow to hit by chance.
            crmd_mover trial = *mover;
            trial.placed = there.placed;
            if (there.planes.count && (there.deepest > mover->min_extent / 2 || !crmd_push_out(&trial, &there)))
                continue;
            const crmd_vec nearest = crmd_slide_towards(mover, crmd_mover_center(&trial), start);
            // From under one-sided ground, nothing stops it from sliding back in.
            crmd_scan_overlaps(mover, nearest, &buried, &there);
            if (!buried && there.deepest < CRMD_FLOOR_TOLERANCES * mover->tolerance &&
                crmd_distance(nearest, start) < best_distance - mover->tolerance) {
                best_distance = crmd_distance(nearest, start);
                best = nearest;
            }
            memmove(&directions[i], &directions[i + 1], (size_t)(--count - i) * sizeof *directions);
            i--;
        }
    }
    mover->path_count = 0;
    crmd_mover_set_center(mover, best);
    return best_distance < CRM_HUGE;
}

// Tries crmd_push_out, at any depth or only for a shallow overlap. Returns whether the mover is clear, or nearly so.
static bool crmd_resolve_overlaps(crmd_mover *mover, const crmd_overlaps *found, bool any_depth) {
    if (!found->planes.count) return true;
    const bool shallow = found->deepest < mover->min_extent / 4;
    if ((any_depth || shallow) && crmd_push_out(mover, found)) return true;
    return found->deepest < CRMD_FLOOR_TOLERANCES * mover->tolerance;
}

crmd_mover_hit crmd_depenetrate_mover(crmd_mover *mover) {
    crmd_character *self = mover->self;
    crmd_overlaps found;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    const bool run_into = found.pusher.found && !self->teleported;
    crmd_mover_hit none = found.pusher;
    self->teleported = self->state.crushed = none.found = false;
    if (crmd_resolve_overlaps(mover, &found, run_into)) return none;
    if (!run_into) {
        crmd_search_for_exit(mover, &found);
        return none;
    }

    // A kinematic body has trapped it. It gets clear of what is static, and is crushed if it is still in that body.
    mover->filter.skip_kinematic = true;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    if (!crmd_resolve_overlaps(mover, &found, false)) crmd_search_for_exit(mover, &found);
    mover->filter.skip_kinematic = false;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    found.pusher.found = self->state.crushed = found.pusher.stop.distance >= CRMD_FLOOR_TOLERANCES * mover->tolerance;
    return found.pusher;
}

bool crmd_is_overlap_deep(const crmd_mover *mover) {
    crmd_overlaps found;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    return found.deepest > CRMD_SLOP_PER_THICKNESS * mover->min_extent;
}

typedef struct crmd_room_scan {
    crmd_scan scan;
    const crmd_mover *mover, *before;
    crmd_collision_planes planes; // on a displacement
} crmd_room_scan;

static void crmd_room_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_room_scan *search = (crmd_room_scan *)scan;
    const crmd_mover *mover = search->mover;
    const crmd_world *world = mover->world;
    const crmd_body_record *body = &world->bodies.record[sub_shape->record->body];
    const bool liftable = crmd_body_is(world, sub_shape->record->body, CRMD_IS_DYNAMIC) && !body->character &&
                          !body->first_joint && !crmd_body_is(world, sub_shape->record->body, CRMD_HAS_LOCKS) &&
                          body->mass.mass * crmd_character_weight(world, mover->self) <
                              mover->self->mass * crmd_push_force(world, mover->self);
    if (liftable || crmd_sub_shape_is_one_way(sub_shape) || !crmd_mover_should_collide(mover, sub_shape) ||
        crmd_sub_shape_faces_away(sub_shape, crmd_mover_center(search->before)))
        return;
    crmd_vec normal, old_normal;
    const float depth = -crmd_separation_from_sub_shape(&mover->placed, sub_shape, mover->tolerance, &normal);
    const float old_depth =
        -crmd_separation_from_sub_shape(&search->before->placed, sub_shape, mover->tolerance, &old_normal);
    if (depth > crm_max(old_depth, 0) + crmd_tolerance_against(&sub_shape->placed.convex, mover->tolerance))
        crmd_add_collision_plane(&search->planes, normal, depth);
}

bool crmd_fit_new_form(crmd_mover *mover, const crmd_mover *before, float leeway) {
    const crmd_vec start = crmd_mover_center(mover);
    // A flatter foot stands higher on a slope.
    const float max_shift =
        2 * leeway + CRMD_FLOOR_TOLERANCES * mover->tolerance +
        (mover->self->state.on_floor ? mover->min_extent * crmd_grade(mover, mover->self->state.floor.normal) : 0);
    for (int iteration = 0; iteration < CRMD_DEPENETRATION_ITERATIONS; iteration++) {
        crmd_room_scan search;
        search.scan = crmd_scan_at(mover->world, mover->self->base, &mover->filter, crmd_room_visit, &mover->placed);
        search.mover = mover;
        search.before = before;
        search.planes.count = 0;
        crmd_scan_world(&search.scan);
        if (!search.planes.count) return true;
        crmd_vec delta = crmd_zero();
        if (!crmd_solve_planes(&search.planes, &delta)) return false;
        crmd_mover_set_center(mover, crmd_add(crmd_mover_center(mover), delta));
        if (crmd_distance(crmd_mover_center(mover), start) > max_shift) return false;
    }
    return false;
}
