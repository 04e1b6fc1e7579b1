// Projected Gauss-Seidel, accelerated by the nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe and
// Erleben, "A nonsmooth nonlinear conjugate gradient method for interactive contact force problems", 2010).
#include "dynamics/continuous/impulse_solver.h"

#include "base/assert.h"
#include "dynamics/contact_setup.h"
#include "dynamics/continuous/joint_rows.h"
#include "math/frame.h"
#include "world/records.h"

// Fractions of the largest residual, which is an energy, at which iteration stops. The tolerance is tightest with
// restitution, since an error in the energy adds up over many bounces, and loosest with joints, which converge slowly.
#define CRMD_RESTITUTION_TOLERANCE 1e-13f
#define CRMD_INELASTIC_TOLERANCE 1e-8f
#define CRMD_JOINTED_TOLERANCE 1e-5f

// A small residual that has not fallen in this many iterations is rounding.
enum { CRMD_STALLED_ITERATIONS = 8 };

// An energy gain under this fraction of the energy exchanged is rounding.
#define CRMD_ENERGY_ROUNDING 1e-6f

// The relative velocity along `along` that a unit impulse along `direction` gives:
//
//   sum over sides of  along . M^-1 direction + (arm x along) . I^-1 (arm x direction)
static float crmd_impact_point_inverse_mass(const crmd_impulse_problem *problem, const crmd_impact_point *point,
                                            crmd_vec direction, crmd_vec along) {
    float sum = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_inverse_mass *inverse_mass = &problem->bodies[point->body[side]].inverse_mass;
        const crmd_spin angular_response =
            crmd_inertia_apply(inverse_mass->angular, crmd_cross(point->arm[side], direction));
        sum += crmd_dot(crmd_mul(direction, inverse_mass->linear), along) +
               crmd_spin_dot(angular_response, crmd_cross(point->arm[side], along));
    }
    return sum;
}

// Bodies that are locked along the normal can only give way by turning. If they have no lever to turn by, their inverse
// effective mass is rounding error, and under this.
static float crmd_min_inverse_mass(const crmd_impulse_problem *problem, const crmd_impact_point *point) {
    const crmd_inverse_mass *inverse_mass[2] = {&problem->bodies[point->body[0]].inverse_mass,
                                                &problem->bodies[point->body[1]].inverse_mass};
    const crmd_vec linear = crmd_add(inverse_mass[0]->linear, inverse_mass[1]->linear);
    float noise = CRM_TINY;
    if (crmd_dot(crmd_mul(point->normal, linear), point->normal) > CRM_TINY) return noise;
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
            const crmd_spin lever =
                crmd_spin_scale(crmd_spin_unit(axis), CRMD_MIN_LEVER * crmd_length(point->arm[side]));
            noise += crmd_spin_dot(lever, crmd_inertia_apply(inverse_mass[side]->angular, lever));
        }
    }
    return noise;
}

// Friction has one effective mass for all tangent directions, so that its impulse opposes the slip. It is bounded by
// Gershgorin's theorem: tangent_mass = 1 / (max(K00, K11) + |K01|), with K the inverse mass matrix of the two tangents.
void crmd_impact_point_prepare(const crmd_impulse_problem *problem, crmd_impact_point *point) {
    CRM_ASSERT(point->body[0] < problem->body_count && point->body[1] < problem->body_count);
    point->initial_velocity = crmd_impact_point_velocity(problem, point);
    point->impulse = crmd_zero();
    const float inverse_mass = crmd_impact_point_inverse_mass(problem, point, point->normal, point->normal);
    point->effective_mass = inverse_mass > crmd_min_inverse_mass(problem, point) ? 1 / inverse_mass : 0;
    point->tangent_mass = 0;
    if (point->friction == 0) return;
    crmd_vec tangents[CRMD_DIMENSIONS - 1];
    crmd_tangents(point->normal, tangents);
    float bound = 0;
    for (int i = 0; i < CRMD_DIMENSIONS - 1; i++)
        bound = crm_max(bound, crmd_impact_point_inverse_mass(problem, point, tangents[i], tangents[i]));
    if (CRMD_DIMENSIONS > 2)
        bound += crm_abs(crmd_impact_point_inverse_mass(problem, point, tangents[0], tangents[CRMD_DIMENSIONS - 2]));
    point->tangent_mass = bound > CRM_TINY ? 1 / bound : 0;
}

