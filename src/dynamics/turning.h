// Turns a contact with two bodies that turn as one, as a crate and a turntable do, in each substep.
//
// The contact solver keeps its Jacobians for a whole step. The bodies would then go straight, and the whole step's
// centripetal impulse would fall due in the first substep: friction could not bear it there, and would have no load to
// work with in the others. Forces through the old arms would also change the pair's angular momentum.
#pragma once

#include "base/scalar.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// Sets a prepared batch's `turns` and `turning`.
CRM_INTERNAL void crmd_find_turning_contacts(const crmd_world *world, float h, crmd_contact_batch *batch);

// Turns the normal and the friction of a batch that `turns`, and the rotations that the step began with, to `elapsed`
// seconds into it. The caller prepares the points again.
CRM_INTERNAL void crmd_turn_contacts(crmd_contact_batch *batch, float elapsed, crmd_rot_x8 rot[2]);

// Moves the end of side 0's arm to the centre of friction along the normal, in the lanes that turn.
CRM_INTERNAL void crmd_lengthen_arm(crmd_contact_batch *batch, crm_lanes length);

// Has the next iteration give the bodies their velocities at `middle`, the time of the middle of its substep.
CRM_INTERNAL void crmd_set_chord_velocity(crmd_contact_batch *batch, float middle);

// Takes the turning lanes out of `excess`: the velocities by which the accumulated impulses do more through the old
// Jacobians than through the new. They were right for the substep that has been taken, and are wrong for the next.
CRM_INTERNAL void crmd_defer_turned_impulses(crmd_contact_batch *batch, crmd_velocity_x8 excess[2]);

// Comes before the biased iteration. Takes that excess off the bodies, if they have `repeated` their last warm start
// and not had a fresh one.
CRM_INTERNAL void crmd_begin_turning_substep(crmd_world *world, crmd_contact_batch *batch, bool repeated);
