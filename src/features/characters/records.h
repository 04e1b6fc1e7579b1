// What a world stores about its characters. It is one table of plain records.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "math/frame.h"
#include "world/world.h"

// What the platformer layer remembers from one call to the next.
typedef struct crmd_gait {
    crmd_vec drift;  // the level velocity that it took from the floor that it left
    float grace;     // s of coyote time left
    float eagerness; // s left in which a pressed jump still counts
    float owed;      // m of fall that the move which ended at an apex left out
    bool held;       // the jump button was down
    bool leaping;    // it is on the way up in a jump that can still be cut short
    uint32_t ladder_layers;
    int ladder_tile;
} crmd_gait;

typedef struct crmd_character {
    crmd_body body;
    crmd_shape shape;
    bool top_down;
    float floor_cosine, step_height, snap_distance, mass, push_force;
    crmd_character_state state;
    crmd_frame frame;       // of its body, where its latest move left it
    crmd_frame drawn;       // and where the latest step did
    crmd_frame floor_frame; // of the floor's origin, when the character was last carried
    crmd_vec belt;          // the velocity of a conveyor under it
    bool floor_gives_way;   // it is one-way
    bool misplaced;         // it was put where it is, and may be in a wall
    int below;              // in this step: the characters that it stands on
    crmd_vec grip;          // where it holds what it carries
    float leash;            // how far from there that may be before it is dropped
    crmd_gait gait;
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

CRM_INTERNAL void crmd_release_characters(crmd_world *world);

CRM_INTERNAL void crmd_forget_dead_characters(crmd_world *world);

// Continues the world's hash with what decides a character's next move. Its place is its body's.
CRM_INTERNAL uint64_t crmd_hash_characters(const crmd_world *world, uint64_t hash);
