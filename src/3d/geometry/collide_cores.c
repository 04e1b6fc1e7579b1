// Manifolds in space: a point against a hull, anything against a plane, and the choice of routine for other pairs.
#include "geometry/collide_cores.h"

#include "base/assert.h"
#include "geometry/clip.h"
#include "geometry/collide_boxes.h"
#include "geometry/collide_capsules.h"
#include "geometry/collide_hulls.h"
#include "geometry/convex_kinds.h"
#include "geometry/hull_pair.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "geometry/revolved.h"
#include "math/vector.h"

#include <float.h>

// Lowers `least`, a squared distance, to that from a point to an edge, and then remembers the edge's ends.
CRM_INLINE void crmd_consider_edge(const crmd_vec *corners, int from, int to, crmd_vec point, float *min_squared,
                                   int ends[2]) {
    const crmd_vec span = crmd_sub(corners[to], corners[from]), offset = crmd_sub(point, corners[from]);
    const float fraction = crm_clamp(crmd_dot(offset, span) / crmd_length_squared(span), 0, 1);
    const float squared = crmd_length_squared(crmd_add_scaled(offset, span, -fraction));
    if (squared >= *min_squared) return;
    *min_squared = squared;
    ends[0] = fraction < 1 ? from : to;
    ends[1] = fraction > 0 ? to : from;
}

// A point that is over a face is over the one that it is highest above. Any other is nearest to an edge or a corner.
// That is sought on the face's border, and among all edges if the support point shows the first answer to be wrong.
crmd_nearest crmd_nearest_on_hull(const crmd_convex *c, crmd_vec point) {
    const crmd_polytope *hull = c->polytope;
    const crmd_polyhedron core = crmd_polytope_view(hull);
    float height;
    const crmd_face *face = &core.faces[crmd_packed_vecs_highest(core.packed_planes, core.face_count, point, &height)];
    const crmd_nearest over_face = crmd_nearest_make(face->normal, height, true);
    if (height <= 0 && core.face_count > 2) return over_face; // a triangle has no inside

    const uint8_t *loop = core.loops + face->first;
    float min_squared = FLT_MAX;
    int ends[2] = {-1, -1};
    for (int i = 0, before = loop[face->count - 1]; i < face->count; before = loop[i++]) {
        const crmd_vec start = core.corners[before];
        const crmd_vec side = crmd_cross(crmd_sub(core.corners[loop[i]], start), face->normal);
        if (crmd_dot(side, crmd_sub(point, start)) > 0)
            crmd_consider_edge(core.corners, before, loop[i], point, &min_squared, ends);
    }
    if (ends[0] < 0) return over_face;

    crmd_nearest nearest = over_face;
    for (int pass = 0; pass < 2; pass++) {
        const crmd_vec start = core.corners[ends[0]], offset = crmd_sub(point, start);
        nearest = ends[0] == ends[1] ? crmd_nearest_to_corner(offset, face->normal)
                                     : crmd_nearest_to_line(crmd_sub(core.corners[ends[1]], start), offset);
        float support_height;
        crmd_polyhedron_support(&core, nearest.normal, &support_height);
        const float separation = crmd_dot(nearest.normal, point) - support_height;
        if (separation >= nearest.distance - CRMD_ROUNDING_ERROR * (hull->max_extent + nearest.distance))
            return nearest;
        if (pass == 1) return separation > height ? nearest : over_face;
        for (int i = 0; i < core.first_edge[core.corner_count]; i++) {
            const crmd_edge edge = core.edges[i];
            if (edge.from < edge.to) crmd_consider_edge(core.corners, edge.from, edge.to, point, &min_squared, ends);
        }
    }
    return nearest;
}

// The corners of a face of a hull at `center`, with their heights over a plane through the origin.
static void crmd_face_over_plane(const crmd_polyhedron *core, int face, crmd_vec center, const crmd_axes *axes,
                                 crmd_vec normal, crmd_clip_points *points) {
    points->count = 0;
    for (int i = 0; i < core->faces[face].count; i++) {
        const crmd_vec at =
            crmd_add(center, crmd_axes_apply(axes, core->corners[core->loops[core->faces[face].first + i]]));
        crmd_clip_points_add(points, at, crmd_dot(normal, at));
    }
}

