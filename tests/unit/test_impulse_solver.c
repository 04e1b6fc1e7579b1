// The impulse solver of continuous collision, against closed forms, conservation laws and a dense solve.
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/continuous/impulse_problem.h"
#include "dynamics/continuous/impulse_solver.h"
#include "dynamics/continuous/joint_rows.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/records.h"

#include "random.h"
#include "random_bodies.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 200, ITERATIONS = 64, WALL = 0, MAX_DENSE_ROWS = 32 };

static crmd_impulse_problem problem;
static body_mass masses[CRMD_MAX_IMPACT_BODIES];

// Leaves only the wall, a static body at the origin.
static void begin_problem(void) {
    CRM_CLEAR(problem);
    problem.body_count = 1;
}

static int add_body(body_mass mass, crmd_vec position, crmd_velocity velocity) {
    crmd_impact_body *body = &problem.bodies[problem.body_count];
    body->dynamic = true;
    body->inverse_mass = inverse_of(mass);
    body->frame = crmd_dframe_make(crmd_dvec_of(position), crmd_rot_identity());
    body->velocity = velocity;
    masses[problem.body_count] = mass;
    return problem.body_count++;
}

static int add_random_body(random_source *source) {
    const body_mass mass = random_mass(source, 0.5f, 5);
    const crmd_vec position = random_vec(source, -1, 1);
    return add_body(mass, position, random_velocity(source, 3));
}

// A solid disc or ball of radius 1.
static int add_ball(float mass, crmd_vec position, crmd_vec velocity) {
    const body_mass ball = {mass, crmd_inertia_uniform(mass * 2 / (CRMD_DIMENSIONS + 2))};
    const crmd_velocity start = {velocity, crmd_spin_zero()};
    return add_body(ball, position, start);
}

static crmd_impact_point *add_point(int a, int b, crmd_vec at, crmd_vec normal, float restitution, float friction) {
    crmd_impact_point *point = &problem.points[problem.point_count++];
    point->body[0] = a;
    point->body[1] = b;
    for (int side = 0; side < 2; side++)
        point->arm[side] = crmd_sub(at, crmd_dvec_round(problem.bodies[point->body[side]].frame.position));
    point->normal = normal;
    point->friction = friction;
    point->active = true;
    crmd_impact_point_prepare(&problem, point);
    point->target_speed = restitution * crm_max(-crmd_dot(point->initial_velocity, normal), 0);
    return point;
}

static float normal_speed(const crmd_impact_point *point) {
    return crmd_dot(crmd_impact_point_velocity(&problem, point), point->normal);
}

static totals measure(void) {
    totals sum = {crmd_zero(), crmd_spin_zero(), 0};
    for (int i = 1; i < problem.body_count; i++)
        add_to_totals(&sum, masses[i], crmd_dvec_round(problem.bodies[i].frame.position), problem.bodies[i].velocity);
    return sum;
}

// A chain of bodies with one point between neighbours, which starts at the wall or else floats.
static void build_random_chain(random_source *source, bool from_wall, float restitution, float friction) {
    begin_problem();
    const int count = 2 + random_int(source, 3);
    for (int i = 0; i < count; i++) {
        const int body = add_random_body(source);
        const crmd_vec at = random_vec(source, -1, 1), normal = random_direction(source);
        if (i > 0 || from_wall) add_point(body - 1, body, at, normal, restitution, friction);
    }
}

static void one_point_takes_the_impulse_of_newtons_law(void **state) {
    (void)state;
    random_source source = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        begin_problem();
        const int a = add_random_body(&source), b = add_random_body(&source);
        const crmd_vec at = random_vec(&source, -1, 1), normal = random_direction(&source);
        const float restitution = random_float(&source, 0, 1);
        const crmd_impact_point *point = add_point(a, b, at, normal, restitution, 0);
        const float before = normal_speed(point), closing = crm_max(-before, 0);
        const float mass =
            1 / (inverse_mass_at(masses[a], point->arm[0], normal) + inverse_mass_at(masses[b], point->arm[1], normal));
        const float energy = measure().energy;
        crmd_solve_impulses(&problem, false, ITERATIONS);

        assert_true(crmd_distance(point->impulse, crmd_scale(normal, (1 + restitution) * mass * closing)) < 1e-4f);
        assert_float_equal(normal_speed(point), before + (1 + restitution) * closing, 1e-4f);
        const float lost = 0.5f * mass * closing * closing * (1 - restitution * restitution);
        assert_float_equal(energy - measure().energy, lost, 1e-3f);
        assert_float_equal(crmd_impact_point_work(&problem, point), -lost, 1e-3f);
    }
}

