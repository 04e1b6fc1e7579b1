// The public functions that make and destroy bodies, and change what kind of body one is.
#pragma once

#include "contact/patch.h"
#include "force/records.h"
#include "state/joints.h"
#include "world/shape_api.h"

CRM_INLINE uint32_t crmd_type_flag(crm_body_type type) {
    return type == CRM_DYNAMIC ? CRMD_IS_DYNAMIC : type == CRM_KINEMATIC ? CRMD_IS_KINEMATIC : 0;
}

CRM_INLINE void crmd_set_body_flag(crmd_world *world, int body, uint32_t flag, bool set) {
    uint32_t *flags = &world->bodies.stride[body].flags;
    *flags = set ? *flags | flag : *flags & ~flag;
}

static bool crmd_check_body_def(const crmd_world *world, crm_call call, const crmd_body_def *def) {
    return crmd_check_type(call, "type", &def->type) && crmd_check_point(world, call, "position", def->position) &&
           crmd_check_rotation(call, "rotation", def->rotation) &&
           crmd_check_velocity(world, call, "velocity", def->velocity) &&
           crmd_check_spin(call, "angular_velocity", def->angular_velocity) &&
           (def->mass == 0 || crm_check_positive(call, "mass", def->mass)) &&
           CRM_CHECK_FINITE(call, "constant_force", def->constant_force) &&
           crm_check_not_negative(call, "linear_damping", def->linear_damping) &&
           crm_check_not_negative(call, "angular_damping", def->angular_damping) &&
           crmd_check_locks(call, def->locks) &&
           (crmd_effects_are_none(&def->effects) || crmd_check_effects(world, call, &def->effects)) &&
           (def->shape.geometry.type == CRM_NO_GEOMETRY ||
            crmd_check_shape_def(world, call, &def->shape, def->type == CRM_DYNAMIC));
}

static void crmd_init_body(crmd_world *world, int body, const crmd_body_def *def) {
    crmd_body_table *bodies = &world->bodies;
    crmd_rigid *rigid = &bodies->rigid[body];
    CRM_CLEAR(*rigid);
    CRM_CLEAR(bodies->stride[body]);
    CRM_CLEAR(bodies->load[body]);
    CRM_CLEAR(bodies->velocity[body]);
    bodies->center[body] = crmd_zero();
    bodies->place[body].frame = bodies->start[body].frame =
        crmd_frame_make(def->position, crmd_rot_import(def->rotation));
    bodies->stride[body].flags = crmd_type_flag(def->type);
    bodies->stride[body].thickness = CRM_HUGE;
    crmd_set_body_flag(world, body, CRMD_IS_DISABLED, def->disabled);
    crmd_set_body_flag(world, body, CRMD_NEVER_SLEEPS, def->never_sleep);
    crmd_set_body_flag(world, body, CRMD_HAS_LOCKS, def->locks != 0);
    rigid->locks = def->locks;
    rigid->given_mass = def->mass;
    rigid->user_data = def->user_data;
    rigid->constant_force = bodies->load[body].force = def->constant_force;
    bodies->load[body].linear_damping = def->linear_damping;
    bodies->load[body].angular_damping = def->angular_damping;
    if (world->forces) crmd_init_effects(world, body, &def->effects);
    if (def->asleep) crmd_note_sleeper(world);
    if (def->type != CRM_STATIC && !def->asleep) {
        bodies->velocity[body].linear = def->velocity;
        bodies->velocity[body].angular = def->angular_velocity;
        crmd_wake(world, body);
    }
    crmd_apply_mass(world, body);
}

