// Checks effects and regions field by field. An enumeration is read through memcpy, since it may hold any number.
#include "features/forces/records.h"

#include "base/assert.h"
#include "base/fnv.h"
#include "base/memory.h"
#include "base/slots.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/tuning.h"

#include <string.h>

// About that of a ball.
#define CRMD_DEFAULT_DRAG_COEFFICIENT 0.5f

bool crmd_check_rate(crm_call call, const char *field, float value) {
    return crm_check_range(call, field, value, 0, CRMD_MAX_RATE);
}

static bool crmd_check_floor(const crmd_world *world, crm_call call, const crmd_floor *floor) {
    unsigned footing = 0;
    memcpy(&footing, &floor->footing, sizeof floor->footing);
    return (footing <= CRM_FLOOR_DRIVING ||
            crm_fail(call, CRM_BAD_ARGUMENT, "floor.footing is %d, which is no crm_footing", (int)footing)) &&
           crmd_check_rate(call, "floor.friction", floor->friction) &&
           (footing != CRM_NO_FLOOR || floor->friction == 0 ||
            crm_fail(call, CRM_BAD_ARGUMENT, "floor.friction is given, but floor.footing is CRM_NO_FLOOR")) &&
           crmd_check_rate(call, "floor.rolling_resistance", floor->rolling_resistance) &&
           crmd_check_rate(call, "floor.spin_friction", floor->spin_friction) &&
           crmd_check_rate(call, "floor.gravity", floor->gravity) &&
           crm_check_range(call, "floor.wheelbase", floor->wheelbase, 0, CRMD_MAX_LENGTH * world->unit) &&
           crm_check_range(call, "floor.steering", floor->steering, -CRM_PI, CRM_PI);
}

bool crmd_check_own_gravity(crm_call call, bool own, crmd_vec gravity) {
    return CRM_CHECK_FINITE(call, "gravity", gravity) &&
           (own || crmd_length_squared(gravity) == 0 ||
            crm_fail(call, CRM_BAD_ARGUMENT, "gravity is given, but own_gravity is false"));
}

bool crmd_check_effects(const crmd_world *world, crm_call call, const crmd_effects *effects) {
    return crmd_check_own_gravity(call, effects->own_gravity, effects->gravity) &&
           crmd_check_rate(call, "linear_drag", effects->linear_drag) &&
           crmd_check_rate(call, "quadratic_drag", effects->quadratic_drag) &&
           CRM_CHECK_FINITE(call, "thrust", effects->thrust) &&
           crmd_check_point(world, call, "thrust_point", effects->thrust_point) &&
           crm_check_not_negative(call, "brake", effects->brake) &&
           crm_check_not_negative(call, "brake_torque", effects->brake_torque) &&
           crmd_check_floor(world, call, &effects->floor);
}

// From `gravity` on, effects have no padding.
#define CRMD_EFFECT_BYTES (sizeof(crmd_effects) - offsetof(crmd_effects, gravity))

bool crmd_same_effects(const crmd_effects *a, const crmd_effects *b) {
    return a->own_gravity == b->own_gravity &&
           crm_same_bytes((const char *)a + offsetof(crmd_effects, gravity),
                          (const char *)b + offsetof(crmd_effects, gravity), CRMD_EFFECT_BYTES);
}

bool crmd_effects_are_none(const crmd_effects *effects) {
    crmd_effects none;
    CRM_CLEAR(none);
    return crmd_same_effects(effects, &none);
}

void crmd_init_effects(crmd_world *world, int body, const crmd_effects *effects) {
    CRM_ASSERT(world->forces && body < world->forces->table.capacity);
    world->forces->effects[body] = *effects;
    world->forces->roll[body] = crmd_zero();
    CRM_CLEAR(world->bodies.field_force[body]);
}

bool crmd_check_region(const crmd_world *world, crm_call call, const crmd_region_def *def) {
    if (!crm_check_not_null(call, "def", def)) return false;
    unsigned type = 0;
    memcpy(&type, &def->geometry.type, sizeof def->geometry.type);
    if (type != CRM_NO_GEOMETRY && type != CRM_BALL && type != CRM_BOX && type != CRM_PLANE)
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.type is %d, but a region is a ball, a box or a plane",
                        (int)type);
    return (type == CRM_NO_GEOMETRY || crmd_check_geometry(world, call, &def->geometry)) &&
           crmd_check_point(world, call, "position", def->position) &&
           crmd_check_rotation(call, "rotation", def->rotation) && CRM_CHECK_FINITE(call, "gravity", def->gravity) &&
           CRM_CHECK_FINITE(call, "attraction", def->attraction) &&
           crm_check_range(call, "attraction_radius", def->attraction_radius, 0, CRMD_MAX_LENGTH * world->unit) &&
           crmd_check_velocity(world, call, "flow", def->flow) && crmd_check_rate(call, "drag", def->drag) &&
           crmd_check_rate(call, "density", def->density) &&
           crmd_check_rate(call, "drag_coefficient", def->drag_coefficient);
}

crmd_region_record crmd_region_record_make(const crmd_world *world, const crmd_region_def *def, int slot) {
    const crmd_geometry *geometry = &def->geometry;
    const crmd_frame frame = crmd_frame_make(crmd_zero(), crmd_rot_import(def->rotation));
    crmd_region_record region;
    CRM_CLEAR(region);
    region.slot = slot;
    region.type = geometry->type;
    region.ignore = def->ignore;
    region.replaces_gravity = def->replaces_gravity;
    region.position = crmd_import_point(world, def->position);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) region.axes[axis] = crmd_rotate(frame.rot, crmd_unit(axis));
    if (region.type == CRM_BALL) region.half = crmd_splat(geometry->radius);
    if (region.type == CRM_BOX) region.half = crmd_add_scaled(crmd_splat(geometry->radius), geometry->size, 0.5f);
    crmd_convex extent = {CRM_BOX, 0, region.half, NULL};
    if (region.type == CRM_PLANE) {
        extent.type = CRM_PLANE;
        extent.half = crmd_direction(geometry->normal, crmd_unit(1));
        region.axes[0] = crmd_rotate(frame.rot, extent.half);
    }
    region.bounds = region.type == CRM_NO_GEOMETRY
                        ? crmd_bounds_make(crmd_splat(-CRM_HUGE), crmd_splat(CRM_HUGE))
                        : crmd_bounds_rebase(crmd_convex_aabb(&extent, frame), region.position, crmd_dvec_zero());
    region.gravity = def->gravity;
    region.flow = def->flow;
    region.attraction = def->attraction;
    region.attraction_radius = def->attraction_radius;
    region.drag = def->drag;
    region.density = crmd_scaled_density(world, def->density);
    region.drag_coefficient = def->drag_coefficient > 0 ? def->drag_coefficient : CRMD_DEFAULT_DRAG_COEFFICIENT;
    return region;
}

uint64_t crmd_hash_forces(const crmd_world *world, uint64_t hash) {
    const crmd_force_table *forces = world->forces;
    for (int body = 1; forces && body < world->bodies.slots.all.count; body++)
        if (crm_slots_in_use(&world->bodies.slots, body) && forces->effects[body].floor.footing == CRM_FLOOR_ROLLING)
            hash = crm_fnv_floats(hash, &forces->roll[body], sizeof(crmd_vec));
    return forces && forces->regions.count
               ? crm_fnv_floats(hash, forces->regions.at, (size_t)forces->regions.count * sizeof *forces->regions.at)
               : hash;
}
