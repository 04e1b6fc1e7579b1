// Implements depenetrate.h.
#include "features/characters/depenetrate.h"

#include "base/memory.h"
#include "carom/carom.h"
#include "features/characters/collision_planes.h"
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

enum { CRMD_ESCAPE_ROUNDS = 6, CRMD_LATTICE_WAYS = CRMD_DIMENSIONS == 2 ? 9 : 27 };

// Times the deepest overlap: the farthest that a wedge may squeeze a character along. A narrower one is a vice.
#define CRMD_WEDGE 8

// What a walker is in at some place. Dynamic bodies get out of its way by themselves, and are left out.
typedef struct crmd_overlaps {
    crmd_scan scan;
    const crmd_mover *walker;
    crmd_placed placed;
    crmd_collision_planes fences; // on a shift from that place, one for each overlap while there is room
    float deepest;
    crmd_mover_hit mover; // the kinematic piece that it is deepest in, by stop.distance
} crmd_overlaps;

static void crmd_overlaps_visit(crmd_scan *scan, const crmd_sub_shape *sub_shape) {
    crmd_overlaps *found = (crmd_overlaps *)scan;
    const crmd_mover *walker = found->walker;
    if (crmd_sub_shape_is_one_way(sub_shape) || !crmd_mover_sees(walker, sub_shape) ||
        crmd_sub_shape_faces_away(sub_shape, found->placed.frame.position))
        return;
    crmd_vec normal;
    const float depth = -crmd_gap_to_sub_shape(&found->placed, sub_shape, walker->leniency, &normal);
    if (depth <= crmd_leniency_against(&sub_shape->placed.convex, walker->leniency) / 4) return;
    found->deepest = crm_max(found->deepest, depth);
    crmd_add_collision_plane(&found->fences, normal, depth);
    if (!crmd_body_is(scan->world, sub_shape->solid->body, CRMD_IS_KINEMATIC) || depth <= found->mover.stop.distance)
        return;
    const crmd_mover_hit mover = {true,
                                  {depth, 0, -depth, normal},
                                  sub_shape->shape,
                                  sub_shape->part,
                                  sub_shape->solid,
                                  crmd_touch_point(&found->placed, &sub_shape->placed, walker->leniency),
                                  false};
    found->mover = mover;
}

// If `buried` is given, it is set in place of an overlap with ground that holds the centre.
static void crmd_scan_overlaps(const crmd_mover *mover, crmd_vec center, bool *buried, crmd_overlaps *found) {
    crmd_query_filter filter = mover->filter;
    filter.skip_dynamic = true;
    found->walker = mover;
    found->placed = mover->placed;
    found->placed.frame.position = center;
    found->fences.count = 0;
    found->deepest = 0;
    CRM_CLEAR(found->mover);
    found->scan = crmd_scan_at(mover->world, &filter, crmd_overlaps_visit, &found->placed);
    found->scan.buried = buried;
    crmd_scan_world(&found->scan);
}

CRM_INLINE void crmd_find_overlaps(const crmd_mover *mover, crmd_vec center, crmd_overlaps *found) {
    crmd_scan_overlaps(mover, center, NULL, found);
}

// Takes the least shift that undoes every overlap, and those that the shift itself would make. False, with the walker
// unmoved, if they pinch it.
static bool crmd_ease_out(crmd_mover *mover, const crmd_overlaps *first) {
    const crmd_vec start = crmd_mover_center(mover);
    crmd_collision_planes planes = first->fences;
    for (int round = 0; round < CRMD_ESCAPE_ROUNDS; round++) {
        crmd_vec shift = crmd_zero();
        if (!crmd_fit(&planes, &shift) || crmd_length(shift) > CRMD_WEDGE * first->deepest) return false;
        crmd_overlaps there;
        crmd_find_overlaps(mover, crmd_add(start, shift), &there);
        for (int i = 0; i < there.fences.count; i++)
            crmd_add_collision_plane(&planes, there.fences.at[i].normal,
                                     there.fences.at[i].offset + crmd_dot(there.fences.at[i].normal, shift));
        if (there.fences.count) continue;
        // A long way out must not lead through a thin wall.
        crmd_vec reached = start;
        if (crmd_length(shift) > mover->thickness / 2) {
            crmd_mover strict = *mover;
            strict.passes = strict.filter.skip_dynamic = strict.filter.skip_kinematic = true;
            if (crmd_mover_try(&strict, &reached, shift).stop.distance < crmd_length(shift) - mover->thickness / 2)
                return false;
        }
        crmd_mover_go(mover, crmd_add(start, shift));
        return true;
    }
    return false;
}

