// What all kinds of convex shape have in common, and the operations that several of them share.
#include "geometry/convex.h"

#include "base/assert.h"
#include "math/vector.h"

#include <stdio.h>
#include <string.h>

bool crmd_check_coordinates(crm_call call, const char *field, crmd_vec point, crmd_length_range range) {
    return crm_check_floats(call, field, &point, sizeof point, range.max);
}

bool crmd_check_point_array(crm_call call, const char *field, const crmd_vec *points, int count,
                            crmd_length_range range) {
    for (int i = 0; i < count; i++) {
        // The sum is a quick test that NaN fails too. Only a suspect point is worth formatting a name for.
        if (crmd_dot(crmd_abs(points[i]), crmd_splat(1)) <= range.max) continue;
        char item[48];
        (void)snprintf(item, sizeof item, "%s[%d]", field, i);
        if (!crmd_check_coordinates(call, item, points[i], range)) return false;
    }
    return true;
}

bool crmd_check_length(crm_call call, const char *field, float length, crmd_length_range range) {
    return crm_check_positive(call, field, length) && crm_check_range(call, field, length, range.min, range.max);
}

unsigned crmd_unchecked_type(const crmd_geometry *geometry) {
    unsigned type = 0;
    memcpy(&type, &geometry->type, sizeof geometry->type);
    return type;
}

bool crmd_refuse_type(crm_call call, unsigned type) {
    return crm_fail(call, CRM_BAD_ARGUMENT, "geometry.type is %d, which is no kind of %dD shape", (int)type,
                    CRMD_DIMENSIONS);
}

bool crmd_check_convex(crm_call call, const crmd_geometry *geometry, crmd_length_range range) {
    const unsigned type = crmd_unchecked_type(geometry);
    if (type >= CRMD_GEOMETRY_TYPES || !crmd_convex_kinds[type].available) return crmd_refuse_type(call, type);
    const crmd_convex_descriptor *kind = crmd_convex_kind(geometry->type);
    const bool radius_is_valid = kind->radius == CRMD_RADIUS_REQUIRED
                                     ? crmd_check_length(call, "geometry.radius", geometry->radius, range)
                                     : crm_check_range(call, "geometry.radius", geometry->radius, 0, range.max);
    return radius_is_valid && kind->check(call, geometry, range);
}

bool crmd_convex_from_geometry(crm_call call, crm_memory *memory, const crmd_geometry *geometry,
                               crmd_built_convex *out) {
    const crmd_convex_descriptor *kind = crmd_convex_kind(geometry->type);
    CRM_ASSERT(kind->available);
    CRM_CLEAR(*out);
    out->convex.type = geometry->type;
    out->convex.radius = kind->radius == CRMD_RADIUS_IGNORED ? 0 : geometry->radius;
    return kind->build(call, memory, geometry, out);
}

crmd_geometry crmd_blank_geometry(crm_geometry_type type, float radius) {
    crmd_geometry geometry;
    CRM_CLEAR(geometry);
    geometry.type = type;
    geometry.radius = radius;
    return geometry;
}

crmd_geometry crmd_convex_to_geometry(const crmd_convex *c) {
    const crmd_convex_descriptor *kind = crmd_convex_kind(c->type);
    crmd_geometry geometry = crmd_blank_geometry(c->type, c->radius);
    if (kind->available) kind->to_geometry(c, &geometry);
    return geometry;
}

void crmd_polytope_release(crm_memory *memory, crmd_polytope *polytope) {
    if (polytope) crm_release(memory, polytope, polytope->size);
}

const char *crmd_no_fault(const crmd_convex *c) {
    (void)c;
    return NULL;
}

crmd_vec crmd_support_at_origin(const crmd_convex *c, crmd_vec direction) {
    (void)c;
    (void)direction;
    return crmd_zero();
}

float crmd_zero_extent(const crmd_convex *c) {
    (void)c;
    return 0;
}

float crmd_length_of_half(const crmd_convex *c) { return crmd_length(c->half); }

float crmd_radius_of_convex(const crmd_convex *c) { return c->radius; }

crmd_mass_properties crmd_no_mass(const crmd_convex *c) {
    (void)c;
    const crmd_mass_properties none = {0, crmd_zero(), crmd_inertia_uniform(0)};
    return none;
}
