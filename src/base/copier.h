// Makes arrays and blocks equal to others, all or nothing. A copy is gone through twice: first to get all the memory
// that it needs, which changes nothing that can be seen, and then to write.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"

// A block that waits for the second pass.
typedef struct crm_spare {
    struct crm_spare *next;
    size_t size;
} crm_spare;

typedef struct crm_copier {
    crm_memory *memory;
    crm_spare *first, *last;
    bool writing, failed;
} crm_copier;

// Notes whether the first pass got what it asked for.
CRM_INLINE void crm_copier_needs(crm_copier *copier, bool reserved) { copier->failed |= !reserved; }

// Gives up the blocks of a first pass that has failed.
CRM_INTERNAL void crm_copier_abandon(crm_copier *copier);

// Swaps a block for one of another size, which a crm_spare fits in, or for none. `pointer` is the address of the
// block's pointer.
CRM_INTERNAL void crm_copier_replace(crm_copier *copier, void *pointer, size_t old_size, size_t size);

// Copies `count` items and zeroes those that were in use beyond them, as unused ones must be.
CRM_INTERNAL void crm_copy_items(void *to, int old_count, const void *from, int count, size_t size);

// For an array that lasts as long as its world, and so may simply be grown.
CRM_INTERNAL void crm_copy_array(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from,
                                 int from_count, size_t size);

// For an array of an object that comes and goes. It holds no memory while it is empty.
CRM_INTERNAL void crm_copy_owned(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from,
                                 int from_count, int from_capacity, size_t size);

#define CRM_COPY_ARRAY(mirror, to, from)                                                                               \
    crm_copy_array(mirror, &(to).at, &(to).count, &(to).capacity, (from).at, (from).count, sizeof *(to).at)
#define CRM_COPY_OWNED(mirror, to, from)                                                                               \
    crm_copy_owned(mirror, &(to).at, &(to).count, &(to).capacity, (from).at, (from).count, (from).capacity,            \
                   sizeof *(to).at)

// Continues a hash that tells whether two blocks are equal without a look at either. It never leaves the process.
CRM_INTERNAL uint64_t crm_fingerprint(uint64_t print, const void *bytes, size_t size);

#define CRM_FINGERPRINT_ARRAY(print, array)                                                                            \
    crm_fingerprint(print, (array).at, (size_t)(array).count * sizeof *(array).at)
