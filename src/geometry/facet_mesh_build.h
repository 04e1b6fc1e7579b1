// Builds a mesh from the game's arrays: welds equal vertices, leaves out degenerate and duplicate facets, and finds
// adjacency and the AABB tree. Each function returns false when memory runs out.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/facet_mesh.h"

enum { CRMD_MAX_FACETS = 1 << 23, CRMD_MAX_VERTICES = 3 * CRMD_MAX_FACETS };

// Gives an empty array a zeroed block of exactly its size, for one that will not grow. False when memory runs out.
CRM_INTERNAL bool crmd_fit_array(crm_memory *memory, void *pointer, int *count, int *capacity, int wanted,
                                 size_t item_size);

#define CRMD_FIT_ARRAY(memory, array, wanted)                                                                          \
    crmd_fit_array(memory, &(array).at, &(array).count, &(array).capacity, wanted, sizeof *(array).at)

// The materials that a definition of facets lists, and the index of each facet's or cell's.
typedef struct crmd_palette {
    const crm_material *materials;
    int count;
    const uint8_t *indices;
} crmd_palette;

// A chain's or a mesh's definition. Without indices, facet i runs from vertex i to the next.
typedef struct crmd_facet_mesh_source {
    const char *name; // of the vertices, for messages
    const crmd_vec *vertices;
    const int *indices;
    int vertex_count, facet_count;
    bool one_sided;
    crmd_palette palette;
} crmd_facet_mesh_source;

// Whether a facet is too small to have a normal, or so thin that rounding decides it.
CRM_INTERNAL bool crmd_facet_is_degenerate(const crmd_facet *facet, float min_width);

// The last three stages of the build, in order, which the loader also runs. They need `vertices`, `corners` and the
// count of facets that are kept in `tree.leaves`. This one fills `first_fan` and `fans`.
CRM_INTERNAL bool crmd_build_vertex_fans(crm_memory *memory, crmd_facet_mesh *mesh);

// Fills `facets`.
CRM_INTERNAL bool crmd_build_facet_data(crm_memory *memory, crmd_facet_mesh *mesh);

// Builds the tree, for a mesh that keeps at least one facet.
CRM_INTERNAL bool crmd_build_facet_tree(crm_memory *memory, crmd_facet_mesh *mesh, int facet_count);

// The source has been checked. Facets narrower than `min_width` are degenerate.
CRM_INTERNAL bool crmd_build_facet_mesh(crm_memory *memory, crmd_facet_mesh *mesh, const crmd_facet_mesh_source *source,
                                        float min_width);
