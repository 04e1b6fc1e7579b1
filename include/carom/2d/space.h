// The types that make this the 2D engine.
#pragma once

#include "carom/common.h"

// The number of components in a vector.
enum { CRMD_DIMENSIONS = 2 };

// A point or direction.
typedef struct crmd_vec {
    float x, y; // in the unit of the field or argument that holds it
} crmd_vec;

// A point in doubles, from the world's fixed zero and not from its movable origin.
typedef struct crmd_dvec {
    double x, y; // m
} crmd_dvec;

// Radians, counter-clockwise when y is up. It is read back between -pi and pi.
typedef float crmd_rotation;
// An angular velocity, torque or angular momentum.
typedef float crmd_spin;
// A moment of inertia, in kg m^2.
typedef float crmd_inertia;
