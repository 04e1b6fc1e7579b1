// Along a unit axis d that points from the shape to a facet with corners p, from the shape's centre at the start,
//
//   separation = min(d . p) - h(d),    h(d) = the support of the shape along d
//
// After the fraction f of a motion, a point x of the shape has moved by f (delta + turn x x) + f^2 fall, give or take
// f^2 curvature. The support is a maximum of linear functions of f, and so lies under its chord:
//
//   separation(f) >= separation - f approach
//   approach       = d . delta + max(d . fall, 0) + h(d + d x turn) - h(d) + curvature
//
// Any axis gives such bounds. Those tried are the facet's normal, the direction of its nearest edge, and the normals
// that the caller has found.
#include "collision/near_parts.h"

#include "base/assert.h"
#include "collision/part_pairs.h"
#include "collision/parts.h"
#include "geometry/convex.h"
#include "geometry/facet.h"
#include "geometry/polytope.h"
#include "geometry/probe.h"
#include "geometry/support_x8.h"
#include "math/rotation_x8.h"
#include "world/terrain.h"
#include "world/tuning.h"

// Radians beyond which a turn is far from linear, so that the bounds above are loose.
#define CRMD_LARGE_TURN 0.5f

// The part of a turn about a shape's centre that moves its surface. Spin about the axis of a round one does not.
CRM_INLINE crmd_spin crmd_moving_turn(const crmd_convex *convex, crmd_rot rot, crmd_spin turn) {
    if (crmd_is_revolved(convex->type)) return crmd_swing_of(turn, rot);
    if (CRMD_DIMENSIONS == 2 || !crmd_core_is_segment(convex)) return turn;
    const crmd_vec axis = crmd_rotate(rot, crmd_direction(convex->half, crmd_unit(1)));
    return crmd_cross(axis, crmd_spin_cross(turn, axis));
}

