// Triangulates by clipping ears (Meisters, 1975), flips diagonals until the triangles are the constrained Delaunay
// ones, which are the least thin (Lawson, 1977), and then takes out each diagonal that leaves a convex piece (Hertel
// and Mehlhorn, 1983). That makes at most 2r + 1 pieces for r reflex corners, unless one would have too many corners.
#include "geometry/partition.h"

#include "base/assert.h"
#include "base/sort.h"
#include "geometry/convex.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/outline.h"
#include "geometry/polytope.h"
#include "math/vector.h"

#include <math.h>

// One side of a piece, from `corner` to the corner of `next`, with the piece on its left.
typedef struct crmd_half_edge {
    int corner, next, previous;
    int twin;     // the other side of a diagonal; -1 on the outline
    bool queued;  // to be tested for a flip
    bool removed; // taken out, or part of a piece that has been visited
} crmd_half_edge;

// A corner of what is left to clip.
typedef struct crmd_ring_link {
    int next, previous;
    int clipped; // the half edge of the triangle that is outside the side from here to `next`; -1 on the outline
    bool is_ear;
} crmd_ring_link;

typedef struct crmd_partition {
    crmd_outline outline;
    CRM_ARRAY(crmd_ring_link) ring;
    CRM_ARRAY(crmd_half_edge) edges;
    CRM_ARRAY(crm_sort_item) items; // working memory, of twice as many as there are half edges
} crmd_partition;

static bool crmd_is_ear(const crmd_partition *partition, int tip) {
    const crmd_ring_link *ring = partition->ring.at;
    const crmd_outline_corner *at = partition->outline.at;
    const crmd_outline_corner a = at[ring[tip].previous], b = at[tip], c = at[ring[tip].next];
    if (crmd_orientation(a, b, c) <= 0) return false;
    for (int i = ring[ring[tip].next].next; i != ring[tip].previous; i = ring[i].next)
        if (crmd_orientation(c, a, at[i]) >= 0 && crmd_orientation(a, b, at[i]) >= 0 &&
            crmd_orientation(b, c, at[i]) >= 0)
            return false;
    return true;
}

// Makes half edges `first` to `first + 2` the triangle at a tip. The last is its diagonal, unless it is the final one.
static void crmd_clip_ear(crmd_partition *partition, int tip, int first) {
    crmd_ring_link *ring = partition->ring.at;
    const int corners[3] = {ring[tip].previous, tip, ring[tip].next};
    const bool is_final = first + 3 == partition->edges.count;
    for (int i = 0; i < 3; i++) {
        const int twin = i < 2 || is_final ? ring[corners[i]].clipped : -1;
        const crmd_half_edge edge = {corners[i], first + (i + 1) % 3, first + (i + 2) % 3, twin, false, false};
        partition->edges.at[first + i] = edge;
        if (twin >= 0) partition->edges.at[twin].twin = first + i;
    }
    if (is_final) return;
    ring[corners[0]].clipped = first + 2;
    ring[corners[0]].next = corners[2];
    ring[corners[2]].previous = corners[0];
    ring[corners[0]].is_ear = crmd_is_ear(partition, corners[0]);
    ring[corners[2]].is_ear = crmd_is_ear(partition, corners[2]);
}

// Clipping an ear changes whether its neighbours are ears, and no other corner. A simple polygon always has one.
static void crmd_triangulate(crmd_partition *partition) {
    crmd_ring_link *ring = partition->ring.at;
    const int count = partition->ring.count;
    for (int i = 0; i < count; i++) {
        const crmd_ring_link link = {(i + 1) % count, (i + count - 1) % count, -1, false};
        ring[i] = link;
    }
    for (int i = 0; i < count; i++) ring[i].is_ear = crmd_is_ear(partition, i);
    for (int first = 0, tip = 0; first < partition->edges.count; first += 3) {
        for (int tried = 0; !ring[tip].is_ear && tried < count; tried++) tip = ring[tip].next;
        CRM_ASSERT(ring[tip].is_ear);
        crmd_clip_ear(partition, tip, first);
        tip = ring[ring[tip].next].next; // passing over a corner makes fewer thin triangles than a fan would
    }
}

