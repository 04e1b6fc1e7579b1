// The parts of the 2D manifold routines that other modules share: the distance to a line, and the clipping of an
// incident edge to a reference edge.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// For a point that is `offset` from some point of a line.
CRM_INLINE crmd_nearest crmd_nearest_to_line(crmd_vec direction, crmd_vec offset) {
    const float length = crmd_length(direction);
    const crmd_vec normal = crmd_make(-direction.y / length, direction.x / length);
    const float height = crmd_dot(normal, offset);
    return crmd_nearest_make(height < 0 ? crmd_neg(normal) : normal, crm_abs(height), true);
}

// The reference edge of one core and the incident edge of the other, in A's frame.
typedef struct crmd_edge_pair {
    crmd_vec normal;         // out of the reference edge
    crmd_vec start, end;     // of the reference edge, counter-clockwise
    crmd_vec deepest, other; // the ends of the incident edge
    float separation;
    bool of_b; // the reference edge is B's
} crmd_edge_pair;

// A side of a traced hull is often many edges whose directions differ by less than this many radians. On one of them
// alone the hull would rock for ever, so they make contact as one, which is off by at most 0.05% of its length.
#define CRMD_NEARLY_COLLINEAR_ANGLE 0.001f

// False for an edge and itself.
CRM_INLINE bool crmd_edges_are_nearly_collinear(const crmd_polygon *polygon, int edge, int other) {
    const float squared = crmd_length_squared(crmd_sub(polygon->normals[edge], polygon->normals[other]));
    return squared < CRMD_NEARLY_COLLINEAR_ANGLE * CRMD_NEARLY_COLLINEAR_ANGLE && edge != other;
}

// The corner of a core that is farthest in a direction, and its neighbour along the flatter of its two edges.
CRM_INLINE void crmd_support_edge(const crmd_convex *c, const crmd_polygon *polygon, crmd_vec direction,
                                  crmd_vec *deepest, crmd_vec *other) {
    if (c->type == CRM_BOX) {
        *deepest = crmd_box_support(c->half, direction);
        *other = crm_abs(direction.x) > crm_abs(direction.y) ? crmd_make(deepest->x, -deepest->y)
                                                             : crmd_make(-deepest->x, deepest->y);
    } else if (c->type == CRM_HULL) {
        float height;
        const int corner =
            crmd_packed_vecs_highest(crmd_polytope_packed_corners(c->polytope), polygon->count, direction, &height);
        const int before = crmd_polygon_previous(polygon, corner);
        const bool backwards =
            crmd_dot(polygon->normals[before], direction) > crmd_dot(polygon->normals[corner], direction);
        const int edge = backwards ? before : corner;
        int first = edge, last = edge;
        while (crmd_edges_are_nearly_collinear(polygon, edge, crmd_polygon_previous(polygon, first)))
            first = crmd_polygon_previous(polygon, first);
        while (crmd_edges_are_nearly_collinear(polygon, edge, crmd_polygon_next(polygon, last)))
            last = crmd_polygon_next(polygon, last);
        const crmd_vec start = polygon->corners[first], end = polygon->corners[crmd_polygon_next(polygon, last)];
        const bool from_end = first == last ? backwards : crmd_dot(crmd_sub(end, start), direction) > 0;
        *deepest = from_end ? end : start;
        *other = from_end ? start : end;
    } else {
        CRM_ASSERT(crmd_core_is_segment(c));
        *deepest = crmd_dot(c->half, direction) < 0 ? crmd_neg(c->half) : c->half;
        *other = crmd_neg(*deepest);
    }
}

// Makes the manifold of the part of the incident edge that is over the reference edge. Returns the minimum distance
// between the cores there, which is CRM_HUGE when there is no such part.
CRM_INLINE float crmd_clip_incident_edge(const crmd_edge_pair *edges, const crmd_tolerances *tolerances,
                                         crmd_manifold *out) {
    const crmd_vec normal = edges->normal, span = crmd_sub(edges->other, edges->deepest);
    crmd_manifold_begin(out, edges->of_b ? crmd_neg(normal) : normal, edges->separation, tolerances);
    const float low = crmd_cross(normal, crmd_sub(edges->start, edges->deepest));
    const float high = crmd_cross(normal, crmd_sub(edges->end, edges->deepest));
    const float run = crmd_cross(normal, span), rise = crm_max(crmd_dot(normal, span), 0);
    const float tolerance = tolerances->tolerance;
    if (low > crm_max(run, 0) + tolerance || high < crm_min(run, 0) - tolerance) return CRM_HUGE;

    // Fractions of the way from the deepest end to the other.
    float first = 0, last = 0;
    if (crm_abs(run) > tolerance) {
        const float at_low = low / run, at_high = high / run;
        first = crm_clamp(crm_min(at_low, at_high), 0, 1);
        last = crm_clamp(crm_max(at_low, at_high), 0, 1);
    }
    const crmd_vec start = edges->of_b ? crmd_add_scaled(edges->deepest, normal, -edges->separation) : edges->deepest;
    const crmd_vec along = edges->of_b ? crmd_add_scaled(span, normal, -rise) : span;
    crmd_manifold_add(out, crmd_add_scaled(start, along, first), edges->separation + rise * first, tolerances);
    if ((last - first) * crm_abs(run) > 2 * tolerance)
        crmd_manifold_add(out, crmd_add_scaled(start, along, last), edges->separation + rise * last, tolerances);
    return edges->separation + rise * first;
}
