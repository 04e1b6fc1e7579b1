// The public functions that read and edit a height field.
#include "api/surface_edit.h"
#include "api/terrain.h"
#include "base/memory.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/ground_build.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/field.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/terrain.h"

#include <stdio.h>
#include <string.h>

// When a field's span of heights must grow, it grows by this share of itself more. Each growth has the next step look
// again at all that is on the field, so digging ever deeper must seldom cause one.
#define CRMD_SPAN_HEADROOM 0.25f

CRM_INLINE crmd_field_patch crmd_make_patch(int x, int z, int columns, int rows) {
    const crmd_field_patch patch = {x, z, columns, rows};
    return patch;
}

CRM_INLINE crmd_field_patch crmd_all_cells(const crmd_field *field) {
    return crmd_make_patch(0, 0, field->lattice.count[0], field->lattice.count[2]);
}

CRM_INLINE crmd_field_patch crmd_all_samples(const crmd_field *field) {
    return crmd_make_patch(0, 0, field->lattice.count[0] + 1, field->lattice.count[2] + 1);
}

// The index in a whole grid of a patch's item.
CRM_INLINE int crmd_index_in_grid(crmd_field_patch grid, crmd_field_patch patch, int item) {
    return patch.x + item % patch.columns + (patch.z + item / patch.columns) * grid.columns;
}

// The index in a patch of a place in the grid, or -1.
CRM_INLINE int crmd_index_in_patch(crmd_field_patch patch, int x, int z) {
    const bool inside = x >= patch.x && x < patch.x + patch.columns && z >= patch.z && z < patch.z + patch.rows;
    return inside ? x - patch.x + (z - patch.z) * patch.columns : -1;
}

static bool crmd_check_patch(crm_call call, crmd_field_patch grid, crmd_field_patch patch) {
    return crmd_check_count(call, "x", patch.x, 0, grid.columns - 1) &&
           crmd_check_count(call, "z", patch.z, 0, grid.rows - 1) &&
           crmd_check_count(call, "columns", patch.columns, 1, grid.columns - patch.x) &&
           crmd_check_count(call, "rows", patch.rows, 1, grid.rows - patch.z);
}

// What an edit has replaced: the heights of some samples, or the materials of some cells.
typedef struct crmd_field_change {
    const crmd_terrain *terrain;
    crmd_field_patch patch;
    CRM_ARRAY(float) heights;
    CRM_ARRAY(uint8_t) materials;
} crmd_field_change;

static bool crmd_triangle_before(const void *context, int part, crmd_facet *facet) {
    const crmd_field_change *change = (const crmd_field_change *)context;
    const crmd_field *field = &change->terrain->parts->field;
    const int x = part / 2 % field->lattice.count[0], z = part / 2 / field->lattice.count[0];
    *facet = crmd_field_facet(field, part);
    if (change->materials.at) return change->materials.at[crmd_index_in_patch(change->patch, x, z)] != CRM_HOLE;
    for (int i = 0; i < 3; i++) {
        const uint8_t *step = crmd_field_steps[part % 2][i];
        const int item = crmd_index_in_patch(change->patch, x + step[0], z + step[1]);
        if (item >= 0) facet->corners[i].y = change->heights.at[item];
    }
    return true;
}

// An edit of some cells, whose heights will be those that they have, or within `span`.
static crmd_terrain_motion crmd_begin_cell_edit(crmd_world *world, int shape, const crmd_field_change *change,
                                                crmd_field_patch cells, const float span[2]) {
    const crmd_field *field = &change->terrain->parts->field;
    crmd_bounds bounds = crmd_bounds_empty();
    for (int z = cells.z; z <= cells.z + cells.rows; z++) {
        for (int x = cells.x; x <= cells.x + cells.columns; x++) {
            const crmd_vec vertex = crmd_field_vertex(field, x, z);
            bounds = crmd_bounds_join(bounds, crmd_bounds_make(vertex, vertex));
        }
    }
    bounds.min.y = crm_min(bounds.min.y, span[0]);
    bounds.max.y = crm_max(bounds.max.y, span[1]);
    const crmd_field_patch grid = crmd_all_cells(field);
    crmd_terrain_motion motion =
        crmd_begin_surface_edit(world, shape, bounds, 2 * crmd_index_in_grid(grid, cells, 0),
                                2 * crmd_index_in_grid(grid, cells, cells.columns * cells.rows - 1) + 1);
    motion.edit.stride = 2 * grid.columns;
    motion.edit.width = 2 * cells.columns;
    motion.facet_before = crmd_triangle_before;
    motion.context = change;
    return motion;
}

