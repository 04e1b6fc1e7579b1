// The entry point and the signals of a POSIX process.
#include "process.h"

#include <stddef.h>

volatile sig_atomic_t caught_signal;

static void note_signal(int number) { caught_signal = number; }

void catch_signals(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_handler = note_signal}, previous;
        // Each write to a closed pipe raises its signal again.
        if (numbers[i] != SIGPIPE) action.sa_flags = (int)SA_RESETHAND;
        if (sigaction(numbers[i], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

int main(int argc, char **argv) { return carom_main(argc, argv); }
