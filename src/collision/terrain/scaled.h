// How the operations of faceted terrain apply its scale. The parts are stored unscaled, so a query goes into their
// frame, and each facet comes back out of it.
#pragma once

#include "base/scalar.h"
#include "collision/terrain_kinds.h"
#include "geometry/crease.h"
#include "geometry/probe.h"
#include "geometry/scale.h"
#include "world/terrain.h"

// A stored facet, in the shape's frame.
CRM_INLINE crmd_facet crmd_facet_in_shape(const crmd_terrain *terrain, crmd_facet stored) {
    return terrain->scaled ? crmd_facet_scale(&stored, terrain->scale, terrain->flipped) : stored;
}

// Changes the numbers of a crease's corners from those of the facet in the shape's frame to those that are stored, or
// back.
CRM_INLINE void crmd_renumber_crease(const crmd_terrain *terrain, crmd_crease *crease) {
    if (!terrain->flipped) return;
    crease->corner = crmd_flipped_corner(crease->corner);
    crease->other = crmd_flipped_corner(crease->other);
}

// Visits the facets whose scaled AABBs a probe touches. `probe_stored` does the same for those that are stored.
CRM_INTERNAL void crmd_probe_scaled(const crmd_terrain *terrain, crmd_probe *probe, crmd_probe_op *probe_stored);
