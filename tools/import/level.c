// Opens a level in whichever format it has, and adds it to worlds.
#include "document.h"
#include "formats.h"
#include "node.h"
#include "system.h"
#include "text.h"
#include "traits.h"
#include "writers.h"

#include <strings.h>

enum { USUAL_TILE = 16 };

// The scene reader's, so that a level means just what its scene does.
bool crm2_scene_add_body(crm2_world *world, scene_node node);

bool import_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static json_t *new_object(crm_level *level) { return import_own(level, json_object()); }

void import_prepare(crm_level *level, const char *path) {
    level->file = path;
    level->max_mebibytes = SCENE_MAX_MEBIBYTES;
    level->owned = json_array();
    level->path = level->file = import_copy(level, path, strlen(path));
    json_t **objects[] = {&level->documents, &level->names,    &level->repeats,
                          &level->layers,    &level->warnings, &level->gathered};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) *objects[i] = new_object(level);
    for (int i = 0; i < IMPORT_OUTCOMES; i++) level->tallied_names[i] = new_object(level);
}

void import_check_units(crm_level *level, float units_per_meter, const float *gravity) {
    if (!(units_per_meter >= 0 && units_per_meter <= 1e6f) || (gravity && !(fabsf(*gravity) <= 1e6f)))
        import_fail(level, "units_per_meter must be 0 to a million, and gravity within a million");
}

static void take_options(crm_level *level) {
    const crm_level_options *options = &level->options;
    if (options->tile_size < 0 || options->tile_size > IMPORT_MAX_SIDE || options->threshold < 0 ||
        options->threshold > UINT8_MAX)
        import_fail(level, "tile_size must be 0 to %d and threshold 0 to 255", IMPORT_MAX_SIDE);
    import_check_units(level, options->units_per_meter, options->gravity);
    if (options->choice_count < 0 || (options->choice_count && !options->choices))
        import_fail(level, "choice_count is %d, which does not match choices", options->choice_count);
    level->choice_used = import_allocate(level, (size_t)options->choice_count, sizeof(bool));
    for (int i = 0; i < options->choice_count; i++) {
        if (!options->choices[i].name || (unsigned)options->choices[i].role > CRM_LEVEL_SKIP)
            import_fail(level, "choices[%d] needs a name and a role", i);
    }
}

const char *import_file_stem(crm_level *level) {
    const char *name = system_file_name(level->path), *dot = strrchr(name, '.');
    const char *stem = import_copy(level, name, dot ? (size_t)(dot - name) : IMPORT_MAX_NAME);
    json_t *checked = json_string(stem);
    const bool is_utf8 = checked != NULL;
    json_decref(checked);
    return is_utf8 && stem[0] ? stem : "level";
}

static void read_any(crm_level *level) {
    const double tile = level->options.tile_size ? level->options.tile_size : USUAL_TILE;
    level->tile = (import_point){tile, tile};
    import_read_file(level, level->path, NULL);
    const bool is_png = import_has_extension(level->path, ".png") ||
                        (level->text.count >= 4 && memcmp(level->text.at, "\x89PNG", 4) == 0);
    const char first = import_first_character(level);
    const bool is_table = import_has_extension(level->path, ".csv") || import_has_extension(level->path, ".tsv") ||
                          first == '-' || (first >= '0' && first <= '9');
    json_t *root = is_png || is_table ? NULL : import_parse(level);
    const bool is_ldtk = json_object_get(root, "jsonVersion") || json_object_get(root, "layerInstances");
    if (level->options.level && !is_ldtk)
        import_fail(level, "only an LDtk project has levels for --level to pick from");
    const char *type = import_text(level, root, "type");
    const bool is_tiled = !is_ldtk && (strcmp(type, "map") == 0 || (!type[0] && json_object_get(root, "layers")));
    if (level->options.project && !is_tiled) import_fail(level, "only a Tiled map has a --project");
    if (is_png) {
        import_mask mask = {
            .name = import_file_stem(level), .traits = import_plain_traits(), .transparent = IMPORT_NO_COLOR};
        mask.traits.verdict = IMPORT_COLLIDES;
        import_apply_choice(level, &mask.traits, NULL, mask.name);
        level->size = import_read_mask(level, &mask);
    } else if (is_table) {
        import_clean_text(level);
        import_read_csv(level, import_file_stem(level));
    } else if (is_ldtk) {
        level->tile = (import_point){0, 0};
        import_read_ldtk(level, root);
    } else if (is_tiled) {
        import_read_tiled(level, root);
    } else {
        import_fail(level, "it is %s%.40s%s not a Tiled map or an LDtk project", type[0] ? "a \"" : "text that is",
                    type, type[0] ? "\"," : "");
    }
}

