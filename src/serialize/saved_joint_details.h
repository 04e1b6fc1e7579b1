// Saves and loads what only some kinds of joint have: their details, and the knots of their paths.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// After the joints' own records. A world that has no such joint has neither section.
CRM_INTERNAL bool crmd_serialize_joint_details(crm_archive *archive, crmd_world *world);
