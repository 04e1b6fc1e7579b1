// Finds the features on either side of an axis, and clips them to each other.
#include "geometry/hull_pair.h"

#include "base/assert.h"

#include <float.h>

crmd_separating_axis crmd_separating_axis_by_edges(const crmd_hull_pair *pair, int index_a, int index_b) {
    CRM_ASSERT(index_a >= 0 && index_a < pair->a.first_edge[pair->a.corner_count]);
    CRM_ASSERT(index_b >= 0 && index_b < pair->b.first_edge[pair->b.corner_count]);
    const crmd_edge edge = pair->a.edges[index_a];
    const crmd_vec span_b = crmd_axes_apply(&pair->axes, crmd_edge_span(&pair->b, pair->b.edges[index_b]));
    const crmd_vec across = crmd_cross(crmd_edge_span(&pair->a, edge), span_b);
    const crmd_vec left = pair->a.faces[edge.left].normal;
    const crmd_vec outward = pair->a.face_count > 2 ? crmd_add(left, pair->a.faces[edge.right].normal)
                                                    : crmd_cross(crmd_edge_span(&pair->a, edge), left); // of a triangle
    const crmd_vec normal = crmd_direction(crmd_dot(across, outward) < 0 ? crmd_neg(across) : across, crmd_zero());
    crmd_separating_axis axis = crmd_separating_axis_along(pair, normal, CRMD_SEPARATING_AXIS_EDGES);
    axis.index_a = index_a;
    axis.index_b = index_b;
    if (crmd_length_squared(normal) == 0) axis.separation = -CRM_HUGE;
    return axis;
}

CRM_INLINE crmd_support_feature crmd_support_feature_on(const crmd_polyhedron *core, crmd_edge edge,
                                                        crmd_vec direction) {
    crmd_support_feature feature = {edge, -1, -1, 0};
    if (core->face_count == 0) return feature;
    const float left = crmd_dot(core->faces[edge.left].normal, direction);
    const float right = crmd_dot(core->faces[edge.right].normal, direction);
    feature.face = left >= right ? edge.left : edge.right;
    feature.alignment = crm_max(left, right);
    return feature;
}

crmd_support_feature crmd_support_feature_at(const crmd_polyhedron *core, int corner, crmd_vec direction) {
    CRM_ASSERT(corner >= 0 && corner < core->corner_count);
    const crmd_edge *flattest = core->edges + core->first_edge[corner],
                    *end = core->edges + core->first_edge[corner + 1];
    const crmd_vec support = core->corners[corner];
    float min_slope = FLT_MAX, clearance = FLT_MAX;
    for (const crmd_edge *edge = flattest; edge < end; edge++) {
        const crmd_vec span = crmd_sub(support, core->corners[edge->to]);
        const float drop = crmd_dot(span, direction), slope = drop * drop / crmd_length_squared(span);
        clearance = crm_min(clearance, drop);
        flattest = slope < min_slope ? edge : flattest;
        min_slope = crm_min(slope, min_slope);
    }
    crmd_support_feature feature = crmd_support_feature_on(core, *flattest, direction);
    if (min_slope > CRMD_FLAT_SINE_SQUARED) feature.clearance = clearance;
    return feature;
}

// Whether a point is straight above or below a face.
CRM_INLINE bool crmd_is_over_face(const crmd_polyhedron *core, const crmd_face *face, crmd_vec point) {
    const uint8_t *loop = core->loops + face->first;
    crmd_vec before = crmd_sub(core->corners[loop[face->count - 1]], point);
    for (int i = 0; i < face->count; i++) {
        const crmd_vec arm = crmd_sub(core->corners[loop[i]], point);
        if (crmd_dot(crmd_cross(before, crmd_sub(arm, before)), face->normal) < 0) return false;
        before = arm;
    }
    return true;
}

CRM_INLINE void crmd_outline_of_a(const crmd_hull_pair *pair, int index, crmd_outline *outline) {
    const crmd_face *face = &pair->a.faces[index];
    const uint8_t *loop = pair->a.loops + face->first;
    outline->count = face->count;
    outline->normal = face->normal;
    outline->offset = face->offset;
    for (int i = 0; i < face->count; i++) outline->corners[i] = pair->a.corners[loop[i]];
}

// An index of -1 is the segment itself.
CRM_INLINE void crmd_outline_of_b(const crmd_hull_pair *pair, int index, crmd_outline *outline) {
    if (index < 0) {
        outline->count = 2;
        outline->normal = crmd_zero();
        outline->offset = 0;
        for (int i = 0; i < 2; i++) outline->corners[i] = crmd_hull_pair_point(pair, pair->b.corners[i]);
        return;
    }
    const crmd_face *face = &pair->b.faces[index];
    const uint8_t *loop = pair->b.loops + face->first;
    outline->count = face->count;
    outline->normal = crmd_axes_apply(&pair->axes, face->normal);
    outline->offset = face->offset + crmd_dot(outline->normal, pair->position);
    for (int i = 0; i < face->count; i++) outline->corners[i] = crmd_hull_pair_point(pair, pair->b.corners[loop[i]]);
}

static float crmd_clip_two_faces(const crmd_hull_pair *pair, int face_a, int face_b, bool to_b, crmd_vec normal,
                                 float tolerance, crmd_clip_points *points) {
    crmd_outline of_a, of_b;
    crmd_outline_of_a(pair, face_a, &of_a);
    crmd_outline_of_b(pair, face_b, &of_b);
    return crmd_clip_outlines(to_b ? &of_b : &of_a, to_b ? &of_a : &of_b, to_b, normal, tolerance, points);
}

