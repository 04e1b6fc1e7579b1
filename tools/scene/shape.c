// Reads a shape: its geometry, material and filter.
#include "shape.h"

#include <stdlib.h>
#include <string.h>

crm_material crmd_scene_material(scene_object *shape, const crm_material *fallback) {
    crm_material m = *crmd_scene_named_material(scene_get(shape, "material"), fallback);

    const scene_node friction = scene_get(shape, "friction");
    m.friction = scene_float(friction, m.friction, SCENE_NOT_NEGATIVE);
    if (friction.json) m.static_friction = m.friction;
    m.static_friction = scene_float(scene_get(shape, "static_friction"), m.static_friction, SCENE_NOT_NEGATIVE);
    m.density = scene_float(scene_get(shape, "density"), m.density, SCENE_POSITIVE);
    m.restitution = scene_float(scene_get(shape, "restitution"), m.restitution, SCENE_FRACTION);
    m.rolling_resistance =
        scene_float(scene_get(shape, "rolling_resistance"), m.rolling_resistance, SCENE_NOT_NEGATIVE);
    m.spin_friction = scene_float(scene_get(shape, "spin_friction"), m.spin_friction, SCENE_NOT_NEGATIVE);
    m.softness = scene_float(scene_get(shape, "softness"), m.softness, SCENE_POSITIVE);
    m.kick = scene_float(scene_get(shape, "kick"), m.kick, SCENE_NOT_NEGATIVE);
    m.surface_speed = scene_float(scene_get(shape, "surface_speed"), m.surface_speed, SCENE_ANY);
    return m;
}

uint32_t crmd_scene_layers(scene_node list) {
    uint32_t bits = 0;
    for (int i = 0, count = scene_count(list); i < count; i++)
        bits |= UINT32_C(1) << scene_integer(scene_item(&list, i), 0, 0, 31);
    return bits;
}

crm_filter crmd_scene_filter(scene_object *shape) {
    crm_filter filter;
    const scene_node layers = scene_get(shape, "layers");
    filter.layers = crmd_scene_layers(layers);
    if (layers.json && !filter.layers) scene_refuse(layers, "must name at least one layer");
    filter.ignore = crmd_scene_layers(scene_get(shape, "ignore"));
    filter.group = (int32_t)scene_integer(scene_get(shape, "group"), 0, INT32_MIN, INT32_MAX);
    return filter;
}

static crmd_vec read_size(scene_node size) {
    const crmd_vec extents = crmd_scene_vec(size);
    for (int axis = 0; axis < CRMD_DIMENSIONS; axis++) scene_float(scene_item(&size, axis), 1, SCENE_POSITIVE);
    return extents;
}

void *crmd_scene_scrap(crmd_scraps *scraps, scene_node node, size_t count, size_t size) {
    void **block = calloc(1, count * size + sizeof(max_align_t));
    if (!block) {
        scene_refuse(node, "out of memory");
        return NULL;
    }
    *block = scraps->latest;
    scraps->latest = block;
    return (char *)block + sizeof(max_align_t);
}

void crmd_scene_free_scraps(crmd_scraps *scraps) {
    for (void **block = scraps->latest; block; block = scraps->latest) {
        scraps->latest = *block;
        free((void *)block);
    }
}

crmd_vec *crmd_scene_points(crmd_scraps *scraps, scene_node list, const char *owner, int least, int *count) {
    *count = scene_count(list);
    if (*count < least) scene_refuse(list, "a %s needs at least %d points, not %d", owner, least, *count);
    crmd_vec *points = crmd_scene_scrap(scraps, list, (size_t)*count, sizeof *points);
    for (int i = 0; points && i < *count; i++) points[i] = crmd_scene_vec(scene_item(&list, i));
    return points;
}

crm_geometry_type crmd_scene_type(scene_node type) {
    const int choice = scene_choice(type, -1, crmd_scene_shape_types);
    return choice < 0 ? CRM_NO_GEOMETRY : crmd_scene_geometry_types[choice];
}

crmd_geometry crmd_scene_convex(crmd_scraps *scraps, scene_object *shape, crm_geometry_type type) {
    crmd_geometry geometry = {.type = type};
    if (type == CRM_BOX) geometry.size = read_size(scene_need(shape, "size"));
    if (type == CRM_HULL)
        geometry.points =
            crmd_scene_points(scraps, scene_need(shape, "points"), "hull", CRMD_DIMENSIONS + 1, &geometry.point_count);
    if (type == CRM_PLANE) geometry.normal = crmd_scene_vec(scene_need(shape, "normal"));
    if (type == CRM_CAPSULE || type == CRM_SEGMENT) {
        geometry.a = crmd_scene_vec(scene_need(shape, "a"));
        geometry.b = crmd_scene_vec(scene_need(shape, "b"));
    }
    if (type == CRM_BALL || type == CRM_CAPSULE)
        geometry.radius = scene_float(scene_need(shape, "radius"), 0, SCENE_POSITIVE);
    if (type == CRM_CYLINDER || type == CRM_CONE) {
        const float diameter = 2 * scene_float(scene_need(shape, "radius"), 1, SCENE_POSITIVE);
        const float size[3] = {diameter, scene_float(scene_need(shape, "height"), 1, SCENE_POSITIVE), diameter};
        memcpy(&geometry.size, size, sizeof geometry.size);
        geometry.radius = scene_float(scene_get(shape, "rounding"), 0, SCENE_NOT_NEGATIVE);
    }
    if (type == CRM_BOX || type == CRM_HULL)
        geometry.radius = scene_float(scene_get(shape, "radius"), 0, SCENE_NOT_NEGATIVE);
    return geometry;
}

bool crmd_scene_add_shape(crmd_world *world, crmd_body body, scene_node node) {
    scene_object shape = scene_as_object(node);
    crmd_scraps scraps = {NULL};
    crmd_shape_def def = {.geometry = crmd_scene_convex(&scraps, &shape, crmd_scene_type(scene_need(&shape, "type")))};
    def.position = crmd_scene_vec(scene_get(&shape, "position"));
    def.rotation = crmd_scene_rotation(&shape);
    const crm_material material = crmd_scene_material(&shape, &crm_default_material);
    def.material = &material;
    def.filter = crmd_scene_filter(&shape);
    def.sensor = scene_bool(scene_get(&shape, "sensor"), false);
    def.one_way = crmd_scene_vec(scene_get(&shape, "one_way"));
    def.scale = crmd_scene_scale(scene_get(&shape, "scale"));
    def.max_impulse = scene_float(scene_get(&shape, "max_impulse"), 0, SCENE_POSITIVE);
    def.surface_velocity = crmd_scene_vec(scene_get(&shape, "surface_velocity"));
    crmd_scene_complete_geometry(&scraps, &shape, &material, &def.geometry);

    // Without a type there is no telling which keys belong.
    const bool valid = def.geometry.type != CRM_NO_GEOMETRY && scene_finish(&shape);
    const bool added = valid && crmd_shape_create(world, body, &def).id != 0;
    crmd_scene_free_scraps(&scraps);
    return added || crmd_scene_engine_refused(node);
}
