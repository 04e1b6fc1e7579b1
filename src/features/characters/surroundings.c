// The surroundings give an acceleration `push - damping v` on top of the move's own. It is sampled in the middle of the
// move and taken by a backward Euler step, so a terminal speed is exact at any frame rate.
#include "features/characters/surroundings.h"

#include "dynamics/brakes.h"
#include "features/characters/footing.h"
#include "features/forces/buoyancy.h"
#include "features/forces/field_sample.h"
#include "features/forces/records.h"
#include "features/forces/step.h"
#include "geometry/submerged.h"
#include "math/vector.h"
#include "world/effects.h"

// kg/m^3 of the fluid for which a character's buoyancy is given.
#define CRMD_WATER_DENSITY 1000.0f

// 1/s at which a swimmer who treads water takes up its flow. A person then settles after a bob or two.
#define CRMD_TREADING_RATE 2.0f

typedef struct crmd_medium {
    crmd_vec push;
    float damping; // 1/s
} crmd_medium;

CRM_INLINE void crmd_add_medium_drag(crmd_medium *medium, float rate, crmd_vec flow) {
    medium->damping += rate;
    medium->push = crmd_add_scaled(medium->push, flow, rate);
}

// A character's shape is only an outline, mostly empty, so its lift comes from its buoyancy and not from its volume.
// With s the share of the outline under the surface, and V and A the volume and cross-section of that part,
//
//     lift    = s buoyancy density / water's density       (in units of its weight)
//     damping = s drag + CRMD_TREADING_RATE min(lift, 1) + drag_coefficient lift A |velocity - flow| / (2 V)
//
// Returns s.
static float crmd_add_fluid(const crmd_mover *mover, crmd_dframe frame, const crmd_region_record *fluid,
                            crmd_vec gravity, crmd_medium *medium) {
    const crmd_displaced_fluid displaced = crmd_displace_fluid(mover->world, mover->body, frame, fluid);
    if (!(displaced.volume > 0)) return 0;
    const float share = displaced.volume / displaced.total_volume;
    const float density = fluid->density / crmd_scaled_density(mover->world, CRMD_WATER_DENSITY);
    const float lift = share * crmd_character_buoyancy(mover->self) * density;
    const float speed = crmd_distance(mover->self->motion.velocity, fluid->flow);
    medium->push = crmd_add_scaled(medium->push, gravity, -lift);
    crmd_add_medium_drag(medium,
                         share * fluid->drag + CRMD_TREADING_RATE * crm_min(lift, 1) +
                             0.5f * fluid->drag_coefficient * lift * speed * crmd_cross_section(displaced.volume) /
                                 displaced.volume,
                         fluid->flow);
    return share;
}

// `own_gravity` is what the move falls by. It stands in for the world's, so a platformer floats as deep as any other,
// and a region that replaces the world's gravity changes it in proportion.
static crmd_medium crmd_sample_medium(const crmd_mover *mover, crmd_vec own_gravity, float seconds) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    const crmd_force_table *forces = world->forces;
    const crmd_effects *effects = &forces->effects[mover->body];
    const crmd_dframe frame = crmd_dframe_moved(self->frame, crmd_scale(self->motion.velocity, 0.5f * seconds));
    const crmd_bounds aabb = crmd_body_sphere_aabb(world, mover->body, frame.position, 0);
    const uint32_t layers = world->shapes.record[mover->shape].filter.layers;
    const crmd_dvec center = crmd_dframe_point(frame, world->shapes.record[mover->shape].local.position);

    crmd_field_sample sample = crmd_field_sample_make(effects->own_gravity ? effects->gravity : own_gravity);
    for (int i = 0; i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        if (!(region->ignore & layers) && crmd_bounds_overlap(region->bounds, aabb))
            crmd_field_sample_add_region(&sample, region, crmd_vec_x8_splat(crmd_offset_from(region->position, center)),
                                         effects->own_gravity, false);
    }
    crmd_vec gravity = crmd_first_vec(sample.gravity);
    const bool replaced = !effects->own_gravity && crmd_distance(gravity, own_gravity) > 0;
    if (replaced && crmd_length(world->gravity) > CRM_TINY)
        gravity = crmd_scale(gravity, crmd_length(own_gravity) / crmd_length(world->gravity));
    gravity = crmd_add(gravity, crmd_first_vec(sample.added_gravity));
    const crmd_vec air = crmd_first_vec(sample.flow);
    crmd_medium medium = {crmd_add(crmd_sub(gravity, own_gravity), crmd_first_vec(sample.drag_flow)),
                          crmd_first_lane(sample.drag)};
    medium.push = crmd_add_scaled(medium.push, crmd_rotate(frame.rot, effects->thrust), 1 / self->mass);
    const float airspeed = crmd_distance(self->motion.velocity, air);
    crmd_add_medium_drag(&medium, (effects->linear_drag + effects->quadratic_drag * airspeed) / self->mass, air);
    for (int i = 0; i < forces->regions.count; i++) {
        const crmd_region_record *region = &forces->regions.at[i];
        if (region->density > 0 && !(region->ignore & layers) && crmd_bounds_overlap(region->bounds, aabb))
            self->state.submerged += crmd_add_fluid(mover, frame, region, gravity, &medium);
    }
    self->state.submerged = crm_min(self->state.submerged, 1);
    return medium;
}

// What a backward Euler step adds to a velocity.
CRM_INLINE crmd_vec crmd_medium_gain(crmd_vec push, float damping, crmd_vec velocity, float seconds) {
    return crmd_scale(crmd_add_scaled(push, velocity, -damping), seconds / (1 + damping * seconds));
}

void crmd_apply_surroundings(const crmd_mover *mover, crmd_planned_move *plan) {
    const crmd_world *world = mover->world;
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    state->submerged = 0;
    if (!world->forces) return;
    const float seconds = plan->seconds;
    const crmd_medium medium = crmd_sample_medium(mover, crmd_scale(mover->up, -plan->gravity), seconds);
    const bool acts = medium.damping > 0 || crmd_length_squared(medium.push) > 0;
    if (!acts || !crmd_character_is_dynamic(world, self)) return;

    // Sideways it is the drift that takes up the flow, so the character's own velocity is its speed through that. Its
    // feet hold against all but a gale.
    const bool on_foot = state->on_floor || state->climbing || self->top_down;
    const crmd_vec level_push = crmd_level_part(self, medium.push);
    const crmd_vec carried = crmd_level_part(self, crmd_add(state->floor_velocity, state->drift));
    const crmd_vec drift_gain = crmd_medium_gain(level_push, medium.damping, carried, seconds);
    if (!on_foot || crmd_length(drift_gain) * self->mass > crmd_grip_force(world, self) * seconds)
        state->drift = crmd_add(state->drift, drift_gain);
    if (state->climbing || self->top_down) return;

    const crmd_vec damped = on_foot ? crmd_sub(plan->velocity, crmd_level_part(self, plan->velocity)) : plan->velocity;
    const crmd_vec gain = crmd_medium_gain(crmd_sub(medium.push, level_push), medium.damping, damped, seconds);
    crmd_vec *last = &plan->segments[crmd_length_squared(plan->segments[1]) > 0 ? 1 : 0];
    *last = crmd_add_scaled(*last, gain, 0.5f * seconds);
    plan->velocity = crmd_add(plan->velocity, gain);
    plan->rises |= crmd_up_component(mover, plan->velocity) > CRMD_MIN_RISE_FRACTION * crmd_length(plan->velocity);
}
