// The limits of what a game may pass in. They are far wider than any game needs, and keep every product finite.
#include "world/checks.h"

#include "geometry/convex.h"
#include "geometry/scale.h"
#include "world/shared_geometry.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <stdio.h>
#include <string.h>

// The largest angle or component of a rotation, and the largest coefficient of friction or resistance.
#define CRMD_MAX_ROTATION 1e6f
#define CRMD_MAX_COEFFICIENT 1e6f

crm_call crmd_call_for_item(crmd_item_call *item, crm_call call, const char *array, int index) {
    (void)snprintf(item->name, sizeof item->name, "%s: %s[%d]", call.function, array, index);
    call.function = item->name;
    return call;
}

bool crmd_check_outside_hook(const crmd_world *world, const char *function) {
    return !world->hooks.running ||
           crm_fail(crmd_call_in(world, function), CRM_BAD_ARGUMENT,
                    "it was called from a contact hook, which may only read bodies and shapes: do this after the step");
}

int crmd_find_slot(const crmd_world *world, const char *function, const crm_slots *slots, const char *field,
                   uint64_t handle) {
    return crmd_check_outside_hook(world, function) ? crmd_find_slot_to_read(world, function, slots, field, handle) : 0;
}

int crmd_find_slot_to_read(const crmd_world *world, const char *function, const crm_slots *slots, const char *field,
                           uint64_t handle) {
    const int index = crm_slots_find(slots, world->tag, handle);
    if (!index)
        crm_fail(crmd_call_in(world, function), CRM_BAD_HANDLE, "%s (id 0x%llx) %s", field, (unsigned long long)handle,
                 crm_handle_error(world->tag, handle));
    return index;
}

bool crmd_out_of_memory(crmd_world *world, crm_call call) { return crm_fail_for_memory(call, &world->memory); }

bool crmd_check_point(const crmd_world *world, crm_call call, const char *field, crmd_vec point) {
    return crm_check_floats(call, field, &point, sizeof point, CRMD_MAX_COORDINATE * world->unit);
}

bool crmd_check_velocity(const crmd_world *world, crm_call call, const char *field, crmd_vec velocity) {
    return crm_check_floats(call, field, &velocity, sizeof velocity, CRMD_MAX_SPEED * world->unit);
}

bool crmd_check_spin(crm_call call, const char *field, crmd_spin spin) {
    return crm_check_floats(call, field, &spin, sizeof spin, CRMD_MAX_SPEED);
}

bool crmd_check_rotation(crm_call call, const char *field, crmd_rotation rotation) {
    return crm_check_floats(call, field, &rotation, sizeof rotation, CRMD_MAX_ROTATION);
}

bool crmd_check_size(const crmd_world *world, crm_call call, const char *field, float size) {
    return crmd_check_length(call, field, size, crmd_allowed_lengths(world));
}

bool crmd_check_type(crm_call call, const char *field, const crm_body_type *type) {
    unsigned value = 0;
    memcpy(&value, type, sizeof *type);
    return value <= CRM_KINEMATIC ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s is %d, which is no crm_body_type", field, (int)value);
}

bool crmd_check_locks(crm_call call, uint32_t locks) {
    return locks < 2 * CRM_LOCK_TURN_Z ||
           crm_fail(call, CRM_BAD_ARGUMENT, "locks is %lu, which has bits that are no CRM_LOCK_", (unsigned long)locks);
}

bool crmd_check_material(crm_call call, const crm_material *material) {
    return !material ||
           (crm_check_not_negative(call, "material.density", material->density) &&
            crm_check_range(call, "material.friction", material->friction, 0, CRMD_MAX_COEFFICIENT) &&
            crm_check_range(call, "material.static_friction", material->static_friction, 0, CRMD_MAX_COEFFICIENT) &&
            crm_check_range(call, "material.restitution", material->restitution, 0, 1) &&
            crm_check_range(call, "material.rolling_resistance", material->rolling_resistance, 0,
                            CRMD_MAX_COEFFICIENT) &&
            crm_check_range(call, "material.spin_friction", material->spin_friction, 0, CRMD_MAX_COEFFICIENT) &&
            crm_check_not_negative(call, "material.softness", material->softness) &&
            crm_check_range(call, "material.kick", material->kick, 0, CRMD_MAX_SPEED) &&
            crm_check_range(call, "material.surface_speed", material->surface_speed, -CRMD_MAX_SPEED, CRMD_MAX_SPEED));
}

