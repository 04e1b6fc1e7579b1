// The public functions whose arguments are particular to 2D.
#include "carom/carom.h"
#include "geometry/convex.h"
#include "math/vector.h"

crmd_geometry crmd_box(float width, float height) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_BOX, 0);
    geometry.size = crmd_make(width, height);
    return geometry;
}

crmd_geometry crmd_segment(crmd_vec a, crmd_vec b) {
    crmd_geometry geometry = crmd_capsule(a, b, 0);
    geometry.type = CRM_SEGMENT;
    return geometry;
}

crmd_geometry crmd_simple_polygon(const crmd_vec *points, int count) {
    crmd_geometry geometry = crmd_hull(points, count, 0);
    geometry.type = CRM_SIMPLE_POLYGON;
    return geometry;
}
