// Runs the solver's kernels over the batches of one group. crmd_solve_group has the order of passes.
#include "dynamics/group_solver.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/thread_pool.h"
#include "dynamics/contact_setup.h"
#include "dynamics/contact_solver.h"
#include "dynamics/coupling.h"
#include "dynamics/impulse_limits.h"
#include "dynamics/integrate.h"
#include "dynamics/islands.h"
#include "dynamics/joints/breaking.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/joints/joint_setup.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/loop_solver.h"
#include "dynamics/joints/ordering.h"
#include "dynamics/restitution.h"
#include "dynamics/rolling.h"
#include "dynamics/strain.h"
#include "dynamics/substeps.h"
#include "dynamics/turning.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/joint_records.h"
#include "world/tuning.h"

// Batches: about a microsecond of work.
enum { CRMD_BATCH_GRAIN = 96 / ((int)CRMD_MAX_POINTS * CRMD_DIMENSIONS) };

// Substeps between warm starts from the contacts' own impulses. Meanwhile each body repeats its last change of
// velocity, in which rounding adds up to a force from nowhere.
enum { CRMD_WARM_START_PERIOD = 16 };

// The most times that bounces are passed on before one substep.
enum { CRMD_BOUNCE_ITERATIONS = 3 };

typedef enum crmd_pass {
    CRMD_PASS_PREPARE,
    CRMD_PASS_BOUNCE,
    CRMD_PASS_WARM_START,
    CRMD_PASS_INTEGRATE_VELOCITIES,
    CRMD_PASS_SOLVE,
    CRMD_PASS_UNBIAS, // takes back the velocity with which displaced joints close, before they have moved
    CRMD_PASS_INTEGRATE_POSITIONS,
    CRMD_PASS_RELAX,
    CRMD_PASS_RETRACT, // before the relax pass is repeated
    CRMD_PASS_BEGIN_JOINTS,
    CRMD_PASS_ACCUMULATE,
    CRMD_PASS_MEASURE_STRAIN,
    CRMD_PASS_STORE
} crmd_pass;

// The batches of the group that a thread is solving.
typedef struct crmd_workspace {
    crmd_body_batch *bodies;
    crmd_contact_batch *contacts;
    crmd_link_batch *links;
    crmd_joint_batch *joints;
    crmd_constraint_row_x8 *rows;
    crm_lanes *factors;
    crmd_drive_x8 *drives;
} crmd_workspace;

// The state of one group's solve, which its tasks read.
typedef struct crmd_group_work {
    crmd_world *world;
    crm_thread_pool *pool; // null when one thread has the group to itself
    const crmd_group *group;
    crmd_step_context context;
    crmd_workspace space;
    crmd_pass pass;
    int substep, color;
    int first_run;       // the first joint batch of the level that is being solved
    bool outwards;       // the joint pass is going from the roots to the leaves
    crm_atomic *bounces; // set by a batch that has restitution when it is prepared, and later by one that bounces
    crmd_bounce_pass bounce;
} crmd_group_work;

// A coupled feature reads each body's free_velocity, which this sets to its velocity at the end of the last substep.
CRM_INLINE bool crmd_warm_start_is_due(const crmd_group_work *work) {
    return work->substep % CRMD_WARM_START_PERIOD == 0 || work->group->coupled_island >= 0;
}

