// The planes that a character has met in one move, and the nearest motion that they leave it.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"

enum { CRMD_MAX_COLLISION_PLANES = 24 };

// Allows the vectors whose component along the normal is at least the offset.
typedef struct crmd_collision_plane {
    crmd_vec normal;
    float offset;
} crmd_collision_plane;

typedef struct crmd_collision_planes {
    int count;
    crmd_collision_plane at[CRMD_MAX_COLLISION_PLANES];
} crmd_collision_planes;

// The sine of the angle under which two fences are parallel, and so have no line in common that floats could find.
#define CRMD_PARALLEL 0.002f

CRM_INLINE void crmd_add_collision_plane(crmd_collision_planes *planes, crmd_vec normal, float offset) {
    const crmd_collision_plane plane = {normal, offset};
    if (planes->count < CRMD_MAX_COLLISION_PLANES) planes->at[planes->count++] = plane;
}

// Moves a vector to the nearest that every fence allows. False, with it zeroed, if there is none.
CRM_INTERNAL bool crmd_fit(const crmd_collision_planes *planes, crmd_vec *vector);

// What is left of a shift or a velocity. A floor changes only its height, so nothing slides down one and a slope turns
// nobody aside. A wall that leans back changes only its level part, so nothing climbs one or clings to it. A character
// that is `walking` keeps to its floors. A fence's offset is the speed at which it moves, and counts only for a
// velocity.
CRM_INTERNAL crmd_vec crmd_constrain(const crmd_mover *mover, const crmd_collision_planes *met, crmd_vec wanted,
                                     bool walking, bool is_velocity);
