// A convex shape is nearest to a surface of facets at features of three kinds:
//
//   a corner of the shape over a facet
//   an edge of the shape that crosses a convex edge of the surface
//   in 3D, a face of the shape over a corner of the surface that has convex edges
//
// Flat and concave edges give no point and no normal of their own, so nothing can catch on them, and a crate on a flat
// mesh has its four corners however many triangles are under it. A normal at a convex edge is kept between those of the
// two facets.
#include "collision/smooth_facets.h"

#include "collision/special_manifolds.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/manifold.h"
#include "geometry/polytope.h"
#include "geometry/support_x8.h"
#include "geometry/wireframe.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/tuning.h"

// A corner of the surface gives a point if the shape's face is tilted from the facet by no more than this many times
// the angles of the convex edges there. The corners that the face would tip onto next are then among the points.
#define CRMD_CORNER_CONE_FACTOR 2.0f

// The plane through an edge of each facet, at right angles to the facet.
typedef struct crmd_facet_side_x8 {
    crmd_vec_x8 outward, local; // its unit normal, in the terrain's axes and in the shape's
    crm_lanes offset;           // along that, from the shape's centre
    crm_lanes fall;             // the tangent of the angle by which the neighbour falls away, if it does
    crm_lanes extension;        // how far past the edge the facet's plane stands in for the surface
    unsigned convex;            // a bit for each lane
} crmd_facet_side_x8;

typedef struct crmd_smooth_batch {
    const crmd_near_search *search;
    const crmd_wireframe *core;
    const crmd_facet_batch *batch;
    crmd_vec_x8 normal, local_normal; // towards the shape
    crm_lanes offset;                 // of the plane along that, grown by the shape's radius
    crmd_facet_side_x8 sides[CRMD_DIMENSIONS];
    float reach, slop;
    unsigned lanes, left; // that are being collided, and that are left to the general routine
    unsigned any_convex;
    crmd_facet_points *points;
} crmd_smooth_batch;

CRM_INLINE float crmd_lane(crm_lanes lanes, int lane) {
    float values[CRM_LANES];
    crm_lanes_store(values, lanes);
    return values[lane];
}

CRM_INLINE unsigned crmd_lanes_under(crm_lanes values, float limit) {
    return crm_lanes_bits(crm_lanes_less(values, crm_lanes_splat(limit)));
}

CRM_INLINE void crmd_leave_lanes(crmd_smooth_batch *smooth, unsigned lanes) {
    smooth->left |= lanes & smooth->lanes;
    smooth->lanes &= ~lanes;
}

// Sets the side that is opposite a corner, and leaves the facets where it is sharp or open and the shape is near it.
CRM_INLINE void crmd_set_facet_side(crmd_smooth_batch *smooth, int corner) {
    const crmd_facet_data_x8 *facets = &smooth->batch->facets;
    crmd_facet_side_x8 *side = &smooth->sides[corner];
    const crmd_vec_x8 across = crmd_facet_outward_x8(facets->corners, facets->normal, corner);
    side->outward = crmd_vec_x8_scale(across, crm_lanes_inverse(crmd_vec_x8_length(across)));
    side->local = crmd_into_shape_x8(smooth->search, side->outward);
    side->offset = crmd_vec_x8_dot(side->outward, facets->corners[(corner + 1) % CRMD_DIMENSIONS]);

    const crm_lanes sine = crm_lanes_mul(smooth->batch->facing, facets->edge_rises[corner]);
    const crm_lanes convex = crm_lanes_less(sine, crm_lanes_splat(-CRMD_COPLANAR_SINE));
    const crm_lanes concave = crm_lanes_less(crm_lanes_splat(CRMD_COPLANAR_SINE), sine);
    const crm_lanes rough = crm_lanes_or(crm_lanes_less(sine, crm_lanes_splat(-CRMD_SMOOTH_RIDGE_SINE)),
                                         crm_lanes_less(crm_lanes_splat(1), sine));
    const crm_lanes fall =
        crm_lanes_clamp(crm_lanes_neg(sine), crm_lanes_zero(), crm_lanes_splat(CRMD_SMOOTH_RIDGE_SINE));
    side->fall =
        crm_lanes_keep(convex, crm_lanes_add_mul(fall, crm_lanes_scale(fall, 0.5f), crm_lanes_mul(fall, fall)));
    // What is about to run up the far side of a concave edge must have its contact in time.
    const float flush = CRMD_FLUSH_SLOPS * smooth->slop + smooth->search->rounding;
    side->extension = crm_lanes_select(concave, crm_lanes_splat(smooth->reach),
                                       crm_lanes_select(convex, crm_lanes_zero(), crm_lanes_splat(flush)));
    side->convex = crm_lanes_bits(convex) & ~crm_lanes_bits(rough);
    smooth->any_convex |= side->convex;
    if (!(crm_lanes_bits(rough) & smooth->lanes)) return;
    const crm_lanes inside = crm_lanes_sub(side->offset, crmd_convex_support_x8(&smooth->search->convex, &side->local));
    crmd_leave_lanes(smooth,
                     crm_lanes_bits(rough) & crmd_lanes_under(inside, smooth->search->convex.radius + smooth->reach));
}