// Runs the current pass over batches of bodies. Bodies with joints also have a batch of links
// (dynamics/joints/links.h).
static void crmd_body_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_step_context *step = &work->context;
    const crmd_link_table *links = &world->solver->links;
    for (int i = begin; i < end; i++) {
        crmd_body_batch *batch = &work->space.bodies[i];
        crmd_link_batch *jointed = work->group->joints.count ? &work->space.links[i] : NULL;
        if (work->pass == CRMD_PASS_PREPARE) {
            for (int lane = 0; lane < CRM_LANES; lane++)
                batch->body[lane] =
                    world->solver->bodies
                        .at[work->group->first_body + crm_min_int(i * CRM_LANES + lane, work->group->body_count - 1)];
            crmd_prepare_bodies(world, step, batch);
            if (jointed) crmd_prepare_links(world, links, batch, jointed);
            if (world->any_in_crowd) crmd_clear_rebounds(world, batch);
            continue;
        }
        if (work->pass == CRMD_PASS_BOUNCE) {
            crmd_add_rebounds(world, batch);
            continue;
        }
        if (jointed && !jointed->any_jointed) jointed = NULL;
        const bool warm_started = work->pass == CRMD_PASS_INTEGRATE_VELOCITIES && crmd_warm_start_is_due(work);
        if (jointed && !warm_started && work->pass != CRMD_PASS_BEGIN_JOINTS)
            crmd_end_joint_pass(world, links, batch, jointed);
        switch (work->pass) {
        case CRMD_PASS_WARM_START: CRM_GATHER(batch->free_velocity, world->bodies.velocity, batch->body); break;
        case CRMD_PASS_INTEGRATE_VELOCITIES:
            crmd_integrate_velocities(world, batch, work->substep == 0, warm_started);
            if (jointed) crmd_warm_start_links(world, links, step, batch, jointed, work->substep == step->substeps - 1);
            break;
        case CRMD_PASS_INTEGRATE_POSITIONS:
            if (jointed && work->group->displaced) crmd_move_links_by_bias(world, batch, jointed, step->h);
            crmd_integrate_positions(world, step, batch);
            if (world->any_can_roll) crmd_publish_rotations(world, batch);
            if (jointed) crmd_apply_geometric_stiffness(world, links, batch, jointed);
            break;
        case CRMD_PASS_UNBIAS: break;
        case CRMD_PASS_RETRACT:
            if (jointed) crmd_update_link_inertia(links, batch, jointed);
            break;
        case CRMD_PASS_BEGIN_JOINTS:
            if (jointed) crmd_begin_joint_pass(world, links, batch, jointed);
            break;
        default:
            if (jointed) crmd_store_links(world, batch, jointed);
            crmd_store_bodies(world, batch);
            break;
        }
    }
    crm_lanes_leave();
}

// Fills in which contacts are in batch `index` of the current colour, and prefetches those of the next batch.
static void crmd_assign_contact_lanes(const crmd_group_work *work, int index, crmd_contact_batch *batch) {
    const crmd_group *group = work->group;
    const bool overflow = crmd_color_overflows(work->color);
    const int first = group->color_contacts[work->color] + (overflow ? index : index * CRM_LANES);
    const int last = overflow ? first : group->color_contacts[work->color + 1] - 1;
    CRM_ASSERT(first <= last && last < group->contact_count);
    const crmd_contact_ref *contacts = work->world->solver->contacts.at + group->first_contact;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crmd_contact_ref *contact = &contacts[crm_min_int(first + lane, last)];
        batch->pair[lane] = contact->pair;
        batch->body[0][lane] = contact->body[0];
        batch->body[1][lane] = contact->body[1];
        batch->contact[lane] = work->world->pairs.contact_index[contact->pair];
        const crmd_contact_ref *next = &contacts[crm_min_int(first + CRM_LANES + lane, last)];
        crmd_prefetch_contact(work->world, next->pair);
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            CRM_PREFETCH(&work->world->bodies.transform[next->body[side]]);
            CRM_PREFETCH(&work->world->bodies.inverse_mass[next->body[side]]);
        }
    }
    batch->fixed = crmd_color_is_fixed(work->color);
}

