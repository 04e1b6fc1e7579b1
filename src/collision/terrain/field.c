// The operations of a mask in 2D and a height field in 3D: facets that are found by their cell of a grid, and that are
// the surface of a solid.
#include "geometry/field.h"
#include "base/archive.h"
#include "collision/ground_build.h"
#include "collision/terrain/scaled.h"
#include "collision/terrain_build.h"
#include "collision/terrain_kinds.h"
#include "geometry/facet.h"
#include "world/checks.h"

bool crmd_field_terrain_build(crmd_world *world, crm_call call, const void *def, crmd_terrain *terrain) {
    if (!crmd_build_palette(world, call, crmd_field_palette(def), terrain) ||
        !crmd_build_field(call, &world->memory, def, crmd_allowed_lengths(world), &terrain->parts->field))
        return false;
    terrain->one_sided = true;
    terrain->parts->bounds = crmd_field_aabb(&terrain->parts->field);
    return true;
}

bool crmd_field_terrain_pass(crm_archive *archive, crmd_world *world, crmd_terrain *terrain) {
    if (!crmd_serialize_field(archive, &terrain->parts->field, terrain->kinds.count, crmd_allowed_lengths(world)))
        return false;
    if (archive->in) terrain->parts->bounds = crmd_field_aabb(&terrain->parts->field);
    return true;
}

bool crmd_field_terrain_has_part(const crmd_terrain *terrain, int index) {
    return crmd_field_has_part(&terrain->parts->field, index);
}

static void crmd_probe_stored_field(const crmd_terrain *terrain, crmd_probe *probe) {
    crmd_field_probe(&terrain->parts->field, probe);
}

void crmd_field_terrain_probe(const crmd_terrain *terrain, crmd_probe *probe) {
    if (terrain->scaled)
        crmd_probe_scaled(terrain, probe, crmd_probe_stored_field);
    else
        crmd_probe_stored_field(terrain, probe);
}

void crmd_field_terrain_load(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_part *part) {
    (void)world;
    crmd_begin_part(part, index, &terrain->kinds.at[crmd_field_kind(&terrain->parts->field, index)].shape,
                    terrain->one_sided);
    part->facet = crmd_facet_in_shape(terrain, crmd_field_facet(&terrain->parts->field, index));
    part->normal = crmd_direction(crmd_facet_area(&part->facet), crmd_unit(1));
    part->convex = crmd_facet_convex(&part->facet, &part->buffer, &part->frame.position);
}

crmd_facet crmd_field_terrain_facet(const crmd_terrain *terrain, int index) {
    return crmd_facet_in_shape(terrain, crmd_field_facet(&terrain->parts->field, index));
}

crmd_bounds crmd_field_terrain_aabb(const crmd_terrain *terrain, int index) {
    const crmd_facet facet = crmd_field_terrain_facet(terrain, index);
    return crmd_facet_bounds(&facet);
}

void crmd_field_terrain_crease(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_crease *crease) {
    (void)world;
    crmd_renumber_crease(terrain, crease);
    crmd_field_crease(&terrain->parts->field, terrain->scale, index, crease);
    crmd_renumber_crease(terrain, crease);
}

bool crmd_field_terrain_contains(const crmd_terrain *terrain, crmd_vec point) {
    return crmd_field_contains(&terrain->parts->field, crmd_unscale(point, terrain->scale));
}
