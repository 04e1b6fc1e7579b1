// Implements geometry.h.
#include "serialize/geometry.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "carom/carom.h"
#include "collision/ground_build.h"
#include "geometry/contour.h"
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
    crmd_rim rim;
    CRM_CLEAR(rim);
    for (rim.count = 0; rim.count < count; rim.count++) rim.corners[rim.count].at = saved[rim.count].at;
    crmd_polytope *polytope = *hull = crmd_rim_store(archive->memory, &rim, crmd_zero());
    if (!crm_expect_memory(archive, polytope != NULL) || !polytope) return false;
    crmd_vec *normals = (crmd_vec *)(polytope + 1) + count;
    crmd_packed_vec *planes = (crmd_packed_vec *)(normals + count) + crmd_packed_vec_count(count);
    polytope->min_extent = CRM_HUGE;
    for (int lane = 0; lane < crmd_packed_vec_count(count) * CRM_LANES; lane++) {
        const int i = lane < count ? lane : 0;
        const crmd_vec normal = normals[i] = saved[i].normal;
        const float offset = crmd_dot(normal, saved[i].at), tolerances = CRMD_ROUNDING * 16 * polytope->max_extent;
        crmd_packed_vecs_set(planes, lane, normal, offset);
        polytope->min_extent = crm_clamp(offset, 0, polytope->min_extent);
        bool convex = crmd_dot(normal, saved[(i + 1) % count].at) > offset - tolerances;
        for (int k = 0; k < count; k++) convex &= crmd_dot(normal, saved[k].at) < offset + tolerances;
        if (!crm_expect(archive, convex, "the hull is not convex")) return false;
    }
    return true;
}

bool crmd_pass_hull(crm_archive *archive, crmd_polytope **hull) {
    crmd_saved_corner room[CRMD_MAX_CORNERS], *corners = room;
    int count = *hull ? (*hull)->corner_count : 0;
    CRM_CLEAR(room);
    for (int i = 0; i < count; i++) {
        corners[i].at = crmd_polytope_corners(*hull)[i];
        corners[i].normal = crmd_polytope_normals(*hull)[i];
    }
    const crm_record_part parts[] = {CRM_EACH(crmd_saved_corner_layout, corners)};
    count = CRM_SECTION(archive, "HULL", count, parts);
    return crm_expect(archive, count >= 3 && count <= CRMD_MAX_CORNERS, "a hull has too few corners, or too many") &&
           crm_pass_records(archive) && (!archive->in || crmd_rebuild_hull(archive, corners, count, hull));
}

// The last two names are those of a height field, which has no layout of its own.
static const crm_field crmd_field_layout[] = {
    CRM_KEPT(crmd_field, width, CRM_AS_INDEX), CRM_KEPT(crmd_field, height, CRM_AS_INDEX),
    CRM_KEPT(crmd_field, pixel_size, CRM_AS_NUMBER),
    CRM_END(crmd_field, "lattice bits chunks strokes dead_strokes heights materials")};

bool crmd_pass_field(crm_archive *archive, crmd_field *mask, int kinds, crmd_length_range range) {
    (void)kinds;
    if (!crm_pass_items(archive, "MASK", crmd_field_layout, mask, 1)) return false;
    const crmd_mask_def blank = {mask->width, mask->height, mask->pixel_size, NULL, false, 0, 0};
    if (archive->in && !(crm_expect_bytes(archive, ((int64_t)mask->width + 31) / 32 * mask->height, 4) &&
                         crmd_build_field(archive->call, archive->memory, &blank, range, mask)))
        return false;
    if (!crm_pass_items(archive, "BITS", crm_word_layout, mask->bits.at, mask->bits.count)) return false;
    const int columns = mask->lattice.count[0], spare = columns * CRMD_CHUNK - mask->width;
    for (int y = 1; archive->in && y <= mask->height; y++) mask->bits.at[y * columns - 1] &= UINT32_MAX >> spare;
    for (int i = 0; archive->in && i < mask->chunks.count; i++)
        if (!crm_expect_memory(archive,
                               crmd_trace_chunk(archive->memory, mask, i % columns, i / columns, &mask->chunks.at[i])))
            return false;
    return true;
}

bool crmd_field_has_part(const crmd_field *mask, int part) {
    return part / CRMD_CHUNK_PARTS < mask->chunks.count &&
           part % CRMD_CHUNK_PARTS < mask->chunks.at[part / CRMD_CHUNK_PARTS].count;
}

void crmd_copy_field(crm_copier *copier, crmd_field *to, const crmd_field *from) {
    CRM_COPY_OWNED(copier, to->bits, from->bits);
    CRM_COPY_OWNED(copier, to->chunks, from->chunks);
    CRM_COPY_OWNED(copier, to->strokes, from->strokes);
    if (!copier->writing) return;
    to->lattice = from->lattice;
    to->width = from->width;
    to->height = from->height;
    to->pixel_size = from->pixel_size;
    to->dead_strokes = from->dead_strokes;
}
