// Opens a glTF or GLB file. Assimp keeps neither the file's indices nor its physics, so the JSON is kept here, and
// Assimp is given a copy that has only the geometry, with every node and material named by its index.
#include "asset.h"

#include "../document.h"
#include "../json_tree.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, FLOAT_COMPONENTS = 5126, MAX_ELEMENTS = 3 << 23 };

static size_t word_at(const uint8_t *b) { return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24; }

static const void *keep(crm_level *level, const void *bytes, size_t size) {
    return memcpy(import_allocate(level, size + 1, 1), bytes, size);
}

// Leaves the JSON chunk in level->text, and returns the binary one.
static asset_file unpack_glb(crm_level *level) {
    const uint8_t *file = level->text.at;
    const size_t size = level->text.count, start = GLB_HEADER + CHUNK_HEADER;
    if (size < start || word_at(file + 8) > size || word_at(file + GLB_HEADER) > size - start)
        import_fail(level, "it is cut short");
    if (word_at(file + 4) != 2) import_fail(level, "it is glTF %zu; only version 2 is read", word_at(file + 4));
    const size_t length = word_at(file + GLB_HEADER), next = start + length;
    asset_file binary = {0};
    if (size - next >= CHUNK_HEADER && memcmp(file + next + 4, "BIN", 4) == 0) {
        binary.size = word_at(file + next);
        if (binary.size > size - next - CHUNK_HEADER) import_fail(level, "it is cut short");
        binary.bytes = keep(level, file + next + CHUNK_HEADER, binary.size);
    }
    memmove(level->text.at, file + start, length);
    // Some exporters pad it with zeros in place of spaces.
    level->text.count = strnlen((const char *)level->text.at, length);
    return binary;
}

static json_t *parse(crm_level *level) {
    static const text_json_rules rules = {IMPORT_MAX_NESTING, IMPORT_MAX_VALUES, NULL, .keeps_integers = true};
    json_t *root = import_parse_json(level, &rules);
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    if (!version) import_fail(level, "it has no asset.version, so it is not glTF");
    if (version[0] != '2') import_fail(level, "it is glTF %.10s; only version 2 is read", version);
    return root;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

// Those that change where the triangles are, and that are not read.
static void refuse_extensions(crm_level *level, const json_t *gltf) {
    static const char *const harmless[] = {
        "KHR_draco_",  "KHR_materials_",  "KHR_texture_",   "EXT_texture_", "MSFT_texture_",         "KHR_lights_",
        "EXT_lights_", "KHR_techniques_", "KHR_animation_", "KHR_node_",    "KHR_mesh_quantization", GLTF_PHYSICS,
        GLTF_SHAPES};
    const json_t *required = json_object_get(gltf, "extensionsRequired");
    for (size_t i = 0; json_is_string(json_array_get(required, i)); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool is_harmless = false;
        for (size_t k = 0; k < sizeof harmless / sizeof *harmless; k++) is_harmless |= starts_with(name, harmless[k]);
        if (!is_harmless) import_fail(level, "it requires %.60s, which is not supported; export it without", name);
    }
}

static const char *decode_uri(crm_level *level, const char *uri) {
    char *path = import_allocate(level, strlen(uri) + 1, 1);
    for (char *end = path; *uri; uri++) {
        const char digits[3] = {uri[1], (char)(uri[1] ? uri[2] : '\0'), '\0'};
        const bool is_escape = *uri == '%' && strspn(digits, "0123456789abcdefABCDEF") == 2;
        *end++ = (char)(is_escape ? strtol(digits, NULL, 16) : *uri);
        uri += is_escape ? 2 : 0;
    }
    return path;
}

static json_t *index_name(size_t index) { return json_sprintf("#%d", (int)index); }

static void load_buffers(asset *model, json_t *copy, asset_file binary) {
    crm_level *level = model->level;
    json_t *buffers = import_objects(level, copy, "buffers"), *buffer;
    for (size_t i = 0; (buffer = json_array_get(buffers, i)); i++) {
        import_at(level, level->path, NULL, "buffer %zu", i);
        const char *uri = import_text(level, buffer, "uri");
        if (starts_with(uri, "data:")) continue;
        asset_file file = binary;
        if (uri[0]) {
            import_read_file(level, import_path_from(level, level->path, decode_uri(level, uri)), "buffer");
            file = (asset_file){NULL, keep(level, level->text.at, level->text.count), level->text.count};
        } else if (i || !binary.bytes) {
            import_fail(level, "it has no uri");
        }
        const size_t wanted = (size_t)import_whole(level, buffer, "byteLength", -1, 0, INT32_MAX);
        if (file.size < wanted) import_fail(level, "it has %zu bytes, but byteLength is %zu", file.size, wanted);
        import_set(level, buffer, "uri", json_sprintf("%d.bin", (int)i));
        file.name = json_string_value(json_object_get(buffer, "uri"));
        *IMPORT_PUSH(level, model->files) = file;
    }
}

static void keep_keys(json_t *object, const char *const *keys) {
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value) {
        const char *const *kept = keys;
        while (*kept && !starts_with(key, *kept)) kept++;
        if (!*kept) json_object_del(object, key);
    }
}

