// Each lock, spring, motor and limit is a term that asks for an impulse P from the speed s of its row after the pass:
//
//     P = clamp(base - stiffness s, low, high)
//
// The stiffness of all but a spring is the inverse of its row's small compliance. Let W = G G^T be a body's articulated
// inverse inertia, so that the trees which hang from it count. With the change in its velocity written as G u, and with
// g = G^T J^T for each row, the terms that are within their bounds give
//
//     (I + sum(stiffness g g^T)) u = sum(g (P(s before the pass) - P before the pass))
//
// That has a block for each body and not for each joint, so a hub costs no more than its spokes. It is positive
// definite however redundant the joints are, and even where locked axes leave W singular. Which terms are at a bound
// is found by block pivoting (Judice and Pires, 1994), starting from the last pass, and seldom changes.
#include "dynamics/joints/loop_solver.h"

#include "base/assert.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "dynamics/joints/articulated_inertia.h"
#include "dynamics/joints/block_cholesky.h"
#include "dynamics/joints/drives.h"
#include "world/joint_kinds.h"
#include "world/joint_records.h"
#include "world/tuning.h"

#include <string.h>

// An articulated inverse inertia is in floats. A pivot under this fraction of its diagonal entry is only rounding.
#define CRMD_INERTIA_PIVOT_TOLERANCE 1e-6

// Terms may leave their bounds in the first rounds of a pass. In the rest they may only reach them, which cannot cycle.
enum { CRMD_RELEASING_ROUNDS = 4, CRMD_PIVOTING_ROUNDS = 8 };

typedef enum crmd_term_kind { CRMD_LOCK_TERM, CRMD_SPRING_TERM, CRMD_MOTOR_TERM, CRMD_LIMIT_TERM } crmd_term_kind;

// The arrays of one loop.
typedef struct crmd_loop_system {
    const crmd_loop_pass *pass;
    const crmd_loop *loop;
    crmd_loop_body *bodies;
    const crmd_loop_joint *joints;
    crmd_loop_row *rows;
    crmd_loop_term *terms;
    crmd_block_vector *unknowns;
    crmd_block_matrix matrix;
    int row_count, term_count;
} crmd_loop_system;

CRM_INLINE float crmd_read_lane(const crm_lanes *lanes, int lane) {
    float value;
    memcpy(&value, (const char *)lanes + (size_t)lane * sizeof value, sizeof value);
    return value;
}

CRM_INLINE void crmd_write_lanes(crm_lanes *lanes, const crmd_loop_joint *joint, float value) {
    for (int lane = joint->lane; lane < joint->end_lane; lane++)
        memcpy((char *)lanes + (size_t)lane * sizeof value, &value, sizeof value);
}

// One body's part of J^T.
CRM_INLINE crmd_block_vector crmd_loop_jacobian(const crmd_joint_batch *batch, int lane, int index, int side) {
    const crmd_jacobian_row_x8 *row = &batch->rows[index].jacobian;
    const crmd_vec_x8 *linear = side ? &row->linear : crmd_linear_part_of_a(batch, index);
    const double sign = side ? 1 : -1;
    crmd_block_vector part;
    CRM_UNROLL for (int i = 0; i < CRMD_DIMENSIONS; i++) part.at[i] =
        sign * (double)crmd_read_lane(&linear->at[i], lane);
    CRM_UNROLL for (int i = 0; i < CRMD_SPIN_AXES; i++) part.at[CRMD_DIMENSIONS + i] =
        sign * (double)crmd_read_lane(&row->angular[side].at[i], lane);
    return part;
}

CRM_INLINE crmd_block_vector crmd_block_vector_of(const crmd_velocity *velocity) {
    float parts[CRMD_DOFS];
    memcpy(parts, velocity, sizeof parts);
    crmd_block_vector wide;
    CRM_UNROLL for (int i = 0; i < CRMD_DOFS; i++) wide.at[i] = (double)parts[i];
    return wide;
}

CRM_INLINE void crmd_add_block_vector(crmd_velocity *sum, const crmd_block_vector *v, double scale) {
    float parts[CRMD_DOFS];
    memcpy(parts, sum, sizeof parts);
    CRM_UNROLL for (int i = 0; i < CRMD_DOFS; i++) parts[i] += (float)(scale * v->at[i]);
    memcpy(sum, parts, sizeof parts);
}

