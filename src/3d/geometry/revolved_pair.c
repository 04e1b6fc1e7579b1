// The best normal n is where the separation f(n) = n . (b - a) is greatest, with a and b the support points. f has a
// crease where an edge or generator lies flat, which is a circle n . e = s on the sphere of normals. Elsewhere it is
// smooth, with
//
//     gradient = b - a,   -Hessian = f 1 + sum over rims of turning_radius tangent tangent^T
//
// in the tangent plane. So the best normal is where two creases cross, or is found by Newton's method along one crease
// or across the sphere.
#include "geometry/revolved_pair.h"

#include "geometry/clip.h"
#include "geometry/hull_pair.h"
#include "math/dvec.h"
#include "math/frame.h"
#include "math/vector.h"

#include <float.h>

crmd_difference_point crmd_revolved_pair_support(const void *context, crmd_vec normal) {
    const crmd_revolved_pair *pair = (const crmd_revolved_pair *)context;
    float height;
    const crmd_vec on_a = pair->polyhedron
                              ? pair->polyhedron->corners[crmd_polyhedron_support(pair->polyhedron, normal, &height)]
                              : crmd_revolved_support(&pair->revolved[0], normal);
    const crmd_vec center = pair->revolved[1].center, arm = crmd_revolved_support(&pair->revolved[1], crmd_neg(normal));
    const crmd_difference_point point = {crmd_dvec_add(crmd_dvec_between(on_a, center), crmd_dvec_of(arm)),
                                         crmd_add(center, arm)};
    return point;
}

static void crmd_extreme_of_polyhedron(const crmd_polyhedron *core, crmd_vec direction, crmd_extreme *extreme) {
    float height;
    const int corner = crmd_polyhedron_support(core, direction, &height);
    const crmd_support_feature feature = crmd_support_feature_at(core, corner, direction);
    extreme->point = core->corners[corner];
    extreme->span = crmd_edge_span(core, feature.edge);
    extreme->face = feature.face;
    extreme->face_normal = feature.face < 0 ? crmd_zero() : core->faces[feature.face].normal;
    extreme->tangent = crmd_zero();
    extreme->turning_radius = 0;
}

static void crmd_extreme_of_revolved(const crmd_revolved *core, crmd_vec direction, crmd_extreme *extreme) {
    const crmd_vec spoke = crmd_spoke_toward(core->axis, direction);
    crmd_vec ends[2];
    const int end = crmd_revolved_generator(core, spoke, direction, ends);
    const float radius = end ? core->top_radius : core->base_radius;
    extreme->point = crmd_add(core->center, ends[end]);
    extreme->span = crmd_sub(ends[1 - end], ends[end]);
    extreme->face = -1;
    extreme->face_normal = radius > 0 ? crmd_scale(core->axis, end ? 1.0f : -1.0f) : crmd_zero();
    extreme->tangent = crmd_cross(core->axis, spoke);
    extreme->turning_radius = radius / crm_max(crmd_dot(spoke, direction), FLT_EPSILON);
}

void crmd_revolved_axis_along(const crmd_revolved_pair *pair, crmd_vec normal, crmd_revolved_axis *axis) {
    if (pair->polyhedron)
        crmd_extreme_of_polyhedron(pair->polyhedron, normal, &axis->extreme[0]);
    else
        crmd_extreme_of_revolved(&pair->revolved[0], normal, &axis->extreme[0]);
    crmd_extreme_of_revolved(&pair->revolved[1], crmd_neg(normal), &axis->extreme[1]);
    axis->witness.normal = normal;
    axis->witness.on_b = axis->extreme[1].point;
    axis->witness.separation = crmd_dot(normal, crmd_sub(axis->extreme[1].point, axis->extreme[0].point));
}

// The normals n . pole = sine, across which an edge or the generators of a side lie flat.
typedef struct crmd_normal_circle {
    crmd_vec pole;
    float sine;
} crmd_normal_circle;

static crmd_normal_circle crmd_normal_circle_of(const crmd_revolved_pair *pair, const crmd_revolved_axis *axis,
                                                int side) {
    crmd_normal_circle circle = {crmd_zero(), 0};
    if (crmd_side_is_revolved(pair, side)) {
        circle.pole = crmd_outward_of(pair->revolved[side].axis, side);
        circle.sine = crmd_revolved_side_sine(&pair->revolved[side]);
    } else {
        circle.pole = crmd_direction(axis->extreme[0].span, crmd_unit(0));
    }
    return circle;
}

// Where two circles cross, on the side of the axis's normal. Doubles keep nearly parallel poles precise.
static bool crmd_cross_circles(const crmd_revolved_pair *pair, const crmd_normal_circle circles[2],
                               crmd_revolved_axis *axis) {
    const crmd_vec pole = circles[0].pole;
    const crmd_vec cross = crmd_dvec_round(crmd_dvec_cross(crmd_dvec_of(pole), crmd_dvec_of(circles[1].pole)));
    const float sine = crmd_length(cross);
    if (sine < FLT_EPSILON) return false;
    const crmd_vec across = crmd_scale(cross, 1 / sine);
    const float x = circles[0].sine, y = (circles[1].sine - crmd_dot(pole, circles[1].pole) * x) / sine;
    if (x * x + y * y > 1) return false;
    const float z = crm_sqrt(crm_max(1 - x * x - y * y, 0));
    const crmd_vec in_plane = crmd_add_scaled(crmd_scale(pole, x), crmd_cross(across, pole), y);
    crmd_revolved_axis_along(
        pair, crmd_add_scaled(in_plane, across, crmd_dot(across, axis->witness.normal) < 0 ? -z : z), axis);
    return true;
}

