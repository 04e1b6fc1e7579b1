// Parallel arrays that grow together in one block, so that a loop reads only the columns it needs.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"

typedef struct crm_table {
    uint8_t *block;
    size_t size;
    int capacity;
    bool frugal; // it is written whole whenever it grows, as in a snapshot, so growing by much would save nothing
} crm_table;

typedef struct crm_column {
    void *pointer; // the address of the column's pointer
    size_t item_size;
} crm_column;

#define CRM_COLUMN(pointer)                                                                                            \
    { &(pointer), sizeof *(pointer) }
#define CRM_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Makes room for `rows`; new ones are zero. False when memory runs out, with the table unchanged.
CRM_INTERNAL bool crm_table_reserve(crm_memory *memory, crm_table *table, const crm_column *columns, int column_count,
                                    int rows);

CRM_INTERNAL void crm_table_release(crm_memory *memory, crm_table *table);
