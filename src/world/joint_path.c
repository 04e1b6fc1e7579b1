// The spline has a continuous second derivative, so a body that turns with it meets no jolt at a knot. Its parameter is
// the length of the chords, and an open one is natural: it has no curvature at its ends (de Boor, "A Practical Guide to
// Splines", 1978). The up direction is a second spline with the same parameter.
#include "world/joint_path.h"

#include "base/table.h"

enum {
    CRMD_SPLINE_SWEEPS = 24,      // each at least halves the error, so these leave only rounding
    CRMD_SAMPLES_PER_SEGMENT = 8, // in a search of the whole spline, and for carrying a frame along it
    CRMD_MAX_FOLLOWING_STEPS = 64
};

// Radians of the curve's turning that one step towards the nearest point may cross, so that it keeps to its own branch.
#define CRMD_MAX_FOLLOWING_TURN 0.5f

// A step of less than this fraction of its segment is the last.
#define CRMD_FOLLOWING_TOLERANCE 1e-4f

// One of a knot's two values, and its first and second derivatives by the parameter.
typedef struct crmd_cubic_value {
    crmd_vec value, first, second;
} crmd_cubic_value;

// At `t` past a knot, in a segment of length h that has second derivatives M0 and M1 at its ends:
//
//     p = p0 + t ((p1 - p0) / h - h (2 M0 + M1) / 6) + t^2 M0 / 2 + t^3 (M1 - M0) / (6 h)
static crmd_cubic_value crmd_evaluate_cubic(const crmd_path_knot *knot, int which, float t) {
    const float h = knot[1].parameter - knot->parameter, inverse = crm_inverse_or_zero(h);
    const crmd_vec m0 = knot->curvature[which], m1 = knot[1].curvature[which];
    const crmd_vec slope = crmd_add_scaled(crmd_scale(crmd_sub(knot[1].value[which], knot->value[which]), inverse),
                                           crmd_add_scaled(m1, m0, 2), -h / 6);
    const crmd_vec third = crmd_scale(crmd_sub(m1, m0), inverse);
    const crmd_vec mean_slope = crmd_add_scaled(slope, crmd_add_scaled(m0, third, t / 3), t / 2);
    const crmd_cubic_value result = {crmd_add_scaled(knot->value[which], mean_slope, t),
                                     crmd_add_scaled(slope, crmd_add_scaled(m0, third, t / 2), t),
                                     crmd_add_scaled(m0, third, t)};
    return result;
}

// The length of the curve from a knot to `t` past it, by Gauss-Legendre quadrature with five points.
static float crmd_arc_length(const crmd_path_knot *knot, float t) {
    const float nodes[] = {0.04691008f, 0.23076534f, 0.5f, 0.76923466f, 0.95308992f};
    const float weights[] = {0.11846344f, 0.23931434f, 0.28444444f, 0.23931434f, 0.11846344f};
    float sum = 0;
    for (int i = 0; i < CRM_COUNT(nodes); i++)
        sum += weights[i] * crmd_length(crmd_evaluate_cubic(knot, 0, nodes[i] * t).first);
    return sum * t;
}

// With h and d as the length and mean slope of the segment before a knot (0) and after it (1), Gauss-Seidel on
//
//     h0 M[i - 1] + 2 (h0 + h1) M[i] + h1 M[i + 1] = 6 (d1 - d0)
static void crmd_relax_spline(crmd_spline spline, int which) {
    crmd_path_knot *knots = spline.knots, *last = &knots[spline.count - 1];
    for (crmd_path_knot *knot = spline.closed ? knots : knots + 1; knot < last; knot++) {
        const crmd_path_knot *before = knot == knots ? last - 1 : knot - 1;
        const float h0 = before[1].parameter - before->parameter, h1 = knot[1].parameter - knot->parameter;
        const crmd_vec d0 = crmd_scale(crmd_sub(knot->value[which], before->value[which]), crm_inverse_or_zero(h0));
        const crmd_vec d1 = crmd_scale(crmd_sub(knot[1].value[which], knot->value[which]), crm_inverse_or_zero(h1));
        const crmd_vec others = crmd_add_scaled(crmd_scale(before->curvature[which], h0), knot[1].curvature[which], h1);
        knot->curvature[which] =
            crmd_scale(crmd_sub(crmd_scale(crmd_sub(d1, d0), 6), others), crm_inverse_or_zero(2 * (h0 + h1)));
        if (knot == knots) last->curvature[which] = knot->curvature[which];
    }
}

