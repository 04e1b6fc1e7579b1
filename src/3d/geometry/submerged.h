// The part of a ball, or of the cone on one face, that lies under a plane.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The cross-section of a ball of the given volume. Newton's method finds the cube root, from two square roots and more.
CRM_INTERNAL float crmd_cross_section(float volume);

// The share of a unit ball below a height between -1 and 1. `sink` is that share times the depth of its centre.
CRM_INTERNAL float crmd_ball_immersion(float height, float *sink);

// Adds the volume and first moment of the cone from the origin to the part of a face that is not above it.
CRM_INTERNAL void crmd_immerse_face(const crmd_vec *corners, int count, crmd_vec up, float *volume, crmd_vec *moment);
