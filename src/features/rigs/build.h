// Checks the definition of a rig and builds its record.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// Of points, sticks or bends in one rig: far more than any frame has time for, and no count made from them overflows.
enum { CRMD_MAX_RIG_PARTS = 1 << 22 };

// Each of these is false, with the reason reported, unless the part suits the points of `def`. Their positions are read
// only for a stick whose length is zero.
CRM_INTERNAL bool crmd_check_stick(const crmd_world *world, crm_call call, const crmd_rig_def *def,
                                   const crmd_stick *stick);
CRM_INTERNAL bool crmd_check_bend(crm_call call, const crmd_rig_def *def, const crmd_bend *bend);

// Allocates a new rig's points, sticks and bends, whose counts are set. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_rig_parts(crm_memory *memory, crmd_rig_record *rig);

// Colours a rig's sticks, and packs those of one colour into SIMD batches. False when memory runs out.
CRM_INTERNAL bool crmd_batch_rig(crm_memory *memory, crmd_rig_record *rig);

// Makes room for one more rig. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_rig(crmd_world *world);

// Returns the null handle on failure, which it reports as that of `call`.
// Its points are measured from `origin`.
CRM_INTERNAL crmd_rig crmd_add_rig(crmd_world *world, crm_call call, const crmd_rig_def *def, crmd_dvec origin);
