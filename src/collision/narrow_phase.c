// Pairs are updated in parallel, each writing only its own records. Those whose change affects shared state (islands,
// events, the pair table) are then finished serially, in order of index. A manifold is recycled until its pair is
// stale.
#include "collision/narrow_phase.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/table.h"
#include "base/thread_pool.h"
#include "collision/approach.h"
#include "collision/contact.h"
#include "collision/contact_rules.h"
#include "collision/merge_manifolds.h"
#include "collision/pair_culling.h"
#include "collision/parts.h"
#include "collision/rocking.h"
#include "collision/seams.h"
#include "collision/special_manifolds.h"
#include "collision/terrain_contacts.h"
#include "collision/world_manifold.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/work.h"

#include <string.h>

enum { CRMD_HULL_LINES = CRMD_DIMENSIONS > 2 ? 16 : 4 }; // cache lines of a hull to prefetch

// Keeps what later stages need of a manifold's status. A drop through a one-way shape is over once the body is too deep
// to be caught, or has left.
static void crmd_store_manifold_status(crmd_pair *pair, crmd_manifold_status status) {
    unsigned traits = pair->traits & ~(unsigned)(CRMD_PASSING | CRMD_AT_OPEN_EDGE);
    if (status == CRMD_MANIFOLD_PASSES_THROUGH) traits |= CRMD_PASSING;
    if (status == CRMD_MANIFOLD_AT_OPEN_EDGE || status == CRMD_MANIFOLD_AT_SHARP_EDGE) traits |= CRMD_AT_OPEN_EDGE;
    if ((pair->traits & CRMD_PASSING) && crm_abs(pair->separation) > CRMD_SPECULATIVE_SLOPS * pair->slop)
        traits &= ~(unsigned)CRMD_DROPPING;
    pair->traits = (uint8_t)traits;
}

// s. An overlap that cannot be undone in this time, for lack of room, is left to the contacts so that it can sleep.
#define CRMD_MAX_RECOVERY_TIME 3.0f

// Bodies made at one point have as many overlaps as the square of their number. A pair with an initial overlap gets no
// contact while both its bodies have too many. Until those have been counted, their pairs stand for them.
CRM_INLINE bool crmd_has_too_many_overlaps(const crmd_world *world, int index) {
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[index].body[side];
        const bool crowded = crmd_body_is(world, body, CRMD_WAS_TELEPORTED)
                                 ? world->bodies.record[body].pair_count > 2 * CRMD_MAX_OVERLAPS
                                 : crmd_body_is(world, body, CRMD_HAS_MANY_OVERLAPS);
        if (!crowded && !crmd_body_is(world, body, CRMD_HAS_THINNED_PAIRS)) return false;
    }
    return true;
}

// How much of the overlap of two dynamic bodies is the game's doing and not that of a load. It is all of it just after
// one was placed, or was pushed out of another into this one. From then on it can only shrink. An overlap that is too
// small to see is left to the contact solver, which also turns the bodies. So is that of a jointed body, whose joints a
// displacement would open.
CRM_INLINE float crmd_initial_overlap(const crmd_world *world, int index, unsigned flags) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    const uint32_t either = world->bodies.sweep[a].flags | world->bodies.sweep[b].flags;
    if (!(either & (CRMD_WAS_TELEPORTED | CRMD_WAS_PUSHED_OUT)) && pair->initial_overlap == 0) return 0;
    const bool jointed = world->bodies.record[a].joint_count || world->bodies.record[b].joint_count;
    if (jointed && !crmd_has_too_many_overlaps(world, index)) return 0;
    const bool placed = (either & CRMD_WAS_TELEPORTED) &&
                        (-pair->separation > CRMD_SLOP * world->unit || crmd_has_too_many_overlaps(world, index));
    float overlap = placed ? -pair->separation : crm_min(-pair->separation, pair->initial_overlap);
    if (!placed && (either & CRMD_WAS_PUSHED_OUT) && !(flags & CRMD_PAIR_LINKED)) {
        // What their own velocities can account for is no push's doing.
        const float speed = crmd_distance(world->bodies.velocity[a].linear, world->bodies.velocity[b].linear);
        overlap = crm_max(overlap, -pair->separation - speed * world->seconds);
    }
    if (overlap < CRMD_FLUSH_SLOPS * pair->slop) return 0;
    const float time = crm_min(world->bodies.record[a].recovery_time, world->bodies.record[b].recovery_time);
    return time < CRMD_MAX_RECOVERY_TIME ? overlap : 0;
}

