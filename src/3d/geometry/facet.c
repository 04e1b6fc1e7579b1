// Implements facet.h.
#include "geometry/facet.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "geometry/clip.h"
#include "geometry/collide_boxes.h"
#include "geometry/hull_pair.h"

#include <string.h>

static const float crmd_facet_lanes[3][CRM_LANES] = {{1, 0, 0, 1, 1, 1, 1, 1}, {0, 1}, {0, 0, 1}};
static const float crmd_facet_sides[CRM_LANES] = {1, -1, 1, 1, 1, 1, 1, 1};
static const crmd_facet_buffer crmd_blank_facet = {
    {sizeof(crmd_facet_buffer), 3, 2, 0, 0, offsetof(crmd_facet_buffer, plane_sheaf),
     offsetof(crmd_facet_buffer, corners), offsetof(crmd_facet_buffer, faces), offsetof(crmd_facet_buffer, links.edges),
     offsetof(crmd_facet_buffer, links.first_edge), offsetof(crmd_facet_buffer, links.loops)},
    {{{0}}, {0}},
    {{{0}}, {0}},
    {{0, 0, 0}},
    {{{0, 0, 0}, 0, 0, 3}, {{0, 0, 0}, 0, 3, 3}},
    {{{0, 1, 0, 1}, {0, 2, 1, 0}, {1, 2, 0, 1}, {1, 0, 1, 0}, {2, 0, 0, 1}, {2, 1, 1, 0}},
     {0, 2, 4, 6},
     {0, 1, 2, 0, 2, 1}}};

void crmd_build_facet_hull(crmd_facet_buffer *room, crmd_vec normal) {
    const float reach = room->polytope.max_extent;
    room->polytope = crmd_blank_facet.polytope;
    room->polytope.max_extent = reach;
    room->links = crmd_blank_facet.links;
    memcpy(room->faces, crmd_blank_facet.faces, sizeof room->faces);
    crm_lanes_store(room->corner_sheaf.offset, crm_lanes_zero());
    CRM_UNROLL for (int axis = 0; axis < 3; axis++) {
        crm_lanes sum = crm_lanes_zero();
        CRM_UNROLL for (int i = 0; i < 3; i++) sum =
            crm_lanes_add(sum, crm_lanes_scale(crm_lanes_load(crmd_facet_lanes[i]), crmd_at(room->corners[i], axis)));
        crm_lanes_store(room->corner_sheaf.along[axis], sum);
        crm_lanes_store(room->plane_sheaf.along[axis],
                        crm_lanes_scale(crm_lanes_load(crmd_facet_sides), crmd_at(normal, axis)));
    }
    // The centre is rounded, and so not quite in the plane.
    const float offset = crmd_dot(normal, room->corners[0]);
    crm_lanes_store(room->plane_sheaf.offset, crm_lanes_scale(crm_lanes_load(crmd_facet_sides), offset));
    room->faces[0].normal = normal;
    room->faces[0].offset = offset;
    room->faces[1].normal = crmd_neg(normal);
    room->faces[1].offset = -offset;
}

// The corners of what a core turns most squarely in a direction: a face, a rod or a ball's centre.
static void crmd_facing_clip_points(const crmd_convex *b, const crmd_frame *b_in_a, crmd_vec direction,
                                    crmd_clip_points *spots) {
    const crmd_vec center = spots->at[0] = b_in_a->position;
    spots->count = 1;
    if (b->type == CRM_BALL) return;
    const crmd_axes axes = crmd_rot_axes(b_in_a->rot);
    const crmd_vec down = crmd_axes_undo(&axes, direction);
    if (b->type == CRM_HULL) {
        const crmd_polyhedron core = crmd_polytope_view(b->polytope);
        float height;
        const int corner = crmd_polyhedron_support(&core, down, &height);
        const crmd_face *face = &core.faces[crmd_front_at(&core, corner, down).face];
        spots->count = face->count;
        for (int i = 0; i < face->count; i++)
            spots->at[i] = crmd_add(center, crmd_axes_apply(&axes, core.corners[core.loops[face->first + i]]));
    } else if (b->type == CRM_BOX) {
        const crmd_block block = crmd_block_make(b->half, center, &axes);
        const crmd_box_face pane = crmd_block_box_face(&block, down);
        spots->count = 4;
        crmd_box_face_corners(pane.middle, pane.u, pane.v, spots->at);
    } else {
        CRM_ASSERT(crmd_core_is_segment(b));
        const crmd_vec half = crmd_axes_apply(&axes, b->half);
        spots->count = 2;
        spots->at[0] = crmd_sub(center, half);
        spots->at[1] = crmd_add(center, half);
    }
}

void crmd_clip_to_face(const crmd_vec *corners, int count, const crmd_convex *b, const crmd_frame *b_in_a,
                       crmd_vec toward, float spread, const crmd_tolerances *tolerances, crmd_manifold *out) {
    const crmd_vec normal = out->normal;
    const crmd_vec area = crmd_cross(crmd_sub(corners[1], corners[0]), crmd_sub(corners[2], corners[0]));
    const crmd_vec up = crmd_dot(area, normal) < 0 ? crmd_neg(normal) : normal;
    crmd_clip_points spots;
    crmd_facing_clip_points(b, b_in_a, crmd_neg(normal), &spots);
    crmd_vec kept[CRMD_MAX_CLIP_POINTS];
    for (int i = 0, before = count - 1; i < count && spots.count; before = i++) {
        const crmd_vec side = crmd_cross(crmd_sub(corners[i], corners[before]), up);
        const float length = crmd_length(side), tolerance = length * tolerances->tolerance;
        const float offset = crmd_dot(side, corners[i]) + (crmd_dot(side, toward) > 0 ? length * spread : 0);
        float highest = 0;
        for (int k = 0; k < spots.count; k++)
            highest = crm_max(highest, spots.distance[k] = crmd_dot(side, spots.at[k]) - offset);
        if (highest <= tolerance) continue;
        spots.count = crmd_clip_side(spots.at, spots.distance, spots.count, tolerance, kept);
        for (int k = 0; k < spots.count; k++) spots.at[k] = kept[k];
    }
    for (int i = 0; i < spots.count; i++) spots.distance[i] = crmd_dot(normal, crmd_sub(spots.at[i], corners[0]));
    crmd_clip_points_finish(&spots, tolerances, out);
}
