// Takes each group of islands through the substeps of a step.
#pragma once

#include "joint/setup.h"
#include "solve/contact_setup.h"
#include "solve/validate_islands.h"

enum {
    CRMD_BATCH_GRAIN = 96 / (CRMD_MAX_POINTS * CRMD_DIMENSIONS), // batches: about a microsecond of work
    CRMD_LARGE_WEIGHT = 2 * CRMD_GROUP_WEIGHT, // a heavier group may be solved before the others, in all the room
    CRMD_SHARED_WEIGHT = 8 * CRMD_GROUP_WEIGHT // below this, sharing a group costs two threads more than they gain
};

typedef enum crmd_pass { CRMD_PREPARE, CRMD_KICK, CRMD_PRESS, CRMD_DRIFT, CRMD_RELAX, CRMD_LEND, CRMD_STORE } crmd_pass;

// One group on its way through a step.
typedef struct crmd_group_work {
    crmd_world *world;
    crm_team *team; // null when one thread has the group to itself
    const crmd_group *group;
    crmd_workspace space;
    crmd_pass pass;
    int substep, color;
    int first_run; // of the rank of joints that is being solved
    bool outwards;
} crmd_group_work;

static void crmd_body_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_tempo *tempo = &world->solver->tempo;
    const crmd_limb_table *limbs = &world->solver->limbs;
    for (int i = begin; i < end; i++) {
        crmd_body_batch *batch = &work->space.bodies[i];
        crmd_limb_batch *jointed = work->group->joints.count ? &work->space.limbs[i] : NULL;
        if (work->pass == CRMD_PREPARE) {
            for (int lane = 0; lane < CRM_LANES; lane++)
                batch->body[lane] =
                    world->solver->bodies
                        .at[work->group->first_body + crm_min_int(i * CRM_LANES + lane, work->group->body_count - 1)];
            crmd_prepare_bodies(world, tempo, batch);
            if (jointed) crmd_prepare_limbs(world, limbs, batch, jointed);
            continue;
        }
        if (jointed && !jointed->any) jointed = NULL;
        const bool first = work->pass == CRMD_KICK && work->substep == 0;
        if (jointed && !first && work->pass != CRMD_LEND) crmd_tug_limbs(world, limbs, batch, jointed);
        switch (work->pass) {
        case CRMD_KICK:
            crmd_kick_bodies(world, batch, first);
            if (jointed) crmd_haul_limbs(world, limbs, tempo, batch, jointed, work->substep == tempo->substeps - 1);
            break;
        case CRMD_DRIFT:
            crmd_drift_bodies(world, tempo, batch);
            if (jointed) crmd_steady_limbs(world, limbs, batch, jointed);
            break;
        case CRMD_LEND:
            if (jointed) crmd_lend_limbs(world, limbs, batch, jointed);
            break;
        default:
            if (jointed) crmd_store_limbs(world, batch, jointed);
            crmd_store_bodies(world, batch);
            break;
        }
    }
}

static void crmd_name_contacts(const crmd_group_work *work, int index, crmd_contact_batch *batch) {
    const crmd_group *group = work->group;
    const bool alone = crmd_color_overflows(work->color);
    const int first = group->color_contacts[work->color] + (alone ? index : index * CRM_LANES);
    const int last = alone ? first : group->color_contacts[work->color + 1] - 1;
    const crmd_link *links = work->world->solver->links.at + group->first_contact;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const crmd_link *link = &links[crm_min_int(first + lane, last)];
        batch->pair[lane] = link->pair;
        batch->body[0][lane] = link->body[0];
        batch->body[1][lane] = link->body[1];
        batch->patch[lane] = work->world->pairs.patch_at[link->pair];
        const crmd_link *ahead = &links[crm_min_int(first + CRM_LANES + lane, last)];
        crmd_prefetch_patch(work->world, ahead->pair);
        CRM_UNROLL for (int side = 0; side < 2; side++) {
            CRM_PREFETCH(&work->world->bodies.place[ahead->body[side]]);
            CRM_PREFETCH(&work->world->bodies.response[ahead->body[side]]);
        }
    }
    batch->anchored = crmd_color_is_anchored(work->color);
}

