// Applies contact rules (collision/contact_rules.h) to the contacts of an impact island.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impact_island.h"
#include "world/rules.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_judge_impact_contact(crmd_world *world, const crmd_impact_island *island,
                                            const crmd_impact_contact *contact);

// Whether a contact that has its manifold may join the island. If not, its pair is ignored for the rest of the step.
// This may invalidate pointers to any crmd_toi_pair.
CRM_INLINE bool crmd_rules_admit(crmd_world *world, const crmd_impact_island *island,
                                 const crmd_impact_contact *contact) {
    return !(world->pairs.flags[contact->pair] & CRMD_PAIR_RULED) || crmd_judge_impact_contact(world, island, contact);
}

// Solves on from the island's solved impulses, until none is over its contact's max_impulse.
CRM_INTERNAL void crmd_limit_impact(const crmd_world *world, crmd_impact_island *island, int iterations);

// Once an island has been reported, and before its trajectories start: shapes give way, and bodies stop. False when
// memory runs out.
CRM_INTERNAL bool crmd_apply_impact_rules(crmd_world *world, crmd_impact_island *island);
