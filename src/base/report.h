// Error reporting for the public functions: the status and message that a failed call leaves, and checks of arguments.
// Each check returns true, or records why `field` is wrong and returns false.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/common.h"

typedef struct crm_report {
    crm_log log;
    crm_status status;
    char message[256];
} crm_report;

// A public function's call, for naming it in a message.
typedef struct crm_call {
    crm_report *report;
    const char *function;
} crm_call;

// Has the compiler check the arguments of a function whose third is a format.
#if defined(__GNUC__) && !defined(_WIN32)
#define CRM_PRINTF __attribute__((format(printf, 3, 4)))
#else
#define CRM_PRINTF
#endif

// Records "function: text" and returns false, so that checks chain with ||.
CRM_INTERNAL CRM_PRINTF bool crm_fail(crm_call call, crm_status status, const char *format, ...);

// No number given to the engine may be larger, so that products of a few of them stay finite.
#define CRM_MAX_NUMBER 1e15f

CRM_INTERNAL bool crm_check_range(crm_call call, const char *field, float value, float low, float high);

CRM_INTERNAL bool crm_check_not_negative(crm_call call, const char *field, float value);

CRM_INTERNAL bool crm_check_positive(crm_call call, const char *field, float value);

// Checks each float of a number, vector, rotation or tensor against a limit on its size.
CRM_INTERNAL bool crm_check_floats(crm_call call, const char *field, const void *floats, size_t size, float limit);

#define CRM_CHECK_FINITE(call, field, value) crm_check_floats(call, field, &(value), sizeof(value), CRM_MAX_NUMBER)

CRM_INTERNAL bool crm_check_not_null(crm_call call, const char *field, const void *pointer);

// For functions that fill the caller's array, which may be null only if its capacity is zero.
CRM_INTERNAL bool crm_check_output_array(crm_call call, const void *array, int capacity);

// Records CRM_OUT_OF_MEMORY, with the size of the request that failed, and returns false.
CRM_INTERNAL bool crm_fail_for_memory(crm_call call, const crm_memory *memory);
