// Moves a character along what it meets: sliding, stepping up, keeping to the floor and shoving dynamic bodies.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/collision_planes.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "math/frame.h"

// In leniencies: a floor this near is stood on, and a shorter stride than this onto a step would not find it.
#define CRMD_FOOTING 4

// Of a character's thickness: how far past an edge it feels for the surface that the edge belongs to.
#define CRMD_TOE 0.03f

// The rise of a floor over its run.
CRM_INLINE float crmd_grade(const crmd_mover *mover, crmd_vec normal) {
    return crmd_length(crmd_level_of(mover, normal)) / crmd_height_of(mover, normal);
}

CRM_INLINE float crmd_steepest_grade(const crmd_mover *mover) {
    const float cosine = mover->self->floor_cosine;
    return crm_sqrt(1 - cosine * cosine) / cosine;
}

CRM_INTERNAL void crmd_leave_floor(crmd_character *self);

CRM_INTERNAL void crmd_stand_on(const crmd_mover *mover, const crmd_mover_hit *hit);

// Sets the walker down on a floor that is at most `drop` below, plus what a slope can have fallen over a level `run`:
// that of the floor found, or the `grade` of one that it has left. False, with the walker unmoved, if there is none.
CRM_INTERNAL bool crmd_find_floor(crmd_mover *mover, float drop, float run, float grade);

// Reports a wall or a ceiling.
CRM_INTERNAL void crmd_note_mover_hit(const crmd_mover *mover, const crmd_mover_hit *hit);

// Moves by a shift, or as near to that as its fences and what it meets allow, and adds what it meets to the fences.
// Returns the last thing that it met.
CRM_INTERNAL crmd_mover_hit crmd_slide(crmd_mover *mover, crmd_vec shift, bool walking, crmd_collision_planes *planes);

// A slide that the character did not choose: it steps onto nothing and shoves nothing.
CRM_INTERNAL void crmd_push(crmd_mover *mover, crmd_vec shift);
