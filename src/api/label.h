// What the public functions on labels share with the loader.
#pragma once

#include "base/scalar.h"
#include "world/world.h"

// Adds the newest label to the labels' fingerprint. Its strings stop before index `end` of their text.
CRM_INTERNAL void crmd_fingerprint_label(crmd_labels *labels, const crmd_label_record *record, int end);
