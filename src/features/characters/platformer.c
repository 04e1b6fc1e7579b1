// Implements platformer.h.
#include "features/characters/platformer.h"

#include "features/characters/collision_planes.h"
#include "features/characters/records.h"
#include "math/vector.h"
#include "world/tuning.h"

// Places on each side that are tried for a way past a corner, before it is backed into.
enum { CRMD_NUDGE_TRIES = 4 };

bool crmd_check_platformer(const crmd_world *world, crm_call call, const crmd_platformer *feel,
                           const crmd_controls *controls) {
    const float longest = CRMD_MAX_LENGTH * world->unit, fastest = CRMD_MAX_SPEED * world->unit;
    return crm_check_given(call, "platformer", feel) && crm_check_given(call, "controls", controls) &&
           crm_check_range(call, "run_speed", feel->run_speed, 0, fastest) &&
           crm_check_range(call, "run_up_time", feel->run_up_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "stop_time", feel->stop_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "air_control", feel->air_control, 0, 1000) &&
           crm_check_range(call, "jump_height", feel->jump_height, 0, longest) &&
           (feel->jump_time == 0 || crm_check_range(call, "jump_time", feel->jump_time, 1e-3f, CRMD_MAX_STEP)) &&
           crm_check_range(call, "least_jump_height", feel->least_jump_height, 0, feel->jump_height) &&
           crm_check_range(call, "fall_gravity", feel->fall_gravity, 0, 1000) &&
           crm_check_range(call, "max_fall_speed", feel->max_fall_speed, 0, fastest) &&
           crm_check_range(call, "coyote_time", feel->coyote_time, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "jump_buffer", feel->jump_buffer, 0, CRMD_MAX_STEP) &&
           crm_check_range(call, "corner_correction", feel->corner_correction, 0, longest) &&
           crm_check_range(call, "climb_speed", feel->climb_speed, 0, fastest) &&
           (feel->ladder_tile >= 0 ||
            crm_fail(call, CRM_BAD_ARGUMENT, "ladder_tile is %d, but must not be negative", feel->ladder_tile)) &&
           CRM_CHECK_FINITE(call, "run", controls->run) && CRM_CHECK_FINITE(call, "climb", controls->climb);
}

// Changes a velocity at a steady rate until it is the target, and returns how far that goes.
static crmd_vec crmd_accelerate(crmd_vec *velocity, crmd_vec target, float rate, float seconds) {
    const crmd_vec start = *velocity;
    const float needed = crmd_distance(start, target) / rate, spent = crm_min(needed, seconds);
    *velocity = needed <= seconds ? target : crmd_lerp(start, target, spent / needed);
    return crmd_add_scaled(crmd_scale(crmd_lerp(start, *velocity, 0.5f), spent), target, seconds - spent);
}

crmd_course crmd_plan_run(const crmd_mover *mover, const crmd_platformer *feel, crmd_vec run, float seconds) {
    const crmd_character *self = mover->self;
    run = self->top_down ? run : crmd_level_of(mover, run);
    const float effort = crmd_length(run);
    const bool airborne = !self->state.on_floor && !self->state.climbing && !self->top_down;
    const float time = effort == 0 && feel->stop_time > 0 ? feel->stop_time : feel->run_up_time;
    const float grip = airborne && feel->air_control > 0 ? feel->air_control : 1;
    const float speed = self->state.climbing ? feel->climb_speed : feel->run_speed;
    const crmd_vec target = crmd_add_scaled(self->gait.drift, run, speed / crm_max(effort, 1));
    crmd_course course = {{crmd_zero(), crmd_zero()}, crmd_zero(), false, seconds};
    course.velocity = self->top_down ? self->state.velocity : crmd_level_of(mover, self->state.velocity);
    const bool at_once = time == 0 || feel->run_speed == 0 || self->state.climbing;
    course.legs[0] =
        crmd_accelerate(&course.velocity, target, at_once ? CRM_HUGE : grip * feel->run_speed / time, seconds);
    return course;
}

