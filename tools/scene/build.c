// Reads the top level of a scene, and makes its world.
#include "build.h"

#include "forces.h"
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>

static void keep_message(void *user, const char *message) {
    scene_file *scene = user;
    snprintf(scene->engine_message, sizeof scene->engine_message, "%s", message);
    if (scene->overhear) scene->overhear(message);
}

static crmd_world_def read_def(scene_object *root) {
    crmd_world_def def = {.log = {keep_message, root->node.scene}};
    def.gravity = crmd_scene_vec(scene_get(root, "gravity"));
    def.never_sleep = !scene_bool(scene_get(root, "sleep"), true);
    def.units_per_meter = scene_float(scene_get(root, "units_per_meter"), 0, SCENE_POSITIVE);
    root->node.scene->unit = def.units_per_meter > 0 ? def.units_per_meter : 1;
    def.substep_rate = scene_float(scene_get(root, "substep_rate"), 0, SCENE_POSITIVE);
    def.impact_threshold = scene_float(scene_get(root, "impact_threshold"), 0, SCENE_POSITIVE);
    return def;
}

static bool add_bodies(crmd_world *world, scene_node bodies, size_t bone_count) {
    scene_file *scene = bodies.scene;
    scene->body_count = scene_count(bodies);
    scene->bodies = calloc((size_t)scene->body_count + bone_count + 1, sizeof *scene->bodies);
    if (!scene->bodies) return scene_refuse(bodies, "out of memory");
    for (int i = 0; i < scene->body_count; i++)
        if (!crmd_scene_add_body(world, scene_item(&bodies, i))) return false;
    return !scene->error[0];
}

crmd_world *crmd_scene_build(scene_file *scene, int threads) {
    scene_object root = scene_as_object(scene_root(scene));
    // Read when the file was opened.
    scene_get(&root, "format");
    scene_get(&root, "dimensions");

    crmd_world_def def = read_def(&root);
    def.threads = threads;
    scene->steps = (int)scene_integer(scene_get(&root, "steps"), 600, 0, SCENE_MAX_STEPS);
    scene->is_y_down = CRMD_DIMENSIONS == 2 && scene_bool(scene_get(&root, SCENE_Y_DOWN), false);
    const scene_node bodies = scene_get(&root, "bodies"), joints = scene_get(&root, "joints");
    const scene_node rigs = scene_get(&root, "rigs");
    const scene_node ragdolls = scene_get(&root, "ragdolls");
    const scene_node characters = scene_get(&root, "characters");
    const scene_node vehicles = scene_get(&root, "vehicles");
    const scene_node materials = scene_get(&root, "named_materials"), pairs = scene_get(&root, "material_pairs");
    const scene_node regions = scene_get(&root, "regions"), explosions = scene_get(&root, "explosions");
    const scene_node particles = scene_get(&root, "particles");
    const scene_node geometry = scene_get(&root, "named_geometry");
    const scene_node ignored = scene_get(&root, "ignored_pairs");
    const size_t bone_count = crmd_scene_count_bones(ragdolls);
    if (!scene_finish(&root)) return NULL;

    crmd_world *world = crmd_world_create(&def);
    if (!world) {
        crmd_scene_engine_refused(root.node);
        return NULL;
    }
    scene->world = world;
    const bool built = crmd_scene_add_materials(world, materials, pairs) &&
                       crmd_scene_add_geometry(geometry, def.log) && crmd_scene_add_regions(world, regions) &&
                       crmd_scene_add_explosions(world, explosions) &&
                       add_bodies(world, bodies, bone_count + (size_t)scene_count(characters)) &&
                       crmd_scene_add_ragdolls(world, ragdolls) && crmd_scene_add_characters(world, characters) &&
                       crmd_scene_add_ignored_pairs(world, ignored) && crmd_scene_add_joints(world, joints) &&
                       crmd_scene_add_vehicles(world, vehicles) && crmd_scene_add_rigs(world, rigs) &&
                       crmd_scene_add_particles(world, particles);
    crmd_scene_release_geometry(scene);
    scene->world = NULL;
    if (!built) {
        crmd_world_destroy(world);
        return NULL;
    }
    crmd_scene_settle_origin(world, scene);
    crmd_scene_refresh_regions(world, scene);
    return world;
}
