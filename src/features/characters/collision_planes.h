// The planes that a character has hit in one move, and the nearest motion that they allow.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"

enum { CRMD_MAX_COLLISION_PLANES = 24 };

// Allows the vectors v for which dot(normal, v) >= offset. The normal has unit length.
typedef struct crmd_collision_plane {
    crmd_vec normal;
    float offset;
} crmd_collision_plane;

typedef struct crmd_collision_planes {
    int count;
    crmd_collision_plane at[CRMD_MAX_COLLISION_PLANES];
} crmd_collision_planes;

// The sine of the angle under which two planes are parallel, and so have no line in common that floats could find.
#define CRMD_PARALLEL_SINE 0.002f

// Does nothing when the list is full.
CRM_INLINE void crmd_add_collision_plane(crmd_collision_planes *planes, crmd_vec normal, float offset) {
    const crmd_collision_plane plane = {normal, offset};
    if (planes->count < CRMD_MAX_COLLISION_PLANES) planes->at[planes->count++] = plane;
}

// Moves a vector to the nearest that every plane allows. False, with it zeroed, if there is none.
CRM_INTERNAL bool crmd_solve_planes(const crmd_collision_planes *planes, crmd_vec *vector);

// What the planes leave of a displacement or a velocity. A floor changes only its vertical part, so nothing slides down
// one and a slope turns nobody aside. A wall that leans back changes only its horizontal part, so nothing climbs one or
// clings to it. A character that is `walking` keeps to its floors. A plane's offset is the speed at which it moves, and
// counts only for a velocity.
CRM_INTERNAL crmd_vec crmd_clip_to_planes(const crmd_mover *mover, const crmd_collision_planes *planes, crmd_vec wanted,
                                          bool walking, bool is_velocity);
