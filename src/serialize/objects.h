// Passes what a world's bodies, shapes and joints mean to or from an archive. The loader checks each, and rebuilds all
// that follows from it.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "serialize/saved_slots.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_pass_bodies(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_shapes(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_joints(crm_archive *archive, crmd_world *world, int first_of_world);