static void crmd_contact_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_step_context step = work->context;
    crmd_contact_batch *batches = work->space.contacts + work->group->color_batches[work->color];
    const float elapsed = step.h * (float)(work->substep + 1), middle = elapsed - 0.5f * step.h;
    bool bounces = false;
    switch (work->pass) {
    case CRMD_PASS_PREPARE:
        for (int i = begin; i < end; i++) {
            crmd_assign_contact_lanes(work, i, &batches[i]);
            crmd_prepare_contacts(world, &step, &batches[i]);
            // Displaced joints move their bodies by more than their velocities say.
            if (!work->group->displaced) crmd_find_turning_contacts(world, step.h, &batches[i]);
            if (world->any_can_roll) crmd_find_rolling_contacts(world, step.h, &batches[i]);
            if (world->any_in_crowd) crmd_prepare_restitution(world, &batches[i]);
            bounces |= batches[i].bounces;
        }
        break;
    case CRMD_PASS_BOUNCE:
        for (int i = begin; i < end; i++)
            if (batches[i].bounces) bounces |= crmd_apply_restitution(world, &batches[i], &work->bounce);
        break;
    case CRMD_PASS_WARM_START:
        for (int i = begin; i < end; i++) crmd_warm_start_contacts(world, &batches[i]);
        break;
    case CRMD_PASS_SOLVE:
        for (int i = begin; i < end; i++) {
            if (batches[i].turns) {
                crmd_begin_turning_substep(world, &batches[i], !crmd_warm_start_is_due(work));
                crmd_set_chord_velocity(&batches[i], middle);
            }
            crmd_solve_contacts(world, &step, &batches[i]);
            if (world->any_impulse_limit) crmd_limit_contact_impulses(world, &step, &batches[i], work->substep, false);
        }
        break;
    case CRMD_PASS_RELAX:
        for (int i = begin; i < end; i++) {
            if (crmd_batch_follows(&batches[i]) || batches[i].turns)
                crmd_follow_contacts(world, step.h, elapsed, &batches[i]);
            if (batches[i].turns) crmd_set_chord_velocity(&batches[i], middle);
            crmd_relax_contacts(world, &step, &batches[i], elapsed);
            if (world->any_impulse_limit) crmd_limit_contact_impulses(world, &step, &batches[i], work->substep, true);
        }
        break;
    case CRMD_PASS_RETRACT:
        for (int i = begin; i < end; i++) crmd_retract_contact_totals(&batches[i]);
        break;
    case CRMD_PASS_MEASURE_STRAIN:
        for (int i = begin; i < end; i++) crmd_measure_contact_strain(world, &step, &batches[i]);
        break;
    default:
        CRM_ASSERT(work->pass == CRMD_PASS_STORE);
        for (int i = begin; i < end; i++) {
            for (int lane = 0; lane < CRM_LANES && i + 1 < end; lane++) {
                CRM_PREFETCH(&world->contacts.record[batches[i + 1].contact[lane]].forces);
                CRM_PREFETCH(&world->contacts.record[batches[i + 1].contact[lane]].cache);
            }
            crmd_store_contacts(world, &step, &batches[i]);
            if (crmd_batch_follows(&batches[i])) crmd_store_rolling_contacts(world, &batches[i]);
        }
        break;
    }
    if (bounces && !crm_atomic_load(work->bounces)) crm_atomic_store(work->bounces, 1);
    crm_lanes_leave();
}

static void crmd_body_pass(crmd_group_work *work, crmd_pass pass) {
    work->pass = pass;
    crm_parallel_for(work->pool, crmd_body_task, work, crmd_batches_for(work->group->body_count), 4 * CRMD_BATCH_GRAIN);
}

static void crmd_contact_pass(crmd_group_work *work, crmd_pass pass) {
    const int *starts = work->group->color_batches;
    work->pass = pass;
    for (int color = 0; starts[color] < starts[CRMD_COLORS]; color++) {
        // Greedy colouring leaves no gaps, so after an empty colour the next in use is in the second set.
        if (starts[color + 1] == starts[color]) color = CRMD_FIRST_FIXED_COLOR;
        work->color = color;
        crm_parallel_for(crmd_color_overflows(color) ? NULL : work->pool, crmd_contact_task, work,
                         starts[color + 1] - starts[color], CRMD_BATCH_GRAIN);
    }
}

