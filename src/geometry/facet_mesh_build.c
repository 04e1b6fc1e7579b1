// Welds vertices and finds duplicate facets with a hash set, and lists the facets around each vertex by a counting
// sort.
#include "geometry/facet_mesh_build.h"

#include "base/assert.h"
#include "base/sort.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/manifold.h"
#include "geometry/tree.h"
#include "geometry/tree_build.h"
#include "math/frame.h"
#include "math/vector.h"

#include <string.h>

bool crmd_fit_array(crm_memory *memory, void *pointer, int *count, int *capacity, int wanted, size_t item_size) {
    const int items = crm_max_int(wanted, 1); // a copy takes an array without capacity to have no block
    const uint64_t size = (uint64_t)items * item_size;
    void *block = crm_allocate(memory, size < SIZE_MAX ? (size_t)size : SIZE_MAX);
    if (!block) return false;
    memset(block, 0, (size_t)size);
    memcpy(pointer, &block, sizeof block);
    *count = wanted;
    *capacity = items;
    return true;
}

// A hash set, with linear probing, of keys that are one word for each dimension. It holds the first item with each key.
typedef struct crmd_key_set {
    crm_ints slots; // an item plus one; zero if empty
    const void *keys;
} crmd_key_set;

static bool crmd_key_set_create(crm_memory *memory, crmd_key_set *set, const void *keys, int count) {
    int size = 16;
    while (size < count + count / 2) size *= 2;
    CRM_CLEAR(*set);
    set->keys = keys;
    return CRMD_FIT_ARRAY(memory, set->slots, size);
}

