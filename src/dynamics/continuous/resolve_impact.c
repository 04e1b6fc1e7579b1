// Both events take the same stages: gather an island, solve its impulses, correct its contacts, report, and restart.
#include "dynamics/continuous/resolve_impact.h"

#include "base/assert.h"
#include "dynamics/continuous/crowds.h"
#include "dynamics/continuous/freeze.h"
#include "dynamics/continuous/impact_contacts.h"
#include "dynamics/continuous/impact_impulses.h"
#include "dynamics/continuous/restart.h"
#include "dynamics/continuous/schedule.h"
#include "dynamics/continuous/trajectories.h"
#include "world/records.h"

// The sweep ran out of iterations, or found only an internal edge. It goes on from here, a limited number of times.
static bool crmd_resume_sweep(crmd_world *world, int pair, double time) {
    const int *body = world->pairs.bodies[pair].body;
    crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    toi->just_resolved = true;
    if (++toi->misses < CRMD_IMPACT_BUDGET) return crmd_reschedule_pair(world, pair, time);
    return crmd_freeze_body(world, body[1], crmd_body_is(world, body[0], CRMD_IS_KINEMATIC) ? body[0] : 0, time);
}

// Adds a solved impact to the history of its pair.
static void crmd_record_hit(crmd_world *world, const crmd_impact_island *island, int pair) {
    crmd_toi_pair *toi = crmd_toi_pair_of(world, pair);
    const float closed_since = (float)(island->time - toi->hit_time) * island->contacts[0].closing_speed;
    const bool same_instant = toi->hits > 0 && closed_since < world->pairs.pair[pair].slop;
    toi->simultaneous_hits = same_instant ? toi->simultaneous_hits + 1 : 0;
    toi->hit_time = island->time;
    if (!toi->hits++) toi->first_separation = island->contacts[0].manifold.separation;
    // A sweep can see a closing speed that no impulse removes, above all the bias of a joint projection. It would stop
    // the pair at this instant until the budget ran out.
    const int limit = island->problem.joint_row_count ? (int)CRMD_MAX_JOINTED_HITS : 2 * CRMD_MAX_SIMULTANEOUS_HITS;
    toi->ignores_closing |= toi->simultaneous_hits >= limit;
    for (int i = 0; i < island->contact_count; i++) {
        crmd_toi_pair *involved = crmd_toi_pair_of(world, island->contacts[i].pair);
        if (involved && island->contacts[i].seam_corrected) involved->just_resolved = true;
    }
}

// The solver was still trying to stop a jointed body that a core sweep has now stopped. Its forces would warm start the
// next step, and throw a ragdoll back up from the floor.
static void crmd_forget_solver_forces(crmd_world *world, const crmd_impact_island *island) {
    for (int i = 0; i < island->problem.joint_row_count; i++)
        CRM_CLEAR(world->joints.forces[island->problem.joint_rows[i].joint].row);
    for (int i = 0; i < island->contact_count; i++) {
        if (!world->pairs.point_count[island->contacts[i].pair]) continue;
        crmd_contact_forces *forces = &crmd_contact_of(world, island->contacts[i].pair)->forces;
        const float total = forces->total_normal_impulse;
        CRM_CLEAR(*forces);
        forces->total_normal_impulse = total;
    }
}

bool crmd_resolve_impact(crmd_world *world, crmd_impact_island *island, int pair, double time) {
    CRM_ASSERT(crmd_toi_pair_of(world, pair) && !(world->pairs.flags[pair] & CRMD_PAIR_SENSOR));
    const crmd_pair_bodies bodies = world->pairs.bodies[pair];
    if (crmd_is_frozen(world, bodies.body[0]) || crmd_is_frozen(world, bodies.body[1]))
        return crmd_resolve_frozen_impact(world, pair, time);
    if (!crmd_gather_impact_island(world, island, pair, time)) return crmd_resume_sweep(world, pair, time);

    const bool core_sweep = crmd_toi_pair_of(world, pair)->core_sweep;
    if (!crmd_solve_impact_island(world, island, core_sweep)) return false;
    if (!crmd_impact_is_in_range(world, &island->problem)) return crmd_abandon_impact_island(world, island);
    if (core_sweep && island->problem.joint_row_count) crmd_forget_solver_forces(world, island);
    crmd_record_hit(world, island, pair);
    crmd_solve_accelerations(world, island);
    crmd_depenetrate(world, island);

    world->stats.impacts++;
    if (!crmd_report_impact_island(world, island) || !crmd_start_trajectories(world, island)) return false;
    crmd_count_crowd_impact(world, island);
    return crmd_count_impact(world, pair, time) && crmd_freeze_deep_bodies(world, island);
}

bool crmd_project_joints(crmd_world *world, crmd_impact_island *island, int body, double time) {
    crmd_begin_impact_island(world, island, body, time);
    crmd_add_neighbors(world, island);
    // Closing some joints would only open others, if the island lacks some or is jointed to the world more than once.
    if ((island->joints_left_out || island->ground_joints > 1) && !world->bodies.trajectory[body]) return true;
    crmd_correct_seams(world, island);
    if (!crmd_solve_impact_island(world, island, true)) return false;
    if (!crmd_impact_is_in_range(world, &island->problem)) return crmd_abandon_impact_island(world, island);
    crmd_solve_accelerations(world, island);
    return crmd_report_impact_island(world, island) && crmd_start_trajectories(world, island);
}
