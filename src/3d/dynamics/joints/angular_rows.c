// Angles come from the swing-twist decomposition of the relative rotation, and from dot products of the frames' axes.
// Below, x_a is the x axis of frame a in the world, and w = w_b - w_a is the relative angular velocity.
#include "dynamics/joints/angular_rows.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "math/frame.h"
#include "world/joint_records.h"

// The twist is singular when the axes are opposed. Its Jacobian stops growing at this value of 1 + cos(swing), which is
// 18 degrees from there.
#define CRMD_MIN_TWIST_DENOMINATOR 0.05f

crmd_rot crmd_rot_along(crmd_vec axis, crmd_vec axle) {
    // The shortest arc from x is singular at -x, so that hemisphere starts with a half turn about y.
    const float sign = axis.x < 0 ? -1.0f : 1.0f;
    const crmd_rot start = axis.x < 0 ? crmd_rot_make(crmd_unit(1), 0) : crmd_rot_identity();
    const crmd_rot swung = crmd_rot_normalize(
        crmd_rot_mul(crmd_rot_make(crmd_cross(crmd_make(sign, 0, 0), axis), 1 + sign * axis.x), start));
    const crmd_vec local = crmd_unrotate(swung, axle);
    return crmd_rot_turn(swung, crmd_scale(axis, crm_atan2(local.z, local.y)));
}

// Of the two quaternions of a rotation, the one that turns by at most pi.
CRM_INLINE crmd_rot_x8 crmd_rot_x8_shortest_arc(crmd_rot_x8 q) {
    const crm_lanes sign =
        crm_lanes_select(crm_lanes_less(q.w, crm_lanes_zero()), crm_lanes_splat(-1), crm_lanes_splat(1));
    return crmd_rot_x8_make(crmd_vec_x8_scale(q.v, sign), crm_lanes_mul(q.w, sign));
}

// 2 atan2(q.x, q.w) with q = a^-1 b. Its rate is w . (x_a + x_b) / (1 + x_a . x_b).
static crm_lanes crmd_twist_angle(crmd_rot_x8 a, crmd_rot_x8 b) {
    const crmd_rot_x8 q = crmd_rot_x8_shortest_arc(crmd_rot_x8_mul(crmd_rot_x8_inverse(a), b));
    return crm_lanes_scale(crm_lanes_atan2(q.v.at[0], q.w), 2);
}

static crmd_jacobian_row_x8 crmd_twist_row(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 x_a, crmd_vec_x8 x_b) {
    const crm_lanes denominator =
        crm_lanes_max(crm_lanes_offset(crmd_vec_x8_dot(x_a, x_b), 1), crm_lanes_splat(CRMD_MIN_TWIST_DENOMINATOR));
    const crmd_vec_x8 axis = crmd_vec_x8_scale(crmd_vec_x8_add(x_a, x_b), crm_lanes_inverse(denominator));
    return crmd_angular_row(crmd_spin_x8_about(axis), crmd_twist_angle(a, b));
}

// For a direction fixed in each body: C = of_a . of_b, and dC/dt = w . (of_b cross of_a).
CRM_INLINE crmd_jacobian_row_x8 crmd_perpendicular_row(crmd_vec_x8 of_a, crmd_vec_x8 of_b) {
    return crmd_angular_row(crmd_vec_x8_cross(of_b, of_a), crmd_vec_x8_dot(of_a, of_b));
}

// C is the angle between the two, and dC/dt = w . (of_a cross of_b) / sin C. The row is zero where they are parallel.
static crmd_jacobian_row_x8 crmd_swing_row(crmd_vec_x8 of_a, crmd_vec_x8 of_b) {
    const crmd_spin_x8 normal = crmd_vec_x8_cross(of_a, of_b);
    const crm_lanes sine = crmd_spin_x8_length(normal);
    return crmd_angular_row(crmd_spin_x8_scale(normal, crm_lanes_inverse(sine)),
                            crm_lanes_atan2(sine, crmd_vec_x8_dot(of_a, of_b)));
}

