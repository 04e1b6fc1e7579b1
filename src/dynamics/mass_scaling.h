// Scales up the inertia of a slow body that carries a load far above its own weight, for the length of the solve.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/principal_inertia.h"
#include "world/world.h"

// The load that contacts bear well, over the weight of their lighter body; and the most that a mass is multiplied by.
#define CRMD_UNEVEN 12.0f

// Of the mass of all that a body is joined to: the most that it is given. More would make wedged limbs fight.
#define CRMD_ASSEMBLY_SHARE 0.125f

// A body that may need ballast.
typedef struct crmd_mass_scaling {
    int body;
    float max_mass; // kg: the most that it is given, for its assembly or for a much heavier neighbour
    bool scaled;
    crmd_vec inverse_mass, force; // its own, while it has been lent to
    crmd_principal_inertia inertia;
} crmd_mass_scaling;

// `load` is the greatest push of any of its contacts.
CRM_INTERNAL void crmd_scale_mass(crmd_world *world, crmd_mass_scaling *scaling, float load);

CRM_INTERNAL void crmd_restore_mass(crmd_world *world, const crmd_mass_scaling *scaling);
