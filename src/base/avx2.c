// Asks the processor directly, since the compiler's own test for it needs its run-time library and a constructor.
#include "base/avx2.h"

#if defined(CRM_AVX2_AT_RUN_TIME)

typedef struct crm_cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} crm_cpuid_leaf;

static crm_cpuid_leaf crm_cpuid(uint32_t number) {
    crm_cpuid_leaf leaf;
    __asm__ volatile("cpuid" : "=a"(leaf.eax), "=b"(leaf.ebx), "=c"(leaf.ecx), "=d"(leaf.edx) : "a"(number), "c"(0));
    return leaf;
}

static bool crm_detect_avx2(void) {
    const uint32_t osxsave_and_avx = 3u << 27, avx2 = 1u << 5, xmm_and_ymm_state = 3u << 1;
    if (crm_cpuid(0).eax < 7 || (crm_cpuid(1).ecx & osxsave_and_avx) != osxsave_and_avx) return false;
    // Volatile, so that it stays behind that test: without OSXSAVE it faults.
    uint32_t saved_state;
    __asm__ volatile("xgetbv" : "=a"(saved_state) : "c"(0) : "edx");
    return (saved_state & xmm_and_ymm_state) == xmm_and_ymm_state && (crm_cpuid(7).ebx & avx2);
}

// The answer is kept, since CPUID traps under a hypervisor. Threads that ask at once all store the same value.
bool crm_can_run_avx2(void) {
    enum { CRM_NOT_ASKED, CRM_LACKS_AVX2, CRM_HAS_AVX2 };
    static int kept;
    int answer = __atomic_load_n(&kept, __ATOMIC_RELAXED);
    if (answer == CRM_NOT_ASKED) {
        answer = crm_detect_avx2() ? CRM_HAS_AVX2 : CRM_LACKS_AVX2;
        __atomic_store_n(&kept, answer, __ATOMIC_RELAXED);
    }
    return answer == CRM_HAS_AVX2;
}

#endif
