// Each iteration takes the point that is farthest outside, removes the facets that it sees, and joins it to their
// horizon. It stops early at CRMD_MAX_FACES, which leaves a hull inside the true one.
#include "geometry/quickhull.h"

#include "base/assert.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>

// Cells along each side of the cloud's bounds: the most for which a 3 by 3 determinant fits in 64 bits.
#define CRMD_GRID_CELLS 1048576.0

// A triangle's plane carries the errors of three corners to the points that are measured against it.
#define CRMD_GRID_ERROR_FACTOR 3.0

void crmd_quickhull_snap(crmd_quickhull *quickhull, const crmd_vec *cloud, int count) {
    CRM_ASSERT(count > 0);
    crmd_bounds bounds = crmd_bounds_make(cloud[0], cloud[0]);
    for (int i = 1; i < count; i++) bounds = crmd_bounds_join(bounds, crmd_bounds_make(cloud[i], cloud[i]));
    const crmd_dvec extent = crmd_dvec_between(bounds.min, bounds.max);
    const double flat = crmd_dvec_length(extent) * (FLT_EPSILON / 4); // thinner is rounding from another axis
    quickhull->scale = crmd_dvec_make(extent.x > flat ? CRMD_GRID_CELLS / extent.x : 0,
                                      extent.y > flat ? CRMD_GRID_CELLS / extent.y : 0,
                                      extent.z > flat ? CRMD_GRID_CELLS / extent.z : 0);
    const crmd_dvec size = crmd_dvec_of(crmd_max(crmd_abs(bounds.min), crmd_abs(bounds.max)));
    const crmd_dvec rounding = crmd_dvec_scale(crmd_dvec_mul(size, quickhull->scale), FLT_EPSILON / 2);
    quickhull->tolerance = crmd_dvec_scale(crmd_dvec_add(rounding, crmd_dvec_make(1, 1, 1)), CRMD_GRID_ERROR_FACTOR);
    quickhull->point_count = count;
    for (int i = 0; i < count; i++) {
        const crmd_dvec at = crmd_dvec_mul(crmd_dvec_between(bounds.min, cloud[i]), quickhull->scale);
        const crmd_grid_point point = {(int)(at.x + 0.5), (int)(at.y + 0.5), (int)(at.z + 0.5), i, -1, 0};
        quickhull->points[i] = point;
    }
}

static crmd_hull_facet crmd_hull_facet_make(const crmd_quickhull *quickhull, int a, int b, int c) {
    const crmd_grid_point *p = quickhull->points;
    const crmd_dvec n = crmd_dvec_cross(crmd_grid_between(&p[a], &p[b]), crmd_grid_between(&p[a], &p[c])); // exact
    const double length = crmd_dvec_length(n);
    const crmd_hull_facet facet = {{a, b, c},
                                   {(int64_t)n.x, (int64_t)n.y, (int64_t)n.z},
                                   length,
                                   crmd_dvec_dot(crmd_dvec_abs(n), quickhull->tolerance) / length,
                                   true};
    return facet;
}

static int crmd_quickhull_add_facet(crmd_quickhull *quickhull, int a, int b, int c) {
    int slot = 0;
    while (slot < quickhull->slots && quickhull->facets[slot].live) slot++;
    CRM_ASSERT(slot < CRMD_MAX_FACES);
    quickhull->slots = crm_max_int(quickhull->slots, slot + 1);
    quickhull->facets[slot] = crmd_hull_facet_make(quickhull, a, b, c);
    quickhull->facet_count++;
    return slot;
}

// The point farthest from the line through `from` along `direction`, or from `from` itself if that is zero.
static int crmd_quickhull_farthest(const crmd_quickhull *quickhull, int from, crmd_dvec direction, crmd_dvec *offset) {
    int farthest = from;
    *offset = crmd_dvec_make(0, 0, 0);
    for (int i = 0; i < quickhull->point_count; i++) {
        crmd_dvec v = crmd_grid_between(&quickhull->points[from], &quickhull->points[i]);
        v = crmd_dvec_sub(v, crmd_dvec_scale(direction, crmd_dvec_dot(v, direction)));
        if (crmd_dvec_dot(v, v) <= crmd_dvec_dot(*offset, *offset)) continue;
        farthest = i;
        *offset = v;
    }
    return farthest;
}

// Starts with a large tetrahedron. Returns why there is none, or null.
static const char *crmd_quickhull_begin(crmd_quickhull *quickhull) {
    const crmd_dvec none = crmd_dvec_make(0, 0, 0);
    crmd_dvec offset;
    const int a = crmd_quickhull_farthest(quickhull, 0, none, &offset),
              b = crmd_quickhull_farthest(quickhull, a, none, &offset);
    if (a == b) return "all coincide";
    const int c = crmd_quickhull_farthest(quickhull, a, crmd_dvec_direction(offset), &offset);
    if (crmd_dvec_dot(offset, offset) <= crmd_dvec_dot(crmd_dvec_abs(offset), quickhull->tolerance))
        return "lie on one line";

    const crmd_hull_facet base = crmd_hull_facet_make(quickhull, a, b, c);
    int apex = a;
    double height = 0;
    for (int i = 0; i < quickhull->point_count; i++) {
        const double next = crmd_hull_facet_height(quickhull, &base, &quickhull->points[i]);
        if (fabs(next) <= fabs(height)) continue;
        apex = i;
        height = next;
    }
    if (fabs(height) <= 2 * base.tolerance) return "lie in one plane";

    const int left = height > 0 ? b : c, right = height > 0 ? c : b;
    quickhull->slots = quickhull->facet_count = 0;
    crmd_quickhull_add_facet(quickhull, a, right, left);
    crmd_quickhull_add_facet(quickhull, a, left, apex);
    crmd_quickhull_add_facet(quickhull, left, right, apex);
    crmd_quickhull_add_facet(quickhull, right, a, apex);
    return NULL;
}

