// Internal edges, one-way shapes and grazing boxes.
//
// A shape that slides over terrain can meet an edge between two parts with a normal that the surface does not have (a
// ghost collision). Such a normal is found by asking whether a neighbour rises along it, and is replaced by that of a
// face.
#include "collision/special_manifolds.h"

#include "collision/pairs.h"
#include "collision/tiles.h"
#include "geometry/collide.h"
#include "geometry/convex.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/nearest.h"
#include "geometry/polytope.h"
#include "math/vector.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <math.h>

// A face replaces an internal edge only if that makes the overlap no more than this many times deeper, give or take a
// slop. More means that the shape is beside the face and not in it.
#define CRMD_MAX_FACE_DEPTH_RATIO 4.0f

// And only if the edge's normal points no further than this cosine behind it.
#define CRMD_MIN_FACE_COSINE (-0.1f)

// The support point of side 1's core against a normal, in side 0's frame. `axes` are side 1's. The closed forms are
// fast paths in front of the table.
CRM_INLINE crmd_vec crmd_lowest_point(const crmd_manifold_input *input, const crmd_axes *axes, crmd_vec normal) {
    const crmd_convex *b = &input->convex[1];
    if (b->type == CRM_BALL) return input->b_in_a->position;
    const crmd_vec down = crmd_axes_apply_inverse(axes, crmd_neg(normal));
    const crmd_vec corner = crmd_core_is_segment(b) ? crmd_scale(b->half, copysignf(1, crmd_dot(b->half, down)))
                                                    : crmd_convex_support(b, down);
    return crmd_add(input->b_in_a->position, crmd_axes_apply(axes, corner));
}

// The separation between side 1 and the plane of a face of side 0.
CRM_INLINE float crmd_separation_from_plane(const crmd_manifold_input *input, crmd_vec normal, crmd_vec point) {
    const crmd_vec down = crmd_unrotate(input->b_in_a->rot, crmd_neg(normal));
    return crmd_dot(normal, crmd_sub(input->b_in_a->position, point)) -
           crmd_dot(down, crmd_convex_support(&input->convex[1], down)) - input->convex[0].radius -
           input->convex[1].radius;
}

// Replaces a manifold with that of a face. At a concave edge the face is extended under its neighbour, so that what is
// about to run up that has its contact in time. `known_over_face` says that side 1 is known to be over the face and not
// beside it.
static void crmd_collide_with_face(const crmd_manifold_input *input, const crmd_vec *corners, int count,
                                   crmd_vec normal, bool concave, bool known_over_face, crmd_manifold *out) {
    const crmd_convex *a = &input->convex[0], *b = &input->convex[1];
    const crmd_tolerances tolerances = crmd_tolerances_make(
        a->radius + b->radius, crmd_convex_size(a) + crmd_convex_size(b), input->margin, input->pair->slop);
    const float separation = out->separation,
                deepest = CRMD_MAX_FACE_DEPTH_RATIO * crm_min(separation, 0) - input->pair->slop;
    const float spread = concave ? input->margin : 0;
    const crmd_vec toward = crmd_add_scaled(out->normal, normal, -crmd_dot(out->normal, normal));
    crmd_manifold_begin(out, normal, 0, &tolerances);
    crmd_clip_to_face(corners, count, b, input->b_in_a, toward, spread, &tolerances, out);
    out->separation = CRM_HUGE;
    for (int i = 0; i < out->count; i++) out->separation = crm_min(out->separation, out->points[i].separation);
    if (out->separation < deepest && !known_over_face) out->count = 0;
    if (!out->count) out->separation = separation;
}

