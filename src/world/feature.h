// The hooks through which a feature joins the step, copying, saving and hashing. A feature is an optional part of a
// world with state of its own, such as particles. Each fills in one crmd_feature, and features/list.c lists them, so
// the code that calls the hooks names none.
#pragma once

#include "base/archive.h"
#include "base/copier.h"
#include "base/scalar.h"
#include "base/timer.h"
#include "carom/carom.h"

// See collision/terrain_carry.h.
typedef struct crmd_terrain_motion crmd_terrain_motion;

// The points at which a step calls the features, in order. See dynamics/step.c for what lies between them.
typedef enum crmd_feature_stage {
    CRMD_STAGE_PREPARE, // before the step begins, to change bodies as the game could. May fail, and is not undone
    CRMD_STAGE_FORCES,  // before any motion is predicted, to compute forces on the bodies
    CRMD_STAGE_JOIN,    // before the solver, to name the bodies that it is solved with. May fail, or be repeated
    CRMD_STAGE_COUPLE,  // once the bodies' paths are known, for what the solver has not moved. The last that may fail
    CRMD_STAGE_FOLLOW,  // for what the bodies push, and that does not push back
    CRMD_STAGE_COMMIT,  // the bodies are finished: keep what counts only if the step succeeds
    CRMD_STAGE_SLEEP,   // the islands have gone to sleep
    CRMD_STAGE_SETTLE,  // after the step has ended and its events are published, to react to it
    CRMD_STAGE_UNDO,    // in place of the remaining stages, when the step has failed
    CRMD_FEATURE_STAGES
} crmd_feature_stage;

// A step in progress.
typedef struct crmd_step_progress {
    crmd_world *world;
    float seconds;       // its length; in the timed stages, that of the part that is being taken (dynamics/long_step.h)
    int substeps;        // that the solver took; set from CRMD_STAGE_COUPLE on
    double clock_ms;     // when the latest timed stage ended. Neither CRMD_STAGE_PREPARE nor CRMD_STAGE_SETTLE is timed
    float total_ms;      // of the timed stages so far
    float seconds_taken; // in the parts that are finished
    bool join_again;     // CRMD_STAGE_JOIN has woken a body, and is to be repeated
} crmd_step_progress;

// Adds the time since the latest call to one of the world's statistics, and to the step's total.
CRM_INLINE void crmd_time_stage(crmd_step_progress *step, float *stage_ms) {
    const double now = crm_milliseconds();
    const float elapsed = now > step->clock_ms ? (float)(now - step->clock_ms) : 0;
    *stage_ms += elapsed;
    step->total_ms += elapsed;
    step->clock_ms = now;
}

// What features keep in a saved world's first record of caches, which is there whether or not they are in use.
typedef struct crmd_feature_counters {
    uint64_t coupled_steps;  // steps in which the world has had anything to couple
    bool stale_field_forces; // CRMD_STAGE_FORCES must visit the sleeping bodies too
} crmd_feature_counters;

typedef struct crmd_coupled_substep crmd_coupled_substep; // see dynamics/coupling.h
typedef struct crmd_constraint_turn crmd_constraint_turn; // likewise

// Unless its comment says otherwise, a hook is called for every world, even one that has never used the feature.
typedef struct crmd_feature {
    // Every feature has these.

    // Whether the world has any state of the feature. A saved world has its sections only then.
    bool (*is_used)(const crmd_world *world);
    // Frees that state, and leaves the world as one that has never used the feature.
    void (*release)(crmd_world *world);
    // Called in both passes of a copy (base/copier.h), while `to` still has its old slots of bodies.
    void (*copy)(crm_copier *copier, crmd_world *to, const crmd_world *from);
    // Saves or loads its sections of meaning, after those of bodies, shapes and joints. Called only if it is used,
    // unless it is past CRMD_FLAGGED_FEATURES.
    bool (*serialize)(crm_archive *archive, crmd_world *world);
    // Continues the world's hash.
    uint64_t (*hash)(const crmd_world *world, uint64_t hash);

    // These may be null.

    // Its work at each stage. False when memory runs out, which only the stages that may fail allow.
    bool (*stage[CRMD_FEATURE_STAGES])(crmd_step_progress *step);
    // Its work before each substep of a coupled island. Only one feature may have this.
    void (*substep)(crmd_world *world, const crmd_coupled_substep *substep);
    // One pass of a substep over one of its constraints, on any thread. Only one feature may have this.
    void (*constrain)(crmd_world *world, const crmd_constraint_turn *turn, int object);
    // Whether its next step alone is worth waking the other threads for.
    bool (*wants_threads)(const crmd_world *world);
    // Terrain has been edited within `bounds`, between steps.
    void (*terrain_changed)(crmd_world *world, crmd_bounds bounds);
    // That edit has moved facets, which carry along the points that they passed over.
    void (*terrain_moved)(crmd_world *world, const crmd_terrain_motion *motion);
    // Saves or loads its sections of caches, after all the others. Called only if it is used.
    bool (*serialize_caches)(crm_archive *archive, crmd_world *world);
    // Reads its counters from the world, or writes them to it when `loading`. Called only if it is used.
    void (*exchange_counters)(crmd_world *world, crmd_feature_counters *counters, bool loading);
    // Fills in its counts of objects.
    void (*add_stats)(const crmd_world *world, crm_stats *stats);
    // Asserts its invariants, between steps. Called only in a build with assertions.
    void (*validate)(const crmd_world *world);
} crmd_feature;

// A saved world has a flag for each of the first few. The sections of the others are optional, and say so themselves.
enum { CRMD_FEATURES = 5, CRMD_FLAGGED_FEATURES = 4 };

typedef struct crmd_features {
    crmd_feature at[CRMD_FEATURES];    // in the order of a saved world's sections, which is also that within a stage
    uint8_t hash_order[CRMD_FEATURES]; // their indices, in the order that they enter the world's hash
} crmd_features;