static void crmd_contact_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_tempo tempo = world->solver->tempo;
    crmd_contact_batch *batches = work->space.contacts + work->group->color_batches[work->color];
    switch (work->pass) {
    case CRMD_PREPARE:
        for (int i = begin; i < end; i++) {
            crmd_name_contacts(work, i, &batches[i]);
            crmd_prepare_contacts(world, &tempo, &batches[i]);
        }
        break;
    case CRMD_PRESS:
        for (int i = begin; i < end; i++) crmd_push_contacts(world, &tempo, &batches[i]);
        break;
    case CRMD_RELAX:
        for (int i = begin; i < end; i++)
            crmd_relax_contacts(world, &tempo, &batches[i], tempo.seconds * (float)(work->substep + 1));
        break;
    default:
        for (int i = begin; i < end; i++) crmd_store_contacts(world, &tempo, &batches[i]);
        break;
    }
}

static void crmd_body_pass(crmd_group_work *work, crmd_pass pass) {
    work->pass = pass;
    crm_team_for(work->team, crmd_body_task, work, crmd_batches_for(work->group->body_count), 4 * CRMD_BATCH_GRAIN);
}

static void crmd_contact_pass(crmd_group_work *work, crmd_pass pass) {
    const int *starts = work->group->color_batches;
    work->pass = pass;
    for (int color = 0; starts[color] < starts[CRMD_COLORS]; color++) {
        // Greedy colouring leaves no colour of a kind empty before one that is not.
        if (starts[color + 1] == starts[color]) color = CRMD_HUES + 1;
        work->color = color;
        crm_team_for(crmd_color_overflows(color) ? NULL : work->team, crmd_contact_task, work,
                     starts[color + 1] - starts[color], CRMD_BATCH_GRAIN);
    }
}

static void crmd_name_joints(const crmd_group_work *work, int index, crmd_joint_batch *batch) {
    const crmd_world *world = work->world;
    const crmd_joint_run *run = &world->solver->runs.at[work->group->joints.first + index];
    const crm_keyed *order = world->solver->joints.at + work->group->joints.first + run->first;
    for (int lane = 0; lane < CRM_LANES; lane++) {
        const int joint = batch->joint[lane] = order[crm_min_int(lane, run->count - 1)].index;
        for (int side = 0; side < 2; side++) batch->body[side][lane] = world->joints.coupling[joint].body[side];
    }
    const crmd_coupling *coupling = &world->joints.coupling[batch->joint[0]];
    for (int side = 0; side < 2; side++) batch->moves[side] = crmd_duty_moves(coupling->duty, side);
    batch->form = coupling->form;
    batch->in_loop = run->in_loop;
    batch->braces = run->braces;
    batch->rows = work->space.rows + run->first_row;
    batch->shares = work->space.shares + run->first_share;
    batch->drives = work->space.drives + run->first_drive;
}

static void crmd_joint_task(void *context, int begin, int end, int worker) {
    (void)worker;
    const crmd_group_work *work = (const crmd_group_work *)context;
    crmd_world *world = work->world;
    const crmd_tempo *tempo = &world->solver->tempo;
    const crmd_limb_table *limbs = &world->solver->limbs;
    const bool relaxes = work->pass == CRMD_RELAX;
    for (int i = work->first_run + begin; i < work->first_run + end; i++) {
        crmd_joint_batch *batch = &work->space.joints[i];
        if (work->pass == CRMD_PREPARE) {
            crmd_name_joints(work, i, batch);
            crmd_prepare_joints(world, limbs, tempo, batch);
            continue;
        }
        if (!work->outwards) {
            if (relaxes) crmd_measure_joints(world, limbs, batch, tempo->seconds * (float)(work->substep + 1));
            if (relaxes || work->substep == 0) crmd_factor_joints(limbs, batch, !batch->in_loop);
            crmd_solve_inwards(world, tempo, batch, !relaxes);
            if (!batch->in_loop) continue;
        }
        crmd_solve_outwards(limbs, batch);
        if (relaxes) crmd_tally_joints(limbs, batch);
        if (relaxes && work->substep == tempo->substeps - 1 && crmd_store_joints(world, tempo, batch))
            crm_atomic_store(&world->solver->any_open, 1);
    }
}

static void crmd_joint_pass(crmd_group_work *work, crmd_pass pass) {
    const crmd_joint_span *span = &work->group->joints;
    if (!span->count) return;
    const crmd_joint_run *runs = work->world->solver->runs.at + span->first;
    if (pass != CRMD_PREPARE) crmd_body_pass(work, CRMD_LEND);
    work->pass = pass;
    work->outwards = false;
    for (int at = 0; at < span->runs; at = runs[at].rank_end) {
        work->first_run = at;
        crm_team_for(work->team, crmd_joint_task, work, runs[at].rank_end - at, CRMD_BATCH_GRAIN);
    }
    work->outwards = true;
    for (int at = span->tree_runs; at > 0 && pass != CRMD_PREPARE; at = work->first_run) {
        work->first_run = runs[at - 1].rank_begin;
        crm_team_for(work->team, crmd_joint_task, work, at - work->first_run, CRMD_BATCH_GRAIN);
    }
}

