// A rig sleeps once it and the bodies that it pushes have all been slow for long enough.
#include "features/rigs/sleep.h"

#include "base/fnv.h"
#include "base/slots.h"
#include "collision/proxies.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/collide.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"

static void crmd_visit_rig_neighbor(void *context, int shape) {
    crmd_rig_neighbor_query *walk = (crmd_rig_neighbor_query *)context;
    const crmd_shape_record *record = &walk->world->shapes.record[shape];
    if (crmd_rig_should_collide(walk->rig, record))
        walk->visit(walk, record->body, crmd_shape_handle(walk->world, shape).id);
}

uint64_t crmd_query_rig_neighbors(crmd_world *world, const crmd_rig_record *rig,
                                  void (*visit)(crmd_rig_neighbor_query *walk, int body, uint64_t handle)) {
    crmd_rig_neighbor_query walk = {world, rig, visit, 0};
    crmd_query_shapes(world, rig->aabb, crmd_visit_rig_neighbor, &walk);
    for (int i = 0; i < rig->ties.count; i++) {
        const crmd_tie *tie = &rig->ties.at[i];
        if (crm_slots_find(&world->bodies.slots, world->tag, tie->handle)) visit(&walk, tie->body, tie->handle);
    }
    return walk.sum;
}

// A sum, so that the order of the trees does not matter.
static void crmd_hash_body_near_rig(crmd_rig_neighbor_query *walk, int body, uint64_t handle) {
    walk->sum += crm_fnv_floats(2 * handle + crmd_rigs_can_push(walk->world, body),
                                &walk->world->bodies.transform[body].frame, sizeof(crmd_frame));
}

uint64_t crmd_hash_rig_surroundings(crmd_world *world, const crmd_rig_record *rig) {
    uint64_t sum = crmd_query_rig_neighbors(world, rig, crmd_hash_body_near_rig);
    for (int i = 0; world->forces && i < world->forces->regions.count; i++)
        if (crmd_bounds_overlap(world->forces->regions.at[i].bounds, rig->aabb))
            sum = crm_fnv_floats(sum, &world->forces->regions.at[i], sizeof(crmd_region_record));
    return crm_fnv_floats(sum, &world->gravity, sizeof world->gravity);
}

static void crmd_wake_carried(crmd_rig_neighbor_query *walk, int body, uint64_t handle) {
    (void)handle;
    crmd_rigs *rigs = walk->world->rigs;
    if (body >= rigs->proxies.capacity || !rigs->proxies.at[body].carried) return;
    rigs->proxies.at[body].carried = false;
    crmd_wake_island(walk->world, body);
}

void crmd_wake_rig(crmd_world *world, crmd_rig_record *rig) {
    if (!rig->awake) crmd_query_rig_neighbors(world, rig, crmd_wake_carried);
    rig->awake = true;
    rig->sleep_time = 0;
}

CRM_INLINE bool crmd_is_pushed_by_rigs(const crmd_world *world, int body) {
    const crmd_body_proxy *proxy = &world->rigs->proxies.at[body];
    return proxy->step_stamp == world->rigs->step_count && proxy->push_substep > 0 &&
           crmd_body_is(world, body, CRMD_IS_AWAKE);
}

// The solver sees a hanging body fall in every step, so only a rig can tell that it is at rest. A body in an island
// with others is left for the solver to judge.
static void crmd_count_reasons_to_stay_awake(crmd_rig_neighbor_query *walk, int body, uint64_t handle) {
    (void)handle;
    const crmd_world *world = walk->world;
    if (!crmd_is_pushed_by_rigs(world, body)) return;
    const crmd_frame start = world->bodies.start_transform[body].frame, end = world->bodies.transform[body].frame;
    const crmd_body_sweep *sweep = &world->bodies.sweep[body];
    const float travel =
        crmd_distance(start.position, end.position) +
        crmd_spin_length(crmd_rot_angle_to(start.rot, end.rot)) * (sweep->max_extent + sweep->convex_radius);
    const float sleep_speed = crm_min(CRMD_RIG_SLEEP_SPEED * world->unit, crmd_sleep_speed_of(world, body));
    walk->sum += travel > sleep_speed * world->seconds || (sweep->flags & CRMD_NEVER_SLEEPS);
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge))
        walk->sum += crmd_edge_joins_island(world, edge);
}

static void crmd_sleep_carried(crmd_rig_neighbor_query *walk, int body, uint64_t handle) {
    (void)handle;
    if (!crmd_is_pushed_by_rigs(walk->world, body)) return;
    walk->world->rigs->proxies.at[body].carried = true;
    crmd_sleep_island(walk->world, body);
}

void crmd_sleep_rigs(crmd_world *world) {
    crmd_rigs *rigs = world->rigs;
    if (!rigs || world->never_sleep) return;
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = &rigs->records.at[rigs->awake.at[i]];
        if (rig->sleep_time > 0 && crmd_query_rig_neighbors(world, rig, crmd_count_reasons_to_stay_awake))
            rig->sleep_time = 0;
    }
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = &rigs->records.at[rigs->awake.at[i]];
        if (rig->sleep_time < CRMD_SLEEP_TIME) continue;
        crmd_query_rig_neighbors(world, rig, crmd_sleep_carried);
        for (int point = 0; point < rig->point_count; point++) rig->points[point].velocity = crmd_zero();
        rig->surroundings_hash = crmd_hash_rig_surroundings(world, rig);
        rig->awake = false;
    }
}

uint64_t crmd_hash_rigs(const crmd_world *world, uint64_t hash) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        const crmd_rig_record *rig = &world->rigs->records.at[index];
        hash += 2 * (uint64_t)index + rig->awake;
        for (int i = 0; i < rig->stick_count; i++) hash = 3 * hash + rig->sticks[i].cut;
        for (int i = 0; i < rig->point_count; i++) {
            hash = crm_fnv_floats(hash, &rig->points[i].position, sizeof(crmd_vec));
            hash = crm_fnv_floats(hash, &rig->points[i].velocity, sizeof(crmd_vec));
        }
    }
    return hash;
}
