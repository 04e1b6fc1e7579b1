// The operations of a chain in 2D and a mesh in 3D: facets that share vertices, under an AABB tree.
#include "geometry/facet_mesh.h"
#include "base/archive.h"
#include "base/memory.h"
#include "collision/ground_build.h"
#include "collision/terrain/scaled.h"
#include "collision/terrain_build.h"
#include "collision/terrain_kinds.h"
#include "geometry/convex.h"
#include "geometry/editable_chain.h"
#include "geometry/facet.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/grid_checks.h"
#include "geometry/tree.h"
#include "world/checks.h"

#include <string.h>

static bool crmd_check_facet_mesh(const crmd_world *world, crm_call call, const crmd_facet_mesh_source *source) {
    if (!crm_check_not_null(call, source->name, source->vertices) ||
        !crmd_check_point_array(call, source->name, source->vertices, source->vertex_count,
                                crmd_allowed_lengths(world)))
        return false;
    const crmd_palette palette = source->palette;
    for (int i = 0; palette.indices && i < source->facet_count; i++)
        if (palette.indices[i] >= crm_max_int(palette.count, 1))
            return crm_fail(call, CRM_BAD_ARGUMENT, "part_materials[%d] is %d, but there are %d materials", i,
                            palette.indices[i], palette.count);
    return true;
}

bool crmd_mesh_terrain_build(crmd_world *world, crm_call call, const void *def, crmd_terrain *terrain) {
    crmd_facet_mesh_source source;
    CRM_CLEAR(source);
    if (!crmd_read_facet_mesh(call, def, &source) || !crmd_build_palette(world, call, source.palette, terrain) ||
        !crmd_check_facet_mesh(world, call, &source))
        return false;
    crmd_facet_mesh *mesh = &terrain->parts->mesh;
    if (!crmd_build_facet_mesh(&world->memory, mesh, &source, crmd_allowed_lengths(world).min) ||
        (source.palette.indices && !CRMD_FIT_ARRAY(&world->memory, terrain->parts->cells, source.facet_count)))
        return crmd_out_of_memory(world, call);
    if (source.palette.indices) memcpy(terrain->parts->cells.at, source.palette.indices, (size_t)source.facet_count);
    terrain->one_sided = source.one_sided;
    terrain->parts->bounds = crmd_facet_mesh_aabb(mesh);
    return true;
}

// Checks the corners of a mesh that has been read from a file, and builds its adjacency, facet data and tree.
static bool crmd_rebuild_facet_mesh(crm_archive *archive, crmd_facet_mesh *mesh, int facets) {
    for (int i = 0; i < facets; i++) {
        const int *corners = crmd_facet_mesh_corners(mesh, i);
        if (corners[0] == -1) continue;
        for (int k = 0; k < CRMD_DIMENSIONS; k++)
            if (!crm_expect(archive, corners[k] >= 0 && corners[k] < mesh->vertices.count, "a corner is no vertex"))
                return false;
        const crmd_facet facet = crmd_facet_mesh_facet(mesh, i);
        if (!crm_expect(archive, crmd_length_squared(crmd_facet_area(&facet)) > 0, "a facet is flat")) return false;
        mesh->tree.leaves++;
    }
    if (!crm_expect_memory(archive, crmd_build_vertex_fans(archive->memory, mesh) &&
                                        crmd_build_facet_data(archive->memory, mesh) &&
                                        (!mesh->tree.leaves || crmd_build_facet_tree(archive->memory, mesh, facets))))
        return false;
    return true;
}

