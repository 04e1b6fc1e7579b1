// The public functions that make and destroy bodies, change what kind of body one is, and list its contacts.
#include "dynamics/body.h"
#include "api/shape.h"
#include "base/assert.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/slots.h"
#include "collision/contact.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "collision/terrain_build.h"
#include "collision/world_manifold.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/mass.h"
#include "features/forces/records.h"
#include "geometry/convex_kinds.h"
#include "geometry/manifold.h"
#include "math/frame.h"
#include "math/principal_inertia.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/rules.h"
#include "world/sleep.h"
#include "world/tuning.h"

static bool crmd_check_body_def(const crmd_world *world, crm_call call, const crmd_body_def *def) {
    return crmd_check_type(call, "type", &def->type) && crmd_check_point(world, call, "position", def->position) &&
           crmd_check_rotation(call, "rotation", def->rotation) &&
           crmd_check_velocity(world, call, "velocity", def->velocity) &&
           crmd_check_spin(call, "angular_velocity", def->angular_velocity) &&
           (def->mass == 0 || crm_check_positive(call, "mass", def->mass)) &&
           CRM_CHECK_FINITE(call, "constant_force", def->constant_force) &&
           crm_check_not_negative(call, "linear_damping", def->linear_damping) &&
           crm_check_not_negative(call, "angular_damping", def->angular_damping) &&
           crm_check_not_negative(call, "sleep_speed", def->sleep_speed) && crmd_check_locks(call, def->locks) &&
           (crmd_effects_are_none(&def->effects) || crmd_check_effects(world, call, &def->effects)) &&
           (def->shape.geometry.type == CRM_NO_GEOMETRY ||
            crmd_check_shape_def(world, call, &def->shape, def->type == CRM_DYNAMIC));
}

static void crmd_init_body(crmd_world *world, int body, const crmd_body_def *def) {
    crmd_body_table *bodies = &world->bodies;
    crmd_body_record *record = &bodies->record[body];
    CRM_CLEAR(*record);
    CRM_CLEAR(bodies->sweep[body]);
    CRM_CLEAR(bodies->load[body]);
    CRM_CLEAR(bodies->velocity[body]);
    CRM_CLEAR(bodies->substeps[body]);
    bodies->local_center[body] = bodies->rest_velocity[body] = crmd_zero();
    bodies->transform[body] = bodies->start_transform[body] =
        crmd_dframe_make(crmd_import_point(world, def->position), crmd_rot_import(def->rotation));
    bodies->sweep[body].flags = crmd_type_flag(def->type);
    bodies->sweep[body].min_extent = CRM_HUGE;
    crmd_set_body_flag(world, body, CRMD_IS_DISABLED, def->disabled);
    crmd_set_body_flag(world, body, CRMD_NEVER_SLEEPS, def->never_sleep);
    crmd_set_body_flag(world, body, CRMD_HAS_LOCKS, def->locks != 0);
    crmd_store_sleep_speed(world, body, def->sleep_speed);
    record->locks = def->locks;
    record->rules = def->stop_at_hit ? (uint32_t)CRMD_STOPS_AT_HIT : 0;
    record->given_mass = def->mass;
    record->user_data = def->user_data;
    record->constant_force = bodies->load[body].force = def->constant_force;
    bodies->load[body].linear_damping = def->linear_damping;
    bodies->load[body].angular_damping = def->angular_damping;
    if (world->forces) crmd_init_effects(world, body, &def->effects);
    if (def->asleep) crmd_invalidate_sleeping_field_forces(world);
    if (def->type != CRM_STATIC && !def->asleep) {
        bodies->velocity[body].linear = def->velocity;
        bodies->velocity[body].angular = def->angular_velocity;
        crmd_wake_island(world, body);
    }
    crmd_apply_mass(world, body);
}

