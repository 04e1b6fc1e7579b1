// Facets, which are segments in 2D and triangles in 3D, and the slope of their neighbours at an edge or a corner (a
// crease). It tells an internal edge, which must give no contact normal of its own, from an exposed one.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "math/vector.h"

// Seen from the front the corners run counter-clockwise, or in 2D with the front on their right.
typedef struct crmd_facet {
    crmd_vec corners[CRMD_DIMENSIONS];
} crmd_facet;

CRM_INLINE crmd_bounds crmd_facet_bounds(const crmd_facet *facet) {
    crmd_bounds bounds = crmd_bounds_make(facet->corners[0], facet->corners[0]);
    CRM_UNROLL for (int i = 1; i < CRMD_DIMENSIONS; i++) bounds =
        crmd_bounds_join(bounds, crmd_bounds_make(facet->corners[i], facet->corners[i]));
    return bounds;
}

// The sine of the angle below which two surfaces are coplanar. It deflects a ball by too little to see.
#define CRMD_COPLANAR_SINE 0.0005f

// The sine by which rounding may tilt the normal of a tile's face. Any more is from an edge, which between full tiles
// would be a ramp for as far as a shape goes in the step.
#define CRMD_TILE_NORMAL_ERROR 2e-5f

// The cosine above which two parts lie in one plane. It allows for each to be CRMD_COPLANAR_SINE off.
#define CRMD_COPLANAR_COSINE 0.999999f

// The sine of 15 degrees. A convex edge that turns by more is not part of a smooth surface.
#define CRMD_SMOOTH_RIDGE_SINE 0.26f

// A rise that no neighbour gives, since a sine is at least -1.
#define CRMD_NO_NEIGHBOR (-2.0f)

// The edge or corner of a facet or tile that is farthest along a contact normal. If a neighbour rises along that normal
// from there, the crease is internal: nothing can touch it that way without being deeper in the neighbour.
typedef struct crmd_crease {
    crmd_vec normal, face;   // unit: the contact normal, and that of the face
    float rise_along_normal; // the sine of the steepest rise of a neighbour along `normal`
    float rise_along_face;   // and along `face`: positive where the surface is concave
    int corner, other;       // the facet's corners at the ends of an edge; the same for a corner
    crmd_vec at, along;      // a point of it, and an edge's unit direction or zero
    bool open;               // it is on the boundary of the mesh
} crmd_crease;

// Updates the rises with a point of a neighbour that shares the crease.
CRM_INLINE void crmd_crease_add(crmd_crease *crease, crmd_vec point) {
    const crmd_vec offset = crmd_sub(point, crease->at);
    const crmd_vec across = crmd_add_scaled(offset, crease->along, -crmd_dot(offset, crease->along));
    const float squared = crmd_length_squared(across);
    if (squared <= CRM_TINY) return;
    const float scale = 1 / crm_sqrt(squared);
    crease->rise_along_normal = crm_max(crease->rise_along_normal, scale * crmd_dot(across, crease->normal));
    crease->rise_along_face = crm_max(crease->rise_along_face, scale * crmd_dot(across, crease->face));
}

// Finds the crease of a facet that `crease->normal` points out of. False if that is the normal of its face.
CRM_INTERNAL bool crmd_find_crease(const crmd_facet *facet, crmd_crease *crease);

// The sine of the angle, about 45 degrees, past which a crease is sharp: the face on one side cannot stand in for that
// on the other.
#define CRMD_SHARP_CREASE_SINE 0.7f

// The direction in a facet's plane that points out across the edge opposite a corner. Not of unit length.
CRM_INLINE crmd_vec crmd_facet_side(const crmd_vec *corners, int corner) {
    const crmd_vec start = corners[(corner + 1) % CRMD_DIMENSIONS], away = crmd_sub(start, corners[corner]);
    const crmd_vec edge = crmd_sub(corners[(corner + CRMD_DIMENSIONS - 1) % CRMD_DIMENSIONS], start);
    return CRMD_DIMENSIONS > 2 ? crmd_add_scaled(away, edge, -crmd_dot(away, edge) / crmd_length_squared(edge)) : away;
}

// The crease at that edge, with no neighbours yet. `normal` is the facet's.
CRM_INLINE crmd_crease crmd_side_crease(const crmd_facet *facet, crmd_vec normal, int corner) {
    CRM_ASSERT(corner >= 0 && corner < CRMD_DIMENSIONS);
    const int from = (corner + 1) % CRMD_DIMENSIONS, to = (corner + CRMD_DIMENSIONS - 1) % CRMD_DIMENSIONS;
    const crmd_crease crease = {crmd_direction(crmd_facet_side(facet->corners, corner), normal),
                                normal,
                                CRMD_NO_NEIGHBOR,
                                CRMD_NO_NEIGHBOR,
                                from,
                                to,
                                facet->corners[from],
                                crmd_direction(crmd_sub(facet->corners[to], facet->corners[from]), crmd_zero()),
                                false};
    return crease;
}

// The sine by which the neighbour at such a crease rises, if there is just one and the crease is not sharp; else
// CRMD_NO_NEIGHBOR. With several neighbours, the two rises are not the cosine and sine of one angle.
CRM_INLINE float crmd_smooth_edge_rise(const crmd_crease *crease) {
    const float cosine = crease->rise_along_normal, sine = crease->rise_along_face;
    const bool one_neighbor = crm_abs(cosine * cosine + sine * sine - 1) < CRMD_COPLANAR_SINE;
    return cosine > CRMD_SHARP_CREASE_SINE && one_neighbor ? sine : CRMD_NO_NEIGHBOR;
}
