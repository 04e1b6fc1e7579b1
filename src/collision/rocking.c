// On a curve whose radius R is more than the height of its centre of mass, a body rocks. Its contact moves over it with
// the centre of that curve, and that is what rights it. A point that stayed where the step began would right it late,
// so it would rock ever harder. The point is therefore put ahead.
//
// That is an explicit spring, of stiffness R times the load, and on a gentle curve it is too stiff for the step: the
// point would leap from end to end. So it also becomes a flat patch, which widens with that stiffness.
#include "collision/rocking.h"

#include "collision/pairs.h"
#include "geometry/nearest.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "world/tuning.h"

// In steps: how far ahead a point is put. At a half, rocking would neither grow nor fade.
#define CRMD_ROCKING_LEAD 0.8f

// The square of the phase, in radians, through which rocking goes in a step when it is stiff. The curve then drops by
// the touching distance under its patch, and by up to half the slop when it is stiffer.
#define CRMD_STIFF_ROCKING 0.25f

// As a fraction of one over the curve's radius: the curvature under which a direction is straight. Nothing rocks along
// that, and a point that was led along it would pass the curve's end.
#define CRMD_STRAIGHT_CURVATURE 0.02f

// A cylinder or cone touches with its cap or its side if the normal is within this cosine of theirs.
#define CRMD_SQUARELY_COSINE 0.99f

// A shape that rocks, and the curve under it. Frames and points are from the centre of the former's body, in world
// axes, and points are on its core.
typedef struct crmd_rocker {
    crmd_convex shape, curve;
    crmd_frame frame, curve_frame;
    crmd_vec normal;     // out of the curve
    crmd_vec slip, roll; // over the lead: of the curve's surface along the shape; and for each unit of its radius
    crmd_inertia inverse_inertia;
    float size, curve_radius;
    float load; // times the square of the step
    float slop;
    bool on_side;     // of a cylinder or cone
    bool turns_along; // the curve's body does not spin much faster than the shape
} crmd_rocker;

// The normal of a cylinder's or a cone's side, as if that had no ends.
static crmd_vec crmd_side_normal(const crmd_convex *c, crmd_vec point) {
    const crmd_vec axis = crmd_unit(1), spoke = crmd_direction(crmd_add_scaled(point, axis, -point.y), crmd_zero());
    const float taper = crmd_rim_radius(c, 0) - crmd_rim_radius(c, 1);
    return crmd_direction(crmd_add_scaled(crmd_scale(spoke, 2 * c->half.y), axis, taper), axis);
}

static crmd_nearest crmd_nearest_on_curve(const crmd_rocker *rocker, crmd_vec point) {
    const crmd_vec local =
        crmd_frame_local(rocker->curve_frame, crmd_add_scaled(point, rocker->normal, -rocker->shape.radius));
    crmd_nearest nearest = rocker->on_side ? crmd_nearest_make(crmd_side_normal(&rocker->curve, local), 0, false)
                                           : crmd_convex_nearest(&rocker->curve, local);
    nearest.normal = crmd_rotate(rocker->curve_frame.rot, nearest.normal);
    return nearest;
}

// How the curve's normal turns for each unit of distance along a direction.
static crmd_vec crmd_curvature_along(const crmd_rocker *rocker, crmd_vec point, crmd_vec direction) {
    const float distance = crm_sqrt(rocker->curve_radius * CRMD_TOUCHING_SLOPS * rocker->slop);
    const crmd_vec ahead = crmd_nearest_on_curve(rocker, crmd_add_scaled(point, direction, distance)).normal,
                   behind = crmd_nearest_on_curve(rocker, crmd_add_scaled(point, direction, -distance)).normal;
    return crmd_scale(crmd_sub(ahead, behind), 0.5f / distance);
}

// Moves a point over the shape, no further than to its edge. It is looked for from below, so that it does not go on up
// the side.
static crmd_vec crmd_move_over_shape(const crmd_rocker *rocker, crmd_vec point, crmd_vec move) {
    const crmd_vec below = crmd_add_scaled(crmd_add(point, move), rocker->normal, -crmd_length(move));
    const crmd_nearest nearest = crmd_convex_nearest(&rocker->shape, crmd_frame_local(rocker->frame, below));
    return crmd_add_scaled(below, crmd_rotate(rocker->frame.rot, nearest.normal), -nearest.distance);
}

