// Each near part is collided on its own, with its internal edges corrected. The manifolds are merged by normal, and
// each that results goes to the solver or to continuous collision as that of two convex shapes would.
//
// A terrain pair's `separation` is a bound for the parts that its contacts do not hold off, and its `skip_separation`
// is how much further it may move before those contacts are stale.
#include "collision/terrain_contacts.h"

#include "base/assert.h"
#include "collision/approach.h"
#include "collision/contact.h"
#include "collision/merge_manifolds.h"
#include "collision/near_parts.h"
#include "collision/pairs.h"
#include "collision/smooth_facets.h"
#include "collision/terrain_pairs.h"
#include "collision/world_manifold.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/tuning.h"

// The cosine above which a new manifold continues an old contact, and so is warm started from it.
#define CRMD_CONTINUING_COSINE 0.9f

// A shape that touches nothing looks this many steps of its motion ahead, and then needs no search for as long.
#define CRMD_LOOK_AHEAD_STEPS 2.0f

bool crmd_terrain_pair_is_stale(crmd_world *world, int index, float *motion) {
    crmd_pair *pair = &world->pairs.pair[index];
    const int *body = world->pairs.bodies[index].body;
    const crmd_body_sweep *a = &world->bodies.sweep[body[0]], *b = &world->bodies.sweep[body[1]];
    // A torque changes the turn that is predicted.
    const crmd_vec delta = crmd_sub(b->predicted_delta, a->predicted_delta);
    *motion = a->predicted_arc +
              ((b->flags & CRMD_HAS_APPLIED_FORCE)
                   ? crmd_length(delta) + b->predicted_arc
                   : crmd_shape_travel(world, &world->shapes.record[pair->shape[1]], delta,
                                       crmd_spin_scale(world->bodies.velocity[body[1]].angular, world->seconds),
                                       b->predicted_arc));
    unsigned flags = world->pairs.flags[index], points = 0;
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) {
        flags |= world->pairs.flags[sub];
        points |= world->pairs.point_count[sub];
    }
    if ((flags & (CRMD_PAIR_STALE | CRMD_PAIR_CONTINUOUS)) || crmd_may_reach_edits(world, index)) return true;
    const float travel = crmd_terrain_pair_travel(world, index);
    pair->separation -= travel;
    pair->skip_separation -= travel;
    if (!points) return pair->separation <= CRMD_SPECULATIVE_SLOPS * pair->slop + *motion;
    return pair->skip_separation <= 0 || pair->separation <= *motion;
}

typedef struct crmd_terrain_update {
    crmd_world *world;
    int index;
    float motion, margin;
    float recycle_distance; // the least of its contacts
    float distance;         // a bound for the visited parts that gave no points
    bool continuous;        // some part is left to continuous collision
    bool bouncy;            // some part that is near has restitution with the shape
    crmd_manifold_set set;
} crmd_terrain_update;

// Expresses a manifold that was found at a later time with the bodies where they are now.
static void crmd_bring_manifold_back(const crmd_world *world, int index, crmd_world_manifold *manifold) {
    const crmd_pair *pair = &world->pairs.pair[index];
    crmd_rot then[2];
    for (int side = 0; side < 2; side++)
        then[side] = crmd_anchor_rot(world, crmd_pair_shape(world, pair, side), manifold->body[side].rot);
    crmd_manifold_set_frames(world, index, manifold);
    const crmd_vec between = crmd_manifold_between(manifold);
    const float radii = crmd_pair_shape(world, pair, 0)->radius + crmd_pair_shape(world, pair, 1)->radius;
    manifold->separation = CRM_HUGE;
    for (int i = 0; i < manifold->count; i++) {
        crmd_vec *arm = manifold->points[i].arm;
        for (int side = 0; side < 2; side++)
            arm[side] = crmd_rotate(manifold->body[side].rot, crmd_unrotate(then[side], arm[side]));
        manifold->points[i].separation =
            crmd_dot(crmd_add(between, crmd_sub(arm[1], arm[0])), manifold->normal) - radii;
        manifold->separation = crm_min(manifold->separation, manifold->points[i].separation);
    }
}

