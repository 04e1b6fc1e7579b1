// The platformer layer: turns a player's controls into a character's move.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"
#include "math/frame.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_check_platformer(const crmd_world *world, crm_call call, const crmd_platformer *tuning,
                                        const crmd_controls *controls);

// The gravity on the way up: 2 jump_height / jump_time^2, or the world's if either is zero.
CRM_INLINE float crmd_jump_gravity(const crmd_world *world, const crmd_platformer *tuning) {
    return tuning->jump_time > 0 && tuning->jump_height > 0
               ? 2 * tuning->jump_height / (tuning->jump_time * tuning->jump_time)
               : crmd_length(world->gravity);
}

// The horizontal part of a move, or all of it for a character seen from above.
CRM_INTERNAL crmd_planned_move crmd_plan_run(const crmd_mover *mover, const crmd_platformer *tuning, crmd_vec run,
                                             float seconds);

// Plans and carries out one frame of running, jumping, falling and climbing.
CRM_INTERNAL void crmd_drive_mover(crmd_mover *mover, const crmd_platformer *tuning, const crmd_controls *controls,
                                   float seconds);
