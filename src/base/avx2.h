// Decides whether lanes are AVX2: always, never, or in the solver if the processor turns out to have it.
//
// In the last case the build makes a second copy of the solver's modules, in which every function, and every type that
// holds lanes, has another name (cmake/avx2_copy.cmake). So no lanes can pass between the two versions.
#pragma once

#include "base/scalar.h"
#include "carom/common.h"

// GCC for Windows aligns the stack to 16 bytes, but spills AVX registers with moves that need 32 (GCC bug 54412).
#if defined(__GNUC__) && !defined(__clang__) && (defined(_WIN32) || defined(__CYGWIN__))
#define CRM_AVX_MISALIGNS_STACK
#endif

#if !defined(CAROM_NO_SIMD) && !defined(CAROM_NO_AVX2) && !defined(CRM_AVX_MISALIGNS_STACK)
#if defined(__AVX2__)
#define CRM_AVX2_LANES
#elif defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2__) && defined(__OPTIMIZE__) && !defined(_WIN32)
#define CRM_AVX2_AT_RUN_TIME
#endif
#endif

#if defined(CRM_AVX2_AT_RUN_TIME)

// The functions between these are compiled for AVX2. That does not bring fused multiply-add with it.
#if defined(__clang__)
#define CRM_AVX2_BEGIN _Pragma("clang attribute push(__attribute__((target(\"avx2\"))), apply_to = function)")
#define CRM_AVX2_END _Pragma("clang attribute pop")
#else
#define CRM_AVX2_BEGIN _Pragma("GCC push_options") _Pragma("GCC target(\"avx2\")")
#define CRM_AVX2_END _Pragma("GCC pop_options")
#endif

// Whether the processor has AVX2 and the system saves its registers. Thread-safe.
CRM_INTERNAL bool crm_can_run_avx2(void);

#endif