// Whether a part that the shape slides towards must be swept to tell where it is hit, if at all.
static bool crmd_part_needs_sweep(const crmd_terrain_update *update, const crmd_world_manifold *manifold,
                                  const crmd_predicted_approach *approach) {
    const crmd_world *world = update->world;
    const crmd_pair *pair = &world->pairs.pair[update->index];
    const bool touches = (world->pairs.flags[update->index] & CRMD_PAIR_TOUCHING) &&
                         manifold->separation < CRMD_TOUCHING_SLOPS * pair->slop;
    return !touches && crmd_slides_before_touching(approach, manifold->separation, update->motion, update->margin) &&
           !crmd_find_sub_contact(world, update->index, manifold->body[0].rot, manifold->normal) &&
           !crmd_needs_continuous(world, update->index, world->pairs.flags[update->index], manifold, approach,
                                  update->motion, 0);
}

// Adds one part's manifold to the set, if it has points that may come to touch.
static void crmd_collide_part(crmd_near_search *search, int part) {
    crmd_terrain_update *update = (crmd_terrain_update *)search->context;
    crmd_world *world = update->world;
    const int index = update->index;
    if (!crmd_select_part(world, index, part)) return;
    const crmd_pair *pair = &world->pairs.pair[index];
    const unsigned flags = world->pairs.flags[index];
    update->bouncy |= (flags & CRMD_PAIR_BOUNCY) != 0;
    crmd_world_manifold manifold;
    crmd_axis_cache cache = {0};
    crmd_manifold_set_frames(world, index, &manifold);
    const crmd_manifold_status status =
        crmd_collide_pair(world, pair, update->margin + update->motion, &cache, &manifold);
    const float separation = manifold.separation;
    if (status < CRMD_MANIFOLD_EDGE_CORRECTED) crmd_add_separating_axis(search, manifold.normal);
    if (separation > update->margin + update->motion || status >= CRMD_MANIFOLD_CORNER_TO_CORNER) {
        // Where it goes from here decides whether it touches at all.
        update->continuous |= separation <= update->margin + update->motion &&
                              (status == CRMD_MANIFOLD_CORNER_TO_CORNER || separation > 0);
        update->distance = crm_min(update->distance, separation);
        return;
    }
    const crmd_predicted_approach approach = crmd_cull_points(world, index, update->margin, &manifold);
    const bool swept = crmd_part_needs_sweep(update, &manifold, &approach);
    if (swept) {
        crmd_speculative_manifold(world, index, update->margin + 0.5f * update->motion, &manifold);
        if (manifold.count && crmd_swept_contact_curves_away(world, index, flags, &manifold)) {
            update->continuous = true;
            manifold.count = 0;
        }
        if (manifold.count) crmd_bring_manifold_back(world, index, &manifold);
    }
    if (manifold.count) {
        crmd_merged_manifold *merged = crmd_merge_manifold(&update->set, part, &manifold);
        if (merged) merged->swept |= swept;
        return;
    }
    // A neighbour carries the contact for as long as that lasts.
    const bool hidden = status == CRMD_MANIFOLD_EDGE_CORRECTED && !swept;
    update->distance = crm_min(update->distance, hidden ? crm_max(separation, update->margin) : separation);
    if (hidden) return;
    update->continuous |= (flags & CRMD_PAIR_BOUNCY) || (!swept && crmd_needs_continuous(world, index, flags, &manifold,
                                                                                         &approach, update->motion, 0));
}

static unsigned crmd_collide_facets(crmd_near_search *search, crmd_facet_batch *batch, unsigned lanes) {
    crmd_terrain_update *update = (crmd_terrain_update *)search->context;
    crmd_world *world = update->world;
    crmd_facet_points points;
    const float reach = update->margin + update->motion;
    const unsigned left =
        crmd_collide_smooth_facets(search, batch, lanes, reach, world->pairs.pair[update->index].slop, &points);
    crmd_merge_facet_points(&update->set, search, &points, left);
    update->distance = crm_min(update->distance, crm_min(points.distance, reach));
    for (; lanes && search->terrain->kinds.count > 1; lanes &= lanes - 1) {
        crmd_select_part(world, update->index, batch->index[crm_lowest_bit(lanes)]);
        update->bouncy |= (world->pairs.flags[update->index] & CRMD_PAIR_BOUNCY) != 0;
    }
    return left;
}

