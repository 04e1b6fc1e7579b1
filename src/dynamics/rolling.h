// Moves the contact points of rolling cylinders and cones with their axes, in each substep.
//
// The contact solver keeps its Jacobians for a whole step. Spin about a cylinder's axis then moves no contact point
// along its normal only while that axis is where it was. Once it has swung a little, the spin leaks into the contact,
// and a fast wheel shakes itself off the ground.
#pragma once

#include "base/scalar.h"
#include "dynamics/contact_solver.h"
#include "dynamics/integrate.h"
#include "world/world.h"

// Sets a prepared batch's `follows`, `on_curve` and `rim_speed`. Like the rest, it is only for a world with
// any_can_roll.
CRM_INTERNAL void crmd_find_rolling_contacts(const crmd_world *world, float h, crmd_contact_batch *batch);

// Writes the bodies' rotations to solver->turned, once their positions have been integrated.
CRM_INTERNAL void crmd_publish_rotations(crmd_world *world, const crmd_body_batch *batch);

// Brings the Jacobians of a batch that `follows` or `turns` up to date, before its relax iteration.
CRM_INTERNAL void crmd_follow_contacts(crmd_world *world, float h, float elapsed, crmd_contact_batch *batch);

// Moves its contacts' anchors to where they have rolled, at the end of the step.
CRM_INTERNAL void crmd_store_rolling_contacts(crmd_world *world, const crmd_contact_batch *batch);
