// Implements copier.h.
#include "base/copier.h"

#include <string.h>

void crm_copier_abandon(crm_copier *copier) {
    while (copier->first) {
        crm_spare *spare = copier->first;
        copier->first = spare->next;
        crm_release(copier->memory, spare, spare->size);
    }
}

void crm_copier_replace(crm_copier *copier, void *pointer, size_t old_size, size_t size) {
    if (copier->writing) {
        void *block;
        memcpy(&block, pointer, sizeof block);
        crm_release(copier->memory, block, old_size);
        block = size ? copier->first : NULL;
        if (size) copier->first = copier->first->next;
        memcpy(pointer, &block, sizeof block);
        return;
    }
    if (!size || copier->failed) return;
    crm_spare *spare = (crm_spare *)crm_allocate(copier->memory, size);
    crm_copier_needs(copier, spare != NULL);
    if (!spare) return;
    spare->next = NULL;
    spare->size = size;
    *(copier->first ? &copier->last->next : &copier->first) = spare;
    copier->last = spare;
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
    void *to;
    memcpy(&to, pointer, sizeof to);
    crm_copy_items(to, *count, from, from_count, size);
    *count = from_count;
}

void crm_copy_owned(crm_copier *copier, void *pointer, int *count, int *capacity, const void *from, int from_count,
                    int from_capacity, size_t size) {
    const bool fits = from ? *capacity && from_count <= *capacity : !*capacity;
    const int room = from ? crm_max_int(from_capacity, (int)sizeof(crm_spare)) : 0;
    if (!fits) crm_copier_replace(copier, pointer, (size_t)*capacity * size, (size_t)room * size);
    if (!copier->writing) return;
    if (!fits) *capacity = room;
    *count = 0;
    crm_copy_array(copier, pointer, count, capacity, from, from_count, size);
}

uint64_t crm_fingerprint(uint64_t print, const void *bytes, size_t size) {
    for (size_t at = 0; at <= size; at += sizeof print) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else if (size > at)
            memcpy(&word, (const char *)bytes + at, size - at);
        print = (print ^ word) * UINT64_C(0x9E3779B97F4A7C15) + size + 1;
        print = (print ^ print >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        print ^= print >> 32;
    }
    return print;
}
