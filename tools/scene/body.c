// Reads a body, and keeps its name.
#include "parts.h"

#include <stdio.h>

// Returns a copy that lives as long as the scene. A body with no name is called after its place.
static const char *claim_name(scene_node name, int index) {
    char place[32];
    snprintf(place, sizeof place, "bodies[%d]", index);
    const char *text = scene_string(name, place);
    scene_names *names = &name.scene->index_by_name;
    const int owner = scene_names_find(names, text);
    const char *copy = owner < 0 ? scene_names_add(names, text, index) : NULL;
    if (!text[0])
        scene_refuse(name, "is empty");
    else if (owner >= 0)
        scene_refuse(name, "\"%.60s\" is already the name of bodies[%d]", text, owner);
    else if (!copy)
        scene_refuse(name, "out of memory");
    return copy;
}

static uint32_t read_locks(scene_object *body) {
    uint32_t locks = scene_bool(scene_get(body, "fixed_rotation"), false) ? CRM_LOCK_ROTATION : 0;
    const scene_node list = scene_get(body, "locks");
    for (int i = 0, count = scene_count(list); i < count; i++)
        locks |= crmd_scene_lock_bits[scene_choice(scene_item(&list, i), 0, crmd_scene_lock_names)];
    return locks;
}

static crmd_body_def read_def(scene_object *body) {
    static const char *const types[] = {
        [CRM_DYNAMIC] = "dynamic", [CRM_STATIC] = "static", [CRM_KINEMATIC] = "kinematic", NULL};
    crmd_body_def def = {.type = (crm_body_type)scene_choice(scene_get(body, "type"), CRM_DYNAMIC, types)};
    def.position = crmd_scene_place(scene_get(body, "position"));
    def.rotation = crmd_scene_rotation(body);
    def.velocity = crmd_scene_vec(scene_get(body, "velocity"));
    def.angular_velocity = crmd_scene_spin(scene_get(body, "angular_velocity"));
    def.mass = scene_float(scene_get(body, "mass"), 0, SCENE_POSITIVE);
    def.constant_force = crmd_scene_vec(scene_get(body, "force"));
    def.linear_damping = scene_float(scene_get(body, "linear_damping"), 0, SCENE_NOT_NEGATIVE);
    def.angular_damping = scene_float(scene_get(body, "angular_damping"), 0, SCENE_NOT_NEGATIVE);
    def.locks = read_locks(body);
    def.asleep = scene_bool(scene_get(body, "asleep"), false);
    def.never_sleep = scene_bool(scene_get(body, "never_sleep"), false);
    def.sleep_speed = scene_float(scene_get(body, "sleep_speed"), 0, SCENE_POSITIVE);
    def.disabled = scene_bool(scene_get(body, "disabled"), false);
    def.stop_at_hit = scene_bool(scene_get(body, "stop_at_hit"), false);
    return def;
}

bool crmd_scene_add_body(crmd_world *world, scene_node node) {
    scene_object object = scene_as_object(node);
    scene_body *entry = &node.scene->bodies[node.index];
    entry->name = claim_name(scene_get(&object, "name"), node.index);
    crmd_body_def def = read_def(&object);
    crmd_vec roll = {0};
    def.effects = crmd_scene_effects(&object, &roll);
    def.user_data = entry;
    entry->is_static = def.type == CRM_STATIC;
    const scene_node shapes = scene_get(&object, "shapes");
    const int shape_count = scene_count(shapes);
    if (!scene_finish(&object)) return false;
    if (shape_count == 0 && !entry->is_static) return scene_refuse(shapes, "only a static body may have no shapes");

    const crmd_body body = crmd_body_create(world, &def);
    if (!body.id || (def.effects.floor.footing == CRM_FLOOR_ROLLING && crmd_body_set_roll(world, body, roll) != CRM_OK))
        return crmd_scene_engine_refused(node);
    entry->id = body.id;
    for (int i = 0; i < shape_count; i++)
        if (!crmd_scene_add_shape(world, body, scene_item(&shapes, i))) return false;
    return true;
}

bool crmd_scene_add_ignored_pairs(crmd_world *world, scene_node list) {
    for (int i = 0, count = scene_count(list); i < count; i++) {
        scene_object pair = scene_as_object(scene_item(&list, i));
        const crmd_body a = crmd_scene_named_body(scene_need(&pair, "a"));
        const crmd_body b = crmd_scene_named_body(scene_need(&pair, "b"));
        if (!scene_finish(&pair)) return false;
        if (crmd_body_set_ignoring(world, a, b, true) != CRM_OK) return crmd_scene_engine_refused(pair.node);
    }
    return !list.scene->error[0];
}
