// Implements shapes.h.
#include "world/shapes.h"

#include "base/memory.h"
#include "base/slots.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/hull.h"
#include "math/vector.h"
#include "world/checks.h"

crm_material crmd_complete_material(const crm_material *given) {
    crm_material material = given ? *given : crm_default_material;
    if (material.density == 0) material.density = crm_default_material.density;
    if (material.softness == 0) material.softness = crm_default_material.softness;
    material.static_friction = crm_max(material.static_friction, material.friction);
    return material;
}

static bool crmd_build_polytope(crmd_world *world, crm_call call, const crmd_geometry *geometry, int *index,
                                crmd_vec *center) {
    crmd_shape_table *shapes = &world->shapes;
    if (!crm_slots_reserve(&world->memory, &shapes->polytope_slots) ||
        !CRM_RESERVE(&world->memory, shapes->polytopes, crm_slots_needed(&shapes->polytope_slots)))
        return crmd_out_of_memory(world, call);
    crmd_polytope *polytope = NULL;
    const char *why = "";
    const crm_status status =
        crmd_polytope_build(&world->memory, geometry->points, geometry->point_count, &polytope, center, &why);
    if (status == CRM_OUT_OF_MEMORY) return crmd_out_of_memory(world, call);
    if (status != CRM_OK)
        return crm_fail(call, status, "the %d geometry.points %s, so the hull is flat", geometry->point_count, why);
    *index = crm_slots_take(&shapes->polytope_slots);
    shapes->polytopes.at[*index] = polytope;
    return true;
}

void crmd_release_polytope(crmd_world *world, int index) {
    if (!index) return;
    crmd_polytope_release(&world->memory, world->shapes.polytopes.at[index]);
    world->shapes.polytopes.at[index] = NULL;
    crm_slots_free(&world->shapes.polytope_slots, index);
}

bool crmd_build_convex(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                       crmd_shape_record *shape) {
    shape->type = geometry->type;
    shape->radius = geometry->type == CRM_PLANE || geometry->type == CRM_SEGMENT ? 0 : geometry->radius;
    crmd_vec center = crmd_zero();
    if (geometry->type == CRM_BOX) shape->half = crmd_scale(geometry->size, 0.5f);
    if (geometry->type == CRM_PLANE) shape->half = crmd_direction(geometry->normal, crmd_unit(1));
    if (geometry->type == CRM_HULL && !crmd_build_polytope(world, call, geometry, &shape->polytope, &center))
        return false;
    if (geometry->type == CRM_CAPSULE || geometry->type == CRM_SEGMENT) {
        center = crmd_lerp(geometry->a, geometry->b, 0.5f);
        shape->half = crmd_scale(crmd_sub(geometry->b, geometry->a), 0.5f);
        if (crmd_length(shape->half) < 1e-5f * shape->radius) shape->type = CRM_BALL;
    }
    const crmd_convex convex = crmd_shape_convex(world, shape);
    shape->local = crmd_frame_make(crmd_frame_point(frame, center), frame.rot);
    shape->max_extent = crmd_convex_max_extent(&convex);
    shape->min_extent = crmd_convex_thickness(&convex);
    return true;
}

crmd_geometry crmd_blank_geometry(crm_geometry_type type, float radius) {
    crmd_geometry geometry;
    CRM_CLEAR(geometry);
    geometry.type = type;
    geometry.radius = radius;
    return geometry;
}
