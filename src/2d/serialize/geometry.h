// Saves and loads a hull, and copies a mask. Both dimensions have these names.
#pragma once

#include "base/archive.h"
#include "base/copier.h"
#include "base/scalar.h"
#include "collision/ground_build.h"
#include "geometry/convex_types.h"
#include "geometry/field.h"

// When loading, *hull is the caller's to release even after a failure.
CRM_INTERNAL bool crmd_serialize_hull(crm_archive *archive, crmd_polytope **hull);

// Copies a field into a snapshot or another world.
CRM_INTERNAL void crmd_copy_field(crm_copier *copier, crmd_field *to, const crmd_field *from);
