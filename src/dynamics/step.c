// Implements step.h.
#include "dynamics/step.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/thread_pool.h"
#include "collision/broad_phase.h"
#include "collision/contact_events.h"
#include "collision/narrow_phase.h"
#include "dynamics/blow_up.h"
#include "dynamics/body_sweeps.h"
#include "dynamics/continuous/impact_pass.h"
#include "dynamics/finish.h"
#include "dynamics/islands.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/overlap_groups.h"
#include "dynamics/solver.h"
#include "features/forces/step.h"
#include "features/particles/records.h"
#include "features/particles/step.h"
#include "features/rigs/sleep.h"
#include "features/rigs/step.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/records.h"
#include "world/sleep.h"

// With fewer awake bodies, waking another thread costs more than it saves.
enum { CRMD_PARALLEL_BODIES = 3000 / (CRMD_MAX_POINTS * CRMD_DIMENSIONS) };

static bool crmd_report_contacts(crmd_world *world) {
    const crmd_pair_table *pairs = &world->pairs;
    if (!crm_atomic_load(&world->any_contact_event)) return true;
    for (int word = 0; word < pairs->awake.count; word++) {
        for (uint64_t rest = pairs->awake.at[word]; rest; rest &= rest - 1) {
            const int pair = word * 64 + crm_lowest_bit(rest);
            if ((pairs->flags[pair] & CRMD_PAIR_NEEDS_EVENTS) && !crmd_report_contact(world, pair)) return false;
        }
    }
    return true;
}

// Adds the time since *since to a stage's.
static void crmd_clock_stage(double *since, float *stage_ms) {
    const double now = crm_milliseconds();
    *stage_ms += now > *since ? (float)(now - *since) : 0;
    *since = now;
}

// False when memory runs out.
static bool crmd_run_stages(crmd_world *world) {
    crm_stats *stats = &world->stats;
    double since = crm_milliseconds();

    crmd_compute_field_forces(world);
    crmd_predict_sweeps(world);
    if (!crmd_disable_diverged_bodies(world) || !crmd_find_pairs(world)) return false;
    crmd_gather_overlap_groups(world);
    crmd_clock_stage(&since, &stats->pairs_ms);

    if (!crmd_update_contacts(world)) return false;
    crmd_clock_stage(&since, &stats->contacts_ms);

    if (!crmd_solve(world) || !crmd_contain_solver_divergence(world)) return false;
    crmd_calm_overlap_groups(world);
    if (!crmd_report_contacts(world)) return false;
    crmd_clock_stage(&since, &stats->solve_ms);

    crmd_measure_sweeps(world);
    if (!crmd_find_pairs(world)) return false;
    crmd_clock_stage(&since, &stats->pairs_ms);

    const crmd_solver *solver = world->solver;
    if (!crmd_resolve_impacts(world) || !crmd_disable_diverged_bodies(world) ||
        !crmd_report_breaks(world, solver->joints.at, solver->joints.count) || !crmd_reserve_publication(world))
        return false;
    crmd_clock_stage(&since, &stats->impacts_ms);

    if (!crmd_step_rigs(world, world->solver->context.substeps)) return false;
    crmd_clock_stage(&since, &stats->rigs_ms);

    crmd_step_particles(world);
    if (world->particle_sets) crmd_clock_stage(&since, &stats->particles_ms);

    if (world->islands_changed)
        world->bodies.stepped_count = crm_bits_list(&world->bodies.awake, world->bodies.stepped);
    crmd_break_joints(world, solver->joints.at, solver->joints.count);
    crmd_finish_bodies(world);
    crmd_finish_forces(world);
    crmd_sleep_islands(world);
    crmd_sleep_rigs(world);
    crmd_publish_events(world);
    crmd_clock_stage(&since, &stats->finish_ms);
    return true;
}

// Puts every body back where the step found it. Pairs and contacts only follow from that, and are all looked at afresh.
static void crmd_undo_step(crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1))
        crmd_restore_start_state(world, body);
    for (int pair = crm_bits_next(&world->pairs.awake, 0); pair >= 0;
         pair = crm_bits_next(&world->pairs.awake, pair + 1))
        crmd_pair_set(world, pair, CRMD_PAIR_STALE);
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1))
        if (crmd_body_is(world, body, CRMD_JUST_WOKE)) crmd_sleep_body(world, body);
    crmd_withdraw_events(world);
    world->events.count = 0;
    world->islands_changed = true;
}

static void crmd_step_on_main_thread(void *context) {
    crmd_world *world = (crmd_world *)context;
    CRM_CLEAR(world->stats);
    world->pairs.after_failed_step = !crmd_run_stages(world);
    world->steps++;
    if (world->pairs.after_failed_step) {
        crmd_undo_step(world);
        return;
    }
    crm_stats *stats = &world->stats;
    stats->contacts = world->solver->contacts.count;
    stats->islands = world->solver->islands.count;
    stats->step_ms = stats->pairs_ms + stats->contacts_ms + stats->solve_ms + stats->impacts_ms + stats->finish_ms;
    stats->step_ms += stats->rigs_ms + stats->particles_ms;
}

bool crmd_step(crmd_world *world, float seconds) {
    world->seconds = seconds;
    crm_pool_run(&world->pool, crmd_step_on_main_thread, world,
                 world->bodies.stepped_count + world->shapes.move_count >= CRMD_PARALLEL_BODIES ||
                     crmd_count_particles(world) >= CRMD_PARALLEL_PARTICLES);
    return !world->pairs.after_failed_step;
}
