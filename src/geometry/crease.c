// Implements crease.h.
#include "geometry/crease.h"

// The sine of the angle within which a normal is square to an edge. Contact normals are that rough on small shapes.
#define CRMD_SQUARE 0.02f

bool crmd_find_crease(const crmd_facet *facet, crmd_crease *crease) {
    const crmd_vec lean = crmd_add_scaled(crease->normal, crease->face, -crmd_dot(crease->normal, crease->face));
    const float size = crmd_length(lean);
    if (size <= CRMD_LEVEL) return false;
    crease->corner = 0;
    for (int i = 1; i < CRMD_DIMENSIONS; i++)
        if (crmd_dot(crmd_sub(facet->corners[i], facet->corners[crease->corner]), lean) > 0) crease->corner = i;
    crease->other = crease->corner;
    crease->at = facet->corners[crease->corner];
    crease->along = crmd_zero();
    float least = CRMD_SQUARE * size;
    for (int i = 0; CRMD_DIMENSIONS > 2 && i < CRMD_DIMENSIONS; i++) {
        if (i == crease->corner) continue;
        const crmd_vec along = crmd_direction(crmd_sub(crease->at, facet->corners[i]), crmd_zero());
        if (crmd_dot(along, lean) >= least) continue;
        least = crmd_dot(along, lean);
        crease->other = i;
        crease->along = along;
    }
    return true;
}
