// Finds the pairs of the changed parts either in the terrain's own list, or through the broad phase's trees.
#include "collision/terrain_edit.h"

#include "base/assert.h"
#include "base/memory.h"
#include "collision/pairs.h"
#include "collision/part_pairs.h"
#include "collision/proxies.h"
#include "collision/terrain_build.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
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
    local = crmd_bounds_grow(local, CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * world->unit);
    const crmd_dframe frame = crmd_shape_frame(world, &world->shapes.record[shape]);
    const crmd_bounds aabb = crmd_aabb_in_trees(world, frame.position,
                                                crmd_bounds_transform(crmd_frame_make(crmd_zero(), frame.rot), local));
    const crmd_edit edit = {world, shape, aabb, local, first, last, 1, 1, false, 0};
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

// An AABB grows when it is taken into the frame of terrain that is turned or that moves. So shapes have pairs with its
// parts that are not near those in the world.
static bool crmd_pairs_reach_farther(const crmd_edit *edit) {
    const crmd_shape_record *terrain = &edit->world->shapes.record[edit->shape];
    return crmd_body_is(edit->world, terrain->body, CRMD_IS_KINEMATIC) ||
           crmd_spin_length(crmd_rot_log(crmd_shape_frame(edit->world, terrain).rot)) > 0;
}

// A search for the shapes whose fat AABBs overlap an edit in the terrain's frame, as they did in the latest step.
typedef struct crmd_reach_search {
    crmd_edit *edit;
    void (*visit)(void *context, int shape);
    crmd_vec pivot; // about which the terrain turned in that step
    float angle;    // and by how much, since its angular velocity may have been changed since
} crmd_reach_search;

// An AABB that holds another still holds it in the terrain's frame, so the test of a leaf serves for a node too.
static void crmd_search_reach(const crmd_reach_search *search, const crmd_tree *tree, int index) {
    const crmd_world *world = search->edit->world;
    const crmd_node *node = &tree->nodes.at[index];
    for (int lane = 0; lane < node->count; lane++) {
        const crmd_bounds aabb = crmd_aabb_x8_get(&node->aabbs, lane);
        const crmd_bounds in_terrain = crmd_aabb_in_terrain(world, &world->shapes.record[search->edit->shape], aabb);
        const crmd_vec far_corner = crmd_max(crmd_abs(crmd_sub(in_terrain.min, search->pivot)),
                                             crmd_abs(crmd_sub(in_terrain.max, search->pivot)));
        if (!crmd_bounds_overlap(crmd_bounds_grow(in_terrain, search->angle * crmd_length(far_corner)),
                                 search->edit->local))
            continue;
        if (node->children[lane] < 0)
            search->visit(search->edit, -node->children[lane]);
        else
            crmd_search_reach(search, tree, node->children[lane]);
    }
}

static void crmd_visit_shapes_in_reach(crmd_edit *edit, void (*visit)(void *context, int shape)) {
    const crmd_world *world = edit->world;
    const crmd_shape_record *terrain = &world->shapes.record[edit->shape];
    const crmd_body_sweep *sweep = &world->bodies.sweep[terrain->body];
    crmd_reach_search search = {edit, visit, crmd_frame_local(terrain->local, crmd_zero()), 0};
    if (sweep->predicted_arc > 0) {
        const crmd_spin turn = crmd_rot_angle_to(world->bodies.start_transform[terrain->body].rot,
                                                 world->bodies.transform[terrain->body].rot);
        search.angle = crm_max(crmd_spin_length(turn), sweep->predicted_arc / sweep->max_extent);
    }
    for (int i = 0; i < CRMD_TREES; i++)
        if (i != CRMD_PLANE_TREE && world->shapes.trees[i].root)
            crmd_search_reach(&search, &world->shapes.trees[i], world->shapes.trees[i].root);
}

// A pair of a changed part is with a shape whose AABB reaches it, unless one of the two has been moved since the last
// step.
static void crmd_visit_edited_pairs(crmd_edit *edit) {
    crmd_world *world = edit->world;
    const crmd_shape_table *shapes = &world->shapes;
    const int body = shapes->record[edit->shape].body;
    const bool has_few_pairs = world->bodies.record[body].pair_count <= CRMD_FEW_PAIRS + shapes->move_count;
    if (has_few_pairs || shapes->moved[edit->shape] || world->pairs.after_failed_step) {
        crmd_break_edited_pairs(edit, body);
        return;
    }
    for (int i = 0; i < shapes->move_count; i++)
        if (shapes->proxy[shapes->move_buffer[i]]) crmd_break_edited_pairs_of(edit, shapes->move_buffer[i]);
    if (crmd_pairs_reach_farther(edit))
        crmd_visit_shapes_in_reach(edit, crmd_break_edited_pairs_of);
    else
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

static void crmd_touch_shape_in_reach(void *context, int shape) {
    const crmd_edit *edit = (const crmd_edit *)context;
    const crmd_shape_record *shapes = edit->world->shapes.record;
    if (crmd_shapes_should_collide(edit->world, &shapes[edit->shape], &shapes[shape]))
        crmd_touch_proxy(edit->world, shape);
}

void crmd_finish_edit(crmd_edit edit) {
    crmd_world *world = edit.world;
    if (!world->shapes.proxy[edit.shape]) return;
    crmd_visit_edited_pairs(&edit);
    crmd_query_shapes(world, edit.aabb, crmd_wake_shape_near_edit, &edit);
    if (crmd_pairs_reach_farther(&edit)) crmd_visit_shapes_in_reach(&edit, crmd_touch_shape_in_reach);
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
