// Implements validate.h.
#include "api/validate.h"

#include "base/assert.h"
#include "dynamics/validate.h"
#include "features/characters/records.h"
#include "features/particles/records.h"
#include "features/rigs/records.h"

#ifdef CAROM_ASSERTIONS
static void crmd_validate_rigs(const crmd_world *world) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        const crmd_rig_record *rig = &world->rigs->records.at[index];
        for (int i = 0; i < rig->point_count && !world->loaded; i++) {
            CRMD_ASSERT_FINITE(rig->points[i].position);
            CRMD_ASSERT_FINITE(rig->points[i].velocity);
        }
        for (int i = 0; i < rig->ties.count; i++) CRM_ASSERT(rig->points[rig->ties.at[i].point].tie == i + 1);
    }
}

static void crmd_validate_particles(const crmd_world *world) {
    for (int index = crmd_next_particle_set(world, 0); index; index = crmd_next_particle_set(world, index)) {
        const crmd_particle_set *set = &world->particle_sets->all.at[index];
        CRM_ASSERT(set->count <= set->def.capacity);
        for (int column = 0; column < CRMD_PARTICLE_LIFE && !world->loaded; column++)
            CRM_ASSERT(crmd_floats_are_finite(crmd_column(set, column), (size_t)set->count * sizeof(float)));
    }
}

static void crmd_validate_characters(const crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_body_index(world, self->body);
        CRM_ASSERT(!body || crmd_character_of(world, body) == self);
        if (body && !world->loaded) CRMD_ASSERT_FINITE(self->state.velocity);
    }
}

void crmd_validate_world(const crmd_world *world) {
    crmd_validate_tables(world);
    crmd_validate_rigs(world);
    crmd_validate_particles(world);
    crmd_validate_characters(world);
}
#endif
