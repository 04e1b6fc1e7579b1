// Most pairs either keep their manifolds or are too far apart for one, in no order that a processor could predict. So
// each test is a loop of its own that sets bits, and has no branch on its outcome.
#include "collision/pair_culling.h"

#include "base/bits.h"
#include "collision/part_pairs.h"
#include "collision/terrain_contacts.h"
#include "math/vector.h"

// What a pair's flags say about one step only.
enum {
    CRMD_FLAGS_OF_STEP = CRMD_PAIR_STALE | CRMD_PAIR_CONTINUOUS | CRMD_PAIR_DEEP | CRMD_PAIR_WILL_HIT |
                         CRMD_PAIR_MOVING_SURFACE | CRMD_PAIR_DISJOINT | CRMD_PAIR_NEEDS_EVENTS |
                         CRMD_PAIR_CRUSH_REPORTED | CRMD_PAIR_HEAVY_IMPACT
};

// A manifold is recycled only while its shapes are so near that their fat AABBs overlap. The solver takes every awake
// pair that has points, so one with a sleeping dynamic body must wake it or sleep. Returns those.
static uint64_t crmd_check_recycled_pairs(const crmd_world *world, int first, uint64_t pairs) {
    uint64_t asleep = 0;
    for (; pairs && world->awake_graph_changed; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs), *body = world->pairs.bodies[first + bit].body;
        const int dynamic = body[(world->pairs.flags[first + bit] & CRMD_PAIR_FIXED) != 0];
        const bool awake =
            crm_both(crm_bits_has(&world->bodies.awake, dynamic), crm_bits_has(&world->bodies.awake, body[1]));
        asleep |= (uint64_t)!awake << bit;
    }
    return asleep;
}

// Flags and returns the pairs whose fat AABBs no longer overlap. `stale` ones are tested even if none has changed.
static uint64_t crmd_find_disjoint_pairs(crmd_world *world, int first, uint64_t pairs, uint64_t stale) {
    uint64_t suspect = stale, disjoint = 0;
    for (uint64_t rest = world->aabbs_changed ? pairs & ~stale : 0; rest; rest &= rest - 1) {
        const int bit = crm_lowest_bit(rest), *body = world->pairs.bodies[first + bit].body;
        const uint32_t either = world->bodies.sweep[body[0]].flags | world->bodies.sweep[body[1]].flags;
        suspect |= (uint64_t)((either & CRMD_AABB_CHANGED) != 0) << bit;
        CRM_PREFETCH(&world->pairs.pair[first + bit]);
    }
    for (; suspect; suspect &= suspect - 1) {
        const int bit = crm_lowest_bit(suspect);
        disjoint |= (uint64_t)!crmd_pair_aabbs_overlap(world, &world->pairs.pair[first + bit]) << bit;
    }
    for (uint64_t rest = disjoint; rest; rest &= rest - 1) {
        crmd_pair_set(world, first + crm_lowest_bit(rest), CRMD_PAIR_DISJOINT);
        world->pairs.point_count[first + crm_lowest_bit(rest)] = 0;
    }
    return disjoint;
}

// Lowers each pair's bound on its separation by its latest motion, and finds those whose next motion may use it up.
static void crmd_cull_by_separation(crmd_world *world, int first, uint64_t pairs, crmd_culled_pairs *culled) {
    // A crush is reported once in all the parts of a long step.
    const unsigned kept =
        ~(unsigned)CRMD_FLAGS_OF_STEP | (world->step_starts.count ? (unsigned)CRMD_PAIR_CRUSH_REPORTED : 0);
    uint64_t near = 0;
    for (; pairs; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs), index = first + bit, *body = world->pairs.bodies[index].body;
        crmd_pair *pair = &world->pairs.pair[index];
        const crmd_body_sweep *a = &world->bodies.sweep[body[0]], *b = &world->bodies.sweep[body[1]];
        const unsigned before = world->pairs.flags[index], flags = before & kept;
        const float motion =
            crmd_distance(a->predicted_delta, b->predicted_delta) + a->predicted_arc + b->predicted_arc;
        const float travel = crmd_distance(a->last_delta, b->last_delta) + a->last_arc + b->last_arc;
        const float unknown = CRM_HUGE * (float)(before & CRMD_PAIR_STALE);
        pair->separation = crm_max(pair->separation - travel - unknown, -CRM_HUGE);
        const bool within_reach = pair->separation <= crmd_speculative_margin(world, index, flags) + motion;
        near |= (uint64_t)crm_both(within_reach, !crmd_pair_can_skip_manifold(world, index, flags, motion)) << bit;
        world->pairs.flags[index] = flags;
        culled->motion[bit] = motion;
    }
    culled->near = near;
}