// How far a point of the core, in the shape's frame, is past a side.
CRM_INLINE crm_lanes crmd_past_side(const crmd_facet_side_x8 *side, crmd_vec point) {
    return crm_lanes_sub(crmd_vec_x8_dot(side->local, crmd_vec_x8_splat(point)), side->offset);
}

// How a point of the core moves, in the terrain's axes.
CRM_INLINE crmd_vec crmd_point_motion(const crmd_near_search *search, crmd_vec on_core) {
    return crmd_add(crmd_add(search->delta, search->fall), crmd_spin_cross(search->turn, on_core));
}

// Adds a point, unless it stays further off than the margin. One that is deep needs the best of all axes.
static void crmd_add_facet_point(crmd_smooth_batch *smooth, int lane, crmd_vec on_core, crmd_vec normal,
                                 float separation) {
    crmd_facet_points *points = smooth->points;
    if (separation > smooth->search->margin &&
        separation + crmd_dot(normal, crmd_point_motion(smooth->search, on_core)) > smooth->search->margin) {
        points->distance = crm_min(points->distance, separation);
    } else if (separation < -CRMD_CACHED_AXIS_SLOPS * smooth->slop || points->count == CRMD_MAX_FACET_POINTS) {
        crmd_leave_lanes(smooth, 1u << lane);
    } else {
        const crmd_facet_point point = {on_core, normal, separation, lane};
        points->at[points->count++] = point;
    }
}

// The lanes in which a corner that is in the air would come down past a convex edge, where the facet's plane is a
// ghost.
CRM_INLINE unsigned crmd_overshooting_lanes(const crmd_smooth_batch *smooth, crmd_vec on_core, crm_lanes height,
                                            const crm_lanes past[CRMD_DIMENSIONS]) {
    const crmd_vec_x8 motion = crmd_vec_x8_splat(crmd_point_motion(smooth->search, on_core));
    const crm_lanes closing = crm_lanes_neg(crmd_vec_x8_dot(smooth->normal, motion));
    const unsigned lands =
        crm_lanes_bits(crm_lanes_less(height, closing)) & ~crmd_lanes_under(height, CRMD_FLUSH_SLOPS * smooth->slop);
    if (!(lands & smooth->any_convex)) return 0;
    const crm_lanes fraction = crm_lanes_ratio(height, closing);
    unsigned overshoots = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_facet_side_x8 *side = &smooth->sides[i];
        const crm_lanes beyond = crm_lanes_add_mul(past[i], fraction, crmd_vec_x8_dot(side->outward, motion));
        overshoots |= ~crmd_lanes_under(crm_lanes_mul(beyond, side->fall), CRMD_TOUCHING_SLOPS * smooth->slop);
    }
    return overshoots & lands;
}

