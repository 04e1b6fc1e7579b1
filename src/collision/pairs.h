// Makes and destroys pairs, and says which shapes may form one.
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
    CRMD_ON_TERRAIN = 1 << 0,  // one of its shapes is terrain
    CRMD_SHARP_BOXES = 1 << 1, // two sharp boxes, of which one is fixed
    CRMD_ONE_WAY = 1 << 2,
    CRMD_DROPPING = 1 << 3,    // the game has let it through its one-way shape
    CRMD_PASSING = 1 << 4,     // at the latest look, it was on the open side of a one-way shape or one-sided plate
    CRMD_AT_OPEN_EDGE = 1 << 5 // at the latest look, it touched a part where that may have an unjoined seam
};

CRM_INTERNAL bool crmd_filters_collide(crm_filter a, crm_filter b);

CRM_INTERNAL bool crmd_shapes_should_collide(const crmd_world *world, const crmd_shape_record *a,
                                             const crmd_shape_record *b);

CRM_INTERNAL int crmd_find_pair(const crmd_world *world, int shape_a, int shape_b);

CRM_INLINE float crmd_pair_restitution(const crmd_world *world, const crmd_shape_record *a,
                                       const crmd_shape_record *b) {
    return crmd_pairing_of(world, &a->material, &b->material).restitution;
}
CRM_INLINE float crmd_pair_kick(const crmd_shape_record *a, const crmd_shape_record *b) {
    return crm_max(a->material.kick, b->material.kick);
}

// How fast conveyors make b's surface slip over a's, given each shape's rotation and the normal from a to b.
CRM_INTERNAL crmd_vec crmd_pair_surface_velocity(const crmd_shape_record *a, crmd_rot rot_a, const crmd_shape_record *b,
                                                 crmd_rot rot_b, crmd_vec normal);

// Sets what follows from a pair's shapes and the types of its bodies.
CRM_INTERNAL void crmd_update_pair_properties(crmd_world *world, int index);

// The caller has reserved the room. The part and its kind are zero unless one of the shapes is terrain.
CRM_INTERNAL int crmd_create_pair(crmd_world *world, int shape_a, int shape_b, int part, int kind);

// A pair's patch, which is blank if it had none. The caller has reserved the room. Safe beside other such calls.
CRM_INTERNAL crmd_contact_record *crmd_acquire_contact(crmd_world *world, int pair);

// The last patch fills the gap.
CRM_INTERNAL void crmd_release_contact(crmd_world *world, int pair);

// Enters a pair among its bodies' contacts, or takes it out.
CRM_INTERNAL void crmd_link_contact(crmd_world *world, int pair, bool counted);

// False, with the pair kept, when there is no memory for its last event.
CRM_INTERNAL bool crmd_destroy_pair(crmd_world *world, int index);

// Makes sure that destroying any of a body's pairs will not fail.
CRM_INTERNAL bool crmd_reserve_end_events(crmd_world *world, int body);

// Destroys a pair between steps, waking what leant on it. Needs crmd_reserve_end_events first.
CRM_INTERNAL void crmd_break_pair(crmd_world *world, int pair);

// Breaks the pairs of one shape of a body, or of all when `shape` is zero.
CRM_INTERNAL void crmd_break_pairs(crmd_world *world, int body, int shape);

// The acceleration that presses a pair together along `normal`: the one with which side 1 would fall onto side 0 if
// both were free, or if either were held up by something else.
CRM_INTERNAL float crmd_pair_closing_acceleration(const crmd_world *world, int pair, crmd_vec normal);

// The speed under which a pair's rebound would not be seen, against an acceleration that brings it back.
CRM_INLINE float crmd_restitution_threshold(const crmd_world *world, const crmd_pair *pair, float pressure) {
    return crm_max(crm_sqrt(2 * pressure * CRMD_MIN_BOUNCE_SLOPS * pair->slop), CRMD_MIN_REBOUND_SPEED * world->unit);
}

// Has each pair of a shape described afresh, waking what touches it, and breaks those that may no longer meet.
CRM_INTERNAL void crmd_update_shape_pairs(crmd_world *world, int shape);