// A shape whose centre is behind a one-sided facet passes it, unless it has been buried in the solid there.
static crmd_manifold_status crmd_collide_from_behind(const crmd_manifold_input *input, const crmd_shape_record *shape,
                                                     const crmd_vec *corners, crmd_manifold *out) {
    const crmd_vec center = input->b_in_a->position;
    out->count = 0;
    if (out->separation > 0 || !crmd_convex_nearest(&input->convex[0], center).on_face ||
        !crmd_terrain_contains(input->world, shape, crmd_add(input->part->frame.position, center)))
        return CRMD_MANIFOLD_PASSES_THROUGH;
    crmd_collide_with_face(input, corners, CRMD_DIMENSIONS, input->part->normal, false, true, out);
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// Handles the usual cases from the facet's face alone: the lowest point of side 1 is over it, or is past smooth edges
// whose other facets are the nearer. `out` has the face's normal and the separation along it. False if the general
// manifold routine is needed.
static bool crmd_collide_facet_face(const crmd_manifold_input *input, const crmd_shape_record *shape,
                                    const crmd_vec *corners, const crmd_axes *axes, crmd_vec lowest,
                                    crmd_manifold_status *status, crmd_manifold *out) {
    const crmd_vec face = out->normal;
    const float radius = input->convex[1].radius, facing = crmd_dot(face, input->part->normal) < 0 ? -1.0f : 1.0f;
    // How far past an edge the lowest point is, how far the whole shape is past where it could touch the face, and how
    // far it is from the region where a convex edge is the nearest feature.
    float outside = 0, beyond = 0, to_ridge = CRM_HUGE;
    bool concave = false;
    *status = CRMD_MANIFOLD_PLAIN;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_vec start = corners[(i + 1) % CRMD_DIMENSIONS], across = crmd_facet_side(corners, i);
        if (crmd_dot(across, crmd_sub(lowest, start)) <= 0) continue;
        const crmd_vec side = crmd_direction(across, face);
        const float aside = crmd_dot(side, crmd_sub(crmd_lowest_point(input, axes, side), start));
        out->separation = crm_max(out->separation, aside - radius);
        if (out->separation > input->margin) return true;
        const float sine =
            facing * crmd_facet_edge_rise(input->world, crmd_terrain_of(input->world, shape), input->part, i);
        if (crm_abs(sine) > 1) return false;
        if (sine < -CRMD_COPLANAR_SINE) {
            const float cosine = crm_sqrt(1 - sine * sine);
            const crmd_vec next = crmd_add_scaled(crmd_scale(face, cosine), side, -sine);
            const crmd_vec next_lowest = crmd_sub(crmd_lowest_point(input, axes, next), start);
            to_ridge = crm_min(to_ridge, cosine * crmd_dot(next_lowest, side) + sine * crmd_dot(next_lowest, face));
            if (to_ridge <= 0) return false;
            out->separation = crm_max(out->separation, crmd_dot(next_lowest, next) - radius);
        }
        concave |= sine > CRMD_COPLANAR_SINE;
        outside = crm_max(outside, crmd_dot(side, crmd_sub(lowest, start)));
        beyond =
            crm_max(beyond, aside - (sine > CRMD_COPLANAR_SINE ? input->margin : CRMD_FLUSH_SLOPS * input->pair->slop));
        out->normal = crmd_add(out->normal, side);
        *status = CRMD_MANIFOLD_EDGE_CORRECTED;
    }
    *input->skip_distance =
        crm_min(to_ridge, crm_max(beyond, crm_min(outside, CRMD_RECYCLE_SLOPS * input->pair->slop)));
    if (beyond > 0) return true;
    crmd_collide_with_face(input, corners, CRMD_DIMENSIONS, face, concave, true, out);
    return !out->count || out->separation > -CRMD_CACHED_AXIS_SLOPS * input->pair->slop;
}

