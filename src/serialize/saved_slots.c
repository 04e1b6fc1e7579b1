// A table's slots are saved whole, free ones too, so that every handle means the same after loading and new ones come
// in the same order.
#include "serialize/saved_slots.h"

#include "base/memory.h"
#include "serialize/layouts.h"

bool crmd_pass_slots(crm_archive *archive, const char *name, crm_slots *slots) {
    crm_slot head = {0, slots->first_free};
    const crm_record_part parts[] = {CRM_ONE(crmd_slot_layout, head)};
    const int count = CRM_SECTION(archive, name, slots->all.count, parts);
    if (!crm_expect(archive, count <= CRM_MAX_SLOTS, "it has more slots than a world can") ||
        !crm_expect_memory(archive, CRM_RESERVE(archive->memory, slots->all, count)))
        return false;
    int free_count = 0, used = 0, first_free = 0;
    for (int i = 0; i < count; i++) {
        if (i) head = slots->all.at[i];
        if (!crm_pass_record(archive, 0) ||
            !crm_expect(archive, head.generation <= (i ? (uint32_t)CRM_GENERATIONS : 0), "the generation is too high"))
            return false;
        if (!i) first_free = head.next_free;
        if (i && archive->in) slots->all.at[i] = head;
        used += (int)(head.generation & 1);
        free_count += i && !(head.generation & 1) && head.generation < CRM_GENERATIONS;
    }
    if (!archive->in) return true;
    int at = first_free;
    for (; free_count && at && at < count && !crm_slots_in_use(slots, at) &&
           slots->all.at[at].generation < CRM_GENERATIONS;
         free_count--)
        at = slots->all.at[at].next_free;
    slots->all.count = count;
    slots->first_free = first_free;
    slots->used = used;
    return crm_expect(archive, !free_count && !at, "the free slots do not form one chain");
}

int crmd_next_slot(const crm_slots *slots, int index) {
    while (++index < slots->all.count)
        if (crm_slots_in_use(slots, index)) return index;
    return 0;
}

bool crmd_pass_table(crm_archive *archive, crmd_world *world, const char *name, crm_slots *slots,
                     bool (*reserve)(crmd_world *world)) {
    if (crmd_pass_slots(archive, name, slots) &&
        crm_expect_memory(archive, !archive->in || !slots->all.count || reserve(world)))
        return true;
    if (archive->in) slots->all.count = 0; // so that nothing looks for records to release
    return false;
}

bool crmd_pass_living(crm_archive *archive, const char *name, const crm_slots *slots, const crm_record_part *parts,
                      int part_count) {
    if (!crm_pass_known_section(archive, name, slots->used, parts, part_count)) return false;
    for (int i = crmd_next_slot(slots, 0); i; i = crmd_next_slot(slots, i))
        if (!crm_pass_record(archive, i)) return false;
    return true;
}
