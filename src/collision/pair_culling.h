// The first stage of the narrow phase: finds which of 64 pairs need a new manifold, and updates the rest.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// Each mask has a bit for each of the pairs.
typedef struct crmd_culled_pairs {
    uint64_t near;    // need a manifold
    uint64_t serial;  // of the others, those that may change shared state
    float motion[64]; // of those that are near: how far one shape may move towards the other in the step
} crmd_culled_pairs;

// Writes only the pairs' own records. `pairs` has a bit for each, counted from the index `first`.
CRM_INTERNAL void crmd_cull_pairs(crmd_world *world, int first, uint64_t pairs, crmd_culled_pairs *culled);

// How near a pair's shapes must be predicted to come for it to get a contact. Thin bodies have a small slop, and a
// loose stack of them may move further than that in a step with no relative motion at all, until the solver stops the
// first. So their margin grows by twice the motion that they share, as a falling end moves twice as fast as a middle,
// up to that of thick bodies.
CRM_INLINE float crmd_speculative_margin(const crmd_world *world, int index, unsigned flags) {
    const float margin = CRMD_SPECULATIVE_SLOPS * world->pairs.pair[index].slop,
                full_margin = CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit;
    if (margin >= full_margin || (flags & (CRMD_PAIR_FIXED | CRMD_PAIR_BOUNCY))) return margin;
    const int *body = world->pairs.bodies[index].body;
    const float shared =
        crmd_dot(world->bodies.sweep[body[0]].predicted_delta, world->bodies.sweep[body[1]].predicted_delta);
    return shared > margin * margin / 16 ? crm_min(margin + 2 * crm_sqrt(shared), full_margin) : margin;
}

// Whether a pair with no contact can go another step without a manifold, if it moves by `motion`. This spares a terrain
// part or a box that is near while its neighbours carry the contact.
CRM_INLINE bool crmd_pair_can_skip_manifold(const crmd_world *world, int index, unsigned flags, float motion) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const unsigned special = (pair->traits & ~(unsigned)CRMD_ON_TERRAIN) | (flags & CRMD_PAIR_TOUCHING);
    return crm_both(special == 0, pair->separation > pair->skip_separation + motion);
}

// A lower bound on the distance between two bodies whose centres are `offset` apart, while that changes by `delta`
// along a straight line. It is that of their bounding spheres.
CRM_INLINE float crmd_bounding_distance(const crmd_body_sweep *a, const crmd_body_sweep *b, crmd_vec offset,
                                        crmd_vec delta) {
    const float fraction = crm_clamp(-crmd_dot(offset, delta) / crm_max(crmd_length_squared(delta), CRM_TINY), 0, 1);
    const float radii = a->max_extent + a->convex_radius + b->max_extent + b->convex_radius;
    return crmd_length(crmd_add_scaled(offset, delta, fraction)) - radii;
}
