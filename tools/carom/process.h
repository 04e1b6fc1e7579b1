// The start and the interruption of the process, which depend on the system.
#pragma once

#include <signal.h>

// Zero until one is caught.
extern volatile sig_atomic_t caught_signal;

// Lets the run end at its next step and clear up its drafts. A second signal ends it at once.
void catch_signals(void);
// The program, which the system's entry point calls with arguments in UTF-8.
int carom_main(int argc, char **argv);
