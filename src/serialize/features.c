// Implements features.h.
#include "serialize/features.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "features/characters/records.h"
#include "features/forces/records.h"
#include "features/particles/records.h"
#include "features/rigs/build.h"
#include "features/rigs/records.h"
#include "math/frame.h"
#include "math/vector.h"
#include "serialize/feature_layouts.h"
#include "serialize/layouts.h"
#include "serialize/objects.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/records.h"

static bool crmd_admit_regions(crm_archive *archive, const crmd_force_table *forces) {
    bool sound = forces->regions.count == forces->region_slots.used && forces->regions.count <= CRMD_MAX_REGIONS;
    for (int i = 0; sound && i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        sound = crmd_slot_lives(&forces->region_slots, region->slot) && region->type != CRM_CAPSULE &&
                region->type != CRM_HULL && crmd_smallest(region->half) >= 0;
        for (int k = 0; k < i; k++) sound &= forces->regions.at[k].slot != region->slot;
        for (int axis = 0; axis < CRMD_DIMENSIONS; axis++)
            sound &= crm_abs(crmd_length(region->axes[axis]) - 1) < 0.01f;
    }
    return crm_expect(archive, sound, "a region has no slot of its own, or is no ball, box or plane");
}

bool crmd_pass_forces(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, crmd_open_forces(world))) return false;
    crmd_force_table *forces = world->forces;
    const crm_slots *slots = &world->bodies.slots;
    const crm_record_part parts[] = {CRM_EACH(crmd_effects_layout, forces->effects),
                                     CRM_EACH(crmd_vec_layout, forces->roll)};
    if (!CRM_KNOWN_SECTION(archive, "EFFE", slots->used, parts)) return false;
    for (int body = crmd_next_slot(slots, 0); body; body = crmd_next_slot(slots, body))
        if (!crm_pass_record(archive, body) ||
            (archive->in && !crmd_check_effects(world, archive->call, &forces->effects[body])))
            return false;
    if (archive->in) forces->stale = true;
    return crmd_pass_slots(archive, "GIDS", &forces->region_slots) &&
           CRM_PASS_ARRAY(archive, "REGN", crmd_region_record_layout, forces->regions) &&
           (!archive->in || crmd_admit_regions(archive, forces));
}

static bool crmd_admit_rig(crm_archive *archive, const crmd_world *world, crmd_rig_record *rig) {
    crmd_rig_def def;
    CRM_CLEAR(def);
    def.point_count = rig->point_count;
    for (int i = 0; i < rig->stick_count; i++)
        if (!crm_check_positive(archive->call, "a stick's length", rig->sticks[i].length) ||
            !crmd_check_stick(world, archive->call, &def, &rig->sticks[i]))
            return false;
    for (int i = 0; i < rig->bend_count; i++)
        if (!crmd_check_bend(archive->call, &def, &rig->bends[i])) return false;
    rig->box = crmd_bounds_empty();
    for (int i = 0; i < rig->point_count; i++) {
        const crmd_point *point = &rig->points[i];
        if (!crm_expect(archive, point->inverse_mass > 0, "a point's inverse mass is zero")) return false;
        rig->deltas[i].inverse_mass = point->inverse_mass;
        rig->box = crmd_bounds_join(rig->box, crmd_bounds_make(point->position, point->position));
    }
    for (int i = 0; i < rig->ties.count; i++) {
        crmd_tie *tie = &rig->ties.at[i];
        tie->body = (int)(tie->handle % CRM_MAX_SLOTS);
        if (!crm_expect(archive, tie->point < rig->point_count && !rig->points[tie->point].tie,
                        "a tie's point is missing, or is tied twice") ||
            !crm_expect(archive, !tie->handle || (tie->body && tie->body < world->bodies.slots.all.count),
                        "a tie's handle never named a body"))
            return false;
        rig->points[tie->point].tie = i + 1;
    }
    rig->substep_multiplier = 1;
    rig->tethers_stale = true;
    return crmd_check_size(world, archive->call, "radius", rig->radius) &&
           crm_expect_memory(archive, crmd_batch_rig(archive->memory, rig));
}

