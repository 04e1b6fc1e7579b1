// What CMake precompiles for the engine's modules.
#if !defined(CAROM_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
#include <immintrin.h>
#endif
