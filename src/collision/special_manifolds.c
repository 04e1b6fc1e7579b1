// Implements special_manifolds.h.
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

// A face stands in for a hidden edge only if that makes the overlap no more than this many times deeper, give or take a
// slop. More means that the shape is beside the face and not in it.
#define CRMD_STAND_IN_DEPTH 4.0f

// And only if the edge's normal points no further than this cosine behind it.
#define CRMD_BEHIND (-0.1f)

// The support point of side 1's core against a normal, in side 0's frame. `axes` are side 1's. The closed forms are
// fast paths in front of the table.
CRM_INLINE crmd_vec crmd_lowest_point(const crmd_manifold_input *at, const crmd_axes *axes, crmd_vec normal) {
    const crmd_convex *b = &at->convex[1];
    if (b->type == CRM_BALL) return at->b_in_a->position;
    const crmd_vec down = crmd_axes_undo(axes, crmd_neg(normal));
    const crmd_vec corner = crmd_core_is_segment(b) ? crmd_scale(b->half, copysignf(1, crmd_dot(b->half, down)))
                                                    : crmd_convex_support(b, down);
    return crmd_add(at->b_in_a->position, crmd_axes_apply(axes, corner));
}

// The gap between side 1 and the plane of a face of side 0.
CRM_INLINE float crmd_gap_over(const crmd_manifold_input *at, crmd_vec normal, crmd_vec point) {
    const crmd_vec down = crmd_unrotate(at->b_in_a->rot, crmd_neg(normal));
    return crmd_dot(normal, crmd_sub(at->b_in_a->position, point)) -
           crmd_dot(down, crmd_convex_support(&at->convex[1], down)) - at->convex[0].radius - at->convex[1].radius;
}

// Replaces a manifold with that of a face. In a hollow, the face reaches on under its neighbour, so that what is about
// to run up it has its contact in time. `vouched` says that side 1 is known to be in the face and not beside it.
static void crmd_collide_with_face(const crmd_manifold_input *at, const crmd_vec *corners, int count, crmd_vec normal,
                                   bool hollow, bool vouched, crmd_manifold *out) {
    const crmd_convex *a = &at->convex[0], *b = &at->convex[1];
    const crmd_tolerances tolerances = crmd_tolerances_make(
        a->radius + b->radius, crmd_convex_size(a) + crmd_convex_size(b), at->margin, at->pair->slop);
    const float gap = out->separation, deepest = CRMD_STAND_IN_DEPTH * crm_min(gap, 0) - at->pair->slop;
    const float spread = hollow ? at->margin : 0;
    const crmd_vec toward = crmd_add_scaled(out->normal, normal, -crmd_dot(out->normal, normal));
    crmd_manifold_begin(out, normal, 0, &tolerances);
    crmd_clip_to_face(corners, count, b, at->b_in_a, toward, spread, &tolerances, out);
    out->separation = CRM_HUGE;
    for (int i = 0; i < out->count; i++) out->separation = crm_min(out->separation, out->points[i].separation);
    if (out->separation < deepest && !vouched) out->count = 0;
    if (!out->count) out->separation = gap;
}

