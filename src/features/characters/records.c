// Frees, compacts and hashes the table of characters.
#include "features/characters/records.h"

#include "base/assert.h"
#include "base/fnv.h"

void crmd_release_characters(crmd_world *world) {
    if (!world->characters) return;
    CRM_RELEASE(&world->memory, world->characters->records);
    crm_release(&world->memory, world->characters, sizeof *world->characters);
    world->characters = NULL;
}

void crmd_remove_destroyed_characters(crmd_world *world) {
    crmd_characters *all = world->characters;
    CRM_ASSERT(all);
    int kept = 0;
    for (int i = 0; i < all->records.count; i++) {
        const int body = crmd_body_index(world, all->records.at[i].body);
        if (!body) continue;
        if (kept < i) all->records.at[kept] = all->records.at[i];
        world->bodies.record[body].character = ++kept;
    }
    all->records.count = kept;
}

uint64_t crmd_hash_characters(const crmd_world *world, uint64_t hash) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        if (!crmd_body_index(world, self->body)) continue;
        const crmd_platformer_state *platformer = &self->platformer;
        const crmd_character_motion *motion = &self->motion;
        const crmd_vec vectors[10] = {self->state.velocity,
                                      self->state.up,
                                      self->state.floor.normal,
                                      self->carry_offset,
                                      platformer->inherited_velocity,
                                      self->state.drift,
                                      motion->own,
                                      motion->shove,
                                      motion->resisted,
                                      motion->travel};
        const float numbers[] = {platformer->coyote_time,
                                 platformer->jump_buffer,
                                 platformer->deferred_fall,
                                 self->drop_distance,
                                 self->buoyancy,
                                 self->state.submerged,
                                 (float)(motion->blocked + 2 * motion->obstructed + 4 * motion->pressed),
                                 (float)(platformer->jump_held + 2 * platformer->jumping + 4 * self->state.climbing),
                                 (float)crmd_body_index(world, self->state.floor.body),
                                 (float)crmd_body_index(world, self->state.carried)};
        hash = crm_fnv_floats(crm_fnv_floats(hash, vectors, sizeof vectors), numbers, sizeof numbers);
    }
    return hash;
}

crmd_character_state crmd_character_state_from(const crmd_character *self, crmd_dvec base) {
    crmd_character_state state = self->state;
    crmd_hit *const hits[3] = {&state.floor, &state.wall, &state.ceiling};
    for (int i = 0; i < CRM_COUNT(hits); i++)
        if (hits[i]->shape.id) hits[i]->point = crmd_offset_from(base, crmd_character_point(self, hits[i]->point));
    return state;
}
