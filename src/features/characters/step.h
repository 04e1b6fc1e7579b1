// What a step does for its characters. Before the bodies move, each character's body is given the velocity of its
// floor, and what it carries is steered. Afterwards, characters are carried, pushed or crushed by what has moved.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

// The diameter of a ball around the shape.
CRM_INLINE float crmd_mover_size(const crmd_mover *mover) {
    const crmd_shape_record *shape = &mover->world->shapes.record[mover->shape];
    return 2 * (shape->max_extent + shape->radius);
}

// From a carried body's centre to where it is held.
CRM_INLINE crmd_vec crmd_carry_error(const crmd_world *world, const crmd_character *self, int body) {
    return crmd_offset_from(world->bodies.transform[body].position,
                            crmd_point_at(self->frame.position, self->carry_offset));
}

// The part before the bodies move. False when memory runs out. It can be done twice for one step.
CRM_INTERNAL bool crmd_prepare_characters(crmd_world *world, float seconds);

// The part after the bodies have moved. A character that stands on another goes after it.
CRM_INTERNAL void crmd_finish_characters(crmd_world *world);