crmd_body crmd_body_create(crmd_world *world, const crmd_body_def *def) {
    const crmd_body none = {0};
    if (!CRMD_OUTSIDE_HOOK(world)) return none;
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
    const bool has_forces = crmd_effects_are_none(&def->effects) || crmd_enable_forces(world);
    if (!(has_forces && crmd_reserve_effects(world) && crmd_reserve_body(world)) && !crmd_out_of_memory(world, call))
        return none;
    const bool has_shape = def->shape.geometry.type != CRM_NO_GEOMETRY;
    crmd_prepared_shape shape;
    if (has_shape && !crmd_prepare_shape(world, call, &def->shape, def->type != CRM_STATIC, &shape)) return none;

    const int body = crm_slots_take(&world->bodies.slots);
    crmd_init_body(world, body, def);
    if (has_shape) crmd_attach_prepared(world, body, &shape);
    return crmd_body_handle(world, body);
}

// Takes a body out of the simulation, but for its shapes' proxies. Needs crmd_reserve_end_events first.
static void crmd_remove_from_simulation(crmd_world *world, int body) {
    crmd_break_pairs(world, body, 0);
    if (crmd_body_is(world, body, CRMD_IS_AWAKE)) crmd_deactivate_body(world, body);
}

crm_status crmd_body_destroy(crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || (!crmd_reserve_end_events(world, index) && !crmd_out_of_memory(world, CRMD_CALL(world))))
        return crmd_failure(world);
    crmd_remove_joints(world, index);
    crmd_forget_ignored_pairs(world, index);
    crmd_remove_from_simulation(world, index);
    while (world->bodies.record[index].first_shape) crmd_detach_shape(world, world->bodies.record[index].first_shape);
    world->bodies.sweep[index].flags = 0;
    crm_slots_free(&world->bodies.slots, index);
    return CRM_OK;
}

bool crmd_body_exists(const crmd_world *world, crmd_body body) {
    return world && crm_slots_find(&world->bodies.slots, world->tag, body.id);
}

int crmd_body_shapes(const crmd_world *world, crmd_body body, crmd_shape *shapes, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_output_array(CRMD_CALL(world), shapes, capacity)) return 0;
    for (int i = 0, shape = world->bodies.record[index].first_shape; shape && i < capacity;
         shape = world->shapes.record[shape].next)
        shapes[i++] = crmd_shape_handle(world, shape);
    return world->bodies.record[index].shape_count;
}

crmd_shape crmd_body_shape(const crmd_world *world, crmd_body body) {
    const crmd_shape none = {0};
    const int index = CRMD_FIND_BODY(world, body);
    const int shape = index ? world->bodies.record[index].first_shape : 0;
    return shape ? crmd_shape_handle(world, shape) : none;
}

crmd_bounds crmd_body_bounds(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_bounds_make(crmd_zero(), crmd_zero());
    if (!world->bodies.record[index].first_shape)
        return crmd_bounds_make(crmd_body_position(world, body), crmd_body_position(world, body));
    crmd_bounds bounds = crmd_bounds_empty();
    for (int shape = world->bodies.record[index].first_shape; shape; shape = world->shapes.record[shape].next)
        bounds = crmd_bounds_join(bounds, crmd_shape_bounds(world, crmd_shape_handle(world, shape)));
    return bounds;
}

static bool crmd_has_plane(const crmd_world *world, int body) {
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next)
        if (crmd_is_unbounded(world->shapes.record[shape].type)) return true;
    return false;
}