crmd_body crmd_body_create(crmd_world *world, const crmd_body_def *def) {
    const crmd_body none = {0};
    if (!world) return none;
    const crm_call call = CRMD_CALL(world);
    crmd_body_def blank;
    if (!def) {
        CRM_CLEAR(blank);
        def = &blank;
    }
    if (!crmd_check_body_def(world, call, def)) return none;
    if (crm_slots_needed(&world->bodies.slots) > CRM_MAX_SLOTS &&
        !crm_fail(call, CRM_OVER_LIMIT, "a world holds at most %d bodies", CRM_MAX_SLOTS - 1))
        return none;
    const bool has_forces = crmd_effects_are_none(&def->effects) || crmd_open_forces(world);
    if (!(has_forces && crmd_reserve_effects(world) && crmd_reserve_body(world)) && !crmd_out_of_memory(world, call))
        return none;
    const bool has_shape = def->shape.geometry.type != CRM_NO_GEOMETRY;
    crmd_solid solid;
    if (has_shape && !crmd_prepare_shape(world, call, &def->shape, def->type != CRM_STATIC, &solid)) return none;

    const int body = crm_slots_take(&world->bodies.slots);
    crmd_init_body(world, body, def);
    if (has_shape) crmd_attach_shape(world, body, &solid);
    return crmd_body_handle(world, body);
}

// Takes a body out of the simulation, but for its shapes' seats. Needs crmd_reserve_farewells first.
static void crmd_withdraw_body(crmd_world *world, int body) {
    crmd_break_pairs(world, body, 0);
    if (crmd_body_is(world, body, CRMD_IS_AWAKE)) crmd_retire_body(world, body);
}

crm_status crmd_body_destroy(crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || (!crmd_reserve_farewells(world, index) && !crmd_out_of_memory(world, CRMD_CALL(world))))
        return crmd_failure(world);
    crmd_remove_joints(world, index);
    crmd_withdraw_body(world, index);
    while (world->bodies.rigid[index].first_shape) crmd_detach_shape(world, world->bodies.rigid[index].first_shape);
    world->bodies.stride[index].flags = 0;
    crm_slots_free(&world->bodies.slots, index);
    return CRM_OK;
}

bool crmd_body_exists(const crmd_world *world, crmd_body body) {
    return world && crm_slots_find(&world->bodies.slots, world->tag, body.id);
}

int crmd_body_shapes(const crmd_world *world, crmd_body body, crmd_shape *shapes, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_room(CRMD_CALL(world), shapes, capacity)) return 0;
    for (int i = 0, shape = world->bodies.rigid[index].first_shape; shape && i < capacity;
         shape = world->shapes.solid[shape].next)
        shapes[i++] = crmd_shape_handle(world, shape);
    return world->bodies.rigid[index].shape_count;
}

static bool crmd_has_plane(const crmd_world *world, int body) {
    for (int shape = world->bodies.rigid[body].first_shape; shape; shape = world->shapes.solid[shape].next)
        if (world->shapes.solid[shape].type == CRM_PLANE) return true;
    return false;
}

// Makes sure that a body can leave the simulation and enter it as one that moves or does not.
static bool crmd_reserve_reentry(crmd_world *world, crm_call call, int body, bool moves) {
    return (crmd_reserve_farewells(world, body) &&
            crmd_reserve_seats(world, world->bodies.rigid[body].shape_count, moves, crmd_has_plane(world, body))) ||
           crmd_out_of_memory(world, call);
}

static void crmd_seat_body(crmd_world *world, int body) {
    if (crmd_body_is(world, body, CRMD_IS_DISABLED)) return;
    for (int shape = world->bodies.rigid[body].first_shape; shape; shape = world->shapes.solid[shape].next)
        crmd_seat_shape(world, shape);
}

crm_body_type crmd_body_type(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || crmd_body_is(world, index, CRMD_IS_DYNAMIC)) return CRM_DYNAMIC;
    return crmd_body_is(world, index, CRMD_IS_KINEMATIC) ? CRM_KINEMATIC : CRM_STATIC;
}

