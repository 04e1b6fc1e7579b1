// The convex shapes that only 3D has: cylinders and cones, sharp and rounded.
#pragma once

#include "game.h"

static crmd_geometry drum_or_cone(int kind) {
    crmd_geometry geometry = kind % 2 ? crmd_cone(0.25f, 0.5f) : crmd_cylinder(0.2f, 0.5f);
    if (kind % 4 > 1) geometry.radius = 0.03f;
    return geometry;
}
