// The operating system's clock, in milliseconds from an arbitrary origin. It is read only for the step's timings.
#pragma once

#include "base/scalar.h"

#if defined(_WIN32)
// Declared here because <windows.h> takes names that games use, raylib's among them.
#ifdef __cplusplus
extern "C" {
#endif
#ifndef _WINDOWS_
union _LARGE_INTEGER;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER *);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER *);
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
#if defined(CLOCK_MONOTONIC) && (defined(__unix__) || defined(__APPLE__))
    // Android defines TIME_UTC, but has timespec_get only from API 29.
    struct timespec now = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
#elif defined(TIME_UTC)
    struct timespec now = {0, 0};
    (void)timespec_get(&now, TIME_UTC);
    return 1e3 * (double)(now.tv_sec % 1000000) + 1e-6 * (double)now.tv_nsec;
#else
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
#endif
}
#endif
