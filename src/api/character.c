// The public functions on characters.
#include "api/character.h"

#include "base/memory.h"
#include "dynamics/body.h"
#include "features/characters/collision_planes.h"
#include "features/characters/depenetrate.h"
#include "features/characters/move.h"
#include "features/characters/platformer.h"
#include "features/characters/reshape.h"
#include "features/characters/slide.h"
#include "features/characters/step.h"
#include "features/characters/velocity.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/divergence.h"
#include "world/shapes.h"
#include "world/sleep.h"
#include "world/tuning.h"

#include <string.h>

// Radians. Steep enough that a slope of one in one is a floor whatever the rounding.
#define CRMD_DEFAULT_MAX_SLOPE (50 * CRM_PI / 180)

// Radians: the steepest that a game may ask for. A floor's grade must stay finite.
#define CRMD_MAX_FLOOR_ANGLE (89 * CRM_PI / 180)

// That of cork is 4, and that of a balloon under 1000.
#define CRMD_MAX_BUOYANCY 1000

// Sensors that a move has room to report before it begins. More are reported if memory allows.
enum { CRMD_RESERVED_SENSOR_CROSSINGS = 16 };

static bool crmd_check_character_geometry(const crmd_world *world, crm_call call, const crmd_geometry *geometry) {
    unsigned type = 0;
    memcpy(&type, &geometry->type, sizeof geometry->type);
    if (type != CRM_BALL && type != CRM_CAPSULE && type != CRM_BOX)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.type is %d, but must be a box, capsule or ball", (int)type);
    return crmd_check_geometry(world, call, geometry);
}

static bool crmd_check_character_def(const crmd_world *world, crm_call call, const crmd_character_def *def) {
    const float max_length = CRMD_MAX_LENGTH * world->unit;
    if (!crm_check_not_null(call, "def", def)) return false;
    return crmd_check_character_geometry(world, call, &def->geometry) &&
           crmd_check_point(world, call, "position", def->position) && CRM_CHECK_FINITE(call, "up", def->up) &&
           crm_check_range(call, "max_slope", def->max_slope, 0, CRMD_MAX_FLOOR_ANGLE) &&
           crm_check_range(call, "step_height", def->step_height, 0, max_length) &&
           crm_check_range(call, "snap_distance", def->snap_distance, 0, max_length) &&
           (def->mass == 0 || crm_check_positive(call, "mass", def->mass)) &&
           crm_check_not_negative(call, "push_force", def->push_force) &&
           crm_check_range(call, "buoyancy", def->buoyancy, 0, CRMD_MAX_BUOYANCY);
}

static bool crmd_reserve_character(crmd_world *world) {
    if (!world->characters) {
        world->characters = (crmd_characters *)crm_allocate(&world->memory, sizeof(crmd_characters));
        if (!world->characters) return false;
        CRM_CLEAR(*world->characters);
    }
    crmd_characters *all = world->characters;
    if (all->records.count == all->records.capacity) crmd_remove_destroyed_characters(world);
    return CRM_RESERVE(&world->memory, all->records, all->records.count + 1);
}

crmd_body crmd_character_create(crmd_world *world, const crmd_character_def *def) {
    const crmd_body none = {0};
    if (!world || !crmd_check_character_def(world, CRMD_CALL(world), def)) return none;
    if (!crmd_reserve_character(world) && !crmd_out_of_memory(world, CRMD_CALL(world))) return none;
    crmd_body_def body_def;
    CRM_CLEAR(body_def);
    // Its sides slide along whatever they meet. Its feet have a friction of their own.
    crm_material slippery = crm_default_material;
    slippery.friction = slippery.static_friction = 0;
    body_def.type = def->immovable ? CRM_KINEMATIC : CRM_DYNAMIC;
    body_def.shape.material = def->immovable ? NULL : &slippery;
    body_def.position = def->position;
    body_def.user_data = body_def.shape.user_data = def->user_data;
    body_def.shape.geometry = def->geometry;
    body_def.shape.filter = def->filter;
    const crmd_body body = crmd_body_create(world, &body_def);
    if (!body.id) return none;

    const int index = crmd_body_index(world, body);
    crmd_character *self = &world->characters->records.at[world->characters->records.count++];
    world->bodies.record[index].character = world->characters->records.count;
    CRM_CLEAR(*self);
    self->body = body;
    self->shape = crmd_shape_handle(world, world->bodies.record[index].first_shape);
    self->top_down = def->top_down;
    // A slope of exactly the limit is a floor.
    self->floor_cosine =
        crm_sin_cos((def->max_slope > 0 ? def->max_slope : CRMD_DEFAULT_MAX_SLOPE) + CRMD_PARALLEL_SINE).cos;
    self->step_height = def->step_height;
    self->snap_distance = def->snap_distance > 0 ? def->snap_distance : def->step_height;
    self->mass = def->mass > 0 ? def->mass : crmd_body_mass(world, body).mass;
    self->push_force = def->push_force;
    self->state.up = crmd_direction(def->up, crmd_direction(crmd_sub(crmd_zero(), world->gravity), crmd_unit(1)));
    self->buoyancy = def->buoyancy;
    const crmd_mass upright = {self->mass, crmd_zero(), crmd_inertia_uniform(0)};
    crmd_body_set_mass(world, body, &upright);
    // Its centre of mass has come back to its origin, but for rounding.
    world->bodies.transform[index].position = world->bodies.start_transform[index].position =
        crmd_import_point(world, def->position);
    self->frame = self->step_frame = world->bodies.transform[index];
    self->teleported = true;
    return body;
}

