// What playing one scenario found. It is kept in memory that the parent process shares, so it outlasts a crash.
#pragma once

#include "transcript.h"

// The rows of the table.
typedef enum check {
    CHECK_VALID_CALLS,
    CHECK_BLOW_UP,
    CHECK_LINEAR_MOMENTUM,
    CHECK_FLOOR_MOMENTUM,
    CHECK_ANGULAR_MOMENTUM,
    CHECK_ENERGY,
    CHECK_WALLS,
    CHECK_BODIES,
    CHECK_BRIDGES,
    CHECK_STANDS,
    CHECK_SLEEPS,
    CHECK_STAYS_ASLEEP,
    CHECK_MOST_FORCE,
    CHECK_FULL_FORCE,
    CHECK_FRAME_RATE,
    CHECK_SNAPSHOT,
    CHECK_CLONE,
    CHECK_SAVE,
    CHECK_LOST_TIME,
    CHECKS
} check;

// Lost time belongs to no one law, so it is chosen by a number of its own.
enum { LOST_TIME = 0, LAST_LAW = 8 };

typedef struct check_info {
    int law;
    const char *name; // for files and the command line
    const char *description;
} check_info;

extern const check_info check_table[CHECKS];

enum { MESSAGE_CAPACITY = 240, ENDING_CAPACITY = 1600 };

// The first breach that a check found.
typedef struct failure {
    bool found;
    int step;                       // the one in or before which it happened
    int split_step, split_entry;    // the reproducer's first part ends before this step, or after this entry; or -1
    char message[MESSAGE_CAPACITY]; // with its numbers left out, it names the kind of failure
    const char *helpers;            // C functions that the ending calls, or null
    char ending[ENDING_CAPACITY];   // the rest of the reproducer's main(), after the first part
} failure;

typedef struct outcome {
    bool tried[CHECKS]; // the check applied on some step
    failure failures[CHECKS];
    long body_steps, lost_body_steps;

    // Who answers for a crash now: the check, with the failure that it has prepared.
    check running;
    bool finished;
} outcome;

// What to play, and what to check.
typedef struct trial {
    const scenario *plan;
    unsigned laws;           // bit (1 << law) for each
    transcript *transcript;  // null unless a reproducer is wanted
    const failure *expected; // with a transcript: the failure to split it for
    const char *save_path;   // unless null, the world is saved there when it has been built
} trial;

// Plays it in this process.
void run_trial(const trial *t, outcome *out);

// Notes that a check applies now. False if it has failed already, and so need not look.
static inline bool applies(outcome *out, check c) {
    out->tried[c] = true;
    return !out->failures[c].found;
}

// Records a breach in the step that the scene has just taken. The reproducer is split before that step.
failure *fail(outcome *out, check c, const scene *s, const char *format, ...) __attribute__((format(printf, 4, 5)));
// Appends a line to its ending.
void end_with(failure *f, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Ends it by printing the C expression `value`, and failing if that is more than `allowed`.
void end_with_limit(failure *f, const char *what, double allowed, const char *value, ...)
    __attribute__((format(printf, 4, 5)));

// A log whose messages end the process, as failures of the check that is running.
crm_log refusal_log(outcome *out);
