// What a wheel's axle is in 2D: it points out of the plane, so nothing moves along it or turns about anything else. The
// 3D file of this name has the same functions.
#pragma once

#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/shape_cast.h"
#include "math/frame.h"

// The part of an angular vector that is a direction in the plane, and the reverse.
CRM_INLINE crmd_vec crmd_spin_as_vec(crmd_spin spin) {
    (void)spin;
    return crmd_zero();
}
CRM_INLINE crmd_spin crmd_vec_as_spin(crmd_vec v) {
    (void)v;
    return 0;
}

// As crmd_facet_side, given the facet's normal.
CRM_INLINE crmd_vec crmd_facet_outward(const crmd_vec *corners, crmd_vec normal, int corner) {
    (void)normal;
    return crmd_sub(corners[1 - corner], corners[corner]);
}

// The radius by which a tyre is rounded: all of it.
CRM_INLINE float crmd_tire_rounding(float radius, float width) {
    (void)width;
    return radius;
}

// A wheel as a convex shape.
CRM_INLINE crmd_placed_convex crmd_wheel_convex(crmd_vec hub, crmd_spin axle, float radius, float rounding) {
    (void)axle;
    (void)rounding;
    const crmd_placed_convex wheel = {{CRM_BALL, radius, crmd_zero(), NULL}, crmd_frame_make(hub, crmd_rot_identity())};
    return wheel;
}