bool crmd_character_exists(const crmd_world *world, crmd_body character) {
    const int index = world ? crmd_body_index(world, character) : 0;
    return index && crmd_character_of(world, index);
}

crmd_character *crmd_find_character(const crmd_world *world, const char *function, crmd_body body) {
    const int index = world ? crmd_find_slot(world, function, &world->bodies.slots, "character", body.id) : 0;
    if (!index) return NULL;
    crmd_character *self = crmd_character_of(world, index);
    if (!self) crm_fail(crmd_call_in(world, function), CRM_BAD_ARGUMENT, "the body is not a character");
    return self;
}

bool crmd_init_checked_mover(crmd_mover *mover, crmd_world *world, crm_call call, crmd_character *self) {
    if (!CRM_RESERVE(&world->memory, world->pending_events,
                     world->pending_events.count + 2 * CRMD_RESERVED_SENSOR_CROSSINGS))
        return crmd_out_of_memory(world, call);
    if (!crmd_character_can_move(world, self))
        return crm_fail(call, CRM_BAD_ARGUMENT,
                        "the character is disabled or static, or has no solid box, capsule or ball");
    crmd_sync_character_mass(world, self);
    crmd_sync_character(world, self);
    return crmd_mover_init(mover, world, self);
}

// No move may end outside the world.
static bool crmd_check_move(const crmd_world *world, crm_call call, crmd_body character, crmd_vec velocity,
                            crmd_vec acceleration, float seconds) {
    const crmd_dvec position = world->bodies.transform[crmd_body_index(world, character)].position;
    const crmd_vec travel = crmd_scale(crmd_add_scaled(velocity, acceleration, seconds / 2), seconds);
    return crm_check_range(call, "seconds", seconds, 0, CRMD_MAX_STEP) &&
           crmd_check_velocity(world, call, "velocity", velocity) &&
           CRM_CHECK_FINITE(call, "acceleration", acceleration) &&
           crmd_check_velocity(world, call, "the velocity at the end",
                               crmd_add_scaled(velocity, acceleration, seconds)) &&
           crm_check_floats(call, "the move", &travel, sizeof travel, CRMD_MAX_LENGTH * world->unit) &&
           (crmd_point_is_in_range(world, crmd_point_at(position, travel)) ||
            crm_fail(call, CRM_BAD_ARGUMENT, "the move would end outside the world"));
}

crm_status crmd_character_move(crmd_world *world, crmd_body character, crmd_vec velocity, crmd_vec acceleration,
                               float seconds, crmd_character_state *state) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    crmd_mover mover;
    if (!self || !crmd_check_move(world, CRMD_CALL(world), character, velocity, acceleration, seconds) ||
        !crmd_init_checked_mover(&mover, world, CRMD_CALL(world), self))
        return crmd_failure(world);
    crmd_begin_move(&mover);
    self->state.climbing = false;

    // Going to the apex first makes a jump clear the same height at any rate.
    const float rise = crmd_up_component(&mover, velocity),
                vertical_acceleration = crmd_up_component(&mover, acceleration);
    const bool starts_up = rise > CRMD_MIN_RISE_FRACTION * crmd_length(velocity);
    const float first =
                    starts_up && rise + vertical_acceleration * seconds < 0 ? rise / -vertical_acceleration : seconds,
                second = seconds - first;
    const crmd_vec between = crmd_add_scaled(velocity, acceleration, first);
    crmd_planned_move plan = {{crmd_scale(crmd_lerp(velocity, between, 0.5f), first),
                               crmd_scale(crmd_add_scaled(between, acceleration, second / 2), second)},
                              crmd_add_scaled(velocity, acceleration, seconds),
                              starts_up,
                              seconds,
                              rise,
                              crm_max(-vertical_acceleration, 0)};
    plan.rises |= crmd_up_component(&mover, plan.segments[0]) > CRMD_MIN_RISE_FRACTION * crmd_length(plan.segments[0]);
    crmd_execute_move(&mover, plan);
    crmd_mover_commit(&mover);
    if (state) *state = crmd_character_state_from(self, world->origin);
    return CRM_OK;
}

