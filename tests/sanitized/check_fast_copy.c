// fast_copy.c must copy rightly, and must hand on every copy that overlaps or that touches a poisoned byte.
#include "fast_copy.c" // NOLINT(bugprone-suspicious-include)

#include <stdio.h>
#include <stdlib.h>

enum { ROOM = 512, MARGIN = 16 };

static _Alignas(8) unsigned char source[ROOM], target[ROOM];
static bool handed_on;

void *__real___asan_memcpy(void *to, const void *from, size_t size) { // NOLINT(bugprone-reserved-identifier)
    (void)from, (void)size;
    handed_on = true;
    return to;
}

static bool is_handed_on(void *to, const void *from, size_t size) {
    handed_on = false;
    __wrap___asan_memcpy(to, from, size);
    return handed_on;
}

static void require(bool condition, const char *what, size_t start, size_t size) {
    if (condition) return;
    fprintf(stderr, "A copy of %zu bytes to offset %zu %s\n", size, start, what);
    exit(1);
}

static void check_copy(size_t start, size_t size) {
    memset(target, 0, ROOM);
    require(!is_handed_on(target + start, source + MARGIN, size), "is slow", start, size);
    for (size_t i = 0; i < ROOM; i++)
        require(target[i] == (i >= start && i < start + size ? source[MARGIN + i - start] : 0), "is wrong", start,
                size);

    require(is_handed_on(target, target + size - 1, size) && is_handed_on(target + size - 1, target, size),
            "overlaps unseen", start, size);

    // Poison runs from any byte to the end of its eight.
    for (size_t bad = start; bad < start + size; bad++) {
        __asan_poison_memory_region(target + bad, 8 - bad % 8);
        require(is_handed_on(target + start, source, size) && is_handed_on(source, target + start, size),
                "touches poison unseen", start, size);
        __asan_unpoison_memory_region(target, ROOM);
    }
}

int main(void) {
    for (size_t i = 0; i < ROOM; i++) source[i] = (unsigned char)(1 + i % 251);
    for (size_t start = MARGIN; start < MARGIN + 8; start++)
        for (size_t size = SHORTEST; size <= ROOM / 2; size++) check_copy(start, size);
    return 0;
}
