// Gives a character another form where it stands, as to crouch and to stand up again.
#pragma once

#include "base/scalar.h"
#include "features/characters/mover.h"
#include "world/records.h"

// `form` is a copy of the character's shape record with the new geometry. False, with nothing changed, if there is no
// room for that.
CRM_INTERNAL bool crmd_reshape_character(crmd_mover *mover, const crmd_shape_record *form);
