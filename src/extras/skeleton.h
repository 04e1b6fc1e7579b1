// Makes a ragdoll from a table of bones, whole or not at all.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Keeps the game's log from hearing of calls that it did not make. Returns the log, for crmd_own_up.
CRM_INTERNAL crm_log crmd_hush(crmd_world *world);

// Gives the message of an inner call that failed as that of the game's call, about one item of an array if one is
// named.
CRM_INTERNAL void crmd_own_up(const crmd_world *world, crm_call call, const char *array, int index);

CRM_INTERNAL crmd_ragdoll crmd_add_ragdoll(crmd_world *world, crm_call call, const crmd_ragdoll_def *def);
