// A backward Euler step of the regions' acceleration and drag: v = (v + acceleration seconds) / (1 + drag seconds).
#include "features/rigs/fields.h"

#include "base/lanes.h"
#include "features/forces/field_sample.h"
#include "math/frame.h"
#include "math/vector.h"
#include "math/vector_x8.h"

void crmd_apply_fields_to_rig(const crmd_world *world, crmd_rig_record *rig, float seconds) {
    for (int first = 0; first < rig->point_count; first += CRM_LANES) {
        const int count = crm_min_int(rig->point_count - first, CRM_LANES);
        crmd_vec_x8 points = crmd_vec_x8_zero();
        for (int lane = 0; lane < count; lane++)
            crmd_vec_x8_set_lane(&points, lane,
                                 crmd_add(rig->points[first + lane].position, rig->deltas[first + lane].delta));
        const crmd_field_sample sample = crmd_field_sample_at(world, crmd_vec_x8_splat(rig->base), points,
                                                              rig->filter.layers, false, world->gravity);
        const crmd_vec_x8 extra_gravity =
            crmd_vec_x8_sub(crmd_vec_x8_add(sample.gravity, sample.added_gravity), crmd_vec_x8_splat(world->gravity));
        const crmd_vec_x8 acceleration = crmd_vec_x8_add(extra_gravity, sample.drag_flow);
        float drag[CRM_LANES];
        crm_lanes_store(drag, sample.drag);
        for (int lane = 0; lane < count; lane++) {
            crmd_vec *velocity = &rig->points[first + lane].velocity;
            *velocity = crmd_scale(crmd_add_scaled(*velocity, crmd_vec_x8_lane(&acceleration, lane), seconds),
                                   1 / (1 + drag[lane] * seconds));
        }
    }
}