void crmd_fit_spline(crmd_spline spline) {
    crmd_path_knot *knots = spline.knots;
    double sum = 0;
    for (int i = 0; i < spline.count; i++) {
        if (i) sum += (double)crmd_distance(knots[i - 1].value[0], knots[i].value[0]);
        knots[i].parameter = (float)sum;
        knots[i].curvature[0] = knots[i].curvature[1] = crmd_zero();
    }
    for (int sweep = 0; sweep < CRMD_SPLINE_SWEEPS; sweep++)
        for (int which = 0; which < CRMD_DIMENSIONS - 1; which++) crmd_relax_spline(spline, which);
    sum = 0;
    for (int i = 0; i < spline.count; i++) {
        if (i) sum += (double)crmd_arc_length(&knots[i - 1], knots[i].parameter - knots[i - 1].parameter);
        knots[i].distance = (float)sum;
    }
}

// The unit vector across a tangent that is nearest to v.
static crmd_vec crmd_direction_across(crmd_vec tangent, crmd_vec v) {
    crmd_vec any[CRMD_DIMENSIONS - 1];
    crmd_tangents(tangent, any);
    const crmd_vec across = crmd_add_scaled(v, tangent, -crmd_dot(tangent, v));
    return crmd_length_squared(across) > 1e-6f * crmd_length_squared(v) ? crmd_direction(across, any[0]) : any[0];
}

CRM_INLINE crmd_vec crmd_knot_tangent(const crmd_path_knot *knot, float t) {
    return crmd_direction(crmd_evaluate_cubic(knot, 0, t).first, crmd_unit(0));
}

// Parallel transport (Bishop, 1975), by the shortest rotation from each sample's tangent to the next. What a closed
// spline has twisted by its end is taken back evenly along it.
void crmd_carry_up_along_spline(crmd_spline spline, crmd_vec up) {
    crmd_path_knot *knots = spline.knots, *last = &knots[spline.count - 1];
    crmd_vec tangent = crmd_knot_tangent(knots, 0);
    knots->value[1] = up = crmd_direction_across(tangent, up);
    for (crmd_path_knot *knot = knots; knot < last; knot++) {
        for (int i = 1; i <= CRMD_SAMPLES_PER_SEGMENT; i++) {
            const float t = (knot[1].parameter - knot->parameter) * (float)i / (float)CRMD_SAMPLES_PER_SEGMENT;
            const crmd_vec next = crmd_knot_tangent(knot, t);
            const float along = crmd_dot(up, next) * crm_inverse_or_zero(1 + crmd_dot(tangent, next));
            up = crmd_direction_across(next, crmd_add_scaled(up, crmd_add(tangent, next), -along));
            tangent = next;
        }
        knot[1].value[1] = up;
    }
    if (spline.closed) {
        // `about` is the tangent as an angular vector.
        crmd_vec basis[2];
        crmd_tangents(tangent, basis);
        const crmd_spin about = crmd_cross(basis[0], basis[CRMD_DIMENSIONS - 2]);
        const float twist =
            crm_atan2(crmd_spin_dot(about, crmd_cross(up, knots->value[1])), crmd_dot(up, knots->value[1]));
        for (crmd_path_knot *knot = knots + 1; knot < last; knot++) {
            crmd_tangents(crmd_knot_tangent(knot, 0), basis);
            const float angle = twist * knot->distance * crm_inverse_or_zero(last->distance);
            const crmd_spin turn = crmd_spin_scale(crmd_cross(basis[0], basis[CRMD_DIMENSIONS - 2]), angle);
            knot->value[1] = crmd_rotate(crmd_rot_exp(turn), knot->value[1]);
        }
        last->value[1] = knots->value[1];
    }
    crmd_fit_spline(spline);
}

// The first knot of the segment that has a parameter, or of the nearest segment.
static const crmd_path_knot *crmd_spline_segment(crmd_spline spline, float parameter) {
    int low = 0;
    for (int high = spline.count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (spline.knots[middle].parameter <= parameter)
            low = middle;
        else
            high = middle;
    }
    return &spline.knots[low];
}

// With t as the tangent, u as the up spline, y as the unit vector along its part across t, and ' by the distance:
//
//     turning = t x t' + y x (the part of y' that is across t),    y' = (u' - (t . u) t') / (y . u) + parts along t and
//     y
crmd_spline_point crmd_spline_at(crmd_spline spline, float parameter) {
    const crmd_path_knot *knot = crmd_spline_segment(spline, parameter);
    const float t = crm_clamp(parameter - knot->parameter, 0, knot[1].parameter - knot->parameter);
    const crmd_cubic_value curve = crmd_evaluate_cubic(knot, 0, t);
    const float speed = crmd_length(curve.first), inverse = crm_inverse_or_zero(speed);
    const float beyond = parameter - knot->parameter - t;
    crmd_spline_point point;
    point.position = crmd_add_scaled(curve.value, curve.first, beyond);
    point.tangent = crmd_direction(curve.first, crmd_unit(0));
    point.distance = knot->distance + crmd_arc_length(knot, t) + speed * beyond;
    point.turning = crmd_spin_scale(crmd_cross(point.tangent, curve.second), inverse * inverse);
    point.up = crmd_zero();
    if (CRMD_DIMENSIONS == 2) return point;
    const crmd_cubic_value up = crmd_evaluate_cubic(knot, 1, t);
    point.up = crmd_direction_across(point.tangent, up.value);
    if (beyond != 0 && !spline.closed) return point;
    const crmd_vec bend = crmd_spin_cross(point.turning, point.tangent);
    crmd_vec rate = crmd_add_scaled(crmd_scale(up.first, inverse), bend, -crmd_dot(point.tangent, up.value));
    rate = crmd_add_scaled(rate, point.tangent, -crmd_dot(point.tangent, rate));
    point.turning = crmd_spin_add_scaled(point.turning, crmd_cross(point.up, rate),
                                         crm_inverse_or_zero(crmd_dot(point.up, up.value)));
    return point;
}