// Whether one body of a pair is much the lighter, and is hit while other contacts or its joints keep it from getting
// out of the way. Joints do not damp the blow as contacts do, so against them it lasts until the bodies are at rest.
CRM_INLINE bool crmd_lighter_body_is_trapped(const crmd_world *world, int index, unsigned flags,
                                             const crmd_predicted_approach *approach) {
    const bool hits = approach->distance > world->pairs.pair[index].slop;
    if (!hits && !(world->joints.slots.used && approach->speed > CRMD_BRACED_IMPACT_SPEED * world->unit)) return false;
    const int *body = world->pairs.bodies[index].body;
    const float inverse_mass[2] = {crmd_body_inverse_mass(world, body[0]), crmd_body_inverse_mass(world, body[1])};
    const int lighter = inverse_mass[1] > inverse_mass[0];
    if (!(inverse_mass[lighter] > CRMD_HIGH_MASS_RATIO * inverse_mass[1 - lighter])) return false;
    const crmd_body_record *record = &world->bodies.record[body[lighter]];
    const int contacts = record->dynamic_constraints + record->fixed_constraints - record->joint_count +
                         crmd_body_is(world, body[lighter], CRMD_IS_COUPLED);
    return (hits && contacts > ((flags & CRMD_PAIR_LINKED) ? 1 : 0)) || crmd_is_braced(world, body[lighter]);
}

// Updates the manifold of a pair that is not a sensor and may move by `motion` in the step. Returns its new flags.
static unsigned crmd_update_manifold(crmd_world *world, int index, unsigned flags, float motion) {
    crmd_pair *pair = &world->pairs.pair[index];
    const float margin = CRMD_SPECULATIVE_SLOPS * pair->slop, reach = crmd_speculative_margin(world, index, flags);
    const int old_count = world->pairs.point_count[index];
    world->pairs.point_count[index] = 0;
    crmd_world_manifold manifold;
    crmd_manifold_set_frames(world, index, &manifold);
    const crmd_manifold_status status = crmd_collide_pair(world, pair, reach + motion, &pair->cache, &manifold);
    pair->separation = manifold.separation;
    if (pair->traits) crmd_store_manifold_status(pair, status);
    pair->skip_separation = manifold.separation - manifold.skip_distance;
    const bool may_overlap = !(flags & CRMD_PAIR_FIXED) && status != CRMD_MANIFOLD_PASSES_THROUGH;
    pair->initial_overlap = may_overlap ? crmd_initial_overlap(world, index, flags) : 0;
    if (manifold.separation > reach + motion) return flags;
    // Where it goes from here decides whether it touches at all.
    if (status == CRMD_MANIFOLD_CORNER_TO_CORNER || (status == CRMD_MANIFOLD_PASSES_THROUGH && manifold.separation > 0))
        return flags | CRMD_PAIR_CONTINUOUS;
    if (status == CRMD_MANIFOLD_PASSES_THROUGH) return flags;
    if (pair->initial_overlap > 0 && crmd_has_too_many_overlaps(world, index)) return flags;
    if (!(flags & (CRMD_PAIR_FIXED | CRMD_PAIR_BOUNCY)) && crmd_boxes_graze(world, pair) &&
        (motion < pair->slop || crmd_impact_would_propagate(world, index, flags))) {
        pair->skip_separation -= pair->slop;
        return flags;
    }

    // Sharp corners that are apart have no points, so that they can pass. But these are keeping pace with each other.
    const bool keeps_pace = reach > margin + motion && !(pair->traits & (CRMD_ON_TERRAIN | CRMD_ONE_WAY));
    if (!manifold.count && keeps_pace && manifold.separation > 0) crmd_add_support_point(world, pair, &manifold);
    const crmd_predicted_approach approach = crmd_cull_points(world, index, reach, &manifold);
    const float normal_force = old_count ? crmd_contact_normal_force(crmd_contact_of(world, index)) : 0;
    if (pair->initial_overlap == 0 &&
        crmd_needs_continuous(world, index, flags, &manifold, &approach, motion, normal_force))
        return flags | CRMD_PAIR_CONTINUOUS;

    const bool in_contact = normal_force > 0 || (old_count && manifold.separation < CRMD_FLUSH_SLOPS * pair->slop);
    const bool swept = !in_contact && crmd_slides_before_touching(&approach, manifold.separation, motion, margin);
    if (swept) crmd_speculative_manifold(world, index, margin + 0.5f * motion, &manifold);
    if (!manifold.count) return (flags & CRMD_PAIR_BOUNCY) ? flags | CRMD_PAIR_CONTINUOUS : flags;
    if ((swept && crmd_swept_contact_curves_away(world, index, flags, &manifold)) ||
        crmd_slides_off_contact(world, index, flags, &manifold))
        return flags | CRMD_PAIR_CONTINUOUS;

    if (swept || (in_contact && crmd_lead_rocking_contact(world, index, normal_force, &manifold)))
        flags |= CRMD_PAIR_STALE;
    if (approach.touches &&
        ((flags & CRMD_PAIR_FIXED) ? world->joints.slots.used && crmd_heavy_body_behind(world, index, manifold.normal)
                                   : crmd_lighter_body_is_trapped(world, index, flags, &approach)))
        flags |= CRMD_PAIR_HEAVY_IMPACT | CRMD_PAIR_STALE;
    return crmd_give_to_solver(world, index, flags, &manifold, &approach, old_count);
}

