// Keeps a character's true velocity, which its body has between steps. It is the sum of four parts:
//
//     velocity = floor_velocity + own + drift + shove
//
// The character's moves carry out its own part. The step carries out the others.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/records.h"
#include "world/world.h"

// m/s away from its floor at which a character leaves that. Slower, it would not rise by the slop under Earth's
// gravity.
#define CRMD_LIFT_OFF_SPEED 0.3f

// Gives the body a velocity, and wakes it unless that is zero.
CRM_INTERNAL void crmd_store_character_velocity(crmd_world *world, crmd_character *self, crmd_vec velocity);

// The same with the sum of the parts. On a firm floor the drift is level.
CRM_INTERNAL void crmd_sum_character_velocity(crmd_world *world, crmd_character *self);

// The same with a velocity that momentum has decided. The drift is what the other parts leave of it.
CRM_INTERNAL void crmd_keep_character_velocity(crmd_world *world, crmd_character *self, crmd_vec velocity);

// Makes the parts agree with the velocity again, after the character has gained or lost a floor outside a move. It
// keeps its momentum if either floor is loose, and else takes on the velocity of the new one.
CRM_INTERNAL void crmd_reconcile_character_velocity(crmd_world *world, crmd_character *self);

// Turns into drift what the game has done to the body's velocity, as by an impulse or an explosion. It writes only
// *self, and only between steps.
CRM_INTERNAL void crmd_take_up_impulses(const crmd_world *world, crmd_character *self);

// Sets the own part. A loose floor recoils.
CRM_INTERNAL void crmd_set_own_velocity(crmd_world *world, crmd_character *self, crmd_vec own);

// A kinematic body that reached a character late in the step has moved it little, yet leaves it at its own speed. This
// adds what is missing to the shove.
CRM_INTERNAL void crmd_keep_pace_with_pushers(crmd_world *world, crmd_character *self);
