// The generator: from a seed to a scenario.
#include "scenario.h"

#include <stdio.h>

// A kind of world. Each leaves out the traits under which some law says nothing, so that every law has worlds.
typedef struct profile {
    const char *name;
    int weight;
    feature_kind ground;
    double gravity_chance, edit_chance;
    unsigned no_item_traits, no_edit_traits;
} profile;

enum { NOT_PASSIVE = ENERGY_SOURCE | OVERLAP | CRUSHING, NOT_LOOSE = JOINTS | RIGS };

static const profile profiles[] = {
    {"free flight", 12, NO_GROUND, 0.15, 0.3, OUTSIDE_FORCE | NOT_PASSIVE, OUTSIDE_FORCE | NOT_PASSIVE},
    {"driven flight", 6, NO_GROUND, 0.15, 0.6, OUTSIDE_FORCE, OUTSIDE_FORCE},
    {"frictionless floor", 8, SLIDING_GROUND, 1, 0.4, OUTSIDE_FORCE | OVERLAP, OUTSIDE_FORCE | OVERLAP},
    {"passive room", 14, CLOSED_GROUND, 0.85, 0.4, NOT_PASSIVE, NOT_PASSIVE},
    {"driven room", 14, CLOSED_GROUND, 0.9, 0.5, OVERLAP, OVERLAP},
    {"at rest", 10, OPEN_GROUND, 1, 0, MOTION | NOT_PASSIVE | NEVER_SLEEP, 0},
    {"asleep, then edited", 16, OPEN_GROUND, 1, 1, MOTION | NOT_PASSIVE | NEVER_SLEEP, 0},
    {"measured joint", 6, JOINT_GROUND, 0, 0, OUTSIDE_FORCE | NOT_PASSIVE | NOT_LOOSE, 0},
    {"anything in a room", 10, CLOSED_GROUND, 0.9, 1, 0, 0},
    {"anything on a floor", 4, OPEN_GROUND, 0.9, 1, 0, 0},
};

static const char *const trait_names[] = {
    "outside_forces", "energy_sources", "overlap", "crushing", "motion",    "frictionless_floor",
    "measured_joint", "never_sleep",    "joints",  "motors",   "breaking",  "rigs",
    "characters",     "kinematics",     "terrain", "regions",  "particles", "edits"};

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Seconds after which a world that was built at rest is asleep, and so is ready for its edits.
static const double ASLEEP_AFTER = 0.7;

typedef struct generator {
    rng r;
    const exclusions *without;
    scenario *out;
} generator;

bool exclude(exclusions *without, const char *name) {
    bool found = false;
    for (int i = 0; i < COUNT(trait_names); i++)
        if (strcmp(trait_names[i], name) == 0) without->traits |= 1U << i, found = true;
    for (int i = 0; feature_table[i].name; i++)
        if (strcmp(feature_table[i].name, name) == 0) without->features[i] = true, found = true;
    return found;
}

void print_feature_names(void) {
    printf("Traits:");
    for (int i = 0; i < COUNT(trait_names); i++) printf(" %s", trait_names[i]);
    printf("\n\nFeatures:");
    for (const feature *f = feature_table; f->name; f++) printf(" %s", f->name);
    printf("\n");
}

static const profile *choose_profile(rng *r) {
    int total = 0;
    for (int i = 0; i < COUNT(profiles); i++) total += profiles[i].weight;
    const profile *chosen = profiles;
    for (int left = below(r, total); left >= chosen->weight; chosen++) left -= chosen->weight;
    return chosen;
}

// The winner of a race in which each feature's time is exponential with its weight as the rate. So a feature that is
// added or left out changes only the entries that it wins.
static const feature *choose_feature(const generator *g, uint64_t seed, feature_kind kind, unsigned allowed) {
    const feature *chosen = NULL;
    double least = INFINITY;
    for (const feature *f = feature_table; f->name; f++) {
        if (f->kind != kind || (f->traits & ~allowed) || g->without->features[f - feature_table]) continue;
        rng r = {seed};
        for (const char *c = f->name; *c; c++) r.state = hash_pair(r.state, (uint64_t)*c);
        const double time = -log(1 - uniform(&r, 0, 1)) / f->weight;
        if (time < least) least = time, chosen = f;
    }
    return chosen;
}

static void insert_entry(scenario *out, int at, entry added) {
    memmove(out->entries + at + 1, out->entries + at, (size_t)(out->entry_count - at) * sizeof added);
    out->entries[at] = added;
    out->entry_count++;
}

// Adds an entry after all others of its step.
static void add_entry(generator *g, feature_kind kind, unsigned allowed, int step, int cell) {
    entry added = {.seed = random_bits(&g->r), .step = step, .cell = cell};
    const double share = uniform(&g->r, 0, 1);
    added.feature = choose_feature(g, added.seed, kind, allowed);
    if (!added.feature) return;
    added.parts = 1 + (int)(share * added.feature->most_parts);
    int at = g->out->entry_count;
    while (at > 0 && g->out->entries[at - 1].step > step) at--;
    insert_entry(g->out, at, added);
}