static bool is_ground(const import_thing *thing) {
    bool stops = thing->sheets.count && !thing->sheets.at[0]->kinds.at->traits.sensor;
    for (int i = 0; i < thing->pieces.count; i++) stops |= !thing->pieces.at[i].traits.sensor;
    return stops && thing->traits.type != CRM_DYNAMIC;
}

static void check_outcome(crm_level *level) {
    import_at(level, level->path, NULL, "%s", "");
    for (int i = 0; i < level->options.choice_count; i++)
        if (!level->choice_used[i])
            import_fail(level, "no layer, class, object or value is called \"%.100s\"; the layers are %s",
                        level->options.choices[i].name, import_list_keys(level, level->layers));
    import_check_coverage(level);
    bool has_shapes = false;
    for (int i = 0; i < level->things.count; i++) {
        if (is_ground(level->things.at[i])) return;
        has_shapes |= level->things.at[i]->pieces.count || level->things.at[i]->sheets.count;
    }
    const char *layers = import_list_keys(level, level->layers);
    if (!has_shapes)
        import_fail(level, "nothing in it looks like collision; choose with --solid LAYER from %s", layers);
    import_say(level, "warning: there is nothing to stand on; choose with --solid LAYER from %s", layers);
}

static void read_level(crm_level *level, const char *path) {
    import_prepare(level, path);
    take_options(level);
    read_any(level);
    check_outcome(level);
    const crm_level_options *options = &level->options;
    level->units_per_meter =
        options->units_per_meter > 0 ? fmax(import_tidy(options->units_per_meter), 1e-4) : level->tile.y;
    level->gravity = import_tidy(import_tidy(options->gravity ? *options->gravity : 9.81) * level->units_per_meter);
    if (options->tile_size) level->tile = (import_point){options->tile_size, options->tile_size};
    // The choices are the caller's, and the traits that outlast this call no longer need them.
    level->options = (crm_level_options){0};
    import_make_scene(level);
    level->scene_values = json_tree_values(level->scene);
    if (!level->scene_values) import_fail(level, "out of memory");
    // Only the names of the files are still wanted.
    const char *file;
    json_t *document;
    json_object_foreach(level->documents, file, document) json_object_clear(document);
}

static void try_reading(crm_level *level, const char *path) {
    if (!setjmp(level->escape)) read_level(level, path);
}

crm_level *crm_level_open(const char *path, const crm_level_options *options) {
    crm_level *level = calloc(1, sizeof *level);
    if (!level) return NULL;
    if (options) level->options = *options;
    try_reading(level, path ? path : "");
    level->is_read = !level->error[0];
    return level;
}

void crm_level_close(crm_level *level) {
    if (!level) return;
    json_decref(level->scene);
    free(level->scene_values);
    import_release(level);
    free(level);
}

const char *crm_level_error(const crm_level *level) {
    return !level ? "out of memory" : level->error[0] ? level->error : NULL;
}

const char *crm_level_report(const crm_level *level) { return level && level->report.count ? level->report.at : ""; }

crm2_world_def crm_level_world_def(const crm_level *level) {
    if (!level) return (crm2_world_def){0};
    return (crm2_world_def){.gravity = {0, (float)level->gravity}, .units_per_meter = (float)level->units_per_meter};
}

