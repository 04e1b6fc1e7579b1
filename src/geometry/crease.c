// Finds the edge or corner of a facet that supports a contact normal.
#include "geometry/crease.h"

// The sine of the angle within which a normal is perpendicular to an edge. Contact normals are that rough on small
// shapes.
#define CRMD_PERPENDICULAR_SINE 0.02f

bool crmd_find_crease(const crmd_facet *facet, crmd_crease *crease) {
    const crmd_vec tangential = crmd_add_scaled(crease->normal, crease->face, -crmd_dot(crease->normal, crease->face));
    const float size = crmd_length(tangential);
    if (size <= CRMD_COPLANAR_SINE) return false;
    crease->corner = 0;
    for (int i = 1; i < CRMD_DIMENSIONS; i++)
        if (crmd_dot(crmd_sub(facet->corners[i], facet->corners[crease->corner]), tangential) > 0) crease->corner = i;
    crease->other = crease->corner;
    crease->at = facet->corners[crease->corner];
    crease->along = crmd_zero();
    float min_dot = CRMD_PERPENDICULAR_SINE * size;
    for (int i = 0; CRMD_DIMENSIONS > 2 && i < CRMD_DIMENSIONS; i++) {
        if (i == crease->corner) continue;
        const crmd_vec along = crmd_direction(crmd_sub(crease->at, facet->corners[i]), crmd_zero());
        if (crmd_dot(along, tangential) >= min_dot) continue;
        min_dot = crmd_dot(along, tangential);
        crease->other = i;
        crease->along = along;
    }
    return true;
}
