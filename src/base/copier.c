// A block that waits for the second pass holds its own link in the queue, so the copier needs no memory of its own.
#include "base/copier.h"

#include "base/assert.h"

#include <string.h>

void crm_copier_abandon(crm_copier *copier) {
    while (copier->first) {
        crm_pending_block *pending = copier->first;
        copier->first = pending->next;
        crm_release(copier->memory, pending, pending->size);
    }
}

void crm_copier_replace(crm_copier *copier, void *pointer, size_t old_size, size_t size) {
    CRM_ASSERT(!size || size >= sizeof(crm_pending_block));
    if (copier->writing) {
        CRM_ASSERT(!size || (copier->first && copier->first->size == size));
        void *block;
        memcpy(&block, pointer, sizeof block);
        crm_release(copier->memory, block, old_size);
        block = size ? copier->first : NULL;
        if (size) copier->first = copier->first->next;
        memcpy(pointer, &block, sizeof block);
        return;
    }
    if (!size || copier->failed) return;
    crm_pending_block *pending = (crm_pending_block *)crm_allocate(copier->memory, size);
    crm_copier_needs(copier, pending != NULL);
    if (!pending) return;
    pending->next = NULL;
    pending->size = size;
    if (copier->first)
        copier->last->next = pending;
    else
        copier->first = pending;
    copier->last = pending;
}

bool crm_copier_provide(crm_copier *copier, void *pointer, const void *from, size_t size) {
    void *block;
    memcpy(&block, pointer, sizeof block);
    if (from && !block) {
        CRM_ASSERT(!copier->writing);
        block = crm_allocate_zeroed(copier->memory, size);
        memcpy(pointer, &block, sizeof block);
        crm_copier_needs(copier, block != NULL);
    }
    return block != NULL;
}

void crm_copy_items(void *to, int old_count, const void *from, int count, size_t size) {
    if (count) memcpy(to, from, (size_t)count * size);
    if (old_count > count) memset((char *)to + (size_t)count * size, 0, (size_t)(old_count - count) * size);
}

void crm_copy_array(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from, int from_count,
                    size_t size) {
    if (!copier->writing) {
        crm_copier_needs(copier,
                         from_count <= *capacity || crm_grow(copier->memory, pointer, capacity, from_count, size));
        return;
    }
    CRM_ASSERT(from_count <= *capacity);
    void *to;
    memcpy(&to, pointer, sizeof to);
    crm_copy_items(to, *count, from, from_count, size);
    *count = from_count;
}

void crm_copy_owned(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from, int from_count,
                    int from_capacity, size_t size) {
    const bool fits = from ? *capacity && from_count <= *capacity : !*capacity;
    const int min_capacity = (int)((sizeof(crm_pending_block) + size - 1) / size);
    const int new_capacity = from ? crm_max_int(from_capacity, min_capacity) : 0;
    if (!fits) crm_copier_replace(copier, pointer, (size_t)*capacity * size, (size_t)new_capacity * size);
    if (!copier->writing) return;
    if (!fits) *capacity = new_capacity;
    *count = 0;
    crm_copy_array(copier, pointer, count, capacity, from, from_count, size);
}

void crm_copy_slots(crm_copier *copier, crm_slots *to, const crm_slots *from) {
    CRM_COPY_ARRAY(copier, to->all, from->all);
    if (!copier->writing) return;
    to->first_free = from->first_free;
    to->used = from->used;
}

void crm_copy_bits(crm_bits *to, const crm_bits *from) {
    CRM_ASSERT(crm_bits_next(from, 64 * to->count) < 0);
    crm_copy_items(to->at, to->count, from->at, crm_min_int(to->count, from->count), sizeof *to->at);
}

uint64_t crm_fingerprint(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at <= size; at += sizeof hash) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else if (size > at)
            memcpy(&word, (const char *)bytes + at, size - at);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15) + size + 1;
        hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        hash ^= hash >> 32;
    }
    return hash;
}
