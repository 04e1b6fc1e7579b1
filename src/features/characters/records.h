// What a world stores about its characters. It is one table of plain records.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/world.h"

// What the platformer controller remembers from one call to the next.
typedef struct crmd_platformer_state {
    crmd_vec inherited_velocity; // the horizontal velocity that it took from the floor that it left
    float coyote_time;           // s of coyote time left
    float jump_buffer;           // s left in which a pressed jump still counts
    float deferred_fall;         // the length of fall that was left out of the move which ended at an apex
    bool jump_held;              // the jump button was down
    bool jumping;                // it is on the way up in a jump that can still be cut short
    uint32_t ladder_layers;      // what counts as a ladder: the layers of shapes
    int ladder_tile;             // and a kind of tile
} crmd_platformer_state;

// Its velocity (see velocity.h), and what the next step needs to know of its moves since the latest.
typedef struct crmd_character_motion {
    crmd_vec velocity; // as its body last had it, by which an impulse from the game is noticed
    crmd_vec own;      // the part of that which its moves carry out
    crmd_vec shove;    // the part with which kinematic bodies pushed it in the latest step
    crmd_vec resisted; // what dynamic bodies took from its own velocity in the latest step, and it has yet to regain
    crmd_vec withheld; // the part of that which its latest move went without, so as to push no harder than it can
    crmd_vec travel;   // how far a replay of its moves goes back
    crmd_vec lead;     // what a replay adds to its velocity: throughout if on foot, and else at the start
    float seconds;     // that its moves took
    bool on_foot;      // its latest move was a walk or a climb, or is seen from above
    bool blocked;      // that move met a body which gives way, so the step has to finish it
    bool obstructed;   // in the latest step that body took most of its speed, so it is to be stepped onto
    bool on_debris;    // its floor is dynamic, but counts as firm: see crmd_is_settled_debris
    bool was_loose;    // its floor gave way when its velocity was last set
    bool pressed;      // the solver placed it in the latest step, perhaps a little way into what it touches
} crmd_character_motion;

// How its body has entered the present step: see solver_body.h.
typedef struct crmd_character_loan {
    bool active;           // it has its shape, and is enabled
    bool replayed;         // its body has gone back to where its moves began
    bool stands;           // on its floor, throughout
    bool has_traction;     // a contact is its feet
    bool disturbed;        // the solver's result counts
    crmd_vec aside;        // the part of its velocity that its body goes without
    crmd_vec acceleration; // that its body has in place of gravity
    crmd_vec force;        // that the game has applied
} crmd_character_loan;

// A character is a body with one shape, which is moved by collide and slide. The body is dynamic, or else kinematic.
typedef struct crmd_character {
    crmd_body body;
    crmd_shape shape;
    bool top_down;      // it has no floor, and everything is a wall
    float floor_cosine; // of the steepest slope that is a floor
    float step_height, snap_distance, mass, push_force;
    crmd_character_state state; // what the game sees, but with its points measured from the base
    crmd_dvec base;             // where its latest move began, from which the mover measures all positions too
    crmd_dframe frame;          // of its body, where its latest move left it
    crmd_dframe step_frame;     // and where the latest step did, which is where interpolation starts
    crmd_dframe floor_frame;    // of the floor's origin, when the character last moved with it
    crmd_vec surface_velocity;  // of a conveyor under it
    bool floor_is_one_way;      // so it can drop through
    bool teleported;            // it was put where it is, and may be in a wall
    int stack_level;            // in this step: how many characters are stacked under it
    crmd_vec carry_offset;      // from its position to where it holds what it carries
    float drop_distance;        // how far from there that may be before it is dropped
    crmd_platformer_state platformer;
    float buoyancy; // as the game gave it: zero means the default
    crmd_character_motion motion;
    crmd_character_loan loan;
} crmd_character;

// A record whose body is gone stays until the next step, or until the next character is made.
struct crmd_characters {
    CRM_ARRAY(crmd_character) records;
};

CRM_INLINE int crmd_character_count(const crmd_world *world) {
    return world->characters ? world->characters->records.count : 0;
}

// Null for a body that is no character.
CRM_INLINE crmd_character *crmd_character_of(const crmd_world *world, int body) {
    const int number = world->bodies.record[body].character;
    return number ? &world->characters->records.at[number - 1] : NULL;
}

// The index of a body, or zero if the handle names none.
CRM_INLINE int crmd_body_index(const crmd_world *world, crmd_body body) {
    return body.id ? crm_slots_find(&world->bodies.slots, world->tag, body.id) : 0;
}

// Whether other things can move it. It must have its body.
CRM_INLINE bool crmd_character_is_dynamic(const crmd_world *world, const crmd_character *self) {
    return crmd_body_is(world, crmd_body_index(world, self->body), CRMD_IS_DYNAMIC);
}

// A person floats with head and shoulders clear.
#define CRMD_DEFAULT_BUOYANCY 1.25f

CRM_INLINE float crmd_character_buoyancy(const crmd_character *self) {
    return self->buoyancy > 0 ? self->buoyancy : CRMD_DEFAULT_BUOYANCY;
}

// The part of a vector that lies along its ground: all of it, if it is seen from above.
CRM_INLINE crmd_vec crmd_level_part(const crmd_character *self, crmd_vec v) {
    return self->top_down ? v : crmd_add_scaled(v, self->state.up, -crmd_dot(v, self->state.up));
}

// A point that is measured from a character's base, in the world.
CRM_INLINE crmd_dvec crmd_character_point(const crmd_character *self, crmd_vec point) {
    return crmd_point_at(self->base, point);
}

// Its state, with the points measured from another base.
CRM_INTERNAL crmd_character_state crmd_character_state_from(const crmd_character *self, crmd_dvec base);

// The normal of the contact at an edge of a body's list, pointing into that body.
CRM_INLINE crmd_vec crmd_normal_into(const crmd_world *world, int edge) {
    const crmd_vec normal = crmd_rotate(world->bodies.transform[world->pairs.bodies[edge / 2].body[0]].rot,
                                        crmd_contact_of(world, edge / 2)->surface.normal);
    return edge % 2 ? normal : crmd_neg(normal);
}

// Leaves the world as one that has never had a character.
CRM_INTERNAL void crmd_release_characters(crmd_world *world);

// Removes the records whose bodies are gone, and keeps the rest in order. The world must have its table of characters.
CRM_INTERNAL void crmd_remove_destroyed_characters(crmd_world *world);

// Continues the world's hash with what decides a character's next move. Its position is hashed with its body.
CRM_INTERNAL uint64_t crmd_hash_characters(const crmd_world *world, uint64_t hash);