static crmd_workspace crmd_workspace_of(const crmd_solver *solver, size_t worker) {
    const crmd_room *each = &solver->each;
    const crmd_workspace space = {solver->body_batches.at + worker * (size_t)each->bodies,
                                  solver->contact_batches.at + worker * (size_t)each->contacts,
                                  solver->limb_batches.at + worker * (size_t)each->limbs,
                                  solver->joint_batches.at + worker * (size_t)each->joints,
                                  solver->rows.at + worker * (size_t)each->rows,
                                  solver->shares.at + worker * (size_t)each->shares,
                                  solver->drives.at + worker * (size_t)each->drives};
    return space;
}

static void crmd_solve_group(crmd_world *world, const crmd_group *group, crm_team *team, int worker) {
    const crmd_solver *solver = world->solver;
    crmd_group_work work = {world, team, group, crmd_workspace_of(solver, (size_t)worker), CRMD_PREPARE, 0,
                            0,     0,    false};
    crmd_body_pass(&work, CRMD_PREPARE);
    crmd_contact_pass(&work, CRMD_PREPARE);
    crmd_joint_pass(&work, CRMD_PREPARE);
    for (; work.substep < solver->tempo.substeps; work.substep++) {
        crmd_body_pass(&work, CRMD_KICK);
        crmd_contact_pass(&work, CRMD_PRESS);
        crmd_joint_pass(&work, CRMD_PRESS);
        crmd_body_pass(&work, CRMD_DRIFT);
        crmd_contact_pass(&work, CRMD_RELAX);
        crmd_joint_pass(&work, CRMD_RELAX);
    }
    crmd_contact_pass(&work, CRMD_STORE);
    crmd_body_pass(&work, CRMD_STORE);
}

CRM_INLINE int crmd_group_weight(const crmd_group *group) {
    return group->body_count + group->contact_count + CRMD_JOINT_WEIGHT * group->joints.count;
}

CRM_INLINE bool crmd_group_is_large(const crmd_solver *solver, const crmd_group *group) {
    return crmd_group_weight(group) > solver->large_weight;
}

static void crmd_group_task(void *context, int begin, int end, int worker) {
    crmd_world *world = (crmd_world *)context;
    for (int i = begin; i < end; i++) {
        const crmd_group *group = &world->solver->groups.at[i];
        if (!crmd_group_is_large(world->solver, group)) crmd_solve_group(world, group, NULL, worker);
    }
}

static void crmd_make_room(crmd_room *room, const crmd_group *group) {
    room->bodies = crm_max_int(room->bodies, crmd_batches_for(group->body_count));
    room->contacts = crm_max_int(room->contacts, group->color_batches[CRMD_COLORS]);
    room->limbs = crm_max_int(room->limbs, group->joints.count ? crmd_batches_for(group->body_count) : 0);
    room->joints = crm_max_int(room->joints, group->joints.runs);
    room->rows = crm_max_int(room->rows, group->joints.rows);
    room->shares = crm_max_int(room->shares, group->joints.shares);
    room->drives = crm_max_int(room->drives, group->joints.drives);
}

static bool crmd_reserve_workspaces(crmd_world *world) {
    crmd_solver *solver = world->solver;
    crm_memory *memory = &world->memory;
    const int workers = world->team.size;
    const int weight = solver->bodies.count + solver->links.count + CRMD_JOINT_WEIGHT * solver->joints.count;
    crmd_room large = {1, 1, 1, 1, 1, 1, 1}, *each = &solver->each;
    solver->large_weight = crm_max_int(CRMD_LARGE_WEIGHT, weight / (2 * workers));
    CRM_CLEAR(*each);
    for (int i = 0; i < solver->groups.count; i++)
        crmd_make_room(crmd_group_is_large(solver, &solver->groups.at[i]) ? &large : each, &solver->groups.at[i]);
    return CRM_RESERVE_FRESH(memory, solver->body_batches, crm_max_int(large.bodies, workers * each->bodies)) &&
           CRM_RESERVE_FRESH(memory, solver->contact_batches, crm_max_int(large.contacts, workers * each->contacts)) &&
           CRM_RESERVE_FRESH(memory, solver->limb_batches, crm_max_int(large.limbs, workers * each->limbs)) &&
           CRM_RESERVE_FRESH(memory, solver->joint_batches, crm_max_int(large.joints, workers * each->joints)) &&
           CRM_RESERVE_FRESH(memory, solver->rows, crm_max_int(large.rows, workers * each->rows)) &&
           CRM_RESERVE_FRESH(memory, solver->shares, crm_max_int(large.shares, workers * each->shares)) &&
           CRM_RESERVE_FRESH(memory, solver->drives, crm_max_int(large.drives, workers * each->drives));
}

