// Implements hull_pair.h.
#include "geometry/hull_pair.h"

#include <float.h>

crmd_separating_axis crmd_separating_axis_by_edges(const crmd_hull_pair *pair, int index_a, int index_b) {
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
    if (crmd_length_squared(normal) == 0) axis.gap = -CRM_HUGE;
    return axis;
}

CRM_INLINE crmd_support_feature crmd_front_on(const crmd_polyhedron *core, crmd_edge edge, crmd_vec direction) {
    crmd_support_feature front = {edge, -1, -1, 0};
    if (core->face_count == 0) return front;
    const float left = crmd_dot(core->faces[edge.left].normal, direction);
    const float right = crmd_dot(core->faces[edge.right].normal, direction);
    front.face = left >= right ? edge.left : edge.right;
    front.alignment = crm_max(left, right);
    return front;
}

crmd_support_feature crmd_front_at(const crmd_polyhedron *core, int corner, crmd_vec direction) {
    const crmd_edge *flattest = core->edges + core->first_edge[corner],
                    *end = core->edges + core->first_edge[corner + 1];
    const crmd_vec tip = core->corners[corner];
    float least = FLT_MAX, clearance = FLT_MAX;
    for (const crmd_edge *edge = flattest; edge < end; edge++) {
        const crmd_vec span = crmd_sub(tip, core->corners[edge->to]);
        const float drop = crmd_dot(span, direction), slope = drop * drop / crmd_length_squared(span);
        clearance = crm_min(clearance, drop);
        flattest = slope < least ? edge : flattest;
        least = crm_min(slope, least);
    }
    crmd_support_feature front = crmd_front_on(core, *flattest, direction);
    if (least > CRMD_FLAT_SINE_SQUARED) front.clearance = clearance;
    return front;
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

// A rod's outline is the rod.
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

static float crmd_clip_fronts(const crmd_hull_pair *pair, int face_a, int face_b, bool to_b, crmd_vec normal,
                              float tolerance, crmd_clip_points *spots) {
    crmd_outline of_a, of_b;
    crmd_outline_of_a(pair, face_a, &of_a);
    crmd_outline_of_b(pair, face_b, &of_b);
    return crmd_clip_outlines(to_b ? &of_b : &of_a, to_b ? &of_a : &of_b, to_b, normal, tolerance, spots);
}

// Most of a pile rests on single corners, which need no clipping.
CRM_INLINE float crmd_clip_points_on_face(const crmd_hull_pair *pair, const crmd_separating_axis *axis, bool of_b,
                                          const crmd_tolerances *tolerances, crmd_clip_points *spots) {
    const crmd_support_feature front =
        of_b ? crmd_front_at(&pair->a, axis->corner_a, axis->normal) : crmd_front_of_b(pair, axis);
    if (front.clearance > crm_max(tolerances->limit - axis->gap, 0)) {
        const crmd_vec tip =
            of_b ? pair->a.corners[axis->corner_a] : crmd_hull_pair_point(pair, pair->b.corners[axis->corner_b]);
        if (of_b ? crmd_is_over_face(&pair->b, &pair->b.faces[axis->index_b],
                                     crmd_axes_undo(&pair->axes, crmd_sub(tip, pair->position)))
                 : crmd_is_over_face(&pair->a, &pair->a.faces[axis->index_a], tip)) {
            crmd_clip_points_add(spots, of_b ? crmd_add_scaled(tip, axis->normal, axis->gap) : tip, axis->gap);
            return axis->gap;
        }
    }
    return crmd_clip_fronts(pair, of_b ? front.face : axis->index_a, of_b ? axis->index_b : front.face, of_b,
                            axis->normal, tolerances->tolerance, spots);
}

float crmd_hull_pair_clip_points(const crmd_hull_pair *pair, const crmd_separating_axis *axis,
                                 const crmd_tolerances *tolerances, crmd_clip_points *spots) {
    spots->count = 0;
    if (axis->kind == CRMD_SEPARATING_AXIS_FACE_A)
        return crmd_clip_points_on_face(pair, axis, false, tolerances, spots);
    if (axis->kind == CRMD_SEPARATING_AXIS_FACE_B) return crmd_clip_points_on_face(pair, axis, true, tolerances, spots);

    const crmd_vec normal = axis->normal;
    const bool crossing = axis->kind == CRMD_SEPARATING_AXIS_EDGES;
    const crmd_support_feature a = crossing ? crmd_front_on(&pair->a, pair->a.edges[axis->index_a], normal)
                                            : crmd_front_at(&pair->a, axis->corner_a, normal);
    const crmd_support_feature b =
        crossing ? crmd_front_on(&pair->b, pair->b.edges[axis->index_b], crmd_axes_undo(&pair->axes, crmd_neg(normal)))
                 : crmd_front_of_b(pair, axis);
    const bool flat = crm_max(a.alignment, b.alignment) > CRMD_FLAT_COSINE;
    float least = CRM_HUGE;
    if (flat) {
        least = crmd_clip_fronts(pair, a.face, b.face, b.alignment > a.alignment, normal, tolerances->tolerance, spots);
        if (!crossing || least <= axis->gap + tolerances->tolerance) return least;
    }

    const crmd_vec start_a = pair->a.corners[a.edge.from], span_a = crmd_edge_span(&pair->a, a.edge);
    const crmd_vec start_b = crmd_hull_pair_point(pair, pair->b.corners[b.edge.from]);
    const crmd_vec span_b = crmd_axes_apply(&pair->axes, crmd_edge_span(&pair->b, b.edge));
    if (!flat) {
        // These ends may have strayed sideways, so only the crossing itself can vouch for a pair of edges.
        const float ends = crmd_overlap_edges(start_a, span_a, start_b, span_b, normal, tolerances, spots);
        if (!crossing) return ends;
    }
    crmd_vec across;
    float share_a, share_b;
    const crmd_vec on_b = crmd_nearest_of_edges(start_a, span_a, start_b, span_b, &across, &share_a, &share_b);
    const float distance = crmd_dot(across, normal);
    if (crmd_length(crmd_add_scaled(across, normal, -distance)) > 2 * tolerances->tolerance) return least;
    crmd_clip_points_add(spots, on_b, distance);
    return crm_min(least, distance);
}
