// Makes the engine's materials, pair table and collision filters from those of a model.
#include "plan.h"

#include "../document.h"
#include "../traits.h"

enum { LAYERS = 32, MAX_PAIRS = 1 << 16 };

static const json_t *physics_list(const crm_model *model, const char *key) {
    return json_object_get(gltf_extension(model->source.gltf, GLTF_PHYSICS), key);
}

static int find_material(const crm_model *model, const char *key) {
    const json_t *index = json_object_get(model->material_indices, key);
    return index ? (int)json_integer_value(index) : -1;
}

static int add_material(crm_model *model, const char *key, plan_material material) {
    const int index = model->materials.count;
    material.values.id = (uint32_t)(CRM_FIRST_OWN_MATERIAL + index);
    *IMPORT_PUSH(&model->level, model->materials) = material;
    import_set(&model->level, model->material_indices, key, json_integer(index));
    return index;
}

// A preset in its name comes first, then its own properties, then the node's.
int plan_look_material(crm_model *model, const asset_material *look, const import_traits *node) {
    if (!look && !import_states_surface(node)) return -1;
    const uint64_t *bits = (const uint64_t *)memcpy((uint64_t[IMPORT_NUMBERS]){0}, node->numbers, sizeof node->numbers);
    char key[100];
    snprintf(key, sizeof key, "%d %d %llx %llx %llx", look ? (int)(look - model->source.materials) : -1, node->material,
             (unsigned long long)bits[0], (unsigned long long)bits[1], (unsigned long long)bits[2]);
    if (find_material(model, key) >= 0) return find_material(model, key);
    import_traits traits = import_plain_traits();
    traits.material = import_preset_in(look ? look->name : "");
    if (look && json_is_object(look->extras)) import_apply_properties(&model->level, &traits, look->extras);
    if (node->material) traits.material = node->material;
    for (int i = 0; i < IMPORT_NUMBERS; i++)
        if (node->numbers[i] >= 0) traits.numbers[i] = node->numbers[i];
    const char *preset = crm_presets[traits.material].name;
    if (look && traits.material) import_say(&model->level, "The material \"%.100s\" is %s", look->name, preset);
    return add_material(
        model, key,
        (plan_material){look ? look->name : preset, import_material(&traits), PLAN_UNSTATED, PLAN_UNSTATED});
}

static plan_combine read_combine(crm_level *level, const json_t *json, const char *key) {
    static const char *const names[] = {"average", "minimum", "maximum", "multiply", ""};
    const char *name = import_text(level, json, key);
    for (int i = 0; i <= PLAN_UNSTATED; i++)
        if (strcmp(name, names[i]) == 0) return (plan_combine)i;
    import_fail(level, "%s must be average, minimum, maximum or multiply, not \"%.60s\"", key, name);
}

int plan_physics_material(crm_model *model, const json_t *collider) {
    crm_level *level = &model->level;
    const json_t *list = physics_list(model, "physicsMaterials"),
                 *json = gltf_item(level, collider, "physicsMaterial", list);
    if (!json) return -1;
    char key[40];
    snprintf(key, sizeof key, "physics material %d", gltf_index(level, collider, "physicsMaterial", list));
    if (find_material(model, key) >= 0) return find_material(model, key);
    const char *name = import_text(level, json, "name");
    plan_material material = {import_copy(level, name[0] ? name : key, IMPORT_MAX_NAME), crm_default_material,
                              read_combine(level, json, "frictionCombine"),
                              read_combine(level, json, "restitutionCombine")};
    material.values.friction = (float)gltf_number(level, json, "dynamicFriction", 0.6, 0);
    material.values.static_friction = (float)gltf_number(level, json, "staticFriction", 0.6, 0);
    const double restitution = gltf_number(level, json, "restitution", 0, 0);
    if (restitution > 1) import_warn(level, "a restitution above 1 is taken as 1");
    material.values.restitution = (float)fmin(restitution, 1);
    return add_material(model, key, material);
}

// Layer 0 is for shapes that are in no system, which meet everything.
static uint32_t layers_of(crm_model *model, const json_t *names) {
    uint32_t layers = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) import_fail(&model->level, "the name of a collision system must be a string");
        const size_t next = json_object_size(model->layers) + 1;
        if (!json_object_get(model->layers, name)) {
            if (next == LAYERS) import_fail(&model->level, "it is over the limit of %d collision systems", LAYERS - 1);
            import_set(&model->level, model->layers, name, json_integer((json_int_t)next));
            import_say(&model->level, "The collision system \"%.100s\" is layer %zu", name, next);
        }
        layers |= UINT32_C(1) << json_integer_value(json_object_get(model->layers, name));
    }
    return layers;
}

crm_filter plan_filter(crm_model *model, const json_t *collider) {
    const json_t *json = gltf_item(&model->level, collider, "collisionFilter", physics_list(model, "collisionFilters"));
    const json_t *only = json_object_get(json, "collideWithSystems");
    crm_filter filter = {layers_of(model, json_object_get(json, "collisionSystems")), 0, 0};
    filter.ignore = layers_of(model, json_object_get(json, "notCollideWithSystems"));
    if (only) filter.ignore |= ~(layers_of(model, only) | 1);
    return filter;
}

static float combined(plan_combine first, plan_combine second, float a, float b, float otherwise) {
    switch (first < second ? first : second) {
    case PLAN_AVERAGE: return (a + b) / 2;
    case PLAN_MINIMUM: return fminf(a, b);
    case PLAN_MAXIMUM: return fmaxf(a, b);
    case PLAN_MULTIPLY: return a * b;
    default: return otherwise;
    }
}

static bool states_combining(const plan_material *material) {
    return material->friction != PLAN_UNSTATED || material->restitution != PLAN_UNSTATED;
}

static void add_pair(crm_model *model, int first, int second) {
    const plan_material *a = &model->materials.at[first], *b = &model->materials.at[second];
    const crm_pairing usual = crm3_world_pairing(model->trial, &a->values, &b->values);
    const crm_pairing pairing = {
        combined(a->friction, b->friction, a->values.friction, b->values.friction, usual.friction),
        combined(a->friction, b->friction, a->values.static_friction, b->values.static_friction, usual.static_friction),
        combined(a->restitution, b->restitution, a->values.restitution, b->values.restitution, usual.restitution)};
    if (model->pairs.count == MAX_PAIRS)
        import_fail(&model->level, "it is over the limit of %d pairs of materials that say how to combine", MAX_PAIRS);
    *IMPORT_PUSH(&model->level, model->pairs) = (plan_pair){first, second, pairing};
}

void plan_finish_materials(crm_model *model) {
    for (int a = 0; a < model->materials.count; a++) {
        const plan_material *material = &model->materials.at[a];
        for (int b = 0; states_combining(material) && b < model->materials.count; b++)
            if (b >= a || !states_combining(&model->materials.at[b])) add_pair(model, a, b);
        char text[48];
        snprintf(text, sizeof text, "class=material\nid=%lu\n", (unsigned long)material->values.id);
        *IMPORT_PUSH(&model->level, model->labels) =
            (plan_label){{.name = material->name, .text = import_copy(&model->level, text, sizeof text)}, -1};
    }
    // A filter that lists what it meets has left out every other layer, but those past the model's are the game's.
    const uint32_t used = (uint32_t)((UINT64_C(2) << json_object_size(model->layers)) - 1);
    for (int i = 0; i < model->bodies.count; i++)
        for (int k = 0; k < model->bodies.at[i]->shapes.count; k++)
            model->bodies.at[i]->shapes.at[k].def.filter.ignore &= used;
}
