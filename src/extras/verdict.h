// Builds the crm_verdict that a motion solver returns. Those solvers have no world to leave a message in.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"

// Begins a public solver, and gives it `call` for its checks.
#define CRMD_BEGIN_PROBLEM()                                                                                           \
    crm_report report;                                                                                                 \
    CRM_CLEAR(report);                                                                                                 \
    const crm_call call = {&report, __func__}

// `why_none` is the message if there are no answers.
CRM_INTERNAL crm_verdict crmd_verdict_make(int count, const char *formula, const char *why_none);

// For a problem with infinitely many answers.
CRM_INTERNAL crm_verdict crmd_verdict_endless(const char *formula, const char *why);

// After a check has failed.
CRM_INTERNAL crm_verdict crmd_verdict_refused(crm_call call);

// Zero, or far enough from it and from infinity that no product of a few overflows or vanishes.
CRM_INTERNAL bool crmd_check_double(crm_call call, const char *field, double value);

// The same, and not negative.
CRM_INTERNAL bool crmd_check_double_not_negative(crm_call call, const char *field, double value);