static crmd_manifold_status crmd_collide_facet(const crmd_manifold_input *input, const crmd_shape_record *shape,
                                               crmd_axis_cache *cache, crmd_manifold *out) {
    const crmd_part *part = input->part;
    const float slop = input->pair->slop;
    crmd_vec corners[CRMD_DIMENSIONS];
    for (int i = 0; i < CRMD_DIMENSIONS; i++) corners[i] = crmd_sub(part->facet.corners[i], part->frame.position);
    const bool behind = crmd_dot(part->normal, crmd_sub(input->b_in_a->position, corners[0])) < 0;
    const bool back_face = behind && part->one_sided;
    const crmd_axes axes = crmd_rot_axes(input->b_in_a->rot);
    const crmd_vec face = behind ? crmd_neg(part->normal) : part->normal,
                   lowest = crmd_lowest_point(input, &axes, face);
    const float height = crmd_dot(face, crmd_sub(lowest, corners[0])) - input->convex[1].radius;
    out->normal = face;
    out->separation = height;
    out->count = 0;
    if (height > crm_max(input->margin, CRMD_MIN_POINT_SLOPS * slop))
        return back_face ? CRMD_MANIFOLD_PASSES_THROUGH : CRMD_MANIFOLD_PLAIN;
    crmd_manifold_status status = CRMD_MANIFOLD_PLAIN;
    if (!back_face && crmd_collide_facet_face(input, shape, corners, &axes, lowest, &status, out)) {
        out->normal = face;
        return status;
    }

    *input->skip_distance = 0;
    crmd_build_part_hull(input->part);
    crmd_collide(&input->convex[0], &input->convex[1], *input->b_in_a, input->margin, slop, cache, out);
    if (out->separation < height - CRMD_FLUSH_SLOPS * slop) {
        // The cached axis was kept for too long: the shape has slid on over the facet.
        cache->bits = 0;
        crmd_collide(&input->convex[0], &input->convex[1], *input->b_in_a, input->margin, slop, cache, out);
    }
    if (back_face) return crmd_collide_from_behind(input, shape, corners, out);
    if (out->separation > input->margin && !out->count) return CRMD_MANIFOLD_PLAIN;

    const crmd_crease crease = crmd_part_crease(input->world, shape, part, out->normal, face);
    if (crease.rise_along_normal <= CRMD_COPLANAR_SINE) {
        if (crease.open) return CRMD_MANIFOLD_AT_OPEN_EDGE;
        const bool smooth =
            crease.rise_along_face < -CRMD_COPLANAR_SINE && crease.rise_along_face > -CRMD_SMOOTH_RIDGE_SINE;
        return crease.corner < 0 || smooth ? CRMD_MANIFOLD_PLAIN : CRMD_MANIFOLD_AT_SHARP_EDGE;
    }
    if (crease.rise_along_face > -CRMD_SHARP_CREASE_SINE && crmd_dot(out->normal, face) > CRMD_MIN_FACE_COSINE) {
        // A face is not extended through a neighbour that stands up from it: the shape may be on the far side of that.
        const bool concave =
            crease.rise_along_face > CRMD_COPLANAR_SINE && crease.rise_along_face < CRMD_SHARP_CREASE_SINE;
        crmd_collide_with_face(input, corners, CRMD_DIMENSIONS, face, concave, false, out);
    } else {
        out->count = 0;
        out->normal = face;
    }
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// The exposed face of a tile that side 1 is least behind, among those that it could have come through; or -1.
static int crmd_best_tile_face(const crmd_manifold_input *input, const crmd_shape_record *shape, crmd_vec hidden,
                               bool inside) {
    crmd_vec corners[CRMD_MAX_CORNERS], normal = crmd_zero();
    float max_separation = -CRM_HUGE;
    int best = -1;
    for (int face = 0; crmd_convex_face(&input->convex[0], face, corners, &normal); face++) {
        const bool in_front = crmd_dot(normal, crmd_sub(input->b_in_a->position, corners[0])) > 0;
        if (!inside && (!in_front || crmd_dot(normal, hidden) < CRMD_MIN_FACE_COSINE)) continue;
        const float separation = crmd_separation_from_plane(input, normal, corners[0]);
        if (separation <= max_separation ||
            crmd_is_internal_normal(input->world, shape, input->part, crmd_rotate(input->part->frame.rot, normal)))
            continue;
        max_separation = separation;
        best = face;
    }
    return best;
}

static crmd_manifold_status crmd_collide_tile(const crmd_manifold_input *input, const crmd_shape_record *shape,
                                              crmd_manifold *out) {
    const crmd_rot rot = input->part->frame.rot;
    const crmd_vec hidden = crmd_rotate(rot, out->normal);
    if ((out->separation > input->margin && !out->count) ||
        crmd_part_crease(input->world, shape, input->part, hidden, input->part->normal).rise_along_normal <=
            CRMD_TILE_NORMAL_ERROR)
        return CRMD_MANIFOLD_AT_OPEN_EDGE;
    const bool inside =
        out->separation < 0 && crmd_convex_nearest(&input->convex[0], input->b_in_a->position).distance <= 0;
    crmd_vec corners[CRMD_MAX_CORNERS], normal = crmd_zero();
    const int count =
        crmd_convex_face(&input->convex[0], crmd_best_tile_face(input, shape, out->normal, inside), corners, &normal);
    if (count) {
        const crmd_crease crease = crmd_part_crease(input->world, shape, input->part, hidden, crmd_rotate(rot, normal));
        crmd_collide_with_face(input, corners, count, normal, crease.rise_along_face > CRMD_COPLANAR_SINE, inside, out);
    } else if (!inside) {
        out->count = 0; // one that is walled in keeps its contact, and so does not fall through the solid
    }
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// The separation of two boxes along each axis of the first.
CRM_INLINE crmd_vec crmd_box_separations(crmd_vec half_a, crmd_vec half_b, crmd_frame b_in_a) {
    return crmd_sub(crmd_abs(b_in_a.position), crmd_add(half_a, crmd_box_extent(half_b, b_in_a.rot)));
}

// Whether two boxes overlap by no more than flush along two axes at once. Either could be the one that they close on.
CRM_INLINE bool crmd_boxes_are_corner_to_corner(crmd_vec separations, float slop) {
    int open = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) open += crmd_at(separations, axis) > -CRMD_FLUSH_SLOPS * slop;
    return open > 1;
}

bool crmd_boxes_graze(const crmd_world *world, const crmd_pair *pair) {
    const crmd_shape_record *a = &world->shapes.record[pair->shape[0]], *b = &world->shapes.record[pair->shape[1]];
    if (a->type != CRM_BOX || b->type != CRM_BOX || a->radius + b->radius > 0) return false;
    const crmd_vec separations = crmd_box_separations(
        a->half, b->half, crmd_dframe_between(crmd_shape_frame(world, a), crmd_shape_frame(world, b)));
    return crmd_boxes_are_corner_to_corner(separations, pair->slop) &&
           crmd_smallest(crmd_abs(separations)) < CRMD_FLUSH_SLOPS * pair->slop;
}

// Whether a round shape meets the end of a one-way shape with its lowest point already under that. It has come from the
// side, although the normal there points up. `side` is the one-way shape's, and `up` its direction in side 0's frame.
static bool crmd_meets_end_from_side(const crmd_manifold_input *input, int side, crmd_vec up,
                                     const crmd_manifold *out) {
    const crmd_convex *platform = &input->convex[side], *round = &input->convex[1 - side];
    const crmd_frame frames[2] = {crmd_frame_identity(), *input->b_in_a};
    const float slop = input->pair->slop, flush = CRMD_FLUSH_SLOPS * slop, cosine = crmd_dot(up, out->normal);
    if (side) up = crmd_neg(up);
    if (out->count != 1 || platform->radius >= round->radius || round->radius * (1 - cosine) <= slop) return false;
    const crmd_vec on[2] = {out->points[0].on_a, out->points[0].on_b},
                   normal = side ? crmd_neg(out->normal) : out->normal;
    const crmd_vec down = crmd_unrotate(frames[1 - side].rot, crmd_neg(up));
    if (crmd_dot(crmd_sub(crmd_convex_support(round, down), crmd_frame_local(frames[1 - side], on[1 - side])), down) >
        flush)
        return false;
    // It is an end if no face that could be landed on comes after it.
    const crmd_vec outward = crmd_direction(crmd_add_scaled(normal, up, -cosine), up);
    const crmd_vec steepest = crmd_unrotate(frames[side].rot, crmd_add_scaled(outward, up, CRMD_ONE_WAY_COSINE));
    return crmd_dot(crmd_sub(crmd_convex_support(platform, steepest), crmd_frame_local(frames[side], on[side])),
                    steepest) <= flush;
}

// A one-way shape catches only what is no more than a slop into it, and then holds it however deep it is pressed.
static bool crmd_one_way_holds(const crmd_manifold_input *input, crmd_manifold_status status,
                               const crmd_manifold *out) {
    const crmd_pair *pair = input->pair;
    if (pair->traits & CRMD_DROPPING) return false;
    const bool edge_corrected = status == CRMD_MANIFOLD_EDGE_CORRECTED;
    const bool held =
        input->world->pairs.flags[pair - input->world->pairs.pair] & (CRMD_PAIR_LINKED | CRMD_PAIR_TOUCHING);
    const bool may_be_at_end = !(pair->traits & CRMD_ON_TERRAIN) || status == CRMD_MANIFOLD_AT_OPEN_EDGE;
    for (int side = 0; side < 2; side++) {
        const crmd_shape_record *shape = crmd_pair_shape(input->world, pair, side);
        if (!crmd_is_one_way(shape)) continue;
        const crmd_vec up = side ? crmd_neg(crmd_rotate(input->b_in_a->rot, shape->one_way)) : shape->one_way;
        if (crmd_dot(up, out->normal) < CRMD_ONE_WAY_COSINE) return false;
        if (!held && may_be_at_end && !crmd_is_unbounded(shape->type) && crmd_meets_end_from_side(input, side, up, out))
            return false;
    }
    if (held) return true;
    const float separation =
        edge_corrected && !out->count
            ? crmd_separation_from_plane(input, out->normal, crmd_convex_support(&input->convex[0], out->normal))
            : out->separation;
    return separation >= -pair->slop;
}

crmd_manifold_status crmd_collide_special_pair(const crmd_manifold_input *input, crmd_axis_cache *cache,
                                               crmd_manifold *out) {
    const crmd_pair *pair = input->pair;
    const crmd_shape_record *shape = &input->world->shapes.record[pair->shape[0]];
    const bool has_neighbors = shape->terrain && !input->part->shape->sensor;
    crmd_manifold_status status = CRMD_MANIFOLD_PLAIN;
    if ((pair->traits & CRMD_ON_TERRAIN) && (!has_neighbors || (pair->traits & CRMD_ONE_WAY)))
        crmd_build_part_hull(input->part);
    if (has_neighbors && crmd_terrain_kind(shape->type)->faceted) {
        status = crmd_collide_facet(input, shape, cache, out);
    } else {
        crmd_collide(&input->convex[0], &input->convex[1], *input->b_in_a, input->margin, pair->slop, cache, out);
        if (has_neighbors) status = crmd_collide_tile(input, shape, out);
    }
    const bool uncorrected = status < CRMD_MANIFOLD_EDGE_CORRECTED;
    if (uncorrected && (pair->traits & CRMD_SHARP_BOXES) &&
        crmd_boxes_are_corner_to_corner(
            crmd_box_separations(input->convex[0].half, input->convex[1].half, *input->b_in_a), pair->slop))
        status = CRMD_MANIFOLD_CORNER_TO_CORNER;
    else if ((pair->traits & CRMD_ONE_WAY) && !crmd_one_way_holds(input, status, out))
        status = CRMD_MANIFOLD_PASSES_THROUGH;
    if (status >= CRMD_MANIFOLD_CORNER_TO_CORNER) out->count = 0;
    return status;
}
