// Gives the game's own code back the floating-point settings and the macros that strict_begin.h changed.
#pragma once

#if defined(__clang__)
#if defined(__x86_64__) || defined(__i386__) || __clang_major__ >= 17
#pragma float_control(pop)
#else
#pragma STDC FP_CONTRACT DEFAULT
#endif
#elif defined(__GNUC__)
#pragma GCC pop_options
#elif defined(_MSC_VER)
#pragma float_control(pop)
#endif

#if defined(_WIN32)
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("small")
#endif
