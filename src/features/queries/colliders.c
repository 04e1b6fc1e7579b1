// Implements colliders.h.
#include "features/queries/colliders.h"

#include "base/system.h"
#include "geometry/convex.h"
#include "geometry/hull.h"
#include "geometry/polytope.h"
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
    query->scale = world;
    query->built_count = 0;
}

void crmd_query_begin_alone(crmd_collider_query *query, const char *function, crmd_world *stand_in,
                            const crm_log *log) {
    stand_in->unit = 1;
    crmd_collider_query_begin(query, function, stand_in, log);
}

crm_status crmd_collider_query_end(crmd_collider_query *query) {
    for (int i = 0; i < query->built_count; i++) crmd_polytope_release(&query->memory, query->built[i]);
    return query->report.status;
}

bool crmd_query_build_hull(crmd_collider_query *query, const crmd_geometry *geometry, crmd_polytope **polytope,
                           crmd_vec *center) {
    const char *why = "";
    const crm_status status =
        crmd_polytope_build(&query->memory, geometry->points, geometry->point_count, polytope, center, &why);
    if (status == CRM_OUT_OF_MEMORY) return crm_fail_for_memory(query->call, &query->memory);
    return status == CRM_OK ||
           crm_fail(query->call, status, "the hull is flat: its %d points %s", geometry->point_count, why);
}

static bool crmd_check_collider(crmd_collider_query *query, const crmd_collider *collider) {
    const crm_call call = query->call;
    if (!crm_check_given(call, "the collider", collider) ||
        !crmd_check_point(query->scale, call, "position", collider->position) ||
        !crmd_check_rotation(call, "rotation", collider->rotation))
        return false;
    if (collider->hull)
        return crm_check_range(call, "geometry.radius", collider->geometry.radius, 0,
                               CRMD_MAX_LENGTH * query->scale->unit);
    return crmd_check_geometry(query->scale, call, &collider->geometry) &&
           (collider->geometry.type <= CRM_SEGMENT ||
            crm_fail(call, CRM_BAD_ARGUMENT, "geometry.type is %d, but a collider must be convex",
                     (int)collider->geometry.type));
}

bool crmd_place_collider(crmd_collider_query *query, const crmd_collider *collider, crmd_placed *placed) {
    CRM_CLEAR(*placed);
    if (!crmd_check_collider(query, collider)) return false;
    const crmd_geometry *geometry = &collider->geometry;
    crmd_convex *convex = &placed->convex;
    crmd_vec center = crmd_zero();
    convex->type = collider->hull ? CRM_HULL : geometry->type;
    convex->radius = convex->type == CRM_PLANE || convex->type == CRM_SEGMENT ? 0 : geometry->radius;
    if (collider->hull) {
        convex->polytope = collider->hull->polytope;
        center = collider->hull->center;
    } else if (convex->type == CRM_HULL) {
        if (!crmd_query_build_hull(query, geometry, &query->built[query->built_count], &center)) return false;
        convex->polytope = query->built[query->built_count++];
    } else if (crmd_convex_is_rod(convex)) {
        convex->half = crmd_scale(crmd_sub(geometry->b, geometry->a), 0.5f);
        center = crmd_add(geometry->a, convex->half);
        if (crmd_length(convex->half) < 1e-5f * convex->radius) convex->type = CRM_BALL;
    } else if (convex->type != CRM_BALL) {
        convex->half =
            convex->type == CRM_BOX ? crmd_scale(geometry->size, 0.5f) : crmd_direction(geometry->normal, crmd_unit(1));
    }
    placed->frame = crmd_frame_make(collider->position, crmd_rot_import(collider->rotation));
    placed->frame.position = crmd_frame_point(placed->frame, center);
    return true;
}

bool crmd_check_translation(crmd_collider_query *query, crmd_vec translation) {
    return crm_check_floats(query->call, "translation", &translation, sizeof translation,
                            4 * CRMD_MAX_LENGTH * query->scale->unit);
}

bool crmd_check_ray(crmd_collider_query *query, crmd_vec origin, crmd_vec translation) {
    return crmd_check_point(query->scale, query->call, "origin", origin) && crmd_check_translation(query, translation);
}

void crmd_query_begin(crmd_collider_query *query, const char *function, const crmd_world *world) {
    crmd_collider_query_begin(query, function, world, NULL);
    query->memory.allocator = world->memory.allocator;
}

bool crmd_query_end(crmd_collider_query *query) {
    if (crmd_collider_query_end(query) == CRM_OK) return false;
    crm_report *report = crmd_call_in(query->scale, query->call.function).report;
    union {
        const crm_atomic *seen;
        crm_atomic *written;
    } lock = {&query->scale->reporting};
    while (!crm_atomic_replace(lock.written, 0, 1)) crm_thread_yield();
    report->status = query->report.status;
    memcpy(report->message, query->report.message, strlen(query->report.message) + 1);
    crm_atomic_store(lock.written, 0);
    if (report->log.write) report->log.write(report->log.user, query->report.message);
    return false;
}
