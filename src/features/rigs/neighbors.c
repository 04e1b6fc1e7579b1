// The broad phase gives the shapes in a rig's AABB. Each is then tested against the groups, and then their points.
#include "features/rigs/neighbors.h"

#include "base/slots.h"
#include "collision/proxies.h"
#include "features/rigs/collide.h"
#include "math/frame.h"
#include "world/tuning.h"

typedef struct crmd_rig_neighbor_query {
    const crmd_world *world;
    const crmd_rig_record *rig;
    float margin; // around the centre of a point
    crmd_rig_neighbor_visitor *visit;
    void *context;
} crmd_rig_neighbor_query;

static bool crmd_rig_has_point_within(const crmd_rig_record *rig, crmd_bounds bounds) {
    for (int group = 0; group < rig->group_count; group++) {
        if (!crmd_bounds_overlap(bounds, rig->groups[group].bounds)) continue;
        const int end = crm_min_int(rig->point_count, (group + 1) * CRMD_POINT_GROUP_POINTS);
        for (int i = group * CRMD_POINT_GROUP_POINTS; i < end; i++)
            if (crmd_bounds_overlap(bounds, crmd_bounds_make(rig->points[i].position, rig->points[i].position)))
                return true;
    }
    return false;
}

static void crmd_visit_shape_near_rig(void *context, int shape) {
    const crmd_rig_neighbor_query *query = (const crmd_rig_neighbor_query *)context;
    const crmd_shape_table *shapes = &query->world->shapes;
    if (crmd_rig_should_collide(query->rig, &shapes->record[shape]) &&
        crmd_rig_has_point_within(
            query->rig, crmd_bounds_grow(crmd_fat_aabb_in_rig(query->world, query->rig, shape), query->margin)))
        query->visit(query->context, shapes->record[shape].body, crmd_shape_handle(query->world, shape).id);
}

void crmd_visit_rig_neighbors(const crmd_world *world, const crmd_rig_record *rig, float reach,
                              crmd_rig_neighbor_visitor *visit, void *context) {
    crmd_rig_neighbor_query query = {world, rig, reach + rig->radius + CRMD_SLOP * world->unit, visit, context};
    crmd_query_shapes(world, crmd_rig_aabb_in_trees(world, rig, crmd_bounds_grow(rig->aabb, reach)),
                      crmd_visit_shape_near_rig, &query);
    for (int i = 0; i < rig->ties.count; i++) {
        const crmd_tie *tie = &rig->ties.at[i];
        if (crm_slots_find(&world->bodies.slots, world->tag, tie->handle)) visit(context, tie->body, tie->handle);
    }
}
