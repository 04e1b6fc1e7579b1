// Factors and solves a sparse symmetric positive definite matrix of dense blocks, each as wide as a body has degrees of
// freedom. It works in doubles.
#pragma once

#include "base/scalar.h"
#include "math/frame.h"

typedef struct crmd_block_vector {
    double at[CRMD_DOFS];
} crmd_block_vector;

typedef struct crmd_block {
    crmd_block_vector column[CRMD_DOFS];
} crmd_block;

// The range of the blocks that are on and below the diagonal in one column, from the top.
typedef struct crmd_block_column {
    int first, count;
} crmd_block_column;

// It has a block wherever its factor needs one.
typedef struct crmd_block_matrix {
    const crmd_block_column *columns;
    const int *rows; // by block
    crmd_block *blocks;
    int size; // in columns
} crmd_block_matrix;

CRM_INLINE double crmd_block_dot(const crmd_block_vector *a, const crmd_block_vector *b) {
    double sum = a->at[0] * b->at[0];
    CRM_UNROLL for (int i = 1; i < CRMD_DOFS; i++) sum += a->at[i] * b->at[i];
    return sum;
}

// sum += scale v. Most of a factorisation is this, and compilers do not pair the entries by themselves.
CRM_INLINE void crmd_block_add_scaled(crmd_block_vector *sum, const crmd_block_vector *v, double scale) {
#if !defined(CAROM_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
    const int paired = CRMD_DOFS / 2 * 2;
    const __m128d both = _mm_set1_pd(scale);
    CRM_UNROLL for (int i = 0; i < paired; i += 2)
        _mm_storeu_pd(&sum->at[i], _mm_add_pd(_mm_loadu_pd(&sum->at[i]), _mm_mul_pd(both, _mm_loadu_pd(&v->at[i]))));
#else
    const int paired = 0;
#endif
    CRM_UNROLL for (int i = paired; i < CRMD_DOFS; i++) sum->at[i] += scale * v->at[i];
}

// sum += scale a b^T.
CRM_INLINE void crmd_block_add_outer(crmd_block *sum, const crmd_block_vector *a, const crmd_block_vector *b,
                                     double scale) {
    const crmd_block_vector left = *a, right = *b;
    CRM_UNROLL for (int j = 0; j < CRMD_DOFS; j++) crmd_block_add_scaled(&sum->column[j], &left, scale * right.at[j]);
}

// Replaces a positive semidefinite block, of which it reads the lower triangle, by the lower triangular G with
// G G^T equal to it. A pivot that is no more than `tolerance` times its diagonal entry gives a column of zeros.
CRM_INTERNAL void crmd_factor_block(crmd_block *block, double tolerance);

// Replaces the matrix by its Cholesky factor L, with the inverse of each entry on the diagonal.
CRM_INTERNAL void crmd_factor_blocks(const crmd_block_matrix *matrix);

// Replaces x, which has a vector for each column, by (L L^T)^-1 x.
CRM_INTERNAL void crmd_solve_blocks(const crmd_block_matrix *matrix, crmd_block_vector *x);
