// The step's table of contents: crmd_step and crmd_simulate, at the end of this file, call every stage in order.
#include "dynamics/step.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/thread_pool.h"
#include "base/timer.h"
#include "collision/broad_phase.h"
#include "collision/contact_events.h"
#include "collision/narrow_phase.h"
#include "collision/pair_thinning.h"
#include "collision/recenter.h"
#include "dynamics/blow_up.h"
#include "dynamics/body_sweeps.h"
#include "dynamics/continuous/crowds.h"
#include "dynamics/continuous/impact_pass.h"
#include "dynamics/coupling.h"
#include "dynamics/finish.h"
#include "dynamics/islands.h"
#include "dynamics/joints/breaking.h"
#include "dynamics/long_step.h"
#include "dynamics/overlap_recovery.h"
#include "dynamics/rule_stages.h"
#include "dynamics/solver_dispatch.h"
#include "math/vector.h"
#include "world/events.h"
#include "world/feature.h"
#include "world/records.h"
#include "world/sleep.h"

// With fewer awake bodies, waking another thread costs more than it saves.
enum { CRMD_PARALLEL_BODIES = 3000 / ((int)CRMD_MAX_POINTS * CRMD_DIMENSIONS) };

static bool crmd_step_wants_threads(const crmd_world *world) {
    if (world->bodies.stepped_count + world->shapes.move_count >= CRMD_PARALLEL_BODIES) return true;
    for (int i = 0; i < CRMD_FEATURES; i++) {
        const crmd_feature *feature = &world->features.at[i];
        if (feature->wants_threads && feature->wants_threads(world)) return true;
    }
    return false;
}

// Gives each feature its turn at a stage that may fail. False when memory runs out.
static bool crmd_try_features(crmd_step_progress *step, crmd_feature_stage stage) {
    for (int i = 0; i < CRMD_FEATURES; i++) {
        const crmd_feature *feature = &step->world->features.at[i];
        if (feature->stage[stage] && !feature->stage[stage](step)) return false;
    }
    return true;
}

// The same at a stage that may not.
static void crmd_run_features(crmd_step_progress *step, crmd_feature_stage stage) {
    const bool succeeded = crmd_try_features(step, stage);
    CRM_ASSERT(succeeded);
}

// Lets the features join islands. A body that they wake has pairs to update, and those may wake more. False when memory
// runs out.
static bool crmd_join_features(crmd_step_progress *step) {
    crmd_world *world = step->world;
    for (;;) {
        step->join_again = false;
        crmd_begin_coupling_edges(world);
        if (!crmd_try_features(step, CRMD_STAGE_JOIN)) return false;
        crmd_end_coupling_edges(world);
        if (!step->join_again && crm_bits_next(&world->pairs.pending, 0) < 0) return true;
        if (!crmd_update_pending_contacts(world)) return false;
    }
}

// Sends the events of the pairs that the solver has flagged, in order of index. False when memory runs out.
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

// Puts every body back where the step found it. Pairs and contacts follow from the bodies, so they are marked as stale.
static void crmd_undo_step(crmd_world *world, int first_event) {
    crmd_body_table *bodies = &world->bodies;
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1))
        crmd_restore_start_state(world, body);
    for (int pair = crm_bits_next(&world->pairs.awake, 0); pair >= 0;
         pair = crm_bits_next(&world->pairs.awake, pair + 1))
        crmd_pair_set(world, pair, CRMD_PAIR_STALE);
    for (int body = crm_bits_next(&bodies->awake, 0); body >= 0; body = crm_bits_next(&bodies->awake, body + 1))
        if (crmd_body_is(world, body, CRMD_JUST_WOKE)) crmd_sleep_body(world, body);
    crmd_finish_breaks(world, false);
    crmd_finish_rules(world, false);
    crmd_withdraw_events(world, first_event);
    world->events.count = world->event_points.count = 0;
    world->awake_graph_changed = true;
}

static bool crmd_solve_task(void *world) { return crmd_solve((crmd_world *)world); }

