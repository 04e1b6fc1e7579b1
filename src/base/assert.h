// Assertions of the engine's own invariants. They are compiled in only with CAROM_ASSERTIONS, as the tests are.
#pragma once

#include "base/scalar.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef CAROM_ASSERTIONS
CRM_SHARED void crm_assertion_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: Carom's assertion failed: %s\n", file, line, condition);
    abort();
}
#define CRM_ASSERT(condition) ((condition) ? (void)0 : crm_assertion_failed(#condition, __FILE__, __LINE__))
// For a statement that only checks, such as a call to the validator.
#define CRM_VALIDATE(statement) statement
#else
// The condition is not evaluated, but its variables count as used.
#define CRM_ASSERT(condition) ((void)sizeof(!(condition)))
#define CRM_VALIDATE(statement) ((void)0)
#endif
