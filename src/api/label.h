// The public functions on labels.
#pragma once

#include "base/scalar.h"
#include "world/world.h"

CRM_INTERNAL void crmd_fingerprint_label(crmd_labels *labels, const crmd_label_record *record, int end);
