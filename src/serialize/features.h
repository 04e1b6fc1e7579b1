// Passes what a world's forces, rigs, particles and characters mean to or from an archive.
#pragma once

#include "base/archive.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

CRM_INTERNAL bool crmd_pass_forces(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_rigs(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_particle_sets(crm_archive *archive, crmd_world *world);

CRM_INTERNAL bool crmd_pass_characters(crm_archive *archive, crmd_world *world);
