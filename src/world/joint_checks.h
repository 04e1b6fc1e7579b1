// Validates the joint definitions and drives that the game gives. A check that fails reports why and returns false.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Hz. A faster spring is rigid at any substep, and its stiffness could overflow.
#define CRMD_MAX_FREQUENCY 1e5f

CRM_INTERNAL const char *crmd_joint_name(crm_joint_type type);

// `freedom` is a crm_freedom.
CRM_INTERNAL const char *crmd_freedom_name(unsigned freedom);

// That this kind of joint has the freedom. It comes by pointer because it may be no value of the enum, which C++ may
// not load as one.
CRM_INTERNAL bool crmd_check_freedom(crm_call call, crm_joint_type type, const crm_freedom *freedom);

// That a drive's numbers are in range, and have a meaning for this freedom. `name` is what the message calls it.
CRM_INTERNAL bool crmd_check_drive(crm_call call, const char *name, crm_joint_type type, crm_freedom freedom,
                                   const crm_drive *drive);

// The same for any crm_freedom, which the joint must have if the drive does anything.
CRM_INTERNAL bool crmd_check_given_drive(crm_call call, crm_joint_type type, int index, const crm_drive *drive);

// `unit` is the world's length of a metre.
CRM_INTERNAL bool crmd_check_ratio(crm_call call, crm_joint_type type, float ratio, float unit);

// A definition's drive of a crm_freedom.
CRM_INLINE const crm_drive *crmd_def_drive(const crmd_joint_def *def, int freedom) {
    const crm_drive *const drives[] = {&def->turn,    &def->slide,  &def->swing, &def->slide_y,
                                       &def->slide_z, &def->turn_y, &def->turn_z};
    return drives[freedom];
}

// Also gives the indices of the bodies, with zero for the world.
CRM_INTERNAL bool crmd_check_joint_def(const crmd_world *world, crm_call call, const crmd_joint_def *def, int body[2]);
