// The loader trusts no link in a file's free list: it counts the free slots, and follows the list for just that long.
#include "world/saved_slots.h"

#include "base/memory.h"
#include "base/table.h"
#include "world/layouts.h"

// Neither in use, nor retired for having run out of generations.
CRM_INLINE bool crmd_slot_is_free(crm_slot slot) { return !(slot.generation & 1) && slot.generation < CRM_GENERATIONS; }

bool crmd_serialize_slots(crm_archive *archive, const char *name, crm_slots *slots) {
    crm_slot slot = {0, slots->first_free};
    const crm_record_part parts[] = {CRM_ONE(crmd_slot_layout, slot)};
    const int count = CRM_SECTION(archive, name, slots->all.count, parts);
    if (!crm_expect(archive, count <= CRM_MAX_SLOTS, "it has more slots than a world can") ||
        !crm_expect_memory(archive, CRM_RESERVE(archive->memory, slots->all, count)))
        return false;
    int free_count = 0, used = 0, first_free = 0;
    for (int i = 0; i < count; i++) {
        if (i) slot = slots->all.at[i];
        if (!crm_serialize_record(archive, 0) ||
            !crm_expect(archive, slot.generation <= (i ? (uint32_t)CRM_GENERATIONS : 0), "the generation is too high"))
            return false;
        if (!i) first_free = slot.next_free;
        if (i && archive->in) slots->all.at[i] = slot;
        used += (int)(slot.generation & 1);
        free_count += i && crmd_slot_is_free(slot);
    }
    if (!archive->in) return true;
    int at = first_free;
    for (; free_count && at && at < count && crmd_slot_is_free(slots->all.at[at]); free_count--)
        at = slots->all.at[at].next_free;
    slots->all.count = count;
    slots->first_free = first_free;
    slots->used = used;
    return crm_expect(archive, !free_count && !at, "the free slots do not form one chain");
}

bool crmd_serialize_table_slots(crm_archive *archive, crmd_world *world, const char *name, crm_slots *slots,
                                bool (*reserve)(crmd_world *world)) {
    if (crmd_serialize_slots(archive, name, slots) &&
        crm_expect_memory(archive, !archive->in || !slots->all.count || reserve(world)))
        return true;
    if (archive->in) slots->all.count = 0; // so that nothing looks for records to release
    return false;
}

bool crmd_serialize_used_rows(crm_archive *archive, const char *name, const crm_slots *slots,
                              const crm_record_part *parts, int part_count) {
    if (!crm_serialize_known_section(archive, name, slots->used, parts, part_count)) return false;
    for (int i = crm_slots_next(slots, 0); i; i = crm_slots_next(slots, i))
        if (!crm_serialize_record(archive, i)) return false;
    return true;
}
