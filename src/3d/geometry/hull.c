// Takes Quickhull's triangles (facets), merges coplanar ones into convex faces, drops the corners that are left in the
// middle of an edge, and packs the result into one block.
#include "geometry/hull.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "geometry/packed_vec.h"
#include "math/dvec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>
#include <string.h>

enum { CRMD_EDGE_BUCKETS = 128 };

CRM_INLINE unsigned crmd_edge_bucket(int from, int to) {
    return ((unsigned)from * 11 + (unsigned)to) % CRMD_EDGE_BUCKETS;
}

// Fills `neighbors`, through a hash table of directed edges. An edge here is a facet's slot times three, plus the
// corner that it leaves.
static void crmd_hull_link_facets(crmd_hull_work *work) {
    const crmd_hull_facet *facets = work->quickhull.facets;
    int16_t first[CRMD_EDGE_BUCKETS] = {0}, next[3 * CRMD_MAX_FACES];
    for (int i = 0; i < work->quickhull.slots; i++) {
        work->face_of[i] = -1;
        for (int k = 0; k < 3 && facets[i].live; k++) {
            int16_t *bucket = &first[crmd_edge_bucket(facets[i].corners[k], facets[i].corners[(k + 1) % 3])];
            next[3 * i + k] = *bucket;
            *bucket = (int16_t)(3 * i + k);
        }
    }
    for (int i = 0; i < work->quickhull.slots; i++) {
        for (int k = 0; k < 3 && facets[i].live; k++) {
            const int from = facets[i].corners[(k + 1) % 3], to = facets[i].corners[k];
            int edge = first[crmd_edge_bucket(from, to)];
            while (!crmd_hull_facet_has_edge(&facets[edge / 3], from, to)) edge = next[edge];
            work->neighbors[i][k] = edge / 3;
        }
    }
}

// Flood fills the next face from its seed, over the facets that lie in the seed's plane. Returns how many it has.
static int crmd_hull_flood(crmd_hull_work *work, int seed, int members[CRMD_MAX_FACES]) {
    const crmd_quickhull *quickhull = &work->quickhull;
    const crmd_hull_facet *plane = &quickhull->facets[seed];
    int count = 1;
    members[0] = seed;
    work->face_of[seed] = work->face_count;
    for (int i = 0; i < 3 * count; i++) {
        const int next = work->neighbors[members[i / 3]][i % 3];
        bool flat = work->face_of[next] < 0;
        for (int k = 0; k < 3 && flat; k++)
            flat = crmd_hull_facet_height(quickhull, plane, &quickhull->points[quickhull->facets[next].corners[k]]) >=
                   -plane->tolerance;
        if (!flat) continue;
        work->face_of[next] = work->face_count;
        members[count++] = next;
    }
    return count;
}

// Writes the border of the next face. False unless it is a single convex loop.
static bool crmd_hull_trace(crmd_hull_work *work, const int *members, int member_count) {
    const crmd_quickhull *quickhull = &work->quickhull;
    int *loop = work->loops + work->first[work->face_count], *across = work->adjacent + work->first[work->face_count];
    int ends[2 * CRMD_MAX_EDGES], count = 0;
    for (int i = 0; i < 3 * member_count; i++) {
        const int neighbor = work->neighbors[members[i / 3]][i % 3];
        if (work->face_of[neighbor] == work->face_count) continue;
        loop[count] = quickhull->facets[members[i / 3]].corners[i % 3];
        ends[count] = quickhull->facets[members[i / 3]].corners[(i + 1) % 3];
        across[count++] = neighbor;
    }
    for (int i = 1; i < count; i++) {
        int next = i;
        while (next < count && loop[next] != ends[i - 1]) next++;
        if (next == count) return false;
        const int start = loop[next], end = ends[next], neighbor = across[next];
        loop[next] = loop[i], ends[next] = ends[i], across[next] = across[i];
        loop[i] = start, ends[i] = end, across[i] = neighbor;
        for (int j = 0; j < i; j++)
            if (loop[j] == start) return false;
    }
    const crmd_dvec normal = crmd_dvec_direction(crmd_hull_facet_normal(&quickhull->facets[members[0]]));
    for (int i = 0; i < count; i++) {
        const crmd_grid_point *before = &quickhull->points[loop[(i + count - 1) % count]];
        const crmd_dvec outward = crmd_dvec_cross(crmd_grid_between(before, &quickhull->points[ends[i]]), normal);
        const double convexity = crmd_dvec_dot(outward, crmd_grid_between(before, &quickhull->points[loop[i]]));
        if (convexity < -crmd_dvec_dot(crmd_dvec_abs(outward), quickhull->tolerance)) return false;
    }
    work->first[work->face_count + 1] = work->first[work->face_count] + count;
    return count >= 3;
}

