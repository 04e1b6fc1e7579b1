// The nodes are stored a level at a time, from those that hold segments up to the root. A node lists only the children
// that are not empty.
#include "geometry/editable_chain.h"

#include "geometry/facet.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"

CRM_INLINE int crmd_nodes_above(int count) { return (count + CRM_LANES - 1) / CRM_LANES; }

static void crmd_update_segment(crmd_facet_mesh *chain, int index, float min_width) {
    int *corners = crmd_facet_mesh_corners(chain, index);
    for (int i = 0; i < CRMD_DIMENSIONS; i++) corners[i] = (index + i) % chain->vertices.count;
    crmd_facet_data *data = &chain->facets.at[index];
    data->facet = crmd_facet_mesh_facet(chain, index);
    data->normal = crmd_direction(crmd_facet_area(&data->facet), crmd_unit(1));
    if (crmd_facet_is_degenerate(&data->facet, min_width)) corners[0] = -1;
}

// Fills a node with the items from `first` up to `end`: segments, or the nodes of the level that starts at `below`.
static void crmd_fill_chain_node(crmd_facet_mesh *chain, crmd_node *node, int below, int first, int end) {
    node->count = 0;
    for (int lane = 0; lane < CRM_LANES; lane++) crmd_aabb_x8_set(&node->aabbs, lane, crmd_bounds_empty());
    for (int i = first; i < end; i++) {
        const crmd_node *child = below ? &chain->tree.nodes.at[below + i] : NULL;
        if (child ? !child->count : crmd_facet_mesh_corners(chain, i)[0] < 0) continue;
        crmd_aabb_x8_set(&node->aabbs, node->count,
                         child ? crmd_node_bounds(child) : crmd_facet_bounds(&chain->facets.at[i].facet));
        node->children[node->count++] = child ? below + i : -(i + 1);
    }
}

void crmd_update_segments(crmd_facet_mesh *chain, int first, int last, float min_width) {
    for (int i = first; i <= last; i++) crmd_update_segment(chain, i, min_width);
    int items = crmd_segment_count(chain), below = 0, level = 1;
    do {
        first /= CRM_LANES;
        last /= CRM_LANES;
        for (int i = first; i <= last; i++)
            crmd_fill_chain_node(chain, &chain->tree.nodes.at[level + i], below, i * CRM_LANES,
                                 crm_min_int((i + 1) * CRM_LANES, items));
        items = crmd_nodes_above(items);
        below = level;
        level += items;
    } while (items > 1);
    chain->tree.root = chain->tree.nodes.at[below].count ? below : 0;
}

bool crmd_make_chain_editable(crm_memory *memory, crmd_facet_mesh *chain, float min_width) {
    const int segments = crmd_segment_count(chain);
    int nodes = 2; // the root, and the one that is not used
    for (int level = crmd_nodes_above(segments); level > 1; level = crmd_nodes_above(level)) nodes += level;
    crmd_facet_mesh editable;
    CRM_CLEAR(editable);
    if (!CRMD_FIT_ARRAY(memory, editable.tree.nodes, nodes) || !CRMD_FIT_ARRAY(memory, editable.facets, segments)) {
        crmd_release_facet_mesh(memory, &editable);
        return false;
    }
    editable.vertices = chain->vertices;
    editable.corners = chain->corners;
    editable.editable = true;
    CRM_CLEAR(chain->vertices);
    CRM_CLEAR(chain->corners);
    crmd_release_facet_mesh(memory, chain);
    *chain = editable;
    crmd_update_segments(chain, 0, segments - 1, min_width);
    return true;
}

typedef struct crmd_neighbor_search {
    const crmd_facet_mesh *chain;
    crmd_vec scale;
    crmd_vec far_end; // of the segment whose neighbours are wanted
    crmd_crease *crease;
} crmd_neighbor_search;

// A segment with the same two ends is no neighbour.
static void crmd_add_chain_neighbor(crmd_probe *probe, int index) {
    const crmd_neighbor_search *search = (const crmd_neighbor_search *)probe->context;
    const crmd_vec *ends = search->chain->facets.at[index].facet.corners;
    for (int i = 0; i < 2; i++)
        if (crmd_distance(ends[i], probe->aabb.min) == 0 && crmd_distance(ends[1 - i], search->far_end) > 0)
            crmd_crease_add(search->crease, crmd_mul(ends[1 - i], search->scale));
}

void crmd_editable_chain_crease(const crmd_facet_mesh *chain, crmd_vec scale, int index, crmd_crease *crease) {
    const crmd_vec *ends = chain->facets.at[index].facet.corners, at = ends[crease->corner];
    crmd_neighbor_search search = {chain, scale, ends[!crease->corner], crease};
    crmd_probe probe = {crmd_bounds_make(at, at), crmd_zero(), 1, crmd_add_chain_neighbor, &search};
    crmd_facet_mesh_probe(chain, &probe);
    crease->open = crease->rise_along_face == CRMD_NO_NEIGHBOR;
}
