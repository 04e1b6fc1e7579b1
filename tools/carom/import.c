// Reads the command line of `carom import`, and writes the level or model in the form that the output's extension
// picks.
#include "import.h"

#include "../import/models/writers.h"
#include "output.h"

static const char import_usage[] =
    "Usage: carom import FILE [-o OUT] [OPTION]...\n"
    "\n"
    "Turns a level or a 3D model into collision, and says what it took as solid (see docs/levels.md, docs/models.md).\n"
    "A level is from Tiled (.tmx, .tmj, .json) or LDtk (.ldtk), or is a .png mask or a .csv grid.\n"
    "A model is .gltf, .glb or .obj.\n"
    "\n"
    "  -o OUT.json            a scene for carom run\n"
    "  -o OUT.carom           a saved world for crm2_world_load or crm3_world_load\n"
    "  -o OUT.h               C source for carom2d.h or carom3d.h\n"
    "  --tiny                 or for carom_tiny.h\n"
    "\n"
    "carom run FILE takes the rest too. NAME is a layer, class, object, value or node, or LAYER:VALUE.\n"
    "\n"
    "  --solid NAME           these six overrule names and properties, and may be repeated\n"
    "  --one-way NAME         of a level\n"
    "  --convex NAME          of a model: each mesh is its hull\n"
    "  --dynamic NAME         of a model: all under the node is one body. The file's own name is its root\n"
    "  --sensor NAME\n"
    "  --skip NAME\n"
    "  --level LEVEL          of an LDtk project: a name, WORLD/NAME, an iid or a number (1)\n"
    "  --project FILE         the Tiled project that has the custom types (the nearest above the map)\n"
    "  --all-cells            a grid has no headings, even if its first line or column counts up\n"
    "  --tile PIXELS          the size of a CSV grid's cells (16), or of --tiny's tiles\n"
    "  --units-per-meter N    pixels in a metre (the height of a tile), or a model's units (1)\n"
    "  --gravity G            m/s^2 downwards (9.81)\n"
    "  --threshold N          the least alpha, or brightness, that is solid in a mask (128)\n"
    "  --invert               swap a mask's solid and clear pixels\n";

static const char *const role_options[] = {[CRM_LEVEL_SOLID] = "--solid",
                                           [CRM_LEVEL_ONE_WAY] = "--one-way",
                                           [CRM_LEVEL_SENSOR] = "--sensor",
                                           [CRM_LEVEL_SKIP] = "--skip"};

static const char *const model_role_options[] = {[CRM_MODEL_SOLID] = "--solid",
                                                 [CRM_MODEL_CONVEX] = "--convex",
                                                 [CRM_MODEL_DYNAMIC] = "--dynamic",
                                                 [CRM_MODEL_SENSOR] = "--sensor",
                                                 [CRM_MODEL_SKIP] = "--skip"};

typedef enum reading { READ_WELL, READ_BADLY, READ_NOTHING } reading;

static reading read_float(argument option, float *value, double low) {
    double number;
    if (!argument_number(option, &number, low, 1e6, false)) return READ_BADLY;
    *value = (float)number;
    return READ_WELL;
}

static int find_role(argument option, const char *const *names, int last) {
    while (last >= 0 && !argument_is(option, names[last])) last--;
    return last;
}

// Which kind of file it is for is not yet known.
static reading read_choice(level_arguments *taken, argument option) {
    const int role = find_role(option, role_options, CRM_LEVEL_SKIP);
    const int model_role = find_role(option, model_role_options, CRM_MODEL_SKIP);
    if (role < 0 && model_role < 0) return READ_NOTHING;
    if (!argument_has_value(option)) return READ_BADLY;
    if (taken->options.choice_count == MAX_LEVEL_CHOICES || taken->model_choice_count == MAX_LEVEL_CHOICES) {
        usage_error("over %d names are chosen", MAX_LEVEL_CHOICES);
        return READ_BADLY;
    }
    taken->options.choices = taken->choices;
    if (role >= 0)
        taken->choices[taken->options.choice_count++] = (crm_level_choice){option.value, (crm_level_role)role};
    if (model_role >= 0)
        taken->model_choices[taken->model_choice_count++] =
            (crm_model_choice){option.value, (crm_model_role)model_role};
    return READ_WELL;
}

