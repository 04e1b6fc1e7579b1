// The part of a disc, or of the triangle on one edge, that lies under a line.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The cross-section of a disc of the given area.
CRM_INLINE float crmd_cross_section(float volume) { return 2 * crm_sqrt(volume / CRM_PI); }

// The share of a unit disc below a height between -1 and 1. `sink` is that share times the depth of its centre.
CRM_INTERNAL float crmd_ball_immersion(float height, float *sink);

// Adds the area and first moment of the triangle from the origin to the part of an edge that is not above it.
CRM_INTERNAL void crmd_immerse_face(const crmd_vec *corners, int count, crmd_vec up, float *volume, crmd_vec *moment);
