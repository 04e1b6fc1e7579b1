// Lets a feature's objects be solved together with bodies. The feature names each object's bodies before the solver
// runs, and they then share an island. There are two kinds of object:
//
// - One that is coupled has masses of its own, as a rope does. Its island has a group to itself, and is solved on the
//   main thread. Before each substep it takes one of its own, and its impulses act as external forces: so contacts,
//   joints and brakes all answer them within the substep.
// - A constraint only passes impulses between its bodies, as a vehicle does. It is iterated along with the contacts, on
//   whichever thread has its group.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "dynamics/integrate.h"
#include "math/frame.h"
#include "world/feature.h"
#include "world/records.h"
#include "world/world.h"

// Joins an object to an awake dynamic body for a step. The edges of one object are consecutive.
typedef struct crmd_coupling_edge {
    int object, body;
    int next; // one more than the index of its island's next edge, or of its group's next constraint's first; or zero
} crmd_coupling_edge;

// A body with an edge, at the start of a substep.
typedef struct crmd_coupled_body {
    int body;
    int slot;         // its batch's index times eight, plus its lane there
    crmd_frame frame; // of its centre of mass, whose position is measured from where it began the step
    crmd_velocity velocity;
    crmd_velocity free_change; // what external forces and damping add to that in the substep
    crmd_velocity push;        // what the objects add
    crmd_velocity saved_gain;  // its batch's velocity_gain, without the push
} crmd_coupled_body;

// What the `substep` hook of a feature is given.
struct crmd_coupled_substep {
    int island;
    int index, substeps; // the hook is called once more after the last substep, when these two are equal
    const int *objects;
    int object_count;
    crmd_coupled_body *bodies;
    int body_count;
};

// The turns that a constraint has in each substep. Every constraint of a group has one before any has the next.
typedef enum crmd_constraint_stage {
    CRMD_CONSTRAINTS_PREPARE, // once the velocities are integrated: to find its rows, and warm start them
    CRMD_CONSTRAINTS_SOLVE,   // before the contacts' biased iteration
    CRMD_CONSTRAINTS_RELAX    // once the positions are integrated, before the contacts' relax iteration
} crmd_constraint_stage;

// What the `constrain` hook of a feature is given. It may change the velocities of its object's bodies in their table.
struct crmd_constraint_turn {
    crmd_constraint_stage pass;
    int substep;
    bool repeats_impulses; // the velocities have been given again what the constraint added in the last substep
    const crmd_step_context *context;
};

// What the objects of an island add to its test for sleep, in each step.
enum {
    CRMD_COUPLING_RESTLESS = 1, // one may not sleep
    CRMD_COUPLING_SUPPORTS = 2, // one holds the island to something that is not dynamic
    CRMD_COUPLING_DRIFTS = 4    // one is not motionless
};

// Working memory of the solver.
typedef struct crmd_coupling {
    CRM_ARRAY(crmd_coupling_edge) edges;
    CRM_ARRAY(crmd_coupling_edge) constraints; // their edges
    int previous_edge_count, previous_constraint_count;
    CRM_ARRAY(bool) has_edge;            // by body, while an island's are being listed
    crm_ints objects;                    // of the island that is being solved
    CRM_ARRAY(crmd_coupled_body) bodies; // likewise
} crmd_coupling;

CRM_INTERNAL void crmd_release_coupling(crm_memory *memory, crmd_coupling *coupling);

// The edges are listed afresh between these two. The islands are rebuilt only if the list has changed.
CRM_INTERNAL void crmd_begin_coupling_edges(crmd_world *world);
CRM_INTERNAL void crmd_end_coupling_edges(crmd_world *world);

// For CRMD_STAGE_JOIN. False when memory runs out.
CRM_INTERNAL bool crmd_add_coupling_edge(crmd_world *world, int object, int body);

// The same for a constraint.
CRM_INTERNAL bool crmd_add_constraint_edge(crmd_world *world, int object, int body);

// Once the islands are in groups: gives each group its list of constraints.
CRM_INTERNAL void crmd_link_constraint_edges(crmd_world *world);

// Gives each constraint in such a list its turn.
CRM_INTERNAL void crmd_run_constraints(crmd_world *world, int first, const crmd_constraint_turn *turn);

// Once the islands are numbered: gives each its list of edges, and its count of constraints.
CRM_INTERNAL void crmd_link_coupling_edges(crmd_world *world);

// Before a coupled island's velocities are integrated: runs its objects' substep, and adds their pushes to the external
// forces. It is also called after the last substep, before the bodies are stored.
CRM_INTERNAL void crmd_begin_coupled_substep(crmd_world *world, int island, const crmd_step_context *context,
                                             crmd_body_batch *batches, int index);

// After the velocities are integrated: takes the pushes out of the external forces again.
CRM_INTERNAL void crmd_end_coupled_substep(crmd_world *world, crmd_body_batch *batches);

// After the solver: sets the next substep rate of a coupled body's island. `lag` is how far the objects pushed the body
// in one substep only for its contacts and joints to hold it back.
CRM_INTERNAL void crmd_limit_coupling_lag(crmd_world *world, int body, float lag);
