// Questions about the parts of any shape. Those about terrain go through the table in terrain_kinds.h.
#include "collision/parts.h"

#include "base/assert.h"
#include "geometry/collide.h"
#include "geometry/manifold.h"
#include "world/tuning.h"

void crmd_load_part(const crmd_world *world, const crmd_shape_record *shape, int index, crmd_part *part) {
    crmd_load_part_without_hull(world, shape, index, part);
    crmd_build_part_hull(part);
}

void crmd_probe_parts(const crmd_world *world, const crmd_shape_record *shape, crmd_probe *probe) {
    if (shape->terrain)
        crmd_terrain_kind(shape->type)->probe(crmd_terrain_of(world, shape), probe);
    else
        probe->visit(probe, 0);
}

crmd_crease crmd_part_crease(const crmd_world *world, const crmd_shape_record *shape, const crmd_part *part,
                             crmd_vec normal, crmd_vec face) {
    crmd_crease crease = {normal, face, CRMD_NO_NEIGHBOR, CRMD_NO_NEIGHBOR, -1, -1, crmd_zero(), crmd_zero(), false};
    if (!shape->terrain) return crease;
    const crmd_terrain_descriptor *kind = crmd_terrain_kind(shape->type);
    if (!kind->faceted || crmd_find_crease(&part->facet, &crease))
        kind->crease(world, crmd_terrain_of(world, shape), part->index, &crease);
    return crease;
}

bool crmd_is_internal_normal(const crmd_world *world, const crmd_shape_record *shape, const crmd_part *part,
                             crmd_vec normal) {
    return crmd_part_crease(world, shape, part, normal, part->normal).rise_along_normal > CRMD_COPLANAR_SINE;
}

bool crmd_terrain_contains(const crmd_world *world, const crmd_shape_record *shape, crmd_vec point) {
    if (!shape->terrain) return false;
    const crmd_terrain_descriptor *kind = crmd_terrain_kind(shape->type);
    return kind->contains && kind->contains(crmd_terrain_of(world, shape), point);
}

typedef struct crmd_clearance_search {
    const crmd_world *world;
    const crmd_shape_record *shape;
    crmd_convex convex;
    crmd_frame frame;
    float clearance;
} crmd_clearance_search;

static void crmd_lower_clearance(crmd_probe *probe, int index) {
    crmd_clearance_search *search = (crmd_clearance_search *)probe->context;
    crmd_part part;
    crmd_load_part(search->world, search->shape, index, &part);
    if (part.shape->sensor) return;
    crmd_axis_cache cache = {0};
    crmd_manifold manifold;
    crmd_collide(&part.convex, &search->convex, crmd_frame_between(part.frame, search->frame), 0,
                 CRMD_SLOP * search->world->unit, &cache, &manifold);
    search->clearance = crm_clamp(manifold.separation, 0, search->clearance);
    if (search->clearance == 0) probe->limit = -1;
}

float crmd_shape_clearance(const crmd_world *world, const crmd_shape_record *moving, const crmd_shape_record *other,
                           float max_distance) {
    CRM_ASSERT(!moving->terrain);
    crmd_clearance_search search = {
        world, other, crmd_shape_convex(world, moving),
        crmd_dframe_between(crmd_shape_frame(world, other), crmd_shape_frame(world, moving)), max_distance};
    crmd_probe probe = {crmd_bounds_grow(crmd_convex_aabb(&search.convex, search.frame), max_distance), crmd_zero(), 1,
                        crmd_lower_clearance, &search};
    crmd_probe_parts(world, other, &probe);
    return search.clearance;
}
