// Changes a body between steps, for the public functions and the features alike.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "math/vector.h"
#include "world/records.h"
#include "world/world.h"

CRM_INLINE uint32_t crmd_type_flag(crm_body_type type) {
    if (type == CRM_DYNAMIC) return CRMD_IS_DYNAMIC;
    return type == CRM_KINEMATIC ? CRMD_IS_KINEMATIC : 0;
}

CRM_INLINE void crmd_set_body_flag(crmd_world *world, int body, uint32_t flag, bool set) {
    uint32_t *flags = &world->bodies.sweep[body].flags;
    *flags = set ? *flags | flag : *flags & ~flag;
}

// Zero means the default.
CRM_INLINE void crmd_store_sleep_speed(crmd_world *world, int body, float sleep_speed) {
    world->bodies.sleep_speed[body] = sleep_speed;
    crmd_set_body_flag(world, body, CRMD_HAS_SLEEP_SPEED, sleep_speed > 0);
}

// Gives a body a velocity that the game has chosen. Setting the one that it has keeps its manifolds.
CRM_INTERNAL crm_status crmd_set_velocity(crmd_world *world, int body, crmd_vec linear, crmd_spin angular);

// From a body's centre of mass to a point in the world.
CRM_INLINE crmd_vec crmd_arm_to(const crmd_world *world, int body, crmd_dvec point) {
    return crmd_offset_from(world->bodies.transform[body].position, point);
}

CRM_INLINE bool crmd_is_enabled_dynamic(const crmd_world *world, int body) {
    return crmd_body_is(world, body, CRMD_IS_DYNAMIC) && !crmd_body_is(world, body, CRMD_IS_DISABLED);
}

// Adds a force and a torque for the next step, and wakes the body. Does nothing unless it is dynamic and enabled.
CRM_INTERNAL crm_status crmd_add_load(crmd_world *world, int body, crmd_vec force, crmd_spin torque);
