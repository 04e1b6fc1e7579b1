// Worker threads, over POSIX or Windows threads.
#pragma once

#include "base/atomic.h"
#include "base/scalar.h"

// Sleeps until it is woken, calls `work`, and sleeps again. The owner zeroes it and sets `work`, `context` and `index`
// before crm_thread_start, which returns false if the system refuses. crm_thread_stop joins it.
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
#include <stddef.h>

// Declared here because <windows.h> takes names that games use, raylib's among them.
#ifdef __cplusplus
extern "C" {
#endif
#ifndef _WINDOWS_
struct _SECURITY_ATTRIBUTES;
__declspec(dllimport) void *__stdcall CreateSemaphoreW(struct _SECURITY_ATTRIBUTES *, long, long, const wchar_t *);
__declspec(dllimport) int __stdcall ReleaseSemaphore(void *, long, long *);
__declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void *, unsigned long);
__declspec(dllimport) int __stdcall CloseHandle(void *);
__declspec(dllimport) int __stdcall SwitchToThread(void);
#endif
#ifdef __cplusplus
}
#endif

struct crm_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    void *handle, *wakeup;
    crm_atomic stopping;
};

CRM_SHARED unsigned __stdcall crm_thread_main(void *argument) {
    crm_thread *thread = (crm_thread *)argument;
    while (WaitForSingleObject(thread->wakeup, 0xFFFFFFFF) == 0 && !crm_atomic_load(&thread->stopping))
        thread->work(thread->context, thread->index);
    return 0;
}
CRM_SHARED bool crm_thread_start(crm_thread *thread) {
    thread->wakeup = CreateSemaphoreW(NULL, 0, 1, NULL);
    if (!thread->wakeup) return false;
    thread->handle = (void *)_beginthreadex(NULL, 0, crm_thread_main, thread, 0, NULL);
    if (!thread->handle) CloseHandle(thread->wakeup);
    return thread->handle != NULL;
}
CRM_SHARED void crm_thread_wake(crm_thread *thread) { ReleaseSemaphore(thread->wakeup, 1, NULL); }
CRM_SHARED void crm_thread_stop(crm_thread *thread) {
    crm_atomic_store(&thread->stopping, 1);
    crm_thread_wake(thread);
    WaitForSingleObject(thread->handle, 0xFFFFFFFF);
    CloseHandle(thread->handle);
    CloseHandle(thread->wakeup);
}
CRM_SHARED void crm_thread_yield(void) { SwitchToThread(); }

#else

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct crm_thread {
    void (*work)(void *context, int index);
    void *context;
    int index;
    pthread_t handle;
    pthread_mutex_t mutex;
    pthread_cond_t wakeup;
    bool woken, stopping;
    struct crm_thread_launch *launch; // only under Emscripten
};

CRM_SHARED void *crm_thread_main(void *argument) {
    crm_thread *thread = (crm_thread *)argument;
    for (;;) {
        pthread_mutex_lock(&thread->mutex);
        while (!thread->woken) pthread_cond_wait(&thread->wakeup, &thread->mutex);
        thread->woken = false;
        const bool stopping = thread->stopping;
        pthread_mutex_unlock(&thread->mutex);
        if (stopping) return NULL;
        thread->work(thread->context, thread->index);
    }
}

#if defined(__EMSCRIPTEN__)
// A web worker that is not in Emscripten's pool starts only once the main thread returns to the event loop, so to join
// one that has not started is to wait for ever. It is cancelled instead, through this record, which may outlive the
// world and so is not from the game's allocator.
typedef struct crm_thread_launch {
    crm_atomic is_claimed; // by the thread as it starts, or by the owner to cancel it
    crm_thread *thread;
} crm_thread_launch;

CRM_SHARED void *crm_thread_arrive(void *argument) {
    crm_thread_launch *launch = (crm_thread_launch *)argument;
    if (crm_atomic_add(&launch->is_claimed, 1) == 0) return crm_thread_main(launch->thread);
    free(launch);
    return NULL;
}
CRM_SHARED bool crm_thread_create(crm_thread *thread) {
    thread->launch = (crm_thread_launch *)calloc(1, sizeof(crm_thread_launch));
    if (!thread->launch) return false;
    thread->launch->thread = thread;
    if (pthread_create(&thread->handle, NULL, crm_thread_arrive, thread->launch) == 0) return true;
    free(thread->launch);
    return false;
}
CRM_SHARED void crm_thread_join(crm_thread *thread) {
    if (crm_atomic_add(&thread->launch->is_claimed, 1) == 0) {
        pthread_detach(thread->handle);
        return;
    }
    pthread_join(thread->handle, NULL);
    free(thread->launch);
}
#else
CRM_SHARED bool crm_thread_create(crm_thread *thread) {
    return pthread_create(&thread->handle, NULL, crm_thread_main, thread) == 0;
}
CRM_SHARED void crm_thread_join(crm_thread *thread) { pthread_join(thread->handle, NULL); }
#endif

CRM_SHARED bool crm_thread_start(crm_thread *thread) {
    if (pthread_mutex_init(&thread->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&thread->wakeup, NULL) == 0) {
        if (crm_thread_create(thread)) return true;
        pthread_cond_destroy(&thread->wakeup);
    }
    pthread_mutex_destroy(&thread->mutex);
    return false;
}
CRM_SHARED void crm_thread_signal(crm_thread *thread, bool stopping) {
    pthread_mutex_lock(&thread->mutex);
    thread->woken = true;
    thread->stopping = stopping;
    pthread_mutex_unlock(&thread->mutex);
    pthread_cond_signal(&thread->wakeup);
}
CRM_SHARED void crm_thread_wake(crm_thread *thread) { crm_thread_signal(thread, false); }
CRM_SHARED void crm_thread_stop(crm_thread *thread) {
    crm_thread_signal(thread, true);
    crm_thread_join(thread);
    pthread_cond_destroy(&thread->wakeup);
    pthread_mutex_destroy(&thread->mutex);
}
CRM_SHARED void crm_thread_yield(void) { sched_yield(); }

#endif
