// Implements quickhull.h.
#include "geometry/quickhull.h"

#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>

// Cells along each side of the cloud's bounds: the most for which a 3 by 3 determinant fits in 64 bits.
#define CRMD_GRID_CELLS 1048576.0

// A triangle's plane carries the errors of three corners to the points that are measured against it.
#define CRMD_GRID_BLUR 3.0

void crmd_wrap_snap(crmd_wrap *wrap, const crmd_vec *cloud, int count) {
    crmd_bounds bounds = crmd_bounds_make(cloud[0], cloud[0]);
    for (int i = 1; i < count; i++) bounds = crmd_bounds_join(bounds, crmd_bounds_make(cloud[i], cloud[i]));
    const crmd_dvec extent = crmd_dvec_between(bounds.min, bounds.max);
    const double flat = crmd_dvec_length(extent) * (FLT_EPSILON / 4); // thinner is rounding from another axis
    wrap->scale = crmd_dvec_make(extent.x > flat ? CRMD_GRID_CELLS / extent.x : 0,
                                 extent.y > flat ? CRMD_GRID_CELLS / extent.y : 0,
                                 extent.z > flat ? CRMD_GRID_CELLS / extent.z : 0);
    const crmd_dvec size = crmd_dvec_of(crmd_max(crmd_abs(bounds.min), crmd_abs(bounds.max)));
    const crmd_dvec rounding = crmd_dvec_scale(crmd_dvec_mul(size, wrap->scale), FLT_EPSILON / 2);
    wrap->blur = crmd_dvec_scale(crmd_dvec_add(rounding, crmd_dvec_make(1, 1, 1)), CRMD_GRID_BLUR);
    wrap->point_count = count;
    for (int i = 0; i < count; i++) {
        const crmd_dvec at = crmd_dvec_mul(crmd_dvec_between(bounds.min, cloud[i]), wrap->scale);
        const crmd_grid_point point = {(int)(at.x + 0.5), (int)(at.y + 0.5), (int)(at.z + 0.5), i, -1, 0};
        wrap->points[i] = point;
    }
}

static crmd_hull_facet crmd_facet_make(const crmd_wrap *wrap, int a, int b, int c) {
    const crmd_grid_point *p = wrap->points;
    const crmd_dvec n = crmd_dvec_cross(crmd_grid_between(&p[a], &p[b]), crmd_grid_between(&p[a], &p[c])); // exact
    const double length = crmd_dvec_length(n);
    const crmd_hull_facet facet = {{a, b, c},
                                   {(int64_t)n.x, (int64_t)n.y, (int64_t)n.z},
                                   length,
                                   crmd_dvec_dot(crmd_dvec_abs(n), wrap->blur) / length,
                                   true};
    return facet;
}

static int crmd_wrap_add_facet(crmd_wrap *wrap, int a, int b, int c) {
    int slot = 0;
    while (slot < wrap->slots && wrap->facets[slot].live) slot++;
    wrap->slots = crm_max_int(wrap->slots, slot + 1);
    wrap->facets[slot] = crmd_facet_make(wrap, a, b, c);
    wrap->facet_count++;
    return slot;
}

// The point farthest from the line through `from` along `direction`, or from `from` itself if that is zero.
static int crmd_wrap_farthest(const crmd_wrap *wrap, int from, crmd_dvec direction, crmd_dvec *offset) {
    int farthest = from;
    *offset = crmd_dvec_make(0, 0, 0);
    for (int i = 0; i < wrap->point_count; i++) {
        crmd_dvec v = crmd_grid_between(&wrap->points[from], &wrap->points[i]);
        v = crmd_dvec_sub(v, crmd_dvec_scale(direction, crmd_dvec_dot(v, direction)));
        if (crmd_dvec_dot(v, v) <= crmd_dvec_dot(*offset, *offset)) continue;
        farthest = i;
        *offset = v;
    }
    return farthest;
}

// Starts with a large tetrahedron. Returns why there is none, or null.
static const char *crmd_wrap_begin(crmd_wrap *wrap) {
    const crmd_dvec none = crmd_dvec_make(0, 0, 0);
    crmd_dvec offset;
    const int a = crmd_wrap_farthest(wrap, 0, none, &offset), b = crmd_wrap_farthest(wrap, a, none, &offset);
    if (a == b) return "all coincide";
    const int c = crmd_wrap_farthest(wrap, a, crmd_dvec_direction(offset), &offset);
    if (crmd_dvec_dot(offset, offset) <= crmd_dvec_dot(crmd_dvec_abs(offset), wrap->blur)) return "lie on one line";

    const crmd_hull_facet base = crmd_facet_make(wrap, a, b, c);
    int apex = a;
    double height = 0;
    for (int i = 0; i < wrap->point_count; i++) {
        const double next = crmd_facet_height(wrap, &base, &wrap->points[i]);
        if (fabs(next) <= fabs(height)) continue;
        apex = i;
        height = next;
    }
    if (fabs(height) <= 2 * base.blur) return "lie in one plane";

    const int left = height > 0 ? b : c, right = height > 0 ? c : b;
    wrap->slots = wrap->facet_count = 0;
    crmd_wrap_add_facet(wrap, a, right, left);
    crmd_wrap_add_facet(wrap, a, left, apex);
    crmd_wrap_add_facet(wrap, left, right, apex);
    crmd_wrap_add_facet(wrap, right, a, apex);
    return NULL;
}

