// The list of checks, and the recording of their failures.
#include "outcome.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

const check_info check_table[CHECKS] = {
    [CHECK_VALID_CALLS] = {1, "calls", "No crash, hang, assertion or refusal"},
    [CHECK_BLOW_UP] = {1, "blow_up", "Nothing blows up"},
    [CHECK_LINEAR_MOMENTUM] = {2, "momentum", "Linear momentum in free flight"},
    [CHECK_FLOOR_MOMENTUM] = {2, "floor_momentum", "Momentum along a frictionless floor"},
    [CHECK_ANGULAR_MOMENTUM] = {2, "angular_momentum", "Angular momentum in free flight"},
    [CHECK_ENERGY] = {3, "energy", "Energy does not rise"},
    [CHECK_WALLS] = {4, "walls", "Nothing crosses a static wall"},
    [CHECK_BODIES] = {4, "bodies", "Nothing passes through a body"},
    [CHECK_BRIDGES] = {4, "bridges", "Nothing crosses a jointed surface"},
    [CHECK_STANDS] = {5, "stands", "What would stand stands"},
    [CHECK_SLEEPS] = {5, "sleeps", "What is at rest sleeps"},
    [CHECK_STAYS_ASLEEP] = {5, "stays_asleep", "Nothing wakes itself"},
    [CHECK_MOST_FORCE] = {6, "most_force", "A joint gives no more than its limit"},
    [CHECK_FULL_FORCE] = {6, "full_force", "A motor or brake slips only at its limit"},
    [CHECK_FRAME_RATE] = {7, "frame_rate", "A far finer step agrees"},
    [CHECK_SNAPSHOT] = {8, "snapshot", "A restored snapshot goes on alike"},
    [CHECK_CLONE] = {8, "clone", "A clone goes on alike"},
    [CHECK_SAVE] = {8, "save", "A loaded world goes on alike"},
    [CHECK_LOST_TIME] = {LOST_TIME, "lost_time", "No body loses time"},
};

failure *fail(outcome *out, check c, const scene *s, const char *format, ...) {
    failure *f = &out->failures[c];
    *f = (failure){.found = true, .step = s->step - 1, .split_step = s->step - 1, .split_entry = -1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f->message, sizeof f->message, format, arguments);
    va_end(arguments);
    return f;
}

void end_with(failure *f, const char *format, ...) {
    char line[ENDING_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const size_t used = strlen(f->ending);
    if (snprintf(f->ending + used, sizeof f->ending - used, "    %s\n", line) >= (int)(sizeof f->ending - used))
        _exit(2);
}

void end_with_limit(failure *f, const char *what, double allowed, const char *value, ...) {
    char expression[ENDING_CAPACITY];
    va_list arguments;
    va_start(arguments, value);
    vsnprintf(expression, sizeof expression, value, arguments);
    va_end(arguments);
    end_with(f, "const double value = %s, allowed = %.9g;", expression, allowed);
    end_with(f, "printf(\"%s: %%g; allowed: %%g\\n\", value, allowed);", what);
    end_with(f, "return !(value <= allowed);");
}

static void end_on_refusal(void *user, const char *message) {
    outcome *out = user;
    failure *f = &out->failures[out->running];
    f->found = true;
    snprintf(f->message, sizeof f->message, "refused: %s", message);
    _exit(1);
}

crm_log refusal_log(outcome *out) { return (crm_log){end_on_refusal, out}; }
