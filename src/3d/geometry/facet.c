// A triangle's hull is filled in from constant tables. Clipping to a face takes one side plane at a time (Sutherland
// and Hodgman, 1974).
#include "geometry/facet.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "geometry/clip.h"
#include "geometry/collide_boxes.h"
#include "geometry/hull_pair.h"
#include "geometry/revolved.h"

#include <string.h>

// The weight of each corner in each SIMD lane, and the sign of the normal in each. Spare lanes repeat the first.
static const float crmd_facet_lanes[3][CRM_LANES] = {{1, 0, 0, 1, 1, 1, 1, 1}, {0, 1}, {0, 0, 1}};
static const float crmd_facet_sides[CRM_LANES] = {1, -1, 1, 1, 1, 1, 1, 1};
static const crmd_facet_buffer crmd_blank_facet = {
    {sizeof(crmd_facet_buffer), 3, 2, 0, 0, offsetof(crmd_facet_buffer, packed_planes),
     offsetof(crmd_facet_buffer, corners), offsetof(crmd_facet_buffer, faces), offsetof(crmd_facet_buffer, links.edges),
     offsetof(crmd_facet_buffer, links.first_edge), offsetof(crmd_facet_buffer, links.loops)},
    {{{0}}, {0}},
    {{{0}}, {0}},
    {{0, 0, 0}},
    {{{0, 0, 0}, 0, 0, 3}, {{0, 0, 0}, 0, 3, 3}},
    {{{0, 1, 0, 1}, {0, 2, 1, 0}, {1, 2, 0, 1}, {1, 0, 1, 0}, {2, 0, 0, 1}, {2, 1, 1, 0}},
     {0, 2, 4, 6},
     {0, 1, 2, 0, 2, 1}}};

void crmd_build_facet_hull(crmd_facet_buffer *buffer, crmd_vec normal) {
    const float max_extent = buffer->polytope.max_extent;
    buffer->polytope = crmd_blank_facet.polytope;
    buffer->polytope.max_extent = max_extent;
    buffer->links = crmd_blank_facet.links;
    memcpy(buffer->faces, crmd_blank_facet.faces, sizeof buffer->faces);
    crm_lanes_store(buffer->packed_corners.offset, crm_lanes_zero());
    CRM_UNROLL for (int axis = 0; axis < 3; axis++) {
        crm_lanes sum = crm_lanes_zero();
        CRM_UNROLL for (int i = 0; i < 3; i++) sum =
            crm_lanes_add(sum, crm_lanes_scale(crm_lanes_load(crmd_facet_lanes[i]), crmd_at(buffer->corners[i], axis)));
        crm_lanes_store(buffer->packed_corners.along[axis], sum);
        crm_lanes_store(buffer->packed_planes.along[axis],
                        crm_lanes_scale(crm_lanes_load(crmd_facet_sides), crmd_at(normal, axis)));
    }
    // The centre is rounded, and so not quite in the plane.
    const float offset = crmd_dot(normal, buffer->corners[0]);
    crm_lanes_store(buffer->packed_planes.offset, crm_lanes_scale(crm_lanes_load(crmd_facet_sides), offset));
    buffer->faces[0].normal = normal;
    buffer->faces[0].offset = offset;
    buffer->faces[1].normal = crmd_neg(normal);
    buffer->faces[1].offset = -offset;
}

// The corners of what a core turns most squarely in a direction: a face, a segment or a ball's centre.
static void crmd_incident_face_points(const crmd_convex *b, const crmd_frame *b_in_a, crmd_vec direction,
                                      crmd_clip_points *points) {
    const crmd_vec center = points->at[0] = b_in_a->position;
    points->count = 1;
    if (b->type == CRM_BALL) return;
    const crmd_axes axes = crmd_rot_axes(b_in_a->rot);
    const crmd_vec down = crmd_axes_apply_inverse(&axes, direction);
    if (b->type == CRM_HULL) {
        const crmd_polyhedron core = crmd_polytope_view(b->polytope);
        float height;
        const int corner = crmd_polyhedron_support(&core, down, &height);
        const crmd_face *face = &core.faces[crmd_support_feature_at(&core, corner, down).face];
        points->count = face->count;
        for (int i = 0; i < face->count; i++)
            points->at[i] = crmd_add(center, crmd_axes_apply(&axes, core.corners[core.loops[face->first + i]]));
    } else if (b->type == CRM_BOX) {
        const crmd_obb box = crmd_obb_make(b->half, center, &axes);
        const crmd_box_face box_face = crmd_obb_support_face(&box, down);
        points->count = 4;
        crmd_box_face_corners(box_face.middle, box_face.u, box_face.v, points->at);
    } else {
        CRM_ASSERT(crmd_core_is_segment(b));
        const crmd_vec half = crmd_axes_apply(&axes, b->half);
        points->count = 2;
        points->at[0] = crmd_sub(center, half);
        points->at[1] = crmd_add(center, half);
    }
}

void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                       crmd_vec toward, float spread, const crmd_tolerances *tolerances, crmd_manifold *out) {
    CRM_ASSERT(count >= 3);
    const crmd_vec normal = out->normal;
    const crmd_vec area = crmd_cross(crmd_sub(corners[1], corners[0]), crmd_sub(corners[2], corners[0]));
    const crmd_vec up = crmd_dot(area, normal) < 0 ? crmd_neg(normal) : normal;
    crmd_clip_points points;
    if (crmd_is_revolved(b->type))
        crmd_revolved_incident_points(b, b_in_a, crmd_neg(normal), tolerances, &points);
    else
        crmd_incident_face_points(b, b_in_a, crmd_neg(normal), &points);
    crmd_vec kept[CRMD_MAX_CLIP_POINTS];
    for (int i = 0, before = count - 1; i < count && points.count; before = i++) {
        const crmd_vec side = crmd_cross(crmd_sub(corners[i], corners[before]), up);
        const float length = crmd_length(side), tolerance = length * tolerances->tolerance;
        const float offset = crmd_dot(side, corners[i]) + (crmd_dot(side, toward) > 0 ? length * spread : 0);
        float highest = 0;
        for (int k = 0; k < points.count; k++)
            highest = crm_max(highest, points.distance[k] = crmd_dot(side, points.at[k]) - offset);
        if (highest <= tolerance) continue;
        points.count = crmd_clip_side(points.at, points.distance, points.count, tolerance, kept);
        for (int k = 0; k < points.count; k++) points.at[k] = kept[k];
    }
    for (int i = 0; i < points.count; i++) points.distance[i] = crmd_dot(normal, crmd_sub(points.at[i], corners[0]));
    if (crmd_is_revolved(b->type)) crmd_reduce_cap_points(&points, normal, tolerances);
    crmd_clip_points_finish(&points, tolerances, out);
}
