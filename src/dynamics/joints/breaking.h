// Breaks joints. A joint's load is its force and torque averaged over CRMD_IMPACT_DURATION, so that a threshold means
// the same at any frame rate. An impulse that would take the load past the threshold breaks the joint at once, and
// only the part of it that reaches the threshold is passed on. The joint is removed at the end of the step.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"
#include "math/vector.h"
#include "world/world.h"

// Of the impulse that would bring it to its threshold, a joint that breaks passes on this much. With all of it, every
// link of a chain of equal ones would be at its threshold too.
#define CRMD_BORNE_SHARE 0.9f

// A joint that breaks relieves the others. So of those that are overloaded at once, only the worst break, and the rest
// are solved again. This is the most rounds of that; in the last, all that are overloaded break.
enum { CRMD_BREAKING_ROUNDS = 8 };

// The overload from which joints break in one round, counted from zero, given the worst. The later rounds take in more.
CRM_INLINE float crmd_breaking_overload(float worst, int round) {
    const float share = crm_min(2 - 2 * (float)round / (CRMD_BREAKING_ROUNDS - 1), 0.9999f);
    return 1 + (worst - 1) * share;
}

// A load over the joint's thresholds: the larger of the two ratios, or zero if it cannot break.
CRM_INTERNAL float crmd_joint_overload(const crmd_world *world, int joint, crmd_vec force, crmd_spin torque);

// Any thread may call this. The joint's reaction must end the step with the load that broke it.
CRM_INTERNAL void crmd_mark_joint_broken(crmd_world *world, int joint);

// After a relax pass over a group's joints: breaks those of this round, and adds what they do not bear of the substep's
// impulse back to their links. True if any broke.
CRM_INTERNAL bool crmd_break_batched_joints(crmd_world *world, const crmd_link_table *links,
                                            const crmd_step_context *context, crmd_joint_batch *batches, int count,
                                            int round);

// After the impacts: adds an event for each broken joint. False when memory runs out.
CRM_INTERNAL bool crmd_report_breaks(crmd_world *world);

// Removes the broken joints, or if the step has failed, restores them.
CRM_INTERNAL void crmd_finish_breaks(crmd_world *world, bool step_succeeded);
