// On a curve whose radius R is more than the height of its centre of mass, a body rocks. Its contact moves over it at
// R w, and that is what rights it. A point that stayed where the step began would right it late, so it would rock ever
// harder. The point is therefore put ahead.
//
// That is an explicit spring, of stiffness R times the load, and on a gentle curve it is too stiff for the step: the
// point would leap from end to end. So it also becomes a patch, which widens with that stiffness. The points of the
// patch have their true gaps, and the body rolls on them as on a polygon.
#include "collision/rocking.h"

#include "collision/pairs.h"
#include "geometry/nearest.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "world/tuning.h"

// In steps: how far ahead a point is put. At a half, rocking would neither grow nor fade.
#define CRMD_ROCKING_LEAD 0.8f

// The square of the phase, in radians, through which rocking goes in a step when its patch has the full width. The gap
// at the edge of that is the touching distance.
#define CRMD_STIFF_ROCKING 0.25f

// The least curvature that a direction is taken to have, as a fraction of the shape's least that is not zero.
#define CRMD_STRAIGHT_CURVATURE 0.02f

// A cylinder or cone whose axis is within this cosine of the normal stands on its cap.
#define CRMD_UPRIGHT_COSINE 0.99f

// A body with more contacts and joints than its support and one load is steadied by them. It is not worth looking at
// each of those in a pile.
enum { CRMD_MAX_ROCKER_CONSTRAINTS = 2 };

// A shape that rocks, and the curve under it. Frames and points are from the centre of the former's body, in world
// axes, and points are on its core.
typedef struct crmd_rocker {
    crmd_convex shape, curve;
    crmd_frame frame, curve_frame;
    crmd_vec normal; // out of the curve
    crmd_vec lead;   // for each unit of the curve's radius
    crmd_inertia inverse_inertia;
    float size, curve_radius;
    float load; // times the square of the step
    float touching_distance;
} crmd_rocker;

static crmd_nearest crmd_nearest_on_curve(const crmd_rocker *rocker, crmd_vec point) {
    const crmd_vec surface = crmd_add_scaled(point, rocker->normal, -rocker->shape.radius);
    return crmd_convex_nearest(&rocker->curve, crmd_frame_local(rocker->curve_frame, surface));
}

// How far the curve has dropped from its tangent plane at one point, by another. Its normal turns in proportion to
// their distance, so that is half the product of the two.
static float crmd_drop_of_curve(const crmd_rocker *rocker, crmd_vec from, crmd_vec to) {
    const crmd_vec turn =
        crmd_sub(crmd_nearest_on_curve(rocker, to).normal, crmd_nearest_on_curve(rocker, from).normal);
    return 0.5f * crmd_dot(crmd_sub(to, from), crmd_rotate(rocker->curve_frame.rot, turn));
}

// The curve's own radius at a point, along a direction.
static float crmd_radius_along(const crmd_rocker *rocker, crmd_vec point, crmd_vec direction) {
    const float squared = 2 * rocker->curve_radius * rocker->touching_distance;
    const float drop = crmd_drop_of_curve(rocker, point, crmd_add_scaled(point, direction, crm_sqrt(squared)));
    return 0.5f * squared / crm_max(drop, CRMD_STRAIGHT_CURVATURE * rocker->touching_distance);
}

// Moves a point over the shape, no further than to its edge. It is looked for from below, so that it does not go on up
// the side.
static crmd_vec crmd_move_over_shape(const crmd_rocker *rocker, crmd_vec point, crmd_vec move) {
    const crmd_vec below = crmd_add_scaled(crmd_add(point, move), rocker->normal, -crmd_length(move));
    const crmd_nearest nearest = crmd_convex_nearest(&rocker->shape, crmd_frame_local(rocker->frame, below));
    return crmd_add_scaled(below, crmd_rotate(rocker->frame.rot, nearest.normal), -nearest.distance);
}

