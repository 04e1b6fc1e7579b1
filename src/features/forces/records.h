// Checks the game's effects and regions, and turns them into what the world stores.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/effects.h"
#include "world/world.h"

// The largest drag, density or coefficient, so that their products with a speed stay finite.
#define CRMD_MAX_RATE 1e9f

// Each check is false, with the reason reported, if its value is out of range. This one allows 0 to CRMD_MAX_RATE.
CRM_INTERNAL bool crmd_check_rate(crm_call call, const char *field, float value);

// A gravity may be given only along with the flag that has it used.
CRM_INTERNAL bool crmd_check_own_gravity(crm_call call, bool own, crmd_vec gravity);

CRM_INTERNAL bool crmd_check_effects(const crmd_world *world, crm_call call, const crmd_effects *effects);

// Compares them bit for bit.
CRM_INTERNAL bool crmd_same_effects(const crmd_effects *a, const crmd_effects *b);

CRM_INTERNAL bool crmd_effects_are_none(const crmd_effects *effects);

// For a body that has just been made, in a world that has forces.
CRM_INTERNAL void crmd_init_effects(crmd_world *world, int body, const crmd_effects *effects);

// Has the next step compute the field forces of sleeping bodies too. For when the game puts a body to sleep that has
// changed since its last step.
CRM_INLINE void crmd_invalidate_sleeping_field_forces(crmd_world *world) {
    if (world->forces) world->forces->stale = true;
}

CRM_INTERNAL bool crmd_check_region(const crmd_world *world, crm_call call, const crmd_region_def *def);

// From kg/m^3 to the world's unit. A 2D shape is one metre thick.
CRM_INLINE float crmd_scaled_density(const crmd_world *world, float density) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) density /= world->unit;
    return density;
}

// From a definition that has been checked.
CRM_INTERNAL crmd_region_record crmd_region_record_make(const crmd_world *world, const crmd_region_def *def, int slot);

// Continues the world's hash with the rolls of balls, and the regions.
CRM_INTERNAL uint64_t crmd_hash_forces(const crmd_world *world, uint64_t hash);
