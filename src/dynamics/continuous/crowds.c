// In a dense crowd each body is hit several times a step, and a pile comes to rest only through ever more impacts
// (inelastic collapse). Their order in time then changes nothing that can be seen, and costs far more than the rest of
// the step. So a pair whose bodies are both in a crowd, or one and a fixed body, bounces in the solver's substeps.
// What flies into a crowd still hits it at its true time, and is then part of it.
//
// Perfectly elastic pairs are exempt, since the solver loses energy where many bodies meet within one substep.
//
// Bodies that run into each other without a bounce make a pile-up. They may have no contact for some steps, as they
// tumble together, but are a pile all the same, and the solver takes what else runs into them.
#include "dynamics/continuous/crowds.h"

#include "base/atomic.h"
#include "collision/approach.h"
#include "collision/narrow_phase.h"
#include "collision/pairs.h"
#include "dynamics/continuous/trajectories.h"
#include "dynamics/islands.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/work.h"

enum {
    CRMD_CROWD_BODIES = 24,   // connected by contacts, or by the impacts of one step
    CRMD_PILE_UP_BODIES = 3,  // connected by the impacts of one step
    CRMD_COLLAPSE_IMPACTS = 6 // slow ones in a step, which put a body in a crowd of any size
};

// The cosine between gravity and a normal under which an impact is sideways, as in a rack or Newton's cradle.
#define CRMD_COLLAPSE_COSINE 0.3f

// s for which a body stays in a crowd after another dynamic body last pressed or hit it.
#define CRMD_CROWD_TIME 0.1f

// s for which it stays in a pile-up, which is long enough for those behind it to arrive.
#define CRMD_PILE_UP_TIME 0.25f

static void crmd_set_in_crowd(crmd_world *world, int body, bool in_crowd) {
    if (in_crowd) world->bodies.sweep[body].crowd_time = crm_max(world->bodies.sweep[body].crowd_time, CRMD_CROWD_TIME);
    if (crmd_body_is(world, body, CRMD_IN_CROWD) == in_crowd) return;
    world->bodies.sweep[body].flags ^= CRMD_IN_CROWD;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        crmd_update_pair_properties(world, edge / 2);
}

// Whether a pair is of two dynamic bodies, and would bounce in the solver if both were in a crowd.
static bool crmd_pair_can_join_crowd(const crmd_world *world, int index) {
    const unsigned flags = world->pairs.flags[index];
    if ((flags & CRMD_PAIR_FIXED) || !(flags & (CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD))) return false;
    const crmd_pair *pair = &world->pairs.pair[index];
    return (flags & CRMD_PAIR_IN_CROWD) ||
           crmd_can_bounce_in_crowd(world, crmd_pair_shape(world, pair, 0), crmd_pair_shape(world, pair, 1));
}

// Whether a bouncy pair touches, or is left to continuous collision.
static bool crmd_pair_may_bounce_now(const crmd_world *world, int pair) {
    const unsigned flags = world->pairs.flags[pair];
    return (flags & CRMD_PAIR_BOUNCY) && ((flags & CRMD_PAIR_CONTINUOUS) || world->pairs.point_count[pair]) &&
           crmd_pair_can_join_crowd(world, pair);
}

// Adds a body to a crowd between two passes of the narrow phase.
static void crmd_join_crowd_now(crmd_world *world, int body) {
    if (crmd_body_is(world, body, CRMD_IN_CROWD)) return;
    crmd_set_in_crowd(world, body, true);
    world->any_in_crowd = true;
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        if (crm_bits_has(&world->pairs.awake, edge / 2)) crm_bits_add(&world->pairs.pending, edge / 2);
}

// Each impact of a large body would have all its pairs swept again, so one that meets a crowd's worth is in it at once.
static void crmd_form_crowd_around(crmd_world *world, int body) {
    const int first_edge = world->bodies.record[body].first_edge;
    int count = 0;
    for (int edge = first_edge; edge; edge = crmd_next_edge(world, edge))
        count += crmd_pair_may_bounce_now(world, edge / 2);
    crmd_count_work(world, CRMD_WORK_OF_VISIT, world->bodies.record[body].pair_count);
    if (count < CRMD_CROWD_BODIES) return;
    for (int edge = first_edge; edge; edge = crmd_next_edge(world, edge))
        if (crmd_pair_may_bounce_now(world, edge / 2)) crmd_join_crowd_now(world, crmd_edge_other(world, edge));
    crmd_join_crowd_now(world, body);
}

bool crmd_find_crowds_around_large_bodies(crmd_world *world) {
    const crmd_pair_table *pairs = &world->pairs;
    if (!world->any_large_body_bounces) return true;
    int examined = 0;
    for (int pair = crm_bits_next(&pairs->awake, 0); pair >= 0; pair = crm_bits_next(&pairs->awake, pair + 1)) {
        const int body = crmd_large_body_that_bounces(world, pair);
        if (!body || body == examined) continue;
        examined = body;
        crmd_form_crowd_around(world, body);
    }
    return crmd_update_pending_contacts(world);
}

// Union-find with path halving, over the trajectories of bodies that have hit each other.
static crmd_body_trajectory *crmd_cluster_root(const crmd_world *world, int body) {
    crmd_body_trajectory *all = world->impacts->trajectories.at;
    int index = world->bodies.trajectory[body];
    while (all[index].cluster_parent) {
        const int parent = all[index].cluster_parent;
        if (all[parent].cluster_parent) all[index].cluster_parent = all[parent].cluster_parent;
        index = all[index].cluster_parent;
    }
    return &all[index];
}

