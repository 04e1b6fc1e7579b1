// Insertion sort for few items, and otherwise a radix sort, a byte at a time from the least significant.
#include "base/sort.h"

#include "base/assert.h"
#include "base/memory.h"

// Up to this many, insertion costs less than clearing and summing the radix sort's 1,024 counters.
enum { CRM_MAX_INSERTION_SORT = 40 };

void crm_sort(crm_sort_item *items, crm_sort_item *spare, int count) {
    CRM_ASSERT(count >= 0);
    if (count <= CRM_MAX_INSERTION_SORT) {
        for (int i = 1; i < count; i++) {
            const crm_sort_item item = items[i];
            int at = i;
            for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
            items[at] = item;
        }
        return;
    }
    CRM_ASSERT(spare && spare != items);
    int starts[4][256];
    CRM_CLEAR(starts);
    for (int i = 0; i < count; i++)
        CRM_UNROLL for (int byte = 0; byte < 4; byte++) starts[byte][items[i].key >> 8 * byte & 255]++;
    for (int byte = 0; byte < 4; byte++) {
        const crm_sort_item *from = byte % 2 ? spare : items;
        crm_sort_item *to = byte % 2 ? items : spare;
        for (int digit = 0, total = 0; digit < 256; digit++) {
            total += starts[byte][digit];
            starts[byte][digit] = total - starts[byte][digit];
        }
        for (int i = 0; i < count; i++) to[starts[byte][from[i].key >> 8 * byte & 255]++] = from[i];
    }
}
