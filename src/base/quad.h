// SIMD over four floats, for SSE2, NEON, WebAssembly and plain C: half of a crm_lanes. Every operation gives the same
// bits on all of them, which is why min and max are compare-and-select. A mask comes from `less`, and is opaque.
// zip_low(a, b) is (a0, b0, a1, b1), and zip_high(a, b) is (a2, b2, a3, b3).
#pragma once

#include "base/scalar.h"
#include "carom/common.h"

#if !defined(CAROM_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))

#include <emmintrin.h>
#define CRM_QUAD_NAME "SSE2"
typedef __m128 crm_quad;
CRM_INLINE crm_quad crm_quad_splat(float x) { return _mm_set1_ps(x); }
CRM_INLINE crm_quad crm_quad_load(const float *from) { return _mm_loadu_ps(from); }
CRM_INLINE void crm_quad_store(float *to, crm_quad a) { _mm_storeu_ps(to, a); }
CRM_INLINE crm_quad crm_quad_add(crm_quad a, crm_quad b) { return _mm_add_ps(a, b); }
CRM_INLINE crm_quad crm_quad_sub(crm_quad a, crm_quad b) { return _mm_sub_ps(a, b); }
CRM_INLINE crm_quad crm_quad_mul(crm_quad a, crm_quad b) { return _mm_mul_ps(a, b); }
CRM_INLINE crm_quad crm_quad_div(crm_quad a, crm_quad b) { return _mm_div_ps(a, b); }
CRM_INLINE crm_quad crm_quad_min(crm_quad a, crm_quad b) { return _mm_min_ps(a, b); }
CRM_INLINE crm_quad crm_quad_max(crm_quad a, crm_quad b) { return _mm_max_ps(a, b); }
CRM_INLINE crm_quad crm_quad_less(crm_quad a, crm_quad b) { return _mm_cmplt_ps(a, b); }
CRM_INLINE crm_quad crm_quad_and(crm_quad a, crm_quad b) { return _mm_and_ps(a, b); }
CRM_INLINE crm_quad crm_quad_or(crm_quad a, crm_quad b) { return _mm_or_ps(a, b); }
CRM_INLINE crm_quad crm_quad_sqrt(crm_quad a) { return _mm_sqrt_ps(a); }
CRM_INLINE crm_quad crm_quad_select(crm_quad mask, crm_quad a, crm_quad b) {
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}
CRM_INLINE unsigned crm_quad_bits(crm_quad mask) { return (unsigned)_mm_movemask_ps(mask); }
CRM_INLINE crm_quad crm_quad_zip_low(crm_quad a, crm_quad b) { return _mm_unpacklo_ps(a, b); }
CRM_INLINE crm_quad crm_quad_zip_high(crm_quad a, crm_quad b) { return _mm_unpackhi_ps(a, b); }

#elif !defined(CAROM_NO_SIMD) && (defined(__aarch64__) || defined(_M_ARM64))

#include <arm_neon.h>
#define CRM_QUAD_NAME "NEON"
typedef float32x4_t crm_quad;
CRM_INLINE crm_quad crm_quad_splat(float x) { return vdupq_n_f32(x); }
CRM_INLINE crm_quad crm_quad_load(const float *from) { return vld1q_f32(from); }
CRM_INLINE void crm_quad_store(float *to, crm_quad a) { vst1q_f32(to, a); }
CRM_INLINE crm_quad crm_quad_add(crm_quad a, crm_quad b) { return vaddq_f32(a, b); }
CRM_INLINE crm_quad crm_quad_sub(crm_quad a, crm_quad b) { return vsubq_f32(a, b); }
CRM_INLINE crm_quad crm_quad_mul(crm_quad a, crm_quad b) { return vmulq_f32(a, b); }
CRM_INLINE crm_quad crm_quad_div(crm_quad a, crm_quad b) { return vdivq_f32(a, b); }
CRM_INLINE crm_quad crm_quad_min(crm_quad a, crm_quad b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
CRM_INLINE crm_quad crm_quad_max(crm_quad a, crm_quad b) { return vbslq_f32(vcltq_f32(b, a), a, b); }
CRM_INLINE crm_quad crm_quad_less(crm_quad a, crm_quad b) { return vreinterpretq_f32_u32(vcltq_f32(a, b)); }
CRM_INLINE crm_quad crm_quad_and(crm_quad a, crm_quad b) {
    return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}
CRM_INLINE crm_quad crm_quad_or(crm_quad a, crm_quad b) {
    return vreinterpretq_f32_u32(vorrq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}
CRM_INLINE crm_quad crm_quad_sqrt(crm_quad a) { return vsqrtq_f32(a); }
CRM_INLINE crm_quad crm_quad_select(crm_quad mask, crm_quad a, crm_quad b) {
    return vbslq_f32(vreinterpretq_u32_f32(mask), a, b);
}
CRM_INLINE unsigned crm_quad_bits(crm_quad mask) {
    const uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vreinterpretq_u32_f32(mask), vld1q_u32(weights)));
}
CRM_INLINE crm_quad crm_quad_zip_low(crm_quad a, crm_quad b) { return vzip1q_f32(a, b); }
CRM_INLINE crm_quad crm_quad_zip_high(crm_quad a, crm_quad b) { return vzip2q_f32(a, b); }

