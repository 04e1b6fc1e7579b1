// A part that is hit keeps its sub-pair, and so its history, for the rest of the step.
#include "dynamics/continuous/impact_terrain.h"

#include "collision/near_parts.h"
#include "collision/pairs.h"
#include "collision/smooth_facets.h"
#include "collision/terrain_pairs.h"
#include "dynamics/continuous/trajectories.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

typedef struct crmd_touching_search {
    crmd_world *world;
    int index, hit_part;
    crmd_manifold_set *set;
} crmd_touching_search;

static void crmd_add_touching_part(crmd_near_search *search, int part) {
    const crmd_touching_search *touching = (const crmd_touching_search *)search->context;
    crmd_world *world = touching->world;
    if (part == touching->hit_part) return;
    const int sub = crmd_find_sub_pair(world, touching->index, part);
    const crmd_toi_pair *toi = sub ? crmd_toi_pair_of(world, sub) : NULL;
    if ((toi && toi->ignored) || !crmd_select_part(world, touching->index, part)) return;
    const crmd_pair *pair = &world->pairs.pair[touching->index];
    crmd_world_manifold manifold;
    crmd_axis_cache cache = {0};
    for (int side = 0; side < 2; side++) manifold.body[side] = touching->set->body[side];
    if (crmd_collide_pair(world, pair, search->margin, &cache, &manifold) < CRMD_MANIFOLD_EDGE_CORRECTED)
        crmd_add_separating_axis(search, manifold.normal);
    if (manifold.count && manifold.separation <= search->margin) crmd_merge_manifold(touching->set, part, &manifold);
}

static unsigned crmd_add_touching_facets(crmd_near_search *search, crmd_facet_batch *batch, unsigned lanes) {
    const crmd_touching_search *touching = (const crmd_touching_search *)search->context;
    crmd_facet_points points;
    const unsigned left =
        crmd_collide_smooth_facets(search, batch, lanes, search->margin, touching->set->pair->slop, &points);
    crmd_merge_facet_points(touching->set, search, &points, left);
    return left;
}

void crmd_find_touching_parts(crmd_world *world, int index, int hit, const crmd_dframe frames[2],
                              crmd_manifold_set *set) {
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_touching_search touching;
    touching.world = world;
    touching.index = index;
    touching.hit_part = CRMD_NO_PART;
    touching.set = set;
    crmd_path paths[2];
    for (int side = 0; side < 2; side++) {
        const crmd_path still = {0, frames[side], crmd_zero(), crmd_zero(), crmd_zero(), crmd_spin_zero()};
        paths[side] = still;
    }
    crmd_near_search search;
    crmd_begin_near_search(&search, world, pair, paths, 0, 0);
    search.visit = crmd_add_touching_part;
    // A kinematic terrain may be passing through the shape at some parts, which the general routine leaves out.
    if (!crmd_body_is(world, world->pairs.bodies[index].body[0], CRMD_IS_KINEMATIC))
        search.visit_batch = crmd_add_touching_facets;
    search.context = &touching;
    search.margin = search.target = crmd_impact_margin(world, index, CRMD_TOUCHING_SLOPS, frames);
    crmd_begin_merging(set, world, pair, frames, 0);
    if (hit) {
        crmd_add_touching_part(&search, world->pairs.pair[hit].part);
        touching.hit_part = world->pairs.pair[hit].part;
    }
    if (!hit || set->count) crmd_visit_near_parts(&search);
    crmd_select_part(world, index, CRMD_NO_PART);
    crmd_finish_merging(set, false);
}

static bool crmd_island_has_pair(const crmd_impact_island *island, int pair) {
    for (int i = 0; island && i < island->contact_count; i++)
        if (island->contacts[i].pair == pair) return true;
    return false;
}

int crmd_sub_pair_for_impact(crmd_world *world, const crmd_impact_island *island, int index, int part,
                             const crmd_world_manifold *manifold) {
    // An island may take several manifolds of one part. A new sub-pair for each would renew the part's budget for ever.
    for (int known = crmd_next_sub_pair(world, index); known; known = crmd_next_sub_pair(world, known))
        if (world->pairs.pair[known].part == part && !crmd_island_has_pair(island, known)) return known;
    int sub = manifold ? crmd_find_sub_contact(world, index, manifold->body[0].rot, manifold->normal) : 0;
    if (!sub || world->pairs.pair[sub].toi_pair || crmd_island_has_pair(island, sub)) {
        sub = crmd_find_sub_pair(world, index, CRMD_NO_PART);
        if (!sub) sub = crmd_create_sub_pair(world, index);
        crmd_pair_set(world, sub, world->pairs.flags[index] & CRMD_PAIR_CONTINUOUS);
    }
    crmd_select_part(world, sub, part);
    crmd_pair_set(world, index, CRMD_PAIR_STALE);
    return sub;
}

bool crmd_join_coplanar_part(const crmd_world *world, crmd_impact_island *island, const crmd_impact_contact *contact) {
    const crmd_pair *pair = &world->pairs.pair[contact->pair];
    for (crmd_impact_contact *known = island->contacts; known < contact; known++) {
        const crmd_pair *other = &world->pairs.pair[known->pair];
        if (!known->manifold.count || other->shape[0] != pair->shape[0] || other->shape[1] != pair->shape[1]) continue;
        crmd_manifold_set set;
        crmd_begin_merging(&set, world, pair, contact->manifold.body, 0);
        crmd_merge_manifold(&set, other->part, &known->manifold);
        crmd_merge_manifold(&set, pair->part, &contact->manifold);
        if (set.count > 1) continue;
        crmd_finish_merging(&set, false);
        known->manifold = set.at[0].manifold;
        return true;
    }
    return false;
}
