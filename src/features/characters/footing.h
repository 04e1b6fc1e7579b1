// What a character's feet can do: whether its ground takes any push, how hard it pushes and holds, and how a loose
// floor recoils when it starts, stops or jumps.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/characters/records.h"
#include "math/vector.h"
#include "world/tuning.h"
#include "world/world.h"

// Characters that are carried in order when each stands on the next. Any above those lag by a step.
enum { CRMD_MAX_CHARACTER_STACK = 16 };

// Times the mass of a dynamic floor: the most with which a character loads it, if that is immovable or the floor is
// debris. Soft contacts would sink under more, or need many substeps.
#define CRMD_MAX_FLOOR_MASS_RATIO 20

// Whether a body is far lighter than the character, and lies at rest on ground that grips it. It would only pass on to
// the ground whatever the character's feet do, so it counts as part of that.
CRM_INTERNAL bool crmd_is_settled_debris(const crmd_world *world, const crmd_character *self, int body);

// The lowest of the characters that one stands on, or itself. Sets *below, if given, to how many those are.
CRM_INTERNAL const crmd_character *crmd_bottom_of_stack(const crmd_world *world, const crmd_character *self,
                                                        int *below);

// Whether it holds on to something that takes any push: a static or kinematic floor, debris, a ladder, the implied
// floor of a game seen from above, or a character that does.
CRM_INTERNAL bool crmd_has_firm_footing(const crmd_world *world, const crmd_character *self);

// Whether it has a mass, and stands on a floor that gives way.
CRM_INLINE bool crmd_has_loose_floor(const crmd_world *world, const crmd_character *self) {
    return self->state.on_floor && crmd_character_is_dynamic(world, self) && !crmd_has_firm_footing(world, self);
}

// N. On Earth at least, so that it has some strength in space too.
CRM_INLINE float crmd_character_weight(const crmd_world *world, const crmd_character *self) {
    return self->mass * crm_max(crmd_length(world->gravity), CRMD_EARTH_GRAVITY * world->unit);
}

// N: the most that it pushes with.
CRM_INLINE float crmd_push_force(const crmd_world *world, const crmd_character *self) {
    return self->push_force > 0 ? self->push_force : crmd_character_weight(world, self);
}

// N: the most that its feet hold against a push.
CRM_INLINE float crmd_grip_force(const crmd_world *world, const crmd_character *self) {
    return crm_max(self->push_force, crmd_character_weight(world, self));
}

// Whether a body is a character that stands its ground against `self`, which meets it along `normal`.
CRM_INTERNAL bool crmd_stands_ground(const crmd_world *world, const crmd_character *self, int body, crmd_vec normal);

// The velocity with which the step moves a point of a body. For a character that leaves out its own moves.
CRM_INTERNAL crmd_vec crmd_carrying_velocity(const crmd_world *world, int body, crmd_dvec point);

// Changes the character's velocity relative to a loose floor by `change`, with equal and opposite impulses on the two.
// Returns the change of the character's velocity in the world.
CRM_INTERNAL crmd_vec crmd_push_off(crmd_world *world, const crmd_character *self, const crmd_hit *floor,
                                    crmd_vec change);