crmd_character_state crmd_character_read(const crmd_world *world, crmd_body character) {
    const crmd_character *self = crmd_find_character(world, __func__, character);
    crmd_character copy;
    CRM_CLEAR(copy);
    if (!self) return copy.state;
    copy = *self;
    crmd_sync_character(world, &copy);
    if (!crmd_body_index(world, copy.state.carried)) copy.state.carried.id = 0;
    return crmd_character_state_from(&copy, world->origin);
}

crm_status crmd_character_set_up_direction(crmd_world *world, crmd_body character, crmd_vec up) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    if (!self) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_mover mover;
    if (!CRM_CHECK_FINITE(call, "up", up) ||
        !(crmd_length_squared(up) > CRM_TINY || crm_fail(call, CRM_BAD_ARGUMENT, "up is zero")) ||
        !crmd_init_checked_mover(&mover, world, call, self))
        return crmd_failure(world);
    up = crmd_direction(up, mover.up);
    crmd_spin axis = crmd_cross(mover.up, up);
    const float sine = crmd_spin_length(axis), cosine = crmd_dot(mover.up, up);
    if (sine == 0 && cosine > 0) return CRM_OK;
    if (sine < CRMD_MIN_RISE_FRACTION && cosine < 0) {
        crmd_vec across[CRMD_DIMENSIONS - 1];
        crmd_tangents(up, across);
        axis = crmd_cross(mover.up, across[0]);
    }
    const crmd_spin angle = crmd_spin_scale(axis, crm_atan2(sine, cosine) / crmd_spin_length(axis));
    self->frame.rot = crmd_rot_turn(self->frame.rot, angle);
    self->frame.position = crmd_character_point(
        self, crmd_sub(crmd_mover_center(&mover),
                       crmd_rotate(self->frame.rot, world->shapes.record[mover.shape].local.position)));
    self->state.up = up;
    crmd_mover_init(&mover, world, self);

    // A small turn, as on a planet, leaves it walking.
    const bool walks = self->state.on_floor && crmd_is_floor(&mover, self->state.floor.normal);
    if (walks)
        self->state.velocity = crmd_horizontal_part(&mover, crmd_rotate(crmd_rot_exp(angle), self->state.velocity));
    const float floor_gap = crmd_spin_length(angle) * crmd_mover_size(&mover);
    if (walks && self->floor_is_one_way) crmd_push_mover(&mover, crmd_scale(up, floor_gap / 2));
    crmd_depenetrate_mover(&mover);
    if (!walks || !crmd_snap_to_floor(&mover, floor_gap, 0, 0)) crmd_leave_floor(self);
    crmd_mover_commit(&mover);
    return CRM_OK;
}

crm_status crmd_character_set_geometry(crmd_world *world, crmd_body character, crmd_geometry geometry, bool *fits) {
    if (fits) *fits = false;
    crmd_character *self = crmd_find_character(world, __func__, character);
    if (!self) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_mover mover;
    if (!crmd_check_character_geometry(world, call, &geometry) || !crmd_init_checked_mover(&mover, world, call, self))
        return crmd_failure(world);
    const crmd_shape_record *present = &world->shapes.record[mover.shape];
    crmd_shape_record form = *present;
    if (!crmd_build_convex(world, call, &geometry, crmd_frame_identity(), &form, NULL)) return crmd_failure(world);
    const bool same = form.type == present->type && form.radius == present->radius &&
                      crmd_distance(form.half, present->half) == 0 &&
                      crm_same_bytes(&form.local, &present->local, sizeof form.local);
    if (!same && self->teleported) {
        crmd_begin_move(&mover);
        crmd_mover_commit(&mover);
    }
    const bool done = same || crmd_reshape_character(&mover, &form);
    if (fits) *fits = done;
    return CRM_OK;
}

