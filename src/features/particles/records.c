// Allocates, counts and frees the sets of particles, and checks their definitions.
#include "features/particles/records.h"

#include "features/forces/records.h"
#include "world/checks.h"
#include "world/tuning.h"

int crmd_next_particle_set(const crmd_world *world, int index) {
    while (world->particle_sets && ++index < world->particle_sets->slots.all.count)
        if (world->particle_sets->all.at[index].columns) return index;
    return 0;
}

int crmd_count_particles(const crmd_world *world) {
    int64_t count = 0;
    for (int i = crmd_next_particle_set(world, 0); i; i = crmd_next_particle_set(world, i))
        count += world->particle_sets->all.at[i].count;
    return count < INT32_MAX ? (int)count : INT32_MAX;
}

void crmd_release_particle_sets(crmd_world *world) {
    crm_memory *memory = &world->memory;
    crmd_particle_sets *sets = world->particle_sets;
    if (!sets) return;
    for (int i = 1; i < sets->slots.all.count; i++)
        crm_release(memory, sets->all.at[i].columns, crmd_particle_set_size(sets->all.at[i].stride));
    CRM_RELEASE(memory, sets->all);
    CRM_RELEASE(memory, sets->slots.all);
    crm_release(memory, sets, sizeof *sets);
    world->particle_sets = NULL;
}

bool crmd_check_emitter(const crmd_world *world, crm_call call, const crmd_emitter *emitter) {
    return crmd_check_point(world, call, "emitter.position", emitter->position) &&
           crmd_check_point(world, call, "emitter.size", emitter->size) &&
           crm_check_not_negative(call, "emitter.size", crmd_smallest(emitter->size)) &&
           crmd_check_velocity(world, call, "emitter.velocity", emitter->velocity) &&
           crm_check_range(call, "emitter.spread", emitter->spread, 0, CRMD_MAX_SPEED * world->unit) &&
           crm_check_not_negative(call, "emitter.lifetime", emitter->lifetime) &&
           crm_check_not_negative(call, "emitter.lifetime_spread", emitter->lifetime_spread) &&
           crmd_check_rate(call, "emitter.rate", emitter->rate) &&
           (!emitter->body.id ||
            crmd_find_slot(world, call.function, &world->bodies.slots, "emitter.body", emitter->body.id));
}

bool crmd_check_particles_def(const crmd_world *world, crm_call call, const crmd_particles_def *def) {
    if (def->capacity < 0 || def->capacity > CRMD_MAX_PARTICLES)
        return crm_fail(call, def->capacity < 0 ? CRM_BAD_ARGUMENT : CRM_OVER_LIMIT,
                        "capacity is %d, but must be between 0 and %d", def->capacity, CRMD_MAX_PARTICLES);
    return crmd_check_emitter(world, call, &def->emitter) &&
           crmd_check_own_gravity(call, def->own_gravity, def->gravity) &&
           crmd_check_rate(call, "linear_drag", def->linear_drag) &&
           crmd_check_rate(call, "quadratic_drag", def->quadratic_drag) &&
           (def->density == 0 || crm_check_range(call, "density", def->density, 1 / CRMD_MAX_RATE, CRMD_MAX_RATE)) &&
           crm_check_range(call, "radius", def->radius, 0, CRMD_MAX_LENGTH * world->unit) &&
           crm_check_range(call, "restitution", def->restitution, 0, 1) &&
           crmd_check_rate(call, "friction", def->friction);
}

bool crmd_reserve_particle_set(crmd_world *world) {
    if (!world->particle_sets)
        world->particle_sets = (crmd_particle_sets *)crm_allocate_zeroed(&world->memory, sizeof *world->particle_sets);
    return world->particle_sets && crm_slots_reserve(&world->memory, &world->particle_sets->slots) &&
           CRM_RESERVE(&world->memory, world->particle_sets->all, crm_slots_needed(&world->particle_sets->slots));
}