static void note_option(level_arguments *taken, argument option, const char *word) {
    const bool is_model_role = find_role(option, model_role_options, CRM_MODEL_SKIP) >= 0;
    const bool is_for_models =
        is_model_role || argument_is(option, "--units-per-meter") || argument_is(option, "--gravity");
    if (!taken->first) taken->first = word;
    if (!taken->first_for_levels && !is_for_models) taken->first_for_levels = word;
    if (!taken->first_for_models && is_model_role && find_role(option, role_options, CRM_LEVEL_SKIP) < 0)
        taken->first_for_models = word;
}

static reading read_level_option(level_arguments *taken, argument option) {
    crm_level_options *options = &taken->options;
    const reading chosen = read_choice(taken, option);
    if (chosen != READ_NOTHING) return chosen;
    if (argument_is(option, "--units-per-meter")) return read_float(option, &options->units_per_meter, 1e-3);
    if (argument_is(option, "--gravity")) {
        options->gravity = &taken->gravity;
        return read_float(option, &taken->gravity, -1e6);
    }
    bool valid;
    if (argument_is(option, "--level")) {
        options->level = option.value;
        valid = argument_has_value(option);
    } else if (argument_is(option, "--project")) {
        options->project = option.value;
        valid = argument_has_value(option);
    } else if (argument_is(option, "--tile")) {
        valid = argument_count(option, &options->tile_size, 1, IMPORT_MAX_SIDE);
    } else if (argument_is(option, "--threshold")) {
        valid = argument_count(option, &options->threshold, 1, UINT8_MAX);
    } else {
        return READ_NOTHING;
    }
    return valid ? READ_WELL : READ_BADLY;
}

static bool read_level_switch(crm_level_options *options, const char *word) {
    if (strcmp(word, "--invert") == 0) return options->invert = true;
    if (strcmp(word, "--all-cells") == 0) return options->all_cells = true;
    return false;
}

bool level_arguments_take(level_arguments *taken, int *count, char **arguments) {
    int kept = 0;
    for (int i = 0; i < *count; i++) {
        int last = i;
        const reading read = read_level_switch(&taken->options, arguments[i])
                                 ? READ_WELL
                                 : read_level_option(taken, argument_take(*count, arguments, &last));
        if (read == READ_BADLY) return false;
        if (read == READ_NOTHING) {
            arguments[kept++] = arguments[i];
        } else {
            int unused = i;
            note_option(taken, argument_take(*count, arguments, &unused), arguments[i]);
            i = last;
        }
    }
    *count = kept;
    return true;
}

static bool is_sound(const crm_level *level) {
    if (crm_level_error(level)) fprintf(stderr, "carom: %s\n", crm_level_error(level));
    return !crm_level_error(level);
}

// A tileset or template can have the extension of an output.
static bool spares_inputs(const crm_level *level, const char *output) {
    for (void *at = json_object_iter(level->documents); output && at; at = json_object_iter_next(level->documents, at))
        if (output_would_replace(output, json_object_iter_key(at)))
            return usage_error("%s would overwrite a file of the level", output);
    return true;
}

bool level_arguments_suit(const level_arguments *arguments, const char *path) {
    const bool is_model = import_is_model(path);
    const char *wrong = is_model ? arguments->first_for_levels : arguments->first_for_models;
    return !wrong || usage_error("%s is only for %s", wrong, is_model ? "2D levels" : "3D models");
}

// Either is held by its `level`.
static crm_level *open_input(const char *path, const level_arguments *arguments) {
    if (!import_is_model(path)) return crm_level_open(path, &arguments->options);
    const crm_model_options options = {.choices = arguments->model_choices,
                                       .choice_count = arguments->model_choice_count,
                                       .units_per_meter = arguments->options.units_per_meter,
                                       .gravity = arguments->options.gravity};
    crm_model *model = crm_model_open(path, &options);
    return model ? &model->level : NULL;
}

static void close_input(const char *path, crm_level *level) {
    if (import_is_model(path))
        crm_model_close(model_of(level));
    else
        crm_level_close(level);
}

