// `carom import`, and the options that `carom run` shares with it for reading a level or a model.
#pragma once

#include "carom_level.h"
#include "carom_model.h"
#include "options.h"
#include "scene.h"

#include <signal.h>

enum { MAX_LEVEL_CHOICES = 256 };

// All zeros is none given. It points into itself, so it must not be copied.
typedef struct level_arguments {
    crm_level_options options;
    crm_level_choice choices[MAX_LEVEL_CHOICES];
    crm_model_choice model_choices[MAX_LEVEL_CHOICES];
    int model_choice_count;
    float gravity;
    const char *first, *first_for_levels, *first_for_models; // that was given, and that only those take
} level_arguments;

// Moves the options for a level out of a command line, and lowers its count. If one is wrong it says why.
bool level_arguments_take(level_arguments *taken, int *count, char **arguments);
// Says so if one of them is only for another kind of file.
bool level_arguments_suit(const level_arguments *arguments, const char *path);

// Opens a scene file, a level as its scene, or a model as its saved world. On failure it has said why, or else the
// scene's `error` does.
bool scene_open_any(scene_file *scene, const run_options *options, const level_arguments *level);

// Takes the arguments after `import`, and returns the exit status. Nothing is replaced once `stop` is set.
int import_command(int count, char **arguments, const volatile sig_atomic_t *stop);
