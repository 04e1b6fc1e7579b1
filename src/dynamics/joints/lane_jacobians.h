// The Jacobians of the kinds of joint that are worked out a lane at a time: gears, racks, pulleys and paths. They take
// the place of crmd_compute_jacobian_x8, whose parameters they share.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/jacobian.h"
#include "math/rotation_x8.h"
#include "math/vector_x8.h"
#include "world/world.h"

// For a batch of the solver, whose last joint may repeat. Each body's `transform` has its displacement since the start
// of the step. Updates the joints' progress, and gives a pulley's `linear_a` for each row.
CRM_INTERNAL void crmd_compute_transmissions_x8(const crmd_world *world, const int joint[CRM_LANES],
                                                const crmd_transform_x8 transform[2], crmd_vec_x8 center_offset,
                                                crm_lanes *angle, crmd_joint_jacobian *out, crmd_vec_x8 *linear_a);

// Likewise.
CRM_INTERNAL void crmd_compute_path_joints_x8(const crmd_world *world, const int joint[CRM_LANES],
                                              const crmd_joint_frames_x8 *frames, const crm_lanes arm_length[2],
                                              const crmd_rot_x8 rot[2], crmd_vec_x8 center_offset, crm_lanes *angle,
                                              crmd_joint_jacobian *out);

// The same for one joint that is in every lane. It leaves the joint's progress alone.
CRM_INTERNAL void crmd_compute_path_joint(const crmd_world *world, int joint, const crmd_joint_frames_x8 *frames,
                                          const crm_lanes arm_length[2], const crmd_rot_x8 rot[2],
                                          crmd_vec_x8 center_offset, crm_lanes *angle, crmd_joint_jacobian *out);