// A corner that is above a convex edge is over neither facet, so each reaches out to the other's normal. For a round
// shape the edge itself is then what it touches.
static void crmd_collide_corner(crmd_smooth_batch *smooth, crmd_vec corner, crm_lanes height, unsigned lanes) {
    const float radius = smooth->search->convex.radius;
    const crm_lanes above = crm_lanes_max(crm_lanes_offset(height, radius), crm_lanes_zero());
    crm_lanes past[CRMD_DIMENSIONS];
    unsigned over_ridge = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_facet_side_x8 *side = &smooth->sides[i];
        past[i] = crmd_past_side(side, corner);
        lanes &= crmd_lanes_under(crm_lanes_sub(past[i], crm_lanes_add_mul(side->extension, above, side->fall)),
                                  CRMD_TIE_SLOPS * smooth->slop + smooth->search->rounding);
        over_ridge |= side->convex & crm_lanes_bits(crm_lanes_positive(past[i]));
    }
    if (!lanes) return;
    const crmd_vec on_core = crmd_axes_apply(&smooth->search->axes, corner);
    crmd_leave_lanes(smooth,
                     lanes & ((radius > 0 ? over_ridge : 0) | crmd_overshooting_lanes(smooth, on_core, height, past)));
    for (lanes &= smooth->lanes; lanes; lanes &= lanes - 1) {
        const int lane = crm_lowest_bit(lanes);
        crmd_add_facet_point(smooth, lane, on_core, crmd_vec_x8_lane(&smooth->normal, lane), crmd_lane(height, lane));
    }
}

// The part of an edge of the core that is over each facet (Liang and Barsky, 1984), as fractions of the edge.
typedef struct crmd_clipped_edge {
    crm_lanes enter, leave;
    crm_lanes side_leave[CRMD_DIMENSIONS];                     // at which it passes out through each side, or CRM_HUGE
    crm_lanes start[CRMD_DIMENSIONS], change[CRMD_DIMENSIONS]; // how far it is past each side, and the change along it
} crmd_clipped_edge;

// Each facet is widened at its convex edges as for a point at `height`. Returns the lanes where some of it is left.
CRM_INLINE unsigned crmd_clip_edge(const crmd_smooth_batch *smooth, crmd_vec from, crmd_vec span, float height,
                                   crmd_clipped_edge *edge) {
    const crm_lanes huge = crm_lanes_splat(CRM_HUGE), tiny = crm_lanes_splat(1e-9f * smooth->slop);
    edge->enter = crm_lanes_zero();
    edge->leave = crm_lanes_splat(1);
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_facet_side_x8 *side = &smooth->sides[i];
        edge->start[i] = crmd_past_side(side, from);
        const crm_lanes change = edge->change[i] = crmd_vec_x8_dot(side->local, crmd_vec_x8_splat(span));
        const crm_lanes room =
            crm_lanes_sub(crm_lanes_add(side->extension, crm_lanes_scale(side->fall, height)), edge->start[i]);
        const crm_lanes leaves = crm_lanes_positive(change),
                        at = crm_lanes_div(room, crm_lanes_max(crm_lanes_abs(change), tiny));
        edge->side_leave[i] = crm_lanes_select(leaves, at, huge);
        edge->leave = crm_lanes_min(edge->leave, edge->side_leave[i]);
        edge->enter = crm_lanes_max(edge->enter, crm_lanes_select(leaves, crm_lanes_zero(), crm_lanes_neg(at)));
    }
    return ~crm_lanes_bits(crm_lanes_less(edge->leave, edge->enter));
}

// A round edge that is near a convex one is left to the general routine.
static void crmd_check_round_edge(crmd_smooth_batch *smooth, crmd_vec from, crmd_vec span, crm_lanes height,
                                  crm_lanes rise) {
    crmd_clipped_edge edge;
    const unsigned lanes = crmd_clip_edge(smooth, from, span, smooth->search->convex.radius + smooth->reach, &edge);
    const crm_lanes lowest =
        crm_lanes_add(height, crm_lanes_min(crm_lanes_mul(rise, edge.enter), crm_lanes_mul(rise, edge.leave)));
    unsigned over_ridge = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crm_lanes farthest =
            crm_lanes_max(crm_lanes_mul(edge.change[i], edge.enter), crm_lanes_mul(edge.change[i], edge.leave));
        over_ridge |=
            smooth->sides[i].convex & crm_lanes_bits(crm_lanes_positive(crm_lanes_add(edge.start[i], farthest)));
    }
    crmd_leave_lanes(smooth, lanes & over_ridge & crmd_lanes_under(lowest, smooth->reach));
}

