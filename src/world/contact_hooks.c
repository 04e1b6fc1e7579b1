// While a hook runs, the public functions refuse what is unsafe: see crmd_check_outside_hook.
#include "world/contact_hooks.h"

#include "world/checks.h"
#include "world/pairings.h"

bool crmd_filter_admits(crmd_world *world, int pair) {
    const crmd_contact_hooks *hooks = &world->hooks.given;
    const int side = hooks->filter ? crmd_asking_side(world, pair, CRM_HOOK_FILTER) : -1;
    if (side < 0) return true;
    const int *shape = world->pairs.pair[pair].shape;
    world->hooks.running = true;
    const bool admitted = hooks->filter(hooks->user, world, crmd_shape_handle(world, shape[side]),
                                        crmd_shape_handle(world, shape[1 - side]));
    world->hooks.running = false;
    return admitted;
}

static bool crmd_check_collision(const crmd_world *world, const crmd_collision *collision) {
    const crm_call call = crmd_call_in(world, "the pre_solve hook");
    return crm_check_range(call, "friction", collision->friction, 0, CRMD_MAX_PAIRING_FRICTION) &&
           crm_check_range(call, "static_friction", collision->static_friction, 0, CRMD_MAX_PAIRING_FRICTION) &&
           crm_check_range(call, "restitution", collision->restitution, 0, 1) &&
           crmd_check_velocity(world, call, "surface_velocity", collision->surface_velocity) &&
           crm_check_not_negative(call, "max_impulse", collision->max_impulse);
}

bool crmd_call_pre_solve(crmd_world *world, crmd_collision *collision) {
    const crmd_collision given = *collision;
    world->hooks.running = true;
    const bool admitted = world->hooks.given.pre_solve(world->hooks.given.user, world, collision);
    if (!crmd_check_collision(world, collision)) *collision = given;
    world->hooks.running = false; // only now, since the log is game code too
    if (collision->friction != given.friction && collision->static_friction == given.static_friction)
        collision->static_friction = collision->friction;
    collision->static_friction = crm_max(collision->static_friction, collision->friction);
    return admitted;
}
