// Manifolds in the plane. The separating axis test finds the reference edge, which separates two cores best, and the
// other core's incident edge is clipped to it. Where that misses the deepest point, two corners are nearest.
#include "geometry/collide_cores.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "geometry/convex_kinds.h"

#include <float.h>

// The nearest point is on the edge that the point is highest above.
crmd_nearest crmd_nearest_on_hull(const crmd_convex *c, crmd_vec point) {
    const crmd_polytope *hull = c->polytope;
    const crmd_vec *corners = crmd_polytope_corners(hull);
    float height;
    const int edge = crmd_packed_vecs_highest(crmd_polytope_packed_planes(hull), hull->corner_count, point, &height);
    const crmd_vec normal = crmd_polytope_normals(hull)[edge];
    if (height > 0) {
        const crmd_vec from_start = crmd_sub(point, corners[edge]);
        const crmd_vec from_end = crmd_sub(point, corners[edge + 1 < hull->corner_count ? edge + 1 : 0]);
        if (crmd_cross(normal, from_start) < 0) return crmd_nearest_to_corner(from_start, normal);
        if (crmd_cross(normal, from_end) > 0) return crmd_nearest_to_corner(from_end, normal);
    }
    return crmd_nearest_make(normal, height, true);
}

// The best separating edge of a core.
typedef struct crmd_edge_separation {
    int edge;
    float separation;
} crmd_edge_separation;

// The edge of a core with the largest separation: the maximum over edges of the minimum over the other core's corners
// of dot(normal, corner) - offset. `frame` places the other core in the frame of the one whose edges are tried.
CRM_INLINE crmd_edge_separation crmd_find_max_separation(const crmd_convex *c, const crmd_polygon *own,
                                                         const crmd_convex *other_c, const crmd_polygon *other,
                                                         crmd_frame frame) {
    crmd_edge_separation best;
    if (c->type == CRM_HULL) {
        const crmd_packed_vec *planes = crmd_polytope_packed_planes(c->polytope);
        float separations[CRMD_MAX_CORNERS];
        crm_lanes top = crm_lanes_splat(-FLT_MAX);
        int at = 0;
        do {
            // Turning the planes into the other frame is cheaper than turning every corner out of it.
            const crm_lanes x = crm_lanes_load(planes->along[0]), y = crm_lanes_load(planes->along[1]);
            const crm_lanes u = crm_lanes_add(crm_lanes_scale(x, frame.rot.c), crm_lanes_scale(y, frame.rot.s));
            const crm_lanes v = crm_lanes_sub(crm_lanes_scale(y, frame.rot.c), crm_lanes_scale(x, frame.rot.s));
            crm_lanes lowest = crm_lanes_splat(CRM_HUGE);
            for (int i = 0; i < other->count; i++) {
                const crmd_vec corner = other->corners[i];
                lowest =
                    crm_lanes_min(lowest, crm_lanes_add(crm_lanes_scale(u, corner.x), crm_lanes_scale(v, corner.y)));
            }
            lowest = crm_lanes_add(lowest, crmd_packed_vec_heights(planes++, frame.position));
            crm_lanes_store(separations + at, lowest);
            top = crm_lanes_max(top, lowest);
            at += CRM_LANES;
        } while (at < own->count);
        best.edge = crmd_find_max_index(separations, top);
        best.separation = separations[best.edge];
        return best;
    }

    // A box's or a segment's edges come in opposite pairs, which share one pass over the other core.
    crmd_vec low, high;
    const bool is_box = c->type == CRM_BOX;
    CRM_ASSERT(is_box || crmd_core_is_segment(c));
    const crmd_rot onto = crmd_rot_make(own->normals[0].x, -own->normals[0].y);
    if (!is_box) frame = crmd_frame_make(crmd_rotate(onto, frame.position), crmd_rot_mul(onto, frame.rot));
    if (other_c->type == CRM_HULL) {
        const crmd_bounds bounds = crmd_polytope_aabb(other_c->polytope, frame.rot);
        low = bounds.min;
        high = bounds.max;
    } else {
        CRM_ASSERT(other_c->type == CRM_BOX || crmd_core_is_segment(other_c));
        high = other_c->type == CRM_BOX ? crmd_box_extent(other_c->half, frame.rot)
                                        : crmd_abs(crmd_rotate(frame.rot, other_c->half));
        low = crmd_neg(high);
    }
    const crmd_vec ahead = crmd_add(frame.position, low), behind = crmd_neg(crmd_add(frame.position, high));
    const crmd_vec separations = crmd_sub(crmd_max(ahead, behind), is_box ? c->half : crmd_zero());
    if (is_box && separations.y >= separations.x) {
        best.edge = ahead.y >= behind.y ? 1 : 3;
        best.separation = separations.y;
    } else {
        best.edge = ahead.x >= behind.x ? 0 : own->count / 2;
        best.separation = separations.x;
    }
    return best;
}

