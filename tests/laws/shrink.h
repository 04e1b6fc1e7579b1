// From a scenario that fails to a small one that fails alike, and from that to a C file.
#pragma once

#include "outcome.h"

// Whether two messages are the same but for their numbers.
bool same_kind_of_failure(const char *a, const char *b);

// Drops entries, parts and steps for as long as the check still fails with that kind of message.
scenario shrink(scenario plan, check c, failure *f, int most_trials);

// Writes a program that makes the scenario's calls and exits with a status other than zero. False if it could not.
bool write_reproducer(const scenario *plan, check c, const failure *f, const char *path);
