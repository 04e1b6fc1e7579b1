// Checks, builds and measures a convex shape of any kind, through the table in convex_kinds.h.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_kinds.h"
#include "geometry/convex_types.h"
#include "geometry/grid_checks.h"
#include "geometry/polytope.h"
#include "math/frame.h"

// Checks each coordinate of a point against the largest length.
CRM_INTERNAL bool crmd_check_coordinates(crm_call call, const char *field, crmd_vec point, crmd_length_range range);

// The same for the points of an array, whose name is `field`.
CRM_INTERNAL bool crmd_check_point_array(crm_call call, const char *field, const crmd_vec *points, int count,
                                         crmd_length_range range);

// Checks a length that must be positive.
CRM_INTERNAL bool crmd_check_length(crm_call call, const char *field, float length, crmd_length_range range);

// A game's geometry may hold any number as its type, which C++ does not let an enumeration do.
CRM_INTERNAL unsigned crmd_unchecked_type(const crmd_geometry *geometry);

// Fails with the message for a type that this dimension lacks.
CRM_INTERNAL bool crmd_refuse_type(crm_call call, unsigned type);

// Checks that a geometry is a convex shape of this dimension, with sizes in range.
CRM_INTERNAL bool crmd_check_convex(crm_call call, const crmd_geometry *geometry, crmd_length_range range);

// Makes a convex from a checked geometry. It fails only for a hull that is flat, or for lack of memory.
CRM_INTERNAL bool crmd_convex_from_geometry(crm_call call, crm_memory *memory, const crmd_geometry *geometry,
                                            crmd_built_convex *out);

// All zeros but for these two.
CRM_INTERNAL crmd_geometry crmd_blank_geometry(crm_geometry_type type, float radius);

// The geometry of a convex in its own frame. A hull's points are the polytope's own. Terrain gives only its type.
CRM_INTERNAL crmd_geometry crmd_convex_to_geometry(const crmd_convex *c);

// The corners of the core, in `buffer` or in a hull's own array. They run counter-clockwise in 2D. A cylinder or
// cone gives the centres of its two ends.
CRM_INLINE const crmd_vec *crmd_convex_corners(const crmd_convex *c, crmd_vec buffer[8], int *count) {
    return crmd_convex_kind(c->type)->corners(c, buffer, count);
}

// The point of the core that is farthest in a direction; the origin for a plane.
CRM_INLINE crmd_vec crmd_convex_support(const crmd_convex *c, crmd_vec direction) {
    if (c->type == CRM_BOX) return crmd_box_support(c->half, direction); // a fast path
    return crmd_convex_kind(c->type)->support(c, direction);
}

CRM_INLINE crmd_bounds crmd_convex_aabb(const crmd_convex *c, crmd_frame frame) {
    return crmd_convex_kind(c->type)->aabb(c, frame);
}

// The distance from the origin to the farthest point of the core; zero for a plane.
CRM_INLINE float crmd_convex_max_extent(const crmd_convex *c) { return crmd_convex_kind(c->type)->max_extent(c); }

// The radius of the largest ball about the origin that fits in the shape.
CRM_INLINE float crmd_convex_min_extent(const crmd_convex *c) { return crmd_convex_kind(c->type)->min_extent(c); }

// As a fraction of a shape's extent: a distance from its axis that rounding in a centre of mass could explain.
#define CRMD_ON_AXIS_FRACTION 1e-5f

// Whether a shape at `frame` is a cylinder or cone whose axis passes through the origin. Then, of a rotation about the
// origin, only the swing moves its surface.
CRM_INLINE bool crmd_axis_passes_through_origin(crm_geometry_type type, const crmd_frame *frame, float max_extent) {
    return crmd_is_revolved(type) &&
           crmd_spin_length(crmd_cross(frame->position, crmd_rotate(frame->rot, crmd_unit(1)))) <=
               CRMD_ON_AXIS_FRACTION * max_extent;
}

// The sine of the angle between the y axis of `rot` and a unit vector.
CRM_INLINE float crmd_sine_to_axis(crmd_rot rot, crmd_vec direction) {
    return crmd_spin_length(crmd_cross(crmd_rotate(rot, crmd_unit(1)), direction));
}

// An angular velocity or a rotation vector without its spin about the y axis of `rot`.
CRM_INLINE crmd_spin crmd_swing_of(crmd_spin turn, crmd_rot rot) {
    const crmd_vec axis = crmd_rotate(rot, crmd_unit(1));
    return crmd_cross(axis, crmd_spin_cross(turn, axis));
}

// The least rotation vector that takes the y axis of a shape, whose rotation in its body is `local`, from where one
// rotation of the body has it to where another does.
CRM_INLINE crmd_spin crmd_swing_between(crmd_rot from, crmd_rot to, crmd_rot local) {
    const crmd_vec axis = crmd_rotate(local, crmd_unit(1)), first = crmd_rotate(from, axis),
                   last = crmd_rotate(to, axis);
    const crmd_spin across = crmd_cross(first, last);
    const float sine = crmd_spin_length(across);
    return sine > 0 ? crmd_spin_scale(across, crm_atan2(sine, crmd_dot(first, last)) / sine) : across;
}

// Null is allowed.
CRM_INTERNAL void crmd_polytope_release(crm_memory *memory, crmd_polytope *polytope);
