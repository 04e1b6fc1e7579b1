// Measures the rows of eight joints of one form, from where their bodies are.
#pragma once

#include "base/lanes.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "dynamics/joints/jacobian_row.h"
#include "math/frame.h"
#include "math/rotation_x8.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/world.h"

typedef struct crmd_joint_frames_x8 {
    crmd_transform_x8 frame[2];
    crmd_vec_x8 swing_target;
    crm_lanes length;
} crmd_joint_frames_x8;

typedef struct crmd_joint_jacobian {
    crmd_jacobian_row_x8 row[CRMD_JOINT_ROWS]; // zero is where a locked row belongs
    crmd_vec_x8 arm[2];                        // to the anchors
} crmd_joint_jacobian;

CRM_INLINE crm_lanes crmd_jacobian_speed(const crmd_jacobian_row_x8 *jacobian, const crmd_velocity_x8 v[2]) {
    const crm_lanes turning = crm_lanes_sub(crmd_spin_x8_dot(jacobian->angular[1], v[1].angular),
                                            crmd_spin_x8_dot(jacobian->angular[0], v[0].angular));
    return crm_lanes_add(crmd_vec_x8_dot(jacobian->linear, crmd_vec_x8_sub(v[1].linear, v[0].linear)), turning);
}

// `angle` is what each had turned when last measured, less than half a turn ago, and is brought up to date.
CRM_INTERNAL void crmd_compute_jacobian_x8(crmd_row_layout layout, const crmd_joint_frames_x8 *frames,
                                           const crmd_rot_x8 rot[2], crmd_vec_x8 between, crm_lanes *angle,
                                           crmd_joint_jacobian *jacobians);

// One row of one joint.
typedef struct crmd_jacobian_row {
    crmd_vec linear;
    crmd_spin angular[2];
    float position;
} crmd_jacobian_row;

CRM_INLINE float crmd_jacobian_row_speed(const crmd_jacobian_row *row, const crmd_velocity *a, const crmd_velocity *b) {
    return crmd_dot(row->linear, crmd_sub(b->linear, a->linear)) + crmd_spin_dot(row->angular[1], b->angular) -
           crmd_spin_dot(row->angular[0], a->angular);
}

// Gives the first form.rows of one joint, were its bodies at these frames.
CRM_INTERNAL void crmd_compute_jacobian(const crmd_world *world, int joint, crmd_row_layout layout, crmd_frame a,
                                        crmd_frame b, crmd_jacobian_row *rows);
