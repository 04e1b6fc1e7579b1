// Makes the compiler keep the engine's arithmetic as written, whatever flags the game is built with, up to
// strict_end.h. A fused multiply-add rounds once where two operations round twice, so machines would disagree.
#pragma once

#if defined(__FAST_MATH__)
#warning "Carom is neither exact nor the same on every machine under -ffast-math: compile its implementation without it"
#endif

#if defined(__clang__)
#if defined(__x86_64__) || defined(__i386__) || __clang_major__ >= 17
#pragma float_control(push)
#endif
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
// GCC's vectoriser fuses even with contraction off.
#pragma GCC push_options
#pragma GCC optimize("fp-contract=off", "no-tree-vectorize")
#elif defined(_MSC_VER)
#pragma float_control(precise, on, push)
#pragma fp_contract(off)
#endif

// <windows.h> takes these words, if the game has included it.
#if defined(_WIN32)
#pragma push_macro("near")
#pragma push_macro("far")
#pragma push_macro("small")
#undef near
#undef far
#undef small
#endif
