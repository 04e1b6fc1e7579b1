// The public functions on the terrain that is particular to 2D, and the carving and filling of masks.
#include "api/terrain.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/sort.h"
#include "carom/carom.h"
#include "collision/ground_build.h"
#include "collision/terrain_edit.h"
#include "geometry/contour.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/field.h"
#include "geometry/nearest.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/shapes.h"
#include "world/terrain.h"
#include "world/world.h"

#include <string.h>

crmd_geometry crmd_chain(const crmd_chain_def *def) { return crmd_terrain_geometry(CRM_CHAIN, def); }
crmd_geometry crmd_mask(const crmd_mask_def *def) { return crmd_terrain_geometry(CRM_MASK, def); }

bool crmd_shape_pixel(const crmd_world *world, crmd_shape mask, crmd_cell pixel) {
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, CRMD_FIND_SHAPE(world, mask), CRM_MASK);
    return terrain && crmd_mask_has(&terrain->parts->field, pixel.x, pixel.y);
}

// What is painted: an image with its first pixel at `corner`, or else a convex with a frame in the mask's.
typedef struct crmd_brush {
    const crmd_mask_def *image;
    crmd_cell corner;
    crmd_convex convex;
    crmd_frame frame;
    crmd_cell low, high; // the pixels that it may cover, both ends included
    bool solid;
} crmd_brush;

static bool crmd_brush_covers(const crmd_brush *brush, const crmd_field *mask, int x, int y) {
    if (brush->image) return crmd_image_has(brush->image, x - brush->corner.x, y - brush->corner.y);
    const crmd_vec center = crmd_scale(crmd_make((float)x + 0.5f, (float)y + 0.5f), mask->pixel_size);
    return crmd_convex_nearest(&brush->convex, crmd_frame_local(brush->frame, center)).distance <= brush->convex.radius;
}

// The working memory of one edit, with all that it takes to undo it.
typedef struct crmd_painting {
    CRM_ARRAY(crm_sort_item) words; // that have changed: the flipped bits, and the index
    CRM_ARRAY(crmd_chunk) traced;   // afresh, for each chunk from `low` to `high`
    crmd_cell low, high;
} crmd_painting;

// Lists the pixels that the brush changes. False when memory runs out.
static bool crmd_list_flips(crm_memory *memory, const crmd_field *mask, const crmd_brush *brush,
                            crmd_painting *painting) {
    for (int y = brush->low.y; y <= brush->high.y; y++) {
        for (int x = brush->low.x; x <= brush->high.x;) {
            crm_sort_item flips = {0, x / CRMD_CHUNK + y * mask->lattice.count[0]};
            const uint32_t differing = brush->solid ? ~mask->bits.at[flips.index] : mask->bits.at[flips.index];
            for (const int last = crm_min_int(x | (CRMD_CHUNK - 1), brush->high.x); x <= last; x++)
                if ((differing >> x % CRMD_CHUNK & 1) && crmd_brush_covers(brush, mask, x, y))
                    flips.key |= UINT32_C(1) << x % CRMD_CHUNK;
            if (flips.key && !CRM_PUSH(memory, painting->words, flips)) return false;
        }
    }
    return true;
}

// Doing it twice undoes it.
static void crmd_flip_words(crmd_terrain *terrain, const crmd_painting *painting) {
    for (int i = 0; i < painting->words.count; i++) {
        const crm_sort_item flips = painting->words.at[i];
        uint32_t *word = &terrain->parts->field.bits.at[flips.index];
        terrain->parts->edit_hash +=
            crmd_cell_hash(flips.index, *word ^ flips.key) - crmd_cell_hash(flips.index, *word);
        *word ^= flips.key;
    }
}