// Collides the shape with the parts that it is near or may reach. Returns a bound on the distance of all the others.
static float crmd_collide_near_parts(crmd_terrain_update *update) {
    const crmd_world *world = update->world;
    const crmd_pair *pair = &world->pairs.pair[update->index];
    crmd_path paths[2];
    for (int side = 0; side < 2; side++) paths[side] = crmd_predicted_path(world, update->index, side);
    crmd_near_search search;
    crmd_begin_near_search(&search, world, pair, paths, 0, world->seconds);
    search.visit = crmd_collide_part;
    search.visit_batch = crmd_collide_facets;
    search.context = update;
    search.margin = search.target = update->margin;
    search.sliding_depth = CRMD_FLUSH_SLOPS * pair->slop;
    search.sliding_approach = CRMD_FLUSH_SLOPS * pair->slop;
    bool has_contact = false;
    for (int sub = crmd_next_sub_pair(world, update->index); sub; sub = crmd_next_sub_pair(world, sub)) {
        has_contact |= world->pairs.point_count[sub] != 0;
    }
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[1]];
    search.look_ahead = has_contact ? update->margin
                                    : crm_min(update->margin + CRMD_LOOK_AHEAD_STEPS * update->motion,
                                              shape->max_extent + shape->radius);
    crmd_visit_near_parts(&search);
    return search.distance;
}

// Gives each manifold the sub-pair whose contact it continues, or zero. The most alike are matched first.
static void crmd_match_contacts(const crmd_world *world, int index, const crmd_manifold_set *set, int *subs) {
    int old[2 * CRMD_MAX_MANIFOLDS], old_count = 0;
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub))
        if (world->pairs.point_count[sub] && old_count < CRM_COUNT(old)) old[old_count++] = sub;
    for (int i = 0; i < set->count; i++) subs[i] = 0;
    for (int matched = 0; matched < set->count && old_count; matched++) {
        float best = CRMD_CONTINUING_COSINE;
        int best_new = -1, best_old = 0;
        for (int k = 0; k < old_count; k++) {
            const crmd_vec normal = crmd_sub_pair_normal(world, old[k], set->at[0].manifold.body[0].rot);
            for (int i = 0; i < set->count; i++) {
                const float cosine = crmd_dot(normal, set->at[i].manifold.normal);
                if (subs[i] || cosine <= best) continue;
                best = cosine;
                best_new = i;
                best_old = k;
            }
        }
        if (best_new < 0) return;
        subs[best_new] = old[best_old];
        for (int k = best_old + 1; k < old_count; k++) old[k - 1] = old[k];
        old_count--;
    }
}

// The flags that a sub-pair keeps from one manifold to the next.
enum {
    CRMD_LASTING_FLAGS = CRMD_PAIR_FIXED | CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD | CRMD_PAIR_LINKED | CRMD_PAIR_RULED
};

// Gives a manifold to the solver, or leaves it to continuous collision. `continues` says that the sub-pair's contact is
// the one before it, and `touching` that the shapes were touching there.
static void crmd_update_sub_pair(crmd_terrain_update *update, int sub, crmd_merged_manifold *merged, bool continues,
                                 bool touching) {
    crmd_world *world = update->world;
    crmd_pair *pair = &world->pairs.pair[sub];
    crmd_world_manifold *manifold = &merged->manifold;
    const int old_count = continues ? world->pairs.point_count[sub] : 0;
    crmd_select_part(world, sub, merged->part);
    unsigned flags = (world->pairs.flags[sub] & CRMD_LASTING_FLAGS) | (touching ? (unsigned)CRMD_PAIR_TOUCHING : 0);
    pair->separation = manifold->separation;
    pair->traits = (uint8_t)((pair->traits & ~(unsigned)CRMD_AT_OPEN_EDGE) |
                             (manifold->edges_checked ? 0 : (unsigned)CRMD_AT_OPEN_EDGE));
    world->pairs.point_count[sub] = 0;

    const crmd_predicted_approach approach = crmd_cull_points(world, sub, CRM_HUGE, manifold);
    const float normal_force = old_count ? crmd_contact_normal_force(crmd_contact_of(world, sub)) : 0;
    if (crmd_needs_continuous(world, sub, flags, manifold, &approach, update->motion, normal_force) ||
        crmd_slides_off_contact(world, sub, flags, manifold)) {
        update->continuous = true;
        update->distance = crm_min(update->distance, manifold->separation);
        if (manifold->separation > pair->slop) flags &= ~(unsigned)CRMD_PAIR_TOUCHING;
        world->pairs.flags[sub] = flags | CRMD_PAIR_CONTINUOUS;
        return;
    }
    flags = crmd_give_to_solver(world, sub, flags, manifold, &approach, old_count);
    // The terrain pair keeps count of this instead.
    float *recycle_distance = &crmd_contact_of(world, sub)->cache.recycle_distance;
    update->recycle_distance = crm_min(update->recycle_distance, *recycle_distance);
    *recycle_distance = CRM_HUGE;
    world->pairs.flags[sub] = merged->swept ? flags | CRMD_PAIR_STALE : flags;
}

