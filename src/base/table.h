// A table is a structure of arrays: its columns grow together in one block, and a loop reads only those that it needs.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"

// The block that holds a table's columns. All zeros is an empty table.
typedef struct crm_table {
    uint8_t *block;
    size_t size;        // bytes
    int capacity;       // rows
    bool grows_tightly; // for a snapshot, which is rewritten whole whenever it grows, so spare rows would save nothing
} crm_table;

typedef struct crm_column {
    void *pointer; // the address of the column's pointer
    size_t item_size;
} crm_column;

#define CRM_COLUMN(pointer)                                                                                            \
    { &(pointer), sizeof *(pointer) }
#define CRM_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// A table that is part of a world declares its columns once, in a macro with the parameters (STATE, LIST, WORK) that
// has one of these for each column:
//
//     STATE(type, name)        an item for each row, which a copy of the world needs
//     LIST(type, name, count)  a list that is never longer than the table; a copy needs its first `count` items
//     WORK(type, name)         working memory, which is not copied
//
// The members of its struct and its growth are derived from that macro here, and its copying in base/copier.h.

// The members, inside the struct.
#define CRM_DECLARE_COLUMNS(columns) columns(CRM_DECLARE_COLUMN, CRM_DECLARE_LIST, CRM_DECLARE_COLUMN)
#define CRM_DECLARE_COLUMN(type, name) type *name;
#define CRM_DECLARE_LIST(type, name, count)                                                                            \
    type *name;                                                                                                        \
    int count; // NOLINT(bugprone-macro-parentheses)

// The items of an array of crm_column, for the struct that a variable named `owner` points to.
#define CRM_DESCRIBE_COLUMNS(columns) columns(CRM_DESCRIBE_COLUMN, CRM_DESCRIBE_LIST, CRM_DESCRIBE_COLUMN)
#define CRM_DESCRIBE_COLUMN(type, name) CRM_COLUMN(owner->name),
#define CRM_DESCRIBE_LIST(type, name, count) CRM_COLUMN(owner->name),

// For the entries of such a list that need nothing done.
#define CRM_SKIP(type, name)

// Makes room for `rows`; new ones are zero. Every call for one table must give the same columns. False when memory
// runs out, with the table unchanged.
CRM_INTERNAL bool crm_table_reserve(crm_memory *memory, crm_table *table, const crm_column *columns, int column_count,
                                    int rows);

CRM_INTERNAL void crm_table_release(crm_memory *memory, crm_table *table);
