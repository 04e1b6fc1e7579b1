// Finds a Tiled project, and fills in what a map leaves out: it holds only the members of a class that were changed.
#include "custom_types.h"

#include "document.h"
#include "system.h"

// Null if there is none.
static const char *find_project(crm_level *level) {
    char folder[SYSTEM_MAX_PATH], name[SYSTEM_MAX_PATH];
    if (level->options.read || !system_absolute_path(level->path, folder)) return NULL;
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        slash[1] = '\0';
        const int count = system_find_files(folder, ".tiled-project", name);
        if (count > 1) import_fail(level, "\"%.600s\" has %d Tiled projects; choose with --project", folder, count);
        if (count) return import_path_from(level, folder, name);
    }
    return NULL;
}

static void add_classes(crm_level *level, const json_t *types) {
    json_t *type;
    for (size_t i = 0; (type = json_array_get(types, i)); i++)
        if (strcmp(import_text(level, type, "type"), "enum") != 0)
            import_set(level, level->classes, import_text(level, type, "name"), json_incref(type));
}

// A project, the types that were exported from one, or the object types that came before Tiled 1.9.
static json_t *read_types(crm_level *level, const char *path) {
    import_read_file(level, path, "custom types");
    json_t *root = import_parse_any(level);
    add_classes(level, root);
    add_classes(level, json_object_get(root, "objecttypes"));
    add_classes(level, json_object_get(root, "propertyTypes"));
    return root;
}

static void read_project(crm_level *level) {
    const char *file = level->file;
    char place[sizeof level->place];
    memcpy(place, level->place, sizeof place);
    level->classes = import_own(level, json_object());
    const char *given = level->options.project;
    const char *path = given ? import_copy(level, given, SYSTEM_MAX_PATH) : find_project(level);
    if (!path) return;
    const char *older = import_text(level, read_types(level, path), "objectTypesFile");
    if (older[0]) read_types(level, import_path_from(level, path, older));
    if (given && !json_object_size(level->classes)) import_fail(level, "it defines no classes");
    if (json_object_size(level->classes)) import_say(level, "Custom types are from %.200s", system_file_name(path));
    import_at(level, file, NULL, "%s", place);
}

void import_read_custom_types(crm_level *level) {
    if (!level->classes) read_project(level);
}

static const json_t *find_class(crm_level *level, const char *name, const char *use) {
    if (!name[0]) return NULL;
    import_read_custom_types(level);
    const json_t *type = json_object_get(level->classes, name), *uses = json_object_get(type, "useAs");
    if (!type || strcmp(use, "property") == 0) return type;
    // Object types have no "members", and classes from before "useAs" were only for properties.
    if (!json_object_get(type, "members")) return strcmp(use, "object") == 0 || strcmp(use, "tile") == 0 ? type : NULL;
    for (size_t i = 0; json_is_string(json_array_get(uses, i)); i++)
        if (strcmp(json_string_value(json_array_get(uses, i)), use) == 0) return type;
    return NULL;
}

static json_t *members_of(const json_t *type) {
    json_t *members = json_object_get(type, "members");
    return members ? members : json_object_get(type, "properties");
}

static void put_all(crm_level *level, json_t *values, json_t *properties, int depth, bool merges);

// What is set later comes later, and so has the last word on what collides.
static void put(crm_level *level, json_t *values, const char *name, json_t *value) {
    json_object_del(values, name);
    import_set(level, values, name, json_incref(value));
}

static json_t *value_of(crm_level *level, const json_t *property, json_t *so_far, int depth);

// A list of plain values stays one. One that holds classes or lists has its items by their numbers.
static json_t *list_of(crm_level *level, const json_t *items, int depth) {
    json_t *list = import_own(level, json_array()), *item;
    bool is_plain = true;
    for (size_t i = 0; (item = json_array_get(items, i)); i++) {
        json_t *value = json_is_object(item) ? value_of(level, item, NULL, depth + 1) : item;
        is_plain &= !json_is_object(value) && !json_is_array(value);
        import_append(level, list, json_incref(value));
    }
    if (is_plain) return list;
    json_t *numbered = import_own(level, json_object());
    for (size_t i = 0; (item = json_array_get(list, i)); i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i);
        put(level, numbered, number, item);
    }
    return numbered;
}

// `so_far` is what the class around it has made of a member that is itself a class.
static json_t *value_of(crm_level *level, const json_t *property, json_t *so_far, int depth) {
    import_spend(level, IMPORT_PROPERTIES, 1);
    if (depth > IMPORT_MAX_NESTING) import_fail(level, "a custom type contains itself");
    const char *type = import_text(level, property, "type");
    json_t *value = json_object_get(property, "default");
    if (!value) value = json_object_get(property, "value");
    if (strcmp(type, "list") == 0 || json_is_array(value))
        return list_of(level, json_is_array(value) ? value : json_object_get(property, "items"), depth);
    if (strcmp(type, "class") != 0 && !json_is_object(value)) {
        const bool is_unset = !value || (json_is_string(value) && !json_string_length(value));
        if (is_unset && strcmp(type, "bool") == 0) return json_false();
        if (is_unset && (strcmp(type, "int") == 0 || strcmp(type, "float") == 0))
            return import_own(level, json_real(0));
        return value ? value : json_null();
    }
    json_t *members = so_far;
    if (!json_is_object(members)) {
        members = import_own(level, json_object());
        const char *name = import_text(level, property, "propertytype");
        if (!name[0]) name = import_text(level, property, "propertyType");
        const json_t *class_type = find_class(level, name, "property");
        if (name[0] && !class_type)
            import_warn(level, "the defaults of the class \"%.60s\" are unknown; name its project with --project",
                        name);
        put_all(level, members, members_of(class_type), depth + 1, false);
    }
    put_all(level, members, json_is_object(value) ? value : json_object_get(property, "properties"), depth + 1, true);
    return members;
}

// Properties are an array, but before Tiled 1.2, and inside a class in JSON, they are an object of values.
static void put_all(crm_level *level, json_t *values, json_t *properties, int depth, bool merges) {
    const char *name;
    json_t *item;
    json_object_foreach(properties, name, item) {
        json_t *value = item;
        import_spend(level, IMPORT_PROPERTIES, 1);
        if (json_is_object(item) || json_is_array(item))
            value = value_of(level, import_own(level, json_pack("{sO}", "value", item)),
                             merges ? json_object_get(values, name) : NULL, depth);
        put(level, values, name, value);
    }
    for (size_t i = 0; (item = json_array_get(properties, i)); i++) {
        name = json_string_value(json_object_get(item, "name"));
        if (name) put(level, values, name, value_of(level, item, merges ? json_object_get(values, name) : NULL, depth));
    }
}

json_t *import_tiled_properties(crm_level *level, const char *use, const char *class_name, const json_t *const *nodes,
                                int count) {
    json_t *values = NULL;
    for (int i = -1; i < count; i++) {
        json_t *properties =
            i < 0 ? members_of(find_class(level, class_name, use)) : json_object_get(nodes[i], "properties");
        if (properties && !values) values = import_own(level, json_object());
        if (properties) put_all(level, values, properties, 0, i >= 0);
    }
    return values;
}
