// Figures of the state in which a scene ended, by which a fast but wrong result shows.
#pragma once

#include "scene.h"

// One of each for every body.
typedef struct outcome {
    const vector *positions, *velocities;
} outcome;

double distance_between(vector a, vector b);

double last_body_height(const scene *s, const outcome *end);
double last_body_x(const scene *s, const outcome *end);
double lowest_height(const scene *s, const outcome *end);

// Of the dynamic bodies. The energy is that of translation.
double mean_height(const scene *s, const outcome *end);
double percent_energy_kept(const scene *s, const outcome *end);

// Of the judged bodies: how far they ended from where they began, and how many by more than 0.1 m.
double mean_travel(const scene *s, const outcome *end);
double percent_moved(const scene *s, const outcome *end);
// The mean of each one's deepest overlap with another. They are balls, or upright capsules on one floor.
double mean_overlap_mm(const scene *s, const outcome *end);

// How many bodies ended outside the scene's bin or room; zero when it has neither.
int bodies_that_left(const scene *s, const vector *final_positions);
