// Shares groups of islands (dynamics/islands.h) among the threads, and sizes their workspaces.
//
// A small group is solved from start to finish by one thread, in that thread's workspace, so that its batches stay in
// cache. Large groups are solved one after another, and the threads may share each pass.
#include "dynamics/solver.h"

#include "base/assert.h"
#include "base/atomic.h"
#include "base/bits.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/thread_pool.h"
#include "dynamics/contact_solver.h"
#include "dynamics/group_solver.h"
#include "dynamics/integrate.h"
#include "dynamics/islands.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/loop_stretch.h"
#include "dynamics/substeps.h"
#include "dynamics/validate_islands.h"
#include "world/work.h"

enum {
    CRMD_LARGE_COST = 2 * CRMD_GROUP_COST, // the minimum cost of a large group
    CRMD_SHARED_COST = 8 * CRMD_GROUP_COST // under this, two threads solve a group more slowly than one
};

// What a joint adds towards that. It does more work for each body that it touches, so threads pay off sooner.
enum { CRMD_SHARED_JOINT_COST = 3 * CRMD_JOINT_COST };

// An estimate of the work and the memory that a group takes.
CRM_INLINE int crmd_group_cost(const crmd_group *group) {
    return group->body_count + group->contact_count + CRMD_JOINT_COST * group->joints.count;
}

CRM_INLINE bool crmd_group_is_large(const crmd_solver *solver, const crmd_group *group) {
    return crmd_group_cost(group) > solver->large_cost || group->coupled_island >= 0;
}

static void crmd_group_task(void *context, int begin, int end, int worker) {
    crmd_world *world = (crmd_world *)context;
    for (int i = begin; i < end; i++) {
        crmd_group *group = &world->solver->groups.at[i];
        if (!crmd_group_is_large(world->solver, group)) crmd_solve_group(world, group, NULL, worker);
    }
    crm_lanes_leave();
}

static void crmd_fit_workspace(crmd_workspace_size *size, const crmd_group *group) {
    size->bodies = crm_max_int(size->bodies, crmd_batches_for(group->body_count));
    size->contacts = crm_max_int(size->contacts, group->color_batches[CRMD_COLORS]);
    size->links = crm_max_int(size->links, group->joints.count ? crmd_batches_for(group->body_count) : 0);
    size->joints = crm_max_int(size->joints, group->joints.runs);
    size->rows = crm_max_int(size->rows, group->joints.rows);
    size->factors = crm_max_int(size->factors, group->joints.factors);
    size->drives = crm_max_int(size->drives, group->joints.drives);
}

// The blocks that hold both the `large` group's batches of one kind, and all the workers' at once.
static int64_t crmd_blocks_for(size_t batch_size, int large, int workers, int per_worker) {
    const int64_t bytes = (int64_t)batch_size * crm_max_int(large, workers * per_worker);
    return (bytes + CRM_ALIGNMENT - 1) / CRM_ALIGNMENT;
}

// Each worker's workspace fits any small group. A large group uses the same arrays from their start.
static bool crmd_reserve_workspaces(crmd_world *world) {
    crmd_solver *solver = world->solver;
    crm_memory *memory = &world->memory;
    const int workers = world->pool.size;
    const int cost = solver->bodies.count + solver->contacts.count + CRMD_JOINT_COST * solver->joints.count;
    crmd_workspace_size large = {1, 1, 1, 1, 1, 1, 1}, *per_worker = &solver->workspace_size;
    solver->large_cost = crm_max_int(CRMD_LARGE_COST, cost / (2 * workers));
    CRM_CLEAR(*per_worker);
    for (int i = 0; i < solver->groups.count; i++)
        crmd_fit_workspace(crmd_group_is_large(solver, &solver->groups.at[i]) ? &large : per_worker,
                           &solver->groups.at[i]);
    const int64_t bodies = crmd_blocks_for(sizeof(crmd_body_batch), large.bodies, workers, per_worker->bodies);
    const int64_t contacts = crmd_blocks_for(sizeof(crmd_contact_batch), large.contacts, workers, per_worker->contacts);
    const int64_t links = crmd_blocks_for(sizeof(crmd_link_batch), large.links, workers, per_worker->links);
    const int64_t joints = crmd_blocks_for(sizeof(crmd_joint_batch), large.joints, workers, per_worker->joints);
    const int64_t rows = crmd_blocks_for(sizeof(crmd_constraint_row_x8), large.rows, workers, per_worker->rows);
    const int64_t factors = crmd_blocks_for(sizeof(crm_lanes), large.factors, workers, per_worker->factors);
    const int64_t drives = crmd_blocks_for(sizeof(crmd_drive_x8), large.drives, workers, per_worker->drives);
    return CRM_RESERVE_FRESH(memory, solver->body_batches, bodies) &&
           CRM_RESERVE_FRESH(memory, solver->contact_batches, contacts) &&
           CRM_RESERVE_FRESH(memory, solver->link_batches, links) &&
           CRM_RESERVE_FRESH(memory, solver->joint_batches, joints) && CRM_RESERVE_FRESH(memory, solver->rows, rows) &&
           CRM_RESERVE_FRESH(memory, solver->factors, factors) && CRM_RESERVE_FRESH(memory, solver->drives, drives);
}

