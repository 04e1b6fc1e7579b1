// Running, jumping and falling are integrated in closed form, so that distances and heights are the same at any frame
// rate.
#include "features/characters/platformer.h"

#include "base/assert.h"
#include "features/characters/collision_planes.h"
#include "features/characters/records.h"
#include "features/characters/surroundings.h"
#include "math/vector.h"
#include "world/tuning.h"

// Offsets on each side that are tried for a way past a ceiling's corner. A cast back from the first that is clear finds
// the corner itself.
enum { CRMD_CORNER_CORRECTION_TRIES = 4 };

// Limits far beyond any game's, which keep gravity and acceleration finite: the largest factor on either, and the
// shortest rise of a jump, in seconds.
#define CRMD_MAX_PLATFORMER_FACTOR 1000
#define CRMD_MIN_JUMP_TIME 1e-3f

bool crmd_check_platformer(const crmd_world *world, crm_call call, const crmd_platformer *tuning,
                           const crmd_controls *controls) {
    const float max_length = CRMD_MAX_LENGTH * world->unit, max_speed = CRMD_MAX_SPEED * world->unit;
    return crm_check_not_null(call, "platformer", tuning) && crm_check_not_null(call, "controls", controls) &&
           crm_check_range(call, "run_speed", tuning->run_speed, 0, max_speed) &&
           crm_check_range(call, "run_up_time", tuning->run_up_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "stop_time", tuning->stop_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "air_control", tuning->air_control, 0, CRMD_MAX_PLATFORMER_FACTOR) &&
           crm_check_range(call, "jump_height", tuning->jump_height, 0, max_length) &&
           (tuning->jump_time == 0 ||
            crm_check_range(call, "jump_time", tuning->jump_time, CRMD_MIN_JUMP_TIME, CRMD_MAX_STEP)) &&
           crm_check_range(call, "least_jump_height", tuning->least_jump_height, 0, tuning->jump_height) &&
           crm_check_range(call, "fall_gravity", tuning->fall_gravity, 0, CRMD_MAX_PLATFORMER_FACTOR) &&
           crm_check_range(call, "max_fall_speed", tuning->max_fall_speed, 0, max_speed) &&
           crm_check_range(call, "coyote_time", tuning->coyote_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "jump_buffer", tuning->jump_buffer, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "corner_correction", tuning->corner_correction, 0, max_length) &&
           crm_check_range(call, "climb_speed", tuning->climb_speed, 0, max_speed) &&
           (tuning->ladder_tile >= 0 ||
            crm_fail(call, CRM_BAD_ARGUMENT, "ladder_tile is %d, but must not be negative", tuning->ladder_tile)) &&
           CRM_CHECK_FINITE(call, "run", controls->run) && CRM_CHECK_FINITE(call, "climb", controls->climb);
}

// Changes a velocity at a steady rate until it is the target, and returns how far that goes.
static crmd_vec crmd_accelerate(crmd_vec *velocity, crmd_vec target, float rate, float seconds) {
    const crmd_vec start = *velocity;
    const float needed = crmd_distance(start, target) / rate, spent = crm_min(needed, seconds);
    *velocity = needed <= seconds ? target : crmd_lerp(start, target, spent / needed);
    return crmd_add_scaled(crmd_scale(crmd_lerp(start, *velocity, 0.5f), spent), target, seconds - spent);
}

crmd_planned_move crmd_plan_run(const crmd_mover *mover, const crmd_platformer *tuning, crmd_vec run, float seconds) {
    const crmd_character *self = mover->self;
    run = self->top_down ? run : crmd_horizontal_part(mover, run);
    const float input_length = crmd_length(run);
    const bool airborne = !self->state.on_floor && !self->state.climbing && !self->top_down;
    const float time = input_length == 0 && tuning->stop_time > 0 ? tuning->stop_time : tuning->run_up_time;
    const float control = airborne && tuning->air_control > 0 ? tuning->air_control : 1;
    const float speed = self->state.climbing ? tuning->climb_speed : tuning->run_speed;
    const crmd_vec target = crmd_add_scaled(self->platformer.inherited_velocity, run, speed / crm_max(input_length, 1));
    crmd_planned_move plan = {{crmd_zero(), crmd_zero()}, crmd_zero(), false, seconds, 0, 0};
    plan.velocity = self->top_down ? self->state.velocity : crmd_horizontal_part(mover, self->state.velocity);
    const bool instant = time == 0 || tuning->run_speed == 0 || self->state.climbing;
    plan.segments[0] =
        crmd_accelerate(&plan.velocity, target, instant ? CRM_HUGE : control * tuning->run_speed / time, seconds);
    return plan;
}

