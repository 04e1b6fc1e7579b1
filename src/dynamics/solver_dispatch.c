// Chooses between the solver as the compiler's flags have it and its copy for AVX2 (base/avx2.h).
#include "dynamics/solver_dispatch.h"

#include "base/avx2.h"
#include "base/quad.h"
#include "dynamics/solver.h"

bool crmd_solve(crmd_world *world) {
#if defined(CRM_AVX2_AT_RUN_TIME)
    if (crm_can_run_avx2()) return crmd_run_solver_with_avx2(world);
#endif
    return crmd_run_solver(world);
}

const char *crmd_solver_simd_name(void) {
#if defined(CRM_AVX2_LANES)
    return "AVX2";
#elif defined(CRM_AVX2_AT_RUN_TIME)
    return crm_can_run_avx2() ? "AVX2" : CRM_QUAD_NAME;
#else
    return CRM_QUAD_NAME;
#endif
}