// Takes hold of a ladder or lets go.
static void crmd_climb(crmd_mover *mover, const crmd_platformer *feel, float climb) {
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    const crmd_vec center = crmd_mover_center(mover);
    if (feel->climb_speed == 0 || (!feel->ladder_layers && !feel->ladder_tile)) {
        state->climbing = false;
    } else if (state->climbing) {
        state->climbing = crmd_is_on_ladder(mover, center, true);
        if (!state->climbing) state->velocity = crmd_level_of(mover, state->velocity);
    } else if (climb < 0 && state->on_floor) {
        // The ladder may begin under a one-way floor.
        const crmd_vec below = crmd_add_scaled(center, mover->up, -4 * mover->half_height);
        if (self->floor_gives_way && (crmd_is_on_ladder(mover, crmd_lerp(center, below, 0.5f), false) ||
                                      crmd_is_on_ladder(mover, below, false))) {
            crmd_drop_through(mover);
            state->climbing = !state->on_floor;
        }
    } else if (climb != 0 && !self->gait.leaping) {
        state->climbing = crmd_is_on_ladder(mover, center, false);
    }
}

// Returns its upward speed, which is a jump's if it may and wants to.
static float crmd_jump(crmd_mover *mover, const crmd_platformer *feel, bool down, float gravity, float seconds) {
    crmd_character_state *state = &mover->self->state;
    crmd_gait *gait = &mover->self->gait;
    float speed = crmd_height_of(mover, state->velocity);
    const bool pressed = down && !gait->held, footed = state->on_floor || state->climbing;
    gait->held = down;
    if (pressed) gait->eagerness = feel->jump_buffer;
    if (footed) gait->grace = speed > 0 && !state->climbing ? 0 : feel->coyote_time;
    if ((pressed || gait->eagerness > 0) && (footed || gait->grace > 0) && feel->jump_height > 0) {
        speed = crm_sqrt(2 * gravity * feel->jump_height);
        gait->leaping = true;
        gait->grace = gait->eagerness = gait->owed = 0;
        state->climbing = false;
    }
    gait->eagerness = crm_max(gait->eagerness - seconds, 0);
    if (!footed) gait->grace = crm_max(gait->grace - seconds, 0);

    // Letting go takes the same height off the jump whenever that happens, or all that is left.
    if (gait->leaping && !down && feel->least_jump_height > 0) {
        speed = crm_min(
            speed, crm_sqrt(crm_max(speed * speed - 2 * gravity * (feel->jump_height - feel->least_jump_height), 0)));
        gait->leaping = false;
    }
    gait->leaping &= speed > 0;
    return speed;
}

// How far it goes up, or down if negative, while *speed changes. The move in which a jump peaks ends at the peak, so
// that the same height is seen at any rate, and the next one makes up the fall.
static float crmd_fly(crmd_gait *gait, const crmd_platformer *feel, float gravity, float seconds, float *speed) {
    const float rising = *speed > 0 ? crm_min(*speed / crm_max(gravity, CRM_TINY), seconds) : 0;
    const float rise = (*speed - gravity * rising / 2) * rising, owed = gait->owed;
    *speed -= gravity * rising;
    gait->owed = 0;
    if (rising == seconds) return rise;
    const crmd_vec down = crmd_unit(0);
    const float pull = feel->fall_gravity > 0 ? feel->fall_gravity * gravity : gravity, left = seconds - rising;
    const float fastest = feel->max_fall_speed > 0 ? feel->max_fall_speed : CRM_HUGE;
    crmd_vec fall = crmd_scale(down, crm_clamp(-*speed, 0, fastest));
    const crmd_vec last = crmd_scale(down, crm_min(fall.x + pull * left, fastest));
    const float drop = crmd_accelerate(&fall, last, crm_max(pull, CRM_TINY), left).x;
    *speed = -last.x;
    if (rising == 0) return -drop - owed;
    gait->owed = drop;
    return rise;
}

