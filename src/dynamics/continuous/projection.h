// Joints in an impact. They pass its impulse on, and then aim their bodies so that they stay together.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "world/world.h"

// There is room for them.
CRM_INTERNAL void crmd_add_joint_rows(const crmd_world *world, crmd_impulse_problem *problem, int joint, int a, int b);

// Sends a solved impact's bodies along their chords, and returns how long those last.
CRM_INTERNAL float crmd_follow_joints(crmd_world *world, crmd_impulse_problem *problem, float left);