// The first two rows are 2 tan(swing / 2) along y_a and z_a, the stereographic projection of x_b. That is conformal:
// the Jacobians are z_a and -y_a as the swing carries them to b, over cos^2(swing / 2). So they stay independent
// however far a teleport has bent the hinge. Plain y_a . x_b and z_a . x_b are singular at a right angle, and reverse
// it beyond.
void crmd_hinge_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 rows[3]) {
    const crmd_vec_x8 x_b = crmd_rot_x8_axis(b, 0), y_a = crmd_rot_x8_axis(a, 1), z_a = crmd_rot_x8_axis(a, 2);
    const crmd_vec_x8 x_a = crmd_vec_x8_product(y_a, z_a), sum = crmd_vec_x8_add(x_a, x_b);
    const crm_lanes one_plus_cosine = crm_lanes_scale(crmd_vec_x8_dot(sum, sum), 0.5f);
    const crm_lanes inverse = crm_lanes_inverse(one_plus_cosine);
    const crm_lanes scale = crm_lanes_scale(crm_lanes_min(inverse, crm_lanes_splat(1 / CRMD_MIN_TWIST_DENOMINATOR)), 2);
    const crm_lanes y = crmd_vec_x8_dot(y_a, sum), z = crmd_vec_x8_dot(z_a, sum);
    const crmd_vec_x8 about_z = crmd_vec_x8_sub(z_a, crmd_vec_x8_scale(sum, crm_lanes_mul(z, inverse)));
    const crmd_vec_x8 against_y = crmd_vec_x8_sub(crmd_vec_x8_scale(sum, crm_lanes_mul(y, inverse)), y_a);
    rows[0] = crmd_angular_row(crmd_spin_x8_about(crmd_vec_x8_scale(about_z, scale)), crm_lanes_mul(y, scale));
    rows[1] = crmd_angular_row(crmd_spin_x8_about(crmd_vec_x8_scale(against_y, scale)), crm_lanes_mul(z, scale));

    // Where the axes are all but opposed, the twist's Jacobian would be a sum of those two. It is about x_b there.
    const crm_lanes opposed = crm_lanes_less(one_plus_cosine, crm_lanes_splat(CRMD_MIN_TWIST_DENOMINATOR));
    const crmd_vec_x8 axis = crmd_vec_x8_select(opposed, x_b, crmd_vec_x8_scale(sum, inverse));
    rows[2] = crmd_angular_row(crmd_spin_x8_about(axis), crmd_twist_angle(a, b));
}

// C = 2 q.v with q = b a^-1, and dC/dt = w, which is exact at C = 0.
void crmd_weld_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 rows[3]) {
    const crmd_rot_x8 q = crmd_rot_x8_shortest_arc(crmd_rot_x8_mul(b, crmd_rot_x8_inverse(a)));
    for (int axis = 0; axis < 3; axis++)
        rows[axis] =
            crmd_angular_row(crmd_spin_x8_about(crmd_vec_x8_splat(crmd_unit(axis))), crm_lanes_scale(q.v.at[axis], 2));
}

// The last two rows are the rotation vector from the target to x_b, along y_b and z_b. They take dC/dt = w . y_b and
// w . z_b, which is exact at the target.
void crmd_ball_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_vec_x8 swing_target, int count,
                            crmd_jacobian_row_x8 rows[4]) {
    CRM_ASSERT(count == 1 || count == 2 || count == 4);
    const crmd_vec_x8 x_a = crmd_rot_x8_axis(a, 0), x_b = crmd_rot_x8_axis(b, 0);
    rows[0] = crmd_twist_row(a, b, x_a, x_b);
    rows[1] = crmd_swing_row(x_a, x_b);
    if (count <= 2) return;
    const crmd_jacobian_row_x8 error = crmd_swing_row(crmd_vec_x8_rotate(a, swing_target), x_b);
    for (int axis = 1; axis < 3; axis++) {
        const crmd_spin_x8 about = crmd_spin_x8_about(crmd_rot_x8_axis(b, axis));
        rows[1 + axis] =
            crmd_angular_row(about, crm_lanes_mul(error.position, crmd_spin_x8_dot(error.angular[0], about)));
    }
}

// The steering is the angle from y_a to the axle about x_a, and the turn is that from x_a to x_b about the axle. They
// take dC/dt = w . x_a and w . axle, which is exact at zero camber.
void crmd_wheel_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 swings[2], crmd_jacobian_row_x8 *turn) {
    const crmd_vec_x8 x_a = crmd_rot_x8_axis(a, 0), y_a = crmd_rot_x8_axis(a, 1);
    const crmd_vec_x8 x_b = crmd_rot_x8_axis(b, 0), axle = crmd_rot_x8_axis(b, 1);
    swings[0] = crmd_perpendicular_row(x_a, axle);
    swings[1] =
        crmd_angular_row(crmd_spin_x8_about(x_a), crm_lanes_atan2(crmd_vec_x8_dot(axle, crmd_vec_x8_product(x_a, y_a)),
                                                                  crmd_vec_x8_dot(axle, y_a)));
    *turn =
        crmd_angular_row(crmd_spin_x8_about(axle), crm_lanes_atan2(crmd_vec_x8_dot(x_a, crmd_vec_x8_product(x_b, axle)),
                                                                   crmd_vec_x8_dot(x_a, x_b)));
}

