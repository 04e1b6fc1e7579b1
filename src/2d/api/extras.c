// The public functions whose arguments are particular to 2D.
#include "base/memory.h"
#include "carom/carom.h"
#include "math/vector.h"

crmd_geometry crmd_box(float width, float height) {
    crmd_geometry geometry;
    CRM_CLEAR(geometry);
    geometry.type = CRM_BOX;
    geometry.size = crmd_make(width, height);
    return geometry;
}

crmd_geometry crmd_segment(crmd_vec a, crmd_vec b) {
    crmd_geometry geometry = crmd_capsule(a, b, 0);
    geometry.type = CRM_SEGMENT;
    return geometry;
}
