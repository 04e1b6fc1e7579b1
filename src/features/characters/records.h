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

// A character is a kinematic body with one shape, which is moved by collide and slide.
typedef struct crmd_character {
    crmd_body body;
    crmd_shape shape;
    bool top_down;      // it has no floor, and everything is a wall
    float floor_cosine; // of the steepest slope that is a floor
    float step_height, snap_distance, mass, push_force;
    crmd_character_state state; // what the game sees
    crmd_frame frame;           // of its body, where its latest move left it
    crmd_frame step_frame;      // and where the latest step did, which is where interpolation starts
    crmd_frame floor_frame;     // of the floor's origin, when the character last moved with it
    crmd_vec surface_velocity;  // of a conveyor under it
    bool floor_is_one_way;      // so it can drop through
    bool teleported;            // it was put where it is, and may be in a wall
    int stack_level;            // in this step: how many characters are stacked under it
    crmd_vec carry_offset;      // from its position to where it holds what it carries
    float drop_distance;        // how far from there that may be before it is dropped
    crmd_platformer_state platformer;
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

// Leaves the world as one that has never had a character.
CRM_INTERNAL void crmd_release_characters(crmd_world *world);

// Removes the records whose bodies are gone, and keeps the rest in order. The world must have its table of characters.
CRM_INTERNAL void crmd_remove_destroyed_characters(crmd_world *world);

// Continues the world's hash with what decides a character's next move. Its position is hashed with its body.
CRM_INTERNAL uint64_t crmd_hash_characters(const crmd_world *world, uint64_t hash);
