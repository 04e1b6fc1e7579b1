// What a step does for contact rules (collision/contact_rules.h) between its other stages, in order. Those that return
// false do so when memory runs out.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"

// After the narrow phase: ends the passages that have parted, and sums the loads that share a limit.
CRM_INTERNAL bool crmd_prepare_rules(crmd_world *world);

// After the solver: the shapes that it overloaded give way.
CRM_INTERNAL bool crmd_report_overloads(crmd_world *world);

// After the impacts: sends the end and exit events of the bodies that have stopped.
CRM_INTERNAL bool crmd_report_stops(crmd_world *world);

// Disables those bodies, or if the step has failed, takes back what the rules did in it.
CRM_INTERNAL void crmd_finish_rules(crmd_world *world, bool step_succeeded);

// Asserts that the tables of rules agree with the world. Only in a build with assertions.
#ifdef CAROM_ASSERTIONS
CRM_INTERNAL void crmd_validate_rules(const crmd_world *world);
#endif
