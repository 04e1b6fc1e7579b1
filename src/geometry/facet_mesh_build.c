// Implements facet_mesh_build.h.
#include "geometry/facet_mesh_build.h"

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
    const int room = crm_max_int(wanted, 1); // a copy takes an array without capacity to have no block
    const uint64_t size = (uint64_t)room * item_size;
    void *block = crm_allocate(memory, size < SIZE_MAX ? (size_t)size : SIZE_MAX);
    if (!block) return false;
    memset(block, 0, (size_t)size);
    memcpy(pointer, &block, sizeof block);
    *count = wanted;
    *capacity = room;
    return true;
}

// A set of keys of one word for each dimension, which remembers the first item that had each.
typedef struct crmd_register {
    crm_ints slots; // one more than an item
    const void *keys;
} crmd_register;

static bool crmd_open_register(crm_memory *memory, crmd_register *set, const void *keys, int count) {
    int size = 16;
    while (size < count + count / 2) size *= 2;
    CRM_CLEAR(*set);
    set->keys = keys;
    return CRMD_FIT_ARRAY(memory, set->slots, size);
}

// The first item with the same key as this one.
static int crmd_register_item(crmd_register *set, int item) {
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

// Fills in the corners, each as the first vertex at its place.
static bool crmd_weld_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source) {
    // Adding zero turns -0 into 0.
    for (int i = 0; i < source->vertex_count; i++) mesh->vertices.at[i] = crmd_add(source->vertices[i], crmd_zero());
    crmd_register set;
    if (!crmd_open_register(memory, &set, mesh->vertices.at, source->vertex_count)) return false;
    for (int i = 0; i < mesh->corners.count; i++)
        mesh->corners.at[i] = crmd_register_item(&set, source->indices ? source->indices[i]
                                                                       : (i / CRMD_DIMENSIONS + i % CRMD_DIMENSIONS) %
                                                                             source->vertex_count);
    CRM_RELEASE(memory, set.slots);
    return true;
}

// Whether a plate is too small to have a direction, or so thin that rounding decides it.
static bool crmd_facet_is_flat(const crmd_facet *facet, float least) {
    const crmd_bounds bounds = crmd_facet_bounds(facet);
    const float length = crmd_distance(bounds.min, bounds.max), area = crmd_length(crmd_facet_area(facet));
    const float width = CRMD_DIMENSIONS > 2 && length > 0 ? area / length : area;
    const float coordinates = crmd_largest(crmd_max(crmd_abs(bounds.min), crmd_abs(bounds.max)));
    return width <= crm_max(least, CRMD_ROUNDING * coordinates) || area * area <= CRM_TINY;
}

// Orders a plate's corners so that equal plates have equal ones. A one-sided plate keeps its front.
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

// Marks the plates that are left out, and counts the others in tree.leaves.
static bool crmd_weed_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source,
                                 float least) {
    crmd_register set;
    if (!crmd_open_register(memory, &set, mesh->corners.at, source->plate_count)) return false;
    for (int i = 0; i < source->plate_count; i++) {
        const crmd_facet facet = crmd_facet_mesh_facet(mesh, i);
        crmd_order_corners(crmd_facet_mesh_corners(mesh, i), source->one_sided);
        if (crmd_facet_is_flat(&facet, least) || crmd_register_item(&set, i) != i)
            crmd_facet_mesh_corners(mesh, i)[0] = -1;
        else
            mesh->tree.leaves++;
    }
    CRM_RELEASE(memory, set.slots);
    return true;
}

bool crmd_link_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh) {
    if (!CRMD_FIT_ARRAY(memory, mesh->first_fan, mesh->vertices.count + 1) ||
        !CRMD_FIT_ARRAY(memory, mesh->fans, CRMD_DIMENSIONS * mesh->tree.leaves))
        return false;
    int *first = mesh->first_fan.at;
    for (int i = 0; i < mesh->corners.count; i++)
        if (mesh->corners.at[i - i % CRMD_DIMENSIONS] >= 0) first[mesh->corners.at[i]]++;
    for (int i = 0; i < mesh->vertices.count; i++) first[i + 1] += first[i];
    for (int i = 0; i < mesh->corners.count; i++)
        if (mesh->corners.at[i - i % CRMD_DIMENSIONS] >= 0)
            mesh->fans.at[--first[mesh->corners.at[i]]] = i / CRMD_DIMENSIONS;
    return true;
}

// An edge between two vertices that both have more plates than this is not measured, which bounds the time taken.
enum { CRMD_BUSY_VERTEX = 64 };

bool crmd_pave_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh) {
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
            if (crm_min_int(first[a + 1] - first[a], first[b + 1] - first[b]) <= CRMD_BUSY_VERTEX)
                crmd_facet_mesh_crease(mesh, index, &crease);
            facet_data->folds[i] = crmd_gentle_fold(&crease);
        }
    }
    return true;
}

bool crmd_plant_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, int plate_count) {
    const int count = mesh->tree.leaves;
    CRM_ARRAY(crmd_leaf) leaves = {NULL, 0, 0};
    CRM_ARRAY(crm_sort_item) items = {NULL, 0, 0};
    crm_ints proxies = {NULL, 0, 0};
    crmd_tree rough;
    CRM_CLEAR(rough);
    bool built = CRM_RESERVE(memory, rough.nodes, count / 4 + 2) && CRMD_FIT_ARRAY(memory, leaves, plate_count + 1) &&
                 CRMD_FIT_ARRAY(memory, items, 2 * count) && CRMD_FIT_ARRAY(memory, proxies, plate_count + 1);
    if (built) {
        for (int i = 0, listed = 0; i < plate_count; i++) {
            if (crmd_facet_mesh_corners(mesh, i)[0] < 0) continue;
            leaves.at[i + 1].aabb = crmd_facet_bounds(&mesh->facets.at[i].facet);
            items.at[listed++].index = i + 1;
        }
        const crmd_tree_builder builder = {&rough, proxies.at, leaves.at, items.at, items.at + count, memory};
        crmd_tree_sort(&builder, 0, count);
        mesh->tree.root = crmd_tree_build_range(&builder, 0, count);
        built = mesh->tree.root && CRMD_FIT_ARRAY(memory, mesh->tree.nodes, rough.nodes.count);
    }
    if (built) memcpy(mesh->tree.nodes.at + 1, rough.nodes.at + 1, (size_t)(rough.nodes.count - 1) * sizeof(crmd_node));
    CRM_RELEASE(memory, rough.nodes);
    CRM_RELEASE(memory, leaves);
    CRM_RELEASE(memory, items);
    CRM_RELEASE(memory, proxies);
    return built;
}

bool crmd_build_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source,
                           float least) {
    return CRMD_FIT_ARRAY(memory, mesh->vertices, source->vertex_count) &&
           CRMD_FIT_ARRAY(memory, mesh->corners, CRMD_DIMENSIONS * source->plate_count) &&
           crmd_weld_facet_mesh(memory, mesh, source) && crmd_weed_facet_mesh(memory, mesh, source, least) &&
           crmd_link_facet_mesh(memory, mesh) && crmd_pave_facet_mesh(memory, mesh) &&
           (!mesh->tree.leaves || crmd_plant_facet_mesh(memory, mesh, source->plate_count));
}
