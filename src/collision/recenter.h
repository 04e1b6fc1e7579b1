// The broad phase's AABBs are floats, measured from the world's tree_base. Far from there they are rounded outwards,
// which misses no pair but finds needless ones. So the base follows the greater part of the awake bodies.
#pragma once

#include "base/scalar.h"
#include "world/world.h"

// Before a step's broad phase: moves the base if that pays. It needs no memory.
CRM_INTERNAL void crmd_recenter_trees(crmd_world *world);
