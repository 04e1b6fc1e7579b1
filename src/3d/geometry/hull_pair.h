// Two convex polyhedra in one frame: their candidate separating axes, support features and contact points.
#pragma once

#include "base/assert.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/clip.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// Everything is worked out in A's frame. Only B may be a segment, which has no faces.
typedef struct crmd_hull_pair {
    crmd_polyhedron a, b;
    crmd_axes axes;    // of B
    crmd_vec position; // of B
} crmd_hull_pair;

CRM_INLINE crmd_vec crmd_hull_pair_point(const crmd_hull_pair *pair, crmd_vec in_b) {
    return crmd_add(pair->position, crmd_axes_apply(&pair->axes, in_b));
}

// Where an axis came from. It is kept in the low bits of a crmd_axis_cache, and what identifies it above them.
typedef enum crmd_separating_axis_kind {
    CRMD_SEPARATING_AXIS_NONE,
    CRMD_SEPARATING_AXIS_FACE_A,
    CRMD_SEPARATING_AXIS_FACE_B,
    CRMD_SEPARATING_AXIS_EDGES,
    CRMD_SEPARATING_AXIS_SIMPLEX
} crmd_separating_axis_kind;

enum { CRMD_CACHE_KIND_BITS = 3, CRMD_CACHE_KIND_MASK = (1 << CRMD_CACHE_KIND_BITS) - 1 };

// An axis, with the separation of the cores along it.
typedef struct crmd_separating_axis {
    crmd_separating_axis_kind kind;
    int index_a, index_b;   // of the face or edges that gave it
    int corner_a, corner_b; // the support points; a face's axis has only the other core's
    crmd_vec normal;        // from A to B
    float separation;
} crmd_separating_axis;

CRM_INLINE crmd_face_owner crmd_separating_axis_owner(const crmd_separating_axis *axis) {
    if (axis->kind == CRMD_SEPARATING_AXIS_FACE_A) return CRMD_FACE_OF_A;
    return axis->kind == CRMD_SEPARATING_AXIS_FACE_B ? CRMD_FACE_OF_B : CRMD_NO_FACE;
}

// The separation is measured between support points, so it is true of any direction, however that was found.
CRM_INLINE crmd_separating_axis crmd_separating_axis_along(const crmd_hull_pair *pair, crmd_vec normal,
                                                           crmd_separating_axis_kind kind) {
    float height_a, height_b;
    const int corner_a = crmd_polyhedron_support(&pair->a, normal, &height_a);
    const int corner_b =
        crmd_polyhedron_support(&pair->b, crmd_axes_apply_inverse(&pair->axes, crmd_neg(normal)), &height_b);
    const crmd_separating_axis axis = {
        kind, 0, 0, corner_a, corner_b, normal, crmd_dot(normal, pair->position) - height_a - height_b};
    return axis;
}

CRM_INLINE crmd_separating_axis crmd_separating_axis_by_face(const crmd_hull_pair *pair, bool of_b, int index) {
    CRM_ASSERT(index >= 0 && index < (of_b ? pair->b : pair->a).face_count);
    crmd_separating_axis axis = {
        of_b ? CRMD_SEPARATING_AXIS_FACE_B : CRMD_SEPARATING_AXIS_FACE_A, 0, 0, 0, 0, crmd_zero(), 0};
    const crmd_face *face = &(of_b ? pair->b : pair->a).faces[index];
    float height;
    if (of_b) {
        axis.index_b = index;
        axis.normal = crmd_neg(crmd_axes_apply(&pair->axes, face->normal));
        axis.corner_a = crmd_polyhedron_support(&pair->a, axis.normal, &height);
    } else {
        axis.index_a = index;
        axis.normal = face->normal;
        axis.corner_b =
            crmd_polyhedron_support(&pair->b, crmd_axes_apply_inverse(&pair->axes, crmd_neg(face->normal)), &height);
    }
    axis.separation = crmd_dot(axis.normal, pair->position) - face->offset - height;
    return axis;
}

// The axis across an edge of each, pointing out of A. Parallel edges give none, and a separation of -CRM_HUGE.
CRM_INTERNAL crmd_separating_axis crmd_separating_axis_by_edges(const crmd_hull_pair *pair, int index_a, int index_b);

// The edge and face of a core that lie flattest across a direction, at its support point.
typedef struct crmd_support_feature {
    crmd_edge edge;  // the flattest that leaves the support point
    int face;        // the flatter of that edge's two; -1 for a segment
    float alignment; // of the face's normal with the direction
    float clearance; // how far the nearest neighbouring corner is behind; zero if the edge lies flat
} crmd_support_feature;

// `corner` is the support point. The face is chosen through the edge, or a sharp ridge lying flat could lose to the
// face at its end.
CRM_INTERNAL crmd_support_feature crmd_support_feature_at(const crmd_polyhedron *core, int corner, crmd_vec direction);

CRM_INLINE crmd_support_feature crmd_support_feature_of_b(const crmd_hull_pair *pair,
                                                          const crmd_separating_axis *axis) {
    return crmd_support_feature_at(&pair->b, axis->corner_b,
                                   crmd_axes_apply_inverse(&pair->axes, crmd_neg(axis->normal)));
}

// Finds the candidate contact points for an axis. Returns the minimum distance among them, or CRM_HUGE.
CRM_INTERNAL float crmd_hull_pair_clip_points(const crmd_hull_pair *pair, const crmd_separating_axis *axis,
                                              const crmd_tolerances *tolerances, crmd_clip_points *points);
