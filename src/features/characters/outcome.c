// A move stops at a dynamic body as at a wall. But the character keeps its velocity, so that in the step the two
// collide.
#include "features/characters/outcome.h"

#include "features/characters/footing.h"
#include "features/characters/velocity.h"
#include "math/vector.h"

// The same as crmd_push_off, and keeps the velocity of the present floor up to date.
static crmd_vec crmd_push_off_floor(const crmd_mover *mover, const crmd_hit *floor, crmd_vec change) {
    crmd_character_state *state = &mover->self->state;
    const crmd_vec gain = crmd_push_off(mover->world, mover->self, floor, change);
    if (state->floor.body.id == floor->body.id)
        state->floor_velocity = crmd_add(state->floor_velocity, crmd_sub(gain, change));
    return gain;
}

// Whether it wants to go on against a dynamic body that resisted it in the latest step, and is still all but touching.
static bool crmd_is_still_resisted(const crmd_mover *mover, crmd_vec wanted) {
    const crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    if (crmd_dot(self->motion.resisted, wanted) >= 0) return false;
    const int floor = crmd_body_index(world, self->state.floor.body);
    for (int edge = world->bodies.record[mover->body].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        const int other = crmd_edge_other(world, edge);
        if (!world->pairs.point_count[edge / 2] || other == floor || !crmd_body_is(world, other, CRMD_IS_DYNAMIC))
            continue;
        const crmd_vec normal = crmd_normal_into(world, edge);
        if (!crmd_is_floor(mover, normal) && crmd_dot(normal, self->motion.resisted) > 0) return true;
    }
    return false;
}

// Its own velocity after a move on foot. Against a body that gives way, that stays as it wants it, for the step to push
// with. But it goes without what that body took in the latest step, which only its strength can win back.
static crmd_vec crmd_pace_after(const crmd_mover *mover, const crmd_move_start *start, crmd_vec wanted) {
    crmd_character_motion *motion = &mover->self->motion;
    const crmd_vec direction = crmd_direction(motion->resisted, crmd_zero());
    const float excess =
        crmd_dot(crmd_sub(start->previous_own, motion->on_foot ? wanted : start->plan.velocity), direction);
    motion->withheld = crmd_scale(direction, crm_clamp(excess, 0, crmd_length(motion->resisted)));
    return crmd_add(wanted, motion->withheld);
}

// Sets the character's velocity after a move.
static void crmd_conclude_velocity(const crmd_mover *mover, const crmd_move_start *start,
                                   const crmd_collision_planes *firm) {
    crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    crmd_character_motion *motion = &self->motion;
    crmd_vec own = self->state.velocity;
    motion->withheld = crmd_zero();
    if (motion->blocked && crmd_character_is_dynamic(world, self)) {
        const crmd_vec wanted =
            motion->on_foot
                ? crmd_clip_to_planes(mover, firm, start->plan.velocity, self->state.on_floor, true)
                : crmd_sub(crmd_add(start->plan.velocity, start->launch_velocity), crmd_velocity_left_to_floor(mover));
        // A loose floor that it has left has already recoiled from all of that.
        own = start->loose && !motion->on_foot ? wanted : crmd_pace_after(mover, start, wanted);
    }
    const bool walked_loose =
        motion->on_foot && self->state.on_floor && (start->loose || crmd_has_loose_floor(world, self));
    const crmd_vec change = crmd_sub(own, motion->own);
    motion->own = own;
    if (!walked_loose)
        crmd_sum_character_velocity(world, self);
    else if (start->loose)
        crmd_keep_character_velocity(world, self,
                                     crmd_add(motion->velocity, crmd_push_off_floor(mover, &start->floor, change)));
    else
        crmd_keep_character_velocity(world, self, crmd_add(crmd_add(start->floor_velocity, own), self->state.drift));
}

// Notes how the solver is to replay the move. On foot that is a straight line along the floor, from above any step that
// it has climbed. In the air it is the parabola that ends with the character's velocity.
static void crmd_record_replay(const crmd_mover *mover, const crmd_move_start *start) {
    const crmd_character *self = mover->self;
    crmd_character_motion *motion = &mover->self->motion;
    const crmd_planned_move *plan = &start->plan;
    crmd_vec travel = crmd_sub(crmd_mover_center(mover), start->center);
    const float rate = crm_inverse_or_zero(plan->seconds);
    const crmd_vec planned = crmd_scale(crmd_add(plan->segments[0], plan->segments[1]), rate);
    if (!motion->on_foot) {
        const crmd_vec end = crmd_add(motion->own, crmd_velocity_left_to_floor(mover));
        motion->lead = crmd_scale(
            motion->blocked ? crmd_sub(planned, plan->velocity) : crmd_sub(crmd_scale(travel, rate), end), 2);
        if (motion->blocked) motion->lead = crmd_sub(motion->lead, crmd_level_part(self, motion->lead));
    } else if (self->state.on_floor) {
        const crmd_vec normal = self->state.floor.normal, level = crmd_level_part(self, travel);
        const crmd_vec pace = motion->blocked ? motion->own : crmd_scale(level, rate);
        const float slope_rise = -crmd_dot(normal, level) / crmd_up_component(mover, normal);
        travel = crmd_add_scaled(level, mover->up, crm_min(crmd_up_component(mover, travel), crm_max(slope_rise, 0)));
        motion->lead = crmd_add_scaled(crmd_sub(pace, motion->own), mover->up,
                                       -crmd_dot(normal, pace) / crmd_up_component(mover, normal));
    } else {
        motion->lead = motion->blocked ? crmd_zero() : crmd_sub(crmd_scale(travel, rate), motion->own);
    }
    // In a very short move, a snap to the floor would look like a great speed.
    const float speed = crmd_length(planned) + crmd_length(plan->velocity) + crmd_length(start->launch_velocity);
    const float lead = crmd_length(motion->lead);
    if (rate == 0 || lead > 2 * speed) motion->lead = crmd_scale(motion->lead, rate > 0 ? 2 * speed / lead : 0);
    motion->travel = crmd_add(motion->travel, travel);
    motion->seconds += plan->seconds;
}

void crmd_conclude_move(const crmd_mover *mover, const crmd_move_start *start, const crmd_collision_planes *firm,
                        bool walked) {
    crmd_character *self = mover->self;
    self->motion.on_foot = walked || self->top_down || (self->state.climbing && !self->state.on_floor);
    self->motion.blocked = (self->motion.blocked && self->motion.seconds > 0) || mover->met_dynamic ||
                           crmd_is_still_resisted(mover, start->plan.velocity) ||
                           (!walked && crmd_has_loose_floor(mover->world, self));
    crmd_conclude_velocity(mover, start, firm);
    crmd_record_replay(mover, start);
}