static void crmd_factor_loop_inertias(const crmd_loop_system *system) {
    for (crmd_loop_body *body = system->bodies; body < system->bodies + system->loop->body_count; body++) {
        const float *lower = system->pass->links->articulated[body->body].at;
        CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) {
            CRM_UNROLL for (int i = 0; i < CRMD_DOFS; i++) body->root.column[j].at[i] =
                (double)lower[crmd_articulated_index(i, j)];
        }
        crmd_factor_block(&body->root, CRMD_INERTIA_PIVOT_TOLERANCE);
    }
}

static void crmd_add_loop_term(crmd_loop_system *system, crmd_term_kind kind, double base, double stiffness,
                               float impulse, float low, float high) {
    const crmd_loop_term term = {base,         stiffness, (double)crm_clamp(impulse, low, high),
                                 low,          high,      !(impulse > low && impulse < high),
                                 (uint8_t)kind};
    system->terms[system->term_count++] = term;
}

// s + bias + compliance P = 0, or without the bias, s + compliance (P - P before the pass) = 0.
static void crmd_add_lock_term(crmd_loop_system *system, const crmd_joint_batch *batch, int lane, int index,
                               float compliance) {
    const crmd_loop_pass *pass = system->pass;
    const crmd_constraint_row_x8 *row = &batch->rows[index];
    const float impulse = crmd_read_lane(&row->impulse, lane);
    const float max_bias = crmd_row_is_angular(batch->layout, index)
                               ? CRMD_JOINT_CORRECTION * batch->correction_rate
                               : crmd_read_lane(&batch->max_correction_speed, lane);
    const float rate =
        system->loop->is_part ? pass->context->loop_softness.bias_rate : CRMD_TREE_CORRECTION * pass->context->inv_h;
    const float bias = crm_clamp(rate * crmd_read_lane(&row->jacobian.position, lane), -max_bias, max_bias);
    const double stiffness = 1 / (double)compliance;
    crmd_add_loop_term(system, CRMD_LOCK_TERM, pass->use_bias ? -stiffness * (double)bias : (double)impulse, stiffness,
                       impulse, -CRM_HUGE, CRM_HUGE);
}

// The limit on the side that `sign` pushes away from, which the row is past by `violation`. Within it the term is
// speculative, as in drives.c.
static void crmd_add_limit_term(crmd_loop_system *system, double stiffness, float impulse, float violation,
                                float sign) {
    const crmd_loop_pass *pass = system->pass;
    float rate = pass->use_bias ? pass->context->limit_softness.bias_rate : 0;
    if (violation < 0) rate = pass->context->inv_h;
    const float own = sign * crm_max(sign * impulse, 0);
    const double base = stiffness * (double)(sign * rate * violation) + (pass->use_bias ? 0 : (double)own);
    crmd_add_loop_term(system, CRMD_LIMIT_TERM, base, stiffness, own, sign > 0 ? 0 : -CRM_HUGE,
                       sign > 0 ? CRM_HUGE : 0);
}

static void crmd_add_drive_terms(crmd_loop_system *system, crmd_joint_batch *batch, int lane, int index,
                                 float compliance) {
    const crmd_step_context *context = system->pass->context;
    const crmd_constraint_row_x8 *row = &batch->rows[index];
    crmd_drive_x8 *drives = &batch->drives[index - batch->layout.locked];
    const double stiffness = 1 / (double)compliance;
    if (crmd_read_lane(&drives->stiffness, lane) > 0) {
        if (system->pass->use_bias) drives->elastic = crmd_elastic_impulse(drives, row->jacobian.position);
        const crm_lanes damping = crmd_spring_damping(drives, context, crm_lanes_inverse(row->effective_mass));
        const float bound = crmd_read_lane(&drives->max_spring, lane);
        crmd_add_loop_term(system, CRMD_SPRING_TERM, (double)crmd_read_lane(&drives->elastic, lane),
                           (double)crmd_read_lane(&damping, lane), crmd_read_lane(&drives->spring, lane), -bound,
                           bound);
    }
    const float max_motor = crmd_read_lane(&drives->max_motor, lane);
    if (max_motor > 0) {
        const crm_lanes speed = crmd_motor_target_speed(drives, context, row->jacobian.position);
        const float impulse = crmd_read_lane(&drives->motor, lane);
        crmd_add_loop_term(system, CRMD_MOTOR_TERM, (double)impulse + stiffness * (double)crmd_read_lane(&speed, lane),
                           stiffness, impulse, -max_motor, max_motor);
    }
    const float position = crmd_read_lane(&row->jacobian.position, lane),
                impulse = crmd_read_lane(&drives->limit, lane);
    const float low = crmd_read_lane(&drives->low, lane), high = crmd_read_lane(&drives->high, lane);
    if (low > -CRM_HUGE) crmd_add_limit_term(system, stiffness, impulse, low - position, 1);
    if (high < CRM_HUGE) crmd_add_limit_term(system, stiffness, impulse, position - high, -1);
}

