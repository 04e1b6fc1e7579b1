// Reads the scene's own materials and its pair table, and finds materials by name.
#include "shape.h"

#include <stdio.h>
#include <stdlib.h>

static const crm_material *find_preset(const char *name) {
    for (int i = 0; i < CRM_PRESETS; i++)
        if (strcmp(name, crm_presets[i].name) == 0) return crm_presets[i].material;
    return NULL;
}

const crm_material *crmd_scene_named_material(scene_node node, const crm_material *fallback) {
    const char *name = scene_string(node, NULL);
    if (!name) return fallback;
    const int own = scene_names_find(&node.scene->material_by_name, name);
    const crm_material *found = own >= 0 ? (const crm_material *)node.scene->materials + own : find_preset(name);
    if (found) return found;
    char presets[24 * CRM_PRESETS] = "";
    for (int i = 0, used = 0; i < CRM_PRESETS; i++)
        used += snprintf(presets + used, sizeof presets - (size_t)used, "%s, ", crm_presets[i].name);
    scene_refuse(node, "must be one of %sor a name from \"named_materials\", not \"%.60s\"", presets, name);
    return fallback;
}

static bool add_named(scene_node list) {
    scene_file *scene = list.scene;
    const int count = scene_count(list);
    crm_material *materials = scene->materials = calloc((size_t)count + 1, sizeof *materials);
    if (!materials) return scene_refuse(list, "out of memory");
    for (int i = 0; i < count; i++) {
        scene_object object = scene_as_object(scene_item(&list, i));
        const scene_node name = scene_need(&object, "name");
        const char *text = scene_string(name, "");
        materials[i] = crmd_scene_material(&object, &crm_default_material);
        materials[i].id = (uint32_t)(CRM_FIRST_OWN_MATERIAL + i);
        if (!scene_finish(&object)) return false;
        if (find_preset(text) || scene_names_find(&scene->material_by_name, text) >= 0)
            return scene_refuse(name, "\"%.60s\" is already the name of a material", text);
        if (!scene_names_add(&scene->material_by_name, text, i)) return scene_refuse(name, "out of memory");
    }
    return true;
}

static const crm_material *read_paired(scene_node node) {
    const crm_material *material = crmd_scene_named_material(node, &crm_rubber);
    if (!material->id)
        scene_refuse(node, "the default material cannot be paired; give it a name in \"named_materials\"");
    return material;
}

static bool add_pair(crmd_world *world, scene_node node) {
    scene_object object = scene_as_object(node);
    const crm_material *a = read_paired(scene_need(&object, "a")), *b = read_paired(scene_need(&object, "b"));
    crm_pairing pairing = crmd_world_pairing(world, a, b);
    const scene_node friction = scene_get(&object, "friction");
    pairing.friction = scene_float(friction, pairing.friction, SCENE_NOT_NEGATIVE);
    pairing.static_friction = scene_float(scene_get(&object, "static_friction"),
                                          friction.json ? 0 : pairing.static_friction, SCENE_NOT_NEGATIVE);
    pairing.restitution = scene_float(scene_get(&object, "restitution"), pairing.restitution, SCENE_FRACTION);
    return scene_finish(&object) &&
           (crmd_world_set_pairing(world, a, b, &pairing) == CRM_OK || crmd_scene_engine_refused(node));
}

bool crmd_scene_add_materials(crmd_world *world, scene_node named, scene_node pairs) {
    if (!add_named(named)) return false;
    for (int i = 0, count = scene_count(pairs); i < count; i++)
        if (!add_pair(world, scene_item(&pairs, i))) return false;
    return !named.scene->error[0];
}
