// Best fit from a free list in address order. Adjacent free blocks are coalesced on release.
#include "base/block_allocator.h"

#include "base/assert.h"

// The first bytes of a free block. The memory starts with one of size zero, which heads the list.
typedef struct crm_free_block {
    struct crm_free_block *next;
    size_t size; // in units of this record
} crm_free_block;

CRM_INLINE size_t crm_round_to_units(size_t size) {
    return (size + sizeof(crm_free_block) - 1) / sizeof(crm_free_block);
}

static void *crm_block_allocate(void *head, size_t size) {
    if (!head || !size || size > SIZE_MAX / 2) return NULL;
    const size_t wanted = crm_round_to_units(size);
    crm_free_block *before_best = NULL;
    for (crm_free_block *before = (crm_free_block *)head; before->next; before = before->next)
        if (before->next->size >= wanted && (!before_best || before->next->size < before_best->next->size))
            before_best = before;
    if (!before_best) return NULL;
    crm_free_block *block = before_best->next;
    block->size -= wanted;
    if (!block->size) before_best->next = block->next;
    return block + block->size;
}

CRM_INLINE void crm_coalesce_with_next(crm_free_block *block) {
    if (block + block->size != block->next) return;
    block->size += block->next->size;
    block->next = block->next->next;
}

static void crm_block_release(void *head, void *memory, size_t size) {
    crm_free_block *before = (crm_free_block *)head, *block = (crm_free_block *)memory;
    CRM_ASSERT(block > before);
    while (before->next && before->next < block) before = before->next;
    CRM_ASSERT(before + before->size <= block); // or it has been released already
    block->size = crm_round_to_units(size);
    block->next = before->next;
    before->next = block;
    crm_coalesce_with_next(block);
    crm_coalesce_with_next(before);
}

crm_allocator crm_block_allocator(void *block, size_t size) {
    crm_allocator allocator = {crm_block_allocate, crm_block_release, NULL};
    const size_t padding = (0 - (size_t)(uintptr_t)block) % sizeof(crm_free_block);
    if (!block || size < padding + 2 * sizeof(crm_free_block)) return allocator;
    crm_free_block *head = (crm_free_block *)(void *)((char *)block + padding);
    head[0].next = &head[1];
    head[0].size = 0;
    head[1].next = NULL;
    head[1].size = (size - padding) / sizeof(crm_free_block) - 1;
    allocator.user = head;
    return allocator;
}
