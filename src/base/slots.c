// Implements slots.h.
#include "base/slots.h"

bool crm_slots_reserve(crm_memory *memory, crm_slots *slots) {
    return CRM_RESERVE(memory, slots->all, crm_slots_needed(slots));
}

int crm_slots_take(crm_slots *slots) {
    slots->all.count = crm_slots_needed(slots);
    const int index = slots->first_free ? slots->first_free : slots->all.count - 1;
    slots->first_free = slots->all.at[index].next_free;
    slots->all.at[index].generation++;
    slots->used++;
    return index;
}

void crm_slots_free(crm_slots *slots, int index) {
    crm_slot *slot = &slots->all.at[index];
    slots->used--;
    if (++slot->generation == CRM_GENERATIONS) return;
    slot->next_free = slots->first_free;
    slots->first_free = index;
}

const char *crm_handle_fault(uint32_t tag, uint64_t handle) {
    if (!handle) return "is the null handle";
    return handle >> 44 != tag ? "is a foreign handle: it belongs to another world"
                               : "is a stale handle: its object was destroyed";
}