static int64_t count_of(crm_level *level, const json_t *accessor) {
    return accessor ? import_whole(level, accessor, "count", -1, 0, MAX_ELEMENTS) : 0;
}

// Returns how many triangles it lists, if it is a plain list of them, or else -1.
static int64_t trim_primitive(crm_level *level, json_t *primitive, const json_t *copy) {
    static const char *const geometry[] = {"POSITION", "JOINTS_", "WEIGHTS_", NULL};
    const json_t *accessors = json_object_get(copy, "accessors");
    json_t *attributes = json_object_get(primitive, "attributes"), *targets = json_object_get(primitive, "targets");
    keep_keys(attributes, geometry);
    keep_keys(json_object_get(gltf_extension(primitive, "KHR_draco_mesh_compression"), "attributes"), geometry);
    json_object_del(json_object_get(primitive, "extensions"), "KHR_materials_variants");
    gltf_index(level, primitive, "material", json_object_get(copy, "materials"));
    const json_t *positions = gltf_item(level, attributes, "POSITION", accessors);
    const json_t *indices = gltf_item(level, primitive, "indices", accessors);
    for (size_t i = 0; i <= json_array_size(targets); i++) {
        json_t *holder = i ? json_array_get(targets, i - 1) : attributes;
        keep_keys(holder, geometry);
        const json_t *points = gltf_item(level, holder, "POSITION", accessors);
        if (points && import_whole(level, points, "componentType", -1, 0, INT32_MAX) != FLOAT_COMPONENTS)
            import_fail(level, "its positions are quantized, which is not supported; export it without");
        if (points && strcmp(import_text(level, points, "type"), "VEC3") != 0)
            import_fail(level, "its positions must be of the type VEC3");
        if (points && count_of(level, points) != count_of(level, positions))
            import_fail(level, "a morph target has not as many positions as its mesh");
        import_spend(level, IMPORT_VERTICES, count_of(level, positions));
    }
    import_spend(level, IMPORT_TRIANGLES, count_of(level, indices ? indices : positions) / 3);
    const bool is_list = import_whole(level, primitive, "mode", 4, 0, 6) == 4;
    return is_list ? count_of(level, indices ? indices : positions) / 3 : -1;
}

static void trim_meshes(asset *model, const json_t *copy) {
    crm_level *level = model->level;
    const json_t *meshes = import_objects(level, copy, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        json_t *original = json_array_get(json_object_get(model->gltf, "meshes"), i);
        import_at(level, level->path, NULL, "mesh %zu \"%.100s\"", i, import_text(level, original, "name"));
        const json_t *primitives = import_objects(level, json_array_get(meshes, i), "primitives");
        int64_t listed = 0;
        for (size_t k = 0; k < json_array_size(primitives); k++) {
            const int64_t triangles = trim_primitive(level, json_array_get(primitives, k), copy);
            listed += triangles > 0 ? triangles : 0;
        }
        import_set(level, original, "@triangles", json_integer(listed));
    }
}

