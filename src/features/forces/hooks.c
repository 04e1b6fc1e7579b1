// The hooks of effects and regions. They act through the field force of each body, which is computed before it moves.
#include "features/forces/hooks.h"

#include "base/copier.h"
#include "features/forces/records.h"
#include "features/forces/save.h"
#include "features/forces/step.h"
#include "world/effects.h"
#include "world/world.h"

static bool crmd_forces_are_used(const crmd_world *world) { return world->forces != NULL; }

static bool crmd_field_force_stage(crmd_step_progress *step) {
    crmd_compute_field_forces(step->world);
    return true;
}

static bool crmd_commit_forces_stage(crmd_step_progress *step) {
    crmd_finish_forces(step->world);
    return true;
}

static void crmd_copy_force_table(crm_copier *copier, crmd_force_table *to, const crmd_force_table *from, int old_rows,
                                  int rows) {
    crm_copy_slots(copier, &to->region_slots, &from->region_slots);
    CRM_COPY_ARRAY(copier, to->regions, from->regions);
    if (!copier->writing) return;
    CRM_COPY_COLUMNS(CRMD_FORCE_COLUMNS)
    to->stale = from->stale;
}

// A world with a force table takes other paths through the step than one without, even if no force acts. So the copy
// must have one exactly when the source does.
static void crmd_copy_forces(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    if (!from->forces) {
        if (copier->writing) crmd_release_forces(to);
        return;
    }
    const int old_rows = to->bodies.slots.all.count, rows = from->bodies.slots.all.count;
    if (copier->writing)
        crm_copy_items(to->bodies.field_force, old_rows, from->bodies.field_force, rows, sizeof(crmd_field_force));
    else
        crm_copier_needs(copier, crmd_enable_forces(to) && crmd_reserve_force_rows(to, rows));
    if (to->forces) crmd_copy_force_table(copier, to->forces, from->forces, old_rows, rows);
}

static void crmd_exchange_force_counters(crmd_world *world, crmd_feature_counters *counters, bool loading) {
    if (loading)
        world->forces->stale = counters->stale_field_forces;
    else
        counters->stale_field_forces = world->forces->stale;
}

void crmd_force_hooks(crmd_feature *hooks) {
    hooks->is_used = crmd_forces_are_used;
    hooks->release = crmd_release_forces;
    hooks->copy = crmd_copy_forces;
    hooks->serialize = crmd_serialize_forces;
    hooks->hash = crmd_hash_forces;
    hooks->stage[CRMD_STAGE_FORCES] = crmd_field_force_stage;
    hooks->stage[CRMD_STAGE_COMMIT] = crmd_commit_forces_stage;
    hooks->exchange_counters = crmd_exchange_force_counters;
}
