// Runs the fastest version of the solver that this machine can.
#pragma once

#include "base/avx2.h"
#include "base/scalar.h"
#include "carom/carom.h"

// As crmd_run_solver, with the same bits in any version.
CRM_INTERNAL bool crmd_solve(crmd_world *world);

// The SIMD back end of the version that it runs.
CRM_INTERNAL const char *crmd_solver_simd_name(void);

#if defined(CRM_AVX2_AT_RUN_TIME)
// The entry to the copy that the build generates. Needs crm_can_run_avx2.
CRM_INTERNAL bool crmd_run_solver_with_avx2(crmd_world *world);
#endif
