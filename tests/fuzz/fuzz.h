// What the fuzz targets share: libFuzzer's entry points, a way to fail, and an allocator with a budget.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

static inline void fuzz_fail(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, what);
    abort();
}

// A small input may ask for much: a set of particles takes all its room at once.
typedef struct limited_allocator {
    size_t budget, held;
    int countdown; // the allocation that brings it to zero fails
} limited_allocator;

static inline void *limited_allocate(void *user, size_t size) {
    limited_allocator *memory = user;
    if ((memory->countdown && !--memory->countdown) || size > memory->budget - memory->held) return NULL;
    memory->held += size;
    return malloc(size);
}

static inline void limited_release(void *user, void *block, size_t size) {
    ((limited_allocator *)user)->held -= size;
    free(block);
}
