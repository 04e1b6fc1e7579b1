// A priority queue that gives the earliest entry first, and entries of equal time in their `order`.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"

typedef struct crm_heap_entry {
    double time;
    uint32_t order; // breaks ties, lowest first
    int index;
} crm_heap_entry;

typedef CRM_ARRAY(crm_heap_entry) crm_heap;

// False when memory runs out.
CRM_INTERNAL bool crm_heap_push(crm_memory *memory, crm_heap *heap, crm_heap_entry entry);

// The heap must not be empty.
CRM_INTERNAL crm_heap_entry crm_heap_pop(crm_heap *heap);
