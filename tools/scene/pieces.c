// Reads the geometry that stands for other geometry: compounds, polygons, and the scene's named geometry.
#include "shape.h"

#include <stdlib.h>

// A piece with none of a material's keys has that of the shape, which for named geometry is not known yet.
static void read_piece(crmd_scraps *scraps, scene_node node, const crm_material *fallback, crmd_piece *piece,
                       crm_material *material) {
    scene_object object = scene_as_object(node);
    const scene_node type = scene_need(&object, "type");
    piece->geometry = crmd_scene_convex(scraps, &object, crmd_scene_type(type));
    if (!crmd_scene_is_convex(piece->geometry.type)) scene_refuse(type, "a piece must be convex");
    piece->position = crmd_scene_vec(scene_get(&object, "position"));
    piece->rotation = crmd_scene_rotation(&object);
    const int first_key = object.known_count;
    *material = crmd_scene_material(&object, fallback);
    for (int i = first_key; i < object.known_count; i++)
        if (value_member(node.json, object.known[i])) piece->material = material;
    if (piece->geometry.type != CRM_NO_GEOMETRY) scene_finish(&object);
}

static crmd_geometry read_compound(crmd_scraps *scraps, scene_node list, const crm_material *material) {
    const int count = scene_count(list);
    if (!count) scene_refuse(list, "is empty");
    crmd_piece *pieces = crmd_scene_scrap(scraps, list, (size_t)count, sizeof *pieces);
    crm_material *materials = crmd_scene_scrap(scraps, list, (size_t)count, sizeof *materials);
    for (int i = 0; pieces && materials && i < count; i++)
        read_piece(scraps, scene_item(&list, i), material, &pieces[i], &materials[i]);
    return crmd_compound(pieces, count);
}

static const crmd_shared_geometry *find_named(scene_node name) {
    const char *text = scene_string(name, "");
    const int index = scene_names_find(&name.scene->geometry_by_name, text);
    if (index >= 0) return ((crmd_shared_geometry **)name.scene->geometry)[index];
    scene_refuse(name, "must be a name from \"named_geometry\", not \"%.60s\"", text);
    return NULL;
}

void crmd_scene_complete_geometry(crmd_scraps *scraps, scene_object *shape, const crm_material *material,
                                  crmd_geometry *geometry) {
    const crm_geometry_type type = geometry->type;
    if (type == CRM_SHARED_GEOMETRY)
        *geometry = crmd_shared(find_named(scene_need(shape, "geometry")));
    else if (type == CRM_COMPOUND)
        *geometry = read_compound(scraps, scene_need(shape, "pieces"), material);
    else if (type == CRM_SIMPLE_POLYGON)
        geometry->points = crmd_scene_points(scraps, scene_need(shape, "points"), "polygon", 3, &geometry->point_count);
    else if (type == CRM_TILE_MAP)
        geometry->terrain = crmd_scene_tile_map(scraps, shape, material);
    else if (!crmd_scene_is_convex(type))
        geometry->terrain = crmd_scene_ground(scraps, shape, type, material);
}

crmd_vec crmd_scene_scale(scene_node node) {
    float factors[CRMD_DIMENSIONS] = {0};
    for (int axis = 0; node.json && axis < CRMD_DIMENSIONS; axis++) {
        const scene_node factor = value_type_of(node.json) == VALUE_ARRAY ? scene_item(&node, axis) : node;
        factors[axis] = scene_float(factor, 1, SCENE_ANY);
        if (factors[axis] == 0) scene_refuse(factor, "must not be zero");
    }
    if (value_type_of(node.json) == VALUE_ARRAY) return crmd_scene_vec(node);
    crmd_vec scale;
    memcpy(&scale, factors, sizeof scale);
    return scale;
}

static bool add_named(scene_node node, crm_log log) {
    scene_file *scene = node.scene;
    scene_object object = scene_as_object(node);
    crmd_scraps scraps = {NULL};
    const scene_node name = scene_need(&object, "name");
    const char *text = scene_string(name, "");
    crmd_shared_geometry_def def = {.units_per_meter = scene_unit(scene), .log = log};
    def.geometry = crmd_scene_convex(&scraps, &object, crmd_scene_type(scene_need(&object, "type")));
    crmd_scene_complete_geometry(&scraps, &object, &crm_default_material, &def.geometry);
    if (scene_names_find(&scene->geometry_by_name, text) >= 0)
        scene_refuse(name, "\"%.60s\" is already the name of geometry", text);
    const bool valid = def.geometry.type != CRM_NO_GEOMETRY && scene_finish(&object);
    crmd_shared_geometry *shared = valid ? crmd_shared_geometry_create(&def) : NULL;
    crmd_scene_free_scraps(&scraps);
    if (!shared) return crmd_scene_engine_refused(node);
    ((crmd_shared_geometry **)scene->geometry)[node.index] = shared;
    return scene_names_add(&scene->geometry_by_name, text, node.index) || scene_refuse(name, "out of memory");
}

bool crmd_scene_add_geometry(scene_node list, crm_log log) {
    scene_file *scene = list.scene;
    const int count = scene_count(list);
    scene->geometry = calloc((size_t)count + 1, sizeof(crmd_shared_geometry *));
    if (!scene->geometry) return scene_refuse(list, "out of memory");
    for (int i = 0; i < count; i++)
        if (!add_named(scene_item(&list, i), log)) return false;
    return !scene->error[0];
}

void crmd_scene_release_geometry(scene_file *scene) {
    for (crmd_shared_geometry **shared = scene->geometry; shared && *shared; shared++)
        crmd_shared_geometry_release(*shared);
    free(scene->geometry);
    scene_names_clear(&scene->geometry_by_name);
    scene->geometry = NULL;
}
