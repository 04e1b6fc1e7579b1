// Gives each island a substep rate of its own, so that its contacts are as stiff as its loads need and no stiffer.
//
// A soft contact's frequency is a fixed fraction of the substep rate. So at m times the rate it is m^2 times as stiff
// for m times the work, and nothing else changes: the masses stay true, and momentum exact.
#pragma once

#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// The multiplier m goes 1, 1.5, 2, 3, 4, 6 and so on up to 64. Islands at the same level can share SIMD batches.
enum { CRMD_SUBSTEP_LEVELS = 13 };

CRM_INLINE float crmd_level_multiplier(int level) { return (float)((2 + level % 2) << level / 2) / 2; }

// What a body that is flagged for a heavy impact is held by. An island has the last that applies to any of its own.
typedef enum crmd_heavy_impact {
    CRMD_NO_HEAVY_IMPACT,
    CRMD_IMPACT_ON_CONTACTS,
    CRMD_IMPACT_ON_JOINTS, // each kind after this is for four times the mass ratio, and has half the leak
    CRMD_HEAVY_IMPACT_KINDS = CRMD_IMPACT_ON_JOINTS + 3
} crmd_heavy_impact;

// The length of a substep and the softness of constraints at a level, for the step that is being taken.
CRM_INTERNAL crmd_step_context crmd_step_context_at(const crmd_world *world, int level, crmd_heavy_impact heavy_impact);

// The lower of `level` and the highest that an island can afford.
CRM_INTERNAL int crmd_affordable_level(const crmd_island *island, int level);

// The level for an island with new bodies, whose loads are not known yet.
CRM_INTERNAL int crmd_first_step_level(const crmd_world *world, const crmd_island *island);

// For a pair that is flagged as CRMD_PAIR_HEAVY_IMPACT: raises its island to the level at which the heavier body stops
// in a short distance, for this step.
CRM_INTERNAL void crmd_add_heavy_impact(const crmd_world *world, crmd_island *island, int pair);

// Before a step's solve: raises the level of each island whose jointed bodies turn too fast for it. True if any rises.
CRM_INTERNAL bool crmd_raise_levels_for_joints(crmd_world *world, const crm_sort_item *joints);

// Whether an island's strains are to be measured in this step.
CRM_INTERNAL bool crmd_strain_is_due(const crmd_world *world, const crmd_island *island);

// Once an island's strains have been measured: sets the level for its next step. True if that is a change.
CRM_INTERNAL bool crmd_update_substep_level(crmd_world *world, const crmd_island *island);