static bool add_labels(const crm_level *level, crm2_world *world, const scene_body *bodies) {
    for (int i = 0; i < level->things.count; i++) {
        const import_thing *thing = level->things.at[i];
        crm2_body_set_user_data(world, (crm2_body){bodies[i].id}, NULL);
        const crm2_label label = {thing->name,
                                  thing->text,
                                  bodies[i].id,
                                  {{(float)thing->position.x, (float)thing->position.y}, (float)thing->angle},
                                  {(float)thing->size.x, (float)thing->size.y}};
        if (crm2_world_add_label(world, &label) != CRM_OK) return false;
    }
    return !import_needs_y_down(level) || crm2_world_add_label(world, &(crm2_label){.name = SCENE_Y_DOWN}) == CRM_OK;
}

bool crm_level_add(crm_level *level, crm2_world *world) {
    if (!level || !level->is_read) return false;
    const int count = level->things.count;
    scene_file scene = {.path = level->path, .json = level->scene_values, .unit = (float)level->units_per_meter};
    scene.bodies = calloc((size_t)count, sizeof *scene.bodies);
    const char *cause = !world ? "the world is null" : scene.bodies ? NULL : "out of memory";
    scene_object root = scene_as_object(scene_root(&scene));
    const scene_node bodies = scene_get(&root, "bodies");
    int made = 0;
    while (!cause && made < count && crm2_scene_add_body(world, scene_item(&bodies, made))) made++;
    if (!cause && (made < count || !add_labels(level, world, scene.bodies)))
        cause = crm2_world_error(world)[0] ? crm2_world_error(world) : scene.error;
    level->error[0] = '\0';
    if (cause) {
        snprintf(level->error, sizeof level->error, "%.600s: \"%s\": %s", level->path,
                 level->things.at[made % count]->unique_name, cause);
        import_make_printable(level->error);
        for (int i = 0; scene.bodies && i < count; i++)
            if (scene.bodies[i].id) crm2_body_destroy(world, (crm2_body){scene.bodies[i].id});
    }
    scene.json = NULL;
    scene_close(&scene);
    return !level->error[0];
}

crm2_world *import_make_world(crm_level *level) {
    crm2_world_def def = crm_level_world_def(level);
    // With a fixed tag, a level always saves to the same bytes.
    def.tag = 1;
    crm2_world *world = crm2_world_create(&def);
    if (crm_level_add(level, world)) return world;
    crm2_world_destroy(world);
    return NULL;
}

void import_write_saved(crm_level *level, FILE *stream, const char *name) {
    (void)name;
    crm2_world *world = import_make_world(level);
    if (!world) return;
    const size_t size = crm2_world_save(world, NULL, 0);
    void *bytes = size ? malloc(size) : NULL;
    const bool saved = bytes && crm2_world_save(world, bytes, size) == size;
    if (saved) fwrite(bytes, 1, size, stream);
    free(bytes);
    crm2_world_destroy(world);
    if (!saved) import_fail(level, "out of memory");
}

bool import_write(crm_level *level, import_writer *writer, FILE *stream, const char *name) {
    if (!setjmp(level->escape)) writer(level, stream, name);
    return !level->error[0];
}

static bool has_level_keys(crm_level *level, const char *path) {
    if (setjmp(level->escape)) return false;
    import_prepare(level, path);
    import_read_file(level, path, NULL);
    import_clean_text(level);
    static const char *const keys[] = {"dimensions", "tilewidth", "jsonVersion", NULL};
    return text_json_first_key((const char *)level->text.at, keys) > 0;
}

bool import_is_level(const char *path) {
    static const char *const extensions[] = {".tmx", ".tmj", ".ldtk", ".ldtkl", ".png", ".csv", ".tsv"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (import_has_extension(path, extensions[i])) return true;
    crm_level *level = import_has_extension(path, ".json") ? calloc(1, sizeof *level) : NULL;
    const bool is_level = level && has_level_keys(level, path);
    crm_level_close(level);
    return is_level;
}
