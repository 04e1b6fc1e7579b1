// The public functions on the table of pairings, which overrides the friction and restitution between two materials.
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "world/checks.h"
#include "world/pairings.h"
#include "world/records.h"
#include "world/shapes.h"
#include "world/terrain.h"
#include "world/world.h"

#include <string.h>

// The table is a sorted array, so inserting an entry takes time in proportion to those after it.
enum { CRMD_MAX_PAIRINGS = 16384 };

crm_pairing crmd_world_pairing(const crmd_world *world, const crm_material *a, const crm_material *b) {
    const crm_pairing none = {0, 0, 0};
    if (!world || !crmd_check_material(CRMD_CALL(world), a) || !crmd_check_material(CRMD_CALL(world), b)) return none;
    const crm_material first = crmd_complete_material(a), second = crmd_complete_material(b);
    return crmd_pairing_of(world, &first, &second);
}

static bool crmd_check_paired(crm_call call, const char *field, const crm_material *material) {
    return crm_check_not_null(call, field, material) &&
           (material->id || crm_fail(call, CRM_BAD_ARGUMENT, "%s.id is 0, but the pair table goes by ids", field));
}

static bool crmd_check_pairing(crm_call call, const crm_pairing *pairing) {
    return !pairing ||
           (crm_check_range(call, "pairing.friction", pairing->friction, 0, CRMD_MAX_PAIRING_FRICTION) &&
            crm_check_range(call, "pairing.static_friction", pairing->static_friction, 0, CRMD_MAX_PAIRING_FRICTION) &&
            crm_check_range(call, "pairing.restitution", pairing->restitution, 0, 1));
}

static bool crmd_shape_uses(const crmd_world *world, int shape, uint32_t id) {
    const crmd_shape_record *record = &world->shapes.record[shape];
    for (int i = 0; record->terrain && i < crmd_terrain_of(world, record)->kinds.count; i++)
        if (crmd_terrain_of(world, record)->kinds.at[i].shape.material.id == id) return true;
    return record->material.id == id;
}

crm_status crmd_world_set_pairing(crmd_world *world, const crm_material *a, const crm_material *b,
                                  const crm_pairing *pairing) {
    if (!CRMD_OUTSIDE_HOOK(world)) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_paired(call, "a", a) || !crmd_check_paired(call, "b", b) || !crmd_check_pairing(call, pairing))
        return crmd_failure(world);
    const uint64_t key = crmd_pairing_key(a->id, b->id);
    const int index = crmd_pairing_lower_bound(world, key), count = world->pairings.count;
    const bool existed = index < count && world->pairings.at[index].key == key;
    if (!existed && !pairing) return CRM_OK;
    if (!existed && count == CRMD_MAX_PAIRINGS &&
        !crm_fail(call, CRM_OVER_LIMIT, "the pair table holds at most %d entries", CRMD_MAX_PAIRINGS))
        return crmd_failure(world);
    if (!existed && !CRM_RESERVE(&world->memory, world->pairings, count + 1) && !crmd_out_of_memory(world, call))
        return crmd_failure(world);

    // Insert, replace or remove the entry.
    crmd_pairing_entry *entry = &world->pairings.at[index];
    memmove(entry + (pairing != NULL), entry + existed, (size_t)(count - index - existed) * sizeof *entry);
    world->pairings.count += (pairing != NULL) - existed;
    if (pairing) {
        CRM_CLEAR(*entry);
        entry->key = key;
        entry->pairing = *pairing;
        entry->pairing.static_friction = crm_max(pairing->static_friction, pairing->friction);
    }
    for (int shape = 1; world->pairs.used && shape < world->shapes.slots.all.count; shape++)
        if (crm_slots_in_use(&world->shapes.slots, shape) && crmd_shape_uses(world, shape, a->id))
            crmd_update_shape_pairs(world, shape);
    return CRM_OK;
}