// Replaces the facets that a point sees, which are marked in `replaced`, with a cone of new ones. Returns how many.
static int crmd_wrap_raise(crmd_wrap *wrap, int apex, bool replaced[CRMD_MAX_FACES], int added[CRMD_MAX_CORNERS]) {
    int seen[CRMD_MAX_FACES], seen_count = 0;
    for (int i = 0; i < wrap->slots; i++) {
        crmd_hull_facet *facet = &wrap->facets[i];
        replaced[i] = facet->live && crmd_facet_height(wrap, facet, &wrap->points[apex]) > 0;
        if (!replaced[i]) continue;
        seen[seen_count++] = i;
        facet->live = false;
        wrap->facet_count--;
    }
    int horizon[CRMD_MAX_CORNERS][2], count = 0;
    for (int i = 0; i < 3 * seen_count; i++) {
        const int *corners = wrap->facets[seen[i / 3]].corners;
        const int from = corners[i % 3], to = corners[(i + 1) % 3];
        int other = 0;
        while (other < seen_count && !crmd_facet_has_edge(&wrap->facets[seen[other]], to, from)) other++;
        if (other < seen_count) continue;
        horizon[count][0] = from;
        horizon[count++][1] = to;
    }
    for (int i = 0; i < count; i++) added[i] = crmd_wrap_add_facet(wrap, horizon[i][0], horizon[i][1], apex);
    return count;
}

// Gives a point to a facet if it is higher above that than above its own, and by more than rounding.
CRM_INLINE double crmd_wrap_offer(const crmd_wrap *wrap, crmd_grid_point *point, int slot) {
    const double height = crmd_facet_height(wrap, &wrap->facets[slot], point);
    if (height > point->height && height > wrap->facets[slot].blur) {
        point->facet = slot;
        point->height = height;
    }
    return height;
}

static void crmd_wrap_place(const crmd_wrap *wrap, crmd_grid_point *point, const int *added, int count) {
    point->facet = -1;
    point->height = 0;
    bool outside = false;
    for (int i = 0; i < count; i++) outside |= crmd_wrap_offer(wrap, point, added[i]) > 0;
    if (!outside || point->facet >= 0) return;

    // Barely above the new facets, it may still be far above an old one.
    for (int slot = 0; slot < wrap->slots; slot++)
        if (wrap->facets[slot].live) crmd_wrap_offer(wrap, point, slot);
}

static int crmd_wrap_highest(const crmd_wrap *wrap) {
    int apex = 0;
    for (int i = 1; i < wrap->point_count; i++)
        if (wrap->points[i].height > wrap->points[apex].height) apex = i;
    return apex;
}

// A point beyond a knife's edge is within rounding of both its facets, yet may be far above one that is made later.
static int crmd_wrap_look_again(crmd_wrap *wrap) {
    for (int slot = 0; slot < wrap->slots; slot++)
        for (int i = 0; i < wrap->point_count && wrap->facets[slot].live; i++)
            crmd_wrap_offer(wrap, &wrap->points[i], slot);
    return crmd_wrap_highest(wrap);
}

const char *crmd_wrap_points(crmd_wrap *wrap) {
    const char *why = crmd_wrap_begin(wrap);
    if (why) return why;
    int added[CRMD_MAX_CORNERS] = {0, 1, 2, 3};
    for (int i = 0; i < wrap->point_count; i++) crmd_wrap_place(wrap, &wrap->points[i], added, 4);
    while (wrap->facet_count < CRMD_MAX_FACES) {
        int apex = crmd_wrap_highest(wrap);
        if (wrap->points[apex].facet < 0) apex = crmd_wrap_look_again(wrap);
        if (wrap->points[apex].facet < 0) break;
        bool replaced[CRMD_MAX_FACES];
        const int count = crmd_wrap_raise(wrap, apex, replaced, added);
        for (int i = 0; i < wrap->point_count; i++) {
            crmd_grid_point *point = &wrap->points[i];
            if (point->facet >= 0 && replaced[point->facet]) crmd_wrap_place(wrap, point, added, count);
        }
    }
    return NULL;
}
