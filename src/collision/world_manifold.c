// Positions are taken relative to the centre of side 0's body, which keeps their precision far from the origin.
#include "collision/world_manifold.h"

#include "base/assert.h"
#include "collision/pairs.h"
#include "collision/parts.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/nearest.h"
#include "geometry/place_near.h"
#include "geometry/probe.h"
#include "world/anchors.h"

// Turns a manifold from side 0's frame into world axes. The shapes' frames are from the manifold's origin.
CRM_INLINE void crmd_export_manifold(const crmd_manifold *manifold, const crmd_convex convex[2], crmd_frame shape_a,
                                     crmd_frame shape_b, crmd_vec between, crmd_world_manifold *world_manifold) {
    const crmd_vec normal = crmd_rotate(shape_a.rot, manifold->normal);
    world_manifold->normal = normal;
    world_manifold->shape_rot[0] = shape_a.rot;
    world_manifold->shape_rot[1] = shape_b.rot;
    world_manifold->separation = manifold->separation;
    world_manifold->count = manifold->count;
    for (int i = 0; i < manifold->count; i++) {
        const float separation = world_manifold->points[i].separation = manifold->points[i].separation;
        // A ball's arm is taken from its own frame: rounding in any other would give it a false torque.
        const crmd_vec on_b = crmd_frame_point(shape_a, manifold->points[i].on_b);
        const float cores_apart = separation + convex[0].radius + convex[1].radius;
        world_manifold->points[i].arm[0] =
            convex[0].type == CRM_BALL ? shape_a.position : crmd_add_scaled(on_b, normal, -cores_apart);
        world_manifold->points[i].arm[1] = crmd_sub(convex[1].type == CRM_BALL ? shape_b.position : on_b, between);
    }
}

// The frame of side 0's convex from a manifold's origin, when that is not its body's centre.
static crmd_frame crmd_place_at_base(const crmd_world *world, const crmd_pair *pair,
                                     const crmd_world_manifold *manifold, float margin, crmd_convex *convex,
                                     crmd_frame local) {
    const crmd_body_sweep *other = &world->bodies.sweep[world->shapes.record[pair->shape[1]].body];
    const float reach = CRMD_BASE_RANGE * world->unit + crmd_length(crmd_manifold_between(manifold)) +
                        other->max_extent + other->convex_radius + margin;
    return crmd_place_near(convex, crmd_dframe_mul(manifold->body[0], local), crmd_manifold_origin(manifold), reach);
}

// The same as the next function, for a pair that has traits.
static crmd_manifold_status crmd_collide_pair_with_traits(const crmd_world *world, const crmd_pair *pair, float margin,
                                                          crmd_axis_cache *cache, crmd_world_manifold *world_manifold) {
    const crmd_vec between = crmd_manifold_between(world_manifold);
    crmd_convex convex[2];
    crmd_part part;
    crmd_frame shape_a = crmd_pair_convex_without_hull(world, pair, 0, &part, &convex[0]);
    if (crmd_length_squared(world_manifold->base) > 0)
        shape_a = crmd_place_at_base(world, pair, world_manifold, margin, &convex[0], shape_a);
    else if (!crmd_rot_is_identity(world_manifold->body[0].rot))
        shape_a = crmd_frame_mul(crmd_frame_make(crmd_zero(), world_manifold->body[0].rot), shape_a);
    const crmd_frame shape_b = crmd_frame_mul(crmd_frame_make(between, world_manifold->body[1].rot),
                                              crmd_pair_convex_without_hull(world, pair, 1, &part, &convex[1]));
    const crmd_frame b_in_a = crmd_rot_is_identity(shape_a.rot)
                                  ? crmd_frame_make(crmd_sub(shape_b.position, shape_a.position), shape_b.rot)
                                  : crmd_frame_between(shape_a, shape_b);
    crmd_manifold manifold;
    const crmd_manifold_input input = {world, pair, &part, convex, &b_in_a, margin, &world_manifold->skip_distance};
    const crmd_manifold_status status = crmd_collide_special_pair(&input, cache, &manifold);
    world_manifold->edges_checked = status != CRMD_MANIFOLD_AT_OPEN_EDGE && status != CRMD_MANIFOLD_AT_SHARP_EDGE;
    crmd_export_manifold(&manifold, convex, shape_a, shape_b, between, world_manifold);
    return status;
}

// Replaces a vast curve and its frame with its tangent plane under another shape, which is at `position`, unless it
// ends within `reach` of there. The plane has no radius: rounding over that length would give the other a false torque.
static void crmd_flatten_vast_curve(crmd_convex *curve, crmd_frame *frame, float radius, crmd_vec position,
                                    float reach) {
    const crmd_vec local = crmd_frame_local(*frame, position);
    const crmd_nearest nearest = crmd_convex_nearest(curve, local);
    crmd_vec tangents[CRMD_DIMENSIONS - 1];
    crmd_tangents(nearest.normal, tangents);
    for (int i = 0; i < 2 * (CRMD_DIMENSIONS - 1) && curve->type != CRM_BALL; i++) {
        const crmd_vec beside = crmd_add_scaled(local, tangents[i / 2], i % 2 ? reach : -reach);
        if (crmd_distance(crmd_convex_nearest(curve, beside).normal, nearest.normal) * radius > 4 * reach) return;
    }
    frame->position =
        crmd_add_scaled(position, crmd_rotate(frame->rot, nearest.normal), curve->radius - nearest.distance);
    const crmd_convex plane = {CRM_PLANE, 0, nearest.normal, NULL};
    *curve = plane;
}