static void take_materials(asset *model, json_t *copy) {
    crm_level *level = model->level;
    json_t *materials = import_objects(level, model->gltf, "materials"), *json;
    model->material_count = (int)json_array_size(materials);
    model->materials = import_allocate(level, json_array_size(materials), sizeof *model->materials);
    import_set(level, copy, "materials", json_array());
    for (size_t i = 0; (json = json_array_get(materials, i)); i++) {
        const char *name = import_text(level, json, "name");
        if (!name[0]) name = json_string_value(import_own(level, json_sprintf("material %d", (int)i)));
        model->materials[i] =
            (asset_material){import_copy(level, name, IMPORT_MAX_NAME), json_object_get(json, "extras")};
        import_append(level, json_object_get(copy, "materials"), json_pack("{so}", "name", index_name(i)));
    }
}

// Later drafts of the physics extension name a mesh where earlier ones name a node that has it.
static void give_collider_meshes_nodes(crm_level *level, json_t *nodes) {
    static const char *const kinds[] = {"collider", "trigger"};
    for (size_t i = 0, count = json_array_size(nodes); i < 2 * count; i++) {
        const json_t *physics = gltf_extension(json_array_get(nodes, i / 2), GLTF_PHYSICS);
        json_t *geometry = json_object_get(json_object_get(physics, kinds[i % 2]), "geometry");
        json_t *mesh = json_object_get(geometry, "mesh");
        if (!mesh) continue;
        import_set(level, geometry, "node", json_integer((json_int_t)json_array_size(nodes)));
        import_append(level, nodes, json_pack("{sOsb}", "mesh", mesh, "@made", true));
    }
}

static void take_node(asset *model, size_t index, json_t *copied) {
    static const char *const kept[] = {"children", "matrix", "translation", "rotation", "scale", "mesh", "skin", NULL};
    crm_level *level = model->level;
    asset_node *node = &model->nodes[index];
    node->json = json_array_get(json_object_get(model->gltf, "nodes"), index);
    node->name = import_text(level, node->json, "name");
    import_at(level, level->path, NULL, "node %zu \"%.100s\"", index, node->name);
    node->mesh_name =
        import_text(level, gltf_item(level, node->json, "mesh", json_object_get(model->gltf, "meshes")), "name");
    if (!node->name[0]) node->name = node->mesh_name;
    if (!node->name[0]) node->name = json_string_value(import_own(level, json_sprintf("node %d", (int)index)));
    node->name = import_copy(level, node->name, IMPORT_MAX_NAME);
    if (gltf_extension(node->json, "EXT_mesh_gpu_instancing"))
        import_fail(level, "EXT_mesh_gpu_instancing is not supported; export it without GPU instances");
    double ignored[16];
    gltf_numbers(level, node->json, "matrix", ignored, 16);
    gltf_numbers(level, node->json, "rotation", ignored, 4);
    gltf_numbers(level, node->json, "translation", ignored, 3);
    gltf_numbers(level, node->json, "scale", ignored, 3);
    const json_t *skin = gltf_item(level, node->json, "skin", json_object_get(model->gltf, "skins"));
    const json_t *bones = json_object_get(skin, "joints"), *children = json_object_get(node->json, "children");
    import_spend(level, IMPORT_PROPERTIES, (int64_t)json_array_size(bones));
    for (size_t i = 0; i < json_array_size(bones); i++)
        model->nodes[gltf_listed_index(level, bones, i, (size_t)model->node_count)].is_bone = true;
    for (size_t i = 0; i < json_array_size(children); i++)
        *IMPORT_PUSH(level, node->children) =
            &model->nodes[gltf_listed_index(level, children, i, (size_t)model->node_count)];
    keep_keys(copied, kept);
    import_set(level, copied, "name", index_name(index));
}

