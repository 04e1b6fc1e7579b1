// Prevents inelastic collapse in a pile of bouncy bodies, by suppressing their restitution so that they can settle.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// The slow impacts in one step after which a body's restitution is suppressed.
enum { CRMD_COLLAPSE_IMPACTS = 6 };

// While it is suppressed, a body does not bounce off static or kinematic bodies, or others for which it is suppressed.
CRM_INTERNAL void crmd_suppress_bounce(crmd_world *world, int body, bool suppressed);

// Counts an impact for both bodies if it is roughly along gravity, and slower than a fall through the pair's core
// depth. Perfectly elastic pairs are exempt, since they never settle.
CRM_INTERNAL void crmd_count_slow_impact(crmd_world *world, int pair, crmd_vec normal, float closing);

// Whether a body's restitution is suppressed although it has no contact or joint with a dynamic body any more.
CRM_INLINE bool crmd_can_bounce_again(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_BOUNCE_SUPPRESSED) && !world->bodies.record[body].dynamic_constraints;
}
