// Scalar maths that gives the same bits on every machine, which the C library's trigonometry does not; and the macros
// for inlining and linkage.
#pragma once

#include "carom/common.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Small functions, and kernels that are specialised by a constant argument. Without optimisation each inlined copy
// keeps its own locals, which makes huge stack frames and passes WebAssembly's limit on locals in a function.
#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
#define CRM_INLINE static inline __attribute__((always_inline, unused))
#elif defined(__GNUC__) || defined(__clang__)
#define CRM_INLINE static inline __attribute__((unused))
#elif defined(_MSC_VER)
#define CRM_INLINE static __forceinline
#else
#define CRM_INLINE static inline
#endif

// Before a short loop of fixed length, so that its arrays can live in registers.
#if defined(__clang__) && defined(__wasm__)
#define CRM_UNROLL _Pragma("unroll")
#define CRM_PREFETCH(address) ((void)(address))
#elif defined(__clang__)
#define CRM_UNROLL
#define CRM_PREFETCH(address) __builtin_prefetch(address)
#elif defined(__GNUC__)
#define CRM_UNROLL _Pragma("GCC unroll 8")
#define CRM_PREFETCH(address) __builtin_prefetch(address)
#else
#define CRM_UNROLL
#define CRM_PREFETCH(address) ((void)(address))
#endif

// A function that is defined in a header, and that the compiler is free not to inline.
#define CRM_SHARED CRM_MAYBE_UNUSED static

// Declares a function that one module offers to others. A game never sees it: it is static where the engine is one
// translation unit, as in the single headers, and otherwise hidden from shared libraries.
#if defined(CRM_ONE_UNIT)
#define CRM_INTERNAL CRM_MAYBE_UNUSED static
#elif defined(__GNUC__) && !defined(_WIN32)
#define CRM_INTERNAL __attribute__((visibility("hidden")))
#else
#define CRM_INTERNAL
#endif

#define CRM_PI 3.14159265358979f

// Larger than any distance, speed or time in a world, and still finite when squared.
#define CRM_HUGE 1e18f

// Keeps a divisor off zero without changing any that matters.
#define CRM_TINY 1e-30f

// `a && b` with no branch, for conditions that a processor cannot predict.
CRM_INLINE bool crm_both(bool a, bool b) { return ((int)a & (int)b) != 0; }

CRM_INLINE float crm_min(float a, float b) { return a < b ? a : b; }
CRM_INLINE float crm_max(float a, float b) { return a > b ? a : b; }
CRM_INLINE float crm_clamp(float x, float low, float high) { return crm_min(crm_max(x, low), high); }
CRM_INLINE float crm_abs(float x) { return fabsf(x); }
CRM_INLINE int crm_min_int(int a, int b) { return a < b ? a : b; }
CRM_INLINE int crm_max_int(int a, int b) { return a > b ? a : b; }
CRM_INLINE bool crm_is_finite(float x) { return crm_abs(x) <= FLT_MAX; }
CRM_INLINE float crm_inverse_or_zero(float x) { return x > 0 ? 1 / x : 0; }

// IEEE 754 fixes every bit of a square root. The instruction is named where possible, since sqrtf also sets errno,
// and MinGW's sqrt rounds twice, by way of the x87's longer numbers.
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
CRM_INLINE float crm_sqrt(float x) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))); }
CRM_INLINE double crm_sqrt_double(double x) { return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(x))); }
#else
CRM_INLINE float crm_sqrt(float x) { return sqrtf(x); }
CRM_INLINE double crm_sqrt_double(double x) { return sqrt(x); }
#endif

// The nearest whole number, for |x| < 2^22: adding 1.5 * 2^23 leaves no bits for a fraction.
#define CRM_ROUNDING_BIAS 12582912.0f
CRM_INLINE float crm_round(float x) { return (x + CRM_ROUNDING_BIAS) - CRM_ROUNDING_BIAS; }

// Pi in two parts, the first short enough that its multiples are exact (Cody and Waite).
#define CRM_PI_HIGH 3.140625f
#define CRM_PI_LOW 9.67653589793e-4f

typedef struct crm_sincos {
    float sin, cos;
} crm_sincos;

// Taylor series in x = angle - k pi, for the nearest whole k, times (-1)^k. Good to 2e-7.
CRM_INLINE crm_sincos crm_sin_cos(float angle) {
    const float half_turns = crm_round(angle * (1 / CRM_PI));
    const float x = crm_clamp(angle - half_turns * CRM_PI_HIGH - half_turns * CRM_PI_LOW, -2, 2), y = x * x;
    const float sign = 1 - 2 * crm_abs(half_turns - 2 * crm_round(0.5f * half_turns));
    const float s = 1 / 120.0f + y * (-1 / 5040.0f + y * (1 / 362880.0f + y * (-1 / 39916800.0f)));
    const float c = -1 / 720.0f + y * (1 / 40320.0f + y * (-1 / 3628800.0f + y * (1 / 479001600.0f)));
    const crm_sincos result = {sign * (x + x * y * (-1 / 6.0f + y * s)),
                               sign * (1 + y * (-0.5f + y * (1 / 24.0f + y * c)))};
    return result;
}

#define CRM_TAN_PI_8 0.41421356f

// The angle of (x, y), between -pi and pi. With r = low / high, it sums the Taylor series of atan t at t = r, or past
// pi / 8 at t = (r - 1) / (r + 1), for which atan r = pi / 4 + atan t.
CRM_SHARED float crm_atan2(float y, float x) {
    const float low = crm_min(crm_abs(x), crm_abs(y)), high = crm_max(crm_abs(x), crm_abs(y));
    if (high == 0) return 0;
    const bool diagonal = low > CRM_TAN_PI_8 * high;
    const float t = diagonal ? (low - high) / (low + high) : low / high, u = t * t;
    const float tail = 1 / 9.0f + u * (-1 / 11.0f + u * (1 / 13.0f + u * (-1 / 15.0f)));
    float angle = t + t * u * (-1 / 3.0f + u * (1 / 5.0f + u * (-1 / 7.0f + u * tail)));
    if (diagonal) angle += CRM_PI / 4;
    if (crm_abs(y) > crm_abs(x)) angle = CRM_PI / 2 - angle;
    if (x < 0) angle = CRM_PI - angle;
    return y < 0 ? -angle : angle;
}

// The index of the lowest set bit of a word that is not zero.
CRM_INLINE int crm_lowest_bit(uint64_t bits) {
#if defined(__GNUC__) || defined(__clang__)
    return __builtin_ctzll(bits);
#else
    int index = 0;
    for (int width = 32; width > 0; width /= 2) {
        if ((bits & ((UINT64_C(1) << width) - 1)) != 0) continue;
        bits >>= width;
        index += width;
    }
    return index;
#endif
}