// The stages that move the bodies. False when memory runs out, or when there are too many new pairs.
static bool crmd_simulate(crmd_step_progress *step) {
    crmd_world *world = step->world;
    const crmd_solver *solver = world->solver;
    crm_stats *stats = &world->stats;

    // Broad phase, over the motion that each body would have if nothing were in its way.
    crmd_run_features(step, CRMD_STAGE_FORCES);
    crmd_recenter_trees(world);
    crmd_predict_sweeps(world);
    if (!crmd_disable_diverged_bodies(world)) return false;
    if (!crmd_find_pairs(world)) return false;
    crmd_time_stage(step, &stats->pairs_ms);

    // Narrow phase.
    if (!crmd_update_contacts(world)) return false;
    if (!crmd_find_crowds_around_large_bodies(world)) return false;
    crmd_time_stage(step, &stats->contacts_ms);

    // Integrate, and solve contacts, joints and the features that join them, in substeps.
    if (!crmd_join_features(step)) return false;
    if (!crmd_prepare_rules(world)) return false;
    if (!crm_pool_share(&world->pool, crmd_solve_task, world)) return false;
    step->substeps = solver->context.substeps;
    if (!crmd_contain_solver_divergence(world)) return false;
    if (!crmd_recover_overlaps(world)) return false;
    if (!crmd_report_contacts(world)) return false;
    if (!crmd_report_overloads(world)) return false;
    crmd_time_stage(step, &stats->solve_ms);

    // Broad phase again, for the bodies that the solver has taken off their predicted paths.
    crmd_measure_sweeps(world);
    if (!crmd_find_pairs(world)) return false;
    crmd_time_stage(step, &stats->pairs_ms);

    // Continuous collision: impacts in time order.
    if (!crmd_resolve_impacts(world)) return false;
    if (!crmd_disable_diverged_bodies(world)) return false;
    if (!crmd_report_breaks(world)) return false;
    if (!crmd_report_stops(world)) return false;
    if (!crmd_reserve_published_events(world)) return false;
    crmd_time_stage(step, &stats->impacts_ms);

    // Features that move along with the bodies. Each adds its own time to the stats. COUPLE is the last that may fail.
    if (!crmd_try_features(step, CRMD_STAGE_COUPLE)) return false;
    crmd_run_features(step, CRMD_STAGE_FOLLOW);

    // Commit the results, and sleep.
    if (world->awake_graph_changed)
        world->bodies.stepped_count = crm_bits_list(&world->bodies.awake, world->bodies.stepped);
    crmd_finish_breaks(world, true);
    crmd_finish_bodies(world);
    crmd_update_crowds(world);
    if (world->any_thinned) crmd_restore_thinned_pairs(world);
    crmd_run_features(step, CRMD_STAGE_COMMIT);
    crmd_sleep_islands(world);
    crmd_run_features(step, CRMD_STAGE_SLEEP);
    crmd_finish_rules(world, true);
    crmd_time_stage(step, &stats->finish_ms);

    stats->contacts = solver->contacts.count;
    stats->islands = solver->islands.count;
    return true;
}

// What the thread pool runs on the calling thread, while the others stand by for its parallel loops.
static void crmd_step_on_main_thread(void *context) {
    crmd_step_progress *step = (crmd_step_progress *)context;
    crmd_world *world = step->world;
    const float seconds = step->seconds;
    const int parts = crmd_step_parts(seconds);
    CRM_CLEAR(world->stats);
    step->clock_ms = crm_milliseconds();
    step->seconds = world->seconds = seconds / (float)parts;
    bool simulated = parts == 1 || crmd_begin_long_step(world);
    for (int part = 0; part < parts && simulated; part++) {
        const int first_event = part ? world->pending_events.count : 0;
        world->later_seconds = (float)(parts - 1 - part) * world->seconds;
        const int most_frozen = world->stats.lost_time; // a trapped body is frozen again in each part
        world->stats.lost_time = 0;
        simulated = crmd_simulate(step);
        world->stats.lost_time = crm_max_int(world->stats.lost_time, most_frozen);
        world->pairs.after_failed_step = !simulated;
        world->steps++;
        if (!simulated) {
            crmd_run_features(step, CRMD_STAGE_UNDO);
            crmd_undo_step(world, first_event);
            break;
        }
        if (parts > 1) crmd_end_step_part(world, step->seconds_taken, first_event);
        step->seconds_taken += world->seconds;
    }
    if (parts > 1) crmd_end_long_step(world, step->seconds_taken);
    step->seconds = world->seconds = seconds;
    if (!simulated) return;
    step->seconds_taken = seconds;
    crmd_publish_events(world);
    crmd_time_stage(step, &world->stats.finish_ms);
    world->stats.step_ms = step->total_ms;
}

float crmd_step(crmd_world *world, float seconds) {
    CRM_ASSERT(world->solver && world->impacts);
    crmd_step_progress step = {world, seconds, 0, 0, 0, 0, false};

    if (!crmd_try_features(&step, CRMD_STAGE_PREPARE)) return 0;

    const bool calls_game = world->hooks.given.filter || world->hooks.given.pre_solve;
    (calls_game ? crm_pool_run_here : crm_pool_run)(&world->pool, crmd_step_on_main_thread, &step, // crmd_simulate
                                                    crmd_step_wants_threads(world));
    if (step.seconds_taken < seconds) return step.seconds_taken;

    crmd_run_features(&step, CRMD_STAGE_SETTLE);
    return seconds;
}