// Zero for a row that cannot move its bodies. A part of an iterated loop has that of the soft constraints around it.
static float crmd_loop_row_compliance(const crmd_loop_system *system, const crmd_joint_batch *batch, int lane,
                                      int index) {
    const crmd_constraint_row_x8 *row = &batch->rows[index];
    const float compliance = crmd_read_lane(&row->compliance, lane);
    if (system->loop->is_part)
        return compliance * (1 / system->pass->context->loop_softness.mass_scale - 1) / CRMD_TREE_COMPLIANCE;
    return compliance;
}

static void crmd_add_loop_row(crmd_loop_system *system, int joint_index, int index, const crmd_block_vector v[2]) {
    const crmd_loop_joint *joint = &system->joints[joint_index];
    crmd_joint_batch *batch = &system->pass->batches[joint->run];
    const float compliance = crmd_loop_row_compliance(system, batch, joint->lane, index);
    const int first_term = system->term_count;
    if (!(compliance > CRM_TINY)) return;
    if (index < batch->layout.locked)
        crmd_add_lock_term(system, batch, joint->lane, index, compliance);
    else
        crmd_add_drive_terms(system, batch, joint->lane, index, compliance);
    if (system->term_count == first_term) return;
    crmd_loop_row *row = &system->rows[system->row_count++];
    CRM_ASSERT(system->pass->moved || (row->joint == joint_index && row->index == index));
    row->joint = joint_index;
    row->index = index;
    row->first_term = first_term;
    row->term_count = system->term_count - first_term;
    row->speed = 0;
    for (int side = 0; side < 2; side++) {
        const crmd_block_vector jacobian = crmd_loop_jacobian(batch, joint->lane, index, side);
        row->speed += crmd_block_dot(&jacobian, &v[side]);
        if (!system->pass->moved || joint->column[side] < 0) continue;
        const crmd_block *root = &system->bodies[joint->column[side]].root;
        CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) row->scaled[side].at[j] =
            crmd_block_dot(&root->column[j], &jacobian);
    }
}

static void crmd_list_loop_rows(crmd_loop_system *system) {
    const crmd_world *world = system->pass->world;
    for (int i = 0; i < system->loop->joint_count; i++) {
        const crmd_loop_joint *joint = &system->joints[i];
        const crmd_joint_batch *batch = &system->pass->batches[joint->run];
        if (!(crm_lanes_bits(batch->intact) >> joint->lane & 1)) continue;
        crmd_block_vector v[2];
        for (int side = 0; side < 2; side++)
            v[side] = crmd_block_vector_of(&world->bodies.velocity[batch->body[side][joint->lane]]);
        for (int index = 0; index < batch->layout.rows; index++) crmd_add_loop_row(system, i, index, v);
    }
}

static void crmd_factor_loop(const crmd_loop_system *system) {
    const crmd_block_matrix *matrix = &system->matrix;
    const crmd_block_column *columns = matrix->columns, *last = &columns[matrix->size - 1];
    memset(matrix->blocks, 0, (size_t)(last->first + last->count) * sizeof *matrix->blocks);
    for (int k = 0; k < matrix->size; k++)
        for (int i = 0; i < CRMD_DOFS; i++) matrix->blocks[columns[k].first].column[i].at[i] = 1;
    for (const crmd_loop_row *row = system->rows; row < system->rows + system->row_count; row++) {
        const crmd_loop_joint *joint = &system->joints[row->joint];
        if (row->stiffness == 0) continue;
        for (int side = 0; side < 2; side++)
            if (joint->column[side] >= 0)
                crmd_block_add_outer(&matrix->blocks[columns[joint->column[side]].first], &row->scaled[side],
                                     &row->scaled[side], row->stiffness);
        const int later = joint->column[1] > joint->column[0];
        if (joint->column[1 - later] >= 0)
            crmd_block_add_outer(&matrix->blocks[joint->block], &row->scaled[later], &row->scaled[1 - later],
                                 row->stiffness);
    }
    crmd_factor_blocks(matrix);
}