static bool crmd_pass_rig(crm_archive *archive, crmd_world *world, crmd_rig_record *rig) {
    if (!crm_pass_items(archive, "RIGS", crmd_rig_record_layout, rig, 1)) return false;
    if (archive->in &&
        !(crmd_check_count(archive->call, "point_count", rig->point_count, 1, CRMD_MAX_RIG_PARTS) &&
          crmd_check_count(archive->call, "stick_count", rig->stick_count, 0, CRMD_MAX_RIG_PARTS) &&
          crmd_check_count(archive->call, "bend_count", rig->bend_count, 0, CRMD_MAX_RIG_PARTS) &&
          crm_expect_bytes(archive, rig->point_count + rig->stick_count + rig->bend_count, 5 * sizeof(float)) &&
          crm_expect_memory(archive, crmd_reserve_rig_parts(archive->memory, rig))))
        return false;
    return crm_pass_items(archive, "PNTS", crmd_point_layout, rig->points, rig->point_count) &&
           crm_pass_items(archive, "STIK", crmd_stick_layout, rig->sticks, rig->stick_count) &&
           crm_pass_items(archive, "BEND", crmd_bend_layout, rig->bends, rig->bend_count) &&
           CRM_PASS_ARRAY(archive, "TIES", crmd_tie_layout, rig->ties) &&
           (!archive->in || crmd_admit_rig(archive, world, rig));
}

bool crmd_pass_rigs(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, !archive->in || crmd_reserve_rig(world)) ||
        !crmd_pass_table(archive, world, "RIDS", &world->rigs->slots, crmd_reserve_rig))
        return false;
    for (int rig = crmd_next_rig(world, 0); rig; rig = crmd_next_rig(world, rig))
        if (!crmd_pass_rig(archive, world, &world->rigs->records.at[rig])) return false;
    return true;
}

static bool crmd_admit_particle_set(crm_archive *archive, const crmd_world *world, crmd_particle_set *set) {
    // The density has been scaled since it was checked, and the emitter's body may be gone.
    crmd_particles_def def = set->def;
    def.density = 0;
    def.emitter.body.id = 0;
    if (!crmd_check_particles_def(world, archive->call, &def) ||
        !crmd_check_count(archive->call, "count", set->count, 0, def.capacity) ||
        !crm_check_range(archive->call, "owed", set->owed, 0, 1))
        return false;
    set->stride = crmd_particle_set_sweep(def.capacity);
    set->columns = (float *)crm_allocate_zeroed(archive->memory, crmd_particle_set_size(set->stride));
    return crm_expect_memory(archive, set->columns != NULL);
}

bool crmd_pass_particle_sets(crm_archive *archive, crmd_world *world) {
    if (!crm_expect_memory(archive, !archive->in || crmd_reserve_particle_set(world)) ||
        !crmd_pass_table(archive, world, "PIDS", &world->particle_sets->slots, crmd_reserve_particle_set))
        return false;
    const crm_slots *slots = &world->particle_sets->slots;
    for (int i = crmd_next_slot(slots, 0); i; i = crmd_next_slot(slots, i)) {
        crmd_particle_set *set = &world->particle_sets->all.at[i];
        if (!crm_pass_items(archive, "PSET", crmd_particle_set_layout, set, 1) ||
            (archive->in && !crmd_admit_particle_set(archive, world, set)))
            return false;
        for (int column = 0; column < CRMD_PARTICLE_COLUMNS; column++)
            if (!crm_pass_items(archive, "PCOL", column == CRMD_PARTICLE_LIFE ? crm_span_layout : crm_number_layout,
                                crmd_column(set, column), set->count))
                return false;
    }
    return true;
}

bool crmd_pass_characters(crm_archive *archive, crmd_world *world) {
    if (archive->in)
        world->characters = (crmd_characters *)crm_allocate_zeroed(&world->memory, sizeof(crmd_characters));
    if (!crm_expect_memory(archive, world->characters != NULL) || !world->characters ||
        !CRM_PASS_ARRAY(archive, "CHAR", crmd_character_layout, world->characters->records))
        return false;
    for (int i = 0; archive->in && i < world->characters->records.count; i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_body_index(world, self->body);
        const int shape = crm_slots_find(&world->shapes.slots, world->tag, self->shape.id);
        if (!body) continue;
        const crmd_shape_record *record = shape ? &world->shapes.record[shape] : NULL;
        if (!crm_expect(archive, !world->bodies.record[body].character, "a body is two characters") ||
            !crm_expect(archive, !record || (record->body == body && record->type <= CRM_BOX),
                        "a character's shape is no ball, capsule or box of its body") ||
            !crm_check_range(archive->call, "floor_cosine", self->floor_cosine, CRM_TINY, 1))
            return false;
        world->bodies.record[body].character = i + 1;
    }
    return true;
}
