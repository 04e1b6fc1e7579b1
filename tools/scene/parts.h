// The readers of each part of a scene. Those that return a bool say whether the scene is still free of errors.
#pragma once

#include "carom/carom.h"
#include "node.h"

#include <string.h>

bool crmd_scene_add_body(crmd_world *world, scene_node node);
bool crmd_scene_add_shape(crmd_world *world, crmd_body body, scene_node node);
// How many bodies the ragdolls will add to the scene's list.
size_t crmd_scene_count_bones(scene_node ragdolls);
// These come after the bodies, in this order.
bool crmd_scene_add_ragdolls(crmd_world *world, scene_node ragdolls);
bool crmd_scene_add_joints(crmd_world *world, scene_node joints);
bool crmd_scene_add_characters(crmd_world *world, scene_node characters);
bool crmd_scene_add_vehicles(crmd_world *world, scene_node vehicles);
bool crmd_scene_add_rigs(crmd_world *world, scene_node rigs);
bool crmd_scene_add_particles(crmd_world *world, scene_node list);
// These come before the bodies.
bool crmd_scene_add_materials(crmd_world *world, scene_node named, scene_node pairs);
bool crmd_scene_add_geometry(scene_node list, crm_log log);
bool crmd_scene_add_regions(crmd_world *world, scene_node list);
bool crmd_scene_add_explosions(crmd_world *world, scene_node list);
// After the bodies and characters.
bool crmd_scene_add_ignored_pairs(crmd_world *world, scene_node list);
// Once the world has been built, or has failed to be. Its shapes keep the geometry that they use.
void crmd_scene_release_geometry(scene_file *scene);

const crm_material *crmd_scene_named_material(scene_node node, const crm_material *fallback);
// Also gives the roll of a ball on a floor.
crmd_effects crmd_scene_effects(scene_object *body, crmd_vec *roll);
uint32_t crmd_scene_layers(scene_node list);
crm_filter crmd_scene_filter(scene_object *shape);
// Null if absent.
crmd_body crmd_scene_named_body(scene_node node);
// The axes, drives and breaking loads of a joint whose type is known.
void crmd_scene_joint_settings(scene_object *joint, crmd_joint_def *def);

// What is spelt differently in 2D and 3D, from 2d/keys.c or 3d/keys.c.
extern const char *const crmd_scene_lock_names[];
extern const uint32_t crmd_scene_lock_bits[];
crmd_rotation crmd_scene_rotation(scene_object *object);
crmd_spin crmd_scene_spin(scene_node node);

// The point of the world at which a thing is made. It moves the origin near there, and is measured from that.
crmd_vec crmd_scene_place(scene_node node);
// Any further point of that thing. Zero if absent.
crmd_vec crmd_scene_point(scene_node node);
// Leaves the origin at zero, unless the first body that can move is so far away that it could not be shown from there.
void crmd_scene_settle_origin(crmd_world *world, const scene_file *scene);

// Zero if absent.
static inline crmd_vec crmd_scene_vec(scene_node node) {
    float components[CRMD_DIMENSIONS] = {0};
    scene_floats(node, components, CRMD_DIMENSIONS);
    crmd_vec vector;
    memcpy(&vector, components, sizeof vector);
    return vector;
}

// Gives the engine's reason for turning down what a node describes.
static inline bool crmd_scene_engine_refused(scene_node node) {
    return scene_refuse(node, "%s", node.scene->engine_message);
}
