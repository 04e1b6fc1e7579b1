// The triangles of a convex hull, adding the farthest point first (Quickhull: Barber, Dobkin and Huhdanpaa, 1996).
// Points are snapped to an integer grid, where the test of which side of a triangle one is on is exact.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/polytope.h"
#include "math/dvec.h"

typedef struct crmd_grid_point {
    int x, y, z;
    int source;    // index in the cloud
    int facet;     // that the point is outside of, or -1
    double height; // above that facet, in cells
} crmd_grid_point;

typedef struct crmd_hull_facet {
    int corners[3];    // counter-clockwise
    int64_t normal[3]; // its length is twice the area
    double length;
    double tolerance; // a height that rounding alone could explain
    bool live;
} crmd_hull_facet;

typedef struct crmd_quickhull {
    crmd_grid_point *points;
    int point_count;
    crmd_dvec scale;     // cells to a unit of length
    crmd_dvec tolerance; // cells that rounding may have moved a point
    crmd_hull_facet facets[CRMD_MAX_FACES];
    int slots, facet_count; // facets ever used, and those that are live
} crmd_quickhull;

CRM_INLINE crmd_dvec crmd_grid_between(const crmd_grid_point *from, const crmd_grid_point *to) {
    return crmd_dvec_make(to->x - from->x, to->y - from->y, to->z - from->z);
}

CRM_INLINE crmd_dvec crmd_hull_facet_normal(const crmd_hull_facet *facet) {
    return crmd_dvec_make((double)facet->normal[0], (double)facet->normal[1], (double)facet->normal[2]);
}

// The signed distance of a point above a facet, in cells. Its sign is exact.
CRM_INLINE double crmd_hull_facet_height(const crmd_quickhull *quickhull, const crmd_hull_facet *facet,
                                         const crmd_grid_point *p) {
    const crmd_grid_point *on = &quickhull->points[facet->corners[0]];
    const int64_t *n = facet->normal;
    return (double)(n[0] * (p->x - on->x) + n[1] * (p->y - on->y) + n[2] * (p->z - on->z)) / facet->length;
}

// Snaps a cloud to the grid, into `points`, which has the room. Each axis has its own scale, which keeps what is convex
// convex and gives a thin slab the whole grid.
CRM_INTERNAL void crmd_quickhull_snap(crmd_quickhull *quickhull, const crmd_vec *cloud, int count);

CRM_INLINE bool crmd_hull_facet_has_edge(const crmd_hull_facet *facet, int from, int to) {
    const int *c = facet->corners;
    return (c[0] == from && c[1] == to) || (c[1] == from && c[2] == to) || (c[2] == from && c[0] == to);
}

// Builds the hull of the snapped points. Returns why they have none, or null.
CRM_INTERNAL const char *crmd_quickhull_build(crmd_quickhull *quickhull);
