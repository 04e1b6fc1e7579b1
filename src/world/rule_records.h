// The records of contact rules, which are the ways in which the game has a say in contacts (carom/contacts.h).
#pragma once

#include "carom/carom.h"
#include "math/dframe.h"
#include "math/frame.h"

// The bits of a shape's `rules`, beside its CRM_HOOK_ bits.
enum {
    CRMD_ALL_HOOKS = CRM_HOOK_FILTER | CRM_HOOK_PRE_SOLVE,
    CRMD_GIVES_WAY = 1 << 2,  // its max_impulse is not zero
    CRMD_IS_CONVEYOR = 1 << 3 // its surface_velocity is not zero
};

// The bits of a body's `rules`.
enum {
    CRMD_STOPS_AT_HIT = 1 << 0,
    CRMD_HAS_STOPPED = 1 << 1, // in this step, and is in the world's `stops`
    CRMD_IS_PASSING = 1 << 2,  // it has a passage
    CRMD_MAY_IGNORE = 1 << 3   // it has been in ignored_pairs
};

// What a step seldom reads of a shape.
typedef struct crmd_shape_setting {
    crmd_vec center;           // of its geometry, from the position in its definition and in its own axes
    crmd_vec scale;            // that its convex geometry has been stretched by; terrain has its own
    crmd_vec surface_velocity; // in its own axes
    float max_impulse;         // or zero
} crmd_shape_setting;

// Two bodies that ignore each other. The lower index is in the high half.
typedef struct crmd_ignored_pair {
    uint64_t key;
} crmd_ignored_pair;

// A body that passes through a shape until they have parted. Either may have been destroyed since.
typedef struct crmd_passage {
    crmd_shape shape;
    crmd_body body;
    bool touches; // the narrow phase of this step has found them together
    bool is_new;  // it began in this step
} crmd_passage;

// A body that has stopped at a hit in this step.
typedef struct crmd_stop {
    crmd_dframe frame; // where
    float time;
    int body;
} crmd_stop;

// What the rules have made of a pair's contact, and the load on it.
typedef struct crmd_ruled_pair {
    int pair;
    crm_pairing pairing;
    crmd_vec surface_velocity; // of side 1 over side 0, by its shapes' surface_velocity or the hook, in world axes
    float max_impulse;         // or zero
    float load;                // N s: its normal impulses, each fading over CRMD_IMPACT_DURATION
    float age;                 // s for which it has had a load, up to that duration: see crmd_fading_time
    uint8_t weak_side;         // whose shape gives way
    bool holds;                // that is on a dynamic body and the other is fixed, so an overload is only reported
    bool cancelled;            // by the narrow phase's latest review of it

    // These last for one step. The pairs of one weak shape and one other body share its limit.
    int leader;            // the index of the record that has their sum
    float shared_load;     // that sum, in the leader
    bool shared_overload;  // likewise: one of them has been overloaded
    bool overloaded;       // this one has, in the solver
    float substep_impulse; // the part of `load` that is from the current substep
    float time;            // in the step: of that overload, or else at which `load` holds
} crmd_ruled_pair;

// The game's hooks.
typedef struct crmd_hook_state {
    crmd_contact_hooks given;
    bool running; // one of them is being called
} crmd_hook_state;
