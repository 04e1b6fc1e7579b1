// Reads the command line of `carom import`, and writes the level in the form that the output's extension picks.
#include "import.h"

#include "../import/writers.h"
#include "output.h"

static const char import_usage[] =
    "Usage: carom import LEVEL [-o OUT] [OPTION]...\n"
    "\n"
    "Turns a level into collision, and says what it took as solid (see docs/levels.md).\n"
    "LEVEL is from Tiled (.tmx, .tmj, .json) or LDtk (.ldtk), or is a .png mask or a .csv grid.\n"
    "\n"
    "  -o OUT.json            a scene for carom run\n"
    "  -o OUT.carom           a saved world for crm2_world_load\n"
    "  -o OUT.h               C source for carom2d.h\n"
    "  --tiny                 or for carom_tiny.h\n"
    "\n"
    "carom run LEVEL takes the rest too. NAME is a layer, class, object or value, or LAYER:VALUE.\n"
    "\n"
    "  --solid NAME           these four overrule names and properties, and may be repeated\n"
    "  --one-way NAME\n"
    "  --sensor NAME\n"
    "  --skip NAME\n"
    "  --level LEVEL          of an LDtk project: a name, WORLD/NAME, an iid or a number (1)\n"
    "  --project FILE         the Tiled project that has the custom types (the nearest above the map)\n"
    "  --all-cells            a grid has no headings, even if its first line or column counts up\n"
    "  --tile PIXELS          the size of a CSV grid's cells (16), or of --tiny's tiles\n"
    "  --units-per-meter N    pixels in a metre (the height of a tile)\n"
    "  --gravity G            m/s^2 down the screen (9.81)\n"
    "  --threshold N          the least alpha, or brightness, that is solid in a mask (128)\n"
    "  --invert               swap a mask's solid and clear pixels\n";

static const char *const role_options[] = {[CRM_LEVEL_SOLID] = "--solid",
                                           [CRM_LEVEL_ONE_WAY] = "--one-way",
                                           [CRM_LEVEL_SENSOR] = "--sensor",
                                           [CRM_LEVEL_SKIP] = "--skip"};

typedef enum reading { READ_WELL, READ_BADLY, READ_NOTHING } reading;

static reading read_float(argument option, float *value, double low) {
    double number;
    if (!argument_number(option, &number, low, 1e6, false)) return READ_BADLY;
    *value = (float)number;
    return READ_WELL;
}

static reading read_choice(level_arguments *taken, argument option, crm_level_role role) {
    if (!argument_has_value(option)) return READ_BADLY;
    if (taken->options.choice_count == MAX_LEVEL_CHOICES) {
        usage_error("over %d names are chosen", MAX_LEVEL_CHOICES);
        return READ_BADLY;
    }
    taken->options.choices = taken->choices;
    taken->choices[taken->options.choice_count++] = (crm_level_choice){option.value, role};
    return READ_WELL;
}

static reading read_level_option(level_arguments *taken, argument option) {
    crm_level_options *options = &taken->options;
    for (int role = 0; role <= CRM_LEVEL_SKIP; role++)
        if (argument_is(option, role_options[role])) return read_choice(taken, option, (crm_level_role)role);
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
            if (!taken->first) taken->first = arguments[i];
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

bool scene_open_any(scene_file *scene, const run_options *options, const level_arguments *arguments) {
    if (!import_is_level(options->scene))
        return scene_open(scene, options->scene) &&
               (!arguments->first || scene_fail(scene, "it is a scene, and %s is for levels", arguments->first));
    *scene = (scene_file){.path = options->scene, .dimensions = 2, .is_level = true};
    crm_level *level = crm_level_open(options->scene, &arguments->options);
    bool opened = is_sound(level);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) opened = opened && spares_inputs(level, options->outputs[kind]);
    if (opened) scene->json = json_incref(level->scene.json);
    if (opened && !options->json) fputs(crm_level_report(level), stderr);
    crm_level_close(level);
    return opened;
}

typedef struct import_job {
    const char *input, *output;
    import_writer *writer;
    bool tiny, help;
} import_job;

static bool choose_writer(import_job *job) {
    const char *output = job->output ? job->output : "";
    if (import_has_extension(output, ".json")) job->writer = import_write_scene;
    if (import_has_extension(output, ".carom")) job->writer = import_write_saved;
    if (import_has_extension(output, ".h")) job->writer = job->tiny ? import_write_tiny : import_write_source;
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
    return job->help || (job->input ? choose_writer(job) : usage_error("import needs a level file"));
}

static bool write_level(crm_level *level, const import_job *job, const volatile sig_atomic_t *stop) {
    // No form is written of a level that the engine would refuse.
    if (job->writer != import_write_saved) crm2_world_destroy(import_make_world(level));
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
    crm_level *level = crm_level_open(job.input, &taken.options);
    int status = EXIT_CANNOT_RUN;
    if (is_sound(level)) {
        if (!spares_inputs(level, job.output))
            status = EXIT_USAGE;
        else if (write_level(level, &job, stop))
            status = EXIT_SUCCESS;
    }
    if (status == EXIT_SUCCESS) fputs(crm_level_report(level), stdout);
    if (status == EXIT_SUCCESS && job.output) printf("Wrote %s\n", job.output);
    crm_level_close(level);
    return status;
}
