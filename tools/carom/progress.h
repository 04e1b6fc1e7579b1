// A progress bar on standard error, for a person at a terminal and a run long enough to wait for.
#pragma once

#include <stdbool.h>

typedef struct progress_bar {
    bool enabled, shown;
    int steps;
    double start, next_draw; // s
} progress_bar;

progress_bar progress_begin(int steps, bool wanted);
void progress_update(progress_bar *bar, int step);
// Wipes the bar.
void progress_end(const progress_bar *bar);
