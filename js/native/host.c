// The module's heap, log and clock, as JavaScript sees or supplies them.
#include "host.h"

#include <stdlib.h>
#include <time.h>

JS_IMPORT(report) void js_report(const char *message);
JS_IMPORT(readClock) void js_read_clock(double *milliseconds);

static void report(void *user, const char *message) {
    (void)user;
    js_report(message);
}

const crm_log js_log = {report, NULL};

JS_EXPORT(allocate) void *js_allocate(size_t size) { return malloc(size); }
JS_EXPORT(release) void js_release(void *memory) { free(memory); }

// For the step's timings. The C library's would go through WASI, whose 64-bit integers are garbage to JavaScript.
int timespec_get(struct timespec *now, int base) {
    double milliseconds = 0;
    js_read_clock(&milliseconds);
    now->tv_sec = (time_t)(milliseconds / 1e3);
    now->tv_nsec = (long)(1e6 * (milliseconds - 1e3 * (double)now->tv_sec));
    return base;
}