// A shape whose centre is behind a one-sided plate passes it, unless it has been buried in the solid there.
static crmd_manifold_status crmd_collide_from_behind(const crmd_manifold_input *at, const crmd_shape_record *shape,
                                                     const crmd_vec *corners, crmd_manifold *out) {
    const crmd_vec center = at->b_in_a->position;
    out->count = 0;
    if (out->separation > 0 || !crmd_convex_nearest(&at->convex[0], center).on_face ||
        !crmd_terrain_contains(at->world, shape, crmd_add(at->part->frame.position, center)))
        return CRMD_MANIFOLD_PASSES_THROUGH;
    crmd_collide_with_face(at, corners, CRMD_DIMENSIONS, at->part->normal, false, true, out);
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// Settles the usual cases from the plate's face alone: the lowest point of side 1 is over it, or is past gentle creases
// whose other plates are the nearer. `out` has the face's normal and the gap along it. False if it takes a full search.
static bool crmd_collide_facet_face(const crmd_manifold_input *at, const crmd_shape_record *shape,
                                    const crmd_vec *corners, const crmd_axes *axes, crmd_vec lowest,
                                    crmd_manifold_status *status, crmd_manifold *out) {
    const crmd_vec face = out->normal;
    const float radius = at->convex[1].radius, facing = crmd_dot(face, at->part->normal) < 0 ? -1.0f : 1.0f;
    float outside = 0, beyond = 0, wedge = CRM_HUGE; // distances from the face, and from the normals of a ridge
    bool hollow = false;
    *status = CRMD_MANIFOLD_PLAIN;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_vec start = corners[(i + 1) % CRMD_DIMENSIONS], across = crmd_facet_side(corners, i);
        if (crmd_dot(across, crmd_sub(lowest, start)) <= 0) continue;
        const crmd_vec side = crmd_direction(across, face);
        const float aside = crmd_dot(side, crmd_sub(crmd_lowest_point(at, axes, side), start));
        out->separation = crm_max(out->separation, aside - radius);
        if (out->separation > at->margin) return true;
        const float sine = facing * crmd_facet_fold(at->world, crmd_terrain_of(at->world, shape), at->part, i);
        if (crm_abs(sine) > 1) return false;
        if (sine < -CRMD_LEVEL) {
            const float cosine = crm_sqrt(1 - sine * sine);
            const crmd_vec next = crmd_add_scaled(crmd_scale(face, cosine), side, -sine);
            const crmd_vec foot = crmd_sub(crmd_lowest_point(at, axes, next), start);
            wedge = crm_min(wedge, cosine * crmd_dot(foot, side) + sine * crmd_dot(foot, face));
            if (wedge <= 0) return false;
            out->separation = crm_max(out->separation, crmd_dot(foot, next) - radius);
        }
        hollow |= sine > CRMD_LEVEL;
        outside = crm_max(outside, crmd_dot(side, crmd_sub(lowest, start)));
        beyond = crm_max(beyond, aside - (sine > CRMD_LEVEL ? at->margin : CRMD_FLUSH_SLOPS * at->pair->slop));
        out->normal = crmd_add(out->normal, side);
        *status = CRMD_MANIFOLD_EDGE_CORRECTED;
    }
    *at->skip_distance = crm_min(wedge, crm_max(beyond, crm_min(outside, CRMD_RECYCLE_SLOPS * at->pair->slop)));
    if (beyond > 0) return true;
    crmd_collide_with_face(at, corners, CRMD_DIMENSIONS, face, hollow, true, out);
    return !out->count || out->separation > -CRMD_TRUSTED_SLOPS * at->pair->slop;
}

