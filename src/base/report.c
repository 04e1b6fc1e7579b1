// Formats the messages of failed calls and failed argument checks.
#include "base/report.h"

#include "base/assert.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

CRM_PRINTF bool crm_fail(crm_call call, crm_status status, const char *format, ...) {
    crm_report *report = call.report;
    const int used = snprintf(report->message, sizeof report->message, "%s: ", call.function);
    CRM_ASSERT(used >= 0 && (size_t)used < sizeof report->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(report->message + used, sizeof report->message - (size_t)used, format, arguments);
    va_end(arguments);
    report->status = status;
    if (report->log.write) report->log.write(report->log.user, report->message);
    return false;
}

bool crm_check_range(crm_call call, const char *field, float value, float low, float high) {
    if (value >= low && value <= high) return true;
    if (!crm_is_finite(value))
        return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %g, which is not finite", field, (double)value);
    if (value < low && low == 0)
        return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %g, but must not be negative", field, (double)value);
    const int digits =
        crm_abs(value - crm_clamp(value, low, high)) < 1e-5f * crm_abs(value) ? 9 : 6; // to tell them apart
    return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %.*g, but must be between %g and %g", field, digits, (double)value,
                    (double)low, (double)high);
}

bool crm_check_not_negative(crm_call call, const char *field, float value) {
    return crm_check_range(call, field, value, 0, CRM_MAX_NUMBER);
}

bool crm_check_positive(crm_call call, const char *field, float value) {
    if (value <= 0) return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %g, but must be positive", field, (double)value);
    return crm_check_range(call, field, value, 1 / CRM_MAX_NUMBER, CRM_MAX_NUMBER);
}

bool crm_check_floats(crm_call call, const char *field, const void *floats, size_t size, float limit) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        if (crm_abs(value) <= limit) continue;
        char name[96];
        if (size > sizeof(float) && size <= 4 * sizeof(float))
            (void)snprintf(name, sizeof name, "%s.%c", field, "xyzw"[i]);
        else
            (void)snprintf(name, sizeof name, "%s", field);
        return crm_check_range(call, name, value, -limit, limit);
    }
    return true;
}

bool crm_check_not_null(crm_call call, const char *field, const void *pointer) {
    return pointer || crm_fail(call, CRM_BAD_ARGUMENT, "%s is null", field);
}

bool crm_check_output_array(crm_call call, const void *array, int capacity) {
    if (capacity < 0) return crm_fail(call, CRM_BAD_ARGUMENT, "capacity is %d, but must not be negative", capacity);
    return capacity == 0 || crm_check_not_null(call, "the array", array);
}

bool crm_fail_for_memory(crm_call call, const crm_memory *memory) {
    return crm_fail(call, CRM_OUT_OF_MEMORY, "out of memory: an allocation of %llu bytes failed",
                    (unsigned long long)memory->refused);
}