static void crmd_assign_joint_lanes(const crmd_group_work *work, int index, crmd_joint_batch *batch) {
    const crmd_world *world = work->world;
    const crmd_joint_run *run = &world->solver->runs.at[work->group->joints.first + index];
    const crm_sort_item *order = world->solver->joints.at + work->group->joints.first + run->first;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const int joint = batch->joint[lane] = order[crm_min_int(lane, run->count - 1)].index;
        for (int side = 0; side < 2; side++) batch->body[side][lane] = world->joints.edge[joint].body[side];
    }
    const crmd_joint_edge *joint_edge = &world->joints.edge[batch->joint[0]];
    for (int side = 0; side < 2; side++) batch->dynamic[side] = crmd_side_is_dynamic(joint_edge->dynamic_sides, side);
    for (int side = 0; side < 2; side++) batch->has_later_joints[side] = run->has_later_joints[side];
    batch->layout = joint_edge->layout;
    batch->in_loop = run->in_loop;
    batch->closes_loop = run->closes_loop;
    batch->factored = run->factored;
    batch->rows = work->space.rows + run->first_row;
    batch->factors = work->space.factors + run->first_factor;
    batch->drives = work->space.drives + run->first_drive;
}

static void crmd_end_joint_substep(const crmd_group_work *work, crmd_joint_batch *batch) {
    crmd_solver *solver = work->world->solver;
    crmd_accumulate_joint_impulses(&solver->links, &work->context, batch);
    if (work->substep == work->context.substeps - 1 && crmd_store_joints(work->world, &work->context, batch))
        crm_atomic_store(&solver->any_joint_separated, 1);
}

// Whether this joint pass has other Jacobians than the last.
CRM_INLINE bool crmd_joints_have_moved(const crmd_group_work *work) {
    return work->pass == CRMD_PASS_RELAX || (work->pass == CRMD_PASS_SOLVE && work->substep == 0);
}

// The relax pass ends the substep while each batch is in cache, unless a joint may break and so have it repeated.
static void crmd_joint_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_step_context *step = &work->context;
    const crmd_link_table *links = &world->solver->links;
    const bool relaxes = work->pass == CRMD_PASS_RELAX;
    for (int i = work->first_run + begin; i < work->first_run + end; i++) {
        crmd_joint_batch *batch = &work->space.joints[i];
        if (work->pass == CRMD_PASS_PREPARE) {
            crmd_assign_joint_lanes(work, i, batch);
            crmd_prepare_joints(world, links, step, batch);
            continue;
        }
        if (work->pass == CRMD_PASS_ACCUMULATE) {
            crmd_end_joint_substep(work, batch);
            continue;
        }
        if (!work->outwards) {
            if (relaxes) crmd_update_jacobians(world, links, batch, step->h * (float)(work->substep + 1));
            if (batch->factored) continue;
            if (crmd_joints_have_moved(work)) crmd_factor_joints(links, step, batch, !batch->in_loop);
            crmd_solve_inwards(world, step, batch, work->pass == CRMD_PASS_SOLVE);
            if (!batch->in_loop) continue;
        }
        crmd_solve_outwards(links, batch);
        if (relaxes && !world->joints.breakable) crmd_end_joint_substep(work, batch);
    }
    crm_lanes_leave();
}

static void crmd_solve_factored_loops(const crmd_group_work *work) {
    crmd_solver *solver = work->world->solver;
    const crmd_joint_span *span = &work->group->joints;
    const bool relaxes = work->pass == CRMD_PASS_RELAX;
    const crmd_loop_pass pass = {work->world,
                                 &solver->links,
                                 &work->context,
                                 &solver->loops,
                                 work->space.joints,
                                 work->pass == CRMD_PASS_SOLVE,
                                 crmd_joints_have_moved(work)};
    for (int i = 0; i < span->loops; i++) crmd_solve_loop(&pass, &solver->loops.loops.at[span->first_loop + i]);
    for (int i = span->tree_runs; i < span->runs && relaxes && !work->world->joints.breakable; i++)
        if (work->space.joints[i].factored) crmd_end_joint_substep(work, &work->space.joints[i]);
    crm_lanes_leave();
}

