// The hooks of rigs. Those near dynamic bodies are stepped by the solver, and the rest once it has finished.
#include "features/rigs/hooks.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/memory.h"
#include "base/table.h"
#include "collision/terrain_carry.h"
#include "dynamics/validate.h"
#include "features/rigs/join.h"
#include "features/rigs/records.h"
#include "features/rigs/save.h"
#include "features/rigs/sleep.h"
#include "features/rigs/step.h"
#include "math/frame.h"
#include "world/world.h"

#include <string.h>

static bool crmd_rigs_are_used(const crmd_world *world) { return world->rigs && world->rigs->slots.all.count; }

static bool crmd_rig_forces_stage(crmd_step_progress *step) {
    crmd_rigs *rigs = step->world->rigs;
    if (!crmd_rigs_are_used(step->world)) return true;
    rigs->step_count++;
    rigs->awake.count = 0;
    return true;
}

static bool crmd_rig_join_stage(crmd_step_progress *step) {
    if (!crmd_rigs_are_used(step->world)) return true;
    if (!crmd_join_rigs(step->world) || !crmd_reserve_rig_step(step->world)) return false;
    crmd_time_stage(step, &step->world->stats.rigs_ms);
    return true;
}

static bool crmd_rig_couple_stage(crmd_step_progress *step) {
    if (!crmd_rigs_are_used(step->world)) return true;
    if (!crmd_reserve_rig_step(step->world)) return false;
    crmd_finish_rigs(step->world);
    crmd_time_stage(step, &step->world->stats.rigs_ms);
    return true;
}

static bool crmd_rig_sleep_stage(crmd_step_progress *step) {
    if (crmd_rigs_are_used(step->world)) crmd_sleep_rigs(step->world);
    return true;
}

static bool crmd_rig_undo_stage(crmd_step_progress *step) {
    if (crmd_rigs_are_used(step->world)) crmd_undo_rigs(step->world);
    return true;
}

// A sleeping rig notices a shape that moves, but not one whose parts change.
static void crmd_wake_rigs_within(crmd_world *world, crmd_bounds bounds) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        crmd_rig_record *rig = &world->rigs->records.at[index];
        if (crmd_bounds_overlap(crmd_rig_aabb_in_trees(world, rig, rig->aabb), bounds)) crmd_wake_rig(world, rig);
    }
}

// A point that is tied goes where its tie does.
static void crmd_carry_rigs(crmd_world *world, const crmd_terrain_motion *motion) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        crmd_rig_record *rig = &world->rigs->records.at[index];
        if (!crmd_bounds_overlap(crmd_rig_aabb_in_trees(world, rig, rig->aabb), motion->edit.aabb)) continue;
        for (crmd_point *point = rig->points; point < rig->points + rig->point_count; point++)
            if (!point->tie)
                point->position =
                    crmd_add(point->position, crmd_carry_of_ball(motion, crmd_rig_point(rig, point->position),
                                                                 rig->radius, rig->filter));
        crmd_bound_rig(world, rig);
    }
}

// Where a column is in the copy of its table.
static void *crmd_relocate_column(const void *column, const crm_table *from, const crm_table *to) {
    return column ? to->block + ((const uint8_t *)column - from->block) : NULL;
}

#define CRMD_RELOCATE_RIG_COLUMN(type, name, table)                                                                    \
    rig.name = (type *)crmd_relocate_column(from->name, &from->tables[table], &rig.tables[table]);

// A rig's tables never grow, so each is copied as one block.
static void crmd_copy_rig(crm_copier *copier, crmd_rig_record *to, const crmd_rig_record *from) {
    crmd_rig_record rig = *from;
    for (int i = 0; i < CRMD_RIG_TABLES; i++) {
        const size_t old_size = to->tables[i].size, size = from->tables[i].size;
        uint8_t *block = to->tables[i].block;
        if (old_size != size) crm_copier_replace(copier, &block, old_size, size);
        if (copier->writing && size && block) memcpy(block, from->tables[i].block, size);
        rig.tables[i].block = block;
    }
    rig.ties = to->ties;
    CRM_COPY_OWNED(copier, rig.ties, from->ties);
    if (!copier->writing) return;
    CRMD_RIG_COLUMNS(CRMD_RELOCATE_RIG_COLUMN)
    *to = rig;
}