crm_status crmd_character_set_velocity(crmd_world *world, crmd_body character, crmd_vec velocity) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    if (!self || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    crmd_take_up_impulses(world, self);
    self->state.velocity = velocity;
    if (!crmd_has_loose_floor(world, self)) self->state.drift = crmd_zero();
    self->state.climbing = self->platformer.jumping = false;
    self->platformer.deferred_fall = self->platformer.coyote_time = 0;
    return CRM_OK;
}

crm_status crmd_character_pick_up(crmd_world *world, crmd_body character, crmd_body body, crmd_vec offset) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    const int index = self ? CRMD_FIND_BODY(world, body) : 0;
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_mover mover;
    if (!crmd_check_point(world, call, "offset", offset) ||
        !(crmd_is_enabled_dynamic(world, index) ||
          crm_fail(call, CRM_BAD_ARGUMENT, "body is disabled or not dynamic")) ||
        !(!crmd_character_of(world, index) || crm_fail(call, CRM_BAD_ARGUMENT, "body is a character")) ||
        !crmd_init_checked_mover(&mover, world, call, self))
        return crmd_failure(world);
    // Holding it in the same place again does not lengthen the drop distance of a body that is stuck.
    const float moved = self->state.carried.id == body.id ? crmd_distance(offset, self->carry_offset) : CRM_HUGE;
    self->carry_offset = offset;
    self->drop_distance = crm_min(self->drop_distance + moved,
                                  crmd_length(crmd_carry_error(world, self, index)) +
                                      crmd_length(crmd_offset_from(self->frame.position, self->step_frame.position)) +
                                      crmd_mover_size(&mover));
    self->state.carried = body;
    if (self->state.floor.body.id == body.id) crmd_leave_floor(self);
    return CRM_OK;
}

crm_status crmd_character_throw(crmd_world *world, crmd_body character, crmd_vec velocity) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    if (!self || !crmd_check_velocity(world, CRMD_CALL(world), "velocity", velocity)) return crmd_failure(world);
    const int body = crmd_body_index(world, self->state.carried);
    self->state.carried.id = 0;
    if (!body || !crmd_is_enabled_dynamic(world, body)) return CRM_OK;
    crmd_wake_body(world, body);
    crmd_take_up_impulses(world, self);
    const crmd_vec own = crmd_add(crmd_add(self->state.velocity, self->state.floor_velocity), self->state.drift);
    // With nothing firm to stand on it recoils, and the two part at `velocity`.
    const int thrower = crmd_body_index(world, character);
    const float mass = world->bodies.record[body].mass.mass;
    const bool recoils = crmd_is_enabled_dynamic(world, thrower) && !crmd_has_firm_footing(world, self);
    const crmd_vec recoil = crmd_scale(velocity, recoils ? -mass / (mass + self->mass) : 0);
    if (recoils)
        crmd_set_velocity(world, thrower, crmd_add(world->bodies.velocity[thrower].linear, recoil), crmd_spin_zero());
    return crmd_set_velocity(world, body, crmd_add(crmd_add(own, recoil), velocity),
                             world->bodies.velocity[body].angular);
}

crm_status crmd_character_drive(crmd_world *world, crmd_body character, const crmd_platformer *platformer,
                                const crmd_controls *controls, float seconds, crmd_character_state *state) {
    crmd_character *self = crmd_find_character(world, __func__, character);
    if (!self) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    crmd_mover mover;
    if (!crmd_check_platformer(world, call, platformer, controls) ||
        !crmd_check_move(world, call, character, self->state.velocity,
                         crmd_scale(self->state.up, self->top_down ? 0 : -crmd_jump_gravity(world, platformer)),
                         seconds) ||
        !crmd_init_checked_mover(&mover, world, call, self))
        return crmd_failure(world);
    self->platformer.ladder_layers = platformer->ladder_layers;
    self->platformer.ladder_tile = platformer->ladder_tile;
    crmd_begin_move(&mover);
    if (seconds > 0 && self->top_down)
        crmd_execute_move(&mover, crmd_plan_run(&mover, platformer, controls->run, seconds));
    else if (seconds > 0)
        crmd_drive_mover(&mover, platformer, controls, seconds);
    crmd_mover_commit(&mover);
    if (state) *state = crmd_character_state_from(self, world->origin);
    return CRM_OK;
}
