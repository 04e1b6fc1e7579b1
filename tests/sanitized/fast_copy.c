// AddressSanitizer turns each copy of a struct into a call to __asan_memcpy, which checks more than 64 bytes slowly.
// Structs of lanes are larger, so that was most of the tests' time. With --wrap=__asan_memcpy this makes the copies
// that are plainly valid, and leaves all others to the sanitizer to judge and report. It must not be instrumented.
//
// A byte of shadow stands for eight of memory, and is zero if all eight may be used (Serebryany et al., 2012).
#include <sanitizer/asan_interface.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, performance-no-int-to-ptr)
void *__real___asan_memcpy(void *to, const void *from, size_t size);

enum { SHADOW_SCALE = 3, BLOCK = 32, SHORTEST = 64, LONGEST = 4096 };

static size_t shadow_offset;

__attribute__((constructor)) static void find_shadow(void) {
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    if (scale == SHADOW_SCALE) shadow_offset = offset;
}

static inline uint64_t shadow_of_64_bytes(uintptr_t address) {
    uint64_t shadow;
    memcpy(&shadow, (const void *)((address >> SHADOW_SCALE) + shadow_offset), sizeof shadow);
    return shadow;
}

// The last word of shadow ends with the last byte's, and may overlap the one before.
static inline bool is_unpoisoned(uintptr_t address, size_t size) {
    uint64_t poison = shadow_of_64_bytes(address);
    const uintptr_t last = ((address + size - 1) & ~(uintptr_t)7) - 56;
    for (address += 64; address < last; address += 64) poison |= shadow_of_64_bytes(address);
    return !(poison | shadow_of_64_bytes(last));
}

void *__wrap___asan_memcpy(void *to, const void *from, size_t size) {
    const uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    const bool overlap = target - source < size || source - target < size;
    if (size < SHORTEST || size > LONGEST || overlap || !shadow_offset || !is_unpoisoned(target, size) ||
        !is_unpoisoned(source, size))
        return __real___asan_memcpy(to, from, size);
    for (size_t at = 0; at + BLOCK < size; at += BLOCK) {
        memcpy((char *)to + at, (const char *)from + at, BLOCK);
        __asm__(""); // or the loop would become a call to memcpy, which the sanitizer checks again
    }
    memcpy((char *)to + size - BLOCK, (const char *)from + size - BLOCK, BLOCK);
    return to;
}
// NOLINTEND(bugprone-reserved-identifier, performance-no-int-to-ptr)
