// What a world stores about effects and regions. It is here, and not with the rest of features/forces/, because the
// solver and continuous collision apply the friction among the effects.
#pragma once

#include "base/memory.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "base/table.h"
#include "carom/carom.h"
#include "world/world.h"

// Each awake body is tested against each region's AABB, so they must be few.
enum { CRMD_MAX_REGIONS = 256 };

// A volume with a field or a fluid in it: a crmd_region_def in world space. It is hashed, so it has no gaps.
typedef struct crmd_region_record {
    int slot;
    crm_geometry_type type;
    uint32_t ignore, replaces_gravity;
    crmd_dvec position;
    crmd_vec axes[CRMD_DIMENSIONS]; // a plane's normal is its first axis
    crmd_vec half;                  // half extents along those; a ball's radius is the first
    crmd_bounds bounds;             // from zero, rounded outwards
    crmd_vec gravity, flow;
    float attraction, attraction_radius, drag;
    float density, drag_coefficient; // the first in kg per cubed (in 2D, squared) unit of the world
} crmd_region_record;

// A ball's roll during a step. It replaces the stored roll only once the step has succeeded.
typedef struct crmd_rolling {
    uint32_t step;  // one more than the world's count of steps, if it is of this step
    float since;    // the time of its latest impact
    crmd_vec start; // the roll at that time
    crmd_vec end;   // and at the end of the step, or as far as the solver has got
} crmd_rolling;

// By body (see base/table.h). `rolling` is working memory, but must be copied: it is stamped with a step's number, and
// after a restore that number comes again.
// clang-format off
#define CRMD_FORCE_COLUMNS(STATE, LIST, WORK)                                                                          \
    STATE(crmd_effects, effects) /* as the game gave them */                                                           \
    STATE(crmd_vec, roll)        /* of a ball on an implied floor: the velocity at which it would not slip */          \
    STATE(crmd_rolling, rolling)
// clang-format on

struct crmd_force_table {
    crm_table table; // which also holds the world's bodies.field_force
    CRM_DECLARE_COLUMNS(CRMD_FORCE_COLUMNS)
    crm_slots region_slots;
    CRM_ARRAY(crmd_region_record) regions; // oldest first
    bool stale;                            // some sleeping body's field force is out of date
};

// Gives the world its force table, unless it has one. False when memory runs out.
CRM_INTERNAL bool crmd_enable_forces(crmd_world *world);

// Makes room for the bodies below `rows`, in a world that has forces. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_force_rows(crmd_world *world, int rows);

// Makes room for all bodies and the next, if the world has forces. False when memory runs out.
CRM_INTERNAL bool crmd_reserve_effects(crmd_world *world);

// Leaves the world as one that has never had forces.
CRM_INTERNAL void crmd_release_forces(crmd_world *world);
