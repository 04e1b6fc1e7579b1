// A world's memory: aligned blocks from the game's allocator, and arrays that grow.
#pragma once

#include "base/scalar.h"
#include "carom/common.h"

#include <string.h>

// A cache line, which also satisfies every SIMD load.
enum { CRM_ALIGNMENT = 64 };

typedef struct crm_memory {
    crm_allocator allocator;
    size_t bytes, peak_bytes;
    size_t refused; // size of the latest request that failed; the caller that reports it clears it
} crm_memory;

// Returns an aligned block, or null. The distance back to the allocator's own pointer is in the byte before it.
CRM_INTERNAL void *crm_allocate(crm_memory *memory, size_t size);

// The same for `count` items. A count that overflows an int or a size_t fails like any request that is too large.
CRM_INTERNAL void *crm_allocate_items(crm_memory *memory, int64_t count, size_t item_size);

// Frees a block of the size that it was allocated with. Null is allowed.
CRM_INTERNAL void crm_release(crm_memory *memory, void *block, size_t size);

// An array that grows. All zeros is an empty one.
#define CRM_ARRAY(type)                                                                                                \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        int count, capacity;                                                                                           \
    }

// Moves an array to a larger block, whose new part is zero. `pointer` is the address of the array's pointer.
CRM_INTERNAL bool crm_grow(crm_memory *memory, void *pointer, int *capacity, int64_t wanted, size_t item_size);

// Makes room for `wanted` items in all. False when memory runs out, with the array unchanged.
#define CRM_RESERVE(memory, array, wanted)                                                                             \
    ((wanted) <= (array).capacity || crm_grow(memory, &(array).at, &(array).capacity, wanted, sizeof *(array).at))

// The same for working memory, whose contents need not survive: the old block goes first, which lowers the peak.
#define CRM_RESERVE_FRESH(memory, array, wanted)                                                                       \
    ((wanted) <= (array).capacity ||                                                                                   \
     (CRM_RELEASE(memory, array), (array).at = NULL, (array).capacity = 0, CRM_RESERVE(memory, array, wanted)))

// Appends an item. False when memory runs out.
#define CRM_PUSH(memory, array, item)                                                                                  \
    (CRM_RESERVE(memory, array, (array).count + 1) && ((array).at[(array).count++] = (item), true))

#define CRM_RELEASE(memory, array) crm_release(memory, (array).at, (size_t)(array).capacity * sizeof *(array).at)

typedef CRM_ARRAY(int) crm_ints;

// Zeroes a variable of any type, padding included, the same way in C and C++.
#define CRM_CLEAR(variable) memset(&(variable), 0, sizeof(variable))

// For records of floats that have no padding, where only the same bits count as the same.
CRM_INLINE bool crm_same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

CRM_INTERNAL void *crm_allocate_zeroed(crm_memory *memory, size_t size);
