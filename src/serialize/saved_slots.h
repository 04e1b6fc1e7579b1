// Saves and loads the slots of a table of handles, and the records of those that are in use. To "pass" something is to
// save or to load it, whichever the archive is for.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "world/world.h"

// Row zero holds the first free slot. When loading, the free slots must form one chain.
CRM_INTERNAL bool crmd_pass_slots(crm_archive *archive, const char *name, crm_slots *slots);

// For an index from a file, which is not negative but may be past the end.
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
