// Limits the speed at which an overlap group separates.
//
// Each contact pushes its overlap out slowly, but those speeds add up across a group, whose rim would be flung away.
// So contacts may not speed up its bodies past the push-out speed, until they are clear of each other or at rest.
#include "dynamics/overlap_groups.h"

#include "collision/narrow_phase.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"

// A body starts a throng when it is placed at least half through three others. Among a hundred, it scatters at
// the whole of the push-out speed.
enum { CRMD_LEAST_OVERLAP_GROUP = 3, CRMD_FULL_OVERLAP_GROUP = 100 };

// The other dynamic body of a solid pair, or zero.
CRM_INLINE int crmd_edge_fellow(const crmd_world *world, int edge) {
    return (world->pairs.flags[edge / 2] & (CRMD_PAIR_FIXED | CRMD_PAIR_SENSOR)) ? 0 : crmd_edge_other(world, edge);
}

// Goes by the balls that fit in the shapes, as no manifold has been made yet.
static bool crmd_pair_is_merged(const crmd_world *world, int index) {
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_vec center[2];
    for (int side = 0; side < 2; side++) {
        const crmd_shape_record *shape = crmd_pair_shape(world, pair, side);
        center[side] =
            crmd_frame_point(world->bodies.transform[shape->body].frame, crmd_shape_local_frame(world, shape).position);
    }
    return crmd_distance(center[0], center[1]) < (1 - CRMD_CORE_FRACTION) * pair->core_depth;
}

static bool crmd_starts_overlap_group(const crmd_world *world, int body) {
    int merged = 0;
    for (int edge = world->bodies.record[body].first_edge; edge && merged < CRMD_LEAST_OVERLAP_GROUP;
         edge = crmd_next_edge(world, edge))
        merged += crmd_edge_fellow(world, edge) && crmd_pair_is_merged(world, edge / 2);
    return merged == CRMD_LEAST_OVERLAP_GROUP;
}

// Bodies at one point would all be pushed along one line. So each sets off its own way, the faster the more there are.
static void crmd_scatter_body(crmd_world *world, int body) {
    const crmd_body_record *record = &world->bodies.record[body];
    crmd_vec way = crmd_splat(1);
    for (uint32_t lot = (uint32_t)body; crmd_length_squared(way) > 1;) {
        way = crmd_zero();
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            lot = crmd_hash_word(lot + 1);
            if (!(record->locks >> axis & 1))
                way = crmd_add_scaled(way, crmd_unit(axis), (float)(lot >> 8) / 0x800000 - 1);
        }
    }
    const float share = crm_min((float)record->pair_count / (float)CRMD_FULL_OVERLAP_GROUP, 1);
    crmd_vec *velocity = &world->bodies.velocity[body].linear;
    *velocity = crmd_add_scaled(*velocity, way, share * CRMD_MAX_PUSH_OUT_SPEED * world->unit);
}

void crmd_gather_overlap_groups(crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    for (int i = 0; world->any_overlap_group && i < bodies->stepped_count; i++) {
        const int body = bodies->stepped[i];
        if (!crmd_body_is(world, body, CRMD_WAS_TELEPORTED)) continue;
        if (!crmd_starts_overlap_group(world, body)) continue;
        bodies->sweep[body].flags |= CRMD_IN_OVERLAP_GROUP;
        crmd_scatter_body(world, body);
    }
}

// What scales a speed down to the faster of two others.
CRM_INLINE float crmd_calming_share(float speed, float own, float least) {
    const float most = crm_max(own, least);
    return speed > most ? most / speed : 1;
}

static void crmd_calm_body(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_velocity *start = &bodies->start_velocity[body];
    const float seconds = world->seconds, least = CRMD_MAX_PUSH_OUT_SPEED * world->unit;
    const float own = crmd_length(crmd_add_scaled(start->linear, crmd_free_acceleration(world, body), seconds));
    const float size = bodies->sweep[body].max_extent + bodies->sweep[body].convex_radius;
    crmd_velocity *velocity = &bodies->velocity[body];
    crmd_vec *shift = &bodies->delta[body].linear;
    velocity->linear = crmd_scale(velocity->linear, crmd_calming_share(crmd_length(velocity->linear), own, least));
    velocity->angular =
        crmd_spin_scale(velocity->angular, crmd_calming_share(crmd_spin_length(velocity->angular) * size,
                                                              crmd_spin_length(start->angular) * size, least));
    *shift = crmd_scale(*shift, crmd_calming_share(crmd_length(*shift) / seconds, own, least));
    bodies->transform[body].frame.position = crmd_add(bodies->start_transform[body].frame.position, *shift);
}

// Keeps a body in its throng while it is moving inside another, which then joins.
static void crmd_review_overlap_group(crmd_world *world, int body) {
    crmd_body_table *bodies = &world->bodies;
    const bool moving = crmd_length(bodies->delta[body].linear) > CRMD_SLEEP_SPEED * world->unit * world->seconds;
    bool stays = false;
    for (int edge = bodies->record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        const int fellow = crmd_edge_fellow(world, edge);
        crmd_pair_set(world, edge / 2, CRMD_PAIR_STALE);
        if (!fellow ||
            pair->separation > -(moving ? CRMD_SPECULATIVE_SLOPS * pair->slop : CRMD_CORE_FRACTION * pair->core_depth))
            continue;
        bodies->sweep[fellow].flags |= CRMD_IN_OVERLAP_GROUP;
        stays = true;
    }
    if (!stays) bodies->sweep[body].flags &= ~(uint32_t)CRMD_IN_OVERLAP_GROUP;
}

void crmd_calm_overlap_groups(crmd_world *world) {
    const crmd_body_table *bodies = &world->bodies;
    for (int pass = 0; world->any_overlap_group && pass < 2; pass++) {
        for (int i = 0; i < bodies->stepped_count; i++) {
            const int body = bodies->stepped[i];
            if (!crmd_body_is(world, body, CRMD_IN_OVERLAP_GROUP) || !crmd_body_is(world, body, CRMD_IS_DYNAMIC))
                continue;
            (pass ? crmd_review_overlap_group : crmd_calm_body)(world, body);
        }
    }
}
