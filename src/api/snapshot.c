// The public functions on snapshots and clones.
#include "api/save.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/table.h"
#include "carom/carom.h"
#include "features/list.h"
#include "serialize/copy.h"
#include "world/checks.h"
#include "world/world.h"

// A world that is never stepped, with no threads and no working memory. Its tag is zero until it has been taken.
struct crmd_snapshot {
    crmd_world world;
};

crmd_snapshot *crmd_snapshot_create(const crmd_world *world) {
    if (!world) return NULL;
    crm_memory memory = {world->memory.allocator, 0, 0, 0};
    crmd_snapshot *snapshot = (crmd_snapshot *)crm_allocate_zeroed(&memory, sizeof *snapshot);
    if (!snapshot) {
        crm_fail_for_memory(CRMD_CALL(world), &memory);
        return NULL;
    }
    crmd_world *own = &snapshot->world;
    own->memory = memory;
    crmd_list_features(&own->features);
    crm_table *const tables[] = {&own->bodies.table, &own->shapes.table, &own->pairs.table, &own->contacts.table,
                                 &own->joints.table};
    for (int i = 0; i < CRM_COUNT(tables); i++) tables[i]->grows_tightly = true;
    return snapshot;
}

void crmd_snapshot_destroy(crmd_snapshot *snapshot) { crmd_world_destroy(snapshot ? &snapshot->world : NULL); }

size_t crmd_snapshot_size(const crmd_snapshot *snapshot) { return snapshot ? snapshot->world.memory.bytes : 0; }

crm_status crmd_world_snapshot(const crmd_world *world, crmd_snapshot *snapshot) {
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_not_null(CRMD_CALL(world), "snapshot", snapshot))
        return crmd_failure(world);
    if (crmd_copy_world(&snapshot->world, world)) return CRM_OK;
    crm_fail_for_memory(CRMD_CALL(world), &snapshot->world.memory);
    return CRM_OUT_OF_MEMORY;
}

crm_status crmd_world_restore(crmd_world *world, const crmd_snapshot *snapshot) {
    if (!CRMD_OUTSIDE_HOOK(world) || !crm_check_not_null(CRMD_CALL(world), "snapshot", snapshot))
        return crmd_failure(world);
    if (snapshot->world.tag != world->tag)
        crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "snapshot %s",
                 snapshot->world.tag ? "is of another world: the tags differ"
                                     : "is empty: none has been taken into it");
    else if (crmd_copy_world(world, &snapshot->world) || crmd_out_of_memory(world, CRMD_CALL(world)))
        return CRM_OK;
    return crmd_failure(world);
}

crmd_world *crmd_world_clone(const crmd_world *world, const crmd_world_def *def) {
    crm_report report;
    CRM_CLEAR(report);
    if (def) report.log = def->log;
    const crm_call call = {&report, __func__};
    crmd_world *clone =
        crm_check_not_null(call, "world", world) && CRMD_OUTSIDE_HOOK(world) ? crmd_create_host(def) : NULL;
    if (!clone || crmd_copy_world(clone, world)) return clone;
    crmd_out_of_memory(clone, call);
    crmd_world_destroy(clone);
    return NULL;
}