// Whether a pair that has just been updated may change shared state: a body's constraint count, an island, an event or
// the set of awake pairs. Contacts with static and kinematic bodies also need the serial check for internal edges.
CRM_INLINE bool crmd_pair_needs_serial_update(const crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    const uint32_t a = world->bodies.sweep[world->pairs.bodies[index].body[0]].flags,
                   b = world->bodies.sweep[world->pairs.bodies[index].body[1]].flags;
    if (world->pairs.pair[index].initial_overlap > 0 || (flags & (CRMD_PAIR_HEAVY_IMPACT | CRMD_PAIR_RULED)))
        return true;
    if (!world->pairs.point_count[index])
        return (flags & (CRMD_PAIR_LINKED | CRMD_PAIR_TOUCHING | CRMD_PAIR_CONTINUOUS)) || !((a | b) & CRMD_IS_AWAKE);
    return !(flags & CRMD_PAIR_LINKED) || (flags & CRMD_PAIR_FIXED) || !(a & b & CRMD_IS_AWAKE);
}

// A one-way pair with no contact is always left to continuous collision.
CRM_INLINE void crmd_store_pair_flags(crmd_world *world, int index, unsigned flags) {
    if ((world->pairs.pair[index].traits & CRMD_ONE_WAY) && !world->pairs.point_count[index])
        flags |= CRMD_PAIR_CONTINUOUS;
    world->pairs.flags[index] = flags;
}

// Prefetches the records that a pair's manifold is made from.
CRM_INLINE void crmd_prefetch_pair(const crmd_world *world, int index) {
    const crmd_body_table *bodies = &world->bodies;
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[index].body[side];
        const crmd_shape_record *shape = &world->shapes.record[world->pairs.pair[index].shape[side]];
        const void *const lines[] = {shape,
                                     &shape->max_extent,
                                     &shape->filter,
                                     &bodies->transform[body],
                                     &bodies->local_center[body],
                                     &bodies->velocity[body],
                                     &bodies->load[body],
                                     &bodies->inverse_mass[body]};
        CRM_UNROLL for (int i = 0; i < CRM_COUNT(lines); i++) CRM_PREFETCH(lines[i]);
    }
    crmd_prefetch_contact(world, index);
}

// Prefetches its hulls. This reads its shapes, so it comes some time after crmd_prefetch_pair.
CRM_INLINE void crmd_prefetch_hulls(const crmd_world *world, int index) {
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        const int polytope = world->shapes.record[world->pairs.pair[index].shape[side]].polytope;
        if (!polytope) continue;
        const char *hull = (const char *)world->shapes.polytopes.at[polytope];
        CRM_UNROLL for (int line = 0; line < CRMD_HULL_LINES; line++) CRM_PREFETCH(hull + line * CRM_ALIGNMENT);
    }
}

