// Keeps joints closed between impacts, by biasing the velocities of their bodies.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "world/world.h"

// Adds a solved impact's joint impulses to the joints' reactions, and biases the bodies' velocities so that the joints
// are closed after an interval of at most `remaining` seconds. Returns that interval.
CRM_INTERNAL float crmd_bias_for_joints(crmd_world *world, crmd_impulse_problem *problem, float remaining);