// A sharp edge gives a point where it leaves a facet over a convex edge, so that each crossing counts once. If it
// descends with slope m towards that edge, the normal to both edges is along n + m outward.
static void crmd_collide_sharp_edge(crmd_smooth_batch *smooth, crmd_vec from, crmd_vec span, crm_lanes height,
                                    crm_lanes rise) {
    crmd_clipped_edge edge;
    unsigned lanes = crmd_clip_edge(smooth, from, span, 0, &edge) & smooth->lanes & crmd_lanes_under(edge.leave, 1);
    const crm_lanes crossing_height = crm_lanes_add_mul(height, rise, edge.leave);
    lanes &= crmd_lanes_under(crossing_height, smooth->reach);
    for (int i = 0; i < CRMD_DIMENSIONS && lanes; i++) {
        const crmd_facet_side_x8 *side = &smooth->sides[i];
        unsigned crossings = lanes & side->convex & ~crm_lanes_bits(crm_lanes_less(edge.leave, edge.side_leave[i]));
        if (!crossings) continue;
        const crm_lanes slope =
            crm_lanes_clamp(crm_lanes_ratio(crm_lanes_neg(rise), edge.change[i]), crm_lanes_zero(), side->fall);
        const crm_lanes cosine = crm_lanes_inverse(crm_lanes_sqrt(crm_lanes_offset(crm_lanes_mul(slope, slope), 1)));
        const crmd_vec_x8 normal =
            crmd_vec_x8_scale(crmd_vec_x8_add_scaled(smooth->normal, side->outward, slope), cosine);
        const crm_lanes separation = crm_lanes_mul(crossing_height, cosine);
        for (; crossings; crossings &= crossings - 1) {
            const int lane = crm_lowest_bit(crossings);
            const crmd_vec on_core =
                crmd_axes_apply(&smooth->search->axes, crmd_add_scaled(from, span, crmd_lane(edge.leave, lane)));
            crmd_add_facet_point(smooth, lane, on_core, crmd_vec_x8_lane(&normal, lane), crmd_lane(separation, lane));
        }
    }
}

// Collides the faces of the core with one corner of each facet.
static void crmd_collide_facet_corner(crmd_smooth_batch *smooth, int corner) {
    const crmd_facet_side_x8 *one = &smooth->sides[(corner + 1) % CRMD_DIMENSIONS],
                             *other = &smooth->sides[(corner + CRMD_DIMENSIONS - 1) % CRMD_DIMENSIONS];
    unsigned lanes = smooth->lanes & (one->convex | other->convex);
    if (!lanes) return;
    const crmd_near_search *search = smooth->search;
    const crmd_vec_x8 *point = &smooth->batch->facets.corners[corner];
    crm_lanes faces;
    const crm_lanes heights = crmd_highest_faces_x8(smooth->core, crmd_into_shape_x8(search, *point), &faces);
    lanes &= crmd_lanes_under(heights, search->convex.radius + smooth->reach);
    if (search->convex.radius > 0) crmd_leave_lanes(smooth, lanes);
    const crm_lanes cones = crm_lanes_scale(crm_lanes_add(one->fall, other->fall), CRMD_CORNER_CONE_FACTOR);
    for (lanes &= smooth->lanes; lanes; lanes &= lanes - 1) {
        const int lane = crm_lowest_bit(lanes);
        const crmd_vec normal = crmd_neg(
            crmd_axes_apply(&search->axes, crmd_wireframe_face_normal(smooth->core, (int)crmd_lane(faces, lane))));
        const float height = crmd_lane(heights, lane),
                    cone = crm_min(crmd_lane(cones, lane), 2 * CRMD_SMOOTH_RIDGE_SINE);
        const float cosine = crmd_dot(normal, crmd_vec_x8_lane(&smooth->normal, lane));
        if (cosine > 1 - 0.5f * cone * cone)
            crmd_add_facet_point(smooth, lane, crmd_add_scaled(crmd_vec_x8_lane(point, lane), normal, height), normal,
                                 height);
        else if (height < -CRMD_FLUSH_SLOPS * smooth->slop)
            crmd_leave_lanes(smooth, 1u << lane);
        else if (cosine > 1 - 2 * CRMD_SMOOTH_RIDGE_SINE * CRMD_SMOOTH_RIDGE_SINE)
            smooth->points->distance = crm_min(smooth->points->distance, height + smooth->slop);
    }
}