// A loop is factored at the start of a step, and again in each substep.
static void crmd_count_group_work(crmd_world *world, const crmd_group *group) {
    const crmd_solver *solver = world->solver;
    const int64_t substeps = (int)((float)solver->context.substeps * crmd_level_multiplier(group->level));
    crmd_count_work(world, CRMD_WORK_OF_ITERATION, crmd_group_cost(group) * substeps);
    for (int i = 0; i < group->joints.loops; i++) {
        const crmd_loop *loop = &solver->loops.loops.at[group->joints.first_loop + i];
        crmd_count_work(world, CRMD_WORK_OF_LOOP_ROW, loop->row_count * substeps);
        crmd_count_work(world, CRMD_WORK_OF_BLOCK, loop->products * (substeps + 1));
    }
}

bool crmd_run_solver(crmd_world *world) {
    crmd_solver *solver = world->solver;
    if (world->awake_graph_changed || crmd_raise_levels_for_joints(world, solver->joints.at)) {
        world->awake_graph_changed = true;
        world->bodies.stepped_count = crm_bits_list(&world->bodies.awake, world->bodies.stepped);
        if (!crmd_build_islands(world) || !crmd_reserve_workspaces(world)) return false;
        world->awake_graph_changed = false;
    }
    if (world->any_can_roll && !CRM_RESERVE_FRESH(&world->memory, solver->turned, world->bodies.slots.all.count))
        return false;
    if (world->any_in_crowd &&
        (!CRM_RESERVE_FRESH(&world->memory, solver->rebounds, world->bodies.slots.all.count) ||
         !CRM_RESERVE_FRESH(&world->memory, solver->latest_bounce, world->bodies.slots.all.count)))
        return false;
    CRM_VALIDATE(crmd_validate_islands(world));
    solver->context = crmd_step_context_at(world, 0, CRMD_NO_HEAVY_IMPACT);
    crm_atomic_store(&world->any_contact_event, 0);
    crm_atomic_store(&solver->any_joint_separated, 0);
    crm_atomic_store(&solver->any_bouncy_contact, 0);
    const int shared_cost = CRMD_SHARED_COST / crm_min_int((world->pool.size + 1) / 2, 4);
    for (int i = 0; i < solver->groups.count; i++) {
        crmd_group *group = &solver->groups.at[i];
        const bool shared = crmd_group_cost(group) + CRMD_SHARED_JOINT_COST * group->joints.count > shared_cost;
        if (crmd_group_is_large(solver, group)) crmd_solve_group(world, group, shared ? &world->pool : NULL, 0);
    }
    crm_parallel_for(&world->pool, crmd_group_task, world, solver->groups.count, 1);
    int max_level = 0;
    for (int i = 0; i < solver->groups.count; i++) {
        const crmd_group *group = &solver->groups.at[i];
        crmd_count_group_work(world, group);
        max_level = crm_max_int(max_level, group->level);
        world->awake_graph_changed |= group->level_changed;
    }
    world->awake_graph_changed |= crmd_watch_loops(world, &solver->loops);
    if (solver->groups.count)
        world->stats.substeps = crmd_step_context_at(world, max_level, CRMD_NO_HEAVY_IMPACT).substeps;
    crm_lanes_leave();
    return true;
}