static void inactive_point_takes_no_impulse(void **state) {
    (void)state;
    begin_problem();
    const crmd_vec up = crmd_unit(1);
    crmd_impact_point *point = add_point(WALL, add_ball(1, up, crmd_neg(up)), crmd_zero(), up, 1, 1);
    point->active = false;
    crmd_solve_impulses(&problem, false, ITERATIONS);
    assert_true(normal_speed(point) == -1);
}

// It rolls away with m r^2 / (m r^2 + I) of its speed if friction can stop the slip, and otherwise loses
// friction (1 + restitution) times its speed of fall.
static void ball_that_lands_obliquely_rolls_or_slides_by_coulombs_law(void **state) {
    (void)state;
    const crmd_vec along = crmd_unit(0), up = crmd_unit(1);
    const float speed = 4, fall = 2, restitution = 0.5f,
                rolling = speed * (CRMD_DIMENSIONS + 2) / (CRMD_DIMENSIONS + 4);
    for (float friction = 0; friction < 1; friction += 0.1f) {
        begin_problem();
        const int ball = add_ball(3, up, crmd_add_scaled(crmd_scale(along, speed), up, -fall));
        add_point(WALL, ball, crmd_zero(), up, restitution, friction);
        crmd_solve_impulses(&problem, false, ITERATIONS);
        const float kept = crm_max(rolling, speed - friction * (1 + restitution) * fall);
        const crmd_vec expected = crmd_add_scaled(crmd_scale(along, kept), up, restitution * fall);
        assert_true(crmd_distance(problem.bodies[ball].velocity.linear, expected) < 1e-4f);
    }
}

static void impulses_keep_linear_and_angular_momentum(void **state) {
    (void)state;
    random_source source = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        build_random_chain(&source, false, 0.7f, 0.5f);
        const totals before = measure();
        crmd_solve_impulses(&problem, false, ITERATIONS);
        assert_true(same_momentum(before, measure(), 1e-3f));
    }
}

static void impulses_stay_in_coulombs_cone(void **state) {
    (void)state;
    random_source source = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float friction = random_float(&source, 0, 1.5f);
        build_random_chain(&source, true, 0.7f, friction);
        crmd_solve_impulses(&problem, false, ITERATIONS);
        for (const crmd_impact_point *point = problem.points; point < problem.points + problem.point_count; point++) {
            const float normal_impulse = crmd_dot(point->impulse, point->normal);
            assert_true(normal_impulse > -1e-4f);
            assert_true(crmd_length(tangential(point->impulse, point->normal)) < friction * normal_impulse + 1e-4f);
        }
    }
}

static void frictionless_points_either_stop_or_separate_with_no_impulse(void **state) {
    (void)state;
    random_source source = {4};
    for (int trial = 0; trial < TRIALS; trial++) {
        build_random_chain(&source, true, 0, 0);
        crmd_solve_impulses(&problem, false, ITERATIONS);
        for (const crmd_impact_point *point = problem.points; point < problem.points + problem.point_count; point++) {
            assert_true(normal_speed(point) > -5e-3f);
            assert_true(normal_speed(point) < 5e-3f || crmd_length(point->impulse) < 1e-4f);
        }
    }
}

// Conjugate gradients need iterations in proportion to the square root of the mass ratio. Plain Gauss-Seidel would
// leave (1 - 1 / ratio)^iterations of the speed, which is 78% at a ratio of 1,000.
static void light_body_stops_a_heavy_one_against_a_wall(void **state) {
    (void)state;
    const crmd_vec up = crmd_unit(1);
    for (float ratio = 1; ratio <= 1000; ratio *= 10) {
        begin_problem();
        const int light = add_ball(1, up, crmd_zero()), heavy = add_ball(ratio, crmd_scale(up, 3), crmd_neg(up));
        add_point(light, heavy, crmd_scale(up, 2), up, 0, 0);
        const crmd_impact_point *on_wall = add_point(WALL, light, crmd_zero(), up, 0, 0);
        crmd_solve_impulses(&problem, false, (int)(8 * crm_sqrt(ratio)));
        assert_true(crmd_length(problem.bodies[heavy].velocity.linear) < 0.01f);
        assert_float_equal(crmd_dot(on_wall->impulse, up), ratio, 0.01f * ratio);
    }
}

