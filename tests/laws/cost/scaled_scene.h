// Random scenes that can be built with any number of small bodies, all alike but for their width.
#pragma once

#include "../vector.h"

// How the small bodies are laid out.
typedef enum layout { LAYER, HEAP, RAIN, OVERLAPPING, AT_ONE_POINT, CHAINS, HUNG, COMPOUND, LAYOUTS } layout;

// What the one large body is.
typedef enum carrier { NO_CARRIER, DECK, LID, KINEMATIC_DECK, PLOUGH, CARRIERS } carrier;

typedef struct scaled_scene {
    layout layout;
    carrier carrier;
    int shape;         // ball, box or capsule
    double size;       // m
    double mass_ratio; // of the large body to all the small ones
    double speed;      // m/s at which it moves or is thrown
    double restitution, friction;
    double step; // s
    uint64_t seed;
} scaled_scene;

scaled_scene random_scaled_scene(uint64_t seed);
void print_scaled_scene(const scaled_scene *s);

// Plays a second and a half of it with about `count` small bodies. Returns the most work in a step, for each of them.
double most_work_per_body(const scaled_scene *s, int count);
