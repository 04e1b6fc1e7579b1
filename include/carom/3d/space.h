// The types that make this the 3D engine.
#pragma once

#include "carom/common.h"

// The number of components in a vector.
enum { CRMD_DIMENSIONS = 3 };

// A point or direction.
typedef struct crmd_vec {
    float x, y, z; // in the unit of the field or argument that holds it
} crmd_vec;

// A point in doubles, from the world's fixed zero and not from its movable origin.
typedef struct crmd_dvec {
    double x, y, z; // m
} crmd_dvec;

// A quaternion. It is normalised when given, and all zeros mean no rotation.
typedef struct crmd_rotation {
    float x, y, z, w; // no unit: the axis times the sine of half the angle, and then its cosine
} crmd_rotation;

// An angular velocity, torque or angular momentum, in world axes.
typedef crmd_vec crmd_spin;

// A symmetric inertia tensor.
typedef struct crmd_inertia {
    float xx, yy, zz, xy, xz, yz; // kg m^2
} crmd_inertia;
