// The command line of `carom run`, and what every command needs to read its own.
#pragma once

#include "scene.h"

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_CANNOT_RUN = 1, EXIT_USAGE = 2 };

typedef enum output_kind {
    OUTPUT_TRACE,
    OUTPUT_EVENTS,
    OUTPUT_PARTICLES,
    OUTPUT_PICTURE,
    OUTPUT_REPLAY,
    OUTPUT_SAVE,
    OUTPUT_KINDS
} output_kind;

typedef struct run_options {
    const char *scene;
    const char *outputs[OUTPUT_KINDS]; // paths; null where not wanted
    double hz;
    int steps; // negative leaves it to the scene
    int threads, every;
    bool json, help;
} run_options;

extern const char usage[];

// An option and its value, given as `--name value` or `--name=value`.
typedef struct argument {
    const char *name, *value;
    int name_length;
} argument;

// Takes the option at *index, and moves *index on to its value if that is a word of its own.
argument argument_take(int count, char **arguments, int *index);
bool argument_is(argument option, const char *name);
// Says so if it has none.
bool argument_has_value(argument option);
// These say so if it is out of range.
bool argument_number(argument option, double *number, double low, double high, bool whole);
bool argument_count(argument option, int *count, int low, int high);

// Reads the arguments after `run`. When they are wrong it says why on standard error and returns false.
bool options_parse(run_options *options, int count, char **arguments);

// Says what is wrong with the command line. Returns false.
bool usage_error(const char *format, ...) SCENE_PRINTS(1);
// And with the scene that it names.
void print_scene_error(const scene_file *scene);