// Hands the manifolds out. Returns how many more sub-pairs that takes, and changes nothing unless that is none.
static int crmd_update_sub_pairs(crmd_terrain_update *update) {
    crmd_world *world = update->world;
    crmd_manifold_set *set = &update->set;
    const int index = update->index;
    int subs[CRMD_MAX_MANIFOLDS], missing = set->count, nearest = 0;
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) missing--;
    if (missing > 0) return missing;
    crmd_match_contacts(world, index, set, subs);
    bool continues[CRMD_MAX_MANIFOLDS];
    for (int i = 0; i < set->count; i++) {
        continues[i] = subs[i] != 0;
        if (set->at[i].manifold.separation < set->at[nearest].manifold.separation) nearest = i;
    }
    for (int sub = crmd_next_sub_pair(world, index); sub; sub = crmd_next_sub_pair(world, sub)) {
        int own = 0, vacant = 0;
        while (own < set->count && subs[own] != sub) own++;
        if (own < set->count) continue;
        while (vacant < set->count && subs[vacant]) vacant++;
        if (vacant < set->count) subs[vacant] = sub;
        crmd_select_part(world, sub, CRMD_NO_PART);
        world->pairs.flags[sub] &= CRMD_LASTING_FLAGS;
        world->pairs.point_count[sub] = 0;
        world->pairs.pair[sub].separation = CRM_HUGE;
    }
    // A shape that was touching goes on doing so, whichever manifold now holds it.
    const float slop = world->pairs.pair[index].slop;
    for (int i = 0; i < set->count; i++) {
        const bool flush = set->at[i].manifold.separation <= (i == nearest ? 1 : CRMD_TOUCHING_SLOPS) * slop;
        const bool touching = (world->pairs.flags[flush ? index : subs[i]] & CRMD_PAIR_TOUCHING) != 0;
        crmd_update_sub_pair(update, subs[i], &set->at[i], continues[i], touching);
    }
    return 0;
}

void crmd_update_terrain_manifolds(crmd_world *world, int index, float motion) {
    crmd_pair *pair = &world->pairs.pair[index];
    CRM_ASSERT(pair->part == CRMD_NO_PART);
    crmd_terrain_update update;
    update.world = world;
    update.index = index;
    update.motion = motion;
    update.margin = CRMD_SPECULATIVE_SLOPS * pair->slop;
    update.distance = CRM_HUGE;
    update.continuous = update.bouncy = false;
    crmd_pair_unset(world, index, CRMD_PAIR_STALE | CRMD_PAIR_CONTINUOUS | CRMD_PAIR_DISJOINT | CRMD_PAIR_DEEP);

    // A point that has another's normal strays from its own surface by the sine between them, times how far it slides.
    update.recycle_distance = CRMD_RECYCLE_SLOPS * pair->slop;
    const int *body = world->pairs.bodies[index].body;
    const crmd_dframe frames[2] = {world->bodies.transform[body[0]], world->bodies.transform[body[1]]};
    crmd_begin_merging(&update.set, world, pair, frames,
                       CRMD_FLUSH_SLOPS * pair->slop / (update.recycle_distance + motion));
    const float unvisited = crmd_collide_near_parts(&update);
    crmd_select_part(world, index, CRMD_NO_PART);
    crmd_finish_merging(&update.set, true);
    pair->missing_sub_pairs = (uint8_t)crmd_update_sub_pairs(&update);

    pair->separation = crm_min(crm_min(unvisited, update.distance), update.set.dropped);
    pair->skip_separation = update.recycle_distance;
    pair->traits =
        (uint8_t)((pair->traits & ~(unsigned)CRMD_NEAR_BOUNCY) | (update.bouncy ? (unsigned)CRMD_NEAR_BOUNCY : 0));
    if (update.continuous) crmd_pair_set(world, index, CRMD_PAIR_CONTINUOUS);
}
