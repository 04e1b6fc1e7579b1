// Opens a model, plans its collision, and has the engine try the plan.
#include "writers.h"

#include "../document.h"

bool import_is_model(const char *path) {
    return import_has_extension(path, ".gltf") || import_has_extension(path, ".glb") ||
           import_has_extension(path, ".obj");
}

static void take_options(crm_model *model) {
    crm_level *level = &model->level;
    const crm_model_options *options = &model->options;
    import_check_units(level, options->units_per_meter, options->gravity);
    if (options->choice_count < 0 || (options->choice_count && !options->choices))
        import_fail(level, "choice_count is %d, which does not match choices", options->choice_count);
    for (int i = 0; i < options->choice_count; i++)
        if (!options->choices[i].name || (unsigned)options->choices[i].role > CRM_MODEL_SKIP)
            import_fail(level, "choices[%d] needs a name and a role", i);
    level->choice_used = import_allocate(level, (size_t)options->choice_count, sizeof(bool));
    level->options = (crm_level_options){.read = options->read, .user = options->user};
    model->unit = options->units_per_meter > 0 ? options->units_per_meter : 1;
    model->gravity = (options->gravity ? *options->gravity : 9.81f) * model->unit;
}

static void read_source(crm_model *model) {
    crm_level *level = &model->level;
    asset *source = &model->source;
    *source = (asset){.level = level, .root = {.name = import_file_stem(level), .mesh_name = ""}};
    source->root.local = source->root.world = affine_identity;
    import_read_file(level, level->path, NULL);
    if (import_has_extension(level->path, ".obj"))
        asset_read_obj(source);
    else
        asset_read_gltf(source);
}

static void at_body(crm_model *model, int index) {
    import_at(&model->level, model->level.path, NULL, "node \"%.100s\"", model->bodies.at[index]->node->name);
}

static void check_refusal(crm_model *model, int body) {
    if (body < 0) return;
    at_body(model, body);
    import_fail(&model->level, "%s", model->engine_message);
}

static void check_outcome(crm_model *model) {
    crm_level *level = &model->level;
    import_at(level, level->path, NULL, "%s", "");
    for (int i = 0; i < model->options.choice_count; i++)
        if (!level->choice_used[i])
            import_fail(level, "no node is called \"%.100s\"; there are %s", model->options.choices[i].name,
                        import_list_keys(level, level->layers));
    for (int i = 0; i < model->bodies.count; i++)
        if (model->bodies.at[i]->shapes.count) return;
    import_fail(level, "nothing in it collides; choose with --solid NAME from %s",
                import_list_keys(level, level->layers));
}

// The size shows at once whether the model is in metres.
static void report(crm_model *model) {
    vec3 least = {INFINITY, INFINITY, INFINITY}, most = vec3_scale(least, -1);
    long long triangles = 0, hulls = 0;
    for (int i = 0; i < model->geometries.count; i++) {
        triangles += model->geometries.at[i].mesh ? model->geometries.at[i].mesh->triangle_count : 0;
        hulls += model->geometries.at[i].hulls.count;
    }
    for (int i = 0; i < model->bodies.count; i++) {
        const int count = crm3_body_shapes(model->trial, model->trial_bodies[i], NULL, 0);
        crm3_shape *shapes = import_scratch(&model->level, 0, (size_t)count * sizeof *shapes);
        crm3_body_shapes(model->trial, model->trial_bodies[i], shapes, count);
        for (int k = 0; k < count; k++) {
            if (crm3_shape_geometry(model->trial, shapes[k]).type == CRM_PLANE) continue;
            const crm3_bounds box = crm3_shape_bounds(model->trial, shapes[k]);
            least = vec3_min(least, vec3_from(box.min));
            most = vec3_max(most, vec3_from(box.max));
        }
    }
    const vec3 size = vec3_scale(vec3_max(vec3_sub(most, least), (vec3){0, 0, 0}), 1 / model->unit);
    char description[160];
    snprintf(description, sizeof description, "%.3g x %.3g x %.3g m, %lld triangles, %lld hulls, %d joints", size.x,
             size.y, size.z, triangles, hulls, model->joints.count);
    import_end_layer(&model->level, model->source.root.name, description);
}

static void read_model(crm_model *model, const char *path) {
    crm_level *level = &model->level;
    import_prepare(level, path);
    level->max_mebibytes = MAX_MODEL_MEBIBYTES;
    take_options(model);
    read_source(model);
    model->material_indices = import_own(level, json_object());
    model->layers = import_own(level, json_object());
    crm3_world_def def = crm_model_world_def(model);
    def.log = plan_log(model);
    model->trial = crm3_world_create(&def);
    if (!model->trial) import_fail(level, "%s", model->engine_message);
    plan_nodes(model);
    check_outcome(model);
    plan_finish_materials(model);

    model->shared =
        (crm3_shared_geometry **)import_allocate(level, (size_t)model->geometries.count, sizeof *model->shared);
    model->trial_bodies = import_allocate(level, (size_t)model->bodies.count, sizeof *model->trial_bodies);
    check_refusal(model, plan_add_bodies(model, model->trial, model->trial_bodies));
    for (int i = 0; i < model->bodies.count; i++) {
        at_body(model, i);
        plan_mass(model, i);
    }
    plan_joints(model);
    check_refusal(model, plan_add_joints(model, model->trial, model->trial_bodies));
    report(model);
}

static void try_reading(crm_model *model, const char *path) {
    if (!setjmp(model->level.escape)) read_model(model, path);
}

crm_model *crm_model_open(const char *path, const crm_model_options *options) {
    crm_model *model = calloc(1, sizeof *model);
    if (!model) return NULL;
    if (options) model->options = *options;
    try_reading(model, path ? path : "");
    asset_release(&model->source);
    crm3_world_destroy(model->trial);
    model->trial = NULL;
    model->options = (crm_model_options){0};
    model->level.is_read = !model->level.error[0];
    return model;
}

void crm_model_close(crm_model *model) {
    if (!model) return;
    plan_release_geometry(model);
    import_release(&model->level);
    free(model);
}

const char *crm_model_error(const crm_model *model) { return crm_level_error(model ? &model->level : NULL); }

const char *crm_model_report(const crm_model *model) { return crm_level_report(model ? &model->level : NULL); }

crm3_world_def crm_model_world_def(const crm_model *model) {
    if (!model) return (crm3_world_def){0};
    return (crm3_world_def){.gravity = {0, 0.0f - model->gravity, 0}, .units_per_meter = model->unit};
}

bool crm_model_add(crm_model *model, crm3_world *world) {
    return model && model->level.is_read && plan_add(model, world);
}

unsigned char *model_save(crm_model *model, size_t *size) {
    crm3_world_def def = crm_model_world_def(model);
    // With a fixed tag, a model always saves to the same bytes.
    def.tag = 1;
    crm3_world *world = crm3_world_create(&def);
    const bool added = crm_model_add(model, world);
    *size = added ? crm3_world_save(world, NULL, 0) : 0;
    unsigned char *bytes = *size ? malloc(*size) : NULL;
    if (bytes) crm3_world_save(world, bytes, *size);
    crm3_world_destroy(world);
    if (added && !bytes)
        snprintf(model->level.error, sizeof model->level.error, "%.600s: out of memory", model->level.path);
    return bytes;
}

void model_write_saved(crm_level *level, FILE *stream, const char *name) {
    (void)name;
    size_t size;
    unsigned char *bytes = model_save(model_of(level), &size);
    if (bytes) fwrite(bytes, 1, size, stream);
    free(bytes);
}