// Moves normal impulse from one point of a manifold to another, until their speeds are equally far from their targets.
// Points that are close together, relative to the size of their bodies, would otherwise take thousands of iterations to
// share a load. The transfer is a pure torque, about lever = (arm - other arm) x normal:
//
//   moved = error / (sum over sides of lever . I^-1 lever),  clamped so that neither impulse is negative
static void crmd_balance_points(crmd_impulse_problem *problem, crmd_impact_point *point, crmd_impact_point *other,
                                bool use_restitution) {
    const crmd_vec normal = point->normal;
    float inverse_mass = 0, error = use_restitution ? point->target_speed - other->target_speed : 0;
    for (int side = 0; side < 2; side++) {
        const crmd_impact_body *body = &problem->bodies[point->body[side]];
        const crmd_spin lever = crmd_cross(crmd_sub(point->arm[side], other->arm[side]), normal);
        inverse_mass += crmd_spin_dot(lever, crmd_inertia_apply(body->inverse_mass.angular, lever));
        error -= crmd_spin_dot(lever, body->velocity.angular) * (side ? 1.0f : -1.0f);
    }
    if (inverse_mass < CRM_TINY) return;
    const float moved = crm_clamp(error / inverse_mass, -crm_max(crmd_dot(point->impulse, normal), 0),
                                  crm_max(crmd_dot(other->impulse, normal), 0));
    crmd_impact_point_apply(problem, point, crmd_scale(normal, moved));
    crmd_impact_point_apply(problem, other, crmd_scale(normal, -moved));
    point->change = crmd_add_scaled(point->change, normal, moved);
    other->change = crmd_add_scaled(other->change, normal, -moved);
}

// Coulomb friction at a point, with P the tangential part of a vector:
//
//   P(impulse) = P(impulse) - tangent_mass P(velocity),  clamped to a length of friction (normal . impulse)
CRM_INLINE void crmd_solve_point_friction(crmd_impulse_problem *problem, crmd_impact_point *point) {
    const float normal_impulse = crm_max(crmd_dot(point->impulse, point->normal), 0);
    const crmd_vec old_impulse = crmd_add_scaled(point->impulse, point->normal, -normal_impulse),
                   velocity = crmd_impact_point_velocity(problem, point);
    const crmd_vec slip = crmd_add_scaled(velocity, point->normal, -crmd_dot(velocity, point->normal));
    crmd_vec impulse = crmd_add_scaled(old_impulse, slip, -point->tangent_mass);
    const float size = crmd_length(impulse), limit = point->friction * normal_impulse;
    if (size > limit) impulse = crmd_scale(impulse, limit / size);
    crmd_impact_point_apply(problem, point, crmd_sub(impulse, old_impulse));
    point->change = crmd_add(point->change, crmd_sub(impulse, old_impulse));
}

// One iteration over the points and then the joint rows. Along each point's normal:
//
//   impulse = max(impulse + effective_mass (target_speed - normal . velocity), 0)
//
// Returns the residual: the sum of |change|^2 / effective_mass.
static float crmd_gauss_seidel_iteration(crmd_impulse_problem *problem, bool use_restitution) {
    float residual = 0;
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *point = &problem->points[i];
        CRM_ASSERT(point->manifold_index <= i);
        if (!point->active || point->effective_mass == 0) continue;
        const float old_impulse = crmd_dot(point->impulse, point->normal);
        const float target_speed = use_restitution ? point->target_speed : 0;
        const float speed = crmd_dot(crmd_impact_point_velocity(problem, point), point->normal);
        const float impulse = crm_max(old_impulse + point->effective_mass * (target_speed - speed), 0);
        point->change = crmd_scale(point->normal, impulse - old_impulse);
        crmd_impact_point_apply(problem, point, point->change);
        for (int back = 1; back <= point->manifold_index; back++)
            crmd_balance_points(problem, point, point - back, use_restitution);
        if (point->tangent_mass > 0) crmd_solve_point_friction(problem, point);
        residual += crmd_length_squared(point->change) / point->effective_mass;
    }
    return problem->joint_row_count ? residual + crmd_iterate_joint_rows(problem) : residual;
}

