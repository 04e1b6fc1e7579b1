// The public functions on a body's effects, on regions and on explosions.
#include "base/lanes.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "dynamics/body.h"
#include "dynamics/brakes.h"
#include "dynamics/joints/angular_rows.h"
#include "features/forces/field_sample.h"
#include "features/forces/records.h"
#include "features/forces/step.h"
#include "features/particles/step.h"
#include "geometry/convex_types.h"
#include "geometry/manifold.h"
#include "geometry/mass_properties.h"
#include "geometry/nearest.h"
#include "geometry/submerged.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/sleep.h"
#include "world/tuning.h"
#include "world/world.h"

#include <string.h>

crmd_effects crmd_body_effects(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    crmd_effects none;
    CRM_CLEAR(none);
    return index && world->forces ? world->forces->effects[index] : none;
}

crm_status crmd_body_set_effects(crmd_world *world, crmd_body body, const crmd_effects *effects) {
    const int index = CRMD_FIND_BODY(world, body);
    crmd_effects none;
    CRM_CLEAR(none);
    if (!effects) effects = &none;
    if (!index || !crmd_check_effects(world, CRMD_CALL(world), effects)) return crmd_failure(world);
    if (crmd_same_effects(effects, world->forces ? &world->forces->effects[index] : &none)) return CRM_OK;
    if (!crmd_enable_forces(world) && !crmd_out_of_memory(world, CRMD_CALL(world))) return crmd_failure(world);
    world->forces->effects[index] = *effects;
    if (effects->floor.footing != CRM_FLOOR_ROLLING) world->forces->roll[index] = crmd_zero();
    crmd_wake_body(world, index);
    return CRM_OK;
}

crmd_vec crmd_body_roll(const crmd_world *world, crmd_body body) {
    const int index = CRMD_FIND_BODY(world, body);
    return index && world->forces ? world->forces->roll[index] : crmd_zero();
}

static bool crmd_rolls(const crmd_world *world, int body) {
    return world->forces && world->forces->effects[body].floor.footing == CRM_FLOOR_ROLLING;
}

crm_status crmd_body_set_roll(crmd_world *world, crmd_body body, crmd_vec roll) {
    const int index = CRMD_FIND_BODY(world, body);
    if (!index || !crmd_check_velocity(world, CRMD_CALL(world), "roll", roll)) return crmd_failure(world);
    if (!crmd_rolls(world, index) &&
        !crm_fail(CRMD_CALL(world), CRM_BAD_ARGUMENT, "the body's floor.footing is not CRM_FLOOR_ROLLING"))
        return crmd_failure(world);
    world->forces->roll[index] = crmd_along_floor(roll);
    if (crmd_length_squared(roll) > 0) crmd_wake_body(world, index);
    return CRM_OK;
}

static void crmd_wake_region(crmd_world *world, const crmd_region_record *region) {
    for (int body = 1; body < world->bodies.slots.all.count; body++) {
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC) || (region->ignore & crmd_body_layers(world, body))) continue;
        const crmd_bounds aabb = crmd_body_sphere_aabb(world, body, world->bodies.transform[body].position, 0);
        if (crmd_bounds_overlap(region->bounds, aabb)) crmd_wake_body(world, body);
    }
}

crmd_region crmd_region_create(crmd_world *world, const crmd_region_def *def) {
    crmd_region handle = {0};
    if (!CRMD_OUTSIDE_HOOK(world) || !crmd_check_region(world, CRMD_CALL(world), def)) return handle;
    if (world->forces && world->forces->regions.count == CRMD_MAX_REGIONS &&
        !crm_fail(CRMD_CALL(world), CRM_OVER_LIMIT, "a world holds at most %d regions", CRMD_MAX_REGIONS))
        return handle;
    if (!(crmd_enable_forces(world) && crm_slots_reserve(&world->memory, &world->forces->region_slots) &&
          CRM_RESERVE(&world->memory, world->forces->regions, world->forces->regions.count + 1)) &&
        !crmd_out_of_memory(world, CRMD_CALL(world)))
        return handle;
    crmd_force_table *forces = world->forces;
    const int slot = crm_slots_take(&forces->region_slots);
    forces->regions.at[forces->regions.count] = crmd_region_record_make(world, def, slot);
    crmd_wake_region(world, &forces->regions.at[forces->regions.count++]);
    handle.id = crm_slots_handle(&forces->region_slots, world->tag, slot);
    return handle;
}

