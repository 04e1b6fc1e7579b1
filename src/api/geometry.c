// The public functions that make geometry and move points between frames. They need no world.
#include "carom/carom.h"
#include "geometry/convex.h"
#include "math/frame.h"

crmd_geometry crmd_ball(float radius) { return crmd_blank_geometry(CRM_BALL, radius); }

crmd_geometry crmd_capsule(crmd_vec a, crmd_vec b, float radius) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_CAPSULE, radius);
    geometry.a = a;
    geometry.b = b;
    return geometry;
}

crmd_geometry crmd_hull(const crmd_vec *points, int count, float radius) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_HULL, radius);
    geometry.points = points;
    geometry.point_count = count;
    return geometry;
}

crmd_geometry crmd_plane(crmd_vec normal) {
    crmd_geometry geometry = crmd_blank_geometry(CRM_PLANE, 0);
    geometry.normal = normal;
    return geometry;
}

crmd_vec crmd_to_world(crmd_pose pose, crmd_vec local_point) {
    return crmd_frame_point(crmd_frame_import(pose), local_point);
}

crmd_vec crmd_to_local(crmd_pose pose, crmd_vec world_point) {
    return crmd_frame_local(crmd_frame_import(pose), world_point);
}