// The second derivative of a point's path in the terrain's frame is at most
//
//   |w1 x (w1 x r)| + |w0| (2 speed + |w0| reach)
//
// with r from the body's pivot, `speed` against the terrain's pivot, and `reach` from that.
void crmd_begin_near_search(crmd_near_search *search, const crmd_world *world, const crmd_pair *pair,
                            const crmd_path paths[2], double time, float seconds) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[1]];
    search->world = world;
    search->terrain_shape = &world->shapes.record[pair->shape[0]];
    search->terrain = crmd_terrain_of(world, search->terrain_shape);
    search->shape = pair->shape[1];
    search->convex = crmd_shape_convex(world, shape);
    search->has_wireframe = crmd_wireframe_of(&search->convex, &search->core);
    search->edge = crmd_zero();
    search->limit = 1;
    search->look_ahead = search->sliding_depth = 0;
    search->sliding_approach = -CRM_HUGE;
    search->visit_batch = NULL;
    search->known_axis_count = search->batch.count = search->near_count = 0;

    crmd_frame *frame = search->world_frame;
    crmd_vec pivot[2], velocity[2];
    CRM_UNROLL for (int side = 0; side < 2; side++) {
        const crmd_path *path = &paths[side];
        const float elapsed = (float)(time - path->start);
        const crmd_rot rot = crmd_path_rot(path, elapsed);
        frame[side] = crmd_shape_local_frame(world, side ? shape : search->terrain_shape);
        frame[side].position = crmd_add(frame[side].position, path->center);
        if (side || !crmd_rot_is_identity(rot))
            frame[side] = crmd_frame_mul(crmd_frame_make(crmd_zero(), rot), frame[side]);
        pivot[side] = crmd_path_delta(path, elapsed);
        velocity[side] = crmd_add_scaled(path->velocity, path->acceleration, elapsed);
    }
    const crmd_vec arm = frame[1].position, arm_velocity = crmd_spin_cross(paths[1].rate, arm);
    const crmd_dvec apart =
        crmd_point_at(crmd_dvec_sub(paths[1].pivot.position, paths[0].pivot.position), crmd_sub(pivot[1], pivot[0]));
    const crmd_vec between = crmd_dvec_round(apart), center = crmd_add(between, arm),
                   acceleration = crmd_sub(paths[1].acceleration, paths[0].acceleration);
    const crmd_rot rot = frame[1].rot;
    crmd_dvec in_terrain = crmd_dvec_sub(crmd_point_at(apart, arm), crmd_dvec_of(frame[0].position));
    search->frame.rot = rot;
    if (!crmd_rot_is_identity(frame[0].rot)) {
        in_terrain = crmd_dvec_unrotate(frame[0].rot, in_terrain);
        search->frame.rot = crmd_rot_mul(crmd_rot_inverse(frame[0].rot), rot);
    }
    search->frame.position = crmd_dvec_round(in_terrain);
    search->residual = crmd_dvec_residual(in_terrain);
    search->rounding =
        2 * CRMD_ROUNDING_ERROR * (crmd_largest(crmd_abs(center)) + crmd_largest(crmd_abs(frame[0].position)));

    crmd_vec relative = crmd_add(crmd_sub(velocity[1], velocity[0]), arm_velocity);
    const float rate = crmd_spin_length(paths[1].rate), extent = shape->max_extent;
    const float swing = crmd_spin_length(crmd_moving_turn(&search->convex, rot, paths[1].rate));
    float second_derivative =
        crmd_length(crmd_spin_cross(paths[1].rate, arm_velocity)) + crm_min(rate, 1.5f * swing) * rate * extent;
    if (crmd_spin_dot(paths[0].rate, paths[0].rate) > 0) {
        const float terrain_rate = crmd_spin_length(paths[0].rate), radius = crmd_length(arm) + extent;
        const float speed =
            crmd_distance(velocity[1], velocity[0]) + 2 * crmd_length(acceleration) * seconds + rate * radius;
        const float reach = crmd_length(between) + radius + speed * seconds;
        second_derivative += terrain_rate * (2 * speed + terrain_rate * reach);
        relative = crmd_sub(relative, crmd_spin_cross(paths[0].rate, center));
    }
    search->axes = crmd_rot_axes(search->frame.rot);
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) search->columns[axis] =
        crmd_axes_apply(&search->axes, crmd_unit(axis));
    search->delta = crmd_scale(relative, seconds);
    search->fall = crmd_scale(acceleration, 0.5f * seconds * seconds);
    search->turn =
        crmd_moving_turn(&search->convex, rot, crmd_spin_scale(crmd_spin_sub(paths[1].rate, paths[0].rate), seconds));
    if (!crmd_rot_is_identity(frame[0].rot)) {
        search->delta = crmd_unrotate(frame[0].rot, search->delta);
        search->fall = crmd_unrotate(frame[0].rot, search->fall);
        search->turn = crmd_spin_rotate(crmd_rot_inverse(frame[0].rot), search->turn);
    }
    search->local_turn = crmd_spin_rotate(crmd_rot_inverse(search->frame.rot), search->turn);
    search->small_arc = CRMD_TIE_SLOPS * pair->slop;
    search->arc = crmd_spin_length(search->turn) * extent;
    search->curvature = 0.5f * seconds * seconds * second_derivative;
}

// Completes axes whose directions are set.
CRM_INLINE void crmd_measure_axes(const crmd_near_search *search, crmd_separating_axes *axes) {
    const crmd_vec_x8 direction = axes->direction;
    crmd_vec_x8 local = crmd_into_shape_x8(search, direction);
    const crm_lanes support = crmd_convex_support_x8(&search->convex, &local);
    crm_lanes approach =
        crm_lanes_add(crmd_vec_x8_dot(direction, crmd_vec_x8_splat(search->delta)),
                      crm_lanes_max(crmd_vec_x8_dot(direction, crmd_vec_x8_splat(search->fall)), crm_lanes_zero()));
    if (search->arc > search->small_arc) {
        local = crmd_vec_x8_sub(local, crmd_spin_x8_cross(crmd_spin_x8_splat(search->local_turn), local));
        approach = crm_lanes_add(approach, crm_lanes_sub(crmd_convex_support_x8(&search->convex, &local), support));
    } else {
        approach = crm_lanes_offset(approach, search->arc);
    }
    axes->extent = crm_lanes_offset(support, search->convex.radius + search->rounding);
    axes->approach = crm_lanes_offset(approach, search->curvature);
}

