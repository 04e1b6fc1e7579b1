// Gets a character out of what it is in: a hair's breadth of a wall, a platform that has run into it, or solid rock.
#pragma once

#include "base/scalar.h"
#include "features/characters/mover.h"

// Returns the kinematic piece that crushes the walker, if one does. It then keeps its side of all that is static.
CRM_INTERNAL crmd_mover_hit crmd_escape(crmd_mover *mover);
