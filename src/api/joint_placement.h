// Turns where a definition puts a new joint into its frames, its length, its path and the mesh of its teeth.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The definition has been checked, and the joint has its type, its bodies and any detail.
CRM_INTERNAL void crmd_place_joint(crmd_world *world, int joint, const crmd_joint_def *def);