// The lever rule: each of two points takes a share in proportion to the other's distance from the centre of mass.
static void close_points_of_a_manifold_share_the_impulse_by_the_lever_rule(void **state) {
    (void)state;
    const crmd_vec along = crmd_unit(0), up = crmd_unit(1);
    begin_problem();
    const int body = add_ball(2, up, crmd_neg(up));
    const crmd_impact_point *nearer = add_point(WALL, body, crmd_scale(along, -0.01f), up, 0, 0);
    crmd_impact_point *farther = add_point(WALL, body, crmd_scale(along, 0.03f), up, 0, 0);
    farther->manifold_index = 1;
    crmd_solve_impulses(&problem, false, 4);
    assert_float_equal(crmd_dot(nearer->impulse, up), 2 * 0.75f, 1e-3f);
    assert_float_equal(crmd_dot(farther->impulse, up), 2 * 0.25f, 1e-3f);
}

// Newton's restitution with friction does gain energy in some of these problems, which a claimed source lets it keep.
static void no_energy_is_gained_without_a_source(void **state) {
    (void)state;
    int gains = 0;
    for (uint64_t seed = 0; seed < 5 * TRIALS; seed++) {
        for (int has_source = 0; has_source < 2; has_source++) {
            random_source source = {seed};
            build_random_chain(&source, seed % 2, 1, 1);
            const float before = measure().energy;
            crmd_solve_impulses(&problem, has_source, ITERATIONS);
            if (has_source)
                gains += measure().energy > 1.01f * before;
            else
                assert_true(measure().energy <= 1.0001f * before);
        }
    }
    assert_true(gains > 10);
}

// A row that keeps two bodies' velocities at a point equal along `direction`.
static crmd_joint_row *add_joint_row(int a, int b, crmd_vec at, crmd_vec direction) {
    crmd_joint_row *row = &problem.joint_rows[problem.joint_row_count++];
    row->body[0] = a;
    row->body[1] = b;
    row->jacobian.linear = direction;
    for (int side = 0; side < 2; side++)
        row->jacobian.angular[side] =
            crmd_cross(crmd_sub(at, crmd_dvec_round(problem.bodies[row->body[side]].frame.position)), direction);
    row->locked = true;
    crmd_joint_row_prepare(&problem, row);
    return row;
}

static void add_ball_joint(int a, int b, crmd_vec at) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) add_joint_row(a, b, at, crmd_unit(axis));
}

// An entry of J M^-1 J^T.
static double coupling(const crmd_joint_row *a, const crmd_joint_row *b) {
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            if (a->body[i] != b->body[j] || a->body[i] == WALL) continue;
            const body_mass body = masses[a->body[i]];
            const crmd_spin spin = crmd_inertia_apply(crmd_inertia_invert(body.inertia), a->jacobian.angular[i]);
            const float entry = crmd_dot(a->jacobian.linear, b->jacobian.linear) / body.mass +
                                crmd_spin_dot(spin, b->jacobian.angular[j]);
            sum += (double)(i == j ? entry : -entry);
        }
    }
    return sum;
}

// Solves J M^-1 J^T impulses = -J v by Gauss-Jordan elimination.
static void solve_densely(double impulses[MAX_DENSE_ROWS]) {
    const int n = problem.joint_row_count;
    double matrix[MAX_DENSE_ROWS][MAX_DENSE_ROWS + 1] = {{0}};
    assert_true(n <= MAX_DENSE_ROWS);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) matrix[i][j] = coupling(&problem.joint_rows[i], &problem.joint_rows[j]);
        matrix[i][n] = -(double)problem.joint_rows[i].initial_speed;
    }
    for (int pivot = 0; pivot < n; pivot++) {
        for (int i = 0; i < n; i++) {
            const double factor = i == pivot ? 0 : matrix[i][pivot] / matrix[pivot][pivot];
            for (int j = 0; j <= n; j++) matrix[i][j] -= factor * matrix[pivot][j];
        }
    }
    for (int i = 0; i < n; i++) impulses[i] = matrix[i][n] / matrix[i][i];
}

