// Lets a long step be taken in parts, and yet look like one step to the game.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// How many parts a step is taken in.
CRM_INTERNAL int crmd_step_parts(float seconds);

// Before the first of several parts. False when memory runs out.
CRM_INTERNAL bool crmd_begin_long_step(crmd_world *world);

// After each of them: notes where the bodies that have begun to move were, and adds the time at which the part began to
// the pending events from the index `first_event` on.
CRM_INTERNAL void crmd_end_step_part(crmd_world *world, float start_time, int first_event);

// After the last: lists as stepped every body that moved in any, with its start transform from before the first.
CRM_INTERNAL void crmd_end_long_step(crmd_world *world);