CRM_INLINE double crmd_row_impulse_before(const crmd_loop_system *system, const crmd_loop_row *row) {
    const crmd_loop_joint *joint = &system->joints[row->joint];
    return (double)crmd_read_lane(&system->pass->batches[joint->run].rows[row->index].impulse, joint->lane);
}

// Finds u with the terms that are at their bounds held there. The matrix is factored again if it is `stale`, or if
// those are other terms than before.
static void crmd_solve_loop_system(const crmd_loop_system *system, bool stale) {
    memset(system->unknowns, 0, (size_t)system->matrix.size * sizeof *system->unknowns);
    for (crmd_loop_row *row = system->rows; row < system->rows + system->row_count; row++) {
        double stiffness = 0, change = -crmd_row_impulse_before(system, row);
        for (int i = row->first_term; i < row->first_term + row->term_count; i++) {
            const crmd_loop_term *term = &system->terms[i];
            change += term->at_bound ? term->impulse : term->base - term->stiffness * row->speed;
            if (!term->at_bound) stiffness += term->stiffness;
        }
        stale |= stiffness != row->stiffness;
        row->stiffness = stiffness;
        const int *column = system->joints[row->joint].column;
        for (int side = 0; side < 2; side++)
            if (column[side] >= 0) crmd_block_add_scaled(&system->unknowns[column[side]], &row->scaled[side], change);
    }
    if (stale) crmd_factor_loop(system);
    crmd_solve_blocks(&system->matrix, system->unknowns);
}

// Gives a term the impulse that it asks for at this speed, if it is within its bounds or may leave the one that it is
// at. True if it reaches or leaves one.
CRM_INLINE bool crmd_update_loop_term(crmd_loop_term *term, double speed, bool may_release) {
    const double wanted = term->base - term->stiffness * speed, low = (double)term->low, high = (double)term->high;
    if (term->at_bound) {
        const bool released = may_release && (term->impulse == low ? wanted > low : wanted < high) && low < high;
        term->at_bound = !released;
        return released;
    }
    term->at_bound = wanted < low || wanted > high;
    term->impulse = wanted;
    if (term->at_bound) term->impulse = wanted < low ? low : high;
    return term->at_bound;
}

// The rows from `first` on are the components of one spring. True if that is too strong. It is then weakened in the
// first round, so that it pulls towards its target and not along the loop's heaviest axis, and after that held.
static bool crmd_bound_spring_vector(const crmd_loop_system *system, const crmd_loop_row *first, int round) {
    const crmd_loop_joint *joint = &system->joints[first->joint];
    const crmd_loop_row *end = first;
    double squared = 0;
    for (; end < system->rows + system->row_count && end->joint == first->joint; end++) {
        const crmd_loop_term *term = &system->terms[end->first_term];
        if (term->kind != CRMD_SPRING_TERM || term->at_bound) return false;
        squared += term->impulse * term->impulse;
    }
    const double bound =
        (double)crmd_read_lane(&system->pass->batches[joint->run].drives[0].max_spring_vector, joint->lane);
    if (!(squared > bound * bound)) return false;
    const double scale = bound / crm_sqrt_double(squared);
    for (const crmd_loop_row *row = first; row < end; row++) {
        crmd_loop_term *term = &system->terms[row->first_term];
        term->base *= scale;
        term->stiffness *= scale;
        if (round == 0) continue;
        term->low = term->high = (float)(term->impulse * scale);
        term->impulse = (double)term->low;
        term->at_bound = true;
    }
    return true;
}

