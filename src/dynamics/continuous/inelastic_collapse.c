// In a pile, bounces die away in ever more impacts (inelastic collapse), and gravity causes new ones before any contact
// can carry a load. So a body that keeps being hit slowly from above or below stops bouncing off others like it, until
// it has no contact with another dynamic body. What falls on the pile still bounces off it.
#include "dynamics/continuous/inelastic_collapse.h"

#include "collision/pairs.h"
#include "dynamics/continuous/trajectories.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/terrain.h"

// The cosine between gravity and a normal under which an impact is sideways, as in a rack or Newton's cradle.
#define CRMD_COLLAPSE_COSINE 0.3f

void crmd_suppress_bounce(crmd_world *world, int body, bool suppressed) {
    if (crmd_body_is(world, body, CRMD_BOUNCE_SUPPRESSED) == suppressed) return;
    world->bodies.sweep[body].flags ^= CRMD_BOUNCE_SUPPRESSED;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        crmd_update_pair_properties(world, edge / 2);
}

void crmd_count_slow_impact(crmd_world *world, int pair, crmd_vec normal, float closing) {
    if ((world->pairs.flags[pair] & (CRMD_PAIR_BOUNCY | CRMD_PAIR_FIXED)) != CRMD_PAIR_BOUNCY) return;
    const crmd_pair *record = &world->pairs.pair[pair];
    if (crmd_pair_restitution(world, crmd_pair_shape(world, record, 0), crmd_pair_shape(world, record, 1)) >= 1) return;
    for (int side = 0; side < 2; side++) {
        const int body = world->pairs.bodies[pair].body[side];
        const crmd_vec gravity = crmd_free_acceleration(world, body);
        const float along = crm_abs(crmd_dot(gravity, normal));
        if (world->bodies.trajectory[body] && along > CRMD_COLLAPSE_COSINE * crmd_length(gravity) &&
            closing * closing < 2 * along * record->core_depth)
            crmd_trajectory_of(world, body)->slow_impacts++;
    }
}
