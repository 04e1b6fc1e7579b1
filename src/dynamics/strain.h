// Measures how far an island's soft contacts give under their loads, and how near that brings its stacks to buckling.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/contact_solver.h"
#include "world/world.h"

// What a step's contacts did to one body. Those marked * are of its most loaded contact.
typedef struct crmd_body_strain {
    CRM_QUADS float touching; // how many of them touch
    float max_load;           // the largest normal force
    float strain;             // the largest overlap that a load caused, over that pair's core depth
    float compression;        // * the mean overlap that the load caused, over `spacing`
    float spacing;            // * between the contacts of a stack of such bodies
    float gyration;           // * the points' squared radius of gyration about the weakest axis; zero unless it is flat
    float moving;             // how many that have the body as side 1 are loaded, and sliding, rolling or sinking
    int above;                // a body higher up in its stack, once that has been walked
} crmd_body_strain;

// All but the last are 1 at the limit of what is tolerated, and are in proportion to the contacts' compliance.
typedef struct crmd_island_strain {
    float sinking, buckling; // of its worst stack
    float worst, mean;       // strain of any of its bodies
    float moving_contacts;   // how many
} crmd_island_strain;

// Adds a solved batch to its bodies' entries in solver->strains, which start each measured step at zero.
CRM_INTERNAL void crmd_measure_contact_strain(crmd_world *world, const crmd_step_context *context,
                                              const crmd_contact_batch *batch);

// Sums up those entries. A result under `negligible` may be reported as less. Stacks are not looked for if more than
// `max_moving` contacts are moving.
CRM_INTERNAL crmd_island_strain crmd_measure_island_strain(crmd_world *world, const crmd_island *island,
                                                           float negligible, float max_moving);
