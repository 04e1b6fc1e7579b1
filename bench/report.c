// Lays out measurements as plain-text tables.
#include "report.h"

#include <math.h>
#include <stdio.h>

static bool has_stages(const comparison *row) { return row->engines[0]->stats && row->results[0].finished; }

// Carom's time over the fastest peer's, or zero unless both ran.
static double time_ratio(const comparison *row) {
    double ratio = 0;
    for (int i = 1; i < row->engine_count; i++)
        if (row->results[i].finished) ratio = fmax(ratio, row->results[0].mean_ms / row->results[i].mean_ms);
    return ratio;
}

static double lost_time_percent(const measurement *result) {
    return 100 * result->stages.lost_time / result->dynamic_bodies;
}

void report_heading(void) {
    printf("\n%-13s %-6s %9s %6s %9s %8s %5s %7s  %s\n", "workload", "engine", "ms/step", "ratio", "99th ms", "peak MB",
           "left", "lost %", "quality");
}

void report_row(const comparison *row) {
    for (int i = 0; i < row->engine_count; i++) {
        const measurement *result = &row->results[i];
        printf("%-10s %dD %-6s ", row->work->name, row->dimensions, row->engines[i]->name);
        if (!result->finished) {
            puts("did not finish");
            continue;
        }
        char ratio[16] = "", lost[16] = "", peak[16] = "";
        if (result->peak_bytes) snprintf(peak, sizeof peak, "%.2f", (double)result->peak_bytes / 1e6);
        if (i == 0 && time_ratio(row) > 0) snprintf(ratio, sizeof ratio, "%.2f", time_ratio(row));
        if (row->engines[i]->stats) snprintf(lost, sizeof lost, "%.3f", lost_time_percent(result));
        printf("%9.4f %6s %9.4f %8s %5d %7s  %s %.2f", result->mean_ms, ratio, result->percentile_99_ms, peak,
               result->bodies_left, lost, row->work->quality_name, result->quality);
        if (result->joints) printf(", widest joint gap %.4f", result->widest_gap);
        putchar('\n');
    }
    fflush(stdout);
}

static void report_mean_ratio(const comparison *rows, int count, int dimensions, bool core_only) {
    double log_sum = 0;
    int used = 0;
    for (int i = 0; i < count; i++) {
        if (rows[i].dimensions != dimensions || time_ratio(&rows[i]) == 0) continue;
        if (core_only && !rows[i].work->core) continue;
        printf("%s%s", used++ ? ", " : core_only ? "  core: " : "  all:  ", rows[i].work->name);
        log_sum += log(time_ratio(&rows[i]));
    }
    if (used) printf(" in %dD: %.3f\n", dimensions, exp(log_sum / used));
}

void report_mean_ratios(const comparison *rows, int count) {
    bool any = false;
    for (int i = 0; i < count; i++) any |= time_ratio(&rows[i]) > 0;
    if (!any) return;
    puts("\nGeometric mean of Carom's time over the fastest peer's");
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        report_mean_ratio(rows, count, dimensions, true);
        report_mean_ratio(rows, count, dimensions, false);
    }
}

void report_impact_shares(const comparison *rows, int count) {
    int printed = 0;
    for (int i = 0; i < count; i++) {
        if (!has_stages(&rows[i]) || !rows[i].work->resting) continue;
        if (!printed++) puts("\nShare of Carom's step that resting scenes spend in the impact pass");
        const stage_means *mean = &rows[i].results[0].stages;
        printf("%-10s %dD %6.2f%%\n", rows[i].work->name, rows[i].dimensions, 100 * mean->impacts_ms / mean->step_ms);
    }
}

void report_stages(const comparison *rows, int count) {
    int printed = 0;
    for (int i = 0; i < count; i++) {
        if (!has_stages(&rows[i])) continue;
        if (!printed++)
            printf("\nCarom's stages in ms, and its counts, per step\n"
                   "%-13s %8s %8s %8s %8s %8s %8s | %7s %7s %8s %7s %8s\n",
                   "workload", "pairs", "contacts", "solve", "impacts", "finish", "step", "awake", "pairs", "contacts",
                   "islands", "impacts");
        const stage_means *mean = &rows[i].results[0].stages;
        printf("%-10s %dD %8.4f %8.4f %8.4f %8.4f %8.4f %8.4f | %7.0f %7.0f %8.0f %7.0f %8.1f\n", rows[i].work->name,
               rows[i].dimensions, mean->pairs_ms, mean->contacts_ms, mean->solve_ms, mean->impacts_ms, mean->finish_ms,
               mean->step_ms, mean->awake_bodies, mean->pairs, mean->contacts, mean->islands, mean->impacts);
    }
}

// The whole step is charged to the impacts, finding the pairs included.
static double microseconds_per_impact(const measurement *result) {
    return 1e3 * result->mean_ms / result->stages.impacts;
}

void report_gas(const comparison sizes[GAS_SIZES]) {
    printf("\nElastic gas in %dD, on Carom\n%8s %6s %9s %13s %10s %14s %10s %5s %8s\n", sizes[0].dimensions, "balls",
           "steps", "ms/step", "impacts/step", "us/impact", "energy drift %", "lost time", "left", "peak MB");
    for (int i = 0; i < GAS_SIZES; i++) {
        const measurement *result = &sizes[i].results[0];
        if (!result->finished) {
            puts("did not finish");
            return;
        }
        printf("%8d %6d %9.3f %13.1f %10.3f %14.4f %10.0f %5d %8.2f\n", result->dynamic_bodies, result->steps,
               result->mean_ms, result->stages.impacts, microseconds_per_impact(result),
               100 * (result->energy_ratio - 1), result->stages.lost_time * result->steps, result->bodies_left,
               (double)result->peak_bytes / 1e6);
    }
    printf("Cost per impact, largest over smallest: %.2f\n",
           microseconds_per_impact(&sizes[GAS_SIZES - 1].results[0]) / microseconds_per_impact(&sizes[0].results[0]));
}