crmd_manifold_status crmd_collide_pair(const crmd_world *world, const crmd_pair *pair, float margin,
                                       crmd_axis_cache *cache, crmd_world_manifold *world_manifold) {
    world_manifold->skip_distance = 0;
    const crmd_shape_record *a = &world->shapes.record[pair->shape[0]], *b = &world->shapes.record[pair->shape[1]];
    world_manifold->base = crmd_manifold_base(world, a->body, b->body);
    if (pair->traits) return crmd_collide_pair_with_traits(world, pair, margin, cache, world_manifold);
    crmd_convex convex[2] = {crmd_shape_convex(world, a), crmd_shape_convex(world, b)};
    const crmd_vec between = crmd_manifold_between(world_manifold);
    const crmd_frame local_a = crmd_shape_local_frame(world, a);
    crmd_frame shape_a = crmd_length_squared(world_manifold->base) > 0
                             ? crmd_place_at_base(world, pair, world_manifold, margin, &convex[0], local_a)
                             : crmd_frame_mul(crmd_frame_make(crmd_zero(), world_manifold->body[0].rot), local_a);
    const crmd_frame shape_b =
        crmd_frame_mul(crmd_frame_make(between, world_manifold->body[1].rot), crmd_shape_local_frame(world, b));
    if (crmd_is_vast_curve(world, a, b, pair->slop))
        crmd_flatten_vast_curve(&convex[0], &shape_a, crmd_curvature_radius(a), shape_b.position,
                                b->max_extent + b->radius);
    crmd_manifold manifold;
    const crmd_frame b_in_a = crmd_frame_between(shape_a, shape_b);
    crmd_collide_at(&convex[0], &convex[1], &b_in_a, margin, pair->slop, cache, &manifold);
    convex[0].radius = a->radius; // anchors are on the core, flattened or not
    world_manifold->edges_checked = true;
    crmd_export_manifold(&manifold, convex, shape_a, shape_b, between, world_manifold);
    return CRMD_MANIFOLD_PLAIN;
}

void crmd_add_support_point(const crmd_world *world, const crmd_pair *pair, crmd_world_manifold *manifold) {
    CRM_ASSERT(manifold->count == 0 && !(pair->traits & CRMD_ON_TERRAIN));
    crmd_convex convex;
    crmd_part part;
    const crmd_frame local = crmd_pair_convex_without_hull(world, pair, 1, &part, &convex);
    const crmd_vec support =
        crmd_convex_support(&convex, crmd_unrotate(manifold->shape_rot[1], crmd_neg(manifold->normal)));
    const crmd_vec arm = crmd_rotate(manifold->body[1].rot, crmd_frame_point(local, support));
    const crmd_vec between = crmd_manifold_between(manifold);
    const float cores_apart = manifold->separation + crmd_pair_shape(world, pair, 0)->radius + convex.radius;
    manifold->count = 1;
    manifold->points[0].separation = manifold->separation;
    manifold->points[0].arm[0] = crmd_add_scaled(crmd_add(arm, between), manifold->normal, -cores_apart);
    manifold->points[0].arm[1] = arm;
}

void crmd_cached_manifold(const crmd_world *world, int pair, const crmd_dframe *transforms,
                          crmd_world_manifold *manifold) {
    CRM_ASSERT(world->pairs.point_count[pair] <= CRMD_MAX_POINTS);
    const crmd_contact_record *contact = crmd_contact_of(world, pair);
    for (int side = 0; side < 2; side++) manifold->body[side] = transforms[world->pairs.bodies[pair].body[side]];
    manifold->base =
        crmd_body_is_static(world, world->pairs.bodies[pair].body[0]) ? world->pairs.base[pair] : crmd_zero();
    const crmd_vec between = crmd_manifold_between(manifold);
    manifold->normal = crmd_rotate(manifold->body[0].rot, contact->surface.normal);
    manifold->count = world->pairs.point_count[pair];
    manifold->separation = CRM_HUGE;
    manifold->edges_checked = !(world->pairs.pair[pair].traits & CRMD_AT_OPEN_EDGE);
    for (int i = 0; i < manifold->count; i++) {
        crmd_vec *arm = manifold->points[i].arm;
        for (int side = 0; side < 2; side++)
            arm[side] = crmd_rotate(manifold->body[side].rot, crmd_contact_anchor(world, pair, i, side));
        manifold->points[i].separation = crmd_dot(crmd_add(between, crmd_sub(arm[1], arm[0])), manifold->normal) -
                                         contact->surface.radius[0] - contact->surface.radius[1];
        manifold->separation = crm_min(manifold->separation, manifold->points[i].separation);
    }
}

void crmd_set_swept_shape(const crmd_world *world, const crmd_pair *pair, int side, crmd_swept_shape *swept) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[side]];
    crmd_part part;
    crmd_convex convex;
    const crmd_frame local = crmd_pair_convex(world, pair, side, &part, &convex);
    crmd_swept_shape_set(swept, convex, local, shape->terrain ? crmd_convex_max_extent(&convex) : shape->max_extent);
    if (!shape->terrain) return;
    if (convex.polytope == (const void *)&part.buffer) {
        swept->buffer = part.buffer;
        swept->convex.polytope = (const crmd_polytope *)(const void *)&swept->buffer;
    }
    // A part may be far from its body's centre. Unless that turns, the part is better swept from its own.
    if (crmd_spin_dot(swept->path.rate, swept->path.rate) > 0) return;
    swept->path.pivot.position = crmd_dframe_point(swept->path.pivot, swept->local.position);
    swept->path.center = crmd_sub(swept->path.center, swept->local.position);
    swept->local.position = crmd_zero();
    swept->max_extent = crmd_convex_max_extent(&convex);
}