static crmd_manifold_status crmd_collide_facet(const crmd_manifold_input *at, const crmd_shape_record *shape,
                                               crmd_axis_cache *cache, crmd_manifold *out) {
    const crmd_part *part = at->part;
    const float slop = at->pair->slop;
    crmd_vec corners[CRMD_DIMENSIONS];
    for (int i = 0; i < CRMD_DIMENSIONS; i++) corners[i] = crmd_sub(part->facet.corners[i], part->frame.position);
    const bool behind = crmd_dot(part->normal, crmd_sub(at->b_in_a->position, corners[0])) < 0;
    const crmd_axes axes = crmd_rot_axes(at->b_in_a->rot);
    const crmd_vec face = behind ? crmd_neg(part->normal) : part->normal, lowest = crmd_lowest_point(at, &axes, face);
    const float height = crmd_dot(face, crmd_sub(lowest, corners[0])) - at->convex[1].radius;
    out->normal = face;
    out->separation = height;
    out->count = 0;
    if (height > crm_max(at->margin, CRMD_MIN_POINT_SLOPS * slop))
        return behind && part->one_sided ? CRMD_MANIFOLD_PASSES_THROUGH : CRMD_MANIFOLD_PLAIN;
    crmd_manifold_status status = CRMD_MANIFOLD_PLAIN;
    if (!(behind && part->one_sided) && crmd_collide_facet_face(at, shape, corners, &axes, lowest, &status, out)) {
        out->normal = face;
        return status;
    }

    *at->skip_distance = 0;
    crmd_build_part_hull(at->part);
    crmd_collide(&at->convex[0], &at->convex[1], *at->b_in_a, at->margin, slop, cache, out);
    if (out->separation < height - CRMD_FLUSH_SLOPS * slop) {
        // The last axis was trusted for too long: the shape has slid on over the plate.
        cache->bits = 0;
        crmd_collide(&at->convex[0], &at->convex[1], *at->b_in_a, at->margin, slop, cache, out);
    }
    if (behind && part->one_sided) return crmd_collide_from_behind(at, shape, corners, out);
    if (out->separation > at->margin && !out->count) return CRMD_MANIFOLD_PLAIN;

    const crmd_crease crease = crmd_part_crease(at->world, shape, part, out->normal, face);
    if (crease.over_normal <= CRMD_LEVEL) return crease.open ? CRMD_MANIFOLD_AT_OPEN_EDGE : CRMD_MANIFOLD_PLAIN;
    if (crease.over_face > -CRMD_SHARP_CREASE && crmd_dot(out->normal, face) > CRMD_BEHIND) {
        crmd_collide_with_face(at, corners, CRMD_DIMENSIONS, face, crease.over_face > CRMD_LEVEL, false, out);
    } else {
        out->count = 0;
        out->normal = face;
    }
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// The open face of a tile that side 1 is least behind, among those that it could have come through; or -1.
static int crmd_best_tile_face(const crmd_manifold_input *at, const crmd_shape_record *shape, crmd_vec hidden,
                               bool inside) {
    crmd_vec corners[CRMD_MAX_CORNERS], normal = crmd_zero();
    float widest = -CRM_HUGE;
    int best = -1;
    for (int face = 0; crmd_convex_face(&at->convex[0], face, corners, &normal); face++) {
        const bool in_front = crmd_dot(normal, crmd_sub(at->b_in_a->position, corners[0])) > 0;
        if (!inside && (!in_front || crmd_dot(normal, hidden) < CRMD_BEHIND)) continue;
        const float gap = crmd_gap_over(at, normal, corners[0]);
        if (gap <= widest || crmd_part_hides(at->world, shape, at->part, crmd_rotate(at->part->frame.rot, normal)))
            continue;
        widest = gap;
        best = face;
    }
    return best;
}

static crmd_manifold_status crmd_collide_tile(const crmd_manifold_input *at, const crmd_shape_record *shape,
                                              crmd_manifold *out) {
    const crmd_rot rot = at->part->frame.rot;
    const crmd_vec hidden = crmd_rotate(rot, out->normal);
    if ((out->separation > at->margin && !out->count) || !crmd_part_hides(at->world, shape, at->part, hidden))
        return CRMD_MANIFOLD_AT_OPEN_EDGE;
    const bool inside = out->separation < 0 && crmd_convex_nearest(&at->convex[0], at->b_in_a->position).distance <= 0;
    crmd_vec corners[CRMD_MAX_CORNERS], normal = crmd_zero();
    const int count =
        crmd_convex_face(&at->convex[0], crmd_best_tile_face(at, shape, out->normal, inside), corners, &normal);
    if (count) {
        const crmd_crease crease = crmd_part_crease(at->world, shape, at->part, hidden, crmd_rotate(rot, normal));
        crmd_collide_with_face(at, corners, count, normal, crease.over_face > CRMD_LEVEL, inside, out);
    } else if (!inside) {
        out->count = 0; // one that is walled in keeps its contact, and so does not fall through the solid
    }
    return CRMD_MANIFOLD_EDGE_CORRECTED;
}

// Between two boxes, along each axis of the first.
CRM_INLINE crmd_vec crmd_block_gaps(crmd_vec half_a, crmd_vec half_b, crmd_frame b_in_a) {
    return crmd_sub(crmd_abs(b_in_a.position), crmd_add(half_a, crmd_box_extent(half_b, b_in_a.rot)));
}

// Whether two boxes overlap by no more than flush along two axes at once. Either could be the one that they close on.
CRM_INLINE bool crmd_blocks_are_cornered(crmd_vec gaps, float slop) {
    int open = 0;
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) open += crmd_at(gaps, axis) > -CRMD_FLUSH_SLOPS * slop;
    return open > 1;
}

