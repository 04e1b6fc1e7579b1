// Creates and destroys pairs and their contact records, and says which shapes may form a pair.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "world/pairings.h"
#include "world/records.h"
#include "world/tuning.h"
#include "world/world.h"

// A pair's traits: what its manifold needs beyond that of two convex shapes.
enum {
    CRMD_ON_TERRAIN = 1 << 0,   // one of its shapes is terrain
    CRMD_SHARP_BOXES = 1 << 1,  // two boxes with no radius, of which one is static or kinematic
    CRMD_ONE_WAY = 1 << 2,      // one of its shapes is one-way
    CRMD_DROPPING = 1 << 3,     // the game has let it through its one-way shape
    CRMD_PASSING = 1 << 4,      // when last collided, it was on the open side of a one-way shape or one-sided facet
    CRMD_AT_OPEN_EDGE = 1 << 5, // when last collided, it touched a terrain edge that has no known neighbour
    CRMD_NEAR_BOUNCY = 1 << 6   // when last collided, a terrain pair was near a part that it would bounce off
};

CRM_INTERNAL bool crmd_filters_collide(crm_filter a, crm_filter b);

CRM_INTERNAL bool crmd_shapes_should_collide(const crmd_world *world, const crmd_shape_record *a,
                                             const crmd_shape_record *b);

// A pair of the two shapes that has the role, or zero. It searches the pairs of one of their bodies.
CRM_INTERNAL int crmd_find_pair(const crmd_world *world, int shape_a, int shape_b, int role);

CRM_INLINE float crmd_pair_restitution(const crmd_world *world, const crmd_shape_record *a,
                                       const crmd_shape_record *b) {
    return crmd_pairing_of(world, &a->material, &b->material).restitution;
}
// The speed that a bumper adds to a rebound.
CRM_INLINE float crmd_pair_kick(const crmd_shape_record *a, const crmd_shape_record *b) {
    return crm_max(a->material.kick, b->material.kick);
}

// Whether two shapes bounce, and the solver can do that for them in a crowd.
CRM_INLINE bool crmd_can_bounce_in_crowd(const crmd_world *world, const crmd_shape_record *a,
                                         const crmd_shape_record *b) {
    const float restitution = crmd_pair_restitution(world, a, b);
    return restitution > 0 && restitution < 1 && crmd_pair_kick(a, b) == 0;
}

// Whether a change of geometry has left a round shape on side 0, where a recycled normal would turn with it.
CRM_INTERNAL bool crmd_pair_is_reversed(const crmd_world *world, int index);

// How fast conveyors make b's surface slip over a's, given each shape's rotation and the normal from a to b.
CRM_INTERNAL crmd_vec crmd_pair_surface_velocity(const crmd_shape_record *a, crmd_rot rot_a, const crmd_shape_record *b,
                                                 crmd_rot rot_b, crmd_vec normal);

// Sets what follows from a pair's shapes and the types of its bodies.
CRM_INTERNAL void crmd_update_pair_properties(crmd_world *world, int index);

// Sets just what follows from the kind of its part. Writes only the pair's own records.
CRM_INTERNAL void crmd_update_pair_material(crmd_world *world, int index);

// The caller has reserved the room. The part and its kind are zero unless one of the shapes is terrain. CRMD_NO_PART
// makes a terrain pair.
CRM_INTERNAL int crmd_create_pair(crmd_world *world, int shape_a, int shape_b, int part, int kind);

// Gives a terrain pair one more sub-pair, which stands for no part. The caller has reserved the room.
CRM_INTERNAL int crmd_create_sub_pair(crmd_world *world, int parent);

// A pair's contact record, which is zeroed if it had none. The caller has reserved the room. Thread-safe across pairs.
CRM_INTERNAL crmd_contact_record *crmd_acquire_contact(crmd_world *world, int pair);

// Frees a pair's contact record, if it has one. The last record moves into the gap.
CRM_INTERNAL void crmd_release_contact(crmd_world *world, int pair);

// Adds a pair to the constraint graph, or removes it, and updates its bodies' counts of constraints.
CRM_INTERNAL void crmd_link_contact(crmd_world *world, int pair, bool linked);

// Frees a pair that needs no last event, and has no sub-pairs.
CRM_INTERNAL void crmd_remove_pair(crmd_world *world, int index);

// False, with the pair kept, when there is no memory for its last event. A terrain pair takes its sub-pairs with it.
// Those come before it in both bodies' lists, so a walk that has reached it has passed them.
CRM_INTERNAL bool crmd_destroy_pair(crmd_world *world, int index);

// Makes sure that destroying any of a body's pairs will not fail.
CRM_INTERNAL bool crmd_reserve_end_events(crmd_world *world, int body);

// Destroys a pair between steps, waking the dynamic bodies that it supported. Needs crmd_reserve_end_events first.
CRM_INTERNAL void crmd_break_pair(crmd_world *world, int pair);

// Breaks the pairs of one shape of a body, or of all when `shape` is zero.
CRM_INTERNAL void crmd_break_pairs(crmd_world *world, int body, int shape);

// The acceleration that presses a pair together along `normal`: the one with which side 1 would fall onto side 0 if
// both were free, or if either were held up by something else.
CRM_INTERNAL float crmd_pair_closing_acceleration(const crmd_world *world, int pair, crmd_vec normal);

// The speed under which a rebound against `acceleration` would be too low to see: sqrt(2 acceleration height).
CRM_INLINE float crmd_restitution_threshold(const crmd_world *world, const crmd_pair *pair, float acceleration) {
    return crm_max(crm_sqrt(2 * acceleration * CRMD_MIN_BOUNCE_SLOPS * pair->slop),
                   CRMD_MIN_REBOUND_SPEED * world->unit);
}

// After a shape's material, filter or body type has changed: updates its pairs, wakes what touches it, and breaks the
// pairs that may no longer collide. A change that can break pairs needs crmd_reserve_end_events first.
CRM_INTERNAL void crmd_update_shape_pairs(crmd_world *world, int shape);
