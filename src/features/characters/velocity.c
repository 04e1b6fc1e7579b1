// On firm footing the parts decide the velocity, since the ground takes any difference. Elsewhere the velocity decides
// the drift, which conserves momentum.
#include "features/characters/velocity.h"

#include "base/memory.h"
#include "collision/world_manifold.h"
#include "features/characters/footing.h"
#include "features/characters/slide.h"
#include "math/vector.h"
#include "world/sleep.h"

void crmd_store_character_velocity(crmd_world *world, crmd_character *self, crmd_vec velocity) {
    const int body = crmd_body_index(world, self->body);
    const bool moves = crmd_length_squared(velocity) > 0;
    self->motion.velocity = world->bodies.velocity[body].linear = moves ? velocity : crmd_zero();
    world->bodies.velocity[body].angular = crmd_spin_zero();
    self->motion.was_loose = crmd_has_loose_floor(world, self);
    if (moves) crmd_wake_island(world, body);
}

void crmd_sum_character_velocity(crmd_world *world, crmd_character *self) {
    crmd_character_state *state = &self->state;
    if (crmd_has_firm_footing(world, self)) state->drift = crmd_level_part(self, state->drift);
    if (!crmd_character_is_dynamic(world, self)) state->drift = crmd_zero();
    crmd_store_character_velocity(
        world, self,
        crmd_add(crmd_add(state->floor_velocity, self->motion.own), crmd_add(state->drift, self->motion.shove)));
}

void crmd_keep_pace_with_pushers(crmd_world *world, crmd_character *self) {
    const int body = crmd_body_index(world, self->body), floor = crmd_body_index(world, self->state.floor.body);
    for (int edge = world->bodies.record[body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int index = edge / 2, pusher = crmd_edge_other(world, edge);
        const crmd_pair *pair = &world->pairs.pair[index];
        if ((world->pairs.flags[index] & (CRMD_PAIR_TOUCHING | CRMD_PAIR_SENSOR)) != CRMD_PAIR_TOUCHING ||
            pair->part == CRMD_NO_PART || pusher == floor || !crmd_body_is(world, pusher, CRMD_IS_KINEMATIC) ||
            world->bodies.record[pusher].character)
            continue;
        crmd_world_manifold manifold;
        crmd_axis_cache cache = pair->cache;
        crmd_manifold_set_frames(world, index, &manifold);
        crmd_collide_pair(world, pair, pair->slop, &cache, &manifold);
        if (!manifold.count || crmd_velocity_is_zero(&world->bodies.velocity[pusher])) continue;
        const float closing =
            crmd_manifold_closing_speed(&manifold, 0, &world->bodies.velocity[pusher], &world->bodies.velocity[body]);
        if (closing < CRMD_RESTING_SPEED * world->unit) continue;
        const crmd_vec gain = crmd_scale(manifold.normal, closing);
        self->motion.shove = crmd_add(self->motion.shove, self->state.on_floor ? crmd_level_part(self, gain) : gain);
        crmd_sum_character_velocity(world, self);
    }
}

void crmd_keep_character_velocity(crmd_world *world, crmd_character *self, crmd_vec velocity) {
    self->motion.shove = crmd_zero();
    self->state.drift = crmd_sub(crmd_sub(velocity, self->motion.own), self->state.floor_velocity);
    if (crmd_has_firm_footing(world, self))
        crmd_sum_character_velocity(world, self);
    else
        crmd_store_character_velocity(world, self, velocity);
}

void crmd_reconcile_character_velocity(crmd_world *world, crmd_character *self) {
    if (crmd_character_is_dynamic(world, self) && (self->motion.was_loose || crmd_has_loose_floor(world, self)))
        crmd_keep_character_velocity(world, self, self->motion.velocity);
    else
        crmd_sum_character_velocity(world, self);
}

void crmd_take_up_impulses(const crmd_world *world, crmd_character *self) {
    crmd_character_state *state = &self->state;
    const int body = crmd_body_index(world, self->body);
    const crmd_vec velocity = world->bodies.velocity[body].linear, change = crmd_sub(velocity, self->motion.velocity);
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC) || crmd_length_squared(change) == 0) return;
    self->motion.velocity = velocity;
    // To be stopped, or put to sleep, is no knock against the way that it was going.
    if (crmd_length_squared(velocity) == 0) {
        state->velocity = self->motion.own = self->motion.shove = crmd_zero();
        state->drift = crmd_neg(state->floor_velocity);
        return;
    }
    state->drift = crmd_add(state->drift, change);
    if (self->top_down || crmd_dot(change, state->up) <= CRMD_LIFT_OFF_SPEED * world->unit) return;
    state->drift = crmd_add(state->drift, state->floor_velocity);
    state->climbing = false;
    self->platformer.coyote_time = 0;
    crmd_leave_floor(self);
}

void crmd_set_own_velocity(crmd_world *world, crmd_character *self, crmd_vec own) {
    const crmd_vec change = crmd_sub(own, self->motion.own);
    self->motion.own = own;
    if (!crmd_has_loose_floor(world, self)) {
        crmd_sum_character_velocity(world, self);
        return;
    }
    const crmd_vec gain = crmd_push_off(world, self, &self->state.floor, change);
    self->state.floor_velocity = crmd_add(self->state.floor_velocity, crmd_sub(gain, change));
    crmd_store_character_velocity(world, self, crmd_add(self->motion.velocity, gain));
}