// Updates the pairs in a mask of 64, and returns those that need a serial update.
static uint64_t crmd_update_pair_word(crmd_world *world, int first, uint64_t pairs, int *work) {
    crmd_culled_pairs culled;
    crmd_cull_pairs(world, first, pairs, &culled);
    *work += CRMD_WORK_OF_VISIT * crm_count_bits(pairs) + CRMD_WORK_OF_MANIFOLD * crm_count_bits(culled.near);
    uint64_t serial = culled.serial;
    for (uint64_t near = culled.near; near; near &= near - 1) crmd_prefetch_pair(world, first + crm_lowest_bit(near));
    for (uint64_t near = culled.near; near; near &= near - 1) {
        const int bit = crm_lowest_bit(near), index = first + bit;
        if (near & (near - 1)) crmd_prefetch_hulls(world, first + crm_lowest_bit(near & (near - 1)));
        if (world->pairs.role[index] == CRMD_TERRAIN_PAIR) {
            crmd_update_terrain_manifolds(world, index, culled.motion[bit]);
            serial |= crm_bit(bit);
            continue;
        }
        crmd_store_pair_flags(world, index,
                              crmd_update_manifold(world, index, world->pairs.flags[index], culled.motion[bit]));
        serial |= (uint64_t)crmd_pair_needs_serial_update(world, index) << bit;
    }
    return serial;
}

// Enough for every thread to finish a word of pairs.
CRM_INLINE int crmd_contacts_wanted(const crmd_world *world) {
    const int per_pair = world->shapes.terrain_slots.used ? (int)CRMD_MAX_MANIFOLDS : 1;
    return crmd_contact_count(&world->contacts) + 64 * per_pair * world->pool.size;
}

// Leaves pairs pending when the contact table is nearly full, since it cannot grow during a parallel loop.
static void crmd_narrow_phase_task(void *context, int begin, int end, int worker) {
    (void)worker;
    crmd_world *world = (crmd_world *)context;
    int work = 0;
    for (int word = begin; word < end; word++) {
        if (!world->pairs.pending.at[word]) continue;
        if (crmd_contacts_wanted(world) >= world->contacts.table.capacity) break;
        world->pairs.serial.at[word] = crmd_update_pair_word(world, word * 64, world->pairs.pending.at[word], &work);
        world->pairs.pending.at[word] = 0;
    }
    crmd_count_parallel_work(world, work);
}

// Whether a sensor pair overlaps with its bodies where they are.
static bool crmd_sensor_overlaps(crmd_world *world, int index) {
    crmd_pair *pair = &world->pairs.pair[index];
    crmd_world_manifold manifold;
    crmd_manifold_set_frames(world, index, &manifold);
    crmd_collide_pair(world, pair, 0, &pair->cache, &manifold);
    pair->separation = manifold.separation;
    return manifold.separation <=
           ((world->pairs.flags[index] & CRMD_PAIR_TOUCHING) ? CRMD_TOUCHING_SLOPS * pair->slop : 0);
}

// Applies a pair's update to shared state. False when memory runs out.
static bool crmd_update_pair_serially(crmd_world *world, int index) {
    const int a = world->pairs.bodies[index].body[0], b = world->pairs.bodies[index].body[1];
    const crmd_pair *pair = &world->pairs.pair[index];
    unsigned flags = world->pairs.flags[index];
    const bool was_linked = (flags & CRMD_PAIR_LINKED) != 0;
    bool touching = (flags & CRMD_PAIR_TOUCHING) != 0;
    if (flags & CRMD_PAIR_SENSOR) {
        touching = crmd_sensor_overlaps(world, index);
    } else {
        if ((flags & CRMD_PAIR_FIXED) && world->pairs.point_count[index] && crmd_correct_seam(world, index))
            flags = world->pairs.flags[index];
        if (flags & CRMD_PAIR_RULED) {
            if (!crmd_review_contact(world, index)) return false;
            flags = world->pairs.flags[index];
            touching = (flags & CRMD_PAIR_TOUCHING) != 0;
        }
        crmd_link_contact(world, index, world->pairs.point_count[index] != 0);
        if (!world->pairs.point_count[index]) crmd_release_contact(world, index);
        if (!world->pairs.point_count[index] && (pair->separation > pair->slop || (pair->traits & CRMD_PASSING)))
            touching = false;
        world->any_continuous |= (flags & CRMD_PAIR_CONTINUOUS) != 0;
        world->awake_graph_changed |= (flags & CRMD_PAIR_HEAVY_IMPACT) != 0; // it may need a higher substep rate
    }
    const bool awake = crmd_body_is(world, a, CRMD_IS_AWAKE) || crmd_body_is(world, b, CRMD_IS_AWAKE);
    // Sleepers that the game has put inside each other must wake. Those that a load pressed together need not.
    const bool placed_inside = !was_linked && pair->separation < -CRMD_SPECULATIVE_SLOPS * pair->slop;
    const bool recovers = pair->initial_overlap > 0 && (awake || placed_inside);
    if (recovers) {
        world->any_initial_overlap = true;
        world->bodies.sweep[a].flags |= CRMD_HAS_INITIAL_OVERLAP;
        world->bodies.sweep[b].flags |= CRMD_HAS_INITIAL_OVERLAP;
    }
    if (recovers || (world->pairs.point_count[index] && (awake || placed_inside))) {
        if (!(flags & CRMD_PAIR_FIXED)) crmd_wake_island(world, a);
        crmd_wake_island(world, b);
    } else if (!awake) {
        crm_bits_remove(&world->pairs.awake, index);
    }
    return crmd_set_touching(world, index, touching, 0);
}

