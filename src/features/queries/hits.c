// The hits are a binary heap with the worst on top, so that a full list drops its worst in logarithmic time. Heapsort
// puts them in order.
#include "features/queries/hits.h"

#include "base/assert.h"

// Replaces the top of a heap of `count`.
static void crmd_hit_list_sift_down(crmd_hit_list *list, int count, crmd_hit hit) {
    crmd_hit *hits = list->hits;
    int at = 0;
    for (int child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && crmd_hit_is_better(list, &hits[child], &hits[child + 1]);
        if (!crmd_hit_is_better(list, &hit, &hits[child])) break;
        hits[at] = hits[child];
    }
    hits[at] = hit;
}

void crmd_hit_list_add(crmd_hit_list *list, const crmd_scan *scan, const crmd_sub_shape *sub_shape, crmd_hit hit) {
    CRM_ASSERT(list->capacity >= 0 && (list->hits || !list->capacity));
    crmd_finish_hit(scan, sub_shape, &hit);
    int at = list->total++;
    if (at >= list->capacity) {
        if (list->capacity && crmd_hit_is_better(list, &hit, list->hits))
            crmd_hit_list_sift_down(list, list->capacity, hit);
        return;
    }
    for (; at > 0 && crmd_hit_is_better(list, &list->hits[(at - 1) / 2], &hit); at = (at - 1) / 2)
        list->hits[at] = list->hits[(at - 1) / 2];
    list->hits[at] = hit;
}

int crmd_hit_list_sort(crmd_hit_list *list) {
    for (int count = crm_min_int(list->total, list->capacity) - 1; count > 0; count--) {
        const crmd_hit last = list->hits[count];
        list->hits[count] = list->hits[0];
        crmd_hit_list_sift_down(list, count, last);
    }
    return list->total;
}