// If a ceiling is about to stop a rise and ends within `reach` to one side, moves the walker just past that end. It is
// never moved against the way that it is running.
static void crmd_round_corner(crmd_mover *mover, crmd_vec run, float rise, float reach) {
    const crmd_vec start = crmd_mover_center(mover), lift = crmd_scale(mover->up, rise);
    crmd_vec top = start;
    const crmd_mover_hit ceiling = crmd_mover_try(mover, &top, lift);
    if (!ceiling.found || crmd_height_of(mover, ceiling.stop.normal) > -CRMD_PARALLEL) return;
    crmd_vec across[CRMD_DIMENSIONS - 1], best = start;
    crmd_tangents(mover->up, across);
    float least = CRM_HUGE;
    for (int i = 0; i < 2 * (CRMD_DIMENSIONS - 1); i++) {
        const crmd_vec way = i % 2 ? crmd_neg(across[i / 2]) : across[i / 2];
        crmd_vec farthest = start;
        if (crmd_dot(way, run) < -CRMD_PARALLEL * crmd_length(run)) continue;
        const float room = crmd_mover_try(mover, &farthest, crmd_scale(way, reach)).stop.distance;
        for (int tries = 1; tries <= CRMD_NUDGE_TRIES; tries++) {
            const float aside = room * (float)tries / (float)CRMD_NUDGE_TRIES;
            crmd_vec there = crmd_add_scaled(start, way, aside);
            if (crmd_mover_try(mover, &there, lift).found) continue;
            const float needed = aside - crmd_mover_try(mover, &there, crmd_scale(way, -aside)).stop.distance;
            if (needed < least) best = crmd_add_scaled(start, way, least = needed);
            break;
        }
    }
    if (least < CRM_HUGE) crmd_mover_go(mover, best);
}

void crmd_drive_mover(crmd_mover *mover, const crmd_platformer *feel, const crmd_controls *controls, float seconds) {
    crmd_character *self = mover->self;
    crmd_character_state *state = &self->state;
    const float gravity = crmd_jump_gravity(mover->world, feel), climb = crm_clamp(controls->climb, -1, 1);
    if (state->on_floor || state->climbing) self->gait.drift = crmd_zero();
    const crmd_vec send_off = crmd_level_of(mover, state->floor_velocity);
    const bool stood = state->on_floor;
    if (controls->drop) crmd_drop_through(mover);
    if (stood && !state->on_floor) {
        self->gait.drift = send_off;
        self->gait.grace = 0;
    }
    crmd_climb(mover, feel, climb);
    float speed = crmd_jump(mover, feel, controls->jump, gravity, seconds), rise = 0;
    crmd_course course = crmd_plan_run(mover, feel, controls->run, seconds);
    if (state->climbing) {
        speed = climb * feel->climb_speed;
        rise = speed * seconds;
        self->gait.owed = 0;
    } else {
        rise = crmd_fly(&self->gait, feel, gravity, seconds, &speed);
    }
    if (rise > 0 && !state->climbing && feel->corner_correction > 0)
        crmd_round_corner(mover, controls->run, rise, feel->corner_correction);
    course.legs[0] = crmd_add_scaled(course.legs[0], mover->up, rise);
    course.velocity = crmd_add_scaled(course.velocity, mover->up, speed);
    course.rises = rise > CRMD_LIFT_OFF * crmd_length(course.legs[0]);
    crmd_run_course(mover, course);
    if (stood && !state->on_floor) self->gait.drift = send_off;
    if (state->on_wall) self->gait.drift = crmd_zero();
    if (state->on_floor || state->on_ceiling) self->gait.owed = 0;
    if (state->on_floor) state->climbing = self->gait.leaping = false;
}
