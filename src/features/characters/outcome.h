// What a move leaves for the step: the character's velocity, and how to replay the move among dynamic bodies.
#pragma once

#include "base/scalar.h"
#include "features/characters/collision_planes.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"

// For a move that has just been made. `firm` has the planes that it hit of what does not give way, and it `walked` if
// it never left the floor.
CRM_INTERNAL void crmd_conclude_move(const crmd_mover *mover, const crmd_move_start *start,
                                     const crmd_collision_planes *firm, bool walked);
