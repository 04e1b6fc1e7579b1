// Allocates and frees the rigs' tables, from the list of their columns in records.h, and keeps their AABBs.
#include "features/rigs/records.h"

#include "world/tuning.h"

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

void crmd_bound_rig(const crmd_world *world, crmd_rig_record *rig) {
    rig->aabb = crmd_bounds_empty();
    for (int group = 0, i = 0; group < rig->group_count; group++) {
        crmd_bounds bounds = crmd_bounds_empty();
        for (; i < crm_min_int(rig->point_count, (group + 1) * CRMD_POINT_GROUP_POINTS); i++)
            bounds = crmd_bounds_join(bounds, crmd_bounds_make(rig->points[i].position, rig->points[i].position));
        rig->groups[group].bounds = bounds;
        rig->aabb = crmd_bounds_join(rig->aabb, bounds);
    }
    rig->aabb = crmd_bounds_grow(rig->aabb, rig->radius + CRMD_SLOP * world->unit);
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
    CRM_RELEASE(memory, rigs->awake);
    CRM_RELEASE(memory, rigs->tether_queue);
    crm_release(memory, rigs, sizeof *rigs);
    world->rigs = NULL;
}