// Sub-pairs without a manifold that a terrain pair keeps, so that it seldom has too few.
enum { CRMD_SPARE_SUB_PAIRS = 2 };

// The same for a terrain pair. One that had too few sub-pairs gets them, and is updated again.
static bool crmd_update_terrain_pair_serially(crmd_world *world, int index) {
    crmd_pair_table *pairs = &world->pairs;
    const int missing = pairs->pair[index].missing_sub_pairs;
    if (missing) {
        pairs->pair[index].missing_sub_pairs = 0;
        crmd_pair_set(world, index, CRMD_PAIR_STALE);
        if (!crmd_reserve_pairs(world, missing + 1)) return false;
        for (int i = 0; i <= missing; i++) crmd_create_sub_pair(world, index);
        crm_bits_add(&pairs->pending, index);
        return true;
    }
    const int *body = pairs->bodies[index].body;
    bool touching = false;
    for (int sub = crmd_next_sub_pair(world, index), spare = 0, next; sub; sub = next) {
        next = crmd_next_sub_pair(world, sub);
        if (pairs->pair[sub].part == CRMD_NO_PART && ++spare > CRMD_SPARE_SUB_PAIRS) {
            crmd_remove_pair(world, sub);
            continue;
        }
        if (!crmd_update_pair_serially(world, sub)) return false;
        touching |= (pairs->flags[sub] & CRMD_PAIR_TOUCHING) != 0;
    }
    world->any_continuous |= (pairs->flags[index] & CRMD_PAIR_CONTINUOUS) != 0;
    if (!crmd_body_is(world, body[0], CRMD_IS_AWAKE) && !crmd_body_is(world, body[1], CRMD_IS_AWAKE))
        crm_bits_remove(&pairs->awake, index);
    return touching || crmd_set_touching(world, index, false, 0);
}

CRM_INLINE bool crmd_finish_pair_update(crmd_world *world, int index) {
    if (world->pairs.flags[index] & CRMD_PAIR_DISJOINT) return crmd_destroy_pair(world, index);
    world->any_large_body_bounces |= crmd_large_body_that_bounces(world, index) != 0;
    return world->pairs.role[index] == CRMD_TERRAIN_PAIR ? crmd_update_terrain_pair_serially(world, index)
                                                         : crmd_update_pair_serially(world, index);
}

bool crmd_update_contacts(crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    world->any_continuous = world->any_large_body_bounces = false;
    if (pairs->awake.count)
        memcpy(pairs->pending.at, pairs->awake.at, (size_t)pairs->awake.count * sizeof *pairs->awake.at);
    return crmd_update_pending_contacts(world);
}

// A new contact wakes an island, whose pairs then become pending.
bool crmd_update_pending_contacts(crmd_world *world) {
    crmd_pair_table *pairs = &world->pairs;
    while (crm_bits_next(&pairs->pending, 0) >= 0) {
        memset(pairs->serial.at, 0, (size_t)pairs->serial.count * sizeof *pairs->serial.at);
        do {
            if (!crmd_reserve_contacts(world, crmd_contacts_wanted(world))) return false;
            crm_parallel_for(&world->pool, crmd_narrow_phase_task, world, pairs->pending.count, CRMD_PAIR_GRAIN);
            crmd_collect_work(world);
        } while (crm_bits_next(&pairs->pending, 0) >= 0);
        for (int index = crm_bits_next(&pairs->serial, 0); index >= 0; index = crm_bits_next(&pairs->serial, index + 1))
            if (!crmd_finish_pair_update(world, index)) return false;
    }
    return true;
}
