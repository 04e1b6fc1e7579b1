// What the public functions on characters share with crmd_body_drop_through.
#pragma once

#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "world/world.h"

// The record of a character, or null with a message. The world may be null.
CRM_INTERNAL crmd_character *crmd_find_character(const crmd_world *world, const char *function, crmd_body body);

// Fills in a mover, and reserves memory for its events. It is the last check of a function that moves a character.
CRM_INTERNAL bool crmd_init_checked_mover(crmd_mover *mover, crmd_world *world, crm_call call, crmd_character *self);