bool scene_open_any(scene_file *scene, const run_options *options, const level_arguments *arguments) {
    const bool is_model = import_is_model(options->scene);
    if (!is_model && !import_is_level(options->scene))
        return scene_open(scene, options->scene) &&
               (!arguments->first ||
                scene_fail(scene, "it is a scene, and %s is for levels and models", arguments->first));
    *scene = (scene_file){.path = options->scene, .dimensions = is_model ? 3 : 2, .is_level = true};
    crm_level *level = open_input(options->scene, arguments);
    bool opened = is_sound(level);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) opened = opened && spares_inputs(level, options->outputs[kind]);
    if (opened && is_model)
        opened = (scene->saved = model_save(model_of(level), &scene->saved_size)) || is_sound(level);
    if (opened && !is_model) {
        scene->json = level->scene_values;
        level->scene_values = NULL;
    }
    if (opened && !options->json) fputs(crm_level_report(level), stderr);
    close_input(options->scene, level);
    return opened;
}

typedef struct import_job {
    const char *input, *output;
    import_writer *writer;
    bool tiny, help;
} import_job;

static bool choose_writer(import_job *job) {
    const char *output = job->output ? job->output : "";
    const bool is_model = import_is_model(job->input);
    if (job->tiny && is_model) return usage_error("--tiny is only for 2D levels");
    if (import_has_extension(output, ".json")) job->writer = is_model ? model_write_scene : import_write_scene;
    if (import_has_extension(output, ".carom")) job->writer = is_model ? model_write_saved : import_write_saved;
    if (import_has_extension(output, ".h")) job->writer = is_model ? model_write_source : import_write_source;
    if (job->tiny && job->writer == import_write_source) job->writer = import_write_tiny;
    if (job->tiny && job->writer != import_write_tiny) return usage_error("--tiny needs an output that ends in .h");
    return job->writer || !job->output || usage_error("the output must end in .json, .carom or .h, not be %s", output);
}

static bool read_job(import_job *job, int count, char **arguments) {
    for (int i = 0; i < count && !job->help; i++) {
        const char *word = arguments[i];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            job->help = true;
        } else if (strcmp(word, "--tiny") == 0) {
            job->tiny = true;
        } else if (word[0] == '-') {
            const argument option = argument_take(count, arguments, &i);
            if (!argument_is(option, "-o") && !argument_is(option, "--output"))
                return usage_error("unknown option %s", word);
            if (!argument_has_value(option)) return false;
            job->output = option.value;
        } else if (job->input) {
            return usage_error("one level at a time: got %s and %s", job->input, word);
        } else {
            job->input = word;
        }
    }
    return job->help || (job->input ? choose_writer(job) : usage_error("import needs a level or a model"));
}

static bool write_level(crm_level *level, const import_job *job, const volatile sig_atomic_t *stop) {
    // No form is written of a level that the engine would refuse. A model has been tried already.
    if (job->writer != import_write_saved && !import_is_model(job->input)) crm2_world_destroy(import_make_world(level));
    if (!is_sound(level) || !job->output) return !crm_level_error(level);
    const char *file = system_file_name(job->output);
    char name[IMPORT_MAX_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)(strrchr(file, '.') - file), file);
    output_file output = {0};
    const bool written = output_open(&output, job->output) &&
                         (import_write(level, job->writer, output.stream, name) || is_sound(level)) && !*stop &&
                         output_close(&output) && output_publish(&output);
    output_discard(&output);
    return written;
}

int import_command(int count, char **arguments, const volatile sig_atomic_t *stop) {
    level_arguments taken = {0};
    import_job job = {0};
    if (!level_arguments_take(&taken, &count, arguments) || !read_job(&job, count, arguments)) return EXIT_USAGE;
    if (job.help) {
        fputs(import_usage, stdout);
        return EXIT_SUCCESS;
    }
    if (!level_arguments_suit(&taken, job.input)) return EXIT_USAGE;
    crm_level *level = open_input(job.input, &taken);
    int status = EXIT_CANNOT_RUN;
    if (is_sound(level)) {
        if (!spares_inputs(level, job.output))
            status = EXIT_USAGE;
        else if (write_level(level, &job, stop))
            status = EXIT_SUCCESS;
    }
    if (status == EXIT_SUCCESS) fputs(crm_level_report(level), stdout);
    if (status == EXIT_SUCCESS && job.output) printf("Wrote %s\n", job.output);
    close_input(job.input, level);
    return status;
}
