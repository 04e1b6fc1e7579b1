// When an edit moves facets of terrain at a stroke, they carry along what they pass over, so that it is neither buried
// nor left on their other side. It keeps its velocity. The order is: reserve, change the parts, carry.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "collision/terrain_edit.h"
#include "geometry/crease.h"
#include "world/feature.h"
#include "world/world.h"

// How far one body is to be carried.
typedef struct crmd_body_carry {
    crmd_vec offset;
    int body;
} crmd_body_carry;

struct crmd_terrain_motion {
    crmd_edit edit;
    crmd_vec travel; // the farthest that any corner has moved along each axis, before the scale
    // Gives a part that is there now as it was before the edit, unscaled. False if it was a hole.
    bool (*facet_before)(const void *context, int part, crmd_facet *facet);
    const void *context;

    // Working memory, which starts empty.
    CRM_ARRAY(crmd_body_carry) carries;
    CRM_ARRAY(crm_sort_item) order;
    crm_bits carried; // by body
};

// False when memory runs out.
CRM_INTERNAL bool crmd_reserve_carry(crmd_terrain_motion *motion);

// Moves the dynamic bodies, characters and features that the facets have passed over, and with each body those that
// rest on it or are jointed to it.
CRM_INTERNAL void crmd_carry_along(crmd_terrain_motion *motion);

CRM_INTERNAL void crmd_release_carry(crmd_terrain_motion *motion);

// For features: how far a ball in the world is carried.
CRM_INTERNAL crmd_vec crmd_carry_of_ball(const crmd_terrain_motion *motion, crmd_dvec center, float radius,
                                         crm_filter filter);
