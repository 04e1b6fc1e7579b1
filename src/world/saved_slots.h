// Saves and loads the slots of a table, which decide its objects' indices and handles.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"

// A section with a record for each slot; record zero holds the first free one. When loading, the free slots must form
// one list.
CRM_INTERNAL bool crmd_serialize_slots(crm_archive *archive, const char *name, crm_slots *slots);

// The same, and when loading has `reserve` make room for their objects.
CRM_INTERNAL bool crmd_serialize_table_slots(crm_archive *archive, crmd_world *world, const char *name,
                                             crm_slots *slots, bool (*reserve)(crmd_world *world));

// A section with a record for each slot that is in use.
CRM_INTERNAL bool crmd_serialize_used_rows(crm_archive *archive, const char *name, const crm_slots *slots,
                                           const crm_record_part *parts, int part_count);
