// What the public functions on joints share with those on their freedoms.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/checks.h"
#include "world/world.h"

#define CRMD_FIND_JOINT(world, joint)                                                                                  \
    ((world) ? crmd_find_slot(world, __func__, &(world)->joints.slots, "joint", (joint).id) : 0)

// Updates what follows from a joint's drives, and wakes its bodies.
CRM_INTERNAL void crmd_apply_joint_setting(crmd_world *world, int joint);

// A drive for a crm_freedom of this joint, with what its kind has by default.
CRM_INTERNAL crm_drive crmd_drive_with_defaults(const crmd_world *world, int joint, int freedom, crm_drive drive);
