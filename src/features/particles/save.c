// The layouts of particle sets in a saved world, and the checks on loading them.
// What is marked as meaning is frozen: a change to it is a new version of the format (docs/save-format.md).
#include "features/particles/save.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "features/particles/records.h"
#include "world/checks.h"
#include "world/layouts.h"
#include "world/saved_slots.h"
#include "world/world.h"

static const crm_field crmd_emitter_layout[] = {CRM_KEPT(crmd_emitter, position, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, size, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, velocity, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, spread, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, lifetime, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, lifetime_spread, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, rate, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_emitter, body, CRM_AS_LONG),
                                                CRM_END(crmd_emitter, "")};

static const crm_field crmd_particles_def_layout[] = {
    CRM_KEPT(crmd_particles_def, capacity, CRM_AS_INDEX),
    CRM_NESTED(crmd_particles_def, emitter, CRM_MEANING, crmd_emitter_layout),
    CRM_KEPT(crmd_particles_def, seed, CRM_AS_WORD),
    CRM_FLAG(crmd_particles_def, own_gravity, CRM_MEANING),
    CRM_KEPT(crmd_particles_def, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, linear_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, quadratic_drag, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, density, CRM_AS_AMOUNT),
    CRM_NESTED(crmd_particles_def, filter, CRM_MEANING, crmd_filter_layout),
    CRM_FLAG(crmd_particles_def, collide, CRM_MEANING),
    CRM_KEPT(crmd_particles_def, radius, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, restitution, CRM_AS_NUMBER),
    CRM_KEPT(crmd_particles_def, friction, CRM_AS_NUMBER),
    CRM_END(crmd_particles_def, "")};

static const crm_field crmd_particle_set_layout[] = {
    CRM_NESTED(crmd_particle_set, def, CRM_MEANING, crmd_particles_def_layout),
    CRM_KEPT(crmd_particle_set, count, CRM_AS_INDEX),
    CRM_FLAG(crmd_particle_set, has_lifetimes, CRM_MEANING),
    CRM_KEPT(crmd_particle_set, emit_remainder, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_particle_set, random_state, CRM_AS_LONG),
    CRM_ADDED(crmd_particle_set, emitter_origin, CRM_AS_DOUBLE, CRM_DOUBLES_VERSION),
    CRM_END(crmd_particle_set, "columns stride")};

// Checks a set that has been read, and allocates its columns.
static bool crmd_finish_loading_particle_set(crm_archive *archive, const crmd_world *world, crmd_particle_set *set) {
    // The density has been scaled since it was checked, and the emitter's body may be gone.
    crmd_particles_def def = set->def;
    def.density = 0;
    def.emitter.body.id = 0;
    if (!crmd_check_particles_def(world, archive->call, &def) ||
        !crmd_check_count(archive->call, "count", set->count, 0, def.capacity) ||
        !crm_check_range(archive->call, "emit_remainder", set->emit_remainder, 0, 1))
        return false;
    set->stride = crmd_particle_set_stride(def.capacity);
    set->columns = (float *)crm_allocate_zeroed(archive->memory, crmd_particle_set_size(set->stride));
    return crm_expect_memory(archive, set->columns != NULL);
}

bool crmd_serialize_particle_sets(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, !archive->in || crmd_reserve_particle_set(world)) ||
        !crmd_serialize_table_slots(archive, world, "PIDS", &world->particle_sets->slots, crmd_reserve_particle_set))
        return false;
    const crm_slots *slots = &world->particle_sets->slots;
    for (int i = crm_slots_next(slots, 0); i; i = crm_slots_next(slots, i)) {
        crmd_particle_set *set = &world->particle_sets->all.at[i];
        if (!crm_serialize_items(archive, "PSET", crmd_particle_set_layout, set, 1) ||
            (archive->in && !crmd_finish_loading_particle_set(archive, world, set)))
            return false;
        const int columns = archive->version < CRM_DOUBLES_VERSION ? CRMD_PARTICLE_BASE : CRMD_PARTICLE_COLUMNS;
        for (int column = 0; column < columns; column++)
            if (!crm_serialize_items(archive, "PCOL",
                                     column == CRMD_PARTICLE_LIFE ? crm_span_layout : crm_number_layout,
                                     crmd_particle_column(set, column), set->count))
                return false;
    }
    return true;
}
