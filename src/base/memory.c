// Aligns blocks by over-allocating, counts the bytes in use, and grows arrays geometrically.
#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>

// calloc leaves the pages of a large block untouched, so an array that is used sparsely costs only what is used.
static void *crm_allocate_raw(const crm_allocator *hook, size_t size, bool zeroed) {
    if (!hook->allocate) return zeroed ? calloc(1, size) : malloc(size);
    void *raw = hook->allocate(hook->user, size);
    return raw && zeroed ? memset(raw, 0, size) : raw;
}

static void *crm_allocate_aligned(crm_memory *memory, size_t size, bool zeroed) {
    const size_t total = size + CRM_ALIGNMENT;
    uint8_t *raw = total > size ? (uint8_t *)crm_allocate_raw(&memory->allocator, total, zeroed) : NULL;
    if (!raw) {
        memory->refused = total > size ? total : size;
        return NULL;
    }
    memory->bytes += total;
    if (memory->bytes > memory->peak_bytes) memory->peak_bytes = memory->bytes;
    const size_t padding = CRM_ALIGNMENT - (size_t)((uintptr_t)raw % CRM_ALIGNMENT);
    raw[padding - 1] = (uint8_t)padding;
    return raw + padding;
}

void *crm_allocate(crm_memory *memory, size_t size) { return crm_allocate_aligned(memory, size, false); }

void *crm_allocate_zeroed(crm_memory *memory, size_t size) { return crm_allocate_aligned(memory, size, true); }

// SIZE_MAX, which no allocation gets, if the items cannot be counted.
static size_t crm_size_of_items(int64_t count, size_t item_size) {
    CRM_ASSERT(item_size > 0);
    const bool countable = count <= INT32_MAX && (uint64_t)count <= SIZE_MAX / item_size;
    return countable ? (size_t)count * item_size : SIZE_MAX;
}

void *crm_allocate_items(crm_memory *memory, int64_t count, size_t item_size) {
    return crm_allocate(memory, crm_size_of_items(count, item_size));
}

void crm_release(crm_memory *memory, void *block, size_t size) {
    if (!block) return;
    uint8_t *raw = (uint8_t *)block - ((uint8_t *)block)[-1];
    const crm_allocator hook = memory->allocator;
    CRM_ASSERT(memory->bytes >= size + CRM_ALIGNMENT);
    memory->bytes -= size + CRM_ALIGNMENT;
    if (hook.release)
        hook.release(hook.user, raw, size + CRM_ALIGNMENT);
    else
        free(raw);
}

bool crm_grow(crm_memory *memory, void *pointer, int *capacity, int64_t wanted, size_t item_size) {
    int64_t larger = (int64_t)*capacity + *capacity / 2 + 8;
    if (larger < wanted) larger = wanted + wanted / 16;
    uint8_t *block = (uint8_t *)crm_allocate_zeroed(memory, crm_size_of_items(larger, item_size));
    if (!block) return false;
    const size_t old_size = (size_t)*capacity * item_size;
    void *old;
    memcpy(&old, pointer, sizeof old);
    if (old) memcpy(block, old, old_size);
    crm_release(memory, old, old_size);
    memcpy(pointer, &block, sizeof block);
    *capacity = (int)larger;
    return true;
}