CRM_INLINE crmd_outline_corner crmd_start_of(const crmd_partition *partition, int edge) {
    return partition->outline.at[partition->edges.at[edge].corner];
}

// Far more than the relative error of the determinant below, so that no flip is ever undone.
#define CRMD_IN_CIRCLE_TOLERANCE 1e-12

// Whether d is surely inside the circle through a counter-clockwise triangle. With the corners taken from d, that is
// when |a|^2 (b x c) + |b|^2 (c x a) + |c|^2 (a x b) > 0.
static bool crmd_is_in_circle(const crmd_outline_corner triangle[3], crmd_outline_corner d) {
    double sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        const double x = triangle[i].x - d.x, y = triangle[i].y - d.y;
        const double term = (x * x + y * y) * (double)crmd_orientation(d, triangle[(i + 1) % 3], triangle[(i + 2) % 3]);
        sum += term;
        size += fabs(term);
    }
    return sum > CRMD_IN_CIRCLE_TOLERANCE * size;
}

CRM_INLINE void crmd_link_edges(crmd_half_edge *edges, int first, int second) {
    edges[first].next = second;
    edges[second].previous = first;
}

// The four half edges around a diagonal, counter-clockwise from its end.
static void crmd_edges_around(const crmd_half_edge *edges, int diagonal, int around[4]) {
    around[0] = edges[diagonal].next;
    around[1] = edges[diagonal].previous;
    around[2] = edges[edges[diagonal].twin].next;
    around[3] = edges[edges[diagonal].twin].previous;
}

static void crmd_make_delaunay(crmd_partition *partition) {
    crmd_half_edge *edges = partition->edges.at;
    crm_sort_item *stack = partition->items.at;
    int count = 0;
    for (int i = 0; i < partition->edges.count; i++) {
        edges[i].queued = edges[i].twin > i;
        if (edges[i].queued) stack[count++].index = i;
    }
    while (count) {
        const int edge = stack[--count].index, twin = edges[edge].twin;
        edges[edge].queued = false;
        int around[4];
        crmd_edges_around(edges, edge, around);
        const crmd_outline_corner triangle[3] = {crmd_start_of(partition, edge), crmd_start_of(partition, around[0]),
                                                 crmd_start_of(partition, around[1])};
        if (!crmd_is_in_circle(triangle, crmd_start_of(partition, around[3]))) continue;
        for (int side = 0; side < 2; side++) {
            const int diagonal = side ? twin : edge, first = around[2 * side + 1], second = around[(2 * side + 2) % 4];
            edges[diagonal].corner = edges[around[(2 * side + 3) % 4]].corner;
            crmd_link_edges(edges, diagonal, first);
            crmd_link_edges(edges, first, second);
            crmd_link_edges(edges, second, diagonal);
        }
        for (int i = 0; i < 4; i++) {
            if (edges[around[i]].twin < 0 || edges[around[i]].queued) continue;
            edges[around[i]].queued = true;
            stack[count++].index = around[i];
        }
    }
}

static int crmd_count_corners(const crmd_half_edge *edges, int edge) {
    int count = 1;
    for (int i = edges[edge].next; i != edge; i = edges[i].next) count++;
    return count;
}

// Whether a piece that ran along `in` and then along `out` would be convex there.
static bool crmd_turns_left(const crmd_partition *partition, int in, int out) {
    return crmd_orientation(crmd_start_of(partition, in), crmd_start_of(partition, out),
                            crmd_start_of(partition, partition->edges.at[out].next)) >= 0;
}

// The area of a half edge's triangle over its perimeter, which is half the radius of its incircle.
static float crmd_triangle_thickness(const crmd_partition *partition, const crmd_vec *points, int edge) {
    const crmd_half_edge *edges = partition->edges.at;
    const crmd_vec a = points[crmd_start_of(partition, edge).source],
                   b = points[crmd_start_of(partition, edges[edge].next).source],
                   c = points[crmd_start_of(partition, edges[edge].previous).source];
    const float perimeter = crmd_distance(a, b) + crmd_distance(b, c) + crmd_distance(c, a);
    return 0.5f * crm_abs(crmd_cross(crmd_sub(b, a), crmd_sub(c, a))) / crm_max(perimeter, CRM_TINY);
}