// The fraction of the motion before which a separation surely stays above the target, or CRM_HUGE.
CRM_INLINE crm_lanes crmd_entry_x8(const crmd_near_search *search, crm_lanes separation, crm_lanes approach) {
    const crm_lanes clearance = crm_lanes_offset(separation, -search->target);
    const crm_lanes slides =
        crm_lanes_and(crm_lanes_less(crm_lanes_splat(-search->sliding_depth - 2 * search->rounding), separation),
                      crm_lanes_less(approach, crm_lanes_splat(search->sliding_approach)));
    const crm_lanes stays_clear = crm_lanes_less(crm_lanes_max(approach, crm_lanes_zero()), clearance);
    const crm_lanes entry = crm_lanes_ratio(crm_lanes_max(clearance, crm_lanes_zero()), approach);
    return crm_lanes_select(crm_lanes_or(slides, stays_clear), crm_lanes_splat(CRM_HUGE), entry);
}

// A bit for each lane whose part is sought.
CRM_INLINE unsigned crmd_sought_lanes(const crmd_near_search *search, crm_lanes distance, crm_lanes entry) {
    return ~crm_lanes_bits(crm_lanes_and(crm_lanes_less(crm_lanes_splat(search->margin), distance),
                                         crm_lanes_less(crm_lanes_splat(search->limit), entry)));
}

void crmd_add_separating_axis(crmd_near_search *search, crmd_vec normal) {
    if (!crmd_terrain_kind(search->terrain->type)->faceted) return;
    const crmd_vec direction = crmd_unrotate(search->world_frame[0].rot, crmd_neg(normal));
    if (!search->known_axis_count) search->known_axes.direction = crmd_vec_x8_splat(direction);
    crmd_vec_x8_set_lane(&search->known_axes.direction, search->known_axis_count++ % CRM_LANES, direction);
    search->axes_are_measured = false;
}

// Tightens a part's bounds with the axes that the caller has found.
static void crmd_try_known_axes(crmd_near_search *search, crmd_near_part *part) {
    if (!search->axes_are_measured) crmd_measure_axes(search, &search->known_axes);
    search->axes_are_measured = true;
    const crmd_separating_axes *axes = &search->known_axes;
    crm_lanes lowest = crmd_vec_x8_dot(axes->direction, crmd_vec_x8_splat(part->facet.corners[0]));
    CRM_UNROLL for (int i = 1; i < CRMD_DIMENSIONS; i++) lowest =
        crm_lanes_min(lowest, crmd_vec_x8_dot(axes->direction, crmd_vec_x8_splat(part->facet.corners[i])));
    const crm_lanes separation = crm_lanes_sub(lowest, axes->extent);
    float distances[CRM_LANES], entries[CRM_LANES];
    crm_lanes_store(distances, separation);
    crm_lanes_store(entries, crmd_entry_x8(search, separation, axes->approach));
    for (int i = 0; i < crm_min_int(search->known_axis_count, CRM_LANES); i++) {
        part->distance = crm_max(part->distance, distances[i]);
        part->entry = crm_max(part->entry, entries[i]);
    }
}

// Parts that are within the margin come first, the nearest before the others. The rest come in order of entry.
CRM_INLINE bool crmd_near_part_precedes(const crmd_near_search *search, const crmd_near_part *a,
                                        const crmd_near_part *b) {
    const float entry_a = a->distance > search->margin ? a->entry : 0,
                entry_b = b->distance > search->margin ? b->entry : 0;
    return entry_a != entry_b ? entry_a < entry_b : a->distance < b->distance;
}

