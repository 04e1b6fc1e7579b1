// What a world stores about its lasting forces, and the friction among them, which the solver and the impact pass
// share.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/table.h"
#include "carom/carom.h"
#include "world/world.h"

typedef struct crmd_region_record {
    int slot;
    crm_geometry_type type;
    uint32_t ignore, replaces_gravity;
    crmd_vec position, axes[CRMD_DIMENSIONS]; // a plane's normal is its first axis
    crmd_vec half;                            // along each; a ball's radius is the first
    crmd_bounds bounds;
    crmd_vec gravity, flow;
    float attraction, attraction_radius, drag;
    float density, drag_coefficient; // the first in kg per cubed (in 2D, squared) unit of the world
} crmd_region_record;

// A ball's roll on its way through a step. It counts only once the step has succeeded.
typedef struct crmd_rolling {
    uint32_t step;  // one more than the world's count of them, if it is of this step
    float since;    // the time of its latest impact
    crmd_vec start; // then
    crmd_vec end;   // at the end of the step, or as far as the solver has got
} crmd_rolling;

struct crmd_force_table {
    crm_table table; // by body, with bodies.pull
    crmd_effects *effects;
    crmd_vec *roll;
    crmd_rolling *rolling; // working memory
    crm_slots region_slots;
    CRM_ARRAY(crmd_region_record) regions; // oldest first
    bool stale;                            // some sleeping body's pull has yet to be worked out
};

// Makes room for all bodies and the next, if the world has forces. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_effects(crmd_world *world);

CRM_INTERNAL void crmd_release_forces(crm_memory *memory, crmd_force_table *forces);

// Gives the world its forces, on their first use. False when memory runs out.
CRM_INTERNAL bool crmd_open_forces(crmd_world *world);

// Each awake body is compared with each region's box.
enum { CRMD_MAX_REGIONS = 256 };
