# shellcheck shell=bash disable=SC2154 # `compare` sets $native
# The builds that `compare` checks, as lines of: check LANES THREADS COMPILER [FLAG]...
#
# LANES is the back end that the build must report. It plays the scenes once for each count in THREADS.

# Every compiler, level, language, back end, platform and thread count, in as few builds as will hold them. GCC fuses
# a multiply and an add from -O2 and vectorises most at -O3, so it has those levels where there is an instruction to
# fuse them with. Clang fuses at any level. Unoptimised WebAssembly comes nearest that platform's limits on locals.
# An optimised x86-64 build with no flag for the processor chooses AVX2 at run time, and is also run without it.
# Only the full product does that in 3D, to save time. Clang compiles C for WebAssembly and for Windows.
# Optimised WebAssembly is the npm package's own engine.
covering_set() {
    check "$native" "1 2 3 4 5 6 7 8" gcc -O3 -march=native
    check "$native" 2 gcc -O2 -DONLY_2D
    check NEON 3 aarch64-linux-gnu-gcc -O2 -static
    check AVX2 4 clang++ -O1 -mavx2 -mfma
    check "WASM SIMD" 1 npm 2d
    check "WASM SIMD" 1 npm 3d
    check "WASM SIMD" 1 clang --target=wasm32-wasi -O0 -msimd128
    check "plain C" 2 g++ -O0 -DCAROM_NO_SIMD
    check "plain C" 1 tcc
    check SSE2 4 x86_64-w64-mingw32-gcc -O0 -static
    check SSE2 3 clang-cl /Od /U__clang__
}

full_product() {
    local compiler level all="1 2 3 4 5 6 7 8"
    for level in -O0 -O1 -O2 -O3; do
        for compiler in gcc g++ clang clang++; do
            check SSE2 "$all" $compiler $level -DCAROM_NO_AVX2
            [ $level = -O0 ] || check "$native" "$all" $compiler $level
            check AVX2 "$all" $compiler $level -mavx2 -mfma
            check "$native" "$all" $compiler $level -march=native
            check "plain C" "$all" $compiler $level -DCAROM_NO_SIMD
            check "plain C" "$all" $compiler $level -DCAROM_NO_SIMD -march=native
        done
        check NEON "$all" aarch64-linux-gnu-gcc $level -static
        check NEON "$all" clang --target=aarch64-linux-gnu $level -static
        check "WASM SIMD" 1 clang --target=wasm32-wasi $level -msimd128
        check "plain C" 1 clang --target=wasm32-wasi $level
        check SSE2 "$all" x86_64-w64-mingw32-gcc $level -static
        [ "$native" != AVX2 ] || check SSE2 "$all" x86_64-w64-mingw32-gcc $level -static -mavx2
    done
    check "plain C" 1 tcc
    check SSE2 "$all" clang-cl /Od /U__clang__
    check SSE2 "$all" clang-cl /O2
}