// An impact is slow if it is roughly along gravity, and slower than a fall through the pair's core depth.
static bool crmd_impact_is_slow(const crmd_world *world, const crmd_impact_contact *contact, int body) {
    const crmd_vec gravity = crmd_free_acceleration(world, body);
    const float along = crm_abs(crmd_dot(gravity, contact->manifold.normal));
    return along > CRMD_COLLAPSE_COSINE * crmd_length(gravity) &&
           contact->closing_speed * contact->closing_speed < 2 * along * world->pairs.pair[contact->pair].core_depth;
}

void crmd_count_crowd_impact(crmd_world *world, const crmd_impact_island *island) {
    const crmd_impact_contact *hit = &island->contacts[0];
    const int *body = world->pairs.bodies[hit->pair].body;
    if (!world->bodies.trajectory[body[0]] || !world->bodies.trajectory[body[1]]) return;
    const bool bouncy = (world->pairs.flags[hit->pair] & (CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD)) != 0;
    if (bouncy && !crmd_pair_can_join_crowd(world, hit->pair)) return;
    for (int side = 0; side < 2; side++) {
        crmd_body_trajectory *trajectory = crmd_trajectory_of(world, body[side]);
        trajectory->hit_inelastically |= !bouncy;
        trajectory->bounced |= bouncy;
        trajectory->hit_crowd |= bouncy && crmd_body_is(world, body[1 - side], CRMD_IN_CROWD);
        trajectory->slow_impacts += bouncy && crmd_impact_is_slow(world, hit, body[side]);
    }
    crmd_body_trajectory *a = crmd_cluster_root(world, body[0]), *b = crmd_cluster_root(world, body[1]);
    if (a == b) return;
    b->cluster_parent = world->bodies.trajectory[a->body];
    a->cluster_others += b->cluster_others + 1;
}

void crmd_find_crowds_of_impacts(crmd_world *world) {
    for (int i = 1; i < world->impacts->trajectories.count; i++) {
        const crmd_body_trajectory *trajectory = &world->impacts->trajectories.at[i];
        const int body = trajectory->body, cluster = crmd_cluster_root(world, body)->cluster_others + 1;
        if (trajectory->hit_crowd || trajectory->slow_impacts >= CRMD_COLLAPSE_IMPACTS ||
            (trajectory->bounced && cluster >= CRMD_CROWD_BODIES))
            crmd_set_in_crowd(world, body, true);
        if (trajectory->hit_inelastically && cluster >= CRMD_PILE_UP_BODIES &&
            !world->bodies.record[body].joint_count) {
            world->bodies.sweep[body].flags |= CRMD_IN_PILE_UP;
            world->bodies.sweep[body].crowd_time = CRMD_PILE_UP_TIME;
        }
    }
}

// Whether a contact pushed harder over the step than a good part of the weight of its lighter body.
static bool crmd_contact_was_pressed(const crmd_world *world, const crmd_contact_ref *contact) {
    const float inverse_mass =
        crm_max(crmd_body_inverse_mass(world, contact->body[0]), crmd_body_inverse_mass(world, contact->body[1]));
    const float fall = crmd_length(crmd_free_acceleration(world, contact->body[1])) * world->seconds;
    return crmd_contact_of(world, contact->pair)->forces.total_normal_impulse * inverse_mass >
           crm_max(CRMD_BORNE_WEIGHT_FRACTION * fall, CRMD_MIN_REBOUND_SPEED * world->unit);
}

void crmd_update_crowds(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    const bool any_bouncy = crm_atomic_load(&solver->any_bouncy_contact) != 0;
    for (int i = 0; any_bouncy && i < solver->contacts.count; i++) {
        const crmd_contact_ref *contact = &solver->contacts.at[i];
        const unsigned flags = world->pairs.flags[contact->pair];
        if (contact->fixed || !(flags & (CRMD_PAIR_BOUNCY | CRMD_PAIR_IN_CROWD))) continue;
        const crmd_body_sweep *a = &world->bodies.sweep[contact->body[0]], *b = &world->bodies.sweep[contact->body[1]];
        const bool renewed = (flags & CRMD_PAIR_IN_CROWD) &&
                             crm_min(a->crowd_time, b->crowd_time) > 0.5f * CRMD_CROWD_TIME + world->seconds;
        const bool crowd = ((a->flags | b->flags) & CRMD_IN_CROWD) ||
                           solver->islands.at[solver->island_of.at[contact->body[1]]].body_count >= CRMD_CROWD_BODIES;
        if (renewed || !crowd || !crmd_contact_was_pressed(world, contact) ||
            !crmd_pair_can_join_crowd(world, contact->pair))
            continue;
        for (int side = 0; side < 2; side++) crmd_set_in_crowd(world, contact->body[side], true);
    }
    for (int i = 0; i < world->bodies.stepped_count; i++) {
        const int body = world->bodies.stepped[i];
        crmd_body_sweep *sweep = &world->bodies.sweep[body];
        if (!(sweep->flags & (CRMD_IN_CROWD | CRMD_IN_PILE_UP))) continue;
        if (sweep->crowd_time <= 0) {
            sweep->flags &= ~(uint32_t)CRMD_IN_PILE_UP;
            crmd_set_in_crowd(world, body, false);
        }
        sweep->crowd_time = crm_max(sweep->crowd_time - world->seconds, 0);
    }
}
