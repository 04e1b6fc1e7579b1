// Implements parts.h.
#include "collision/parts.h"

#include "geometry/collide.h"
#include "geometry/facet_mesh.h"
#include "geometry/manifold.h"
#include "world/tuning.h"

void crmd_load_part_without_hull(const crmd_world *world, const crmd_shape_record *shape, int index, crmd_part *part) {
    const crmd_terrain *terrain = shape->terrain ? crmd_terrain_of(world, shape) : NULL;
    part->index = index;
    part->shape = terrain ? &terrain->kinds.at[crmd_part_kind(terrain, index)].shape : shape;
    part->frame = crmd_frame_identity();
    part->one_way = part->shape->one_way;
    part->normal = crmd_zero();
    part->one_sided = terrain && terrain->one_sided;
    if (terrain && terrain->type != CRM_TILE_MAP) {
        part->facet = crmd_terrain_facet(terrain, index);
        part->normal = crmd_is_facet_mesh(terrain) ? terrain->mesh.facets.at[index].normal
                                                   : crmd_direction(crmd_facet_area(&part->facet), crmd_unit(1));
        part->convex = crmd_facet_convex(&part->facet, &part->buffer, &part->frame.position);
        return;
    }
    part->convex = crmd_shape_convex(world, part->shape);
    if (!terrain) return;
    int at[3];
    crmd_lattice_cell(&terrain->lattice, index, at);
    const crmd_frame local = part->shape->local;
    part->frame = crmd_frame_make(crmd_add(crmd_cell_center(terrain, at), local.position), local.rot);
    part->one_way = crmd_rotate(local.rot, part->one_way);
}

void crmd_load_part(const crmd_world *world, const crmd_shape_record *shape, int index, crmd_part *part) {
    crmd_load_part_without_hull(world, shape, index, part);
    crmd_build_part_hull(part);
}

void crmd_probe_parts(const crmd_world *world, const crmd_shape_record *shape, crmd_probe *probe) {
    if (!shape->terrain) {
        probe->visit(probe, 0);
        return;
    }
    const crmd_terrain *terrain = crmd_terrain_of(world, shape);
    if (terrain->type == CRM_TILE_MAP)
        crmd_tiles_probe(terrain, probe);
    else if (crmd_is_facet_mesh(terrain))
        crmd_facet_mesh_probe(&terrain->mesh, probe);
    else
        crmd_field_probe(&terrain->field, probe);
}

crmd_crease crmd_part_crease(const crmd_world *world, const crmd_shape_record *shape, const crmd_part *part,
                             crmd_vec normal, crmd_vec face) {
    crmd_crease crease = {normal, face, CRMD_NO_NEIGHBOR, CRMD_NO_NEIGHBOR, -1, -1, crmd_zero(), crmd_zero(), false};
    if (!shape->terrain) return crease;
    const crmd_terrain *terrain = crmd_terrain_of(world, shape);
    if (terrain->type == CRM_TILE_MAP)
        crmd_tile_crease(world, terrain, part->index, &crease);
    else if (crmd_find_crease(&part->facet, &crease))
        crmd_is_facet_mesh(terrain) ? crmd_facet_mesh_crease(&terrain->mesh, part->index, &crease)
                                    : crmd_field_crease(&terrain->field, part->index, &crease);
    return crease;
}

bool crmd_part_hides(const crmd_world *world, const crmd_shape_record *shape, const crmd_part *part, crmd_vec normal) {
    return crmd_part_crease(world, shape, part, normal, part->normal).over_normal > CRMD_LEVEL;
}

bool crmd_terrain_contains(const crmd_world *world, const crmd_shape_record *shape, crmd_vec point) {
    return (shape->type == CRM_MASK || shape->type == CRM_HEIGHT_FIELD) &&
           crmd_field_contains(&crmd_terrain_of(world, shape)->field, point);
}

typedef struct crmd_gap_search {
    const crmd_world *world;
    const crmd_shape_record *shape;
    crmd_convex convex;
    crmd_frame frame;
    float gap;
} crmd_gap_search;

static void crmd_narrow_gap(crmd_probe *probe, int index) {
    crmd_gap_search *search = (crmd_gap_search *)probe->context;
    crmd_part part;
    crmd_load_part(search->world, search->shape, index, &part);
    if (part.shape->sensor) return;
    crmd_axis_cache cache = {0};
    crmd_manifold manifold;
    crmd_collide(&part.convex, &search->convex, crmd_frame_between(part.frame, search->frame), 0,
                 CRMD_SLOP * search->world->unit, &cache, &manifold);
    search->gap = crm_clamp(manifold.separation, 0, search->gap);
    if (search->gap == 0) probe->limit = -1;
}

float crmd_shape_clearance(const crmd_world *world, const crmd_shape_record *mover, const crmd_shape_record *other,
                           float most) {
    crmd_gap_search search = {world, other, crmd_shape_convex(world, mover),
                              crmd_frame_between(crmd_shape_frame(world, other), crmd_shape_frame(world, mover)), most};
    crmd_probe probe = {crmd_bounds_grow(crmd_convex_bounds(&search.convex, search.frame), most), crmd_zero(), 1,
                        crmd_narrow_gap, &search};
    crmd_probe_parts(world, other, &probe);
    return search.gap;
}