crm_status crmd_body_set_type(crmd_world *world, crmd_body body, crm_body_type type) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_type(CRMD_CALL(world), "type", &type)) return crmd_failure(world);
    if (type == crmd_body_type(world, body)) return CRM_OK;
    if (type == CRM_DYNAMIC && crmd_has_plane(world, index) &&
        !crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "type is dynamic, but the body has a plane"))
        return crmd_failure(world);
    if (type == CRM_DYNAMIC && crmd_has_terrain(world, index) &&
        !crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "type is dynamic, but the body has terrain"))
        return crmd_failure(world);
    if (!crmd_reserve_reentry(world, CRMD_CALL(world), index, type != CRM_STATIC)) return crmd_failure(world);

    // Its solid pairs may change sides, so they are made anew. It stays inside the sensors that still see it.
    for (int edge = world->bodies.rigid[index].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (!(world->pairs.flags[edge / 2] & CRMD_SENSING)) crmd_break_pair(world, edge / 2);
    }
    if (crmd_body_is(world, index, CRMD_IS_AWAKE)) crmd_retire_body(world, index);
    crmd_set_body_flag(world, index, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC, false);
    crmd_set_body_flag(world, index, crmd_type_flag(type), true);
    crmd_motion *velocity = &world->bodies.velocity[index];
    const crmd_vec center = world->bodies.place[index].frame.position;
    world->bodies.rigid[index].arrival = 0;
    crmd_reweigh(world, index);
    velocity->linear = crmd_motion_at(velocity, crmd_sub(world->bodies.place[index].frame.position, center));
    if (type == CRM_STATIC) CRM_CLEAR(*velocity);
    crmd_apply_mass(world, index);
    crmd_seat_body(world, index);
    for (int shape = world->bodies.rigid[index].first_shape; shape; shape = world->shapes.solid[shape].next) {
        crmd_review_shape(world, shape);
        crmd_reintroduce_shape(world, shape);
    }
    crmd_review_joints(world, index);
    crmd_wake(world, index);
    return CRM_OK;
}

bool crmd_body_is_enabled(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index && !crmd_body_is(world, index, CRMD_IS_DISABLED);
}

crm_status crmd_body_set_enabled(crmd_world *world, crmd_body body, bool enabled) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    if (enabled != crmd_body_is(world, index, CRMD_IS_DISABLED)) return CRM_OK;
    if (!crmd_reserve_reentry(world, CRMD_CALL(world), index,
                              crmd_body_is(world, index, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)))
        return crmd_failure(world);
    crmd_withdraw_body(world, index);
    for (int shape = world->bodies.rigid[index].first_shape; shape; shape = world->shapes.solid[shape].next)
        crmd_unseat_shape(world, shape);
    crmd_set_body_flag(world, index, CRMD_IS_DISABLED, !enabled);
    crmd_seat_body(world, index);
    crmd_review_joints(world, index);
    crmd_wake(world, index);
    return CRM_OK;
}

bool crmd_body_is_awake(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index && crmd_body_is(world, index, CRMD_IS_AWAKE);
}

crm_status crmd_body_set_awake(crmd_world *world, crmd_body body, bool awake) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    if (awake) {
        (crmd_body_is(world, index, CRMD_IS_KINEMATIC) ? crmd_rouse_around : crmd_rouse)(world, index);
        return CRM_OK;
    }
    if (crmd_body_is(world, index, CRMD_IS_AWAKE)) crmd_lull_island(world, index);
    crmd_spoil_pairs(world, index);
    crmd_note_sleeper(world);
    return CRM_OK;
}

bool crmd_body_never_sleeps(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index && crmd_body_is(world, index, CRMD_NEVER_SLEEPS);
}

crm_status crmd_body_set_never_sleep(crmd_world *world, crmd_body body, bool never_sleep) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    crmd_set_body_flag(world, index, CRMD_NEVER_SLEEPS, never_sleep);
    if (never_sleep) crmd_rouse(world, index);
    return CRM_OK;
}

crmd_mass crmd_body_mass(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    crmd_rigid rigid;
    CRM_CLEAR(rigid);
    if (index) rigid = world->bodies.rigid[index];
    if (!index || crmd_body_is(world, index, CRMD_IS_DYNAMIC | CRMD_OWN_MASS)) return rigid.mass;
    rigid.natural = crmd_natural_mass(world, index);
    return crmd_mass_in_use(&rigid);
}

