// Adds up the submerged parts of a body's shapes.
#include "features/forces/buoyancy.h"

#include "features/forces/immersion.h"
#include "geometry/convex_types.h"
#include "geometry/mass_properties.h"
#include "math/vector.h"
#include "world/records.h"

enum { CRMD_BUOYANCY_ITERATIONS = 16 };

// Of the displaced volume: the residual at which the implicit solution stops. The lift is then as exact as that.
#define CRMD_BUOYANCY_TOLERANCE 1e-4f

crmd_displaced_fluid crmd_displace_fluid(const crmd_world *world, int body, crmd_dframe frame,
                                         const crmd_region_record *fluid) {
    crmd_displaced_fluid displaced = {0, 0, crmd_zero(), 0, 0};
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        if (record->sensor || record->terrain) continue;
        const crmd_convex convex = crmd_shape_convex(world, record);
        const crmd_mass_properties properties = crmd_convex_mass_properties(&convex);
        if (properties.volume <= 0) continue;
        const crmd_frame placed =
            crmd_frame_mul(crmd_frame_make(crmd_zero(), frame.rot), crmd_shape_local_frame(world, record));
        crmd_vec center;
        const float fraction =
            crmd_immerse(&convex, &properties, crmd_dframe_at(frame.position, placed), fluid, &center);
        const float submerged = fraction * properties.volume,
                    area = properties.volume / (2 * crm_max(record->min_extent, CRM_TINY));
        displaced.total_volume += properties.volume;
        displaced.max_waterplane += area;
        if (!(submerged > 0)) continue;
        const crmd_vec arm = crmd_add(placed.position, crmd_rotate(placed.rot, center));
        displaced.volume += submerged;
        displaced.center = crmd_lerp(displaced.center, arm, submerged / displaced.volume);
        if (fraction < 1) displaced.waterplane += area;
    }
    return displaced;
}

// Finds the volume V that the body would displace where that very volume's lift would take it:
//
//     V = displaced(coasted + gravity seconds^2 (1 - density_per_mass V))
//
// The method is false position between `last` and `other`, in the Illinois form, which halves the residual of an end
// that is kept twice (Dowell and Jarratt, 1971).
crmd_displaced_fluid crmd_displace_fluid_implicitly(const crmd_world *world, int body, crmd_dframe halfway,
                                                    const crmd_region_record *fluid, crmd_vec gravity) {
    const float seconds = world->seconds, density_per_mass = fluid->density / world->bodies.record[body].mass.mass;
    const crmd_vec fall = crmd_scale(gravity, seconds * seconds);
    const crmd_vec coasted = crmd_scale(world->bodies.velocity[body].linear, 0.5f * seconds);
    crmd_displaced_fluid displaced = {0, 0, crmd_zero(), 0, 0};
    float guess = 0, last = 0, last_residual = 0, other = 0, other_residual = 0;
    for (int iteration = 0; iteration < CRMD_BUOYANCY_ITERATIONS; iteration++) {
        const crmd_dframe frame =
            crmd_dframe_moved(halfway, crmd_add_scaled(coasted, fall, 1 - density_per_mass * guess));
        displaced = crmd_displace_fluid(world, body, frame, fluid);
        const float residual = displaced.volume - guess;
        if (crm_abs(residual) <= CRMD_BUOYANCY_TOLERANCE * guess || (iteration == 1 && residual > 0)) break;
        if ((residual < 0) != (last_residual < 0)) {
            other = last;
            other_residual = last_residual;
        } else {
            other_residual /= 2;
        }
        last = guess;
        last_residual = residual;
        guess = iteration == 0 ? displaced.volume
                               : last + (other - last) * last_residual / (last_residual - other_residual);
    }
    displaced.volume = guess;
    return displaced;
}
