// The convex shapes that stand in for cylinders and cones, which 2D lacks.
#pragma once

#include "game.h"

static crmd_geometry drum_or_cone(int kind) {
    static const crmd_vec corners[] = {{-0.25f, -0.25f}, {0.25f, -0.25f}, {0, 0.25f}};
    return kind % 2 ? crmd_hull(corners, COUNT(corners), 0) : crmd_capsule(at(0, -5, 0), at(0, 5, 0), 0.2f);
}
