// Grows a table geometrically, by moving all its columns to a new block in which each starts on a cache line.
#include "base/table.h"

#include "base/assert.h"

#include <string.h>

CRM_INLINE uint64_t crm_column_size(crm_column column, int64_t rows) {
    return ((uint64_t)rows * column.item_size / CRM_ALIGNMENT + 1) * CRM_ALIGNMENT;
}

bool crm_table_reserve(crm_memory *memory, crm_table *table, const crm_column *columns, int column_count, int rows) {
    if (rows <= table->capacity) return true;
    int64_t capacity = (int64_t)table->capacity + table->capacity / 2 + 16;
    if (capacity < rows) capacity = (int64_t)rows + rows / 16;
    if (table->grows_tightly) capacity = (int64_t)rows + rows / 64 + 16;
    uint64_t size = 0;
    for (int i = 0; i < column_count; i++) size += crm_column_size(columns[i], capacity);
    if (capacity > INT32_MAX / 2 || size != (size_t)size) {
        memory->refused = SIZE_MAX;
        return false;
    }
    uint8_t *block = (uint8_t *)crm_allocate_zeroed(memory, (size_t)size), *at = block;
    if (!block) return false;
    for (int i = 0; i < column_count; i++) {
        const size_t kept = (size_t)table->capacity * columns[i].item_size,
                     room = (size_t)crm_column_size(columns[i], capacity);
        void *old;
        memcpy(&old, columns[i].pointer, sizeof old);
        CRM_ASSERT(!kept || old);
        if (kept) memcpy(at, old, kept);
        memcpy(columns[i].pointer, &at, sizeof at);
        at += room;
    }
    crm_release(memory, table->block, table->size);
    table->block = block;
    table->size = (size_t)size;
    table->capacity = (int)capacity;
    return true;
}

void crm_table_release(crm_memory *memory, crm_table *table) { crm_release(memory, table->block, table->size); }
