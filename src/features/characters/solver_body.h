// A character as the solver sees it: a dynamic body that cannot turn, whose feet are a contact with friction.
//
// Its move has been made before the step, by casts. So in the step its body has only the velocity of its floor and its
// drift. Near other dynamic bodies the move is instead replayed: the body goes back to where that began, with all of
// its velocity. Either way, what the solver makes of it counts only if it was disturbed: if it drifts, or exchanged an
// impulse with a dynamic body. Otherwise the casts' result stands, which is exact.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "world/world.h"

// For the first CRMD_STAGE_FORCES of a step: gives each character's body the position and velocity that it starts with.
CRM_INTERNAL void crmd_lend_characters_to_solver(crmd_world *world);

// For every CRMD_STAGE_FORCES: gives each its own acceleration in place of gravity and fields.
CRM_INTERNAL void crmd_load_characters(crmd_world *world);

// For CRMD_STAGE_JOIN: makes the contacts under each character's feet drive it and hold it.
CRM_INTERNAL void crmd_set_character_traction(crmd_world *world);

// For CRMD_STAGE_UNDO.
CRM_INTERNAL void crmd_undo_character_loans(crmd_world *world);

// For CRMD_STAGE_COMMIT.
CRM_INTERNAL void crmd_find_disturbed_characters(crmd_world *world);

// After the step: puts the body of each character that was not disturbed where its floor alone would have taken it.
CRM_INTERNAL void crmd_take_characters_from_solver(crmd_world *world);

// For one that was disturbed, whose mover is where the solver left it: finds its floor, and splits its new velocity.
CRM_INTERNAL void crmd_adopt_solver_result(crmd_mover *mover);