// Turns a point into the two ends of its patch along a direction d. With K the curvature, the point stays where the two
// normals agree, and so moves by
//
//   (K d . slip + d . roll) / (K d . d)
//
// A patch that it outruns is of no use, since the load would be handed to the rear end in each step; unless rocking is
// stiff, when it reaches back to the point. A corner of the shape, which is under the line between the ends, stays as
// the rear one.
static void crmd_spread_point(const crmd_rocker *rocker, crmd_vec direction, crmd_vec *point, crmd_vec *other) {
    const crmd_vec curvature = crmd_curvature_along(rocker, *point, direction);
    *other = *point;
    if (crmd_dot(curvature, direction) * rocker->curve_radius < CRMD_STRAIGHT_CURVATURE) return;
    const float radius = 1 / crmd_dot(curvature, direction);
    const float travel = radius * (crmd_dot(curvature, rocker->slip) + crmd_dot(direction, rocker->roll));
    if (travel < 0) direction = crmd_neg(direction);
    const crmd_spin axis = crmd_cross(direction, rocker->normal);
    const float stiffness = radius * rocker->load *
                            crmd_spin_dot(axis, crmd_inertia_apply(rocker->inverse_inertia, axis)) / CRMD_STIFF_ROCKING;
    const float drop = rocker->slop * crm_clamp(CRMD_TOUCHING_SLOPS * stiffness, 0, 0.5f);
    const float lead = crm_min(crm_abs(travel), rocker->size);
    float half = crm_min(crm_sqrt(2 * radius * drop), 2 * rocker->size);
    half = stiffness >= 1 ? crm_max(half, lead) : half < 2 * lead ? 0 : half;

    const crmd_vec ahead = crmd_move_over_shape(rocker, *point, crmd_scale(direction, lead + half));
    const crmd_vec behind = crmd_move_over_shape(rocker, ahead, crmd_scale(direction, -2 * half));
    const float fraction = crmd_dot(crmd_sub(*point, behind), direction) *
                           crm_inverse_or_zero(crmd_dot(crmd_sub(ahead, behind), direction));
    const crmd_vec on_line = crmd_lerp(behind, ahead, crm_clamp(fraction, 0, 1));
    const bool is_corner =
        crmd_dot(crmd_sub(on_line, *point), rocker->normal) >= 2 * CRMD_TOUCHING_SLOPS * rocker->slop;
    const crmd_vec rear = is_corner ? *point : behind;
    // An order that changed with the travel would make the solver's iterations feed the rocking.
    *point = travel < 0 ? ahead : rear;
    *other = travel < 0 ? rear : ahead;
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
        if (is_segment || crm_abs(cosine) < CRMD_SQUARELY_COSINE) {
            directions[0] = crmd_direction(crmd_add_scaled(axis, rocker->normal, -cosine), crmd_zero());
            return count == 1 || CRMD_DIMENSIONS == 2;
        }
    }
    // The shape's own axes keep a plank's slow rocking apart from that across it, which may be stiff.
    crmd_tangents(crmd_unrotate(rocker->frame.rot, rocker->normal), directions);
    for (int i = 0; i < CRMD_DIMENSIONS - 1; i++) directions[i] = crmd_rotate(rocker->frame.rot, directions[i]);
    if (CRMD_DIMENSIONS == 2 || count > 2) return CRMD_DIMENSIONS - 1;
    const crmd_vec first = directions[0], last = directions[CRMD_DIMENSIONS - 2];
    if (count == 2) {
        const crmd_vec line = crmd_sub(points[1], points[0]);
        directions[0] = crmd_direction(
            crmd_sub(crmd_scale(first, crmd_dot(line, last)), crmd_scale(last, crmd_dot(line, first))), first);
        return 1;
    }
    // If the curve is straight one way, its normal turns only the other way.
    const crmd_vec turns[2] = {crmd_curvature_along(rocker, points[0], first),
                               crmd_curvature_along(rocker, points[0], last)};
    const float area = crmd_spin_length(crmd_cross(turns[0], turns[1]));
    if (area * rocker->curve_radius * rocker->curve_radius >= CRMD_STRAIGHT_CURVATURE) return CRMD_DIMENSIONS - 1;
    directions[0] = crmd_direction(turns[crmd_length_squared(turns[1]) > crmd_length_squared(turns[0])], first);
    return 1;
}

