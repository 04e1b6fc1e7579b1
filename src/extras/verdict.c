// Fills in verdicts, and checks arguments that are doubles.
#include "extras/verdict.h"

#include <math.h>
#include <stdio.h>

crm_verdict crmd_verdict_make(int count, const char *formula, const char *why_none) {
    crm_verdict verdict;
    CRM_CLEAR(verdict);
    verdict.count = count;
    verdict.formula = formula;
    if (!count) (void)snprintf(verdict.message, sizeof verdict.message, "%.159s", why_none);
    return verdict;
}

crm_verdict crmd_verdict_endless(const char *formula, const char *why) {
    crm_verdict verdict = crmd_verdict_make(0, formula, why);
    verdict.endless = true;
    return verdict;
}

crm_verdict crmd_verdict_refused(crm_call call) {
    crm_verdict verdict = crmd_verdict_make(0, "", call.report->message);
    verdict.status = call.report->status;
    return verdict;
}

bool crmd_check_double(crm_call call, const char *field, double value) {
    if (value == 0 || (fabs(value) >= 1e-30 && fabs(value) <= 1e30)) return true;
    return crm_fail(call, CRM_BAD_ARGUMENT, "%s is %g, but must be zero or between 1e-30 and 1e30 in size", field,
                    value);
}

bool crmd_check_double_not_negative(crm_call call, const char *field, double value) {
    return crmd_check_double(call, field, value) &&
           (value >= 0 || crm_fail(call, CRM_BAD_ARGUMENT, "%s is %g, but must not be negative", field, value));
}
