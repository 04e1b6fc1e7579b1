// Draws a joint: its anchors, a line from each to its body's centre of mass, and its limits with a pointer to where it
// is within them.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Whether the slot holds a joint, and neither of its bodies is disabled.
CRM_INTERNAL bool crmd_joint_is_shown(const crmd_world *world, int joint);

// An AABB around the anchors and the arcs, for culling.
CRM_INTERNAL crmd_bounds crmd_joint_bounds(const crmd_world *world, int joint);

CRM_INTERNAL void crmd_draw_joint(const crmd_world *world, int joint, const crmd_draw *draw);
