// Checks what the game says about a joint.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Hz. A faster spring is rigid at any substep, and its stiffness could overflow.
#define CRMD_MAX_FREQUENCY 1e5f

CRM_INTERNAL const char *crmd_joint_name(crm_joint_type type);

CRM_INTERNAL const char *crmd_freedom_name(unsigned freedom);

CRM_INTERNAL bool crmd_check_freedom(crm_call call, crm_joint_type type, const crm_freedom *freedom);

CRM_INTERNAL bool crmd_check_drive(crm_call call, const char *name, crm_joint_type type, crm_freedom freedom,
                                   const crm_drive *drive);

// Also finds the bodies.
CRM_INTERNAL bool crmd_check_joint_def(const crmd_world *world, crm_call call, const crmd_joint_def *def, int body[2]);
