// Saving finds the first user of each shared hull or terrain with a hash table of their addresses. Only the order of
// the shapes reaches the file.
#include "serialize/geometry_uses.h"

#include "base/slots.h"
#include "geometry/facet_mesh_build.h"
#include "world/checks.h"
#include "world/terrain.h"

static const crm_field crmd_geometry_use_layout[] = {
    CRM_KEPT(crmd_geometry_use, shape, CRM_AS_INDEX), CRM_KEPT(crmd_geometry_use, source, CRM_AS_INDEX),
    CRM_KEPT(crmd_geometry_use, scale, CRM_AS_NUMBER), CRM_END(crmd_geometry_use, "")};

// A shape's hull or parts if they are shared, and else null.
static const void *crmd_shared_data(const crmd_world *world, int shape) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (record->terrain) return crmd_terrain_of(world, record)->shared ? crmd_terrain_of(world, record)->parts : NULL;
    const bool shared = record->polytope && world->shapes.polytope_owners.at[record->polytope];
    return shared ? world->shapes.polytopes.at[record->polytope] : NULL;
}

// Fills in each `source`, by linear probing.
static bool crmd_find_sources(const crmd_world *world, crmd_geometry_uses *uses) {
    int size = 16;
    while (size < 2 * uses->list.count) size *= 2;
    crm_ints firsts = {NULL, 0, 0};
    if (!CRMD_FIT_ARRAY(&uses->memory, firsts, size)) return false;
    for (crmd_geometry_use *use = uses->list.at; use < uses->list.at + uses->list.count; use++) {
        const void *data = crmd_shared_data(world, use->shape);
        if (!data) continue;
        int at = (int)((uint64_t)(uintptr_t)data * UINT64_C(0x9E3779B97F4A7C15) >> 34) & (size - 1);
        while (firsts.at[at] && crmd_shared_data(world, firsts.at[at]) != data) at = (at + 1) & (size - 1);
        if (!firsts.at[at]) firsts.at[at] = use->shape;
        use->source = firsts.at[at];
    }
    CRM_RELEASE(&uses->memory, firsts);
    return true;
}

static bool crmd_list_uses(const crmd_world *world, crmd_geometry_uses *uses) {
    const crm_slots *slots = &world->shapes.slots;
    for (int shape = crm_slots_next(slots, 0); shape; shape = crm_slots_next(slots, shape)) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        const bool scaled = record->terrain && crmd_terrain_of(world, record)->scaled;
        const crmd_geometry_use use = {shape, 0, scaled ? crmd_terrain_of(world, record)->scale : crmd_splat(1)};
        if ((scaled || crmd_shared_data(world, shape)) && !CRM_PUSH(&uses->memory, uses->list, use)) return false;
    }
    return !uses->list.count || crmd_find_sources(world, uses);
}

static bool crmd_check_uses(crm_archive *archive, const crmd_world *world, const crmd_geometry_uses *uses) {
    const crmd_shape_table *shapes = &world->shapes;
    for (int i = 0; i < uses->list.count; i++) {
        const crmd_geometry_use *use = &uses->list.at[i];
        if (!crm_expect(archive, crm_slots_contain(&shapes->slots, use->shape) && (!i || use[-1].shape < use->shape),
                        "a use is of no shape, or is out of order") ||
            !crmd_check_scale(archive->call, use->scale))
            return false;
        const bool source_fits = use->source <= use->shape && crm_slots_contain(&shapes->slots, use->source) &&
                                 shapes->record[use->source].type == shapes->record[use->shape].type;
        if (!crm_expect(archive, !use->source || source_fits, "a use's source is no earlier shape of its type"))
            return false;
    }
    return true;
}

bool crmd_serialize_uses(crm_archive *archive, const crmd_world *world, crmd_geometry_uses *uses) {
    CRM_CLEAR(*uses);
    uses->memory.allocator = world->memory.allocator;
    crm_memory *const world_memory = archive->memory;
    archive->memory = &uses->memory;
    bool passed = archive->in || crm_expect_memory(archive, crmd_list_uses(world, uses));
    if (passed && crm_has_optional_section(archive, "USES", 3, uses->list.count > 0))
        passed = CRM_SERIALIZE_ARRAY(archive, "USES", crmd_geometry_use_layout, uses->list) &&
                 (!archive->in || crmd_check_uses(archive, world, uses));
    archive->memory = world_memory;
    return passed;
}
