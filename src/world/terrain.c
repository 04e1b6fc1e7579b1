// Releases the arrays of terrain, and hashes its edits.
#include "world/terrain.h"

void crmd_release_terrain(crm_memory *memory, crmd_terrain *terrain) {
    CRM_RELEASE(memory, terrain->kinds);
    CRM_RELEASE(memory, terrain->cells);
    crmd_release_facet_mesh(memory, &terrain->mesh);
    crmd_release_field(memory, &terrain->field);
    CRM_CLEAR(*terrain);
}

void crmd_release_terrains(crm_memory *memory, crmd_shape_table *shapes) {
    for (int i = 0; i < shapes->terrain_slots.all.count; i++) crmd_release_terrain(memory, &shapes->terrains.at[i]);
    CRM_RELEASE(memory, shapes->terrains);
    CRM_RELEASE(memory, shapes->terrain_slots.all);
}

uint64_t crmd_hash_terrains(const crmd_world *world, uint64_t hash) {
    for (int i = 1; i < world->shapes.terrain_slots.all.count; i++)
        hash += world->shapes.terrains.at[i].edit_hash * (2 * (uint64_t)i + 1);
    return hash;
}