bool crmd_check_max_impulse(crm_call call, float max_impulse, bool terrain) {
    return crm_check_not_negative(call, "max_impulse", max_impulse) &&
           (!terrain || max_impulse == 0 ||
            crm_fail(call, CRM_BAD_ARGUMENT,
                     "max_impulse is %g, but terrain cannot give way: make what should a shape of its own",
                     (double)max_impulse));
}

bool crmd_check_hooks(crm_call call, uint32_t hooks) {
    return hooks <= CRMD_ALL_HOOKS ||
           crm_fail(call, CRM_BAD_ARGUMENT, "hooks is %lu, which has bits that are no CRM_HOOK_", (unsigned long)hooks);
}

// Whether it is one of the types that no shape has, since they stand for pieces or for terrain.
static bool crmd_is_composite(const crmd_geometry *geometry) {
    const unsigned type = crmd_unchecked_type(geometry);
    return type == CRM_SIMPLE_POLYGON || type == CRM_COMPOUND || type == CRM_SHARED_GEOMETRY;
}

bool crmd_check_single_convex(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    if (crmd_is_composite(geometry))
        return crm_fail(call, CRM_BAD_ARGUMENT,
                        "geometry is a compound, a simple polygon or shared, but must be one convex shape");
    return crmd_check_convex(call, geometry, range);
}

bool crmd_check_geometry(const crmd_world *world, crm_call call, const crmd_geometry *geometry) {
    return crmd_check_single_convex(call, geometry, crmd_allowed_lengths(world));
}

bool crmd_geometry_is_terrain(const crmd_geometry *geometry) {
    const crmd_shared_geometry *shared = crmd_shared_of(geometry);
    if (shared) return crmd_is_terrain(shared->terrain.type);
    const unsigned type = crmd_unchecked_type(geometry);
    return type < CRMD_GEOMETRY_TYPES && crmd_is_terrain((crm_geometry_type)type);
}

bool crmd_is_plain_convex(const crmd_shape_def *def) {
    return !crmd_is_composite(&def->geometry) && !crmd_geometry_is_terrain(&def->geometry) &&
           crmd_scale_is_one(crmd_complete_scale(def->scale));
}

bool crmd_check_scale(crm_call call, crmd_vec scale) {
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float size = crm_abs(crmd_at(scale, axis));
        if (!(size >= CRMD_MIN_SCALE && size <= CRMD_MAX_SCALE))
            return crm_fail(call, CRM_BAD_ARGUMENT, "scale.%c is %g, but its size must be between %g and %g",
                            "xyz"[axis], (double)crmd_at(scale, axis), (double)CRMD_MIN_SCALE, (double)CRMD_MAX_SCALE);
    }
    return true;
}

static bool crmd_check_shared(const crmd_world *world, crm_call call, const crmd_shared_geometry *shared) {
    if (!shared) return crm_check_not_null(call, "the shared geometry", shared);
    return shared->unit == world->unit ||
           crm_fail(call, CRM_BAD_ARGUMENT, "the shared geometry has a units_per_meter of %g, but the world has %g",
                    (double)shared->unit, (double)world->unit);
}

bool crmd_check_shape_def(const crmd_world *world, crm_call call, const crmd_shape_def *def, bool dynamic) {
    const unsigned type = crmd_unchecked_type(&def->geometry);
    if (type == CRM_SHARED_GEOMETRY && !crmd_check_shared(world, call, crmd_shared_of(&def->geometry))) return false;
    if (dynamic && crmd_geometry_is_terrain(&def->geometry))
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry is terrain, which a dynamic body cannot have");
    if (!crmd_check_scale(call, crmd_complete_scale(def->scale)) ||
        (crmd_is_plain_convex(def) && !crmd_check_geometry(world, call, &def->geometry)) ||
        !crmd_check_point(world, call, "shape position", def->position) ||
        !crmd_check_rotation(call, "shape rotation", def->rotation) || !crmd_check_material(call, def->material) ||
        !crmd_check_max_impulse(call, def->max_impulse, crmd_geometry_is_terrain(&def->geometry)) ||
        !crmd_check_velocity(world, call, "surface_velocity", def->surface_velocity) ||
        !crmd_check_hooks(call, def->hooks))
        return false;
    return !dynamic || type != CRM_PLANE ||
           crm_fail(call, CRM_BAD_ARGUMENT, "geometry is a plane, which a dynamic body cannot have");
}

bool crmd_check_count(crm_call call, const char *field, int count, int low, int high) {
    return (count >= low && count <= high) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s is %d, but must be between %d and %d", field, count, low, high);
}
