// A hull is saved as its corners and edge normals, and its polytope is stored again from those.
#include "serialize/geometry.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "carom/carom.h"
#include "geometry/hull.h"
#include "geometry/manifold.h"
#include "geometry/packed_vec.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

// A corner of a hull, with the normal of the edge that leaves it.
typedef struct crmd_saved_corner {
    crmd_vec at, normal;
} crmd_saved_corner;

static const crm_field crmd_saved_corner_layout[] = {CRM_KEPT(crmd_saved_corner, at, CRM_AS_NUMBER),
                                                     CRM_KEPT(crmd_saved_corner, normal, CRM_AS_UNIT),
                                                     CRM_END(crmd_saved_corner, "")};

// The normals were found before the corners were moved and rounded, so they cannot be found again to the last bit.
static bool crmd_rebuild_hull(crm_archive *archive, const crmd_saved_corner *saved, int count, crmd_polytope **hull) {
    crmd_hull_2d outline;
    CRM_CLEAR(outline);
    for (outline.count = 0; outline.count < count; outline.count++)
        outline.corners[outline.count].at = saved[outline.count].at;
    crmd_polytope *polytope = *hull = crmd_hull_2d_store(archive->memory, &outline, crmd_zero());
    if (!crm_expect_memory(archive, polytope != NULL) || !polytope) return false;
    crmd_vec *normals = (crmd_vec *)(polytope + 1) + count;
    crmd_packed_vec *planes = (crmd_packed_vec *)(normals + count) + crmd_packed_vec_count(count);
    polytope->min_extent = CRM_HUGE;
    for (int lane = 0; lane < crmd_packed_vec_count(count) * CRM_LANES; lane++) {
        const int i = lane < count ? lane : 0;
        const crmd_vec normal = normals[i] = saved[i].normal;
        const float offset = crmd_dot(normal, saved[i].at), tolerance = CRMD_ROUNDING_ERROR * 16 * polytope->max_extent;
        crmd_packed_vecs_set(planes, lane, normal, offset);
        polytope->min_extent = crm_clamp(offset, 0, polytope->min_extent);
        bool convex = crmd_dot(normal, saved[(i + 1) % count].at) > offset - tolerance;
        for (int k = 0; k < count; k++) convex &= crmd_dot(normal, saved[k].at) < offset + tolerance;
        if (!crm_expect(archive, convex, "the hull is not convex")) return false;
    }
    return true;
}

bool crmd_serialize_hull(crm_archive *archive, crmd_polytope **hull) {
    crmd_saved_corner buffer[CRMD_MAX_CORNERS], *corners = buffer;
    int count = *hull ? (*hull)->corner_count : 0;
    CRM_CLEAR(buffer);
    for (int i = 0; i < count; i++) {
        corners[i].at = crmd_polytope_corners(*hull)[i];
        corners[i].normal = crmd_polytope_normals(*hull)[i];
    }
    const crm_record_part parts[] = {CRM_EACH(crmd_saved_corner_layout, corners)};
    count = CRM_SECTION(archive, "HULL", count, parts);
    return crm_expect(archive, count >= 3 && count <= CRMD_MAX_CORNERS, "a hull has too few corners, or too many") &&
           crm_serialize_records(archive) && (!archive->in || crmd_rebuild_hull(archive, corners, count, hull));
}

void crmd_copy_field(crm_copier *copier, crmd_field *to, const crmd_field *from) {
    CRM_COPY_OWNED(copier, to->bits, from->bits);
    CRM_COPY_OWNED(copier, to->chunks, from->chunks);
    CRM_COPY_OWNED(copier, to->segments, from->segments);
    if (!copier->writing) return;
    to->lattice = from->lattice;
    to->width = from->width;
    to->height = from->height;
    to->pixel_size = from->pixel_size;
    to->unused_segments = from->unused_segments;
}
