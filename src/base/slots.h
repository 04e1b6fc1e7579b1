// Allocates the indices of an array from a free list, with generational handles that name them. Index zero is never
// given out.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"

// A handle is, from the top, 20 bits of world tag, 20 of generation and 24 of index.
enum { CRM_MAX_SLOTS = 1 << 24, CRM_GENERATIONS = 1 << 20, CRM_TAGS = 1 << 20 };

typedef struct crm_slot {
    uint32_t generation; // odd while the slot is in use
    int next_free;       // in a free slot: the next in the free list, or zero
} crm_slot;

typedef struct crm_slots {
    CRM_ARRAY(crm_slot) all;
    int first_free; // or zero
    int used;       // how many are in use
} crm_slots;

// One more than the highest index, counting the one that the next crm_slots_take will give.
CRM_INLINE int crm_slots_needed(const crm_slots *slots) {
    return slots->first_free ? slots->all.count : crm_max_int(slots->all.count, 1) + 1;
}

// At least that, after `count` more have been taken.
CRM_INLINE int crm_slots_needed_for(const crm_slots *slots, int count) { return crm_slots_needed(slots) + count - 1; }

// Makes room for one more. False when memory runs out.
CRM_INTERNAL bool crm_slots_reserve(crm_memory *memory, crm_slots *slots);

// Returns the index of a slot that is now in use. Needs crm_slots_reserve first.
CRM_INTERNAL int crm_slots_take(crm_slots *slots);

// A slot that has run out of generations is retired, so that no old handle ever becomes valid again.
CRM_INTERNAL void crm_slots_free(crm_slots *slots, int index);

CRM_INLINE bool crm_slots_in_use(const crm_slots *slots, int index) {
    return (slots->all.at[index].generation & 1) != 0;
}

// The same for an index that may be past the end, such as one from a file. It must not be negative.
CRM_INLINE bool crm_slots_contain(const crm_slots *slots, int index) {
    return index < slots->all.count && crm_slots_in_use(slots, index);
}

// The first slot in use after `index`, or zero.
CRM_INTERNAL int crm_slots_next(const crm_slots *slots, int index);

CRM_INLINE uint64_t crm_slots_handle(const crm_slots *slots, uint32_t tag, int index) {
    return (uint64_t)tag << 44 | (uint64_t)slots->all.at[index].generation << 24 | (uint64_t)index;
}

// The index that a handle names, or zero.
CRM_INLINE int crm_slots_find(const crm_slots *slots, uint32_t tag, uint64_t handle) {
    const int index = (int)(handle & (CRM_MAX_SLOTS - 1));
    const bool found = crm_slots_contain(slots, index) && crm_slots_handle(slots, tag, index) == handle;
    return found ? index : 0;
}

// Why crm_slots_find found nothing, as the end of a sentence about the handle.
CRM_INTERNAL const char *crm_handle_error(uint32_t tag, uint64_t handle);
