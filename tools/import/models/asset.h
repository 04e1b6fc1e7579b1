// A model as its file has it: nodes, meshes and materials.
#pragma once

#include "../model.h"
#include "affine.h"

typedef struct asset_material {
    const char *name;
    json_t *extras;
} asset_material;

typedef struct asset_mesh {
    crm3_vec *vertices;
    int *indices;
    const asset_material **materials; // of each triangle; null for one that has none
    int vertex_count, triangle_count;

    // What has been found out about it, since many nodes may have it.
    bool is_measured, is_surveyed, has_many_materials;
    vec3 size;
    const asset_material *main_material;
    struct plan_forms *forms;
} asset_mesh;

typedef struct asset_node asset_node;

struct asset_node {
    const char *name;
    json_t *json;          // in a glTF file
    const char *mesh_name; // likewise
    affine local, world;
    asset_mesh *mesh;   // null if it has no triangles
    asset_mesh *merged; // its own and its descendants' meshes in one, once that is wanted
    IMPORT_LIST(asset_node *) children;
    bool is_bone;
    bool is_placed;  // it is in the scene and was not skipped
    int moving_body; // that carries it once it is placed, or -1
};

// A file in memory, under the name by which Assimp asks for it.
typedef struct asset_file {
    const char *name;
    const void *bytes;
    size_t size;
} asset_file;

typedef struct asset {
    crm_level *level;
    json_t *gltf; // null for an OBJ file
    IMPORT_LIST(asset_file) files;
    asset_node root;   // its children are the scene's
    asset_node *nodes; // of a glTF file, by index
    int node_count;
    asset_material *materials; // likewise
    int material_count;
    const void *decoded; // Assimp's scene, while it is read
} asset;

// These read level->text.
void asset_read_gltf(asset *model);
void asset_read_obj(asset *model);

// From assimp.c. Decodes the first of the files into the nodes. Those of a glTF file, and its materials, have been
// named "#INDEX". An OBJ file's nodes go under the root.
void asset_decode(asset *model);
void asset_release(asset *model);

// From mesh.c

// An empty one with room for so many.
asset_mesh *asset_allocate_mesh(crm_level *level, size_t vertices, size_t triangles);
// A copy with its vertices moved by a map, and with one vertex for each place that a triangle uses.
asset_mesh *asset_mapped_mesh(crm_level *level, const asset_mesh *mesh, affine map);
// The meshes of a node and its descendants, in its own frame. Null if there are none.
asset_mesh *asset_merged_mesh(crm_level *level, asset_node *node);
// Of the box around its triangles.
vec3 asset_mesh_size(asset_mesh *mesh);

// From gltf_values.c: values of a glTF file, which are refused if they are of the wrong kind.

// Null if the object does not have it.
json_t *gltf_extension(const json_t *object, const char *name);
// An index into an array, or -1 if the key is absent.
int gltf_index(crm_level *level, const json_t *object, const char *key, const json_t *array);
// The object that it picks, or null.
json_t *gltf_item(crm_level *level, const json_t *object, const char *key, const json_t *array);
// An item of an array of indices that are less than `count`.
int gltf_listed_index(crm_level *level, const json_t *list, size_t at, size_t count);
double gltf_number(crm_level *level, const json_t *object, const char *key, double fallback, double least);
// Returns whether the key is there. Otherwise the values stay as they are.
bool gltf_numbers(crm_level *level, const json_t *object, const char *key, double *values, int count);
vec3 gltf_vec(crm_level *level, const json_t *object, const char *key, vec3 fallback);

#define GLTF_PHYSICS "KHR_physics_rigid_bodies"
#define GLTF_SHAPES "KHR_implicit_shapes"
