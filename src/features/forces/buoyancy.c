// Implements buoyancy.h.
#include "features/forces/buoyancy.h"

#include "features/forces/immersion.h"
#include "geometry/convex_types.h"
#include "geometry/mass_properties.h"
#include "math/vector.h"
#include "world/records.h"

enum { CRMD_BUOYANCY_ROUNDS = 16 };

crmd_draft crmd_displace(const crmd_world *world, int body, crmd_frame frame, const crmd_region_record *fluid) {
    crmd_draft water = {0, 0, crmd_zero(), 0, 0};
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        const crmd_shape_record *record = &world->shapes.record[shape];
        if (record->sensor || record->terrain) continue;
        const crmd_convex convex = crmd_shape_convex(world, record);
        const crmd_mass_properties properties = crmd_convex_mass_properties(&convex);
        if (properties.volume <= 0) continue;
        const crmd_frame placed = crmd_frame_mul(frame, crmd_shape_local_frame(world, record));
        crmd_vec center;
        const float share = crmd_immerse(&convex, &properties, placed, fluid, &center);
        const float wet = share * properties.volume,
                    area = properties.volume / (2 * crm_max(record->min_extent, CRM_TINY));
        water.whole += properties.volume;
        water.plan += area;
        if (!(wet > 0)) continue;
        const crmd_vec arm = crmd_add(crmd_sub(placed.position, frame.position), crmd_rotate(placed.rot, center));
        water.wet += wet;
        water.center = crmd_lerp(water.center, arm, wet / water.wet);
        if (share < 1) water.waterline += area;
    }
    return water;
}

crmd_draft crmd_displace_ahead(const crmd_world *world, int body, crmd_frame halfway, const crmd_region_record *fluid,
                               crmd_vec gravity) {
    const float seconds = world->seconds, heft = fluid->density / world->bodies.record[body].mass.mass;
    const crmd_vec fall = crmd_scale(gravity, seconds * seconds);
    const crmd_vec coasted = crmd_add_scaled(halfway.position, world->bodies.velocity[body].linear, 0.5f * seconds);
    crmd_draft water = {0, 0, crmd_zero(), 0, 0};
    float guess = 0, last = 0, last_excess = 0, other = 0, other_excess = 0;
    for (int round = 0; round < CRMD_BUOYANCY_ROUNDS; round++) {
        const crmd_frame frame = crmd_frame_make(crmd_add_scaled(coasted, fall, 1 - heft * guess), halfway.rot);
        water = crmd_displace(world, body, frame, fluid);
        const float excess = water.wet - guess;
        if (crm_abs(excess) <= 1e-4f * guess || (round == 1 && excess > 0)) break;
        if ((excess < 0) != (last_excess < 0)) {
            other = last;
            other_excess = last_excess;
        } else {
            other_excess /= 2;
        }
        last = guess;
        last_excess = excess;
        guess = round == 0 ? water.wet : last + (other - last) * last_excess / (last_excess - other_excess);
    }
    water.wet = guess;
    return water;
}