// Solves joint trees directly, level by level: from the leaves to the roots, and back. Joints in loops are solved on
// the way in.
static void crmd_joint_pass(crmd_group_work *work, crmd_pass pass) {
    const crmd_joint_span *span = &work->group->joints;
    if (!span->count) return;
    const crmd_joint_run *runs = work->world->solver->runs.at + span->first;
    const bool solves = pass == CRMD_PASS_SOLVE || pass == CRMD_PASS_UNBIAS || pass == CRMD_PASS_RELAX;
    if (solves) crmd_body_pass(work, CRMD_PASS_BEGIN_JOINTS);
    work->pass = pass;
    work->outwards = false;
    for (int at = 0; at < span->runs; at = runs[at].level_end) {
        work->first_run = at;
        crm_parallel_for(work->pool, crmd_joint_task, work, runs[at].level_end - at, CRMD_BATCH_GRAIN);
    }
    if (solves && span->loops) crmd_solve_factored_loops(work);
    work->outwards = true;
    for (int at = span->tree_runs; at > 0 && solves; at = work->first_run) {
        work->first_run = runs[at - 1].level_begin;
        crm_parallel_for(work->pool, crmd_joint_task, work, at - work->first_run, CRMD_BATCH_GRAIN);
    }
}

// Breaks the joints that the substep has overloaded, and relaxes again without them.
static void crmd_break_group_joints(crmd_group_work *work) {
    for (int round = 0; round < CRMD_BREAKING_ROUNDS; round++) {
        if (!crmd_break_batched_joints(work->world, &work->world->solver->links, &work->context, work->space.joints,
                                       work->group->joints.runs, round))
            break;
        crmd_body_pass(work, CRMD_PASS_RETRACT);
        crmd_contact_pass(work, CRMD_PASS_RETRACT);
        crmd_contact_pass(work, CRMD_PASS_RELAX);
        crmd_joint_pass(work, CRMD_PASS_RELAX);
    }
    crmd_joint_pass(work, CRMD_PASS_ACCUMULATE);
}

static crmd_workspace crmd_workspace_of(const crmd_solver *solver, size_t worker) {
    const crmd_workspace_size *per_worker = &solver->workspace_size;
    const crmd_workspace space = {(crmd_body_batch *)solver->body_batches.at + worker * (size_t)per_worker->bodies,
                                  (crmd_contact_batch *)solver->contact_batches.at +
                                      worker * (size_t)per_worker->contacts,
                                  (crmd_link_batch *)solver->link_batches.at + worker * (size_t)per_worker->links,
                                  (crmd_joint_batch *)solver->joint_batches.at + worker * (size_t)per_worker->joints,
                                  (crmd_constraint_row_x8 *)solver->rows.at + worker * (size_t)per_worker->rows,
                                  (crm_lanes *)solver->factors.at + worker * (size_t)per_worker->factors,
                                  (crmd_drive_x8 *)solver->drives.at + worker * (size_t)per_worker->drives};
    return space;
}

// Sets the substep level of each of a solved group's islands for the next step. True if any changes.
static bool crmd_update_group_levels(crmd_group_work *work) {
    const crmd_group *group = work->group;
    const crmd_solver *solver = work->world->solver;
    const int *bodies = solver->bodies.at + group->first_body;
    bool measured = false, changed = false;
    for (int first = 0; first < group->body_count;) {
        const crmd_island *island = &solver->islands.at[solver->island_of.at[bodies[first]]];
        first += island->body_count;
        if (!crmd_strain_is_due(work->world, island)) continue;
        if (!measured) {
            for (int i = 0; i < group->body_count; i++) CRM_CLEAR(solver->strains.at[bodies[i]]);
            work->context = crmd_step_context_at(work->world, group->level, CRMD_NO_HEAVY_IMPACT);
            crmd_contact_pass(work, CRMD_PASS_MEASURE_STRAIN);
            measured = true;
        }
        changed |= crmd_update_substep_level(work->world, island);
    }
    return changed;
}

