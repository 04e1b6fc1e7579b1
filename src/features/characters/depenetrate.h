// Gets a character out of what it overlaps: a wall by a rounding error, a platform that has run into it, or solid
// ground that it was put in.
#pragma once

#include "base/scalar.h"
#include "features/characters/mover.h"

// Returns the kinematic sub-shape that crushes the mover, if one does. The mover then keeps its side of all that is
// static.
CRM_INTERNAL crmd_mover_hit crmd_depenetrate_mover(crmd_mover *mover);
