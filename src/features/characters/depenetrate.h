// Gets a character out of what it overlaps: a wall by a rounding error, a platform that has run into it, or solid
// ground that it was put in.
#pragma once

#include "base/scalar.h"
#include "features/characters/mover.h"

// Returns the kinematic sub-shape that crushes the mover, if one does. The mover then keeps its side of all that is
// static.
CRM_INTERNAL crmd_mover_hit crmd_depenetrate_mover(crmd_mover *mover);

// Whether it is deeper in something static or kinematic than a contact that bears a load would leave it.
CRM_INTERNAL bool crmd_is_overlap_deep(const crmd_mover *mover);

// Whether there is room for a mover with a new form, if it may shift by `leeway`, which it then does. What the form
// `before` was as deep in already does not count, nor do loose bodies that it can lift.
CRM_INTERNAL bool crmd_fit_new_form(crmd_mover *mover, const crmd_mover *before, float leeway);
