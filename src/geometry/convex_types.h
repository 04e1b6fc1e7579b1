// A convex shape as the collision routines see it, and the small records that its operations take and return.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// The corners and faces of a hull: one immutable block that holds no pointers. See geometry/polytope.h.
typedef struct crmd_polytope crmd_polytope;

// A convex shape is the Minkowski sum of a sharp core, centred on the origin of its own frame, and a ball of `radius`.
// A bounded core that is no polytope lies within the box from -|half| to |half|.
typedef struct crmd_convex {
    crm_geometry_type type;
    float radius;
    crmd_vec half; // half extents, one end of a capsule's axis or of a segment, or a plane's unit normal
    const crmd_polytope *polytope; // of a hull, and null for any other kind
} crmd_convex;

// Whether the core is the line segment from -half to half.
CRM_INLINE bool crmd_core_is_segment(const crmd_convex *c) { return c->type == CRM_CAPSULE || c->type == CRM_SEGMENT; }

// Whether a kind is a solid of revolution about its y axis: see geometry/revolved.h.
CRM_INLINE bool crmd_is_revolved(crm_geometry_type type) {
    return CRMD_DIMENSIONS == 3 && (type == CRM_CYLINDER || type == CRM_CONE);
}

// The radius of such a core at its base, which is end 0, or at its top.
CRM_INLINE float crmd_rim_radius(const crmd_convex *c, int end) { return end && c->type == CRM_CONE ? 0 : c->half.x; }

// A convex shape that has just been made from a crmd_geometry.
typedef struct crmd_built_convex {
    crmd_convex convex;
    crmd_vec center;         // the origin of the convex's frame, in the geometry's
    crmd_polytope *polytope; // the convex's, if it has one, for the caller to release
} crmd_built_convex;

// At unit density. The volume is an area in 2D, and the inertia is about `center`.
typedef struct crmd_mass_properties {
    float volume;
    crmd_vec center;
    crmd_inertia inertia;
} crmd_mass_properties;

typedef struct crmd_ray {
    crmd_vec origin, direction; // the direction is a unit vector
    float length;
} crmd_ray;

// Where a ray enters a shape.
typedef struct crmd_ray_entry {
    float distance; // CRM_HUGE for a miss
    crmd_vec normal;
    bool inside; // the ray starts in the shape
} crmd_ray_entry;
