// The public functions on particles.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "features/forces/records.h"
#include "features/particles/records.h"
#include "features/particles/step.h"
#include "world/checks.h"
#include "world/shapes.h"
#include "world/world.h"

#include <string.h>

// What a capacity of zero means.
enum { CRMD_DEFAULT_PARTICLE_CAPACITY = 1024 };

crmd_particles crmd_particles_create(crmd_world *world, const crmd_particles_def *def) {
    crmd_particles handle = {0};
    crmd_particle_set set;
    CRM_CLEAR(set);
    if (def) set.def = *def;
    if (!CRMD_OUTSIDE_HOOK(world) || !crmd_check_particles_def(world, CRMD_CALL(world), &set.def)) return handle;
    if (world->particle_sets && crm_slots_needed(&world->particle_sets->slots) > CRM_MAX_SLOTS &&
        !crm_fail(CRMD_CALL(world), CRM_OVER_LIMIT, "a world holds at most %d sets of particles", CRM_MAX_SLOTS - 1))
        return handle;
    set.emitter_origin = world->origin;
    if (!set.def.capacity) set.def.capacity = CRMD_DEFAULT_PARTICLE_CAPACITY;
    set.def.filter = crmd_complete_filter(set.def.filter);
    set.def.density = crmd_scaled_density(world, set.def.density);
    set.stride = crmd_particle_set_stride(set.def.capacity);
    if (crmd_reserve_particle_set(world))
        set.columns = (float *)crm_allocate(&world->memory, crmd_particle_set_size(set.stride));
    if (!set.columns) {
        crmd_out_of_memory(world, CRMD_CALL(world));
        return handle;
    }
    memset(set.columns, 0, crmd_particle_set_size(set.stride));
    const int index = crm_slots_take(&world->particle_sets->slots);
    // Sets that are left with the same seed still differ.
    set.random_state = ((uint64_t)index << 32 | set.def.seed) * UINT64_C(0x9E3779B97F4A7C15);
    world->particle_sets->all.at[index] = set;
    handle.id = crm_slots_handle(&world->particle_sets->slots, world->tag, index);
    return handle;
}

bool crmd_particles_exists(const crmd_world *world, crmd_particles particles) {
    return world && world->particle_sets && crm_slots_find(&world->particle_sets->slots, world->tag, particles.id);
}

// Null, with a message, for a bad handle.
static crmd_particle_set *crmd_find_particle_set(const crmd_world *world, const char *function,
                                                 crmd_particles particles) {
    crm_slots none;
    CRM_CLEAR(none);
    if (!world) return NULL;
    const int index = crmd_find_slot(world, function, world->particle_sets ? &world->particle_sets->slots : &none,
                                     "particles", particles.id);
    return index && world->particle_sets ? &world->particle_sets->all.at[index] : NULL;
}

crm_status crmd_particles_destroy(crmd_world *world, crmd_particles particles) {
    crmd_particle_set *set = crmd_find_particle_set(world, __func__, particles);
    if (!set) return crmd_failure(world);
    crm_release(&world->memory, set->columns, crmd_particle_set_size(set->stride));
    CRM_CLEAR(*set);
    crm_slots_free(&world->particle_sets->slots, (int)(set - world->particle_sets->all.at));
    return CRM_OK;
}

crmd_emitter crmd_particles_emitter(const crmd_world *world, crmd_particles particles) {
    const crmd_particle_set *set = crmd_find_particle_set(world, __func__, particles);
    crmd_emitter emitter;
    CRM_CLEAR(emitter);
    if (!set) return emitter;
    emitter = set->def.emitter;
    if (!emitter.body.id)
        emitter.position = crmd_export_point(world, crmd_point_at(set->emitter_origin, emitter.position));
    return emitter;
}

crm_status crmd_particles_set_emitter(crmd_world *world, crmd_particles particles, const crmd_emitter *emitter) {
    crmd_particle_set *set = crmd_find_particle_set(world, __func__, particles);
    if (!set || (emitter && !crmd_check_emitter(world, CRMD_CALL(world), emitter))) return crmd_failure(world);
    set->emitter_origin = world->origin;
    if (emitter)
        set->def.emitter = *emitter;
    else
        CRM_CLEAR(set->def.emitter);
    return CRM_OK;
}

crm_status crmd_particles_emit(crmd_world *world, crmd_particles particles, const crmd_emitter *emitter, int count) {
    crmd_particle_set *set = crmd_find_particle_set(world, __func__, particles);
    if (!set || !crm_check_not_null(CRMD_CALL(world), "emitter", emitter) ||
        !crmd_check_emitter(world, CRMD_CALL(world), emitter) ||
        (count < 0 && !crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "count is %d, but must not be negative", count)))
        return crmd_failure(world);
    const int body = emitter->body.id ? crm_slots_find(&world->bodies.slots, world->tag, emitter->body.id) : 0;
    for (; count > 0 && set->count < set->def.capacity; count--)
        crmd_emit_particle(world, set, emitter, world->origin, body, 0);
    return CRM_OK;
}

int crmd_particles_read(const crmd_world *world, crmd_particles particles, crmd_vec *positions, crmd_vec *velocities,
                        float *lives, int capacity) {
    const crmd_particle_set *found = crmd_find_particle_set(world, __func__, particles);
    if (!found || (capacity < 0 && !crm_check_output_array(CRMD_CALL(world), positions, capacity))) return 0;
    // A copy, which the writes below cannot be taken to change.
    const crmd_particle_set set = *found;
    const int count = crm_min_int(set.count, capacity);
    for (int i = 0; positions && i < count; i++) positions[i] = crmd_export_point(world, crmd_particle_point(&set, i));
    for (int i = 0; velocities && i < count; i++) velocities[i] = crmd_particle_get(&set, CRMD_PARTICLE_VELOCITY, i);
    if (lives) memcpy(lives, crmd_particle_column(&set, CRMD_PARTICLE_LIFE), (size_t)count * sizeof *lives);
    return set.count;
}
