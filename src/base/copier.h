// Copies arrays and blocks as a transaction. The same code runs twice: a first pass allocates all the memory that the
// copy needs and changes nothing that can be seen, and a second pass, which cannot fail, writes.
#pragma once

#include "base/bits.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/table.h"

// The start of a block that the first pass has allocated for the second.
typedef struct crm_pending_block {
    struct crm_pending_block *next;
    size_t size;
} crm_pending_block;

typedef struct crm_copier {
    crm_memory *memory;              // of the destination
    crm_pending_block *first, *last; // a queue: the second pass takes them in the order that the first asked
    bool writing;                    // this is the second pass
    bool failed;                     // the first pass has run out of memory
} crm_copier;

// Notes whether the first pass got the memory that it asked for.
CRM_INLINE void crm_copier_needs(crm_copier *copier, bool reserved) { copier->failed |= !reserved; }

// Frees the pending blocks of a first pass that has failed.
CRM_INTERNAL void crm_copier_abandon(crm_copier *copier);

// Replaces a block with an uninitialised one of `size` bytes, or with null if that is zero. `pointer` is the address of
// the block's pointer. Both passes must make the same calls, and a crm_pending_block must fit in `size`.
CRM_INTERNAL void crm_copier_replace(crm_copier *copier, void *pointer, size_t old_size, size_t size);

// For a struct that is allocated on first use: gives the destination a zeroed one if only the source has one. `pointer`
// is the address of the destination's pointer. Returns whether the destination now has one.
CRM_INTERNAL bool crm_copier_provide(crm_copier *copier, void *pointer, const void *from, size_t size);

// Copies `count` items and zeroes those that were in use beyond them, as unused ones must be.
CRM_INTERNAL void crm_copy_items(void *to, int old_count, const void *from, int count, size_t size);

// For an array that lasts as long as its world, and so may simply be grown.
CRM_INTERNAL void crm_copy_array(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from,
                                 int from_count, size_t size);

// For an array of an object that may be destroyed. It holds no memory unless the source does.
CRM_INTERNAL void crm_copy_owned(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from,
                                 int from_count, int from_capacity, size_t size);

#define CRM_COPY_ARRAY(copier, to, from)                                                                               \
    crm_copy_array(copier, &(to).at, &(to).count, &(to).capacity, (from).at, (from).count, sizeof *(to).at)
#define CRM_COPY_OWNED(copier, to, from)                                                                               \
    crm_copy_owned(copier, &(to).at, &(to).count, &(to).capacity, (from).at, (from).count, (from).capacity,            \
                   sizeof *(to).at)

CRM_INTERNAL void crm_copy_slots(crm_copier *copier, crm_slots *to, const crm_slots *from);

// Only for the second pass. `to` has room for every member of `from`, though it may have fewer words.
CRM_INTERNAL void crm_copy_bits(crm_bits *to, const crm_bits *from);

// Copies the columns of a table that are state (see base/table.h), in the second pass. It reads four variables: `to`
// and `from` point to the structs, and `old_rows` and `rows` count the rows that each has in use.
#define CRM_COPY_COLUMNS(columns) columns(CRM_COPY_COLUMN, CRM_COPY_LIST, CRM_SKIP)
#define CRM_COPY_COLUMN(type, name) crm_copy_items(to->name, old_rows, from->name, rows, sizeof(type));
#define CRM_COPY_LIST(type, name, count)                                                                               \
    to->count = from->count;                                                                                           \
    crm_copy_items(to->name, 0, from->name, from->count, sizeof(type));

// Adds bytes to a fingerprint: a hash by which a copy skips data that the destination already has. It is never saved.
CRM_INTERNAL uint64_t crm_fingerprint(uint64_t hash, const void *bytes, size_t size);

#define CRM_FINGERPRINT_ARRAY(hash, array) crm_fingerprint(hash, (array).at, (size_t)(array).count * sizeof *(array).at)
