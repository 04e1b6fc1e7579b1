// A convex shape as the collision routines see it, and its mass properties.
#pragma once

#include "carom/carom.h"

// The corners and faces of a hull: one immutable block that holds no pointers.
typedef struct crmd_polytope crmd_polytope;

// A sharp core, centred on the origin of its own frame and grown by `radius`.
typedef struct crmd_convex {
    crm_geometry_type type;
    float radius;
    crmd_vec half; // a box's half extents, one end of a capsule's axis or of a segment, or a plane's unit normal
    const crmd_polytope *polytope; // of a hull
} crmd_convex;

// At unit density. The volume is an area in 2D, and the inertia is about `center`.
typedef struct crmd_mass_properties {
    float volume;
    crmd_vec center;
    crmd_inertia inertia;
} crmd_mass_properties;