// Lists the live facets from the largest down, and returns how many there are.
static int crmd_sort_hull_facets(const crmd_quickhull *quickhull, int order[CRMD_MAX_FACES]) {
    double sizes[CRMD_MAX_FACES];
    int count = 0;
    for (int i = 0; i < quickhull->slots; i++) sizes[i] = quickhull->facets[i].live ? quickhull->facets[i].length : -1;
    for (int i = 0; i < quickhull->slots; i++) {
        int rank = 0;
        for (int j = 0; j < i; j++) rank += sizes[j] >= sizes[i];
        for (int j = i + 1; j < quickhull->slots; j++) rank += sizes[j] > sizes[i];
        order[rank] = i;
        count += quickhull->facets[i].live;
    }
    return count;
}

// Large facets go first: their planes are the most certain, and they absorb the slivers beside them.
static void crmd_hull_merge(crmd_hull_work *work) {
    crmd_hull_link_facets(work);
    work->face_count = work->first[0] = 0;
    int by_size[CRMD_MAX_FACES], members[CRMD_MAX_FACES];
    const int facet_count = crmd_sort_hull_facets(&work->quickhull, by_size);
    for (int rank = 0; rank < facet_count; rank++) {
        const int seed = by_size[rank];
        if (work->face_of[seed] >= 0) continue;
        const int count = crmd_hull_flood(work, seed, members);
        if (!crmd_hull_trace(work, members, count)) {
            for (int i = 1; i < count; i++) work->face_of[members[i]] = -1;
            crmd_hull_trace(work, members, 1);
        }
        work->seeds[work->face_count++] = seed;
    }
    work->corner_count = 0;
    for (int i = 0; i < work->first[work->face_count]; i++) {
        int corner = 0;
        while (corner < work->corner_count && work->corners[corner] != work->loops[i]) corner++;
        if (corner == work->corner_count) {
            work->corners[work->corner_count++] = work->loops[i];
            work->degrees[corner] = 0;
        }
        work->degrees[corner]++;
        work->loops[i] = corner;
    }
}

// A tie for the farthest point can leave a corner in the middle of an edge, where only two faces meet. Builds the hull
// of the other corners again without it. Returns why that failed, or null.
static const char *crmd_hull_drop_flat_corners(crmd_hull_work *work) {
    crmd_quickhull *quickhull = &work->quickhull;
    crmd_grid_point sorted[CRMD_MAX_CORNERS];
    int kept = 0, dropped = work->corner_count;
    for (int i = 0; i < work->corner_count; i++) {
        const int to = work->degrees[i] > 2 ? kept++ : --dropped;
        sorted[to] = quickhull->points[work->corners[i]];
    }
    if (kept == work->corner_count || kept < 4) return NULL;
    memcpy(quickhull->points, sorted, (size_t)work->corner_count * sizeof *sorted);
    quickhull->point_count = kept;
    const char *why = crmd_quickhull_build(quickhull);

    // The rim of a thin lens also has corners with two faces, and those stand well outside.
    bool needed = why != NULL;
    for (int i = kept; i < work->corner_count && !needed; i++)
        for (int slot = 0; slot < quickhull->slots; slot++) {
            const crmd_hull_facet *facet = &quickhull->facets[slot];
            needed |= facet->live && crmd_hull_facet_height(quickhull, facet, &sorted[i]) > 4 * facet->tolerance;
        }
    if (needed) {
        quickhull->point_count = work->corner_count;
        why = crmd_quickhull_build(quickhull);
    }
    if (!why) crmd_hull_merge(work);
    return why;
}

