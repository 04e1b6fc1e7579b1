// Sticks and bends, by extended position-based dynamics with one pass in each substep (Macklin, Mueller and Chentanez,
// "XPBD", 2016; Macklin et al., "Small Steps in Physics Simulation", 2019).
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "math/vector.h"

// Graph colouring: chooses a batch and a lane for each stick such that no batch has a point twice, and counts the
// batches. `used` is a zero for each point.
CRM_INTERNAL void crmd_color_sticks(crmd_rig_record *rig, uint64_t *used);

// Fills in the batches, and each point's list of sticks. Needs crmd_color_sticks first.
CRM_INTERNAL void crmd_assign_stick_lanes(crmd_rig_record *rig);

// Whether tethers may count on a stick never being longer than it is now.
CRM_INLINE bool crmd_stick_is_inextensible(const crmd_stick *stick) {
    return !stick->cut && stick->compliance == 0 && stick->tear_strain == 0;
}

// It also removes the bends that have the stick as one of their arms.
CRM_INTERNAL void crmd_cut_stick(crmd_rig_record *rig, int index);

// Stores the vector along each stick at the start of the step. A gather reads whole quads, which run on from a point's
// position into the rest of its record.
CRM_INTERNAL void crmd_measure_spans(crmd_rig_record *rig);

// One pass over all sticks. It raises the rig's `strain` to the largest correction.
CRM_INTERNAL void crmd_solve_sticks(const crmd_rig_substep *substep);

// Notes that a stick's strand has added tension to it in this substep, which is worth `stretch` of its spring.
CRM_INLINE void crmd_tauten_stick(crmd_rig_record *rig, int index, float stretch) {
    crmd_stick_batch *batch = &rig->batches[rig->links[index].lane / CRM_LANES];
    const int lane = rig->links[index].lane % CRM_LANES;
    batch->spring_stretch[lane] += stretch;
    batch->taut |= 1u << lane;
}

// Halving the substep makes a rigid stick or bend four times as stiff. Tolerating three quarters of its error
// keeps its force as it was, where otherwise it would throw its load back faster than that came.
CRM_INTERNAL void crmd_tolerate_errors(crmd_rig_record *rig);

// From 0 when the two arms are in line to pi when doubled back.
CRM_INLINE float crmd_bend_angle(crmd_vec first, crmd_vec second) {
    return crm_atan2(crmd_spin_length(crmd_cross(first, second)), crmd_dot(first, second));
}

CRM_INTERNAL void crmd_solve_bend(const crmd_rig_substep *substep, const crmd_bend *bend);

// Cuts and reports the sticks that are past their tear strain, up to the rig's `tears_left`.
CRM_INTERNAL void crmd_tear_sticks(const crmd_rig_substep *substep);