// Visits the listed parts that are still sought when their turn comes, and empties the list.
static void crmd_visit_listed_parts(crmd_near_search *search) {
    uint8_t order[CRMD_NEAR_PARTS];
    for (int i = 0; i < search->near_count; i++) {
        int at = i;
        for (; at > 0 && crmd_near_part_precedes(search, &search->near[i], &search->near[order[at - 1]]); at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)i;
    }
    for (int i = 0; i < search->near_count; i++) {
        crmd_near_part *part = &search->near[order[i]];
        if (search->known_axis_count) crmd_try_known_axes(search, part);
        if (part->distance > search->margin && part->entry > search->limit)
            search->distance = crm_min(search->distance, part->distance);
        else
            search->visit(search, part->index);
    }
    search->near_count = 0;
}

// The bounds of eight facets so far.
typedef struct crmd_facet_bounds_x8 {
    crm_lanes distance, entry;
} crmd_facet_bounds_x8;

// Tightens the bounds of each facet with an axis of its own. One that is zero is not used.
CRM_INLINE void crmd_try_axes(const crmd_near_search *search, crmd_vec_x8 direction, crmd_facet_bounds_x8 *bounds) {
    const crmd_vec_x8 *corners = search->batch.facets.corners;
    crmd_separating_axes axes;
    axes.direction = direction;
    crmd_measure_axes(search, &axes);
    crm_lanes lowest = crmd_vec_x8_dot(direction, corners[0]);
    CRM_UNROLL for (int i = 1; i < CRMD_DIMENSIONS; i++) lowest =
        crm_lanes_min(lowest, crmd_vec_x8_dot(direction, corners[i]));
    const crm_lanes usable = crm_lanes_positive(crmd_vec_x8_dot(direction, direction));
    const crm_lanes separation =
        crm_lanes_select(usable, crm_lanes_sub(lowest, axes.extent), crm_lanes_splat(-CRM_HUGE));
    bounds->distance = crm_lanes_max(bounds->distance, separation);
    bounds->entry = crm_lanes_max(bounds->entry, crmd_entry_x8(search, separation, axes.approach));
}

// The point of each facet's edges that is nearest to the origin.
CRM_INLINE crmd_vec_x8 crmd_nearest_edge_points(const crmd_vec_x8 corners[CRMD_DIMENSIONS]) {
    crmd_vec_x8 nearest = corners[0];
    crm_lanes least = crm_lanes_splat(CRM_HUGE);
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS * (CRMD_DIMENSIONS - 1) / 2; i++) {
        const crmd_vec_x8 span = crmd_vec_x8_sub(corners[(i + 1) % CRMD_DIMENSIONS], corners[i]);
        const crm_lanes along =
            crm_lanes_ratio(crm_lanes_neg(crmd_vec_x8_dot(corners[i], span)), crmd_vec_x8_dot(span, span));
        const crmd_vec_x8 point =
            crmd_vec_x8_add_scaled(corners[i], span, crm_lanes_clamp(along, crm_lanes_zero(), crm_lanes_splat(1)));
        const crm_lanes squared = crmd_vec_x8_dot(point, point);
        nearest = crmd_vec_x8_select(crm_lanes_less(squared, least), point, nearest);
        least = crm_lanes_min(least, squared);
    }
    return nearest;
}

