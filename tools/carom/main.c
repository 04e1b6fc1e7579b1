// The `carom` command: picks what to do, and turns the outcome into files, messages and an exit status.
#include "import.h"
#include "output.h"
#include "process.h"
#include "run.h"
#include "solve.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void print_summary(const run_job *job) {
    if (job->options->json) {
        summary_print_json(&job->summary, stdout);
        return;
    }
    static const char *const labels[OUTPUT_KINDS] = {"Trace", "Events", "Particles", "Picture", "Replay", "World"};
    FILE *stream = job->stdout_is_taken ? stderr : stdout;
    summary_print_text(&job->summary, stream);
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (job->options->outputs[kind]) fprintf(stream, "%s: %s\n", labels[kind], job->options->outputs[kind]);
}

// Replaces no file until all of them are complete.
static bool run_into(run_job *job, output_file outputs[OUTPUT_KINDS]) {
    for (int kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (!output_open(&outputs[kind], job->options->outputs[kind])) return false;
        job->streams[kind] = outputs[kind].stream;
        job->stdout_is_taken |= outputs[kind].stream == stdout;
    }
    if (!(job->scene->dimensions == 2 ? crm2_run_scene(job) : crm3_run_scene(job)) || caught_signal) return false;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (!output_close(&outputs[kind])) return false;
    for (int kind = 0; kind < OUTPUT_KINDS; kind++)
        if (!output_publish(&outputs[kind])) return false;
    print_summary(job);
    return true;
}

static int run_command(int count, char **arguments) {
    run_options options;
    level_arguments level = {0};
    if (!level_arguments_take(&level, &count, arguments) || !options_parse(&options, count, arguments))
        return EXIT_USAGE;
    if (options.help) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (!level_arguments_suit(&level, options.scene)) return EXIT_USAGE;
    scene_file scene;
    bool done = scene_open_any(&scene, &options, &level);
    if (done) {
        output_file outputs[OUTPUT_KINDS] = {0};
        run_job job = {.options = &options, .scene = &scene, .stop = &caught_signal};
        catch_signals();
        done = run_into(&job, outputs);
        for (int kind = 0; kind < OUTPUT_KINDS; kind++) output_discard(&outputs[kind]);
    }
    if (scene.error[0]) print_scene_error(&scene);
    scene_close(&scene);
    return done ? EXIT_SUCCESS : EXIT_CANNOT_RUN;
}

static int dispatch(int count, char **arguments) {
    if (count == 0) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    const char *command = arguments[0];
    if (strcmp(command, "run") == 0) return run_command(count - 1, arguments + 1);
    if (strcmp(command, "solve") == 0) return solve_command(count - 1, arguments + 1);
    if (strcmp(command, "import") == 0) {
        catch_signals();
        return import_command(count - 1, arguments + 1, &caught_signal);
    }
    if (strcmp(command, "--version") == 0) {
        printf("carom %s (%s)\n", CAROM_VERSION, crm2_simd_name());
    } else if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0) {
        fputs(usage, stdout);
    } else {
        usage_error("unknown command %s", command);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}

int carom_main(int argc, char **argv) {
    const int status = dispatch(argc - 1, argv + 1);
    const bool printed = fflush(stdout) == 0 && !ferror(stdout);
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    if (printed || status != EXIT_SUCCESS) return status;
    fprintf(stderr, "carom: cannot write to standard output: %s\n", strerror(errno));
    return EXIT_CANNOT_RUN;
}
