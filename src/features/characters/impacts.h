// The impact events of a character's own moves. The step finds those with what gives way, and all begin and end events.
#pragma once

#include "base/scalar.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"

// Sends an event for the wall, and for the floor or ceiling, that has stopped a move. The step will not replay that
// move.
CRM_INTERNAL void crmd_report_move_impacts(const crmd_mover *mover, const crmd_move_start *start);
