// A hull is saved as its corners and faces, and its polytope is stored again from those.
#include "serialize/geometry.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "carom/carom.h"
#include "geometry/hull.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "geometry/quickhull.h"
#include "math/frame.h"

#include <string.h>

typedef struct crmd_saved_face {
    crmd_vec normal;
    uint8_t count; // of corners
} crmd_saved_face;

typedef struct crmd_saved_hull {
    int corner_count, face_count, edge_count;
    crmd_vec corners[CRMD_MAX_CORNERS];
    crmd_saved_face faces[CRMD_MAX_FACES];
    uint8_t loops[2 * CRMD_MAX_EDGES];
} crmd_saved_hull;

static const crm_field crmd_saved_face_layout[] = {CRM_KEPT(crmd_saved_face, normal, CRM_AS_UNIT),
                                                   CRM_KEPT(crmd_saved_face, count, CRM_AS_BYTE),
                                                   CRM_END(crmd_saved_face, "")},
                       crmd_saved_hull_layout[] = {CRM_KEPT(crmd_saved_hull, corner_count, CRM_AS_INDEX),
                                                   CRM_KEPT(crmd_saved_hull, face_count, CRM_AS_INDEX),
                                                   CRM_KEPT(crmd_saved_hull, edge_count, CRM_AS_INDEX),
                                                   CRM_END(crmd_saved_hull, "corners faces loops")},
                       crmd_corner_layout[] = {CRM_WHOLE(crmd_vec, CRM_MEANING, CRM_AS_NUMBER), CRM_END(crmd_vec, "*")};

// What the hull builder would have had in hand before storing the hull.
typedef struct crmd_hull_rebuild {
    crmd_hull_work work;
    crmd_grid_point points[CRMD_MAX_CORNERS];
    uint8_t left[CRMD_MAX_CORNERS][CRMD_MAX_CORNERS]; // one more than the face of the edge between two corners
} crmd_hull_rebuild;

// False unless the faces close up into one surface, with each edge once in either direction.
static bool crmd_stitch_faces(const crmd_saved_hull *saved, crmd_hull_rebuild *rebuild) {
    crmd_hull_work *work = &rebuild->work;
    work->quickhull.points = rebuild->points;
    work->corner_count = saved->corner_count;
    work->face_count = saved->face_count;
    for (int face = 0; face < saved->face_count; face++) {
        const int count = saved->faces[face].count;
        work->face_of[face] = face;
        work->first[face + 1] = work->first[face] + count;
        if (count < 3 || count > saved->corner_count || work->first[face + 1] > saved->edge_count) return false;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (int face = 0; face < saved->face_count; face++) {
            for (int i = work->first[face]; i < work->first[face + 1]; i++) {
                const int from = work->loops[i] = saved->loops[i];
                const int to = saved->loops[i + 1 < work->first[face + 1] ? i + 1 : work->first[face]];
                if (from >= saved->corner_count || to >= saved->corner_count) return false;
                work->adjacent[i] = rebuild->left[to][from] - 1;
                if (pass ? work->adjacent[i] < 0 || work->adjacent[i] == face : rebuild->left[from][to] != 0)
                    return false;
                rebuild->left[from][to] = (uint8_t)(face + 1);
                work->degrees[from] += pass;
            }
        }
    }
    for (int i = 0; i < saved->corner_count; i++) {
        work->corners[i] = rebuild->points[i].source = i;
        if (!work->degrees[i]) return false;
    }
    return work->first[saved->face_count] == saved->edge_count &&
           saved->corner_count + saved->face_count == saved->edge_count / 2 + 2;
}

// Of a hull's max_extent: no corner that the builder keeps in a face is nearly this far behind its plane.
#define CRMD_FACE_WARP 0.1f

// A sliver's normal came from the builder's grid, so it cannot be found again from the corners.
static bool crmd_rebuild_hull(crm_archive *archive, const crmd_saved_hull *saved, crmd_hull_rebuild *rebuild,
                              crmd_polytope **hull) {
    CRM_CLEAR(*rebuild);
    if (!crm_expect(archive, crmd_stitch_faces(saved, rebuild), "the hull's faces do not close up")) return false;
    crmd_polytope *polytope = *hull = crmd_hull_store(archive->memory, &rebuild->work, saved->corners, crmd_zero());
    if (!crm_expect_memory(archive, polytope != NULL) || !polytope) return false;
    polytope->min_extent = CRM_HUGE;
    for (int lane = 0; lane < crmd_packed_vec_count(saved->face_count) * CRM_LANES; lane++) {
        const int i = lane < saved->face_count ? lane : 0;
        crmd_face *face = (crmd_face *)((uint8_t *)polytope + polytope->faces) + i;
        face->normal = saved->faces[i].normal;
        const float warp =
            crmd_hull_fit_plane(face, rebuild->work.loops + face->first, saved->corners, saved->corner_count);
        if (!crm_expect(archive, warp < CRMD_FACE_WARP * polytope->max_extent, "the hull is not convex")) return false;
        polytope->min_extent = crm_clamp(face->offset, 0, polytope->min_extent);
        crmd_packed_vecs_set((crmd_packed_vec *)((uint8_t *)polytope + polytope->packed_planes), lane, face->normal,
                             face->offset);
    }
    return true;
}

bool crmd_serialize_hull(crm_archive *archive, crmd_polytope **hull) {
    crmd_saved_hull saved;
    CRM_CLEAR(saved);
    if (*hull) {
        const crmd_polyhedron view = crmd_polytope_view(*hull);
        saved.corner_count = view.corner_count;
        saved.face_count = view.face_count;
        saved.edge_count = view.first_edge[view.corner_count];
        memcpy(saved.corners, view.corners, (size_t)view.corner_count * sizeof *view.corners);
        memcpy(saved.loops, view.loops, (size_t)saved.edge_count);
        for (int i = 0; i < view.face_count; i++) {
            saved.faces[i].normal = view.faces[i].normal;
            saved.faces[i].count = (uint8_t)view.faces[i].count;
        }
    }
    if (!crm_serialize_items(archive, "HULL", crmd_saved_hull_layout, &saved, 1) ||
        !crmd_check_count_range(archive->call, "corner_count", saved.corner_count, 4, CRMD_MAX_CORNERS) ||
        !crmd_check_count_range(archive->call, "face_count", saved.face_count, 4, CRMD_MAX_FACES) ||
        !crmd_check_count_range(archive->call, "edge_count", saved.edge_count, 12, 2 * CRMD_MAX_EDGES) ||
        !crm_serialize_items(archive, "CORN", crmd_corner_layout, saved.corners, saved.corner_count) ||
        !crm_serialize_items(archive, "FACE", crmd_saved_face_layout, saved.faces, saved.face_count) ||
        !crm_serialize_items(archive, "LOOP", crm_byte_layout, saved.loops, saved.edge_count))
        return false;
    if (!archive->in) return true;
    crmd_hull_rebuild *rebuild = (crmd_hull_rebuild *)crm_allocate(archive->memory, sizeof *rebuild);
    const bool built = crm_expect_memory(archive, rebuild != NULL) && crmd_rebuild_hull(archive, &saved, rebuild, hull);
    crm_release(archive->memory, rebuild, sizeof *rebuild);
    return built;
}

void crmd_copy_field(crm_copier *copier, crmd_field *to, const crmd_field *from) {
    CRM_COPY_OWNED(copier, to->heights, from->heights);
    CRM_COPY_OWNED(copier, to->materials, from->materials);
    if (!copier->writing) return;
    to->lattice = from->lattice;
    memcpy(to->span, from->span, sizeof to->span);
    to->edited = from->edited;
}
