// The steps that edits of a height field and of a chain have in common.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/terrain_carry.h"
#include "world/terrain.h"

// Starts an edit of the parts from `first` to `last`, which `stored` bounds, before and after, without the scale.
CRM_INTERNAL crmd_terrain_motion crmd_begin_surface_edit(crmd_world *world, int shape, crmd_bounds stored, int first,
                                                         int last);

// Does what can fail in any such edit, and gives the terrain parts of its own. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_surface_edit(crmd_terrain_motion *motion);

// Updates the world for parts that have changed, or reports that memory ran out before they did. Facets carry things
// along only if `motion` has a facet_before.
CRM_INTERNAL crm_status crmd_end_surface_edit(crm_call call, crmd_terrain_motion *motion, bool changed);

// Checks that materials[i] is the index of one of a terrain's.
CRM_INTERNAL bool crmd_check_material_index(crm_call call, const crmd_terrain *terrain, const uint8_t *materials,
                                            int i);

// Keeps a terrain's edit_hash up to date with a change to one float or one material, each numbered from zero.
CRM_INTERNAL void crmd_store_number(crmd_terrain_parts *parts, int index, float *stored, float value);
CRM_INTERNAL void crmd_store_material(crmd_terrain_parts *parts, uint8_t *materials, int index, uint8_t value);

// Tells a copy that the parts are stored in another way than before, which their edit_hash does not show.
CRM_INTERNAL void crmd_mark_parts_rebuilt(crmd_terrain_parts *parts, const void *change, size_t size);