// Turns a point into the two ends of its patch along a direction. A patch that the point outruns is of no use, since
// its load would be handed to the rear end in each step; unless rocking is stiff, when it reaches back to the point. A
// corner of the shape, which is under the line between the ends, stays as the rear one.
static void crmd_spread_point(const crmd_rocker *rocker, crmd_vec direction, crmd_vec *point, crmd_vec *ahead) {
    if (crmd_dot(rocker->lead, direction) < 0) direction = crmd_neg(direction);
    const float radius = crmd_radius_along(rocker, *point, direction);
    const crmd_spin axis = crmd_cross(direction, rocker->normal);
    const float stiffness = radius * rocker->load *
                            crmd_spin_dot(axis, crmd_inertia_apply(rocker->inverse_inertia, axis)) / CRMD_STIFF_ROCKING;
    const float lead = crm_min(radius * crmd_dot(rocker->lead, direction), rocker->size);
    float half =
        crm_min(crm_sqrt(2 * radius * rocker->touching_distance * crm_clamp(stiffness, 0, 1)), 2 * rocker->size);
    if (half < lead) half = stiffness < 1 ? 0 : lead;

    *ahead = crmd_move_over_shape(rocker, *point, crmd_scale(direction, lead + half));
    const crmd_vec behind = crmd_move_over_shape(rocker, *ahead, crmd_scale(direction, -2 * half));
    const float fraction = crmd_dot(crmd_sub(*point, behind), direction) *
                           crm_inverse_or_zero(crmd_dot(crmd_sub(*ahead, behind), direction));
    const crmd_vec on_line = crmd_lerp(behind, *ahead, crm_clamp(fraction, 0, 1));
    if (crmd_dot(crmd_sub(on_line, *point), rocker->normal) < 2 * rocker->touching_distance) *point = behind;
}

// The directions in which `count` points can move over the shape, and do not yet span. A shape that lies along its axis
// rolls freely about that.
static int crmd_rocking_directions(const crmd_rocker *rocker, const crmd_vec *points, int count,
                                   crmd_vec directions[CRMD_DIMENSIONS - 1]) {
    const bool is_segment = crmd_core_is_segment(&rocker->shape);
    if (is_segment || crmd_is_revolved(rocker->shape.type)) {
        const crmd_vec axis =
            crmd_rotate(rocker->frame.rot, is_segment ? crmd_direction(rocker->shape.half, crmd_zero()) : crmd_unit(1));
        const float cosine = crmd_dot(axis, rocker->normal);
        if (is_segment || crm_abs(cosine) < CRMD_UPRIGHT_COSINE) {
            directions[0] = crmd_direction(crmd_add_scaled(axis, rocker->normal, -cosine), crmd_zero());
            return count == 1 || CRMD_DIMENSIONS == 2;
        }
    }
    crmd_tangents(rocker->normal, directions);
    if (count != 2 || CRMD_DIMENSIONS == 2) return CRMD_DIMENSIONS - 1;
    const crmd_vec line = crmd_sub(points[1], points[0]), first = directions[0], last = directions[CRMD_DIMENSIONS - 2];
    const crmd_vec across = crmd_sub(crmd_scale(first, crmd_dot(line, last)), crmd_scale(last, crmd_dot(line, first)));
    directions[0] = crmd_direction(across, first);
    return 1;
}

