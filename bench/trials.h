// Small scenes whose right outcome is known, each of which gives an engine's error.
#pragma once

#include "measure.h"

typedef struct trial_setup {
    const engine *runner;
    int dimensions;
    settings how;
    bool bullets; // the fast bodies are marked as bullets
} trial_setup;

typedef enum error_unit { UNIT_COUNT, UNIT_PERCENT, UNIT_MILLIMETRES } error_unit;

typedef struct trial {
    const char *title;
    double (*error)(const trial_setup *setup); // zero is perfect
    error_unit unit;
    bool has_bullets; // `bullets` makes a difference to it
} trial;

enum { TRIALS = 9 };
extern const trial trials[TRIALS];
