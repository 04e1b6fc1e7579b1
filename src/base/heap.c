// A 4-ary min-heap: the children of entry i are 4 i + 1 to 4 i + 4, which share a cache line or two.
#include "base/heap.h"

#include "base/assert.h"

CRM_INLINE bool crm_heap_entry_before(crm_heap_entry a, crm_heap_entry b) {
    return a.time < b.time || (a.time == b.time && a.order < b.order);
}

bool crm_heap_push(crm_memory *memory, crm_heap *heap, crm_heap_entry entry) {
    if (!CRM_RESERVE(memory, *heap, heap->count + 1)) return false;
    int at = heap->count++;
    for (; at > 0 && crm_heap_entry_before(entry, heap->at[(at - 1) / 4]); at = (at - 1) / 4)
        heap->at[at] = heap->at[(at - 1) / 4];
    heap->at[at] = entry;
    return true;
}

crm_heap_entry crm_heap_pop(crm_heap *heap) {
    CRM_ASSERT(heap->count > 0);
    const crm_heap_entry first = heap->at[0], last = heap->at[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; child = 4 * at + 1) {
        const int end = crm_min_int(child + 4, heap->count);
        for (int other = child + 1; other < end; other++)
            if (crm_heap_entry_before(heap->at[other], heap->at[child])) child = other;
        if (!crm_heap_entry_before(heap->at[child], last)) break;
        heap->at[at] = heap->at[child];
        at = child;
    }
    heap->at[at] = last;
    return first;
}
