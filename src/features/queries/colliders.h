// Checks the arguments of a query, and turns a collider into a convex shape for as long as the query lasts.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/shape_cast.h"
#include "world/world.h"

struct crmd_prepared_hull {
    crm_memory memory;
    crmd_polytope *polytope;
    crmd_vec center;
};

// A call that may share its world with other threads, or have none, and so keeps its message and memory to itself.
typedef struct crmd_collider_query {
    crm_report report;
    crm_call call;
    crm_memory memory;
    const crmd_world *scale; // for its unit alone
    crmd_polytope *built[2];
    int built_count;
} crmd_collider_query;

// With no world, lengths have the limits of one that is measured in metres. Only the stand-in's unit is ever read.
CRM_INTERNAL void crmd_query_begin_alone(crmd_collider_query *query, const char *function, crmd_world *stand_in,
                                         const crm_log *log);

CRM_INTERNAL crm_status crmd_collider_query_end(crmd_collider_query *query);

// Checks a collider and centres it on its own frame. An errand can do this twice.
CRM_INTERNAL bool crmd_place_collider(crmd_collider_query *query, const crmd_collider *collider, crmd_placed *placed);

// A translation may cross the whole world.
CRM_INTERNAL bool crmd_check_translation(crmd_collider_query *query, crmd_vec translation);

CRM_INTERNAL bool crmd_check_ray(crmd_collider_query *query, crmd_vec origin, crmd_vec translation);

CRM_INTERNAL void crmd_query_begin(crmd_collider_query *query, const char *function, const crmd_world *world);

// Hands the message of a query that failed to the world, one thread at a time. Returns false.
CRM_INTERNAL bool crmd_query_end(crmd_collider_query *query);
