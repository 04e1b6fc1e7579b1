// Finds a pair's next time of impact.
//
// An ordinary sweep stops where the surfaces touch. A core sweep lets the shapes overlap by CRMD_CORE_FRACTION of the
// pair's core depth first. It is for pairs that the contact solver keeps apart, and only stops them from tunnelling.
// The core depth is the overlap at which one shape's centre would pass the other's, or the surface of a fixed one.
// Here and throughout, "fixed" means static or kinematic.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "world/records.h"
#include "world/world.h"

// Of a pair's core depth: how much further a pair that a core sweep has stopped may sink before it is stopped again.
#define CRMD_CORE_SINK_FRACTION 0.15f

// True for a pair that the contact solver has handled and no impact has disturbed, for a jointed one that keeps
// bouncing, and for one without restitution whose impact would spread through a pile.
CRM_INTERNAL bool crmd_pair_uses_core_sweep(const crmd_world *world, int index);

// When a pair that is not a sensor or a sub-pair next hits after `from`, or a time past the end of the step. Sets its
// core_sweep, and the toi_part of a terrain pair. Writes only the pair's records, so pairs can be swept in parallel.
CRM_INTERNAL double crmd_sweep_pair(crmd_world *world, int index, double from);