// Only the face that is turned to the plane gives points: a thin box's far side may be within the margin too.
crmd_face_owner crmd_collide_with_plane(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                        const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    (void)cache;
    const crmd_vec normal = a->half;
    const crmd_axes axes = crmd_rot_axes(b_in_a->rot);
    const crmd_vec center = b_in_a->position, down = crmd_axes_apply_inverse(&axes, crmd_neg(normal));
    crmd_clip_points points;
    if (b->type == CRM_HULL) {
        const crmd_polyhedron core = crmd_polytope_view(b->polytope);
        float height;
        const int corner = crmd_polyhedron_support(&core, down, &height);
        crmd_manifold_begin(out, normal, crmd_dot(normal, center) - height, tolerances);
        if (out->separation + tolerances->radius > tolerances->speculative_distance) return CRMD_FACE_OF_A;
        const int lowest = crmd_support_feature_at(&core, corner, down).face;
        crmd_face_over_plane(&core, lowest, center, &axes, normal, &points);
        for (int face = 0; face < core.face_count; face++) {
            if (!crmd_faces_are_nearly_coplanar(&core, face, lowest)) continue;
            crmd_clip_points more;
            crmd_face_over_plane(&core, face, center, &axes, normal, &more);
            crmd_clip_points_merge(&points, &more, normal, tolerances);
        }
    } else if (b->type == CRM_BOX) {
        crmd_manifold_begin(out, normal, crmd_dot(normal, center) - crmd_dot(crmd_abs(down), b->half), tolerances);
        if (out->separation + tolerances->radius > tolerances->speculative_distance) return CRMD_FACE_OF_A;
        const crmd_obb box = crmd_obb_make(b->half, center, &axes);
        const crmd_box_face box_face = crmd_obb_support_face(&box, down);
        points.count = 4;
        crmd_box_face_corners(box_face.middle, box_face.u, box_face.v, points.at);
    } else if (crmd_is_revolved(b->type)) {
        crmd_manifold_begin(out, normal, crmd_dot(normal, center) - crmd_dot(down, crmd_support_of_revolved(b, down)),
                            tolerances);
        if (out->separation + tolerances->radius > tolerances->speculative_distance) return CRMD_FACE_OF_A;
        crmd_revolved_incident_points(b, b_in_a, crmd_neg(normal), tolerances, &points);
    } else {
        CRM_ASSERT(crmd_core_is_segment(b));
        crmd_manifold_begin(out, normal, crmd_dot(normal, center) - crm_abs(crmd_dot(down, b->half)), tolerances);
        const crmd_vec half = crmd_axes_apply(&axes, b->half);
        points.count = 2;
        points.at[0] = crmd_sub(center, half);
        points.at[1] = crmd_add(center, half);
    }
    for (int i = 0; i < points.count; i++) points.distance[i] = crmd_dot(normal, points.at[i]);
    if (crmd_is_revolved(b->type)) crmd_reduce_cap_points(&points, normal, tolerances);
    crmd_clip_points_finish(&points, tolerances, out);
    return CRMD_FACE_OF_A;
}

crmd_face_owner crmd_collide_with_hull(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                       const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    if (crmd_is_revolved(b->type)) return crmd_collide_with_revolved(a, b, b_in_a, tolerances, cache, out);
    return crmd_collide_polyhedra(a, b, b_in_a, tolerances, cache, out);
}

// The closed forms leave some poses to the general routine.
crmd_face_owner crmd_collide_with_box(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                      const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    if (crmd_is_revolved(b->type)) return crmd_collide_with_revolved(a, b, b_in_a, tolerances, cache, out);
    CRM_ASSERT(b->type == CRM_BOX || crmd_core_is_segment(b));
    crmd_face_owner owner = CRMD_NO_FACE;
    const bool solved = b->type == CRM_BOX
                            ? crmd_collide_boxes(a->half, b->half, b_in_a, tolerances, out, &owner)
                            : crmd_collide_box_capsule(a->half, b->half, b_in_a, tolerances, out, &owner);
    return solved ? owner : crmd_collide_polyhedra(a, b, b_in_a, tolerances, cache, out);
}

crmd_face_owner crmd_collide_with_capsule(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                          const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                          crmd_manifold *out) {
    if (crmd_is_revolved(b->type)) return crmd_collide_with_revolved(a, b, b_in_a, tolerances, cache, out);
    CRM_ASSERT(crmd_core_is_segment(b));
    crmd_collide_capsules(a->half, b->half, b_in_a, tolerances, out);
    return CRMD_NO_FACE;
}
