// Shape casts by conservative advancement.
//
// Touching is not overlap. A shape is stopped only by what it would go on to penetrate by more than the tolerance, so
// it slides over seams and through gaps of its own size; but it is then stopped at the surface itself, with no skin.
#include "geometry/shape_cast.h"

#include "geometry/convex.h"
#include "geometry/nearest.h"
#include "geometry/ray.h"

// The tolerance as a fraction of the shape's minimum extent. Unseen at any scale, and far above rounding.
#define CRMD_TOLERANCE_FRACTION 0.001f

// In tolerances: how far past its end a move is followed to learn whether it is heading in. Only an approach flatter
// than one in this many can end in the surface.
#define CRMD_LOOK_AHEAD 256

// In tolerances: a separation at which rounding no longer upsets the direction between two nearest points.
#define CRMD_FAR_APART 64

float crmd_probe_tolerance(const crmd_placed_convex *moving) {
    const crmd_convex *convex = &moving->convex;
    const float max_extent = crmd_convex_max_extent(convex) + convex->radius;
    const float min_extent =
        crmd_convex_kind(convex->type)->flat ? max_extent : crm_min(crmd_convex_min_extent(convex), max_extent);
    return crm_max(CRMD_TOLERANCE_FRACTION * min_extent,
                   crmd_min_tolerance(max_extent + crmd_magnitude(moving->frame.position)));
}

void crmd_query_manifold(const crmd_convex *a, const crmd_convex *b, crmd_frame b_in_a, float margin, float tolerance,
                         crmd_manifold *out) {
    crmd_axis_cache cache = {0};
    crmd_collide(a, b, b_in_a, margin, tolerance, &cache, out);
}

crmd_point_pair crmd_point_pair_of(const crmd_placed_convex *a, const crmd_convex *b, const crmd_manifold *manifold,
                                   int index) {
    const crmd_vec normal = manifold->normal;
    const crmd_point_pair pair = {
        crmd_frame_point(a->frame, crmd_add_scaled(manifold->points[index].on_a, normal, a->convex.radius)),
        crmd_frame_point(a->frame, crmd_add_scaled(manifold->points[index].on_b, normal, -b->radius)),
        manifold->points[index].separation};
    return pair;
}

crmd_point_pair crmd_nearest_points(const crmd_placed_convex *a, const crmd_placed_convex *b, float tolerance,
                                    crmd_vec *normal) {
    // Between sharp shapes a manifold accepts an axis that is nearly the best. Any radius at all
    // makes it find the best.
    crmd_placed_convex rounded = *a;
    rounded.convex.radius = crm_max(a->convex.radius, CRM_TINY);
    const crmd_frame between = crmd_frame_between(a->frame, b->frame);
    const float span =
        crmd_length(between.position) + crmd_convex_max_extent(&a->convex) + crmd_convex_max_extent(&b->convex);
    crmd_manifold manifold;
    crmd_query_manifold(&rounded.convex, &b->convex, between, 2 * span, tolerance, &manifold);
    int nearest = 0;
    for (int i = 1; i < manifold.count; i++)
        if (manifold.points[i].separation < manifold.points[nearest].separation) nearest = i;
    if (!manifold.count) {
        manifold.points[0].on_b = crmd_frame_point(
            between, crmd_convex_support(&b->convex, crmd_unrotate(between.rot, crmd_neg(manifold.normal))));
        manifold.points[0].on_a = crmd_add_scaled(manifold.points[0].on_b, manifold.normal,
                                                  -manifold.separation - a->convex.radius - b->convex.radius);
    }
    // Far apart, a face's normal ties with the best axis while its point is well past the face's edge.
    if (manifold.separation > CRMD_FAR_APART * tolerance) {
        crmd_vec *on_a = &manifold.points[nearest].on_a, *on_b = &manifold.points[nearest].on_b;
        const crmd_nearest to_a = crmd_convex_nearest(&a->convex, *on_b);
        *on_a = crmd_add_scaled(*on_b, to_a.normal, -to_a.distance);
        const crmd_nearest to_b = crmd_convex_nearest(&b->convex, crmd_frame_local(between, *on_a));
        manifold.normal = crmd_neg(crmd_rotate(between.rot, to_b.normal));
        manifold.separation = to_b.distance - a->convex.radius - b->convex.radius;
        *on_b = crmd_add_scaled(*on_a, manifold.normal, to_b.distance);
    }
    *normal = crmd_rotate(a->frame.rot, manifold.normal);
    crmd_point_pair pair = crmd_point_pair_of(a, &b->convex, &manifold, nearest);
    pair.separation = manifold.separation;
    return pair;
}

// A moving shape's line in an obstacle's frame.
typedef struct crmd_approach {
    const crmd_convex *obstacle, *moving;
    crmd_frame start;
    crmd_vec direction;
    float tolerance;
    float distance;         // reached so far
    crmd_manifold manifold; // there
} crmd_approach;