// Makes sure that a body can leave the simulation and enter it as one that moves or does not.
static bool crmd_reserve_reentry(crmd_world *world, crm_call call, int body, bool moves) {
    return (crmd_reserve_end_events(world, body) &&
            crmd_reserve_proxies(world, world->bodies.record[body].shape_count, moves, crmd_has_plane(world, body))) ||
           crmd_out_of_memory(world, call);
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

    // Its pairs other than sensors may change sides, so they are made anew. It stays inside the sensors that still see
    // it.
    for (int edge = world->bodies.record[index].first_edge, next; edge; edge = next) {
        next = crmd_next_edge(world, edge);
        if (!(world->pairs.flags[edge / 2] & CRMD_PAIR_SENSOR)) crmd_break_pair(world, edge / 2);
    }
    if (crmd_body_is(world, index, CRMD_IS_AWAKE)) crmd_deactivate_body(world, index);
    crmd_set_body_flag(world, index, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC, false);
    crmd_set_body_flag(world, index, crmd_type_flag(type), true);
    for (int edge = world->bodies.record[index].first_joint; edge; edge = crmd_next_joint(world, edge))
        crmd_set_local_anchor(world, edge / 2, edge % 2, crmd_local_anchor(world, edge / 2, edge % 2));
    crmd_velocity *velocity = &world->bodies.velocity[index];
    const crmd_dvec center = world->bodies.transform[index].position;
    world->bodies.record[index].target_time = 0;
    crmd_update_mass(world, index);
    velocity->linear = crmd_point_velocity(velocity, crmd_offset_from(center, world->bodies.transform[index].position));
    if (type == CRM_STATIC) CRM_CLEAR(*velocity);
    crmd_apply_mass(world, index);
    crmd_create_proxies(world, index);
    for (int shape = world->bodies.record[index].first_shape; shape; shape = world->shapes.record[shape].next) {
        crmd_update_shape_pairs(world, shape);
        crmd_touch_proxy(world, shape);
    }
    crmd_update_joints_of(world, index);
    crmd_wake_island(world, index);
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
    crmd_remove_from_simulation(world, index);
    for (int shape = world->bodies.record[index].first_shape; shape; shape = world->shapes.record[shape].next)
        crmd_destroy_proxy(world, shape);
    crmd_set_body_flag(world, index, CRMD_IS_DISABLED, !enabled);
    crmd_create_proxies(world, index);
    crmd_update_joints_of(world, index);
    crmd_wake_island(world, index);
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
        if (crmd_body_is(world, index, CRMD_IS_KINEMATIC))
            crmd_wake_with_neighbors(world, index);
        else
            crmd_wake_body(world, index);
        return CRM_OK;
    }
    // Terrain that was moving keeps the pairs of that motion until the next step, and an edit must know to look for
    // them.
    const bool was_moving = crmd_body_is(world, index, CRMD_IS_KINEMATIC) && crmd_body_is(world, index, CRMD_IS_AWAKE);
    for (int shape = world->bodies.record[index].first_shape; was_moving && shape;
         shape = world->shapes.record[shape].next)
        if (world->shapes.record[shape].terrain) crmd_touch_proxy(world, shape);
    if (crmd_body_is(world, index, CRMD_IS_AWAKE)) crmd_sleep_island(world, index);
    crmd_invalidate_pairs(world, index);
    crmd_invalidate_sleeping_field_forces(world);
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
    if (never_sleep) crmd_wake_body(world, index);
    return CRM_OK;
}

float crmd_body_sleep_speed(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? crmd_sleep_speed_of(world, index) : 0;
}

crm_status crmd_body_set_sleep_speed(crmd_world *world, crmd_body body, float sleep_speed) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_not_negative(CRMD_CALL(world), "sleep_speed", sleep_speed)) return crmd_failure(world);
    const float previous = crmd_sleep_speed_of(world, index);
    crmd_store_sleep_speed(world, index, sleep_speed);
    // Time spent under a higher speed does not show that it is at rest by this one.
    if (crmd_sleep_speed_of(world, index) < previous && crmd_body_is(world, index, CRMD_IS_DYNAMIC))
        crmd_wake_body(world, index);
    return CRM_OK;
}

crmd_mass crmd_body_mass(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    crmd_body_record record;
    CRM_CLEAR(record);
    if (index) record = world->bodies.record[index];
    if (!index || crmd_body_is(world, index, CRMD_IS_DYNAMIC | CRMD_HAS_CUSTOM_MASS)) return record.mass;
    record.shape_mass = crmd_mass_from_shapes(world, index);
    return crmd_mass_in_use(&record);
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
    if (mass) world->bodies.record[index].mass = *mass;
    world->bodies.record[index].given_mass = 0;
    crmd_set_body_flag(world, index, CRMD_HAS_CUSTOM_MASS, mass != NULL);
    crmd_update_mass(world, index);
    crmd_wake_and_invalidate(world, index);
    return CRM_OK;
}

