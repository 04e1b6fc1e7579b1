// Shrinks a failing scenario greedily: it tries each smaller one in turn, and keeps any that still fails.
#include "shrink.h"

#include "process.h"

#include <ctype.h>

// A trial that hangs costs the whole time limit, so it counts for many.
enum { COST_OF_A_HANG = 40 };

typedef struct shrinker {
    scenario best;
    check check;
    failure *failure;
    int trials_left;
} shrinker;

static const char *skip_number(const char *c) {
    if (!isdigit((unsigned char)c[*c == '-'])) return c;
    return c + strspn(c, "0123456789.e+-");
}

bool same_kind_of_failure(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_number(a), b = skip_number(b);
        if (*a != *b) return false;
        if (!*a) return true;
    }
}

static bool keep_if_failing(shrinker *k, const scenario *candidate) {
    if (k->trials_left <= 0) return false;
    const trial t = {.plan = candidate, .laws = 1U << check_table[k->check].law};
    const failure *f = &run_in_child(&t)->failures[k->check];
    k->trials_left -= strncmp(f->message, "hung", strlen("hung")) == 0 ? COST_OF_A_HANG : 1;
    if (!f->found || !same_kind_of_failure(f->message, k->failure->message)) return false;
    k->best = *candidate;
    *k->failure = *f;
    return true;
}

static bool drop_later_steps(shrinker *k) {
    scenario candidate = k->best;
    candidate.steps = k->failure->step + 1;
    while (candidate.entry_count > 0 && candidate.entries[candidate.entry_count - 1].step >= candidate.steps)
        candidate.entry_count--;
    return candidate.steps < k->best.steps && keep_if_failing(k, &candidate);
}

static bool drop_entry(shrinker *k, int index) {
    scenario candidate = k->best;
    candidate.entry_count--;
    memmove(candidate.entries + index, candidate.entries + index + 1,
            (size_t)(candidate.entry_count - index) * sizeof(entry));
    return keep_if_failing(k, &candidate);
}

static bool drop_parts(shrinker *k, int index) {
    for (int parts = 1; parts < k->best.entries[index].parts; parts += 1 + parts / 3) {
        scenario candidate = k->best;
        candidate.entries[index].parts = parts;
        if (keep_if_failing(k, &candidate)) return true;
    }
    return false;
}

// Takes out all, or half, of the steps between an entry and the one before it. An edit stays after step 0.
static bool drop_steps_before(shrinker *k, int index) {
    const int earliest = index > 0 && k->best.entries[index - 1].step > 0 ? k->best.entries[index - 1].step : 1;
    const int gap = k->best.entries[index].step - earliest;
    for (int dropped = gap; dropped > 0 && dropped >= gap / 2; dropped /= 2) {
        scenario candidate = k->best;
        for (int i = index; i < candidate.entry_count; i++) candidate.entries[i].step -= dropped;
        candidate.steps -= dropped;
        if (keep_if_failing(k, &candidate)) return true;
    }
    return false;
}

scenario shrink(scenario plan, check c, failure *f, int most_trials) {
    shrinker k = {plan, c, f, most_trials};
    for (bool shrank = true; shrank;) {
        shrank = drop_later_steps(&k);
        for (int i = k.best.entry_count - 1; i >= 0; i--) shrank |= drop_entry(&k, i);
        for (int i = 0; i < k.best.entry_count; i++) shrank |= drop_parts(&k, i);
        for (int i = 0; i < k.best.entry_count; i++) shrank |= drop_steps_before(&k, i);
    }
    return k.best;
}
