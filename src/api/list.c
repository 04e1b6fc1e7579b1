// The public functions that list a world's joints, rigs, regions and sets of particles.
#include "base/report.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "features/particles/records.h"
#include "features/rigs/records.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/world.h"

#include <string.h>

// A handle of any kind is only its id. `slots` is null if the world has never had such an object.
static int crmd_list_handles(const crmd_world *world, const char *function, const crm_slots *slots, void *handles,
                             int capacity) {
    if (!world || !crm_check_output_array(crmd_call_in(world, function), handles, capacity) || !slots) return 0;
    for (int index = 1, count = 0; index < slots->all.count && count < capacity; index++) {
        if (!crm_slots_in_use(slots, index)) continue;
        const uint64_t id = crm_slots_handle(slots, world->tag, index);
        memcpy((char *)handles + (size_t)count++ * sizeof id, &id, sizeof id);
    }
    return slots->used;
}

int crmd_world_joints(const crmd_world *world, crmd_joint *joints, int capacity) {
    return crmd_list_handles(world, __func__, world ? &world->joints.slots : NULL, joints, capacity);
}

int crmd_world_rigs(const crmd_world *world, crmd_rig *rigs, int capacity) {
    return crmd_list_handles(world, __func__, world && world->rigs ? &world->rigs->slots : NULL, rigs, capacity);
}

int crmd_world_regions(const crmd_world *world, crmd_region *regions, int capacity) {
    return crmd_list_handles(world, __func__, world && world->forces ? &world->forces->region_slots : NULL, regions,
                             capacity);
}

int crmd_world_particles(const crmd_world *world, crmd_particles *sets, int capacity) {
    return crmd_list_handles(world, __func__, world && world->particle_sets ? &world->particle_sets->slots : NULL, sets,
                             capacity);
}
