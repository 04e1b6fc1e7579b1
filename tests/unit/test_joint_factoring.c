// The factors of a joint and the solve of a tree, against dense matrices in doubles.
#include "base/lanes.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/drives.h"
#include "dynamics/joints/joint_setup.h"
#include "dynamics/joints/joint_solver.h"
#include "dynamics/joints/links.h"

#include "random_joints.h"

#define SUBSTEP (1 / 240.0f)

// The solver's memory for the scene.
static struct {
    crmd_transform transform[MAX_BODIES];
    crmd_articulated_inverse_inertia articulated[MAX_BODIES];
    crmd_velocity impulse[MAX_BODIES];
    crmd_warm_impulse warm_impulse[MAX_BODIES];
    crmd_link_table links;
    crmd_step_context context;
    crmd_joint_batch batches[MAX_JOINTS];
    crmd_constraint_row_x8 rows[MAX_ROWS];
    crm_lanes factors[MAX_ROWS * CRMD_JOINT_ROWS / 2];
    crmd_drive_x8 drives[MAX_ROWS];
} solver;

// Fills the link table and the batches, as the solver does at the start of a step.
static void prepare_batches(void) {
    order_joints();
    CRM_CLEAR(solver);
    solver.context.h = SUBSTEP;
    solver.context.inv_h = 1 / SUBSTEP;
    solver.links.transform = solver.transform;
    solver.links.articulated = solver.articulated;
    solver.links.impulse = solver.impulse;
    solver.links.warm_impulse = solver.warm_impulse;
    for (int body = 1; body <= scene.body_count; body++) {
        int same[CRM_LANES];
        for (int lane = 0; lane < CRM_LANES; lane++) same[lane] = body;
        crmd_inverse_mass_x8 inverse_mass;
        crmd_articulated_inverse_inertia_x8 articulated;
        CRM_GATHER(inverse_mass, scene.world->bodies.inverse_mass, same);
        crmd_articulated_x8_make(&inverse_mass, &articulated);
        CRM_SCATTER(articulated, solver.links.articulated, same);
        solver.transform[body].frame = crmd_frame_make(crmd_zero(), scene.world->bodies.transform[body].rot);
    }
    for (int r = 0; r < scene.span.runs; r++) {
        const crmd_joint_run *run = &scene.runs[r];
        crmd_joint_batch *batch = &solver.batches[r];
        for (int lane = 0; lane < CRM_LANES; lane++) {
            const int at = run->first + crm_min_int(lane, run->count - 1);
            batch->joint[lane] = scene.order[at].index;
            for (int side = 0; side < 2; side++) batch->body[side][lane] = edge_at(at)->body[side];
        }
        for (int side = 0; side < 2; side++) batch->dynamic[side] = batch->body[side][0] != 0;
        batch->layout = edge_at(run->first)->layout;
        for (int side = 0; side < 2; side++) batch->has_later_joints[side] = run->has_later_joints[side];
        batch->in_loop = run->in_loop;
        batch->closes_loop = run->closes_loop;
        batch->rows = solver.rows + run->first_row;
        batch->factors = solver.factors + run->first_factor;
        batch->drives = solver.drives + run->first_drive;
        crmd_prepare_joints(scene.world, &solver.links, &solver.context, batch);
    }
}

static double lane_of(crm_lanes lanes, int lane) {
    float floats[CRM_LANES];
    crm_lanes_store(floats, lanes);
    return floats[lane];
}

// Every row of the scene, with matrix = J M^-1 J^T + compliance and speed = J v.
static struct {
    int count;
    struct dense_row {
        crmd_jacobian_row jacobian;
        const int *body;
        const crmd_constraint_row_x8 *wide;
        int lane;
    } rows[MAX_ROWS];
    double matrix[MAX_ROWS][MAX_ROWS], speed[MAX_ROWS];
} dense;

// J_i M^-1 J_k^T.
static double dense_product(const struct dense_row *i, const struct dense_row *k) {
    double sum = 0;
    for (int side_i = 0; side_i < 2; side_i++) {
        for (int side_k = 0; side_k < 2; side_k++) {
            const int body = i->body[side_i];
            if (!body || body != k->body[side_k]) continue;
            const crmd_inverse_mass *inverse = &scene.world->bodies.inverse_mass[body];
            const double linear = crmd_dot(i->jacobian.linear, crmd_mul(inverse->linear, k->jacobian.linear));
            const double angular = crmd_spin_dot(i->jacobian.angular[side_i],
                                                 crmd_inertia_apply(inverse->angular, k->jacobian.angular[side_k]));
            sum += side_i == side_k ? linear + angular : -(linear + angular);
        }
    }
    return sum;
}

static void build_dense(void) {
    dense.count = 0;
    for (int r = 0; r < scene.span.runs; r++) {
        const crmd_joint_batch *batch = &solver.batches[r];
        for (int lane = 0; lane < scene.runs[r].count; lane++) {
            crmd_jacobian_row rows[CRMD_JOINT_ROWS];
            joint_rows(batch->joint[lane], rows);
            const int *body = scene.world->joints.edge[batch->joint[lane]].body;
            for (int i = 0; i < batch->layout.rows; i++)
                dense.rows[dense.count++] = (struct dense_row){rows[i], body, &batch->rows[i], lane};
        }
    }
    const crmd_velocity *v = scene.world->bodies.velocity;
    for (int i = 0; i < dense.count; i++) {
        const struct dense_row *row = &dense.rows[i];
        for (int k = 0; k < dense.count; k++) dense.matrix[i][k] = dense_product(row, &dense.rows[k]);
        dense.matrix[i][i] += lane_of(row->wide->compliance, row->lane);
        dense.speed[i] = crmd_jacobian_row_speed(&row->jacobian, &v[row->body[0]], &v[row->body[1]]);
    }
}

