// Turns a checked geometry, material and filter into what a world stores.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/records.h"
#include "world/world.h"

// Replaces null, and the zeros that stand for defaults.
CRM_INTERNAL crm_material crmd_complete_material(const crm_material *given);

// No layers means the first.
CRM_INLINE crm_filter crmd_complete_filter(crm_filter filter) {
    if (!filter.layers) filter.layers = 1;
    return filter;
}

// Makes room for one more polytope in the world's table. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_polytope(crmd_world *world);

// Frees a polytope and its slot. Index zero is allowed.
CRM_INTERNAL void crmd_release_polytope(crmd_world *world, int index);

// Fills in the geometric members of a shape's record from a checked convex geometry, which `frame` places on its body.
CRM_INTERNAL bool crmd_build_convex(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                                    crmd_shape_record *shape);