// The conjugate gradient step between two iterations, which takes an iteration's change for the negative gradient:
//
//   impulse          += beta search_direction
//   search_direction  = beta search_direction + change
//
// A light body between a heavy one and a wall then takes iterations in proportion to the square root of their mass
// ratio, and not to the ratio itself.
CRM_INLINE void crmd_conjugate_gradient_step(crmd_impulse_problem *problem, float beta) {
    for (int i = 0; i < problem->point_count; i++) {
        crmd_impact_point *point = &problem->points[i];
        if (!point->active || point->effective_mass == 0) continue;
        const crmd_vec step = beta > 0 ? crmd_scale(point->search_direction, beta) : crmd_zero();
        crmd_impact_point_apply(problem, point, step);
        point->search_direction = crmd_add(step, point->change);
    }
    for (int i = 0; i < problem->joint_row_count; i++) {
        crmd_joint_row *joint_row = &problem->joint_rows[i];
        const float step = beta > 0 ? joint_row->search_direction * beta : 0;
        if (step != 0) crmd_joint_row_apply(problem, joint_row, step);
        joint_row->search_direction = step + joint_row->change;
    }
}

void crmd_iterate_impulses(crmd_impulse_problem *problem, bool use_restitution, int iterations) {
    CRM_ASSERT(problem->point_count <= CRMD_MAX_IMPACT_POINTS &&
               problem->joint_row_count <= CRMD_MAX_IMPACT_JOINT_ROWS);
    int stalled = 0;
    float min_residual = CRM_HUGE, max_residual = 0, previous = 0, tolerance = CRMD_INELASTIC_TOLERANCE;
    if (problem->joint_row_count) tolerance = CRMD_JOINTED_TOLERANCE;
    for (int i = 0; i < problem->point_count; i++)
        if (problem->points[i].target_speed > 0) tolerance = CRMD_RESTITUTION_TOLERANCE;
    const bool exact_at_once =
        problem->point_count == 1 && problem->points[0].tangent_mass == 0 && !problem->joint_row_count;
    for (int iteration = 0; iteration < iterations; iteration++) {
        const float residual = crmd_gauss_seidel_iteration(problem, use_restitution);
        max_residual = crm_max(max_residual, residual);
        problem->iterations++;
        stalled = residual < min_residual ? 0 : stalled + 1;
        min_residual = crm_min(min_residual, residual);
        const bool only_rounding =
            stalled >= CRMD_STALLED_ITERATIONS && residual <= CRMD_INELASTIC_TOLERANCE * max_residual;
        // It ends on a Gauss-Seidel iteration, since a conjugate gradient step may leave the impulses out of bounds.
        if (exact_at_once || only_rounding || residual <= tolerance * max_residual || iteration == iterations - 1)
            return;
        // The Fletcher-Reeves ratio, with a restart when the residual has grown.
        crmd_conjugate_gradient_step(problem, residual < previous ? residual / previous : 0);
        previous = residual;
    }
}

// The kinetic energy that all the impulses have added.
static float crmd_total_work(const crmd_impulse_problem *problem) {
    float work = 0;
    for (int i = 0; i < problem->point_count; i++) work += crmd_impact_point_work(problem, &problem->points[i]);
    for (int i = 0; i < problem->joint_row_count; i++) {
        const crmd_joint_row *joint_row = &problem->joint_rows[i];
        work += 0.5f * joint_row->impulse * (joint_row->initial_speed + crmd_joint_row_speed(problem, joint_row));
    }
    return work;
}