uint32_t crmd_body_locks(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.record[index].locks : 0;
}

crm_status crmd_body_set_locks(crmd_world *world, crmd_body body, uint32_t locks) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_locks(CRMD_CALL(world), locks)) return crmd_failure(world);
    world->bodies.record[index].locks = locks;
    crmd_set_body_flag(world, index, CRMD_HAS_LOCKS, locks != 0);
    crmd_apply_mass(world, index);
    crmd_wake_and_invalidate(world, index);
    return CRM_OK;
}

void *crmd_body_user_data(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index ? world->bodies.record[index].user_data : NULL;
}

crm_status crmd_body_set_user_data(crmd_world *world, crmd_body body, void *user_data) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index) return crmd_failure(world);
    world->bodies.record[index].user_data = user_data;
    return CRM_OK;
}

// A touching pair as seen from the body on one side of it. Its point is the centre of pressure, or with no force the
// mean of the contact points.
static crmd_contact crmd_describe_contact(const crmd_world *world, int index, int side) {
    const crmd_pair *pair = &world->pairs.pair[index];
    CRM_ASSERT(world->pairs.flags[index] & CRMD_PAIR_TOUCHING);
    const bool solved = world->pairs.point_count[index] != 0;
    const crmd_contact_forces *forces = solved ? &crmd_contact_of(world, index)->forces : NULL;
    crmd_world_manifold manifold;
    if (solved) {
        crmd_cached_manifold(world, index, world->bodies.transform, &manifold);
    } else {
        crmd_axis_cache cache = pair->cache;
        crmd_manifold_set_frames(world, index, &manifold);
        crmd_collide_pair(world, pair, CRMD_SPECULATIVE_SLOPS * pair->slop, &cache, &manifold);
    }
    const float normal_force = solved ? crmd_contact_normal_force(crmd_contact_of(world, index)) : 0,
                sign = side ? 1.0f : -1.0f;
    crmd_contact contact = {crmd_shape_handle(world, pair->shape[side]),
                            crmd_shape_handle(world, pair->shape[1 - side]),
                            crmd_body_handle(world, world->pairs.bodies[index].body[1 - side]),
                            crmd_zero(),
                            crmd_scale(manifold.normal, sign),
                            crmd_zero(),
                            pair->part,
                            manifold.separation};
    for (int i = 0; i < manifold.count; i++)
        contact.point =
            crmd_add_scaled(contact.point, crmd_manifold_arm(world, pair, &manifold, i, 1),
                            normal_force > 0 ? forces->normal[i] / normal_force : 1 / (float)manifold.count);
    contact.point = crmd_export_point(world, crmd_point_at(manifold.body[1].position, contact.point));
    if (solved) contact.force = crmd_scale(crmd_add_scaled(forces->friction, manifold.normal, normal_force), sign);
    return contact;
}

int crmd_body_contacts(const crmd_world *world, crmd_body body, crmd_contact *contacts, int capacity) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crm_check_output_array(CRMD_CALL(world), contacts, capacity)) return 0;
    int count = 0;
    for (int edge = world->bodies.record[index].first_edge; edge; edge = crmd_next_edge(world, edge)) {
        if ((world->pairs.flags[edge / 2] & (CRMD_PAIR_TOUCHING | CRMD_PAIR_SENSOR)) != CRMD_PAIR_TOUCHING ||
            world->pairs.role[edge / 2] == CRMD_TERRAIN_PAIR)
            continue;
        if (count < capacity) contacts[count] = crmd_describe_contact(world, edge / 2, edge % 2);
        count++;
    }
    return count;
}
