// The rows of gears, of a rack and pinion, and of a pulley.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/joints/jacobian.h"
#include "dynamics/joints/joint_graph.h"
#include "math/frame.h"
#include "world/joint_records.h"
#include "world/world.h"

// Where a joint's bodies are. Each one's crmd_joint_base is at its frame's position plus its displacement.
typedef struct crmd_transmission_pose {
    crmd_dframe body[2];
    crmd_vec displacement[2];
    crmd_vec center_offset; // from a's to b's
} crmd_transmission_pose;

// For bodies whose centres of mass have the frames a and b.
CRM_INLINE crmd_transmission_pose crmd_transmission_pose_at(const crmd_world *world, int joint, crmd_dframe a,
                                                            crmd_dframe b) {
    a = crmd_joint_base(world, joint, 0, a);
    b = crmd_joint_base(world, joint, 1, b);
    const crmd_transmission_pose pose = {{a, b}, {crmd_zero(), crmd_zero()}, crmd_offset_from(a.position, b.position)};
    return pose;
}

// Writes all the rows of its kind. `previous` is the first's position as last computed, and `progress` is brought up to
// date.
CRM_INTERNAL void crmd_transmission_rows(const crmd_world *world, int joint, const crmd_transmission_pose *pose,
                                         float previous, crmd_joint_progress *progress, crmd_jacobian_row *rows);

// The fewest teeth of a and b whose ratio is this one, to within its rounding.
CRM_INTERNAL void crmd_count_teeth(float ratio, int teeth[2]);

// Gives gears or a rack a ratio, and meshes them where the bodies are, so that the row has the position `slip`.
CRM_INTERNAL void crmd_mesh_teeth(crmd_world *world, int joint, float ratio, float slip);
