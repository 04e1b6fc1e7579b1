// Draws a joint: its anchors, the bodies that it ties, and its limits with a needle for where it is within them.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_joint_is_shown(const crmd_world *world, int joint);

CRM_INTERNAL crmd_bounds crmd_joint_bounds(const crmd_world *world, int joint);

// A joint's frames have its axis as their x, and in 3D a wheel's axle as their y.
CRM_INTERNAL void crmd_draw_joint(const crmd_world *world, int joint, const crmd_draw *draw);
