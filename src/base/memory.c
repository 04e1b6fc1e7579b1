// Aligns blocks by over-allocating, counts the bytes in use, and grows arrays geometrically.
#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>

void *crm_allocate(crm_memory *memory, size_t size) {
    const size_t total = size + CRM_ALIGNMENT;
    const crm_allocator *hook = &memory->allocator;
    uint8_t *raw = NULL;
    if (total > size) raw = (uint8_t *)(hook->allocate ? hook->allocate(hook->user, total) : malloc(total));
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

void *crm_allocate_items(crm_memory *memory, int64_t count, size_t item_size) {
    CRM_ASSERT(item_size > 0);
    const bool countable = count <= INT32_MAX && (uint64_t)count <= SIZE_MAX / item_size;
    return crm_allocate(memory, countable ? (size_t)count * item_size : SIZE_MAX);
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
    uint8_t *block = (uint8_t *)crm_allocate_items(memory, larger, item_size);
    if (!block) return false;
    const size_t old_size = (size_t)*capacity * item_size, new_size = (size_t)larger * item_size;
    void *old;
    memcpy(&old, pointer, sizeof old);
    if (old) memcpy(block, old, old_size);
    memset(block + old_size, 0, new_size - old_size);
    crm_release(memory, old, old_size);
    memcpy(pointer, &block, sizeof block);
    *capacity = (int)larger;
    return true;
}

void *crm_allocate_zeroed(crm_memory *memory, size_t size) {
    void *block = crm_allocate(memory, size);
    return block ? memset(block, 0, size) : NULL;
}
