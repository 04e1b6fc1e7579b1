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

// Makes room for more polytopes in the world's table. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_polytopes(crmd_world *world, int count);

// Gives a polytope a slot, for which there is room. The world then holds its owner, or owns it if that is null.
CRM_INTERNAL int crmd_add_polytope(crmd_world *world, crmd_polytope *polytope, crmd_shared_geometry *owner);

// Frees the polytope in a slot, if there is one, or lets go of its owner.
CRM_INTERNAL void crmd_clear_polytope(crm_memory *memory, crmd_shape_table *shapes, int index);

// Fills in the geometric members of a shape's record, but for the slot of its polytope.
CRM_INTERNAL void crmd_store_convex(crmd_shape_record *shape, const crmd_convex *convex, crmd_frame local);

// Frees a polytope and its slot. Index zero is allowed.
CRM_INTERNAL void crmd_release_polytope(crmd_world *world, int index);

// Fills in the geometric members of a shape's record from a checked convex geometry, which `frame` places on its body.
// Its centre in that frame goes to `center`, unless that is null.
CRM_INTERNAL bool crmd_build_convex(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                                    crmd_shape_record *shape, crmd_vec *center);
