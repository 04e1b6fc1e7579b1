// Implements hull.h.
#include "geometry/hull.h"

#include "base/lanes.h"
#include "geometry/packed_vec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The outward unit normal of an edge, and the height above it that rounding alone could explain.
typedef struct crmd_rim_line {
    double x, y, blur;
} crmd_rim_line;

static crmd_rim_line crmd_rim_line_through(const crmd_rim *rim, crmd_vec from, crmd_vec to) {
    const double x = (double)to.y - from.y, y = (double)from.x - to.x, length = sqrt(x * x + y * y);
    const crmd_rim_line line = {x / length, y / length, (fabs(x) * rim->blur.x + fabs(y) * rim->blur.y) / length};
    return line;
}

CRM_INLINE double crmd_rim_height(crmd_rim_line line, crmd_vec on_line, crmd_vec point) {
    return line.x * ((double)point.x - on_line.x) + line.y * ((double)point.y - on_line.y);
}

static void crmd_rim_look_out(crmd_rim *rim, int edge, const crmd_vec *points, int count) {
    crmd_rim_corner *corner = &rim->corners[edge];
    const crmd_rim_line line = crmd_rim_line_through(rim, corner->at, rim->corners[(edge + 1) % rim->count].at);
    corner->farthest = -1;
    corner->height = line.blur;
    for (int i = 0; i < count; i++) {
        const double height = crmd_rim_height(line, corner->at, points[i]);
        if (height <= corner->height) continue;
        corner->farthest = i;
        corner->height = height;
    }
}

static void crmd_rim_grow(crmd_rim *rim, const crmd_vec *points, int count) {
    crmd_rim_look_out(rim, 0, points, count);
    crmd_rim_look_out(rim, 1, points, count);
    while (rim->count < CRMD_MAX_CORNERS) {
        int edge = -1;
        for (int i = 0; i < rim->count; i++)
            if (rim->corners[i].farthest >= 0 && (edge < 0 || rim->corners[i].height > rim->corners[edge].height))
                edge = i;
        if (edge < 0) return;
        for (int i = rim->count++; i > edge + 1; i--) rim->corners[i] = rim->corners[i - 1];
        rim->corners[edge + 1].at = points[rim->corners[edge].farthest];
        crmd_rim_look_out(rim, edge, points, count);
        crmd_rim_look_out(rim, edge + 1, points, count);
    }
}

// A tie for the farthest point can leave a corner in the middle of an edge.
static void crmd_rim_drop_flat_corners(crmd_rim *rim) {
    for (int i = 0; i < rim->count && rim->count > 2; i++) {
        const crmd_vec before = rim->corners[(i + rim->count - 1) % rim->count].at;
        const crmd_rim_line line = crmd_rim_line_through(rim, before, rim->corners[(i + 1) % rim->count].at);
        if (crmd_rim_height(line, before, rim->corners[i].at) > line.blur) continue;
        rim->count--;
        for (int j = i; j < rim->count; j++) rim->corners[j] = rim->corners[j + 1];
        i = -1;
    }
}

static crmd_vec crmd_rim_centroid(const crmd_rim *rim) {
    const crmd_vec origin = rim->corners[0].at;
    double total = 0, x = 0, y = 0;
    for (int i = 1; i + 1 < rim->count; i++) {
        const crmd_vec p = rim->corners[i].at, q = rim->corners[i + 1].at;
        const double px = (double)p.x - origin.x, py = (double)p.y - origin.y;
        const double qx = (double)q.x - origin.x, qy = (double)q.y - origin.y, area = px * qy - py * qx;
        total += area;
        x += area * (px + qx);
        y += area * (py + qy);
    }
    return crmd_make((float)(origin.x + x / (3 * total)), (float)(origin.y + y / (3 * total)));
}

crmd_polytope *crmd_rim_store(crm_memory *memory, const crmd_rim *rim, crmd_vec centroid) {
    const int count = rim->count, sheaf_count = crmd_packed_vec_count(count);
    const size_t size =
        sizeof(crmd_polytope) + 2 * ((size_t)count * sizeof(crmd_vec) + (size_t)sheaf_count * sizeof(crmd_packed_vec));
    crmd_polytope *polytope = (crmd_polytope *)crm_allocate(memory, size);
    if (!polytope) return NULL;
    memset(polytope, 0, size);
    polytope->size = size;
    polytope->corner_count = count;
    polytope->min_extent = CRM_HUGE;
    crmd_vec *corners = (crmd_vec *)(polytope + 1), *normals = corners + count;
    crmd_packed_vec *sheaves = (crmd_packed_vec *)(normals + count);
    for (int i = 0; i < count; i++) {
        const crmd_rim_line line = crmd_rim_line_through(rim, rim->corners[i].at, rim->corners[(i + 1) % count].at);
        corners[i] = crmd_sub(rim->corners[i].at, centroid);
        normals[i] = crmd_make((float)line.x, (float)line.y);
        polytope->max_extent = crm_max(polytope->max_extent, crmd_length(corners[i]));
        polytope->min_extent = crm_clamp(crmd_dot(normals[i], corners[i]), 0, polytope->min_extent);
    }
    for (int lane = 0; lane < sheaf_count * CRM_LANES; lane++) {
        const int i = lane < count ? lane : 0;
        crmd_packed_vecs_set(sheaves, lane, corners[i], 0);
        crmd_packed_vecs_set(sheaves + sheaf_count, lane, normals[i], crmd_dot(normals[i], corners[i]));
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

    crmd_rim rim;
    rim.count = 2;
    rim.corners[0].at = left;
    rim.corners[1].at = right;
    rim.blur = crmd_scale(size, 2 * FLT_EPSILON);
    crmd_rim_grow(&rim, points, count);
    crmd_rim_drop_flat_corners(&rim);
    if (rim.count < 3) return CRM_BAD_ARGUMENT;

    *why = NULL;
    *centroid = crmd_rim_centroid(&rim);
    *out = crmd_rim_store(memory, &rim, *centroid);
    return *out ? CRM_OK : CRM_OUT_OF_MEMORY;
}
