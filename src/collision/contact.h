// Turns a manifold into the contact that the solver works on.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// The sum over a contact's points, at the end of the latest step.
CRM_INLINE float crmd_contact_normal_force(const crmd_contact_record *contact) {
    float force = 0;
    for (int i = 0; i < CRMD_MAX_POINTS; i++) force += contact->forces.normal[i];
    return force;
}

// Writes the contact of pair `index`. For warm starting, the force on each of its `old_count` old points goes to the
// nearest new one, which keeps the total.
CRM_INTERNAL void crmd_write_contact(crmd_world *world, int index, const crmd_world_manifold *manifold, int old_count);
