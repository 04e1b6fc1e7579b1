// The free list is last in, first out. Taking a slot and freeing it each add one to its generation.
#include "base/slots.h"

#include "base/assert.h"

bool crm_slots_reserve(crm_memory *memory, crm_slots *slots) {
    return CRM_RESERVE(memory, slots->all, crm_slots_needed(slots));
}

int crm_slots_take(crm_slots *slots) {
    slots->all.count = crm_slots_needed(slots);
    CRM_ASSERT(slots->all.count <= slots->all.capacity);
    const int index = slots->first_free ? slots->first_free : slots->all.count - 1;
    CRM_ASSERT(!crm_slots_in_use(slots, index));
    slots->first_free = slots->all.at[index].next_free;
    slots->all.at[index].generation++;
    slots->used++;
    return index;
}

void crm_slots_free(crm_slots *slots, int index) {
    CRM_ASSERT(index > 0 && crm_slots_contain(slots, index));
    crm_slot *slot = &slots->all.at[index];
    slots->used--;
    if (++slot->generation == CRM_GENERATIONS) return;
    slot->next_free = slots->first_free;
    slots->first_free = index;
}

int crm_slots_next(const crm_slots *slots, int index) {
    while (++index < slots->all.count)
        if (crm_slots_in_use(slots, index)) return index;
    return 0;
}

const char *crm_handle_error(uint32_t tag, uint64_t handle) {
    if (!handle) return "is the null handle";
    return handle >> 44 != tag ? "is a foreign handle: it belongs to another world"
                               : "is a stale handle: its object was destroyed";
}
