// Implements sort.h.
#include "base/sort.h"

#include "base/memory.h"

void crm_sort(crm_sort_item *items, crm_sort_item *spare, int count) {
    if (count <= 40) {
        for (int i = 1; i < count; i++) {
            const crm_sort_item item = items[i];
            int at = i;
            for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
            items[at] = item;
        }
        return;
    }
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