// The unit vectors to some points from a box around the core; or from its centre, for a point inside that.
CRM_INLINE crmd_vec_x8 crmd_directions_from_core(const crmd_near_search *search, crmd_vec_x8 points) {
    const crmd_vec_x8 local = crmd_into_shape_x8(search, points);
    crmd_vec_x8 outside = points;
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) outside =
        crmd_vec_x8_sub_scaled(outside, crmd_vec_x8_splat(search->columns[axis]),
                               crm_lanes_clamp_abs(local.at[axis], crm_lanes_splat(crmd_at(search->core_half, axis))));
    const crm_lanes least = crm_lanes_scale(crmd_vec_x8_dot(points, points), 1e-8f);
    outside = crmd_vec_x8_select(crm_lanes_less(least, crmd_vec_x8_dot(outside, outside)), outside, points);
    return crmd_vec_x8_scale(outside, crm_lanes_inverse(crmd_vec_x8_length(outside)));
}

// Of the edges at the corner that is farthest in a direction, the one that reaches furthest across it. For a cylinder
// or cone it is the axis.
static crmd_vec crmd_leading_edge(const crmd_near_search *search, crmd_vec direction) {
    if (!search->has_wireframe) return search->columns[1];
    const crmd_wireframe *core = &search->core;
    const crmd_vec local = crmd_axes_apply_inverse(&search->axes, direction);
    int corner = 0;
    float best = -CRM_HUGE;
    for (int i = 0; i < core->corner_count; i++) {
        const float height = crmd_dot(core->corners[i], local);
        corner = height > best ? i : corner;
        best = crm_max(best, height);
    }
    crmd_vec edge = crmd_zero();
    best = 0;
    for (int i = 0; i < crmd_wireframe_degree(core, corner); i++) {
        const crmd_vec span = crmd_sub(core->corners[crmd_wireframe_neighbor(core, corner, i)], core->corners[corner]);
        const float across = crmd_length_squared(span) - crmd_dot(span, local) * crmd_dot(span, local);
        if (across > best) edge = span;
        best = crm_max(best, across);
    }
    return crmd_axes_apply(&search->axes, crmd_direction(edge, crmd_unit(0)));
}

// A long shape may reach under the plane of a facet that it passes well above. These are the directions nearest to the
// given ones in which its leading edge is level.
CRM_INLINE crmd_vec_x8 crmd_directions_across_edge(crmd_near_search *search, crmd_vec_x8 directions) {
    if (crmd_length_squared(search->edge) == 0)
        search->edge = crmd_leading_edge(search, crmd_vec_x8_lane(&directions, 0));
    const crmd_vec_x8 edge = crmd_vec_x8_splat(search->edge);
    const crmd_vec_x8 across = crmd_vec_x8_sub_scaled(directions, edge, crmd_vec_x8_dot(directions, edge));
    return crmd_vec_x8_scale(across, crm_lanes_inverse(crmd_vec_x8_length(across)));
}

// Whether the core is longer than the first facet of the batch.
CRM_INLINE bool crmd_core_spans_facets(const crmd_near_search *search) {
    const crmd_vec_x8 span = crmd_vec_x8_sub(search->batch.facets.corners[1], search->batch.facets.corners[0]);
    const float length = 2 * crmd_largest(search->core_half);
    return length * length > crm_lanes_first(crmd_vec_x8_dot(span, span));
}

// The lanes whose bounds are worth tightening.
CRM_INLINE unsigned crmd_close_lanes(const crmd_near_search *search, const crmd_facet_bounds_x8 *bounds) {
    return crmd_sought_lanes(search, crm_lanes_offset(bounds->distance, -search->look_ahead), bounds->entry);
}