// An edit of the chunks from `low` to `high`.
static crmd_edit crmd_begin_chunk_edit(crmd_world *world, int shape, crmd_cell low, crmd_cell high) {
    const crmd_lattice *lattice = &crmd_terrain_of(world, &world->shapes.record[shape])->parts->field.lattice;
    const int first[3] = {low.x, low.y, 0}, last[3] = {high.x, high.y, 0};
    const crmd_bounds bounds = crmd_bounds_make(crmd_lattice_corner(lattice, first),
                                                crmd_add(crmd_lattice_corner(lattice, last), lattice->size));
    return crmd_begin_edit(world, shape, crmd_bounds_grow(bounds, CRMD_CELL_OVERHANG * lattice->size.x),
                           crmd_lattice_index(lattice, first) * CRMD_CHUNK_PARTS,
                           crmd_lattice_index(lattice, last) * CRMD_CHUNK_PARTS + (CRMD_CHUNK_PARTS - 1));
}

// Traces the outline again in every chunk that the brush can affect, without yet replacing the old one.
static bool crmd_trace_painting(crm_memory *memory, crmd_field *mask, const crmd_brush *brush,
                                crmd_painting *painting) {
    const int margin = CRMD_CONTOUR_MARGIN + 1;
    painting->low.x = crm_max_int(brush->low.x - margin, 0) / CRMD_CHUNK;
    painting->low.y = crm_max_int(brush->low.y - margin, 0) / CRMD_CHUNK;
    painting->high.x = crm_min_int(brush->high.x + margin, mask->width - 1) / CRMD_CHUNK;
    painting->high.y = crm_min_int(brush->high.y + margin, mask->height - 1) / CRMD_CHUNK;
    for (int y = painting->low.y; y <= painting->high.y; y++) {
        for (int x = painting->low.x; x <= painting->high.x; x++) {
            crmd_chunk chunk = {0, 0};
            if (!crmd_trace_chunk(memory, mask, x, y, &chunk) || !CRM_PUSH(memory, painting->traced, chunk))
                return false;
        }
    }
    return true;
}

// Replaces the outlines. It cannot fail, as the edit has been reserved.
static void crmd_commit_painting(crmd_world *world, int shape, crmd_field *mask, const crmd_painting *painting) {
    const crmd_chunk *traced = painting->traced.at;
    for (crmd_cell at = painting->low; at.y <= painting->high.y; at.y++) {
        for (at.x = painting->low.x; at.x <= painting->high.x; at.x++, traced++) {
            crmd_chunk *chunk = &mask->chunks.at[at.x + at.y * mask->lattice.count[0]];
            const bool same =
                chunk->count == traced->count &&
                (!chunk->count || !memcmp(mask->segments.at + chunk->first, mask->segments.at + traced->first,
                                          (size_t)chunk->count * sizeof(crmd_mask_segment)));
            mask->unused_segments += chunk->count;
            *chunk = *traced;
            if (!same) crmd_finish_edit(crmd_begin_chunk_edit(world, shape, at, at));
        }
    }
}

// Drops the unused segments once they are worth a pass over the chunks. Without the memory for that, they stay.
static void crmd_compact_segments(crm_memory *memory, crmd_field *mask) {
    const int live = mask->segments.count - mask->unused_segments;
    if (mask->unused_segments <= live + mask->chunks.count / 4) return;
    crmd_field fresh;
    CRM_CLEAR(fresh);
    if (!CRM_RESERVE(memory, fresh.segments, live + 1)) return;
    for (crmd_chunk *chunk = mask->chunks.at; chunk < mask->chunks.at + mask->chunks.count; chunk++) {
        memcpy(fresh.segments.at + fresh.segments.count, mask->segments.at + chunk->first,
               (size_t)chunk->count * sizeof(crmd_mask_segment));
        chunk->first = fresh.segments.count;
        fresh.segments.count += chunk->count;
    }
    CRM_RELEASE(memory, mask->segments);
    mask->segments = fresh.segments;
    mask->unused_segments = 0;
}