CRM_INLINE void crmd_approach_measure(crmd_approach *approach) {
    const crmd_vec position = crmd_add_scaled(approach->start.position, approach->direction, approach->distance);
    crmd_query_manifold(approach->obstacle, approach->moving, crmd_frame_make(position, approach->start.rot), 0,
                        approach->tolerance, &approach->manifold);
}

// Advances until the separation is within `precision` of `target`, and returns the distance at which it is the target;
// or CRM_HUGE if that is past `limit`. Each step is
//     distance += (separation - target) / -dot(normal, direction).
// The separation along any axis bounds the true one from below, so this is Newton's method on a convex function (as in
// van den Bergen, "Ray Casting against General Convex Objects", 2004).
static float crmd_approach_until(crmd_approach *approach, float target, float precision, float limit) {
    for (int iteration = 0;; iteration++) {
        const float remaining = approach->manifold.separation - target;
        const float closing = -crmd_dot(approach->manifold.normal, approach->direction);
        if (remaining <= 0) return approach->distance;
        const bool arrives = closing > 0 && remaining <= closing * (limit - approach->distance);
        if (!arrives) return CRM_HUGE;
        const float next = approach->distance + remaining / closing;
        if (remaining <= precision || iteration == CRMD_NEWTON_ITERATIONS) return next;
        approach->distance = next;
        crmd_approach_measure(approach);
    }
}

void crmd_stop_at_plane(crmd_vec normal, float separation, crmd_vec direction, float tolerance,
                        crmd_cast_result *stop) {
    const float closing = -crmd_dot(normal, direction);
    if (closing <= 0 || separation < -crm_min(2 * tolerance, closing * stop->distance)) return;
    stop->distance = crm_max(stop->distance + crm_min(separation, 0) / closing, 0);
    stop->normal = normal;
}

bool crmd_cast_convex(const crmd_placed_convex *moving, crmd_vec direction, float length,
                      const crmd_placed_convex *obstacle, float tolerance, crmd_cast_result *stop) {
    crmd_approach approach;
    approach.obstacle = &obstacle->convex;
    approach.moving = &moving->convex;
    approach.start = crmd_frame_between(obstacle->frame, moving->frame);
    approach.direction = crmd_unrotate(obstacle->frame.rot, direction);
    approach.tolerance = tolerance = crm_max(crmd_tolerance_against(&obstacle->convex, tolerance),
                                             crmd_min_tolerance(crmd_magnitude(approach.start.position)));
    approach.distance = 0;
    crmd_approach_measure(&approach);
    stop->initial_separation = approach.manifold.separation;
    stop->normal = crmd_rotate(obstacle->frame.rot, approach.manifold.normal);

    stop->distance = crmd_approach_until(&approach, 0, tolerance / 8, length);
    if (stop->distance == CRM_HUGE) return false;
    crmd_vec normal = approach.manifold.normal;
    const float depth = crm_min(stop->initial_separation, 0) - tolerance;
    stop->deep_distance = crmd_approach_until(&approach, depth, tolerance / 4, length + CRMD_LOOK_AHEAD * tolerance);
    if (stop->deep_distance == CRM_HUGE) return false;

    // Where two sharp corners meet, several axes touch. The one that counts is that along which it would go deep.
    const crmd_vec deeper = approach.manifold.normal;
    const float separation_at_touch =
        approach.manifold.separation - crmd_dot(deeper, approach.direction) * (approach.distance - stop->distance);
    const bool sharp = obstacle->convex.radius + moving->convex.radius == 0;
    if (sharp && separation_at_touch > depth + tolerance / 2) normal = deeper;
    stop->normal = crmd_rotate(obstacle->frame.rot, normal);

    // A round shape that grazes an edge on its way into a face was already in that face's plane.
    const bool enters_face = !sharp && approach.manifold.count && crmd_dot(normal, deeper) < 1 &&
                             crmd_convex_nearest(&obstacle->convex, approach.manifold.points[0].on_b).on_face;
    if (enters_face)
        crmd_stop_at_plane(crmd_rotate(obstacle->frame.rot, deeper), separation_at_touch, direction, tolerance, stop);
    return true;
}

crmd_vec crmd_touch_point(const crmd_placed_convex *moving, const crmd_placed_convex *obstacle, float tolerance) {
    crmd_manifold manifold;
    tolerance = crmd_tolerance_against(&obstacle->convex, tolerance);
    crmd_query_manifold(&obstacle->convex, &moving->convex, crmd_frame_between(obstacle->frame, moving->frame),
                        tolerance, tolerance, &manifold);
    crmd_vec point = crmd_zero();
    if (!manifold.count) return crmd_nearest_points(obstacle, moving, tolerance, &point).on_a;
    for (int i = 0; i < manifold.count; i++)
        point = crmd_lerp(point, crmd_point_pair_of(obstacle, &moving->convex, &manifold, i).on_a, 1 / (float)(i + 1));
    return point;
}
