// Implements block_allocator.h.
#include "base/block_allocator.h"

// The block starts with one of no size, which heads the list.
typedef struct crm_gap {
    struct crm_gap *next;
    size_t size; // in units of this record
} crm_gap;

CRM_INLINE size_t crm_round_to_gaps(size_t size) { return (size + sizeof(crm_gap) - 1) / sizeof(crm_gap); }

static void *crm_block_allocate(void *head, size_t size) {
    if (!head || !size || size > SIZE_MAX / 2) return NULL;
    const size_t wanted = crm_round_to_gaps(size);
    crm_gap *before_best = NULL;
    for (crm_gap *before = (crm_gap *)head; before->next; before = before->next)
        if (before->next->size >= wanted && (!before_best || before->next->size < before_best->next->size))
            before_best = before;
    if (!before_best) return NULL;
    crm_gap *gap = before_best->next;
    gap->size -= wanted;
    if (!gap->size) before_best->next = gap->next;
    return gap + gap->size;
}

CRM_INLINE void crm_merge_gap_with_next(crm_gap *gap) {
    if (gap + gap->size != gap->next) return;
    gap->size += gap->next->size;
    gap->next = gap->next->next;
}

static void crm_block_release(void *head, void *memory, size_t size) {
    crm_gap *before = (crm_gap *)head, *gap = (crm_gap *)memory;
    while (before->next && before->next < gap) before = before->next;
    gap->size = crm_round_to_gaps(size);
    gap->next = before->next;
    before->next = gap;
    crm_merge_gap_with_next(gap);
    crm_merge_gap_with_next(before);
}

crm_allocator crm_block_open(void *block, size_t size) {
    crm_allocator allocator = {crm_block_allocate, crm_block_release, NULL};
    const size_t padding = (0 - (size_t)(uintptr_t)block) % sizeof(crm_gap);
    if (!block || size < padding + 2 * sizeof(crm_gap)) return allocator;
    crm_gap *head = (crm_gap *)(void *)((char *)block + padding);
    head[0].next = &head[1];
    head[0].size = 0;
    head[1].next = NULL;
    head[1].size = (size - padding) / sizeof(crm_gap) - 1;
    allocator.user = head;
    return allocator;
}
