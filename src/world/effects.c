// Allocates, grows and frees the force table, which has a row for every body once any has effects or a region exists.
#include "world/effects.h"

#include "base/assert.h"

bool crmd_reserve_force_rows(crmd_world *world, int rows) {
    crmd_force_table *owner = world->forces;
    CRM_ASSERT(owner);
    const crm_column columns[] = {CRM_COLUMN(world->bodies.field_force), CRM_DESCRIBE_COLUMNS(CRMD_FORCE_COLUMNS)};
    return crm_table_reserve(&world->memory, &owner->table, columns, CRM_COUNT(columns), rows);
}

bool crmd_reserve_effects(crmd_world *world) {
    return !world->forces || crmd_reserve_force_rows(world, crm_slots_needed(&world->bodies.slots));
}

bool crmd_enable_forces(crmd_world *world) {
    if (world->forces) return true;
    world->forces = (crmd_force_table *)crm_allocate_zeroed(&world->memory, sizeof *world->forces);
    if (world->forces && crmd_reserve_effects(world)) return true;
    crmd_release_forces(world);
    return false;
}

void crmd_release_forces(crmd_world *world) {
    crmd_force_table *forces = world->forces;
    if (!forces) return;
    crm_table_release(&world->memory, &forces->table);
    CRM_RELEASE(&world->memory, forces->region_slots.all);
    CRM_RELEASE(&world->memory, forces->regions);
    crm_release(&world->memory, forces, sizeof *forces);
    world->forces = NULL;
    world->bodies.field_force = NULL;
}
