// Ties and tethers. A tie holds a point: it is a pin in the world, or an attachment to a body. A tether keeps a point
// no farther from the nearest pin than the sticks between them are long, which carries any load in one pass (Kim,
// Chentanez and Mueller, "Long Range Attachments", 2012). A strand of elastic sticks does the like for a body.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "features/rigs/records.h"
#include "world/world.h"

// m/s at which a point leaves a shape that it starts in, or a tether pulls in a body that starts beyond its length. The
// point or body keeps this speed, so it is lower than the solver's push-out.
#define CRMD_RIG_PUSH_OUT 0.5f

// Null if nothing holds the point.
CRM_INLINE const crmd_tie *crmd_tie_of(const crmd_rig_record *rig, int point) {
    return rig->points[point].tie ? &rig->ties.at[rig->points[point].tie - 1] : NULL;
}

CRM_INTERNAL void crmd_untie(crmd_rig_record *rig, int point);

// Catches up with bodies that have been destroyed or have changed their type.
CRM_INTERNAL void crmd_update_ties(const crmd_world *world, crmd_rig_record *rig);

// Gives each point its tether. Where no sticks lead to a pin, attached bodies are tethered to each other. Loose points
// are not tethered to a dynamic body, as pulling on them alone would not conserve momentum.
CRM_INTERNAL void crmd_find_tethers(crmd_world *world, crmd_rig_record *rig);

// Puts in their places the points that are tied to anything but a dynamic body.
CRM_INTERNAL void crmd_follow_anchors(const crmd_rig_substep *substep);

// Pulls in the loose points that are beyond their tethers' length.
CRM_INTERNAL void crmd_solve_tethers(crmd_rig_record *rig);

// Solves the ties to dynamic bodies, and the tethers and elastic strands that end at their points.
CRM_INTERNAL void crmd_solve_attachments(const crmd_rig_substep *substep);