// From C = 2 tan(angle / 2) to `sign` times the angle, whose rate is dC/dt / (1 + C^2 / 4).
static crmd_jacobian_row_x8 crmd_swing_angle_row(const crmd_jacobian_row_x8 *projected, float sign) {
    const crm_lanes tangent = crm_lanes_scale(projected->position, 0.5f);
    const crm_lanes scale = crm_lanes_div(crm_lanes_splat(sign), crm_lanes_offset(crm_lanes_mul(tangent, tangent), 1));
    return crmd_angular_row(crmd_spin_x8_scale(projected->angular[0], scale),
                            crm_lanes_scale(crm_lanes_atan2(tangent, crm_lanes_splat(1)), 2 * sign));
}

// C = e . r for each axis e of a, where r is the rotation vector of b a^-1 and t is its length:
//
//     dC/dt = w . (e + r x e / 2 + c r x (r x e)),    c = (1 - (t / 2) cot(t / 2)) / t^2, which is 1 / 12 for a small t
static void crmd_rotation_vector_rows(crmd_rot_x8 a, crmd_rot_x8 b, crmd_jacobian_row_x8 rows[3]) {
    const crmd_rot_x8 q = crmd_rot_x8_shortest_arc(crmd_rot_x8_mul(b, crmd_rot_x8_inverse(a)));
    const crm_lanes sine = crmd_vec_x8_length(q.v), half = crm_lanes_atan2(sine, q.w);
    const crm_lanes half_over_sine = crm_lanes_ratio(half, sine);
    const crmd_vec_x8 r = crmd_vec_x8_scale(q.v, crm_lanes_scale(half_over_sine, 2));
    const crm_lanes c = crm_lanes_select(
        crm_lanes_less(sine, crm_lanes_splat(0.05f)), crm_lanes_splat(1 / 12.0f),
        crm_lanes_ratio(crm_lanes_sub_mul(crm_lanes_splat(1), half_over_sine, q.w), crmd_vec_x8_dot(r, r)));
    for (int axis = 0; axis < 3; axis++) {
        const crmd_vec_x8 e = crmd_rot_x8_axis(a, axis), across = crmd_vec_x8_product(r, e);
        const crmd_vec_x8 gradient = crmd_vec_x8_add_scaled(crmd_vec_x8_add_scaled(e, across, crm_lanes_splat(0.5f)),
                                                            crmd_vec_x8_product(r, across), c);
        rows[axis] = crmd_angular_row(crmd_spin_x8_about(gradient), crmd_vec_x8_dot(e, r));
    }
}

// The others are the rows of a hinge or a wheel, in frames whose axes have been renamed.
void crmd_axis_angular_rows(crmd_rot_x8 a, crmd_rot_x8 b, int main_axis, bool universal, crmd_jacobian_row_x8 rows[3]) {
    if (main_axis == CRMD_NO_MAIN_AXIS) {
        crmd_rotation_vector_rows(a, b, rows);
        return;
    }
    const int x = universal ? (main_axis + 1) % 3 : main_axis, y = (x + 1) % 3, z = (x + 2) % 3;
    if (x) {
        // A third of a turn about (1, 1, 1) takes x to y, and its inverse takes x to z.
        const crmd_rot_x8 rename =
            crmd_rot_x8_make(crmd_vec_x8_splat(crmd_splat(x == 1 ? 0.5f : -0.5f)), crm_lanes_splat(0.5f));
        a = crmd_rot_x8_mul(a, rename);
        b = crmd_rot_x8_mul(b, rename);
    }
    crmd_jacobian_row_x8 found[3];
    if (universal) {
        crmd_wheel_angular_rows(a, b, found, &rows[y]);
        rows[x] = found[1];
        rows[z] = crmd_angular_row(crmd_spin_x8_scale(found[0].angular[0], crm_lanes_splat(-1)),
                                   crm_lanes_neg(found[0].position));
        return;
    }
    crmd_hinge_angular_rows(a, b, found);
    rows[x] = found[2];
    rows[y] = crmd_swing_angle_row(&found[1], -1);
    rows[z] = crmd_swing_angle_row(&found[0], 1);
}