// Adds an item, and returns the first that had its key.
static int crmd_key_set_add(crmd_key_set *set, int item) {
    uint32_t key[CRMD_DIMENSIONS];
    memcpy(key, (const char *)set->keys + (size_t)item * sizeof key, sizeof key);
    uint64_t hash = 0;
    for (int i = 0; i < CRMD_DIMENSIONS; i++) hash = (hash ^ hash >> 29 ^ key[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (uint32_t at = (uint32_t)(hash >> 38);; at++) {
        int *slot = &set->slots.at[at & (uint32_t)(set->slots.count - 1)];
        if (!*slot) *slot = item + 1;
        if (!memcmp(key, (const char *)set->keys + (size_t)(*slot - 1) * sizeof key, sizeof key)) return *slot - 1;
    }
}

// Fills in the corners, each as the first vertex with its position.
static bool crmd_weld_vertices(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source) {
    // Adding zero turns -0 into 0.
    for (int i = 0; i < source->vertex_count; i++) mesh->vertices.at[i] = crmd_add(source->vertices[i], crmd_zero());
    crmd_key_set set;
    if (!crmd_key_set_create(memory, &set, mesh->vertices.at, source->vertex_count)) return false;
    for (int i = 0; i < mesh->corners.count; i++) {
        const int vertex =
            source->indices ? source->indices[i] : (i / CRMD_DIMENSIONS + i % CRMD_DIMENSIONS) % source->vertex_count;
        CRM_ASSERT(vertex >= 0 && vertex < source->vertex_count);
        mesh->corners.at[i] = crmd_key_set_add(&set, vertex);
    }
    CRM_RELEASE(memory, set.slots);
    return true;
}

bool crmd_facet_is_degenerate(const crmd_facet *facet, float min_width) {
    const crmd_bounds bounds = crmd_facet_bounds(facet);
    const float length = crmd_distance(bounds.min, bounds.max), area = crmd_length(crmd_facet_area(facet));
    const float width = CRMD_DIMENSIONS > 2 && length > 0 ? area / length : area;
    const float coordinates = crmd_largest(crmd_max(crmd_abs(bounds.min), crmd_abs(bounds.max)));
    return width <= crm_max(min_width, CRMD_ROUNDING_ERROR * coordinates) || area * area <= CRM_TINY;
}

// Orders a facet's corners so that equal facets have equal ones. A one-sided facet keeps its front.
static void crmd_order_corners(int *corners, bool one_sided) {
    const int last = CRMD_DIMENSIONS - 1;
    while (last > 1 && (corners[0] > corners[1] || corners[0] > corners[last])) {
        const int first = corners[0];
        memmove(corners, corners + 1, (size_t)last * sizeof first);
        corners[last] = first;
    }
    if (one_sided || corners[last - 1] <= corners[last]) return;
    const int swapped = corners[last];
    corners[last] = corners[last - 1];
    corners[last - 1] = swapped;
}

// Marks the facets that are left out, and counts the others in tree.leaves.
static bool crmd_drop_unusable_facets(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source,
                                      float min_width) {
    crmd_key_set set;
    if (!crmd_key_set_create(memory, &set, mesh->corners.at, source->facet_count)) return false;
    for (int i = 0; i < source->facet_count; i++) {
        const crmd_facet facet = crmd_facet_mesh_facet(mesh, i);
        crmd_order_corners(crmd_facet_mesh_corners(mesh, i), source->one_sided);
        if (crmd_facet_is_degenerate(&facet, min_width) || crmd_key_set_add(&set, i) != i)
            crmd_facet_mesh_corners(mesh, i)[0] = -1;
        else
            mesh->tree.leaves++;
    }
    CRM_RELEASE(memory, set.slots);
    return true;
}

bool crmd_build_vertex_fans(crm_memory *memory, crmd_facet_mesh *mesh) {
    if (!CRMD_FIT_ARRAY(memory, mesh->first_fan, mesh->vertices.count + 1) ||
        !CRMD_FIT_ARRAY(memory, mesh->fans, CRMD_DIMENSIONS * mesh->tree.leaves))
        return false;
    int *first = mesh->first_fan.at;
    for (int i = 0; i < mesh->corners.count; i++)
        if (mesh->corners.at[i - i % CRMD_DIMENSIONS] >= 0) first[mesh->corners.at[i]]++;
    for (int i = 0; i < mesh->vertices.count; i++) first[i + 1] += first[i];
    CRM_ASSERT(first[mesh->vertices.count] == mesh->fans.count);
    for (int i = 0; i < mesh->corners.count; i++)
        if (mesh->corners.at[i - i % CRMD_DIMENSIONS] >= 0)
            mesh->fans.at[--first[mesh->corners.at[i]]] = i / CRMD_DIMENSIONS;
    return true;
}

// An edge between two vertices that both have more facets than this is treated as having no neighbour, which bounds the
// time taken.
enum { CRMD_MAX_SEARCHED_VALENCE = 64 };

bool crmd_build_facet_data(crm_memory *memory, crmd_facet_mesh *mesh) {
    CRM_ASSERT(mesh->first_fan.count == mesh->vertices.count + 1);
    if (!CRMD_FIT_ARRAY(memory, mesh->facets, mesh->corners.count / CRMD_DIMENSIONS)) return false;
    for (int index = 0; index < mesh->corners.count / CRMD_DIMENSIONS; index++) {
        const int *corners = crmd_facet_mesh_corners(mesh, index), *first = mesh->first_fan.at;
        if (corners[0] < 0) continue;
        crmd_facet_data *facet_data = &mesh->facets.at[index];
        facet_data->facet = crmd_facet_mesh_facet(mesh, index);
        facet_data->normal = crmd_direction(crmd_facet_area(&facet_data->facet), crmd_unit(1));
        for (int i = 0; i < CRMD_DIMENSIONS; i++) {
            crmd_crease crease = crmd_side_crease(&facet_data->facet, facet_data->normal, i);
            const int a = corners[crease.corner], b = corners[crease.other];
            if (crm_min_int(first[a + 1] - first[a], first[b + 1] - first[b]) <= CRMD_MAX_SEARCHED_VALENCE)
                crmd_facet_mesh_crease(mesh, index, &crease);
            facet_data->edge_rises[i] = crmd_smooth_edge_rise(&crease);
        }
    }
    return true;
}

// The tree is built in a growing array of the usual size, and then copied to one that fits it exactly.
bool crmd_build_facet_tree(crm_memory *memory, crmd_facet_mesh *mesh, int facet_count) {
    CRM_ASSERT(mesh->tree.leaves > 0 && mesh->facets.count == facet_count);
    const int count = mesh->tree.leaves;
    CRM_ARRAY(crmd_leaf) leaves = {NULL, 0, 0};
    CRM_ARRAY(crm_sort_item) items = {NULL, 0, 0};
    crm_ints proxies = {NULL, 0, 0};
    crmd_tree scratch;
    CRM_CLEAR(scratch);
    bool built = CRM_RESERVE(memory, scratch.nodes, count / 4 + 2) && CRMD_FIT_ARRAY(memory, leaves, facet_count + 1) &&
                 CRMD_FIT_ARRAY(memory, items, 2 * count) && CRMD_FIT_ARRAY(memory, proxies, facet_count + 1);
    if (built) {
        for (int i = 0, listed = 0; i < facet_count; i++) {
            if (crmd_facet_mesh_corners(mesh, i)[0] < 0) continue;
            leaves.at[i + 1].aabb = crmd_facet_bounds(&mesh->facets.at[i].facet);
            items.at[listed++].index = i + 1;
        }
        const crmd_tree_builder builder = {&scratch, proxies.at, leaves.at, items.at, items.at + count, memory};
        crmd_tree_sort(&builder, 0, count);
        mesh->tree.root = crmd_tree_build_range(&builder, 0, count);
        built = mesh->tree.root && CRMD_FIT_ARRAY(memory, mesh->tree.nodes, scratch.nodes.count);
    }
    if (built)
        memcpy(mesh->tree.nodes.at + 1, scratch.nodes.at + 1, (size_t)(scratch.nodes.count - 1) * sizeof(crmd_node));
    CRM_RELEASE(memory, scratch.nodes);
    CRM_RELEASE(memory, leaves);
    CRM_RELEASE(memory, items);
    CRM_RELEASE(memory, proxies);
    return built;
}

bool crmd_build_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source,
                           float min_width) {
    return CRMD_FIT_ARRAY(memory, mesh->vertices, source->vertex_count) &&
           CRMD_FIT_ARRAY(memory, mesh->corners, CRMD_DIMENSIONS * source->facet_count) &&
           crmd_weld_vertices(memory, mesh, source) && crmd_drop_unusable_facets(memory, mesh, source, min_width) &&
           crmd_build_vertex_fans(memory, mesh) && crmd_build_facet_data(memory, mesh) &&
           (!mesh->tree.leaves || crmd_build_facet_tree(memory, mesh, source->facet_count));
}