// Bounces the contacts of a crowd that are about to close, and then those that this has made close. That is done at the
// world's own substep rate, whatever the group's level.
static void crmd_bounce_group(crmd_group_work *work) {
    const int period = work->context.substeps / work->world->solver->context.substeps;
    if (work->substep % period) return;
    crmd_bounce_pass *pass = &work->bounce;
    pass->seconds = (float)period * work->context.h;
    pass->first_substep = work->substep == 0;
    for (pass->iteration = 0; pass->iteration < CRMD_BOUNCE_ITERATIONS; pass->iteration++) {
        crm_atomic_store(work->bounces, 0);
        crmd_contact_pass(work, CRMD_PASS_BOUNCE);
        if (!crm_atomic_load(work->bounces)) break;
    }
    if (pass->iteration) crmd_body_pass(work, CRMD_PASS_BOUNCE);
}

// Warm starts the contacts afresh if that is due, and gives coupled features their turn.
static void crmd_begin_substep(crmd_group_work *work) {
    if (work->substep && crmd_warm_start_is_due(work)) {
        crmd_body_pass(work, CRMD_PASS_WARM_START);
        crmd_contact_pass(work, CRMD_PASS_WARM_START);
    }
    if (work->group->coupled_island >= 0)
        crmd_begin_coupled_substep(work->world, work->group->coupled_island, &work->context, work->space.bodies,
                                   work->substep);
}

// Gives the group's constraints of features their turn. No joint pass may be waiting for its body pass.
CRM_INLINE void crmd_constraint_pass(const crmd_group_work *work, crmd_constraint_stage pass) {
    if (!work->group->first_constraint) return;
    const crmd_constraint_turn turn = {pass, work->substep, !crmd_warm_start_is_due(work), &work->context};
    crmd_run_constraints(work->world, work->group->first_constraint, &turn);
}

void crmd_solve_group(crmd_world *world, crmd_group *group, crm_thread_pool *pool, int worker) {
    const crmd_solver *solver = world->solver;
    crm_atomic bounces;
    crm_atomic_store(&bounces, 0);
    crmd_group_work work = {world,
                            pool,
                            group,
                            crmd_step_context_at(world, group->level, group->heavy_impact),
                            crmd_workspace_of(solver, (size_t)worker),
                            CRMD_PASS_PREPARE,
                            0,
                            0,
                            0,
                            false,
                            &bounces,
                            {0, 0, false}};
    crmd_body_pass(&work, CRMD_PASS_PREPARE);
    crmd_contact_pass(&work, CRMD_PASS_PREPARE);
    crmd_joint_pass(&work, CRMD_PASS_PREPARE);
    const int coupled = group->coupled_island;
    const bool has_restitution = crm_atomic_load(&bounces) != 0;
    for (; work.substep < work.context.substeps; work.substep++) {
        if (has_restitution) crmd_bounce_group(&work);
        crmd_begin_substep(&work);
        crmd_body_pass(&work, CRMD_PASS_INTEGRATE_VELOCITIES);
        if (coupled >= 0) crmd_end_coupled_substep(world, work.space.bodies);
        crmd_constraint_pass(&work, CRMD_CONSTRAINTS_PREPARE);
        crmd_constraint_pass(&work, CRMD_CONSTRAINTS_SOLVE);
        crmd_contact_pass(&work, CRMD_PASS_SOLVE);
        crmd_joint_pass(&work, CRMD_PASS_SOLVE);
        if (group->displaced) {
            crmd_body_pass(&work, CRMD_PASS_UNBIAS);
            crmd_joint_pass(&work, CRMD_PASS_UNBIAS);
        }
        crmd_body_pass(&work, CRMD_PASS_INTEGRATE_POSITIONS);
        crmd_constraint_pass(&work, CRMD_CONSTRAINTS_RELAX);
        crmd_contact_pass(&work, CRMD_PASS_RELAX);
        crmd_joint_pass(&work, CRMD_PASS_RELAX);
        if (world->joints.breakable) crmd_break_group_joints(&work);
    }
    if (coupled >= 0) {
        crmd_body_pass(&work, CRMD_PASS_WARM_START);
        crmd_begin_coupled_substep(world, coupled, &work.context, work.space.bodies, work.substep);
    }
    crmd_contact_pass(&work, CRMD_PASS_STORE);
    crmd_body_pass(&work, CRMD_PASS_STORE);
    group->level_changed = crmd_update_group_levels(&work) || group->displaced;
}
