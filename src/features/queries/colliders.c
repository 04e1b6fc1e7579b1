// A query has its own report and its own count of memory, so that threads can query one world at once. Only a failure
// writes to the world, under a lock.
#include "features/queries/colliders.h"

#include "base/assert.h"
#include "geometry/convex.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/tuning.h"

#include <string.h>

static void crmd_collider_query_begin(crmd_collider_query *query, const char *function, const crmd_world *world,
                                      const crm_log *log) {
    const crm_log silent = {NULL, NULL};
    query->report.log = log ? *log : silent;
    query->report.status = CRM_OK;
    query->call.report = &query->report;
    query->call.function = function;
    CRM_CLEAR(query->memory);
    query->world = world;
    query->built_count = 0;
}

void crmd_query_begin_without_world(crmd_collider_query *query, const char *function, crmd_world *stand_in,
                                    const crm_log *log) {
    stand_in->unit = 1;
    crmd_collider_query_begin(query, function, stand_in, log);
}

crm_status crmd_collider_query_end(crmd_collider_query *query) {
    for (int i = 0; i < query->built_count; i++) crmd_polytope_release(&query->memory, query->built[i]);
    return query->report.status;
}

static bool crmd_check_collider(crmd_collider_query *query, const crmd_collider *collider) {
    const crm_call call = query->call;
    if (!crm_check_not_null(call, "the collider", collider) ||
        !crmd_check_point(query->world, call, "position", collider->position) ||
        !crmd_check_rotation(call, "rotation", collider->rotation))
        return false;
    if (collider->hull)
        return crm_check_range(call, "geometry.radius", collider->geometry.radius, 0,
                               CRMD_MAX_LENGTH * query->world->unit);
    return crmd_check_geometry(query->world, call, &collider->geometry);
}

bool crmd_place_collider(crmd_collider_query *query, const crmd_collider *collider, crmd_vec base,
                         crmd_placed_convex *placed) {
    CRM_CLEAR(*placed);
    if (!crmd_check_collider(query, collider)) return false;
    crmd_built_convex built;
    if (collider->hull) {
        const crmd_built_convex prepared = {
            {CRM_HULL, collider->geometry.radius, crmd_zero(), collider->hull->polytope}, collider->hull->center, NULL};
        built = prepared;
    } else if (!crmd_convex_from_geometry(query->call, &query->memory, &collider->geometry, &built)) {
        return false;
    }
    if (built.polytope) {
        CRM_ASSERT(query->built_count < 2);
        query->built[query->built_count++] = built.polytope;
    }
    placed->convex = built.convex;
    placed->frame = crmd_frame_make(crmd_sub(collider->position, base), crmd_rot_import(collider->rotation));
    placed->frame.position = crmd_frame_point(placed->frame, built.center);
    return true;
}

bool crmd_check_translation(crmd_collider_query *query, crmd_vec translation) {
    return crm_check_floats(query->call, "translation", &translation, sizeof translation,
                            4 * CRMD_MAX_LENGTH * query->world->unit);
}

bool crmd_check_ray(crmd_collider_query *query, crmd_vec origin, crmd_vec translation) {
    return crmd_check_point(query->world, query->call, "origin", origin) && crmd_check_translation(query, translation);
}

void crmd_query_begin(crmd_collider_query *query, const char *function, const crmd_world *world) {
    crmd_collider_query_begin(query, function, world, NULL);
    query->memory.allocator = world->memory.allocator;
}

bool crmd_query_end(crmd_collider_query *query) {
    if (crmd_collider_query_end(query) == CRM_OK) return false;
    crm_report *report = crmd_call_in(query->world, query->call.function).report;
    crmd_world *locked = crmd_lock_world(query->world);
    report->status = query->report.status;
    memcpy(report->message, query->report.message, strlen(query->report.message) + 1);
    crmd_unlock_world(locked);
    if (report->log.write) report->log.write(report->log.user, query->report.message);
    return false;
}
