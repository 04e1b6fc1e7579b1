// Plates, which are segments in 2D and triangles in 3D, and how their neighbours fold away from an edge or a corner.
#pragma once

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

// The sine of the angle under which two surfaces are one plane. It turns a ball aside by too little to see.
#define CRMD_LEVEL 0.0005f

// A rise that no neighbour gives, since a sine is at least -1.
#define CRMD_NO_NEIGHBOR (-2.0f)

// The edge or corner of a part that reaches farthest along a normal. A neighbour that goes on further along that normal
// from there hides it: nothing can touch the part that way without being deeper in the neighbour.
typedef struct crmd_crease {
    crmd_vec normal, face; // unit
    float over_normal;     // the sine of the steepest rise of a neighbour along each
    float over_face;
    int corner, other;  // of the plate; the same for a corner
    crmd_vec at, along; // a point of it, and an edge's unit direction or zero
    bool open;          // some of the plates around it are not joined there
} crmd_crease;

// Takes in a point of a neighbour that shares the crease.
CRM_INLINE void crmd_crease_add(crmd_crease *crease, crmd_vec point) {
    const crmd_vec offset = crmd_sub(point, crease->at);
    const crmd_vec across = crmd_add_scaled(offset, crease->along, -crmd_dot(offset, crease->along));
    const float squared = crmd_length_squared(across);
    if (squared <= CRM_TINY) return;
    const float scale = 1 / crm_sqrt(squared);
    crease->over_normal = crm_max(crease->over_normal, scale * crmd_dot(across, crease->normal));
    crease->over_face = crm_max(crease->over_face, scale * crmd_dot(across, crease->face));
}

// Finds the crease of a plate that `crease->normal` points out of. False if that is the normal of its face.
CRM_INTERNAL bool crmd_find_crease(const crmd_facet *facet, crmd_crease *crease);

// The sine of the fall at a crease past which the face on one side is no stand-in for that on the other.
#define CRMD_SHARP_CREASE 0.7f

// In a plate's plane, out across the edge that is opposite a corner. Not of unit length.
CRM_INLINE crmd_vec crmd_facet_side(const crmd_vec *corners, int corner) {
    const crmd_vec start = corners[(corner + 1) % CRMD_DIMENSIONS], away = crmd_sub(start, corners[corner]);
    const crmd_vec edge = crmd_sub(corners[(corner + CRMD_DIMENSIONS - 1) % CRMD_DIMENSIONS], start);
    return CRMD_DIMENSIONS > 2 ? crmd_add_scaled(away, edge, -crmd_dot(away, edge) / crmd_length_squared(edge)) : away;
}

// The crease across that edge, with no neighbours yet. `normal` is the plate's.
CRM_INLINE crmd_crease crmd_side_crease(const crmd_facet *facet, crmd_vec normal, int corner) {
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

// The sine by which the neighbour at such a crease rises, if there is just one and it goes on gently; else
// CRMD_NO_NEIGHBOR.
CRM_INLINE float crmd_gentle_fold(const crmd_crease *crease) {
    const float cosine = crease->over_normal, sine = crease->over_face;
    return cosine > CRMD_SHARP_CREASE && crm_abs(cosine * cosine + sine * sine - 1) < CRMD_LEVEL ? sine
                                                                                                 : CRMD_NO_NEIGHBOR;
}
