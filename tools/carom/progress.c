// Draws the progress bar.
#include "progress.h"

#include "system.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 30, LINE_CELLS = 76 };
static const double seconds_between_draws = 0.1;

progress_bar progress_begin(int steps, bool wanted) {
    const double now = system_seconds();
    return (progress_bar){wanted && isatty(STDERR_FILENO), false, steps, now, now + seconds_between_draws};
}

void progress_update(progress_bar *bar, int step) {
    if (!bar->enabled) return;
    const double now = system_seconds(), done = (double)step / bar->steps;
    if (now < bar->next_draw) return;
    bar->next_draw = now + seconds_between_draws;
    bar->shown = true;
    char cells[BAR_CELLS + 1] = "", line[LINE_CELLS + 1];
    for (int i = 0; i < BAR_CELLS; i++) cells[i] = i < done * BAR_CELLS ? '#' : '-';
    snprintf(line, sizeof line, "[%s] step %d of %d, %.0f s left", cells, step, bar->steps,
             (now - bar->start) * (1 - done) / done);
    fprintf(stderr, "\r%-*s", LINE_CELLS, line);
}

void progress_end(const progress_bar *bar) {
    if (bar->shown) fprintf(stderr, "\r%*s\r", LINE_CELLS, "");
}
