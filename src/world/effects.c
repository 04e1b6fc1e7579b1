// Implements effects.h.
#include "world/effects.h"

bool crmd_reserve_effects(crmd_world *world) {
    crmd_force_table *f = world->forces;
    if (!f) return true;
    const crm_column columns[] = {CRM_COLUMN(world->bodies.field_force), CRM_COLUMN(f->effects), CRM_COLUMN(f->roll),
                                  CRM_COLUMN(f->rolling)};
    return crm_table_reserve(&world->memory, &f->table, columns, CRM_COUNT(columns),
                             crm_slots_needed(&world->bodies.slots));
}

void crmd_release_forces(crm_memory *memory, crmd_force_table *forces) {
    if (!forces) return;
    crm_table_release(memory, &forces->table);
    CRM_RELEASE(memory, forces->region_slots.all);
    CRM_RELEASE(memory, forces->regions);
    crm_release(memory, forces, sizeof *forces);
}

bool crmd_open_forces(crmd_world *world) {
    if (world->forces) return true;
    world->forces = (crmd_force_table *)crm_allocate(&world->memory, sizeof *world->forces);
    if (!world->forces) return false;
    CRM_CLEAR(*world->forces);
    if (crmd_reserve_effects(world)) return true;
    crmd_release_forces(&world->memory, world->forces);
    world->forces = NULL;
    return false;
}