// Lists those facets of search->batch that their own axes do not rule out, and that the caller does not deal with.
static void crmd_cull_facets(crmd_near_search *search) {
    if (search->near_count + CRM_LANES > CRMD_NEAR_PARTS) crmd_visit_listed_parts(search);
    crmd_facet_batch *batch = &search->batch;
    crmd_load_facet_batch(search->terrain, search->frame.position, search->residual, batch);
    crmd_facet_bounds_x8 bounds = {crm_lanes_splat(-CRM_HUGE), crm_lanes_zero()};
    const crmd_vec_x8 down = crmd_vec_x8_scale(batch->facets.normal, crm_lanes_neg(batch->facing));
    const unsigned used = (1u << batch->count) - 1;
    crmd_try_axes(search, down, &bounds);
    if (crmd_close_lanes(search, &bounds) & used && crmd_core_spans_facets(search))
        crmd_try_axes(search, crmd_directions_across_edge(search, down), &bounds);
    if (crmd_close_lanes(search, &bounds) & used)
        crmd_try_axes(search, crmd_directions_from_core(search, crmd_nearest_edge_points(batch->facets.corners)),
                      &bounds);

    const unsigned sought = crmd_sought_lanes(search, bounds.distance, bounds.entry) & used;
    float distances[CRM_LANES], entries[CRM_LANES];
    crm_lanes_store(distances, bounds.distance);
    crm_lanes_store(entries, bounds.entry);
    for (unsigned lanes = used & ~sought; lanes; lanes &= lanes - 1)
        search->distance = crm_min(search->distance, distances[crm_lowest_bit(lanes)]);
    for (unsigned lanes = sought && search->visit_batch && search->has_wireframe
                              ? search->visit_batch(search, batch, sought)
                              : sought;
         lanes; lanes &= lanes - 1) {
        const int lane = crm_lowest_bit(lanes);
        crmd_near_part *part = &search->near[search->near_count++];
        CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) part->facet.corners[i] =
            crmd_vec_x8_lane(&batch->facets.corners[i], lane);
        part->distance = distances[lane];
        part->entry = entries[lane];
        part->index = batch->index[lane];
    }
    batch->count = 0;
}

static void crmd_collect_facet(crmd_probe *probe, int part) {
    crmd_near_search *search = (crmd_near_search *)probe->context;
    if (crmd_has_stored_facets(search->terrain)) CRM_PREFETCH(&search->terrain->parts->mesh.facets.at[part]);
    search->batch.index[search->batch.count++] = part;
    if (search->batch.count < CRM_LANES) return;
    crmd_cull_facets(search);
    probe->limit = crm_max(search->limit, 0);
}

// The planes of some of a large shape's faces, moved out past all that it seeks. Nothing beyond one is sought.
typedef struct crmd_bounding_planes {
    int count;
    crmd_vec normal[CRM_LANES];
    float offset[CRM_LANES];
} crmd_bounding_planes;

// Takes a hull's own faces if they are few, and otherwise those of a box around the shape.
static void crmd_set_bounding_planes(const crmd_near_search *search, float gap, crmd_bounding_planes *planes) {
    crmd_separating_axes axes;
    axes.direction = crmd_vec_x8_zero();
    const int faces = search->convex.type == CRM_HULL ? crmd_polytope_face_count(search->convex.polytope) : 0;
    const bool own_faces = faces && faces <= CRM_LANES;
    planes->count = own_faces ? faces : 2 * CRMD_DIMENSIONS;
    for (int i = 0; i < planes->count; i++) {
        planes->normal[i] = own_faces
                                ? crmd_axes_apply(&search->axes, crmd_polytope_face_normal(search->convex.polytope, i))
                                : crmd_scale(search->columns[i / 2], i % 2 ? -1.0f : 1.0f);
        crmd_vec_x8_set_lane(&axes.direction, i, planes->normal[i]);
    }
    crmd_measure_axes(search, &axes);
    const crm_lanes center = crmd_vec_x8_dot(axes.direction, crmd_vec_x8_splat(search->frame.position));
    const crm_lanes reach = crm_lanes_add(axes.extent, crm_lanes_max(axes.approach, crm_lanes_zero()));
    crm_lanes_store(planes->offset, crm_lanes_add(center, crm_lanes_offset(reach, gap + search->rounding)));
}

