// Any point may be given the speed of the fastest, or of the fastest body that is near. So a rig's reach in a step is
// the sum of how far those two go.
#include "features/rigs/join.h"

#include "base/memory.h"
#include "dynamics/coupling.h"
#include "dynamics/islands.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/neighbors.h"
#include "features/rigs/records.h"
#include "features/rigs/sleep.h"
#include "features/rigs/ties.h"
#include "math/frame.h"
#include "world/sleep.h"

// The share of a stick's length that a body may move against a rig in a substep. The sticks answer a hit only in the
// next substep, so a faster body would open a hole before their strain had raised the rate.
#define CRMD_MAX_STICKS_PER_SUBSTEP 0.25f

// A visit to the neighbours of one rig.
typedef struct crmd_rig_join {
    crmd_world *world;
    crmd_rig_record *rig;
    crmd_vec velocity; // the mean of its points
    float max_travel;  // of a body
    bool woke_body, out_of_memory;
} crmd_rig_join;

static float crmd_predicted_rig_travel(const crmd_world *world, const crmd_rig_record *rig) {
    float speed_squared = 0;
    for (int i = 0; i < rig->point_count; i++)
        speed_squared = crm_max(speed_squared, crmd_length_squared(rig->points[i].velocity));
    float travel = (crm_sqrt(speed_squared) + crmd_length(world->gravity) * world->seconds) * world->seconds;
    for (int i = 0; i < rig->ties.count; i++) {
        const crmd_tie *tie = &rig->ties.at[i];
        if (!tie->body)
            travel =
                crm_max(travel, crmd_distance(crmd_offset_in_rig(rig, tie->target), rig->points[tie->point].position));
    }
    return travel;
}

static void crmd_measure_neighbor_travel(void *context, int body, uint64_t handle) {
    (void)handle;
    crmd_rig_join *join = (crmd_rig_join *)context;
    const crmd_body_sweep *sweep = &join->world->bodies.sweep[body];
    join->max_travel = crm_max(join->max_travel, crmd_length(sweep->predicted_delta) + sweep->predicted_arc);
}

static void crmd_couple_neighbor(void *context, int body, uint64_t handle) {
    (void)handle;
    crmd_rig_join *join = (crmd_rig_join *)context;
    crmd_world *world = join->world;
    if (!crmd_rigs_can_push(world, body)) return;
    join->woke_body |= !crmd_body_is(world, body, CRMD_IS_AWAKE);
    crmd_wake_island(world, body);
    crmd_begin_body_proxy(world, body);
    crmd_rig_record *rig = join->rig;
    const float speed = crmd_distance(world->bodies.velocity[body].linear, join->velocity);
    if (rig->stick_count)
        rig->min_rate = crm_max(rig->min_rate, speed / (CRMD_MAX_STICKS_PER_SUBSTEP * rig->mean_stick_length));
    rig->body = body;
    join->out_of_memory |= !crmd_add_coupling_edge(world, (int)(rig - world->rigs->records.at), body);
}

static void crmd_join_rig(crmd_rig_join *join) {
    crmd_rig_record *rig = join->rig;
    join->velocity = crmd_zero();
    for (int i = 0; i < rig->point_count; i++)
        join->velocity = crmd_add_scaled(join->velocity, rig->points[i].velocity, 1 / (float)rig->point_count);
    join->max_travel = rig->min_rate = 0;
    rig->reach = crmd_predicted_rig_travel(join->world, rig) + rig->max_proxy_offset;
    crmd_visit_rig_neighbors(join->world, rig, rig->reach, crmd_measure_neighbor_travel, join);
    rig->reach += join->max_travel;
    crmd_visit_rig_neighbors(join->world, rig, rig->reach, crmd_couple_neighbor, join);
    for (int i = 0; rig->body && i < rig->point_count; i++) rig->start_velocities[i] = rig->points[i].velocity;
}

bool crmd_join_rigs(crmd_world *world) {
    crmd_rigs *rigs = world->rigs;
    if (!CRM_RESERVE(&world->memory, rigs->proxies, world->bodies.slots.all.count) ||
        !CRM_RESERVE(&world->memory, rigs->awake, rigs->slots.used))
        return false;
    for (int i = 0; i < world->bodies.stepped_count; i++)
        world->bodies.sweep[world->bodies.stepped[i]].flags &= ~(uint32_t)CRMD_IS_COUPLED;
    crmd_rig_join join = {world, NULL, crmd_zero(), 0, true, false};
    while (join.woke_body && !join.out_of_memory) { // which may disturb a rig that has been passed over
        join.woke_body = false;
        rigs->awake.count = world->solver->coupling.edges.count = 0;
        for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
            crmd_rig_record *rig = join.rig = &rigs->records.at[index];
            crmd_update_ties(world, rig);
            rig->body = 0;
            if (!rig->awake && !crmd_rig_is_disturbed(world, rig)) continue;
            if (!rig->awake) rig->sleep_time = 0;
            rig->awake = true;
            rigs->awake.at[rigs->awake.count++] = index;
            crmd_join_rig(&join);
        }
    }
    return !join.out_of_memory;
}

static void crmd_store_neighbor(void *context, int body, uint64_t handle) {
    (void)handle;
    const crmd_rig_join *join = (const crmd_rig_join *)context;
    if (!crmd_body_is(join->world, body, CRMD_IS_DYNAMIC) || !crmd_body_is(join->world, body, CRMD_IS_AWAKE)) return;
    join->rig->max_proxy_offset = crm_max(join->rig->max_proxy_offset, crmd_end_body_proxy(join->world, body));
}

void crmd_store_body_proxies(crmd_world *world) {
    const crmd_coupling *coupling = &world->solver->coupling;
    crmd_rig_join join = {world, NULL, crmd_zero(), 0, false, false};
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        join.rig = &world->rigs->records.at[index];
        join.rig->max_proxy_offset = 0;
        crmd_visit_rig_neighbors(world, join.rig, 0, crmd_store_neighbor, &join);
    }
    for (int i = 0; i < coupling->edges.count; i++) {
        const int body = coupling->edges.at[i].body;
        join.rig = &world->rigs->records.at[coupling->edges.at[i].object];
        crmd_store_neighbor(&join, body, 0);
        crmd_limit_coupling_lag(world, body, crmd_body_proxy_lag(world, body));
    }
}