bool crmd_region_exists(const crmd_world *world, crmd_region region) {
    return world && world->forces && crm_slots_find(&world->forces->region_slots, world->tag, region.id);
}

// Null, with a message, for a bad handle.
static crmd_region_record *crmd_find_region(const crmd_world *world, const char *function, crmd_region region) {
    crm_slots none;
    CRM_CLEAR(none);
    if (!world) return NULL;
    const int slot =
        crmd_find_slot(world, function, world->forces ? &world->forces->region_slots : &none, "region", region.id);
    for (int i = 0; slot && world->forces && i < world->forces->regions.count; i++)
        if (world->forces->regions.at[i].slot == slot) return &world->forces->regions.at[i];
    return NULL;
}

crm_status crmd_region_set(crmd_world *world, crmd_region region, const crmd_region_def *def) {
    crmd_region_record *record = crmd_find_region(world, __func__, region);
    if (!record || !crmd_check_region(world, CRMD_CALL(world), def)) return crmd_failure(world);
    const crmd_region_record changed = crmd_region_record_make(world, def, record->slot);
    if (crm_same_bytes(record, &changed, sizeof changed)) return CRM_OK;
    crmd_wake_region(world, record);
    *record = changed;
    crmd_wake_region(world, record);
    return CRM_OK;
}

crmd_region_def crmd_region_read(const crmd_world *world, crmd_region region) {
    const crmd_region_record *record = crmd_find_region(world, __func__, region);
    crmd_region_def def;
    CRM_CLEAR(def);
    if (!record) return def;
    def.geometry.type = record->type;
    if (record->type == CRM_BALL) def.geometry.radius = record->half.x;
    if (record->type == CRM_PLANE) def.geometry.normal = record->axes[0];
    if (record->type == CRM_BOX) {
        def.geometry.size = crmd_scale(record->half, 2);
        def.rotation = crmd_rot_export(crmd_rot_along(record->axes[0], record->axes[1]));
    }
    def.position = crmd_export_point(world, record->position);
    def.ignore = record->ignore;
    def.gravity = record->gravity;
    def.replaces_gravity = record->replaces_gravity != 0;
    def.attraction = record->attraction;
    def.attraction_radius = record->attraction_radius;
    def.flow = record->flow;
    def.drag = record->drag;
    def.density = record->density / crmd_scaled_density(world, 1);
    def.drag_coefficient = record->drag_coefficient;
    return def;
}

bool crmd_region_contains(const crmd_world *world, crmd_region region, crmd_vec point) {
    const crmd_region_record *record = crmd_find_region(world, __func__, region);
    return record && crmd_check_point(world, CRMD_CALL(world), "point", point) &&
           crm_lanes_bits(crmd_region_contains_x8(
               record, crmd_vec_x8_splat(crmd_offset_from(record->position, crmd_import_point(world, point))))) != 0;
}

crm_status crmd_region_destroy(crmd_world *world, crmd_region region) {
    crmd_region_record *record = crmd_find_region(world, __func__, region);
    if (!record) return crmd_failure(world);
    crmd_force_table *forces = world->forces;
    crmd_wake_region(world, record);
    crm_slots_free(&forces->region_slots, record->slot);
    forces->regions.count--;
    memmove(record, record + 1, (size_t)(forces->regions.at + forces->regions.count - record) * sizeof *record);
    return CRM_OK;
}