// The second derivative is linear between knots, and the parameter is close to the distance.
float crmd_spline_curvature_near(crmd_spline spline, float parameter, float distance) {
    const int segments = spline.count - 1, own = (int)(crmd_spline_segment(spline, parameter) - spline.knots);
    float most = 0;
    for (int way = -1; way <= 1; way += 2) {
        float covered = way > 0 ? spline.knots[own].parameter - parameter : parameter - spline.knots[own + 1].parameter;
        for (int i = 0, at = own; i < segments && at >= 0 && at < segments && covered <= distance; i++) {
            const crmd_path_knot *knot = &spline.knots[at];
            most = crm_max(
                most, crm_max(crmd_length_squared(knot[0].curvature[0]), crmd_length_squared(knot[1].curvature[0])));
            covered += knot[1].parameter - knot->parameter;
            at = spline.closed ? (at + way + segments) % segments : at + way;
        }
    }
    return crm_sqrt(most);
}

crmd_joint_progress crmd_find_on_spline(crmd_spline spline, crmd_vec point) {
    crmd_joint_progress nearest = {0, 0};
    float least = CRM_HUGE;
    for (const crmd_path_knot *knot = spline.knots; knot < spline.knots + spline.count - 1; knot++) {
        for (int i = 0; i < CRMD_SAMPLES_PER_SEGMENT; i++) {
            // Each sample stands for the stretch of its tangent up to the next.
            const float step = (knot[1].parameter - knot->parameter) / (float)CRMD_SAMPLES_PER_SEGMENT;
            const crmd_cubic_value curve = crmd_evaluate_cubic(knot, 0, step * (float)i);
            const float along = crm_clamp(crmd_dot(crmd_sub(point, curve.value), curve.first) *
                                              crm_inverse_or_zero(crmd_length_squared(curve.first)),
                                          0, step);
            const float t = step * (float)i + along;
            const float distance = crmd_distance(point, crmd_evaluate_cubic(knot, 0, t).value);
            if (!(distance < least)) continue;
            least = distance;
            nearest.at = knot->parameter + t;
        }
    }
    return nearest;
}

// Newton's method on (point - p) . p' = 0. The curvature's term is kept only where it shortens the step.
crmd_spline_point crmd_follow_spline(crmd_spline spline, crmd_vec point, crmd_joint_progress *progress) {
    const float end = spline.knots[spline.count - 1].parameter;
    for (int iteration = 0; iteration < CRMD_MAX_FOLLOWING_STEPS; iteration++) {
        const crmd_path_knot *knot = crmd_spline_segment(spline, progress->at);
        const float h = knot[1].parameter - knot->parameter, t = crm_clamp(progress->at - knot->parameter, 0, h);
        const crmd_cubic_value curve = crmd_evaluate_cubic(knot, 0, t);
        const crmd_vec offset =
            crmd_sub(point, crmd_add_scaled(curve.value, curve.first, progress->at - knot->parameter - t));
        const float slope = crmd_length_squared(curve.first) + crm_max(-crmd_dot(offset, curve.second), 0);
        const float bend = crm_max(crmd_length(knot->curvature[0]), crmd_length(knot[1].curvature[0]));
        const float reach = crm_min(CRMD_MAX_FOLLOWING_TURN / crm_max(bend, CRM_TINY), end);
        const float step = crm_clamp(crmd_dot(offset, curve.first) * crm_inverse_or_zero(slope), -reach, reach);
        const float before = progress->at;
        progress->at += step;
        if (progress->at == before) break;
        const int laps = spline.closed ? (progress->at >= end) - (progress->at < 0) : 0;
        progress->at -= (float)laps * end;
        progress->count = (int)((unsigned)progress->count + (unsigned)laps);
        if (!(crm_abs(step) > CRMD_FOLLOWING_TOLERANCE * h)) break;
    }
    crmd_spline_point found = crmd_spline_at(spline, progress->at);
    found.distance += (float)progress->count * crmd_path_length(spline);
    return found;
}