crm_status crmd_body_set_mass(crmd_world *world, crmd_body body, const crmd_mass *mass) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    if (mass &&
        !(crm_check_positive(call, "mass", mass->mass) && crmd_check_point(world, call, "center", mass->center) &&
          crm_check_floats(call, "inertia", &mass->inertia, sizeof mass->inertia, 1e30f) &&
          (crmd_inertia_is_valid(mass->inertia) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "inertia must be positive about every axis, or zero"))))
        return crmd_failure(world);
    if (mass) world->bodies.rigid[index].mass = *mass;
    world->bodies.rigid[index].given_mass = 0;
    crmd_set_body_flag(world, index, CRMD_OWN_MASS, mass != NULL);
    crmd_reweigh(world, index);
    crmd_disturb(world, index);
    return CRM_OK;
}

uint32_t crmd_body_locks(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.rigid[index].locks : 0;
}

crm_status crmd_body_set_locks(crmd_world *world, crmd_body body, uint32_t locks) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_locks(CRMD_CALL(world), locks)) return crmd_failure(world);
    world->bodies.rigid[index].locks = locks;
    crmd_set_body_flag(world, index, CRMD_HAS_LOCKS, locks != 0);
    crmd_apply_mass(world, index);
    crmd_disturb(world, index);
    return CRM_OK;
}

void *crmd_body_user_data(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.rigid[index].user_data : NULL;
}

crm_status crmd_body_set_user_data(crmd_world *world, crmd_body body, void *user_data) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    world->bodies.rigid[index].user_data = user_data;
    return CRM_OK;
}

// A touching pair as the body on one side of it feels it.
static crmd_contact crmd_describe_contact(const crmd_world *world, int index, int side) {
    const crmd_pair *pair = &world->pairs.pair[index];
    const bool solved = (world->pairs.flags[index] & CRMD_POINTS) != 0;
    const crmd_forces *forces = solved ? &crmd_patch_of(world, index)->forces : NULL;
    crmd_meeting meeting;
    if (solved) {
        crmd_recall_meeting(world, index, world->bodies.place, &meeting);
    } else {
        crmd_hint hint = pair->hint;
        crmd_meeting_place(world, index, &meeting);
        crmd_meet(world, pair, CRMD_MARGIN * pair->slop, &hint, &meeting);
    }
    const float push = solved ? crmd_patch_push(crmd_patch_of(world, index)) : 0, sign = side ? 1.0f : -1.0f;
    crmd_contact contact = {crmd_shape_handle(world, pair->shape[side]),
                            crmd_shape_handle(world, pair->shape[1 - side]),
                            crmd_body_handle(world, world->pairs.ends[index].body[1 - side]),
                            meeting.body[1].position,
                            crmd_scale(meeting.normal, sign),
                            crmd_zero(),
                            pair->part,
                            meeting.gap};
    for (int i = 0; i < meeting.count; i++)
        contact.point = crmd_add_scaled(contact.point, crmd_meeting_arm(world, pair, &meeting, i, 1),
                                        push > 0 ? forces->push[i] / push : 1 / (float)meeting.count);
    if (solved) contact.force = crmd_scale(crmd_add_scaled(forces->friction, meeting.normal, push), sign);
    return contact;
}

int crmd_body_contacts(const crmd_world *world, crmd_body body, crmd_contact *contacts, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_room(CRMD_CALL(world), contacts, capacity)) return 0;
    int count = 0;
    for (int edge = world->bodies.rigid[index].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if ((world->pairs.flags[edge / 2] & (CRMD_TOUCHING | CRMD_SENSING)) != CRMD_TOUCHING) continue;
        if (count < capacity) contacts[count] = crmd_describe_contact(world, edge / 2, edge % 2);
        count++;
    }
    return count;
}
