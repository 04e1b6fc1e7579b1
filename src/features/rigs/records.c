// Allocates and frees the rigs' tables, from the list of their columns in records.h.
#include "features/rigs/records.h"

#define CRMD_DESCRIBE_RIG_COLUMN(type, name, table) CRM_COLUMN(rig->name),
#define CRMD_TABLE_OF_RIG_COLUMN(type, name, table) table,

bool crmd_reserve_rig_table(crm_memory *memory, crmd_rig_record *rig, crmd_rig_table table, int rows) {
    crm_column columns[] = {CRMD_RIG_COLUMNS(CRMD_DESCRIBE_RIG_COLUMN)};
    const crmd_rig_table table_of[] = {CRMD_RIG_COLUMNS(CRMD_TABLE_OF_RIG_COLUMN)};
    int count = 0;
    for (int i = 0; i < CRM_COUNT(columns); i++)
        if (table_of[i] == table) columns[count++] = columns[i];
    return crm_table_reserve(memory, &rig->tables[table], columns, count, rows);
}

void crmd_release_rig(crm_memory *memory, crmd_rig_record *rig) {
    for (int i = 0; i < CRMD_RIG_TABLES; i++) crm_table_release(memory, &rig->tables[i]);
    CRM_RELEASE(memory, rig->ties);
    CRM_CLEAR(*rig);
}

void crmd_release_rigs(crmd_world *world) {
    crm_memory *memory = &world->memory;
    crmd_rigs *rigs = world->rigs;
    if (!rigs) return;
    for (int rig = 1; rig < rigs->slots.all.count; rig++) crmd_release_rig(memory, &rigs->records.at[rig]);
    CRM_RELEASE(memory, rigs->slots.all);
    CRM_RELEASE(memory, rigs->records);
    CRM_RELEASE(memory, rigs->proxies);
    CRM_RELEASE(memory, rigs->pushed);
    CRM_RELEASE(memory, rigs->awake);
    CRM_RELEASE(memory, rigs->tether_queue);
    crm_release(memory, rigs, sizeof *rigs);
    world->rigs = NULL;
}
