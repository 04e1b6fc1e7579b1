// Saves or loads a world's bodies, shapes and joints, in that order: see saved_bodies.c, saved_shapes.c and
// saved_joints.c. The loader checks each, and rebuilds all that is derived from it.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/saved_slots.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_serialize_bodies(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_serialize_shapes(crm_archive *archive, crmd_world *world);

// `first_of_world` is the first joint edge in the list of body zero, which stands for the world. Loading also sets each
// body's awake flag, which the earlier steps hold at true.
CRM_INTERNAL bool crmd_serialize_joints(crm_archive *archive, crmd_world *world, int first_of_world);