// Finds the incident edge for a reference edge of A or of B.
CRM_INLINE crmd_edge_pair crmd_edge_pair_of(const crmd_convex *a, const crmd_polygon *core_a, const crmd_convex *b,
                                            const crmd_polygon *core_b, const crmd_frame *b_in_a, int edge, bool of_b) {
    crmd_edge_pair edges;
    edges.of_b = of_b;
    if (of_b) {
        edges.normal = crmd_rotate(b_in_a->rot, core_b->normals[edge]);
        edges.start = crmd_frame_point(*b_in_a, core_b->corners[edge]);
        edges.end = crmd_frame_point(*b_in_a, core_b->corners[crmd_polygon_next(core_b, edge)]);
        crmd_support_edge(a, core_a, crmd_neg(edges.normal), &edges.deepest, &edges.other);
    } else {
        edges.normal = core_a->normals[edge];
        edges.start = core_a->corners[edge];
        edges.end = core_a->corners[crmd_polygon_next(core_a, edge)];
        crmd_support_edge(b, core_b, crmd_unrotate(b_in_a->rot, crmd_neg(edges.normal)), &edges.deepest, &edges.other);
        edges.deepest = crmd_frame_point(*b_in_a, edges.deepest);
        edges.other = crmd_frame_point(*b_in_a, edges.other);
    }
    edges.separation = crmd_dot(edges.normal, crmd_sub(edges.deepest, edges.start));
    return edges;
}

// The farthest that a core reaches in a direction.
static float crmd_polygon_height(const crmd_polygon *polygon, crmd_vec direction) {
    float height = -CRM_HUGE;
    for (int i = 0; i < polygon->count; i++) height = crm_max(height, crmd_dot(polygon->corners[i], direction));
    return height;
}

// Finishes a pair whose nearest features are a corner of each of the two edges. `out` holds the clipped edge, whose
// minimum distance is `clipped`. Returns whether the edge's normal was kept.
static bool crmd_collide_corners(const crmd_polygon *core_a, const crmd_polygon *core_b, const crmd_frame *b_in_a,
                                 const crmd_edge_pair *edges, float clipped, const crmd_tolerances *tolerances,
                                 crmd_manifold *out) {
    const crmd_vec own[2] = {edges->start, edges->end}, others[2] = {edges->deepest, edges->other};
    crmd_vec on_b = own[0], offset = crmd_zero();
    float min_squared = FLT_MAX;
    CRM_UNROLL for (int i = 0; i < 4; i++) {
        const crmd_vec across = crmd_sub(others[i / 2], own[i % 2]);
        if (crmd_length_squared(across) >= min_squared) continue;
        min_squared = crmd_length_squared(across);
        offset = edges->of_b ? crmd_neg(across) : across;
        on_b = edges->of_b ? own[i % 2] : others[i / 2];
    }
    const crmd_nearest corner = crmd_nearest_to_corner(offset, out->normal);
    const float separation = crmd_dot(b_in_a->position, corner.normal) - crmd_polygon_height(core_a, corner.normal) -
                             crmd_polygon_height(core_b, crmd_unrotate(b_in_a->rot, crmd_neg(corner.normal)));

    // Sharp corners that pass each other must not catch, so they keep the edge's normal while its separation
    // is at least half of the true one.
    const bool sharp = tolerances->radius == 0;
    if (separation >
        (sharp ? crm_max(2 * edges->separation, edges->separation) : edges->separation) + tolerances->tolerance) {
        crmd_manifold_begin(out, corner.normal, separation, tolerances);
        if (!sharp || separation <= tolerances->touching_distance) crmd_manifold_add(out, on_b, separation, tolerances);
        return false;
    }
    if (!sharp || separation <= tolerances->touching_distance) {
        const float distance = crm_max(crmd_dot(offset, out->normal), edges->separation);
        if (clipped > distance + tolerances->tolerance) {
            out->count = crm_min_int(out->count, 1);
            crmd_manifold_add(out, on_b, distance, tolerances);
        }
    }
    return true;
}