// The rims' part of -Hessian, between two directions.
static float crmd_rim_curvature(const crmd_revolved_axis *axis, crmd_vec u, crmd_vec v) {
    float sum = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_extreme *extreme = &axis->extreme[side];
        sum += extreme->turning_radius * crmd_dot(extreme->tangent, u) * crmd_dot(extreme->tangent, v);
    }
    return sum;
}

// Newton's method has converged after a step of less than this many radians, which leaves about its square. A step of
// more than the second shows that the normal is not near.
#define CRMD_LAST_NORMAL_STEP 1e-3f
#define CRMD_MAX_NORMAL_STEP 2.0f
enum { CRMD_NORMAL_ITERATIONS = 5 };

// On the circle n = sine pole + cosine spoke, with t = pole x spoke and w = b - a, the step in azimuth is
//     (w . t) / (w . spoke + cosine rim_curvature(t, t))
static bool crmd_climb_circle(const crmd_revolved_pair *pair, crmd_normal_circle circle, crmd_revolved_axis *axis) {
    const float cosine = crm_sqrt(crm_max(1 - circle.sine * circle.sine, 0));
    const crmd_vec center = crmd_scale(circle.pole, circle.sine);
    crmd_vec spoke = crmd_spoke_toward(circle.pole, axis->witness.normal);
    for (int iteration = 0; iteration < CRMD_NORMAL_ITERATIONS; iteration++) {
        const crmd_vec tangent = crmd_cross(circle.pole, spoke),
                       between = crmd_sub(axis->extreme[1].point, axis->extreme[0].point);
        const float slope = crmd_dot(between, tangent),
                    curvature = crmd_dot(between, spoke) + cosine * crmd_rim_curvature(axis, tangent, tangent);
        if (!(crm_abs(slope) < CRMD_MAX_NORMAL_STEP * curvature)) return false;
        spoke = crmd_direction(crmd_add_scaled(spoke, tangent, slope / curvature), spoke);
        crmd_revolved_axis_along(pair, crmd_add_scaled(center, spoke, cosine), axis);
        if (crm_abs(slope) < CRMD_LAST_NORMAL_STEP * curvature) break;
    }
    return true;
}

static bool crmd_climb_sphere(const crmd_revolved_pair *pair, crmd_revolved_axis *axis) {
    for (int iteration = 0; iteration < CRMD_NORMAL_ITERATIONS; iteration++) {
        const crmd_vec normal = axis->witness.normal,
                       between = crmd_sub(axis->extreme[1].point, axis->extreme[0].point);
        const crmd_vec u = axis->extreme[1].tangent, v = crmd_cross(normal, u);
        const float uu = axis->witness.separation + crmd_rim_curvature(axis, u, u), uv = crmd_rim_curvature(axis, u, v),
                    vv = axis->witness.separation + crmd_rim_curvature(axis, v, v);
        const float determinant = uu * vv - uv * uv, slope_u = crmd_dot(between, u), slope_v = crmd_dot(between, v);
        const float step_u = vv * slope_u - uv * slope_v, step_v = uu * slope_v - uv * slope_u;
        const float size = crm_abs(step_u) + crm_abs(step_v);
        if (!(uu > 0 && size < CRMD_MAX_NORMAL_STEP * determinant)) return false;
        const crmd_vec step = crmd_add_scaled(crmd_scale(u, step_u / determinant), v, step_v / determinant);
        crmd_revolved_axis_along(pair, crmd_direction(crmd_add(normal, step), normal), axis);
        if (size < CRMD_LAST_NORMAL_STEP * determinant) break;
    }
    return true;
}

// Whether the cores' flattest edges would meet if B were moved back by the separation. Sets the witness point to where.
static bool crmd_confirm_revolved_axis(crmd_revolved_axis *axis, float tolerance) {
    const crmd_extreme *a = &axis->extreme[0], *b = &axis->extreme[1];
    const crmd_vec gap = crmd_scale(axis->witness.normal, axis->witness.separation);
    crmd_vec across;
    float fraction_a, fraction_b;
    crmd_closest_points_of_edges(crmd_add(a->point, gap), a->span, b->point, b->span, &across, &fraction_a,
                                 &fraction_b);
    axis->witness.on_b = crmd_add_scaled(b->point, b->span, fraction_b);
    return crmd_length_squared(across) <= tolerance * tolerance;
}

// Each bit of `creases` says that the normal is on the crease of one side.
bool crmd_refine_revolved_axis(const crmd_revolved_pair *pair, float tolerance, crmd_revolved_axis *axis) {
    const int flat = (crmd_edge_lies_flat(axis, 0) ? 1 : 0) | (crmd_edge_lies_flat(axis, 1) ? 2 : 0);
    const crmd_normal_circle circles[2] = {crmd_normal_circle_of(pair, axis, 0), crmd_normal_circle_of(pair, axis, 1)};
    for (int creases = flat; creases >= 0; creases--) {
        if (creases & ~flat) continue;
        crmd_revolved_axis refined = *axis;
        bool found;
        if (creases == 3)
            found = crmd_cross_circles(pair, circles, &refined);
        else
            found =
                creases ? crmd_climb_circle(pair, circles[creases - 1], &refined) : crmd_climb_sphere(pair, &refined);
        if (!found || refined.witness.separation < axis->witness.separation - tolerance ||
            !crmd_confirm_revolved_axis(&refined, tolerance))
            continue;
        *axis = refined;
        return true;
    }
    return false;
}
