// The plan of a model's collision: tables of the engine's own definitions, from which every output is made.
#pragma once

#include "../include/carom_model.h"
#include "asset.h"

typedef struct plan_hull {
    const crm3_vec *points;
    int count;
} plan_hull;

// Shared geometry: a mesh, or else one hull, or else a compound of them.
typedef struct plan_geometry {
    const char *name;       // of the node that first used it
    const asset_mesh *mesh; // null for hulls
    bool is_one_sided;
    const uint8_t *part_materials;
    IMPORT_LIST(int) materials; // of a mesh that has several
    IMPORT_LIST(plan_hull) hulls;
} plan_geometry;

typedef struct plan_shape {
    crm3_shape_def def; // with no material, and with no geometry if that is shared
    int geometry;       // shared, or -1
    int material;       // or -1 for the default
} plan_shape;

typedef struct plan_body {
    const char *name, *unique_name;
    crm3_body_def def;
    bool has_own_mass; // and not that of its shapes, or `def`
    crm3_mass mass;
    IMPORT_LIST(plan_shape) shapes;
    affine pose;
    const asset_node *node;
} plan_body;

typedef struct plan_label {
    crm3_label label;
    int body; // or -1
} plan_label;

typedef struct plan_joint {
    crm3_joint_def def;
    int a, b; // bodies, of which `a` may be -1 for the world
} plan_joint;

// How the physics extension combines two materials' numbers. Of two ways, the first here is used.
typedef enum plan_combine { PLAN_AVERAGE, PLAN_MINIMUM, PLAN_MAXIMUM, PLAN_MULTIPLY, PLAN_UNSTATED } plan_combine;

// Its id is CRM_FIRST_OWN_MATERIAL and its index.
typedef struct plan_material {
    const char *name;
    crm_material values;
    plan_combine friction, restitution;
} plan_material;

typedef struct plan_pair {
    int a, b;
    crm_pairing pairing;
} plan_pair;

struct crm_model {
    crm_level level; // first, for model_of. It has the memory, the files, the report and the error
    asset source;
    crm_model_options options;
    float unit, gravity;

    IMPORT_LIST(plan_material) materials;
    IMPORT_LIST(plan_pair) pairs;
    IMPORT_LIST(plan_geometry) geometries;
    IMPORT_LIST(plan_body *) bodies;
    IMPORT_LIST(plan_label) labels;
    IMPORT_LIST(plan_joint) joints;

    json_t *material_indices; // by what each was made from
    json_t *layers;           // of the collision systems, by name
    crm3_world *trial;        // for asking the engine about hulls and masses
    crm3_body *trial_bodies;
    crm3_shared_geometry **shared; // for each geometry
    char engine_message[256];
};

// nodes.c. Makes the bodies, shapes and labels.
void plan_nodes(crm_model *model);

// geometry.c

typedef enum plan_form {
    PLAN_TRIANGLES,
    PLAN_PAINTED_TRIANGLES, // each with its own material
    PLAN_HULL,              // or the triangles, if they are flat
    PLAN_PIECES,            // one hull if it is convex, and otherwise several
    PLAN_FORMS
} plan_form;

// Sets a shape's geometry and its place in its body, to which `map` takes the mesh.
void plan_mesh_shape(crm_model *model, plan_shape *shape, const char *name, asset_mesh *mesh, affine map,
                     plan_form form);
// Likewise for the hull of some points.
void plan_hull_shape(crm_model *model, plan_shape *shape, const char *name, const crm3_vec *points, int count,
                     affine map);
// The corners of the hull that the engine makes of some points. There are none if it refuses them.
plan_hull plan_find_hull(crm_model *model, const crm3_vec *points, int count);

// decomposition.c. Adds convex pieces that together are like a concave mesh.
void plan_decompose(crm_model *model, const asset_mesh *mesh, plan_geometry *geometry);

// implicit_shapes.c. As plan_mesh_shape, for a shape of KHR_implicit_shapes.
void plan_implicit_shape(crm_model *model, plan_shape *shape, const char *name, const json_t *json, affine map);

// surfaces.c

// The index of the material for a surface that looks so, which may be null, under a node with these traits; or -1.
int plan_look_material(crm_model *model, const asset_material *look, const import_traits *traits);
// Likewise for a collider of the physics extension, or -1 if it names none.
int plan_physics_material(crm_model *model, const json_t *collider);
crm_filter plan_filter(crm_model *model, const json_t *collider);
// Makes the pair table and the materials' labels, once all are known.
void plan_finish_materials(crm_model *model);

// motion.c

// From a node's "motion", before the body has shapes.
void plan_motion(crm_model *model, plan_body *body, const json_t *motion);
// And once it is in the trial world.
void plan_mass(crm_model *model, int body);

// joints.c. Needs the bodies in the trial world.
void plan_joints(crm_model *model);

// build.c

// Adds the bodies, and gives their handles. On failure it takes them out, and returns the index of the one at fault.
// Otherwise it returns -1.
int plan_add_bodies(crm_model *model, crm3_world *world, crm3_body *made);
// Likewise, once those are added.
int plan_add_joints(crm_model *model, crm3_world *world, const crm3_body *made);
// Adds everything. On failure the model's error says why.
bool plan_add(crm_model *model, crm3_world *world);
void plan_release_geometry(crm_model *model);
// Keeps what the engine says in `engine_message`.
crm_log plan_log(crm_model *model);
