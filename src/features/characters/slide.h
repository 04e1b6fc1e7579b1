// Collide and slide: moves a character along what it hits, steps it up, keeps it on the floor and pushes dynamic
// bodies.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/collision_planes.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "math/frame.h"

// In the mover's tolerances: a floor this near is stood on, and a shorter move than this onto a step would not find it.
#define CRMD_FLOOR_TOLERANCES 4

// Of a character's minimum extent: how far past an edge it probes for the surface that the edge belongs to.
#define CRMD_EDGE_PROBE_FRACTION 0.03f

// The rise of a floor over its run.
CRM_INLINE float crmd_grade(const crmd_mover *mover, crmd_vec normal) {
    return crmd_length(crmd_horizontal_part(mover, normal)) / crmd_up_component(mover, normal);
}

CRM_INLINE float crmd_steepest_grade(const crmd_mover *mover) {
    const float cosine = mover->self->floor_cosine;
    return crm_sqrt(1 - cosine * cosine) / cosine;
}

CRM_INTERNAL void crmd_leave_floor(crmd_character *self);

// Records a hit as the character's floor, with that floor's velocity.
CRM_INTERNAL void crmd_stand_on(const crmd_mover *mover, const crmd_mover_hit *hit);

// Snaps the mover down to a floor that is at most `drop` below, plus what a slope can have fallen over a horizontal
// `run`: that of the floor found, or the `grade` of one that it has left. False, with the mover unmoved, if there is
// none.
CRM_INTERNAL bool crmd_snap_to_floor(crmd_mover *mover, float drop, float run, float grade);

// Records a hit in the character's public state, if it is a wall or a ceiling.
CRM_INTERNAL void crmd_record_wall_or_ceiling(const crmd_mover *mover, const crmd_mover_hit *hit);

// Moves by `delta`, or as near to that as `planes` and what it hits allow, and adds what it hits to `planes`. When it
// is `walking`, the first plane is its floor. Returns the last hit. If `firm` is given, it gets the planes of what does
// not give way.
CRM_INTERNAL crmd_mover_hit crmd_collide_and_slide(crmd_mover *mover, crmd_vec delta, bool walking,
                                                   crmd_collision_planes *planes, crmd_collision_planes *firm);

// A slide that the character did not choose: it steps onto nothing and pushes nothing.
CRM_INTERNAL void crmd_push_mover(crmd_mover *mover, crmd_vec delta);
