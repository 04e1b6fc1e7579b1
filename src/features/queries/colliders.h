// Checks the arguments of a query, and turns a collider into a convex shape for as long as the query lasts.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/shape_cast.h"
#include "world/world.h"

// A hull that a game has built once, for many colliders.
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
    const crmd_world *world; // or a stand-in that has only a unit
    crmd_polytope *built[2]; // hulls to release at the end
    int built_count;
} crmd_collider_query;

// With no world, lengths have the limits of one that is measured in metres. Only the stand-in's unit is ever read.
CRM_INTERNAL void crmd_query_begin_without_world(crmd_collider_query *query, const char *function, crmd_world *stand_in,
                                                 const crm_log *log);

// Releases the query's hulls, and returns its status.
CRM_INTERNAL crm_status crmd_collider_query_end(crmd_collider_query *query);

// Checks a collider and centres it on its own frame. One query can do this twice.
CRM_INTERNAL bool crmd_place_collider(crmd_collider_query *query, const crmd_collider *collider, crmd_vec base,
                                      crmd_placed_convex *placed);

// A translation may cross the whole world.
CRM_INTERNAL bool crmd_check_translation(crmd_collider_query *query, crmd_vec translation);

CRM_INTERNAL bool crmd_check_ray(crmd_collider_query *query, crmd_vec origin, crmd_vec translation);

// Begins a query on a world. crmd_query_end ends it.
CRM_INTERNAL void crmd_query_begin(crmd_collider_query *query, const char *function, const crmd_world *world);

// Ends a query on a world, and if it failed hands its message to the world, one thread at a time. Returns false.
CRM_INTERNAL bool crmd_query_end(crmd_collider_query *query);
