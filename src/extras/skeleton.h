// Makes a ragdoll from a table of bones, whole or not at all.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Turns the game's log off, for public calls that the engine makes on its own. Returns the log, which the caller puts
// back in world->report.log.
CRM_INTERNAL crm_log crmd_mute_log(crmd_world *world);

// Reports the failure of such a call again as that of the game's `call`, about array[index] if `array` is not null.
CRM_INTERNAL void crmd_forward_failure(const crmd_world *world, crm_call call, const char *array, int index);

// crmd_ragdoll_create, with failures reported as those of `call`. A failure leaves no bodies, and returns all zeros.
CRM_INTERNAL crmd_ragdoll crmd_add_ragdoll(crmd_world *world, crm_call call, const crmd_ragdoll_def *def);
