// What the engine asks of the operating system: a clock for its timings, atomics and threads.
#pragma once

#include "base/scalar.h"

#include <time.h>

#if !defined(CAROM_NO_THREADS) && (defined(__TINYC__) || (defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)))
#define CAROM_NO_THREADS
#endif

#if defined(_WIN32)
// Declared here because <windows.h> takes names that games use, raylib's among them.
#ifdef __cplusplus
extern "C" {
#endif
#ifndef _WINDOWS_
union _LARGE_INTEGER;
struct _SECURITY_ATTRIBUTES;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER *);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER *);
__declspec(dllimport) void *__stdcall CreateSemaphoreW(struct _SECURITY_ATTRIBUTES *, long, long, const wchar_t *);
__declspec(dllimport) int __stdcall ReleaseSemaphore(void *, long, long *);
__declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void *, unsigned long);
__declspec(dllimport) int __stdcall CloseHandle(void *);
__declspec(dllimport) int __stdcall SwitchToThread(void);
#endif
#ifdef __cplusplus
}
#endif

CRM_SHARED double crm_milliseconds(void) {
    int64_t count = 0, frequency = 1;
    QueryPerformanceCounter((union _LARGE_INTEGER *)&count);
    QueryPerformanceFrequency((union _LARGE_INTEGER *)&frequency);
    return 1e3 * (double)count / (double)frequency;
}
#else
#include <time.h>

CRM_SHARED double crm_milliseconds(void) {
#ifdef TIME_UTC
    struct timespec now = {0, 0};
    (void)timespec_get(&now, TIME_UTC);
    return 1e3 * (double)(now.tv_sec % 1000000) + 1e-6 * (double)now.tv_nsec;
#else
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
#endif
}
#endif

// Loads acquire, stores release, and the others do both.
#if defined(CAROM_NO_THREADS)
typedef int crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return *at; }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { *at = value; }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return (*at += amount) - amount; }
CRM_INLINE bool crm_atomic_replace(crm_atomic *at, int old, int value) { return *at == old && (*at = value, true); }
#elif defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
typedef volatile long crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return _InterlockedOr((crm_atomic *)at, 0); }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { _InterlockedExchange(at, value); }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return _InterlockedExchangeAdd(at, amount); }
CRM_INLINE bool crm_atomic_replace(crm_atomic *at, int old, int value) {
    return _InterlockedCompareExchange(at, value, old) == old;
}
#else
typedef int crm_atomic;
CRM_INLINE int crm_atomic_load(const crm_atomic *at) { return __atomic_load_n(at, __ATOMIC_ACQUIRE); }
CRM_INLINE void crm_atomic_store(crm_atomic *at, int value) { __atomic_store_n(at, value, __ATOMIC_RELEASE); }
CRM_INLINE int crm_atomic_add(crm_atomic *at, int amount) { return __atomic_fetch_add(at, amount, __ATOMIC_ACQ_REL); }
CRM_INLINE bool crm_atomic_replace(crm_atomic *at, int old, int value) {
    return __atomic_compare_exchange_n(at, &old, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
#endif

// A thread that sleeps until it is roused, calls `work`, and sleeps again.
typedef struct crm_thread crm_thread;

#if defined(CAROM_NO_THREADS)

struct crm_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
};
CRM_SHARED bool crm_thread_start(crm_thread *thread) { return thread == NULL; }
CRM_SHARED void crm_thread_wake(crm_thread *thread) { (void)thread; }
CRM_SHARED void crm_thread_stop(crm_thread *thread) { (void)thread; }
CRM_SHARED void crm_thread_yield(void) {}

#elif defined(_WIN32)

#include <process.h>
struct crm_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    void *handle, *alarm;
    crm_atomic stopping;
};

CRM_SHARED unsigned __stdcall crm_thread_main(void *argument) {
    crm_thread *thread = (crm_thread *)argument;
    while (WaitForSingleObject(thread->alarm, 0xFFFFFFFF) == 0 && !crm_atomic_load(&thread->stopping))
        thread->work(thread->context, thread->index);
    return 0;
}
CRM_SHARED bool crm_thread_start(crm_thread *thread) {
    thread->alarm = CreateSemaphoreW(NULL, 0, 1, NULL);
    if (!thread->alarm) return false;
    thread->handle = (void *)_beginthreadex(NULL, 0, crm_thread_main, thread, 0, NULL);
    if (!thread->handle) CloseHandle(thread->alarm);
    return thread->handle != NULL;
}
CRM_SHARED void crm_thread_wake(crm_thread *thread) { ReleaseSemaphore(thread->alarm, 1, NULL); }
CRM_SHARED void crm_thread_stop(crm_thread *thread) {
    crm_atomic_store(&thread->stopping, 1);
    crm_thread_wake(thread);
    WaitForSingleObject(thread->handle, 0xFFFFFFFF);
    CloseHandle(thread->handle);
    CloseHandle(thread->alarm);
}
CRM_SHARED void crm_thread_yield(void) { SwitchToThread(); }

#else

#include <pthread.h>
#include <sched.h>
struct crm_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    pthread_t handle;
    pthread_mutex_t mutex;
    pthread_cond_t alarm;
    bool roused, stopping;
};

CRM_SHARED void *crm_thread_main(void *argument) {
    crm_thread *thread = (crm_thread *)argument;
    for (;;) {
        pthread_mutex_lock(&thread->mutex);
        while (!thread->roused) pthread_cond_wait(&thread->alarm, &thread->mutex);
        thread->roused = false;
        const bool stopping = thread->stopping;
        pthread_mutex_unlock(&thread->mutex);
        if (stopping) return NULL;
        thread->work(thread->context, thread->index);
    }
}
CRM_SHARED bool crm_thread_start(crm_thread *thread) {
    if (pthread_mutex_init(&thread->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&thread->alarm, NULL) == 0) {
        if (pthread_create(&thread->handle, NULL, crm_thread_main, thread) == 0) return true;
        pthread_cond_destroy(&thread->alarm);
    }
    pthread_mutex_destroy(&thread->mutex);
    return false;
}
CRM_SHARED void crm_thread_signal(crm_thread *thread, bool stopping) {
    pthread_mutex_lock(&thread->mutex);
    thread->roused = true;
    thread->stopping = stopping;
    pthread_mutex_unlock(&thread->mutex);
    pthread_cond_signal(&thread->alarm);
}
CRM_SHARED void crm_thread_wake(crm_thread *thread) { crm_thread_signal(thread, false); }
CRM_SHARED void crm_thread_stop(crm_thread *thread) {
    crm_thread_signal(thread, true);
    pthread_join(thread->handle, NULL);
    pthread_cond_destroy(&thread->alarm);
    pthread_mutex_destroy(&thread->mutex);
}
CRM_SHARED void crm_thread_yield(void) { sched_yield(); }

#endif
