// Implements records.h.
#include "features/rigs/records.h"

void crmd_release_rig(crm_memory *memory, crmd_rig_record *rig) {
    crm_table_release(memory, &rig->point_table);
    crm_table_release(memory, &rig->stick_table);
    crm_table_release(memory, &rig->bend_table);
    crm_table_release(memory, &rig->batch_table);
    crm_table_release(memory, &rig->group_table);
    CRM_RELEASE(memory, rig->ties);
    CRM_CLEAR(*rig);
}

void crmd_release_rigs(crm_memory *memory, crmd_rigs *rigs) {
    if (!rigs) return;
    for (int rig = 1; rig < rigs->slots.all.count; rig++) crmd_release_rig(memory, &rigs->records.at[rig]);
    CRM_RELEASE(memory, rigs->slots.all);
    CRM_RELEASE(memory, rigs->records);
    CRM_RELEASE(memory, rigs->proxies);
    CRM_RELEASE(memory, rigs->pushed);
    CRM_RELEASE(memory, rigs->stepping);
    CRM_RELEASE(memory, rigs->frontier);
    crm_release(memory, rigs, sizeof *rigs);
}
