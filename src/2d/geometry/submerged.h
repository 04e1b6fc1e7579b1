// Submerged areas for buoyancy: the part of a disc, or of the triangle on one edge, that lies under a line.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The diameter of a disc of the given area.
CRM_INLINE float crmd_cross_section(float volume) { return 2 * crm_sqrt(volume / CRM_PI); }

// The fraction of a unit disc below a height between -1 and 1. `moment` is that fraction times the depth of its
// centroid below the disc's centre.
CRM_INTERNAL float crmd_ball_submerged_fraction(float height, float *moment);

// Adds the area and first moment of the triangle from the origin to the submerged part of an edge. The surface passes
// through the origin, with the normal `up`.
CRM_INTERNAL void crmd_add_submerged_face(const crmd_vec *corners, int count, crmd_vec up, float *volume,
                                          crmd_vec *moment);
