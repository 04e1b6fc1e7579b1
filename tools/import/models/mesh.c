// Copies, merges and welds a model's meshes.
#include "asset.h"

asset_mesh *asset_allocate_mesh(crm_level *level, size_t vertices, size_t triangles) {
    import_spend(level, IMPORT_MESH_BYTES,
                 (int64_t)(vertices * sizeof(crm3_vec) + triangles * (3 * sizeof(int) + sizeof(void *))));
    asset_mesh *mesh = import_allocate(level, 1, sizeof *mesh);
    mesh->vertices = import_allocate(level, vertices, sizeof *mesh->vertices);
    mesh->indices = import_allocate(level, triangles, 3 * sizeof *mesh->indices);
    mesh->materials = (const asset_material **)import_allocate(level, triangles, sizeof *mesh->materials);
    return mesh;
}

static void append(asset_mesh *whole, const asset_mesh *part, affine map) {
    for (int i = 0; i < part->vertex_count; i++)
        whole->vertices[whole->vertex_count + i] = vec3_to(affine_point(map, vec3_from(part->vertices[i])));
    // A mirror turns triangles over.
    const bool mirrors = affine_determinant(map) < 0;
    for (int i = 0; i < part->triangle_count; i++, whole->triangle_count++) {
        for (int k = 0; k < 3; k++)
            whole->indices[3 * whole->triangle_count + k] =
                whole->vertex_count + part->indices[3 * i + (mirrors ? 2 - k : k)];
        whole->materials[whole->triangle_count] = part->materials[i];
    }
    whole->vertex_count += part->vertex_count;
}

typedef struct corner {
    crm3_vec place;
    int index;
} corner;

static int compare_places(crm3_vec a, crm3_vec b) {
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_corners(const void *a, const void *b) {
    return compare_places(((const corner *)a)->place, ((const corner *)b)->place);
}

// Files repeat a vertex for each normal and texture coordinate that it has.
static void weld(crm_level *level, asset_mesh *mesh) {
    const size_t count = (size_t)mesh->vertex_count;
    corner *corners = import_scratch(level, 0, count * sizeof *corners);
    int *renumbered = memset(import_scratch(level, 1, count * sizeof *renumbered), 0, count * sizeof *renumbered);
    size_t used = 0;
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        if (!renumbered[mesh->indices[i]]++)
            corners[used++] = (corner){mesh->vertices[mesh->indices[i]], mesh->indices[i]};
    qsort(corners, used, sizeof *corners, compare_corners);
    mesh->vertex_count = 0;
    for (size_t i = 0; i < used; i++) {
        if (!i || compare_places(corners[i - 1].place, corners[i].place))
            mesh->vertices[mesh->vertex_count++] = corners[i].place;
        renumbered[corners[i].index] = mesh->vertex_count - 1;
    }
    for (int i = 0; i < 3 * mesh->triangle_count; i++) mesh->indices[i] = renumbered[mesh->indices[i]];
}

asset_mesh *asset_mapped_mesh(crm_level *level, const asset_mesh *mesh, affine map) {
    asset_mesh *copy = asset_allocate_mesh(level, (size_t)mesh->vertex_count, (size_t)mesh->triangle_count);
    append(copy, mesh, map);
    for (int i = 0; i < 3 * copy->triangle_count; i++)
        if (!isfinite(vec3_length(vec3_from(copy->vertices[copy->indices[i]]))))
            import_fail(level, "its scale is too large");
    weld(level, copy);
    return copy;
}

static void measure(crm_level *level, const asset_node *node, size_t *vertices, size_t *triangles) {
    import_spend(level, IMPORT_STEPS, 1);
    *vertices += node->mesh ? (size_t)node->mesh->vertex_count : 0;
    *triangles += node->mesh ? (size_t)node->mesh->triangle_count : 0;
    for (int i = 0; i < node->children.count; i++) measure(level, node->children.at[i], vertices, triangles);
}

static void gather(asset_mesh *whole, const asset_node *node, affine map) {
    if (node->mesh) append(whole, node->mesh, map);
    for (int i = 0; i < node->children.count; i++)
        gather(whole, node->children.at[i], affine_compose(map, node->children.at[i]->local));
}

asset_mesh *asset_merged_mesh(crm_level *level, asset_node *node) {
    if (node->merged) return node->merged;
    size_t vertices = 0, triangles = 0;
    measure(level, node, &vertices, &triangles);
    if (!triangles || (node->mesh && triangles == (size_t)node->mesh->triangle_count)) return node->mesh;
    node->merged = asset_allocate_mesh(level, vertices, triangles);
    gather(node->merged, node, affine_identity);
    return node->merged;
}

vec3 asset_mesh_size(asset_mesh *mesh) {
    if (mesh->is_measured) return mesh->size;
    vec3 least = vec3_from(mesh->vertices[mesh->indices[0]]), most = least;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        least = vec3_min(least, vec3_from(mesh->vertices[mesh->indices[i]]));
        most = vec3_max(most, vec3_from(mesh->vertices[mesh->indices[i]]));
    }
    mesh->is_measured = true;
    return mesh->size = vec3_sub(most, least);
}
