// The public functions that read and edit a chain.
#include "api/surface_edit.h"
#include "api/terrain.h"
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/proxies.h"
#include "geometry/convex.h"
#include "geometry/editable_chain.h"
#include "geometry/facet_mesh_build.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/terrain.h"

// The terrain of a shape if it is a chain, and else null with a message.
static const crmd_terrain *crmd_chain_of(const crmd_world *world, const char *function, int shape) {
    const crmd_terrain *terrain = crmd_terrain_as(world, function, shape, CRM_CHAIN);
    if (!terrain || crmd_has_chain_counts(&terrain->parts->mesh)) return terrain;
    crm_fail(crmd_call_in(world, function), CRM_BAD_ARGUMENT, "the chain's segments do not follow its points");
    return NULL;
}

static bool crmd_check_run(crm_call call, int first, int count, int total) {
    return crmd_check_count(call, "first", first, 0, total - 1) &&
           crmd_check_count(call, "count", count, 1, total - first);
}

CRM_INLINE crmd_bounds crmd_bounds_include(crmd_bounds bounds, crmd_vec point) {
    return crmd_bounds_join(bounds, crmd_bounds_make(point, point));
}

// The AABB of the vertices from `first` to `last`. In a loop the one before the first vertex is the last, and so on.
static crmd_bounds crmd_run_aabb(const crmd_facet_mesh *chain, int first, int last) {
    crmd_bounds bounds = crmd_bounds_empty();
    for (int i = first; i <= last; i++)
        bounds = crmd_bounds_include(bounds, chain->vertices.at[(i + chain->vertices.count) % chain->vertices.count]);
    return bounds;
}

// The points that an edit has replaced.
typedef struct crmd_chain_change {
    const crmd_terrain *terrain;
    int first;
    CRM_ARRAY(crmd_vec) points;
} crmd_chain_change;

static bool crmd_segment_before(const void *context, int part, crmd_facet *facet) {
    const crmd_chain_change *change = (const crmd_chain_change *)context;
    const crmd_facet_mesh *chain = &change->terrain->parts->mesh;
    for (int i = 0; i < 2; i++) {
        const int vertex = (part + i) % chain->vertices.count, item = vertex - change->first;
        facet->corners[i] =
            item >= 0 && item < change->points.count ? change->points.at[item] : chain->vertices.at[vertex];
    }
    return true;
}

// An edit of the segments that end at some points. Where the run of those wraps around a loop, it begins before segment
// zero: parts are then counted from there, in strides of the whole loop.
static crmd_terrain_motion crmd_begin_point_edit(crmd_world *world, int shape, int first, const crmd_vec *points,
                                                 int count) {
    const crmd_facet_mesh *chain = &crmd_terrain_of(world, &world->shapes.record[shape])->parts->mesh;
    const int segments = crmd_segment_count(chain);
    const bool wraps = first == 0 && segments == chain->vertices.count;
    const int low = wraps ? -1 : crm_max_int(first - 1, 0), high = crm_min_int(first + count, segments) - 1;
    crmd_bounds bounds = crmd_run_aabb(chain, low, high + 1);
    crmd_vec travel = crmd_zero();
    for (int i = 0; i < count; i++) {
        bounds = crmd_bounds_include(bounds, points[i]);
        travel = crmd_max(travel, crmd_abs(crmd_sub(points[i], chain->vertices.at[first + i])));
    }
    crmd_terrain_motion motion = crmd_begin_surface_edit(world, shape, bounds, low, wraps ? segments - 1 : high);
    motion.edit.stride = segments;
    motion.edit.width = high - low + 1;
    motion.travel = travel;
    motion.facet_before = crmd_segment_before;
    return motion;
}

// Segments that were left out as repeats come back, so the shape looks for pairs afresh.
static bool crmd_provide_editable_chain(crmd_world *world, int shape, crmd_terrain_parts *parts) {
    if (parts->mesh.editable) return true;
    if (!crmd_make_chain_editable(&world->memory, &parts->mesh, crmd_allowed_lengths(world).min)) return false;
    crmd_mark_parts_rebuilt(parts, &parts->mesh.editable, sizeof parts->mesh.editable);
    crmd_touch_proxy(world, shape);
    return true;
}