// For each side in turn, a byte of the lanes in which a corner of the core is surely past it (Cohen and Sutherland).
CRM_INLINE uint32_t crmd_outcode(const crmd_smooth_batch *smooth, crmd_vec corner) {
    uint32_t code = 0;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) {
        const crmd_facet_side_x8 *side = &smooth->sides[i];
        const crm_lanes widest =
            crm_lanes_add(side->extension, crm_lanes_scale(side->fall, smooth->search->convex.radius + smooth->reach));
        code |= crm_lanes_bits(crm_lanes_less(widest, crmd_past_side(side, corner))) << 8 * i;
    }
    return code;
}

// Collides the edges that have an end within reach of some facet's plane. `low` has those lanes, for each corner.
static void crmd_collide_edges(crmd_smooth_batch *smooth, const crm_lanes *heights, const uint8_t *low) {
    const crmd_wireframe *core = smooth->core;
    for (int corner = 0; corner < core->corner_count; corner++) {
        if (!(low[corner] & smooth->any_convex)) continue;
        const uint32_t code = crmd_outcode(smooth, core->corners[corner]);
        for (int i = 0; i < crmd_wireframe_degree(core, corner); i++) {
            const int other = crmd_wireframe_neighbor(core, corner, i);
            if (other < corner && (low[other] & smooth->any_convex)) continue;
            const uint32_t both = code & crmd_outcode(smooth, core->corners[other]);
            if (!(~(both | both >> 8 | both >> 16) & smooth->any_convex & smooth->lanes & (low[corner] | low[other])))
                continue;
            const int from = crm_min_int(corner, other), to = corner + other - from;
            const crmd_vec span = crmd_sub(core->corners[to], core->corners[from]);
            const crm_lanes rise = crm_lanes_sub(heights[to], heights[from]);
            if (smooth->search->convex.radius > 0)
                crmd_check_round_edge(smooth, core->corners[from], span, heights[from], rise);
            else
                crmd_collide_sharp_edge(smooth, core->corners[from], span, heights[from], rise);
        }
    }
}

unsigned crmd_collide_smooth_facets(const crmd_near_search *search, crmd_facet_batch *batch, unsigned lanes,
                                    float reach, float slop, crmd_facet_points *points) {
    const crmd_wireframe *core = &search->core;
    crmd_smooth_batch smooth;
    smooth.search = search;
    smooth.core = core;
    smooth.batch = batch;
    smooth.reach = reach;
    smooth.slop = slop;
    smooth.lanes = lanes;
    smooth.left = smooth.any_convex = 0;
    smooth.points = points;
    points->count = 0;
    points->distance = CRM_HUGE;
    if (search->terrain->one_sided) crmd_leave_lanes(&smooth, crmd_lanes_under(batch->facing, 0));
    crmd_load_edge_rises(search->world, search->terrain, smooth.lanes, batch);
    smooth.normal = crmd_vec_x8_scale(batch->facets.normal, batch->facing);
    smooth.local_normal = crmd_into_shape_x8(search, smooth.normal);
    smooth.offset = crm_lanes_offset(crmd_vec_x8_dot(smooth.normal, batch->facets.corners[0]), search->convex.radius);
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) crmd_set_facet_side(&smooth, i);
    smooth.any_convex &= smooth.lanes;

    crm_lanes heights[CRMD_MAX_CORNERS];
    uint8_t low[CRMD_MAX_CORNERS];
    for (int i = 0; i < core->corner_count; i++) {
        heights[i] =
            crm_lanes_sub(crmd_vec_x8_dot(smooth.local_normal, crmd_vec_x8_splat(core->corners[i])), smooth.offset);
        low[i] = (uint8_t)(crmd_lanes_under(heights[i], reach) & smooth.lanes);
        if (low[i]) crmd_collide_corner(&smooth, core->corners[i], heights[i], low[i]);
    }
    if (!(smooth.any_convex & smooth.lanes)) return smooth.left;
    crmd_collide_edges(&smooth, heights, low);
    for (int i = 0; i < CRMD_DIMENSIONS && crmd_wireframe_has_faces(core); i++) crmd_collide_facet_corner(&smooth, i);
    return smooth.left;
}
