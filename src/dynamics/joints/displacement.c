// The error of each row is measured as the bodies are at the start of a step.
#include "dynamics/joints/displacement.h"

#include "dynamics/joints/jacobian.h"
#include "world/joint_layout.h"
#include "world/joint_records.h"
#include "world/tuning.h"

// In slops, and in radians. Closing a smaller error turns the bodies too little to leave a speed that would be seen.
#define CRMD_DISPLACED_SLOPS 1.0f
#define CRMD_DISPLACED_ANGLE 0.01f

bool crmd_joint_is_out_of_place(const crmd_world *world, int joint) {
    const crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_row_layout layout = joint_edge->layout;
    crmd_jacobian_row rows[CRMD_JOINT_ROWS];
    crmd_compute_jacobian(world, joint, layout, world->bodies.transform[joint_edge->body[0]],
                          world->bodies.transform[joint_edge->body[1]], rows);
    for (int i = 0; i < layout.rows; i++) {
        float error = crm_abs(rows[i].position);
        if (i >= layout.locked) {
            const crm_drive drive = crmd_row_drive(world, joint, i);
            error = crm_max(drive.low - rows[i].position, rows[i].position - drive.high);
        }
        const bool angular = i < layout.locked ? crmd_row_is_angular(layout, i) : !crmd_row_slides(layout, i);
        if (error > (angular ? CRMD_DISPLACED_ANGLE : CRMD_DISPLACED_SLOPS * CRMD_SLOP * world->unit)) return true;
    }
    return false;
}