// Updates the terms for the speeds that u gives. True if any has reached or left a bound.
static bool crmd_update_loop_terms(const crmd_loop_system *system, int round) {
    bool changed = false;
    for (const crmd_loop_row *row = system->rows + system->row_count; row-- > system->rows;) {
        const crmd_loop_joint *joint = &system->joints[row->joint];
        double speed = row->speed;
        for (int side = 0; side < 2; side++)
            if (joint->column[side] >= 0)
                speed += crmd_block_dot(&row->scaled[side], &system->unknowns[joint->column[side]]);
        for (int i = row->first_term; i < row->first_term + row->term_count; i++)
            changed |= crmd_update_loop_term(&system->terms[i], speed, round < CRMD_RELEASING_ROUNDS);
        const bool is_first = row == system->rows || row[-1].joint != row->joint;
        if (is_first && crmd_joint_has(system->pass->batches[joint->run].layout.type, CRMD_JOINT_VECTOR_FORCE_LIMIT))
            changed |= crmd_bound_spring_vector(system, row, round);
    }
    return changed;
}

// Writes a row's impulses to its batch, and adds their change to `sums`, which has a vector for each body.
static void crmd_apply_loop_row(const crmd_loop_system *system, const crmd_loop_row *row, crmd_block_vector *sums) {
    const crmd_loop_joint *joint = &system->joints[row->joint];
    crmd_joint_batch *batch = &system->pass->batches[joint->run];
    double parts[CRMD_LIMIT_TERM + 1] = {0}, sum = 0;
    for (int i = row->first_term; i < row->first_term + row->term_count; i++) {
        parts[system->terms[i].kind] += system->terms[i].impulse;
        sum += system->terms[i].impulse;
    }
    const double change = sum - crmd_row_impulse_before(system, row);
    crmd_write_lanes(&batch->rows[row->index].impulse, joint, (float)sum);
    if (row->index >= batch->layout.locked) {
        crmd_drive_x8 *drives = &batch->drives[row->index - batch->layout.locked];
        crmd_write_lanes(&drives->spring, joint, (float)parts[CRMD_SPRING_TERM]);
        crmd_write_lanes(&drives->motor, joint, (float)parts[CRMD_MOTOR_TERM]);
        crmd_write_lanes(&drives->limit, joint, (float)parts[CRMD_LIMIT_TERM]);
    }
    for (int side = 0; side < 2; side++) {
        if (joint->column[side] < 0) continue;
        const crmd_block_vector jacobian = crmd_loop_jacobian(batch, joint->lane, row->index, side);
        crmd_block_add_scaled(&sums[joint->column[side]], &jacobian, change);
    }
}

// v += G u, for the other parts of the same iterated loop.
static void crmd_update_working_velocities(const crmd_loop_system *system) {
    for (int k = 0; k < system->matrix.size; k++)
        for (int j = 0; j < CRMD_DOFS; j++)
            crmd_add_block_vector(&system->pass->world->bodies.velocity[system->bodies[k].body],
                                  &system->bodies[k].root.column[j], system->unknowns[k].at[j]);
}

void crmd_solve_loop(const crmd_loop_pass *pass, const crmd_loop *loop) {
    const crmd_loop_table *table = pass->table;
    crmd_loop_system system = {pass,
                               loop,
                               table->bodies.at + loop->first_body,
                               table->joints.at + loop->first_joint,
                               table->rows.at + loop->first_row,
                               table->terms.at + loop->first_term,
                               table->unknowns.at + loop->first_body,
                               {table->columns.at + loop->first_body, table->block_rows.at + loop->first_block,
                                table->blocks.at + loop->first_block, loop->body_count},
                               0,
                               0};
    if (pass->moved) crmd_factor_loop_inertias(&system);
    crmd_list_loop_rows(&system);
    for (int round = 0; round < CRMD_PIVOTING_ROUNDS; round++) {
        crmd_solve_loop_system(&system, pass->moved && round == 0);
        if (!crmd_update_loop_terms(&system, round)) break;
    }
    if (loop->is_part) crmd_update_working_velocities(&system);
    crmd_block_vector *sums = system.unknowns; // which are no longer needed
    memset(sums, 0, (size_t)loop->body_count * sizeof *sums);
    for (int i = 0; i < system.row_count; i++) crmd_apply_loop_row(&system, &system.rows[i], sums);
    for (int k = 0; k < loop->body_count; k++)
        crmd_add_block_vector(&pass->links->impulse[system.bodies[k].body], &sums[k], 1);
}