// Those of the thinnest triangles go first, so that few of those are left as pieces of their own.
static void crmd_remove_diagonals(crmd_partition *partition, const crmd_vec *points) {
    crmd_half_edge *edges = partition->edges.at;
    crm_sort_item *items = partition->items.at;
    int count = 0;
    for (int i = 0; i < partition->edges.count; i++) {
        if (edges[i].twin < i) continue;
        const float thickness = crm_min(crmd_triangle_thickness(partition, points, i),
                                        crmd_triangle_thickness(partition, points, edges[i].twin));
        const crm_sort_item item = {crm_float_bits(thickness), i};
        items[count++] = item;
    }
    crm_sort(items, items + count, count);
    for (int i = 0; i < count; i++) {
        const int edge = items[i].index, twin = edges[edge].twin;
        int around[4];
        crmd_edges_around(edges, edge, around);
        if (!crmd_turns_left(partition, around[1], around[2]) || !crmd_turns_left(partition, around[3], around[0]) ||
            crmd_count_corners(edges, edge) + crmd_count_corners(edges, twin) - 2 > CRMD_MAX_CORNERS)
            continue;
        crmd_link_edges(edges, around[1], around[2]);
        crmd_link_edges(edges, around[3], around[0]);
        edges[edge].removed = edges[twin].removed = true;
    }
}

static bool crmd_visit_pieces(crmd_partition *partition, const crmd_vec *points, crmd_piece_visitor *visit,
                              const void *context) {
    crmd_half_edge *edges = partition->edges.at;
    for (int first = 0; first < partition->edges.count; first++) {
        crmd_vec corners[CRMD_MAX_CORNERS];
        int count = 0;
        for (int i = first; !edges[i].removed; i = edges[i].next) {
            corners[count++] = points[crmd_start_of(partition, i).source];
            edges[i].removed = true;
        }
        if (count && !visit(context, corners, count)) return false;
    }
    return true;
}

static bool crmd_split_outline(crm_call call, crm_memory *memory, crmd_partition *partition, const crmd_vec *points) {
    const int corners = partition->outline.count, edges = 3 * (corners - 2);
    if (!CRMD_FIT_ARRAY(memory, partition->ring, corners) || !CRMD_FIT_ARRAY(memory, partition->edges, edges) ||
        !CRMD_FIT_ARRAY(memory, partition->items, 2 * edges))
        return crm_fail_for_memory(call, memory);
    crmd_triangulate(partition);
    crmd_make_delaunay(partition);
    crmd_remove_diagonals(partition, points);
    return true;
}

bool crmd_partition_polygon(crm_call call, crm_memory *memory, const crmd_geometry *polygon, crmd_length_range range,
                            crmd_piece_visitor *visit, const void *context) {
    if (polygon->radius != 0)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.radius is %g, but a simple polygon cannot be rounded",
                        (double)polygon->radius);
    if (!crmd_check_count_range(call, "geometry.point_count", polygon->point_count, 3, INT32_MAX) ||
        !crm_check_not_null(call, "geometry.points of the simple polygon", polygon->points) ||
        !crmd_check_point_array(call, "geometry.points", polygon->points, polygon->point_count, range))
        return false;
    crmd_partition partition;
    CRM_CLEAR(partition);
    const bool done = crmd_build_outline(call, memory, polygon->points, polygon->point_count, &partition.outline) &&
                      crmd_split_outline(call, memory, &partition, polygon->points) &&
                      crmd_visit_pieces(&partition, polygon->points, visit, context);
    CRM_RELEASE(memory, partition.outline);
    CRM_RELEASE(memory, partition.ring);
    CRM_RELEASE(memory, partition.edges);
    CRM_RELEASE(memory, partition.items);
    return done;
}
