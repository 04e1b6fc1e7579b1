// Lays out each engine's error in each trial as a Markdown table.
#include "accuracy.h"

#include "trials.h"

#include <math.h>
#include <stdio.h>

// Counts are exact, and the rest have two significant digits.
static void print_error(double error, error_unit unit) {
    const char *suffix = unit == UNIT_PERCENT ? "%" : " mm";
    const double least = 0.01;
    if (!isfinite(error)) {
        printf(" not finite |");
    } else if (unit == UNIT_COUNT) {
        printf(" %.0f |", error);
    } else if (error < least) {
        printf(" under %g%s |", least, suffix);
    } else {
        const double last_digit = pow(10, floor(log10(error)) - 1);
        printf(" %.9g%s |", round(error / last_digit) * last_digit, suffix);
    }
}

static void print_heading(const comparison line_ups[2]) {
    printf("\n| |");
    for (const comparison *row = line_ups; row < line_ups + 2; row++)
        for (int i = 0; i < row->engine_count; i++) {
            const bool is_carom = row->engines[i]->stats != NULL;
            printf(" %s", row->engines[i]->name);
            if (is_carom) printf(" %dD", row->dimensions);
            printf(" |");
        }
    printf("\n|---|");
    for (int i = 0; i < line_ups[0].engine_count + line_ups[1].engine_count; i++) printf("---|");
    putchar('\n');
}

static void run_table(const comparison line_ups[2], settings how, bool bullets) {
    print_heading(line_ups);
    for (const trial *test = trials; test < trials + TRIALS; test++) {
        if (bullets && !test->has_bullets) continue;
        printf("| %s |", test->title);
        for (const comparison *row = line_ups; row < line_ups + 2; row++)
            for (int i = 0; i < row->engine_count; i++)
                print_error(test->error(&(trial_setup){row->engines[i], row->dimensions, how, bullets}), test->unit);
        putchar('\n');
        fflush(stdout);
    }
}

void run_accuracy(const comparison line_ups[2], settings how) {
    puts("\nAccuracy, with each engine's default settings");
    run_table(line_ups, how, false);
    puts("\nWith the shots marked as bullets in the peers, which Carom does not need");
    run_table(line_ups, how, true);
}