static crmd_tempo crmd_tempo_for(const crmd_world *world) {
    crmd_tempo tempo;
    // A step that is a whole number of substeps but for rounding gets no more than that.
    tempo.substeps = 1 + (int)crm_clamp(world->seconds * world->substep_rate - 0.01f, 0, CRMD_MAX_SUBSTEPS - 1);
    tempo.seconds = world->seconds / (float)tempo.substeps;
    tempo.rate = 1 / tempo.seconds;
    const float rate = crm_min(world->substep_rate, tempo.rate);
    tempo.springs[0] = crmd_spring_make(CRMD_CONTACT_STIFFNESS * rate, CRMD_CONTACT_DAMPING, tempo.seconds);
    tempo.springs[1] = crmd_spring_make(2 * CRMD_CONTACT_STIFFNESS * rate, CRMD_CONTACT_DAMPING, tempo.seconds);
    tempo.springs[2] = crmd_spring_make(CRMD_LIMB_STIFFNESS * rate, CRMD_CONTACT_DAMPING, tempo.seconds);
    tempo.limit_spring = crmd_spring_make(CRMD_LIMIT_STIFFNESS * rate, CRMD_LIMIT_DAMPING, tempo.seconds);
    tempo.loop_spring = crmd_spring_make(CRMD_LOOP_STIFFNESS * rate, CRMD_LOOP_DAMPING, tempo.seconds);
    tempo.push_out = CRMD_PUSH_OUT * world->unit;
    tempo.breakaway = CRMD_BREAKAWAY * world->unit;
    return tempo;
}

static void crmd_weigh_burdens(crmd_world *world) {
    const crmd_solver *solver = world->solver;
    float *load = solver->borne.at;
    for (int i = 0; i < solver->burdens.count; i++) load[solver->burdens.at[i].body] = 0;
    for (int i = 0; i < solver->links.count; i++) {
        const crmd_link *link = &solver->links.at[i];
        const float push = crmd_patch_push(crmd_patch_of(world, link->pair));
        for (int side = 0; side < 2; side++) load[link->body[side]] = crm_max(load[link->body[side]], push);
    }
    for (int i = 0; i < solver->burdens.count; i++)
        crmd_lend_ballast(world, &solver->burdens.at[i], load[solver->burdens.at[i].body]);
}

// Moves every awake dynamic body to the end of the step, and raises the world's signal if it noticed any contact.
// False, with nothing moved, when memory runs out.
static bool crmd_solve(crmd_world *world) {
    crmd_solver *solver = world->solver;
    if (world->islands_changed) {
        world->bodies.stepped_count = crm_bits_list(&world->bodies.awake, world->bodies.stepped);
        if (!crmd_form_islands(world) || !crmd_reserve_workspaces(world)) return false;
        world->islands_changed = false;
    }
    CRM_VALIDATE(crmd_validate_islands(world));
    solver->tempo = crmd_tempo_for(world);
    crm_atomic_store(&world->signal, 0);
    crm_atomic_store(&solver->any_open, 0);
    const int burdens = crmd_length_squared(world->gravity) > CRM_TINY ? solver->burdens.count : 0;
    if (burdens) crmd_weigh_burdens(world);
    const int shared_weight = CRMD_SHARED_WEIGHT / crm_min_int((world->team.size + 1) / 2, 4);
    for (int i = 0; i < solver->groups.count; i++) {
        const crmd_group *group = &solver->groups.at[i];
        // Joints do more work for each body that they touch, and so repay sharing sooner.
        const bool shared = crmd_group_weight(group) + 3 * CRMD_JOINT_WEIGHT * group->joints.count > shared_weight;
        if (crmd_group_is_large(solver, group)) crmd_solve_group(world, group, shared ? &world->team : NULL, 0);
    }
    crm_team_for(&world->team, crmd_group_task, world, solver->groups.count, 1);
    for (int i = 0; i < burdens; i++) crmd_return_ballast(world, &solver->burdens.at[i]);
    return true;
}
