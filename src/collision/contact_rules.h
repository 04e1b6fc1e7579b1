// Applies the game's contact rules (carom/contacts.h) to the pairs that are flagged as CRMD_PAIR_RULED. Each of their
// manifolds is judged on the main thread before it is solved: by the narrow phase for the contact solver, and by
// continuous collision for an impact. No other pair is looked at.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "collision/world_manifold.h"
#include "world/events.h"
#include "world/records.h"
#include "world/world.h"

// A manifold at some time in the step, with its bodies' velocities then.
typedef struct crmd_encounter {
    const crmd_world_manifold *manifold;
    crmd_velocity velocity[2];
    float time;
    bool impact;
} crmd_encounter;

typedef enum crmd_ruling {
    CRMD_SOLVE_CONTACT,  // with what is now in the pair's crmd_ruled_pair
    CRMD_CANCEL_CONTACT, // but other parts of a terrain may still be met
    CRMD_EXCLUDE_PAIR,   // the two shapes do not meet at all
    CRMD_RULING_FAILED   // memory ran out
} crmd_ruling;

// Consults the passages, the filter, the shapes' settings and the pre_solve hook, in that order.
CRM_INTERNAL crmd_ruling crmd_judge_contact(crmd_world *world, int index, const crmd_encounter *encounter);

// The time, normal, point and closing speed of an encounter, from the points of its manifold that are nearest.
CRM_INTERNAL crmd_impact_report crmd_describe_encounter(const crmd_world *world, int index,
                                                        const crmd_encounter *encounter);

// For the narrow phase, once a ruled pair has been updated and before its contact is linked. It may change the contact,
// take it away, or leave it to continuous collision. False when memory runs out.
CRM_INTERNAL bool crmd_review_contact(crmd_world *world, int index);

// Reports that the weak side of a pair is overloaded, and unless it holds, lets the other body through. False when
// memory runs out.
CRM_INTERNAL bool crmd_give_way(crmd_world *world, int index, crmd_impact_report report);

// Reports a hit for each of a pair's bodies that stops at one and has not yet, and lists it with its frame in the
// manifold. False when memory runs out.
CRM_INTERNAL bool crmd_stop_bodies(crmd_world *world, int index, const crmd_world_manifold *manifold,
                                   const crmd_impact_report *report);