// Takes hold of a ladder or lets go.
static void crmd_climb(crmd_mover *mover, const crmd_platformer *tuning, float climb) {
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    const crmd_vec center = crmd_mover_center(mover);
    if (tuning->climb_speed == 0 || (!tuning->ladder_layers && !tuning->ladder_tile)) {
        state->climbing = false;
    } else if (state->climbing) {
        state->climbing = crmd_is_on_ladder(mover, center, true);
        if (!state->climbing) state->velocity = crmd_horizontal_part(mover, state->velocity);
    } else if (climb < 0 && state->on_floor) {
        // The ladder may begin under a one-way floor.
        const crmd_vec below = crmd_add_scaled(center, mover->up, -4 * mover->half_height);
        if (self->floor_is_one_way && (crmd_is_on_ladder(mover, crmd_lerp(center, below, 0.5f), false) ||
                                       crmd_is_on_ladder(mover, below, false))) {
            crmd_drop_through(mover);
            state->climbing = !state->on_floor;
        }
    } else if (climb != 0 && !self->platformer.jumping) {
        state->climbing = crmd_is_on_ladder(mover, center, false);
    }
}

CRM_INLINE bool crmd_is_swimming(const crmd_mover *mover) {
    return mover->self->state.submerged >= CRMD_SWIMMING_SHARE && crmd_character_is_dynamic(mover->world, mover->self);
}

// Returns the upward speed, which is sqrt(2 gravity jump_height) if the character may jump and the player wants to.
// `button` is whether the jump button is down.
static float crmd_jump(crmd_mover *mover, const crmd_platformer *tuning, bool button, float gravity, float seconds) {
    crmd_character_state *state = &mover->self->state;
    crmd_platformer_state *platformer = &mover->self->platformer;
    float speed = crmd_up_component(mover, state->velocity);
    const bool pressed = button && !platformer->jump_held, supported = state->on_floor || state->climbing;
    platformer->jump_held = button;
    if (pressed) platformer->jump_buffer = tuning->jump_buffer;
    if (supported) platformer->coyote_time = speed > 0 && !state->climbing ? 0 : tuning->coyote_time;
    const bool wants_to_jump = pressed || platformer->jump_buffer > 0,
               may_jump = supported || platformer->coyote_time > 0 || crmd_is_swimming(mover);
    if (wants_to_jump && may_jump && tuning->jump_height > 0) {
        speed = crm_sqrt(2 * gravity * tuning->jump_height);
        platformer->jumping = true;
        platformer->coyote_time = platformer->jump_buffer = platformer->deferred_fall = 0;
        state->climbing = false;
    }
    platformer->jump_buffer = crm_max(platformer->jump_buffer - seconds, 0);
    if (!supported) platformer->coyote_time = crm_max(platformer->coyote_time - seconds, 0);

    // Letting go takes the same height off the jump whenever that happens, or all that is left.
    if (platformer->jumping && !button && tuning->least_jump_height > 0) {
        speed = crm_min(
            speed,
            crm_sqrt(crm_max(speed * speed - 2 * gravity * (tuning->jump_height - tuning->least_jump_height), 0)));
        platformer->jumping = false;
    }
    platformer->jumping &= speed > 0;
    return speed;
}

// How far it goes up, or down if negative, while *speed changes. The move in which a jump peaks ends at the peak, so
// that the same height is seen at any rate, and the next one makes up the fall.
static float crmd_integrate_vertical(crmd_platformer_state *platformer, const crmd_platformer *tuning, float gravity,
                                     float seconds, float *speed) {
    const float rising = *speed > 0 ? crm_min(*speed / crm_max(gravity, CRM_TINY), seconds) : 0;
    const float rise = (*speed - gravity * rising / 2) * rising, deferred_fall = platformer->deferred_fall;
    *speed -= gravity * rising;
    platformer->deferred_fall = 0;
    if (rising == seconds) return rise;
    // crmd_accelerate takes vectors, so the fall is put along x.
    const crmd_vec down = crmd_unit(0);
    const float fall_gravity = tuning->fall_gravity > 0 ? tuning->fall_gravity * gravity : gravity,
                left = seconds - rising;
    const float max_speed = tuning->max_fall_speed > 0 ? tuning->max_fall_speed : CRM_HUGE;
    crmd_vec fall = crmd_scale(down, crm_clamp(-*speed, 0, max_speed));
    const crmd_vec last = crmd_scale(down, crm_min(fall.x + fall_gravity * left, max_speed));
    const float drop = crmd_accelerate(&fall, last, crm_max(fall_gravity, CRM_TINY), left).x;
    *speed = -last.x;
    if (rising == 0) return -drop - deferred_fall;
    platformer->deferred_fall = drop;
    return rise;
}

