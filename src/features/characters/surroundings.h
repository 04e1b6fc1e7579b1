// What regions and its body's effects do to a character: water, wind, other gravity, drag and thrust.
#pragma once

#include "base/scalar.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"

// The share under water from which a character that has no floor swims.
#define CRMD_SWIMMING_SHARE 0.5f

// Adds them to a move that is about to be made, and to the character's drift. Sets how far it is submerged.
CRM_INTERNAL void crmd_apply_surroundings(const crmd_mover *mover, crmd_planned_move *plan);
