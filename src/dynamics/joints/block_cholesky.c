// The right-looking Cholesky factorisation, a column of blocks at a time (Golub and Van Loan, "Matrix Computations").
#include "dynamics/joints/block_cholesky.h"

#include "base/assert.h"

void crmd_factor_block(crmd_block *block, double tolerance) {
    CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) {
        crmd_block_vector column = block->column[j];
        const double min_pivot = tolerance * column.at[j];
        CRM_UNROLL for (int k = 0; k < j; k++)
            crmd_block_add_scaled(&column, &block->column[k], -block->column[k].at[j]);
        const double pivot = column.at[j], scale = pivot > min_pivot && pivot > 0 ? 1 / crm_sqrt_double(pivot) : 0;
        CRM_UNROLL for (int i = 0; i < CRMD_DOFS; i++) block->column[j].at[i] = i < j ? 0 : column.at[i] * scale;
    }
}

// block = block L^-T, for the factor L of a block on the diagonal.
CRM_INLINE void crmd_divide_block(crmd_block *block, const crmd_block *diagonal) {
    CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) {
        crmd_block_vector column = block->column[j];
        CRM_UNROLL for (int k = 0; k < j; k++)
            crmd_block_add_scaled(&column, &block->column[k], -diagonal->column[k].at[j]);
        const double scale = diagonal->column[j].at[j];
        CRM_UNROLL for (int i = 0; i < CRMD_DOFS; i++) block->column[j].at[i] = column.at[i] * scale;
    }
}

// block -= a b^T.
CRM_INLINE void crmd_subtract_block_product(crmd_block *block, const crmd_block *a, const crmd_block *b) {
    for (int j = 0; j < CRMD_DOFS; j++) {
        crmd_block_vector column = block->column[j];
        CRM_UNROLL for (int k = 0; k < CRMD_DOFS; k++)
            crmd_block_add_scaled(&column, &a->column[k], -b->column[k].at[j]);
        block->column[j] = column;
    }
}

// For each column k, and the rows i >= j > k at which it has blocks:
//
//     L[k][k] L[k][k]^T = A[k][k],    L[i][k] = A[i][k] L[k][k]^-T,    A[i][j] -= L[i][k] L[j][k]^T
void crmd_factor_blocks(const crmd_block_matrix *matrix) {
    crmd_block *blocks = matrix->blocks;
    for (int k = 0; k < matrix->size; k++) {
        const int first = matrix->columns[k].first, end = first + matrix->columns[k].count;
        crmd_factor_block(&blocks[first], 0);
        for (int i = 0; i < CRMD_DOFS; i++) {
            double *entry = &blocks[first].column[i].at[i];
            *entry = *entry > 0 ? 1 / *entry : 0;
        }
        for (int i = first + 1; i < end; i++) crmd_divide_block(&blocks[i], &blocks[first]);
        for (int j = first + 1; j < end; j++) {
            const crmd_block_column *later = &matrix->columns[matrix->rows[j]];
            for (int i = j, target = later->first; i < end; i++) {
                while (matrix->rows[target] != matrix->rows[i]) target++;
                CRM_ASSERT(target < later->first + later->count);
                crmd_subtract_block_product(&blocks[target], &blocks[i], &blocks[j]);
            }
        }
    }
}

void crmd_solve_blocks(const crmd_block_matrix *matrix, crmd_block_vector *x) {
    const crmd_block *blocks = matrix->blocks;
    for (int k = 0; k < matrix->size; k++) {
        const int first = matrix->columns[k].first, end = first + matrix->columns[k].count;
        crmd_block_vector y = x[k];
        CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) {
            y.at[j] *= blocks[first].column[j].at[j];
            CRM_UNROLL for (int i = j + 1; i < CRMD_DOFS; i++) y.at[i] -= blocks[first].column[j].at[i] * y.at[j];
        }
        x[k] = y;
        for (int i = first + 1; i < end; i++) {
            crmd_block_vector rest = x[matrix->rows[i]];
            CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) crmd_block_add_scaled(&rest, &blocks[i].column[j], -y.at[j]);
            x[matrix->rows[i]] = rest;
        }
    }
    for (int k = matrix->size - 1; k >= 0; k--) {
        const int first = matrix->columns[k].first, end = first + matrix->columns[k].count;
        crmd_block_vector y = x[k];
        for (int i = first + 1; i < end; i++) {
            CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) y.at[j] -=
                crmd_block_dot(&blocks[i].column[j], &x[matrix->rows[i]]);
        }
        CRM_UNROLL for (int j = CRMD_DOFS - 1; j >= 0; j--) {
            CRM_UNROLL for (int i = j + 1; i < CRMD_DOFS; i++) y.at[j] -= blocks[first].column[j].at[i] * y.at[i];
            y.at[j] *= blocks[first].column[j].at[j];
        }
        x[k] = y;
    }
}