static bool crmd_finish_loading_mesh(crm_archive *archive, const crmd_world *world, crmd_terrain *terrain,
                                     bool editable) {
    crmd_facet_mesh *mesh = &terrain->parts->mesh;
    const int facets = mesh->corners.count / CRMD_DIMENSIONS;
    const crmd_facet_mesh_source source = {"vertices",
                                           mesh->vertices.at,
                                           NULL,
                                           mesh->vertices.count,
                                           facets,
                                           false,
                                           {NULL, terrain->kinds.count, terrain->parts->cells.at}};
    if (!crmd_check_count_range(archive->call, "the count of facets", facets, 1, CRMD_MAX_FACETS) ||
        !crmd_check_count_range(archive->call, "the count of vertices", source.vertex_count, 1, CRMD_MAX_VERTICES) ||
        !crm_expect(archive, mesh->corners.count % CRMD_DIMENSIONS == 0, "the last facet lacks a corner") ||
        !crm_expect(archive, !terrain->parts->cells.count || terrain->parts->cells.count == facets,
                    "a facet has no material") ||
        !crmd_check_facet_mesh(world, archive->call, &source))
        return false;
    const bool built = editable
                           ? crm_expect(archive, crmd_has_chain_counts(mesh), "what was edited is no chain") &&
                                 crm_expect_memory(archive, crmd_make_chain_editable(archive->memory, mesh,
                                                                                     crmd_allowed_lengths(world).min))
                           : crmd_rebuild_facet_mesh(archive, mesh, facets);
    if (!built) return false;
    terrain->parts->bounds = crmd_facet_mesh_aabb(mesh);
    return true;
}

static const crm_field crmd_vertex_layout[] = {CRM_WHOLE(crmd_vec, CRM_BOTH, CRM_AS_NUMBER), CRM_END(crmd_vec, "*")};

bool crmd_mesh_terrain_pass(crm_archive *archive, crmd_world *world, crmd_terrain *terrain) {
    crmd_terrain_parts *parts = terrain->parts;
    if (!CRM_SERIALIZE_ARRAY(archive, "CELL", crm_byte_layout, parts->cells) ||
        !CRM_SERIALIZE_ARRAY(archive, "VERT", crmd_vertex_layout, parts->mesh.vertices) ||
        !CRM_SERIALIZE_ARRAY(archive, "PLAT", crm_word_layout, parts->mesh.corners))
        return false;
    const bool editable = crm_has_optional_section(archive, "EDIT", 3, parts->mesh.editable);
    return (!editable || crm_serialize_items(archive, "EDIT", crm_byte_layout, NULL, 0)) &&
           (!archive->in || crmd_finish_loading_mesh(archive, world, terrain, editable));
}

bool crmd_mesh_terrain_has_part(const crmd_terrain *terrain, int index) {
    return index < terrain->parts->mesh.corners.count / CRMD_DIMENSIONS &&
           crmd_facet_mesh_corners(&terrain->parts->mesh, index)[0] >= 0;
}

static void crmd_probe_stored_mesh(const crmd_terrain *terrain, crmd_probe *probe) {
    crmd_facet_mesh_probe(&terrain->parts->mesh, probe);
}

void crmd_mesh_terrain_probe(const crmd_terrain *terrain, crmd_probe *probe) {
    if (terrain->scaled)
        crmd_probe_scaled(terrain, probe, crmd_probe_stored_mesh);
    else
        crmd_probe_stored_mesh(terrain, probe);
}

void crmd_mesh_terrain_load(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_part *part) {
    (void)world;
    crmd_begin_part(part, index, &terrain->kinds.at[crmd_cell_kind(terrain, index)].shape, terrain->one_sided);
    const crmd_facet_data *stored = &terrain->parts->mesh.facets.at[index];
    part->facet = stored->facet;
    part->normal = stored->normal;
    if (terrain->scaled) {
        part->facet = crmd_facet_in_shape(terrain, stored->facet);
        part->normal = crmd_direction(crmd_facet_area(&part->facet), crmd_unit(1));
    }
    part->convex = crmd_facet_convex(&part->facet, &part->buffer, &part->frame.position);
}

crmd_facet crmd_mesh_terrain_facet(const crmd_terrain *terrain, int index) {
    return crmd_facet_in_shape(terrain, terrain->parts->mesh.facets.at[index].facet);
}

crmd_bounds crmd_mesh_terrain_aabb(const crmd_terrain *terrain, int index) {
    const crmd_facet facet = crmd_mesh_terrain_facet(terrain, index);
    return crmd_facet_bounds(&facet);
}

void crmd_mesh_terrain_crease(const crmd_world *world, const crmd_terrain *terrain, int index, crmd_crease *crease) {
    (void)world;
    crmd_renumber_crease(terrain, crease);
    if (CRMD_DIMENSIONS == 2 && terrain->parts->mesh.editable)
        crmd_editable_chain_crease(&terrain->parts->mesh, terrain->scale, index, crease);
    else
        crmd_scaled_mesh_crease(&terrain->parts->mesh, terrain->scale, index, crease);
    crmd_renumber_crease(terrain, crease);
}
