// How sharply a path or a pulley bends the motion of its bodies, from which an island takes its substep rate.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// The centripetal acceleration that a joint with a detail may give its anchors in this step, beside that of their
// bodies' own turning.
CRM_INTERNAL float crmd_joint_curving(const crmd_world *world, int joint);