// Sums the tetrahedra from `origin` to each facet: centroid = sum V (p0 + p1 + p2) / (4 sum V), V = p0 . (p1 x p2).
static crmd_vec crmd_hull_centroid(const crmd_quickhull *quickhull, const crmd_vec *cloud, crmd_vec origin) {
    crmd_dvec sum = crmd_dvec_make(0, 0, 0);
    double total = 0;
    for (int i = 0; i < quickhull->slots; i++) {
        if (!quickhull->facets[i].live) continue;
        crmd_dvec p[3];
        for (int k = 0; k < 3; k++)
            p[k] = crmd_dvec_between(origin, cloud[quickhull->points[quickhull->facets[i].corners[k]].source]);
        const double volume = crmd_dvec_dot(p[0], crmd_dvec_cross(p[1], p[2]));
        sum = crmd_dvec_add(sum, crmd_dvec_scale(crmd_dvec_add(crmd_dvec_add(p[0], p[1]), p[2]), volume));
        total += volume;
    }
    return crmd_dvec_round(crmd_dvec_add(crmd_dvec_of(origin), crmd_dvec_scale(sum, 1 / (4 * total))));
}

float crmd_hull_fit_plane(crmd_face *face, const int *loop, const crmd_vec *corners, int corner_count) {
    float lowest = FLT_MAX;
    face->offset = -FLT_MAX;
    for (int i = 0; i < corner_count; i++) face->offset = crm_max(face->offset, crmd_dot(face->normal, corners[i]));
    for (int i = 0; i < face->count; i++) lowest = crm_min(lowest, crmd_dot(face->normal, corners[loop[i]]));
    return face->offset - lowest;
}

// The normal from the corners themselves (Newell's method) is the more precise, but a sliver's is better on the grid.
static crmd_face crmd_hull_make_face(const crmd_hull_work *work, int index, const crmd_vec *corners) {
    const int first = work->first[index], count = work->first[index + 1] - first, *loop = work->loops + first;
    crmd_dvec area = crmd_dvec_make(0, 0, 0);
    for (int i = 1; i + 1 < count; i++)
        area = crmd_dvec_add(area, crmd_dvec_cross(crmd_dvec_between(corners[loop[0]], corners[loop[i]]),
                                                   crmd_dvec_between(corners[loop[0]], corners[loop[i + 1]])));
    const crmd_dvec snapped =
        crmd_dvec_mul(crmd_hull_facet_normal(&work->quickhull.facets[work->seeds[index]]), work->quickhull.scale);
    crmd_face own = {crmd_dvec_round(crmd_dvec_direction(area)), 0, (uint16_t)first, (uint16_t)count}, on_grid = own;
    on_grid.normal = crmd_dvec_round(crmd_dvec_direction(snapped));
    const float own_error = crmd_hull_fit_plane(&own, loop, corners, work->corner_count);
    const float grid_error = crmd_hull_fit_plane(&on_grid, loop, corners, work->corner_count);
    const bool own_fits = crmd_dvec_dot(area, snapped) > 0 && own_error <= grid_error + 2 * FLT_EPSILON * own.offset;
    return own_fits ? own : on_grid;
}

static void crmd_hull_store_edges(const crmd_hull_work *work, crmd_edge *edges, uint16_t *first_edge, uint8_t *loops) {
    int filled[CRMD_MAX_CORNERS];
    first_edge[0] = 0;
    for (int i = 0; i < work->corner_count; i++) {
        filled[i] = first_edge[i];
        first_edge[i + 1] = (uint16_t)(first_edge[i] + work->degrees[i]);
    }
    for (int face = 0; face < work->face_count; face++)
        for (int i = work->first[face]; i < work->first[face + 1]; i++) {
            const int next = i + 1 < work->first[face + 1] ? i + 1 : work->first[face];
            const crmd_edge edge = {(uint8_t)work->loops[i], (uint8_t)work->loops[next], (uint8_t)face,
                                    (uint8_t)work->face_of[work->adjacent[i]]};
            edges[filled[edge.from]++] = edge;
            loops[i] = edge.from;
        }
}

// Takes room for an array at the end of a block that is being laid out.
CRM_INLINE uint32_t crmd_hull_claim(size_t *size, int count, size_t item_size) {
    const uint32_t at = (uint32_t)*size;
    *size += (size_t)count * item_size;
    return at;
}

