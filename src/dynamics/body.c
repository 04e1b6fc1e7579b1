// A change wakes a body only if it has an effect, so a game may set the same velocity or a zero force in every frame.
#include "dynamics/body.h"

#include "base/memory.h"
#include "math/principal_inertia.h"
#include "world/sleep.h"

crm_status crmd_set_velocity(crmd_world *world, int body, crmd_vec linear, crmd_spin angular) {
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC | CRMD_IS_KINEMATIC)) return CRM_OK;
    const uint32_t locks = crmd_body_is(world, body, CRMD_IS_DYNAMIC) ? world->bodies.record[body].locks : 0;
    crmd_velocity *velocity = &world->bodies.velocity[body];
    const crmd_velocity change = {crmd_sub(linear, velocity->linear), crmd_spin_sub(angular, velocity->angular)};
    velocity->linear = crmd_vec_unlocked(linear, locks);
    velocity->angular = crmd_spin_unlocked(angular, locks);
    world->bodies.record[body].target_time = 0;
    if (!crmd_velocity_is_zero(&change))
        crmd_wake_and_invalidate(world, body);
    else if (!crmd_velocity_is_zero(velocity))
        crmd_wake_body(world, body);
    else if (!crmd_body_is(world, body, CRMD_IS_AWAKE))
        CRM_CLEAR(*velocity); // it only underflowed to zero, and a sleeping body's must be exactly that
    return CRM_OK;
}

crm_status crmd_add_load(crmd_world *world, int body, crmd_vec force, crmd_spin torque) {
    const crmd_velocity added = {force, torque};
    if (!crmd_is_enabled_dynamic(world, body) || crmd_velocity_is_zero(&added)) return CRM_OK;
    crmd_load *load = &world->bodies.load[body];
    load->force = crmd_add(load->force, force);
    load->torque = crmd_spin_add(load->torque, torque);
    crmd_set_body_flag(world, body, CRMD_HAS_APPLIED_FORCE, true);
    crmd_wake_body(world, body);
    return CRM_OK;
}