static void crmd_move_points(const crmd_edit *edit, crmd_chain_change *change, const crmd_vec *points) {
    crmd_terrain_parts *parts = change->terrain->parts;
    for (int i = 0; i < change->points.count; i++) {
        const int index = change->first + i;
        crmd_vec *vertex = &parts->mesh.vertices.at[index];
        change->points.at[i] = *vertex;
        crmd_store_number(parts, 2 * index, &vertex->x, points[i].x);
        crmd_store_number(parts, 2 * index + 1, &vertex->y, points[i].y);
    }
    const float min_width = crmd_allowed_lengths(edit->world).min;
    crmd_update_segments(&parts->mesh, crm_max_int(edit->first, 0), edit->first + edit->width - 1, min_width);
    if (edit->first < 0) crmd_update_segments(&parts->mesh, edit->last, edit->last, min_width);
    parts->bounds = crmd_facet_mesh_aabb(&parts->mesh);
}

crm_status crmd_shape_set_chain_points(crmd_world *world, crmd_shape chain, int first, const crmd_vec *points,
                                       int count) {
    const int shape = CRMD_FIND_SHAPE(world, chain);
    const crmd_terrain *terrain = crmd_chain_of(world, __func__, shape);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_length_range range = crmd_allowed_lengths(world);
    range.max /= crm_max(crmd_largest(crmd_abs(terrain->scale)), 1);
    if (!crmd_check_run(call, first, count, terrain->parts->mesh.vertices.count) ||
        !crm_check_not_null(call, "points", points) || !crmd_check_point_array(call, "points", points, count, range))
        return crmd_failure(world);
    crmd_terrain_motion motion = crmd_begin_point_edit(world, shape, first, points, count);
    if (crmd_largest(motion.travel) == 0) return CRM_OK;

    crmd_chain_change change = {terrain, first, {NULL, 0, 0}};
    motion.context = &change;
    const bool reserved = CRMD_FIT_ARRAY(&world->memory, change.points, count) && crmd_reserve_surface_edit(&motion) &&
                          crmd_provide_editable_chain(world, shape, terrain->parts);
    if (reserved) crmd_move_points(&motion.edit, &change, points);
    const crm_status status = crmd_end_surface_edit(call, &motion, reserved);
    CRM_RELEASE(&world->memory, change.points);
    return status;
}

// A chain that was made with no materials for its segments gets them at its first edit of one.
static bool crmd_provide_segment_materials(crm_memory *memory, crmd_terrain_parts *parts) {
    if (parts->cells.at) return true;
    const int segments = crmd_segment_count(&parts->mesh);
    if (!CRMD_FIT_ARRAY(memory, parts->cells, segments)) return false;
    crmd_mark_parts_rebuilt(parts, &segments, sizeof segments);
    return true;
}

crm_status crmd_shape_set_chain_materials(crmd_world *world, crmd_shape chain, int first, const uint8_t *materials,
                                          int count) {
    const int shape = CRMD_FIND_SHAPE(world, chain);
    const crmd_terrain *terrain = crmd_chain_of(world, __func__, shape);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (!crmd_check_run(call, first, count, crmd_segment_count(&terrain->parts->mesh)) ||
        !crm_check_not_null(call, "materials", materials))
        return crmd_failure(world);
    bool differs = false;
    for (int i = 0; i < count; i++) {
        if (!crmd_check_material_index(call, terrain, materials, i)) return crmd_failure(world);
        differs |= materials[i] != crmd_cell_kind(terrain, first + i);
    }
    if (!differs) return CRM_OK;

    crmd_terrain_motion motion = crmd_begin_surface_edit(
        world, shape, crmd_run_aabb(&terrain->parts->mesh, first, first + count), first, first + count - 1);
    const bool reserved =
        crmd_reserve_surface_edit(&motion) && crmd_provide_segment_materials(&world->memory, terrain->parts);
    for (int i = 0; reserved && i < count; i++)
        crmd_store_material(terrain->parts, terrain->parts->cells.at, first + i, materials[i]);
    return crmd_end_surface_edit(call, &motion, reserved);
}

int crmd_shape_chain_point_count(const crmd_world *world, crmd_shape chain) {
    const crmd_terrain *terrain = crmd_chain_of(world, __func__, CRMD_FIND_SHAPE(world, chain));
    return terrain ? terrain->parts->mesh.vertices.count : 0;
}

crmd_vec crmd_shape_chain_point(const crmd_world *world, crmd_shape chain, int index) {
    const crmd_terrain *terrain = crmd_chain_of(world, __func__, CRMD_FIND_SHAPE(world, chain));
    if (!terrain || !crmd_check_count(CRMD_CALL(world), "index", index, 0, terrain->parts->mesh.vertices.count - 1))
        return crmd_zero();
    return terrain->parts->mesh.vertices.at[index];
}
