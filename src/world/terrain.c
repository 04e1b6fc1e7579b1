// Scales terrain, releases its arrays, and hashes its edits.
#include "world/terrain.h"

#include "geometry/scale.h"
#include "world/shared_geometry.h"

void crmd_set_terrain_scale(crmd_terrain *terrain, crmd_vec scale) {
    terrain->scale = scale;
    terrain->scaled = !crmd_scale_is_one(scale);
    terrain->flipped = terrain->one_sided && crmd_scale_mirrors(scale);
    terrain->has_stored_rises = crmd_is_facet_mesh(terrain) && !terrain->parts->mesh.editable &&
                                crmd_scale_is_uniform(scale) && crmd_smallest(scale) > 0;
    terrain->bounds = crmd_bounds_scale(terrain->parts->bounds, scale);
}

void crmd_release_terrain_parts(crm_memory *memory, crmd_terrain_parts *parts) {
    if (!parts) return;
    CRM_RELEASE(memory, parts->cells);
    crmd_release_facet_mesh(memory, &parts->mesh);
    crmd_release_field(memory, &parts->field);
    crm_release(memory, parts, sizeof *parts);
}

void crmd_release_terrain(crm_memory *memory, crmd_terrain *terrain) {
    CRM_RELEASE(memory, terrain->kinds);
    if (terrain->shared)
        crmd_drop_shared(terrain->shared);
    else
        crmd_release_terrain_parts(memory, terrain->parts);
    CRM_CLEAR(*terrain);
}

void crmd_release_terrains(crm_memory *memory, crmd_shape_table *shapes) {
    for (int i = 0; i < shapes->terrain_slots.all.count; i++) crmd_release_terrain(memory, &shapes->terrains.at[i]);
    CRM_RELEASE(memory, shapes->terrains);
    CRM_RELEASE(memory, shapes->terrain_slots.all);
}

uint64_t crmd_hash_terrains(const crmd_world *world, uint64_t hash) {
    for (int i = 1; i < world->shapes.terrain_slots.all.count; i++) {
        const crmd_terrain_parts *parts = world->shapes.terrains.at[i].parts;
        if (parts) hash += parts->edit_hash * (2 * (uint64_t)i + 1);
    }
    return hash;
}
