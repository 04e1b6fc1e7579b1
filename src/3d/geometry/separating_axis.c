// Prunes faces by bounds from support points, and pairs of edges by their depth and by the Gauss map.
#include "geometry/separating_axis.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "carom/carom.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

// The face of one core with the greatest separation. The height of any corner of the other core above a face is an
// upper bound on that face's separation, so each face that is tried rules out most of the rest, and two or three tries
// find the best. `bound` is lowered to a separation that no axis of any kind can beat: a corner that is inside a core
// must move at least its depth to get out.
CRM_INLINE crmd_separating_axis crmd_best_face(const crmd_hull_pair *pair, bool of_b, float *bound) {
    const crmd_polyhedron *own = of_b ? &pair->b : &pair->a;
    float upper_bounds[(int)CRMD_MAX_PACKED_VECS * CRM_LANES];
    crmd_separating_axis best = {CRMD_SEPARATING_AXIS_NONE, 0, 0, 0, 0, crmd_zero(), -CRM_HUGE};
    crmd_vec point = of_b ? crmd_axes_apply_inverse(&pair->axes, crmd_neg(pair->position)) : pair->position;
    for (int tried = 0; tried <= own->face_count; tried++) {
        crm_lanes top = crm_lanes_splat(-FLT_MAX), highest = top;
        const crmd_packed_vec *planes = own->packed_planes;
        int at = 0;
        do {
            crm_lanes heights = crmd_packed_vec_heights(planes++, point);
            highest = crm_lanes_max(highest, heights);
            if (tried > 0) heights = crm_lanes_min(heights, crm_lanes_load(upper_bounds + at));
            crm_lanes_store(upper_bounds + at, heights);
            top = crm_lanes_max(top, heights);
            at += CRM_LANES;
        } while (at < own->face_count);
        if (!crm_lanes_bits(crm_lanes_positive(highest))) {
            float lanes[CRM_LANES];
            crm_lanes_store(lanes, crmd_broadcast_max(highest));
            *bound = crm_min(*bound, lanes[0]);
        }
        const int slot = crmd_find_max_index(upper_bounds, top);
        if (upper_bounds[slot] <= best.separation) break;
        upper_bounds[slot] = -FLT_MAX;
        const crmd_separating_axis axis = crmd_separating_axis_by_face(pair, of_b, slot < own->face_count ? slot : 0);
        if (axis.separation > best.separation) best = axis;
        point = of_b ? crmd_axes_apply_inverse(&pair->axes, crmd_sub(pair->a.corners[axis.corner_a], pair->position))
                     : crmd_hull_pair_point(pair, pair->b.corners[axis.corner_b]);
    }
    return best;
}

// Lists, once each, the edges that have an end at least `min_height` along a direction. Returns how many.
static int crmd_leading_edges(const crmd_polyhedron *core, crmd_vec direction, float min_height,
                              uint16_t edges[CRMD_MAX_EDGES]) {
    float heights[CRMD_MAX_CORNERS];
    int count = 0;
    for (int i = 0; i * CRM_LANES < core->corner_count; i++)
        crm_lanes_store(heights + i * CRM_LANES, crmd_packed_vec_heights(&core->packed_corners[i], direction));
    for (int corner = 0; corner < core->corner_count; corner++) {
        if (!(heights[corner] >= min_height)) continue;
        for (int i = core->first_edge[corner]; i < core->first_edge[corner + 1]; i++)
            if (core->edges[i].to > corner || heights[core->edges[i].to] < min_height) edges[count++] = (uint16_t)i;
    }
    return count;
}