static void crmd_set_rocker_motion(const crmd_world *world, const crmd_pair *pair, const crmd_world_manifold *manifold,
                                   int point, int side, crmd_rocker *rocker) {
    const crmd_velocity *own = &world->bodies.velocity[world->shapes.record[pair->shape[side]].body],
                        *curve = &world->bodies.velocity[world->shapes.record[pair->shape[1 - side]].body];
    const crmd_vec slip =
                       crmd_sub(crmd_point_velocity(curve, crmd_manifold_arm(world, pair, manifold, point, 1 - side)),
                                crmd_point_velocity(own, crmd_manifold_arm(world, pair, manifold, point, side))),
                   roll = crmd_spin_cross(crmd_spin_sub(own->angular, curve->angular), rocker->normal);
    rocker->slip = crmd_scale(crmd_add_scaled(slip, rocker->normal, -crmd_dot(slip, rocker->normal)),
                              CRMD_ROCKING_LEAD * world->seconds);
    rocker->roll = crmd_scale(roll, CRMD_ROCKING_LEAD * world->seconds);
    rocker->turns_along =
        crmd_length_squared(roll) <= 4 * crmd_length_squared(crmd_spin_cross(own->angular, rocker->normal));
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
    const float height = crm_max(shape->radius - crmd_dot(point, rocker->normal), 0);
    if (crmd_curvature_radius(curve) <= height) return false;

    rocker->shape = crmd_shape_convex(world, shape);
    rocker->curve = crmd_shape_convex(world, curve);
    rocker->frame =
        crmd_frame_mul(crmd_frame_make(crmd_zero(), manifold->body[side].rot), crmd_shape_local_frame(world, shape));
    rocker->curve_frame =
        crmd_dframe_between(crmd_dframe_make(manifold->body[side].position, crmd_rot_identity()),
                            crmd_dframe_mul(manifold->body[1 - side], crmd_shape_local_frame(world, curve)));
    rocker->on_side = crmd_is_revolved(curve->type);
    if (rocker->on_side)
        rocker->on_side = crmd_dot(crmd_nearest_on_curve(rocker, point).normal, rocker->normal) > CRMD_SQUARELY_COSINE;
    rocker->curve_radius = rocker->on_side ? crmd_curvature_radius(curve) : curve->radius;
    if (rocker->curve_radius <= height || crmd_nearest_on_curve(rocker, point).on_face) return false;

    crmd_set_rocker_motion(world, pair, manifold, deepest, side, rocker);
    rocker->inverse_inertia = world->bodies.inverse_mass[shape->body].angular;
    rocker->size = shape->max_extent;
    rocker->load = normal_force * world->seconds * world->seconds;
    rocker->slop = pair->slop;
    return true;
}

// A patch resists the shape's turning against it. So it belongs to the curve's body only if the shape turns along with
// that: a roller's arms stay where its spin moves nothing along the normal. A manifold with no room for patches is only
// led.
static bool crmd_spread_points(const crmd_rocker *rocker, int side, crmd_world_manifold *manifold) {
    const int count = manifold->count;
    crmd_vec starts[CRMD_MAX_POINTS], points[CRMD_MAX_POINTS], directions[CRMD_DIMENSIONS - 1];
    for (int i = 0; i < count; i++)
        points[i] = starts[i] = crmd_move_over_shape(rocker, manifold->points[i].arm[side], crmd_zero());
    const int direction_count = crmd_rocking_directions(rocker, starts, count, directions);
    if (!direction_count) return false;
    const bool has_room = 2 * count <= CRMD_MAX_POINTS;
    for (int i = 0; i < count && !has_room; i++)
        points[i] =
            crmd_move_over_shape(rocker, starts[i], crmd_add_scaled(rocker->slip, rocker->roll, rocker->curve_radius));
    for (int axis = 0; axis < direction_count && has_room; axis++) {
        for (int i = 0; i < manifold->count; i++)
            crmd_spread_point(rocker, directions[axis], &points[i], &points[manifold->count + i]);
        manifold->count *= 2;
    }
    for (int i = manifold->count - 1; i >= 0; i--) {
        const crmd_vec move = crmd_sub(points[i], starts[i % count]);
        const float rise = crmd_dot(move, rocker->normal);
        manifold->points[i] = manifold->points[i % count];
        manifold->points[i].separation += rise;
        crmd_vec *arm = manifold->points[i].arm;
        arm[side] = crmd_add(arm[side], move);
        if (rocker->turns_along) arm[1 - side] = crmd_add(arm[1 - side], crmd_add_scaled(move, rocker->normal, -rise));
    }
    return true;
}

// Whether a dynamic curve is one of a pile with the body on it. Their other contacts steady them, and finding such
// manifolds afresh in each step would add a quarter to the cost of a pile.
CRM_INLINE bool crmd_is_piled_with(const crmd_world *world, int curve, int body) {
    const crmd_body_record *record = &world->bodies.record[curve];
    if (record->mass.mass >= CRMD_HIGH_MASS_RATIO * world->bodies.record[body].mass.mass) return false;
    int others = record->dynamic_constraints - 1;
    for (int edge = record->joint_count <= CRMD_LIMB_JOINTS ? record->first_joint : 0; edge;
         edge = crmd_next_joint(world, edge))
        others -= crmd_joint_other(world, edge) == body;
    return others > 0;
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
    if (!fixed && crmd_is_piled_with(world, shapes[1 - side]->body, shapes[side]->body)) return false;
    crmd_rocker rocker;
    return crmd_find_rocker(world, pair, manifold, side, normal_force, &rocker) &&
           crmd_spread_points(&rocker, side, manifold);
}