bool crmd_blocks_graze(const crmd_world *world, const crmd_pair *pair) {
    const crmd_shape_record *a = &world->shapes.record[pair->shape[0]], *b = &world->shapes.record[pair->shape[1]];
    if (a->type != CRM_BOX || b->type != CRM_BOX || a->radius + b->radius > 0) return false;
    const crmd_vec gaps =
        crmd_block_gaps(a->half, b->half, crmd_frame_between(crmd_shape_frame(world, a), crmd_shape_frame(world, b)));
    return crmd_blocks_are_cornered(gaps, pair->slop) && crmd_smallest(crmd_abs(gaps)) < CRMD_FLUSH_SLOPS * pair->slop;
}

// A one-way shape catches only what is no more than a slop into it, and then holds it however deep it is pressed.
static bool crmd_one_way_holds(const crmd_manifold_input *at, bool mended, const crmd_manifold *out) {
    const crmd_pair *pair = at->pair;
    if (pair->traits & CRMD_DROPPING) return false;
    for (int side = 0; side < 2; side++) {
        const crmd_shape_record *shape = crmd_pair_shape(at->world, pair, side);
        const crmd_vec up = side ? crmd_neg(crmd_rotate(at->b_in_a->rot, shape->one_way)) : shape->one_way;
        if (crmd_is_one_way(shape) && crmd_dot(up, out->normal) < CRMD_ONE_WAY_COSINE) return false;
    }
    if (at->world->pairs.flags[pair - at->world->pairs.pair] & (CRMD_PAIR_LINKED | CRMD_PAIR_TOUCHING)) return true;
    const float gap = mended && !out->count
                          ? crmd_gap_over(at, out->normal, crmd_convex_support(&at->convex[0], out->normal))
                          : out->separation;
    return gap >= -pair->slop;
}

crmd_manifold_status crmd_collide_special_pair(const crmd_manifold_input *at, crmd_axis_cache *cache,
                                               crmd_manifold *out) {
    const crmd_pair *pair = at->pair;
    const crmd_shape_record *shape = &at->world->shapes.record[pair->shape[0]];
    const bool seamed = shape->terrain && !at->part->shape->sensor;
    crmd_manifold_status status = CRMD_MANIFOLD_PLAIN;
    if ((pair->traits & CRMD_ON_TERRAIN) && (!seamed || (pair->traits & CRMD_ONE_WAY))) crmd_build_part_hull(at->part);
    if (seamed && crmd_terrain_kind(shape->type)->faceted) {
        status = crmd_collide_facet(at, shape, cache, out);
    } else {
        crmd_collide(&at->convex[0], &at->convex[1], *at->b_in_a, at->margin, pair->slop, cache, out);
        if (seamed) status = crmd_collide_tile(at, shape, out);
    }
    if (status <= CRMD_MANIFOLD_AT_OPEN_EDGE && (pair->traits & CRMD_SHARP_BOXES) &&
        crmd_blocks_are_cornered(crmd_block_gaps(at->convex[0].half, at->convex[1].half, *at->b_in_a), pair->slop))
        status = CRMD_MANIFOLD_CORNER_TO_CORNER;
    else if ((pair->traits & CRMD_ONE_WAY) && !crmd_one_way_holds(at, status == CRMD_MANIFOLD_EDGE_CORRECTED, out))
        status = CRMD_MANIFOLD_PASSES_THROUGH;
    if (status >= CRMD_MANIFOLD_CORNER_TO_CORNER) out->count = 0;
    return status;
}
