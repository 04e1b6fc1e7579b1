// Keeps a body's mass, and all that follows from it, in step with its shapes, type and overrides.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

CRM_INTERNAL void crmd_measure_extent(crmd_world *world, int body);

CRM_INTERNAL crmd_mass crmd_mass_in_use(const crmd_body_record *record);

// Derives a body's mass in use, its centre and its response. Its centre of mass keeps its velocity.
CRM_INTERNAL void crmd_apply_mass(crmd_world *world, int body);

CRM_INTERNAL crmd_mass crmd_natural_mass(const crmd_world *world, int body);

// Starts again from the shapes. A static body, which may have a whole level's, is weighed only when asked.
CRM_INTERNAL void crmd_update_mass(crmd_world *world, int body);

// Takes in a body's newest shape at a cost that does not grow with their number.
CRM_INTERNAL void crmd_add_shape_mass(crmd_world *world, const crmd_shape_record *shape);

CRM_INTERNAL crmd_vec crmd_momentum_of(const crmd_world *world, int body);

CRM_INTERNAL crmd_spin crmd_angular_momentum_of(const crmd_world *world, int body);

CRM_INTERNAL float crmd_kinetic_energy_of(const crmd_world *world, int body);
