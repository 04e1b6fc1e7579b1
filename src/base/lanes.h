// SIMD over eight floats. Every kernel is written over this one type, so batches, and so results, are the same on any
// hardware. A mask comes from `less`, and is opaque; `bits` packs one into a bit for each lane.
#pragma once

#include "base/avx2.h"
#include "base/quad.h"
#include "base/scalar.h"

enum { CRM_LANES = 8 };

#if defined(CRM_AVX2_LANES)

#include <immintrin.h>
typedef __m256 crm_lanes;
CRM_INLINE crm_lanes crm_lanes_join(crm_quad low, crm_quad high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
}
CRM_INLINE crm_quad crm_lanes_low(crm_lanes a) { return _mm256_castps256_ps128(a); }
CRM_INLINE crm_quad crm_lanes_high(crm_lanes a) { return _mm256_extractf128_ps(a, 1); }
CRM_INLINE crm_lanes crm_lanes_splat(float x) { return _mm256_set1_ps(x); }
CRM_INLINE crm_lanes crm_lanes_load(const float *from) { return _mm256_loadu_ps(from); }
CRM_INLINE void crm_lanes_store(float *to, crm_lanes a) { _mm256_storeu_ps(to, a); }
CRM_INLINE crm_lanes crm_lanes_add(crm_lanes a, crm_lanes b) { return _mm256_add_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_sub(crm_lanes a, crm_lanes b) { return _mm256_sub_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_mul(crm_lanes a, crm_lanes b) { return _mm256_mul_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_div(crm_lanes a, crm_lanes b) { return _mm256_div_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_min(crm_lanes a, crm_lanes b) { return _mm256_min_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_max(crm_lanes a, crm_lanes b) { return _mm256_max_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_less(crm_lanes a, crm_lanes b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
CRM_INLINE crm_lanes crm_lanes_and(crm_lanes a, crm_lanes b) { return _mm256_and_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_or(crm_lanes a, crm_lanes b) { return _mm256_or_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_zip_low(crm_lanes a, crm_lanes b) { return _mm256_unpacklo_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_zip_high(crm_lanes a, crm_lanes b) { return _mm256_unpackhi_ps(a, b); }
CRM_INLINE crm_lanes crm_lanes_sqrt(crm_lanes a) { return _mm256_sqrt_ps(a); }
CRM_INLINE crm_lanes crm_lanes_select(crm_lanes mask, crm_lanes a, crm_lanes b) { return _mm256_blendv_ps(b, a, mask); }
CRM_INLINE unsigned crm_lanes_bits(crm_lanes mask) { return (unsigned)_mm256_movemask_ps(mask); }

// Before going back to code that may be SSE2, which is slow while the registers' upper halves are in use. GCC does this
// by itself only from -O2.
CRM_INLINE void crm_lanes_leave(void) { _mm256_zeroupper(); }

#else

typedef struct crm_lanes {
    crm_quad low, high;
} crm_lanes;
CRM_INLINE crm_lanes crm_lanes_join(crm_quad low, crm_quad high) {
    const crm_lanes lanes = {low, high};
    return lanes;
}
CRM_INLINE crm_quad crm_lanes_low(crm_lanes a) { return a.low; }
CRM_INLINE crm_quad crm_lanes_high(crm_lanes a) { return a.high; }
CRM_INLINE crm_lanes crm_lanes_splat(float x) { return crm_lanes_join(crm_quad_splat(x), crm_quad_splat(x)); }
CRM_INLINE crm_lanes crm_lanes_load(const float *from) {
    return crm_lanes_join(crm_quad_load(from), crm_quad_load(from + 4));
}
CRM_INLINE void crm_lanes_store(float *to, crm_lanes a) {
    crm_quad_store(to, a.low);
    crm_quad_store(to + 4, a.high);
}
CRM_INLINE crm_lanes crm_lanes_add(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_add(a.low, b.low), crm_quad_add(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_sub(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_sub(a.low, b.low), crm_quad_sub(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_mul(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_mul(a.low, b.low), crm_quad_mul(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_div(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_div(a.low, b.low), crm_quad_div(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_min(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_min(a.low, b.low), crm_quad_min(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_max(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_max(a.low, b.low), crm_quad_max(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_less(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_less(a.low, b.low), crm_quad_less(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_and(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_and(a.low, b.low), crm_quad_and(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_or(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_or(a.low, b.low), crm_quad_or(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_zip_low(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_zip_low(a.low, b.low), crm_quad_zip_low(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_zip_high(crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_zip_high(a.low, b.low), crm_quad_zip_high(a.high, b.high));
}
CRM_INLINE crm_lanes crm_lanes_sqrt(crm_lanes a) { return crm_lanes_join(crm_quad_sqrt(a.low), crm_quad_sqrt(a.high)); }
CRM_INLINE crm_lanes crm_lanes_select(crm_lanes mask, crm_lanes a, crm_lanes b) {
    return crm_lanes_join(crm_quad_select(mask.low, a.low, b.low), crm_quad_select(mask.high, a.high, b.high));
}
CRM_INLINE unsigned crm_lanes_bits(crm_lanes mask) { return crm_quad_bits(mask.low) | crm_quad_bits(mask.high) << 4; }
CRM_INLINE void crm_lanes_leave(void) {}

#endif

CRM_INLINE crm_lanes crm_lanes_zero(void) { return crm_lanes_splat(0); }
CRM_INLINE crm_lanes crm_lanes_neg(crm_lanes a) { return crm_lanes_sub(crm_lanes_zero(), a); }
CRM_INLINE crm_lanes crm_lanes_abs(crm_lanes a) { return crm_lanes_max(a, crm_lanes_neg(a)); }
CRM_INLINE crm_lanes crm_lanes_scale(crm_lanes a, float s) { return crm_lanes_mul(a, crm_lanes_splat(s)); }
CRM_INLINE crm_lanes crm_lanes_offset(crm_lanes a, float s) { return crm_lanes_add(a, crm_lanes_splat(s)); }

// The mask of a > 0; and `a` where a mask is set, with zero elsewhere.
CRM_INLINE crm_lanes crm_lanes_positive(crm_lanes a) { return crm_lanes_less(crm_lanes_zero(), a); }
CRM_INLINE crm_lanes crm_lanes_keep(crm_lanes mask, crm_lanes a) { return crm_lanes_select(mask, a, crm_lanes_zero()); }

CRM_INLINE crm_lanes crm_lanes_clamp(crm_lanes a, crm_lanes low, crm_lanes high) {
    return crm_lanes_min(crm_lanes_max(a, low), high);
}
CRM_INLINE crm_lanes crm_lanes_clamp_abs(crm_lanes a, crm_lanes limit) {
    return crm_lanes_clamp(a, crm_lanes_neg(limit), limit);
}
CRM_INLINE float crm_lanes_first(crm_lanes a) {
    float lanes[CRM_LANES];
    crm_lanes_store(lanes, a);
    return lanes[0];
}

// a + b c and a - b c, in two roundings.
CRM_INLINE crm_lanes crm_lanes_add_mul(crm_lanes a, crm_lanes b, crm_lanes c) {
    return crm_lanes_add(a, crm_lanes_mul(b, c));
}
CRM_INLINE crm_lanes crm_lanes_sub_mul(crm_lanes a, crm_lanes b, crm_lanes c) {
    return crm_lanes_sub(a, crm_lanes_mul(b, c));
}

// a / b, or zero where b is not positive.
CRM_INLINE crm_lanes crm_lanes_ratio(crm_lanes a, crm_lanes b) {
    const crm_lanes tiny = crm_lanes_splat(CRM_TINY);
    return crm_lanes_keep(crm_lanes_less(tiny, b), crm_lanes_div(a, crm_lanes_max(b, tiny)));
}
CRM_INLINE crm_lanes crm_lanes_inverse(crm_lanes a) { return crm_lanes_ratio(crm_lanes_splat(1), a); }

// As crm_round, for |a| < 2^22.
CRM_INLINE crm_lanes crm_lanes_round(crm_lanes a) {
    return crm_lanes_offset(crm_lanes_offset(a, CRM_ROUNDING_BIAS), -CRM_ROUNDING_BIAS);
}

// The same series as crm_sin_cos.
CRM_INLINE void crm_lanes_sin_cos(crm_lanes angle, crm_lanes *sine, crm_lanes *cosine) {
    const crm_lanes half_turns = crm_lanes_round(crm_lanes_scale(angle, 1 / CRM_PI));
    crm_lanes x = crm_lanes_sub(crm_lanes_sub(angle, crm_lanes_scale(half_turns, CRM_PI_HIGH)),
                                crm_lanes_scale(half_turns, CRM_PI_LOW));
    x = crm_lanes_min(crm_lanes_max(x, crm_lanes_splat(-2)), crm_lanes_splat(2));
    const crm_lanes y = crm_lanes_mul(x, x);
    const crm_lanes odd =
        crm_lanes_sub(half_turns, crm_lanes_scale(crm_lanes_round(crm_lanes_scale(half_turns, 0.5f)), 2));
    const crm_lanes sign = crm_lanes_offset(crm_lanes_scale(crm_lanes_abs(odd), -2), 1);
    const float sines[] = {1 / 362880.0f, -1 / 5040.0f, 1 / 120.0f, -1 / 6.0f};
    const float cosines[] = {-1 / 3628800.0f, 1 / 40320.0f, -1 / 720.0f, 1 / 24.0f, -0.5f, 1};
    crm_lanes s = crm_lanes_splat(-1 / 39916800.0f), c = crm_lanes_splat(1 / 479001600.0f);
    CRM_UNROLL for (int i = 0; i < 4; i++) s = crm_lanes_offset(crm_lanes_mul(s, y), sines[i]);
    CRM_UNROLL for (int i = 0; i < 6; i++) c = crm_lanes_offset(crm_lanes_mul(c, y), cosines[i]);
    *sine = crm_lanes_mul(sign, crm_lanes_add_mul(x, crm_lanes_mul(x, y), s));
    *cosine = crm_lanes_mul(sign, c);
}

// The same series as crm_atan2.
CRM_SHARED crm_lanes crm_lanes_atan2(crm_lanes y, crm_lanes x) {
    const crm_lanes abs_x = crm_lanes_abs(x), abs_y = crm_lanes_abs(y), zero = crm_lanes_zero();
    const crm_lanes low = crm_lanes_min(abs_x, abs_y), high = crm_lanes_max(abs_x, abs_y);
    const crm_lanes diagonal = crm_lanes_less(crm_lanes_scale(high, CRM_TAN_PI_8), low);
    const crm_lanes t = crm_lanes_ratio(crm_lanes_sub(low, crm_lanes_keep(diagonal, high)),
                                        crm_lanes_add(high, crm_lanes_keep(diagonal, low)));
    const crm_lanes u = crm_lanes_mul(t, t);
    const float terms[] = {1 / 13.0f, -1 / 11.0f, 1 / 9.0f, -1 / 7.0f, 1 / 5.0f, -1 / 3.0f, 1};
    crm_lanes sum = crm_lanes_splat(-1 / 15.0f);
    CRM_UNROLL for (int i = 0; i < 7; i++) sum = crm_lanes_offset(crm_lanes_mul(sum, u), terms[i]);
    crm_lanes angle = crm_lanes_add_mul(crm_lanes_keep(diagonal, crm_lanes_splat(CRM_PI / 4)), t, sum);
    angle = crm_lanes_select(crm_lanes_less(abs_x, abs_y), crm_lanes_sub(crm_lanes_splat(CRM_PI / 2), angle), angle);
    angle = crm_lanes_select(crm_lanes_less(x, zero), crm_lanes_sub(crm_lanes_splat(CRM_PI), angle), angle);
    return crm_lanes_select(crm_lanes_less(y, zero), crm_lanes_neg(angle), angle);
}

// Transposes each half of four lanes as a 4 by 4 matrix.
CRM_INLINE void crm_lanes_transpose(crm_lanes m[4]) {
    const crm_lanes a = crm_lanes_zip_low(m[0], m[2]), b = crm_lanes_zip_low(m[1], m[3]);
    const crm_lanes c = crm_lanes_zip_high(m[0], m[2]), d = crm_lanes_zip_high(m[1], m[3]);
    m[0] = crm_lanes_zip_low(a, b);
    m[1] = crm_lanes_zip_high(a, b);
    m[2] = crm_lanes_zip_low(c, d);
    m[3] = crm_lanes_zip_high(c, d);
}

// Goes before the first member of a record that is gathered: it aligns and pads the record to four floats.
#ifdef __cplusplus
#define CRM_QUADS alignas(16)
#else
#define CRM_QUADS _Alignas(16)
#endif

// Array of structures to structure of arrays: reads the first `floats` floats of eight records, `stride` bytes apart
// per index, into as many crm_lanes.
CRM_INLINE void crm_gather(void *wide, size_t floats, const void *records, size_t stride, const int index[CRM_LANES]) {
    const char *base = (const char *)records;
    CRM_UNROLL for (size_t at = 0; at < floats; at += 4) {
        crm_lanes m[4];
        CRM_UNROLL for (int i = 0; i < 4; i++) m[i] =
            crm_lanes_join(crm_quad_load((const float *)(base + (unsigned)index[i] * stride) + at),
                           crm_quad_load((const float *)(base + (unsigned)index[i + 4] * stride) + at));
        crm_lanes_transpose(m);
        CRM_UNROLL for (size_t i = 0; i < 4; i++) if (at + i < floats)((crm_lanes *)wide)[at + i] = m[i];
    }
}

// The reverse, which also zeroes the padding. An index may repeat if its lanes are equal.
CRM_INLINE void crm_scatter(const void *wide, size_t floats, void *records, size_t stride, const int index[CRM_LANES]) {
    char *base = (char *)records;
    CRM_UNROLL for (size_t at = 0; at < floats; at += 4) {
        crm_lanes m[4];
        CRM_UNROLL for (size_t i = 0; i < 4; i++) m[i] =
            at + i < floats ? ((const crm_lanes *)wide)[at + i] : crm_lanes_zero();
        crm_lanes_transpose(m);
        CRM_UNROLL for (int i = 0; i < 4; i++) {
            const size_t low = (unsigned)index[i] * stride, high = (unsigned)index[i + 4] * stride;
            crm_quad_store((float *)(base + low) + at, crm_lanes_low(m[i]));
            crm_quad_store((float *)(base + high) + at, crm_lanes_high(m[i]));
        }
    }
}

// Between a struct of lanes and records with the same floats in the same order: items of an array, or a member of each.
#define CRM_FLOATS(wide) (sizeof(wide) / (sizeof(crm_lanes)))
#define CRM_GATHER(wide, array, index) crm_gather(&(wide), CRM_FLOATS(wide), array, sizeof *(array), index)
#define CRM_SCATTER(wide, array, index) crm_scatter(&(wide), CRM_FLOATS(wide), array, sizeof *(array), index)
#define CRM_GATHER_MEMBER(wide, array, member, index)                                                                  \
    crm_gather(&(wide), CRM_FLOATS(wide), &(array)->member, sizeof *(array), index)
#define CRM_SCATTER_MEMBER(wide, array, member, index)                                                                 \
    crm_scatter(&(wide), CRM_FLOATS(wide), &(array)->member, sizeof *(array), index)
