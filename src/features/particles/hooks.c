// The hooks of particles. They are stepped after all that can fail, and never push a body.
#include "features/particles/hooks.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/memory.h"
#include "collision/terrain_carry.h"
#include "dynamics/validate.h"
#include "features/particles/records.h"
#include "features/particles/save.h"
#include "features/particles/step.h"
#include "world/world.h"

static bool crmd_particles_are_used(const crmd_world *world) {
    return world->particle_sets && world->particle_sets->slots.all.count;
}

static bool crmd_particle_stage(crmd_step_progress *step) {
    crmd_world *world = step->world;
    if (!world->particle_sets) return true;
    crmd_step_particles(world);
    crmd_time_stage(step, &world->stats.particles_ms);
    return true;
}

static bool crmd_particles_want_threads(const crmd_world *world) {
    return crmd_count_particles(world) >= CRMD_PARALLEL_PARTICLES;
}

// Copies only the particles that exist, and not the whole capacity. `from` is null for a free slot.
static void crmd_copy_particle_set(crm_copier *copier, crmd_particle_set *to, const crmd_particle_set *from) {
    crmd_particle_set set;
    CRM_CLEAR(set);
    if (from) set = *from;
    const size_t size = crmd_particle_set_size(set.stride);
    const size_t old_size = to->columns ? crmd_particle_set_size(to->stride) : 0;
    if (size != old_size) crm_copier_replace(copier, &to->columns, old_size, size);
    if (!copier->writing) return;
    const int old_count = size != old_size ? set.stride : to->count; // all of a new block must be zeroed
    to->stride = set.stride;
    for (int column = 0; size && column < CRMD_PARTICLE_COLUMNS; column++)
        crm_copy_items(crmd_particle_column(to, column), old_count, crmd_particle_column(&set, column), set.count,
                       sizeof(float));
    set.columns = to->columns;
    *to = set;
}

static void crmd_copy_particle_sets(crm_copier *copier, crmd_world *to_world, const crmd_world *from_world) {
    if (!crm_copier_provide(copier, &to_world->particle_sets, from_world->particle_sets, sizeof(crmd_particle_sets)))
        return;
    crmd_particle_sets none;
    CRM_CLEAR(none);
    crmd_particle_sets *to = to_world->particle_sets;
    const crmd_particle_sets *from = from_world->particle_sets ? from_world->particle_sets : &none;
    const int count = from->slots.all.count;
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->all, count));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->slots.all.count); i++) {
        const bool exists = i < count && from->all.at[i].columns;
        crmd_copy_particle_set(copier, &to->all.at[i], exists ? &from->all.at[i] : NULL);
    }
    crm_copy_slots(copier, &to->slots, &from->slots);
}

static void crmd_add_particle_stats(const crmd_world *world, crm_stats *stats) {
    stats->particles = crmd_count_particles(world);
}

static void crmd_carry_particles(crmd_world *world, const crmd_terrain_motion *motion) {
    for (int index = crmd_next_particle_set(world, 0); index; index = crmd_next_particle_set(world, index)) {
        const crmd_particle_set *set = &world->particle_sets->all.at[index];
        for (int i = 0; set->def.collide && i < set->count; i++) {
            const crmd_dvec position = crmd_particle_point(set, i);
            const crmd_vec offset = crmd_carry_of_ball(motion, position, set->def.radius, set->def.filter);
            if (crmd_length_squared(offset) > 0) crmd_place_particle(set, i, crmd_point_at(position, offset));
        }
    }
}

#ifdef CAROM_ASSERTIONS
static void crmd_validate_particles(const crmd_world *world) {
    for (int index = crmd_next_particle_set(world, 0); index; index = crmd_next_particle_set(world, index)) {
        const crmd_particle_set *set = &world->particle_sets->all.at[index];
        CRM_ASSERT(set->count <= set->def.capacity);
        for (int column = 0; column < CRMD_PARTICLE_LIFE && !world->loaded; column++)
            CRM_ASSERT(crmd_floats_are_finite(crmd_particle_column(set, column), (size_t)set->count * sizeof(float)));
    }
}
#endif

void crmd_particle_hooks(crmd_feature *hooks) {
    hooks->is_used = crmd_particles_are_used;
    hooks->release = crmd_release_particle_sets;
    hooks->copy = crmd_copy_particle_sets;
    hooks->serialize = crmd_serialize_particle_sets;
    hooks->hash = crmd_hash_particles;
    hooks->stage[CRMD_STAGE_FOLLOW] = crmd_particle_stage;
    hooks->terrain_moved = crmd_carry_particles;
    hooks->wants_threads = crmd_particles_want_threads;
    hooks->add_stats = crmd_add_particle_stats;
    CRM_VALIDATE(hooks->validate = crmd_validate_particles);
}
