// Queries of a mesh: the neighbours at an edge or corner, and the facets that an AABB overlaps or is cast against.
#include "geometry/facet_mesh.h"

#include "base/assert.h"
#include "math/vector.h"

void crmd_release_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh) {
    CRM_RELEASE(memory, mesh->vertices);
    CRM_RELEASE(memory, mesh->corners);
    CRM_RELEASE(memory, mesh->first_fan);
    CRM_RELEASE(memory, mesh->fans);
    CRM_RELEASE(memory, mesh->facets);
    CRM_RELEASE(memory, mesh->tree.nodes);
}

void crmd_scaled_mesh_crease(const crmd_facet_mesh *mesh, crmd_vec scale, int index, crmd_crease *crease) {
    CRM_ASSERT(crmd_facet_mesh_corners(mesh, index)[0] >= 0);
    CRM_ASSERT(crease->corner >= 0 && crease->corner < CRMD_DIMENSIONS);
    CRM_ASSERT(crease->other >= 0 && crease->other < CRMD_DIMENSIONS);
    int a = crmd_facet_mesh_corners(mesh, index)[crease->corner],
        b = crmd_facet_mesh_corners(mesh, index)[crease->other];
    // The facets that have both vertices are found in the shorter list.
    const int *first = mesh->first_fan.at;
    if (first[b + 1] - first[b] < first[a + 1] - first[a]) {
        const int swapped = a;
        a = b;
        b = swapped;
    }
    // Where the facets close around a vertex, each of their other corners comes twice, and its hash cancels.
    uint64_t unpaired = 0;
    for (int i = first[a]; i < first[a + 1]; i++) {
        const int *corners = crmd_facet_mesh_corners(mesh, mesh->fans.at[i]);
        bool shares = false;
        CRM_UNROLL for (int k = 0; k < CRMD_DIMENSIONS; k++) shares |= corners[k] == b;
        for (int k = 0; shares && k < CRMD_DIMENSIONS; k++) {
            if (corners[k] == a || corners[k] == b) continue;
            unpaired ^= (uint64_t)(corners[k] + 1) * UINT64_C(0x9E3779B97F4A7C15);
            if (mesh->fans.at[i] != index) crmd_crease_add(crease, crmd_mul(mesh->vertices.at[corners[k]], scale));
        }
    }
    const bool boundary_vertex = CRMD_DIMENSIONS > 2 && a == b && unpaired;
    crease->open = crease->rise_along_face == CRMD_NO_NEIGHBOR || boundary_vertex;
}

static void crmd_facet_mesh_overlap(const crmd_facet_mesh *mesh, int index, crmd_probe *probe) {
    const crmd_node *node = &mesh->tree.nodes.at[index];
    for (unsigned hits = crmd_aabb_x8_overlap(&node->aabbs, probe->aabb) & ((1u << node->count) - 1);
         hits && probe->limit >= 0; hits &= hits - 1) {
        const int child = node->children[crm_lowest_bit(hits)];
        if (child < 0)
            probe->visit(probe, -child - 1);
        else
            crmd_facet_mesh_overlap(mesh, child, probe);
    }
}

// The slab test on a node's children, which are taken in the order in which the probe enters them. `inverse_path` is
// zero on an axis along which the probe does not move.
static void crmd_facet_mesh_cast(const crmd_facet_mesh *mesh, int index, crmd_probe *probe, const float *inverse_path) {
    const crmd_node *node = &mesh->tree.nodes.at[index];
    crm_lanes entry = crm_lanes_zero(), exit = crm_lanes_splat(probe->limit), apart = crm_lanes_zero();
    CRM_UNROLL for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const crm_lanes low = crm_lanes_offset(crm_lanes_load(node->aabbs.min[axis]), -crmd_at(probe->aabb.max, axis));
        const crm_lanes high = crm_lanes_offset(crm_lanes_load(node->aabbs.max[axis]), -crmd_at(probe->aabb.min, axis));
        if (inverse_path[axis] == 0) {
            apart = crm_lanes_or(apart, crm_lanes_positive(crm_lanes_max(low, crm_lanes_neg(high))));
            continue;
        }
        entry = crm_lanes_max(entry, crm_lanes_scale(inverse_path[axis] > 0 ? low : high, inverse_path[axis]));
        exit = crm_lanes_min(exit, crm_lanes_scale(inverse_path[axis] > 0 ? high : low, inverse_path[axis]));
    }
    entry = crm_lanes_scale(entry, 1 - CRMD_SLAB_TOLERANCE);
    unsigned hits = ~crm_lanes_bits(crm_lanes_or(apart, crm_lanes_less(exit, entry))) & ((1u << node->count) - 1);
    float entries[CRM_LANES];
    crm_lanes_store(entries, entry);
    while (hits) {
        int lane = crm_lowest_bit(hits);
        for (unsigned rest = hits & (hits - 1); rest; rest &= rest - 1)
            if (entries[crm_lowest_bit(rest)] < entries[lane]) lane = crm_lowest_bit(rest);
        if (entries[lane] > probe->limit) return;
        hits ^= 1u << lane;
        if (node->children[lane] < 0)
            probe->visit(probe, -node->children[lane] - 1);
        else
            crmd_facet_mesh_cast(mesh, node->children[lane], probe, inverse_path);
    }
}

void crmd_facet_mesh_probe(const crmd_facet_mesh *mesh, crmd_probe *probe) {
    if (!mesh->tree.root) return;
    float inverse_path[CRMD_DIMENSIONS];
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) {
        const float delta = crmd_at(probe->path, axis);
        inverse_path[axis] = crm_abs(delta) > 1 / CRM_HUGE ? 1 / delta : 0;
    }
    if (crmd_probe_moves(probe))
        crmd_facet_mesh_cast(mesh, mesh->tree.root, probe, inverse_path);
    else
        crmd_facet_mesh_overlap(mesh, mesh->tree.root, probe);
}
