// Atomic integers, which are plain ones where there are no threads.
#pragma once

#include "base/scalar.h"

#if !defined(CAROM_NO_THREADS) && (defined(__TINYC__) || (defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)))
#define CAROM_NO_THREADS
#endif

// Loads acquire, stores release, and the others do both. An add returns the value from before it.
#if defined(CAROM_NO_THREADS)
typedef int crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return *at; }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { *at = value; }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return (*at += amount) - amount; }
CRM_INLINE bool crm_atomic_compare_exchange(crm_atomic *at, int old, int value) {
    return *at == old && (*at = value, true);
}
#elif defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
typedef volatile long crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return _InterlockedOr((crm_atomic *)at, 0); }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { _InterlockedExchange(at, value); }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return _InterlockedExchangeAdd(at, amount); }
CRM_INLINE bool crm_atomic_compare_exchange(crm_atomic *at, int old, int value) {
    return _InterlockedCompareExchange(at, value, old) == old;
}
#else
typedef int crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return __atomic_load_n(at, __ATOMIC_ACQUIRE); }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { __atomic_store_n(at, value, __ATOMIC_RELEASE); }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return __atomic_fetch_add(at, amount, __ATOMIC_ACQ_REL); }
CRM_INLINE bool crm_atomic_compare_exchange(crm_atomic *at, int old, int value) {
    return __atomic_compare_exchange_n(at, &old, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
#endif
