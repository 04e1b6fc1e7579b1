// What the checks read from a world, in doubles, before and after each step.
#pragma once

#include "../outcome.h"

// The engine's documented limits of accuracy. They are repeated here, so that loosening the engine's does not loosen
// the tests.
#define SLOP 0.005             // m: the length below which an error is not seen
#define SLOP_PER_THICKNESS 0.1 // a thin shape's slop is this share of its thickness
#define SLEEP_SPEED 0.05       // m/s under which an island sleeps
#define SLEEP_TIME 0.5         // s after which it does

enum { MAX_POINTS = 36 * MAX_OF_A_KIND, MAX_CONVEXES = 2 * MAX_BODIES };

typedef struct body_state {
    bool is_enabled; // false also if it has been destroyed; the rest is then zero
    bool is_dynamic, is_awake;
    double mass;
    crmd_pose pose;
    vec3 center, velocity, spin;
    vec3 angular_momentum; // about its centre
    double wheel_momentum; // the sum of the sizes of those of its wheels, if it is a vehicle
} body_state;

// A point of a rig.
typedef struct point_state {
    int rig, index;
    double mass;
    vec3 position, velocity;
} point_state;

// Sums over the dynamic bodies and the points.
typedef struct totals {
    double mass;
    vec3 center, momentum;
    vec3 angular_momentum; // about the origin
    vec3 force;            // gravity and constant forces
    double kinetic, potential;
    double motion; // N s: the sum of mass times the speed of the fastest point, which sets the size of rounding
} totals;

typedef struct state {
    body_state bodies[MAX_BODIES]; // in the scene's order
    bool rig_is_awake[MAX_OF_A_KIND];
    int point_count;
    point_state points[MAX_POINTS];
    totals total;
    vec3 gravity;
    int awake;    // bodies and rigs
    int sleepers; // dynamic bodies and rigs
    bool has_constant_force;
    bool has_foothold; // some character does
} state;

// One step of a scene.
typedef struct step_record {
    const scene *scene;
    const state *before, *after;
    double seconds;
    bool edited;      // the game changed the world just before it
    bool fell_asleep; // something did in it, and so lost its velocity
    crm_stats stats;
} step_record;

void read_state(const scene *s, state *out);
bool any_fell_asleep(const scene *s, const state *before, const state *after);

// Makes a reproducer run its second part, with the world's totals from either side of that in `before` and `after`.
void end_with_change(failure *f, const scene *s);