crmd_polytope *crmd_hull_store(crm_memory *memory, const crmd_hull_work *work, const crmd_vec *cloud,
                               crmd_vec centroid) {
    const int corner_count = work->corner_count, face_count = work->face_count, edge_count = work->first[face_count];
    CRM_ASSERT(corner_count <= CRMD_MAX_CORNERS && face_count <= CRMD_MAX_FACES && edge_count <= 2 * CRMD_MAX_EDGES);
    crmd_polytope head;
    CRM_CLEAR(head);
    head.corner_count = corner_count;
    head.face_count = face_count;
    head.min_extent = CRM_HUGE;
    head.size = sizeof head + (size_t)crmd_packed_vec_count(corner_count) * sizeof(crmd_packed_vec);
    head.packed_planes = crmd_hull_claim(&head.size, crmd_packed_vec_count(face_count), sizeof(crmd_packed_vec));
    head.corners = crmd_hull_claim(&head.size, corner_count, sizeof(crmd_vec));
    head.faces = crmd_hull_claim(&head.size, face_count, sizeof(crmd_face));
    head.edges = crmd_hull_claim(&head.size, edge_count, sizeof(crmd_edge));
    head.first_edge = crmd_hull_claim(&head.size, corner_count + 1, sizeof(uint16_t));
    head.loops = crmd_hull_claim(&head.size, edge_count, sizeof(uint8_t));
    uint8_t *block = (uint8_t *)crm_allocate(memory, head.size);
    if (!block) return NULL;

    crmd_vec *corners = (crmd_vec *)(block + head.corners);
    crmd_face *faces = (crmd_face *)(block + head.faces);
    for (int i = 0; i < corner_count; i++) {
        corners[i] = crmd_sub(cloud[work->quickhull.points[work->corners[i]].source], centroid);
        head.max_extent = crm_max(head.max_extent, crmd_length(corners[i]));
    }
    for (int i = 0; i < face_count; i++) {
        faces[i] = crmd_hull_make_face(work, i, corners);
        head.min_extent = crm_clamp(faces[i].offset, 0, head.min_extent);
    }
    for (int i = 0; i < crmd_packed_vec_count(corner_count) * CRM_LANES; i++)
        crmd_packed_vecs_set((crmd_packed_vec *)(block + sizeof head), i, corners[i < corner_count ? i : 0], 0);
    for (int i = 0; i < crmd_packed_vec_count(face_count) * CRM_LANES; i++) {
        const crmd_face *face = &faces[i < face_count ? i : 0];
        crmd_packed_vecs_set((crmd_packed_vec *)(block + head.packed_planes), i, face->normal, face->offset);
    }
    crmd_hull_store_edges(work, (crmd_edge *)(block + head.edges), (uint16_t *)(block + head.first_edge),
                          block + head.loops);
    memcpy(block, &head, sizeof head);
    return (crmd_polytope *)block;
}

// Whether it is no thicker than the rounding of its points. The faces of such a hull say nothing of its cloud.
static bool crmd_hull_is_flat(const crmd_polytope *hull, crmd_vec centroid) {
    const crmd_face *faces = (const crmd_face *)crmd_polytope_array(hull, hull->faces);
    bool flat = hull->face_count < 4;
    for (int i = 0; i < hull->face_count; i++)
        flat |= faces[i].offset < FLT_EPSILON * crmd_dot(crmd_abs(faces[i].normal), crmd_abs(centroid));
    return flat;
}

crm_status crmd_polytope_build(crm_memory *memory, const crmd_vec *points, int count, crmd_polytope **out,
                               crmd_vec *centroid, const char **why) {
    *out = NULL;
    *why = count < 4 ? "are fewer than four" : NULL;
    if (*why) return CRM_BAD_ARGUMENT;
    const uint64_t wanted = sizeof(crmd_hull_work) + (uint64_t)count * sizeof(crmd_grid_point);
    const size_t size = wanted < SIZE_MAX ? (size_t)wanted : SIZE_MAX;
    crmd_hull_work *work = (crmd_hull_work *)crm_allocate(memory, size);
    if (!work) return CRM_OUT_OF_MEMORY;
    work->quickhull.points = (crmd_grid_point *)(work + 1);

    crmd_quickhull_snap(&work->quickhull, points, count);
    *why = crmd_quickhull_build(&work->quickhull);
    if (!*why) {
        crmd_hull_merge(work);
        *why = crmd_hull_drop_flat_corners(work);
    }
    if (!*why) {
        *centroid =
            crmd_hull_centroid(&work->quickhull, points, points[work->quickhull.points[work->corners[0]].source]);
        *out = crmd_hull_store(memory, work, points, *centroid);
    }
    if (*out && crmd_hull_is_flat(*out, *centroid)) {
        crm_release(memory, *out, (*out)->size);
        *out = NULL;
        *why = "lie in one plane";
    }
    crm_release(memory, work, size);
    if (*why) return CRM_BAD_ARGUMENT;
    return *out ? CRM_OK : CRM_OUT_OF_MEMORY;
}