// A bit for each AABB that is wholly beyond some plane.
CRM_INLINE unsigned crmd_aabbs_beyond(const crmd_aabb_x8 *aabbs, const crmd_bounding_planes *planes) {
    crm_lanes beyond = crm_lanes_zero();
    for (int i = 0; i < planes->count; i++) {
        crm_lanes lowest = crm_lanes_zero();
        CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
            const float along = crmd_at(planes->normal[i], axis);
            lowest = crm_lanes_add(
                lowest, crm_lanes_scale(crm_lanes_load(along > 0 ? aabbs->min[axis] : aabbs->max[axis]), along));
        }
        beyond = crm_lanes_or(beyond, crm_lanes_less(crm_lanes_splat(planes->offset[i]), lowest));
    }
    return crm_lanes_bits(beyond);
}

// A walk of a mesh's own tree, which is the fast path in front of a probe.
typedef struct crmd_mesh_walk {
    crmd_near_search *search;
    const crmd_facet_mesh *mesh;
    crmd_bounds aabb;
    float gap;
    crmd_bounding_planes planes; // none until the shape has turned out to be large
} crmd_mesh_walk;

static void crmd_walk_mesh(crmd_mesh_walk *walk, int index) {
    const crmd_node *nodes = walk->mesh->tree.nodes.at, *node = &nodes[index];
    crmd_facet_batch *batch = &walk->search->batch;
    unsigned hits = crmd_aabb_x8_overlap(&node->aabbs, walk->aabb) & ((1u << node->count) - 1);
    if (hits && walk->planes.count) hits &= ~crmd_aabbs_beyond(&node->aabbs, &walk->planes);
    for (unsigned rest = hits; rest; rest &= rest - 1) {
        const int child = node->children[crm_lowest_bit(rest)];
        if (child < 0) {
            CRM_PREFETCH(&walk->mesh->facets.at[-child - 1]);
            continue;
        }
        CRM_UNROLL for (size_t at = 0; at < sizeof *node; at += CRM_ALIGNMENT)
            CRM_PREFETCH((const char *)&nodes[child] + at);
    }
    for (; hits; hits &= hits - 1) {
        const int child = node->children[crm_lowest_bit(hits)];
        if (child > 0) {
            crmd_walk_mesh(walk, child);
            continue;
        }
        if (batch->count == CRM_LANES) {
            crmd_cull_facets(walk->search);
            if (!walk->planes.count && walk->search->convex.type != CRM_BALL)
                crmd_set_bounding_planes(walk->search, walk->gap, &walk->planes);
        }
        batch->index[batch->count++] = -child - 1;
    }
}

// A tile is tried only along the axes of its map, in both directions. Those are the search's first known axes.
static void crmd_collect_tile(crmd_probe *probe, int index) {
    crmd_near_search *search = (crmd_near_search *)probe->context;
    const crmd_bounds aabb = crmd_part_aabb(search->terrain, index);
    float heights[CRM_LANES] = {0}, distances[CRM_LANES], entries[CRM_LANES];
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float center = crmd_at(search->frame.position, axis), residual = crmd_at(search->residual, axis);
        heights[2 * axis] = crmd_at(aabb.min, axis) - center - residual;
        heights[2 * axis + 1] = center - crmd_at(aabb.max, axis) + residual;
    }
    const crm_lanes separation = crm_lanes_sub(crm_lanes_load(heights), search->known_axes.extent);
    crm_lanes_store(distances, separation);
    crm_lanes_store(entries, crmd_entry_x8(search, separation, search->known_axes.approach));
    crmd_near_part *part = &search->near[search->near_count];
    part->distance = -CRM_HUGE;
    part->entry = 0;
    part->index = index;
    CRM_UNROLL for (int i = 0; i < 2 * CRMD_DIMENSIONS; i++) {
        part->distance = crm_max(part->distance, distances[i]);
        part->entry = crm_max(part->entry, entries[i]);
    }
    if (part->distance > search->margin && part->entry > search->limit)
        search->distance = crm_min(search->distance, part->distance);
    else if (++search->near_count == CRMD_NEAR_PARTS)
        crmd_visit_listed_parts(search);
    probe->limit = crm_max(search->limit, 0);
}

