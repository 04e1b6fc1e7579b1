// The limits of what a game may pass in. They are far wider than any game needs, and keep every product finite.
#include "world/checks.h"

#include "geometry/convex.h"
#include "world/terrain.h"
#include "world/tuning.h"

#include <string.h>

// The largest angle or component of a rotation, and the largest coefficient of friction or resistance.
#define CRMD_MAX_ROTATION 1e6f
#define CRMD_MAX_COEFFICIENT 1e6f

int crmd_find_slot(const crmd_world *world, const char *function, const crm_slots *slots, const char *field,
                   uint64_t handle) {
    const int index = crm_slots_find(slots, world->tag, handle);
    if (!index)
        crm_fail(crmd_call_in(world, function), CRM_BAD_HANDLE, "%s (id 0x%llx) %s", field, (unsigned long long)handle,
                 crm_handle_error(world->tag, handle));
    return index;
}

bool crmd_out_of_memory(crmd_world *world, crm_call call) { return crm_fail_for_memory(call, &world->memory); }

bool crmd_check_point(const crmd_world *world, crm_call call, const char *field, crmd_vec point) {
    return crm_check_floats(call, field, &point, sizeof point, CRMD_MAX_LENGTH * world->unit);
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

bool crmd_check_geometry(const crmd_world *world, crm_call call, const crmd_geometry *geometry) {
    return crmd_check_convex(call, geometry, crmd_allowed_lengths(world));
}

bool crmd_check_shape_def(const crmd_world *world, crm_call call, const crmd_shape_def *def, bool dynamic) {
    const unsigned type = crmd_unchecked_type(&def->geometry);
    // Terrain is checked as it is built.
    const bool terrain = type < CRMD_GEOMETRY_TYPES && crmd_is_terrain((crm_geometry_type)type);
    if (terrain && dynamic)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry is terrain, which a dynamic body cannot have");
    if ((!terrain && !crmd_check_geometry(world, call, &def->geometry)) ||
        !crmd_check_point(world, call, "shape position", def->position) ||
        !crmd_check_rotation(call, "shape rotation", def->rotation) || !crmd_check_material(call, def->material))
        return false;
    return !dynamic || crmd_may_be_dynamic(def->geometry.type) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "geometry is a plane, which a dynamic body cannot have");
}

bool crmd_check_count(crm_call call, const char *field, int count, int low, int high) {
    return (count >= low && count <= high) ||
           crm_fail(call, CRM_BAD_ARGUMENT, "%s is %d, but must be between %d and %d", field, count, low, high);
}