// Clips one face to another, and with each of them the faces of its hull that lie nearly in its plane.
static float crmd_clip_hull_faces(const crmd_hull_pair *pair, int face_a, int face_b, bool to_b, crmd_vec normal,
                                  const crmd_tolerances *tolerances, crmd_clip_points *points) {
    const float min_distance = crmd_clip_two_faces(pair, face_a, face_b, to_b, normal, tolerances->tolerance, points);
    if (face_b < 0 || min_distance > tolerances->speculative_distance) return min_distance;
    const float alignment =
        crmd_dot(pair->a.faces[face_a].normal, crmd_axes_apply(&pair->axes, pair->b.faces[face_b].normal));
    if (-alignment < CRMD_FLAT_COSINE) return min_distance;
    for (int side = 0; side < 2; side++) {
        const crmd_polyhedron *core = side ? &pair->b : &pair->a;
        for (int face = 0; face < core->face_count; face++) {
            if (!crmd_faces_are_nearly_coplanar(core, face, side ? face_b : face_a)) continue;
            crmd_clip_points more;
            crmd_clip_two_faces(pair, side ? face_a : face, side ? face : face_b, side == 0, normal,
                                tolerances->tolerance, &more);
            crmd_clip_points_merge(points, &more, normal, tolerances);
        }
    }
    return min_distance;
}

// Most of a pile rests on single corners, which need no clipping.
CRM_INLINE float crmd_clip_points_on_face(const crmd_hull_pair *pair, const crmd_separating_axis *axis, bool of_b,
                                          const crmd_tolerances *tolerances, crmd_clip_points *points) {
    const crmd_support_feature feature =
        of_b ? crmd_support_feature_at(&pair->a, axis->corner_a, axis->normal) : crmd_support_feature_of_b(pair, axis);
    if (feature.clearance > crm_max(tolerances->speculative_distance - axis->separation, 0)) {
        const crmd_vec support =
            of_b ? pair->a.corners[axis->corner_a] : crmd_hull_pair_point(pair, pair->b.corners[axis->corner_b]);
        const bool over_face =
            of_b ? crmd_is_over_face(&pair->b, &pair->b.faces[axis->index_b],
                                     crmd_axes_apply_inverse(&pair->axes, crmd_sub(support, pair->position)))
                 : crmd_is_over_face(&pair->a, &pair->a.faces[axis->index_a], support);
        if (over_face) {
            crmd_clip_points_add(points, of_b ? crmd_add_scaled(support, axis->normal, axis->separation) : support,
                                 axis->separation);
            return axis->separation;
        }
    }
    return crmd_clip_hull_faces(pair, of_b ? feature.face : axis->index_a, of_b ? axis->index_b : feature.face, of_b,
                                axis->normal, tolerances, points);
}

float crmd_hull_pair_clip_points(const crmd_hull_pair *pair, const crmd_separating_axis *axis,
                                 const crmd_tolerances *tolerances, crmd_clip_points *points) {
    points->count = 0;
    if (axis->kind == CRMD_SEPARATING_AXIS_FACE_A)
        return crmd_clip_points_on_face(pair, axis, false, tolerances, points);
    if (axis->kind == CRMD_SEPARATING_AXIS_FACE_B)
        return crmd_clip_points_on_face(pair, axis, true, tolerances, points);

    const crmd_vec normal = axis->normal;
    const bool crossing = axis->kind == CRMD_SEPARATING_AXIS_EDGES;
    const crmd_support_feature a = crossing ? crmd_support_feature_on(&pair->a, pair->a.edges[axis->index_a], normal)
                                            : crmd_support_feature_at(&pair->a, axis->corner_a, normal);
    const crmd_support_feature b = crossing
                                       ? crmd_support_feature_on(&pair->b, pair->b.edges[axis->index_b],
                                                                 crmd_axes_apply_inverse(&pair->axes, crmd_neg(normal)))
                                       : crmd_support_feature_of_b(pair, axis);
    const bool flat = crm_max(a.alignment, b.alignment) > CRMD_FLAT_COSINE;
    float min_distance = CRM_HUGE;
    if (flat) {
        min_distance =
            crmd_clip_hull_faces(pair, a.face, b.face, b.alignment > a.alignment, normal, tolerances, points);
        if (!crossing || min_distance <= axis->separation + tolerances->tolerance) return min_distance;
    }

    const crmd_vec start_a = pair->a.corners[a.edge.from], span_a = crmd_edge_span(&pair->a, a.edge);
    const crmd_vec start_b = crmd_hull_pair_point(pair, pair->b.corners[b.edge.from]);
    const crmd_vec span_b = crmd_axes_apply(&pair->axes, crmd_edge_span(&pair->b, b.edge));
    if (!flat) {
        // These ends may be offset sideways, so only the closest points can confirm the axis of a pair of edges.
        const float ends = crmd_overlap_edges(start_a, span_a, start_b, span_b, normal, tolerances, points);
        if (!crossing) return ends;
    }
    crmd_vec across;
    float fraction_a, fraction_b;
    const crmd_vec on_b =
        crmd_closest_points_of_edges(start_a, span_a, start_b, span_b, &across, &fraction_a, &fraction_b);
    const float distance = crmd_dot(across, normal);
    if (crmd_length(crmd_add_scaled(across, normal, -distance)) > 2 * tolerances->tolerance) return min_distance;
    crmd_clip_points_add(points, on_b, distance);
    return crm_min(min_distance, distance);
}
