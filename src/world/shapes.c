// The polytopes of hulls live in a table of the world, and a shape's record holds an index into it.
#include "world/shapes.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/slots.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "world/checks.h"
#include "world/shared_geometry.h"

crm_material crmd_complete_material(const crm_material *given) {
    crm_material material = given ? *given : crm_default_material;
    if (material.density == 0) material.density = crm_default_material.density;
    if (material.softness == 0) material.softness = crm_default_material.softness;
    material.static_friction = crm_max(material.static_friction, material.friction);
    return material;
}

bool crmd_reserve_polytopes(crmd_world *world, int count) {
    crmd_shape_table *shapes = &world->shapes;
    const int slots = crm_slots_needed_for(&shapes->polytope_slots, count);
    return CRM_RESERVE(&world->memory, shapes->polytope_slots.all, slots) &&
           CRM_RESERVE(&world->memory, shapes->polytopes, slots) &&
           CRM_RESERVE(&world->memory, shapes->polytope_owners, slots);
}

int crmd_add_polytope(crmd_world *world, crmd_polytope *polytope, crmd_shared_geometry *owner) {
    const int index = crm_slots_take(&world->shapes.polytope_slots);
    world->shapes.polytopes.at[index] = polytope;
    world->shapes.polytope_owners.at[index] = crmd_hold_shared(owner);
    return index;
}

void crmd_clear_polytope(crm_memory *memory, crmd_shape_table *shapes, int index) {
    if (shapes->polytope_owners.at[index])
        crmd_drop_shared(shapes->polytope_owners.at[index]);
    else
        crmd_polytope_release(memory, shapes->polytopes.at[index]);
    shapes->polytopes.at[index] = NULL;
    shapes->polytope_owners.at[index] = NULL;
}

void crmd_release_polytope(crmd_world *world, int index) {
    if (!index) return;
    CRM_ASSERT(crm_slots_in_use(&world->shapes.polytope_slots, index));
    crmd_clear_polytope(&world->memory, &world->shapes, index);
    crm_slots_free(&world->shapes.polytope_slots, index);
}

void crmd_store_convex(crmd_shape_record *shape, const crmd_convex *convex, crmd_frame local) {
    shape->type = convex->type;
    shape->radius = convex->radius;
    shape->half = convex->half;
    shape->local = local;
    shape->max_extent = crmd_convex_max_extent(convex);
    shape->min_extent = crmd_convex_min_extent(convex);
}

bool crmd_build_convex(crmd_world *world, crm_call call, const crmd_geometry *geometry, crmd_frame frame,
                       crmd_shape_record *shape, crmd_vec *center) {
    CRM_ASSERT(!shape->polytope && !shape->terrain);
    if (crmd_convex_kind(geometry->type)->has_polytope && !crmd_reserve_polytopes(world, 1))
        return crmd_out_of_memory(world, call);
    crmd_built_convex built;
    if (!crmd_convex_from_geometry(call, &world->memory, geometry, &built)) return false;
    if (built.polytope) shape->polytope = crmd_add_polytope(world, built.polytope, NULL);
    crmd_store_convex(shape, &built.convex, crmd_frame_make(crmd_frame_point(frame, built.center), frame.rot));
    if (center) *center = built.center;
    return true;
}
