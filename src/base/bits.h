// Bit sets of indices. Iterating over one visits memory in order, and costs next to nothing where it is empty.
#pragma once

#include "base/assert.h"
#include "base/memory.h"
#include "base/scalar.h"

typedef CRM_ARRAY(uint64_t) crm_bits;

// An index's mask within its word.
CRM_INLINE uint64_t crm_bit(int index) { return UINT64_C(1) << (index & 63); }
// How many bits are set, by adding neighbouring fields of growing width.
CRM_INLINE int crm_count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

CRM_INLINE bool crm_bits_has(const crm_bits *bits, int index) {
    CRM_ASSERT(index >= 0 && index >> 6 < bits->capacity);
    return (bits->at[index >> 6] & crm_bit(index)) != 0;
}
CRM_INLINE void crm_bits_add(crm_bits *bits, int index) {
    CRM_ASSERT(index >= 0 && index >> 6 < bits->count);
    bits->at[index >> 6] |= crm_bit(index);
}
CRM_INLINE void crm_bits_remove(crm_bits *bits, int index) {
    CRM_ASSERT(index >= 0 && index >> 6 < bits->capacity);
    bits->at[index >> 6] &= ~crm_bit(index);
}

// Makes room for the indices below `indices`. False when memory runs out.
CRM_INTERNAL bool crm_bits_reserve(crm_memory *memory, crm_bits *bits, int indices);

// The first member from `index` on, or -1.
CRM_INLINE int crm_bits_next(const crm_bits *bits, int index) {
    CRM_ASSERT(index >= 0);
    int word = index >> 6;
    if (word >= bits->count) return -1;
    uint64_t rest = bits->at[word] & ~(crm_bit(index) - 1);
    while (!rest) {
        if (++word == bits->count) return -1;
        rest = bits->at[word];
    }
    return word * 64 + crm_lowest_bit(rest);
}

// Writes the members in order and returns how many there are.
CRM_INTERNAL int crm_bits_list(const crm_bits *bits, int *list);