// Not copied, since a step fills them before it reads them: awake and tether_queue.
static void crmd_copy_rigs(crm_copier *copier, crmd_world *to_world, const crmd_world *from_world) {
    if (!crm_copier_provide(copier, &to_world->rigs, from_world->rigs, sizeof(crmd_rigs))) return;
    crmd_rigs no_rigs;
    crmd_rig_record no_rig;
    CRM_CLEAR(no_rigs);
    CRM_CLEAR(no_rig);
    crmd_rigs *to = to_world->rigs;
    const crmd_rigs *from = from_world->rigs ? from_world->rigs : &no_rigs;
    const int count = from->slots.all.count;
    const int proxies = crm_min_int(from->proxies.capacity, from_world->bodies.slots.all.count);
    crm_copier_needs(copier, CRM_RESERVE(copier->memory, to->records, count) &&
                                 CRM_RESERVE(copier->memory, to->proxies, proxies));
    for (int i = 1; !copier->failed && i < crm_max_int(count, to->slots.all.count); i++)
        crmd_copy_rig(copier, &to->records.at[i], i < count ? &from->records.at[i] : &no_rig);
    crm_copy_slots(copier, &to->slots, &from->slots);
    if (!copier->writing) return;
    const int old_proxies = crm_min_int(to->proxies.capacity, to_world->bodies.slots.all.count);
    crm_copy_items(to->proxies.at, old_proxies, from->proxies.at, proxies, sizeof(crmd_body_proxy));
    to->step_count = from->step_count;
}

// A count from a file loses its top bit, so that it cannot overflow.
static void crmd_exchange_rig_counters(crmd_world *world, crmd_feature_counters *counters, bool loading) {
    if (loading)
        world->rigs->step_count = counters->coupled_steps & UINT64_MAX >> 1;
    else
        counters->coupled_steps = world->rigs->step_count;
}

static void crmd_add_rig_stats(const crmd_world *world, crm_stats *stats) {
    stats->rigs = world->rigs ? world->rigs->slots.used : 0;
}

#ifdef CAROM_ASSERTIONS
static void crmd_validate_rigs(const crmd_world *world) {
    for (int index = crmd_next_rig(world, 0); index; index = crmd_next_rig(world, index)) {
        const crmd_rig_record *rig = &world->rigs->records.at[index];
        for (int i = 0; i < rig->point_count && !world->loaded; i++) {
            CRMD_ASSERT_FINITE(rig->points[i].position);
            CRMD_ASSERT_FINITE(rig->points[i].velocity);
        }
        for (int i = 0; i < rig->ties.count; i++) CRM_ASSERT(rig->points[rig->ties.at[i].point].tie == i + 1);
    }
}
#endif

void crmd_rig_hooks(crmd_feature *hooks) {
    hooks->is_used = crmd_rigs_are_used;
    hooks->release = crmd_release_rigs;
    hooks->copy = crmd_copy_rigs;
    hooks->serialize = crmd_serialize_rigs;
    hooks->hash = crmd_hash_rigs;
    hooks->stage[CRMD_STAGE_FORCES] = crmd_rig_forces_stage;
    hooks->stage[CRMD_STAGE_JOIN] = crmd_rig_join_stage;
    hooks->substep = crmd_substep_coupled_rigs;
    hooks->stage[CRMD_STAGE_COUPLE] = crmd_rig_couple_stage;
    hooks->stage[CRMD_STAGE_UNDO] = crmd_rig_undo_stage;
    hooks->stage[CRMD_STAGE_SLEEP] = crmd_rig_sleep_stage;
    hooks->terrain_changed = crmd_wake_rigs_within;
    hooks->terrain_moved = crmd_carry_rigs;
    hooks->serialize_caches = crmd_serialize_rig_caches;
    hooks->exchange_counters = crmd_exchange_rig_counters;
    hooks->add_stats = crmd_add_rig_stats;
    CRM_VALIDATE(hooks->validate = crmd_validate_rigs);
}