// With falloff = 1 - distance / radius, each shape takes the explosion's impulse times its falloff and its
// cross-section, which is taken as that of a ball with its volume. The body also gains the explosion's speed times the
// falloff at its nearest point.
static void crmd_apply_explosion(crmd_world *world, int body, const crmd_explosion *explosion) {
    const crmd_body_table *bodies = &world->bodies;
    const crmd_dvec source = crmd_import_point(world, explosion->position);
    const crmd_vec away = crmd_offset_from(source, bodies->transform[body].position);
    if (crmd_length(away) - bodies->sweep[body].max_extent - bodies->sweep[body].convex_radius >= explosion->radius)
        return;
    float nearest = bodies->record[body].first_shape ? CRM_HUGE : crmd_length(away);
    crmd_velocity change = {crmd_zero(), crmd_spin_zero()};
    for (int shape = bodies->record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        if (record->sensor || record->terrain || (record->filter.layers & explosion->ignore)) continue;
        const crmd_convex convex = crmd_shape_convex(world, record);
        const crmd_frame frame = crmd_frame_from(source, crmd_shape_frame(world, record));
        const crmd_nearest found = crmd_convex_nearest(&convex, crmd_frame_local(frame, crmd_zero()));
        const float distance = crm_max(found.distance - convex.radius, 0);
        nearest = crm_min(nearest, distance);
        const crmd_vec direction =
            distance > 0 ? crmd_neg(crmd_rotate(frame.rot, found.normal)) : crmd_direction(frame.position, crmd_zero());
        const crmd_vec impulse =
            crmd_scale(direction, explosion->impulse * crmd_remaining_fraction(explosion->radius, distance) *
                                      crmd_cross_section(crmd_convex_mass_properties(&convex).volume));
        change.linear = crmd_add(change.linear, impulse);
        change.angular = crmd_spin_add(change.angular, crmd_cross(impulse, away));
    }
    const crmd_inverse_mass *inverse_mass = &bodies->inverse_mass[body];
    change.linear = crmd_add_scaled(crmd_mul(change.linear, inverse_mass->linear), crmd_direction(away, crmd_zero()),
                                    explosion->speed * crmd_remaining_fraction(explosion->radius, nearest));
    change.angular = crmd_inertia_apply(inverse_mass->angular, change.angular);
    if (crmd_velocity_is_zero(&change)) return;
    // A tiny body may be given no more speed than the game could give it.
    const float excess =
        crm_max(crmd_largest(crmd_abs(change.linear)) / world->unit, crmd_spin_length(change.angular)) / CRMD_MAX_SPEED;
    if (!crm_is_finite(excess)) return;
    const float fraction = 1 / crm_max(excess, 1);
    crmd_set_velocity(world, body, crmd_add_scaled(bodies->velocity[body].linear, change.linear, fraction),
                      crmd_spin_add_scaled(bodies->velocity[body].angular, change.angular, fraction));
}

crm_status crmd_world_explode(crmd_world *world, const crmd_explosion *explosion) {
    if (!CRMD_OUTSIDE_HOOK(world)) return crmd_failure(world);
    const crm_call call = CRMD_CALL(world);
    const float max_speed = CRMD_MAX_SPEED * world->unit;
    if (!crm_check_not_null(call, "explosion", explosion) ||
        !crmd_check_point(world, call, "position", explosion->position) ||
        !crmd_check_size(world, call, "radius", explosion->radius) ||
        !CRM_CHECK_FINITE(call, "impulse", explosion->impulse) ||
        !crm_check_range(call, "speed", explosion->speed, -max_speed, max_speed))
        return crmd_failure(world);
    for (int body = 1; body < world->bodies.slots.all.count; body++)
        if (crmd_is_enabled_dynamic(world, body)) crmd_apply_explosion(world, body, explosion);
    if (explosion->speed != 0) crmd_apply_explosion_to_particles(world, explosion);
    return CRM_OK;
}