static void choose_settings(generator *g, const profile *p) {
    static const int rates[] = {30, 30, 50, 60, 60, 60, 90, 120, 144};
    static const double mass_ratios[] = {1, 1, 10, 100, 1000, 10000}, restitutions[] = {0, 0, 0, 0.5, 1};
    rng *r = &g->r;
    scenario *out = g->out;
    out->rate = rates[below(r, COUNT(rates))];
    const bool must_sleep = p->edit_chance == 0 && p->ground == OPEN_GROUND;
    out->steps = (int)(out->rate * (must_sleep ? 3.2 : uniform(r, 1.2, 3)));
    out->cell_size = chance(r, 0.6) ? log_uniform(r, 1.5, 6) : log_uniform(r, 0.08, 60);
    if (chance(r, p->gravity_chance)) out->gravity = chance(r, 0.8) ? 9.81 : log_uniform(r, 1.6, 30);
    out->speed = sqrt(9.81 * out->cell_size) * log_uniform(r, 0.1, 8);
    out->mass_ratio = mass_ratios[below(r, COUNT(mass_ratios))];
    out->restitution = restitutions[below(r, COUNT(restitutions))];
    out->item_traits = ALL_TRAITS & ~(p->no_item_traits | g->without->traits);
    out->edit_traits = ALL_TRAITS & ~(p->no_edit_traits | g->without->traits);
    // A third of the worlds have loose bodies alone, whose faults those of joints and rigs would hide.
    if (chance(r, 0.33)) out->item_traits &= ~NOT_LOOSE, out->edit_traits &= ~NOT_LOOSE;
    out->never_sleep = chance(r, 0.1) && (out->item_traits & NEVER_SLEEP);
}

static void add_items(generator *g, const profile *p) {
    const unsigned ground_traits = ALL_TRAITS & ~g->without->traits;
    const int cells = g->out->item_traits & MOTION ? CELLS : COLUMNS; // only the lowest row is on the floor
    int cell = below(&g->r, cells), count = 1 + below(&g->r, cells < 4 ? cells : 4);
    add_entry(g, p->ground, ground_traits, 0, cell);
    const int stride = chance(&g->r, 0.5) ? 1 : cells - 1;
    for (; count > 0; count--) {
        cell = (cell + stride) % cells;
        add_entry(g, ITEM, g->out->item_traits, 0, cell);
    }
}

// Edits come in bursts, with time between them for the world to sleep again.
static void add_edits(generator *g) {
    const scenario *out = g->out;
    const int first = out->item_traits & MOTION ? 1 : (int)(ASLEEP_AFTER * out->rate);
    for (int bursts = 1 + below(&g->r, 5); bursts > 0; bursts--) {
        int step = first + below(&g->r, out->steps - first - 6);
        for (int count = 1 + below(&g->r, 5); count > 0; count--) {
            const bool adds_item = chance(&g->r, 0.06) && (out->edit_traits & OVERLAP);
            add_entry(g, adds_item ? ITEM : EDIT, out->edit_traits, step, below(&g->r, CELLS));
            step += chance(&g->r, 0.3);
        }
    }
}

// One copy of each kind: most of them straight after an entry, before the step that follows it.
static void add_copies(generator *g) {
    scenario *out = g->out;
    for (const feature *f = feature_table; f->name; f++) {
        if (f->kind != COPY || g->without->features[f - feature_table]) continue;
        entry added = {.feature = f, .step = below(&g->r, out->steps), .parts = 1};
        int at = 0;
        while (at < out->entry_count && out->entries[at].step <= added.step) at++;
        if (out->entry_count > 0) {
            const int after = below(&g->r, out->entry_count);
            const bool is_edit = out->entries[after].step > 0;
            if (chance(&g->r, is_edit ? 0.8 : 0.15)) at = after + 1, added.step = out->entries[after].step;
        }
        insert_entry(out, at, added);
    }
}

scenario generate_scenario(uint64_t seed, const exclusions *without) {
    scenario out = {.seed = seed};
    generator g = {{hash_pair(seed, CRMD_DIMENSIONS)}, without, &out};
    const profile *p = choose_profile(&g.r);
    out.profile = p->name;
    choose_settings(&g, p);
    add_items(&g, p);
    if (chance(&g.r, p->edit_chance) && !(without->traits & EDITS)) add_edits(&g);
    add_copies(&g);
    if (chance(&g.r, 0.5)) {
        const vec3 origin = scale(random_direction(&g.r), log_uniform(&g.r, 1e2, 1e8));
        const double coordinates[3] = {origin.x, origin.y, origin.z};
        memcpy(&out.origin, coordinates, sizeof out.origin);
    }
    return out;
}
