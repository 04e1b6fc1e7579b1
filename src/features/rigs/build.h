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

CRM_INTERNAL bool crmd_check_stick(const crmd_world *world, crm_call call, const crmd_rig_def *def,
                                   const crmd_stick *stick);

CRM_INTERNAL bool crmd_check_bend(crm_call call, const crmd_rig_def *def, const crmd_bend *bend);

// False when memory runs out.
CRM_INTERNAL bool crmd_reserve_rig_parts(crm_memory *memory, crmd_rig_record *rig);

// False when memory runs out.
CRM_INTERNAL bool crmd_batch_rig(crm_memory *memory, crmd_rig_record *rig);

CRM_INTERNAL bool crmd_reserve_rig(crmd_world *world);

CRM_INTERNAL crmd_rig crmd_add_rig(crmd_world *world, crm_call call, const crmd_rig_def *def);
