// The layouts of effects and regions in a saved world, and the checks on loading them.
// What is marked as meaning is frozen: a change to it is a new version of the format (docs/save-format.md).
#include "features/forces/save.h"

#include "base/memory.h"
#include "base/slots.h"
#include "base/table.h"
#include "features/forces/records.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/effects.h"
#include "world/layouts.h"
#include "world/saved_slots.h"
#include "world/world.h"

static const crm_field crmd_floor_layout[] = {CRM_CHOICE(crmd_floor, footing, CRM_MEANING, CRM_FLOOR_DRIVING),
                                              CRM_KEPT(crmd_floor, friction, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_floor, rolling_resistance, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_floor, spin_friction, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_floor, gravity, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_floor, wheelbase, CRM_AS_NUMBER),
                                              CRM_KEPT(crmd_floor, steering, CRM_AS_NUMBER),
                                              CRM_END(crmd_floor, "")};

static const crm_field crmd_effects_layout[] = {CRM_FLAG(crmd_effects, own_gravity, CRM_MEANING),
                                                CRM_KEPT(crmd_effects, gravity, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, linear_drag, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, quadratic_drag, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, thrust, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, thrust_point, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, brake, CRM_AS_NUMBER),
                                                CRM_KEPT(crmd_effects, brake_torque, CRM_AS_NUMBER),
                                                CRM_NESTED(crmd_effects, floor, CRM_MEANING, crmd_floor_layout),
                                                CRM_END(crmd_effects, "")};

static const crm_field crmd_region_record_layout[] = {
    CRM_KEPT(crmd_region_record, slot, CRM_AS_INDEX),
    CRM_CHOICE(crmd_region_record, type, CRM_MEANING, CRM_PLANE),
    CRM_KEPT(crmd_region_record, ignore, CRM_AS_WORD),
    CRM_KEPT(crmd_region_record, replaces_gravity, CRM_AS_WORD),
    CRM_KEPT(crmd_region_record, position, CRM_AS_DOUBLE),
    CRM_KEPT(crmd_region_record, axes, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, half, CRM_AS_NUMBER),
    CRM_NESTED(crmd_region_record, bounds, CRM_MEANING, crmd_bounds_layout),
    CRM_KEPT(crmd_region_record, gravity, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, flow, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, attraction, CRM_AS_NUMBER),
    CRM_KEPT(crmd_region_record, attraction_radius, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, drag, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, density, CRM_AS_AMOUNT),
    CRM_KEPT(crmd_region_record, drag_coefficient, CRM_AS_AMOUNT),
    CRM_END(crmd_region_record, "")};

static bool crmd_check_loaded_regions(crm_archive *archive, const crmd_force_table *forces) {
    bool valid = forces->regions.count == forces->region_slots.used && forces->regions.count <= CRMD_MAX_REGIONS;
    for (int i = 0; valid && i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        valid = crm_slots_contain(&forces->region_slots, region->slot) && region->type != CRM_CAPSULE &&
                region->type != CRM_HULL && crmd_smallest(region->half) >= 0;
        for (int k = 0; k < i; k++) valid &= forces->regions.at[k].slot != region->slot;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            valid &= crm_abs(crmd_length(region->axes[axis]) - 1) < CRM_UNIT_TOLERANCE;
    }
    return crm_expect(archive, valid, "a region has no slot of its own, or is no ball, box or plane");
}

bool crmd_serialize_forces(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, crmd_enable_forces(world))) return false;
    crmd_force_table *forces = world->forces;
    const crm_slots *slots = &world->bodies.slots;
    const crm_record_part parts[] = {CRM_EACH(crmd_effects_layout, forces->effects),
                                     CRM_EACH(crmd_vec_layout, forces->roll)};
    if (!CRM_KNOWN_SECTION(archive, "EFFE", slots->used, parts)) return false;
    for (int body = crm_slots_next(slots, 0); body; body = crm_slots_next(slots, body))
        if (!crm_serialize_record(archive, body) ||
            (archive->in && !crmd_check_effects(world, archive->call, &forces->effects[body])))
            return false;
    if (archive->in) forces->stale = true;
    return crmd_serialize_slots(archive, "GIDS", &forces->region_slots) &&
           CRM_SERIALIZE_ARRAY(archive, "REGN", crmd_region_record_layout, forces->regions) &&
           (!archive->in || crmd_check_loaded_regions(archive, forces));
}
