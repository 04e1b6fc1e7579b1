// The checks of laws 2 to 7. Each has a monitor, which starts zeroed and holds what it remembers between steps.
#pragma once

#include "state.h"

// momentum.c: law 2

typedef struct momentum_monitor {
    int first_step;                         // of the stretch of time that is being compared
    totals first;                           // before that step
    vec3 impulse;                           // N s that known forces have given since
    double rounding;                        // N s
    double angular_rounding, angular_scale; // N m s
} momentum_monitor;

void check_momentum(momentum_monitor *m, const step_record *step, outcome *out);
// The most that rounding changes the total momentum by in this step, in N s.
double momentum_rounding(const step_record *step);
// The sum of the sizes of the angular momenta about a point that moves at `velocity`, in N m s.
double angular_scale(const scene *s, const state *now, vec3 point, vec3 velocity);

// energy.c: law 3

typedef struct energy_monitor {
    double ceiling;      // J that the world can have
    double latest;       // J that it had after the latest step
    double most_kinetic; // J
    int first_step;      // before which the ceiling was last moved
    double first_energy; // J then
    int window_steps;
    double window_most; // J
} energy_monitor;

void check_energy(energy_monitor *m, const step_record *step, outcome *out);

// sides.c and bridges.c: law 4

// A solid ball, capsule, box or hull that is not one-way.
typedef struct convex {
    crmd_shape shape;
    int body; // its index in the scene
    crmd_geometry geometry;
    crm_filter filter;
    crmd_pose before, after;
} convex;

typedef struct bridge_line {
    int count; // zero if a joint has gone
    vec3 points[2 * (MAX_PLANKS + 1)];
} bridge_line;

typedef struct sides_monitor {
    int convex_count;
    convex convexes[MAX_CONVEXES];
    double speeds[MAX_BODIES];          // m/s: the most that each body's centre is known to have had in the step
    bridge_line bridges[MAX_OF_A_KIND]; // before the step
} sides_monitor;

// A path in one step is taken to be at most this many times the step by the greatest speed that was seen. An elastic
// impact changes a speed by at most twice the closing speed, so three times covers what is not seen between two.
#define PATH_MARGIN 3.0

// Call it just before the step.
void prepare_sides(sides_monitor *m, const step_record *step);
void check_sides(sides_monitor *m, const step_record *step, outcome *out);
bridge_line read_bridge(const scene *s, const scene_bridge *bridge);
void check_bridges(const sides_monitor *m, const step_record *step, outcome *out);

// rest.c: law 5

typedef struct rest_monitor {
    vec3 built_at[MAX_BODIES];
    state still; // as it has been since before the step `still_since`
    int still_since;
} rest_monitor;

void check_rest(rest_monitor *m, const step_record *step, outcome *out);

// limits.c: law 6

typedef struct limits_monitor {
    bool broken;
    double position;     // of the measured joint's driven freedom, before the step
    double most_kinetic; // J
} limits_monitor;

void check_limits(limits_monitor *m, const step_record *step, outcome *out);

// frame_rate.c: law 7. It plays the start of the scenario again by itself.

void check_frame_rate(const scenario *plan, const transcript *names, outcome *out);