// Fills in the rocker on a side of a manifold. False if that side cannot rock on the other.
static bool crmd_find_rocker(const crmd_world *world, const crmd_pair *pair, const crmd_world_manifold *manifold,
                             int side, float normal_force, crmd_rocker *rocker) {
    const crmd_shape_record *shape = &world->shapes.record[pair->shape[side]],
                            *curve = &world->shapes.record[pair->shape[1 - side]];
    int deepest = 0;
    for (int i = 1; i < manifold->count; i++)
        if (manifold->points[i].separation < manifold->points[deepest].separation) deepest = i;
    const crmd_vec point = manifold->points[deepest].arm[side];
    rocker->normal = side ? manifold->normal : crmd_neg(manifold->normal);
    rocker->curve_radius = crmd_curvature_radius(curve);
    if (rocker->curve_radius < shape->radius - crmd_dot(point, rocker->normal)) return false;

    rocker->shape = crmd_shape_convex(world, shape);
    rocker->curve = crmd_shape_convex(world, curve);
    rocker->frame =
        crmd_frame_mul(crmd_frame_make(crmd_zero(), manifold->body[side].rot), crmd_shape_local_frame(world, shape));
    rocker->curve_frame =
        crmd_dframe_between(crmd_dframe_make(manifold->body[side].position, crmd_rot_identity()),
                            crmd_dframe_mul(manifold->body[1 - side], crmd_shape_local_frame(world, curve)));
    rocker->lead = crmd_scale(crmd_spin_cross(world->bodies.velocity[shape->body].angular, rocker->normal),
                              CRMD_ROCKING_LEAD * world->seconds);
    rocker->inverse_inertia = world->bodies.inverse_mass[shape->body].angular;
    rocker->size = shape->max_extent;
    rocker->load = normal_force * world->seconds * world->seconds;
    rocker->touching_distance = CRMD_TOUCHING_SLOPS * pair->slop;
    return !crmd_nearest_on_curve(rocker, point).on_face;
}

// Only the rocker's arms move. Those of the curve stay where its own spin moves nothing along the normal. A manifold
// with no room for patches is only led.
static bool crmd_spread_points(const crmd_rocker *rocker, int side, crmd_world_manifold *manifold) {
    const int count = manifold->count;
    crmd_vec starts[CRMD_MAX_POINTS], points[CRMD_MAX_POINTS], directions[CRMD_DIMENSIONS - 1];
    for (int i = 0; i < count; i++)
        points[i] = starts[i] = crmd_move_over_shape(rocker, manifold->points[i].arm[side], crmd_zero());
    const int direction_count = crmd_rocking_directions(rocker, starts, count, directions);
    if (!direction_count) return false;
    const bool has_room = 2 * count <= CRMD_MAX_POINTS;
    for (int i = 0; i < count && !has_room; i++)
        points[i] = crmd_move_over_shape(rocker, starts[i], crmd_scale(rocker->lead, rocker->curve_radius));
    for (int axis = 0; axis < direction_count && has_room; axis++) {
        for (int i = 0; i < manifold->count; i++)
            crmd_spread_point(rocker, directions[axis], &points[i], &points[manifold->count + i]);
        manifold->count *= 2;
    }
    for (int i = manifold->count - 1; i >= 0; i--) {
        const crmd_vec start = starts[i % count];
        const float gap = has_room ? crmd_drop_of_curve(rocker, start, points[i]) : 0;
        const crmd_vec move = crmd_add_scaled(crmd_sub(points[i], start), rocker->normal, gap);
        manifold->points[i] = manifold->points[i % count];
        manifold->points[i].arm[side] = crmd_add(manifold->points[i].arm[side], move);
        manifold->points[i].separation += crmd_dot(move, rocker->normal);
    }
    return true;
}

bool crmd_lead_rocking_contact(const crmd_world *world, int index, float normal_force, crmd_world_manifold *manifold) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const crmd_shape_record *shapes[2] = {&world->shapes.record[pair->shape[0]], &world->shapes.record[pair->shape[1]]};
    const float radius[2] = {crmd_curvature_radius(shapes[0]), crmd_curvature_radius(shapes[1])};
    const bool fixed = (world->pairs.flags[index] & CRMD_PAIR_FIXED) != 0;
    const int side = fixed || radius[0] > radius[1];
    if (radius[1 - side] == 0 || shapes[side]->type == CRM_BALL || shapes[0]->terrain || shapes[1]->terrain)
        return false;
    if (crmd_is_vast_curve(world, shapes[0], shapes[1], pair->slop)) return false;
    const crmd_body_record *body = &world->bodies.record[shapes[side]->body];
    if (!fixed && body->dynamic_constraints + body->fixed_constraints > CRMD_MAX_ROCKER_CONSTRAINTS) return false;
    crmd_rocker rocker;
    return crmd_find_rocker(world, pair, manifold, side, normal_force, &rocker) &&
           crmd_spread_points(&rocker, side, manifold);
}