CRM_INLINE crmd_face_owner crmd_collide_polygons(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                                 const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                                 crmd_manifold *out) {
    crmd_polygon_buffer buffer_a, buffer_b;
    const crmd_polygon core_a = crmd_polygon_of(a, &buffer_a), core_b = crmd_polygon_of(b, &buffer_b);

    // The cache is 1 + 2 * the last reference edge, plus 1 if that was B's. Only a hull's edges cost enough for it to
    // pay.
    const int last_edge = (int)((cache->bits - 1) / 2 & 0xFF);
    const bool last_of_b = cache->bits % 2 == 0;
    if (a->type == CRM_HULL && last_edge < (last_of_b ? core_b.count : core_a.count)) {
        const crmd_edge_pair edges = crmd_edge_pair_of(a, &core_a, b, &core_b, b_in_a, last_edge, last_of_b);
        if (edges.separation > -CRMD_CACHED_AXIS_SLOPS * tolerances->slop &&
            crmd_clip_incident_edge(&edges, tolerances, out) <= edges.separation + tolerances->tolerance)
            return last_of_b ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;
    }

    const crmd_edge_separation by_a = crmd_find_max_separation(a, &core_a, b, &core_b, *b_in_a);
    const crmd_edge_separation by_b = crmd_find_max_separation(b, &core_b, a, &core_a, crmd_frame_inverse(*b_in_a));
    bool of_b = by_b.separation > by_a.separation + tolerances->tolerance;

    // A box's normals are a quarter turn apart, so the best of them sees over 0.7 of the distance.
    const float separation = of_b ? by_b.separation : by_a.separation;
    if (separation > tolerances->speculative_distance && separation > 2 * tolerances->radius &&
        (a->type == CRM_BOX || b->type == CRM_BOX)) {
        const crmd_vec normal =
            of_b ? crmd_neg(crmd_rotate(b_in_a->rot, core_b.normals[by_b.edge])) : core_a.normals[by_a.edge];
        crmd_manifold_begin(out, normal, separation, tolerances);
        return of_b ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;
    }
    for (;; of_b = true) {
        const crmd_edge_pair edges =
            crmd_edge_pair_of(a, &core_a, b, &core_b, b_in_a, of_b ? by_b.edge : by_a.edge, of_b);
        const float clipped = crmd_clip_incident_edge(&edges, tolerances, out);
        if (clipped > edges.separation + tolerances->tolerance) {
            if (!of_b && by_b.separation > by_a.separation) continue; // A's edge won only as a tie
            if (!crmd_collide_corners(&core_a, &core_b, b_in_a, &edges, clipped, tolerances, out)) return CRMD_NO_FACE;
        }
        cache->bits = 1 + (uint64_t)of_b + 2 * (uint64_t)(of_b ? by_b.edge : by_a.edge);
        return of_b ? CRMD_FACE_OF_B : CRMD_FACE_OF_A;
    }
}

crmd_face_owner crmd_collide_with_plane(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                        const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    (void)cache;
    const crmd_vec normal = a->half;
    crmd_polygon_buffer buffer;
    const crmd_polygon core = crmd_polygon_of(b, &buffer);
    crmd_vec deepest, other;
    crmd_support_edge(b, &core, crmd_unrotate(b_in_a->rot, crmd_neg(normal)), &deepest, &other);
    deepest = crmd_frame_point(*b_in_a, deepest);
    other = crmd_frame_point(*b_in_a, other);
    crmd_manifold_begin(out, normal, crmd_dot(normal, deepest), tolerances);
    crmd_manifold_add(out, deepest, crmd_dot(normal, deepest), tolerances);
    crmd_manifold_add(out, other, crmd_dot(normal, other), tolerances);
    return CRMD_FACE_OF_A;
}

crmd_face_owner crmd_collide_with_hull(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                       const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    return crmd_collide_polygons(a, b, b_in_a, tolerances, cache, out);
}

// With the types as constants, the compiler reduces the general routine to a closed form.
crmd_face_owner crmd_collide_with_box(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                      const crmd_tolerances *tolerances, crmd_axis_cache *cache, crmd_manifold *out) {
    const crmd_convex box_a = {CRM_BOX, 0, a->half, NULL};
    if (b->type == CRM_BOX) {
        const crmd_convex box_b = {CRM_BOX, 0, b->half, NULL};
        return crmd_collide_polygons(&box_a, &box_b, b_in_a, tolerances, cache, out);
    }
    CRM_ASSERT(crmd_core_is_segment(b));
    const crmd_convex segment_b = {CRM_CAPSULE, 0, b->half, NULL};
    return crmd_collide_polygons(&box_a, &segment_b, b_in_a, tolerances, cache, out);
}

crmd_face_owner crmd_collide_with_capsule(const crmd_convex *a, const crmd_convex *b, const crmd_frame *b_in_a,
                                          const crmd_tolerances *tolerances, crmd_axis_cache *cache,
                                          crmd_manifold *out) {
    CRM_ASSERT(crmd_core_is_segment(b));
    const crmd_convex segment_a = {CRM_CAPSULE, 0, a->half, NULL}, segment_b = {CRM_CAPSULE, 0, b->half, NULL};
    return crmd_collide_polygons(&segment_a, &segment_b, b_in_a, tolerances, cache, out);
}
