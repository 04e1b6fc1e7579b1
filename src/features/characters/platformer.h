// The platformer layer: turns a player's controls into a character's course.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"
#include "math/frame.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_check_platformer(const crmd_world *world, crm_call call, const crmd_platformer *feel,
                                        const crmd_controls *controls);

// On the way up.
CRM_INLINE float crmd_jump_gravity(const crmd_world *world, const crmd_platformer *feel) {
    return feel->jump_time > 0 && feel->jump_height > 0 ? 2 * feel->jump_height / (feel->jump_time * feel->jump_time)
                                                        : crmd_length(world->gravity);
}

// The level part of the course.
CRM_INTERNAL crmd_course crmd_plan_run(const crmd_mover *mover, const crmd_platformer *feel, crmd_vec run,
                                       float seconds);

CRM_INTERNAL void crmd_drive_mover(crmd_mover *mover, const crmd_platformer *feel, const crmd_controls *controls,
                                   float seconds);