// The cells that have a corner among some samples.
static crmd_field_patch crmd_cells_around(const crmd_field *field, crmd_field_patch samples) {
    const crmd_field_patch grid = crmd_all_cells(field);
    const int x = crm_max_int(samples.x - 1, 0), z = crm_max_int(samples.z - 1, 0);
    return crmd_make_patch(x, z, crm_min_int(samples.x + samples.columns, grid.columns) - x,
                           crm_min_int(samples.z + samples.rows, grid.rows) - z);
}

// Widens `span` to the lowest and the highest of them.
static bool crmd_check_heights(crm_call call, const float *heights, int count, float max_height, float span[2]) {
    if (!crm_check_not_null(call, "heights", heights)) return false;
    for (int i = 0; i < count; i++) {
        span[0] = crm_min(span[0], heights[i]);
        span[1] = crm_max(span[1], heights[i]);
        if (crm_abs(heights[i]) <= max_height) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "heights[%d]", i);
        return crm_check_range(call, name, heights[i], -max_height, max_height);
    }
    return true;
}

static void crmd_make_room_for_heights(crmd_terrain_parts *parts, const float needed[2], float max_height,
                                       crmd_length_range range) {
    crmd_field *field = &parts->field;
    float span[2] = {field->span[0], field->span[1]};
    if (field->edited && needed[0] >= span[0] && needed[1] <= span[1]) return;
    const float headroom = CRMD_SPAN_HEADROOM * (crm_max(span[1], needed[1]) - crm_min(span[0], needed[0]));
    if (needed[0] < span[0]) span[0] = crm_max(needed[0] - headroom, -max_height);
    if (needed[1] > span[1]) span[1] = crm_min(needed[1] + headroom, max_height);
    crmd_set_field_span(field, span, range);
    field->edited = true;
    parts->bounds = crmd_field_aabb(field);
    crmd_mark_parts_rebuilt(parts, span, sizeof span);
}

crm_status crmd_shape_set_heights(crmd_world *world, crmd_shape field, crmd_field_patch samples, const float *heights) {
    const int shape = CRMD_FIND_SHAPE(world, field);
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, shape, CRM_HEIGHT_FIELD);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crmd_field_patch grid = crmd_all_samples(&terrain->parts->field);
    const float max_height = crmd_allowed_lengths(world).max / crm_max(crm_abs(terrain->scale.y), 1);
    float span[2] = {CRM_HUGE, -CRM_HUGE}, travel = 0;
    if (!crmd_check_patch(call, grid, samples) ||
        !crmd_check_heights(call, heights, samples.columns * samples.rows, max_height, span))
        return crmd_failure(world);
    const int count = samples.columns * samples.rows;
    for (int i = 0; i < count; i++)
        travel = crm_max(travel,
                         crm_abs(heights[i] - terrain->parts->field.heights.at[crmd_index_in_grid(grid, samples, i)]));
    if (travel == 0) return CRM_OK;

    crmd_field_change change = {terrain, samples, {NULL, 0, 0}, {NULL, 0, 0}};
    crmd_terrain_motion motion =
        crmd_begin_cell_edit(world, shape, &change, crmd_cells_around(&terrain->parts->field, samples), span);
    motion.travel.y = travel;
    const bool reserved = CRMD_FIT_ARRAY(&world->memory, change.heights, count) && crmd_reserve_surface_edit(&motion);
    for (int i = 0; reserved && i < count; i++) {
        const int index = crmd_index_in_grid(grid, samples, i);
        change.heights.at[i] = terrain->parts->field.heights.at[index];
        crmd_store_number(terrain->parts, index, &terrain->parts->field.heights.at[index], heights[i]);
    }
    if (reserved) crmd_make_room_for_heights(terrain->parts, span, max_height, crmd_allowed_lengths(world));
    const crm_status status = crmd_end_surface_edit(call, &motion, reserved);
    CRM_RELEASE(&world->memory, change.heights);
    return status;
}

