// The hooks of characters. Before the bodies move, each takes the velocity of its floor and is lent to the solver.
// Afterwards it is carried, pushed or crushed by what has moved.
#include "features/characters/hooks.h"

#include "base/assert.h"
#include "base/copier.h"
#include "base/memory.h"
#include "dynamics/validate.h"
#include "features/characters/records.h"
#include "features/characters/save.h"
#include "features/characters/solver_body.h"
#include "features/characters/step.h"
#include "world/world.h"

static bool crmd_characters_are_used(const crmd_world *world) { return crmd_character_count(world) > 0; }

static bool crmd_prepare_characters_stage(crmd_step_progress *step) {
    return crmd_prepare_characters(step->world, step->seconds);
}

static bool crmd_lend_characters_stage(crmd_step_progress *step) {
    if (step->seconds_taken == 0) crmd_lend_characters_to_solver(step->world);
    crmd_load_characters(step->world);
    return true;
}

static bool crmd_character_traction_stage(crmd_step_progress *step) {
    crmd_set_character_traction(step->world);
    return true;
}

static bool crmd_commit_characters_stage(crmd_step_progress *step) {
    crmd_find_disturbed_characters(step->world);
    return true;
}

static bool crmd_undo_characters_stage(crmd_step_progress *step) {
    crmd_undo_character_loans(step->world);
    return true;
}

static bool crmd_settle_characters_stage(crmd_step_progress *step) {
    crmd_finish_characters(step->world);
    return true;
}

static void crmd_copy_characters(crm_copier *copier, crmd_world *to, const crmd_world *from) {
    if (!crm_copier_provide(copier, &to->characters, from->characters, sizeof(crmd_characters))) return;
    crmd_characters none;
    CRM_CLEAR(none);
    const crmd_characters *source = from->characters ? from->characters : &none;
    CRM_COPY_ARRAY(copier, to->characters->records, source->records);
}

#ifdef CAROM_ASSERTIONS
static void crmd_validate_characters(const crmd_world *world) {
    for (int i = 0; i < crmd_character_count(world); i++) {
        const crmd_character *self = &world->characters->records.at[i];
        const int body = crmd_body_index(world, self->body);
        CRM_ASSERT(!body || crmd_character_of(world, body) == self);
        if (!body || world->loaded) continue;
        CRMD_ASSERT_FINITE(self->state.velocity);
        CRMD_ASSERT_FINITE(self->state.drift);
        CRMD_ASSERT_FINITE(self->motion.own);
        CRMD_ASSERT_FINITE(self->motion.lead);
    }
}
#endif

void crmd_character_hooks(crmd_feature *hooks) {
    hooks->is_used = crmd_characters_are_used;
    hooks->release = crmd_release_characters;
    hooks->copy = crmd_copy_characters;
    hooks->serialize = crmd_serialize_characters;
    hooks->hash = crmd_hash_characters;
    hooks->stage[CRMD_STAGE_PREPARE] = crmd_prepare_characters_stage;
    hooks->stage[CRMD_STAGE_FORCES] = crmd_lend_characters_stage;
    hooks->stage[CRMD_STAGE_JOIN] = crmd_character_traction_stage;
    hooks->stage[CRMD_STAGE_COMMIT] = crmd_commit_characters_stage;
    hooks->stage[CRMD_STAGE_UNDO] = crmd_undo_characters_stage;
    hooks->stage[CRMD_STAGE_SETTLE] = crmd_settle_characters_stage;
    CRM_VALIDATE(hooks->validate = crmd_validate_characters);
}