// Returns the nodes that have no parent, having checked that the rest hang from them.
static json_t *find_roots(asset *model) {
    crm_level *level = model->level;
    const asset_node **parents =
        (const asset_node **)import_allocate(level, (size_t)model->node_count, sizeof *parents);
    import_at(level, level->path, NULL, "%s", "");
    for (const asset_node *node = model->nodes; node < model->nodes + model->node_count; node++)
        for (int i = 0; i < node->children.count; i++) {
            const asset_node *child = node->children.at[i];
            if (parents[child - model->nodes]) import_fail(level, "the node \"%s\" has two parents", child->name);
            parents[child - model->nodes] = node;
        }
    json_t *roots = import_own(level, json_array());
    for (int i = 0; i < model->node_count; i++) {
        if (!parents[i]) import_append(level, roots, json_integer(i));
        int depth = 0;
        for (const asset_node *above = parents[i]; above; above = parents[above - model->nodes])
            if (++depth == IMPORT_MAX_NESTING)
                import_fail(level, "the node \"%s\" is under itself, or is over the limit of %d deep",
                            model->nodes[i].name, IMPORT_MAX_NESTING);
    }
    return roots;
}

static void take_scene(asset *model, const json_t *roots) {
    crm_level *level = model->level;
    const json_t *scenes = import_objects(level, model->gltf, "scenes");
    const json_t *scene = gltf_item(level, model->gltf, "scene", scenes);
    if (!scene) scene = json_array_get(scenes, 0);
    if (json_array_size(scenes) > 1)
        import_say(level, "Scene \"%.100s\", of %zu", import_text(level, scene, "name"), json_array_size(scenes));
    const json_t *list = scene ? json_object_get(scene, "nodes") : roots;
    for (size_t i = 0; i < json_array_size(list); i++) {
        asset_node *node = &model->nodes[gltf_listed_index(level, list, i, (size_t)model->node_count)];
        if (!json_object_get(node->json, "@made")) *IMPORT_PUSH(level, model->root.children) = node;
    }
}

void asset_read_gltf(asset *model) {
    static const char *const kept[] = {"asset", "accessors", "buffer", "meshes", "nodes", "skins", "extensionsU", NULL};
    crm_level *level = model->level;
    const bool is_binary = level->text.count >= 4 && memcmp(level->text.at, "glTF", 4) == 0;
    const asset_file binary = is_binary ? unpack_glb(level) : (asset_file){0};
    model->gltf = parse(level);
    refuse_extensions(level, model->gltf);
    json_t *nodes = import_objects(level, model->gltf, "nodes");
    if (!json_array_size(nodes)) import_fail(level, "it has no nodes");
    give_collider_meshes_nodes(level, nodes);
    import_spend(level, IMPORT_SHAPES, (int64_t)json_array_size(nodes));
    model->node_count = (int)json_array_size(nodes);
    model->nodes = import_allocate(level, json_array_size(nodes), sizeof *model->nodes);

    json_t *copy = import_own(level, json_deep_copy(model->gltf));
    keep_keys(copy, kept);
    take_materials(model, copy);
    trim_meshes(model, copy);
    for (size_t i = 0; i < json_array_size(nodes); i++)
        take_node(model, i, json_array_get(json_object_get(copy, "nodes"), i));
    json_t *roots = find_roots(model);
    take_scene(model, roots);
    import_set(level, copy, "scenes", json_pack("[{sO}]", "nodes", roots));
    import_set(level, copy, "scene", json_integer(0));

    *IMPORT_PUSH(level, model->files) = (asset_file){.name = "model.gltf"};
    load_buffers(model, copy, binary);
    const size_t size = json_dumpb(copy, NULL, 0, JSON_COMPACT);
    char *text = import_allocate(level, size + 1, 1);
    model->files.at[0].bytes = text;
    model->files.at[0].size = json_dumpb(copy, text, size, JSON_COMPACT);
    import_at(level, level->path, NULL, "%s", "");
    asset_decode(model);
}
