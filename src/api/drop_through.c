// The public function that lets a body or a character fall through one-way shapes.
#include "api/character.h"
#include "base/report.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/tiles.h"
#include "features/characters/move.h"
#include "features/characters/mover.h"
#include "features/characters/records.h"
#include "world/checks.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

static crm_status crmd_drop_character(crmd_world *world, crm_call call, crmd_body character) {
    crmd_character *self = crmd_find_character(world, call.function, character);
    crmd_mover mover;
    if (!self || !crmd_init_checked_mover(&mover, world, call, self)) return crmd_failure(world);
    if (self->teleported) crmd_begin_move(&mover);
    crmd_drop_through(&mover);
    crmd_mover_commit(&mover);
    return CRM_OK;
}

crm_status crmd_body_drop_through(crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    if (world->bodies.record[index].character) return crmd_drop_character(world, CRMD_CALL(world), body);
    for (int edge = world->bodies.record[index].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        crmd_pair *pair = &world->pairs.pair[edge / 2];
        const bool is_near = world->pairs.point_count[edge / 2] ||
                             (world->pairs.flags[edge / 2] & CRMD_PAIR_TOUCHING) ||
                             pair->separation < CRMD_SPECULATIVE_SLOPS * pair->slop;
        if (!is_near || !(pair->traits & CRMD_ONE_WAY) || !crmd_is_one_way(crmd_pair_shape(world, pair, 1 - edge % 2)))
            continue;
        pair->traits |= CRMD_DROPPING;
        crmd_pair_set(world, edge / 2, CRMD_PAIR_STALE);
        crmd_wake_pair(world, edge / 2);
        crmd_wake_body(world, index);
    }
    return CRM_OK;
}