// Replaces the facets that a point sees, which are marked in `replaced`, with a cone of new ones. Returns how many.
static int crmd_quickhull_add_point(crmd_quickhull *quickhull, int apex, bool replaced[CRMD_MAX_FACES],
                                    int added[CRMD_MAX_CORNERS]) {
    int seen[CRMD_MAX_FACES], seen_count = 0;
    for (int i = 0; i < quickhull->slots; i++) {
        crmd_hull_facet *facet = &quickhull->facets[i];
        replaced[i] = facet->live && crmd_hull_facet_height(quickhull, facet, &quickhull->points[apex]) > 0;
        if (!replaced[i]) continue;
        seen[seen_count++] = i;
        facet->live = false;
        quickhull->facet_count--;
    }
    int horizon[CRMD_MAX_CORNERS][2], count = 0;
    for (int i = 0; i < 3 * seen_count; i++) {
        const int *corners = quickhull->facets[seen[i / 3]].corners;
        const int from = corners[i % 3], to = corners[(i + 1) % 3];
        int other = 0;
        while (other < seen_count && !crmd_hull_facet_has_edge(&quickhull->facets[seen[other]], to, from)) other++;
        if (other < seen_count) continue;
        CRM_ASSERT(count < CRMD_MAX_CORNERS);
        horizon[count][0] = from;
        horizon[count++][1] = to;
    }
    for (int i = 0; i < count; i++) added[i] = crmd_quickhull_add_facet(quickhull, horizon[i][0], horizon[i][1], apex);
    return count;
}

// Assigns a point to a facet if it is higher above that than above its own, and by more than rounding. Returns its
// height.
CRM_INLINE double crmd_quickhull_test_point(const crmd_quickhull *quickhull, crmd_grid_point *point, int slot) {
    const double height = crmd_hull_facet_height(quickhull, &quickhull->facets[slot], point);
    if (height > point->height && height > quickhull->facets[slot].tolerance) {
        point->facet = slot;
        point->height = height;
    }
    return height;
}

// Assigns a point to the new facet that it is highest above, if any.
static void crmd_quickhull_assign_point(const crmd_quickhull *quickhull, crmd_grid_point *point, const int *added,
                                        int count) {
    point->facet = -1;
    point->height = 0;
    bool outside = false;
    for (int i = 0; i < count; i++) outside |= crmd_quickhull_test_point(quickhull, point, added[i]) > 0;
    if (!outside || point->facet >= 0) return;

    // Barely above the new facets, it may still be far above an old one.
    for (int slot = 0; slot < quickhull->slots; slot++)
        if (quickhull->facets[slot].live) crmd_quickhull_test_point(quickhull, point, slot);
}

static int crmd_quickhull_highest(const crmd_quickhull *quickhull) {
    int apex = 0;
    for (int i = 1; i < quickhull->point_count; i++)
        if (quickhull->points[i].height > quickhull->points[apex].height) apex = i;
    return apex;
}

// A point beyond a very sharp edge is within rounding of both its facets, yet may be far above one that is made later.
static int crmd_quickhull_rescan(crmd_quickhull *quickhull) {
    for (int slot = 0; slot < quickhull->slots; slot++)
        for (int i = 0; i < quickhull->point_count && quickhull->facets[slot].live; i++)
            crmd_quickhull_test_point(quickhull, &quickhull->points[i], slot);
    return crmd_quickhull_highest(quickhull);
}

const char *crmd_quickhull_build(crmd_quickhull *quickhull) {
    const char *why = crmd_quickhull_begin(quickhull);
    if (why) return why;
    int added[CRMD_MAX_CORNERS] = {0, 1, 2, 3};
    for (int i = 0; i < quickhull->point_count; i++)
        crmd_quickhull_assign_point(quickhull, &quickhull->points[i], added, 4);
    while (quickhull->facet_count < CRMD_MAX_FACES) {
        int apex = crmd_quickhull_highest(quickhull);
        if (quickhull->points[apex].facet < 0) apex = crmd_quickhull_rescan(quickhull);
        if (quickhull->points[apex].facet < 0) break;
        bool replaced[CRMD_MAX_FACES];
        const int count = crmd_quickhull_add_point(quickhull, apex, replaced, added);
        for (int i = 0; i < quickhull->point_count; i++) {
            crmd_grid_point *point = &quickhull->points[i];
            if (point->facet >= 0 && replaced[point->facet])
                crmd_quickhull_assign_point(quickhull, point, added, count);
        }
    }
    return NULL;
}
