// Passes what a world's bodies, shapes and joints mean to or from an archive. The loader checks each, and rebuilds all
// that follows from it.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "world/world.h"

// Row zero holds the first free slot. When loading, the free slots must form one chain.
CRM_INTERNAL bool crmd_pass_slots(crm_archive *archive, const char *name, crm_slots *slots);

CRM_INLINE bool crmd_slot_lives(const crm_slots *slots, int index) {
    return index < slots->all.count && crm_slots_in_use(slots, index);
}

// The slot in use after `index`, or zero.
CRM_INTERNAL int crmd_next_slot(const crm_slots *slots, int index);

// Passes the slots, and when loading has `reserve` make room for their records.
CRM_INTERNAL bool crmd_pass_table(crm_archive *archive, crmd_world *world, const char *name, crm_slots *slots,
                                  bool (*reserve)(crmd_world *world));

// Passes one record for each slot in use.
CRM_INTERNAL bool crmd_pass_living(crm_archive *archive, const char *name, const crm_slots *slots,
                                   const crm_record_part *parts, int part_count);

CRM_INTERNAL bool crmd_pass_bodies(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_shapes(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_joints(crm_archive *archive, crmd_world *world, int first_of_world);
