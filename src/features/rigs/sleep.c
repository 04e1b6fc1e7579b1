// A coupled rig has a say in its island's test for sleep, and then does as the island does.
#include "features/rigs/sleep.h"

#include "base/fnv.h"
#include "dynamics/coupling.h"
#include "dynamics/islands.h"
#include "features/rigs/body_proxies.h"
#include "features/rigs/neighbors.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"

// m/s. Lower than a body's, since a rope that stops in mid-swing is seen more easily than a crate that stops sliding.
#define CRMD_RIG_SLEEP_SPEED 0.02f

// All that could disturb a rig.
typedef struct crmd_rig_surroundings {
    const crmd_world *world;
    uint64_t hash; // of its neighbours, the regions that it is in, and gravity
    bool has_awake_body, has_moving_anchor;
} crmd_rig_surroundings;

// The hash is a sum, so that the order of the trees does not matter.
static void crmd_add_to_surroundings(void *context, int body, uint64_t handle) {
    crmd_rig_surroundings *surroundings = (crmd_rig_surroundings *)context;
    const crmd_world *world = surroundings->world;
    const bool dynamic = crmd_rigs_can_push(world, body), awake = crmd_body_is(world, body, CRMD_IS_AWAKE);
    const crmd_dframe *frame = &world->bodies.transform[body];
    surroundings->hash += crm_fnv_doubles(crm_fnv_floats(2 * handle + dynamic, &frame->rot, sizeof frame->rot),
                                          &frame->position, sizeof frame->position);
    surroundings->has_awake_body |= awake && dynamic;
    surroundings->has_moving_anchor |= awake && !dynamic && !crmd_velocity_is_zero(&world->bodies.velocity[body]);
}

static crmd_rig_surroundings crmd_rig_surroundings_of(const crmd_world *world, const crmd_rig_record *rig) {
    crmd_rig_surroundings surroundings = {world, 0, false, false};
    crmd_visit_rig_neighbors(world, rig, 0, crmd_add_to_surroundings, &surroundings);
    const crmd_bounds aabb = crmd_bounds_rebase(rig->aabb, crmd_dvec_of(rig->base), crmd_dvec_zero());
    for (int i = 0; world->forces && i < world->forces->regions.count; i++) {
        const crmd_region_record *region = &world->forces->regions.at[i];
        if (crmd_bounds_overlap(region->bounds, aabb))
            surroundings.hash = crm_fnv_floats(surroundings.hash, region,
                                               offsetof(crmd_region_record, drag_coefficient) + sizeof(float));
    }
    surroundings.hash = crm_fnv_floats(surroundings.hash, &world->gravity, sizeof world->gravity);
    return surroundings;
}

bool crmd_rig_is_disturbed(const crmd_world *world, const crmd_rig_record *rig) {
    if (rig->max_proxy_offset > 0) return true;
    const crmd_rig_surroundings now = crmd_rig_surroundings_of(world, rig);
    return now.has_awake_body || now.has_moving_anchor || now.hash != rig->surroundings_hash;
}

static void crmd_wake_rig_neighbor(void *context, int body, uint64_t handle) {
    (void)handle;
    crmd_world *world = (crmd_world *)context;
    if (crmd_rigs_can_push(world, body)) crmd_wake_island(world, body);
}

void crmd_wake_rig(crmd_world *world, crmd_rig_record *rig) {
    if (!rig->awake) crmd_visit_rig_neighbors(world, rig, 0, crmd_wake_rig_neighbor, world);
    rig->awake = true;
    rig->sleep_time = 0;
}

void crmd_time_rig_rest(crmd_world *world, crmd_rig_record *rig, float distance) {
    const float speed = distance / (world->seconds * world->unit);
    const bool held = rig->ties.count || rig->touched, supported = rig->anchored || rig->grounded;
    const bool resting = speed < (held ? CRMD_RIG_SLEEP_SPEED : CRMD_FREE_SLEEP_SPEED) && !rig->never_sleep &&
                         !crmd_rig_surroundings_of(world, rig).has_moving_anchor;
    rig->sleep_time = resting ? rig->sleep_time + world->seconds : 0;
    if (!rig->body) return;
    int *flags = &world->solver->islands.at[world->solver->island_of.at[rig->body]].coupling_flags;
    if (rig->sleep_time < CRMD_SLEEP_TIME) *flags |= CRMD_COUPLING_RESTLESS;
    if (supported && rig->pushes) *flags |= CRMD_COUPLING_SUPPORTS;
    if (!supported && speed >= CRMD_FREE_SLEEP_SPEED) *flags |= CRMD_COUPLING_DRIFTS;
}

void crmd_sleep_rig(crmd_world *world, crmd_rig_record *rig) {
    for (int point = 0; point < rig->point_count; point++) rig->points[point].velocity = crmd_zero();
    rig->surroundings_hash = crmd_rig_surroundings_of(world, rig).hash;
    rig->max_proxy_offset = 0;
    rig->awake = false;
}

void crmd_sleep_rigs(crmd_world *world) {
    const crmd_rigs *rigs = world->rigs;
    const crmd_coupling *coupling = &world->solver->coupling;
    if (world->never_sleep) return;
    for (int i = 0; i < rigs->awake.count; i++) {
        crmd_rig_record *rig = &rigs->records.at[rigs->awake.at[i]];
        const bool island_is_awake = rig->body && crmd_body_is(world, rig->body, CRMD_IS_AWAKE);
        if (rig->sleep_time >= CRMD_SLEEP_TIME && !island_is_awake) crmd_sleep_rig(world, rig);
    }
    for (int i = 0; i < coupling->edges.count; i++) {
        const int body = coupling->edges.at[i].body;
        rigs->proxies.at[body].asleep = !crmd_body_is(world, body, CRMD_IS_AWAKE);
    }
}

uint64_t crmd_hash_rigs(const crmd_world *world, uint64_t hash) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        const crmd_rig_record *rig = &world->rigs->records.at[index];
        hash = crm_fnv_floats(hash + 2 * (uint64_t)index + rig->awake, &rig->base, sizeof rig->base);
        for (int i = 0; i < rig->stick_count; i++) hash = 3 * hash + rig->sticks[i].cut;
        for (int i = 0; i < rig->point_count; i++) {
            hash = crm_fnv_floats(hash, &rig->points[i].position, sizeof(crmd_vec));
            hash = crm_fnv_floats(hash, &rig->points[i].velocity, sizeof(crmd_vec));
        }
    }
    return hash;
}
