// One move of a character from start to finish: catching up with its floor, moving, and putting its body there.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/footing.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "math/frame.h"
#include "world/world.h"

// Of a velocity: a smaller upward part is rounding, and no jump.
#define CRMD_MIN_RISE_FRACTION 1e-4f

CRM_INLINE bool crmd_frames_differ(const crmd_dframe *a, const crmd_dframe *b) {
    return !crm_same_bytes(a, b, sizeof *a);
}

// Takes up what the game has done to the body: a teleport, which takes the character off its floor, and impulses. It
// writes only *self, and only between steps.
CRM_INTERNAL void crmd_sync_character(const crmd_world *world, crmd_character *self);

// Gives the character the mass of its dynamic body, and keeps that body upright about its origin whatever the game has
// set. It comes before crmd_sync_character.
CRM_INTERNAL void crmd_sync_character_mass(crmd_world *world, crmd_character *self);

// Puts a character's body at `frame`, and wakes it and what it touches.
CRM_INTERNAL void crmd_place_character_body(crmd_world *world, int body, crmd_dframe frame);

// Carries the mover as far as the floor has taken its feet since it was last carried, and as far as a conveyor does in
// `seconds`. Returns how far it may now be from that floor, or -1 if the floor has not moved.
CRM_INTERNAL float crmd_follow_floor(crmd_mover *mover, float seconds);

// Puts the body where the mover has got to, and reports the sensors that it crossed. Its old pose stays behind, for
// drawing between the two.
CRM_INTERNAL void crmd_mover_commit(const crmd_mover *mover);

// Brings a mover up to date with what the game has done since the latest step.
CRM_INTERNAL void crmd_begin_move(crmd_mover *mover);

// What a move is meant to be.
typedef struct crmd_planned_move {
    crmd_vec segments[2]; // displacements: up to the apex and on from there, or the whole and zero
    crmd_vec velocity;    // at the end
    bool rises;           // it starts upwards
    float seconds;
    float takeoff; // the upward speed at the start
    float gravity; // the downward acceleration that is in it
} crmd_planned_move;

// A move as it was before anything was in its way.
typedef struct crmd_move_start {
    crmd_planned_move plan;
    crmd_vec center;
    crmd_vec previous_own, previous_velocity; // before the character changed its pace
    crmd_vec floor_velocity;                  // of the floor that it started from, after that had recoiled
    crmd_vec launch_velocity;                 // what it takes from that floor if it leaves
    crmd_hit floor;
    bool loose; // that floor gives way
} crmd_move_start;

// What a character's own velocity gains from a firm floor that it leaves. A lift that is going down takes nothing from
// a jump. The velocity of a loose floor becomes drift instead, which the game's steering cannot take away.
CRM_INLINE crmd_vec crmd_velocity_from_floor(const crmd_mover *mover) {
    if (crmd_has_loose_floor(mover->world, mover->self)) return crmd_zero();
    const crmd_vec velocity = mover->self->state.floor_velocity;
    return crmd_up_component(mover, velocity) < 0 ? crmd_horizontal_part(mover, velocity) : velocity;
}

// What its own velocity lost to the floor that it has just landed on. Likewise, that is nothing for a loose one.
CRM_INLINE crmd_vec crmd_velocity_left_to_floor(const crmd_mover *mover) {
    return crmd_has_loose_floor(mover->world, mover->self) ? crmd_zero() : mover->self->state.floor_velocity;
}

// Carries out a move, which is relative to the floor if the mover is on one.
CRM_INTERNAL void crmd_execute_move(crmd_mover *mover, crmd_planned_move plan);

// Sinks the mover into its one-way floor by so much that the floor no longer holds it.
CRM_INTERNAL void crmd_drop_through(crmd_mover *mover);
