// Keeps a body's contact anchors in place when its centre of mass moves. For one body with many pairs the shift waits
// until the next step, so that a run of edits visits its contacts once.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "world/world.h"

// One side's anchor of a point of a pair's contact. What may run between steps reads anchors through this.
CRM_INLINE crmd_vec crmd_contact_anchor(const crmd_world *world, int pair, int point, int side) {
    const crmd_pair_table *pairs = &world->pairs;
    const crmd_vec anchor = crmd_contact_of(world, pair)->points[point].on[side];
    return pairs->bodies[pair].body[side] == pairs->shifted_body ? crmd_sub(anchor, pairs->center_shift) : anchor;
}

// Between steps, after a body's centre of mass has moved by `offset` in its own axes.
CRM_INTERNAL void crmd_shift_anchors(crmd_world *world, int body, crmd_vec offset);

// Applies the shift that is waiting, if any. A step does so before it makes or solves a contact.
CRM_INTERNAL void crmd_finish_anchor_shift(crmd_world *world);
