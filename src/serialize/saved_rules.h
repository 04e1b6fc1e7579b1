// Saves or loads contact rules, and the scale and centre that a shape needs to be changed in place. Each section is
// left out when it is empty.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"

// The sections of meaning, after those of bodies and shapes.
CRM_INTERNAL bool crmd_serialize_rules(crm_archive *archive, crmd_world *world);

// The cache of ruled pairs, after that of pairs.
CRM_INTERNAL bool crmd_serialize_ruled_pairs(crm_archive *archive, crmd_world *world);