static crm_status crmd_paint_mask(crmd_world *world, crm_call call, int shape, crmd_brush *brush) {
    crm_memory *memory = &world->memory;
    crmd_terrain *terrain = crmd_terrain_of(world, &world->shapes.record[shape]);
    crmd_field *mask = &terrain->parts->field;
    brush->low.x = crm_max_int(brush->low.x, 0);
    brush->low.y = crm_max_int(brush->low.y, 0);
    brush->high.x = crm_min_int(brush->high.x, mask->width - 1);
    brush->high.y = crm_min_int(brush->high.y, mask->height - 1);
    crmd_painting painting;
    CRM_CLEAR(painting);
    bool done = crmd_list_flips(memory, mask, brush, &painting);
    if (done && painting.words.count) {
        const int segment_count = mask->segments.count;
        crmd_flip_words(terrain, &painting);
        done = crmd_trace_painting(memory, mask, brush, &painting) &&
               crmd_reserve_edit(crmd_begin_chunk_edit(world, shape, painting.low, painting.high));
        if (done) {
            crmd_commit_painting(world, shape, mask, &painting);
            crmd_compact_segments(memory, mask);
        } else {
            crmd_flip_words(terrain, &painting);
            mask->segments.count = segment_count;
        }
    }
    CRM_RELEASE(memory, painting.words);
    CRM_RELEASE(memory, painting.traced);
    return done || crmd_out_of_memory(world, call) ? CRM_OK : crmd_failure(world);
}

crm_status crmd_shape_paint(crmd_world *world, crmd_shape mask, crmd_geometry brush, crmd_pose pose, bool solid) {
    const int shape = CRMD_FIND_SHAPE(world, mask);
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, shape, CRM_MASK);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_shape_record brush_shape;
    CRM_CLEAR(brush_shape);
    if (!crmd_check_geometry(world, call, &brush) || !crmd_check_point(world, call, "pose.position", pose.position) ||
        !crmd_check_rotation(call, "pose.rotation", pose.rotation) ||
        !crmd_build_convex(world, call, &brush, crmd_frame_import(pose), &brush_shape, NULL))
        return crmd_failure(world);
    const float pixel = terrain->parts->field.pixel_size;
    crmd_brush tool;
    CRM_CLEAR(tool);
    tool.solid = solid;
    tool.convex = crmd_shape_convex(world, &brush_shape);
    if (crmd_convex_kind(brush_shape.type)->flat) tool.convex.radius = 0.5f * pixel;
    tool.frame = crmd_dframe_between(crmd_shape_frame(world, &world->shapes.record[shape]),
                                     crmd_dframe_at(world->origin, brush_shape.local));
    const crmd_bounds bounds = crmd_convex_aabb(&tool.convex, tool.frame);
    tool.low.x = crmd_floor_int(bounds.min.x / pixel);
    tool.low.y = crmd_floor_int(bounds.min.y / pixel);
    tool.high.x = crmd_floor_int(bounds.max.x / pixel);
    tool.high.y = crmd_floor_int(bounds.max.y / pixel);
    const crm_status status = crmd_paint_mask(world, call, shape, &tool);
    crmd_release_polytope(world, brush_shape.polytope);
    return status;
}

crm_status crmd_shape_stamp(crmd_world *world, crmd_shape mask, const crmd_mask_def *image, crmd_cell corner,
                            bool solid) {
    const int shape = CRMD_FIND_SHAPE(world, mask);
    if (!crmd_terrain_as(world, __func__, shape, CRM_MASK)) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crm_check_not_null(call, "image", image) || !crmd_check_image(call, image)) return crmd_failure(world);
    if (!image->pixels || corner.x >= CRMD_MAX_FIELD_SIDE || corner.y >= CRMD_MAX_FIELD_SIDE) return CRM_OK;
    crmd_brush tool;
    CRM_CLEAR(tool);
    tool.solid = solid;
    tool.image = image;
    tool.corner = tool.low = corner;
    tool.high.x = corner.x + (image->width - 1);
    tool.high.y = corner.y + (image->height - 1);
    return crmd_paint_mask(world, call, shape, &tool);
}
