// Submerged volumes for buoyancy: the part of a ball, or of the cone on one face, that lies under a plane.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The area of the cross-section of a ball of the given volume.
CRM_INTERNAL float crmd_cross_section(float volume);

// The fraction of a unit ball below a height between -1 and 1. `moment` is that fraction times the depth of its
// centroid below the ball's centre.
CRM_INTERNAL float crmd_ball_submerged_fraction(float height, float *moment);

// Adds the volume and first moment of the cone from the origin to the submerged part of a face. The surface passes
// through the origin, with the normal `up`.
CRM_INTERNAL void crmd_add_submerged_face(const crmd_vec *corners, int count, crmd_vec up, float *volume,
                                          crmd_vec *moment);
