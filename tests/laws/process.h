// Runs trials in child processes, so that a crash or an endless step is a failure like any other.
#pragma once

#include "outcome.h"

#include <stdio.h>
#include <sys/types.h>

// Seconds of processor time after which a step has hung. One in which every body uses up its impacts takes well under
// the default, also with a sanitizer.
extern int cpu_limit;
// A child calls this before each step.
void restart_cpu_limit(void);

typedef struct process {
    pid_t id;     // zero when it is not running
    outcome *out; // shared with the child
    FILE *errors; // the child's standard error
} process;

// Zeroed memory that children share with their parent.
void *allocate_shared(size_t size);
void free_shared(void *memory, size_t size);

void process_start(process *p, const trial *t);
// Waits for any of the processes to end, completes its outcome and returns it.
process *process_wait(process *all, int count);

// Both of those. The outcome lasts until the next call.
const outcome *run_in_child(const trial *t);