static void crmd_set_map_axes(crmd_near_search *search) {
    search->known_axes.direction = crmd_vec_x8_zero();
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crmd_vec direction = crmd_unit(axis);
        crmd_vec_x8_set_lane(&search->known_axes.direction, 2 * axis, direction);
        crmd_vec_x8_set_lane(&search->known_axes.direction, 2 * axis + 1, crmd_neg(direction));
    }
    crmd_measure_axes(search, &search->known_axes);
}

// How far from the shape's path parts are looked at.
CRM_INLINE float crmd_search_gap(const crmd_near_search *search) {
    return crm_max(crm_max(search->margin, search->target), 0) + search->look_ahead;
}

// A probe that touches the AABB of every part that is sought. Sets search->distance for those that it misses.
static crmd_probe crmd_near_probe(crmd_near_search *search) {
    const float gap = crmd_search_gap(search);
    const crmd_vec delta = search->delta;
    const crmd_bounds start = crmd_convex_aabb(&search->convex, search->frame);
    const float drift = search->arc + search->curvature;
    crmd_probe probe = {crmd_bounds_grow(start, gap + drift + search->rounding), crmd_zero(), 1, NULL, search};
    probe.aabb = crmd_bounds_sweep(probe.aabb, search->fall);
    search->distance = gap;
    const float size = crmd_largest(crmd_sub(start.max, start.min));
    if (drift > CRMD_LARGE_TURN * size) {
        // However it turns, it stays in its fat AABB.
        const crmd_bounds fat = crmd_bounds_grow(
            crmd_aabb_in_terrain(search->world, search->terrain_shape, search->world->shapes.leaf[search->shape].aabb),
            gap);
        probe.aabb = crmd_bounds_sweep(probe.aabb, delta);
        probe.aabb = crmd_bounds_make(crmd_max(probe.aabb.min, fat.min), crmd_min(probe.aabb.max, fat.max));
        search->distance = crm_clamp(crmd_bounds_clearance(probe.aabb, start), 0, gap);
    } else if (crmd_largest(crmd_abs(delta)) > size) {
        probe.path = delta;
    } else {
        probe.aabb = crmd_bounds_sweep(probe.aabb, delta);
    }
    return probe;
}

CRM_INLINE crmd_vec crmd_core_half_extents(const crmd_convex *convex) {
    if (convex->type == CRM_BALL) return crmd_zero();
    if (convex->type == CRM_BOX || crmd_core_is_segment(convex)) return crmd_abs(convex->half);
    const crmd_bounds aabb = crmd_bounds_grow(crmd_convex_aabb(convex, crmd_frame_identity()), -convex->radius);
    return crmd_max(crmd_abs(aabb.min), crmd_abs(aabb.max));
}

void crmd_visit_near_parts(crmd_near_search *search) {
    crmd_probe probe = crmd_near_probe(search);
    if (crmd_terrain_kind(search->terrain->type)->faceted) {
        search->core_half = crmd_core_half_extents(&search->convex);
        probe.visit = crmd_collect_facet;
    } else {
        crmd_set_map_axes(search);
        probe.visit = crmd_collect_tile;
    }
    if (crmd_has_stored_facets(search->terrain) && !crmd_probe_moves(&probe)) {
        crmd_mesh_walk walk;
        walk.search = search;
        walk.mesh = &search->terrain->parts->mesh;
        walk.aabb = probe.aabb;
        walk.gap = crmd_search_gap(search);
        walk.planes.count = 0;
        if (walk.mesh->tree.root) crmd_walk_mesh(&walk, walk.mesh->tree.root);
    } else {
        crmd_probe_parts(search->world, search->terrain_shape, &probe);
    }
    if (search->batch.count) crmd_cull_facets(search);
    crmd_visit_listed_parts(search);
}
