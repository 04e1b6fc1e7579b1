// A stable sort of indices by integer keys. The C library's qsort orders ties differently on each system.
#pragma once

#include "base/scalar.h"

#include <string.h>

typedef struct crm_sort_item {
    uint32_t key;
    int index;
} crm_sort_item;

// The bits of a float that is not negative, which order as it does.
CRM_INLINE uint32_t crm_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

// Sorts in place, by increasing key. `spare` is scratch for as many items.
CRM_INTERNAL void crm_sort(crm_sort_item *items, crm_sort_item *spare, int count);
