// Finds the joints whose bodies the game has put out of place: by a teleport, by new limits, or by making a joint from
// frames that do not meet.
//
// A joint closes its error with a bias velocity, which the relax pass takes back. By then the bodies have turned, so
// some of it is left, and from a large error that would be speed from nowhere. An island with such a joint therefore
// takes one more pass in each substep, which takes the bias back before the bodies move. It then only displaces them,
// as a split impulse does.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/world.h"

// Whether a joint is further from closed, or past a limit, than its own motion would put it.
CRM_INTERNAL bool crmd_joint_is_out_of_place(const crmd_world *world, int joint);

// Clears a joint's `displaced` once it is back in place, and returns that flag.
CRM_INLINE bool crmd_joint_is_still_displaced(crmd_world *world, int joint) {
    bool *displaced = &world->joints.edge[joint].displaced;
    if (*displaced) *displaced = crmd_joint_is_out_of_place(world, joint);
    return *displaced;
}