// Gaussian elimination for matrix impulse = -speed. The matrix is positive definite, so it needs no pivoting.
static void solve_dense(double *impulse) {
    for (int i = 0; i < dense.count; i++) {
        for (int k = i + 1; k < dense.count; k++) {
            const double factor = dense.matrix[k][i] / dense.matrix[i][i];
            for (int j = i; j < dense.count; j++) dense.matrix[k][j] -= factor * dense.matrix[i][j];
            dense.speed[k] -= factor * dense.speed[i];
        }
    }
    for (int i = dense.count - 1; i >= 0; i--) {
        double sum = -dense.speed[i];
        for (int j = i + 1; j < dense.count; j++) sum -= dense.matrix[i][j] * impulse[j];
        impulse[i] = sum / dense.matrix[i][i];
    }
}

static void the_factors_of_one_joint_multiply_back_to_its_matrix(void **state) {
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        begin_scene(seed);
        const int a = seed % 2 ? add_body() : 0;
        add_random_joint(a, add_body());
        prepare_batches();
        build_dense();
        const crmd_joint_batch *batch = &solver.batches[0];
        crmd_factor_joints(&solver.links, &solver.context, &solver.batches[0], true);
        double lower[CRMD_DOFS][CRMD_DOFS] = {{0}};
        for (int i = 0; i < dense.count; i++) {
            for (int j = 0; j < i; j++) lower[i][j] = -lane_of(batch->factors[crmd_factor_count(i) + j], 0);
            lower[i][i] = 1;
        }
        for (int i = 0; i < dense.count; i++) {
            for (int k = 0; k < dense.count; k++) {
                double sum = 0;
                for (int j = 0; j < dense.count; j++)
                    sum += lower[i][j] * lower[k][j] / lane_of(batch->rows[j].effective_mass, 0);
                assert_close(sum, dense.matrix[i][k], 1e-5 * sqrt(dense.matrix[i][i] * dense.matrix[k][k]));
            }
        }
    }
}

// One pass in and out, with no bias. `error` is relative to the largest impulse.
static void assert_one_pass_matches_dense(double error) {
    static double wanted[MAX_ROWS];
    prepare_batches();
    assert_int_equal(scene.span.tree_runs, scene.span.runs);
    build_dense();
    solve_dense(wanted);
    for (int r = 0; r < scene.span.runs; r++) {
        crmd_factor_joints(&solver.links, &solver.context, &solver.batches[r], true);
        crmd_solve_inwards(scene.world, &solver.context, &solver.batches[r], false);
    }
    for (int r = scene.span.runs - 1; r >= 0; r--) crmd_solve_outwards(&solver.links, &solver.batches[r]);
    double largest = 0;
    for (int i = 0; i < dense.count; i++) largest = fmax(largest, fabs(wanted[i]));
    assert_true(largest > 0);
    for (int i = 0; i < dense.count; i++)
        assert_close(lane_of(dense.rows[i].wide->delta_impulse, dense.rows[i].lane), wanted[i], error * largest);
}

static void one_pass_over_a_forest_gives_the_impulses_of_a_dense_solve(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        begin_scene(seed);
        for (int tree = 0; tree <= seed % 3; tree++) {
            const int count = 2 + random_int(&scene.random, 13), first = add_random_tree(count);
            if (random_int(&scene.random, 2)) add_random_joint(0, first + random_int(&scene.random, count));
        }
        assert_one_pass_matches_dense(1e-4);
    }
}

// Its rows can be redundant, so that only their compliance keeps the matrix from being singular.
static void a_tree_that_is_fixed_in_several_places_is_solved_in_one_pass_too(void **state) {
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        begin_scene(seed);
        add_random_tree(10);
        for (int i = 0; i < 3; i++) add_random_joint(0, 1 + random_int(&scene.random, 10));
        assert_one_pass_matches_dense(1e-3);
    }
}

static void limits_that_bear_a_load_are_solved_as_locked_rows(void **state) {
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        begin_scene(seed);
        for (int i = 0; i < 8; i++) {
            const int parent = i ? 1 + random_int(&scene.random, i) : 0, child = add_body();
            crmd_joint_def def = random_joint_def(CRM_HINGE_JOINT, parent, child);
            def.turn.limited = true;
            def.turn.high = 1;
            // A warm start at the lower limit, with more impulse than the pass takes back.
            const int joint = add_joint_from(&def);
            scene.world->joints.forces[joint].row[CRMD_DOFS - 1].limit = 100 / SUBSTEP;
        }
        assert_one_pass_matches_dense(1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_factors_of_one_joint_multiply_back_to_its_matrix),
        cmocka_unit_test(one_pass_over_a_forest_gives_the_impulses_of_a_dense_solve),
        cmocka_unit_test(a_tree_that_is_fixed_in_several_places_is_solved_in_one_pass_too),
        cmocka_unit_test(limits_that_bear_a_load_are_solved_as_locked_rows),
    };
    return cmocka_run_group_tests(tests, NULL, end_scene);
}
