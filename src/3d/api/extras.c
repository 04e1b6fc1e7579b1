// The public functions whose arguments are particular to 3D.
#include "carom/carom.h"
#include "geometry/convex.h"
#include "math/frame.h"
#include "math/vector.h"

crmd_geometry crmd_box(float width, float height, float depth) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_BOX, 0);
    geometry.size = crmd_make(width, height, depth);
    return geometry;
}

crmd_geometry crmd_cylinder(float radius, float height) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_CYLINDER, 0);
    geometry.size = crmd_make(2 * radius, height, 2 * radius);
    return geometry;
}

crmd_geometry crmd_cone(float radius, float height) {
    crmd_geometry geometry = crmd_cylinder(radius, height);
    geometry.type = CRM_CONE;
    return geometry;
}

crmd_rotation crmd_axis_angle(crmd_vec axis, float angle) {
    return crmd_rot_export(crmd_rot_exp(crmd_scale(crmd_direction(axis, crmd_zero()), angle)));
}
