// The polytopes of hulls live in a table of the world, and a shape's record holds an index into it.
#include "world/shapes.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "world/checks.h"

crm_material crmd_complete_material(const crm_material *given) {
    crm_material material = given ? *given : crm_default_material;
    if (material.density == 0) material.density = crm_default_material.density;
    if (material.softness == 0) material.softness = crm_default_material.softness;
    material.static_friction = crm_max(material.static_friction, material.friction);
    return material;
}

bool crmd_reserve_polytope(crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    return crm_slots_reserve(&world->memory, &shapes->polytope_slots) &&
           CRM_RESERVE(&world->memory, shapes->polytopes, crm_slots_needed(&shapes->polytope_slots));
}

void crmd_release_polytope(crmd_world *world, int index) {
    if (!index) return;
    CRM_ASSERT(crm_slots_in_use(&world->shapes.polytope_slots, index));
    crmd_polytope_release(&world->memory, world->shapes.polytopes.at[index]);
    world->shapes.polytopes.at[index] = NULL;
    crm_slots_free(&world->shapes.polytope_slots, index);
}

bool crmd_build_convex(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                       crmd_shape_record *shape) {
    CRM_ASSERT(!shape->polytope && !shape->terrain);
    if (crmd_convex_kind(geometry->type)->has_polytope && !crmd_reserve_polytope(world))
        return crmd_out_of_memory(world, call);
    crmd_built_convex built;
    if (!crmd_convex_from_geometry(call, &world->memory, geometry, &built)) return false;
    if (built.polytope) {
        shape->polytope = crm_slots_take(&world->shapes.polytope_slots);
        world->shapes.polytopes.at[shape->polytope] = built.polytope;
    }
    shape->type = built.convex.type;
    shape->radius = built.convex.radius;
    shape->half = built.convex.half;
    shape->local = crmd_frame_make(crmd_frame_point(frame, built.center), frame.rot);
    shape->max_extent = crmd_convex_max_extent(&built.convex);
    shape->min_extent = crmd_convex_min_extent(&built.convex);
    return true;
}
