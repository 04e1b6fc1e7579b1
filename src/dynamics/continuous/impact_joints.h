// What the world's joints do in an impact: the rows and bounds that they give the problem, their loads, and breaking.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "world/world.h"

// Adds the locked, limited and motorised rows of a joint between the problem's bodies a and b.
CRM_INTERNAL void crmd_add_joint_rows(const crmd_world *world, crmd_impulse_problem *problem, int joint, int a, int b);

// Whether a joint to something static or kinematic ran into a limit in the solver.
CRM_INTERNAL bool crmd_joint_reached_limit(const crmd_world *world, int joint);

// The problem's velocities come from the end of the step. This gives a flipper or a door back the speed that its limit
// took in the `remaining` seconds, since at the time of the impact it has not got there yet.
CRM_INTERNAL void crmd_undo_limit_stops(const crmd_world *world, crmd_impulse_problem *problem, float remaining);

// Breaks the joints of this round that the solved impulses overload (dynamics/joints/breaking.h), and fixes their
// rows' impulses at what they bear. True if any broke, and the problem must be factored and solved again.
CRM_INTERNAL bool crmd_break_impact_joints(crmd_world *world, crmd_impulse_problem *problem, int round);

// Adds the solved impulses to the joints' reactions. Motors and broken joints act no further in the problem.
CRM_INTERNAL void crmd_commit_joint_impulses(crmd_world *world, crmd_impulse_problem *problem);