#elif !defined(CAROM_NO_SIMD) && defined(__wasm_simd128__)

#include <wasm_simd128.h>
#define CRM_QUAD_NAME "WASM SIMD"
typedef v128_t crm_quad;
CRM_INLINE crm_quad crm_quad_splat(float x) { return wasm_f32x4_splat(x); }
CRM_INLINE crm_quad crm_quad_load(const float *from) { return wasm_v128_load(from); }
CRM_INLINE void crm_quad_store(float *to, crm_quad a) { wasm_v128_store(to, a); }
CRM_INLINE crm_quad crm_quad_add(crm_quad a, crm_quad b) { return wasm_f32x4_add(a, b); }
CRM_INLINE crm_quad crm_quad_sub(crm_quad a, crm_quad b) { return wasm_f32x4_sub(a, b); }
CRM_INLINE crm_quad crm_quad_mul(crm_quad a, crm_quad b) { return wasm_f32x4_mul(a, b); }
CRM_INLINE crm_quad crm_quad_div(crm_quad a, crm_quad b) { return wasm_f32x4_div(a, b); }
CRM_INLINE crm_quad crm_quad_min(crm_quad a, crm_quad b) { return wasm_f32x4_pmin(b, a); }
CRM_INLINE crm_quad crm_quad_max(crm_quad a, crm_quad b) { return wasm_f32x4_pmax(b, a); }
CRM_INLINE crm_quad crm_quad_less(crm_quad a, crm_quad b) { return wasm_f32x4_lt(a, b); }
CRM_INLINE crm_quad crm_quad_and(crm_quad a, crm_quad b) { return wasm_v128_and(a, b); }
CRM_INLINE crm_quad crm_quad_or(crm_quad a, crm_quad b) { return wasm_v128_or(a, b); }
CRM_INLINE crm_quad crm_quad_sqrt(crm_quad a) { return wasm_f32x4_sqrt(a); }
CRM_INLINE crm_quad crm_quad_select(crm_quad mask, crm_quad a, crm_quad b) { return wasm_v128_bitselect(a, b, mask); }
CRM_INLINE unsigned crm_quad_bits(crm_quad mask) { return (unsigned)wasm_i32x4_bitmask(mask); }
CRM_INLINE crm_quad crm_quad_zip_low(crm_quad a, crm_quad b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
CRM_INLINE crm_quad crm_quad_zip_high(crm_quad a, crm_quad b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }

#else

#define CRM_QUAD_NAME "plain C"
typedef struct crm_quad {
    float at[4];
} crm_quad;
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_make(float a, float b, float c, float d) {
    const crm_quad quad = {{a, b, c, d}};
    return quad;
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_splat(float x) { return crm_quad_make(x, x, x, x); }
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_load(const float *from) {
    return crm_quad_make(from[0], from[1], from[2], from[3]);
}
CRM_MAYBE_UNUSED static inline void crm_quad_store(float *to, crm_quad a) { memcpy(to, &a, sizeof a); }
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_add(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2], a.at[3] + b.at[3]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_sub(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2], a.at[3] - b.at[3]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_mul(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2], a.at[3] * b.at[3]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_div(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[0] / b.at[0], a.at[1] / b.at[1], a.at[2] / b.at[2], a.at[3] / b.at[3]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_min(crm_quad a, crm_quad b) {
    return crm_quad_make(crm_min(a.at[0], b.at[0]), crm_min(a.at[1], b.at[1]), crm_min(a.at[2], b.at[2]),
                         crm_min(a.at[3], b.at[3]));
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_max(crm_quad a, crm_quad b) {
    return crm_quad_make(crm_max(a.at[0], b.at[0]), crm_max(a.at[1], b.at[1]), crm_max(a.at[2], b.at[2]),
                         crm_max(a.at[3], b.at[3]));
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_less(crm_quad a, crm_quad b) {
    return crm_quad_make((float)(a.at[0] < b.at[0]), (float)(a.at[1] < b.at[1]), (float)(a.at[2] < b.at[2]),
                         (float)(a.at[3] < b.at[3]));
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_and(crm_quad a, crm_quad b) { return crm_quad_min(a, b); }
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_or(crm_quad a, crm_quad b) { return crm_quad_max(a, b); }
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_sqrt(crm_quad a) {
    return crm_quad_make(crm_sqrt(a.at[0]), crm_sqrt(a.at[1]), crm_sqrt(a.at[2]), crm_sqrt(a.at[3]));
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_select(crm_quad mask, crm_quad a, crm_quad b) {
    return crm_quad_make(mask.at[0] > 0 ? a.at[0] : b.at[0], mask.at[1] > 0 ? a.at[1] : b.at[1],
                         mask.at[2] > 0 ? a.at[2] : b.at[2], mask.at[3] > 0 ? a.at[3] : b.at[3]);
}
CRM_MAYBE_UNUSED static inline unsigned crm_quad_bits(crm_quad mask) {
    return (unsigned)(mask.at[0] + 2 * mask.at[1] + 4 * mask.at[2] + 8 * mask.at[3]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_zip_low(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[0], b.at[0], a.at[1], b.at[1]);
}
CRM_MAYBE_UNUSED static inline crm_quad crm_quad_zip_high(crm_quad a, crm_quad b) {
    return crm_quad_make(a.at[2], b.at[2], a.at[3], b.at[3]);
}

#endif
