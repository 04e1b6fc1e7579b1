// A character does not bounce, and what it has hit does not move. So the impulse is its mass times the closing speed.
#include "features/characters/impacts.h"

#include "base/memory.h"
#include "features/characters/footing.h"
#include "math/vector.h"
#include "world/events.h"

// Sends an event for a hit at `velocity`, unless the character was not closing in at its `previous` velocity: leaning
// on a wall is no impact. Both are in the world.
static void crmd_report_move_impact(const crmd_mover *mover, const crmd_hit *hit, crmd_vec previous,
                                    crmd_vec velocity) {
    crmd_world *world = mover->world;
    const crmd_character *self = mover->self;
    const int body = crmd_body_index(world, hit->body);
    if (!body || !crmd_wants_event(world, CRM_IMPACT)) return;
    const crmd_vec surface = crmd_carrying_velocity(world, body, crmd_character_point(self, hit->point));
    const float speed = crmd_dot(crmd_sub(surface, velocity), hit->normal);
    const float least = crm_max(world->impact_threshold, CRMD_RESTING_SPEED * world->unit);
    if (speed < least || 2 * crmd_dot(crmd_sub(surface, previous), hit->normal) < least ||
        !CRM_RESERVE(&world->memory, world->pending_events, world->pending_events.count + 1))
        return;
    const int shape = crm_slots_find(&world->shapes.slots, world->tag, hit->shape.id);
    const float softness =
        world->shapes.record[shape].material.softness + world->shapes.record[mover->shape].material.softness;
    crmd_event *event = crmd_append_event(world, CRM_IMPACT, crmd_character_point(self, hit->point));
    event->shape_a = hit->shape;
    event->body_a = hit->body;
    event->shape_b = self->shape;
    event->body_b = self->body;
    event->part = hit->part;
    event->normal = hit->normal;
    event->speed = speed;
    event->impulse = self->mass * speed;
    event->energy = 0.5f * event->impulse * speed;
    event->force = crm_force_over_distance(event->energy, softness * world->unit);
}

void crmd_report_move_impacts(const crmd_mover *mover, const crmd_move_start *start) {
    const crmd_character_state *state = &mover->self->state;
    const crmd_planned_move *plan = &start->plan;
    const crmd_vec velocity = crmd_add(plan->velocity, start->floor_velocity);
    if (state->on_wall) crmd_report_move_impact(mover, &state->wall, start->previous_velocity, velocity);
    if (!state->on_ceiling && (!state->on_floor || mover->self->motion.on_foot)) return;
    // The vertical speed at the height where it was stopped: v^2 = takeoff^2 - 2 gravity rise.
    const float rise = crmd_up_component(mover, crmd_sub(crmd_mover_center(mover), start->center));
    const float takeoff = plan->takeoff + crmd_up_component(mover, start->launch_velocity);
    const float speed = crm_sqrt(crm_max(takeoff * takeoff - 2 * plan->gravity * rise, 0));
    const crmd_vec level = crmd_horizontal_part(mover, velocity);
    if (state->on_ceiling)
        crmd_report_move_impact(mover, &state->ceiling, start->previous_velocity,
                                mover->self->motion.on_foot ? velocity : crmd_add_scaled(level, mover->up, speed));
    else
        crmd_report_move_impact(mover, &state->floor, start->previous_velocity,
                                crmd_add_scaled(level, mover->up, -speed));
}