// An impulse for each point and joint row.
typedef struct crmd_impulse_solution {
    crmd_vec points[CRMD_MAX_IMPACT_POINTS];
    float joint_rows[CRMD_MAX_IMPACT_JOINT_ROWS];
} crmd_impulse_solution;

// Takes the impulses back, and keeps them in `solution`.
static void crmd_undo_impulses(crmd_impulse_problem *problem, crmd_impulse_solution *solution) {
    for (int i = 0; i < problem->point_count; i++) {
        solution->points[i] = problem->points[i].impulse;
        crmd_impact_point_apply(problem, &problem->points[i], crmd_neg(solution->points[i]));
    }
    for (int i = 0; i < problem->joint_row_count; i++) {
        solution->joint_rows[i] = problem->joint_rows[i].impulse;
        crmd_joint_row_apply(problem, &problem->joint_rows[i], -solution->joint_rows[i]);
    }
}

static void crmd_add_solution(crmd_impulse_problem *problem, const crmd_impulse_solution *solution, float fraction) {
    for (int i = 0; i < problem->point_count; i++)
        crmd_impact_point_apply(problem, &problem->points[i], crmd_scale(solution->points[i], fraction));
    for (int i = 0; i < problem->joint_row_count; i++)
        crmd_joint_row_apply(problem, &problem->joint_rows[i], solution->joint_rows[i] * fraction);
}

// The derivative of the kinetic energy with respect to the fraction of `solution` that is added.
static float crmd_energy_slope(const crmd_impulse_problem *problem, const crmd_impulse_solution *solution) {
    float slope = 0;
    for (int i = 0; i < problem->point_count; i++)
        slope += crmd_dot(solution->points[i], crmd_impact_point_velocity(problem, &problem->points[i]));
    for (int i = 0; i < problem->joint_row_count; i++)
        slope += solution->joint_rows[i] * crmd_joint_row_speed(problem, &problem->joint_rows[i]);
    return slope;
}

// Moves the accumulated impulses in a straight line towards `target`, as far as the kinetic energy stays at or under
// its value before the impact. Overwrites `target`.
static void crmd_approach_impulses(crmd_impulse_problem *problem, crmd_impulse_solution *target) {
    const float start = crm_min(crmd_total_work(problem), 0);
    for (int i = 0; i < problem->point_count; i++)
        target->points[i] = crmd_sub(target->points[i], problem->points[i].impulse);
    for (int i = 0; i < problem->joint_row_count; i++) target->joint_rows[i] -= problem->joint_rows[i].impulse;
    // The energy added is start + slope fraction + quadratic fraction^2.
    const float slope = crmd_energy_slope(problem, target);
    crmd_add_solution(problem, target, 1);
    const float quadratic = 0.5f * (crmd_energy_slope(problem, target) - slope);
    if (start + slope + quadratic <= 0 || quadratic <= 0) return;
    const float fraction = crm_clamp((crm_sqrt(slope * slope - 4 * quadratic * start) - slope) / (2 * quadratic), 0, 1);
    crmd_add_solution(problem, target, fraction - 1);
}

void crmd_solve_impulses(crmd_impulse_problem *problem, bool has_energy_source, int iterations) {
    crmd_iterate_impulses(problem, true, iterations);
    float scale = 0;
    for (int i = 0; i < problem->point_count; i++)
        scale += crm_abs(crmd_dot(problem->points[i].impulse, problem->points[i].initial_velocity));
    if (has_energy_source || !problem->point_count || crmd_total_work(problem) <= CRMD_ENERGY_ROUNDING * scale) return;

    crmd_impulse_solution with_restitution, inelastic;
    crmd_undo_impulses(problem, &with_restitution);
    crmd_iterate_impulses(problem, false, iterations);
    crmd_undo_impulses(problem, &inelastic);
    crmd_approach_impulses(problem, &inelastic);
    crmd_approach_impulses(problem, &with_restitution);
}