// From a clear place, slides as near to `goal` as it can get.
static crmd_vec crmd_close_in(const crmd_mover *mover, crmd_vec from, crmd_vec goal) {
    crmd_mover scout = *mover;
    scout.passes = scout.filter.skip_dynamic = true;
    crmd_collision_planes planes;
    planes.count = 0;
    for (int round = 0; round < CRMD_ESCAPE_ROUNDS; round++) {
        crmd_vec shift = crmd_sub(goal, from);
        crmd_fit(&planes, &shift);
        const crmd_mover_hit hit = crmd_mover_try(&scout, &from, shift);
        if (!hit.found) break;
        crmd_add_collision_plane(&planes, hit.stop.normal, 0);
    }
    return from;
}

// The way out of each piece says little in a wall of many. So this looks ever farther along those ways and a fan of
// others for a clear place, slides back from each, and takes the nearest. False if all the world is solid.
static bool crmd_dig_out(crmd_mover *mover, const crmd_overlaps *first) {
    crmd_vec ways[1 + CRMD_LATTICE_WAYS + CRMD_MAX_COLLISION_PLANES];
    int count = 0;
    ways[count++] = mover->up;
    for (int i = 0; i < CRMD_LATTICE_WAYS; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (i != CRMD_LATTICE_WAYS / 2) ways[count++] = crmd_direction(crmd_vec_of_ints(steps), crmd_zero());
    }
    for (int i = 0; i < first->fences.count; i++) {
        bool known = false;
        for (int k = 0; k < count; k++) known |= crmd_dot(ways[k], first->fences.at[i].normal) > 1 - CRMD_PARALLEL;
        if (!known) ways[count++] = first->fences.at[i].normal;
    }
    const crmd_vec start = crmd_mover_center(mover);
    crmd_vec best = start;
    float least = CRM_HUGE;
    // A fan's nearest way is within 35 degrees of the best, and so is clear by half as far again.
    for (float reach = 0; count && reach < 1.5f * least && reach < CRMD_MAX_LENGTH * mover->world->unit;) {
        reach += crm_max(mover->thickness / 2, reach / 8);
        for (int i = 0; i < count; i++) {
            crmd_overlaps there;
            bool buried = false;
            crmd_scan_overlaps(mover, crmd_add_scaled(start, ways[i], reach), &buried, &there);
            if (buried) continue;
            // A gap of its own size is too narrow to hit by chance.
            crmd_mover scout = *mover;
            scout.placed = there.placed;
            if (there.fences.count && (there.deepest > mover->thickness / 2 || !crmd_ease_out(&scout, &there)))
                continue;
            const crmd_vec nearest = crmd_close_in(mover, crmd_mover_center(&scout), start);
            // From under one-sided ground, nothing stops it from sliding back in.
            crmd_scan_overlaps(mover, nearest, &buried, &there);
            if (!buried && there.deepest < CRMD_FOOTING * mover->leniency &&
                crmd_distance(nearest, start) < least - mover->leniency) {
                least = crmd_distance(nearest, start);
                best = nearest;
            }
            memmove(&ways[i], &ways[i + 1], (size_t)(--count - i) * sizeof *ways);
            i--;
        }
    }
    mover->trail_count = 0;
    crmd_mover_go(mover, best);
    return least < CRM_HUGE;
}

crmd_mover_hit crmd_escape(crmd_mover *mover) {
    crmd_character *self = mover->self;
    const bool misplaced = self->misplaced;
    crmd_overlaps found;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    crmd_mover_hit crusher = found.mover;
    self->misplaced = self->state.crushed = crusher.found = false;
    const bool overrun = found.mover.found && !misplaced;
    if (!found.fences.count || ((overrun || found.deepest < mover->thickness / 4) && crmd_ease_out(mover, &found)) ||
        found.deepest < CRMD_FOOTING * mover->leniency)
        return crusher;
    if (!overrun) {
        crmd_dig_out(mover, &found);
        return crusher;
    }
    mover->filter.skip_kinematic = true;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    if (found.fences.count && (found.deepest >= mover->thickness / 4 || !crmd_ease_out(mover, &found)) &&
        found.deepest >= CRMD_FOOTING * mover->leniency)
        crmd_dig_out(mover, &found);
    mover->filter.skip_kinematic = false;
    crmd_find_overlaps(mover, crmd_mover_center(mover), &found);
    found.mover.found = self->state.crushed = found.mover.stop.distance >= CRMD_FOOTING * mover->leniency;
    return found.mover;
}
