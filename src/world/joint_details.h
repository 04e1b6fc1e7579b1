// Keeps the further state that only some kinds of joint have (crmd_joint_detail), and the knots of their paths.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/joint_kinds.h"
#include "world/joint_path.h"
#include "world/joint_records.h"
#include "world/world.h"

// The joint must have one.
CRM_INLINE crmd_joint_detail *crmd_detail_of(const crmd_world *world, int joint) {
    CRM_ASSERT(world->joints.setting[joint].detail > 0);
    return &world->joint_details.at[world->joints.setting[joint].detail - 1];
}

// The drive of a crm_freedom. It must be one that every joint has room for, or the joint must have a detail.
CRM_INLINE crm_drive *crmd_drive_of(const crmd_world *world, int joint, int freedom) {
    if (freedom >= CRM_SLIDE_Y) return &crmd_detail_of(world, joint)->drive[freedom - CRM_SLIDE_Y];
    CRM_ASSERT(freedom < CRMD_FREEDOMS);
    return &world->joints.setting[joint].drive[freedom];
}

CRM_INLINE crmd_spline crmd_path_of(const crmd_world *world, int joint) {
    const crmd_joint_detail *detail = crmd_detail_of(world, joint);
    const crmd_spline spline = {world->path_knots.at + detail->first_knot, detail->knot_count, detail->closed};
    return spline;
}

// As crmd_follow_spline, from the joint's progress or a copy of it. After a teleport it searches the whole path.
CRM_INTERNAL crmd_spline_point crmd_follow_path(const crmd_world *world, int joint, crmd_vec point,
                                                crmd_joint_progress *progress);

// Makes room for one more detail, with this many knots. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_joint_detail(crmd_world *world, int knots);

// Gives a joint a detail that is zero but for its place and its range of knots.
CRM_INTERNAL crmd_joint_detail *crmd_add_joint_detail(crmd_world *world, int joint, int knots);

// Does nothing to a joint that has none.
CRM_INTERNAL void crmd_remove_joint_detail(crmd_world *world, int joint);

// For the validator: whether a joint has a detail just if its kind needs one, and the two agree.
CRM_INTERNAL bool crmd_joint_detail_is_sound(const crmd_world *world, int joint);