static void one_iteration_on_locked_rows_matches_a_dense_solve(void **state) {
    (void)state;
    random_source source = {5};
    for (int trial = 0; trial < TRIALS; trial++) {
        begin_problem();
        for (int count = 1 + random_int(&source, 8); count > 0; count--) {
            const int body = add_random_body(&source), parent = random_int(&source, body);
            add_ball_joint(parent, body, random_vec(&source, -1, 1));
        }
        double expected[MAX_DENSE_ROWS] = {0};
        solve_densely(expected);
        crmd_factor_joint_rows(&problem, 0);
        assert_int_equal(problem.factored, problem.joint_row_count);
        crmd_iterate_joint_rows(&problem);
        for (int i = 0; i < problem.joint_row_count; i++) {
            assert_true(fabs((double)problem.joint_rows[i].impulse - expected[i]) < 2e-3);
            assert_float_equal(crmd_joint_row_speed(&problem, &problem.joint_rows[i]), 0, 1e-3f);
        }
    }
}

static void redundant_joints_together_take_the_impulse_of_one(void **state) {
    (void)state;
    const crmd_vec along = crmd_unit(0);
    begin_problem();
    const int body = add_ball(2, crmd_zero(), crmd_scale(along, 3));
    add_ball_joint(WALL, body, crmd_zero());
    add_ball_joint(WALL, body, crmd_zero());
    crmd_factor_joint_rows(&problem, CRMD_JOINT_ROW_COMPLIANCE);
    crmd_solve_impulses(&problem, false, ITERATIONS);
    assert_true(crmd_length(problem.bodies[body].velocity.linear) < 1e-3f);
    assert_float_equal(problem.joint_rows[0].impulse + problem.joint_rows[CRMD_DIMENSIONS].impulse, -2 * 3, 1e-2f);
}

static void limit_stops_motion_into_it_and_allows_motion_away(void **state) {
    (void)state;
    const crmd_vec along = crmd_unit(0);
    for (float speed = -2; speed <= 2; speed++) {
        begin_problem();
        const int body = add_ball(3, crmd_zero(), crmd_scale(along, speed));
        crmd_joint_row *row = add_joint_row(WALL, body, crmd_zero(), along);
        row->locked = false;
        row->max_speed = CRM_HUGE;
        crmd_factor_joint_rows(&problem, CRMD_JOINT_ROW_COMPLIANCE);
        crmd_solve_impulses(&problem, false, ITERATIONS);
        assert_float_equal(problem.bodies[body].velocity.linear.x, crm_max(speed, 0), 1e-5f);
    }
}

// Two balls that are jointed in line act as one body of their summed mass.
static void joint_passes_an_impact_on(void **state) {
    (void)state;
    const crmd_vec along = crmd_unit(0);
    const float speed = 6, restitution = 0.5f;
    begin_problem();
    const int shot = add_ball(1, crmd_scale(along, -2), crmd_scale(along, speed));
    const int first = add_ball(2, crmd_zero(), crmd_zero()), second = add_ball(3, crmd_scale(along, 2), crmd_zero());
    add_point(shot, first, crmd_neg(along), along, restitution, 0);
    add_ball_joint(first, second, along);
    crmd_factor_joint_rows(&problem, CRMD_JOINT_ROW_COMPLIANCE);
    crmd_solve_impulses(&problem, false, ITERATIONS);
    assert_float_equal(problem.bodies[second].velocity.linear.x, (1 + restitution) * speed / (1 + 2 + 3), 1e-2f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_point_takes_the_impulse_of_newtons_law),
        cmocka_unit_test(inactive_point_takes_no_impulse),
        cmocka_unit_test(ball_that_lands_obliquely_rolls_or_slides_by_coulombs_law),
        cmocka_unit_test(impulses_keep_linear_and_angular_momentum),
        cmocka_unit_test(impulses_stay_in_coulombs_cone),
        cmocka_unit_test(frictionless_points_either_stop_or_separate_with_no_impulse),
        cmocka_unit_test(light_body_stops_a_heavy_one_against_a_wall),
        cmocka_unit_test(close_points_of_a_manifold_share_the_impulse_by_the_lever_rule),
        cmocka_unit_test(no_energy_is_gained_without_a_source),
        cmocka_unit_test(one_iteration_on_locked_rows_matches_a_dense_solve),
        cmocka_unit_test(redundant_joints_together_take_the_impulse_of_one),
        cmocka_unit_test(limit_stops_motion_into_it_and_allows_motion_away),
        cmocka_unit_test(joint_passes_an_impact_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