// If a ceiling is about to stop a rise and ends within `max_offset` to one side, moves the mover just past that end. It
// is never moved against the way that it is running.
static void crmd_correct_corner(crmd_mover *mover, crmd_vec run, float rise, float max_offset) {
    const crmd_vec start = crmd_mover_center(mover), lift = crmd_scale(mover->up, rise);
    crmd_vec top = start;
    const crmd_mover_hit ceiling = crmd_mover_cast_and_advance(mover, &top, lift);
    if (!ceiling.found || crmd_up_component(mover, ceiling.stop.normal) > -CRMD_PARALLEL_SINE) return;
    crmd_vec across[CRMD_DIMENSIONS - 1], best = start;
    crmd_tangents(mover->up, across);
    float best_offset = CRM_HUGE;
    for (int i = 0; i < 2 * (CRMD_DIMENSIONS - 1); i++) {
        const crmd_vec direction = i % 2 ? crmd_neg(across[i / 2]) : across[i / 2];
        crmd_vec farthest = start;
        if (crmd_dot(direction, run) < -CRMD_PARALLEL_SINE * crmd_length(run)) continue;
        const float clearance =
            crmd_mover_cast_and_advance(mover, &farthest, crmd_scale(direction, max_offset)).stop.distance;
        for (int tries = 1; tries <= CRMD_CORNER_CORRECTION_TRIES; tries++) {
            const float offset = clearance * (float)tries / (float)CRMD_CORNER_CORRECTION_TRIES;
            crmd_vec there = crmd_add_scaled(start, direction, offset);
            if (crmd_mover_cast_and_advance(mover, &there, lift).found) continue;
            const float needed =
                offset - crmd_mover_cast_and_advance(mover, &there, crmd_scale(direction, -offset)).stop.distance;
            if (needed < best_offset) {
                best_offset = needed;
                best = crmd_add_scaled(start, direction, needed);
            }
            break;
        }
    }
    if (best_offset < CRM_HUGE) crmd_mover_set_center(mover, best);
}

void crmd_drive_mover(crmd_mover *mover, const crmd_platformer *tuning, const crmd_controls *controls, float seconds) {
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    CRM_ASSERT(!self->top_down);
    const float gravity = crmd_jump_gravity(mover->world, tuning), climb = crm_clamp(controls->climb, -1, 1);
    if (state->on_floor || state->climbing) self->platformer.inherited_velocity = crmd_zero();
    const crmd_vec launch_velocity = crmd_horizontal_part(mover, crmd_velocity_from_floor(mover));
    const bool stood = state->on_floor;
    if (controls->drop) crmd_drop_through(mover);
    if (stood && !state->on_floor) {
        self->platformer.inherited_velocity = launch_velocity;
        self->platformer.coyote_time = 0;
    }
    crmd_climb(mover, tuning, climb);
    float speed = crmd_jump(mover, tuning, controls->jump, gravity, seconds), rise = 0;
    crmd_planned_move plan = crmd_plan_run(mover, tuning, controls->run, seconds);
    const bool strokes = crmd_is_swimming(mover) && climb * tuning->climb_speed != 0 && !self->platformer.jumping;
    if (state->climbing || strokes) speed = climb * tuning->climb_speed;
    plan.takeoff = speed;
    plan.gravity = gravity;
    if (state->climbing) {
        rise = speed * seconds;
        self->platformer.deferred_fall = 0;
    } else if (state->submerged > 0 && !state->on_floor && crmd_character_is_dynamic(mover->world, self)) {
        // Buoyancy has to balance one gravity, going up or down.
        rise = (speed - 0.5f * gravity * seconds) * seconds;
        speed -= gravity * seconds;
        self->platformer.deferred_fall = 0;
    } else {
        rise = crmd_integrate_vertical(&self->platformer, tuning, gravity, seconds, &speed);
    }
    if (rise > 0 && !state->climbing && tuning->corner_correction > 0)
        crmd_correct_corner(mover, controls->run, rise, tuning->corner_correction);
    plan.segments[0] = crmd_add_scaled(plan.segments[0], mover->up, rise);
    plan.velocity = crmd_add_scaled(plan.velocity, mover->up, speed);
    plan.rises = rise > CRMD_MIN_RISE_FRACTION * crmd_length(plan.segments[0]);
    crmd_execute_move(mover, plan);
    if (stood && !state->on_floor) self->platformer.inherited_velocity = launch_velocity;
    if (state->on_wall) self->platformer.inherited_velocity = crmd_zero();
    if (state->on_floor || state->on_ceiling) self->platformer.deferred_fall = 0;
    if (state->on_floor) state->climbing = self->platformer.jumping = false;
}