// A field that was made with no materials for its cells gets them at its first edit of one.
static bool crmd_provide_cell_materials(crm_memory *memory, crmd_terrain_parts *parts) {
    if (parts->field.materials.at) return true;
    const crmd_field_patch grid = crmd_all_cells(&parts->field);
    if (!CRMD_FIT_ARRAY(memory, parts->field.materials, grid.columns * grid.rows)) return false;
    crmd_mark_parts_rebuilt(parts, &grid, sizeof grid);
    return true;
}

crm_status crmd_shape_set_cell_materials(crmd_world *world, crmd_shape field, crmd_field_patch cells,
                                         const uint8_t *materials) {
    const int shape = CRMD_FIND_SHAPE(world, field);
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, shape, CRM_HEIGHT_FIELD);
    if (!terrain) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const crmd_field_patch grid = crmd_all_cells(&terrain->parts->field);
    if (!crmd_check_patch(call, grid, cells) || !crm_check_not_null(call, "materials", materials))
        return crmd_failure(world);
    const int count = cells.columns * cells.rows;
    bool differs = false;
    for (int i = 0; i < count; i++) {
        if (materials[i] != CRM_HOLE && !crmd_check_material_index(call, terrain, materials, i))
            return crmd_failure(world);
        differs |= materials[i] != crmd_field_kind(&terrain->parts->field, 2 * crmd_index_in_grid(grid, cells, i));
    }
    if (!differs) return CRM_OK;

    const float no_span[2] = {CRM_HUGE, -CRM_HUGE};
    crmd_field_change change = {terrain, cells, {NULL, 0, 0}, {NULL, 0, 0}};
    crmd_terrain_motion motion = crmd_begin_cell_edit(world, shape, &change, cells, no_span);
    const bool reserved = CRMD_FIT_ARRAY(&world->memory, change.materials, count) &&
                          crmd_reserve_surface_edit(&motion) &&
                          crmd_provide_cell_materials(&world->memory, terrain->parts);
    for (int i = 0; reserved && i < count; i++) {
        const int index = crmd_index_in_grid(grid, cells, i);
        change.materials.at[i] = terrain->parts->field.materials.at[index];
        crmd_store_material(terrain->parts, terrain->parts->field.materials.at, index, materials[i]);
    }
    const crm_status status = crmd_end_surface_edit(call, &motion, reserved);
    CRM_RELEASE(&world->memory, change.materials);
    return status;
}

crmd_field_patch crmd_shape_samples(const crmd_world *world, crmd_shape field) {
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, CRMD_FIND_SHAPE(world, field), CRM_HEIGHT_FIELD);
    return terrain ? crmd_all_samples(&terrain->parts->field) : crmd_make_patch(0, 0, 0, 0);
}

float crmd_shape_height(const crmd_world *world, crmd_shape field, int x, int z) {
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, CRMD_FIND_SHAPE(world, field), CRM_HEIGHT_FIELD);
    if (!terrain ||
        !crmd_check_patch(CRMD_CALL(world), crmd_all_samples(&terrain->parts->field), crmd_make_patch(x, z, 1, 1)))
        return 0;
    return crmd_field_vertex(&terrain->parts->field, x, z).y;
}

int crmd_shape_cell_material(const crmd_world *world, crmd_shape field, int x, int z) {
    const crmd_terrain *terrain = crmd_terrain_as(world, __func__, CRMD_FIND_SHAPE(world, field), CRM_HEIGHT_FIELD);
    if (!terrain) return 0;
    const crmd_field_patch grid = crmd_all_cells(&terrain->parts->field), cell = crmd_make_patch(x, z, 1, 1);
    if (!crmd_check_patch(CRMD_CALL(world), grid, cell)) return 0;
    return crmd_field_kind(&terrain->parts->field, 2 * crmd_index_in_grid(grid, cell, 0));
}