// The best pair of edges whose separation is above `min_separation`, among those that come within `slack` of the other
// core's best face: the edges of the best axis are no farther from the other core than its separation. A pair counts
// only if the arcs between its faces' normals cross on the Gauss map (Gregorius, "The Separating Axis Test between
// Convex Polyhedra", 2013).
static crmd_separating_axis crmd_best_edges(const crmd_hull_pair *pair, const crmd_separating_axis *face_a,
                                            const crmd_separating_axis *face_b, float min_separation, float slack) {
    const crmd_polyhedron *a = &pair->a, *b = &pair->b;
    const bool b_is_segment = b->face_count == 0;
    uint16_t edges_a[CRMD_MAX_EDGES], edges_b[CRMD_MAX_EDGES];
    const crmd_vec toward_b = b_is_segment ? crmd_zero() : face_b->normal;
    const float min_height_a =
        b_is_segment ? 0 : crmd_dot(toward_b, pair->position) - b->faces[face_b->index_b].offset - slack;
    const float min_height_b = crmd_dot(face_a->normal, pair->position) - a->faces[face_a->index_a].offset - slack;
    const int count_a = crmd_leading_edges(a, toward_b, min_height_a, edges_a);
    const int count_b =
        crmd_leading_edges(b, crmd_axes_apply_inverse(&pair->axes, crmd_neg(face_a->normal)), min_height_b, edges_b);

    crmd_separating_axis best = {CRMD_SEPARATING_AXIS_NONE, 0, 0, 0, 0, crmd_zero(), min_separation};
    for (int j = 0; j < count_b; j++) {
        const crmd_edge edge_b = b->edges[edges_b[j]];
        const crmd_vec span_b = crmd_axes_apply(&pair->axes, crmd_edge_span(b, edge_b));
        float normal_dots[(int)CRMD_MAX_PACKED_VECS * CRM_LANES];
        for (int i = 0; i * CRM_LANES < a->face_count; i++)
            crm_lanes_store(normal_dots + i * CRM_LANES, crmd_packed_vec_dots(&a->packed_planes[i], span_b));
        for (int i = 0; i < count_a; i++) {
            const crmd_edge edge_a = a->edges[edges_a[i]];
            if ((normal_dots[edge_a.left] < 0) == (normal_dots[edge_a.right] < 0)) continue;

            // A's arc crosses the circle of B's, and this points to where.
            crmd_vec across = crmd_cross(crmd_edge_span(a, edge_a), span_b);
            if (normal_dots[edge_a.left] >= 0) across = crmd_neg(across);
            const crmd_vec start_b = crmd_sub(pair->position, a->corners[edge_a.from]);
            const crmd_vec in_b = crmd_axes_apply_inverse(&pair->axes, across);
            if (!b_is_segment) {
                const crmd_vec turn = crmd_cross(in_b, crmd_edge_span(b, edge_b));
                if (crmd_dot(turn, b->faces[edge_b.left].normal) < 0 ||
                    crmd_dot(turn, b->faces[edge_b.right].normal) > 0)
                    continue;
            }
            const float separation = crmd_dot(across, start_b) + crmd_dot(in_b, b->corners[edge_b.from]);
            if (separation <= best.separation * crmd_length(across)) continue;

            // Nearly parallel edges pass all of that by rounding, so the separation is measured afresh.
            const crmd_separating_axis axis = crmd_separating_axis_by_edges(pair, edges_a[i], edges_b[j]);
            if (axis.separation > best.separation) best = axis;
        }
    }
    return best;
}

int crmd_find_separating_axes(const crmd_hull_pair *pair, float distance, float tolerance,
                              crmd_separating_axis found[2]) {
    CRM_ASSERT(pair->a.face_count > 0);
    float bound = distance + tolerance / 4;
    const crmd_separating_axis face_a = crmd_best_face(pair, false, &bound);
    crmd_separating_axis face_b = face_a;
    if (pair->b.face_count > 0) face_b = crmd_best_face(pair, true, &bound);
    found[0] = face_b.separation > face_a.separation + tolerance ? face_b : face_a;
    found[1] = face_b.separation > face_a.separation ? face_b : face_a;
    if (found[1].separation < bound - tolerance / 2) {
        const float slack = crm_max(-found[1].separation, distance) + tolerance;
        const crmd_separating_axis edges = crmd_best_edges(pair, &face_a, &face_b, found[1].separation, slack);
        if (edges.kind != CRMD_SEPARATING_AXIS_NONE) found[1] = edges;
        if (edges.kind != CRMD_SEPARATING_AXIS_NONE && edges.separation > found[0].separation + tolerance)
            found[0] = edges;
    }
    return found[0].kind == found[1].kind ? 1 : 2;
}
