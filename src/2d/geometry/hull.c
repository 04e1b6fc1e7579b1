// Quickhull (Barber, Dobkin and Huhdanpaa, 1996), adding the farthest point first. Doubles hold products of the float
// coordinates all but exactly.
#include "geometry/hull.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "geometry/packed_vec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The outward unit normal of an edge, and the height above it that rounding alone could explain.
typedef struct crmd_hull_line {
    double x, y, tolerance;
} crmd_hull_line;

static crmd_hull_line crmd_hull_line_through(const crmd_hull_2d *hull, crmd_vec from, crmd_vec to) {
    const double x = (double)to.y - from.y, y = (double)from.x - to.x, length = crm_sqrt_double(x * x + y * y);
    const crmd_hull_line line = {x / length, y / length,
                                 (fabs(x) * hull->tolerance.x + fabs(y) * hull->tolerance.y) / length};
    return line;
}

CRM_INLINE double crmd_hull_line_height(crmd_hull_line line, crmd_vec on_line, crmd_vec point) {
    return line.x * ((double)point.x - on_line.x) + line.y * ((double)point.y - on_line.y);
}

// Finds the point that is farthest outside an edge.
static void crmd_hull_find_farthest(crmd_hull_2d *hull, int edge, const crmd_vec *points, int count) {
    crmd_hull_corner *corner = &hull->corners[edge];
    const crmd_hull_line line = crmd_hull_line_through(hull, corner->at, hull->corners[(edge + 1) % hull->count].at);
    corner->farthest = -1;
    corner->height = line.tolerance;
    for (int i = 0; i < count; i++) {
        const double height = crmd_hull_line_height(line, corner->at, points[i]);
        if (height <= corner->height) continue;
        corner->farthest = i;
        corner->height = height;
    }
}

static void crmd_hull_grow(crmd_hull_2d *hull, const crmd_vec *points, int count) {
    crmd_hull_find_farthest(hull, 0, points, count);
    crmd_hull_find_farthest(hull, 1, points, count);
    while (hull->count < CRMD_MAX_CORNERS) {
        int edge = -1;
        for (int i = 0; i < hull->count; i++)
            if (hull->corners[i].farthest >= 0 && (edge < 0 || hull->corners[i].height > hull->corners[edge].height))
                edge = i;
        if (edge < 0) return;
        for (int i = hull->count++; i > edge + 1; i--) hull->corners[i] = hull->corners[i - 1];
        hull->corners[edge + 1].at = points[hull->corners[edge].farthest];
        crmd_hull_find_farthest(hull, edge, points, count);
        crmd_hull_find_farthest(hull, edge + 1, points, count);
    }
}

// A tie for the farthest point can leave a corner in the middle of an edge.
static void crmd_hull_drop_collinear_corners(crmd_hull_2d *hull) {
    for (int i = 0; i < hull->count && hull->count > 2; i++) {
        const crmd_vec before = hull->corners[(i + hull->count - 1) % hull->count].at;
        const crmd_hull_line line = crmd_hull_line_through(hull, before, hull->corners[(i + 1) % hull->count].at);
        if (crmd_hull_line_height(line, before, hull->corners[i].at) > line.tolerance) continue;
        hull->count--;
        for (int j = i; j < hull->count; j++) hull->corners[j] = hull->corners[j + 1];
        i = -1;
    }
}

// Sums a fan of triangles from the first corner: centroid = sum A (p + q) / (3 sum A), A = p x q.
static crmd_vec crmd_hull_2d_centroid(const crmd_hull_2d *hull) {
    const crmd_vec origin = hull->corners[0].at;
    double total = 0, x = 0, y = 0;
    for (int i = 1; i + 1 < hull->count; i++) {
        const crmd_vec p = hull->corners[i].at, q = hull->corners[i + 1].at;
        const double px = (double)p.x - origin.x, py = (double)p.y - origin.y;
        const double qx = (double)q.x - origin.x, qy = (double)q.y - origin.y, area = px * qy - py * qx;
        total += area;
        x += area * (px + qx);
        y += area * (py + qy);
    }
    return crmd_make((float)(origin.x + x / (3 * total)), (float)(origin.y + y / (3 * total)));
}

crmd_polytope *crmd_hull_2d_store(crm_memory *memory, const crmd_hull_2d *hull, crmd_vec centroid) {
    CRM_ASSERT(hull->count >= 3 && hull->count <= CRMD_MAX_CORNERS);
    const int count = hull->count, pack_count = crmd_packed_vec_count(count);
    const size_t size =
        sizeof(crmd_polytope) + 2 * ((size_t)count * sizeof(crmd_vec) + (size_t)pack_count * sizeof(crmd_packed_vec));
    crmd_polytope *polytope = (crmd_polytope *)crm_allocate(memory, size);
    if (!polytope) return NULL;
    memset(polytope, 0, size);
    polytope->size = size;
    polytope->corner_count = count;
    polytope->min_extent = CRM_HUGE;
    crmd_vec *corners = (crmd_vec *)(polytope + 1), *normals = corners + count;
    crmd_packed_vec *packs = (crmd_packed_vec *)(normals + count);
    for (int i = 0; i < count; i++) {
        const crmd_hull_line line =
            crmd_hull_line_through(hull, hull->corners[i].at, hull->corners[(i + 1) % count].at);
        corners[i] = crmd_sub(hull->corners[i].at, centroid);
        normals[i] = crmd_make((float)line.x, (float)line.y);
        polytope->max_extent = crm_max(polytope->max_extent, crmd_length(corners[i]));
        polytope->min_extent = crm_clamp(crmd_dot(normals[i], corners[i]), 0, polytope->min_extent);
    }
    for (int lane = 0; lane < pack_count * CRM_LANES; lane++) {
        const int i = lane < count ? lane : 0;
        crmd_packed_vecs_set(packs, lane, corners[i], 0);
        crmd_packed_vecs_set(packs + pack_count, lane, normals[i], crmd_dot(normals[i], corners[i]));
    }
    return polytope;
}

crm_status crmd_polytope_build(crm_memory *memory, const crmd_vec *points, int count, crmd_polytope **out,
                               crmd_vec *centroid, const char **why) {
    *out = NULL;
    *why = count < 3 ? "are fewer than three" : "lie on one line";
    if (count < 3) return CRM_BAD_ARGUMENT;
    crmd_vec left = points[0], right = points[0], size = crmd_zero();
    for (int i = 0; i < count; i++) {
        const crmd_vec p = points[i];
        if (p.x < left.x || (p.x == left.x && p.y < left.y)) left = p;
        if (p.x > right.x || (p.x == right.x && p.y > right.y)) right = p;
        size = crmd_max(size, crmd_abs(p));
    }
    if (left.x == right.x) return CRM_BAD_ARGUMENT;

    crmd_hull_2d hull;
    hull.count = 2;
    hull.corners[0].at = left;
    hull.corners[1].at = right;
    hull.tolerance = crmd_scale(size, 2 * FLT_EPSILON);
    crmd_hull_grow(&hull, points, count);
    crmd_hull_drop_collinear_corners(&hull);
    if (hull.count < 3) return CRM_BAD_ARGUMENT;

    *why = NULL;
    *centroid = crmd_hull_2d_centroid(&hull);
    *out = crmd_hull_2d_store(memory, &hull, *centroid);
    return *out ? CRM_OK : CRM_OUT_OF_MEMORY;
}
