// Finds the pairs of the changed parts either in the terrain's own list, or through a query of the broad phase.
#include "collision/terrain_edit.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "collision/terrain_build.h"
#include "geometry/probe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/feature.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"

// Terrain with no more pairs than this is searched through its own list of them, which is cheaper than a query.
enum { CRMD_FEW_PAIRS = 64 };

crmd_edit crmd_begin_edit(crmd_world *world, int shape, crmd_bounds local, int first, int last) {
    CRM_ASSERT(world->shapes.record[shape].terrain);
    const crmd_bounds aabb =
        crmd_bounds_transform(crmd_shape_frame(world, &world->shapes.record[shape]),
                              crmd_bounds_grow(local, CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit));
    const crmd_edit edit = {world, shape, aabb, first, last, 1, 1, false, 0};
    return edit;
}

static void crmd_break_edited_pairs(crmd_edit *edit, int body) {
    crmd_world *world = edit->world;
    for (int edge = world->bodies.record[body].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        const crmd_pair *pair = &world->pairs.pair[edge / 2];
        const bool has_shape = pair->shape[0] == edit->shape || pair->shape[1] == edit->shape;
        if (!has_shape || !crmd_edit_has_part(edit, pair->part)) continue;
        if (edit->counting) {
            edit->end_events += (world->pairs.flags[edge / 2] & CRMD_PAIR_TOUCHING) != 0;
            continue;
        }
        crmd_touch_proxy(world, pair->shape[pair->shape[0] == edit->shape]);
        crmd_break_pair(world, edge / 2);
    }
}

static void crmd_break_edited_pairs_of(void *context, int shape) {
    crmd_edit *edit = (crmd_edit *)context;
    const crmd_shape_record *shapes = edit->world->shapes.record;
    if (shapes[shape].body != shapes[edit->shape].body) crmd_break_edited_pairs(edit, shapes[shape].body);
}

static bool crmd_terrain_is_rotated(const crmd_world *world, int shape) {
    return crmd_spin_length(crmd_rot_log(crmd_shape_frame(world, &world->shapes.record[shape]).rot)) > 0;
}

// A pair of a changed part is with a shape whose AABB is near, unless one of the two has been moved since the last
// step.
static void crmd_visit_edited_pairs(crmd_edit *edit) {
    crmd_world *world = edit->world;
    const crmd_shape_table *shapes = &world->shapes;
    const int body = shapes->record[edit->shape].body;
    const bool has_few_pairs = world->bodies.record[body].pair_count <= CRMD_FEW_PAIRS + shapes->move_count;
    const bool pairs_may_be_far = shapes->moved[edit->shape] || world->pairs.after_failed_step ||
                                  crmd_terrain_is_rotated(world, edit->shape) ||
                                  crmd_body_is(world, body, CRMD_IS_KINEMATIC);
    if (has_few_pairs || pairs_may_be_far) {
        crmd_break_edited_pairs(edit, body);
        return;
    }
    for (int i = 0; i < shapes->move_count; i++)
        if (shapes->proxy[shapes->move_buffer[i]]) crmd_break_edited_pairs_of(edit, shapes->move_buffer[i]);
    crmd_query_shapes(world, edit->aabb, crmd_break_edited_pairs_of, edit);
}

bool crmd_reserve_edit(crmd_edit edit) {
    edit.counting = true;
    crmd_visit_edited_pairs(&edit);
    return CRM_RESERVE(&edit.world->memory, edit.world->pending_events,
                       edit.world->pending_events.count + edit.end_events);
}

static void crmd_wake_shape_near_edit(void *context, int shape) {
    const crmd_edit *edit = (const crmd_edit *)context;
    crmd_world *world = edit->world;
    const crmd_shape_record *record = &world->shapes.record[shape];
    if (!crmd_shapes_should_collide(world, &world->shapes.record[edit->shape], record)) return;
    crmd_touch_proxy(world, shape);
    if (crmd_body_is(world, record->body, CRMD_IS_DYNAMIC)) crmd_wake_and_invalidate(world, record->body);
}

void crmd_finish_edit(crmd_edit edit) {
    crmd_world *world = edit.world;
    if (!world->shapes.proxy[edit.shape]) return;
    crmd_visit_edited_pairs(&edit);
    crmd_query_shapes(world, edit.aabb, crmd_wake_shape_near_edit, &edit);
    // An AABB grows when it is taken into a rotated terrain's frame, so shapes farther off may pair with the part too.
    if (crmd_terrain_is_rotated(world, edit.shape)) crmd_touch_proxy(world, edit.shape);
    for (int i = 0; i < CRMD_FEATURES; i++)
        if (world->features.at[i].terrain_changed) world->features.at[i].terrain_changed(world, edit.aabb);
}

void crmd_refit_terrain(crmd_world *world, int shape) {
    crmd_shape_record *record = &world->shapes.record[shape];
    crmd_terrain *terrain = crmd_terrain_of(world, record);
    const crmd_bounds before = terrain->bounds;
    crmd_set_terrain_scale(terrain, terrain->scale);
    record->max_extent = crmd_terrain_max_extent(terrain);
    if (crmd_bounds_clearance(before, terrain->bounds) >= 0) return;
    float *body_extent = &world->bodies.sweep[record->body].max_extent;
    *body_extent = crm_max(*body_extent, crmd_length(record->local.position) + record->max_extent);
    if (world->shapes.proxy[shape]) crmd_create_proxy(world, shape);
}
