// A scenario is a random world as data: its settings, and a list of items, edits and copies. Each entry has its own
// seed, so dropping one leaves the others as they were.
#pragma once

#include "rng.h"

// What a world has in it. The first group decides which laws apply; all of them can be left out from the command line.
typedef enum trait {
    OUTSIDE_FORCE = 1 << 0,      // something that is not measured can change the total momentum
    ENERGY_SOURCE = 1 << 1,      // or can add energy, or store it where it is not measured
    OVERLAP = 1 << 2,            // the game may have put shapes into each other, or let them pass
    CRUSHING = 1 << 3,           // a kinematic body moves, and may leave another with nowhere to go
    MOTION = 1 << 4,             // it is not known to be in static equilibrium
    FRICTIONLESS_FLOOR = 1 << 5, // the plane y = 0, which changes only the vertical momentum
    MEASURED_JOINT = 1 << 6,     // one joint to the world, whose impulse is the change of the total momentum
    NEVER_SLEEP = 1 << 7,

    JOINTS = 1 << 8,
    MOTORS = 1 << 9, // and brakes and springs
    BREAKING = 1 << 10,
    RIGS = 1 << 11,
    CHARACTERS = 1 << 12,
    KINEMATICS = 1 << 13,
    TERRAIN = 1 << 14,
    REGIONS = 1 << 15,
    PARTICLES = 1 << 16,
    EDITS = 1 << 17,

    ALL_TRAITS = (1 << 18) - 1,
    KINEMATIC_MOTION = OUTSIDE_FORCE | ENERGY_SOURCE | CRUSHING | MOTION
} trait;

typedef enum feature_kind {
    NO_GROUND,
    SLIDING_GROUND, // a frictionless floor
    OPEN_GROUND,    // a level floor
    CLOSED_GROUND,  // a room
    JOINT_GROUND,   // the measured joint, and what hits it
    ITEM,           // fills one cell of the layout
    EDIT,           // changes a world that is running
    COPY            // takes a copy of one
} feature_kind;

typedef struct scene scene;

typedef struct feature {
    const char *name;
    feature_kind kind;
    int weight;      // how often it is chosen among its kind
    unsigned traits; // those that it always brings; it asks for any others with permit()
    int most_parts;  // the greatest `parts` that an entry gives it
    void (*apply)(scene *s);
} feature;

// The table of all features, which ends with one that has no name.
extern const feature feature_table[];

// Items are laid out in cubic cells: COLUMNS along x about the origin, and ROWS upwards from y = 0.
enum { COLUMNS = 3, ROWS = 2, CELLS = COLUMNS * ROWS, MAX_ENTRIES = 48, MAX_FEATURES = 128 };

typedef struct entry {
    const feature *feature;
    uint64_t seed;
    int step;  // it is applied before this step; the world is built at step 0
    int cell;  // where an item goes
    int parts; // how many links, bricks or bodies it has
} entry;

typedef struct scenario {
    uint64_t seed;
    const char *profile; // the name of its kind of world
    int rate, steps;     // Hz, and how many steps it runs
    double cell_size;    // m
    double gravity;      // m/s^2, down y
    double speed;        // m/s that things are thrown at
    double mass_ratio;   // of the heaviest body to the lightest; 1 takes masses from the density
    double restitution;  // the most that a material has
    crmd_dvec origin;    // of the world: half of them are far from zero
    bool never_sleep;
    unsigned item_traits, edit_traits; // those that are allowed
    int entry_count;
    entry entries[MAX_ENTRIES]; // in the order of their steps
} scenario;

// What the generator leaves out.
typedef struct exclusions {
    unsigned traits;
    bool features[MAX_FEATURES];
} exclusions;

scenario generate_scenario(uint64_t seed, const exclusions *without);

// Adds the trait or feature of that name. False if there is none.
bool exclude(exclusions *without, const char *name);
void print_feature_names(void);