// Returns the pairs of dynamic bodies whose bounding spheres stay apart all through the step.
static uint64_t crmd_cull_by_spheres(crmd_world *world, int first, uint64_t pairs) {
    const crmd_body_table *bodies = &world->bodies;
    uint64_t apart = 0;
    for (; pairs; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs), *body = world->pairs.bodies[first + bit].body;
        crmd_pair *pair = &world->pairs.pair[first + bit];
        const crmd_body_sweep *a = &bodies->sweep[body[0]], *b = &bodies->sweep[body[1]];
        const crmd_vec offset = crmd_offset_between(world, body[0], body[1]);
        const float distance = crmd_bounding_distance(a, b, offset, crmd_sub(b->predicted_delta, a->predicted_delta));
        const float margin = crmd_speculative_margin(world, first + bit, world->pairs.flags[first + bit]);
        apart |= (uint64_t)crm_both(distance - a->sagitta - b->sagitta > margin, pair->traits == 0) << bit;
        pair->separation = pair->skip_separation =
            crm_max(pair->separation,
                    crmd_length(offset) - a->max_extent - a->convex_radius - b->max_extent - b->convex_radius);
    }
    return apart;
}

// Finishes pairs that get no manifold, and returns those that need a serial update. A one-way pair without a contact is
// always left to continuous collision.
static uint64_t crmd_finish_distant_pairs(crmd_world *world, int first, uint64_t pairs) {
    uint64_t serial = 0;
    for (; pairs; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs), index = first + bit, *body = world->pairs.bodies[index].body;
        crmd_pair *pair = &world->pairs.pair[index];
        if (pair->traits & CRMD_ONE_WAY) crmd_pair_set(world, index, CRMD_PAIR_CONTINUOUS);
        const unsigned flags = world->pairs.flags[index];
        const bool asleep =
            !((world->bodies.sweep[body[0]].flags | world->bodies.sweep[body[1]].flags) & CRMD_IS_AWAKE);
        const bool had_contact = !(flags & CRMD_PAIR_SENSOR) && (flags & (CRMD_PAIR_LINKED | CRMD_PAIR_TOUCHING));
        pair->initial_overlap = 0;
        serial |= (uint64_t)(asleep || had_contact || (flags & (CRMD_PAIR_CONTINUOUS | CRMD_PAIR_RULED))) << bit;
    }
    return serial;
}

static void crmd_cull_terrain_pairs(crmd_world *world, int first, uint64_t pairs, crmd_culled_pairs *culled) {
    for (; pairs; pairs &= pairs - 1) {
        const int bit = crm_lowest_bit(pairs);
        if (crmd_terrain_pair_is_stale(world, first + bit, &culled->motion[bit]))
            culled->near |= crm_bit(bit);
        else if (!crmd_body_is(world, world->pairs.bodies[first + bit].body[1], CRMD_IS_AWAKE))
            culled->serial |= crm_bit(bit);
    }
}

void crmd_cull_pairs(crmd_world *world, int first, uint64_t pairs, crmd_culled_pairs *culled) {
    uint64_t stale = 0, sensor = 0, fixed = 0, has_points = 0, terrain = 0, sub_pair = 0;
    for (uint64_t rest = pairs; rest; rest &= rest - 1) {
        const int bit = crm_lowest_bit(rest), role = world->pairs.role[first + bit];
        // Another thread may be updating a sub-pair, with its terrain pair. Row zero is blank.
        const int index = role == CRMD_SUB_PAIR ? 0 : first + bit;
        const unsigned flags = world->pairs.flags[index];
        stale |= (uint64_t)((flags & CRMD_PAIR_STALE) != 0) << bit;
        sensor |= (uint64_t)((flags & CRMD_PAIR_SENSOR) != 0) << bit;
        fixed |= (uint64_t)((flags & CRMD_PAIR_FIXED) != 0) << bit;
        has_points |= (uint64_t)(world->pairs.point_count[index] != 0) << bit;
        terrain |= (uint64_t)(role == CRMD_TERRAIN_PAIR) << bit;
        sub_pair |= (uint64_t)(role == CRMD_SUB_PAIR) << bit;
    }
    pairs &= ~sub_pair; // their terrain pairs update them
    const uint64_t recycled = pairs & has_points & ~stale;
    pairs &= ~recycled;
    const uint64_t disjoint = crmd_find_disjoint_pairs(world, first, pairs, pairs & stale);
    pairs &= ~disjoint;

    crmd_cull_by_separation(world, first, pairs & ~terrain, culled);
    culled->near &= ~sensor;
    culled->near &= ~crmd_cull_by_spheres(world, first, culled->near & ~fixed & ~has_points);
    culled->serial = disjoint | (pairs & sensor & stale) | crmd_check_recycled_pairs(world, first, recycled) |
                     crmd_finish_distant_pairs(world, first, pairs & ~terrain & ~culled->near);
    crmd_cull_terrain_pairs(world, first, pairs & terrain, culled);
}
